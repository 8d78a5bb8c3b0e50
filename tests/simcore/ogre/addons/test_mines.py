"""Hidden mines."""

from fractions import Fraction as F

import pytest

from simcore.jit import raw
from simcore.ogre.rules.new_game import new_game
from simcore.ogre.state.codes import Step, Verb
from simcore.ogre.state.events import Event
from tests.simcore.ogre.addons.positions import deployed, lines, moving, seen, terrain

ROAD = {"roads": ["0101 0201 0301 0401 0501"]}


def mined(red, mines, grid="." * 9, **keys):
    return moving(red, f"{mines} far:INF@9", grid, **keys)


@pytest.mark.parametrize("board", [ROAD, {"rails": ROAD["roads"]}])
def test_a_road_mine_always_fires_and_cuts_the_road(board):
    table = mined("u:HVY@1 v:HVY@1", "m:RMINE@3", board=board)
    table.move("u", 2, 3, 4)
    assert lines(table) == [
        "u: 0101 > 0201 > 0301",
        "u sets off a road mine in 0301",
        "u is destroyed",
        "the road in 0301 is cut",
    ]
    assert [table.events(event, "blue") for event in (Event.MINES_FIRED, Event.ROADS_CUT)] == [1, 1]
    assert not table.can_move("v", 2, 3, 4, 5)
    table.move("v", 2, 3, 4)
    assert table.where("v") == "0401"


def test_a_road_mine_ignores_a_unit_that_comes_across_country():
    table = mined("u:HVY@1", "m:RMINE@3", board={"roads": ["0301 0401"]})
    table.move("u", 2, 3, 4)
    assert lines(table) == ["u: 0101 > 0201 > 0301 > 0401"]


def test_a_mine_off_the_road_also_tries_a_unit_that_comes_by_the_road():
    table = mined("u:HVY@1", "m:MINE@3", board=ROAD)
    table.dice(6)
    table.move("u", 2, 3, 4)
    assert lines(table)[1] == "a mine in 0301 needs 6 under u, rolls 6: it goes off"
    assert table.state("u") == "destroyed"


def test_a_mine_ignores_its_owner():
    table = moving("u:HVY@1 m:RMINE@2 n:MINE@3", "far:INF@9", board={"roads": ["0101 0201"]})
    table.move("u", 2, 3, 4)
    assert lines(table) == ["u: 0101 > 0201 > 0301 > 0401"]


def test_a_mine_off_the_road_fires_on_a_six():
    table = mined("u:HVY@1", "m:MINE@2")
    chances = table.chances(lambda: table.move("u", 2), lambda: table.state("u"))
    assert chances == {"destroyed": F(1, 6), "ok": F(5, 6)}


def test_a_mine_that_fails_is_found_and_stays_and_the_unit_may_go_on():
    table = mined("u:HVY@1 v:HVY@1", "m:MINE@2")
    table.dice(5, 6)
    table.move("u", 2, 3, 4)
    assert table.game.mined[table.hex(2)]
    table.move("u", 3, 4)
    table.move("v", 2)
    assert lines(table) == [
        "u: 0101 > 0201",
        "a mine in 0201 needs 6 under u, rolls 5: it fails",
        "u finds a mine in 0201",
        "u: 0201 > 0301 > 0401",
        "v: 0101 > 0201",
        "a mine in 0201 needs 6 under v, rolls 6: it goes off",
        "v is destroyed",
    ]
    assert (table.events(Event.MINES_FOUND), table.events(Event.MINES_FIRED, "blue")) == (1, 1)
    assert not table.game.mined[table.hex(2)]


def test_one_mine_goes_off_at_a_time_and_harms_one_counter():
    table = mined("a:LT@1 b:LT@1 c:LT@1 d:LT@1 e:LT@1", "m:MINE@2 n:MINE@2")
    table.dice(1, 6, 6, 6)
    table.move("a b c", 2)
    assert [table.state(name) for name in "abc"] == ["ok", "destroyed", "ok"]
    table.move("d", 2)
    table.move("e", 2)
    assert (table.left("d e"), table.events(Event.MINES_FIRED, "blue")) == (1, 2)


@pytest.mark.parametrize("lost", ["a", "c"])
def test_a_group_loses_a_squad_and_the_rest_fight_their_overrun(lost):
    table = mined("a+b+c:INF@1", "m:RMINE@2 t:TK@2", board=ROAD)
    table.dice(1 if lost == "a" else 6)
    table.move("a", 2)
    assert (table.left("a b c"), table.state(lost), table.state("t")) == (2, *["destroyed"] * 2)


