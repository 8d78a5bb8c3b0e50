"""Charts of victory levels."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from experiments.core.charts.colors import SIDE_COLORS
from experiments.core.charts.style import (
    DRAW_COLOR,
    INK,
    Chart,
    captioned_chart,
    escape_math,
    label_rows,
    legend_above,
    style_rows,
    wrapped,
)
from experiments.core.results.wording import POINT

if TYPE_CHECKING:
    from experiments.core.results.comparison import Comparison
    from experiments.core.results.run import Run

_PALEST = 0.45
_LEGEND_ROOM = 108  # characters
_LEAST_LABELLED = 0.045  # a narrower bar has no room for its figure


def level_colors(runs: "list[Run]") -> dict[str, Any]:
    """Levels from the first side's, through the draws, to the others'; paler toward the middle.

    With three sides or more there is no middle: draws come last, and each side's first is deepest.
    """
    winners = {
        str(name): None if pd.isna(winner) else winner
        for run in runs
        for name, winner in run.levels["winner"].items()
    }
    sides, first = runs[0].sides, runs[0].teams[runs[0].sides[0]]
    others = [side for side in sides if side != first]
    colors, is_duel = {}, len(runs[0].leaders) < 3
    for side in (first, None, *others) if is_duel else (first, *others, None):
        names = [name for name, winner in winners.items() if winner == side]
        hue = np.array(to_rgb(DRAW_COLOR if side is None else SIDE_COLORS[sides.index(side)]))
        depths = np.linspace(1, _PALEST, len(names))[:: -1 if is_duel and side != first else 1]
        for name, depth in zip(names, depths, strict=True):
            colors[name] = tuple(1 - depth * (1 - hue))
    return colors


def _chart(title: str, findings: list[str], notes: list[str], run: "Run", height: float) -> Chart:
    method = f"{run.count:,} games a case, seed {run.seed}; players: {run._players()}."
    return captioned_chart(title, findings, [method, "Whiskers are 95% intervals.", *notes], height)


def _whiskers(table: pd.DataFrame, column: str) -> Any:
    return np.array([table[column] - table["low"], table["high"] - table[column]])


def run_chart(run: "Run") -> Chart:
    """The share of each victory level in one run, with its interval."""
    colors = level_colors([run])
    levels = run.levels.loc[list(colors)]
    scores = "; ".join(
        f"{side} {value:.1%} ({low:.1%} to {high:.1%})"
        for side, value, low, high in run.score.itertuples()
    )
    findings = [f"Score: {scores}."]
    for _, value, low, high in run.turn_order.head(1).itertuples():
        findings.append(f"The side that moves first scores {value:.1%} ({low:.1%} to {high:.1%}).")
    chart = _chart(run.label, findings, run.notes, run, 0.7 + 0.42 * len(levels))
    axes = chart.subplots()
    bars = axes.barh(
        list(map(wrapped, colors)),
        levels["share"],
        xerr=_whiskers(levels, "share"),
        color=list(colors.values()),
        error_kw={"ecolor": INK, "capsize": 3, "lw": 1},
    )
    axes.bar_label(bars, [f"{share:.1%}" for share in levels["share"]], padding=5)
    axes.set(xlim=(0, 1.15 * levels["high"].max()), xlabel="Share of games")
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    style_rows(axes)
    return chart


def level_legend(colors: dict[str, Any]) -> tuple[list[Patch], int]:
    """The entries, and how many fit side by side."""
    entries = [Patch(color=color, label=escape_math(name)) for name, color in colors.items()]
    fitting = max(1, _LEGEND_ROOM // (max(map(len, colors)) + 4))
    return entries, math.ceil(len(entries) / math.ceil(len(entries) / fitting))


def stacked_levels(axes: Axes, runs: "list[Run]", colors: dict[str, Any]) -> None:
    """Draw a bar for each run, divided by the shares of its victory levels."""
    left, tables = np.zeros(len(runs)), [run.levels["share"] for run in runs]
    for name, color in colors.items():
        shares = np.array([table.get(name, 0.0) for table in tables])
        bars = axes.barh(range(len(runs)), shares, 0.7, left, color=color, edgecolor="white")
        figures = [f"{share:.0%}" if share >= _LEAST_LABELLED else "" for share in shares]
        ink = "white" if np.mean(color) < 0.5 else "black"
        axes.bar_label(bars, figures, label_type="center", color=ink, size=9)
        left += shares
    axes.set_yticks(range(len(runs)), [wrapped(run.label) for run in runs])
    axes.set(xlim=(0, 1), ylim=(-0.5, len(runs) - 0.5))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    legend_above(axes, *level_legend(colors))


def row_height(labels: list[str], width: int = 30) -> float:
    """The height of a row of bars, in inches."""
    return 0.16 + 0.17 * max(len(wrapped(label, width).splitlines()) for label in labels)


def cases_chart(runs: "list[Run]") -> Chart:
    """The victory levels of runs that have the same sides, with the first side's score."""
    height = row_height([run.label for run in runs]) * len(runs) + 0.8
    key = f"On the right, the {runs[0].sides[0]}'s score and its 95% interval."
    chart = captioned_chart("Victory levels", [], [key], height)
    axes = chart.subplots()
    stacked_levels(axes, runs, level_colors(runs))
    label_rows(axes, [score_text(*run.score.iloc[0]) for run in runs])
    style_rows(axes)
    return chart


