"""The charts of `price`: a list of prices, or the curve that gives one."""

from typing import TYPE_CHECKING, Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from experiments.core.charts.colors import SIDE_COLORS
from experiments.core.charts.style import (
    INK,
    Chart,
    captioned_chart,
    escape_math,
    label_rows,
    legend_above,
    style_rows,
    wrapped,
)
from experiments.core.results.levels_chart import row_height
from experiments.curves.chart import CURVE_HEIGHT, CURVE_KEY, draw_curve, mark_answer
from experiments.curves.curve import Curve
from experiments.pricing.result import PriceInterval

if TYPE_CHECKING:
    from experiments.pricing.result import Pricing


_KEY = "Bars are 95% intervals; an arrow runs past the most that the side can pay."
_MARKS: dict[str, dict[str, Any]] = {
    "by play": {"marker": "o", "color": SIDE_COLORS[1], "ms": 6},
    "listed": {"marker": "|", "color": INK, "ms": 16, "mew": 1.6},
    "formula": {"marker": "D", "color": SIDE_COLORS[0], "ms": 6, "mfc": "none"},
}


def _text(worth: PriceInterval) -> str:
    vp, low, high = worth
    span = f"{low:.1f} or more" if high is None else f"{low:.1f} to {high:.1f}"
    return span if vp is None else f"{vp:.1f}  ({span})"


def prices_chart(pricing: "Pricing") -> Chart:
    """A row for each price, beside its listed price and its formula's."""
    units = list(dict.fromkeys(estimate.unit for estimate in pricing._estimates))
    estimates = sorted(pricing._estimates, key=lambda estimate: units.index(estimate.unit))
    labels = list(map(pricing._name, estimates))
    caveats = [f"{pricing._heading()}.", _KEY]
    height = row_height(labels) * len(estimates) + 0.9
    chart = captioned_chart(
        f"Prices in {pricing.label}", [pricing.verdict], caveats + pricing.notes, height
    )
    axes = chart.subplots()
    color = _MARKS["by play"]["color"]
    for row, estimate in enumerate(estimates):
        vp, low, high = estimate.worth
        end = estimate.curve.values[-1] if high is None else high
        axes.plot([low, end], [row, row], color=color, lw=2, solid_capstyle="butt")
        if high is None:
            axes.plot(end, row, ">", color=color)
        for mark, price in zip(
            _MARKS.values(), (vp, estimate.listed_vp, estimate.formula_vp), strict=True
        ):
            if price is not None:
                axes.plot(price, row, clip_on=False, **mark)
    label_rows(axes, [_text(estimate.worth) for estimate in estimates])
    legend_above(axes, [Line2D([], [], ls="", label=name, **mark) for name, mark in _MARKS.items()])
    axes.set_yticks(range(len(estimates)), list(map(wrapped, labels)))
    axes.set(xlim=(0, None), ylim=(-0.5, len(estimates) - 0.5), xlabel="VP")
    axes.grid(color="#eeeeee")
    axes.set_axisbelow(True)
    style_rows(axes)
    return chart


def _zoom(axes: Axes, curve: Curve, marked: float) -> None:
    """Show the curve up to its first point well past `marked`. The scan goes much further."""
    last = next((value for value in curve.values if value >= 1.5 * marked), curve.values[-1])
    points = [point for value, point in curve.points.items() if value <= last]
    ends = [curve.target, *(end for point in points for end in point.interval())]
    right = max(last, marked)
    axes.set(xlim=(-0.02 * right, 1.02 * right), ylim=(min(ends) - 0.01, max(ends) + 0.01))


def price_chart(pricing: "Pricing") -> Chart:
    """The score by price, for one unit."""
    estimate = pricing._estimates[0]
    caveats = [f"{pricing._heading()}.", CURVE_KEY, *pricing.notes]
    chart = captioned_chart(
        f"The price of {estimate.unit} in {estimate.case}", [pricing.verdict], caveats, CURVE_HEIGHT
    )
    axes = chart.subplots()
    color = SIDE_COLORS[pricing.sides.index(estimate.side)]
    legend = draw_curve(axes, estimate.curve, color, "the fill alone")
    vp, low, high = estimate.worth
    most = estimate.curve.values[-1]
    if vp is not None:
        legend.append(mark_answer(axes, vp, low, most if high is None else high))
    marks = {
        "listed": (estimate.listed_vp, "--"),
        f"{estimate.formula} formula": (estimate.formula_vp, "-."),
    }
    for name, (price, dashes) in marks.items():
        if price is not None:
            legend.append(
                axes.axvline(price, color=INK, lw=0.8, ls=dashes, label=f"{name} {price:.3g}")
            )
    _zoom(axes, estimate.curve, max(estimate.listed_vp, estimate.formula_vp or 0, high or most))
    axes.set_ylabel(escape_math(f"The {estimate.side}'s score"))
    axes.set_xlabel(escape_math(f"VP paid for each {estimate.unit}, of {estimate.count} bought"))
    legend_above(axes, legend)
    return chart
