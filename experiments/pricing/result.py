"""The result of `price`: each unit's price, as read from its curve."""

import functools
import math
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd
import pydantic

from experiments.core.results import wording
from experiments.core.results.run import Run
from experiments.core.results.study import Study, StudyManifest
from experiments.core.statistics.intervals import Z
from experiments.curves.crossings import clear_z, crossings
from experiments.curves.curve import SURE, Curve, curve_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure


_NEAR = 0.15  # of the listed price; a price that is surely this near it is about right
_NOTHING = 1 / 3  # of the listed price; a unit that may be worth 0, and at most this, is worthless
_FLAT = 0.05  # of score; a curve is flat if both its ends are clearly this near the target
_UNSETTLED = "not settled by so few games"


class PriceInterval(NamedTuple):
    """A price and its 95% interval. `vp` and `high` are None above the most that can be paid."""

    vp: float | None
    low: float
    high: float | None

    @property
    def nearest(self) -> float:
        """The price, or its lower limit where it is more than can be paid."""
        return self.low if self.vp is None else self.vp


def _dearest_gain(curve: Curve, z: float = SURE) -> float:
    """The highest price at which the unit surely helps, or 0."""
    return max((vp for vp, sign in curve.signs(z).items() if sign > 0), default=0.0)


class PriceEstimate(pydantic.BaseModel):
    """One unit's price in one case. The names of the fields are keys of a saved result."""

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
    saved_worth: PriceInterval | None = None
    saved_standing: str | None = None

    def _worth(self, among: int) -> PriceInterval:
        """The price, with one interval over all the crossings above `_dearest_gain`."""
        curve = self.curve.judged_among(among)
        most = self.curve.values[-1]
        z = max(SURE, clear_z(among))
        floor = _dearest_gain(curve, z)
        found = [crossing for crossing in crossings(curve, among) if crossing.low >= floor]
        helps = curve.signs(z)[floor] > 0
        if not found:
            return PriceInterval(None, most, None) if helps else PriceInterval(0.0, 0.0, 0.0)
        first = found[0]
        last = found[-1]
        low = first.low if helps or first.way else 0.0
        high = None if last.high >= most and last.way >= 0 else last.high
        if high is None and low == 0:
            return PriceInterval(None, 0.0, None)
        if curve.signs(z)[floor] < 0:
            return PriceInterval(0.0, 0.0, high)
        vp = next((crossing.value for crossing in found if crossing.way), first.value)
        return PriceInterval(None if vp >= most else vp, low, high)

    @functools.cached_property
    def worth(self) -> PriceInterval:
        """The price as it was saved, or else as the curve gives it."""
        return self.saved_worth or self._worth(1)

    @property
    def width(self) -> float:
        """The width of the price's interval, up to the most that can be paid."""
        _, low, high = self.worth
        return (self.curve.values[-1] if high is None else high) - low

    def notes(self) -> list[str]:
        """A warning if the unit does harm at a lower price than one at which it helps."""
        floor = _dearest_gain(self.curve)
        harmful = [vp for vp, sign in self.curve.signs().items() if vp < floor and sign < 0]
        if not harmful:
            return []
        return [
            f"{self.unit} lowers the score at {harmful[-1]:.3g} VP, but raises it at {floor:.3g}. "
            "The players do worse with the larger force, so trust this price less, and read a "
            "replay."
        ]

    @property
    def _is_worthless(self) -> bool:
        _, low, high = self.worth
        return low == 0 and high is not None and high <= _NOTHING * self.listed_vp

    @property
    def _is_flat(self) -> bool:
        curve = self.curve
        return not any(curve.signs().values()) and all(
            abs(curve.gap(vp))
            + math.hypot(
                Z * math.sqrt(curve.points[vp].variance + curve.target_variance),
                curve.practice_margin,
            )
            < _FLAT
            for vp in (curve.values[0], curve.values[-1])
        )

    def standing(self, among: int) -> str:
        """How the listed price compares, allowing for the number of prices that are judged."""
        if self.saved_standing is not None:
            return self.saved_standing
        if self.worth == (None, 0, None):
            return "no effect" if self._is_flat else _UNSETTLED
        if self._is_worthless:
            return "worth nothing here"
        _, low, top = self._worth(among)
        high = math.inf if top is None else top
        listed = self.listed_vp
        least = (1 - _NEAR) * listed
        most = (1 + _NEAR) * listed
        if high < least:
            return "overpriced"
        if listed > self.curve.values[-1]:
            return "beyond the budget"
        if low > most:
            return "a bargain"
        if least <= low and high <= most:
            return "about right"
        if low > listed:
            return "cheap, but perhaps not by much"
        if high < listed:
            return "dear, but perhaps not by much"
        # The interval that is shown is not widened, and may leave out the listed price.
        _, low, top = self.worth
        is_held = low <= listed and (top is None or listed <= top)
        return "not clearly wrong" if is_held else _UNSETTLED

    def settled(self, among: int) -> "PriceEstimate":
        """A copy with its findings written down, so that no later release reads it otherwise."""
        found = {"saved_worth": self.worth, "saved_standing": self.standing(among)}
        return self.model_copy(update=found)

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
            if high is None:
                top += " or more"
            return f"is worth {value} VP here (95% interval {least} to {top})"
        if not high:
            return "is worth nothing here: even free, it lowers the score"
        worth = "is worth nothing" if self._is_worthless else "may be worth nothing"
        return f"{worth} here (at most {high:.3g} VP): even free, it does not clearly help"

    def sentence(self, among: int) -> str:
        """The finding in words, as one of `among` prices that are judged."""
        standing = self.standing(among)
        terms = (
            f"Bought {self.count} at a time by the {self.side} in place of its fill, {self.unit}"
        )
        if self.worth == (None, 0, None):
            cause = "the score ignores it" if standing == "no effect" else "they are too few"
            return f"{terms} has no price that these games can find: {cause}."
        formula = ""
        if self.formula:
            formula = f"; the {self.formula} formula gives {self.formula_vp:.3g}"
        if standing == "worth nothing here":
            listed = f"It is listed at {self.listed_vp:g} VP"
        else:
            listed = f"At its listed {self.listed_vp:g} VP, it is {standing}"
        return f"{terms} {self._amount()}. {listed}{formula}."


