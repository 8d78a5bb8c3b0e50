"""The special rules of "Icepick", under the switches, terrain and units of the bundled file."""

from fractions import Fraction as F

import pytest

from simcore.ogre.state.codes import Demolition, Step, Verb, Weapon
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.scenario.files.reading import DATA, read_toml
from tests.simcore.ogre.addons.positions import ASKED, happenings, moving, terrain
from tests.table import PASS

FILE = read_toml(DATA / "scenarios" / "icepick.toml")
FILE["terrain"]["spanned-swamp"]["symbol"] = "W"
SEA = "~~~~~~........"
FAR = "far:INF@14"


def icepick(red, blue, grid=SEA, rules=None, **keys):
    tables = {key: FILE[key] for key in ("terrain", "units")}
    return moving(red, blue, grid, rules=FILE["rules"] | (rules or {}), **tables, **keys)


def fire(table, side, names, target, *dice):
    table.begin(Step.FIRE, side)
    table.dice(*dice)
    table.attack(names, target)


def test_a_mark_ii_has_secondaries_of_defence_two():
    table = icepick("o:MK-II@8", "t:HVY@9")
    fire(table, "blue", "t", "o.secondary", 4)
    assert table.parts("o.secondary") == 1


def test_under_water_an_ogre_moves_one_hex_a_turn():
    table = icepick("o:MK-IV@3 p:MK-III@6", FAR)
    assert (table.can_move("o", 4), table.can_move("o", 4, 5)) == (True, False)
    assert table.can_move("p", 7, 8, 9)


@pytest.mark.parametrize("gun", ["HWZ", "MHWZ"])
def test_howitzers_reach_it_at_half_strength(gun):
    table = icepick("o:MK-III@3", f"h:{gun}@8")
    fire(table, "blue", "h", "o.treads", 5)
    assert table.parts("o.treads") == 42


@pytest.mark.parametrize("unit", ["GEV@6", "HVY@7", "MAR@4", "PULSE@9"])
def test_nothing_else_does_but_marines_in_its_hex(unit):
    table = icepick("o:MK-III@5", f"u:{unit}")
    with table.refuses(Fault.CANNOT_HARM):
        fire(table, "blue", "u", "o.treads")


def boarded(**keys):
    table = icepick("o:MK-III@3", "a+b:MAR@4 g:GEV@5 l:PULSE@9", **keys)
    table.play_to(Step.MOVEMENT, "blue")
    table.move("a", 3)
    return table


def test_marines_make_an_ordinary_attack_there_and_no_overrun():
    table = boarded()
    fire(table, "blue", "a b", "o.treads", 5)
    assert (table.parts("o.treads"), table.events(Event.OVERRUNS, "blue")) == (43, 0)


def test_marines_move_and_defend_in_water_as_on_land():
    table = icepick("t:HVY@7", "a:MAR@3")
    table.begin(Step.MOVEMENT, "blue")
    table.move("a", 4, 5)
    fire(table, "red", "t", "a", 1)
    assert happenings(table, "attack")[0]["defense"] == 1


def test_a_submerged_ogre_answers_them_only_with_missiles_which_no_laser_reaches():
    table = boarded()
    for names, target in (("o.antipersonnel", "a"), ("o.main", "a"), ("o.external", "g")):
        with table.refuses(Fault.CANNOT_HARM):
            fire(table, "red", names, target)
    fire(table, "red", "o.external", "a", 3)
    assert (table.left("a b"), table.events(Event.UNDERSEA_MISSILES)) == (0, 1)
    assert table.events(Event.INTERCEPTIONS, "blue") == 0


def test_by_a_switch_its_missiles_reach_any_target():
    table = boarded(rules={"submerged_missiles": "any target"})
    fire(table, "red", "o.external", "g", 1, 1, 6)
    assert table.state("g") == "destroyed"


def test_the_tower_has_two_pulses_of_two_at_any_hex():
    table = icepick("t:LT@1 o:MK-II@2", "l:PULSE@14", "T.ffff........")
    fire(table, "blue", "l", "t", 1)
    fire(table, "blue", "l", "o.treads", 5)
    assert (happenings(table, "attack")[0]["strength"], table.parts("o.treads")) == (2, 28)
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("l", "t")


@pytest.mark.parametrize("names", ["l l", "l h", "h l"])
def test_a_pulse_joins_no_other_attack(names):
    table = icepick("t:LT@7", "l:PULSE@14 h:HWZ@13")
    with table.refuses(Fault.CANNOT_POOL):
        fire(table, "blue", names, "t")


