"""Runs conditions over ranges of facts, to tell how a game could still end.

Time is counted in *moments*: 2t is the end of turn t, and 2t + 1 the start of the next.
"""

from typing import Annotated

from simcore.constants.codes import Fact, Op, Truth
from simcore.constants.limits import MAX_SIDES, MAX_TURNS
from simcore.core.programs import TOLERANCE, Facts, FactSpecs, Levels, Program, Stack, holds
from simcore.jit import I32, Bool, Record, Row, kernel, record

LAST_MOMENT = 2 * MAX_TURNS + 1
NO_MOMENT = 20 * MAX_TURNS
NO_TURN = NO_MOMENT // 2

_HUGE = 1e100  # stands for no bound, and can still be multiplied


@record
class Forecast(Record):
    """The range of each fact, from `low` to `high`. Only those being read are filled."""

    turn: I32
    is_last_turn: Bool  # `end` has held in it already
    held: Annotated[Row[I32], MAX_SIDES]  # each side's `turns_held` by the end of that turn
    holding: Annotated[Row[I32], MAX_SIDES]  # and what each later turn adds
    low: Facts
    high: Facts
    low_stack: Stack
    high_stack: Stack


@kernel
def _put(forecast: Forecast, top: int, low: float, high: float) -> None:
    forecast.low_stack[top] = min(max(low, -_HUGE), _HUGE)
    forecast.high_stack[top] = min(max(high, -_HUGE), _HUGE)


@kernel
def _put_span(forecast: Forecast, top: int, a: float, b: float, c: float, d: float) -> None:
    _put(forecast, top, min(min(a, b), min(c, d)), max(max(a, b), max(c, d)))


@kernel
def _apply(forecast: Forecast, top: int, op: int) -> None:
    """Replace the range at `top` by the result of NOT or ABS."""
    low = forecast.low_stack[top]
    high = forecast.high_stack[top]
    if op == Op.NOT:
        _put(forecast, top, low == 0 and high == 0, low <= 0 <= high)
    else:
        _put(forecast, top, max(0.0, max(low, -high)), max(high, -low))


@kernel
def _combine(forecast: Forecast, top: int, op: int) -> None:
    """Replace the range at `top` by its result with the range above it."""
    low = forecast.low_stack[top]
    high = forecast.high_stack[top]
    least = forecast.low_stack[top + 1]
    most = forecast.high_stack[top + 1]
    if op == Op.ADD:
        _put(forecast, top, low + least, high + most)
    elif op == Op.SUBTRACT:
        _put(forecast, top, low - most, high - least)
    elif op == Op.MULTIPLY:
        _put_span(forecast, top, low * least, low * most, high * least, high * most)
    elif op == Op.DIVIDE and least == 0 and most == 0:
        _put(forecast, top, 0.0, 0.0)
    elif op == Op.DIVIDE and least <= 0 <= most:
        _put(forecast, top, -_HUGE, _HUGE)
    elif op == Op.DIVIDE:
        _put_span(forecast, top, low / least, low / most, high / least, high / most)
    elif op == Op.MIN:
        _put(forecast, top, min(low, least), min(high, most))
    elif op == Op.MAX:
        _put(forecast, top, max(low, least), max(high, most))
    elif op == Op.LESS:
        _put(forecast, top, high < least - TOLERANCE, low < most - TOLERANCE)
    elif op == Op.AT_MOST:
        _put(forecast, top, high <= least + TOLERANCE, low <= most + TOLERANCE)
    else:
        is_sure = high - least <= TOLERANCE and most - low <= TOLERANCE
        _put(forecast, top, is_sure, low - most <= TOLERANCE and least - high <= TOLERANCE)


@kernel
def truth_of(program: Program, forecast: Forecast) -> int:
    """Whether a condition holds throughout the forecast. It is never MAYBE for exact facts."""
    top = -1
    for k in range(program.length):
        instruction = program.instructions[k]
        if instruction.op == Op.NUMBER:
            top += 1
            _put(forecast, top, instruction.number, instruction.number)
        elif instruction.op == Op.FACT:
            top += 1
            _put(forecast, top, forecast.low[instruction.fact], forecast.high[instruction.fact])
        elif instruction.op == Op.NOT or instruction.op == Op.ABS:
            _apply(forecast, top, instruction.op)
        else:
            top -= 1
            _combine(forecast, top, instruction.op)
    if forecast.low_stack[0] != 0:
        return Truth.ALWAYS
    return Truth.MAYBE if forecast.high_stack[0] != 0 else Truth.NEVER


@kernel
def possible_levels(levels: Levels, count: int, forecast: Forecast) -> int:
    """A bit for each of `count` victory levels that the forecast does not rule out."""
    possible = 0
    for level in range(count - 1):
        truth = truth_of(levels[level], forecast)
        if truth != Truth.NEVER:
            possible |= 1 << level
        if truth == Truth.ALWAYS:
            return possible
    return possible | 1 << (count - 1)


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
    moment = first
    ahead = (LAST_MOMENT - first) // step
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
