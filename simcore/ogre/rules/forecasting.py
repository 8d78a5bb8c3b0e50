"""Opens a forecast on a position, and reads from it what waiting would bring."""

from simcore.constants.codes import Op, Truth
from simcore.constants.limits import NOBODY
from simcore.core.forecast import NO_MOMENT, Forecast, end_moment, first_moment
from simcore.core.programs import Program
from simcore.jit import kernel
from simcore.ogre.rules.detachments import may_be_fielded
from simcore.ogre.rules.facts import fact_of, hidden_in, true_fact
from simcore.ogre.rules.goals import holder_of
from simcore.ogre.state.codes import Aim, Step
from simcore.ogre.state.events import Event
from simcore.ogre.state.frame import SimState
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup


@kernel
def _has_begun_turn(setup: Setup, game: Game, side: int) -> bool:
    """Whether a side has had its recovery step in this turn."""
    seat = (side - game.first_side) % setup.side_count
    playing = (game.side - game.first_side) % setup.side_count
    return seat < playing or (seat == playing and game.step > Step.RECOVERY)


@kernel
def _add_holding(setup: Setup, game: Game, forecast: Forecast, side: int) -> None:
    forecast.holding[side] += 1
    forecast.held[side] += not _has_begun_turn(setup, game, side)


@kernel
def start_clock(setup: Setup, game: Game, forecast: Forecast) -> None:
    """Note the turn, and who is seen to hold what."""
    forecast.turn, forecast.is_last_turn = game.turn, game.end_has_held
    for side in range(setup.side_count):
        forecast.held[side] = game.sides[side].events[Event.TURNS_HELD]
        forecast.holding[side] = 0
        for k in range(setup.sides[side].goal_count if setup.rules.has_clock else 0):
            if holder_of(setup, game, side, setup.sides[side].goals[k]) != NOBODY:
                _add_holding(setup, game, forecast, side)


@kernel
def fix_seen_facts(setup: Setup, game: Game, program: Program, forecast: Forecast) -> None:
    """Give the facts that a program reads their present values, as a player sees them."""
    for k in range(program.length):
        instruction = program.instructions[k]
        if instruction.op == Op.FACT:
            value = fact_of(setup, game, setup.facts[instruction.fact])
            forecast.low[instruction.fact] = forecast.high[instruction.fact] = value


@kernel
def fix_true_facts(setup: Setup, frame: SimState, program: Program) -> None:
    """The same for the frame's own forecast, with face-down counters where they really are."""
    for k in range(program.length):
        instruction = program.instructions[k]
        if instruction.op == Op.FACT:
            value = true_fact(setup, frame, setup.facts[instruction.fact])
            frame.forecast.low[instruction.fact] = frame.forecast.high[instruction.fact] = value


@kernel
def forecast_end(setup: Setup, frame: SimState) -> None:
    """Fill the frame's forecast for `end`, as if no unit ever acted."""
    game = frame.game
    start_clock(setup, game, frame.forecast)
    for side in range(setup.side_count):
        own = setup.sides[side]
        for k in range(own.goal_count if own.camouflaged else 0):
            goal = own.goals[k]
            is_unseen = goal.aim == Aim.HOLD and holder_of(setup, game, side, goal) == NOBODY
            if is_unseen and hidden_in(setup, frame, side, goal.subject) > 0:
                _add_holding(setup, game, frame.forecast, side)
    fix_true_facts(setup, frame, setup.end)


@kernel
def open_forecast(setup: Setup, frame: SimState) -> None:
    """The same, for the victory levels too."""
    forecast_end(setup, frame)
    for level in range(setup.level_count - 1):
        fix_true_facts(setup, frame, setup.levels[level])


@kernel
def turn_limit(setup: Setup, game: Game) -> int:
    """A detachment that arrives at the limit, or after it, has as many turns again."""
    return setup.rules.turn_limit + game.extra_turns


@kernel
def has_last_turn(setup: Setup, forecast: Forecast) -> bool:
    """Whether the scenario's own `end` will come if only time passes."""
    return end_moment(setup.facts, setup.end, forecast, setup.rules.finish_turn) != NO_MOMENT


@kernel
def awaits_arrival(setup: Setup, frame: SimState) -> bool:
    """Whether time alone will make the `when` of some detachment hold."""
    game, forecast = frame.game, frame.forecast
    for number in range(setup.sides[setup.side_count - 1].end_detachment):
        part = setup.detachments[number]
        is_pending = not game.detachments[number].is_due and may_be_fielded(setup, game, number)
        if is_pending and part.trigger.reads_clock:
            fix_true_facts(setup, frame, part.trigger)
            start = 2 * game.turn + 1
            if (
                first_moment(setup.facts, part.trigger, forecast, Truth.ALWAYS, start, 2)
                < NO_MOMENT
            ):
                return True
    return False
