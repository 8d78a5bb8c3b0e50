"""Finds every hex that a counter can move to. Policies use it; the engine checks their paths.

`find_reach` copies a move from the tables in `Setup` if it can, and otherwise searches.
"""

import numpy as np

from simcore.constants.limits import NOBODY, NOWHERE
from simcore.core.board import DIRECTIONS, Board, Hexsides
from simcore.jit import kernel
from simcore.jit.lanes import LANES, bits, first_bit, lanes_of, look_up, pad, prefetch, put_lanes
from simcore.ogre.rules.detachments import entry_of, may_escape
from simcore.ogre.rules.paths import mode_of, read_pace
from simcore.ogre.state.board import (
    BY_BONUS,
    FROM_OFF_MAP,
    MAY_DISABLE,
    MAY_STICK,
    ORDERS,
    QUEUE,
    STOPPED,
    UNSEEN,
    Reach,
    Region,
    StepRules,
)
from simcore.ogre.state.codes import StepRule
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import Order

_SIX_WAYS = (1 << DIRECTIONS) - 1
# By order, the directions in which a search looks; they count clockwise from north.
_DIRECTIONS = np.array(
    [[0, 1, 2, 3, 4, 5], [0, 5, 4, 3, 2, 1], [3, 2, 1, 0, 5, 4], [3, 4, 5, 0, 1, 2]], np.int8
)
_REORDERED = np.array(
    [
        [sum((ways >> d & 1) << k for k, d in enumerate(row)) for ways in range(_SIX_WAYS + 1)]
        for row in _DIRECTIONS.tolist()
    ],
    np.int8,
)


@kernel
def nth_direction(order: int, k: int) -> int:
    """The `k`th direction in which a search of some order looks."""
    return int(_DIRECTIONS[order, k])


@kernel
def nth_on_board(order: int, board: Board, k: int) -> int:
    """The `k`th hex of the map, as a search of some order meets them."""
    place = board.hexes - 1 - k if order >= 2 else k
    return board.from_east[place] if order == 1 or order == 2 else place


@kernel
def nth_hex(order: int, region: Region, k: int) -> int:
    """The `k`th hex of a region, as a search of some order meets them."""
    hexes = region.from_east if order == 1 or order == 2 else region.hexes
    return hexes[region.count - 1 - k if order >= 2 else k]


@kernel
def _in_search_order(reach: Reach, ways: int) -> int:
    """Reorder a bit for each direction into the order of the search.

    Directions are gathered as bits and then walked, as a branch on each is hard to predict.
    """
    return int(_REORDERED[reach.order, ways & _SIX_WAYS])


@kernel
def _push(reach: Reach, at: int) -> None:
    reach.queue[reach.tail & (QUEUE - 1)] = at
    reach.tail += 1


@kernel
def _pop(reach: Reach) -> int:
    reach.head += 1
    return reach.queue[(reach.head - 1) & (QUEUE - 1)]


@kernel
def blocks_path(game: Game, reach: Reach, at: int) -> bool:
    """Whether a hex has an armed enemy or a known mine, beyond which no way is sought."""
    return (game.armed[at] | game.mined[at]) & reach.enemies != 0


@kernel
def _record(reach: Reach, at: int, left: int) -> None:
    if reach.best[at] == UNSEEN:
        reach.hexes[reach.count] = at
        reach.place[at] = reach.count
        reach.count += 1
    reach.best[at] = left


@kernel
def _place_of(reach: Reach, at: int) -> int:
    return NOBODY if at == NOWHERE else reach.place[at]


@kernel
def _arrive(game: Game, reach: Reach, here: int, there: int, rule: int, left: int) -> None:
    """Keep this way into a hex if it is the best so far."""
    if rule & StepRule.STOP:
        left = MAY_DISABLE if rule & StepRule.DISABLES else STOPPED
        left = MAY_STICK if rule & StepRule.STICKS else left
    if left > reach.best[there]:
        _record(reach, there, left)
        reach.came_from[reach.place[there]] = _place_of(reach, here)
        if left > 0 and not reach.queued[there] and not blocks_path(game, reach, there):
            reach.queued[there] = True
            _push(reach, there)


@kernel
def _first_step(game: Game, reach: Reach, there: int, rule: int) -> None:
    """Try the first hex of a move.

    It may be over a stream, and may cost more than the unit has.
    """
    pace = reach.pace
    left = pace.points - (rule & StepRule.COST)
    if rule == 0 or (pace.started and (left < 0 or rule & StepRule.FIRST_ONLY != 0)):
        return
    _arrive(game, reach, reach.start, there, rule, max(left, 0))


