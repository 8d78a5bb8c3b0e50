"""Widens an interval by the chance in practice. docs/reference/statistics.md gives the method."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from experiments.core.statistics.intervals import Estimate, z_among


class Spread(NamedTuple):
    """The variances of a mean over games: from doing the practices again, and from the dice.

    That from practice is estimated without bias, so it can be below 0.
    """

    practice: float = 0.0
    dice: float = 0.0
    practices: int = 2

    def _quantile(self, among: int) -> float:
        from scipy.special import stdtrit

        return float(stdtrit(self.practices - 1, 1 - 0.025 / max(1, among)))

    def least_width(self, among: int = 1) -> float:
        """The width of the interval that endless games would leave."""
        return 2 * self._quantile(among) * math.sqrt(self.practice) if self.practice > 0 else 0.0

    def widen(self, dice: Estimate, among: int = 1, least: float = 0.0) -> Estimate:
        """An interval for the dice, widened to Student's for the whole variance if need be."""
        if self.dice == 0:
            return dice
        whole = self._quantile(among) ** 2 * (self.practice + self.dice)
        margin = math.sqrt(max(0.0, whole - z_among(among) ** 2 * self.dice))
        low = dice.value - math.hypot(dice.value - dice.low, margin)
        high = dice.value + math.hypot(dice.high - dice.value, margin)
        return Estimate(dice.value, max(least, low), min(1.0, high))


def seatings(games: int, seats: int, practices: int) -> NDArray[np.int64]:
    """By learning seat and game, the practice whose network played, as the engine seats them."""
    return np.arange(games) // practices ** np.arange(seats)[:, None] % practices


def spread_of(values: NDArray[np.float64], seats: int, practices: int) -> Spread:
    """The spread of the mean of the games' values, by the infinitesimal jackknife.

    A practice's effect is how far the games of its network lie from the mean, summed over the
    seats. The dice add their variance to those effects once for each seat.
    """
    effects = np.zeros(practices)
    for seated in seatings(len(values), seats, practices):
        games = np.bincount(seated, minlength=practices)
        effects += np.bincount(seated, values - values.mean(), practices) / np.maximum(1, games)
    dice = float(values.var()) / len(values)
    return Spread(float(effects.var(ddof=1)) / practices - seats * dice, dice, practices)
