"""A score measured at several values of a key, and how it stands to a target at each."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

import pandas as pd

from experiments.core.statistics.intervals import Estimate, Z, score_of_sums

Span = tuple[float, float]  # from one value of the key to a higher one

SURE = 3.0  # standard errors; of many points, some are two from the truth by chance
FEWEST_GAMES = 10  # with fewer, a normal interval misleads where the target is near 0 or 1


@dataclass(frozen=True)
class Tally:
    """The sums of the scores of some games."""

    games: int = 0
    total: float = 0.0
    squares: float = 0.0
    draws: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.games + other.games,
            self.total + other.total,
            self.squares + other.squares,
            self.draws + other.draws,
        )

    @property
    def mean(self) -> float:
        return self.total / self.games

    @property
    def variance(self) -> float:
        """The variance of the mean. It is padded as a score's interval is, and so is never 0."""
        games = self.games + Z**2
        return ((self.squares + Z**2 / 2) / games - ((self.total + Z**2 / 2) / games) ** 2) / games

    def interval(self, z: float = Z) -> Estimate:
        """The score, and the interval that `run` would give it, at `z` standard errors."""
        return score_of_sums(self.games, self.total, self.squares, z)


@dataclass
class Curve:
    """The games played at each value of a key, and the score that is sought."""

    target: float
    target_variance: float = 0.0  # where the target is itself a measured score
    whole: bool = False  # the key takes only whole numbers
    points: dict[float, Tally] = field(default_factory=dict)
    is_centered: bool = True  # format 1 gave its points intervals of the same width on both sides

    @property
    def values(self) -> list[float]:
        """The values that were played, in order."""
        return sorted(self.points)

    def interval_at(self, value: float) -> Estimate:
        """The score at a value that was played, with its 95% interval."""
        point = self.points[value]
        if self.is_centered:
            return point.interval()
        half = Z * math.sqrt(point.variance)
        return Estimate(point.mean, max(0.0, point.mean - half), min(1.0, point.mean + half))

    def within(self, span: Span) -> list[float]:
        """The values that were played in a span, with its ends."""
        return [value for value in self.values if span[0] <= value <= span[1]]

    def pooled(self, values: Iterable[float]) -> Tally:
        """The games of several values together."""
        return sum((self.points[value] for value in values), Tally())

    def has_room(self, one: float, other: float) -> bool:
        """Whether the key has a value between the two."""
        return not self.whole or abs(other - one) > 1

    def gap(self, value: float) -> float:
        """The score at a value that was played, less the target."""
        return self.points[value].mean - self.target

    def sign(self, tally: Tally, z: float) -> int:
        """1 or -1 if a score is above or below the target by `z` standard errors, and else 0.

        The two errors are combined as in Newcombe's interval for a difference.
        """
        if tally.games < FEWEST_GAMES:
            return 0
        score, low, high = tally.interval(z)
        way = 1 if score > self.target else -1
        margin = score - low if way > 0 else high - score
        is_clear = abs(score - self.target) > math.sqrt(margin**2 + z**2 * self.target_variance)
        return way if is_clear else 0

    def signs(self, z: float = SURE) -> dict[float, int]:
        """The `sign` of the score at each value, in order."""
        return {value: self.sign(self.points[value], z) for value in self.values}


def curve_table(curve: Curve, key: str) -> pd.DataFrame:
    """A row for each value: the games played, the score, its 95% interval, and the draws."""
    points = sorted(curve.points.items())
    rows = [(own.games, *curve.interval_at(at), own.draws / own.games) for at, own in points]
    columns = ["games", *Estimate._fields, "draws"]
    return pd.DataFrame(rows, pd.Index(curve.values, name=key), columns)