@kernel
def search_cross_country(setup: Setup, game: Game, reach: Reach, mode: int, entry: int) -> None:
    """Add to an open search the hexes that the counter's own points reach."""
    rules = setup.modes[mode].step
    board = setup.board
    crossings = game.ground.crossing
    if reach.start == NOWHERE:
        zone = setup.regions[entry]
        for k in range(zone.count):
            there = nth_hex(reach.order, zone, k)
            _first_step(game, reach, there, rules[crossings[there][FROM_OFF_MAP]])
    else:
        for k in range(DIRECTIONS):
            direction = nth_direction(reach.order, k)
            there = board.neighbour[reach.start][direction]
            if there != NOWHERE:
                _first_step(game, reach, there, rules[crossings[reach.start][direction]])
    while reach.head < reach.tail:
        here = _pop(reach)
        reach.queued[here] = False
        points = reach.best[here]
        around = board.neighbour_or_self[here]
        crossing = crossings[here]
        steps = look_up(rules, crossing, 0)
        left = points - (steps & StepRule.COST)
        is_open = (steps != 0) & (steps & StepRule.FIRST_ONLY == 0) & (left >= 0)
        ways = _in_search_order(reach, bits(is_open & (left > look_up(reach.best, around, 0))))
        while ways != 0:
            direction = nth_direction(reach.order, first_bit(ways))
            ways = ways & (ways - 1)
            rule = rules[crossing[direction]]
            _arrive(game, reach, here, around[direction], rule, points - (rule & StepRule.COST))


@kernel
def _follow_road(game: Game, reach: Reach, here: int, there: int, rule: int, last: bool) -> None:
    if not rule & StepRule.BONUS or reach.by_road[there] or there == reach.start:
        return
    if blocks_path(game, reach, there) or (last and game.held[there] & reach.enemies):
        return
    _record(reach, there, max(reach.best[there], BY_BONUS))
    reach.by_road[there] = True
    reach.road_from[reach.place[there]] = _place_of(reach, here)
    _push(reach, there)


@kernel
def _bonus_ways(reach: Reach, rules: StepRules, crossing: Hexsides) -> int:
    """A bit for each way out of a hex that keeps the bonus, in the order of the search.

    The crossing toward the edge of the map is 0, which earns none.
    """
    ways = bits(look_up(rules, crossing, 0) & StepRule.BONUS != 0)
    return _in_search_order(reach, ways)


@kernel
def search_roads(setup: Setup, game: Game, reach: Reach, mode: int, entry: int) -> None:
    """Add the hexes that only the road bonus reaches, one ring of road at a time."""
    rules = setup.modes[mode].step
    crossings = game.ground.crossing
    steps = reach.pace.points + 1
    if reach.start == NOWHERE:
        zone = setup.regions[entry]
        for k in range(zone.count):
            there = nth_hex(reach.order, zone, k)
            _follow_road(game, reach, NOWHERE, there, rules[crossings[there][FROM_OFF_MAP]], False)
        steps -= 1
    else:
        _push(reach, reach.start)
    for step in range(steps):
        for _ in range(reach.tail - reach.head):
            here = _pop(reach)
            ways = _bonus_ways(reach, rules, crossings[here])
            while ways != 0:
                direction = nth_direction(reach.order, first_bit(ways))
                ways = ways & (ways - 1)
                there, rule = (
                    setup.board.neighbour_or_self[here][direction],
                    rules[crossings[here][direction]],
                )
                _follow_road(game, reach, here, there, rule, step == steps - 1)


@kernel
def open_search(reach: Reach) -> None:
    """Start a search from `reach.start`, with the points in `reach.pace`."""
    reach.count = reach.head = reach.tail = 0
    if reach.start != NOWHERE:
        _record(reach, reach.start, STOPPED if reach.pace.stopped else reach.pace.points)


@kernel
def close_search(reach: Reach) -> None:
    """List what was found, and clear the working memory for the next search."""
    for k in range(reach.count):
        at = reach.hexes[k]
        reach.left[k] = reach.best[at]
        reach.best[at] = UNSEEN
        reach.by_road[at] = False
    pad(reach.hexes, reach.count, reach.hexes[0])


