"""Terrain, hexsides, roads, hazards and stacking."""

import pytest

from simcore.ogre.state.codes import Step, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from tests.table import SCRIPTED, Table

UNITS = {"lorry": {"category": "vehicle", "mode": "wheeled", "defense": 0, "move": 4}}
MODES = ["INF", "GEV", "LT", "HVY", "lorry"]
ROAD = "0101 0201 0301 0401 0501 0601 0701"
ONE_HIGH = {"rules": {"stacking": 1}, "players": SCRIPTED}


def corridor(red, grid, blue="", units=None, **board):
    """The hexes given, and an enemy well beyond them."""
    units = UNITS | (units or {})
    blue += " foe:INF@12"
    return Table(red, blue, grid=grid.ljust(12, "."), board=board, units=units, players=SCRIPTED)


def farthest(table, name="u"):
    """The last column that a unit can reach by going east."""
    start = int(table.where(name)[:2])
    ends = [end for end in range(start + 1, 12) if table.can_move(name, *range(start + 1, end + 1))]
    return max(ends, default=start)


TERRAIN = {  # for each of MODES
    ".": ["1", "1", "1", "1", "4"],
    "b": ["1", "1", "1", "1", "4"],
    "T": ["1", "2 stop", "2", "2", "2"],
    "f": ["1", "2 stop disabled", "2", "1", "no"],
    "s": ["1", "2 stop disabled", "2 stop disabled", "2 stop stuck", "no"],
    "r": ["1", "2 stop disabled", "2 stop disabled", "2 stop stuck", "no"],
    "~": ["2", "1", "no", "no", "no"],
    "O": ["no"] * 5,
}


@pytest.mark.parametrize("symbol", TERRAIN)
@pytest.mark.parametrize("code", MODES)
def test_the_cost_and_effect_of_each_terrain(code, symbol):
    cost, *effects = TERRAIN[symbol][MODES.index(code)].split()
    table = corridor(f"u:{code}@1", f".{symbol}")
    if cost == "no":
        with table.refuses(Fault.FORBIDDEN_TERRAIN):
            table.move("u", 2)
        return
    pace = table.unit("u").pace
    pace.points = 9
    table.move("u", 2)
    assert (9 - pace.points, pace.stopped) == (int(cost), "stop" in effects)
    chances = table.chances(table.play, lambda: table.state("u"))
    sixths = {state: 6 * chance for state, chance in chances.items()}
    assert sixths == ({effects[1]: 2, "ok": 4} if effects[1:] else {"ok": 6})


@pytest.mark.parametrize(
    ("feature", "rules"),
    [
        ("streams", ["free", "first", "first", "free", "no"]),
        ("ridges", ["free", "no", "no", "no", "no"]),
    ],
)
@pytest.mark.parametrize("code", MODES)
def test_crossing_a_hexside(code, feature, rules):
    rule = rules[MODES.index(code)]
    board = {feature: ["0201-0301"], "roads": ["0101 0201"]}
    table = corridor(f"far:{code}@1 near:{code}@2", "..T", **board)
    table.unit("far").pace.points = 9
    assert table.can_move("near", 3) == (rule != "no")
    if rule == "free":
        table.move("far", 2, 3)
        assert table.where("far") == "0301"
    else:
        with table.refuses(Fault.NOT_FIRST_HEX if rule == "first" else Fault.FORBIDDEN_TERRAIN):
            table.move("far", 2, 3)


def test_a_move_in_two_orders_does_not_make_a_stream_the_first_hex():
    table = corridor("u:GEV@1", "", streams=["0201-0301"])
    table.move("u", 2)
    with table.refuses(Fault.NOT_FIRST_HEX):
        table.move("u", 3)
    table.begin(Step.SECOND_MOVE)
    assert farthest(table) == 5


def test_each_counter_that_fords_a_stream_or_takes_to_water_is_counted():
    table = corridor("a:GEV@1 b:GEV@1", ".b~~", streams=["0101-0201"])
    table.move("a b", 2, 3, 4)
    counted = (Event.UNIT_MOVES, Event.STREAM_CROSSINGS, Event.WATER_ENTRIES)
    assert [table.events(event) for event in counted] == [2, 2, 2]


@pytest.mark.parametrize(
    ("link", "ends"), [("roads", [4, 6, 5, 5, 5]), ("rails", [4, 6, 4, 4, 5])], ids=["road", "rail"]
)
@pytest.mark.parametrize("code", MODES)
def test_a_link_cancels_all_terrain_and_may_give_a_bonus(code, link, ends):
    board = {link: [ROAD], "streams": ["0201-0301"], "ridges": ["0101-0201"]}
    table = corridor(f"u:{code}@1", ".s~fTr.", **board)
    end = ends[MODES.index(code)]
    assert farthest(table) == end
    table.move("u", *range(2, end + 1))
    table.play()
    uncounted = (Event.HAZARD_ROLLS, Event.STREAM_CROSSINGS, Event.WATER_ENTRIES)
    assert [table.events(event) for event in uncounted] == [0, 0, 0]


def test_the_bonus_hex_is_counted_and_ends_the_move():
    table = corridor("u:HVY@1", "", roads=[ROAD])
    table.move("u", 2, 3, 4)
    assert table.events(Event.ROAD_BONUSES) == 0
    table.move("u", 5)
    assert table.events(Event.ROAD_BONUSES) == 1
    with table.refuses(Fault.TOO_FAR):
        table.move("u", 6)


