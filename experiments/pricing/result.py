"""The result of pricing units by play."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from experiments.core.results import wording
from experiments.core.results.run import Run
from experiments.core.results.study import Study, StudyManifest
from experiments.curves.curve import curve_table
from experiments.pricing.quotes import Quote, Quotes

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FIGURES = ("vp", "low", "high", "listed_vp", "formula_vp")


class Pricing(Study):
    """`vp`, `low`, `high` and `listed_vp` are those of the first row of `prices`.

    `cases` holds short runs of each case without the units, and with each at its price.
    """

    def __init__(self, manifest: StudyManifest, cases: list[Run]) -> None:
        super().__init__(manifest, cases)
        self._quotes = Quotes.model_validate(manifest.study).quotes
        self.vp, self.low, self.high = self._quotes[0].worth
        self.listed_vp = self._quotes[0].listed_vp

    def _row(self, quote: Quote) -> dict[str, Any]:
        terms = quote.model_dump(exclude={"curve", "saved_worth", "saved_standing"})
        return quote.worth._asdict() | terms | {"standing": quote.standing(len(self._quotes))}

    @property
    def prices(self) -> pd.DataFrame:
        """By case and unit. `vp` or `high` is missing where it is more than the side can pay."""
        table = pd.DataFrame(map(self._row, self._quotes)).set_index(["case", "unit"])
        table = table.astype(dict.fromkeys(_FIGURES, float))
        return table[[*_FIGURES, "formula", "standing", "side", "count", "evened"]]

    @property
    def curves(self) -> pd.DataFrame:
        """By case, unit and price: the score, and in `fill` the score without the unit."""
        tables = {
            (quote.case, quote.unit): curve_table(quote.curve, "vp").assign(fill=quote.curve.target)
            for quote in self._quotes
        }
        return pd.concat(tables, names=["case", "unit"])

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {"prices": self.prices, "curves": self.curves}

    def _name(self, quote: Quote) -> str:
        return quote.unit + f" in {quote.case}" * (len({q.case for q in self._quotes}) > 1)

    @property
    def verdict(self) -> str:
        among = len(self._quotes)
        evened = list(dict.fromkeys(quote.case for quote in self._quotes if quote.evened))
        first = [f"Being lopsided, {wording.listing(evened)} had a budget changed; see the notes."]
        if among == 1:
            return " ".join([*first * bool(evened), self._quotes[0].sentence(1)])
        groups: dict[str, list[str]] = {}
        for quote in self._quotes:
            vp, low, _ = quote.worth
            found = f"at least {low:.3g} VP, " * (low > 0) if vp is None else f"{vp:.1f} VP, "
            figures = f"{found}listed at {quote.listed_vp:g}"
            groups.setdefault(quote.standing(among), []).append(f"{self._name(quote)} ({figures})")
        said = [f"{kind.capitalize()}: {wording.listing(own)}." for kind, own in groups.items()]
        return " ".join([*first * bool(evened), *said])

    def _figures(self) -> dict[str, Any]:
        rows = list(map(self._row, self._quotes))
        return {name: value for name, value in rows[0].items() if name != "case"} | {"prices": rows}

    def plot(self) -> "Figure":
        """One price as the curve that gives it; several beside their listed prices and formulas."""
        from experiments.pricing.chart import price_chart, prices_chart

        return prices_chart(self) if self._quotes[1:] else price_chart(self)

    def __str__(self) -> str:
        rows = [
            ["Unit", "At its listed price", "Bought", "Worth", "95% interval", "Listed", "Formula"]
        ]
        for quote in self._quotes:
            vp, low, high = quote.worth
            rows.append(
                [
                    self._name(quote),
                    quote.standing(len(self._quotes)),
                    str(quote.count),
                    "" if vp is None else f"{vp:.2f}",
                    f"{low:.2f} or more" if high is None else f"{low:.2f} to {high:.2f}",
                    f"{quote.listed_vp:g}",
                    "" if quote.formula_vp is None else f"{quote.formula_vp:.2f}",
                ]
            )
        return "\n\n".join([self._heading(), wording.table(rows, 2), *self._closing()])

    def _repr_html_(self) -> str:
        return wording.page(self._heading(), self.verdict, self.prices, self.notes)
