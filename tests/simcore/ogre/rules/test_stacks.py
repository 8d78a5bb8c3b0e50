"""Overstacking for an overrun, and the switch that counts riders."""

import pytest

from simcore.jit import raw
from simcore.messages.errors import InputError
from simcore.ogre.state.codes import Step, Verb
from simcore.ogre.state.faults import Fault
from tests.table import SCRIPTED, Table


def corridor(red, blue="foe:INF@4", grid="......", **rules):
    return Table(red, blue, grid=grid, players=SCRIPTED, rules={"stacking": 2} | rules)


def test_more_than_a_full_stack_may_gather_for_one_overrun():
    table = corridor("a:HVY@3 b:HVY@3 c:HVY@2")
    table.move("c", 3)
    table.dice(1)
    table.move("a b c", 4)
    (volley,) = (e for e in table.happened if e["event"] == "attack" and e["target"] == "foe")
    assert [shot["unit"] for shot in volley["shots"]] == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("red", "path", "rules"),
    [
        ("a:HVY@2 b:HVY@2 c:HVY@1", [2], {}),  # not beside an enemy
        ("a:HVY@3 b:HVY@3 c:MSL@1", [2, 3], {}),  # with no points left
        ("a:HVY@3 b:HVY@3 c:HVY@2", [3], {"close_combat": "ram"}),
    ],
)
def test_no_other_move_overstacks(red, path, rules):
    table = corridor(red, **rules)
    with table.refuses(Fault.OVERSTACKED):
        table.move("c", *path)


def test_the_limit_holds_again_when_the_step_ends():
    table = corridor("a:HVY@3 b:HVY@3 c:HVY@2")
    table.move("c", 3)
    table.play()
    assert table.told == ["c makes room in 0301, and moves to 0201"]
    assert [table.where(name) for name in "abc"] == ["0301", "0301", "0201"]


def test_a_crowd_whose_load_is_more_than_a_byte_holds_is_pushed_out_too():
    ways = [["0301"], ["0201", "0301"], ["0302", "0301"]]
    ways += [["0101", "0201", "0301"], ["0202", "0201", "0301"]]
    paths = {f"t{number}": ways[number % 5] for number in range(45)}
    tanks = " ".join(f"{name}:HVY@{path[0]}" for name, path in paths.items())
    table = corridor(tanks, grid="....\n....", stacking=10)
    for name, path in paths.items():
        if path[1:]:
            table.move(name, *path[1:])
    table.play_to(Step.FIRE)
    places = [table.where(name) for name in paths]
    assert [places.count(at) for at in ("0201", "0302", "0301")] == [10, 10, 25]


def test_nobody_is_pushed_into_a_hazard_or_an_enemy():
    table = corridor("a:HVY@3 b:HVY@3 c:HVY@2", grid=".s....")
    table.move("c", 3)
    table.play_to(Step.FIRE)
    assert table.where("c") == "0301"


def test_the_way_out_of_a_crowded_hex_is_drawn_by_lot():
    table, found = corridor("a:HVY@3 b:HVY@3 c:HVY@2"), set()
    table.move("c", 3)
    table.dice(1)
    table.move("a b c", 4)
    crowded = raw(table.game).copy()
    for _ in range(12):
        raw(table.game)[:] = crowded
        table.play()
        found.add(table.where("c"))
    assert found == {"0301", "0501"}


@pytest.mark.parametrize("riders_stack", [False, True])
def test_a_switch_counts_riders_in_stacking(riders_stack):
    table = corridor("v:HVY@1 rider:INF@1 w:HVY@2", "foe:INF@6", riders_stack=riders_stack)
    table.load("rider", "v")
    assert table.can_move("v", 2) != riders_stack
    assert table.can_move("w", 1) != riders_stack


def test_riders_that_stack_need_no_more_room_to_get_off():
    table = corridor("v:GEV-PC@1 a+b+c:INF@1", riders_stack=True)
    table.load("a b c", "v")
    table.do(Verb.DISMOUNT, "a b c")
    assert table.game.sides[0].load[table.hex(1)] == 6


def test_riders_cannot_stack_where_a_vehicle_fills_a_hex():
    with pytest.raises(InputError, match="needs a `stacking` of 2"):
        corridor("v:HVY@1", riders_stack=True, stacking=1)
