"""The blast of a cruise missile, and of an Ogre that destroys itself."""

from fractions import Fraction as F

import pytest

from simcore.ogre.state.codes import Step, Verb, Weapon
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from tests.simcore.ogre.addons.positions import firing, happenings, launch, lines, moving, terrain

CENTER = 10
ROAD = {"roads": [" ".join(f"{column:02}01" for column in range(CENTER, CENTER + 8))]}
SELF_DESTRUCT = {"self_destruct": True}


def near_a_blast(red, ground="", **keys):
    """The units are red's own, so none fires at the missile. `ground` starts at the centre."""
    grid = ("." * (CENTER - 1) + ground).ljust(30, ".")
    return firing(f"u:MCRL@1 {red}", "far:INF@30", grid, **keys)


def blast(table, *dice):
    """Rolls that are not given show 1."""
    table.dice(*dice, *[1] * (64 - len(dice)))
    launch(table, "u", CENTER)


def columns(table, **keys):
    """The columns rolled on at each distance from 1 to 7, where X needs no roll."""
    found = [set() for _ in range(7)]
    for roll in happenings(table, "blast_attack"):
        if keys.items() <= roll.items():
            found[int(roll["hex"][:2]) - CENTER - 1].add(roll["odds"].replace("automatic", "X"))
    return " ".join("/".join(sorted(odds)) or "-" for odds in found)


def in_a_row(code):
    return " ".join(f"t{distance}:{code}@{CENTER + distance}" for distance in range(1, 8))


@pytest.mark.parametrize(
    ("code", "row"),
    [
        *[(code, "X X 4-1 2-1 1-1 - -") for code in ("GEV", "LGEV", "GEV-PC", "HT", "TK", "CP")],
        *[(code, "X X 2-1 1-1 1-2 - -") for code in ("HWZ", "CPG")],
        *[(code, "X 4-1 2-1 1-1 - - -") for code in ("LT", "CPB", "PACK")],
        *[(code, "4-1 2-1 1-1 - - - -") for code in ("HVY", "SHVY", "CPA")],
        ("INF", "X 2-1 1-1 - - - -"),
        ("MK-I", "2-1 1-2 - - - - -"),
    ],
)
def test_the_blast_table_for_units(code, row):
    table = near_a_blast(in_a_row(code))
    blast(table)
    assert columns(table) == row


@pytest.mark.parametrize(
    ("sp", "row"),
    [
        (20, "2-1 1-2 - - - - -"),
        (21, "1-1 - - - - - -"),
        (50, "1-1 - - - - - -"),
        (51, "1-2 - - - - - -"),
    ],
)
def test_the_blast_table_for_buildings(sp, row):
    table = near_a_blast(in_a_row("SP"), units={"strongpoint": {"sp": sp}})
    blast(table)
    assert columns(table) == row


@pytest.mark.parametrize(
    ("ground", "row"),
    [("T", "X X X 4-1 2-1 1-1 -"), ("f", "X X X 4-1 2-1 1-1 -"), ("s", "-" + " -" * 6)],
)
def test_the_blast_table_for_terrain(ground, row):
    table = near_a_blast("", "." + ground * 7)
    blast(table)
    assert columns(table) == row


@pytest.mark.parametrize(
    ("ground", "board"), [("", ROAD), ("", {"rails": ROAD["roads"]}), (".~~~~~~", ROAD)]
)
def test_the_blast_table_for_roads_rails_and_bridges(ground, board):
    table = near_a_blast("", ground, board=board)
    blast(table)
    assert columns(table, part="road") == "2-1 1-2 - - - - -"


@pytest.mark.parametrize(("ground", "odds"), [(".", "4-1"), ("f", "2-1"), ("T", "1-1")])
def test_example_39_a_light_tank_two_hexes_from_a_blast(ground, odds):
    table = near_a_blast("t:LT@12", f"..{ground}")
    blast(table)
    assert columns(table, target="t") == f"- {odds} - - - - -"


