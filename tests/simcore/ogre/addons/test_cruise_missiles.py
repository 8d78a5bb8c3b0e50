"""The launch and flight of a cruise missile, and the tries at it."""

from fractions import Fraction as F

import pytest

from simcore.ogre.state.codes import Step, Verb, Weapon
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from tests.simcore.ogre.addons.positions import (
    ASKED,
    firing,
    happenings,
    launch,
    lines,
    moving,
    terrain,
    waiting_for,
)
from tests.table import SCRIPTED

MISSES = [1] * 64


def tries(table):
    return [(t["unit"], t["weapon"], t["needs"]) for t in happenings(table, "interception")]


def test_a_crawler_launches_once_and_is_then_an_empty_crawler():
    table = firing("u:MCRL@1", "t:TK@9 far:INF@30")
    launch(table, "u", 9)
    assert lines(table)[:3] == [
        "u launches: 0101 > 0201 > 0301 > 0401 > 0501 > 0601 > 0701 > 0801 > 0901",
        "the missile explodes in 0901",
        "t is destroyed",
    ]
    assert list(table.case.units)[table.unit("u").kind] == "crawler"
    assert (table.events(Event.CRUISE_MISSILES), table.events(Event.BLASTS)) == (1, 1)
    table.play_to(Step.FIRE, "red")
    with table.refuses(Fault.CANNOT_FIRE):
        launch(table, "u", 20)


def test_a_launch_needs_the_fire_step_a_crawler_in_order_and_an_unbroken_path():
    table = moving("u:MCRL@1 v:MCRL@1 tank:HVY@1", "far:INF@30")
    with table.refuses(Fault.WRONG_STEP):
        launch(table, "u", 9)
    table.begin(Step.FIRE)
    table.disable("v")
    for name in ("v", "tank"):
        with table.refuses(Fault.CANNOT_FIRE):
            launch(table, name, 9)
    for names, path in (("u", []), ("u v", [2])):
        with table.refuses(Fault.BAD_COUNT):
            table.do(Verb.LAUNCH, names, path=path)
    for path in ([3], [2, 4]):
        with table.refuses(Fault.NOT_ADJACENT):
            table.do(Verb.LAUNCH, "u", path=path)
    assert table.events(Event.CRUISE_MISSILES) == 0


def test_the_path_may_turn_back_and_cross_any_terrain():
    table = firing("u:MCRL@1", "far:INF@30", ".O~T" + "." * 26)
    table.do(Verb.LAUNCH, "u", path=[*range(2, 15), 13, 12])
    assert terrain(table, 12) == "crater"


@pytest.mark.parametrize(
    ("code", "needs"),
    [
        ("LTUR", [9]),
        ("LTWR", [9]),
        ("HVY", [11]),
        ("MSL", [11]),
        ("SHVY", [11]),
        ("INF", [11]),
        ("HWT", [11]),
        ("GEV", [12]),
        ("LGEV", [12]),
        ("TK", []),
        ("CP", []),
        ("MK-III", [9, 9, 10, 10, 10, 10, 10]),
        ("MK-IV", [9, 9, 9, 10, 10, 10]),
    ],
)
def test_who_may_try_and_what_each_needs(code, needs):
    table = firing("u:MCRL@1", f"t:{code}@4")
    table.dice(*MISSES)
    launch(table, "u", 11)
    assert sorted(need for *_, need in tries(table)) == needs
    assert table.events(Event.INTERCEPTIONS, "blue") == len(needs)
    assert table.events(Event.MISSILES_STOPPED, "blue") == 0


def test_each_squad_tries_as_the_missile_comes_in_range():
    table = firing("u:MCRL@1", "a+b:INF@5")
    table.dice(5, 5, 1, 2)
    launch(table, "u", 11)
    assert lines(table)[1:3] == [
        "a at it in 0401: needs 11, rolls 5+5, miss",
        "b at it in 0401: needs 11, rolls 1+2, miss",
    ]


def test_friends_the_disabled_swimmers_and_the_distant_get_no_try():
    table = firing("u:MCRL@1 friend:HVY@2", "t:HVY@3 s:INF@4 far:HVY@14", "...~" + "." * 12)
    table.disable("t")
    launch(table, "u", 11)
    assert tries(table) == []


def test_a_turret_needs_a_line_to_the_missile_and_a_tower_does_not():
    table = firing("u:MCRL@1", "turret:LTUR@20 tower:LTWR@20", "." * 11 + "f" + "." * 8)
    table.dice(*MISSES)
    launch(table, "u", 9)
    assert tries(table) == [("tower", "gun", 9)]


