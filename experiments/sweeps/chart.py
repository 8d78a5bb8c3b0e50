"""The charts of a sweep: stacked levels along one key, and heat maps over several."""

import itertools
import math
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, TwoSlopeNorm
from matplotlib.image import AxesImage
from numpy.typing import NDArray

from experiments.core.arguments.vary import shown
from experiments.core.charts.colors import SIDE_COLORS
from experiments.core.charts.style import (
    INK,
    Chart,
    captioned_chart,
    escape_math,
    label_rows,
    percent_axis,
    style_rows,
    wrapped,
)
from experiments.core.results.levels_chart import (
    level_colors,
    row_height,
    score_text,
    stacked_levels,
)

if TYPE_CHECKING:
    from experiments.sweeps.result import Sweep

_MOST_ROWS = 60
_MOST_PANELS = 8
_WIDEST = 7.0  # inches, of the heat maps side by side


def _along_one(sweep: "Sweep", path: str, values: list[Any]) -> Chart:
    every = math.ceil(len(values) / _MOST_ROWS)
    labels = [shown(value) for value in values[::every]]
    runs = sweep.cases[::every]
    key = f"On the right, the {sweep.side}'s score and its 95% interval."
    if every > 1:
        key += f" One value in {every} is drawn."
    caveats = [f"{sweep._heading()}.", key, *sweep.notes]
    height = row_height(labels) * len(runs)
    chart = captioned_chart(f"{sweep.label} by {path}", [sweep.verdict], caveats, height + 0.95)
    axes = chart.subplots()
    stacked_levels(axes, runs, level_colors(runs))
    axes.axvline(sweep.even, color=INK, lw=0.8, ls=":", zorder=0)
    axes.set_yticks(range(len(runs)), list(map(wrapped, labels)))
    axes.set_xlabel("Share of games")
    axes.set_ylabel(wrapped(path, max(12, int(11 * height))), size=9)
    label_rows(axes, [score_text(*row[:3]) for row in sweep.score.to_numpy()[::every]])
    style_rows(axes)
    return chart


def _ticks(values: list[Any], inches: float, is_row: bool) -> tuple[range, list[str]]:
    """The places and labels of as many ticks as have room."""
    labels = [wrapped(shown(value), 16 if is_row else 12) for value in values]
    lines = [label.splitlines() or [""] for label in labels]
    longest = max(len(line) for own in lines for line in own)
    needs = 0.18 * max(map(len, lines)) if is_row else 0.085 * longest + 0.08
    every = math.ceil(needs * len(values) / inches)
    return range(0, len(values), every), labels[::every]


def _heat_map(
    axes: Axes, sweep: "Sweep", scores: NDArray[np.float64], size: tuple[float, float]
) -> AxesImage:
    rows, columns = list(sweep.keys.values())[:2]
    even = sweep.even
    seat = sweep.sides.index(sweep.side)
    spread = (sweep.score["value"] - even).abs().max()
    scale = [SIDE_COLORS[0 if seat else 1], "#f4f4f4", SIDE_COLORS[seat]]
    reach = max(0.1, float(spread))
    norm = TwoSlopeNorm(even, max(0, even - reach), min(1, even + reach))
    colors = LinearSegmentedColormap.from_list("score", scale)
    image = axes.imshow(scores, colors, norm, aspect="auto", origin="lower")
    if size[0] / len(columns) >= 0.36 and size[1] / len(rows) >= 0.17:
        for (row, column), score in np.ndenumerate(scores):
            ink = "white" if abs(norm(score) - 0.5) > 0.33 else INK
            axes.text(column, row, f"{score:.0%}", ha="center", va="center", size=9, color=ink)
    axes.set_xticks(*_ticks(columns, size[0], False), size=9)
    axes.set_yticks(*_ticks(rows, size[1], True), size=9)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return image


def _over_several(sweep: "Sweep") -> Chart:
    paths = list(sweep.keys)
    lists = list(sweep.keys.values())
    panels = list(itertools.product(*lists[2:]))
    scores = sweep.score["value"].to_numpy().reshape(len(lists[0]), len(lists[1]), len(panels))
    half = float((sweep.score["high"] - sweep.score["low"]).max()) / 2
    key = f"Each score is within {100 * half:.1f} points at 95%."
    if len(panels) > _MOST_PANELS:
        key += f" The first {_MOST_PANELS} of {len(panels)} panels are drawn."
    panels = panels[:_MOST_PANELS]
    across = min(2, len(panels))
    down = math.ceil(len(panels) / across)
    size = _WIDEST / across - 0.4, min(5.0 / across, max(1.6, 0.42 * len(lists[0])))
    caveats = [f"{sweep._heading()}.", key, *sweep.notes]
    title = f"The {sweep.side}'s score in {sweep.label}"
    chart = captioned_chart(title, [sweep.verdict], caveats, down * (size[1] + 0.9))
    for number, fixed in enumerate(panels):
        axes = chart.add_subplot(down, across, number + 1)
        image = _heat_map(axes, sweep, scores[:, :, number], size)
        pairs = zip(paths[2:], fixed, strict=True)
        axes.set_title("\n".join(wrapped(f"{p}={shown(v)}", 44) for p, v in pairs), size=9)
        axes.set_xlabel(escape_math(paths[1]), size=9)
        axes.set_ylabel(wrapped(paths[0], int(14 * size[1])), size=9)
    percent_axis(chart.colorbar(image, ax=chart.axes, aspect=25 * down, pad=0.02).ax.yaxis)
    return chart


def sweep_chart(sweep: "Sweep") -> Chart:
    """Stacked victory levels along one key, or heat maps of the score over several."""
    if len(sweep.keys) > 1:
        return _over_several(sweep)
    return _along_one(sweep, *next(iter(sweep.keys.items())))
