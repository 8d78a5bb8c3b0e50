"""Histograms of a run's games, shaded by victory level."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from experiments.core.charts.style import (
    INK,
    Chart,
    captioned_chart,
    escape_math,
    legend_above,
    percent_axis,
    wrapped,
)
from experiments.core.results.levels_chart import level_colors, level_legend
from experiments.core.results.run import Run

_MOST_BARS = 36


def bin_edges(values: "list[pd.Series[float]]") -> NDArray[np.float64]:
    """The edges of bins that each hold equally many of the values that can occur.

    Otherwise the bars would look ragged.
    """
    seen = np.unique(np.concatenate(values))
    low, high = np.quantile(np.concatenate(values), [0.001, 0.999], method="nearest")
    is_whole = (seen == seen.round()).all()
    grain = int(np.gcd.reduce(np.diff(seen).astype(int))) if is_whole and seen[1:].size else 1
    width = grain * max(1, math.ceil((high - low) / _MOST_BARS / grain))
    return np.asarray(np.arange(low - grain / 2, high + width, width), float)


def draw_histogram(
    axes: Axes, run: Run, values: "pd.Series[float]", edges: NDArray[np.float64]
) -> None:
    """Draw the shares of a run's games by some value, shaded by victory level."""
    below = np.zeros(len(edges) - 1)
    for name, color in level_colors([run]).items():
        shares = np.histogram(values[run.games["level"] == name], edges)[0] / len(values)
        axes.bar(
            edges[:-1], shares, np.diff(edges), below, align="edge", color=color, ec="white", lw=0.4
        )
        below += shares
    axes.spines[["top", "right"]].set_visible(False)
    axes.xaxis.set_major_locator(MaxNLocator(12, integer=True, min_n_ticks=1))
    axes.yaxis.set_major_locator(MaxNLocator(3))
    percent_axis(axes.yaxis)


def histograms_chart(
    title: str, measure: str, runs: list[Run], values: "list[pd.Series[float]]"
) -> Chart:
    """A histogram for each run, shaded by victory level."""
    key = "Bars are shares of games, and the dashed line is the mean."
    chart = captioned_chart(title, [], [key], 0.9 + 1.35 * len(runs))
    panels = chart.subplots(len(runs), sharex=True, squeeze=False)[:, 0]
    edges = bin_edges(values)
    for axes, run, own in zip(panels, runs, values, strict=True):
        draw_histogram(axes, run, own, edges)
        axes.axvline(own.mean(), color=INK, lw=1, ls="--")
        axes.set_title(wrapped(f"{run.label}: mean {own.mean():.1f}", 110), loc="left", size=9)
    entries, columns = level_legend(level_colors(runs))
    legend_above(panels[0], entries, columns, clear=0.2)
    panels[-1].set_xlabel(escape_math(measure))
    return chart
