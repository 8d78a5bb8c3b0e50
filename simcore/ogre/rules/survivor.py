"""Whether a game that has no two enemies left to fight must still be played on."""

from simcore.constants.limits import NOBODY
from simcore.core.forecast import (
    Forecast,
    level_at,
    level_will_change,
    possible_levels,
    rewards_speed,
)
from simcore.jit import kernel
from simcore.jit.lanes import first_bit
from simcore.ogre.rules.fact_ranges import is_clock_running, is_on_board, widen_level_facts
from simcore.ogre.rules.facts import count_lasers
from simcore.ogre.rules.forecasting import forecast_end, has_last_turn, open_forecast
from simcore.ogre.rules.goals import is_open
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.state.codes import Step
from simcore.ogre.state.frame import SimState
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup


@kernel
def is_mopped_up(setup: Setup, game: Game) -> bool:
    """Whether at most one team is left, and each of its goals is met or out of reach."""
    standing, hostile = 0, 0
    for side in range(setup.side_count):
        if game.sides[side].strength > 0:
            standing |= 1 << side
            hostile |= setup.sides[side].enemies
    if standing & hostile:
        return False
    for side in range(setup.side_count):
        for k in range(setup.sides[side].goal_count if standing >> side & 1 else 0):
            if is_open(setup, game, side, setup.sides[side].goals[k]):
                return False
    return True


@kernel
def _survivor(setup: Setup, game: Game) -> int:
    """A side that can still fight; failing that, one that has anything in play; or NOBODY."""
    found = NOBODY
    for side in range(setup.side_count):
        if game.sides[side].strength > 0:
            return side
        if found == NOBODY and is_on_board(game, side):
            found = side
    return found


@kernel
def _faces_lasers(setup: Setup, game: Game, side: int) -> bool:
    for other in range(setup.side_count):
        if is_enemy(setup, side, other) and count_lasers(setup, game, other) > 0:
            return True
    return False


@kernel
def _has_better(setup: Setup, side: int, possible: int, present: int) -> bool:
    """Whether one of the levels that have a bit in `possible` is better for a side."""
    ranks = setup.sides[side].ranks
    for level in range(setup.level_count):
        if possible >> level & 1 and ranks[level] > ranks[present]:
            return True
    return False


@kernel
def _would_lose_to_clock(setup: Setup, frame: SimState, side: int, present: int) -> bool:
    """Whether the turn is ending, and a side's level would be lower in the next."""
    game, ranks = frame.game, setup.sides[side].ranks
    is_last_seat = (game.side + 1) % setup.side_count == game.first_side
    if not is_last_seat or game.step != Step.SECOND_MOVE:
        return False
    next_turn = 2 * game.turn + 1
    later = level_at(setup.facts, setup.levels, setup.level_count, frame.forecast, next_turn)
    return ranks[later] < ranks[present]


@kernel
def _was_outrun(setup: Setup, forecast: Forecast, side: int, present: int) -> bool:
    """Whether the level is one that a side's enemy has reached in time, and cannot now keep."""
    is_last = present == setup.level_count - 1
    if is_last or not setup.rules.levels_read_clock or setup.sides[side].ranks[present] > 0:
        return False
    return rewards_speed(setup.facts, setup.levels[present], forecast)


@kernel
def is_settled(setup: Setup, frame: SimState, is_idle: bool) -> bool:
    """Whether play may stop, in a position that `is_mopped_up`: see docs/reference/rules.md.

    `is_idle` says that the survivor has stopped playing, or can do nothing more.
    """
    game, forecast, levels = frame.game, frame.forecast, setup.levels
    forecast_end(setup, frame)
    side, is_timed = _survivor(setup, game), has_last_turn(setup, forecast)
    if is_timed and is_clock_running(setup, game):
        return False
    open_forecast(setup, frame)
    present = first_bit(possible_levels(levels, setup.level_count, forecast))
    if not is_timed:
        if side == NOBODY or _would_lose_to_clock(setup, frame, side, present):
            return True
        if is_idle and not level_will_change(setup.facts, levels, setup.level_count, forecast):
            return True
    may_wait = is_timed or not _was_outrun(setup, forecast, side, present)
    open_forecast(setup, frame)
    if not widen_level_facts(setup, game, forecast, may_wait):
        return True
    possible = possible_levels(levels, setup.level_count, forecast)
    can_gain = side != NOBODY and _has_better(setup, side, possible, present)
    if is_timed:
        return is_idle and not can_gain and not setup.rules.levels_read_clock
    return possible == 1 << present if _faces_lasers(setup, game, side) else not can_gain