def test_both_pulses_stop_a_missile_eleven_times_in_thirty_six():
    table = icepick("o:MK-III@7", "b:ADM@10 l:PULSE@14")
    chances = table.chances(lambda: fire_missile(table), lambda: table.unit("b").stock, depth=2)
    assert chances == {20: F(11, 36), 8: F(25, 36)}


def fire_missile(table):
    table.begin(Step.FIRE)
    table.attack("o.external", "b")


def pulses_left(table):
    table.play_to(Step.FIRE, "blue")
    table.play()
    battery = table.unit("l").armament
    return battery.parts[Weapon.GUN] - battery.spent[Weapon.GUN]


@pytest.mark.parametrize(("dice", "left"), [([6], 1), ([5, 6], 0), ([5, 5], 0)])
def test_each_try_comes_off_the_next_turns_attacks(dice, left):
    table = icepick("o:MK-III@7", f"b:ADM@10 l:PULSE@13 {FAR}")
    table.dice(*dice)
    fire_missile(table)
    assert (pulses_left(table), pulses_left(table)) == (left, 2)


def test_two_pulses_serve_for_all_the_missiles_of_a_turn():
    table = icepick("o:MK-V@7", "b:RX@10 l:PULSE@14")
    fire(table, "red", "o.external*3", "b", 6, 6)
    assert (table.events(Event.INTERCEPTIONS, "blue"), table.unit("b").stock) == (2, 48)


def test_the_tower_may_keep_its_pulses():
    table = icepick("o:MK-III@7", f"b:ADM@10 l:PULSE@13 {FAR}", players=ASKED)
    table.answer("blue", 0)
    fire_missile(table)
    assert (table.unit("b").stock, pulses_left(table)) == (8, 2)


@pytest.mark.parametrize(("sp", "tries"), [(31, 2), (30, 0)])
def test_the_tower_is_silent_at_thirty_sp(sp, tries):
    table = icepick("o:MK-III@7", "b:ADM@10 l:PULSE@14")
    table.unit("l").stock = sp
    table.dice(1, 1)
    fire_missile(table)
    assert table.events(Event.INTERCEPTIONS, "blue") == tries


@pytest.mark.parametrize(("code", "sp"), [("RX", 60), ("PULSE", 40), ("ADM", 20)])
def test_fire_does_a_building_twice_its_strength_even_in_a_town(code, sp):
    table = icepick("o:MK-III@1", f"b:{code}@2", ".T..")
    with table.refuses(Fault.CANNOT_HARM):
        fire(table, "red", "o.antipersonnel", "b")
    fire(table, "red", "o.main", "b", 1)
    assert table.unit("b").stock == sp - 8


def test_an_overrun_has_two_rounds_at_four_times_and_the_tower_does_not_answer():
    table = icepick("o:MK-III@1", "b:PULSE@2", "....")
    table.leave("o", secondary=0)
    table.move("o", 2)
    assert (table.unit("b").stock, table.events(Event.LASER_ATTACKS, "blue")) == (8, 0)


def ram_building(table, *before):
    table.script("red", *before, PASS, table.order(Verb.RAM, "o", "b"), PASS)
    table.dice(*[1] * 20)


@pytest.mark.parametrize(
    ("codes", "dice"),
    [
        ("MK-VI DOPPEL", 7),
        ("MK-V MK-IV FENCER", 5),
        ("MK-III MK-IIIB", 3),
        ("MK-II GEV", 2),
        ("MK-I HVY", 1),
    ],
)
def test_the_dice_of_a_ram_on_a_building(codes, dice):
    for code in codes.split():
        table = icepick(f"o:{code}@1", "b:RX@2", "....")
        treads = table.unit("o").stock
        ram_building(table)
        table.move("o", 2)
        assert table.unit("b").stock == 60 - dice
        assert table.unit("o").stock == max(0, treads - 5)
        assert (table.state("o") == "destroyed") == (code == "GEV")


@pytest.mark.parametrize("code", ["INF", "LT", "GEV-PC", "SHVY"])
def test_no_other_unit_rams_one(code):
    table = icepick(f"o:{code}@1", "b:RX@2", "....")
    ram_building(table)
    with table.refuses(Fault.CANNOT_RAM):
        table.move("o", 2)


