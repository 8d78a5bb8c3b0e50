"""The combat results table, cover, spillover, water and buildings."""

from fractions import Fraction as F

import pytest

from simcore.ogre.scenario.unit_types import bundled_units
from simcore.ogre.state.codes import Disabled, Step, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from tests.table import SCRIPTED, Table


def firing(red, blue, grid=".........", **keys):
    table = Table(red, blue, grid=grid, players=SCRIPTED, **keys)
    table.begin(Step.FIRE)
    return table


FIGURES = {  # attack, range, defence, move, second move, VP, mode
    "INF": (1, 1, 1, 2, 0, 2, "infantry"),
    "HWT": (1, 1, 1, 2, 0, 4, "infantry"),
    "HVY": (4, 2, 3, 3, 0, 6, "heavy-tracked"),
    "MSL": (3, 4, 2, 2, 0, 6, "light-tracked"),
    "LT": (2, 2, 2, 3, 0, 3, "light-tracked"),
    "GEV": (2, 2, 2, 4, 3, 6, "hover"),
    "LGEV": (1, 2, 1, 4, 3, 3, "hover"),
    "GEV-PC": (1, 2, 2, 3, 2, 6, "hover"),
    "MHWZ": (6, 6, 2, 1, 0, 12, "heavy-tracked"),
    "HWZ": (6, 8, 1, 0, 0, 12),
    "LHWZ": (4, 6, 1, 0, 0, 6),
}


@pytest.mark.parametrize("code", FIGURES)
def test_the_figures_of_each_unit(code):
    (u,) = (unit for unit in bundled_units().values() if unit.code == code)
    figures = (u.attack, u.range, u.defense, u.move, u.second_move, u.vp, u.mode)
    assert figures[: len(FIGURES[code])] == FIGURES[code]


@pytest.mark.parametrize(
    ("strengths", "odds", "faces"),
    [
        ((1, 1), "under 1-2", "------"),
        ((2, 3), "1-2", "----DX"),
        ((4, 7), "1-1", "--DDXX"),
        ((8, 11), "2-1", "-DDXXX"),
        ((12, 15), "3-1", "DDXXXX"),
        ((16, 19), "4-1", "DXXXXX"),
        ((20, 99), "automatic", "XXXXXX"),
    ],
)
def test_each_column_from_its_least_strength_to_its_greatest(strengths, odds, faces):
    states = {"-": "ok", "D": "disabled", "X": "destroyed"}
    for strength in strengths:
        for die, face in enumerate(faces, 1):
            units = {"heavy-tank": {"attack": strength, "defense": 4}}
            table = firing("u:HVY@1", "t:HVY@2", units=units)
            table.dice(die)
            table.attack("u", "t")
            assert table.state("t") == states[face]
            result = face.replace("-", "no effect")
            assert table.log[1] == (
                f"u (0101) at t in 0201: {strength}:4 is {odds}, rolls {die}, {result}"
            )


@pytest.mark.parametrize(
    ("ground", "squads", "vehicle"),
    [(".", 2, 2), ("b", 2, 2), ("f", 4, 2), ("s", 4, 2), ("r", 4, 2), ("T", 6, 4), ("~", 2, 2)],
)
@pytest.mark.parametrize("roads", [[], ["0101 0201 0301"]])
def test_cover_multiplies_defence_whatever_the_road(ground, squads, vehicle, roads):
    grid, board = f".{ground}{ground}", {"roads": roads}
    table = firing("u:GEV@1 v:GEV@1", "a+b:INF@2 t:GEV@3", grid, board=board)
    table.attack("u", "a")
    assert f": 2:{squads} is" in table.log[1]
    table.log.clear()
    table.attack("v", "t")
    assert f": 2:{vehicle} is" in table.log[1]


@pytest.mark.parametrize("cause", [Disabled.BY_FIRE, Disabled.BY_TERRAIN])
def test_a_disabled_vehicle_keeps_its_defence_and_dies_on_a_d(cause):
    table = firing("u:GEV@1", "t:LT@2")
    table.disable("t", cause)
    chances = table.chances(lambda: table.attack("u", "t"), lambda: table.state("t"))
    assert chances == {"destroyed": F(2, 3), "disabled": F(1, 3)}


def test_a_unit_fires_once_a_turn():
    table = firing("u:INF@1", "t:HVY@2")
    table.attack("u", "t")
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("u", "t")
    table.play_to(Step.FIRE, "red")
    table.attack("u", "t")
    assert table.events(Event.ATTACKS) == 2


def test_the_squads_of_a_group_may_fire_at_different_targets():
    table = firing("a+b+c:INF@2", "t:LGEV@1 u:LT@3")
    table.dice(5, 3)
    table.attack("a", "t")
    table.attack("b c", "u")
    assert (table.state("t"), table.state("u")) == ("destroyed", "disabled")
    assert (table.events(Event.ATTACKS), table.events(Event.POOLED_ATTACKS)) == (2, 1)
    assert [table.events(Event.UNITS_DISABLED, side) for side in ("red", "blue")] == [0, 1]


def test_every_unit_in_a_pool_must_be_in_range():
    table = firing("near:LT@2 far:LT@1", "t:HVY@4")
    with table.refuses(Fault.OUT_OF_RANGE):
        table.attack("near far", "t")


