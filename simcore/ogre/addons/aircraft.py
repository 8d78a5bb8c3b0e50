"""Aircraft: the air phase that follows each movement step, and how an aircraft comes down.

A FLY order gives the whole of one phase's flight, and its `part` is the `Altitude`. A TOUCH_DOWN
order is the same, and lands in its last hex. To take off, to land and to leave each cost 1 MP.
"""

from simcore.constants.codes import Status
from simcore.constants.limits import MAX_PATH, NOBODY, NOWHERE
from simcore.core.dice import roll
from simcore.jit import kernel
from simcore.ogre.addons.airlift import (
    disembark,
    embark,
    is_passenger,
    lose_passengers,
    note_passengers,
    release_passengers,
)
from simcore.ogre.addons.rule import Rule, new_note
from simcore.ogre.rules.decisions import ask_order, refuse
from simcore.ogre.rules.detachments import entry_of, may_escape
from simcore.ogre.rules.journal import count_event, note, note_path, note_roll
from simcore.ogre.rules.losses import destroy
from simcore.ogre.rules.movement import escape, roll_hazard
from simcore.ogre.rules.orders import units_fault
from simcore.ogre.rules.paths import NO_CROSSING, crossing_between, crossing_within
from simcore.ogre.rules.stacks import has_room, is_enemy, lift_unit, place_unit
from simcore.ogre.rules.water import is_unfrozen_water
from simcore.ogre.state import note_keys
from simcore.ogre.state.codes import Altitude, Category, Crossing, Disabled, Step, StepRule, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Pace, Unit
from simcore.ogre.state.hooks import AddOn, Hook
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState, Order, SimState


@kernel
def flies(setup: Setup, unit: Unit) -> bool:
    """Whether a unit is an aircraft, in flight or not."""
    return setup.kinds[unit.kind].air.low > 0


@kernel
def air_points(setup: Setup, unit: Unit, altitude: int) -> int:
    """The points that an aircraft has for hexes and for landing, once it is in the air."""
    air = setup.kinds[unit.kind].air
    is_grounded = unit.altitude == Altitude.GROUND and unit.hex != NOWHERE
    return (air.low if altitude == Altitude.LOW else air.nap) - is_grounded


@kernel
def nap_rule(setup: Setup, crossing: int) -> int:
    """The step rule for nap-of-earth flight: a hover unit's, with no hexsides or road bonus."""
    crossing = crossing & Crossing.TERRAIN | (Crossing.ROAD if crossing & Crossing.LINK else 0)
    return setup.modes[setup.rules.hover].step[crossing] & ~StepRule.BONUS


@kernel
def ground_rule(setup: Setup, game: Game, at: int) -> int:
    """The step rule for coming straight down in a hex."""
    return nap_rule(setup, crossing_within(game, at))


@kernel
def can_come_down(setup: Setup, game: Game, unit: Unit, at: int) -> bool:
    """Whether an aircraft can come down in a hex, even at a risk.

    It needs land that a hover unit could enter, with room and no enemy. A plane needs open ground.
    """
    kind = setup.kinds[unit.kind]
    rule = ground_rule(setup, game, at)
    other = game.first_here[at]
    while other != NOBODY:
        if game.units[other].category != Category.AIRCRAFT:
            if is_enemy(setup, unit.side, game.units[other].side):
                return False
        other = game.units[other].next_here
    if rule == 0 or is_unfrozen_water(setup, game, at) or (kind.air.min_hexes > 0 and rule != 1):
        return False
    is_there = unit.hex == at and unit.altitude == Altitude.GROUND
    return is_there or has_room(setup, game, unit.side, at, kind.load)


@kernel
def can_land(setup: Setup, game: Game, unit: Unit, at: int) -> bool:
    """Whether an aircraft may be ordered to land in a hex, which must need no hazard roll."""
    is_safe = not ground_rule(setup, game, at) & StepRule.HAZARD
    return is_safe and can_come_down(setup, game, unit, at)


@kernel
def can_fly(setup: Setup, game: Game, index: int) -> bool:
    """Whether an aircraft has yet to fly in this air phase, and can.

    It enters the map only in its own side's turn.
    """
    unit = game.units[index]
    if not flies(setup, unit) or unit.disabled != Disabled.NO or unit.pace.started:
        return False
    if unit.status == Status.WAITING:
        return unit.side == game.side and entry_of(setup, game, index) != NOWHERE
    return unit.status == Status.ON_MAP


@kernel
def end_of_flight(game: Game, order: Order) -> int:
    """The hex in which an order leaves its aircraft."""
    return order.path[order.steps - 1] if order.steps > 0 else game.units[order.units[0]].hex


