"""Snaps a drawn line to the hexes that it crosses, or to the hexsides that it follows.

Points are complex numbers, on a plane where every hex is regular and has sides of 1.
"""

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from simcore.messages.errors import InputError
from simcore.scenario.maps.hexes import Cell, cells_around, label_of

Corner = frozenset[Cell]  # the three hexes that meet there
Node = TypeVar("Node", Cell, Corner)

ACROSS = 1.5  # from one column to the next
DOWN = math.sqrt(3)  # from one row to the next
_MIDDLE = 0.45  # a point this near a hex's centre is on none of its sides
_TIE = 0.04


def _gap(point: complex, start: complex, end: complex) -> float:
    """The distance from a point to the straight line through two others."""
    return abs(((point - start) / (end - start)).imag) * abs(end - start)


def _without_spurs(nodes: Iterable[Node]) -> list[Node]:
    """A way without the places where it strays to the next node and comes straight back."""
    way: list[Node] = []
    for node in nodes:
        if way[-2:-1] == [node]:
            way.pop()
        elif way[-1:] != [node]:
            way.append(node)
    return way


@dataclass(frozen=True)
class Lattice:
    """The plane of regular hexes that drawn lines are snapped to."""

    lower_parity: int

    def center(self, cell: Cell) -> complex:
        column, row = cell
        return complex(ACROSS * column, DOWN * (row + (column % 2 == self.lower_parity) / 2))

    def around(self, cell: Cell) -> list[Cell]:
        return cells_around(cell, self.lower_parity)

    def cell_at(self, point: complex) -> Cell:
        near = round(point.real / ACROSS), round(point.imag / DOWN)
        return min([near, *self.around(near)], key=lambda cell: abs(self.center(cell) - point))

    def corners(self, cell: Cell) -> list[Corner]:
        ring = self.around(cell)
        return [Corner({cell, *pair}) for pair in itertools.pairwise([*ring, ring[0]])]

    def spot(self, corner: Corner) -> complex:
        """The point at a corner."""
        return sum(map(self.center, corner)) / 3

    def _next_corners(self, corner: Corner) -> list[Corner]:
        others = {other for cell in corner for other in self.corners(cell)}
        return sorted((other for other in others if len(other & corner) == 2), key=sorted)

    def _corner_at(self, point: complex) -> Corner:
        cell = self.cell_at(point)
        if abs(self.center(cell) - point) < _MIDDLE:
            raise InputError(
                f"it has a point in the middle of {label_of(cell)}; follow the hexsides"
            )
        return min(self.corners(cell), key=lambda corner: abs(self.spot(corner) - point))

    def _walk(
        self,
        points: Sequence[complex],
        snap: Callable[[complex], Node],
        steps: Callable[[Node], list[Node]],
        place: Callable[[Node], complex],
    ) -> list[Node]:
        """The nodes that a drawn line follows.

        Between two points, each step nears the second and keeps closest to the line.
        """
        way = [snap(points[0])]
        for start, end in itertools.pairwise(points):
            goal = snap(end)
            while (here := way[-1]) != goal:
                left = abs(place(here) - place(goal)) - _TIE
                ahead = [goal] if goal in steps(here) else steps(here)
                nearer = (node for node in ahead if abs(place(node) - place(goal)) < left)
                gaps = sorted(
                    (_gap(place(node), start, end), k, node) for k, node in enumerate(nearer)
                )
                if gaps[1:] and gaps[1][0] - gaps[0][0] < _TIE:
                    near = label_of(self.cell_at(place(here)))
                    raise InputError(f"from {near} it could go either way; add a point there")
                way.append(gaps[0][2])
        return _without_spurs(way)

    def route(self, points: Sequence[complex]) -> list[Cell]:
        """The hexes that a drawn line crosses."""
        return self._walk(points, self.cell_at, self.around, self.center)

    def hexsides(self, points: Sequence[complex]) -> list[list[Cell]]:
        """The hexsides that a drawn line follows, each as the two hexes that it parts."""
        way = self._walk(points, self._corner_at, self._next_corners, self.spot)
        return [sorted(here & there) for here, there in itertools.pairwise(way)]
