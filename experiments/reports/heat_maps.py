"""Heat maps of where each side moved and lost units, on one scale for each measure."""

from collections.abc import Iterable, Mapping

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.colors import ListedColormap, PowerNorm
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from experiments.core.charts.board import (
    centers_of,
    draw_map,
    hexagons,
    name_places,
    number_edges,
)
from experiments.core.charts.style import INK, Chart, captioned_chart, escape_math
from simcore.core.case import Case

_MEASURES = {"entered": "units that entered the hex", "lost": "units lost in the hex"}
_COLORS = {"entered": "RdPu", "lost": "YlOrRd"}  # neither is a side's, since all sides share it
_PALEST = 0.2  # of the colors' range, so that a shaded hex stands out from the terrain
_FAINTEST = 0.01  # of the scale; below it the terrain shows
_PANEL = 4.1  # inches wide
_NUMBERED = 5  # hexes of each map
_APART = 0.11  # of the map's width, so that their numbers do not overlap


def heat_scales(tables: Iterable[pd.DataFrame]) -> dict[str, float]:
    """For each measure, the top of the scale that every side and case shares."""
    every = pd.concat(tables)
    # One hex at an objective would otherwise pale all the rest.
    return {
        name: float(every[name][every[name] > 0].quantile(0.98)) if every[name].any() else 1.0
        for name in _MEASURES
    }


def _scale(measure: str, top: float) -> ScalarMappable:
    """The colors follow the square root, so that a side with few units still shows."""
    colors = matplotlib.colormaps[_COLORS[measure]](np.linspace(_PALEST, 1, 256))
    return ScalarMappable(PowerNorm(0.5, 0, top), ListedColormap(colors))


def _number_highest(axes: Axes, case: Case, counts: NDArray[np.float64]) -> None:
    centers = centers_of(case.board)
    room = _APART * np.ptp(centers[:, 0])
    numbered: list[int] = []
    for at in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]:
        is_clear = all(np.hypot(*(centers[at] - centers[other])) > room for other in numbered)
        if is_clear and len(numbered) < _NUMBERED:
            numbered.append(at)
            axes.annotate(
                case.board.grid.label(at),
                centers[at],
                (0, 9),
                textcoords="offset points",
                ha="center",
                size=7.5,
                zorder=5,
                bbox={"boxstyle": "round,pad=0.12", "fc": "white", "lw": 0, "alpha": 0.85},
                arrowprops={"arrowstyle": "-", "color": INK, "lw": 0.7, "shrinkA": 0, "shrinkB": 0},
                in_layout=False,
            )


def _panel(axes: Axes, case: Case, counts: NDArray[np.float64], scale: ScalarMappable) -> None:
    draw_map(axes, case.board, numbered=False)
    for layer in axes.collections:
        layer.set_alpha(0.4)
    hot = counts > _FAINTEST * scale.get_clim()[1]
    shapes = list(hexagons(case.board, 0.85)[hot])
    axes.add_collection(PolyCollection(shapes, facecolors=scale.to_rgba(counts[hot]), zorder=3))
    name_places(axes, case, size=7.5)
    number_edges(axes, case.board, _PANEL)
    _number_highest(axes, case, np.where(hot, counts, 0))


def heat_chart(
    case: Case, table: pd.DataFrame, count: int, label: str, tops: Mapping[str, float]
) -> Chart:
    """Heat maps of each side's traffic and losses.

    `table` has the means of `count` games, and `tops` comes from `heat_scales`.
    """
    extent = np.ptp(centers_of(case.board), axis=0) + 3
    height = float(np.clip(_PANEL * extent[1] / extent[0], 1.2, 5.5)) + 0.45
    board = case.board.file.name + (" (stand-in)" if case.board.file.stand_in else "")
    method = f"The mean of the first {count:,} games of {label}, on {board}."
    key = (
        "A hex's number is its column and then its row, and some of the highest are numbered. "
        "Each measure has one scale, for every side and case."
    )
    title = f"Traffic and losses: {label}"
    chart = captioned_chart(title, [], [method, key], height * len(case.sides) + 0.6)
    columns = chart.subplots(len(case.sides), len(_MEASURES), squeeze=False).T
    for (measure, meaning), panels in zip(_MEASURES.items(), columns, strict=True):
        scale = _scale(measure, tops[measure])
        for side, axes in zip(case.sides, panels, strict=True):
            _panel(axes, case, table[measure].loc[side.name].to_numpy(), scale)
            axes.set_title(escape_math(f"{side.name}: {meaning}"), size=9)
        bar = chart.colorbar(
            scale, ax=panels, location="bottom", shrink=0.8, aspect=30, pad=0.01, extend="max"
        )
        bar.set_ticks(MaxNLocator(4))
        bar.set_label(f"{meaning.capitalize()}, in the mean game", size=8)
        bar.ax.tick_params(labelsize=8)
    return chart
