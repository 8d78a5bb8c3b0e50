"""The chart of `balance`."""

from typing import TYPE_CHECKING, Any

from experiments.core.charts.colors import SIDE_COLORS
from experiments.core.charts.style import (
    INK,
    Chart,
    captioned_chart,
    escape_math,
    legend_above,
)
from experiments.curves.chart import CURVE_HEIGHT, CURVE_KEY, draw_curve, mark_answer

if TYPE_CHECKING:
    from experiments.balancing.result import Balance


def balance_chart(balance: "Balance") -> Chart:
    """The score along the key, with each crossing and the legal choices."""
    caveats = [f"{balance._heading()}.", CURVE_KEY, *balance.notes]
    chart = captioned_chart(f"Balancing {balance.label}", [balance.verdict], caveats, CURVE_HEIGHT)
    axes = chart.subplots()
    color = SIDE_COLORS[balance.sides.index(balance.side)]
    legend = draw_curve(axes, balance._record.curve, color, balance._aim)
    legend += [mark_answer(axes, *crossing[:3]) for crossing in balance._crossings]
    legal = balance.legal["value"]
    style: dict[str, Any] = {"color": INK, "mfc": "none", "ms": 8, "label": "legal choices"}
    legend += axes.plot(legal.index, legal, "s", **style)
    axes.set(xlabel=escape_math(balance.path), ylabel=escape_math(f"The {balance.side}'s score"))
    legend_above(axes, legend)
    return chart
