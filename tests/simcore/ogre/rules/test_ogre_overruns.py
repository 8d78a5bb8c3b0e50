"""Ogres, superheavies, command posts and lasers in overruns."""

import pytest

from simcore.ogre.state.codes import Step, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from tests.table import PASS, SCRIPTED, Table


def position(red, blue, grid=".........", **keys):
    return Table(red, blue, grid=grid, players=SCRIPTED, **keys)


def shoot(table, shooters, target):
    return table.order(Verb.ATTACK, shooters, target)


def ram(table, rammer, victim):
    return table.order(Verb.RAM, rammer, victim)


@pytest.mark.parametrize(
    ("code", "weapon", "strength"),
    [
        ("MK-VI", "t.main", 8),
        ("MK-VI", "t.secondary", 6),
        ("MK-VI", "t.antipersonnel", 2),
        ("MK-VI", "t.external", 12),
        ("MK-VI", "t.rack", 12),
        ("SHVY", "t*2", 6),
        ("SHVY", "t.antipersonnel", 2),
        ("CP", "t", 1),
        ("LTUR", "t", 4),
    ],
)
def test_the_strength_of_a_weapon_in_an_overrun(code, weapon, strength):
    table = position("u:INF@1", f"t:{code}@2")
    table.script("blue", shoot(table, weapon, "u"))
    table.dice(6)
    table.move("u", 2)
    assert f"at u in 0201: {strength}:1 is" in table.told[2]
    assert table.state("u") == "destroyed"


def test_a_disabled_superheavys_antipersonnel_guns_are_doubled_and_halved():
    table = position("u:INF@1", "t:SHVY@2")
    table.disable("t")
    table.script("blue", shoot(table, "t.antipersonnel*2", "u"))
    table.dice(6)
    table.move("u", 2)
    assert table.told[2] == "t 2 AP guns (0201) at u in 0201: 2:1 is 2-1, rolls 6, X"


def test_a_d_still_does_nothing_to_an_ogres_weapon():
    table = position("o:MK-III@1", "t:HVY@2")
    table.script("blue", shoot(table, "t", "o.main"), PASS)
    table.dice(4, 6)
    table.move("o", 2)
    assert (table.parts("o.main"), table.events(Event.WEAPON_ATTACKS, "blue")) == (1, 1)


@pytest.mark.parametrize(
    ("part", "attacking", "defending"),
    [("main", "4:4 is 1-1", "4:8 is 1-2"), ("treads", "needs 5", "needs 6")],
)
def test_a_town_shelters_only_an_ogre_that_defends(part, attacking, defending):
    table = position("o:MK-III@1", "t:HVY@2", ".T")
    table.script("blue", shoot(table, "t", f"o.{part}"), PASS)
    table.move("o", 2)
    assert attacking in table.told[2]
    table = position("t:HVY@1", "o:MK-III@2", ".T")
    table.script("blue", shoot(table, "o.secondary", "t"), PASS)
    table.script("red", shoot(table, "t", f"o.{part}"), PASS)
    table.dice(1)
    table.move("t", 2)
    assert defending in table.told[3]


@pytest.mark.parametrize(("code", "lost"), [("INF", 2), ("LT", 0)])
def test_only_infantry_sees_through_a_ninjas_stealth(code, lost):
    table = position("o:NINJA@1", f"t:{code}@2")
    table.dice(5, 6)
    table.move("o", 2)
    assert table.events(Event.TREADS_LOST) == lost


def test_an_ogre_rams_at_the_end_of_its_first_round_for_no_movement():
    table = position("o:MK-III@1", "t:HVY@2")
    table.script("red", shoot(table, "o.secondary", "t"), ram(table, "o", "t"))
    table.dice(1, 1, 4)
    table.move("o", 2)
    assert table.told[-4:] == [
        "o rams t in 0201",
        "t rolls 4, X",
        "t is destroyed",
        "o loses 2 of its treads, 43 left",
    ]
    assert table.events(Event.RAMS) == 1
    assert table.can_move("o", 3, 4)


@pytest.mark.parametrize(
    ("script", "fault"),
    [
        (["ram t", "ram v"], Fault.CANNOT_RAM),
        (["ram a"], Fault.CANNOT_RAM),
        (["fire t", "pass", "ram t"], Fault.CANNOT_RAM),
        (["ram t", "fire v"], Fault.WRONG_STEP),
    ],
)
def test_one_ram_comes_last_in_the_first_round_and_spares_infantry(script, fault):
    table = position("o:MK-III@1", "t:HVY@2 v:HVY@2 a:INF@2")
    orders = {
        "ram": lambda target: ram(table, "o", target),
        "fire": lambda target: shoot(table, "o.secondary", target),
        "pass": lambda: PASS,
    }
    table.script("red", *(orders[verb](*rest) for verb, *rest in map(str.split, script)))
    table.dice(*[1] * 8)
    with table.refuses(fault):
        table.move("o", 2)


