"""Draws a map, with numbered hexes."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from numpy.typing import NDArray

from experiments.core.charts.colors import SIDE_COLORS
from experiments.core.charts.style import DPI, Chart, escape_math
from simcore.core.case import Case
from simcore.scenario.maps.grid_map import Hexside, Map

_ANGLES = np.radians(np.arange(-120, 240, 60))  # corners k and k + 1 bound the side facing k
_CORNERS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_INCHES_PER_HEX = 0.4
_INCHES_PER_NUMBER = 0.165  # of a column


def centers_of(board: Map) -> NDArray[np.float64]:
    """The centre of each hex, on a scale where a hexside is 1 long."""
    column, row = np.array(board.grid.cells).T
    lowered = 0.5 * (column % 2 == board.grid.lower_parity)
    return np.column_stack([1.5 * column, math.sqrt(3) * (row + lowered)])


def hexagons(board: Map, radius: float = 1) -> NDArray[np.float64]:
    """The six corners of each hex."""
    return np.asarray(centers_of(board)[:, None] + radius * _CORNERS)


def _side(center: NDArray[np.float64], direction: int) -> NDArray[np.float64]:
    return np.asarray(center + _CORNERS[[direction, (direction + 1) % 6]])


def _hexsides(board: Map, sides: Iterable[Hexside]) -> list[NDArray[np.float64]]:
    centers = centers_of(board)
    return [_side(centers[a], board.grid.neighbours(a).index(b)) for a, b in map(tuple, sides)]


def outline(board: Map, hexes: frozenset[int], rim: bool = True) -> list[NDArray[np.float64]]:
    """The hexsides that bound some hexes. `rim` takes in those on the map's own edge."""
    centers = centers_of(board)
    return [
        _side(centers[at], direction)
        for at in hexes
        for direction, other in enumerate(board.grid.neighbours(at))
        if other not in hexes and (rim or other is not None)
    ]


def draw_lines(
    axes: Axes, lines: list[NDArray[np.float64]], label: str, color: str, width: float, dash: str
) -> list[Line2D]:
    """Draw lines, and return their legend entry if there were any."""
    axes.add_collection(LineCollection(lines, colors=color, linewidths=width, linestyles=dash))
    return [Line2D([], [], color=color, lw=width, ls=dash, label=label)] if lines else []


def draw_map(axes: Axes, board: Map, numbered: bool = True) -> list[Patch | Line2D]:
    """Draw the terrain and its features, and return the legend's entries."""
    centers = centers_of(board)
    colors = [board.chart.terrain[name].color for name in board.terrain]
    shapes = list(hexagons(board))
    axes.add_collection(PolyCollection(shapes, facecolors=colors, edgecolors="white", lw=0.4))
    legend: list[Patch | Line2D] = [
        Patch(color=board.chart.terrain[name].color, label=f"{name} {share:.0%}")
        for name, share in board.mix().items()
    ]
    legend += draw_lines(axes, _hexsides(board, board.streams), "stream", "#2f7fc1", 2, "-")
    legend += draw_lines(axes, _hexsides(board, board.ridges), "ridge", "#3d3027", 3, "-")
    heights = {at: board.elevation(at) for at in range(len(board.terrain))}
    above = ({at for at in heights if heights[at] > step} for step in range(max(heights.values())))
    contours = [line for hexes in above for line in outline(board, frozenset(hexes), rim=False)]
    legend += draw_lines(axes, contours, "contour", "#a8743c", 1.2, "-")
    for label, links, color, dash in (
        ("road", board.roads, "#7a5c3a", "-"),
        ("railway", board.rails, "#222222", "--"),
        ("ramp", board.ramps, "#7a5c3a", ":"),
    ):
        legend += draw_lines(
            axes, [centers[sorted(link)] for link in links], label, color, 1.6, dash
        )
    if numbered:
        for at, (x, y) in enumerate(centers):
            axes.text(x, y - 0.5, board.grid.label(at), size=5, ha="center", va="center", alpha=0.7)
    axes.set(xlim=(0, centers[:, 0].max() + 1.5), ylim=(centers[:, 1].max() + 1.2, 0.5), aspect=1)
    axes.set_axis_off()
    return legend


