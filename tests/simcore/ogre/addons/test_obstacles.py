"""Obstacles and cruise missiles from off the map: rules 10.06-10.07 of "Poor Bloody Infantry"."""

import pytest

from simcore.ogre.state.codes import Step, Task, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from tests.simcore.ogre.addons.positions import (
    after_set_up,
    before_set_up,
    firing,
    happenings,
    moving,
    seen,
    terrain,
)

SEA = "~~~~~~~......."
BLUE = "x:OBST@7 far:INF@14"
MISSILES = {"red": {"cruise_missiles": {"enter": "west edge"}}}


def found(red, blue=BLUE, **keys):
    table = moving(red, blue, SEA, **keys)
    table.play_to(Step.MOVEMENT, "red")
    assert terrain(table, 7) == "obstacle"
    return table


def test_an_obstacle_stands_only_in_water_next_to_land():
    blue = {"setup": "anywhere", "force": {"obstacle": 1}}
    table = before_set_up({"blue": blue}, {"OBST1": 6}, "a:MAR@1", "far:INF@14", SEA)
    with table.refuses(Fault.FORBIDDEN_TERRAIN):
        table.play()


def test_the_position_does_not_show_where_it_is():
    blue = {"setup": "anywhere", "force": {"obstacle": 1}}
    one, other = (
        after_set_up({"blue": blue}, {"OBST1": at}, "a:MAR@1", "far:INF@8", "~~~~~~~.~")
        for at in (7, 9)
    )
    assert seen(one) == seen(other)


def test_it_is_found_from_three_hexes():
    table = moving("a:MAR@2", BLUE, SEA)
    table.move("a", 3)
    assert terrain(table, 7) == "water"
    table.move("a", 4)
    assert (terrain(table, 7), table.events(Event.OBSTACLES_FOUND)) == ("obstacle", 1)


def test_a_move_stops_short_of_one_that_it_finds_and_keeps_its_points():
    table = moving("g:GEV@3", BLUE, SEA)
    table.move("g", 4, 5, 6, 7)
    assert (table.where("g"), table.can_move("g", 5)) == ("0601", True)


@pytest.mark.parametrize(
    ("code", "enters"), [("LC", False), ("GEV", False), ("INF", True), ("MK-III", True)]
)
def test_only_infantry_and_ogres_enter(code, enters):
    table = moving(f"u:{code}@6 a:MAR@5", BLUE, SEA)
    assert table.can_move("u", 7)
    table.move("a", 4)
    assert table.can_move("u", 7) == enters


def test_to_an_ogre_it_is_swamp():
    table = found("o:MK-III@6")
    table.move("o", 7)
    table.dice(2)
    table.play()
    assert table.state("o") == "stuck"


def cleared(*crews):
    table = found("a+b+c:ME@6 i:INF@6 o:MK-III@5", f"{BLUE} g:LT@8")
    table.move("a i", 7)
    for crew in crews:
        table.play_to(Step.MOVEMENT, "red")
        table.work(crew, Task.CLEAR_OBSTACLE)
    return table


@pytest.mark.parametrize(
    ("crews", "left"),
    [
        (["a", "b"], "obstacle"),
        (["a", "b", "a"], "cleared-obstacle"),
        (["a b c"], "cleared-obstacle"),
    ],
)
def test_three_turns_of_an_engineer_squad_clear_it(crews, left):
    table = cleared(*crews)
    assert terrain(table, 7) == left
    assert table.events(Event.OBSTACLES_CLEARED) == (left != "obstacle")


@pytest.mark.parametrize("crews", [[], ["a b c"]])
def test_to_infantry_it_is_swamp_even_when_cleared(crews):
    table = cleared(*crews)
    table.begin(Step.FIRE)
    table.dice(*[1] * 4)
    table.attack("i", "g")
    table.begin(Step.FIRE, "blue")
    table.attack("g", "i")
    assert [event["defense"] for event in happenings(table, "attack")] == [2, 2]


def test_once_cleared_it_is_water_to_craft_and_ogres():
    table = moving("c:LC@1 o:MK-III@1", "far:INF@3", "~c.")
    table.move("c", 2)
    table.move("o", 2)
    table.play()
    assert table.events(Event.HAZARD_ROLLS) == 0
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("o.main", "far")


def bombard(table, to, start=1):
    table.do(Verb.BOMBARD, "", path=range(start, to + 1))


def test_a_blast_on_an_obstacle_leaves_no_crater_in_the_sea():
    table = found("a:MAR@4", sides=MISSILES)
    table.begin(Step.FIRE)
    bombard(table, 7)
    assert (table.events(Event.BLASTS), terrain(table, 7)) == (1, "obstacle")


def test_one_cruise_missile_a_turn_comes_from_off_the_map():
    table = firing("a:INF@1", "t:CP@10 far:INF@30", sides=MISSILES)
    with table.refuses(Fault.NOT_IN_ZONE):
        bombard(table, 10, start=2)
    bombard(table, 10)
    assert (table.state("t"), terrain(table, 10)) == ("destroyed", "crater")
    with table.refuses(Fault.CANNOT_FIRE):
        bombard(table, 20)
    table.play_to(Step.FIRE, "blue")
    with table.refuses(Fault.CANNOT_FIRE):
        bombard(table, 20)
    table.play_to(Step.MOVEMENT, "red")
    with table.refuses(Fault.WRONG_STEP):
        bombard(table, 20)
    table.play()
    bombard(table, 20)
    assert table.events(Event.CRUISE_MISSILES) == 2


def test_a_stock_of_missiles_runs_out():
    sides = {"red": {"cruise_missiles": {"enter": "west edge", "per_turn": 2, "stock": 2}}}
    table = firing("a:INF@1", "far:INF@30", sides=sides)
    bombard(table, 20)
    bombard(table, 10)
    table.play_to(Step.FIRE, "red")
    with table.refuses(Fault.CANNOT_FIRE):
        bombard(table, 15)


def test_a_missile_from_off_the_map_counts_as_far_flown():
    table = firing("a:INF@30", "l:LTWR@10", sides=MISSILES)
    table.dice(3, 3, 1)
    bombard(table, 10)
    assert happenings(table, "interception")[0]["needs"] == 6
    assert (table.events(Event.MISSILES_STOPPED, "blue"), table.state("l")) == (1, "ok")
