"""The checks on every order, and what a policy's author is told."""

import dataclasses
import re
from pathlib import Path

import pytest

from simcore.constants.limits import NOBODY
from simcore.jit import kernel
from simcore.messages.errors import IllegalOrderError
from simcore.ogre.rules.orders import order_task
from simcore.ogre.state.codes import Step, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import REASONS, Fault
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState
from tests.table import SCRIPTED, Table


@kernel
def drop_nothing(setup: Setup, game: Game, mind: AgentState) -> bool:
    return order_task(mind.order, Verb.DROP, 0, NOBODY)


@kernel
def regroup_for_ever(setup: Setup, game: Game, mind: AgentState) -> bool:
    return order_task(mind.order, Verb.REGROUP, 0, NOBODY)


@kernel
def bog_the_enemy(setup: Setup, game: Game, mind: AgentState) -> bool:
    game.units[1].stuck = True
    return False


def playing(decision, function, **keys):
    decisions = {**SCRIPTED.decisions, decision: function}
    rogue = dataclasses.replace(SCRIPTED, name="rogue", decisions=decisions)
    return Table("u:INF@1", "foe:HVY@5", players=[rogue, SCRIPTED], **keys)


@pytest.mark.parametrize(
    ("step", "order", "fault"),
    [
        (Step.FIRE, (Verb.MOVE, "u", None, [2]), Fault.WRONG_STEP),
        (Step.FIRE, (Verb.REGROUP, "a"), Fault.WRONG_STEP),
        (Step.MOVEMENT, (Verb.ATTACK, "u", "foe"), Fault.WRONG_STEP),
        (Step.MOVEMENT, (99, "u"), Fault.WRONG_STEP),
        (Step.SECOND_MOVE, (Verb.REGROUP, "a"), Fault.WRONG_STEP),
        (Step.SECOND_MOVE, (Verb.RELOAD, "a", "p"), Fault.WRONG_STEP),
        (Step.SECOND_MOVE, (Verb.PICK_UP, "a", "p"), Fault.WRONG_STEP),
        (Step.MOVEMENT, (Verb.MOVE, "", None, [2]), Fault.BAD_COUNT),
        (Step.MOVEMENT, (Verb.MOVE, "u"), Fault.BAD_COUNT),
        (Step.MOVEMENT, (Verb.RELOAD, "a b", "p"), Fault.BAD_COUNT),
        (Step.MOVEMENT, (Verb.MOVE, "foe", None, [4]), Fault.NOT_OWN_UNIT),
        (Step.MOVEMENT, (Verb.MOVE, "p", None, [1]), Fault.NOT_OWN_UNIT),
        (Step.FIRE, (Verb.ATTACK, "u u", "foe"), Fault.NAMED_TWICE),
        (Step.MOVEMENT, (Verb.MOVE, "b", None, [1]), Fault.NOT_A_COUNTER),
        (Step.MOVEMENT, (Verb.MOVE, "u a", None, [2]), Fault.NOT_TOGETHER),
        (Step.MOVEMENT, (Verb.MOVE, "u", None, [4]), Fault.NOT_ADJACENT),
    ],
)
def test_a_malformed_or_untimely_order_is_refused(step, order, fault):
    table = Table("u:GEV@1 a+b:INF@2 p:PACK@2", "foe:HVY@3", players=SCRIPTED)
    table.begin(step)
    with table.refuses(fault):
        table.apply_order(table.order(*order))


def test_only_groups_and_packs_are_arranged_before_play():
    table = Table("u:GEV@1", "foe:HVY@3", players=SCRIPTED, set_up=False)
    table.script("red", table.order(Verb.MOVE, "u", path=[2]))
    with table.refuses(Fault.WRONG_STEP):
        table.play()


def test_an_illegal_order_names_the_policy_the_game_and_the_order():
    with pytest.raises(IllegalOrderError) as caught:
        playing("fire", drop_nothing).engine.play(seed=7, first=3, games=2)
    assert str(caught.value) == (
        "policy 'rogue', playing red in game 3 of seed 7, turn 1: "
        "`fire` ordered DROP u: there is no usable friendly pack there"
    )


def test_an_illegal_move_is_told_with_its_path():
    table = Table("u:INF@1", "foe:HVY@9", players=SCRIPTED)
    table.script("red", table.order(Verb.MOVE, "u", path=[2, 3, 4]))
    with table.refuses(Fault.TOO_FAR) as caught:
        table.play()
    assert "`move` ordered MOVE u > 0201 > 0301 > 0401" in str(caught.value)


def test_a_kernel_that_serves_several_decisions_is_named_for_the_one_at_fault():
    table = Table("u:LT@1", "foe:LT@2", players=SCRIPTED)
    table.script("blue", table.order(Verb.ATTACK, "foe", "foe"))
    with table.refuses(Fault.BAD_TARGET) as caught:
        table.move("u", 2)
    assert "playing blue" in str(caught.value)
    assert "`overrun_fire` ordered ATTACK foe at foe" in str(caught.value)


@pytest.mark.parametrize("decision", ["muster", "move"])
def test_a_policy_that_never_ends_its_step_is_stopped(decision):
    table = playing(decision, regroup_for_ever, set_up=False)
    with table.refuses(Fault.ENDLESS):
        table.play(3)


@pytest.mark.parametrize("decision", ["muster", "move", "fire"])
def test_a_policy_that_writes_to_the_position_is_caught(decision):
    table = playing(decision, bog_the_enemy, set_up=False)
    with table.refuses(Fault.WROTE_TO_GAME) as caught:
        table.play(4)
    assert f"in `{decision}`" in str(caught.value)


def test_every_fault_has_a_reason():
    assert set(REASONS) == set(Fault) - {Fault.NONE}


@pytest.mark.parametrize("codes", [Fault, Event])
def test_no_fault_or_event_is_without_a_test(codes):
    folders = [Path(__file__).parent.with_name(name) for name in ("rules", "addons")]
    text = "".join(path.read_text() for folder in folders for path in folder.glob("test_*.py"))
    assert set(re.findall(rf"\b{codes.__name__}\.([A-Z_]+)\b", text)) == set(codes.__members__)
