"""What a path costs, step by step, and whether a counter may follow it."""

from simcore.constants.limits import MAX_PATH, NOBODY, NOWHERE
from simcore.core.board import DIRECTIONS
from simcore.jit import kernel
from simcore.jit.addresses import copy
from simcore.jit.lanes import bits, first_bit, lanes_of
from simcore.ogre.rules.detachments import entry_of, may_escape
from simcore.ogre.rules.groups import is_counter
from simcore.ogre.rules.stacks import enemy_holds, has_room, load_of
from simcore.ogre.rules.water import meets_enemy
from simcore.ogre.rules.weapons import is_stuck, speed_of
from simcore.ogre.state.board import FROM_OFF_MAP
from simcore.ogre.state.codes import Breakdown, Crossing, Disabled, StepRule, Water
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Pace, Unit
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import Order

NO_CROSSING = -1
EXIT_RULE = 1  # leaving the map costs 1 MP


@kernel
def read_pace(game: Game, counter: int, pace: Pace) -> None:
    """Fill `pace` for a counter: a group keeps the pace of its slowest squad."""
    unit = game.units[counter]
    copy(unit.pace, pace)
    pace.stopped |= unit.carrier != NOBODY or is_stuck(unit) or unit.disabled != Disabled.NO
    while unit.next_squad != NOBODY:
        unit = game.units[unit.next_squad]
        pace.points = min(pace.points, unit.pace.points)
        pace.started |= unit.pace.started
        pace.on_road &= unit.pace.on_road
        pace.stopped |= unit.pace.stopped
    if game.units[counter].pack != NOBODY:
        pace.stopped |= game.units[game.units[counter].pack].pace.stopped


@kernel
def mode_of(setup: Setup, game: Game, counter: int) -> int:
    """A counter's movement mode.

    A group moves as marines do only if all its squads are marines.
    """
    unit = game.units[counter]
    while unit.next_squad != NOBODY and setup.kinds[unit.kind].water == Water.WADES:
        unit = game.units[unit.next_squad]
    return setup.kinds[unit.kind].mode


@kernel
def is_mobile(setup: Setup, unit: Unit) -> bool:
    """Whether a unit has speed, and is not stuck."""
    return speed_of(setup, unit) > 0 and not is_stuck(unit)


@kernel
def will_move_again(setup: Setup, unit: Unit) -> bool:
    """Whether a unit is mobile, or will be with no help since it is only halted."""
    return speed_of(setup, unit) > 0 and not unit.stuck and not unit.breakdowns & Breakdown.DRIVE


@kernel
def is_blocked_by_enemy(setup: Setup, game: Game, unit: Unit, at: int) -> bool:
    """Whether a hex holds an armed enemy that this unit would meet."""
    return game.armed[at] & setup.sides[unit.side].enemies != 0 and meets_enemy(
        setup, game, unit, at
    )


@kernel
def can_overrun(setup: Setup, side: int) -> bool:
    """Whether a side can start overruns: they are in play, and it is not forbidden them."""
    return not setup.rules.ramming and setup.sides[side].may_overrun


@kernel
def can_close_in(setup: Setup, side: int) -> bool:
    """Whether a side has a way into an armed enemy's hex, by a ram or by an overrun."""
    return setup.sides[side].may_ram if setup.rules.ramming else setup.sides[side].may_overrun


@kernel
def arrival_fault(setup: Setup, game: Game, unit: Unit, at: int) -> int:
    """The fault of ending a move or a landing among the enemies in a hex, with no ram."""
    if setup.rules.ramming:
        return Fault.MUST_RAM if is_blocked_by_enemy(setup, game, unit, at) else Fault.NONE
    is_barred = not setup.sides[unit.side].may_overrun and meets_enemy(setup, game, unit, at)
    return Fault.MAY_NOT_OVERRUN if is_barred else Fault.NONE


@kernel
def direction_to(setup: Setup, here: int, there: int) -> int:
    """The way from a hex to its neighbour; NO_CROSSING for any other hex."""
    ways = bits(lanes_of(setup.board.neighbour[here], 0) == there)
    return first_bit(ways) if ways != 0 and there != NOWHERE else NO_CROSSING


@kernel
def crossing_between(setup: Setup, game: Game, here: int, there: int) -> int:
    """The crossing from one hex, or from off the map, into another."""
    if not 0 <= there < setup.board.hexes:
        return NO_CROSSING
    if here == NOWHERE:
        return game.ground.crossing[there][FROM_OFF_MAP]
    direction = direction_to(setup, here, there)
    return NO_CROSSING if direction == NO_CROSSING else game.ground.crossing[here][direction]


