"""The charts of a report: margins, lengths and losses."""

import math
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from experiments.core.charts.colors import SIDE_COLORS
from experiments.core.charts.style import (
    INK,
    Chart,
    captioned_chart,
    escape_math,
    label_rows,
    legend_above,
    percent_axis,
    style_rows,
    wrapped,
)
from experiments.core.results.levels_chart import level_colors, level_legend

if TYPE_CHECKING:
    from experiments.core.results.run import Run


_MOST_BARS = 36


def _edges(values: "list[pd.Series[float]]") -> NDArray[np.float64]:
    """The edges of bins that each hold equally many of the values that can occur.

    Otherwise the bars would look ragged.
    """
    seen = np.unique(np.concatenate(values))
    low, high = np.quantile(np.concatenate(values), [0.001, 0.999], method="nearest")
    is_whole = (seen == seen.round()).all()
    grain = int(np.gcd.reduce(np.diff(seen).astype(int))) if is_whole and seen[1:].size else 1
    width = grain * max(1, math.ceil((high - low) / _MOST_BARS / grain))
    return np.asarray(np.arange(low - grain / 2, high + width, width), float)


def _histogram(
    axes: Axes, run: "Run", values: "pd.Series[float]", edges: NDArray[np.float64]
) -> None:
    below = np.zeros(len(edges) - 1)
    for name, color in level_colors([run]).items():
        shares = np.histogram(values[run.games["level"] == name], edges)[0] / len(values)
        axes.bar(
            edges[:-1], shares, np.diff(edges), below, align="edge", color=color, ec="white", lw=0.4
        )
        below += shares
    axes.axvline(values.mean(), color=INK, lw=1, ls="--")
    axes.set_title(wrapped(f"{run.label}: mean {values.mean():.1f}", 110), loc="left", size=9)
    axes.spines[["top", "right"]].set_visible(False)
    axes.xaxis.set_major_locator(MaxNLocator(12, integer=True, min_n_ticks=1))
    axes.yaxis.set_major_locator(MaxNLocator(3))
    percent_axis(axes.yaxis)


def histograms_chart(
    title: str, measure: str, runs: "list[Run]", values: "list[pd.Series[float]]"
) -> Chart:
    """A histogram for each run, shaded by victory level."""
    key = "Bars are shares of games, and the dashed line is the mean."
    chart = captioned_chart(title, [], [key], 0.9 + 1.35 * len(runs))
    panels = chart.subplots(len(runs), sharex=True, squeeze=False)[:, 0]
    edges = _edges(values)
    for axes, run, own in zip(panels, runs, values, strict=True):
        _histogram(axes, run, own, edges)
    entries, columns = level_legend(level_colors(runs))
    legend_above(panels[0], entries, columns, clear=0.2)
    panels[-1].set_xlabel(escape_math(measure))
    return chart


def losses_chart(losses: pd.DataFrame) -> Chart:
    """A panel for each case, with a bar for each type of unit."""
    cases = list(losses.reset_index().groupby("case", sort=False))
    heights = [0.24 * len(rows) for _, rows in cases]
    key = "The mean game. Captured units count as lost."
    chart = captioned_chart("Losses by type", [], [key], sum(heights) + 0.45 * len(cases) + 0.7)
    panels = chart.subplots(len(cases), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    colors = dict(zip(losses.index.unique("side"), SIDE_COLORS, strict=False))
    for axes, (label, rows) in zip(panels, cases, strict=True):
        axes.barh(range(len(rows)), 1, 0.7, color="#f0f0f0")
        axes.barh(range(len(rows)), rows["share"], 0.7, color=rows["side"].map(colors))
        axes.set_yticks(range(len(rows)), list(map(escape_math, rows["unit"])), size=9)
        pairs = zip(rows["lost"], rows["fielded"], strict=True)
        label_rows(axes, [f"{lost:.1f} of {round(fielded, 1):g}" for lost, fielded in pairs])
        axes.set_title(wrapped(str(label), 90), loc="left", size=9)
        axes.set(xlim=(0, 1), ylim=(-0.5, len(rows) - 0.5))
        percent_axis(axes.xaxis)
        style_rows(axes)
    legend_above(
        panels[0], [Patch(color=c, label=escape_math(s)) for s, c in colors.items()], clear=0.2
    )
    panels[-1].set_xlabel("Share of those fielded")
    return chart
