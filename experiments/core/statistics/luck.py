"""Takes the luck of the dice out of a mean, by regression on control variates.

Each game is a row of *variables*: a flag for each victory level, and then each kind of luck, whose
true mean is 0. A figure is a weighted sum of them. docs/reference/statistics.md gives the method.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from experiments.core.statistics.intervals import Estimate

Numbers = NDArray[np.float64]

# Luck is taken out only if so many games had another result than the commonest.
LEAST_UPSETS = 200


def variables_of(
    levels: NDArray[np.integer], level_count: int, luck: NDArray[np.integer]
) -> Numbers:
    """The variables of some games, given the number of each one's level, and its row of luck."""
    return np.hstack([np.eye(level_count)[levels], luck])


class Moments(NamedTuple):
    """The means and covariances of the variables over some games."""

    games: int
    means: Numbers
    covariances: Numbers

    @classmethod
    def of_products(cls, products: Numbers, level_count: int) -> "Moments":
        """The moments, from the sums of the products of each two variables."""
        sums = products[:level_count].sum(axis=0)  # A game has exactly one level.
        games = round(sums[:level_count].sum())
        means = sums / games
        return cls(games, means, products / games - np.outer(means, means))

    def variance(self, weights: Numbers) -> float:
        """The variance of a figure from game to game."""
        return max(0.0, float(weights @ self.covariances @ weights))

    def without_luck(self, by_level: Numbers) -> Numbers:
        """The weights of the figure that varies least, of all with the same true mean."""
        first = len(by_level)
        with_figure = self.covariances[first:, :first] @ by_level
        return np.concatenate([by_level, -self._luck_precision(first) @ with_figure])

    def _luck_precision(self, first: int) -> Numbers:
        return np.asarray(np.linalg.pinv(self.covariances[first:, first:], 1e-10, hermitian=True))

    def score(self, weights: Numbers, level_count: int, z: float) -> Estimate:
        """The mean of a score without its luck, and the interval at `z` standard errors.

        It allows for the error in the weights, and like Wilson's it never has a width of 0.
        """
        luck = self.means[level_count:]
        leverage = 1 + float(luck @ self._luck_precision(level_count) @ luck)
        variance = self.variance(weights) * leverage / (self.games - len(luck) - 1)
        half = z * math.sqrt(variance + (z / (2 * self.games)) ** 2)
        value = min(1.0, max(0.0, float(weights @ self.means)))
        return Estimate(value, max(0.0, value - half), min(1.0, value + half))
