"""The chart of a list of prices."""

from typing import TYPE_CHECKING, Any

from matplotlib.lines import Line2D

from experiments.charts.colors import SIDE_COLORS
from experiments.charts.levels import row_height
from experiments.charts.style import INK, Chart, beside, framed, legend_above, tidy, wrapped
from experiments.results.studies.quotes import Worth

if TYPE_CHECKING:
    from experiments.results.studies.pricing import Pricing

_KEY = "Bars are 95% intervals; an arrow runs past the most that the side can pay."
_MARKS: dict[str, dict[str, Any]] = {
    "by play": {"marker": "o", "color": SIDE_COLORS[1], "ms": 6},
    "listed": {"marker": "|", "color": INK, "ms": 16, "mew": 1.6},
    "formula": {"marker": "D", "color": SIDE_COLORS[0], "ms": 6, "mfc": "none"},
}


def _text(worth: Worth) -> str:
    vp, low, high = worth
    span = f"{low:.1f} or more" if high is None else f"{low:.1f} to {high:.1f}"
    return span if vp is None else f"{vp:.1f}  ({span})"


def prices_chart(pricing: "Pricing") -> Chart:
    units = list(dict.fromkeys(quote.unit for quote in pricing._quotes))
    quotes = sorted(pricing._quotes, key=lambda quote: units.index(quote.unit))
    labels, caveats = list(map(pricing._name, quotes)), [f"{pricing._heading()}.", _KEY]
    height = row_height(labels) * len(quotes) + 0.9
    chart = framed(f"Prices in {pricing.label}", [pricing.verdict], caveats + pricing.notes, height)
    axes, color = chart.subplots(), _MARKS["by play"]["color"]
    for row, quote in enumerate(quotes):
        vp, low, high = quote.worth
        end = quote.curve.values[-1] if high is None else high
        axes.plot([low, end], [row, row], color=color, lw=2, solid_capstyle="butt")
        axes.plot([end] * (high is None), [row] * (high is None), ">", color=color)
        for mark, price in zip(
            _MARKS.values(), (vp, quote.listed_vp, quote.formula_vp), strict=True
        ):
            if price is not None:
                axes.plot(price, row, clip_on=False, **mark)
    beside(axes, [_text(quote.worth) for quote in quotes])
    legend_above(axes, [Line2D([], [], ls="", label=name, **mark) for name, mark in _MARKS.items()])
    axes.set_yticks(range(len(quotes)), list(map(wrapped, labels)))
    axes.set(xlim=(0, None), ylim=(-0.5, len(quotes) - 0.5), xlabel="VP")
    axes.grid(color="#eeeeee")
    axes.set_axisbelow(True)
    tidy(axes)
    return chart