def test_three_mp_buy_three_overruns_each_with_its_ram_and_a_road_no_fourth():
    table = icepick("o:MK-V@1", f"b:RX@2 {FAR}", "." * 14, board={"roads": ["0101 0201 0301"]})
    table.script("red", PASS, PASS)
    table.move("o", 2)
    table.play_to(Step.MOVEMENT, "red")
    for _ in range(3):
        ram_building(table)
        table.do(Verb.OVERRUN_AGAIN, "o")
    assert (table.unit("b").stock, table.parts("o.treads")) == (45, 45)
    with table.refuses(Fault.TOO_FAR):
        table.do(Verb.OVERRUN_AGAIN, "o")


def test_the_units_are_fought_first_and_a_ram_on_one_leaves_that_on_the_building():
    table = icepick("o:MK-III@1", "b:RX@2 p:CP@2", "....")
    ram_building(table, table.order(Verb.RAM, "o", "p"))
    table.move("o", 2)
    assert (table.state("p"), table.unit("b").stock) == ("destroyed", 57)


def bridged(red, blue, span="~"):
    """A bridge in 0501: a pier from the west, or a road over swamp."""
    road, grid = "0301 0401 0501" + " 0601" * (span == "W"), f"....{span}....."
    return icepick(red, blue, grid, board={"roads": [road]})


def demolish(table, name, *dice):
    table.begin(Step.FIRE, "blue")
    table.dice(*dice, *[1] * 30)
    table.do(Verb.DEMOLISH, name, path=[5], part=Demolition.RIVER_BRIDGE)
    return table.events(Event.BRIDGES_DESTROYED, "blue") > 0


@pytest.mark.parametrize("span", "~W")
@pytest.mark.parametrize(("die", "falls"), [(5, False), (6, True)])
def test_a_bridge_has_a_defence_of_eight_at_a_distance(span, die, falls):
    table = bridged("o:MK-III@10", "h:HWZ@1", span)
    assert demolish(table, "h", die) == falls
    assert happenings(table, "demolition")[0]["defense"] == 8


@pytest.mark.parametrize(("span", "at"), [("~", 4), ("~", 5), ("W", 4), ("W", 5), ("W", 6)])
def test_any_attack_from_its_own_hexes_fells_it_with_all_on_it(span, at):
    table = bridged("o:MK-III@10", f"a:INF@{at} g:GEV@5", span)
    assert demolish(table, "a")
    assert (table.state("g"), terrain(table, 5)) == (
        "destroyed",
        {"~": "water", "W": "swamp"}[span],
    )


def test_an_approach_whose_road_is_cut_is_still_one():
    table = bridged("o:MK-III@10", "a:INF@4 b:INF@4")
    table.begin(Step.FIRE, "blue")
    table.do(Verb.DEMOLISH, "b", path=[4], part=Demolition.ROAD)
    assert demolish(table, "a")


@pytest.mark.parametrize(("span", "state"), [("~", "ok"), ("W", "stuck")])
def test_an_ogre_falls_with_it_and_in_the_swamp_is_stuck(span, state):
    table = bridged("o:MK-III@5", "a:INF@4", span)
    demolish(table, "a", 1, 2, 3, 4, 5)
    assert (table.state("o"), table.parts("o.treads"), table.parts("o.main")) == (state, 35, 0)


def blown_up(blue, blast="total"):
    rules = FILE["variants"]["self-destruct"]["rules"] | {"self_destruct_blast": blast}
    table = icepick("o:MK-III@1 p:MK-II@4", blue, "." * 14, rules)
    table.begin(Step.FIRE)
    table.dice(*[2] * 60)
    table.do(Verb.SELF_DESTRUCT, "o")
    return table


def test_self_destruct_costs_a_building_six_dice_at_one_hex_and_two_at_two():
    table = blown_up("a:RX@2 b:RX@3 c:RX@5")
    assert [table.unit(name).stock for name in "abc"] == [48, 56, 60]


def test_it_destroys_a_building_in_its_own_hex():
    table = icepick("o:MK-III@1", "b:RX@2", "....", {"self_destruct": True})
    table.script("red", PASS, PASS)
    table.move("o", 2)
    table.begin(Step.FIRE)
    table.do(Verb.SELF_DESTRUCT, "o")
    assert (table.left("o b"), table.events(Event.SELF_DESTRUCTS)) == (0, 1)


@pytest.mark.parametrize(("blast", "state"), [("total", "destroyed"), ("table", "ok")])
def test_it_destroys_all_but_ogres_within_four_hexes(blast, state):
    table = blown_up("t:HVY@5 a+b:INF@5 g:GEV@6", blast)
    assert [table.state(name) for name in "tabgp"] == [state] * 3 + ["ok"] * 2
