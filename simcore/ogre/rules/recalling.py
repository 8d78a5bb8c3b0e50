"""Copies a move from those that `Setup` holds ready, which is quicker than a search."""

from simcore.constants.limits import NOBODY
from simcore.jit import kernel
from simcore.jit.lanes import LANES, bits, lanes_of, look_up, prefetch, put_lanes
from simcore.ogre.state.board import ORDERS
from simcore.ogre.state.game import Game
from simcore.ogre.state.reach import Reach
from simcore.ogre.state.setup import Setup


@kernel
def recall(setup: Setup, game: Game, reach: Reach, mode: int) -> bool:
    """Copy a whole move over the empty map, and say whether it holds: no enemy is in its way."""
    pace, stride = reach.pace, setup.strides[setup.modes[mode].stride[reach.pace.points]]
    if pace.started or not pace.on_road or pace.points != stride.points or game.ground.changes:
        return False
    listed = stride.moves[ORDERS * reach.start + reach.order]
    reach.count = listed.count
    for k in range(0, reach.count, LANES):
        arrivals = stride.arrivals[listed.first + k // LANES]
        hexes, left = lanes_of(arrivals.hexes, 0), lanes_of(arrivals.left, 0)
        goes_on, sides = left > 0, look_up(game.held, arrivals.hexes, 0)
        if listed.has_road:
            road_from = lanes_of(stride.road_from, listed.first * LANES + k)
            put_lanes(reach.road_from, k, road_from)
            goes_on = goes_on | (road_from != NOBODY)
        if setup.rules.add_ons != 0:
            sides = sides | look_up(game.mined, arrivals.hexes, 0)
        if bits(goes_on & (sides & reach.enemies != 0) & (hexes != reach.start)) != 0:
            return False
        put_lanes(reach.hexes, k, hexes)
        put_lanes(reach.left, k, left)
        put_lanes(reach.came_from, k, lanes_of(arrivals.came_from, 0))
    return reach.count > 0


@kernel
def foresee(setup: Setup, mode: int, points: int, start: int, order: int) -> None:
    """Have a move fetched from memory, for a `flood` that is soon to come."""
    stride = setup.strides[setup.modes[mode].stride[points]]
    first = stride.moves[ORDERS * start + order].first
    prefetch(stride.arrivals, first)
    prefetch(stride.arrivals, first + 2)
    prefetch(stride.arrivals, first + 4)
