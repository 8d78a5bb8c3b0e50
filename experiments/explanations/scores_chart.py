"""The charts that set scores side by side: by early fact and by choice, and under bans."""

from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from experiments.core.charts.style import (
    FAINT,
    Chart,
    escape_math,
    label_rows,
    legend_above,
    percent_axis,
    style_rows,
    wrapped,
)
from experiments.core.results import wording
from experiments.core.results.run import Run
from experiments.explanations.bans import Bans
from experiments.explanations.chart_frame import answer_chart, color_of
from experiments.explanations.choices import fair_figures
from experiments.explanations.contrasts import Reasons

_MOST_ANSWERS = 16
_LABEL_WIDTH = 42


class _Row(NamedTuple):
    label: str
    value: float
    low: float
    high: float
    color: str
    figures: str


def _draw_rows(axes: Axes, rows: list[_Row], mark: float) -> None:
    for place, row in enumerate(rows):
        axes.plot([row.low, row.high], [place, place], color=row.color, lw=1.5)
        axes.plot(row.value, place, "o", color=row.color, clip_on=False)
    axes.axvline(mark, color=FAINT, lw=1, ls=":")
    axes.set_yticks(range(len(rows)), [wrapped(row.label, _LABEL_WIDTH) for row in rows], size=9)
    label_rows(axes, [row.figures for row in rows])
    axes.set_ylim(-0.6, len(rows) - 0.4)
    style_rows(axes)


def reasons_chart(reasons: Reasons, run: Run) -> Chart | None:
    """The side's score where each telling fact held and where it did not, and by each answer."""
    color = color_of(run, reasons.side)
    rows = [
        _Row(c.condition, c.score, c.low, c.high, color, f"{c.score:.0%} / {c.otherwise:.0%}")
        for c in reasons.contrasts
    ]
    for row in sorted(reasons.choices, key=lambda row: -row.share)[:_MOST_ANSWERS]:
        if figures := fair_figures(row):
            label = f"{row.choice}{', by lot' * bool(row.chooser)}: {row.answer}"
            rows.append(_Row(label, *figures, color, f"{figures.value:.0%}"))
    rows[len(reasons.contrasts) :] = sorted(rows[len(reasons.contrasts) :])
    if not rows:
        return None
    key = "Lines are 95% intervals for the dice. The dotted line is the score in all the games."
    chart = answer_chart(reasons, run, key, 1 + 0.45 * len(rows))
    axes = chart.subplots()
    _draw_rows(axes, rows, reasons.score)
    others = [c.otherwise for c in reasons.contrasts]
    axes.plot(others, range(len(others)), "o", color=FAINT, mfc="white", clip_on=False)
    axes.set(xlim=(0, 1), xlabel=escape_math(f"The {reasons.side}'s score"))
    percent_axis(axes.xaxis)
    if others:
        held = Line2D([], [], marker="o", color=color, label="where it held")
        other = Line2D([], [], marker="o", color=FAINT, mfc="white", lw=0, label="in other games")
        legend_above(axes, [held, other])
    return chart


def bans_chart(bans: Bans, run: Run) -> Chart | None:
    """The change in each side's score under each ban."""
    rows = [
        _Row(
            f"the {cost.side} without {cost.without}",
            cost.change / wording.POINT,
            cost.low / wording.POINT,
            cost.high / wording.POINT,
            color_of(run, cost.side),
            wording.points(cost.estimate)[0],
        )
        for cost in bans.costs
        if cost.case
    ]
    if not rows:
        return None
    chart = answer_chart(bans, run, "Lines are 95% intervals.", 0.8 + 0.45 * len(rows))
    axes = chart.subplots()
    _draw_rows(axes, rows, 0)
    axes.set_xlabel("Change in that side's score, in points")
    return chart
