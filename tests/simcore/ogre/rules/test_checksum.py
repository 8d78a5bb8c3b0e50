"""The checksum by which the checked build guards the position."""

import numpy as np

from simcore.jit import raw
from simcore.ogre.rules.checksum import checksum
from tests.table import Table


def test_it_sees_a_write_to_any_byte_of_a_hex_unit_or_side_that_the_scenario_has():
    table = Table("a:HVY@1", "b:HVY@5", grid=".....")
    game, hexes = table.game, table.setup.board.hexes
    before, ground = checksum(table.setup, game), game.ground
    rows = [game.first_here, game.mined, game.sides[3].load, ground.crossing, ground.smoke]
    views = [raw(row).view(np.uint8).reshape(len(row), -1)[:hexes].ravel() for row in rows]
    views += [raw(part).view(np.uint8) for part in (table.unit("b"), game.sides[1].events)]
    for view in views:
        for k in range(len(view)):
            view[k] ^= 128
            assert checksum(table.setup, game) != before
            view[k] ^= 128
    assert checksum(table.setup, game) == before
