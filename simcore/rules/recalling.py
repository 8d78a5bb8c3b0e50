"""Copies a move from those that `Setup` holds ready, which is quicker than a search."""

from simcore.compiled import address_of, kernel, overlay
from simcore.compiled.lanes import LANES, bits, lanes_of, look_up, prefetch, put_lanes
from simcore.state.frame import Order
from simcore.state.game import Game
from simcore.state.limits import NOBODY
from simcore.state.reach import BY_BONUS, Reach
from simcore.state.setup import Setup, Stride

_as_stride = overlay(Stride)


@kernel
def _is_in_the_way(stride: Stride, batch: int, met: int) -> bool:
    """Whether some way goes on from any of these lanes."""
    goes_on = lanes_of(stride.arrivals[batch].left, 0) > 0
    if met & bits(goes_on) == 0:
        goes_on = lanes_of(stride.road_from, batch * LANES) != NOBODY
    return met & bits(goes_on) != 0


@kernel
def recall(setup: Setup, game: Game, reach: Reach, mode: int) -> bool:
    """Copy a whole move over the empty map, and say whether it holds: no enemy is in its way."""
    pace, stride = reach.pace, setup.strides[setup.modes[mode].stride[reach.pace.points]]
    if pace.started or not pace.on_road or pace.points != stride.points or game.ground.changes:
        return False
    listed = stride.moves[2 * reach.start + reach.flipped]
    reach.stride, reach.first, reach.count = address_of(stride), listed.first, listed.count
    for k in range(0, reach.count, LANES):
        arrivals = stride.arrivals[reach.first + k // LANES]
        put_lanes(reach.hexes, k, lanes_of(arrivals.hexes, 0))
        put_lanes(reach.left, k, lanes_of(arrivals.left, 0))
        sides = look_up(game.held, arrivals.hexes, 0)
        if setup.rules.add_ons != 0:
            sides = sides | look_up(game.mined, arrivals.hexes, 0)
        met = bits((sides & reach.enemies != 0) & (lanes_of(arrivals.hexes, 0) != reach.start))
        if met != 0 and _is_in_the_way(stride, reach.first + k // LANES, met):
            return False
    return reach.count > 0


@kernel
def recall_path(reach: Reach, k: int, order: Order) -> None:
    """Write the path to the `k`th hex of a recalled move."""
    stride, by_road, order.steps = _as_stride(reach.stride), reach.left[k] == BY_BONUS, 0
    while k != 0:
        order.path[order.steps], order.steps = reach.hexes[k], order.steps + 1
        if by_road:
            k = stride.road_from[reach.first * LANES + k]
        else:
            k = stride.arrivals[reach.first + k // LANES].came_from[k % LANES]
    for k in range(order.steps // 2):
        mate = order.steps - 1 - k
        order.path[k], order.path[mate] = order.path[mate], order.path[k]


@kernel
def foresee(setup: Setup, mode: int, points: int, start: int, flipped: bool) -> None:
    """Have a move fetched from memory, for a `flood` that is soon to come."""
    stride = setup.strides[setup.modes[mode].stride[points]]
    first = stride.moves[2 * start + flipped].first
    prefetch(stride.arrivals, first)
    prefetch(stride.arrivals, first + 2)
    prefetch(stride.arrivals, first + 4)
