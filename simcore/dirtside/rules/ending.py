"""When play stops."""

from simcore.compiled import kernel
from simcore.dirtside.rules.facts import is_met
from simcore.dirtside.rules.units import inches_between
from simcore.dirtside.state.codes import Aim, Category, Step
from simcore.dirtside.state.frame import Frame
from simcore.dirtside.state.game import Game
from simcore.dirtside.state.setup import SIDES, Setup
from simcore.state.codes import Ending
from simcore.state.limits import NOWHERE


@kernel
def must_destroy(setup: Setup, side: int, index: int) -> bool:
    """Whether one of a side's goals names a unit."""
    for k in range(setup.sides[side].goal_count):
        goal = setup.sides[side].goals[k]
        if goal.aim == Aim.DESTROY and goal.subject == index:
            return True
    return False


@kernel
def has_quarry(setup: Setup, game: Game, side: int) -> bool:
    for k in range(setup.sides[side].goal_count):
        goal = setup.sides[side].goals[k]
        if goal.aim == Aim.DESTROY and game.units[goal.subject].alive:
            return True
    return False


@kernel
def _is_decided(setup: Setup, game: Game) -> bool:
    """A side left alone plays on while it has something to destroy."""
    for side in range(SIDES):
        has_foe = game.sides[1 - side].strength > 0 or has_quarry(setup, game, side)
        if game.sides[side].strength > 0 and has_foe:
            return False
    return True


@kernel
def _finish(game: Game, ending: int) -> None:
    game.ending, game.step = ending, Step.OVER


@kernel
def check_end(setup: Setup, frame: Frame) -> None:
    if _is_decided(setup, frame.game) or is_met(setup, frame, setup.end):
        _finish(frame.game, Ending.FINISHED)


@kernel
def _note_progress(setup: Setup, game: Game, side: int) -> None:
    """Coming nearer than ever to its quarry, or with none to any enemy, keeps a game going."""
    own, enemy, is_hunting = setup.sides[side], setup.sides[1 - side], has_quarry(setup, game, side)
    for target in range(enemy.first_unit, enemy.end_unit):
        there = game.units[target].hex
        if there == NOWHERE or (is_hunting and not must_destroy(setup, side, target)):
            continue
        for index in range(own.first_unit, own.end_unit):
            unit = game.units[index]
            if unit.hex != NOWHERE and unit.category <= Category.OGRE:
                inches = inches_between(setup, there, unit.hex)
                if inches < game.sides[side].nearest:
                    game.sides[side].nearest, game.last_action = inches, game.turn


@kernel
def check_limits(setup: Setup, game: Game) -> None:
    """After each turn: a game that goes nowhere is stalled, and a long one capped."""
    for side in range(SIDES):
        _note_progress(setup, game, side)
    if game.turn - game.last_action >= setup.rules.stall_turns:
        _finish(game, Ending.STALLED)
    elif game.turn >= setup.rules.turn_limit:
        _finish(game, Ending.CAPPED)
