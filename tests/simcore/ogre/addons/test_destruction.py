"""Fire at hexes, roads and bridges."""

from fractions import Fraction as F

import pytest

from simcore.ogre.state.codes import Demolition, Step, Verb, Weapon
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from tests.simcore.ogre.addons.positions import firing, happenings, lines, terrain

ROAD = {"roads": ["0301 0401 0501 0601 0701"]}
STREAM = ROAD | {"streams": ["0501-0601"]}
HEX, RIVER_BRIDGE, STREAM_BRIDGE = (
    Demolition.HEX,
    Demolition.RIVER_BRIDGE,
    Demolition.STREAM_BRIDGE,
)


def wrecking(red, ground=".", blue="", board=ROAD):
    """`ground` is hex 0501."""
    grid = f"....{ground}".ljust(12, ".")
    return firing(red, f"{blue} far:INF@12", grid, board=board, rules={"destructible": True})


def demolish(table, names, part, *path):
    table.do(Verb.DEMOLISH, names, path=path or [5], part=part)


@pytest.mark.parametrize(
    ("ground", "board", "part", "path", "chance"),
    [(".", STREAM, STREAM_BRIDGE, [5, 6], F(1, 3)), ("~", ROAD, RIVER_BRIDGE, [5], F(1, 6))],
)
def test_example_45_a_howitzer_at_a_bridge(ground, board, part, path, chance):
    table = wrecking("u:HWZ@1", ground, board=board)
    chances = table.chances(
        lambda: demolish(table, "u", part, *path), lambda: table.events(Event.BRIDGES_DESTROYED)
    )
    assert chances == {1: chance, 0: 1 - chance}


@pytest.mark.parametrize(("ground", "name"), [("T", "town"), ("f", "forest")])
def test_example_45_a_howitzer_at_a_hex(ground, name):
    table = wrecking("u:HWZ@1", ground)
    chances = table.chances(lambda: demolish(table, "u", HEX), lambda: terrain(table, 5))
    assert chances == dict.fromkeys([name, f"damaged-{name}", "rubble"], F(1, 3))


def test_a_d_damages_a_town_and_cuts_its_road_and_a_second_leaves_rubble():
    table = wrecking("u:HWZ@1 v:HWZ@1", "T")
    table.dice(3, 3)
    demolish(table, "u", HEX)
    demolish(table, "v", HEX)
    assert lines(table) == [
        "u (0101) at the hex 0501: 6:4 is 1-1, rolls 3, D",
        "0501 is now damaged-town",
        "the road in 0501 is cut",
        "v (0101) at the hex 0501: 6:4 is 1-1, rolls 3, D",
        "0501 is now rubble",
    ]
    events = (Event.TERRAIN_ATTACKS, Event.HEXES_DAMAGED, Event.ROADS_CUT, Event.ATTACKS)
    assert [table.events(event) for event in events] == [2, 1, 1, 0]


@pytest.mark.parametrize(("die", "defence"), [(3, 3), (5, 2)])
def test_a_damaged_town_keeps_its_cover_and_rubble_has_its_own(die, defence):
    table = wrecking("u:HWZ@1 v:HWZ@1", "T", "t:INF@5")
    table.dice(die, 1, 1)
    demolish(table, "u", HEX)
    table.attack("v", "t")
    assert happenings(table, "attack")[0]["defense"] == defence


def test_fire_at_a_hex_spills_over_on_units_in_the_cover_that_they_had():
    table = wrecking("u:HWZ@1", "T", "t:LT@5")
    table.dice(6, 5)
    demolish(table, "u", HEX)
    assert lines(table)[1:3] == [
        "spillover on t in 0501: 3:4 is 1-2, rolls 5, no effect",
        "0501 is now rubble",
    ]


def test_a_d_on_open_ground_cuts_the_road_for_both_directions():
    table = wrecking("u:HWZ@1 west:TK@4 east:TK@6")
    table.dice(3)
    demolish(table, "u", HEX)
    table.begin(Step.MOVEMENT)
    assert (terrain(table, 5), table.can_move("west", 3, 4)) == ("clear", True)
    assert (table.can_move("west", 5, 6), table.can_move("east", 5, 4)) == (False, False)


@pytest.mark.parametrize(("die", "left"), [(5, "town"), (6, "damaged-town")])
def test_fire_at_a_unit_spills_over_on_its_town(die, left):
    table = wrecking("u:HWZ@1", "T", "t:HVY@5")
    table.dice(1, die)
    table.attack("u", "t")
    assert lines(table)[1].startswith(f"spillover on hex 0501: 3:4 is 1-2, rolls {die}")
    assert (terrain(table, 5), table.events(Event.HEXES_DAMAGED)) == (left, die == 6)


@pytest.mark.parametrize(
    ("shots", "ground"), [("u.main", "."), ("u.secondary", "T"), ("u.antipersonnel " * 8, "T")]
)
def test_no_spillover_on_open_ground_or_from_weak_or_antipersonnel_fire(shots, ground):
    table = wrecking("u:MK-III@4", ground, "t:INF@5")
    table.attack(shots, "t")
    assert happenings(table, "spillover") == []


