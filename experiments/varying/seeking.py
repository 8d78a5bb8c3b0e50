"""Decides where to play next, so that most games fall where a curve meets its target.

A scan finds the stretches that may hold a crossing, and bisection narrows the steep ones. Each
round then plays mostly at the best guess, so that a bend in the curve hardly matters, and a little
to either side of it, for the slope. A corner among those three takes the place of one of them.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from experiments.running.precision import Size
from experiments.varying.curve import Curve, Stretch, Tally
from experiments.varying.keys import tidy

# Plays so many games at each value.
Measure = Callable[[Mapping[float, int]], Mapping[float, Tally]]
# The score that is the target, measured in at least so many games.
Reference = Callable[[int], Tally]
# The whole units that are bought at a value. Where they change, the curve has a corner.
Bought = Callable[[float], object]

USUAL_GAMES, LEAST_GAMES = 60_000, 100

_SCAN = 0.15  # of the games
_ROUNDS = (0.08, 0.22, 0.70)  # of those that are left
_AIM = 0.45  # about what the best guess will get; a rough target would lead the guesses astray
_FLANK = 0.15  # of a round, to each side
_STEEP = 0.15  # of score, between two points
_MOST_BISECTIONS = 12
_LEAST_RISE = 0.03  # of score, from the guess to a flank
_FIRST_TRY = 20_000  # games, on the way to a precision


def _corner(bought: Bought, start: float, end: float) -> float | None:
    """The first value on the way from `start` to `end` at which the purchase changes."""
    first = bought(start)
    if bought(end) == first:
        return None
    for _ in range(_MOST_BISECTIONS):
        middle = (start + end) / 2
        start, end = (middle, end) if bought(middle) == first else (start, middle)
    rounded = (round((start + end) / 2, digits) for digits in range(12))
    return tidy(next((v for v in rounded if min(start, end) <= v <= max(start, end)), start))


@dataclass
class _Seeker:
    curve: Curve
    measure: Measure
    reference: Reference | None
    bought: Bought | None
    spent: int = 0

    def play(self, plan: Mapping[float, float]) -> None:
        curve, games = self.curve, {value: max(1, int(share)) for value, share in plan.items()}
        self.spent += sum(games.values())
        for value, tally in self.measure(games).items():
            curve.points[value] = curve.points.get(value, Tally()) + tally
        self.aim(max(point.games for point in curve.points.values()))

    def aim(self, games: float) -> None:
        """Where the target is itself a score, measure it in at least so many games."""
        if self.reference is not None:
            target = self.reference(max(1, int(games)))
            self.curve.target, self.curve.target_variance = target.mean, target.variance

    def _legal(self, value: float) -> float:
        return round(value) if self.curve.whole else tidy(value)

    def bisect(self, games: float, most: float) -> None:
        curve = self.curve
        for _ in range(_MOST_BISECTIONS):
            pieces = [piece for each in curve.stretches() for piece in curve.straddling(each)]
            steep = [p for p in pieces if curve.has_room(p) and abs(curve.gap(p)).sum() > _STEEP]
            if not steep or self.spent + games * len(steep) > most:
                return
            self.play({self._legal((low + high) / 2): games for low, high in steep})

    def _flanks(self, root: float, limits: Stretch, rise: float) -> Stretch:
        """On each side, the nearest value at which the score has left the target by `rise`."""
        fine = self.curve.finely(limits)
        far = fine[abs(self.curve.gap(fine)) >= rise]
        low, high = max(far[far < root], default=limits[0]), min(far[far > root], default=limits[1])
        return (math.floor(low), math.ceil(high)) if self.curve.whole else (tidy(low), tidy(high))

    def _kept(self, value: float, flanks: Stretch, slack: float) -> float:
        """A point already played that scores much the same, so that its games still count."""
        curve, reach = self.curve, (flanks[1] - flanks[0]) / 8
        alike = [
            other
            for other in curve.values
            if abs(other - value) <= reach and abs(curve.gap(other) - curve.gap(value)) <= slack
        ]
        return max(alike, key=lambda other: curve.points[other].games, default=self._legal(value))

    def _plan(self, stretch: Stretch, limits: Stretch, games: float) -> dict[float, float]:
        curve, root = self.curve, self.curve.root(stretch)
        noise = math.sqrt(curve.target * (1 - curve.target) / max(1, _FLANK * games))
        rise = min(max(_LEAST_RISE, 4 * noise), 0.6 * min(curve.target, 1 - curve.target) + noise)
        flanks = self._flanks(root, limits, rise)
        if curve.whole and flanks[1] - flanks[0] <= 3 and root % 1:
            nearness = min(0.8, max(0.2, root % 1))
            return {math.floor(root): (1 - nearness) * games, math.ceil(root): nearness * games}
        slacks = rise / 4, min(rise / 4, float(curve.error(root))), rise / 4
        values = [
            value if value in limits else self._kept(value, flanks, slack)
            for value, slack in zip((flanks[0], root, flanks[1]), slacks, strict=True)
        ]
        if (corner := self._nearest_corner(root, flanks)) is not None:
            curve.corners = sorted({*curve.corners, corner})
            is_near = abs(curve.gap(corner)) < rise / 2
            values[1 if is_near else 0 if corner < root else 2] = corner
        plan = dict.fromkeys(values, 0.0)
        for value, share in zip(values, (_FLANK, 1 - 2 * _FLANK, _FLANK), strict=True):
            plan[value] += share * games
        return plan

    def _nearest_corner(self, root: float, flanks: Stretch) -> float | None:
        """A straight line drawn across one would put the crossing in the wrong place."""
        if self.bought is None or self.curve.whole:
            return None
        found = [_corner(self.bought, root, flank) for flank in flanks]
        return min((v for v in found if v is not None), key=lambda v: abs(v - root), default=None)

    def refine(self, games: float) -> None:
        """Rougher points among the new ones are dropped: they would only add false crossings."""
        curve, stretches = self.curve, self.curve.stretches()
        starts = [curve.values[0], *(high for _, high in stretches[:-1])]
        ends = [*(low for low, _ in stretches[1:]), curve.values[-1]]
        plan: dict[float, float] = {}
        stale: set[float] = set()
        for stretch, limits in zip(stretches, zip(starts, ends, strict=True), strict=False):
            own = self._plan(stretch, limits, games / len(stretches))
            among, enough = curve.within((min(own), max(own))), min(own.values())
            stale |= {value for value in among if curve.points[value].games < enough}
            plan |= {value: plan.get(value, 0) + share for value, share in own.items()}
        for value in stale - plan.keys():
            curve.rough[value] = curve.rough.get(value, Tally()) + curve.points.pop(value)
        if plan:
            self.play(plan)


def width_of(curve: Curve) -> float:
    return max((crossing.high - crossing.low for crossing in curve.crossings()), default=0.0)


def seek(
    curve: Curve,
    grid: Sequence[float],
    measure: Measure,
    size: Size,
    reference: Reference | None = None,
    bought: Bought | None = None,
) -> None:
    """Fill an empty curve in about `size.games` games, those of the reference aside."""
    seeker = _Seeker(curve, measure, reference, bought)
    games = size.games if size.precision is None else min(size.games, _FIRST_TRY)
    each = _SCAN * games / len(grid)
    seeker.aim(_AIM * games)
    seeker.play(dict.fromkeys(grid, each))
    seeker.bisect(each / 2, 2 * _SCAN * games)
    left = games - seeker.spent
    for share in _ROUNDS:
        seeker.refine(share * left)
    while size.precision and (width := width_of(curve)) > size.precision:
        if (left := size.games - seeker.spent) < len(grid):
            return
        growth = min(2.0, (width / size.precision) ** 2)
        seeker.refine(min(left, seeker.spent * max(0.2, growth - 1)))