@pytest.mark.parametrize(
    ("code", "ground", "odds"),
    [
        ("HVY", "s", "2-1"),
        ("HVY", "r", "4-1"),
        ("INF", "f", "2-1"),
        ("INF", "s", "2-1"),
        ("INF", "r", "1-1"),
        ("INF", "T", "1-1"),
        ("INF", "~", "X"),
        ("SHVY", "~", "1-1"),
        ("MK-I", "f", "1-2"),
        ("MK-I", "~", "-"),
        ("ADM", "f", "1-2"),
    ],
)
def test_cover_adds_to_the_distance(code, ground, odds):
    table = near_a_blast(f"t:{code}@11", f".{ground}")
    blast(table)
    assert columns(table, target="t").split()[0] == odds


@pytest.mark.parametrize("units", ["v:GEV-PC@12 t:INF@12", "t:INF@12 v:GEV-PC@12"])
def test_a_rider_has_a_vehicles_cover_even_if_the_vehicle_dies(units):
    table = near_a_blast(units, "..r")
    table.begin(Step.MOVEMENT)
    table.do(Verb.MOUNT, "t", "v")
    table.begin(Step.FIRE)
    blast(table)
    assert columns(table, target="t") == "- 2-1 - - - - -"
    assert (table.state("v"), table.state("t")) == ("destroyed", "ok")


def test_each_squad_rolls_for_itself_and_dies_on_a_d():
    table = near_a_blast("a+b+c:INF@13 t:HVY@13")
    blast(table, 3, 2, 5, 3)
    assert lines(table)[1:] == [
        "the missile explodes in 1001",
        "on a in 1301: 1-1, rolls 3, D",
        "a is destroyed",
        "on b in 1301: 1-1, rolls 2, no effect",
        "on c in 1301: 1-1, rolls 5, X",
        "c is destroyed",
        "on t in 1301: 1-1, rolls 3, D",
        "t is disabled",
        "1001 is now crater",
    ]


def test_all_in_the_hex_is_destroyed_and_it_becomes_a_crater():
    units = "a:MK-VI@10 b:SP@10 c+d:INF@10 p:PACK@10 trench:TRENCH@10 t:SHVY@11"
    table = near_a_blast(units, "f", board=ROAD)
    blast(table)
    assert (table.left("a b c d p"), terrain(table, 10)) == (0, "crater")
    assert (table.events(Event.ROADS_CUT), table.game.ground.trench[table.hex(10)]) == (1, 0)
    table.play_to(Step.MOVEMENT, "red")
    with table.refuses(Fault.FORBIDDEN_TERRAIN):
        table.move("t", 10)


@pytest.mark.parametrize(("roads", "left"), [([], "water"), (["0901 1001 1101"], "swamp")])
def test_water_leaves_no_crater(roads, left):
    table = near_a_blast("t:MK-V@10", "~", board={"roads": roads})
    blast(table)
    assert (table.state("t"), terrain(table, 10)) == ("destroyed", left)
    assert table.events(Event.BRIDGES_DESTROYED) == len(roads)


def test_a_blast_ruins_the_ground_without_the_switch_for_destruction():
    table = near_a_blast("", "...TTf", board=ROAD)
    blast(table, 4, 5, 1, 1)
    assert lines(table)[4:] == [
        "on the road in 1101: 2-1, rolls 4, X",
        "the road in 1101 is cut",
        "on the road in 1201: 1-2, rolls 5, D",
        "on hex 1301: automatic, no roll, X",
        "1301 is now rubble",
        "the road in 1301 is cut",
        "on hex 1401: 4-1, rolls 1, D",
        "1401 is now damaged-town",
        "the road in 1401 is cut",
        "on hex 1501: 2-1, rolls 1, no effect",
    ]
    assert (table.events(Event.HEXES_DAMAGED), table.events(Event.ROADS_CUT)) == (2, 4)


