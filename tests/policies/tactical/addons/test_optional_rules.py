"""`tactical` uses each optional rule when it pays, and not otherwise."""

import pytest

from simcore.ogre.state.codes import Demolition, Step, Verb
from simcore.ogre.state.events import Event
from tests.policies.tactical.positions import RAID, fire, happened
from tests.table import Table

LONG = "." * 30
ROAD = {"roads": [" ".join(f"{column:02}01" for column in range(1, 31))]}
TANKS = "t:HVY@{0} u:HVY@{0} v:HVY@{0} w:HVY@{0}"


def guard(red, blue, grid=LONG, side=None, **keys):
    """A position in which blue, who guards the depot, is to move."""
    table = Table(red, blue, grid=grid, sides=RAID | {"blue": RAID["blue"] | (side or {})}, **keys)
    table.begin(Step.MOVEMENT, "blue")
    return table


def test_a_cruise_missile_goes_for_the_biggest_stack():
    table = Table("c:MCRL@1", f"lone:LT@12 {TANKS.format(28)}", grid=LONG)
    fire(table, *[1] * 20)
    assert [blast["hex"] for blast in happened(table, "blast")] == ["2801"]


@pytest.mark.parametrize(
    ("red", "blue"), [("", "t:LT@28"), ("o:MK-V@27", "t:HVY@28 u:HVY@28 v:HVY@28")]
)
def test_a_cruise_missile_is_kept_from_a_poor_target_or_one_beside_a_friend(red, blue):
    table = Table(f"c:MCRL@1 {red}", blue, grid=LONG)
    fire(table, *[1] * 20)
    assert table.events(Event.CRUISE_MISSILES) == 0


@pytest.mark.parametrize(("ground", "launches"), [(".", 0), ("~", 1)])
def test_a_cruise_missile_is_kept_until_an_ogre_cannot_shoot_it_down(ground, launches):
    table = Table("c:MCRL@1", "o:MK-VI@9", grid="." * 8 + ground + ".")
    fire(table, *[1] * 60)
    assert table.events(Event.CRUISE_MISSILES) == launches


def test_a_tower_waits_for_the_better_roll_at_a_cruise_missile():
    table = Table("c:MCRL@1", "tower:LTWR@30 t:SHVY@30 u:SHVY@30", grid=LONG)
    fire(table, 3, 3, 1)
    assert [(try_["needs"], try_["hit"]) for try_ in happened(table, "interception")] == [(6, True)]


def test_a_laser_tries_for_an_ogre_missile_aimed_at_something_dear():
    table = Table("o:MK-III@1", "depot:CP@6 tower:LTWR@20", grid=LONG, sides=RAID)
    fire(table, *[6] * 6)
    assert table.events(Event.MISSILES_STOPPED, "blue") == 2


@pytest.mark.parametrize(("parts", "blasts"), [({"treads": 0, "main": 0}, 1), ({}, 0)])
def test_only_a_crippled_ogre_destroys_itself(parts, blasts):
    table = Table(
        "o:MK-III@2", "t:HVY@1 u:HVY@3 v:GEV@3", grid="....", rules={"self_destruct": True}
    )
    table.leave("o", secondary=0, external=0, **parts)
    fire(table, *[1] * 4)
    assert table.events(Event.SELF_DESTRUCTS) == blasts


def test_guarding_engineers_dig_in_and_then_lay_a_mine():
    stock = {"setup": "2801", "free": {"spare-mine": 1}}
    table = guard("t:LT@1", "a+b:CE@28 depot:SP@30", side=stock, board=ROAD)
    for _ in range(2):
        table.dice(6, 6)
        table.play()
        table.play_to(Step.MOVEMENT, "blue")
    assert [works["works"] for works in happened(table, "works")] == ["entrenchment", "road mine"]


def test_engineers_fight_when_the_enemy_is_upon_them():
    table = guard("t:LT@27", "a+b:CE@28 depot:SP@30")
    table.play(2)
    assert table.events(Event.ENGINEER_TASKS, "blue") == 0


def test_engineers_finish_off_an_ogre_with_no_weapons():
    table = Table("a:CE@1", "o:MK-I@2", grid="....")
    table.leave("o", main=0, antipersonnel=0)
    table.dice(1, 1)
    table.move("a", 2)
    table.begin(Step.RECOVERY)
    table.dice(4)
    table.play(3)
    assert table.events(Event.OGRES_FINISHED) == 1


def test_engineers_level_a_ridge_that_holds_up_a_tank():
    board = {"ridges": ["0201-0301"]}
    table = Table("a:CE@2 t:HVY@2", "depot:SP@20", grid=LONG, board=board, sides=RAID)
    table.dice(5)
    table.play(2)
    assert table.events(Event.RIDGES_LEVELLED) == 1
    table.play_to(Step.MOVEMENT, "red")
    table.play()
    assert table.where("t") > "0201"


def test_engineers_bridge_a_stream_that_holds_up_a_truck():
    board = {"streams": ["0201-0301"]}
    table = Table("a:CE@2 t:TK@2", "depot:SP@20", grid=LONG, board=board, sides=RAID)
    table.dice(6)
    table.play(2)
    assert table.events(Event.STREAMS_BRIDGED) == 1


