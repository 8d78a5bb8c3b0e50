"""Finds every hex that a counter can move to. Policies use it; the engine checks their paths."""

from simcore.compiled.lanes import first_bit, pad
from typing import Annotated

import numpy as np

from simcore.compiled import I8, I32, Bool, Record, Row, kernel, record
from simcore.rules.detachments import entry_of, may_escape
from simcore.rules.paths import mode_of, read_pace
from simcore.state.codes import StepRule
from simcore.state.frame import Order
from simcore.state.game import Game, Pace, Unit
from simcore.state.limits import MAX_HEXES, NOWHERE, HexFlags, HexList, HexMap
from simcore.state.setup import DIRECTIONS, FROM_OFF_MAP, Hexsides, Region, Setup, StepRules

# What `Reach.left` holds in place of the points left. A larger value is a better way to arrive.
UNSEEN = -5
MAY_STICK = -4
MAY_DISABLE = -3
STOPPED = -2
BY_BONUS = -1

_QUEUE = 4096  # a power of two above MAX_HEXES: a hex is in the queue at most once


@record
class Reach(Record):
    """`hexes[:count]` lists where the counter can end up, its own hex first if it has one.

    The list ignores stacking, and includes enemy hexes, which only an overrun or a ram enters.
    """

    count: I32
    start: I32
    enemies: I32
    head: I32
    tail: I32
    flipped: Bool  # hexes are sought from the south first, so ties fall the other way
    pace: Pace
    hexes: HexList
    left: Annotated[Row[I8], MAX_HEXES]
    came_from: HexMap
    road_from: HexMap
    by_road: HexFlags
    queued: HexFlags
    queue: Annotated[Row[I32], _QUEUE]


@kernel
def clear_reach(setup: Setup, reach: Reach) -> None:
    """Call once before the first `flood`, since scratch memory holds junk."""
    reach.count, reach.flipped = 0, False
    for at in range(setup.board.padded):
        reach.left[at] = UNSEEN
        reach.by_road[at] = reach.queued[at] = False


@kernel
def _direction(reach: Reach, k: int) -> int:
    turned = k + 3 * reach.flipped
    return turned - DIRECTIONS if turned >= DIRECTIONS else turned


@kernel
def _in_search_order(reach: Reach, ways: int) -> int:
    """Ways are gathered as bits and then walked, as a test of each is hard to foresee."""
    return (ways >> 3 | ways << 3) & 63 if reach.flipped else ways


@kernel
def _entry_hex(reach: Reach, zone: Region, k: int) -> int:
    return zone.hexes[zone.count - 1 - k if reach.flipped else k]


@kernel
def _push(reach: Reach, at: int) -> None:
    reach.queue[reach.tail & (_QUEUE - 1)] = at
    reach.tail += 1


@kernel
def _pop(reach: Reach) -> int:
    reach.head += 1
    return reach.queue[(reach.head - 1) & (_QUEUE - 1)]


@kernel
def _halts(game: Game, reach: Reach, at: int) -> bool:
    """No way is sought beyond an armed enemy or a known mine."""
    return (game.armed[at] | game.mined[at]) & reach.enemies != 0


@kernel
def _record(reach: Reach, at: int, left: int) -> None:
    if reach.left[at] == UNSEEN:
        reach.hexes[reach.count] = at
        reach.count += 1
    reach.left[at] = left


@kernel
def _arrive(game: Game, reach: Reach, here: int, there: int, rule: int, left: int) -> None:
    """Keep this way into a hex if it is the best so far."""
    if rule & StepRule.STOP:
        left = MAY_DISABLE if rule & StepRule.DISABLES else STOPPED
        left = MAY_STICK if rule & StepRule.STICKS else left
    if left > reach.left[there]:
        _record(reach, there, left)
        reach.came_from[there] = here
        if left > 0 and not reach.queued[there] and not _halts(game, reach, there):
            reach.queued[there] = True
            _push(reach, there)