@pytest.mark.parametrize("road", ["0201 0301 0401 0501", "0101 0201 0301 0401"])
def test_the_bonus_needs_road_all_the_way(road):
    assert farthest(corridor("u:HVY@1", "", roads=[road])) == 4


def test_the_bonus_cannot_end_in_an_overrun():
    assert farthest(corridor("u:HVY@1", "", "t:INF@5", roads=[ROAD])) == 4


def test_an_overrun_forfeits_the_bonus():
    table = corridor("u:HVY@1", "", "t:INF@2", roads=[ROAD])
    table.dice(1)
    table.move("u", 2)
    assert farthest(table) == 4


def test_a_squad_that_cannot_move_is_not_swept_along_by_the_bonus():
    units = {"garrison": {"based_on": "infantry", "move": 0}}
    table = corridor("u:INF@1 g:garrison@2", "", units=units, roads=[ROAD])
    table.move("u", 2)
    table.do(Verb.REGROUP, "u g")
    assert farthest(table) == 2


def test_joining_a_road_from_the_side_pays_for_the_terrain():
    table = corridor("u:GEV@1", ".T", roads=["0201 0301"])
    assert farthest(table) == 2


def test_a_tank_leaves_a_bridge_only_by_the_road():
    table = corridor("u:HVY@2", ".~.", roads=["0101 0201"])
    assert table.can_move("u", 1)
    assert not table.can_move("u", 3)


@pytest.mark.parametrize(
    ("start", "grid", "ramps", "end"),
    [
        (1, "..~~~~~", [], 2),  # the shore is not the first hex
        (2, "..~~~~~~", [], 6),
        (1, "~~.", [], 2),
        (1, "~.", [], 5),
        (1, ".b~~~~~", [], 5),
        (1, "~~b", [], 5),
        (1, "~~~~~~~", [], 6),  # water is as good as a road
        (1, "..~~~~~", ["0201-0301"], 6),
    ],
)
def test_hover_units_on_water_and_shores(start, grid, ramps, end):
    roads = ["0101 0201"] if ramps else []
    assert farthest(corridor(f"u:GEV@{start}", grid, ramps=ramps, roads=roads)) == end


def test_a_stream_between_two_water_hexes_is_no_road():
    table = corridor("u:GEV@1", "~~~~~~~", streams=["0101-0201"])
    assert farthest(table) == 5


def test_a_ramp_is_no_bridge():
    table = corridor("u:HVY@1 squad:INF@1", ".~~", ramps=["0101-0201"])
    assert (farthest(table), farthest(table, "squad")) == (1, 2)


def test_one_hex_at_any_cost_is_the_whole_move():
    table = corridor("u:INF@1", "..~")
    table.move("u", 2)
    with table.refuses(Fault.TOO_FAR):
        table.move("u", 3)


def test_a_howitzer_cannot_move_even_on_a_road():
    assert farthest(corridor("u:HWZ@1", "", roads=[ROAD])) == 1


def test_a_stuck_tank_never_moves_again_but_still_fires():
    table = corridor("u:HVY@1", ".s", "t:LGEV@4")
    table.move("u", 2)
    table.dice(2)
    table.play_to(Step.MOVEMENT, "red")
    assert "u rolls 2 for the terrain in 0201: stuck" in table.log
    assert (table.events(Event.HAZARD_ROLLS), table.events(Event.UNITS_STUCK)) == (1, 1)
    with table.refuses(Fault.CANNOT_MOVE):
        table.move("u", 1)
    table.begin(Step.FIRE)
    table.dice(6)
    table.attack("u", "t")
    assert table.state("t") == "destroyed"


def test_a_unit_that_stays_in_a_hazard_does_not_roll_again():
    table = corridor("u:LT@1", ".s")
    table.move("u", 2)
    table.dice(3)
    table.play_to(Step.MOVEMENT, "red")
    table.play()
    assert table.log == [
        "Turn 1, red: movement",
        "u: 0101 > 0201",
        "Turn 1, red: movement",
        "u rolls 3 for the terrain in 0201: safe",
    ]


def test_a_full_friendly_hex_can_be_passed_through():
    table = Table("u:HVY@1 v:HVY@2", "foe:INF@5", **ONE_HIGH)
    with table.refuses(Fault.OVERSTACKED):
        table.move("u", 2)
    table.move("u", 2, 3)
    assert table.where("u") == "0301"


def test_three_squads_stack_as_one_vehicle_and_buildings_and_packs_as_nothing():
    table = Table("a+b+c:INF@1 d:INF@3 fort:SP@2 p:PACK@2", "foe:INF@5", **ONE_HIGH)
    table.move("a", 2)
    with table.refuses(Fault.OVERSTACKED):
        table.move("d", 2)


def test_the_stacking_limit_is_for_each_side():
    table = Table("u:HVY@1", "t:HVY@2", **ONE_HIGH)
    assert table.can_move("u", 2)


@pytest.mark.parametrize(("enemy", "blocks"), [("INF", True), ("lorry", False), ("SP", False)])
def test_only_an_armed_enemy_blocks_the_way(enemy, blocks):
    table = corridor("u:HVY@1", "", f"t:{enemy}@2")
    if blocks:
        with table.refuses(Fault.THROUGH_ENEMY):
            table.move("u", 2, 3)
    else:
        table.move("u", 2, 3)
        assert (table.state("t"), table.events(Event.OVERRUNS)) == ("ok", 0)


def test_a_disabled_enemy_still_blocks_the_way():
    table = corridor("u:HVY@1", "", "t:LT@2")
    table.disable("t")
    assert farthest(table) == 2
