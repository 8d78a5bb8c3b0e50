"""Setting up, entering, escaping, and the end of play."""

import pytest

from simcore.constants.codes import Ending
from simcore.ogre.rules.turn import judge
from simcore.ogre.state.codes import Step, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from tests.table import PASS, SCRIPTED, Table

RAID = {"goals": [{"destroy": "depot"}], "escape": "any edge"}


def position(red, blue="foe:INF@9", grid=".........", side=None, **keys):
    return Table(red, blue, grid=grid, players=SCRIPTED, sides={"red": side or {}}, **keys)


def entering(force, enter="west edge", **keys):
    return position("", side={"enter": enter, "force": force}, **keys)


def ending(table):
    """Play to the end."""
    table.play_to(Step.OVER)
    return Ending(table.game.ending), table.game.turn


def test_a_unit_sets_up_in_a_hazard_with_no_roll():
    side = {"setup": "columns 1-3", "force": {"heavy-tank": 1}}
    table = position("", grid=".s.......", side=side, set_up=False)
    table.answer("red", table.hex(2))
    table.play(3)
    assert table.log == ["Set-up", "HVY1 sets up in 0201"]


@pytest.mark.parametrize(
    ("at", "fault"),
    [
        (7, Fault.NOT_IN_ZONE),
        (4, Fault.NOT_IN_ZONE),
        (3, Fault.FORBIDDEN_TERRAIN),
        (1, Fault.OVERSTACKED),
    ],
)
def test_a_unit_sets_up_in_its_zone_where_it_can_stand(at, fault):
    side = {"setup": "columns 1-6", "force": {"heavy-tank": 2}}
    table = position("", "foe:INF@4", "..~......", side, rules={"stacking": 1}, set_up=False)
    table.answer("red", table.hex(at))
    with table.refuses(fault):
        table.play()


def test_the_side_that_enters_moves_first():
    sides = {"blue": {"enter": "east edge", "force": {"gev": 1}}}
    table = Table("u:INF@1", sides=sides, players=SCRIPTED)
    assert table.sides[table.game.side] == "blue"


def test_a_unit_pays_for_the_hex_that_it_enters_by():
    table = entering({"light-tank": 1}, grid="f........")
    with table.refuses(Fault.TOO_FAR):
        table.move("LT1", 1, 2, 3)
    table.move("LT1", 1, 2)
    assert table.log[-1] == "LT1: off the map > 0101 > 0201"


def test_a_road_that_runs_off_the_map_gives_its_bonus_to_those_that_enter():
    board = {"roads": ["0101 0201 0301 0401 0501"]}
    table = entering({"light-tank": 1}, grid="f........", board=board)
    assert table.can_move("LT1", 1, 2, 3, 4)
    assert not table.can_move("LT1", 1, 2, 3, 4, 5)


def test_a_side_enters_only_by_the_zone_that_it_chose():
    table = entering({"gev": 1}, ["west edge", "east edge"], blue="foe:INF@5", set_up=False)
    table.answer("red", 1)
    table.play_to(Step.MOVEMENT)
    assert table.log[-1] == "red will enter by: east edge"
    assert table.can_move("GEV1", 9)
    with table.refuses(Fault.NOT_IN_ZONE):
        table.move("GEV1", 1)


def test_a_side_must_choose_one_of_its_own_zones():
    table = entering({"gev": 1}, ["west edge", "east edge"], set_up=False)
    table.answer("red", 2)
    with table.refuses(Fault.NO_SUCH_ENTRY):
        table.play()


def test_a_unit_that_can_enter_must():
    table = entering({"gev": 1})
    with table.refuses(Fault.MUST_ENTER):
        table.play()


def test_a_unit_waits_while_its_way_in_is_full():
    table = entering({"gev": 2}, rules={"stacking": 1})
    table.move("GEV1", 1)
    table.play_to(Step.MOVEMENT, "red")
    table.move("GEV2", 1, 2)
    assert (table.game.turn, table.where("GEV2")) == (2, "0201")


