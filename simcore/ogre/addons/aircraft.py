"""The air phases that follow each movement step, and how an aircraft comes down."""

from simcore.constants.codes import Status
from simcore.constants.limits import NOWHERE
from simcore.core.dice import roll
from simcore.jit import kernel
from simcore.ogre.addons.airlift import (
    disembark,
    embark,
    is_passenger,
    lose_passengers,
    note_passengers,
    release,
)
from simcore.ogre.addons.cruise import note_flight
from simcore.ogre.addons.declaring import Rule, new_note
from simcore.ogre.addons.flying import (
    can_come_down,
    can_fly,
    end_of_flight,
    flies,
    flight_fault,
    ground_rule,
)
from simcore.ogre.log import keys
from simcore.ogre.rules.decisions import ask_order, refuse
from simcore.ogre.rules.detachments import may_escape
from simcore.ogre.rules.journal import count, note, note_roll
from simcore.ogre.rules.losses import destroy
from simcore.ogre.rules.movement import escape, roll_hazard
from simcore.ogre.rules.orders import units_fault
from simcore.ogre.rules.stacks import lift, put
from simcore.ogre.state.codes import Altitude, Category, Disabled, Step, StepRule, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.frame import AgentState, Order, SimState
from simcore.ogre.state.game import Game
from simcore.ogre.state.joins import AddOn, Point
from simcore.ogre.state.setup import Setup

SHOT_DOWN_CLIMBING = 1  # the highest roll on which one that leaves by climbing is lost

_FLEW = new_note(
    "flew",
    keys.UNIT | keys.FLIGHT | {"start": "subject:hex", "path": "list:path"},
    {
        "": "{unit}{rises} stays {height} over {start}",
        "path": "{unit}{rises} flies {height}: {route}",
    },
)
_TOUCHED_DOWN = new_note("touched_down", keys.HERE, "  {unit} lands in {hex}")
_FORCED_DOWN = new_note(
    "forced_down",
    keys.HERE | keys.FATE,
    {
        "": "  {unit}{rolls_and} crashes in {hex}",
        "survives": "  {unit}{rolls_and} makes a forced landing in {hex}",
    },
)
_CLIMBED_OUT = new_note(
    "climbed_out",
    keys.HERE | keys.FATE | {"passengers": "list:units"},
    {
        "": "{unit} climbs from {hex}, rolls {die}, and is shot down",
        "survives": "{unit}{rolls_and} leaves the game from {hex}",
    },
)


@kernel
def _place(setup: Setup, game: Game, index: int, at: int, altitude: int) -> None:
    """In flight it is in a category of its own, which the rules for the ground pass over."""
    unit = game.units[index]
    lift(setup, game, index)
    unit.altitude = altitude
    unit.category = Category.VEHICLE if altitude == Altitude.GROUND else Category.AIRCRAFT
    put(setup, game, index, at)


@kernel
def force_down(setup: Setup, frame: SimState, order: Order, index: int) -> None:
    """A disabled aircraft lands where it is. It is lost if it cannot, or fails a hazard roll."""
    game, unit = frame.game, frame.game.units[index]
    if unit.status != Status.ON_MAP:
        return
    has_ground = can_come_down(setup, game, unit, unit.hex)
    die = (
        roll(frame.dice)
        if has_ground and ground_rule(setup, game, unit.hex) & StepRule.HAZARD
        else 0
    )
    survives = has_ground and not 1 <= die <= 2
    count(game, unit.side, Event.FORCED_LANDINGS)
    note(frame, _FORCED_DOWN, index, unit.hex, 0)
    note_roll(frame, 0, die, survives)
    if survives:
        _place(setup, game, index, unit.hex, Altitude.GROUND)
    else:
        destroy(setup, frame, index)


