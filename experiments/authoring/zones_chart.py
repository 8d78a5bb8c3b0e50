"""Draws a case on its map: where each detachment starts, the regions and the named units."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from experiments.core.charts.board import (
    board_chart,
    centers_of,
    draw_lines,
    draw_map,
    map_title,
    name_places,
    outline,
)
from experiments.core.charts.colors import SIDE_COLORS
from experiments.core.charts.style import Chart, escape_math, wrapped
from simcore.core.case import Case
from simcore.scenario.maps.regions import Hexes
from simcore.scenario.sides import Side

_REGION_COLORS = ("#111111", "#7b2d8e", "#b8860b", "#d1246b")
_ZONE_COLORS = (
    *("#6a1b9a", "#c2185b", "#00695c", "#e00000", "#283593"),
    *("#827717", "#000000", "#8d4e00", "#e040fb", "#00838f"),
)


def _starts(side: Side) -> Iterator[tuple[str, Hexes]]:
    """Each zone in which some of a side starts, after a label that says who starts there."""
    names: dict[tuple[str, Hexes], list[str]] = defaultdict(list)
    for part in side.detachments:
        if any(piece.hex is None for piece in part.pieces):
            roads = [Hexes(route.entry for route in side.routes)]
            hexes = Hexes().union(part.zone or (), *(roads if part.follows_route else part.entries))
            names["sets up" if part.zone else "enters", hexes].append(part.name)
    for (verb, hexes), own in names.items():
        who = ", ".join(f"{side.name}'s {name}" if name else side.name for name in own)
        yield f"{who} {verb}", hexes


def _number(
    axes: Axes, case: Case, hexes: Hexes, text: str, color: str, used: Counter[int]
) -> None:
    """Number a zone in a hex halfway along its border, clear of other labels if it can be."""
    border = [at for at in sorted(hexes) if {*case.board.grid.neighbours(at)} - hexes - {None}]
    at = min(border, key=lambda at: (used[at], abs(border.index(at) - len(border) // 2)))
    x, y = centers_of(case.board)[at]
    box = {"boxstyle": "circle,pad=0.15", "fc": color, "ec": "white"}
    x += 0.6 * ((used[at] + 1) // 2) * (-1) ** used[at]
    axes.text(x, y + 0.2, text, size=8, c="white", ha="center", va="center", bbox=box, zorder=5)
    used[at] += 1


def _draw_zones(axes: Axes, case: Case) -> list[Line2D]:
    """Draw the zones, and return their legend. A side's only zone has the side's color.

    Several zones have numbers and colors of their own.
    """
    board = case.board
    legend = list[Line2D]()
    numbers = itertools.count(1)
    used = Counter(piece.hex for piece in case.pieces if piece.hex is not None)
    for side, color in zip(case.sides, SIDE_COLORS, strict=False):
        starts = dict(_starts(side))
        drawn = {label: at for label, at in starts.items() if len(at) < len(board.terrain)}
        for label, hexes in drawn.items():
            if len(drawn) == 1:
                legend += draw_lines(axes, outline(board, hexes), wrapped(label), color, 3, ":")
                continue
            number = next(numbers)
            hue = _ZONE_COLORS[(number - 1) % len(_ZONE_COLORS)]
            _number(axes, case, hexes, str(number), hue, used)
            lines = outline(board, hexes, rim=False)
            legend += draw_lines(axes, lines, wrapped(f"{number}: {label}"), hue, 2.4, ":")
        for label in starts:
            if label not in drawn:
                legend.append(Line2D([], [], ls="", label=wrapped(f"{label} anywhere")))
    return legend


def case_chart(case: Case) -> Chart:
    """The map with numbered hexes, each side's zones, the regions and the named units."""
    board = case.board
    chart = board_chart(board)
    axes = chart.subplots()
    legend = [*draw_map(axes, board), *_draw_zones(axes, case)]
    name_places(axes, case)
    held = {g.subject: g.hexes for side in case.sides for g in side.goals if g.hexes}
    for (name, hexes), color in zip((held | case.regions).items(), itertools.cycle(_REGION_COLORS)):
        legend += draw_lines(axes, outline(board, hexes), escape_math(name), color, 2, "-.")
    axes.set_title(
        f"{escape_math(case.scenario.name)} on {map_title(board)}", loc="left", weight="bold"
    )
    chart.legend(handles=legend, loc="outside right center", frameon=False)
    return chart
