"""What a path costs, step by step, and whether a counter may follow it."""

from simcore.compiled import kernel
from simcore.rules.stacks import enemy_holds, has_room, load_of
from simcore.state.codes import Disabled, StepRule
from simcore.state.faults import Fault
from simcore.state.frame import Order
from simcore.state.game import Game, Pace
from simcore.state.limits import MAX_PATH, NOBODY, NOWHERE
from simcore.state.setup import DIRECTIONS, FROM_OFF_MAP, Setup

NO_CROSSING = -1
EXIT_RULE = 1  # leaving the map costs 1 MP


@kernel
def copy_pace(source: Pace, pace: Pace) -> None:
    pace.points, pace.started, pace.hazard = source.points, source.started, source.hazard
    pace.on_road, pace.stopped = source.on_road, source.stopped


@kernel
def read_pace(game: Game, counter: int, pace: Pace) -> None:
    """Fill `pace` for a counter: a group keeps the pace of its slowest squad."""
    unit = game.units[counter]
    copy_pace(unit.pace, pace)
    pace.stopped |= unit.stuck or unit.disabled != Disabled.NO
    while unit.next_squad != NOBODY:
        unit = game.units[unit.next_squad]
        pace.points = min(pace.points, unit.pace.points)
        pace.started |= unit.pace.started
        pace.on_road &= unit.pace.on_road
        pace.stopped |= unit.pace.stopped
    if game.units[counter].pack != NOBODY:
        pace.stopped |= game.units[game.units[counter].pack].pace.stopped


@kernel
def crossing_between(setup: Setup, game: Game, here: int, there: int) -> int:
    """The crossing from one hex, or from off the map, into another."""
    if not 0 <= there < setup.board.hexes:
        return NO_CROSSING
    if here == NOWHERE:
        return game.ground.crossing[there][FROM_OFF_MAP]
    neighbour = setup.board.neighbour[here]
    for direction in range(DIRECTIONS):
        if neighbour[direction] == there:
            return game.ground.crossing[here][direction]
    return NO_CROSSING


@kernel
def can_stand(setup: Setup, game: Game, mode: int, at: int) -> bool:
    """Whether a mode could be in a hex: it can enter the terrain, or there is a road."""
    return setup.modes[mode].step[game.ground.terrain[at]] != 0 or game.ground.has_road[at]


@kernel
def take_step(pace: Pace, rule: int, overruns: bool) -> int:
    """Pay for one hex, or return why the unit cannot.

    A unit that has kept to a road may go one hex beyond its points, though not into an overrun.
    One that has not yet moved may always move one hex, whatever the cost.
    """
    cost = rule & StepRule.COST
    on_road = pace.on_road and rule & StepRule.BONUS != 0 and not overruns
    if rule == 0:
        return Fault.FORBIDDEN_TERRAIN
    if rule & StepRule.FIRST_ONLY and pace.started:
        return Fault.NOT_FIRST_HEX
    if pace.stopped:
        return Fault.TOO_FAR
    if cost <= pace.points or (on_road and pace.started and pace.points == 0):
        pace.points -= cost
    elif pace.points > 0 and not pace.started:
        pace.points = 0
    else:
        return Fault.TOO_FAR
    pace.started, pace.on_road = True, on_road
    pace.stopped, pace.hazard = rule & StepRule.STOP != 0, rule & StepRule.HAZARD
    return Fault.NONE


@kernel
def may_escape(setup: Setup, side: int, at: int) -> bool:
    region = setup.sides[side].escape
    return region != NOWHERE and at != NOWHERE and setup.regions[region].holds[at]


@kernel
def walk(setup: Setup, game: Game, counter: int, order: Order, pace: Pace) -> int:
    """Follow the order's path with one counter, leaving what remains of its move in `pace`.

    Friends and unarmed enemies never block the way. An armed enemy's hex can only end it.
    """
    unit = game.units[counter]
    rules, here = setup.modes[setup.kinds[unit.kind].mode].step, unit.hex
    read_pace(game, counter, pace)
    if pace.stopped:
        pinned = unit.pack != NOBODY and game.units[unit.pack].pace.stopped
        return Fault.PACK_IN_USE if pinned else Fault.CANNOT_MOVE
    for k in range(order.steps):
        there, last = order.path[k], k == order.steps - 1 and not order.leaves
        crossing = crossing_between(setup, game, here, there)
        if crossing == NO_CROSSING:
            return Fault.NOT_ADJACENT
        if here == NOWHERE and not setup.regions[game.sides[unit.side].entry].holds[there]:
            return Fault.NOT_IN_ZONE
        if not last and game.armed[there] & setup.sides[unit.side].enemies:
            return Fault.THROUGH_ENEMY
        fault = take_step(
            pace, rules[crossing], last and enemy_holds(setup, game, unit.side, there)
        )
        if fault != Fault.NONE:
            return fault
        here = there
    if not order.leaves:
        return Fault.NONE
    if not may_escape(setup, unit.side, here):
        return Fault.NO_ESCAPE_HERE
    return take_step(pace, EXIT_RULE, False)


@kernel
def move_fault(setup: Setup, game: Game, order: Order, pace: Pace) -> int:
    """Counters move together from one hex, and must be within the stacking limit at the end."""
    if not 0 <= order.steps <= MAX_PATH or (order.steps == 0 and not order.leaves):
        return Fault.BAD_COUNT
    start, load = game.units[order.units[0]].hex, 0
    for k in range(order.count):
        counter = order.units[k]
        if game.units[counter].leader != counter:
            return Fault.NOT_A_COUNTER
        if game.units[counter].hex != start:
            return Fault.NOT_TOGETHER
        fault = walk(setup, game, counter, order, pace)
        if fault != Fault.NONE:
            return fault
        load += load_of(setup, game, counter)
    if order.leaves or order.path[order.steps - 1] == start:
        return Fault.NONE
    fits = has_room(setup, game, game.side, order.path[order.steps - 1], load)
    return Fault.NONE if fits else Fault.OVERSTACKED
