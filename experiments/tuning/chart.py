"""The chart of a tuning."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from experiments.core.charts.colors import SIDE_COLORS
from experiments.core.charts.style import (
    INK,
    Chart,
    captioned_chart,
    escape_math,
    label_rows,
    style_rows,
)
from experiments.tuning.result import AFTER, BEFORE, MOST_SHOWN, Tuning

_KEY = "Candidates are scattered on purpose, so they tend to score less than their centre."
_FACTORS = {1 / 100: "1/100", 1 / 10: "1/10", 1 / 3: "1/3", 1: "1", 3: "3", 10: "10", 100: "100"}


def _scores(course: Axes, confirmed: Axes, result: Tuning, color: str) -> None:
    games = result.history["games"]
    scores = result.history["score"]
    trend = scores.rolling(7, center=True).mean()
    course.plot(games, scores, ".", color=color, ms=3, alpha=0.4)
    course.plot(games, trend, color=color, lw=1.5)
    course.set(xlim=(0, None), ylabel=escape_math(f"The {result.side}'s score"))
    course.set_xlabel("Games of the search, and its candidates' mean score")
    course.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    course.xaxis.set_major_formatter("{x:,.0f}")
    course.yaxis.set_major_formatter(PercentFormatter(1))
    for place, (label, value, low, high) in enumerate(result.score.itertuples()):
        ink = color if label == AFTER else INK
        confirmed.errorbar(
            place, value, [[value - low], [high - value]], fmt="o", color=ink, capsize=3, ms=4
        )
        confirmed.annotate(
            f"{value:.1%}", (place, value), (7, -3), textcoords="offset points", size=9
        )
    confirmed.set_xticks(range(len(result.score)), list(result.score.index))
    confirmed.set(xlim=(-0.4, len(result.score) - 0.2), xlabel="In fresh games")
    confirmed.tick_params(labelleft=False)
    for axes in (course, confirmed):
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", color="#eeeeee")


def _moves(axes: Axes, moved: pd.DataFrame, color: str) -> None:
    """A bar for each weight's factor. A weight that left 0 has no factor, and so no bar."""
    logs = np.log(moved["factor"].fillna(1).clip(lower=1e-3).to_numpy())
    axes.barh(range(len(moved)), logs, 0.6, color=color)
    pairs = moved[[BEFORE, AFTER]].to_numpy()
    label_rows(axes, [f"{before:.4g} to {after:.4g}" for before, after in pairs])
    axes.axvline(0, color=INK, lw=0.8)
    axes.set_xticks(np.log(list(_FACTORS)), list(_FACTORS.values()))
    axes.set_yticks(range(len(moved)), list(map(escape_math, moved.index)), size=9)
    span = 1.1 * max(1.1, np.abs(logs).max())
    axes.set(xlim=(-span, span), xlabel="The weights that moved most, and by what factor")
    style_rows(axes)


def tuning_chart(result: Tuning) -> Chart:
    """The course of the search, the confirmed scores, and the weights that moved most."""
    moved = result.weights.head(MOST_SHOWN)
    color = SIDE_COLORS[result.sides.index(result.side)]
    heights = [2.7]
    if len(moved):
        heights.append(0.7 + 0.22 * len(moved))
    confirmed = f"Whiskers are 95% intervals, from {result.manifest.games:,} games each."
    chart = captioned_chart(
        f"Tuning the {result.side} in {result.label}",
        [result.verdict],
        [f"{result._heading()}. {result._method()}", f"{confirmed} {_KEY}", *result.notes],
        sum(heights),
    )
    grid = chart.add_gridspec(len(heights), 1, height_ratios=heights)
    upper = grid[0].subgridspec(1, 2, width_ratios=[1.8, 1])
    course = chart.add_subplot(upper[0])
    _scores(course, chart.add_subplot(upper[1], sharey=course), result, color)
    if len(moved):
        _moves(chart.add_subplot(grid[1]), moved, color)
    return chart
