"""Charts of a score along one key: for `balance`, and for one `price`."""

from typing import TYPE_CHECKING, Any

from matplotlib.axes import Axes

from experiments.charts.colors import SIDE_COLORS
from experiments.charts.style import FAINT, INK, Chart, framed, legend_above, percent_axis, plain
from experiments.results import wording
from experiments.results.studies.balance import curve_table
from experiments.varying.curve import Curve

if TYPE_CHECKING:
    from experiments.results.studies.balance import Balance
    from experiments.results.studies.pricing import Pricing

_KEY = "Whiskers are 95% intervals. The games were spent mostly on either side of the answer."
_HEIGHT = 4.0
_SHADE = "#f0c419"


def _draw(axes: Axes, curve: Curve, color: str, target: str) -> list[Any]:
    """Returns the legend's entries."""
    table = curve_table(curve, "")
    whiskers = [table["value"] - table["low"], table["high"] - table["value"]]
    line = axes.errorbar(
        table.index, table["value"], whiskers, fmt="o-", color=color, ms=3.5, lw=1.2, elinewidth=0.8
    )
    line.set_label("score")
    axes.spines[["top", "right"]].set_visible(False)
    percent_axis(axes.yaxis)
    return [line, axes.axhline(curve.target, color=FAINT, lw=1, ls=":", label=plain(target))]


def _answer(axes: Axes, value: float, low: float, high: float) -> Any:
    axes.axvline(value, color=_SHADE, lw=1.2, zorder=0)
    label = "{} ({} to {})".format(*wording.figures(value, low, high))
    return axes.axvspan(low, high, color=_SHADE, alpha=0.5, lw=0, zorder=0, label=label)


def balance_chart(balance: "Balance") -> Chart:
    caveats = [f"{balance._heading()}.", _KEY, *balance.notes]
    chart = framed(f"Balancing {balance.label}", [balance.verdict], caveats, _HEIGHT)
    axes, color = chart.subplots(), SIDE_COLORS[balance.sides.index(balance.side)]
    legend = _draw(axes, balance._finding.curve, color, balance._aim)
    legend += [_answer(axes, *crossing[:3]) for crossing in balance._crossings]
    legal = balance.legal["value"]
    style: dict[str, Any] = {"color": INK, "mfc": "none", "ms": 8, "label": "legal choices"}
    legend += axes.plot(legal.index, legal, "s", **style)
    axes.set(xlabel=plain(balance.path), ylabel=plain(f"The {balance.side}'s score"))
    legend_above(axes, legend)
    return chart


def _zoom(axes: Axes, curve: Curve, marked: float) -> None:
    """Up to the first point well past all that is `marked`. The scan goes much further."""
    last = next((value for value in curve.values if value >= 1.5 * marked), curve.values[-1])
    points = [point for value, point in curve.points.items() if value <= last]
    ends = [curve.target, *(end for point in points for end in point.interval())]
    right = max(last, marked)
    axes.set(xlim=(-0.02 * right, 1.02 * right), ylim=(min(ends) - 0.01, max(ends) + 0.01))


def price_chart(pricing: "Pricing") -> Chart:
    quote = pricing._quotes[0]
    caveats = [f"{pricing._heading()}.", _KEY, *pricing.notes]
    chart = framed(
        f"The price of {quote.unit} in {quote.case}", [pricing.verdict], caveats, _HEIGHT
    )
    axes, color = chart.subplots(), SIDE_COLORS[pricing.sides.index(quote.side)]
    legend = _draw(axes, quote.curve, color, "the fill alone")
    (vp, low, high), most = quote.worth, quote.curve.values[-1]
    if vp is not None:
        legend.append(_answer(axes, vp, low, most if high is None else high))
    marks = {
        "listed": (quote.listed_vp, "--"),
        f"{quote.formula} formula": (quote.formula_vp, "-."),
    }
    for name, (price, dashes) in marks.items():
        if price is not None:
            legend.append(
                axes.axvline(price, color=INK, lw=0.8, ls=dashes, label=f"{name} {price:.3g}")
            )
    _zoom(axes, quote.curve, max(quote.listed_vp, quote.formula_vp or 0, high or most))
    axes.set_ylabel(plain(f"The {quote.side}'s score"))
    axes.set_xlabel(plain(f"VP paid for each {quote.unit}, of {quote.count} bought"))
    legend_above(axes, legend)
    return chart
