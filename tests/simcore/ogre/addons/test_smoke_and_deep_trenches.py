"""Engineers' smoke against lasers, and trenches that take three turns to dig."""

import pytest

from simcore.messages.errors import InputError
from simcore.ogre.state.codes import Step, Task, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from tests.simcore.ogre.addons.positions import firing, launch, lines, moving

SMOKE, DEEP = {"smoke": True}, {"deep_trenches": True}


def smoked(red, blue, **keys):
    table = firing(red, blue, rules=SMOKE, **keys)
    table.do(Verb.LAY_SMOKE, "a")
    return table


@pytest.mark.parametrize("laser", ["LTUR", "LTWR"])
@pytest.mark.parametrize("target", ["a", "behind"])
def test_4_02_no_laser_fires_into_smoke_or_through_it(laser, target):
    table = smoked("a:CE@6 behind:LT@2 before:LT@8", f"l:{laser}@20 far:INF@30")
    table.play_to(Step.FIRE, "blue")
    with table.refuses(Fault.NO_SIGHT):
        table.attack("l", target)
    table.attack("l", "before")
    assert table.events(Event.SMOKE_LAID) == table.events(Event.LASER_ATTACKS, "blue") == 1


def test_4_02_it_blinds_a_friendly_laser_in_its_hex_but_no_gun():
    table = smoked("a:CE@5 l:LTWR@5 t:LT@5", "e:LT@7")
    with table.refuses(Fault.NO_SIGHT):
        table.attack("l", "e")
    table.attack("t", "e")


def test_4_02_it_covers_two_enemy_turns():
    table = smoked("a:CE@5", "l:LTWR@20 far:INF@30")
    for _ in range(2):
        table.play_to(Step.FIRE, "blue")
        with table.refuses(Fault.NO_SIGHT):
            table.attack("l", "a")
    table.play_to(Step.FIRE, "blue")
    table.attack("l", "a")
    assert lines(table)[:2] == ["a lays smoke in 0501", "the smoke in 0501 clears"]


def test_4_01_it_takes_the_place_of_an_engineers_attack():
    table = smoked("a:CE@5 b:CE@5 c:INF@5", "e:INF@6")
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("a", "e")
    with table.refuses(Fault.CANNOT_WORK):
        table.do(Verb.LAY_SMOKE, "c")
    table.attack("b", "e")
    with table.refuses(Fault.CANNOT_FIRE):
        table.do(Verb.LAY_SMOKE, "b")


def test_4_01_of_those_in_the_water_only_marines_can_lay_it():
    table = smoked("a:ME@2 b:CE@2", "l:LTWR@4", grid=".~..")
    with table.refuses(Fault.CANNOT_FIRE):
        table.do(Verb.LAY_SMOKE, "b")


def test_4_01_not_from_under_the_water():
    table = moving("a:ME@2 s:SHVY@2", "l:LTWR@4", grid=".~..", rules=SMOKE)
    table.load("a", "s")
    table.begin(Step.FIRE)
    with table.refuses(Fault.CANNOT_FIRE):
        table.do(Verb.LAY_SMOKE, "a")


def test_4_02_it_hides_an_ogres_missile_but_not_a_cruise_missile():
    table = smoked("a:CE@10 o:MK-III@1 c:MCRL@1", "t:HVY@5 l:LTUR@30")
    table.attack("o.external", "t")
    assert table.events(Event.INTERCEPTIONS, "blue") == 0
    table.dice(6, 6, 1)
    launch(table, "c", 9)
    assert table.events(Event.MISSILES_STOPPED, "blue") == 1


def test_smoke_needs_its_switch():
    table = firing("a:CE@5", "l:LTWR@20")
    with table.refuses(Fault.NOT_IN_PLAY):
        table.do(Verb.LAY_SMOKE, "a")


@pytest.mark.parametrize("crews", [["a", "a", "", "a"], ["a b", "c"], ["a b c"]])
def test_5_02_a_deep_trench_takes_three_turns_of_work_in_all(crews):
    table = moving("a:CE@1 b:CE@1 c:CE@1", "far:INF@30", rules=DEEP)
    for crew in crews:
        assert table.events(Event.ENTRENCHMENTS_DUG) == 0
        if crew:
            table.work(crew, Task.ENTRENCH)
        table.play_to(Step.MOVEMENT, "red")
    assert table.events(Event.ENTRENCHMENTS_DUG) == 1
    assert lines(table)[-1] == "0101 has a trench for all its squads"
    with table.refuses(Fault.NOTHING_THERE):
        table.work("a", Task.ENTRENCH)


def test_5_03_it_doubles_every_squad_and_no_vehicle():
    blue = "a+b+c:INF@3 d+e+f:INF@3 t:HVY@3 hole:TRENCH@3"
    table = firing("g:HWZ@1 h:HWZ@1", blue, rules=DEEP)
    table.dice(*[1] * 6)
    table.attack("g", "d")
    table.attack("h", "t")
    assert [event["defense"] for event in table.happened if event["event"] == "attack"] == [6, 3]


def test_5_03_it_is_only_for_clear_ground():
    table = moving("a:CE@1", "far:INF@3", grid="f..", rules=DEEP)
    with table.refuses(Fault.NOTHING_THERE):
        table.work("a", Task.ENTRENCH)
    with pytest.raises(InputError, match="cannot stand in forest"):
        moving("a:CE@1 hole:TRENCH@1", "far:INF@3", grid="f..", rules=DEEP)


def test_5_04_one_that_is_bought_costs_an_infantry_point():
    side = {"setup": "columns 2-9", "budget": {"infantry": 5}}
    side |= {"force": {"entrenchment": 2}, "fill": {"infantry": 1}}
    table = moving("t:LT@1", "", sides={"blue": side}, rules=DEEP, set_up=False)
    assert table.case.sides[1].purchase.counts == {"entrenchment": 2, "infantry": 3}
