"""The ways across a map from which a convoy picks its own."""

import itertools
from dataclasses import dataclass

from simcore.messages.errors import InputError
from simcore.ogre.state.limits import MAX_ROUTES
from simcore.scenario.geography import Hexes, road_between
from simcore.scenario.maps import Map

ROUTE = "route"  # the name of the exit at a route's end

_OPPOSITE = {"north": "south", "east": "west", "south": "north", "west": "east"}


@dataclass(frozen=True)
class Route:
    entry: int
    exit: Hexes
    words: str  # for the exit


def routes_across(board: Map, entries: Hexes, to_edge: bool, key: str) -> tuple[Route, ...]:
    """From a road end to one on the opposite edge that a road joins it to, or to all that edge."""
    edges, routes = board.grid.edges, dict[Route, None]()
    for near, far in _OPPOSITE.items():
        starts, ends = board.road_ends & edges[near] & entries, board.road_ends & edges[far]
        for start, end in itertools.product(sorted(starts), sorted(ends - starts)):
            if road_between(board, start, end):
                way_out = (edges[far], f"the {far} edge") if to_edge else None
                routes[Route(start, *(way_out or (Hexes([end]), board.grid.label(end))))] = None
    if not 1 <= len(routes) <= MAX_ROUTES:
        cause = f"{len(routes)} roads cross the map from `enter`; it needs 1 to {MAX_ROUTES}"
        raise InputError(cause, key)
    return tuple(routes)