@kernel
def _pay_for_flight(setup: Setup, game: Game, order: Order, pace: Pace) -> int:
    """Pay for the path, leaving the points and any hazard in `pace`."""
    unit = game.units[order.units[0]]
    is_low = order.part == Altitude.LOW
    pace.points = air_points(setup, unit, order.part)
    pace.hazard = 0
    pace.stopped = False
    here = unit.hex
    if order.steps == 0 and not is_low and unit.altitude != Altitude.NAP:
        pace.hazard = ground_rule(setup, game, here) & StepRule.HAZARD
        return Fault.NONE if ground_rule(setup, game, here) != 0 else Fault.FORBIDDEN_TERRAIN
    for k in range(order.steps):
        crossing = crossing_between(setup, game, here, order.path[k])
        if crossing == NO_CROSSING:
            return Fault.NOT_ADJACENT
        rule = 1 if is_low else nap_rule(setup, crossing)
        here = order.path[k]
        if rule == 0:
            return Fault.FORBIDDEN_TERRAIN
        if pace.stopped or rule & StepRule.COST > pace.points:
            return Fault.TOO_FAR
        pace.points -= rule & StepRule.COST
        pace.stopped = rule & StepRule.STOP != 0
        pace.hazard = rule & StepRule.HAZARD
    return Fault.NONE


@kernel
def _ending_fault(setup: Setup, game: Game, order: Order, pace: Pace) -> int:
    """The fault in how a flight ends.

    From low altitude an aircraft may leave anywhere, by climbing. A plane in flight must cover its
    least distance.
    """
    unit = game.units[order.units[0]]
    at = end_of_flight(game, order)
    lands = order.verb == Verb.TOUCH_DOWN
    if (lands or order.leaves) and pace.points < 1:
        return Fault.TOO_FAR
    if lands:
        return Fault.NONE if can_land(setup, game, unit, at) else Fault.NO_AIRSTRIP
    if order.leaves:
        by_edge = may_escape(setup, game, unit.side, at) and not pace.stopped
        return Fault.NONE if by_edge or order.part == Altitude.LOW else Fault.NO_ESCAPE_HERE
    is_under_way = unit.altitude != Altitude.GROUND
    is_slow = (
        is_under_way and setup.board.distance[at][unit.hex] < setup.kinds[unit.kind].air.min_hexes
    )
    return Fault.TOO_SLOW if is_slow else Fault.NONE


@kernel
def flight_fault(setup: Setup, game: Game, order: Order, pace: Pace) -> int:
    """The fault of a FLY or TOUCH_DOWN order. What is left of the flight is put in `pace`."""
    index, unit = order.units[0], game.units[order.units[0]]
    if order.verb != Verb.FLY and order.verb != Verb.TOUCH_DOWN:
        return Fault.WRONG_STEP
    can_keep = order.part == Altitude.LOW or (
        order.part == Altitude.NAP and setup.kinds[unit.kind].air.nap > 0
    )
    if not can_keep or not can_fly(setup, game, index):
        return Fault.CANNOT_FLY
    lands_and_leaves = order.leaves and order.verb == Verb.TOUCH_DOWN
    fewest_steps = 1 if unit.hex == NOWHERE else 0
    if not fewest_steps <= order.steps <= MAX_PATH or lands_and_leaves:
        return Fault.BAD_COUNT
    fault = _pay_for_flight(setup, game, order, pace)
    if fault == Fault.NONE and unit.hex == NOWHERE:
        if not setup.regions[entry_of(setup, game, index)].holds[order.path[0]]:
            return Fault.NOT_IN_ZONE
    return fault or _ending_fault(setup, game, order, pace)


SHOT_DOWN_CLIMBING = 1  # the highest roll on which one that leaves by climbing is lost

_FLEW = new_note(
    "flew",
    note_keys.UNIT | note_keys.FLIGHT | {"start": "subject:hex", "path": "list:path"},
    {
        "": "{unit}{rises} stays {height} over {start}",
        "path": "{unit}{rises} flies {height}: {route}",
    },
)
_TOUCHED_DOWN = new_note("touched_down", note_keys.HERE, "  {unit} lands in {hex}")
_FORCED_DOWN = new_note(
    "forced_down",
    note_keys.HERE | note_keys.FATE,
    {
        "": "  {unit}{rolls_and} crashes in {hex}",
        "survives": "  {unit}{rolls_and} makes a forced landing in {hex}",
    },
)
_CLIMBED_OUT = new_note(
    "climbed_out",
    note_keys.HERE | note_keys.FATE | {"passengers": "list:units"},
    {
        "": "{unit} climbs from {hex}, rolls {die}, and is shot down",
        "survives": "{unit}{rolls_and} leaves the game from {hex}",
    },
)


@kernel
def _place_aircraft(setup: Setup, game: Game, index: int, at: int, altitude: int) -> None:
    """Put an aircraft in a hex, at an altitude.

    In flight it is in a category of its own, which the rules for the ground pass over.
    """
    unit = game.units[index]
    lift_unit(setup, game, index)
    unit.altitude = altitude
    unit.category = Category.VEHICLE if altitude == Altitude.GROUND else Category.AIRCRAFT
    place_unit(setup, game, index, at)