def score_text(value: float, low: float, high: float) -> str:
    return f"{value:.1%}  ({100 * low:.1f} to {100 * high:.1f})"


def _changes(axes: Axes, changes: pd.DataFrame, labels: list[str], colors: list[Any]) -> None:
    changes = changes[["value", "low", "high"]] / POINT
    rows = range(len(changes))
    whiskers = {"ecolor": INK, "capsize": 3, "lw": 1}
    axes.barh(
        rows,
        changes["value"],
        0.6,
        xerr=_whiskers(changes, "value"),
        color=colors,
        error_kw=whiskers,
    )
    label_rows(
        axes, [f"{v:+.1f}  ({low:+.1f} to {high:+.1f})" for v, low, high in changes.to_numpy()]
    )
    axes.axvline(0, color=INK, lw=0.8)
    span = 1.1 * max(1.0, float(changes.abs().to_numpy().max()))
    axes.set_yticks(rows, list(map(wrapped, labels)))
    axes.set(xlim=(-span, span))


def comparison_chart(comparison: "Comparison") -> Chart:
    """The victory levels of each case, and their differences from the first.

    With two cases it shows the change in each level too; with more, the changes in score alone.
    """
    runs, colors = comparison.cases, level_colors(comparison.cases)
    side = runs[0].sides[0]
    changes = comparison.differences[comparison.differences.index.get_level_values("side") == side]
    labels, hues = [run.label for run in runs[1:]], list[Any](["#999999"] * len(changes))
    what = f"the {side}'s score"
    if len(runs) == 2:
        by_level = comparison.level_differences.droplevel("case")
        shared = [name for name in colors if name in by_level.index]
        by_level = by_level.loc[shared]
        changes, what = pd.concat([by_level, changes.reset_index(drop=True)]), "share and score"
        labels, hues = [*shared, f"{side}'s score"], [*map(colors.get, shared), "#999999"]
    label_height = 0.1 + 0.18 * max(len(wrapped(run.label).splitlines()) for run in runs)
    change_height = 0.3 if len(runs) == 2 else max(0.3, label_height)
    heights = [max(0.55, label_height) * len(runs), change_height * len(changes) + 0.1]
    names = dict.fromkeys(run.record.scenario["name"] for run in runs)
    title = f"Victory levels in {' and '.join(names)}"
    chart = _chart(title, comparison._verdicts(), comparison.notes, runs[0], sum(heights) + 1.4)
    upper, lower = chart.subplots(2, height_ratios=heights)
    stacked_levels(upper, runs, colors)
    _changes(lower, changes, labels, hues)
    lower.set_xlabel(escape_math(f"Change in {what} against the first case, in points"))
    style_rows(upper)
    style_rows(lower)
    return chart