@kernel
def _first_step(game: Game, reach: Reach, there: int, rule: int) -> None:
    """The first hex of a move may be over a stream, and may cost more than the unit has."""
    pace = reach.pace
    left = pace.points - (rule & StepRule.COST)
    if rule == 0 or (pace.started and (left < 0 or rule & StepRule.FIRST_ONLY != 0)):
        return
    _arrive(game, reach, reach.start, there, rule, max(left, 0))


@kernel
def _cross_country(setup: Setup, game: Game, reach: Reach, mode: int, entry: int) -> None:
    rules, board, crossings = setup.modes[mode].step, setup.board, game.ground.crossing
    if reach.start == NOWHERE:
        zone = setup.regions[entry]
        for k in range(zone.count):
            there = _entry_hex(reach, zone, k)
            _first_step(game, reach, there, rules[crossings[there][FROM_OFF_MAP]])
    else:
        for k in range(DIRECTIONS):
            direction = _direction(reach, k)
            there = board.neighbour[reach.start][direction]
            if there != NOWHERE:
                _first_step(game, reach, there, rules[crossings[reach.start][direction]])
    while reach.head < reach.tail:
        here = _pop(reach)
        reach.queued[here] = False
        points, neighbour, crossing = reach.left[here], board.neighbour[here], crossings[here]
        ways = 0  # where this hex might be a better way in
        for direction in range(DIRECTIONS):
            there = neighbour[direction]
            ways |= (reach.left[here if there == NOWHERE else there] < points - 1) << direction
        ways = _in_search_order(reach, ways)
        while ways != 0:
            direction, ways = _direction(reach, first_bit(ways)), ways & (ways - 1)
            there, rule = neighbour[direction], rules[crossing[direction]]
            left = points - (rule & StepRule.COST)
            if rule != 0 and left >= 0 and not rule & StepRule.FIRST_ONLY:
                _arrive(game, reach, here, there, rule, left)


@kernel
def _follow_road(game: Game, reach: Reach, here: int, there: int, rule: int, last: bool) -> None:
    if not rule & StepRule.BONUS or reach.by_road[there] or there == reach.start:
        return
    if _halts(game, reach, there) or (last and game.held[there] & reach.enemies):
        return
    reach.by_road[there], reach.road_from[there] = True, here
    _record(reach, there, max(reach.left[there], BY_BONUS))
    _push(reach, there)


@kernel
def _bonus_ways(reach: Reach, rules: StepRules, crossing: Hexsides) -> int:
    """A bit for each way out of a hex that keeps the bonus, in the order of the search.

    The crossing toward the edge of the map is 0, which earns none.
    """
    ways = 0
    for direction in range(DIRECTIONS):
        ways |= (rules[crossing[direction]] & StepRule.BONUS != 0) << direction
    return _in_search_order(reach, ways)


@kernel
def _along_roads(setup: Setup, game: Game, reach: Reach, mode: int, entry: int) -> None:
    """Add the hexes that only the road bonus reaches, one ring of road at a time."""
    rules, crossings, steps = setup.modes[mode].step, game.ground.crossing, reach.pace.points + 1
    if reach.start == NOWHERE:
        zone = setup.regions[entry]
        for k in range(zone.count):
            there = _entry_hex(reach, zone, k)
            _follow_road(game, reach, NOWHERE, there, rules[crossings[there][FROM_OFF_MAP]], False)
        steps -= 1
    else:
        _push(reach, reach.start)
    for step in range(steps):
        for _ in range(reach.tail - reach.head):
            here = _pop(reach)
            ways = _bonus_ways(reach, rules, crossings[here])
            while ways != 0:
                direction, ways = _direction(reach, first_bit(ways)), ways & (ways - 1)
                there, rule = (
                    setup.board.neighbour[here][direction],
                    rules[crossings[here][direction]],
                )
                _follow_road(game, reach, here, there, rule, step == steps - 1)


