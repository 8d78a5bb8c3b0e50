"""Decides where to play next, so that the games narrow the intervals of a curve's crossings.

A scan finds the brackets that may hold a crossing, and bisection narrows the steep ones. Each
round then plays on both sides of the best guess, as near it as the games can tell from the target.
"""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from experiments.core.arguments.precision import Size
from experiments.core.arguments.vary import round_step, tidy
from experiments.curves.crossings import Bracket, brackets, clear_z, crossing_in, fit_of, widest
from experiments.curves.curve import FEWEST_GAMES, Curve, Tally

# Plays so many games at each value.
Measure = Callable[[Mapping[float, int]], Mapping[float, Tally]]
# The score that is the target, measured in at least so many games.
Reference = Callable[[int], Tally]
# The share of some games that each value gets.
Shares = list[tuple[float, float]]

USUAL_GAMES = 60_000
LEAST_GAMES = 100

_SCAN = 0.15  # of the games
_FEWEST_ROUNDS = 3
_MOST_ROUNDS = 8
_LEAST_ROUND = 100  # games; setting up a value takes as long as playing so many
_FOR_REFERENCE = 0.5  # as a share of the curve's games
_STEEP = 0.15  # of score, between two points
_FINEST = 1e-4  # of the range; a step in the score is pinned no closer
# Standard errors from the target. A nearer value would too often fail to be clear.
_CLEAR_ERRORS = 3.8
_CLEAR_MARGINS = 1.3  # likewise, for the margin that practice needs
_INSET = 1 / 8  # of an interval
_STEPS = 12  # at most, between two flanks; rounding to them lets the rounds share values
_FIRST_TRY = 20_000  # games, on the way to a precision


def _allocate(games: int, aims: list[Shares]) -> dict[float, int]:
    """The games for each value. Each aim gets an equal part, and rounding loses no game."""
    plan: Counter[float] = Counter()
    due = 0.0
    for shares in aims:
        weight = len(aims) * sum(share for _, share in shares)
        for value, share in shares:
            due += games * share / weight
            plan[value] += round(due) - plan.total()
    return {value: count for value, count in plan.items() if count > 0}


