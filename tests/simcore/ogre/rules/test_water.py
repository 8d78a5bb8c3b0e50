"""Submerged units and marines."""

import pytest

from simcore.ogre.state.codes import Step, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from tests.table import SCRIPTED, Table

BRIDGE = {"roads": ["0101 0201 0301"]}


def position(red, blue, grid=".~~~~.", step=Step.MOVEMENT, **keys):
    table = Table(red, blue, grid=grid, players=SCRIPTED, **keys)
    table.begin(step)
    return table


@pytest.mark.parametrize(("code", "weapon"), [("MK-III", "u.external"), ("SHVY", "u")])
def test_a_unit_that_dives_cannot_attack(code, weapon):
    table = position(f"u:{code}@1", "t:GEV@4")
    table.move("u", 2)
    assert (table.events(Event.DIVES), table.events(Event.WATER_ENTRIES)) == (1, 1)
    table.begin(Step.FIRE)
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack(weapon, "t")


def test_an_ogre_on_a_bridge_is_not_submerged():
    table = position("o:MK-III@1", "t:HVY@3", ".~.", board=BRIDGE)
    table.move("o", 2)
    table.begin(Step.FIRE)
    table.dice(1)
    table.attack("o.main", "t")
    table.begin(Step.FIRE, "blue")
    table.attack("t", "o.main")
    assert (table.events(Event.DIVES), table.events(Event.ATTACKS_ON_SUBMERGED, "blue")) == (0, 0)


def test_infantry_that_rides_a_superheavy_under_water_cannot_attack():
    table = position("u:SHVY@1 a:INF@1", "t:GEV@3")
    table.load("a", "u")
    table.move("u", 2)
    table.begin(Step.FIRE)
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("a", "t")


def test_infantry_that_rides_a_carrier_over_water_can():
    table = position("u:GEV-PC@2 a:INF@2", "t:GEV@3", step=Step.FIRE)
    table.load("a", "u")
    table.attack("a u", "t")


@pytest.mark.parametrize(
    ("code", "weapon"),
    [("HWZ", "u"), ("MHWZ", "u"), ("MK-III", "u.external"), ("MK-IV", "u.rack"), ("HWTM", "u!")],
)
def test_what_reaches_a_submerged_unit_does_so_at_strength_three(code, weapon):
    table = position(f"u:{code}@1", "t:SHVY@2", step=Step.FIRE)
    table.dice(6)
    table.attack(weapon, "t")
    assert table.told[0].endswith("at t in 0201: 3:5 is 1-2, rolls 6, X")
    assert table.events(Event.ATTACKS_ON_SUBMERGED) == 1


@pytest.mark.parametrize(
    ("code", "weapon"),
    [("MK-III", "u.main"), ("HWT", "u!"), *((c, "u") for c in ("MSL", "MAR", "LAD", "LHWZ"))],
)
def test_nothing_else_reaches_a_submerged_unit(code, weapon):
    table = position(f"u:{code}@1", "o:MK-III@2", step=Step.FIRE)
    with table.refuses(Fault.CANNOT_HARM):
        table.attack(weapon, "o.treads")


def test_a_submerged_superheavy_takes_no_spillover():
    table = position("u:HWZ@1", "t:GEV@2 v:SHVY@2", step=Step.FIRE)
    table.attack("u", "t")
    assert table.events(Event.SPILLOVER_ATTACKS) == 0


@pytest.mark.parametrize("close_combat", ["overrun", "ram"])
@pytest.mark.parametrize(("mover", "other"), [("GEV", "MK-IV"), ("MK-IV", "GEV"), ("MK-IV", "INF")])
def test_units_on_and_under_the_water_pass_each_other(mover, other, close_combat):
    table = position(f"u:{mover}@2", f"t:{other}@3", rules={"close_combat": close_combat})
    assert table.can_move("u", 3, 4)
    table.move("u", 3)
    assert table.told == ["u: 0201 > 0301"]


def test_only_a_submerged_unit_rams_another():
    table = position("o:MK-III@2 u:GEV@2", "t:MK-III@3", rules={"close_combat": "ram"})
    with table.refuses(Fault.CANNOT_RAM):
        table.ram("u", "t", 3)
    table.dice(1, 1)
    table.ram("o", "t", 3)
    assert table.parts("t.treads") == 43


def test_marines_have_two_unanswered_rounds_at_a_submerged_ogre():
    table = position("a+b:MAR@1", "o:MK-III@2")
    table.dice(5, 5)
    table.move("a", 2)
    assert (table.parts("o.treads"), table.left("a b")) == (37, 2)
    assert table.told[-1] == "o leaves the fight, and stays in 0201"
    assert table.events(Event.MARINE_WATER_ATTACKS) == table.events(Event.ATTACKS_ON_SUBMERGED) == 2


@pytest.mark.parametrize("squads", ["m i", "i m"])
def test_a_marine_meets_a_submerged_ogre_whoever_leads_its_group(squads):
    table = position("m:MAR@1 i:INF@1", "o:MK-III@2")
    table.group(squads)
    table.move(squads[0], 2)
    assert table.events(Event.OVERRUNS) == 1


@pytest.mark.parametrize("code", ["MAR", "HWTM", "ME"])
def test_marines_move_and_fire_in_water_as_on_land(code):
    table = position(f"u:{code}@1", "t:GEV@4")
    table.move("u", 2, 3)
    table.begin(Step.FIRE)
    table.attack("u", "t")
    assert table.events(Event.MARINE_WATER_ATTACKS) == 1


@pytest.mark.parametrize("squads", ["m i", "i m"])
def test_a_mixed_group_swims_at_the_pace_of_infantry(squads):
    table = position("m:MAR@1 i:INF@1", "t:GEV@5")
    table.do(Verb.REGROUP, squads)
    assert (table.can_move(squads[0], 2), table.can_move(squads[0], 2, 3)) == (True, False)


@pytest.mark.parametrize(("board", "odds"), [({}, "4:3 is 1-1"), (BRIDGE, "4:2 is 2-1")])
def test_only_the_marines_of_a_group_double_and_only_in_open_water(board, odds):
    table = position("u:HVY@1", "m:MAR@2 i:INF@2", ".~.", Step.FIRE, board=board)
    table.group("m i")
    table.attack("u", "m")
    assert odds in table.told[0]


def test_fire_at_a_submerged_unit_spills_at_half_the_strength_that_reached_it():
    table = Table("u:HWZ@1", "t:SHVY@3 g:LGEV@3", grid="..~.", players=SCRIPTED)
    table.begin(Step.FIRE)
    table.attack("u", "t")
    assert [event["strength"] for event in table.happened if "strength" in event] == [3, 1.5]


def test_marines_in_a_submerged_ogres_hex_overrun_it_once_at_the_start_of_a_move():
    table = Table("a:MAR@1", "o:MK-III@2", grid=".~.", players=SCRIPTED)
    table.move("a", 2)
    with table.refuses(Fault.NOTHING_TO_OVERRUN):
        table.do(Verb.OVERRUN_AGAIN, "a")
    table.play_to(Step.MOVEMENT, "red")
    table.do(Verb.OVERRUN_AGAIN, "a")
    assert table.events(Event.OVERRUNS) == 2
    with table.refuses(Fault.NOTHING_TO_OVERRUN):
        table.do(Verb.OVERRUN_AGAIN, "a")