def test_a_unit_need_not_overrun_its_way_in_but_may():
    table = entering({"heavy-tank": 1}, blue="foe:INF@1")
    table.play_to(Step.MOVEMENT, "red")
    table.dice(1)
    table.move("HVY1", 1)
    assert table.state("foe") == "destroyed"


def test_three_squads_enter_with_a_pack_without_losing_a_turn():
    table = entering({"infantry": 3, "reload-pack": 1}, set_up=False)
    group = table.order(Verb.REGROUP, "INF1 INF2 INF3")
    table.script("red", group, table.order(Verb.PICK_UP, "INF1", "PACK1"), PASS)
    table.play_to(Step.MOVEMENT)
    table.move("INF1", 1, 2)
    assert table.where("PACK1") == "0201"
    assert (table.events(Event.REGROUPS), table.events(Event.PACK_PICKUPS)) == (0, 0)


def test_leaving_the_map_costs_a_point_and_is_for_good():
    table = position("u:HVY@3 slow:HVY@4", side={"escape": "west edge"})
    with table.refuses(Fault.TOO_FAR):
        table.move("slow", 3, 2, 1, leaves=True)
    table.move("u", 2, 1, leaves=True)
    assert (table.state("u"), table.log[-1]) == ("escaped", "u: 0301 > 0201 > 0101 > off the map")
    with table.refuses(Fault.NOT_OWN_UNIT):
        table.move("u", 1)


@pytest.mark.parametrize("side", [{}, {"escape": "east edge"}])
def test_a_unit_leaves_only_where_its_side_may(side):
    table = position("u:HVY@1", side=side)
    with table.refuses(Fault.NO_ESCAPE_HERE):
        table.move("u", leaves=True)


def test_a_group_takes_its_pack_off_the_map():
    table = position("a:INF@1 b:INF@1 c:INF@1 p:PACK@1", side={"escape": "west edge"})
    table.group("a b c", "p")
    table.move("a", leaves=True)
    assert [table.state(name) for name in "abcp"] == ["escaped"] * 4
    assert table.events(Event.ESCAPES) == 3


@pytest.mark.parametrize(("counts", "level"), [(True, "two"), (False, "one")])
def test_a_switch_discounts_squads_that_leave_before_the_goal_is_met(counts, level):
    levels = [{"name": "two", "when": "squads(red) == 2"}, {"name": "one"}]
    keys = {"rules": {"early_escapes_count": counts}, "victory": levels}
    table = position("early:INF@1 late:INF@1 u:HVY@2", "depot:ADM@3", side=RAID, **keys)
    table.move("early", leaves=True)
    table.move("u", 3)
    table.move("late", leaves=True)
    assert (table.state("early"), table.state("late")) == ("escaped_early", "escaped")
    assert levels[judge(table.setup, table.frame)]["name"] == level


def test_play_ends_when_one_side_is_gone():
    table = position("u:HWZ@1")
    table.begin(Step.FIRE)
    table.attack("u", "foe")
    assert ending(table) == (Ending.FINISHED, 1)


def test_play_ends_when_the_last_enemy_escapes():
    table = position("u:HVY@1", side={"escape": "west edge"})
    table.move("u", leaves=True)
    assert ending(table) == (Ending.FINISHED, 1)


def test_a_side_left_alone_plays_on_until_its_target_falls():
    table = position("u:HVY@1", "depot:ADM@3", side=RAID)
    for _ in range(3):
        table.play_to(Step.FIRE, "red")
        table.attack("u", "depot")
    assert ending(table) == (Ending.FINISHED, 3)


@pytest.mark.parametrize(
    ("code", "grid", "expected"),
    [
        ("HVY", "..~~.....", (Ending.FINISHED, 1)),
        ("MSL", "..~~.....", (Ending.STALLED, 10)),  # it can fire across
        ("GEV", "..~~.....", (Ending.STALLED, 10)),
        ("HWZ", ".........", (Ending.STALLED, 10)),
    ],
)
def test_a_side_left_alone_stops_if_its_target_is_out_of_reach(code, grid, expected):
    assert ending(position(f"u:{code}@1", "depot:SP@6", grid, RAID)) == expected


