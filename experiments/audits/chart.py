"""The chart of an audit."""

from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from experiments.core.charts.colors import SIDE_COLORS
from experiments.core.charts.style import (
    DRAW_COLOR,
    INK,
    Chart,
    captioned_chart,
    escape_math,
    label_rows,
    style_rows,
    wrapped,
)

if TYPE_CHECKING:
    from experiments.audits.result import Audit

_KEY = (
    "A bar is the range of the score. Dots are trials, with 95% intervals; "
    "a hollow one did its side no good, and is left out of the range."
)
_MARGIN = 0.04


def _trials(axes: Axes, audit: "Audit") -> None:
    for row, source in enumerate(audit.doubts.index):
        own = audit.trials[audit.trials.index.get_level_values("source") == source]
        dots = own.sort_values("value")[["value", "low", "high", "counts"]]
        for place, (value, low, high, counts) in enumerate(dots.itertuples(index=False)):
            height = row + 0.45 * ((place + 0.5) / len(own) - 0.5)
            axes.plot([low, high], [height, height], color=INK, lw=1)
            axes.plot(value, height, "o", color=INK, ms=4, mfc=INK if counts else "white")


def _mark(axes: Axes, score: float, words: str, height: float, color: str, line: str) -> None:
    axes.axvline(score, color=color, lw=1, ls=line)
    place = axes.get_xaxis_transform()
    axes.text(score, height, words, transform=place, ha="center", size=9, color=color)


def audit_chart(audit: "Audit") -> Chart:
    """The range of the score for each source of doubt, with a dot for each trial."""
    doubts = audit.doubts
    even = audit.even
    title = f"How far to trust {audit.label}"
    caveats = [f"{audit._heading()}.", _KEY, *audit.notes]
    chart = captioned_chart(title, [audit.verdict], caveats, 1.1 + 0.62 * len(doubts))
    axes = chart.subplots()
    color = SIDE_COLORS[audit.sides.index(audit.side)]
    rows = range(len(doubts))
    axes.barh(rows, doubts["high"] - doubts["low"], 0.6, doubts["low"], color=DRAW_COLOR)
    _trials(axes, audit)
    spans = doubts[["low", "high"]].to_numpy()
    label_rows(
        axes, [f"{low:.1%} to {high:.1%}" if low < high else "no change" for low, high in spans]
    )
    drawn = audit.trials[audit.trials.index.get_level_values("source").isin(doubts.index)]
    ends = [even, *audit.score, *drawn["low"], *drawn["high"]]
    left = max(0, min(ends) - _MARGIN)
    right = min(1, max(ends) + _MARGIN)
    _mark(axes, audit.score.value, f"as given: {audit.score.value:.1%}", 1.02, color, "-")
    if abs(audit.score.value - even) > 0.14 * (right - left):
        _mark(axes, even, "even", 1.02, "#666666", ":")
    else:
        axes.axvline(even, color="#666666", lw=1, ls=":")
    axes.set_yticks(rows, list(map(wrapped, doubts.index)))
    axes.set(xlim=(left, right), ylim=(-0.6, len(doubts) - 0.4))
    axes.set_xlabel(escape_math(f"The {audit.side}'s score; the dotted line is even"))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    style_rows(axes)
    return chart
