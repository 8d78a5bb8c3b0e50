"""Lasers against an Ogre's missiles."""

from fractions import Fraction as F

import pytest

from simcore.ogre.state.codes import Step, Weapon
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from tests.simcore.ogre.addons.positions import ASKED, firing, lines


def test_example_38_a_laser_at_an_ogre_missile():
    table = firing("u:MK-III@1", "t:HWZ@5 laser:LTUR@9")
    chances = table.chances(lambda: table.attack("u.external", "t"), lambda: table.state("t"))
    assert chances == {"ok": F(1, 6), "destroyed": F(5, 6)}


def test_a_missile_shot_down_is_spent_and_adds_nothing_to_the_attack_or_its_spillover():
    table = firing("u:MK-III@1", "t:HVY@5 mate:LT@5 laser:LTUR@9")
    table.dice(4, 6, 4, 5, 1, 1)
    table.attack("u.external u.external", "t")
    assert lines(table) == [
        "laser at a missile aimed at 0501: needs 10, rolls 4+6, hit",
        "laser at a missile aimed at 0501: needs 10, rolls 4+5, miss",
        "u missile shot down, missile (0101) at t in 0501: 6:3 is 2-1, rolls 1, no effect",
        "spillover on mate in 0501: 3:2 is 1-1, rolls 1, no effect",
    ]
    assert table.unit("u").armament.parts[Weapon.EXTERNAL] == 0
    assert table.events(Event.INTERCEPTIONS, "blue") == 2
    assert table.events(Event.MISSILES_STOPPED, "blue") == 1


@pytest.mark.parametrize(("dice", "tries"), [((6, 6), 1), ((1, 1, 1, 1), 2)])
def test_the_lasers_try_in_turn_until_one_hits(dice, tries):
    table = firing("u:MK-IV@1", "t:HVY@5 a:LTUR@9 b:LTWR@9")
    table.dice(*dice)
    table.attack("u.rack", "t")
    assert table.events(Event.INTERCEPTIONS, "blue") == tries


@pytest.mark.parametrize(
    ("code", "grid", "tries"),
    [
        ("LTUR", "......f..", 0),
        ("LTUR", "..f......", 1),
        ("LTUR", "....T....", 1),
        ("LTWR", "....T.f..", 1),
    ],
)
def test_the_line_is_traced_to_the_missiles_target(code, grid, tries):
    table = firing("u:MK-III@1", f"t:HVY@5 laser:{code}@9", grid)
    table.attack("u.external", "t")
    assert table.events(Event.INTERCEPTIONS, "blue") == tries


@pytest.mark.parametrize(("sp", "tries"), [(11, 1), (10, 0)])
def test_a_laser_with_ten_sp_is_silent(sp, tries):
    table = firing("u:MK-III@1", "t:HVY@5 laser:LTUR@9")
    table.unit("laser").stock = sp
    table.attack("u.external", "t")
    assert table.events(Event.INTERCEPTIONS, "blue") == tries


def test_guns_a_squads_missile_and_a_friends_missile_draw_no_try():
    table = firing("u:MK-III@1 team:HWT@1 own:LTWR@1", "t:SP@3 laser:LTUR@9")
    table.attack("u.main team!", "t")
    assert table.events(Event.INTERCEPTIONS, "blue") == 0
    table.attack("u.external", "t")
    assert table.events(Event.INTERCEPTIONS, "red") == 0


@pytest.mark.parametrize("tries", [0, 1])
def test_a_laser_that_tries_gives_up_its_next_attack(tries):
    table = firing("u:MK-III@1 v:HVY@1", "t:SP@5 laser:LTUR@9 far:INF@30", players=ASKED)
    table.answer("blue", tries)
    table.attack("u.external", "t")
    table.play_to(Step.FIRE, "blue")
    if tries:
        with table.refuses(Fault.CANNOT_FIRE):
            table.attack("laser", "v")
        table.play_to(Step.FIRE, "blue")
    table.attack("laser", "v")
    assert table.events(Event.LASER_ATTACKS, "blue") == 1
