"""Landing craft, by rule 10.02 of "Poor Bloody Infantry"."""

from collections import Counter

import pytest

from simcore.constants.codes import Ending
from simcore.constants.limits import NOBODY
from simcore.ogre.state.codes import Step, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from tests.simcore.ogre.addons.positions import before_set_up, happenings, lines, named, value

SEA = "~~~......."
SQUADS = {"a": "infantry", "b": "infantry", "c": "infantry"}
TANK = {"t": "heavy-tank"}


def afloat(cargo, blue="far:INF@10", at=3, grid=SEA, craft="landing-craft", **keys):
    """Red is about to move, with its cargo aboard the first craft."""
    red = {"enter": f"{at:02}01", "craft": craft, "place": named(**cargo)}
    table = before_set_up({"red": red}, blue=blue, grid=grid, **keys)
    boat = table.narrator.names[0]
    table.script("red", table.order(Verb.MOUNT, " ".join(cargo), boat))
    table.play_to(Step.MOVEMENT)
    table.move(boat, at)
    table.play_to(Step.MOVEMENT, "red")
    table.log.clear()
    return table


def land(table, name, at):
    table.do(Verb.LAND, name, path=[at])


def shot(cargo, die, gun="LT", **keys):
    table = afloat(cargo, f"g:{gun}@4", **keys)
    table.play_to(Step.FIRE, "blue")
    table.answer("red", NOBODY)
    table.dice(die)
    table.attack("g", table.narrator.names[0])
    return table


def test_a_craft_comes_with_each_vehicle_and_three_squads_that_need_one():
    force = {"heavy-tank": 2, "superheavy": 1, "infantry": 4, "marines": 3, "gev": 1, "mark-v": 1}
    red = {"enter": "west edge", "craft": "landing-craft", "force": force}
    table = before_set_up({"red": red}, blue="far:INF@10", grid=SEA)
    assert Counter(piece.kind for piece in table.case.pieces)["landing-craft"] == 5
    with table.refuses(Fault.MUST_RIDE):
        table.play()


@pytest.mark.parametrize("cargo", ["t u", "t a", "a b c d"])
def test_it_holds_one_vehicle_or_three_squads(cargo):
    place = named(**TANK, **SQUADS, u="light-tank", d="infantry")
    red = {"enter": "west edge", "craft": "landing-craft", "place": place}
    table = before_set_up({"red": red}, blue="far:INF@10", grid=SEA)
    table.script("red", table.order(Verb.MOUNT, cargo, "LC1"))
    with table.refuses(Fault.NO_ROOM_ABOARD):
        table.play()


@pytest.mark.parametrize("orders", [[("t", "LC1"), ("a", "t")], [("a", "t"), ("t", "LC1")]])
def test_nobody_rides_on_a_vehicle_that_is_ferried(orders):
    red = {"enter": "west edge", "craft": "landing-craft", "place": named(**TANK, a="infantry")}
    table = before_set_up({"red": red}, blue="far:INF@10", grid=SEA)
    table.script("red", *(table.order(Verb.MOUNT, *order) for order in orders))
    with table.refuses(Fault.CANNOT_RIDE):
        table.play()


def test_it_has_one_mp_and_keeps_to_the_water():
    table = afloat(TANK)
    assert [table.can_move("LC1", *path) for path in ([2], [2, 1], [4])] == [True, False, False]


def test_10_06_an_armored_craft_has_two_mp_and_a_defence_of_two():
    table = afloat(TANK, craft="armored-landing-craft")
    assert table.can_move("LCA1", 2, 1)
    assert happenings(shot(TANK, 1, craft="armored-landing-craft"), "attack")[0]["defense"] == 2


def test_one_die_is_read_for_the_craft_and_its_cargo():
    table = shot(SQUADS, 3, "HVY", craft="armored-landing-craft")
    assert [event["odds"] for event in happenings(table, "cargo")] == ["1-1"]
    assert (table.state("LCA1"), table.left("a b c")) == ("disabled", 2)


def test_the_cargo_of_a_disabled_craft_still_lands_and_fires():
    table = shot(TANK, 2)
    table.play_to(Step.MOVEMENT, "red")
    assert (table.state("LC1"), table.state("t")) == ("disabled", "ok")
    assert not table.can_move("LC1", 2)
    table.dice(1, 6)
    land(table, "t", 4)
    assert (table.where("t"), table.state("g")) == ("0401", "destroyed")


def test_a_vehicle_goes_down_with_its_craft():
    table = shot(TANK, 4)
    assert happenings(table, "cargo")[0]["result"] == "no effect"
    assert (table.state("LC1"), table.state("t")) == ("destroyed", "destroyed")


