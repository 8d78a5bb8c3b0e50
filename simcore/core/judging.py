"""Runs victory levels over whole columns of facts, as `programs.py` does for one game."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simcore.constants.codes import Op
from simcore.core.case import Case
from simcore.core.programs import TOLERANCE
from simcore.scenario.expressions.compiler import Code

Numbers = NDArray[np.float64]

_OF_ONE: dict[Op, Callable[[Numbers], ArrayLike]] = {Op.NOT: lambda x: x == 0, Op.ABS: np.abs}
_OF_TWO: dict[Op, Callable[[Numbers, Numbers], ArrayLike]] = {
    Op.ADD: np.add,
    Op.SUBTRACT: np.subtract,
    Op.MULTIPLY: np.multiply,
    Op.DIVIDE: lambda left, right: np.where(right != 0, left / np.where(right != 0, right, 1), 0),
    Op.MIN: np.minimum,
    Op.MAX: np.maximum,
    Op.LESS: lambda left, right: left < right - TOLERANCE,
    Op.AT_MOST: lambda left, right: left <= right + TOLERANCE,
    Op.EQUAL: lambda left, right: np.abs(left - right) <= TOLERANCE,
}


def evaluate(code: Code, facts: Mapping[str, ArrayLike], games: int) -> Numbers:
    """The value of a program in each game. A condition is 1 or 0."""
    stack: list[Numbers] = []
    for op, number, column in code:
        value: ArrayLike
        if op in _OF_TWO:
            right = stack.pop()
            value = _OF_TWO[op](stack.pop(), right)
        elif op in _OF_ONE:
            value = _OF_ONE[op](stack.pop())
        else:
            value = number if column is None else facts[column]
        stack.append(np.asarray(value, np.float64))
    return np.broadcast_to(stack[0], games)


def levels_of(case: Case, facts: Mapping[str, ArrayLike], games: int) -> NDArray[np.int32]:
    """For each game, the number of the first level that holds."""
    levels = np.full(games, len(case.levels), np.int32)
    for number, code in reversed(list(enumerate(case.levels))):
        levels[evaluate(code, facts, games) != 0] = number
    return levels