def test_a_turn_is_held_if_it_begins_with_a_unit_in_the_region():
    table = position("u:HVY@2", "foe:INF@9", side={"goals": [{"hold": "0101"}]})
    held = []
    for path in ([1], [], [2], []):
        if path:
            table.move("u", *path)
        table.play_to(Step.MOVEMENT, "red")
        held.append(table.events(Event.TURNS_HELD))
    assert held == [1, 2, 2, 2]
    assert "u holds the ground; turns held: 2" in table.log


@pytest.mark.parametrize("goal", ["hold", "exit"])
def test_a_side_left_alone_plays_on_to_reach_a_place(goal):
    table = position("u:HVY@3", "hut:ADM@9", side={"goals": [{goal: "0101"}], "escape": "0101"})
    table.play_to(Step.MOVEMENT, "red")
    table.move("u", 2, 1, leaves=goal == "exit")
    assert ending(table) == (Ending.FINISHED, 2)


@pytest.mark.parametrize(
    ("rules", "expected"),
    [({}, (Ending.STALLED, 11)), ({"end_at_goal": True}, (Ending.FINISHED, 1))],
)
def test_play_goes_on_after_the_target_falls_unless_a_switch_ends_it(rules, expected):
    table = position("u:HVY@1", "depot:ADM@2 foe:INF@9", side=RAID, rules=rules)
    table.script("red", table.order(Verb.MOVE, "u", path=[2]))
    assert ending(table) == expected


def test_the_end_condition_stops_play_between_two_orders():
    table = position("u:HWZ@1 v:HWZ@1", "depot:SP@3 foe:INF@9", end="damage(depot) > 0")
    table.script("red", PASS, *(table.order(Verb.ATTACK, gun, "depot") for gun in "uv"))
    assert (ending(table), table.unit("depot").stock) == ((Ending.FINISHED, 1), 48)


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ({}, (Ending.STALLED, 10)),
        ({"stall_turns": 3}, (Ending.STALLED, 3)),
        ({"stall_turns": 99}, (Ending.CAPPED, 60)),
        ({"turn_limit": 4}, (Ending.CAPPED, 4)),
    ],
)
def test_a_game_in_which_nothing_happens_is_cut_short(rules, expected):
    assert ending(position("u:HVY@1", rules=rules)) == expected


@pytest.mark.parametrize(
    ("blue", "keys", "expected"),
    [
        ("foe:HWZ@10", {}, (Ending.FINISHED, 1)),
        ("foe:HWZ@9", {}, (Ending.STALLED, 10)),
        ("foe:INF@10", {}, (Ending.STALLED, 10)),
        ("foe:HWZ@10", {"end": "full_turns >= 3"}, (Ending.FINISHED, 3)),
    ],
)
def test_play_stops_once_nothing_can_move_or_fire(blue, keys, expected):
    assert ending(position("u:HWZ@1", blue, "." * 10, **keys)) == expected


@pytest.mark.parametrize(("path", "last_turn"), [([4], 15), ([2], 10), ([2, 3], 10)])
def test_only_coming_nearer_than_ever_puts_off_a_stall(path, last_turn):
    table = position("u:HVY@3")
    while table.game.turn < 5:
        table.play_to(Step.MOVEMENT, "red")
    table.move("u", *path)
    assert ending(table) == (Ending.STALLED, last_turn)


@pytest.mark.parametrize(("die", "last_turn"), [(1, 10), (3, 11)])
def test_only_fire_that_does_harm_puts_off_a_stall(die, last_turn):
    table = position("u:LT@1", "foe:LT@2")
    table.begin(Step.FIRE)
    table.dice(die)
    table.attack("u", "foe")
    assert ending(table) == (Ending.STALLED, last_turn)


def test_a_side_is_asked_again_if_a_unit_can_still_enter():
    red = {"enter": "0101", "force": {"heavy-tank": 1}}
    table = Table("", "gun:INF@9", grid="." * 9, sides={"red": red}, players=SCRIPTED)
    table.script("red", PASS, table.order(Verb.MOVE, "HVY1", path=[1]))
    table.play()
    assert table.where("HVY1") == "0101"
