"""Where a curve meets its target, with intervals that assume nothing of its shape there.

A crossing's interval runs from a value at which the score is clearly on one side of the target to
one at which it is clearly on the other. No line is trusted between two values that were played, so
the interval holds at a corner or a step as it does on a slope.

The *sign* at a value says whether its score is above or below the target. A sign is *sure* at
`SURE` standard errors or more, which marks out the brackets. It is *clear* at `clear_z` standard
errors, which sets the ends of an interval inside a bracket.
"""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from experiments.core.statistics.intervals import Z, z_among
from experiments.core.statistics.practices import Width
from experiments.curves.curve import SURE, Curve, Span, Tally


class MonotoneFit:
    """The score over a span, fitted to rise (`way` 1) or to fall (`way` -1).

    Neighbours that are out of order are pooled at their mean value, with straight lines between.
    """

    def __init__(self, curve: Curve, span: Span, way: int) -> None:
        from scipy.optimize import isotonic_regression

        values = np.array(curve.within(span), float)
        games = np.array([curve.points[value].games for value in values], float)
        fit = isotonic_regression([way * curve.gap(value) for value in values], weights=games)
        starts = fit.blocks[:-1]
        self._span = span
        self._gaps = fit.x[starts]
        self._centres = np.add.reduceat(values * games, starts) / fit.weights

    def value_at(self, past: float) -> float:
        """The value where the score is so far past the target, or else an end of the span."""
        return float(np.interp(past, self._gaps, self._centres, *self._span))


_TESTS = 5  # Bonferroni's allowance for the pools and rounds in which an end may prove clear
_FINE = 1000  # steps between two whole numbers


class Crossing(NamedTuple):
    """A value at which the score may meet the target, with its 95% interval."""

    value: float
    low: float
    high: float
    draws: float  # their share of the games there
    way: int  # 1 if the score clearly rises through the target, -1 if it falls, else 0


class Bracket(NamedTuple):
    """Values that may hold a crossing. Each end is sure of its sign, or is an end of the curve."""

    span: Span
    before: int  # the signs at its ends
    after: int

    @property
    def way(self) -> int:
        """1 if its ends say that the score rises through the target, -1 if it falls, else 0."""
        return int(np.sign(self.after - self.before))

    @property
    def is_touch(self) -> bool:
        """Whether both ends are surely on the same side of the target."""
        return self.before == self.after != 0


def clear_z(among: int = 1) -> float:
    """The standard errors by which the end of an interval must be off the target."""
    return z_among(_TESTS * among)


def _turns_back(curve: Curve, span: Span, sign: int) -> bool:
    """Whether the score comes clearly nearer the target inside a span than at both its ends."""
    nearer = min(span, key=lambda value: sign * curve.gap(value))
    return any(
        sign * (curve.gap(nearer) - curve.gap(value))
        > Z * math.sqrt(curve.points[value].variance + curve.points[nearer].variance)
        for value in curve.within(span)
    )


def _leads_away(curve: Curve, bracket: Bracket, z: float) -> bool:
    """Whether the unsure values at an end of the curve are, together, surely further off."""
    if bool(bracket.before) == bool(bracket.after):
        return False
    sign = bracket.before + bracket.after
    sure = bracket.span[0 if bracket.before else 1]
    others = [value for value in curve.within(bracket.span) if value != sure]
    pool = curve.pooled(others)
    return (
        curve.sign(pool, z) == sign
        and sign * pool.mean > sign * curve.points[sure].mean
        and all(sign * curve.gap(value) > 0 for value in others)
    )


def brackets(curve: Curve, z: float = SURE) -> list[Bracket]:
    """The parts of a curve that may hold a crossing, in order.

    On the slope to a crossing, a value may be unsure only for want of games. So once the score is
    known to cross, two ends with the same sign need a turn between them to count.
    """
    signs = curve.signs(z)
    values = curve.values
    ends = [value for value in values if signs[value] or value in (values[0], values[-1])]
    crosses = {1, -1} <= {*signs.values()}
    found = []
    for span in itertools.pairwise(ends):
        bracket = Bracket(span, signs[span[0]], signs[span[1]])
        if bracket.is_touch:
            has_unsure = len(curve.within(span)) > len(span)
            if not has_unsure or (crosses and not _turns_back(curve, span, bracket.before)):
                continue
        if not _leads_away(curve, bracket, z):
            found.append(bracket)
    return found


