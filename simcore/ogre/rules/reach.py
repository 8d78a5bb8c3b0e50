"""Finds every hex that a counter can move to. Policies use it; the engine checks their paths."""

from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.jit.lanes import LANES, bits, first_bit, lanes_of
from simcore.ogre.rules.detachments import entry_of, may_escape
from simcore.ogre.rules.flooding import (
    along_roads,
    close_search,
    cross_country,
    halts,
    open_search,
    over_plain_ground,
)
from simcore.ogre.rules.paths import mode_of, read_pace
from simcore.ogre.rules.recalling import recall
from simcore.ogre.state.frame import Order
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.reach import BY_BONUS, UNSEEN, Reach
from simcore.ogre.state.setup import Setup


@kernel
def clear_reach(setup: Setup, reach: Reach) -> None:
    """Call once before the first `flood`, since scratch memory holds junk."""
    reach.count = reach.order = 0
    for at in range(setup.board.padded):
        reach.best[at] = UNSEEN
        reach.by_road[at] = reach.queued[at] = False


@kernel
def _may_earn_bonus(setup: Setup, game: Game, unit: Unit) -> bool:
    """A quick look: hover units earn it on water too."""
    return unit.hex == NOWHERE or game.ground.has_road[unit.hex] or setup.kinds[unit.kind].is_hover


@kernel
def flood(setup: Setup, game: Game, counter: int, reach: Reach) -> None:
    """Fill `reach` for a counter, from where it stands and with the points that it has left."""
    unit, pace, mode = game.units[counter], reach.pace, mode_of(setup, game, counter)
    read_pace(game, counter, pace)
    reach.start, reach.enemies = unit.hex, setup.sides[unit.side].enemies
    can_move = pace.points > 0 and not pace.stopped
    if can_move and unit.hex != NOWHERE:
        if recall(setup, game, reach, mode) or over_plain_ground(setup, game, reach, mode):
            return
    open_search(reach)
    if can_move:
        cross_country(setup, game, reach, mode, entry_of(setup, game, counter))
    may_go_on = can_move or (pace.points == 0 and pace.started and not pace.stopped)
    if pace.on_road and may_go_on and _may_earn_bonus(setup, game, unit):
        along_roads(setup, game, reach, mode, entry_of(setup, game, counter))
    close_search(reach)


@kernel
def place_in(reach: Reach, at: int) -> int:
    """Where a hex comes in the list; its length if the hex is not in reach."""
    for k in range(0, reach.count, LANES):
        found = bits(lanes_of(reach.hexes, k) == at)
        if found != 0:
            return k + first_bit(found)
    return reach.count


@kernel
def left_at(reach: Reach, at: int) -> int:
    """The points left on arrival in a hex; UNSEEN if it is not in reach."""
    k = place_in(reach, at)
    return reach.left[k] if k < reach.count else UNSEEN


@kernel
def can_leave_from(setup: Setup, game: Game, side: int, reach: Reach, at: int) -> bool:
    """Whether the counter can go on from a hex in its reach, and off the map."""
    if not may_escape(setup, game, side, at) or left_at(reach, at) < 1:
        return False
    return at == reach.start or not halts(game, reach, at)


@kernel
def trace(reach: Reach, to: int, order: Order) -> None:
    """Write the path to a hex in reach into an order."""
    k, order.steps = place_in(reach, to), 0
    before = reach.road_from if reach.left[k] == BY_BONUS else reach.came_from
    while k != (NOBODY if reach.start == NOWHERE else 0):
        order.path[order.steps], order.steps, k = reach.hexes[k], order.steps + 1, before[k]
    for k in range(order.steps // 2):
        mate = order.steps - 1 - k
        order.path[k], order.path[mate] = order.path[mate], order.path[k]
