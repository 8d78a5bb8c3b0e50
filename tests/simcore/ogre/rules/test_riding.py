"""Squads, packs and drones aboard vehicles."""

import pytest

from simcore.constants.limits import NOBODY
from simcore.ogre.state.codes import Step, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from tests.table import PASS, SCRIPTED, Table


def position(red, blue="foe:INF@9", grid=".........", **keys):
    return Table(red, blue, grid=grid, players=SCRIPTED, **keys)


def next_turn(table):
    table.play_to(Step.MOVEMENT, "red")


def test_a_vehicle_collects_squads_in_passing_and_they_stay_on_for_that_turn():
    table = position("v:GEV-PC@1 a+b:INF@2")
    table.move("v", 2)
    table.do(Verb.MOUNT, "a b", "v")
    assert table.told == ["a goes aboard v", "b goes aboard v"]
    table.move("v", 3, 4)
    assert (table.where("a"), table.where("b")) == ("0401", "0401")
    assert (table.events(Event.MOUNTINGS), table.events(Event.LOADED_MOVES)) == (2, 1)
    with table.refuses(Fault.CANNOT_RIDE):
        table.do(Verb.DISMOUNT, "a")


def test_a_squad_that_has_moved_cannot_mount():
    table = position("v:HVY@2 a:INF@1")
    with table.refuses(Fault.NOT_TOGETHER):
        table.do(Verb.MOUNT, "a", "v")
    table.move("a", 2)
    with table.refuses(Fault.CANNOT_RIDE):
        table.do(Verb.MOUNT, "a", "v")


@pytest.mark.parametrize(
    ("code", "room"),
    [("HVY", 1), ("LT", 1), ("SHVY", 2), ("GEV-PC", 3), ("TK", 2), ("GEV", 0), ("MK-V", 0)],
)
def test_a_vehicle_has_room_for_so_many_squads(code, room):
    table = position(f"v:{code}@1 a:INF@1 b:INF@1 c:INF@1 d:INF@1")
    for squad in "abcd"[:room]:
        table.do(Verb.MOUNT, squad, "v")
    with table.refuses(Fault.NO_ROOM_ABOARD):
        table.do(Verb.MOUNT, "d", "v")


def test_riders_get_off_on_the_way_and_may_fire_but_not_move():
    table = position("v:GEV-PC@1 a+b:INF@1", "t:LT@3")
    table.load("a b", "v")
    with table.refuses(Fault.NOT_A_COUNTER):
        table.move("a", 2)
    table.move("v", 2)
    table.do(Verb.DISMOUNT, "a")
    assert (table.told[0], table.events(Event.DISMOUNTINGS)) == ("a gets off v", 1)
    with table.refuses(Fault.NOT_ABOARD):
        table.do(Verb.DISMOUNT, "a")
    table.move("v", 1)
    assert (table.where("a"), table.where("b"), table.can_move("a", 1)) == ("0201", "0101", False)
    table.begin(Step.FIRE)
    table.attack("a", "t")


def test_nobody_gets_on_or_off_in_the_second_move():
    table = position("v:GEV-PC@1 a:INF@1 b:INF@1")
    table.load("a", "v")
    table.begin(Step.SECOND_MOVE)
    for order in [(Verb.DISMOUNT, "a"), (Verb.MOUNT, "b", "v")]:
        with table.refuses(Fault.WRONG_STEP):
            table.do(*order)


def test_riders_do_not_stack_until_they_get_off():
    table = position("v:GEV-PC@1 a+b+c:INF@1 w:LT@2", rules={"stacking": 2})
    table.load("a b c", "v")
    table.move("v", 2)
    with table.refuses(Fault.OVERSTACKED):
        table.do(Verb.DISMOUNT, "a")


@pytest.mark.parametrize("code", ["TK", "HT"])
def test_riders_in_a_truck_cannot_fire(code):
    table = position(f"v:{code}@1 a:INF@1 w:HVY@1 b:INF@1", "t:LT@2")
    table.load("a", "v")
    table.load("b", "w")
    table.begin(Step.FIRE)
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("a", "t")
    table.attack("b", "t")


