"""What an aircraft may do in an air phase. `aircraft.py` carries it out.

A FLY order gives the whole of one phase's flight: its `part` is the `Altitude`. A TOUCH_DOWN order
is the same, and lands in its last hex. To take off, to land and to leave each cost 1 MP.
"""

from simcore.constants.codes import Status
from simcore.constants.limits import MAX_PATH, NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.rules.detachments import entry_of, may_escape
from simcore.ogre.rules.paths import NO_CROSSING, crossing_between
from simcore.ogre.rules.stacks import has_room, is_enemy
from simcore.ogre.rules.water import is_open_water
from simcore.ogre.state.codes import Altitude, Category, Crossing, Disabled, StepRule, Verb
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import Order
from simcore.ogre.state.game import Game, Pace, Unit
from simcore.ogre.state.setup import Setup


@kernel
def flies(setup: Setup, unit: Unit) -> bool:
    return setup.kinds[unit.kind].air.low > 0


@kernel
def air_points(setup: Setup, unit: Unit, altitude: int) -> int:
    """What it has to spend on hexes and on landing, once it is in the air."""
    air = setup.kinds[unit.kind].air
    is_grounded = unit.altitude == Altitude.GROUND and unit.hex != NOWHERE
    return (air.low if altitude == Altitude.LOW else air.nap) - is_grounded


@kernel
def nap_rule(setup: Setup, crossing: int) -> int:
    """As for a hover unit, but with no hexside in the way and no road bonus."""
    crossing = crossing & Crossing.TERRAIN | Crossing.ROAD * (crossing & Crossing.LINK != 0)
    return setup.modes[setup.rules.hover].step[crossing] & ~StepRule.BONUS


@kernel
def ground_rule(setup: Setup, game: Game, at: int) -> int:
    """The same for coming straight down in a hex."""
    return nap_rule(setup, game.ground.terrain[at] | Crossing.ROAD * game.ground.has_road[at])


@kernel
def can_come_down(setup: Setup, game: Game, unit: Unit, at: int) -> bool:
    """On land that a hover unit could enter, with room and no enemy. A plane needs open ground."""
    kind, rule, other = setup.kinds[unit.kind], ground_rule(setup, game, at), game.first_here[at]
    while other != NOBODY:
        if game.units[other].category != Category.AIRCRAFT:
            if is_enemy(setup, unit.side, game.units[other].side):
                return False
        other = game.units[other].next_here
    is_wet = is_open_water(setup, game, at) and not setup.terrains[game.ground.terrain[at]].frozen
    if rule == 0 or is_wet or (kind.air.least > 0 and rule != 1):
        return False
    is_there = unit.hex == at and unit.altitude == Altitude.GROUND
    return is_there or has_room(setup, game, unit.side, at, kind.load)


@kernel
def can_land(setup: Setup, game: Game, unit: Unit, at: int) -> bool:
    """No pilot chooses ground that calls for a hazard roll."""
    is_safe = not ground_rule(setup, game, at) & StepRule.HAZARD
    return is_safe and can_come_down(setup, game, unit, at)


@kernel
def can_fly(setup: Setup, game: Game, index: int) -> bool:
    """Once in each air phase. It enters the map only in its own side's turn."""
    unit = game.units[index]
    if not flies(setup, unit) or unit.disabled != Disabled.NO or unit.pace.started:
        return False
    if unit.status == Status.WAITING:
        return unit.side == game.side and entry_of(setup, game, index) != NOWHERE
    return unit.status == Status.ON_MAP


@kernel
def end_of_flight(game: Game, order: Order) -> int:
    return order.path[order.steps - 1] if order.steps > 0 else game.units[order.units[0]].hex


@kernel
def _follow(setup: Setup, game: Game, order: Order, pace: Pace) -> int:
    """Pay for the path, leaving the points and any hazard in `pace`."""
    unit, is_low = game.units[order.units[0]], order.part == Altitude.LOW
    pace.points, pace.hazard, pace.stopped = air_points(setup, unit, order.part), 0, False
    here = unit.hex
    if order.steps == 0 and not is_low and unit.altitude != Altitude.NAP:
        pace.hazard = ground_rule(setup, game, here) & StepRule.HAZARD
        return Fault.NONE if ground_rule(setup, game, here) != 0 else Fault.FORBIDDEN_TERRAIN
    for k in range(order.steps):
        crossing = crossing_between(setup, game, here, order.path[k])
        if crossing == NO_CROSSING:
            return Fault.NOT_ADJACENT
        rule, here = 1 if is_low else nap_rule(setup, crossing), order.path[k]
        if rule == 0:
            return Fault.FORBIDDEN_TERRAIN
        if pace.stopped or rule & StepRule.COST > pace.points:
            return Fault.TOO_FAR
        pace.points -= rule & StepRule.COST
        pace.stopped, pace.hazard = rule & StepRule.STOP != 0, rule & StepRule.HAZARD
    return Fault.NONE


@kernel
def _ending_fault(setup: Setup, game: Game, order: Order, pace: Pace) -> int:
    """From low altitude it may leave anywhere, by climbing. A plane in flight may not dawdle."""
    unit, at = game.units[order.units[0]], end_of_flight(game, order)
    lands = order.verb == Verb.TOUCH_DOWN
    if (lands or order.leaves) and pace.points < 1:
        return Fault.TOO_FAR
    if lands:
        return Fault.NONE if can_land(setup, game, unit, at) else Fault.NO_AIRSTRIP
    if order.leaves:
        by_edge = may_escape(setup, game, unit.side, at) and not pace.stopped
        return Fault.NONE if by_edge or order.part == Altitude.LOW else Fault.NO_ESCAPE_HERE
    is_under_way = unit.altitude != Altitude.GROUND
    is_slow = is_under_way and setup.board.distance[at][unit.hex] < setup.kinds[unit.kind].air.least
    return Fault.TOO_SLOW if is_slow else Fault.NONE


@kernel
def flight_fault(setup: Setup, game: Game, order: Order, pace: Pace) -> int:
    index, unit = order.units[0], game.units[order.units[0]]
    if order.verb != Verb.FLY and order.verb != Verb.TOUCH_DOWN:
        return Fault.WRONG_STEP
    can_keep = order.part == Altitude.LOW or (
        order.part == Altitude.NAP and setup.kinds[unit.kind].air.nap > 0
    )
    if not can_keep or not can_fly(setup, game, index):
        return Fault.CANNOT_FLY
    lands_and_leaves = order.leaves and order.verb == Verb.TOUCH_DOWN
    if not (unit.hex == NOWHERE) <= order.steps <= MAX_PATH or lands_and_leaves:
        return Fault.BAD_COUNT
    fault = _follow(setup, game, order, pace)
    if fault == Fault.NONE and unit.hex == NOWHERE:
        if not setup.regions[entry_of(setup, game, index)].holds[order.path[0]]:
            return Fault.NOT_IN_ZONE
    return fault or _ending_fault(setup, game, order, pace)
