"""When play stops."""

from simcore.constants.codes import Ending
from simcore.constants.limits import MAX_TURNS, NOWHERE
from simcore.core.forecast import (
    LAST_MOMENT,
    NO_MOMENT,
    end_moment,
    level_at,
    level_will_change,
    rewards_speed,
)
from simcore.dirtside.rules.facts import fact_of, is_met, judge
from simcore.dirtside.rules.units import inches_between
from simcore.dirtside.state.codes import Aim, Category, Step
from simcore.dirtside.state.frame import SimState
from simcore.dirtside.state.game import Game
from simcore.dirtside.state.setup import SIDES, Setup
from simcore.jit import kernel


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
def _is_mopped_up(setup: Setup, game: Game) -> bool:
    """Whether at most one side is left, and it has nothing more to destroy."""
    for side in range(SIDES):
        has_foe = game.sides[1 - side].strength > 0 or has_quarry(setup, game, side)
        if game.sides[side].strength > 0 and has_foe:
            return False
    return True


@kernel
def _finish(game: Game, ending: int) -> None:
    game.ending, game.step = ending, Step.OVER


@kernel
def _open_forecast(setup: Setup, frame: SimState) -> None:
    """Fill the frame's forecast as if no unit ever acted again."""
    frame.forecast.turn, frame.forecast.is_last_turn = frame.game.turn, False
    for k in range(setup.fact_count):
        frame.forecast.low[k] = frame.forecast.high[k] = fact_of(setup, frame.game, setup.facts[k])


@kernel
def _has_last_turn(setup: Setup, frame: SimState) -> bool:
    return end_moment(setup.facts, setup.end, frame.forecast, False) != NO_MOMENT


@kernel
def _is_settled(setup: Setup, frame: SimState) -> bool:
    """A side left alone plays on to a last turn, or with none, while it gains by waiting."""
    if not setup.rules.levels_can_drift:
        return True
    _open_forecast(setup, frame)
    if _has_last_turn(setup, frame):
        return False
    present = judge(setup, frame)
    last = level_at(setup.facts, setup.levels, setup.level_count, frame.forecast, LAST_MOMENT)
    for side in range(SIDES):
        ranks = setup.sides[side].ranks
        if frame.game.sides[side].strength > 0 and ranks[last] > ranks[present]:
            is_last = present == setup.level_count - 1
            if is_last or ranks[present] > 0:
                return False
            return rewards_speed(setup.facts, setup.levels[present], frame.forecast)
    return True


@kernel
def check_end(setup: Setup, frame: SimState) -> None:
    is_over = _is_mopped_up(setup, frame.game) and _is_settled(setup, frame)
    if is_over or is_met(setup, frame, setup.end):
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
def _waits_for_clock(setup: Setup, frame: SimState) -> bool:
    """Whether time alone will bring the scenario's end, or another victory level."""
    if frame.game.turn > MAX_TURNS:
        return False
    _open_forecast(setup, frame)
    if _has_last_turn(setup, frame):
        return True
    return level_will_change(setup.facts, setup.levels, setup.level_count, frame.forecast)


@kernel
def check_limits(setup: Setup, frame: SimState) -> None:
    """After each turn, apply the safety nets, unless the game is waiting for the clock."""
    game = frame.game
    for side in range(SIDES):
        _note_progress(setup, game, side)
    is_quiet = game.turn - game.last_action >= setup.rules.stall_turns
    if (is_quiet or game.turn >= setup.rules.turn_limit) and not _waits_for_clock(setup, frame):
        _finish(game, Ending.STALLED if is_quiet else Ending.CAPPED)