@kernel
def force_down(setup: Setup, sim: SimState, order: Order, index: int) -> None:
    """Land a disabled aircraft where it is. It is lost if it cannot, or fails a hazard roll."""
    game, unit = sim.game, sim.game.units[index]
    if unit.status != Status.ON_MAP:
        return
    has_ground = can_come_down(setup, game, unit, unit.hex)
    must_roll = has_ground and ground_rule(setup, game, unit.hex) & StepRule.HAZARD != 0
    die = roll(sim.dice) if must_roll else 0
    survives = has_ground and not 1 <= die <= 2
    count_event(game, unit.side, Event.FORCED_LANDINGS)
    note(sim, _FORCED_DOWN, index, unit.hex, 0)
    note_roll(sim, 0, die, survives)
    if survives:
        _place_aircraft(setup, game, index, unit.hex, Altitude.GROUND)
    else:
        destroy(setup, sim, index)


@kernel
def _depart(setup: Setup, sim: SimState, index: int, climbs: bool) -> None:
    """Take an aircraft out of the game, with its passengers.

    Climbing to high altitude is a way out from any hex, for those that survive the roll.
    """
    game, unit = sim.game, sim.game.units[index]
    die = roll(sim.dice) if climbs else 0
    survives = not climbs or die > SHOT_DOWN_CLIMBING
    game.sides[unit.side].events[Event.CLIMBS_OUT] += climbs
    note_passengers(sim, index)
    note(sim, _CLIMBED_OUT, index, unit.hex, 0)
    note_roll(sim, 0, die, survives)
    if not survives:
        destroy(setup, sim, index)
        return
    for other in range(game.sides[unit.side].first_unit, game.sides[unit.side].end_unit):
        if is_passenger(game.units[other], index) and game.units[other].leader == other:
            release_passengers(game, other)
            escape(setup, sim, other)
    escape(setup, sim, index)


@kernel
def _fly(setup: Setup, sim: SimState, order: Order) -> None:
    """Carry out a flight that `flight_fault` has passed, leaving any hazard in `sim.pace`."""
    game = sim.game
    index = order.units[0]
    at = end_of_flight(sim.game, order)
    unit = game.units[index]
    if unit.hex == NOWHERE:
        game.last_action = game.turn
    start = unit.hex
    takes_off = unit.altitude == Altitude.GROUND and start != NOWHERE
    game.sides[unit.side].events[Event.AIRCRAFT_MOVES] += order.steps > 0
    unit.moved = unit.pace.started = True
    _place_aircraft(setup, game, index, at, order.part)
    note_path(sim, order)
    note(sim, _FLEW, index, start, order.part)
    note_roll(sim, 0, 0, takes_off)
    if order.verb == Verb.TOUCH_DOWN:
        _place_aircraft(setup, game, index, at, Altitude.GROUND)
        count_event(game, unit.side, Event.AIRCRAFT_LANDINGS)
        note(sim, _TOUCHED_DOWN, index, at, 0)
    elif order.leaves:
        by_edge = may_escape(setup, game, unit.side, at) and not sim.pace.stopped
        _depart(setup, sim, index, not by_edge)
    elif sim.pace.hazard != 0:
        unit.pace.hazard = StepRule.DISABLES
        roll_hazard(sim, index)
        if unit.disabled != Disabled.NO:
            force_down(setup, sim, order, index)


@kernel
def _air_phase(setup: Setup, sim: SimState, mind: AgentState) -> None:
    """Play one side's air phase.

    A helicopter with no order hovers. A plane cannot, and climbs out of the game.
    """
    game = sim.game
    state = sim.game.sides[mind.side]
    any_able = False
    for index in range(state.first_unit, state.end_unit):
        if flies(setup, game.units[index]):
            game.units[index].pace.started = False
            any_able |= can_fly(setup, game, index)
    address = mind.order_hooks[AddOn.AIRCRAFT].fly
    while any_able and address != 0 and ask_order(setup, sim, mind, address):
        refuse(sim, mind.side, units_fault(setup, sim, mind.side, mind.order))
        refuse(sim, mind.side, flight_fault(setup, game, mind.order, sim.pace))
        _fly(setup, sim, mind.order)
    for index in range(state.first_unit, state.end_unit):
        unit = game.units[index]
        is_plane = unit.category == Category.AIRCRAFT and setup.kinds[unit.kind].air.min_hexes > 0
        if is_plane and can_fly(setup, game, index):
            _depart(setup, sim, index, True)


@kernel
def air_phases(setup: Setup, sim: SimState, order: Order, phasing: int) -> None:
    """Let every side's aircraft move, those of the side whose turn it is last."""
    if sim.game.step == Step.OVER:
        return
    for seat in range(1, setup.side_count + 1):
        _air_phase(setup, sim, sim.minds[(phasing + seat) % setup.side_count])


RULE = Rule(
    AddOn.AIRCRAFT,
    is_needed=lambda case: case.has("flies"),
    at={Hook.MOVES_OVER: air_phases, Hook.AIRCRAFT_HIT: force_down, Hook.LOSS: lose_passengers},
    verbs={Verb.EMBARK: embark, Verb.DISEMBARK: disembark},
)
