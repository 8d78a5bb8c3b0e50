"""When play stops."""

from simcore.compiled import kernel
from simcore.rules.facts import holds, tally_for
from simcore.rules.goals import has_destroyed_all, is_open
from simcore.state.codes import Ending, Step
from simcore.state.frame import Frame
from simcore.state.game import Game
from simcore.state.setup import Setup


@kernel
def _is_decided(setup: Setup, game: Game) -> bool:
    """A side left alone plays on until its goals are met or out of reach."""
    standing, survivor = 0, 0
    for side in range(setup.side_count):
        if game.sides[side].strength > 0:
            standing, survivor = standing + 1, side
    if standing != 1:
        return standing == 0
    for k in range(setup.sides[survivor].goal_count):
        if is_open(setup, game, survivor, setup.sides[survivor].goals[k]):
            return False
    return True


@kernel
def _finish(game: Game, ending: int) -> None:
    game.ending, game.step = ending, Step.OVER


@kernel
def check_sudden_end(setup: Setup, frame: Frame) -> None:
    """The scenario's own conditions end play the moment that they hold."""
    game = frame.game
    if setup.end.length > 0:
        tally_for(setup, game, setup.end, frame.facts)
        if holds(setup.end, frame.facts, frame.stack):
            _finish(game, Ending.FINISHED)
    for side in range(setup.side_count if setup.rules.end_at_goal else 0):
        if has_destroyed_all(setup, game, side):
            _finish(game, Ending.FINISHED)


@kernel
def check_end(setup: Setup, frame: Frame) -> None:
    """After each step."""
    check_sudden_end(setup, frame)
    if frame.game.step != Step.OVER and _is_decided(setup, frame.game):
        _finish(frame.game, Ending.FINISHED)


@kernel
def check_limits(setup: Setup, game: Game) -> None:
    """After each full turn: a game that goes nowhere is stalled, and a long one capped."""
    if game.turn - game.last_action >= setup.rules.stall_turns:
        _finish(game, Ending.STALLED)
    elif game.turn >= setup.rules.turn_limit:
        _finish(game, Ending.CAPPED)
