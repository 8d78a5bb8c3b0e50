"""The tasks of engineers."""

from fractions import Fraction as F

import pytest

from simcore.ogre.state.codes import Folded, Step, Task, Verb, Weapon
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from tests.simcore.ogre.addons import positions
from tests.simcore.ogre.addons.positions import lines, seen

ROAD = {"roads": ["0101 0201 0301 0401"]}
FAR = "far:INF@30"


def moving(red, blue, *grid, mines=9, **keys):
    """Red has a stock of mines to lay."""
    stock = {"red": {"setup": "0101", "free": {"spare-mine": mines}}}
    return positions.moving(red, blue, *grid, sides=stock, **keys)


def work(table, names, task, *dice, target=None, path=()):
    table.dice(*dice)
    table.work(names, task, target, path)


def next_turn(table):
    table.play_to(Step.MOVEMENT, "red")
    table.log.clear()


def chance_of(table, event, names, task, target=None, path=()):
    def attempt():
        table.work(names, task, target, path)

    return table.chances(attempt, lambda: table.events(event))[1]


def with_a_cut_road(red, grid="." * 30, board=ROAD):
    """An enemy mine has cut the road in 0201, where the engineers now stand."""
    table = moving(f"scout:LT@1 {red}", f"m:RMINE@2 {FAR}", grid, board=board)
    table.move("scout", 2)
    table.move(" ".join(word.split(":")[0] for word in red.split()), 2)
    next_turn(table)
    return table


@pytest.mark.parametrize(("die", "squads"), [(1, 1), (4, 1), (5, 2), (6, 3)])
def test_the_best_die_sets_the_size_of_a_trench(die, squads):
    table = moving("a+b:CE@1", FAR)
    work(table, "a b", Task.ENTRENCH, die, 1)
    assert lines(table) == [
        f"a + b in 0101, to entrench: rolls {die}, 1 and it is done",
        f"0101 has a trench for {squads}",
    ]
    assert (table.events(Event.ENGINEER_TASKS), table.events(Event.ENTRENCHMENTS_DUG)) == (1, 1)


def test_entrenchments_dug_in_one_hex_add_up():
    table = moving("a:CE@1", FAR)
    work(table, "a", Task.ENTRENCH, 5)
    next_turn(table)
    work(table, "a", Task.ENTRENCH, 6)
    assert lines(table)[-1] == "0101 has a trench for 5"


@pytest.mark.parametrize(("ground", "works"), [("T", ""), ("s", ""), ("~", ""), (".", "r:REV3@1")])
def test_no_trench_is_dug_where_it_would_not_help_or_in_a_revetment(ground, works):
    table = moving(f"a:ME@1 {works}", "far:INF@3", f"{ground}..")
    with table.refuses(Fault.NOTHING_THERE):
        work(table, "a", Task.ENTRENCH)


def test_example_44_three_squads_lay_a_mine():
    table = moving("a+b+c:CE@1", FAR)
    assert chance_of(table, Event.MINES_LAID, "a b c", Task.LAY_MINE) == F(19, 27)


def test_a_vulcan_rolls_four_dice_and_gives_up_all_its_weapons():
    table = moving("v:VULCAN@1", "t:INF@2")
    work(table, "v", Task.LAY_MINE, 1, 2, 3, 4)
    assert lines(table) == ["v in 0101, to lay mine: rolls 1, 2, 3, 4 and it is not done"]
    assert (table.events(Event.ENGINEER_TASKS), table.events(Event.MINES_LAID)) == (1, 0)
    table.begin(Step.FIRE)
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("v.secondary", "t")


def test_a_mine_that_is_laid_goes_off_under_the_enemy():
    table = moving("a:CE@2", "t:HVY@4", board=ROAD)
    work(table, "a", Task.LAY_ROAD_MINE, 5)
    assert lines(table)[-1] == "red hides a road mine in 0201"
    table.play_to(Step.MOVEMENT, "blue")
    table.move("t", 3, 2)
    assert (table.state("t"), table.state("a")) == ("destroyed", "ok")
    assert (table.events(Event.MINES_FIRED), table.events(Event.OVERRUNS, "blue")) == (1, 0)


def test_the_enemy_cannot_see_whether_a_mine_was_laid_on_the_road():
    shown = set()
    for task in (Task.LAY_MINE, Task.LAY_ROAD_MINE):
        table = moving("a:CE@2", FAR, board=ROAD)
        work(table, "a", task, 5)
        table.play_to(Step.MOVEMENT, "blue")
        shown.add(seen(table))
    assert len(shown) == 1


def test_a_task_takes_the_whole_turn():
    table = moving("a:CE@2 b:CE@1", "t:INF@3")
    table.move("b", 2)
    with table.refuses(Fault.NOT_IDLE):
        work(table, "b", Task.ENTRENCH)
    work(table, "a", Task.ENTRENCH)
    with table.refuses(Fault.NOT_IDLE):
        work(table, "a", Task.LAY_MINE)
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("a", "t")


