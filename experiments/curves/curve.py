"""A score measured at several values of a key, and how it stands to a target at each."""

import dataclasses
import math
import operator
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from experiments.core.statistics.intervals import Estimate, Z, score_of_sums
from experiments.core.statistics.practices import Spread, spread_from

Span = tuple[float, float]  # from one value of the key to a higher one

SURE = 3.0  # standard errors; of many points, some are two from the truth by chance
FEWEST_GAMES = 10  # with fewer, a normal interval misleads where the target is near 0 or 1
_NEAR = 0.15  # of score; farther from the target, the practices may differ by more or by less


@dataclass(frozen=True)
class Tally:
    """The sums of the scores of some games."""

    games: int = 0
    total: float = 0.0
    squares: float = 0.0
    draws: int = 0
    # By learning seat and practice, the effect of its network on the score, times `games`.
    effects: tuple[tuple[float, ...], ...] = ()

    def __add__(self, other: "Tally") -> "Tally":
        seats = zip(self.effects, other.effects, strict=False)
        effects = tuple(tuple(map(operator.add, *pair)) for pair in seats)
        return Tally(
            self.games + other.games,
            self.total + other.total,
            self.squares + other.squares,
            self.draws + other.draws,
            effects or self.effects or other.effects,
        )

    @property
    def mean(self) -> float:
        return self.total / self.games

    @property
    def variance(self) -> float:
        """The variance of the mean. It is padded as a score's interval is, and so is never 0."""
        games = self.games + Z**2
        return ((self.squares + Z**2 / 2) / games - ((self.total + Z**2 / 2) / games) ** 2) / games

    def spread(self, reference: "Tally | None" = None) -> Spread:
        """How the score varies with practice; or its lead over a score of the same players."""
        effects = [np.array(own) / self.games for own in self.effects]
        if reference is None:
            return spread_from(effects, self.variance)
        pairs = zip(effects, reference.effects, strict=True)
        leads = [own - np.array(other) / reference.games for own, other in pairs]
        return spread_from(leads, self.variance + reference.variance)

    def interval(self, z: float = Z) -> Estimate:
        """The score, and its interval for the dice at `z` standard errors."""
        return score_of_sums(self.games, self.total, self.squares, z)


@dataclass
class Curve:
    """The games played at each value of a key, and the score that is sought."""

    target: float
    target_variance: float = 0.0  # where the target is itself a measured score
    whole: bool = False  # the key takes only whole numbers
    points: dict[float, Tally] = field(default_factory=dict)
    is_centered: bool = True  # format 1 gave its points intervals of the same width on both sides
    # The same networks play at every value, so their chance moves the whole curve near the target.
    spread: Spread = field(default_factory=Spread)
    among: int = 1  # the curves whose intervals are to hold together, in spite of that chance

    def judged_among(self, curves: int) -> "Curve":
        """A copy of the curve, as one of several whose intervals are to hold together."""
        return dataclasses.replace(self, among=curves)

    @property
    def practice_margin(self) -> float:
        """How far from the target the chance in practice alone could put the score."""
        return self.spread.margin(self.among)

    def measure_spread(self, reference: Tally | None) -> None:
        """Set `spread` from the games near the target. `reference` gave the target, if any did."""
        gaps = {value: abs(self.gap(value)) for value in self.points}
        near = max(_NEAR, min(gaps.values()))
        self.spread = self.pooled(v for v, gap in gaps.items() if gap <= near).spread(reference)

    @property
    def values(self) -> list[float]:
        """The values that were played, in order."""
        return sorted(self.points)

    def interval_at(self, value: float) -> Estimate:
        """The score at a value that was played, with its 95% interval."""
        point = self.points[value]
        if self.is_centered:
            return point.spread().widen(point.interval())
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

    def nearest(self) -> float:
        """The value whose whole interval is nearest the target, so a lucky few games cannot win."""
        bounds = {value: self.points[value].interval()[1:] for value in self.values}
        return min(bounds, key=lambda value: max(abs(end - self.target) for end in bounds[value]))

    def sign(self, tally: Tally, z: float) -> int:
        """1 or -1 if a score is above or below the target by `z` standard errors, and else 0.

        Its error and the target's are combined as in Newcombe's interval for a difference.
        """
        if tally.games < FEWEST_GAMES:
            return 0
        score, low, high = tally.interval(z)
        way = 1 if score > self.target else -1
        margin = score - low if way > 0 else high - score
        margin = math.hypot(margin, z * math.sqrt(self.target_variance), self.practice_margin)
        return way if abs(score - self.target) > margin else 0

    def signs(self, z: float = SURE) -> dict[float, int]:
        """The `sign` of the score at each value, in order."""
        return {value: self.sign(self.points[value], z) for value in self.values}


def curve_table(curve: Curve, key: str) -> pd.DataFrame:
    """A row for each value: the games played, the score, its 95% interval, and the draws."""
    points = sorted(curve.points.items())
    rows = [(own.games, *curve.interval_at(at), own.draws / own.games) for at, own in points]
    columns = ["games", *Estimate._fields, "draws"]
    return pd.DataFrame(rows, pd.Index(curve.values, name=key), columns)
