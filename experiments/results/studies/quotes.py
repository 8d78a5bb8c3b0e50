"""One unit's price in one case, as read from its curve."""

import functools
import math
from typing import NamedTuple

import pydantic

from experiments.results import wording
from experiments.results.statistics.intervals import z_among
from experiments.varying.curve import Curve

_NEAR, _NOTHING = 0.15, 1 / 3  # of the listed price
_FLAT = 0.03  # the largest standard error of score at which a curve may be called flat
_UNSETTLED = "not settled by so few games"


class Worth(NamedTuple):
    """`vp` and `high` are None where they lie above the most that the side can pay."""

    vp: float | None
    low: float
    high: float | None

    @property
    def nearest(self) -> float:
        return self.low if self.vp is None else self.vp


class Quote(pydantic.BaseModel):
    case: str
    side: str
    unit: str
    count: int
    fill: list[str]
    listed_vp: float
    formula: str | None
    formula_vp: float | None
    evened: bool
    curve: Curve  # the score by price; its target is the score with the `fill` alone

    @property
    def _dearest_gain(self) -> float:
        """The highest price at which the unit surely helps, or 0."""
        return max((vp for vp, sign in self.curve.signs().items() if sign > 0), default=0.0)

    @functools.cached_property
    def worth(self) -> Worth:
        """One interval spans all the crossings above the last price at which it surely helps."""
        curve, most, floor = self.curve, self.curve.values[-1], self._dearest_gain
        crossings = [crossing for crossing in curve.crossings() if crossing.value >= floor]
        if not crossings:
            return Worth(None, most, None) if curve.gap(floor) > 0 else Worth(0.0, 0.0, 0.0)
        low, high = crossings[0].low, None if crossings[-1].high >= most else crossings[-1].high
        if high is None and (low == 0 or curve.gap(floor) <= 0):
            return Worth(None, 0.0, None)
        if curve.gap(floor) <= 0:
            return Worth(0.0, 0.0, high)
        middle = crossings[(len(crossings) - 1) // 2].value
        always_helps = curve.gap(curve.within((floor, most))).min() > 0
        return Worth(None if always_helps else middle, low, high)

    @property
    def width(self) -> float:
        _, low, high = self.worth
        return (self.curve.values[-1] if high is None else high) - low

    def notes(self) -> list[str]:
        signs, floor = self.curve.signs(), self._dearest_gain
        return [
            f"{self.unit} lowers the score at {vp:.3g} VP, but raises it at {floor:.3g}. The "
            "players do worse with the larger force, so trust this price less, and read a replay."
            for vp in signs
            if vp < floor and signs[vp] < 0
        ][-1:]

    @property
    def _is_worthless(self) -> bool:
        _, low, high = self.worth
        return low == 0 and high is not None and high <= _NOTHING * self.listed_vp

    def standing(self, among: int) -> str:
        """How the listed price compares, allowing for the number of prices that are judged."""
        curve, worth = self.curve, self.worth
        if worth.low == 0 and worth.high is None:
            is_flat = float(curve.error(curve.values).max()) < _FLAT
            return "no effect" if is_flat else _UNSETTLED
        if self._is_worthless:
            return "worth nothing here"
        price = min(self.listed_vp, curve.values[-1])
        gap, margin = float(curve.gap(price)), z_among(among) * float(curve.error(price))
        if price < self.listed_vp and gap > -margin:
            return "beyond the budget"
        if price < worth.low and gap > margin:
            return "a bargain"
        if worth.high is not None and price > worth.high and gap < -margin:
            return "overpriced"
        if max(worth.low - price, 0 if worth.high is None else price - worth.high) > _NEAR * price:
            return _UNSETTLED  # the interval and the games at this price disagree
        furthest = math.inf if worth.high is None else max(price - worth.low, worth.high - price)
        return "about right" if furthest <= _NEAR * price else "not clearly wrong"

    def _amount(self) -> str:
        vp, low, high = self.worth
        most = f"{self.curve.values[-1]:g}"
        if vp is None and low == self.curve.values[-1]:
            return f"is worth more than the {most} VP that can be paid for each"
        if vp is None:
            return (
                f"is worth at least {low:.3g} VP here, and perhaps over the {most} that can be paid"
            )
        value, least, top = wording.figures(
            vp, low, self.curve.values[-1] if high is None else high
        )
        if low > 0:
            top += " or more" * (high is None)
            return f"is worth {value} VP here (95% interval {least} to {top})"
        if not high:
            return "is worth nothing here: even free, it lowers the score"
        worth = "is worth nothing" if self._is_worthless else "may be worth nothing"
        return f"{worth} here (at most {high:.3g} VP): even free, it does not clearly help"

    def sentence(self, among: int) -> str:
        standing = self.standing(among)
        terms = (
            f"Bought {self.count} at a time by the {self.side} in place of its fill, {self.unit}"
        )
        if self.worth == (None, 0, None):
            cause = "the score ignores it" if standing == "no effect" else "they are too few"
            return f"{terms} has no price that these games can find: {cause}."
        formula = self.formula and f"; the {self.formula} formula gives {self.formula_vp:.3g}"
        judged = f", it is {standing}" * (standing != "worth nothing here")
        listed = "At its listed" if judged else "It is listed at"
        return f"{terms} {self._amount()}. {listed} {self.listed_vp:g} VP{judged}{formula or ''}."


class Quotes(pydantic.BaseModel):
    quotes: list[Quote]
