"""Heat maps on the board: where each side moved, and where it lost units."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize
from numpy.typing import NDArray

from experiments.charts.board import centers_of, draw_map, hexagons, map_title, name_places
from experiments.charts.colors import SIDE_COLORS
from experiments.charts.style import Chart, framed, plain
from simcore.scenario.case import Case

_MEASURES = {"entered": "units that entered the hex", "lost": "units lost in the hex"}
_FAINTEST = 0.02  # of the scale; below it the terrain shows
_PANEL = 3.5  # inches wide


def _panel(axes: Axes, case: Case, counts: NDArray[np.float64], color: str) -> ScalarMappable:
    draw_map(axes, case.board, numbered=False)
    for layer in axes.collections:
        layer.set_alpha(0.4)
    # One hex at an objective would otherwise pale all the rest.
    top = float(np.quantile(counts[counts > 0], 0.98)) if counts.any() else 1.0
    colors = LinearSegmentedColormap.from_list("heat", ["white", color, "#1a1a1a"])
    scale, hot = ScalarMappable(Normalize(0, top), colors), counts > _FAINTEST * top
    shapes, shades = list(hexagons(case.board, 0.8)[hot]), scale.to_rgba(counts[hot])
    axes.add_collection(PolyCollection(shapes, facecolors=shades, ec=color, lw=0.2, zorder=3))
    name_places(axes, case, size=6)
    return scale


def heat_chart(case: Case, table: pd.DataFrame, count: int, label: str) -> Chart:
    """`table` has the means of `count` games, by side and hex."""
    extent = np.ptp(centers_of(case.board), axis=0) + 3
    height = float(np.clip(_PANEL * extent[1] / extent[0], 1.2, 4.2)) + 0.35
    games = f"the first {count:,} games of {label}"
    method = f"The mean of {games}, on {map_title(case.board)}."
    chart = framed(f"Traffic and losses: {label}", [], [method], height * len(case.sides))
    rows = chart.subplots(len(case.sides), len(_MEASURES), squeeze=False)
    for side, color, panels in zip(case.sides, SIDE_COLORS, rows, strict=False):
        for (column, meaning), axes in zip(_MEASURES.items(), panels, strict=True):
            scale = _panel(axes, case, table[column].loc[side.name].to_numpy(), color)
            axes.set_title(plain(f"{side.name}: {meaning}"), size=9)
            bar = chart.colorbar(scale, ax=axes, shrink=0.7, aspect=30, pad=0.01, extend="max")
            bar.ax.tick_params(labelsize=8)
    return chart
