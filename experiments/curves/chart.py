"""Charts of a score along one key: for `balance`, and for one `price`."""

from typing import Any

from matplotlib.axes import Axes

from experiments.core.charts.style import (
    FAINT,
    escape_math,
    percent_axis,
)
from experiments.core.results import wording
from experiments.curves.curve import Curve, curve_table

CURVE_KEY = "Whiskers are 95% intervals. The games were spent mostly on either side of the answer."
CURVE_HEIGHT = 4.0
_SHADE = "#f0c419"


def draw_curve(axes: Axes, curve: Curve, color: str, target: str) -> list[Any]:
    """Draw the scores and the target, and return the legend's entries."""
    table = curve_table(curve, "")
    whiskers = [table["value"] - table["low"], table["high"] - table["value"]]
    line = axes.errorbar(
        table.index, table["value"], whiskers, fmt="o-", color=color, ms=3.5, lw=1.2, elinewidth=0.8
    )
    line.set_label("score")
    axes.spines[["top", "right"]].set_visible(False)
    percent_axis(axes.yaxis)
    return [line, axes.axhline(curve.target, color=FAINT, lw=1, ls=":", label=escape_math(target))]


def mark_answer(axes: Axes, value: float, low: float, high: float) -> Any:
    """Shade a crossing's interval, and return its entry for the legend."""
    axes.axvline(value, color=_SHADE, lw=1.2, zorder=0)
    label = "{} ({} to {})".format(*wording.figures(value, low, high))
    return axes.axvspan(low, high, color=_SHADE, alpha=0.5, lw=0, zorder=0, label=label)