def test_a_task_is_done_in_the_fire_step_in_place_of_an_attack():
    table = moving("a:CE@2", "t:HVY@3")
    with table.refuses(Fault.WRONG_STEP):
        table.do(Verb.WORK, "a", part=Task.ENTRENCH)
    table.begin(Step.FIRE)
    table.attack("a", "t")
    with table.refuses(Fault.NOT_IDLE):
        work(table, "a", Task.ENTRENCH)


@pytest.mark.parametrize("mines", [0, 1, 2])
def test_engineers_lay_only_the_mines_that_their_side_has(mines):
    table = moving("a:CE@1", FAR, mines=mines)
    for die in [1, 5] * mines:  # a failure uses none up
        work(table, "a", Task.LAY_MINE, die)
        next_turn(table)
    with table.refuses(Fault.NOTHING_THERE):
        work(table, "a", Task.LAY_MINE)
    assert table.events(Event.MINES_LAID) == mines


def test_a_stream_is_bridged_on_a_six_for_both_directions():
    table = moving("a:CE@1 k:TK@1 l:TK@2", FAR, board={"streams": ["0101-0201"]})
    assert not table.can_move("k", 2)
    assert chance_of(table, Event.STREAMS_BRIDGED, "a", Task.BRIDGE_STREAM, path=[2]) == F(1, 6)
    work(table, "a", Task.BRIDGE_STREAM, 6, path=[2])
    assert lines(table)[-1] == "the stream between 0101 and 0201 is bridged"
    assert (table.can_move("k", 2), table.can_move("l", 1)) == (True, True)
    assert not table.can_move("k", 2, 3)  # it is no road


def test_a_fallen_bridge_is_put_back_with_its_road():
    table = with_a_cut_road("a:CE@1 truck:TK@1", board=ROAD | {"streams": ["0201-0301"]})
    work(table, "a", Task.MEND_ROAD, 6)
    next_turn(table)
    work(table, "a", Task.BRIDGE_STREAM, 6, path=[3])
    assert table.can_move("truck", 3, 4)
    next_turn(table)
    with table.refuses(Fault.NOTHING_THERE):
        work(table, "a", Task.BRIDGE_STREAM, path=[3])


def test_each_task_is_tried_once_a_turn_in_a_hex():
    table = moving("a+b+c:CE@1 d:CE@2", FAR, board=ROAD)
    work(table, "a", Task.LAY_ROAD_MINE, 1)
    for task in (Task.LAY_MINE, Task.LAY_ROAD_MINE):
        with table.refuses(Fault.CANNOT_WORK):
            work(table, "b", task)
    work(table, "b", Task.ENTRENCH)
    work(table, "d", Task.LAY_MINE)
    next_turn(table)
    work(table, "c", Task.LAY_MINE)
    assert table.events(Event.ENGINEER_TASKS) == 4


def test_a_task_needs_engineers_together_on_foot_and_afloat():
    red = "a:CE@1 b:CE@2 plain:INF@1 rider:CE@1 tank:HVY@1 swimmer:CE@3"
    table = moving(red, "far:INF@9", "..~......")
    table.do(Verb.MOUNT, "rider", "tank")
    next_turn(table)
    for names in ("a plain", "rider", "swimmer"):
        with table.refuses(Fault.CANNOT_WORK):
            work(table, names, Task.LAY_MINE)
    with table.refuses(Fault.NOT_TOGETHER):
        work(table, "a b", Task.LAY_MINE)


@pytest.mark.parametrize("task", [-1, Task.NONE, Task.RELOAD, 99])
def test_an_order_names_a_real_task(task):
    table = moving("a:CE@1", FAR)
    with table.refuses(Fault.CANNOT_WORK):
        work(table, "a", task)


@pytest.mark.parametrize("task", list(Task)[Task.LAY_ROAD_MINE : Task.RELOAD])
@pytest.mark.parametrize("target", [None, "truck", "far"])
def test_a_task_needs_something_to_work_on(task, target):
    table = moving("a:CE@1 truck:TK@1", FAR)
    with table.refuses(Fault.NOTHING_THERE):
        work(table, "a", task, target=target, path=[2])


def test_a_mine_that_has_been_found_is_disarmed_on_a_five():
    table = moving("a:CE@1 t:HVY@1", f"m:MINE@2 {FAR}")
    table.dice(1)
    table.move("a", 2)
    next_turn(table)
    assert chance_of(table, Event.MINES_DISARMED, "a", Task.DISARM) == F(1, 3)
    work(table, "a", Task.DISARM, 5)
    assert lines(table) == [
        "a in 0201, to disarm: rolls 5 and it is done",
        "a mine in 0201 is disarmed",
    ]
    next_turn(table)
    table.dice(6)
    table.move("t", 2)
    assert (table.state("t"), table.game.mined[table.hex(2)]) == ("ok", 0)