def number_edges(axes: Axes, board: Map, inches: float) -> None:
    """Number the columns above a map and the rows beside it, where it is too small for each hex's.

    `inches` is the map's width. If the numbers would crowd each other, some are skipped.
    """
    columns, rows = (sorted(set(axis)) for axis in zip(*board.grid.cells, strict=True))
    stride = math.ceil(_INCHES_PER_NUMBER * columns[-1] / inches)
    columns, rows = columns[::stride], rows[::stride]
    axes.set_axis_on()
    axes.set_frame_on(False)
    axes.set_xticks([1.5 * column for column in columns], [f"{column:02}" for column in columns])
    # A row zigzags, so its number stands midway between its high and its low hexes.
    axes.set_yticks([math.sqrt(3) * (row + 0.25) for row in rows], [f"{row:02}" for row in rows])
    axes.tick_params(length=0, pad=1, labelsize=7.5, labeltop=True, labelbottom=False)


def map_title(board: Map) -> str:
    """The map's name for a chart, which says if it is a stand-in."""
    name = escape_math(board.file.name)
    return f"{name} (stand-in)" if board.file.stand_in else name


def board_chart(board: Map) -> Chart:
    """An empty chart with room for a map and its legend."""
    columns, rows = np.array(board.grid.cells).max(axis=0)
    size = (max(5, columns * _INCHES_PER_HEX) + 2, max(3, rows * _INCHES_PER_HEX * 1.16) + 0.7)
    return Chart(figsize=size, dpi=DPI, layout="constrained")


def numbered_map_chart(board: Map) -> Chart:
    """A map with each hex's number and symbol, as color may not tell two terrains apart."""
    chart = board_chart(board)
    axes = chart.subplots()
    legend = draw_map(axes, board, numbered=False)
    axes.collections[0].set(edgecolor="#999999")
    for at, (x, y) in enumerate(centers_of(board)):
        kind = board.chart.terrain[board.terrain[at]]
        step = board.contours[at]
        mark = f"{kind.symbol.strip('.')} {step or ''}".strip()
        box = {"boxstyle": "square,pad=0.1", "fc": kind.color, "lw": 0}  # over any road
        style: dict[str, Any] = {"size": 6, "ha": "center", "va": "center", "bbox": box}
        axes.text(x, y - 0.52, board.grid.label(at), **style)
        axes.text(x, y + 0.52, escape_math(mark), **style)
    axes.set_title(map_title(board))
    chart.legend(handles=legend, loc="outside right upper", frameon=False)
    return chart


def name_places(axes: Axes, case: Case, size: float = 7) -> None:
    """Label each unit that the scenario puts in a given hex."""
    for side, color in zip(case.sides, SIDE_COLORS, strict=False):
        for piece in side.pieces:
            if piece.hex is None:
                continue
            x, y = centers_of(case.board)[piece.hex]
            box = {"boxstyle": "round,pad=0.2", "fc": color, "ec": "white"}
            style: dict[str, Any] = {"ha": "center", "c": "white", "bbox": box, "zorder": 4}
            axes.text(x, y + 0.5, piece.name or "", size=size, **style)


def maps_chart(boards: list[Map]) -> Chart:
    """Small pictures of several maps."""
    rows = math.ceil(len(boards) / 3)
    chart = Chart(figsize=(12, 4.8 * rows), layout="constrained")
    legend = {}
    for number, board in enumerate(boards, 1):
        axes = chart.add_subplot(rows, 3, number)
        for entry in draw_map(axes, board, numbered=False):
            name = str(entry.get_label()).split()[0]
            entry.set_label(name)
            legend[name] = entry
        axes.set_title(map_title(board))
    chart.legend(handles=legend.values(), loc="outside lower center", ncols=9, frameon=False)
    return chart