@kernel
def crossing_within(game: Game, at: int) -> int:
    """The crossing for being put straight down in a hex: its terrain, and any road."""
    return game.ground.terrain[at] | (Crossing.ROAD if game.ground.has_road[at] else 0)


@kernel
def can_stand(setup: Setup, game: Game, mode: int, at: int) -> bool:
    """Whether a mode could be in a hex: it can enter the terrain, or there is a road."""
    return setup.modes[mode].step[crossing_within(game, at)] != 0


@kernel
def take_step(pace: Pace, rule: int, overruns: bool) -> int:
    """Pay for one hex, or return why the unit cannot.

    A unit that has kept to a road may go one hex beyond its points, though not onto an enemy.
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
    pace.started = True
    pace.on_road = on_road
    pace.stopped = rule & StepRule.STOP != 0
    pace.hazard = rule & StepRule.HAZARD
    return Fault.NONE


@kernel
def walk_path(setup: Setup, game: Game, counter: int, order: Order, pace: Pace) -> int:
    """Follow the order's path with one counter, leaving what remains of its move in `pace`.

    Friends and unarmed enemies never block the way. An armed enemy's hex can only end it.
    """
    unit = game.units[counter]
    rules = setup.modes[mode_of(setup, game, counter)].step
    here = unit.hex
    read_pace(game, counter, pace)
    if pace.stopped:
        pinned = unit.pack != NOBODY and game.units[unit.pack].pace.stopped
        return Fault.PACK_IN_USE if pinned else Fault.CANNOT_MOVE
    for k in range(order.steps):
        there = order.path[k]
        last = k == order.steps - 1 and not order.leaves
        crossing = crossing_between(setup, game, here, there)
        if crossing == NO_CROSSING:
            return Fault.NOT_ADJACENT
        if here == NOWHERE:
            entry = entry_of(setup, game, counter)
            if entry == NOWHERE or not setup.regions[entry].holds[there]:
                return Fault.NOT_IN_ZONE
        if not last and is_blocked_by_enemy(setup, game, unit, there):
            return Fault.THROUGH_ENEMY
        fault = take_step(pace, rules[crossing], last and meets_enemy(setup, game, unit, there))
        if fault != Fault.NONE:
            return fault
        here = there
    if not order.leaves:
        return Fault.NONE
    if not may_escape(setup, game, unit.side, here):
        return Fault.NO_ESCAPE_HERE
    return take_step(pace, EXIT_RULE, False)


@kernel
def _is_for_overrun(setup: Setup, game: Game, order: Order, pace: Pace) -> bool:
    """Whether a move starts an overrun, or gathers beside an enemy with points left for one."""
    end = order.path[order.steps - 1]
    if not can_overrun(setup, game.side):
        return False
    is_beside = False
    for direction in range(DIRECTIONS):
        is_beside |= enemy_holds(
            setup, game, game.side, setup.board.neighbour_or_self[end][direction]
        )
    for k in range(order.count):
        walk_path(setup, game, order.units[k], order, pace)
        can_go_on = is_beside and pace.points > 0 and not pace.stopped
        if not can_go_on and not meets_enemy(setup, game, game.units[order.units[k]], end):
            return False
    return True


@kernel
def move_fault(setup: Setup, game: Game, order: Order, pace: Pace) -> int:
    """The fault of a move.

    Counters move together from one hex, and must have room at the end unless they overrun.
    """
    if not 0 <= order.steps <= MAX_PATH or (order.steps == 0 and not order.leaves):
        return Fault.BAD_COUNT
    start, load = game.units[order.units[0]].hex, 0
    for k in range(order.count):
        counter = order.units[k]
        if not is_counter(game, counter):
            return Fault.NOT_A_COUNTER
        if game.units[counter].hex != start:
            return Fault.NOT_TOGETHER
        fault = walk_path(setup, game, counter, order, pace)
        if fault == Fault.NONE and not order.leaves:
            fault = arrival_fault(setup, game, game.units[counter], order.path[order.steps - 1])
        if fault != Fault.NONE:
            return fault
        load += load_of(setup, game, counter)
    if order.leaves or order.path[order.steps - 1] == start:
        return Fault.NONE
    end = order.path[order.steps - 1]
    fits = has_room(setup, game, game.side, end, load) or _is_for_overrun(setup, game, order, pace)
    return Fault.NONE if fits else Fault.OVERSTACKED