def _is_clear(curve: Curve, inwards: Sequence[float], sign: int, z: float) -> bool:
    """Whether the first value clearly has this sign, alone or pooled with those that follow.

    Were it past the crossing, they would all be. So pooling adds games and no bias.
    """
    pools = itertools.accumulate((curve.points[value] for value in inwards), Tally.__add__)
    return any(curve.sign(pool, z) == sign for pool in pools)


def _last_clear(curve: Curve, inwards: Sequence[float], sign: int, z: float) -> int | None:
    """The place of the last value in the unbroken series of clear ones; None if there is none."""
    last = 0 if _is_clear(curve, inwards, sign, z) else None
    for place in range(1, len(inwards)):
        if not _is_clear(curve, inwards[place:], sign, z):
            break
        last = place
    return last


def _between_whole_numbers(curve: Curve, end: float, inner: float, sign: int, z: float) -> float:
    """An end of an interval, moved towards the next whole number while it stays clear.

    A fraction of such a key means the straight line between the two, so Fieller's interval holds.
    """
    if curve.has_room(end, inner):
        return end
    part = np.linspace(0, 1, _FINE + 1)
    gaps = (1 - part) * curve.gap(end) + part * curve.gap(inner)
    variances = (1 - part) ** 2 * curve.points[end].variance
    variances += part**2 * curve.points[inner].variance + curve.target_variance
    margins = np.hypot(z * np.sqrt(variances), curve.practice_margin)
    is_clear = np.logical_and.accumulate(sign * gaps > margins)
    return float(end + (inner - end) * part[is_clear].max(initial=0.0))


def _narrowed(curve: Curve, bracket: Bracket, z: float) -> Span | None:
    """The interval of a bracket's crossing, or None unless the score clearly crosses."""
    values = curve.within(bracket.span)
    way = bracket.way
    up = _last_clear(curve, values, -way, z)
    down = _last_clear(curve, values[::-1], way, z)
    if up is None or down is None:
        return None
    last = len(values) - 1 - down
    # By chance the two series may overlap.
    first = min(up, last - 1)
    final = max(last, up + 1)
    return (
        _between_whole_numbers(curve, values[first], values[first + 1], -way, z),
        _between_whole_numbers(curve, values[final], values[final - 1], way, z),
    )


def fit_of(curve: Curve, bracket: Bracket) -> MonotoneFit:
    """The monotone fit to a bracket. One with no way takes that of its least-squares line."""
    values = curve.within(bracket.span)
    games = [curve.points[value].games for value in values]
    offsets = np.array(values) - np.average(values, weights=games)
    rises = offsets @ [curve.points[value].total for value in values] > 0
    return MonotoneFit(curve, bracket.span, bracket.way or (1 if rises else -1))


def crossing_in(curve: Curve, bracket: Bracket, z: float) -> Crossing:
    """A bracket's crossing. One that is not clear is not narrowed, as there may be none or two."""
    narrowed = _narrowed(curve, bracket, z) if bracket.way else None
    low, high = narrowed or bracket.span
    values = curve.within(bracket.span)
    if bracket.is_touch:
        value = min(values[1:-1], key=lambda value: abs(curve.gap(value)))
    else:
        value = min(max(low, fit_of(curve, bracket).value_at(0.0)), high)
    nearest = sorted(values, key=lambda other: abs(other - value))[:2]
    near = curve.pooled({*nearest, *curve.within((low, high))})
    way = bracket.way if narrowed else 0
    return Crossing(float(value), float(low), float(high), near.draws / near.games, way)


def crossings(curve: Curve, among: int = 1) -> list[Crossing]:
    """Each place where the score may meet the target, with its 95% interval.

    `among` widens the intervals so that those of so many curves all hold together.
    """
    z = clear_z(among)
    curve = curve.judged_among(among)
    return [crossing_in(curve, bracket, z) for bracket in brackets(curve, max(SURE, z))]


def widest(curve: Curve) -> Width:
    """The width of the widest interval of a crossing, which is 0 if there is none."""
    whole = max((crossing.high - crossing.low for crossing in crossings(curve)), default=0.0)
    if curve.spread.practice <= 0:
        return Width(whole, whole, 0.0, curve.spread.practices)
    fits = [fit_of(curve, bracket) for bracket in brackets(curve)]

    def in_values(gap: float) -> float:
        return max((fit.value_at(gap) - fit.value_at(-gap) for fit in fits), default=0.0)

    dice = clear_z() * math.sqrt(2 * curve.spread.dice)  # Each end has about half the games.
    practice = curve.spread.least_width() / 2
    return Width(whole, in_values(dice), in_values(practice), curve.spread.practices)
