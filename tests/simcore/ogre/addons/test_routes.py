"""A convoy's route, by section 8 of "Poor Bloody Infantry", and exits by side and turn."""

import pytest

from simcore.constants.codes import Ending
from simcore.constants.limits import NOBODY
from simcore.ogre.state.codes import Step
from tests.simcore.ogre.addons.positions import before_set_up, moving, seen, value

GRID = "...\n" * 4
ROADS = {"roads": ["0102 0202 0302", "0202 0303"]}
WEST_TO = {"0302": 0, "0303": 1}


def convoy(exit_hex="0302", route="road", kind="truck"):
    red = {"enter": "west edge", "route": route, "may_wait": True, "force": {kind: 2}}
    red["goals"] = [{"escort": kind}]
    table = before_set_up({"red": red}, blue="far:INF@0204", grid=GRID, board=ROADS)
    table.answer("red", WEST_TO[exit_hex])
    table.play_to(Step.MOVEMENT)
    return table


def test_8_01_all_enter_by_the_one_road_hex():
    table = convoy(kind="gev")
    assert (table.can_move("GEV1", "0102"), table.can_move("GEV1", "0101")) == (True, False)


@pytest.mark.parametrize("noted", WEST_TO)
def test_8_03_the_convoy_leaves_only_by_its_entry_and_the_exit_that_it_noted(noted):
    table = convoy(noted)
    for at in WEST_TO:
        assert table.can_move("TK1", "0102", "0202", at, leaves=True) == (at == noted)
    assert table.can_move("TK1", "0102", leaves=True)


def test_8_01_the_exit_is_secret():
    one, other = map(convoy, WEST_TO)
    for table in (one, other):
        table.move("TK1", "0102")
        table.play_to(Step.MOVEMENT, "blue")
    assert seen(one) == seen(other)


def test_the_exit_is_hidden_from_an_enemy_that_is_asked_in_the_convoys_turn():
    table = convoy(kind="gev")
    table.dice(6)
    table.move("GEV1", "0102", "0202", "0203", "0204")
    assert (table.game.sides[0].route, table.frame.observation.sides[0].route) == (0, NOBODY)


def test_8_04_only_a_truck_that_takes_the_exit_counts():
    table = convoy()
    table.move("TK1", "0102", "0202", "0302", leaves=True)
    table.move("TK2", "0102", leaves=True)
    assert (value(table, "red.escaped.truck"), value(table, "red.exited.route.truck")) == (2, 1)


def test_8_07_hovertrucks_count_by_all_the_far_edge():
    table = convoy(route="edge", kind="hovertruck")
    table.move("HT1", "0102", "0201", "0301")
    table.begin(Step.SECOND_MOVE)
    table.move("HT1", leaves=True)
    assert value(table, "red.exited.route.hovertruck") == 1


def test_a_convoy_left_alone_plays_on_until_its_trucks_are_out():
    table = convoy()
    table.game.sides[1].strength = 0
    table.move("TK1", "0102", "0202", "0302", leaves=True)
    table.play_to(Step.MOVEMENT, "red")
    table.move("TK2", "0102", "0202", "0302", leaves=True)
    table.play()
    assert (table.game.ending, table.game.turn) == (Ending.FINISHED, 2)


def test_an_exit_goes_by_its_hexes_and_its_turns_and_takes_in_riders():
    exits = {"early": {"by": "west edge", "last": 1}, "late": {"by": "west edge", "first": 2}}
    sides = {"red": {"escape": "west edge + east edge", "exits": exits}}
    table = moving("a:GEV@1 b:LT@1 r:INF@1 c:GEV@30 d:INF@9", "far:INF@20", sides=sides)
    table.load("r", "b")
    table.move("a", leaves=True)
    table.move("c", leaves=True)
    table.play_to(Step.MOVEMENT, "red")
    table.move("b", leaves=True)
    columns = ("early.gev", "late.gev", "early.light-tank", "late.light-tank", "late.infantry")
    assert [value(table, f"red.exited.{column}") for column in columns] == [1, 0, 0, 1, 1]


def test_a_side_may_leave_only_in_its_escape_turns():
    sides = {"red": {"escape": "west edge", "escape_turns": {"first": 2, "last": 3}}}
    table, may_leave = moving("a:GEV@1", "far:INF@20", sides=sides), []
    for _ in range(4):
        may_leave.append(table.can_move("a", leaves=True))
        table.play_to(Step.MOVEMENT, "red")
    assert may_leave == [False, True, True, False]


def test_a_side_left_alone_waits_for_its_exit_to_open_and_stops_once_it_has_closed():
    red = {"escape": "west edge", "escape_turns": {"first": 14, "last": 15}}
    table = moving("a:GEV@1", "b:SP@20", sides={"red": red | {"goals": [{"exit": "west edge"}]}})
    table.play_to(Step.OVER)
    assert (table.game.ending, table.game.turn) == (Ending.FINISHED, 16)


@pytest.mark.parametrize(("finish_turn", "step"), [(False, Step.OVER), (True, Step.MOVEMENT)])
def test_finish_turn_gives_the_second_side_its_answer(finish_turn, step):
    sides = {"red": {"escape": "west edge"}, "blue": {"escape": "east edge"}}
    keys = {"sides": sides, "end": "escaped(red) + escaped(blue) > 0", "finish_turn": finish_turn}
    table = moving("a:LT@1 b:INF@2", "c:LT@30 d:INF@29", **keys)
    table.move("a", leaves=True)
    table.play_to(Step.MOVEMENT, "blue")
    assert table.game.step == step
    table.play_to(Step.MOVEMENT, "red")
    assert (table.game.ending, table.game.turn) == (Ending.FINISHED, 1)