def test_riders_survive_their_vehicle():
    table = mined("u:HVY@1 a:INF@1", "m:RMINE@2", board=ROAD)
    table.do(Verb.MOUNT, "a", "u")
    table.move("u", 2)
    assert (table.state("u"), table.state("a"), table.where("a")) == ("destroyed", "ok", "0201")


def test_a_mine_on_a_river_bridge_brings_it_down():
    table = mined("u:HVY@1 v:HVY@1", "m:RMINE@2", ".~.......", board=ROAD)
    table.move("u v", 2, 3)
    assert (table.left("u v"), terrain(table, 2)) == (0, "swamp")
    assert table.events(Event.BRIDGES_DESTROYED, "blue") == 1


def test_a_mine_stops_an_escape():
    table = mined("u:HVY@2", "m:RMINE@1", board=ROAD, sides={"red": {"escape": "0101"}})
    table.move("u", 1, leaves=True)
    assert (table.state("u"), table.events(Event.ESCAPES)) == ("destroyed", 0)


def test_an_ogre_loses_a_die_of_treads():
    table = mined("u:MK-III@1", "m:MINE@2")
    table.dice(5, 4)
    table.move("u", 2)
    assert lines(table)[1:] == [
        "a mine in 0201 needs 5 under u, rolls 5: it goes off",
        "u rolls 4 and loses 4 of its treads, 41 left",
    ]


@pytest.mark.parametrize(("code", "mean"), [("MK-III", F(7, 6)), ("MK-V", F(7, 12))])
def test_example_42_the_treads_lost_to_a_mine_off_the_road(code, mean):
    table = mined(f"u:{code}@1", "m:MINE@2")

    def enter():
        table.move("u", 2)
        if table.where("u") == "0101":
            table.move("u", 2)

    chances = table.chances(enter, lambda: table.events(Event.TREADS_LOST))
    assert sum(lost * chance for lost, chance in chances.items()) == mean


@pytest.mark.parametrize("code", ["NINJA", "VULCAN", "MK-IV", "MK-V", "MK-VI", "FENCER"])
def test_some_ogres_are_warned_and_may_go_in_anyway(code):
    table = mined(f"u:{code}@1", "m:RMINE@3", board=ROAD)
    table.move("u", 2, 3, 4)
    assert lines(table) == ["u finds a mine in 0301", "u: 0101 > 0201"]
    table.dice(2)
    table.move("u", 3)
    assert (table.events(Event.MINES_FOUND), table.events(Event.TREADS_LOST)) == (1, 2)


def test_a_mine_on_the_way_stops_a_ram():
    table = mined("u:MK-III@1", "m:MINE@2 t:HWZ@3", rules={"close_combat": "ram"})
    table.dice(1)
    table.do(Verb.RAM, "u", "t", [2, 3])
    assert (table.where("u"), table.state("t"), table.events(Event.RAMS)) == ("0201", "ok", 0)


@pytest.mark.parametrize(("treads", "rams"), [(18, 1), (13, 0)])
def test_an_ogre_that_a_mine_slows_may_fall_short_of_its_ram(treads, rams):
    table = mined("u:MK-I@1", "m:MINE@3 t:MK-III@4", rules={"close_combat": "ram"})
    table.leave("u", treads=treads)
    table.begin(Step.MOVEMENT)
    table.dice(6, 1)
    table.do(Verb.RAM, "u", "t", [2, 3, 4])
    assert (table.where("u"), table.events(Event.RAMS)) == ("0301", rams)


def two_mines(off_road, on_road):
    force, hexes = {"mine": 1, "road-mine": 1}, {"MINE1": off_road, "RMINE1": on_road}
    return deployed("u:HVY@1", "far:INF@30", force, hexes, board=ROAD)


def test_the_enemy_sees_the_same_bytes_wherever_the_mines_are():
    one, other = two_mines(4, 4), two_mines(20, 5)
    for _ in range(2):
        assert seen(one) == seen(other)
        assert not raw(one.frame.minds[0].mines).any()
        for table in (one, other):
            table.move("u", 2 if table.where("u") == "0101" else 3)
            table.play_to(Step.MOVEMENT, "red")


def test_the_owner_has_a_copy_of_its_own_mines():
    table = two_mines(20, 2)
    own = table.frame.minds[1].mines
    assert (own.off_road[table.hex(20)], own.on_road[table.hex(2)]) == (1, 1)
    table.move("u", 2)
    assert raw(own).sum() == 1


def test_a_new_game_starts_with_no_mines_and_whole_roads():
    table = two_mines(20, 2)
    table.move("u", 2)
    new_game(table.setup, table.frame, 0, 1)
    assert not raw(table.frame.secrets.mines[1]).any()
    assert not raw(table.frame.minds[1].mines).any()
    assert table.game.ground.has_road[table.hex(2)]