@pytest.mark.parametrize(
    ("flown", "needs"), [(1, 9), (10, 9), (11, 8), (15, 8), (16, 7), (20, 7), (21, 6), (27, 6)]
)
def test_a_long_flight_makes_the_try_easier(flown, needs):
    table = firing("u:MCRL@1", "t:LTWR@30", players=[SCRIPTED, waiting_for(flown)])
    launch(table, "u", 29)
    assert tries(table) == [("t", "gun", needs)]


def test_example_37_a_laser_at_a_missile_sixteen_hexes_out():
    table = firing("u:MCRL@1", "t:LTWR@30", players=[SCRIPTED, waiting_for(16)])

    def craters():
        return [at for at in (17, 22) if terrain(table, at) == "crater"]

    chances = table.chances(lambda: launch(table, "u", 22), lambda: tuple(craters()))
    assert chances == {(): F(35, 72), (17,): F(7, 72), (22,): F(5, 12)}


@pytest.mark.parametrize(("die", "fate", "blasts"), [(5, "is gone", 0), (6, "bursts", 1)])
def test_a_hit_ends_the_flight_and_on_a_six_it_bursts_there(die, fate, blasts):
    table = firing("u:MCRL@1", "t:HVY@12 w:HVY@12")
    table.dice(5, 6, die)
    launch(table, "u", 20)
    assert lines(table)[1:3] == [
        "t at it in 1001: needs 11, rolls 5+6, hit",
        f"the missile rolls {die}, and {fate}",
    ]
    assert [blast["hex"] for blast in happenings(table, "blast")] == ["1001"] * blasts
    assert table.events(Event.BLASTS) == blasts
    assert table.events(Event.INTERCEPTIONS, "blue") == 1
    assert table.events(Event.MISSILES_STOPPED, "blue") == 1


def test_guns_try_afresh_at_each_missile_but_a_rack_only_once_a_turn():
    table = firing("u:MCRL@1 v:MCRL@1", "ogre:MK-IV@4 tank:HVY@4")
    table.dice(*MISSES)
    launch(table, "u", 30)
    assert len(tries(table)) == 7
    launch(table, "v", 15)
    assert (
        sorted(weapon for _, weapon, _ in tries(table)[7:]) == ["gun", "main"] + ["secondary"] * 2
    )
    assert table.unit("ogre").armament.magazine == 12
    assert table.events(Event.OGRE_MISSILES_FIRED, "blue") == 3


def test_a_try_costs_only_an_ogres_missile_or_a_lasers_next_attack():
    table = firing("u:MCRL@1 t:SHVY@2", "ogre:MK-III@4 tank:HVY@4 laser:LTWR@4")
    table.dice(*MISSES)
    launch(table, "u", 11)
    assert table.unit("ogre").armament.parts[Weapon.EXTERNAL] == 0
    table.play_to(Step.FIRE, "blue")
    table.attack("ogre.main", "t")
    table.attack("tank", "t")
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("laser", "t")
    table.play_to(Step.FIRE, "blue")
    table.attack("laser", "t")


def test_a_side_may_hold_its_fire():
    table = firing("u:MCRL@1", "ogre:MK-III@4", players=ASKED)
    table.answer("blue", 0)
    launch(table, "u", 11)
    assert (tries(table), table.unit("ogre").armament.parts[Weapon.EXTERNAL]) == ([], 2)


def test_the_answer_is_yes_or_no():
    table = firing("u:MCRL@1", "t:HVY@4", players=ASKED)
    table.answer("blue", 2)
    with table.refuses(Fault.BAD_ANSWER):
        launch(table, "u", 11)


def test_a_missile_aimed_within_six_hexes_of_a_blast_is_lost_before_it_draws_fire():
    table = firing("u:MCRL@30 v:MCRL@1", "t:HVY@4")
    launch(table, "u", 20)
    launch(table, "v", 14)
    assert lines(table)[-1] == "the missile is lost in 1401, too near an earlier blast"
    assert (table.events(Event.CRUISE_MISSILES), table.events(Event.BLASTS)) == (2, 1)
    assert tries(table) == []


def test_a_missile_is_lost_if_it_flies_within_six_hexes_of_a_blast():
    table = firing("u:MCRL@1 v:MCRL@1 w:MCRL@1", "t:TK@30")
    launch(table, "u", 15)
    launch(table, "v", 25)
    assert lines(table)[-1] == "the missile is lost in 0901, too near an earlier blast"
    launch(table, "w", 8)
    assert [blast["hex"] for blast in happenings(table, "blast")] == ["1501", "0801"]


def test_the_sky_is_clear_again_in_the_next_player_turn():
    table = firing("u:MCRL@1", "v:MCRL@30")
    launch(table, "u", 15)
    table.play_to(Step.FIRE, "blue")
    launch(table, "v", 16)
    assert table.events(Event.BLASTS, "blue") == 1
