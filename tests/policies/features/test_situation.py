"""The state of a side, against figures worked out by hand."""

import math

import pytest

from policies.features.objective import Objective, find_objective
from policies.features.situation import Situation, read_clock, read_forces
from policies.features.strength import KindValues, force_odds
from simcore.core.forecast import Forecast
from simcore.jit import Record, allocate, record
from tests.policies.features.positions import RAID, RED, position, surveyed


@record
class Prices(Record):
    kinds: KindValues


def situation_in(table, reply=0.0):
    setup, game, survey = table.setup, table.game, surveyed(table)
    objective, situation = allocate(Objective), allocate(Situation)
    find_objective(setup, game, RED, objective)
    read_clock(setup, game, RED, survey, objective, allocate(Forecast), situation)
    read_forces(setup, game, survey, objective, reply, situation)
    return situation


def test_the_odds_go_by_the_callers_prices():
    """Each side starts from 1, so that an empty one divides nothing by 0."""
    table = position("one:HVY@1 two:HVY@2", "x:LT@9")
    prices = allocate(Prices).kinds
    prices[table.unit("one").kind], prices[table.unit("x").kind] = 7.0, 4.0
    assert force_odds(table.setup, table.game, RED, prices) == (1 + 14) / (1 + 4)


def test_only_the_counters_that_can_reach_a_foe_count_toward_the_edge():
    """The heavy tank's 4 can reach, and the light tank's 2 cannot. Each side gets 2 more."""
    situation = situation_in(position("near:HVY@8 far:LT@1", "x:HVY@12"), reply=1.0)
    assert situation.together == pytest.approx(2 * 4 / 6 - 1)
    assert situation.edge == pytest.approx(math.log2((4 + 2) / (1 + 2)))


def test_an_assault_is_measured_from_its_target():
    table = position("a:INF@4 b:INF@6 c:INF@11", "depot:SP@13", sides=RAID)
    situation = situation_in(table)
    assert (situation.front, situation.middle) == (table.hex(13), table.hex(6))
    assert situation.main_body == (9 + 7 + 2) / 3
    assert situation.crisis == pytest.approx(1 - 6 / 10)


@pytest.mark.parametrize(("winner", "lead"), [("red", 1), ("blue", -1)])
def test_the_lead_is_who_would_win_when_time_ran_out(winner, lead):
    victory = [{"name": "time", "winner": winner}]
    table = position("tank:HVY@1", "x:HVY@19", end="full_turns >= 9", victory=victory)
    situation = situation_in(table)
    assert (situation.lead, situation.turns_left) == (lead, 8)