@kernel
def _may_earn_bonus(setup: Setup, game: Game, unit: Unit) -> bool:
    """A quick look: hover units earn it on water too."""
    return unit.hex == NOWHERE or game.ground.has_road[unit.hex] or setup.kinds[unit.kind].is_hover


@kernel
def _start_from(reach: Reach, start: int, enemies: int) -> None:
    for k in range(reach.count):
        reach.left[reach.hexes[k]], reach.by_road[reach.hexes[k]] = UNSEEN, False
    reach.count = reach.head = reach.tail = 0
    reach.start, reach.enemies = start, enemies
    if start != NOWHERE:
        _record(reach, start, STOPPED if reach.pace.stopped else reach.pace.points)


@kernel
def flood_unopposed(setup: Setup, game: Game, mode: int, start: int, reach: Reach) -> None:
    """Fill `reach` for a move at its `pace` that no unit hinders."""
    _start_from(reach, start, 0)
    _cross_country(setup, game, reach, mode, NOWHERE)
    _along_roads(setup, game, reach, mode, NOWHERE)


@kernel
def _recall(setup: Setup, game: Game, reach: Reach, mode: int) -> bool:
    """Copy a whole move over the empty map, and say whether it holds: no enemy is in its way."""
    pace, stride = reach.pace, setup.strides[setup.modes[mode].stride[max(0, reach.pace.points)]]
    if pace.started or not pace.on_road or pace.points != stride.points or game.ground.changes:
        return False
    slot, met = 2 * reach.start + reach.flipped, 0
    first, count = stride.first[slot], stride.first[slot + 1] - stride.first[slot]
    for k in range(1, count):
        way = stride.arrivals[first + k]
        at, goes_on = way.hex, way.left > 0 or way.by_road
        reach.hexes[k], reach.left[at], reach.by_road[at] = at, way.left, way.by_road
        reach.came_from[at], reach.road_from[at] = way.came_from, way.road_from
        met |= (game.held[at] | game.armed[at] | game.mined[at]) * goes_on
    reach.count = max(1, count)
    if count == 0 or met & reach.enemies:
        _start_from(reach, reach.start, reach.enemies)
        return False
    return True


@kernel
def _search(setup: Setup, game: Game, counter: int, reach: Reach) -> None:
    unit, pace = game.units[counter], reach.pace
    read_pace(game, counter, pace)
    _start_from(reach, unit.hex, setup.sides[unit.side].enemies)
    if pace.stopped:
        return
    mode, entry = mode_of(setup, game, counter), entry_of(setup, game, counter)
    if pace.points > 0:
        if unit.hex != NOWHERE and _recall(setup, game, reach, mode):
            return
        _cross_country(setup, game, reach, mode, entry)
    may_go_on = pace.points > 0 or (pace.points == 0 and pace.started)
    if pace.on_road and may_go_on and _may_earn_bonus(setup, game, unit):
        _along_roads(setup, game, reach, mode, entry)


@kernel
def flood(setup: Setup, game: Game, counter: int, reach: Reach) -> None:
    """Fill `reach` for a counter, from where it stands and with the points that it has left."""
    _search(setup, game, counter, reach)
    pad(reach.hexes, reach.count, reach.hexes[0])


@kernel
def can_leave_from(setup: Setup, game: Game, side: int, reach: Reach, at: int) -> bool:
    """Whether the counter can go on from a hex in its reach, and off the map."""
    if reach.left[at] < 1 or not may_escape(setup, game, side, at):
        return False
    return at == reach.start or not _halts(game, reach, at)


@kernel
def trace(reach: Reach, to: int, order: Order) -> None:
    """Write the path to a hex in reach into an order."""
    parent = reach.road_from if reach.left[to] == BY_BONUS else reach.came_from
    order.steps, at = 0, to
    while at != reach.start:
        order.steps += 1
        at = parent[at]
    at = to
    for k in range(order.steps):
        order.path[order.steps - 1 - k] = at
        at = parent[at]
