"""Runs a condition over ranges of facts, by interval arithmetic. Both rule sets use it."""

from simcore.jit import kernel
from simcore.ogre.rules.programs import TOLERANCE
from simcore.ogre.state.codes import Op, Truth
from simcore.ogre.state.forecast import Forecast
from simcore.ogre.state.programs import Levels, Program

_HUGE = 1e100  # stands for no bound, and can still be multiplied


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
    low, high = forecast.low_stack[top], forecast.high_stack[top]
    if op == Op.NOT:
        _put(forecast, top, low == 0 and high == 0, low <= 0 <= high)
    else:
        _put(forecast, top, max(0.0, max(low, -high)), max(high, -low))


@kernel
def _combine(forecast: Forecast, top: int, op: int) -> None:
    """Replace the range at `top` by its result with the range above it."""
    low, high = forecast.low_stack[top], forecast.high_stack[top]
    least, most = forecast.low_stack[top + 1], forecast.high_stack[top + 1]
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
