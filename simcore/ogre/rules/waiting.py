"""What a scenario's conditions come to if only time passes. Both rule sets use it.

Time is counted in *moments*: 2t is the end of turn t, and 2t + 1 the start of the next.
"""

from simcore.jit import kernel
from simcore.ogre.rules.intervals import truth_of
from simcore.ogre.rules.programs import holds
from simcore.ogre.state.codes import Fact, Op, Truth
from simcore.ogre.state.forecast import Forecast
from simcore.ogre.state.limits import MAX_TURNS
from simcore.ogre.state.programs import FactSpecs, Levels, Program

LAST_MOMENT = 2 * MAX_TURNS + 1
NO_MOMENT = 20 * MAX_TURNS
NO_TURN = NO_MOMENT // 2


@kernel
def clock_fact(forecast: Forecast, fact: int, side: int, moment: int) -> int:
    """The value at some moment of `turns`, `full_turns` or a side's `turns_held`."""
    if fact == Fact.TURNS:
        return (moment + 1) // 2
    if fact == Fact.FULL_TURNS:
        return moment // 2
    return forecast.held[side] + forecast.holding[side] * (moment // 2 - forecast.turn)


@kernel
def _set_clock(
    specs: FactSpecs, program: Program, forecast: Forecast, first: int, last: int
) -> None:
    """Let the clock facts that a program reads range over some moments."""
    for k in range(program.length):
        instruction = program.instructions[k]
        spec = specs[instruction.fact]
        if instruction.op == Op.FACT and spec.is_clock:
            forecast.low[instruction.fact] = clock_fact(forecast, spec.fact, spec.side, first)
            forecast.high[instruction.fact] = clock_fact(forecast, spec.fact, spec.side, last)


@kernel
def first_moment(
    specs: FactSpecs, program: Program, forecast: Forecast, truth: int, first: int, step: int
) -> int:
    """The first moment at which a condition has some `Truth`, or NO_MOMENT.

    The moments tried are `first` and every `step`th after it. Stretches in which the condition
    cannot have that truth are passed over whole.
    """
    moment, ahead = first, (LAST_MOMENT - first) // step
    while moment <= LAST_MOMENT:
        _set_clock(specs, program, forecast, moment, min(moment + ahead * step, LAST_MOMENT))
        found = truth_of(program, forecast)
        if found == truth:
            return moment
        if found == Truth.MAYBE and ahead > 0:
            ahead //= 2
        else:
            moment += (ahead + 1) * step
    return NO_MOMENT


@kernel
def end_moment(specs: FactSpecs, end: Program, forecast: Forecast, finish_turn: bool) -> int:
    """When the scenario's own `end` will stop play, or NO_MOMENT."""
    if forecast.is_last_turn:
        return 2 * forecast.turn
    if not end.reads_clock:
        return NO_MOMENT
    step = 2 if finish_turn else 1
    return first_moment(specs, end, forecast, Truth.ALWAYS, 2 * forecast.turn, step)


@kernel
def level_at(specs: FactSpecs, levels: Levels, count: int, forecast: Forecast, moment: int) -> int:
    """The victory level if play stopped at some later moment."""
    for level in range(count - 1):
        _set_clock(specs, levels[level], forecast, moment, moment)
        if holds(levels[level], forecast.low, forecast.low_stack):
            return level
    return count - 1


@kernel
def level_will_change(specs: FactSpecs, levels: Levels, count: int, forecast: Forecast) -> bool:
    """Whether the end of some later turn may give another victory level than the end of this."""
    now = 2 * forecast.turn
    present = level_at(specs, levels, count, forecast, now)
    for level in range(min(present + 1, count - 1)):
        other = Truth.NEVER if level == present else Truth.ALWAYS
        if first_moment(specs, levels[level], forecast, other, now, 2) != NO_MOMENT:
            return True
    return False


@kernel
def rewards_speed(specs: FactSpecs, level: Program, forecast: Forecast) -> bool:
    """Whether a level that holds now asks for a deed, and would lapse with the turns.

    `destroyed(depot) and turns <= 8` is one. `turns <= 8` alone is not.
    """
    reads_deed = False
    for k in range(level.length):
        instruction = level.instructions[k]
        reads_deed |= instruction.op == Op.FACT and not specs[instruction.fact].is_clock
    now = 2 * forecast.turn
    return reads_deed and first_moment(specs, level, forecast, Truth.NEVER, now, 2) != NO_MOMENT