@dataclass
class _RootFinder:
    curve: Curve
    measure: Measure
    reference: Reference | None
    finest: float  # the least step between two values
    spent: int = 0
    target: Tally | None = None  # the games of the reference

    def play(self, plan: Mapping[float, float]) -> None:
        """Play about so many games at each value, and add them to the curve."""
        curve = self.curve
        games = {value: max(1, int(share)) for value, share in plan.items()}
        self.spent += sum(games.values())
        for value, tally in self.measure(games).items():
            curve.points[value] = curve.points.get(value, Tally()) + tally
        curve.measure_spread(self.target)

    def measure_target(self, total: int) -> None:
        """Where the target is itself a score, measure it to suit a curve of `total` games."""
        if self.reference is not None:
            self.target = self.reference(max(1, int(_FOR_REFERENCE * total)))
            self.curve.target = self.target.mean
            self.curve.target_variance = self.target.variance

    def _midpoint(self, low: float, high: float) -> list[float]:
        """The value midway between two, unless they are as near as values may be."""
        middle = tidy(round((low + high) / 2 / self.finest) * self.finest)
        return [middle] if low < middle < high else []

    def bisect(self, games: float, most: float) -> None:
        """Halve each steep crossing, with `games` at each new value, until `most` are spent."""
        curve = self.curve
        while games >= FEWEST_GAMES:
            steep = [
                middle
                for low, high in itertools.pairwise(curve.values)
                if curve.gap(low) * curve.gap(high) < 0
                if abs(curve.gap(low) - curve.gap(high)) > _STEEP
                for middle in self._midpoint(low, high)
            ]
            if not steep or self.spent + games * len(steep) > most:
                return
            self.play(dict.fromkeys(steep, games))

    def _rounded(self, value: float, step: float) -> Shares:
        """A round value near this one. In the finest steps, the two around it by their nearness."""
        step = max(self.finest, round_step(step))
        steps = value / step
        shares = [(round(steps), 1.0)]
        if step == self.finest:
            shares = [(math.floor(steps), 1 - steps % 1), (math.ceil(steps), steps % 1)]
        first, *_, last = self.curve.values
        return [(min(max(first, tidy(count * step)), last), share) for count, share in shares]

    def _clear_gap(self, bracket: Bracket, games: float) -> float:
        """How far off the target a score should be, for half of `games` to make that clear."""
        played = self.curve.pooled(self.curve.within(bracket.span))
        variance = played.variance * played.games / max(1, games / 2)
        dice = _CLEAR_ERRORS * math.sqrt(variance + self.curve.target_variance)
        return math.hypot(dice, _CLEAR_MARGINS * self.curve.practice_margin)

    def _flanks(self, bracket: Bracket, now: float, in_all: float) -> Shares:
        """On each side of a crossing, the nearest value that its games should make clear.

        A side with no clear end goes far enough out to get one in the games played `now`. A clear
        end gains nothing from more games, so they go inside it.
        """
        found = crossing_in(self.curve, bracket, clear_z())
        fit = fit_of(self.curve, bracket)
        near = self._clear_gap(bracket, in_all)
        far = self._clear_gap(bracket, now)
        inset = _INSET * (found.high - found.low)
        below = fit.value_at(-far)
        above = fit.value_at(far)
        if found.way or bracket.before:
            below = max(fit.value_at(-near), found.low + inset)
        if found.way or bracket.after:
            above = min(fit.value_at(near), found.high - inset)
        step = max(above - below, inset) / _STEPS
        flanks = (min(max(found.low, value), found.high) for value in (below, above))
        return [share for value in flanks for share in self._rounded(value, step)]

    def _unsure(self, bracket: Bracket) -> Shares:
        """The values between two ends of one sign, which are not sure of their own."""
        return [(value, 1.0) for value in self.curve.within(bracket.span)[1:-1]]

    def _peaks(self) -> list[Shares]:
        """Both sides of each value where the score turns so sharply that it may cross unseen."""
        curve = self.curve
        signs = self.curve.signs()
        found = []
        for trio in zip(curve.values, curve.values[1:], curve.values[2:], strict=False):
            if abs(sum(signs[value] for value in trio)) == len(trio):
                before, top, after = (abs(curve.gap(value)) for value in trio)
                if top < min(before, after) and max(before, after) > 2 * top:
                    middles = self._midpoint(*trio[:2]) + self._midpoint(*trio[1:])
                    found.append([(middle, 1.0) for middle in middles])
        return found

    def refine(self, games: int, total: int) -> None:
        """Play one round, of a search that will have played `total` games when it ends."""
        found = brackets(self.curve)
        aims = self._peaks()
        for bracket in found:
            now = games / len(found)
            in_all = (1 - 2 * _SCAN) * total / len(found)
            if bracket.is_touch:
                aims.append(self._unsure(bracket))
            else:
                aims.append(self._flanks(bracket, now, in_all))
        aims = [shares for shares in aims if shares]
        if aims:
            self.play(_allocate(games, aims))


def find_roots(
    curve: Curve,
    grid: Sequence[float],
    measure: Measure,
    size: Size,
    reference: Reference | None = None,
) -> None:
    """Fill an empty curve in about `size.games` games, those of the reference aside."""
    finest = min(_FINEST * (grid[-1] - grid[0]), (size.precision or math.inf) / 10)
    finder = _RootFinder(curve, measure, reference, 1 if curve.whole else round_step(finest))
    total = size.games if size.precision is None else min(size.games, _FIRST_TRY)
    each = _SCAN * total / len(grid)
    finder.measure_target(total)
    finder.play(dict.fromkeys(grid, each))
    finder.bisect(each / 2, 2 * _SCAN * total)
    while True:
        before = finder.spent
        rounds = min(max(_FEWEST_ROUNDS, (total - before) // _LEAST_ROUND), _MOST_ROUNDS)
        for left in range(rounds, 0, -1):
            finder.refine((total - finder.spent) // left, total)
        if size.precision is None or total == size.games or finder.spent == before:
            return
        if (width := size.to_narrow(widest(curve))) <= size.precision:
            return
        total = min(size.games, int(total * min(2.0, max(1.3, (width / size.precision) ** 2))))
        finder.measure_target(total)
