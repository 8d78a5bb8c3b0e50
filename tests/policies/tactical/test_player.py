"""Positions with a plainly right move."""

import pytest

from simcore.ogre.state.codes import Step
from simcore.ogre.state.events import Event
from tests.cases import CLASH, engine
from tests.policies.tactical.positions import RAID, fire, gap
from tests.table import Table


def test_a_gev_strikes_and_withdraws_beyond_the_reply():
    table = Table("gev:GEV@2", "a+b:INF@8", grid="." * 9)
    table.dice(1)
    table.play(3)
    assert table.events(Event.ATTACKS) == 1
    assert gap(table, "gev", "a") > 3


def test_a_missile_tank_stands_off():
    table = Table("tank:MSL@3", "a+b+c:INF@8", grid="." * 9)
    table.play()
    assert gap(table, "tank", "a") == 4


def test_infantry_under_threat_takes_cover():
    table = Table("a+b+c:INF@0102", "tank:MSL@0702", grid=".......\n..T....\n.......")
    table.play()
    assert table.where("a") == "0302"


def test_a_hover_unit_goes_round_a_swamp():
    table = Table("gev:GEV@0102", "gun:INF@0902", grid=".........\n..ss.....\n.........")
    table.play()
    assert table.events(Event.HAZARD_ROLLS) == 0
    assert gap(table, "gev", "gun") < 8


def test_shots_too_weak_alone_are_pooled():
    table = Table("one:GEV@1 two:GEV@1", "a+b+c:INF@3", grid="..f")
    fire(table, 1)
    assert (table.events(Event.ATTACKS), table.events(Event.POOLED_ATTACKS)) == (1, 1)


def test_fire_is_not_pooled_beyond_one_to_one_and_moves_on_after_a_kill():
    table = Table("one:GEV@1 two:GEV@1", "x:LT@2 y:LT@3", grid="...")
    fire(table, 6, 6)
    assert table.left("x y") == 0


def test_a_disabled_tank_is_finished_off_first():
    table = Table("gun:HVY@2", "x:HVY@1 y:HVY@3", grid="...")
    table.disable("y")
    fire(table, 3)
    assert (table.state("x"), table.state("y")) == ("ok", "destroyed")


def test_a_depot_that_can_be_levelled_comes_before_any_tank():
    table = Table("a+b:HWT@1", "depot:SP@5 tank:MSL@3", grid=".....", sides=RAID)
    table.unit("depot").stock = 12
    fire(table, 1, 1)
    assert table.state("depot") == "destroyed"


def test_the_last_missile_is_not_spent_on_one_squad():
    table = Table("a:HWT@1", "depot:SP@9 x:INF@4", grid="...T.....", sides=RAID)
    fire(table, 1)
    assert table.unit("a").loaded


def test_a_rifle_squad_takes_the_loss_for_a_missile():
    table = Table(
        "tank:HVY@1", "a:HWT@3 b:INF@3 c:HWT@3", grid="...", rules={"casualties": "owner"}
    )
    table.group("a b c")
    fire(table, 3)
    assert [table.state(name) for name in "abc"] == ["ok", "destroyed", "ok"]


def test_a_gev_overruns_swimmers_who_cannot_fire_back():
    table = Table("gev:GEV@1", "a+b+c:INF@3", grid="~~~~")
    table.play()
    assert (table.events(Event.OVERRUNS), table.left("a b c")) == (1, 0)


def test_a_tank_does_not_overrun_infantry_in_a_town():
    table = Table("tank:HVY@1", "a+b+c:INF@2", grid=".T.")
    table.play()
    assert table.events(Event.OVERRUNS) == 0


def test_raiders_get_away_once_the_depot_has_fallen():
    sides = RAID | {"red": RAID["red"] | {"escape": "west edge"}}
    table = Table("a+b+c:INF@4", "depot:SP@5 gun:LHWZ@20", grid="." * 20, sides=sides)
    table.unit("depot").stock = 10
    table.play_to(Step.OVER)
    assert (table.state("depot"), table.state("a")) == ("destroyed", "escaped")


@pytest.mark.parametrize("player", ["tactical", "rush"])
def test_a_player_goes_to_the_ground_that_it_is_to_hold(player):
    sides = {"red": {"goals": [{"hold": "town"}]}}
    table = Table("tank:HVY@1", "depot:SP@12", grid=".......T....", sides=sides, players=player)
    table.play_to(Step.OVER)
    assert table.where("tank") == "0801"


def test_rush_goes_straight_in_and_fires_at_the_best_odds():
    table = Table("tank:HVY@1", "x:HVY@5 y:LGEV@6", grid="......", players="rush")
    table.dice(2)
    table.play(2)
    assert (table.where("tank"), table.state("x"), table.state("y")) == ("0401", "ok", "destroyed")


def first_side_wins(name, *players):
    played = engine(name, *players)
    winners = [level.winner for level in played.case.scenario.victory]
    rows = played.play(seed=0, first=0, games=300)
    return sum(winners[level] == played.case.sides[0].name for level in rows[:, -1]) / len(rows)


@pytest.mark.parametrize("name", ["forlorn-hope", CLASH])
@pytest.mark.parametrize("weaker", ["rush", "random"])
def test_tactical_beats_the_baselines_on_both_sides(name, weaker):
    even = first_side_wins(name, "tactical", "tactical")
    assert first_side_wins(name, weaker, "tactical") < even - 0.15
    assert first_side_wins(name, "tactical", weaker) > even + 0.15
