"""Solves a zero-sum game between two lists of players."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from experiments.core.statistics.intervals import Estimate, Z, z_among

Grid = NDArray[np.float64]  # the row side's score, by [row][column]


class Equilibrium(NamedTuple):
    """The value of a game, and each side's optimal mixed strategy."""

    value: Estimate
    rows: NDArray[np.float64]  # how often each is played
    columns: NDArray[np.float64]


def _maximin(scores: Grid) -> tuple[float, NDArray[np.float64]]:
    """The most that a mix of rows can be sure of, and that mix."""
    from scipy.optimize import linprog

    rows, columns = scores.shape
    solved = linprog(
        c=[0] * rows + [-1],
        A_ub=np.c_[-scores.T, np.ones(columns)],
        b_ub=np.zeros(columns),
        A_eq=[[1] * rows + [0]],
        b_eq=[1],
        bounds=(0, 1),
    )
    # Adding 0.0 turns a negative zero into a plain one.
    mix = solved.x[:rows].clip(0) + 0.0
    return float(solved.x[-1]) + 0.0, mix / mix.sum()


def _widened(scores: Grid, limits: Grid, choices: int) -> Grid:
    widening = z_among(choices) / Z
    return (scores + widening * (limits - scores)).clip(0, 1)


def solve(scores: Grid, lows: Grid, highs: Grid) -> Equilibrium:
    """The equilibrium of a grid of scores whose cells have these 95% limits.

    The value's interval runs between the values of the grids of lower and of upper limits. The
    value is overstated only if some row was lucky against the true mix of columns, so the lower
    limits are widened for the number of rows, and the upper ones for the columns. That holds
    even where players tie, which is where a bootstrap fails.
    """
    value, rows = _maximin(scores)
    _, columns = _maximin(1 - scores.T)
    low = _maximin(_widened(scores, lows, len(rows)))[0]
    high = _maximin(_widened(scores, highs, len(columns)))[0]
    return Equilibrium(Estimate(value, min(low, value), max(high, value)), rows, columns)
