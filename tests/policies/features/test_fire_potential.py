"""What a counter's fire would gain, against the combat table.

At 1-1, two faces destroy and two disable. At 2-1, three destroy and two disable.
"""

import pytest

from policies.features.fire_potential import (
    FirePotential,
    Profile,
    claim_target,
    describe_counter,
    list_shots,
    score_fire,
)
from policies.features.hexes import Scores
from simcore.constants.limits import NOBODY, HexList
from simcore.jit import Record, allocate, record
from tests.policies.features.positions import position, surveyed

KILL, HIT = 6.0, 2.0


@record
class Lists(Record):
    hexes: HexList
    gains: Scores


class Shooter:
    """Red's counter named `own`, with every foe priced alike."""

    def __init__(self, table, pooling=0.0):
        self.table = table
        self.survey = surveyed(table)
        for foe in self.survey.foes[: self.survey.foe_count]:
            foe.kill, foe.hit = KILL, HIT
        self.profile, self.fire = allocate(Profile), allocate(FirePotential)
        self.fire.model.objective, self.fire.model.pooling = NOBODY, pooling
        describe_counter(table.setup, table.game, table.index("own"), self.profile)

    def gains_from(self, *columns):
        table, lists = self.table, allocate(Lists)
        lists.hexes[: len(columns)] = [table.hex(column) for column in columns]
        list_shots(table.setup, table.game, self.survey, self.profile, 4, self.fire)
        score_fire(table.setup, self.profile, self.fire, lists.hexes, len(columns), lists.gains)
        return lists.gains[: len(columns)]


def test_a_shot_gains_its_expected_result_from_the_hexes_in_range():
    shooter = Shooter(position("own:HVY@2", "x:LT@7"))
    assert shooter.gains_from(4, 5) == pytest.approx([0, KILL * 3 / 6 + HIT * 2 / 6])


def test_a_target_in_a_town_is_attacked_at_half_the_odds():
    shooter = Shooter(position("own:HVY@2", "x:LT@7", grid="......T."))
    assert shooter.gains_from(5) == pytest.approx([KILL * 2 / 6 + HIT * 2 / 6])


def test_each_hex_counts_only_its_best_target():
    shooter = Shooter(position("own:HVY@3", "x:LT@7 y:HVY@6"))
    assert shooter.gains_from(4, 5) == pytest.approx([16 / 6, 22 / 6])


@pytest.mark.parametrize("pooling", [0, 0.5])
def test_a_shot_below_one_to_two_counts_only_as_its_share_of_a_pooled_one(pooling):
    """A squad brings 1 of the 1.5 that an attack at 1-2 needs. That has one X and one D."""
    shooter = Shooter(position("own:INF@4", "x:HVY@6"), pooling)
    assert shooter.gains_from(5) == pytest.approx([pooling / 1.5 * (KILL + HIT) / 6])


def test_a_claimed_target_is_worth_less_to_the_next_shot():
    table = position("own:HVY@2", "x:LT@7")
    shooter = Shooter(table)
    (gain,) = shooter.gains_from(5)
    claim_target(table.setup, shooter.profile, shooter.fire, table.hex(5), shooter.survey)
    assert shooter.gains_from(5) == pytest.approx([gain * (1 - gain / KILL)])