@kernel
def _depart(setup: Setup, frame: SimState, index: int, climbs: bool) -> None:
    """High altitude is the way out of the game from any hex, for those that survive it."""
    game, unit = frame.game, frame.game.units[index]
    die = roll(frame.dice) if climbs else 0
    survives = not climbs or die > SHOT_DOWN_CLIMBING
    game.sides[unit.side].events[Event.CLIMBS_OUT] += climbs
    note_passengers(frame, index)
    note(frame, _CLIMBED_OUT, index, unit.hex, 0)
    note_roll(frame, 0, die, survives)
    if not survives:
        destroy(setup, frame, index)
        return
    for other in range(game.sides[unit.side].first_unit, game.sides[unit.side].end_unit):
        if is_passenger(game.units[other], index) and game.units[other].leader == other:
            release(game, other)
            escape(setup, frame, other)
    escape(setup, frame, index)


@kernel
def _fly(setup: Setup, frame: SimState, order: Order) -> None:
    """After `flight_fault`, which has left any hazard in the frame's pace."""
    game, index, at = frame.game, order.units[0], end_of_flight(frame.game, order)
    unit = game.units[index]
    if unit.hex == NOWHERE:
        game.last_action = game.turn
    note_flight(frame, order)
    note(frame, _FLEW, index, unit.hex, order.part)
    note_roll(frame, 0, 0, unit.altitude == Altitude.GROUND and unit.hex != NOWHERE)
    game.sides[unit.side].events[Event.AIRCRAFT_MOVES] += order.steps > 0
    unit.moved = unit.pace.started = True
    _place(setup, game, index, at, order.part)
    if order.verb == Verb.TOUCH_DOWN:
        _place(setup, game, index, at, Altitude.GROUND)
        count(game, unit.side, Event.AIRCRAFT_LANDINGS)
        note(frame, _TOUCHED_DOWN, index, at, 0)
    elif order.leaves:
        by_edge = may_escape(setup, game, unit.side, at) and not frame.pace.stopped
        _depart(setup, frame, index, not by_edge)
    elif frame.pace.hazard != 0:
        unit.pace.hazard = StepRule.DISABLES
        roll_hazard(frame, index)
        if unit.disabled != Disabled.NO:
            force_down(setup, frame, order, index)


@kernel
def _air_phase(setup: Setup, frame: SimState, mind: AgentState) -> None:
    """A helicopter with no order hovers. A plane cannot, and climbs out of the game."""
    game, state, any_able = frame.game, frame.game.sides[mind.side], False
    for index in range(state.first_unit, state.end_unit):
        if flies(setup, game.units[index]):
            game.units[index].pace.started = False
            any_able |= can_fly(setup, game, index)
    address = mind.counsel[AddOn.AIRCRAFT].fly
    while any_able and address != 0 and ask_order(setup, frame, mind, address):
        refuse(frame, mind.side, units_fault(setup, frame, mind.side, mind.order))
        refuse(frame, mind.side, flight_fault(setup, game, mind.order, frame.pace))
        _fly(setup, frame, mind.order)
    for index in range(state.first_unit, state.end_unit):
        unit = game.units[index]
        is_plane = unit.category == Category.AIRCRAFT and setup.kinds[unit.kind].air.least > 0
        if is_plane and can_fly(setup, game, index):
            _depart(setup, frame, index, True)


@kernel
def air_phases(setup: Setup, frame: SimState, order: Order, phasing: int) -> None:
    """Every side's aircraft move, those of the side whose turn it is last."""
    for seat in range(1, 0 if frame.game.step == Step.OVER else setup.side_count + 1):
        _air_phase(setup, frame, frame.minds[(phasing + seat) % setup.side_count])


RULE = Rule(
    AddOn.AIRCRAFT,
    is_needed=lambda case: case.has("flies"),
    at={Point.MOVES_OVER: air_phases, Point.AIRCRAFT_HIT: force_down, Point.LOSS: lose_passengers},
    verbs={Verb.EMBARK: embark, Verb.DISEMBARK: disembark},
)