@pytest.mark.parametrize("target", ["friend", "b", "p", "gone", None])
def test_a_target_is_an_enemy_counter_on_the_map(target):
    table = firing("u:HWZ@1 v:HWZ@1 friend:INF@2", "a:INF@3 b:INF@3 c:INF@3 p:PACK@3 gone:INF@4")
    table.group("a b c", "p")
    table.attack("v", "gone")
    with table.refuses(Fault.BAD_TARGET):
        table.attack("u", target)


@pytest.mark.parametrize(
    ("code", "roads", "fires"),
    [("INF", [], False), ("INF", ["0101 0201"], True), ("GEV", [], True)],
)
def test_only_swimmers_cannot_fire_from_water(code, roads, fires):
    table = firing(f"u:{code}@2", "t:INF@3", ".~.", board={"roads": roads})
    if fires:
        table.dice(6)
        table.attack("u", "t")
        assert table.state("t") == "destroyed"
    else:
        with table.refuses(Fault.CANNOT_FIRE):
            table.attack("u", "t")


def test_spillover_follows_a_miss_and_has_its_own_die_and_cover():
    table = firing("u:HWZ@1", "t:HVY@2 v:LT@2", ".T")
    table.dice(1, 6)
    table.attack("u", "t")
    assert table.log[1:] == [
        "u (0101) at t in 0201: 6:6 is 1-1, rolls 1, no effect",
        "spillover on v in 0201: 3:4 is 1-2, rolls 6, D",
        "v is disabled",
    ]
    assert table.events(Event.SPILLOVER_ATTACKS) == 1


def test_automatic_spillover_is_only_a_d_which_can_still_kill():
    table = firing("u:HWZ@1 v:HWZ@1", "t:HVY@2 fresh:LGEV@2 hurt:LGEV@2 squad:INF@2")
    table.disable("hurt")
    table.attack("u v", "t")
    states = [table.state(name) for name in ("fresh", "hurt", "squad")]
    assert states == ["disabled", "destroyed", "destroyed"]


def test_spillover_takes_one_squad_from_a_group():
    table = firing("u:HWZ@1", "t:HVY@2 a+b+c:INF@2")
    chances = table.chances(lambda: table.attack("u", "t"), lambda: table.left("a b c"))
    assert chances == {2: F(1, 3), 3: F(2, 3)}


def test_a_defence_of_nothing_counts_as_one_against_spillover():
    table = firing("u:LT@1", "t:HVY@2 soft:LT@2", units={"light-tank": {"defense": 0}})
    chances = table.chances(lambda: table.attack("u", "t"), lambda: table.state("soft"))
    assert chances == {"disabled": F(1, 3), "ok": F(2, 3)}


def test_spillover_spares_buildings():
    table = firing("u:HWZ@1", "t:HVY@2 depot:SP@2")
    table.attack("u", "t")
    assert (table.unit("depot").stock, table.events(Event.SPILLOVER_ATTACKS)) == (60, 0)


def test_spillover_hits_friends_but_not_those_firing():
    table = firing("u:HVY@1 friend:LT@1", "depot:SP@2", units={"strongpoint": {"sp": 999}})
    table.begin(Step.MOVEMENT)
    table.move("u friend", 2)
    table.begin(Step.FIRE)
    table.dice(6, 6)
    table.attack("u", "depot")
    assert (table.state("u"), table.state("friend")) == ("ok", "disabled")


@pytest.mark.parametrize(
    ("ground", "rules", "damage"),
    [
        (".", {}, 8),
        ("s", {}, 8),
        ("T", {}, 4),
        ("f", {}, 4),
        ("T", {"building_cover": False}, 8),
    ],
)
def test_fire_at_a_building_needs_no_roll(ground, rules, damage):
    table = firing("u:HVY@1", "depot:SP@2", f".{ground}", rules=rules)
    table.attack("u", "depot")
    assert table.log[1:] == [f"u (0101) at depot: {damage} SP, {60 - damage} left"]
    assert (table.unit("depot").stock, table.events(Event.BUILDING_ATTACKS)) == (60 - damage, 1)


def test_a_building_falls_at_nothing():
    table = firing("u:HWZ@1 v:HWZ@1", "office:ADM@2")
    table.attack("u v", "office")
    assert table.log[-2:] == ["u (0101) + v (0101) at office: 24 SP, 0 left", "office is destroyed"]


def test_a_missile_is_one_shot_of_three_at_four_hexes_in_place_of_the_gun():
    table = firing("u:HWT@1 rifle:INF@1", "t:HVY@5 far:HVY@6 near:HVY@2")
    for shooter, target in (("u", "t"), ("u!", "far")):
        with table.refuses(Fault.OUT_OF_RANGE):
            table.attack(shooter, target)
    table.dice(1)
    table.attack("u!", "t")
    assert table.log[-1] == "u missile (0101) at t in 0501: 3:3 is 1-1, rolls 1, no effect"
    assert table.events(Event.MISSILES_FIRED) == 1
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("u", "near")
    table.play_to(Step.FIRE, "red")
    for shooter in ("u!", "rifle!"):
        with table.refuses(Fault.CANNOT_FIRE):
            table.attack(shooter, "near")
    table.do(Verb.ATTACK, "u", "near")