def test_example_40_a_mark_iii_next_to_a_blast():
    treads = []
    for die in range(1, 7):
        table = near_a_blast("t:MK-III@11")
        blast(table, *[die] * 24)
        parts = [roll["part"] for roll in happenings(table, "blast_attack")]
        assert (len(parts), parts.count("treads")) == (24, 9)
        assert table.events(Event.WEAPONS_LOST) == (15 if die > 3 else 0)
        treads.append(table.events(Event.TREADS_LOST))
    assert F(sum(treads), 6) == F(45, 2)


def test_example_41_a_building_of_sixty_sp_next_to_a_blast():
    lost = []
    for die in range(1, 7):
        table = near_a_blast("t:SP@11")
        blast(table, *[die] * 12)
        assert [roll["odds"] for roll in happenings(table, "blast_attack")] == ["1-2"] * 12
        lost.append(60 - table.unit("t").stock)
    assert F(sum(lost), 6) == 10


def test_a_part_of_five_treads_takes_a_whole_roll():
    table = near_a_blast("t:MK-I@11")
    blast(table, 4, 1, 1, 1, 1, 1, 1, 1, 4)
    assert lines(table)[2:4] == [
        "on t main battery in 1101: 2-1, rolls 4, X",
        "t loses 1 main battery, 0 left",
    ]
    assert lines(table)[-3:-1] == [
        "on t treads in 1101: 2-1, rolls 4, X",
        "t loses 5 of its treads, 13 left",
    ]
    assert table.unit("t").armament.parts[Weapon.ANTIPERSONNEL] == 4


def test_self_destruct_on_a_gev_a_howitzer_and_a_heavy_tank_two_hexes_away():
    table = firing("u:MK-III@10", "gev:GEV@12 hwz:HWZ@12 hvy:HVY@12", rules=SELF_DESTRUCT)
    table.dice(1, 1, 1)
    table.do(Verb.SELF_DESTRUCT, "u")
    assert lines(table) == [
        "u destroys itself in 1001",
        "u is destroyed",
        "on gev in 1201: 4-1, rolls 1, D",
        "gev is disabled",
        "on hwz in 1201: 2-1, rolls 1, no effect",
        "on hvy in 1201: 1-1, rolls 1, no effect",
    ]
    assert (table.events(Event.SELF_DESTRUCTS), table.events(Event.BLASTS)) == (1, 0)


def test_self_destruct_reads_the_table_one_hex_out_and_spares_the_ground():
    red = f"u:MK-I@10 mate:MK-V@10 {in_a_row('GEV')}"
    table = firing(red, "far:INF@30", "." * 8 + "TT" + "." * 20, rules=SELF_DESTRUCT)
    table.do(Verb.SELF_DESTRUCT, "u")
    assert columns(table) == "X 4-1 2-1 1-1 - - -"
    assert (table.state("mate"), terrain(table, 9), terrain(table, 10)) == (
        "destroyed",
        "town",
        "town",
    )


def test_self_destruct_costs_buildings_six_dice_at_one_hex_and_two_at_two():
    table = firing("u:MK-I@10 own:SP@10", "a:SP@11 b:SP@12 c:SP@13", rules=SELF_DESTRUCT)
    table.dice(1, 2, 3, 4, 5, 6, 2, 3)
    table.do(Verb.SELF_DESTRUCT, "u")
    assert lines(table)[2:] == [
        "own is destroyed",
        "a rolls 1+2+3+4+5+6 and loses 21 SP, 39 left",
        "b rolls 2+3 and loses 5 SP, 55 left",
    ]


def test_only_an_ogre_destroys_itself_and_only_in_its_fire_step():
    table = moving("u:MK-I@1 v:MK-I@1 tank:SHVY@1", "far:INF@30", rules=SELF_DESTRUCT)
    with table.refuses(Fault.WRONG_STEP):
        table.do(Verb.SELF_DESTRUCT, "u")
    table.begin(Step.FIRE)
    with table.refuses(Fault.CANNOT_FIRE):
        table.do(Verb.SELF_DESTRUCT, "tank")
    with table.refuses(Fault.BAD_COUNT):
        table.do(Verb.SELF_DESTRUCT, "u v")
