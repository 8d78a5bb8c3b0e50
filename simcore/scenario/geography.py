"""The regions that follow a map's features: a road, a stretch of edge, one side of a line."""

import math
from collections.abc import Callable, Iterable

import numpy as np

from simcore.messages.errors import InputError
from simcore.scenario.maps import Map

Hexes = frozenset[int]
Joined = Callable[[int, int], bool]

COMPASS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}


def _spread(board: Map, starts: Iterable[int], joined: Joined) -> dict[int, int]:
    """Each hex that can be reached, and the one before it on a shortest way."""
    before = {start: start for start in starts}
    queue = list(before)
    for here in queue:
        for there in board.grid.neighbours(here):
            if there is not None and there not in before and joined(here, there):
                before[there] = here
                queue.append(there)
    return before


def _shortest_way(board: Map, start: int, end: int, joined: Joined) -> Hexes:
    before, way = _spread(board, [start], joined), [end]
    while end in before and way[-1] != start:
        way.append(before[way[-1]])
    return Hexes(way if end in before else ())


def road_between(board: Map, start: int, end: int) -> Hexes:
    """By the shortest way; empty if no road joins them."""
    return _shortest_way(board, start, end, lambda *link: Hexes(link) in board.roads)


def edge_between(board: Map, start: int, end: int) -> Hexes:
    """By the shorter way round."""
    grid, edges = board.grid, board.grid.edges
    for at in {start, end} - edges["any"]:
        raise InputError(f"hex {grid.label(at)} is not on an edge")
    clockwise = [*sorted(edges["north"]), *sorted(edges["east"])]
    clockwise += [*sorted(edges["south"], reverse=True), *sorted(edges["west"], reverse=True)]
    ring = list(dict.fromkeys(clockwise))
    low, high = sorted((ring.index(start), ring.index(end)))
    one, other = ring[low : high + 1], ring[high:] + ring[: low + 1]
    return Hexes(one if len(one) <= len(other) else other)


def land_at(board: Map, starts: Hexes) -> Hexes:
    """All that can be reached without crossing water or a stream, by a bridge or not."""

    def joined(here: int, there: int) -> bool:
        return not board.is_water(there) and Hexes((here, there)) not in board.streams

    return Hexes(_spread(board, (at for at in starts if not board.is_water(at)), joined))


def towns_of(board: Map) -> list[Hexes]:
    """Each cluster of town hexes that touch."""
    built = {at for at, name in enumerate(board.terrain) if board.chart.terrain[name].town}
    left, towns = set(built), []
    while left:
        towns.append(Hexes(_spread(board, [min(left)], lambda _, there: there in built)))
        left -= towns[-1]
    return towns


def _centers(board: Map) -> np.ndarray[tuple[int, ...], np.dtype[np.float64]]:
    column, row = np.array(board.grid.cells, float).T
    return np.stack([column * math.sqrt(3), 2 * row + (column % 2 == board.grid.lower_parity)], 1)


def beyond(board: Map, line: Hexes, direction: str) -> Hexes:
    """The parts that a line cuts the map into, and that lie on the whole that way from it."""
    left, parts = set(range(len(board.terrain))) - line, []
    while left:
        parts.append(sorted(_spread(board, [min(left)], lambda _, there: there not in line)))
        left -= set(parts[-1])
    if len(parts) < 2:
        raise InputError(f"'{direction} of' needs a line of hexes that parts the map in two")
    centers, members = _centers(board), np.array(sorted(line))
    offsets = centers - centers[members[board.grid.distance[members].argmin(axis=0)]]
    leans = offsets @ COMPASS[direction]
    return Hexes(at for part in parts if leans[part].sum() > 0 for at in part)