def test_squads_are_left_swimming():
    table = shot(SQUADS, 4)
    assert (table.state("LC1"), table.events(Event.SWIMMERS)) == ("destroyed", 3)
    table.play_to(Step.FIRE, "red")
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("a", "g")


@pytest.mark.parametrize("cargo", [TANK, SQUADS])
def test_cargo_fires_from_its_craft(cargo):
    table = afloat(cargo, "g:LT@4 far:INF@10")
    table.begin(Step.FIRE)
    table.dice(6)
    table.attack(" ".join(cargo), "g")
    assert table.state("g") == "destroyed"


def test_a_landing_is_the_first_hex_of_a_move():
    table = afloat(TANK)
    land(table, "t", 4)
    assert lines(table) == ["t lands from LC1: 0301 > 0401"]
    assert (table.can_move("t", 5, 6), table.can_move("t", 5, 6, 7)) == (True, False)
    assert table.events(Event.LANDINGS) == 1


def test_a_landing_pays_for_the_terrain_and_risks_its_hazard():
    table = afloat(TANK, grid="~~~s......")
    land(table, "t", 4)
    table.dice(2)
    table.play()
    assert table.state("t") == "stuck"


def test_the_craft_must_start_the_step_beside_the_land():
    table = afloat(SQUADS, at=2)
    with table.refuses(Fault.CANNOT_LAND):
        land(table, "a", 3)
    table.move("LC1", 3)
    with table.refuses(Fault.CANNOT_LAND):
        land(table, "a", 4)
    table.play_to(Step.MOVEMENT, "red")
    land(table, "a", 4)
    assert {table.where(name) for name in SQUADS} == {"0401"}


def test_a_disabled_vehicle_stays_aboard():
    table = afloat(TANK)
    table.disable("t")
    with table.refuses(Fault.CANNOT_MOVE):
        land(table, "t", 4)


def test_squads_may_get_off_to_swim_after_the_craft_has_moved_but_no_vehicle():
    table = afloat(SQUADS, at=2)
    table.move("LC1", 3)
    table.do(Verb.DISMOUNT, "a b")
    assert (table.where("a"), table.events(Event.SWIMMERS)) == ("0301", 2)
    table = afloat(TANK)
    with table.refuses(Fault.CANNOT_RIDE):
        table.do(Verb.DISMOUNT, "t")


def test_an_empty_craft_leaves_play_and_is_no_loss():
    table = afloat(TANK)
    land(table, "t", 4)
    table.play_to(Step.MOVEMENT, "blue")
    assert (table.state("LC1"), value(table, "red.lost.landing-craft")) == ("used_up", 0)


def test_a_mine_meets_a_landing():
    table = afloat(TANK, "far:INF@10 m:MINE@4")
    table.dice(6)
    land(table, "t", 4)
    assert table.state("t") == "destroyed"


def overrun(cargo, *dice):
    table = afloat(cargo, "g:GEV@4 far:INF@10")
    table.play_to(Step.MOVEMENT, "blue")
    assert not table.can_move("g", 3, 2)
    table.dice(*dice)
    table.move("g", 3)
    return table


@pytest.mark.parametrize("cargo", [TANK, SQUADS])
def test_cargo_meets_an_overrun_from_its_craft(cargo):
    table = overrun(cargo, 6)
    assert (table.state("g"), table.state("LC1")) == ("destroyed", "ok")
    assert table.unit(next(iter(cargo))).carrier == table.index("LC1")


def test_in_an_overrun_cargo_is_hit_only_through_its_craft():
    table = afloat({"t": "light-tank"}, "g:GEV@4 far:INF@10")
    table.play_to(Step.MOVEMENT, "blue")
    table.script("blue", table.order(Verb.ATTACK, "g", "t"))
    table.dice(1)
    with table.refuses(Fault.BAD_TARGET):
        table.move("g", 3)


def test_squads_whose_craft_sinks_in_an_overrun_cannot_fire_back():
    table = overrun({"a": "infantry", "b": "infantry"}, 1, 2, 6, 6)
    assert happenings(table, "cargo")[0]["defense"] == 2
    assert (table.state("g"), table.left("LC1 a b")) == ("ok", 0)


def test_a_fleet_that_nears_the_land_is_not_stalling():
    table = afloat(TANK, "far:INF@10", at=1, grid="~~~~~~~~~.", rules={"stall_turns": 2})
    for at in range(2, 7):
        table.move("LC1", at)
        table.play_to(Step.MOVEMENT, "red")
    assert table.game.ending == Ending.PLAYING
    table.play_to(Step.OVER)
    assert (table.game.ending, table.game.turn) == (Ending.STALLED, 8)