def test_a_mine_that_has_not_been_found_cannot_be_disarmed():
    table = moving("a:CE@1", f"m:RMINE@2 {FAR}", board={"roads": ["0201 0301"]})
    table.move("a", 2)
    next_turn(table)
    with table.refuses(Fault.NOTHING_THERE):
        work(table, "a", Task.DISARM)


def test_a_ridge_is_levelled_on_a_five_for_both_directions():
    table = moving("a:CE@1 t:HVY@1 u:HVY@2", FAR, board={"ridges": ["0101-0201"]})
    assert not table.can_move("t", 2)
    assert chance_of(table, Event.RIDGES_LEVELLED, "a", Task.LEVEL_RIDGE, path=[2]) == F(1, 3)
    work(table, "a", Task.LEVEL_RIDGE, 5, path=[2])
    assert lines(table)[-1] == "the ridge between 0101 and 0201 is levelled"
    assert (table.can_move("t", 2), table.can_move("u", 1)) == (True, True)


def test_a_road_is_mended_on_a_six_with_a_truck_at_hand():
    table = with_a_cut_road("a:CE@1 truck:TK@1")
    assert not table.can_move("truck", 3, 4)
    assert chance_of(table, Event.ROADS_MENDED, "a", Task.MEND_ROAD) == F(1, 6)
    work(table, "a", Task.MEND_ROAD, 6)
    assert lines(table)[-1] == "the road in 0201 is mended"
    assert table.can_move("truck", 3, 4)


def test_no_road_is_mended_without_a_truck():
    table = with_a_cut_road("a:CE@1 tank:HVY@1")
    with table.refuses(Fault.NOTHING_THERE):
        work(table, "a", Task.MEND_ROAD)


def test_mending_a_road_does_not_rebuild_its_bridge():
    table = with_a_cut_road("a:CE@1 truck:TK@1", board=ROAD | {"streams": ["0201-0301"]})
    work(table, "a", Task.MEND_ROAD, 6)
    assert (table.can_move("truck", 1, 2), table.can_move("truck", 3)) == (True, False)


def test_a_fallen_river_bridge_cannot_be_mended():
    table = moving("scout:LT@1 a:CE@1 truck:HT@1", "m:RMINE@2 far:INF@6", ".~....", board=ROAD)
    table.move("scout", 2)
    table.move("a truck", 2)
    table.dice(6)
    next_turn(table)
    with table.refuses(Fault.NOTHING_THERE):
        work(table, "a", Task.MEND_ROAD)


def test_an_ogre_with_no_weapons_is_finished_off_on_a_four():
    table = moving("a:CE@1", f"ogre:MK-I@2 {FAR}")
    parts = table.unit("ogre").armament.parts
    parts[Weapon.MAIN] = parts[Weapon.ANTIPERSONNEL] = 0
    table.dice(1, 1)
    table.move("a", 2)
    next_turn(table)
    parts[Weapon.ANTIPERSONNEL] = 1
    with table.refuses(Fault.NOTHING_THERE):
        work(table, "a", Task.FINISH_OGRE, target="ogre")
    parts[Weapon.ANTIPERSONNEL] = 0
    assert chance_of(table, Event.OGRES_FINISHED, "a", Task.FINISH_OGRE, "ogre") == F(1, 2)
    work(table, "a", Task.FINISH_OGRE, 4, target="ogre")
    assert lines(table) == [
        "a in 0201, to finish ogre ogre: rolls 4 and it is done",
        "ogre is destroyed",
    ]


def test_a_drone_takes_three_turns_to_repack_and_a_fourth_to_load():
    table = moving("a:CE@1 drone:LAD@1 truck:TK@1", "t:HVY@5")
    for outcome in ("not done", "not done", "done"):
        assert table.events(Event.DRONES_REPACKED) == 0
        with table.refuses(Fault.CANNOT_RIDE):
            table.do(Verb.MOUNT, "drone", "truck")
        work(table, "a", Task.REPACK, target="drone")
        assert lines(table) == [f"a in 0101, to repack drone: it is {outcome}"]
        with table.refuses(Fault.CANNOT_FIRE):
            table.attack("drone", "t")
        next_turn(table)
    assert (table.unit("drone").folded, table.events(Event.DRONES_REPACKED)) == (Folded.PACKED, 1)
    with table.refuses(Fault.NOTHING_THERE):
        work(table, "a", Task.REPACK, target="drone")
    table.begin(Step.MOVEMENT)
    table.do(Verb.MOUNT, "drone", "truck")