@pytest.mark.parametrize("gets_off", [False, True])
def test_a_missile_is_stowed_while_its_team_rides_and_in_the_turn_that_it_gets_off(gets_off):
    table = position("v:HVY@1 a:HWT@1", "t:LT@3")
    table.load("a", "v")
    next_turn(table)
    if gets_off:
        table.do(Verb.DISMOUNT, "a")
    table.begin(Step.FIRE)
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("a!", "t")
    if gets_off:
        table.play_to(Step.FIRE, "red")
        table.attack("a!", "t")


def test_riders_are_hit_only_through_their_vehicle_and_have_its_cover():
    table = position("u:HVY@1", "v:GEV-PC@2 a+b+c:INF@2", ".T")
    table.load("a b c", "v")
    table.begin(Step.FIRE)
    with table.refuses(Fault.BAD_TARGET):
        table.attack("u", "a")
    table.dice(2)
    table.attack("u", "v")
    assert table.told == [
        "u (0101) at v in 0201: 4:4 is 1-1, rolls 2, no effect",
        "the same die on a in 0201: 4:6 is 1-2, rolls 2, no effect",
    ]
    assert table.events(Event.SPILLOVER_ATTACKS) == 0


def test_spillover_on_a_vehicle_is_read_for_its_riders_too():
    table = position("u:LT@1", "t:LT@2 v:HVY@2 a:INF@2")
    table.load("a", "v")
    table.begin(Step.FIRE)
    table.dice(1, 5)
    table.attack("u", "t")
    assert (table.state("v"), table.state("a")) == ("ok", "destroyed")


@pytest.mark.parametrize("side", ["red", "blue"])
def test_riders_get_off_to_fight_an_overrun(side):
    loaded, other = "v:HVY@{0} a:INF@{0}", "t:TK@{0}"
    red, blue = (loaded, other) if side == "red" else (other, loaded)
    table = position(red.format(1), blue.format(2))
    table.load("a", "v")
    table.move(red[0], 2)
    assert table.told[2] == "a gets off v"
    assert table.told[3].startswith("v (0201) + a (0201) at t")
    assert table.events(Event.DISMOUNTINGS, side) == 1


def test_riders_escape_with_their_vehicle():
    table = position("v:GEV-PC@1 a:INF@1 p:PACK@1", sides={"red": {"escape": "west edge"}})
    table.load("a p", "v")
    table.move("v", leaves=True)
    assert {table.state(name) for name in "vap"} == {"escaped"}
    assert table.events(Event.ESCAPES) == 2


def test_squads_that_enter_aboard_may_get_off_in_that_turn():
    red = {"enter": "west edge", "force": {"gev-pc": 1, "infantry": 1}}
    table = position("", sides={"red": red}, set_up=False)
    table.script("red", table.order(Verb.MOUNT, "INF1", "GEV-PC1"), PASS)
    table.play_to(Step.MOVEMENT)
    table.move("GEV-PC1", 1, 2)
    table.do(Verb.DISMOUNT, "INF1")
    assert table.where("INF1") == "0201"


def test_a_pack_takes_the_room_of_a_squad():
    table = position("v:HVY@1 a:INF@1 p:PACK@1")
    table.do(Verb.MOUNT, "p", "v")
    assert (table.told, table.events(Event.PACKS_LOADED)) == (["p goes aboard v"], 1)
    with table.refuses(Fault.NO_ROOM_ABOARD):
        table.do(Verb.MOUNT, "a", "v")
    assert table.can_move("a", 2)
    table.move("v", 2)
    assert table.where("p") == "0201"


def test_it_takes_infantry_to_load_a_pack():
    table = position("v:HVY@1 a:INF@2 p:PACK@1")
    with table.refuses(Fault.CANNOT_RIDE):
        table.do(Verb.MOUNT, "p", "v")


def test_a_pack_is_unloaded_only_before_its_vehicle_moves():
    table = position("v:HVY@1 a:INF@2 p:PACK@1")
    table.load("p", "v")
    table.move("v", 2)
    with table.refuses(Fault.CANNOT_RIDE):
        table.do(Verb.DISMOUNT, "p")
    next_turn(table)
    table.do(Verb.DISMOUNT, "p")
    table.move("v", 3)
    assert table.where("p") == "0201"