def test_engineers_disarm_a_mine_that_has_been_found():
    table = Table("a:CE@1", "m:MINE@2 depot:SP@20", grid=LONG, sides=RAID)
    table.dice(1)
    table.move("a", 2)
    table.begin(Step.RECOVERY)
    table.dice(5)
    table.play(3)
    assert table.events(Event.MINES_DISARMED) == 1


def test_engineers_with_a_truck_mend_a_road():
    table = Table(
        "t:LT@1 a:CE@1 k:TK@1", "m:RMINE@2 depot:SP@20", grid=LONG, board=ROAD, sides=RAID
    )
    for name in ("t", "a", "k"):
        table.move(name, 2)
    table.begin(Step.RECOVERY)
    table.dice(6)
    table.play(3)
    assert table.events(Event.ROADS_MENDED) == 1


def test_engineers_repack_a_drone_that_has_no_target():
    table = Table("a:CE@1 d:LAD@1 k:TK@1", "depot:SP@30", grid=LONG, board=ROAD, sides=RAID)
    for _ in range(5):
        table.play_to(Step.MOVEMENT, "red")
    assert table.events(Event.DRONES_REPACKED) == 1
    assert table.where("d") != "0101"


def test_a_tank_that_a_mine_has_halted_drives_on():
    table = Table("t:HVY@1", "m:MINE@2 depot:SP@20", grid=LONG, sides=RAID)
    table.dice(1)
    table.play()
    assert table.where("t") == "0401"


def test_a_warned_ogre_goes_round_a_mine():
    mines = "m:MINE@0204 n:MINE@0305 depot:SP@0905"
    table = Table("o:MK-V@0105", mines, sides=RAID)
    table.play()
    assert table.events(Event.MINES_FOUND) >= 1
    assert happened(table, "mine") == []
    assert table.where("o") != "0105"


def test_works_go_where_they_help():
    force = {"howitzer": 1, "infantry": 3, "large-revetment": 1, "entrenchment": 1, "road-mine": 1}
    table = guard(
        "t:LT@1", "depot:SP@30", board=ROAD, side={"setup": "columns 15-30", "force": force}
    )
    sites = {works["works"]: works["hex"] for works in happened(table, "works")}
    assert (sites["revetment"], sites["entrenchment"]) == (table.where("HWZ1"), table.where("INF1"))
    assert sites["road mine"] < "3001"


def test_a_face_down_guard_lies_low_while_the_enemy_is_far():
    blue = {"setup": "column 25", "force": {"heavy-tank": 1}}
    hidden, shown = (
        guard("t:LT@1", "depot:SP@30", side=blue | {"camouflage": on}) for on in (True, False)
    )
    for table in (hidden, shown):
        table.begin(Step.RECOVERY, "blue")
        table.play(2)
    assert (hidden.events(Event.UNIT_MOVES, "blue"), shown.events(Event.UNIT_MOVES, "blue")) == (
        0,
        1,
    )


def test_a_face_down_counter_is_fired_at():
    table = guard(
        "t:MSL@1",
        "depot:SP@30",
        side={"setup": "column 4", "force": {"dummy": 1}, "camouflage": True},
    )
    fire(table, side="red")
    assert table.events(Event.DUMMIES_EXPOSED, "blue") == 1


def test_a_spare_gun_shells_a_town_that_shelters_the_enemy():
    table = Table("t:HVY@1", "a+b+c:INF@3", grid="..T..", rules={"destructible": True})
    fire(table, 6, 1)
    assert table.events(Event.HEXES_DAMAGED) == 1


@pytest.mark.parametrize(("enemy", "falls"), [(1, 1), (26, 0)])
def test_a_guard_fells_a_bridge_before_the_enemy_but_not_behind(enemy, falls):
    grid, rules = "." * 14 + "~" + "." * 15, {"destructible": True}
    table = guard(f"t:HVY@{enemy}", "g:HVY@16 depot:SP@30", grid, board=ROAD, rules=rules)
    fire(table, side="blue")
    assert table.events(Event.BRIDGES_DESTROYED, "blue") == falls


def test_a_truck_finds_another_road_once_its_own_is_cut():
    roads = [" ".join(f"{column:02}{row}" for column in range(1, 10)) for row in ("01", "05")]
    board = {"roads": [*roads, "0101 0102 0103 0104 0105"]}
    sides = {"red": {"goals": [{"exit": "east edge"}], "escape": "east edge"}}
    keys = {"board": board, "sides": sides, "rules": {"destructible": True}}
    table = Table("k:TK@0401 g:HVY@0501", "far:SP@0903", grid="....f....\n" * 5, **keys)
    table.begin(Step.FIRE)
    table.do(Verb.DEMOLISH, "g", path=["0501"], part=Demolition.ROAD)
    for _ in range(6):
        table.play_to(Step.MOVEMENT, "red")
    assert table.state("k") == "escaped"


def test_a_tank_risks_the_swamp_when_there_is_no_other_way():
    table = Table("t:HVY@1", "depot:SP@9", grid=".s.......", sides=RAID)
    for _ in range(9):
        table.play_to(Step.MOVEMENT, "red")
    assert table.events(Event.HAZARD_ROLLS) == 1
