"""Situations with Ogres and rams whose results were worked out on paper from the rules."""

import itertools
from fractions import Fraction as F

import pytest

from simcore.ogre.rules.turn import judge
from simcore.ogre.state.codes import Step, Verb
from simcore.ogre.state.faults import Fault
from tests.table import PASS, SCRIPTED, Table


def position(red, blue, grid=".......", step=Step.FIRE, **keys):
    table = Table(red, blue, grid=grid, players=SCRIPTED, **keys)
    table.begin(step)
    return table


def ramming(red, blue):
    return position(red, blue, step=Step.MOVEMENT, rules={"close_combat": "ram", "stacking": 1})


def losses(table, action, part, depth=4):
    """The chance of each number lost of one part."""
    before = table.parts(part)
    return table.chances(action, lambda: before - table.parts(part), depth)


def shot(table, shooters, part):
    return losses(table, lambda: table.attack(shooters, part), part)


def mean(chances):
    return sum(lost * chance for lost, chance in chances.items())


def scoring(vp):
    return [{"name": "right", "when": f"lost_vp(red) == {vp}"}, {"name": "wrong"}]


def test_example_8_two_heavy_tanks_at_a_main_battery():
    table = position("a:HVY@1 b:HVY@1", "o:MK-III@2")

    def in_turn():
        table.attack("a", "o.main")
        if table.parts("o.main"):
            table.attack("b", "o.main")

    assert losses(table, in_turn, "o.main")[1] == F(5, 9)
    assert shot(table, "a b", "o.main")[1] == F(1, 2)


@pytest.mark.parametrize(("ground", "hits"), [(".", F(1, 3)), ("T", F(1, 6))])
def test_example_9_a_missile_tank_at_treads(ground, hits):
    table = position("msl:MSL@1", "o:MK-III@2", f".{ground}")
    assert shot(table, "msl", "o.treads") == {3: hits, 0: 1 - hits}


@pytest.mark.parametrize(("treads", "hexes"), [(31, 3), (30, 2), (16, 2), (15, 1), (0, 0)])
def test_example_10_a_mark_iii_slows_down(treads, hexes):
    table = position("o:MK-III@1", "foe:INF@7", step=Step.MOVEMENT)
    table.leave("o", treads=treads)
    assert sum(table.can_move("o", *range(2, end + 1)) for end in range(2, 7)) == hexes


def test_example_11_a_howitzer_at_a_secondary_in_town():
    assert shot(position("hwz:HWZ@1", "o:MK-III@2", ".T"), "hwz", "o.secondary")[1] == F(1, 3)


@pytest.mark.parametrize(
    ("part", "lost", "chance"),
    [("secondary", 1, F(1, 3)), ("main", 1, F(1, 6)), ("treads", 3, F(1, 3))],
)
def test_example_12_a_howitzer_at_a_submerged_ogre(part, lost, chance):
    table = position("hwz:HWZ@1", "o:MK-III@2", ".~")
    assert shot(table, "hwz", f"o.{part}") == {lost: chance, 0: 1 - chance}


def test_example_13_four_antipersonnel_guns_at_two_squads_in_forest():
    table = position("o:MK-III@1", "a+b:INF@2", ".f")
    left = table.chances(lambda: table.attack("o.antipersonnel*4", "a"), lambda: table.left("a b"))
    assert left == {0: F(1, 3), 1: F(1, 3), 2: F(1, 3)}


def test_example_14_a_mark_iv_fires_every_rack_and_then_loses_one():
    table = position("o:MK-IV@1", "hwz:HWZ@7 t:SP@4")
    battery = table.unit("o").armament
    assert battery.magazine == 15
    table.attack("o.rack*3", "t")
    assert battery.magazine == 12
    table.play_to(Step.FIRE, "blue")
    table.dice(6)
    table.attack("hwz", "o.rack")
    assert (battery.magazine, table.told[-1]) == (11, "o loses 1 rack, 2 left")
    table.play_to(Step.FIRE, "red")
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("o.rack*3", "t")
    table.attack("o.rack*2", "t")


def test_example_15_a_heavy_tank_at_a_ninjas_secondary():
    assert shot(position("hvy:HVY@1", "o:NINJA@2"), "hvy", "o.secondary")[1] == F(1, 6)


def test_example_24_a_mark_iii_rams_a_heavy_tank_twice():
    table = ramming("o:MK-III@1", "t:HVY@2")
    table.leave("o", treads=32)
    fates = table.chances(lambda: table.ram("o", "t", 2), lambda: table.state("t"))
    assert fates == {"destroyed": F(1, 2), "disabled": F(1, 2)}
    table.dice(3)
    table.ram("o", "t", 2)
    assert table.parts("o.treads") == 30
    assert (table.can_move("o", 3), table.can_move("o", 3, 4)) == (True, False)
    again = table.chances(
        lambda: table.ram("o", "t"), lambda: (table.state("t"), table.parts("o.treads"))
    )
    assert again == {("destroyed", 28): 1}


@pytest.mark.parametrize(
    ("rammer", "victim", "toll", "dealt"), [("MK-III", "MK-V", 5, 7), ("MK-V", "MK-III", 3, 14)]
)
def test_example_25_one_ogre_rams_another(rammer, victim, toll, dealt):
    table = ramming(f"o:{rammer}@1", f"t:{victim}@2")
    assert mean(losses(table, lambda: table.ram("o", "t", 2), "t.treads")) == dealt
    before = table.parts("o.treads")
    table.ram("o", "t", 2)
    assert before - table.parts("o.treads") == toll


def test_example_26_a_light_gev_rams_a_missile_tank():
    table = ramming("u:LGEV@1", "t:MSL@2")
    fates = table.chances(
        lambda: table.ram("u", "t", 2), lambda: (table.state("u"), table.state("t"))
    )
    assert fates == {("destroyed", fate): F(1, 3) for fate in ("ok", "disabled", "destroyed")}


@pytest.mark.parametrize(
    ("attacks", "part", "expected"),
    [(["a b c"], "o.secondary", F(1, 2)), (["a", "b", "c"], "o.treads", 2)],
)
def test_example_31_three_squads_have_one_round_at_an_ogre(attacks, part, expected):
    falls, lost = list(itertools.product(range(1, 7), repeat=len(attacks))), 0
    # Each of these is automatic, so the fight ends in the Ogre's first round.
    replies = [("o.antipersonnel*3", "a"), ("o.antipersonnel*3", "b"), ("o.main", "c")]
    for dice in falls:
        table = position("o:MK-III@1", "a+b+c:INF@2", "..", Step.MOVEMENT)
        table.script("blue", *(table.order(Verb.ATTACK, squads, part) for squads in attacks), PASS)
        table.script("red", *(table.order(Verb.ATTACK, *reply) for reply in replies))
        before = table.parts(part)
        table.dice(*dice)
        table.move("o", 2)
        lost += before - table.parts(part)
    assert F(lost, len(falls)) == expected


def test_example_46_a_damaged_mark_iii_scores_its_parts():
    table = position("o:MK-III@1", "t:SP@3", victory=scoring(41))
    table.leave("o", main=0, secondary=2, antipersonnel=5, treads=25)
    assert judge(table.setup, table.frame) == 1
    table.attack("o.external*2", "t")
    assert judge(table.setup, table.frame) == 0


def test_example_47_a_wreck_scores_no_more_than_its_price():
    table = position("o:MK-I@1", "t:SP@3", victory=scoring(25))
    table.leave("o", main=0, antipersonnel=0, treads=1)
    assert judge(table.setup, table.frame) == 0
