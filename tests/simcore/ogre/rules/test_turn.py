"""The sequence of play, the second move and recovery."""

from fractions import Fraction as F

import pytest

from simcore.ogre.state.codes import Disabled, Step
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from tests.table import SCRIPTED, Table


def position(red, blue="foe:INF@9", grid=".........", **keys):
    return Table(red, blue, grid=grid, players=SCRIPTED, **keys)


def test_the_sides_take_their_steps_in_turn():
    table = position("u:GEV@1", first="blue", set_up=False)
    seen = []
    for _ in range(9):
        table.play()
        seen.append((table.game.turn, table.sides[table.game.side], Step(table.game.step)))
    steps = [Step.RECOVERY, Step.MOVEMENT, Step.FIRE, Step.SECOND_MOVE]
    first_turn = [(1, side, step) for side in ("blue", "red") for step in steps]
    assert seen == [*first_turn, (2, "blue", Step.RECOVERY)]


def test_a_gev_moves_fires_and_moves_again_on_its_second_figure():
    table = position("u:GEV@1", "foe:HVY@4")
    table.move("u", 2)
    table.play_to(Step.FIRE)
    table.dice(1)
    table.attack("u", "foe")
    table.play_to(Step.SECOND_MOVE)
    with table.refuses(Fault.TOO_FAR):  # the three points that it saved are lost
        table.move("u", 1, 2, 1, 2)
    table.move("u", 1)
    table.move("u", 2, 1)
    assert (table.events(Event.UNIT_MOVES), table.events(Event.SECOND_MOVES)) == (3, 1)
    assert table.log[-2:] == ["Turn 1, red: second move", "u: 0101 > 0201 > 0101"]


@pytest.mark.parametrize("code", ["INF", "HVY", "LT"])
def test_only_hover_units_have_a_second_move(code):
    table = position(f"u:{code}@1", board={"roads": ["0101 0201"]})
    table.play_to(Step.SECOND_MOVE)
    with table.refuses(Fault.TOO_FAR):
        table.move("u", 2)


@pytest.mark.parametrize("ground", "Tfsr")
@pytest.mark.parametrize("roads", [[], ["0101 0201"]])
def test_rough_ground_entered_off_the_road_costs_the_second_move(ground, roads):
    table = position("u:GEV@1", grid=f".{ground}.......", board={"roads": roads})
    table.move("u", 2)
    table.dice(6)
    table.play_to(Step.SECOND_MOVE)
    assert table.can_move("u", 3) == bool(roads)
    table.play_to(Step.MOVEMENT, "red")
    assert table.can_move("u", 3)


def test_the_second_move_has_its_own_hazard_rolls():
    table = position("u:GEV@1", grid=".f.......")
    table.play_to(Step.SECOND_MOVE)
    table.move("u", 2)
    table.dice(1)
    table.play()
    assert table.log[-2:] == ["u rolls 1 for the terrain in 0201: fails", "u is disabled"]


def test_a_unit_that_fails_its_hazard_roll_cannot_fire_that_turn():
    table = position("u:LT@1", "foe:INF@3", ".s.")
    table.move("u", 2)
    table.dice(1)
    table.play()
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("u", "foe")


def test_recovery_from_terrain_is_on_three_or_more():
    table = position("u:GEV@1")
    table.disable("u", Disabled.BY_TERRAIN)
    table.begin(Step.RECOVERY)
    assert table.chances(table.play, lambda: table.state("u"))["ok"] == F(2, 3)
    for die, words in ((2, "stays disabled"), (3, "recovers")):
        table.begin(Step.RECOVERY)
        table.dice(die)
        table.play()
        assert table.log[-1] == f"u rolls {die} and {words}"
    assert table.events(Event.RECOVERIES) == 1


def test_a_unit_disabled_in_its_own_turn_is_back_for_its_next():
    table = position("gun:HWZ@1 u:GEV@3", "depot:SP@4 foe:INF@9")
    table.move("u", 4)
    table.play_to(Step.FIRE)
    table.dice(6)
    table.attack("gun", "depot")
    table.play_to(Step.SECOND_MOVE)
    assert table.state("u") == "disabled"
    assert not table.can_move("u", 3)
    table.play_to(Step.MOVEMENT, "red")
    assert table.can_move("u", 3)
    assert table.log[-1] == "u recovers"
    assert (table.events(Event.UNITS_DISABLED), table.events(Event.RECOVERIES)) == (1, 1)
