"""Units of a scenario's own design, starting damage, and allies."""

import pytest

from simcore.constants.codes import Ending
from simcore.ogre.state.codes import Step
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from tests.simcore.ogre.addons.positions import firing, happenings, level, moving, value

GUNSHIP = {"based_on": "heavy-tank", "secondary": 2, "missiles": 1}
ALLIED = {"green": {"ally": "red", "place": {"f": {"unit": "heavy-tank", "hex": "0201"}}}}


def custom(unit, blue, red="u:own@1", **keys):
    return firing(red, blue, units={"own": unit}, **keys)


def test_a_vehicle_fires_each_of_its_weapons_once_at_its_own_range():
    table = custom(GUNSHIP, "b:RX@3 far:RX@6")
    table.attack("u u.secondary", "b")
    table.attack("u.secondary", "b")
    assert table.unit("b").stock == 60 - 2 * (4 + 3 + 3)
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("u.secondary", "b")
    table.attack("u.external", "far")
    assert table.unit("far").stock == 48


def test_its_missiles_run_out_and_its_guns_do_not():
    table = custom(GUNSHIP, "b:RX@3 far:INF@30")
    table.attack("u u.external", "b")
    table.play_to(Step.FIRE, "red")
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("u.external", "b")
    table.attack("u", "b")
    assert (table.state("u"), table.unit("b").stock) == ("ok", 32)


def test_it_is_hit_as_one_vehicle_and_then_fires_nothing():
    table = custom(GUNSHIP, "t:HVY@2")
    table.begin(Step.FIRE, "blue")
    with table.refuses(Fault.BAD_PART):
        table.attack("t", "u.secondary")
    table.dice(3)
    table.attack("t", "u")
    table.begin(Step.FIRE, "red")
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("u.secondary", "t")


def test_a_weapon_fires_only_at_its_targets_and_spills_on_no_others():
    table = custom({"based_on": "howitzer", "targets": ["infantry"]}, "a:INF@3 b:INF@3 t:LT@3")
    with table.refuses(Fault.CANNOT_HARM):
        table.attack("u", "t")
    table.dice(6, 6, 6)
    table.attack("u", "a")
    assert [table.state(name) for name in "abt"] == ["destroyed", "destroyed", "ok"]


def test_each_weapon_has_its_own_limit():
    table = custom(GUNSHIP | {"parts": {"missiles": {"targets": ["ogre"]}}}, "t:LT@2 o:MK-I@3")
    with table.refuses(Fault.CANNOT_HARM):
        table.attack("u u.external", "t")
    table.dice(5)
    table.attack("u.external", "o.treads")
    assert table.parts("o.treads") == 12


@pytest.mark.parametrize(("die", "state"), [(4, "ok"), (5, "destroyed")])
def test_a_unit_that_ignores_d_results_falls_only_to_an_x(die, state):
    table = custom({"based_on": "heavy-tank", "ignores_d": True}, "t:HVY@2")
    table.begin(Step.FIRE, "blue")
    table.dice(die)
    table.attack("t", "u")
    assert table.state("u") == state


def test_so_too_in_an_overrun():
    table = custom({"based_on": "heavy-tank", "ignores_d": True}, "t:HVY@2")
    table.begin(Step.MOVEMENT)
    table.dice(4, 4)
    table.move("u", 2)
    assert (table.state("u"), table.state("t")) == ("ok", "destroyed")


def test_an_ogre_may_start_damaged_and_nobody_scores_that():
    ogre = {"unit": "mark-iii", "hex": "0101", "lost": {"treads": 15, "main": 1, "missiles": 2}}
    victory = [{"name": str(vp), "when": f"lost_vp(red) == {vp}"} for vp in (0, 4)]
    keys = {"sides": {"red": {"place": {"o": ogre}}}, "victory": [*victory, {"name": "other"}]}
    table = moving("", "t:HVY@3", **keys)
    assert [table.parts(f"o.{part}") for part in ("treads", "main", "external")] == [30, 0, 0]
    assert (table.unit("o").pace.points, level(table)) == (2, "0")
    table.begin(Step.FIRE, "blue")
    table.dice(5)
    table.attack("t", "o.treads")
    assert (level(table), value(table, "o.damage")) == ("4", 4)


def test_allies_pass_through_each_other_and_cannot_fire_at_each_other():
    table = moving("t:HVY@1", "far:INF@30", sides=ALLIED)
    table.move("t", 2, 3)
    table.move("t", 2)
    assert table.events(Event.OVERRUNS) == 0
    table.begin(Step.FIRE)
    with table.refuses(Fault.BAD_TARGET):
        table.attack("t", "f")


def test_allies_defend_a_hex_together_in_order_of_play():
    table = moving("t:HVY@1", "e:HVY@3", sides=ALLIED)
    table.move("t", 2)
    table.begin(Step.MOVEMENT, "blue")
    table.dice(1, 6)
    table.move("e", 2)
    assert [event["shots"][0]["unit"] for event in happenings(table, "attack")] == ["f", "t"]


def test_play_ends_when_only_allies_are_left():
    table = firing("t:HVY@1", "e:CP@3", sides=ALLIED)
    table.attack("t", "e")
    table.play()
    assert table.game.ending == Ending.FINISHED


def test_an_ally_that_can_move_saves_a_stuck_vehicle_from_capture():
    keys = {"rules": {"capture_stuck": True, "turn_limit": 1}, "sides": ALLIED}
    table = moving("t:HVY@1", "e:HVY@30", **keys)
    table.unit("t").stuck = True
    table.play_to(Step.OVER)
    assert table.state("t") == "stuck"
