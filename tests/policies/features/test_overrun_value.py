"""The value of an overrun, against odds worked out by hand. In one, a D destroys like an X."""

import pytest

from policies.features.overrun_value import Overrun, list_attackers, list_defenders, overrun_value
from simcore.jit import allocate
from simcore.ogre.state.codes import Verb
from tests.policies.features.positions import position


@pytest.mark.parametrize(
    ("attacker", "defender", "chance"),
    [((8, 3), (4, 1), 2 / 3), ((8, 3), (4, 3), 4 / 7), ((4, 2), (4, 2), 1 / 4)],
)
def test_the_odds_of_one_unit_against_one_are_the_true_ones(attacker, defender, chance):
    overrun = allocate(Overrun)
    for side, (halves, defense) in ((overrun.attackers, attacker), (overrun.defenders, defender)):
        side.count, side.halves, side.defense = 1, halves, defense
    assert overrun_value(overrun, 0.0, 1.0, -1.0) == pytest.approx(chance)


def test_a_heavy_tank_beats_a_light_one_five_times_in_eight():
    """The light tank fires first, at 1-2, and kills on 2 faces. The heavy one kills on 5."""
    table = position("tank:HVY@1", "x:LT@2")
    overrun, at = allocate(Overrun), table.hex(2)
    list_attackers(table.setup, table.game, table.order(Verb.MOVE, "tank"), at, overrun)
    list_defenders(table.setup, table.game, table.unit("tank"), at, overrun)
    overrun.defenders.worth = 3.0
    wins = (4 / 6 * 5 / 6) / (1 - 4 / 6 * 1 / 6)
    assert wins == pytest.approx(5 / 8)
    assert overrun_value(overrun, 6.0, 0.0, -100.0) == pytest.approx(3 * wins - 6 * (1 - wins))
