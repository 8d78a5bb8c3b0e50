"""The chart of a batch: a row for each cell, or a heat map where there are many."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, Normalize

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
from experiments.core.results.levels_chart import row_height, score_text

if TYPE_CHECKING:
    from experiments.batches.result import Batch

_MOST_ROWS, _MOST_LABELS, _MOST_COLUMNS = 16, 60, 16
_LABEL_WIDTH = 48

Place = tuple[Any, ...]


def _frame(batch: "Batch", key: str, height: float) -> Chart:
    caveats = [f"{batch._heading()}.", key, *batch.notes]
    return captioned_chart(batch.label, [batch.verdict], caveats, height)


def _rows_chart(batch: "Batch") -> Chart:
    labels, rows = [run.label for run in batch.cases], range(len(batch.cases))
    key = "Whiskers are 95% intervals, and the dotted line is even."
    chart = _frame(batch, key, row_height(labels, _LABEL_WIDTH) * len(labels) + 0.7)
    value, low, high = (batch.score[name].to_numpy() for name in ("value", "low", "high"))
    axes = chart.subplots()
    axes.errorbar(value, rows, xerr=[value - low, high - value], fmt="o", c=SIDE_COLORS[0], ms=4)
    evens = [run.even for run in batch.cases]
    axes.vlines(evens, np.subtract(rows, 0.5), np.add(rows, 0.5), INK, ":", lw=0.8)
    axes.set_yticks(rows, [wrapped(label, _LABEL_WIDTH) for label in labels], size=9)
    axes.set(ylim=(-0.5, len(labels) - 0.5), xlabel=escape_math(f"The {batch.scorer}'s score"))
    axes.grid(axis="y", color="#eeeeee")
    label_rows(axes, list(map(score_text, value, low, high)))
    percent_axis(axes.xaxis)
    style_rows(axes)
    return chart


def _parted(places: list[Place]) -> int:
    """How many axes go down the side. The columns take as many of the last as have room."""
    axes = len(places[0])
    fits = (k for k in range(1, axes) if len({p[k:] for p in places}) <= _MOST_COLUMNS)
    return next(fits, max(1, axes - 1))


def _ticks(places: list[Place], join: str, width: int, most: int) -> tuple[range, list[str]]:
    every = math.ceil(len(places) / most)
    words = [[wrapped(shown(v), width) for v in place if v != ""] for place in places[::every]]
    return range(0, len(places), every), [join.join(own) for own in words]


def _heat_chart(batch: "Batch") -> Chart:
    table = batch.score.index.to_frame(index=False)
    table = table.loc[:, table.nunique() > 1]
    places = list(table.itertuples(index=False, name=None))
    k = _parted(places)
    rows, columns = (
        list(dict.fromkeys(p[part] for p in places)) for part in (np.s_[:k], np.s_[k:])
    )
    scores = np.full((len(rows), len(columns)), np.nan)
    for place, score in zip(places, batch.score["value"], strict=True):
        scores[rows.index(place[:k]), columns.index(place[k:])] = score
    half = float((batch.score["high"] - batch.score["low"]).max()) / 2
    key = f"The {batch.scorer}'s score. Each is within {100 * half:.1f} points at 95%."
    chart = _frame(batch, key, max(2, 0.24 * min(len(rows), _MOST_LABELS)) + 1.1)
    even, axes = batch.even, chart.subplots()
    reach = max(0.1, float(np.nanmax(abs(scores - even))))
    colors = LinearSegmentedColormap.from_list("", [SIDE_COLORS[1], "#f4f4f4", SIDE_COLORS[0]])
    image = axes.imshow(scores, colors, Normalize(even - reach, even + reach), aspect="auto")
    if len(rows) <= _MOST_LABELS and len(columns) <= _MOST_COLUMNS:
        for row, column in np.argwhere(~np.isnan(scores)):
            ink = "white" if abs((score := scores[row, column]) - even) > 0.66 * reach else INK
            axes.text(column, row, f"{score:.0%}", ha="center", va="center", size=8, color=ink)
    axes.set_xticks(*_ticks(columns, "\n", 12, _MOST_COLUMNS), size=7)
    axes.set_yticks(*_ticks(rows, ", ", _LABEL_WIDTH, _MOST_LABELS), size=8)
    axes.set_xlabel(wrapped(", then ".join(table.columns[k:]), 90), size=9)
    axes.set_ylabel(wrapped(", then ".join(table.columns[:k]), 3 * max(12, len(rows))), size=9)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    percent_axis(chart.colorbar(image, aspect=40, pad=0.02).ax.yaxis)
    return chart


def batch_chart(batch: "Batch") -> Chart:
    """Each cell's score: as a row with its interval, or for a large grid as a heat map."""
    axes = int((batch.score.index.to_frame().nunique() > 1).sum())
    most = _MOST_ROWS if axes > 1 else _MOST_LABELS
    return _rows_chart(batch) if len(batch.cases) <= most else _heat_chart(batch)
