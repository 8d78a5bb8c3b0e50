"""The maps of the hexes in which units began."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.colors import Normalize

from experiments.core.charts.board import centers_of, draw_map, hexagons, number_edges
from experiments.core.charts.style import INK, Chart, wrapped
from experiments.core.results import wording
from experiments.core.results.run import Run
from experiments.explanations.chart_frame import answer_chart
from experiments.explanations.set_ups import LEAST_GAMES, HexScore, SetUps
from simcore.core.case import Case

_MOST_PANELS = 12
_PANEL = 3.6  # inches
_LEAST_SCALE = 5  # points
_LEAST_SPAN = 14  # hexsides
_WIDEST_NUMBERED = 20  # hexsides; a wider view has numbers only along its edges


def _panel(axes: Axes, case: Case, rows: list[HexScore], scale: ScalarMappable) -> None:
    board = case.board
    draw_map(axes, board, numbered=False)
    for layer in axes.collections:
        layer.set_alpha(0.35)
    numbers = {board.grid.label(at): at for at in range(len(board.terrain))}
    hexes = [numbers[row.hex] for row in rows]
    shades = scale.to_rgba(np.array([row.gain / wording.POINT for row in rows]))
    shapes, widths = list(hexagons(board, 0.92)[hexes]), [0.3 + row.is_clear for row in rows]
    axes.add_collection(PolyCollection(shapes, facecolors=shades, ec=INK, lw=widths, zorder=3))

    centers = centers_of(board)[hexes]
    half = max(_LEAST_SPAN, np.ptp(centers, axis=0).max() + 3) / 2
    x, y = (centers.min(axis=0) + centers.max(axis=0)) / 2
    number_edges(axes, board, _PANEL * 1.5 * len({c for c, _ in board.grid.cells}) / (2 * half))
    axes.set(xlim=(x - half, x + half), ylim=(y + half, y - half))
    size = min(8, 150 / (2 * half))
    for row, (x, y) in zip(rows, centers, strict=True) if 2 * half <= _WIDEST_NUMBERED else ():
        axes.text(x, y, row.hex, size=size, ha="center", va="center", zorder=4)
    is_clear = rows[1:] and any(row.is_clear for row in rows)
    ends = f": best {rows[0].hex}, worst {rows[-1].hex}" if is_clear else ": no clear best hex"
    axes.set_title(wrapped(f"{rows[0].side} {rows[0].unit}{ends}", 48), size=9)


def set_ups_chart(set_ups: SetUps, case: Case, run: Run) -> Chart | None:
    """A map for each type and named unit, with those for which the hex matters most first."""
    if not (every := set_ups.by_unit()):
        return None
    units = every[:_MOST_PANELS]
    key = (
        f"Each hex was used in {LEAST_GAMES} games or more. Its colour is the side's gain over its "
        "mean score, less what chance explains. A heavy outline marks a clear one."
    )
    key += f" {len(every) - len(units)} more units are in the table." * (len(every) > len(units))
    lines = math.ceil(len(units) / 2)
    chart = answer_chart(set_ups, run, key, _PANEL * lines + 0.6)
    panels = chart.subplots(lines, min(2, len(units)), squeeze=False).ravel()
    top = max(_LEAST_SCALE, *(abs(row.gain) / wording.POINT for row in set_ups.hexes))
    scale = ScalarMappable(Normalize(-1.3 * top, 1.3 * top), "PuOr")
    for axes in panels:
        axes.set_axis_off()
    for axes, rows in zip(panels, units, strict=False):
        _panel(axes, case, rows, scale)
    bar = chart.colorbar(scale, ax=panels, location="top", shrink=0.5, aspect=40, pad=0.01)
    bar.set_label("Points gained", size=9)
    return chart
