"""An Ogre's fire, fire at an Ogre, and its movement."""

from fractions import Fraction as F

import pytest

from simcore.ogre.state.codes import Step, Verb, Weapon
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from tests.table import SCRIPTED, Table


def position(red, blue, grid=".........", step=Step.FIRE, **keys):
    table = Table(red, blue, grid=grid, players=SCRIPTED, **keys)
    table.begin(step)
    return table


@pytest.mark.parametrize(
    ("die", "result", "lost"),
    [(2, "no effect", 0), (4, "D, which an Ogre ignores", 0), (5, "X", 1)],
)
def test_only_an_x_takes_a_weapon(die, result, lost):
    table = position("u:HVY@1", "o:MK-V@2")
    table.dice(die)
    table.attack("u", "o.main")
    assert table.told == [
        f"u (0101) at o main battery in 0201: 4:4 is 1-1, rolls {die}, {result}",
        *["o loses 1 main battery, 1 left"] * lost,
    ]
    assert table.state("o") == "ok"
    assert table.events(Event.WEAPON_ATTACKS) == 1
    assert table.events(Event.WEAPONS_LOST, "blue") == lost


@pytest.mark.parametrize("target", ["o", "o.rack", "o.arm", "o.missile", "t.main", "t.treads"])
def test_an_attack_names_a_part_that_the_target_has(target):
    table = position("u:HVY@1", "o:MK-III@2 t:LT@2")
    with table.refuses(Fault.BAD_PART):
        table.attack("u", target)


def test_a_hit_on_the_treads_takes_the_attacks_strength():
    table = position("u:HVY@1", "o:MK-III@2")
    table.dice(5)
    table.attack("u", "o.treads")
    assert table.told == [
        "u (0101) at o treads in 0201: strength 4 needs 5, rolls 5, hit",
        "o loses 4 of its treads, 41 left",
    ]
    assert (table.events(Event.TREAD_ATTACKS), table.events(Event.TREADS_LOST, "blue")) == (1, 4)


@pytest.mark.parametrize("shooters", ["x y", "a x", "x a", "a e", "a b c d", "m.main m.secondary"])
def test_nothing_pools_on_treads_but_three_squads_in_one_hex(shooters):
    table = position("x:LT@1 y:LT@1 m:MK-II@3 a+b+c:INF@1 d:INF@1 e:INF@3", "o:MK-III@2")
    with table.refuses(Fault.CANNOT_POOL):
        table.attack(shooters, "o.treads")
    table.dice(6)
    table.attack("a b d", "o.treads")
    assert table.parts("o.treads") == 42


def test_each_weapon_fires_once_in_a_fire_step():
    table = position("o:MK-III@1", "t:SP@2 foe:INF@9")
    table.attack("o.main o.secondary*3", "t")
    assert table.told == ["o main battery, 3 secondaries (0101) at t: 26 SP, 34 left"]
    for spent in ("o.main", "o.secondary*2", "o", "o.rack", "o.treads"):
        with table.refuses(Fault.CANNOT_FIRE):
            table.attack(spent, "t")
    table.attack("o.secondary", "t")
    assert table.events(Event.OGRE_ATTACKS) == 2
    table.play_to(Step.FIRE, "red")
    table.attack("o.main", "t")


@pytest.mark.parametrize(
    ("weapon", "hexes"),
    [("antipersonnel", 1), ("secondary", 2), ("main", 3), ("external", 5), ("rack", 5)],
)
def test_each_weapon_has_its_own_range(weapon, hexes):
    table = position("o:MK-VI@1", f"near:INF@{1 + hexes} far:INF@{2 + hexes}")
    with table.refuses(Fault.OUT_OF_RANGE):
        table.attack(f"o.{weapon}", "far")
    table.attack(f"o.{weapon}", "near")


def test_a_missile_that_is_fired_is_no_longer_a_target():
    table = position("o:MK-III@1", "t:SP@2 u:HVY@3")
    table.attack("o.external*2", "t")
    assert table.events(Event.OGRE_MISSILES_FIRED) == 2
    table.play_to(Step.FIRE, "blue")
    with table.refuses(Fault.BAD_PART):
        table.attack("u", "o.external")


@pytest.mark.parametrize(("racks", "stock", "launches"), [(3, 15, 3), (3, 2, 2), (0, 9, 0)])
def test_a_launch_needs_a_rack_and_a_stocked_missile(racks, stock, launches):
    table = position("o:MK-IV@1", "t:SP@2")
    table.leave("o", rack=racks, magazine=stock)
    for _ in range(launches):
        table.attack("o.rack", "t")
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("o.rack", "t")
    assert table.events(Event.OGRE_MISSILES_FIRED) == launches


@pytest.mark.parametrize("code", ["LGEV", "CPG", "ADM", "PACK"])
def test_antipersonnel_guns_cannot_harm_what_has_armor(code):
    table = position("o:MK-III@1", f"t:{code}@2")
    with table.refuses(Fault.CANNOT_HARM):
        table.attack("o.antipersonnel", "t")


@pytest.mark.parametrize("code", ["TK", "CP"])
def test_one_antipersonnel_gun_destroys_a_defence_of_nothing(code):
    table = position("o:MK-III@1", f"t:{code}@2")
    table.dice(1)
    table.attack("o.antipersonnel", "t")
    assert table.state("t") == "destroyed"
    assert table.events(Event.ANTIPERSONNEL_ATTACKS) == 1
    assert table.events(Event.POSTS_DESTROYED, "blue") == (code == "CP")


