"""A score measured at several values of a key, and where it meets a target.

Between two values the score is taken to run straight. A crossing's interval is every value at which
the score cannot be told from the target, which for one straight piece is Fieller's interval. It is
widened where the curve may hide a corner or a step.
"""

import itertools
import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from experiments.results.statistics.intervals import Estimate, Z

Numbers = NDArray[np.float64]
Stretch = tuple[float, float]

_SURE = 3.0  # standard errors; of many points, some are two from the truth by chance
_FINE = 400  # steps in each straight piece


@dataclass(frozen=True)
class Tally:
    """The scores of some games."""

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
        """Of the mean. It is padded as a score's interval is, and so is never 0."""
        games = self.games + Z**2
        return ((self.squares + Z**2 / 2) / games - ((self.total + Z**2 / 2) / games) ** 2) / games

    @property
    def estimate(self) -> Estimate:
        half = Z * math.sqrt(self.variance)
        return Estimate(self.mean, max(0.0, self.mean - half), min(1.0, self.mean + half))


class Crossing(NamedTuple):
    value: float
    low: float
    high: float
    draws: float  # their share of the games there
    way: int  # 1 if the score clearly rises through the target, -1 if it falls, else 0


@dataclass
class Curve:
    target: float
    target_variance: float = 0.0  # where the target is itself a measured score
    whole: bool = False  # the key takes only whole numbers
    points: dict[float, Tally] = field(default_factory=dict)
    rough: dict[float, Tally] = field(default_factory=dict)  # early points, since left out
    corners: list[float] = field(default_factory=list)  # where the curve is known to turn

    @property
    def values(self) -> list[float]:
        return sorted(self.points)

    def gap(self, at: ArrayLike) -> Numbers:
        """The score less the target."""
        means = [self.points[value].mean for value in self.values]
        return np.asarray(np.interp(np.asarray(at, float), self.values, means) - self.target)

    def error(self, at: ArrayLike) -> Numbers:
        """The standard error of `gap`."""
        variances = np.array([self.points[value].variance for value in self.values])
        place = np.interp(np.asarray(at, float), self.values, np.arange(len(variances)))
        below, above, part = np.floor(place).astype(int), np.ceil(place).astype(int), place % 1
        variance = (1 - part) ** 2 * variances[below] + part**2 * variances[above]
        return np.asarray(np.sqrt(variance + self.target_variance))

    def _bend(self, at: Numbers) -> Numbers:
        """How far off the straight line may be, if the next piece's slope really runs on into it.

        Only a clear change of slope counts, and not at a point that is known to be a corner.
        """
        values = np.array(self.values, float)
        variances = np.array([self.points[value].variance for value in self.values])
        slopes, per = np.diff(self.gap(values)) / np.diff(values), 1 / np.diff(values)
        noise = variances[:-2] * per[:-1] ** 2 + variances[2:] * per[1:] ** 2
        noise += variances[1:-1] * (per[:-1] + per[1:]) ** 2
        corners = np.pad(np.maximum(0, abs(np.diff(slopes)) - np.sqrt(noise)), 1)
        corners[np.isin(values, self.corners)] = 0
        piece = np.searchsorted(values, at).clip(1, len(values) - 1) - 1
        nearest = piece + (values[piece + 1] - at < at - values[piece])
        is_open = np.diff(values)[piece] > self.whole
        return np.asarray(corners[nearest] * abs(at - values[nearest]) * is_open)

    def signs(self) -> dict[float, int]:
        """0 where the score is not surely on one side of the target."""
        gaps, errors = self.gap(self.values), self.error(self.values)
        signs = np.sign(gaps) * (abs(gaps) > _SURE * errors)
        return dict(zip(self.values, signs.astype(int).tolist(), strict=True))

    def stretches(self) -> list[Stretch]:
        """Where the score may meet the target. Each ends at a sure point, or at an end of all."""
        signs, values = self.signs(), self.values
        posts = [value for value in values if signs[value] or value in (values[0], values[-1])]
        return [
            (low, high)
            for low, high in itertools.pairwise(posts)
            if signs[low] * signs[high] <= 0 or values.index(high) > values.index(low) + 1
        ]

    def within(self, stretch: Stretch) -> list[float]:
        return [value for value in self.values if stretch[0] <= value <= stretch[1]]

    def straddling(self, stretch: Stretch) -> list[Stretch]:
        """The neighbouring points that lie on opposite sides of the target."""
        pairs = itertools.pairwise(self.within(stretch))
        return [pair for pair in pairs if self.gap(pair).prod() < 0]

    def root(self, stretch: Stretch) -> float:
        """Where the line meets the target: the middle one of several, or the likeliest point."""
        values = self.within(stretch)
        roots = [value for value in values if self.gap(value) == 0]
        for low, high in self.straddling(stretch):
            before, after = self.gap((low, high))
            roots.append(low + (high - low) * float(before / (before - after)))
        if roots:
            return sorted(roots)[(len(roots) - 1) // 2]
        return values[int((abs(self.gap(values)) / self.error(values)).argmin())]

    def finely(self, stretch: Stretch) -> Numbers:
        pieces = itertools.pairwise(self.within(stretch))
        return np.concatenate([np.linspace(low, high, _FINE + 1) for low, high in pieces])

    def has_room(self, piece: Stretch) -> bool:
        """Whether the key has a value between the two."""
        return not self.whole or piece[1] - piece[0] > 1

    def _jumps(self, stretch: Stretch) -> list[float]:
        """The ends of a crossing piece that may hide a step, as where a price breaks ties in VP.

        Any may have one just short of its nearer end; if both ends are far off, anywhere.
        """
        ends: list[float] = []
        for piece in filter(self.has_room, self.straddling(stretch)):
            gaps = abs(self.gap(piece))
            is_far = (gaps > 2 * _SURE * self.error(piece)).all()
            ends += piece if is_far else [piece[int(gaps.argmin())]]
        return ends

    def _crossing(self, stretch: Stretch) -> Crossing | None:
        root, fine, signs = self.root(stretch), self.finely(stretch), self.signs()
        fine = np.append(fine, root)
        gaps, margins = abs(self.gap(fine)), Z * self.error(fine)
        if (gaps > margins).all():
            return None
        close = fine[gaps <= margins + self._bend(fine)].tolist() + self._jumps(stretch)
        draws = [self.points[value].draws / self.points[value].games for value in self.values]
        before, after = signs[stretch[0]], signs[stretch[1]]
        return Crossing(
            value=root,
            low=min(root, *close),
            high=max(root, *close),
            draws=float(np.interp(root, self.values, draws)),
            way=after if before * after < 0 else 0,
        )

    def crossings(self) -> list[Crossing]:
        return [found for stretch in self.stretches() if (found := self._crossing(stretch))]
