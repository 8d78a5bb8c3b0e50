"""The superheavy, trucks, command posts, and engineers against buildings."""

from fractions import Fraction as F

import pytest

from simcore.ogre.state.codes import Step, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from tests.table import PASS, SCRIPTED, Table


def position(red, blue, grid=".........", step=Step.FIRE, **keys):
    table = Table(red, blue, grid=grid, players=SCRIPTED, **keys)
    table.begin(step)
    return table


@pytest.mark.parametrize(("attacks", "strength", "splits"), [(["u*2"], 6, 0), (["u", "u"], 3, 1)])
def test_a_superheavy_fires_once_at_six_or_twice_at_three(attacks, strength, splits):
    table = position("u:SHVY@1", "t:HVY@4")
    for guns in attacks:
        table.dice(1)
        table.attack(guns, "t")
        assert f"at t in 0401: {strength}:3" in table.told[0]
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("u", "t")
    assert table.events(Event.SPLIT_ATTACKS) == splits


def test_a_superheavy_makes_one_tread_attack_with_both_guns():
    table = position("u:SHVY@1", "o:MK-III@2")
    table.dice(5)
    table.attack("u*2", "o.treads")
    assert table.parts("o.treads") == 39


def test_a_superheavy_has_two_antipersonnel_guns_besides():
    table = position("u:SHVY@1", "a+b:INF@2 t:SP@3")
    table.attack("u*2", "t")
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("u.antipersonnel*3", "a")
    table.dice(1)
    table.attack("u.antipersonnel", "a")
    with table.refuses(Fault.CANNOT_HARM):
        table.attack("u.antipersonnel", "a")
    assert (table.events(Event.ANTIPERSONNEL_ATTACKS), table.events(Event.OGRE_ATTACKS)) == (1, 0)


def test_a_superheavy_is_disabled_like_any_vehicle():
    table = position("u:HWZ@1", "t:SHVY@2")
    table.dice(3)
    table.attack("u", "t")
    table.begin(Step.FIRE, "blue")
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("t", "u")


@pytest.mark.parametrize("code", ["TK", "HT", "CP"])
def test_a_defence_of_nothing_counts_as_one_against_spillover(code):
    table = position("u:LT@1", f"t:LT@2 v:{code}@2")
    fates = table.chances(lambda: table.attack("u", "t"), lambda: table.state("v"))
    assert fates == {"ok": F(2, 3), "disabled": F(1, 3)}


@pytest.mark.parametrize(
    ("ground", "road", "hexes"), [(".", False, 1), ("T", False, 2), ("f", False, 0), ("f", True, 4)]
)
def test_a_truck_needs_a_road_and_earns_no_bonus(ground, road, hexes):
    board = {"roads": ["0101 0201 0301 0401 0501 0601"] * road}
    table = position("u:TK@1", "foe:INF@7", f".{ground * 5}.", Step.MOVEMENT, board=board)
    assert sum(table.can_move("u", *range(2, end + 1)) for end in range(2, 7)) == hexes


@pytest.mark.parametrize("code", ["TK", "CP"])
def test_an_unarmed_unit_does_not_fire_or_block_the_way(code):
    table = position(f"u:{code}@2", "t:LT@1")
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("u", "t")
    table.begin(Step.MOVEMENT, "blue")
    table.move("t", 2, 3)
    assert table.state("u") == "ok"


def test_a_first_d_halts_a_hardened_post_and_a_second_destroys_it():
    table = position("u:LT@1 v:LT@1", "t:CPB@2")
    table.dice(3, 3)
    table.attack("u", "t")
    table.begin(Step.MOVEMENT, "blue")
    assert not table.can_move("t", 3)
    table.begin(Step.FIRE, "red")
    table.attack("v", "t")
    assert (table.told[-1], table.events(Event.POSTS_DESTROYED, "blue")) == ("t is destroyed", 1)


@pytest.mark.parametrize(
    ("shooters", "points"),
    [("e", 4), ("e near", 12), ("e far", 8), ("near", 4), ("o.secondary", 12)],
)
def test_engineers_and_those_firing_from_their_hex_do_a_building_double_damage(shooters, points):
    table = position("e:CE@1 near:LT@1 far:LT@3 o:VULCAN@4", "t:SP@2")
    table.attack(shooters, "t")
    assert table.told[0].endswith(f"at t: {points} SP, {60 - points} left")
    assert table.events(Event.BUILDING_ATTACKS) == 1


def test_engineers_do_double_damage_in_an_overrun_too():
    table = position("e:CE@1", "t:SP@2", step=Step.MOVEMENT)
    table.script("red", table.order(Verb.ATTACK, "e", "t"), PASS, PASS)
    table.move("e", 2)
    assert table.unit("t").stock == 52