def test_a_unit_spends_its_attack_to_cut_the_road_in_its_own_hex():
    table = wrecking("u:INF@5 v:INF@4", "T")
    with table.refuses(Fault.OUT_OF_RANGE):
        demolish(table, "v", Demolition.ROAD)
    demolish(table, "u", Demolition.ROAD)
    assert lines(table) == ["u (0501) at the road 0501: no roll, X", "the road in 0501 is cut"]
    assert (terrain(table, 5), table.events(Event.ROADS_CUT)) == ("town", 1)
    with table.refuses(Fault.CANNOT_FIRE):
        demolish(table, "u", HEX, 4)


@pytest.mark.parametrize("at", [5, 6])
def test_a_stream_bridge_falls_at_once_to_a_unit_at_either_end(at):
    table = wrecking(f"u:INF@{at} truck:TK@5 tank:LT@5", board=STREAM)
    demolish(table, "u", STREAM_BRIDGE, 5, 6)
    assert lines(table) == [
        f"u (0{at}01) at the stream bridge 0501-0601: no roll, X",
        "the bridge between 0501 and 0601 falls",
    ]
    assert (table.events(Event.BRIDGES_DESTROYED), table.events(Event.ROADS_CUT)) == (1, 0)
    table.begin(Step.MOVEMENT)
    assert (table.can_move("truck", 6), table.can_move("truck", 4, 3)) == (False, True)
    table.move("tank", 6)
    assert table.events(Event.STREAM_CROSSINGS) == 1


def test_a_stream_bridge_is_fired_at_through_its_nearer_hex():
    table = wrecking("u:HVY@8 v:HVY@9", board=STREAM)
    with table.refuses(Fault.OUT_OF_RANGE):
        demolish(table, "v", STREAM_BRIDGE, 5, 6)
    table.dice(5)
    demolish(table, "u", STREAM_BRIDGE, 5, 6)
    assert lines(table) == ["u (0801) at the stream bridge 0501-0601: 4:6 is 1-2, rolls 5, D"]


def test_a_river_bridge_is_fired_at_through_either_approach():
    table = wrecking("west:HVY@2 east:HVY@8 v:HVY@1", "~")
    with table.refuses(Fault.OUT_OF_RANGE):
        demolish(table, "v", RIVER_BRIDGE)
    table.dice(5)
    demolish(table, "west east", RIVER_BRIDGE)
    assert lines(table) == [
        "west (0201) + east (0801) at the river bridge 0501: 8:8 is 1-1, rolls 5, X",
        "the bridge in 0501 falls",
        "0501 is now swamp",
    ]


def test_all_but_an_ogre_die_with_a_river_bridge():
    table = wrecking("u:INF@4", "~", "a:GEV@5 b+c:MAR@5 d:SHVY@5 bank:HVY@6")
    demolish(table, "u", RIVER_BRIDGE)
    assert (table.left("a b c d"), table.left("u bank"), terrain(table, 5)) == (0, 2, "swamp")
    table.play_to(Step.MOVEMENT, "blue")
    table.move("bank", 5)
    table.play()
    assert table.events(Event.HAZARD_ROLLS, "blue") == 1


def test_an_ogre_that_falls_loses_four_dice_of_treads_and_risks_each_weapon():
    table = wrecking("u:INF@4", "~", "t:MK-I@5")
    table.dice(1, 2, 3, 4, 5, 4, 3, 2, 6)
    demolish(table, "u", RIVER_BRIDGE)
    assert lines(table)[3:7] == [
        "t falls with it, and rolls 1+2+3+4",
        "t loses 10 of its treads, 8 left",
        "on t main battery in 0501: 1-1, rolls 5, X",
        "t loses 1 main battery, 0 left",
    ]
    assert table.unit("t").armament.parts[Weapon.ANTIPERSONNEL] == 3


def test_a_laser_can_save_a_bridge_from_a_missile():
    table = wrecking("u:MK-III@1", "~", "laser:LTWR@9")
    table.dice(5, 5, 6)
    demolish(table, "u.external", RIVER_BRIDGE)
    assert (terrain(table, 5), table.events(Event.MISSILES_STOPPED, "blue")) == ("water", 1)


@pytest.mark.parametrize(
    ("part", "path"),
    [
        (HEX, [2]),
        (HEX, [5]),
        (HEX, [3, 4]),
        (Demolition.ROAD, [1]),
        (Demolition.ROAD, [5]),
        (RIVER_BRIDGE, [4]),
        (STREAM_BRIDGE, [3]),
        (STREAM_BRIDGE, [3, 4]),
        (STREAM_BRIDGE, [3, 6]),
        (9, [3]),
    ],
)
def test_the_order_names_something_that_is_there(part, path):
    table = wrecking("u:HWZ@1", "~")
    with table.refuses(Fault.NOTHING_THERE):
        demolish(table, "u", part, *path)


def test_the_rules_of_fire_hold_for_demolition():
    table = wrecking("u:MK-III@4 ninja:NINJA@4 truck:TK@5 laser:LTWR@1", "T")
    for names, fault in (
        ("u.antipersonnel", Fault.CANNOT_HARM),
        ("u.main ninja.main", Fault.CANNOT_POOL),
        ("u.main u.main", Fault.CANNOT_FIRE),
        ("truck", Fault.CANNOT_FIRE),
        ("laser", Fault.NO_SIGHT),
    ):
        with table.refuses(fault):
            demolish(table, names, HEX)
    table.begin(Step.MOVEMENT)
    with table.refuses(Fault.WRONG_STEP):
        demolish(table, "u.main", HEX)