def test_each_ogre_has_one_antipersonnel_attack_on_a_group_in_a_step():
    table = position("o:MK-III@1 p:MK-I@1", "a+b+c:INF@2 d:INF@2")
    table.dice(3, 1)
    table.attack("o.antipersonnel*3", "a")
    assert table.state("a") == "destroyed"
    with table.refuses(Fault.CANNOT_HARM):
        table.attack("o.antipersonnel", "b")
    for shooter, target in [("p.antipersonnel", "b"), ("o.antipersonnel", "d"), ("o.main", "b")]:
        table.dice(1, 1)
        table.attack(shooter, target)


def test_antipersonnel_guns_pool_with_other_weapons():
    table = position("o:MK-III@1 u:LT@1", "a+b+c:INF@2")
    table.dice(1)
    table.attack("o.antipersonnel o.secondary u", "a")
    assert "6:3 is 2-1" in table.told[0]


@pytest.mark.parametrize(("shooters", "spills"), [("o.antipersonnel*4", 1), ("o.main", 2)])
def test_antipersonnel_guns_alone_spill_only_on_what_they_can_harm(shooters, spills):
    table = position("o:MK-III@1", "a:INF@2 b:INF@2 t:LGEV@2")
    table.attack(shooters, "a")
    assert table.events(Event.SPILLOVER_ATTACKS) == spills


def test_a_tread_attack_spills_over_but_not_on_an_ogre():
    table = position("u:HWZ@1", "o:MK-I@3 p:MK-I@3 t:LT@3")
    table.dice(1, 6)
    table.attack("u", "o.treads")
    assert (table.events(Event.SPILLOVER_ATTACKS), table.state("t")) == (1, "disabled")


def test_an_ogre_with_no_treads_still_fires_and_dies_with_its_last_weapon():
    table = position("o:MK-I@1", "u:HVY@2")
    table.leave("o", treads=0, antipersonnel=0)
    table.dice(1)
    table.attack("o.main", "u")
    table.begin(Step.FIRE, "blue")
    table.dice(6)
    table.attack("u", "o.main")
    assert table.told[-1] == "o is destroyed"


def test_a_disarmed_ogre_dies_with_its_last_tread():
    table = position("u:HVY@1", "o:MK-IV@2")
    table.leave("o", treads=2, main=0, secondary=0, antipersonnel=0, magazine=0)
    table.dice(6)
    table.attack("u", "o.treads")
    assert (table.state("o"), table.events(Event.TREADS_LOST, "blue")) == ("destroyed", 2)


def test_an_ogre_with_no_treads_dies_by_firing_its_last_missile():
    table = position("o:MK-III@1", "t:SP@2")
    table.leave("o", treads=0, main=0, secondary=0, antipersonnel=0, external=1)
    table.attack("o.external", "t")
    assert (table.state("o"), table.unit("t").stock) == ("destroyed", 48)


def test_a_disarmed_ogre_can_be_driven_through():
    table = position("u:LT@1", "o:MK-I@2", step=Step.MOVEMENT)
    assert not table.can_move("u", 2, 3)
    table.leave("o", main=0, antipersonnel=0)
    assert table.can_move("u", 2, 3)


@pytest.mark.parametrize(
    ("shooter", "part", "hits"),
    [("HWZ", "antipersonnel", 1), ("HVY", "antipersonnel", F(2, 3)), ("HVY", "treads", F(1, 6))],
)
def test_a_ninja_takes_one_off_the_die_but_automatic_results_stand(shooter, part, hits):
    table = position(f"u:{shooter}@1", "o:NINJA@2")
    target = f"o.{part}"
    before = table.parts(target)
    chances = table.chances(lambda: table.attack("u", target), lambda: table.parts(target) < before)
    assert chances[True] == hits


def test_the_log_shows_a_ninjas_stealth():
    table = position("u:HVY@1", "o:NINJA@2")
    table.dice(5)
    table.attack("u", "o.main")
    assert table.told == [
        "u (0101) at o main battery in 0201: 4:4 is 1-1, rolls 5 less 1, D, which an Ogre ignores"
    ]


@pytest.mark.parametrize("shooters", ["o.main u", "u o.main", "o.main p.main"])
def test_a_ninja_pools_only_with_itself(shooters):
    table = position("o:NINJA@1 p:NINJA@1 u:HVY@1", "t:HVY@2")
    with table.refuses(Fault.CANNOT_POOL):
        table.attack(shooters, "t")
    table.attack("o.main o.secondary", "t")


def test_a_vulcans_arm_is_a_target_but_no_weapon():
    table = position("u:LT@1", "o:VULCAN@2")
    table.dice(5)
    table.attack("u", "o.arm")
    assert table.told[-1] == "o loses 1 arm, 1 left"
    table.begin(Step.FIRE, "blue")
    order = table.order(Verb.ATTACK, "o", "u")
    order.weapons[0] = Weapon.ARM
    with table.refuses(Fault.CANNOT_FIRE):
        table.apply_order(order)


@pytest.mark.parametrize("code", ["MK-III", "SHVY"])
@pytest.mark.parametrize(
    ("ground", "hexes"), [(".", 3), ("f", 3), ("r", 3), ("T", 1), ("s", 1), ("~", 1), ("O", 0)]
)
def test_how_far_an_ogre_goes_over_ridges_and_streams(code, ground, hexes):
    board = {"ridges": ["0201-0301"], "streams": ["0301-0401"]} if ground in ".fr" else {}
    table = position(f"o:{code}@1", "foe:INF@7", f".{ground * 5}.", Step.MOVEMENT, board=board)
    assert sum(table.can_move("o", *range(2, end + 1)) for end in range(2, 7)) == hexes


def test_an_ogre_can_stick_in_a_swamp():
    table = position("o:MK-III@1", "foe:INF@4", ".s..", Step.MOVEMENT)
    table.move("o", 2)
    assert table.chances(table.play, lambda: table.state("o")) == {"stuck": F(1, 3), "ok": F(2, 3)}