def test_a_defending_vehicle_may_ram_an_ogre_but_no_other_vehicle():
    table = position("o:MK-III@1", "t:HVY@2")
    table.script("blue", ram(table, "t", "o"))
    table.move("o", 2)
    assert (table.parts("o.treads"), table.state("t")) == (43, "destroyed")
    assert table.events(Event.RAMS, "blue") == 1
    table = position("u:LT@1", "t:GEV@2")
    table.script("blue", ram(table, "t", "u"))
    with table.refuses(Fault.CANNOT_RAM):
        table.move("u", 2)


def test_the_limit_of_two_rams_holds_across_overruns():
    table = position("o:MK-IV@1", "x:TK@2 y:TK@3 z:TK@4")
    table.script("red", *(ram(table, "o", truck) for truck in "xyz"))
    table.dice(6, 6)
    table.move("o", 2)
    table.move("o", 3)
    with table.refuses(Fault.CANNOT_RAM):
        table.move("o", 4)


@pytest.mark.parametrize(("guns", "rounds"), [(0, 2), (1, 3)])
def test_an_ogre_that_cannot_answer_endures_two_more_rounds(guns, rounds):
    table = position("o:MK-I@1", "t:HVY@2")
    table.leave("o", main=guns)
    table.script("blue", *[shoot(table, "t", "o.main"), PASS] * guns)
    table.dice(*[6] * guns, 1, 1)
    table.move("o", 2)
    assert sum(line.startswith("t (0201) at o") for line in table.told) == rounds
    assert table.told[-1] == "o leaves the fight, and stays in 0201"
    assert (table.events(Event.OGRE_WITHDRAWALS), table.where("t")) == (1, "0201")


def test_guns_that_fired_in_an_overrun_fire_again_but_racks_do_not():
    table = position("o:MK-IV@1", "t:TK@2 v:TK@2 far:SP@3")
    table.script("red", shoot(table, "o.rack*2", "t"), shoot(table, "o.main", "v"))
    table.move("o", 2)
    table.begin(Step.FIRE)
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("o.rack*2", "far")
    table.attack("o.rack o.main", "far")


def test_a_rack_does_not_fire_in_a_second_round():
    table = position("o:NINJA@1", "t:TK@2 v:TK@2")
    table.script("red", shoot(table, "o.rack", "t"), PASS, shoot(table, "o.rack", "v"))
    with table.refuses(Fault.CANNOT_FIRE):
        table.move("o", 2)


def test_antipersonnel_guns_have_one_attack_on_a_squad_in_each_round():
    table = position("o:MK-I@1", "a:INF@2")
    spray = shoot(table, "o.antipersonnel", "a")
    table.script("red", spray, PASS, spray, spray)
    table.dice(1, 1, 1, 1)
    with table.refuses(Fault.CANNOT_HARM):
        table.move("o", 2)
    assert table.events(Event.ANTIPERSONNEL_ATTACKS) == 2


def test_an_ogre_has_two_rounds_and_then_one_ram_at_a_building():
    table = position("o:MK-I@1", "t:SP@2")
    gun = shoot(table, "o.main", "t")
    table.script("red", gun, PASS, gun, ram(table, "o", "t"), PASS)
    table.dice(3, 4)
    table.move("o", 2)
    assert (table.unit("t").stock, table.parts("o.treads")) == (60 - 16 - 16 - 7, 13)
    assert (table.events(Event.BUILDING_ATTACKS), table.events(Event.RAMS)) == (2, 1)


def test_a_command_post_can_be_driven_through_but_fights_if_overrun():
    table = position("u:LT@1", "t:CP@2")
    assert table.can_move("u", 2, 3)
    table.dice(4, 1)
    table.move("u", 2)
    assert table.told[2] == "t (0201) at u in 0201: 1:2 is 1-2, rolls 4, no effect"
    assert table.events(Event.POSTS_DESTROYED, "blue") == 1


def test_a_laser_defends_itself_until_it_is_silenced():
    table = position("u:LT@1", "t:LTUR@2")
    table.dice(1, 1)
    table.move("u", 2)
    assert table.told[2:] == [
        "t (0201) at u in 0201: 4:2 is 2-1, rolls 1, no effect",
        "u (0201) at t: 8 SP, 12 left",
        "t (0201) at u in 0201: 4:2 is 2-1, rolls 1, no effect",
        "u (0201) at t: 8 SP, 4 left",
        "u (0201) at t: 8 SP, 0 left",
        "t is destroyed",
    ]
    assert table.events(Event.LASER_ATTACKS, "blue") == 2