@pytest.mark.parametrize("aboard", ["a", "p", "a p"])
def test_a_vehicle_under_the_team_or_the_pack_waits_out_a_reload(aboard):
    table = position("v:GEV-PC@1 a:HWT@1 b:HWT@1 p:PACK@1", "t:LT@3")
    table.load(aboard, "v")
    table.unit("a").loaded = table.unit("b").loaded = False
    table.reload("a", "p")
    table.reload("b", "p")
    assert (table.events(Event.RELOADS), table.can_move("v", 2)) == (2, False)
    table.begin(Step.FIRE)
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("v", "t")
    table.begin(Step.SECOND_MOVE)
    assert not table.can_move("v", 2)


def test_a_pack_that_has_been_driven_this_turn_cannot_be_drawn_on():
    table = position("v:HVY@1 a:HWT@2 p:PACK@1")
    table.load("p", "v")
    table.unit("a").loaded = False
    table.move("v", 2)
    with table.refuses(Fault.NO_PACK):
        table.reload("a", "p")


@pytest.mark.parametrize(("die", "fate"), [(4, "ok"), (5, "destroyed")])
def test_a_pack_shares_its_vehicles_die_and_can_outlast_it(die, fate):
    table = position("u:LT@1", "v:TK@2 p:PACK@2")
    table.load("p", "v")
    table.begin(Step.FIRE)
    table.dice(die)
    table.attack("u", "v")
    assert (table.state("v"), table.state("p")) == ("destroyed", fate)
    assert table.unit("p").carrier == NOBODY


def test_a_drone_is_unloaded_in_one_turn_unfolds_in_the_next_and_fires_in_the_third():
    table = position("v:TK@1 d:LAD@1", "t:HVY@9")
    table.load("d", "v")
    table.do(Verb.DISMOUNT, "d")
    assert (table.told, table.events(Event.DRONES_UNLOADED)) == (["d gets off v"], 1)
    assert not table.can_move("v", 2)
    for line in ("d unfolds", "d is ready to fire"):
        table.begin(Step.FIRE)
        with table.refuses(Fault.CANNOT_FIRE):
            table.attack("d", "t")
        next_turn(table)
        assert table.log[-1] == line
    table.begin(Step.FIRE)
    table.attack("d", "t")


def test_a_truck_that_has_moved_cannot_unload_a_drone():
    table = position("v:TK@1 d:LAD@1")
    table.load("d", "v")
    table.move("v", 2)
    with table.refuses(Fault.CANNOT_RIDE):
        table.do(Verb.DISMOUNT, "d")


def test_a_drone_that_is_set_up_cannot_be_loaded():
    table = position("v:TK@1 d:LAD@1")
    with table.refuses(Fault.CANNOT_RIDE):
        table.do(Verb.MOUNT, "d", "v")


def test_only_a_truck_carries_a_drone():
    red = {"enter": "west edge", "force": {"gev-pc": 1, "truck": 1, "artillery-drone": 1}}
    table = position("", sides={"red": red}, set_up=False)
    table.script("red", table.order(Verb.MOUNT, "LAD1", "GEV-PC1"))
    with table.refuses(Fault.CANNOT_RIDE):
        table.play()


@pytest.mark.parametrize(("turns", "odds"), [(0, "1:0 is automatic"), (1, "1:1 is 1-1")])
def test_a_drone_has_no_defence_until_it_unfolds(turns, odds):
    table = position("v:TK@1 d:LAD@1", "u:INF@2")
    table.load("d", "v")
    table.do(Verb.DISMOUNT, "d")
    for _ in range(turns):
        next_turn(table)
    table.begin(Step.FIRE, "blue")
    table.attack("u", "d")
    assert odds in table.told[0]


@pytest.mark.parametrize(("die", "first_lost"), [(3, "pc"), (4, "p")])
def test_a_pack_shares_its_vehicles_die_in_an_overrun(die, first_lost):
    table = Table("pc:GEV-PC@1 p:PACK@1", "t:HVY@2", grid="....", players=SCRIPTED)
    table.load("p", "pc")
    table.dice(die)
    table.move("pc", 2)
    assert table.log[4] == f"the same die on p in 0201: 4:2 is 2-1, rolls {die}, {'DX'[die - 3]}"
    assert table.log[5] == f"{first_lost} is destroyed"
