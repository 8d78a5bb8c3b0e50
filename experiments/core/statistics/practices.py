"""Widens an interval by the chance in practice. docs/reference/statistics.md gives the method."""

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from experiments.core.statistics.intervals import Estimate, z_among

Numbers = NDArray[np.float64]


@functools.cache
def student_among(figures: int, practices: int) -> float:
    """What `z_among` becomes where the standard error is estimated from so many practices."""
    from scipy.special import stdtrit

    return float(stdtrit(practices - 1, 1 - 0.025 / max(1, figures)))


class Spread(NamedTuple):
    """The variances of a mean over games: from doing the practices again, and from the dice.

    That from practice is estimated without bias, so it can be below 0.
    """

    practice: float = 0.0
    dice: float = 0.0
    practices: int = 2

    def least_width(self, among: int = 1) -> float:
        """The width of the interval that endless games would leave."""
        if self.practice <= 0:
            return 0.0
        return 2 * student_among(among, self.practices) * math.sqrt(self.practice)

    def margin(self, among: int = 1) -> float:
        """What must be added to the dice's half-width, in quadrature, to make it Student's."""
        if self.dice == 0:
            return 0.0
        whole = student_among(among, self.practices) ** 2 * (self.practice + self.dice)
        return math.sqrt(max(0.0, whole - z_among(among) ** 2 * self.dice))

    def widen(self, dice: Estimate, among: int = 1, least: float = 0.0) -> Estimate:
        """An interval for the dice, widened by the `margin`."""
        if (margin := self.margin(among)) == 0:
            return dice
        low = dice.value - math.hypot(dice.value - dice.low, margin)
        high = dice.value + math.hypot(dice.high - dice.value, margin)
        return Estimate(dice.value, max(least, low), min(1.0, high))


class Seat(NamedTuple):
    """A side that plays with the networks of several practices."""

    place: int  # among all the sides, by name
    practices: int

    def practice_in(self, games: NDArray[np.int64]) -> NDArray[np.int64]:
        """The practice whose network plays each of these games, as the engine seats them."""
        shift = games // self.practices**self.place if self.place else 0
        return (games + shift) % self.practices


def seats_of(practices: dict[str, int]) -> list[Seat]:
    """The seats among some sides, given how many networks each has."""
    return [Seat(k, count) for k, (_, count) in enumerate(sorted(practices.items())) if count > 1]


def effects_of(values: Numbers, seats: Sequence[Seat]) -> list[Numbers]:
    """By seat and practice, how far the games of that network lie from the mean of all."""
    games, deviations = np.arange(len(values)), values - values.mean()
    sums = [np.bincount(seat.practice_in(games), deviations, seat.practices) for seat in seats]
    return [np.asarray(own * len(own) / len(values), float) for own in sums]


def spread_from(effects: Sequence[Numbers], dice: float) -> Spread:
    """The spread of a mean, by the infinitesimal jackknife. `dice` is its variance from those.

    The networks of one practice may be good or bad together, so their effects are summed. The dice
    add their variance to those sums once for each seat.
    """
    if not effects:
        return Spread()
    counts = sorted({len(own) for own in effects})
    sums = (np.sum([own for own in effects if len(own) == count], axis=0) for count in counts)
    variance = sum(float(each.var(ddof=1)) / len(each) for each in sums)
    return Spread(variance - len(effects) * dice, dice, counts[0])


def spread_of(values: Numbers, seats: Sequence[Seat]) -> Spread:
    """The spread of the mean of some games' values, from game 0 on."""
    return spread_from(effects_of(values, seats), float(values.var()) / len(values))


class Width(NamedTuple):
    """How wide an interval is, and how wide it would be for either cause of doubt alone."""

    whole: float
    dice: float
    practice: float
    practices: int

    def with_practices(self, practices: int) -> float:
        """What `practice` would be with another number of practices."""
        quantiles = student_among(1, practices) / student_among(1, self.practices)
        return self.practice * quantiles * math.sqrt(self.practices / practices)


class Measurement(NamedTuple):
    """A figure's interval for the dice, and the spread that widens it."""

    dice: Estimate
    spread: Spread
    among: int = 1
    least: float = 0.0  # that the figure can be

    @property
    def whole(self) -> Estimate:
        """The interval that covers both the dice and the chance in practice."""
        return self.spread.widen(self.dice, self.among, self.least)

    @property
    def width(self) -> Width:
        practice = self.spread.least_width(self.among)
        return Width(self.whole.width, self.dice.width, practice, self.spread.practices)

    def figures(self) -> dict[str, float]:
        """The value and both intervals, as `--json` names them."""
        return self.whole._asdict() | {"dice_low": self.dice.low, "dice_high": self.dice.high}
