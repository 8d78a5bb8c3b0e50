"""The victory level and the last turn, as a player foresees them."""

import pytest

from policies.features.victory import last_turn, level_after
from simcore.constants.codes import Status
from simcore.core.forecast import NO_TURN, Forecast
from simcore.jit import allocate
from tests.policies.features.positions import RAID, position

RAIDERS = RAID | {"red": RAID["red"] | {"escape": "west edge"}}
GUARDS = "depot:SP@20 a:HVY@18"
SURVIVAL = [
    {"name": "razed", "winner": "red", "when": "destroyed(depot)"},
    {"name": "repelled", "winner": "blue", "when": "units(red) > 0"},
    {"name": "wiped out", "winner": "blue"},
]


def test_a_side_that_leaves_or_dies_gives_up_what_it_guards():
    table = position("t:HVY@1", GUARDS, sides=RAIDERS, victory=SURVIVAL)
    fates = [(0, Status.ON_MAP), (0, Status.ESCAPED_EARLY), (0, Status.DESTROYED)]
    fates += [(1, Status.DESTROYED)]
    forecast = allocate(Forecast)
    assert [level_after(table.setup, table.game, forecast, *fate) for fate in fates] == [1, 1, 2, 0]


@pytest.mark.parametrize(
    ("end", "turn"),
    [("full_turns >= 9", 9), ("turns > 9", 9), ("units(red) == 0", NO_TURN), (None, NO_TURN)],
)
def test_the_last_turn_is_read_from_the_end_condition(end, turn):
    table = position("t:HVY@1", "x:HVY@9", **({"end": end} if end else {}))
    assert last_turn(table.setup, table.game, allocate(Forecast)) == turn
