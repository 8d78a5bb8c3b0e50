"""The checksum by which the checked build guards the position."""

import numpy as np

from simcore.compiled import raw
from simcore.rules.seal import checksum
from tests.table import Table


def test_it_sees_a_write_to_any_hex_unit_or_side_that_the_scenario_has():
    table = Table("a:HVY@1", "b:HVY@5", grid=".....")
    game, last = table.game, table.setup.board.hexes - 1
    rows = [game.first_here, game.held, game.mined, game.sides[1].load, game.ground.smoke]
    seen = {checksum(table.setup, game)}
    for row in rows:
        row[last] += 1
        seen.add(checksum(table.setup, game))
    game.ground.crossing[last][5] ^= 1
    seen.add(checksum(table.setup, game))
    for record, field in ((game, "turn"), (game.ground, "changes"), (game.sides[3], "factories")):
        setattr(record, field, getattr(record, field) + 1)
        seen.add(checksum(table.setup, game))
    assert len(seen) == len(rows) + 5
    unit = raw(table.unit("b")).view(np.uint8)
    for k in range(len(unit)):
        unit[k] ^= 128
        seen.add(checksum(table.setup, game))
    assert len(seen) == len(rows) + 5 + len(unit)
