"""The chart of a price list: the prices, and the scores of the mixes before and after."""

from typing import TYPE_CHECKING, Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from experiments.core.charts.colors import SIDE_COLORS
from experiments.core.charts.style import (
    FAINT,
    INK,
    Chart,
    captioned_chart,
    label_rows,
    legend_above,
    percent_axis,
    style_rows,
    wrapped,
)
from experiments.core.results.levels_chart import row_height
from experiments.core.results.wording import POINT
from experiments.price_lists.record import ROUNDED, Gap, UnitPrice
from experiments.price_lists.rounding import ANCHOR, UNPRICED

if TYPE_CHECKING:
    from experiments.price_lists.result import PriceList

_KEY = "Bars are 95% intervals. The best and worst mixes were played again in fresh games."
_COLOR = SIDE_COLORS[1]
_MARGIN = 0.9  # inches for a panel's legend and axis
_PRICE_MARKS: dict[str, dict[str, Any]] = {
    "listed": {"marker": "|", "color": INK, "ms": 16, "mew": 1.6},
    "by play": {"marker": "o", "color": _COLOR, "ms": 6},
    "rounded": {"marker": "D", "color": SIDE_COLORS[0], "ms": 8, "mfc": "none"},
}
_MIX_MARKS: dict[str, dict[str, Any]] = {
    "a mix": {"marker": "o", "ms": 4, "alpha": 0.4, "mew": 0},
    "best and worst": {"marker": "|", "ms": 16, "mew": 2},
}


def _finish(axes: Axes, labels: list[str], marks: dict[str, dict[str, Any]]) -> None:
    plain: dict[str, Any] = {"ls": "", "color": INK}
    legend_above(axes, [Line2D([], [], label=name, **plain | own) for name, own in marks.items()])
    axes.set_yticks(range(len(labels)), list(map(wrapped, labels)))
    axes.set_ylim(-0.5, len(labels) - 0.5)
    axes.grid(color="#eeeeee")
    axes.set_axisbelow(True)
    style_rows(axes)


def _price_words(line: UnitPrice) -> str:
    if line.standing in (ANCHOR, *UNPRICED):
        return f"{line.rounded_vp:g} VP, {line.standing}"
    return f"{line.rounded_vp:g} VP, listed at {line.listed_vp:g}"


def _draw_prices(axes: Axes, prices: list[UnitPrice]) -> None:
    for row, line in enumerate(prices):
        if line.low is not None and line.high is not None:
            axes.plot([line.low, line.high], [row, row], color=_COLOR, lw=2, solid_capstyle="butt")
        figures = (line.listed_vp, line.vp, line.rounded_vp)
        for mark, vp in zip(_PRICE_MARKS.values(), figures, strict=True):
            if vp is not None:
                axes.plot(vp, row, clip_on=False, **mark)
    label_rows(axes, list(map(_price_words, prices)))
    axes.set(xlim=(0, None), xlabel="VP")
    _finish(axes, [line.unit for line in prices], _PRICE_MARKS)


def _draw_gaps(axes: Axes, gaps: list[Gap], labels: list[str]) -> None:
    for row, gap in enumerate(gaps):
        color = _COLOR if gap.prices == ROUNDED else FAINT
        scores = [mix.score for mix in gap.mixes], [gap.worst.score, gap.best.score]
        for mark, own in zip(_MIX_MARKS.values(), scores, strict=True):
            axes.plot(own, [row] * len(own), ls="", color=color, clip_on=False, **mark)
    label_rows(axes, [f"gap of {round(gap.gap / POINT)} points" for gap in gaps])
    axes.set(xlim=(0, 1), xlabel="The buyer's score with each mix")
    percent_axis(axes.xaxis)
    _finish(axes, labels, _MIX_MARKS)


def price_list_chart(result: "PriceList") -> Chart:
    """A row for each price, above a row of mixes for each case and list."""
    prices = result._record.prices
    gaps = result._record.gaps
    labels = [f"{gap.case}, {gap.prices} prices" for gap in gaps]
    heights = [row_height([p.unit for p in prices]) * len(prices), row_height(labels) * len(gaps)]
    caveats = [f"{result._heading()}.", _KEY, *result.notes]
    title = f"A price list for {result.label}"
    chart = captioned_chart(title, [result.verdict], caveats, sum(heights) + 2 * _MARGIN)
    above, below = chart.subplots(2, height_ratios=heights)
    _draw_prices(above, prices)
    _draw_gaps(below, gaps, labels)
    return chart
