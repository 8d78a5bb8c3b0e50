"""The result of `price --list`."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from experiments.core.results import wording
from experiments.core.results.run import Run
from experiments.core.results.study import Study, StudyManifest
from experiments.price_lists.record import CasePrice, PriceListRecord, UnitPrice
from experiments.price_lists.rounding import ANCHOR
from experiments.price_lists.verdict import gap_lines

if TYPE_CHECKING:
    from matplotlib.figure import Figure

UNIT_TABLE = "unit-table"  # the name of its CSV file


def _cell(vp: float) -> str:
    """A price for a unit table, which would refuse 1.125 as perhaps meaning 1,125."""
    text = f"{vp:.10g}"
    return f"{text}0" if len(text.partition(".")[2]) == 3 else text


def interval_words(line: UnitPrice) -> str:
    """A price's interval, or "" if it has none."""
    if line.low is None or line.standing == ANCHOR:
        return ""
    return f"{line.low:.2f} to {line.high:.2f}"


class PriceList(Study):
    """One list of prices for several units, and how far it evens their mixes.

    Attributes:
        anchor: The unit whose price was held.
        rounded: The list to print, as VP by unit.
        cases: The fresh games of the best and worst mixes, at the rounded and the listed prices.
    """

    def __init__(self, manifest: StudyManifest, cases: list[Run]) -> None:
        super().__init__(manifest, cases)
        self._record = PriceListRecord.model_validate(manifest.study)
        self.anchor = self._record.anchor
        self.rounded = {line.unit: line.rounded_vp for line in self._record.prices}

    @property
    def prices(self) -> pd.DataFrame:
        """A row for each unit: its listed price, the price found with its interval, and rounded."""
        table = pd.DataFrame(line.model_dump() for line in self._record.prices).set_index("unit")
        return table.astype(dict.fromkeys(("vp", "low", "high"), float))

    @property
    def unit_table(self) -> pd.DataFrame:
        """The rounded list, as the key `unit_table` reads it from a CSV file."""
        cells = [_cell(vp) for vp in self.rounded.values()]
        return pd.DataFrame({"vp": cells}, pd.Index(list(self.rounded), name="unit"))

    @property
    def gaps(self) -> pd.DataFrame:
        """A row for each case and list: its best and worst mixes, and the gap in their scores."""
        rows = [
            gap.model_dump(exclude={"best", "worst", "mixes"})
            | {"best": wording.force(gap.best.counts), "best_score": gap.best.score}
            | {"worst": wording.force(gap.worst.counts), "worst_score": gap.worst.score}
            for gap in self._record.gaps
        ]
        return pd.DataFrame(rows).set_index(["case", "prices"])

    @property
    def mixes(self) -> pd.DataFrame:
        """A row for each mix that the check tried, with its score in the games that ranked it."""
        rows = [
            (gap.case, gap.prices, wording.force(mix.counts), mix.score, mix.games)
            for gap in self._record.gaps
            for mix in gap.mixes
        ]
        columns = ["case", "prices", "mix", "score", "games"]
        return pd.DataFrame(rows, columns=columns).set_index(columns[:3])

    @property
    def by_case(self) -> pd.DataFrame:
        """A row for each case and unit: the price from that case's games alone."""
        rows = [price.model_dump() for price in self._record.by_case]
        return pd.DataFrame(rows, columns=list(CasePrice.model_fields)).set_index(["case", "unit"])

    @property
    def rounds(self) -> pd.DataFrame:
        """A row for each round of the search, with the prices at which it was played."""
        numbers = pd.RangeIndex(1, len(self._record.rounds) + 1, name="round")
        return pd.DataFrame(self._record.rounds, numbers)

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {
            "prices": self.prices,
            UNIT_TABLE: self.unit_table,
            "gaps": self.gaps,
            "mixes": self.mixes,
            "by-case": self.by_case,
            "rounds": self.rounds,
        }

    @property
    def verdict(self) -> str:
        return " ".join(self._record.verdict)

    def _figures(self) -> dict[str, Any]:
        return {"rounded": self.rounded} | self._record.model_dump(exclude={"verdict"})

    def plot(self) -> "Figure":
        """Each price beside the listed one, and the scores of the mixes before and after."""
        from experiments.price_lists.chart import price_list_chart

        return price_list_chart(self)

    def _prices_text(self) -> str:
        rows = [["Unit", "At its listed price", "Listed", "Worth", "95% interval", "Rounded"]]
        rows += [
            [
                line.unit,
                line.standing,
                f"{line.listed_vp:g}",
                "" if line.vp is None else f"{line.vp:.2f}",
                interval_words(line),
                f"{line.rounded_vp:g}",
            ]
            for line in self._record.prices
        ]
        return wording.table(rows, 2)

    def _by_case_text(self) -> str:
        """The prices of each case side by side, or "" if there are not several."""
        cells = {
            (price.unit, price.case): f"{price.vp:.1f} ({price.low:.1f} to {price.high:.1f})"
            for price in self._record.by_case
        }
        cases = list(dict.fromkeys(case for _, case in cells))
        units = dict.fromkeys(unit for unit, _ in cells)
        rows = [[unit, *(cells.get((unit, case), "") for case in cases)] for unit in units]
        return wording.table([["Worth in each case", *cases], *rows]) if cases[1:] else ""

    def __str__(self) -> str:
        gaps = "\n".join(line for gap in self._record.gaps for line in gap_lines(gap))
        parts = self._heading(), self._prices_text(), self._by_case_text(), gaps
        return self._printed(*parts, verdict="\n".join(self._record.verdict))

    def _repr_html_(self) -> str:
        return wording.page(self.verdict, self._heading(), self.prices, self.gaps, self.notes)
