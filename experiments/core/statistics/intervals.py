"""95% intervals. docs/reference/statistics.md gives the methods.

`among` widens an interval so that it and the others of a family of that size all hold together.
"""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Z = 1.959963984540054

Counts = NDArray[np.int64] | None  # the games that had each value; None for one each


class Estimate(NamedTuple):
    """A value, and the ends of its 95% interval."""

    value: float
    low: float
    high: float

    @property
    def width(self) -> float:
        return self.high - self.low

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0


def z_among(figures: int) -> float:
    """The half-width, in standard errors, at which all of so many intervals hold (Bonferroni)."""
    return Z if figures <= 1 else NormalDist().inv_cdf(1 - 0.025 / figures)


def share(count: int, games: int) -> Estimate:
    """A share of games, with Wilson's interval, which stays honest at 0% and 100%."""
    value = count / games
    total = games + Z**2
    middle = (count + Z**2 / 2) / total
    half = Z * math.sqrt(games * value * (1 - value) + Z**2 / 4) / total
    return Estimate(value, max(0.0, min(value, middle - half)), min(1.0, max(value, middle + half)))


def _padded_mean(
    games: int, total: float, squares: float, least: float, padding: float, z: float
) -> Estimate:
    """A normal interval, after adding `padding` made-up games at each extreme.

    Without them a run in which every game ended alike would claim an interval of no width.
    """
    value = total / games
    padded = games + 2 * padding
    middle = (total + padding * (least + 1)) / padded
    square = (squares + padding * (least**2 + 1)) / padded
    half = z * math.sqrt(max(0.0, square - middle**2) / padded)
    low = min(value, middle - half)
    high = max(value, middle + half)
    return Estimate(value, max(least, low), min(1.0, high))


def _sums(values: NDArray[np.float64], counts: Counts = None) -> tuple[int, float, float]:
    """The number of games, the sum of their values, and the sum of the squares."""
    games = len(values) if counts is None else int(counts.sum())
    weighted = values if counts is None else values * counts
    return games, float(weighted.sum()), float((weighted * values).sum())


def score_of_sums(games: int, total: float, squares: float, z: float = Z) -> Estimate:
    """The interval of `score` at `z` standard errors, from the sums of scores and of squares."""
    return _padded_mean(games, total, squares, 0.0, z**2 / 2, z)


def score(scores: NDArray[np.float64], among: int = 1, counts: Counts = None) -> Estimate:
    """The mean of scores from 0 to 1. With no draws, its interval is Agresti and Coull's."""
    return score_of_sums(*_sums(scores, counts), z_among(among))


def paired(first: NDArray[np.float64], second: NDArray[np.float64], among: int = 1) -> Estimate:
    """The mean of second minus first, game by game; for shares, by Bonett and Price's interval."""
    return _padded_mean(*_sums(second - first), -1.0, 1.0, z_among(among))


def overlapping(first: NDArray[np.float64], second: NDArray[np.float64], among: int) -> Estimate:
    """The mean of second minus that of first, where one run goes on past their shared games."""
    if (shared := min(len(first), len(second))) == max(len(first), len(second)):
        return paired(first, second, among)
    together = np.mean((first[:shared] - first.mean()) * (second[:shared] - second.mean()))
    variance = sum(_variance(scores) / len(scores) for scores in (first, second))
    variance -= 2 * together * shared / (len(first) * len(second))
    value = float(second.mean() - first.mean())
    half = z_among(among) * math.sqrt(max(variance, 2 / (shared + 2) ** 2))
    return Estimate(value, max(-1.0, value - half), min(1.0, value + half))


def _variance(scores: NDArray[np.float64]) -> float:
    """The variance with one more game won and one lost, so that it is never 0."""
    return float(np.append(scores, [0.0, 1.0]).var())