@kernel
def cached_reach(setup: Setup, game: Game, reach: Reach, mode: int) -> bool:
    """Copy a whole move over the empty map, and say whether it holds: no enemy is in its way."""
    pace, table = reach.pace, setup.move_tables[setup.modes[mode].move_table[reach.pace.points]]
    if pace.started or not pace.on_road or pace.points != table.points or game.ground.changes:
        return False
    listed = table.moves[ORDERS * reach.start + reach.order]
    reach.count = listed.count
    for k in range(0, reach.count, LANES):
        arrivals = table.arrivals[listed.first + k // LANES]
        hexes = lanes_of(arrivals.hexes, 0)
        left = lanes_of(arrivals.left, 0)
        goes_on = left > 0
        sides = look_up(game.held, arrivals.hexes, 0)
        if listed.has_road:
            road_from = lanes_of(table.road_from, listed.first * LANES + k)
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
def prefetch_reach(setup: Setup, mode: int, points: int, start: int, order: int) -> None:
    """Have a stored move fetched from memory, for a `find_reach` that is soon to come."""
    table = setup.move_tables[setup.modes[mode].move_table[points]]
    first = table.moves[ORDERS * start + order].first
    prefetch(table.arrivals, first)
    prefetch(table.arrivals, first + 2)
    prefetch(table.arrivals, first + 4)


@kernel
def clear_reach(setup: Setup, reach: Reach) -> None:
    """Prepare a `Reach` for its first search, since scratch memory holds junk."""
    reach.count = reach.order = 0
    for at in range(setup.board.padded):
        reach.best[at] = UNSEEN
        reach.by_road[at] = reach.queued[at] = False


@kernel
def _may_earn_bonus(setup: Setup, game: Game, unit: Unit) -> bool:
    """Whether the road bonus is worth searching for. Hover units earn it on water too."""
    return unit.hex == NOWHERE or game.ground.has_road[unit.hex] or setup.kinds[unit.kind].is_hover


@kernel
def find_reach(setup: Setup, game: Game, counter: int, reach: Reach) -> None:
    """Fill `reach` for a counter, from where it stands and with the points that it has left."""
    unit = game.units[counter]
    pace = reach.pace
    mode = mode_of(setup, game, counter)
    read_pace(game, counter, pace)
    reach.start = unit.hex
    reach.enemies = setup.sides[unit.side].enemies
    can_move = pace.points > 0 and not pace.stopped
    if can_move and unit.hex != NOWHERE and cached_reach(setup, game, reach, mode):
        return
    open_search(reach)
    if can_move:
        search_cross_country(setup, game, reach, mode, entry_of(setup, game, counter))
    may_go_on = can_move or (pace.points == 0 and pace.started and not pace.stopped)
    if pace.on_road and may_go_on and _may_earn_bonus(setup, game, unit):
        search_roads(setup, game, reach, mode, entry_of(setup, game, counter))
    close_search(reach)


@kernel
def index_in_reach(reach: Reach, at: int) -> int:
    """Where a hex comes in the list; its length if the hex is not in reach."""
    for k in range(0, reach.count, LANES):
        found = bits(lanes_of(reach.hexes, k) == at)
        if found != 0:
            return k + first_bit(found)
    return reach.count


@kernel
def points_left_at(reach: Reach, at: int) -> int:
    """The points left on arrival in a hex; UNSEEN if it is not in reach."""
    k = index_in_reach(reach, at)
    return reach.left[k] if k < reach.count else UNSEEN


@kernel
def can_leave_from(setup: Setup, game: Game, side: int, reach: Reach, at: int) -> bool:
    """Whether the counter can go on from a hex in its reach, and off the map."""
    if not may_escape(setup, game, side, at) or points_left_at(reach, at) < 1:
        return False
    return at == reach.start or not blocks_path(game, reach, at)


@kernel
def trace_path(reach: Reach, to: int, order: Order) -> None:
    """Write the path to a hex in reach into an order."""
    k = index_in_reach(reach, to)
    order.steps = 0
    before = reach.road_from if reach.left[k] == BY_BONUS else reach.came_from
    while k != (NOBODY if reach.start == NOWHERE else 0):
        order.path[order.steps] = reach.hexes[k]
        order.steps += 1
        k = before[k]
    for k in range(order.steps // 2):
        mate = order.steps - 1 - k
        order.path[k], order.path[mate] = order.path[mate], order.path[k]