class PricingRecord(pydantic.BaseModel):
    """What the manifest of `price` keeps under `study`."""

    quotes: list[PriceEstimate]


_FIGURES = ("vp", "low", "high", "listed_vp", "formula_vp")


class Pricing(Study):
    """What one or more units are worth, as found by play.

    Attributes:
        vp: The price in the first row of `prices`; None if it is more than the side can pay.
        low, high: Its 95% interval. `high` is None if it is more than the side can pay.
        listed_vp: That unit's listed price.
        cases: Short runs of each case without the units, and with each at its price.
    """

    def __init__(self, manifest: StudyManifest, cases: list[Run]) -> None:
        super().__init__(manifest, cases)
        self._estimates = PricingRecord.model_validate(manifest.study).quotes
        self.vp, self.low, self.high = self._estimates[0].worth
        self.listed_vp = self._estimates[0].listed_vp

    def _row(self, estimate: PriceEstimate) -> dict[str, Any]:
        terms = estimate.model_dump(exclude={"curve", "saved_worth", "saved_standing"})
        return (
            estimate.worth._asdict() | terms | {"standing": estimate.standing(len(self._estimates))}
        )

    @property
    def prices(self) -> pd.DataFrame:
        """A row for each case and unit. `vp` or `high` is missing if the side cannot pay it."""
        table = pd.DataFrame(map(self._row, self._estimates)).set_index(["case", "unit"])
        table = table.astype(dict.fromkeys(_FIGURES, float))
        return table[[*_FIGURES, "formula", "standing", "side", "count", "evened"]]

    @property
    def curves(self) -> pd.DataFrame:
        """A row for each case, unit and price: the score, and in `fill` that without the unit."""
        tables = {
            (estimate.case, estimate.unit): curve_table(estimate.curve, "vp").assign(
                fill=estimate.curve.target
            )
            for estimate in self._estimates
        }
        return pd.concat(tables, names=["case", "unit"])

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {"prices": self.prices, "curves": self.curves}

    def _name(self, estimate: PriceEstimate) -> str:
        has_several_cases = len({each.case for each in self._estimates}) > 1
        return f"{estimate.unit} in {estimate.case}" if has_several_cases else estimate.unit

    def _by_standing(self) -> list[str]:
        """A sentence for each standing, which lists the units that have it."""
        groups: dict[str, list[str]] = {}
        for estimate in self._estimates:
            vp, low, _ = estimate.worth
            figures = f"listed at {estimate.listed_vp:g}"
            if vp is not None:
                figures = f"{vp:.1f} VP, {figures}"
            elif low > 0:
                figures = f"at least {low:.3g} VP, {figures}"
            standing = estimate.standing(len(self._estimates))
            groups.setdefault(standing, []).append(f"{self._name(estimate)} ({figures})")
        return [f"{kind.capitalize()}: {wording.listing(own)}." for kind, own in groups.items()]

    @property
    def verdict(self) -> str:
        sentences = []
        if evened := list(
            dict.fromkeys(estimate.case for estimate in self._estimates if estimate.evened)
        ):
            cases = wording.listing(evened)
            sentences.append(f"Being lopsided, {cases} had a budget changed; see the notes.")
        if len(self._estimates) == 1:
            sentences.append(self._estimates[0].sentence(1))
        else:
            sentences += self._by_standing()
        return " ".join(sentences)

    def _figures(self) -> dict[str, Any]:
        rows = list(map(self._row, self._estimates))
        return {name: value for name, value in rows[0].items() if name != "case"} | {"prices": rows}

    def plot(self) -> "Figure":
        """One price as the curve that gives it; several beside their listed prices and formulas."""
        from experiments.pricing.chart import price_chart, prices_chart

        return prices_chart(self) if self._estimates[1:] else price_chart(self)

    def __str__(self) -> str:
        rows = [
            ["Unit", "At its listed price", "Bought", "Worth", "95% interval", "Listed", "Formula"]
        ]
        for estimate in self._estimates:
            vp, low, high = estimate.worth
            rows.append(
                [
                    self._name(estimate),
                    estimate.standing(len(self._estimates)),
                    str(estimate.count),
                    "" if vp is None else f"{vp:.2f}",
                    f"{low:.2f} or more" if high is None else f"{low:.2f} to {high:.2f}",
                    f"{estimate.listed_vp:g}",
                    "" if estimate.formula_vp is None else f"{estimate.formula_vp:.2f}",
                ]
            )
        return self._printed(self._heading(), wording.table(rows, 2))

    def _repr_html_(self) -> str:
        return wording.page(self._heading(), self.verdict, self.prices, self.notes)
