"""Aircraft passengers, which are out of the hex while aboard, and share their aircraft's fate."""

from simcore.constants.codes import Status
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.rule import new_note
from simcore.ogre.rules.decisions import refuse
from simcore.ogre.rules.groups import in_play, is_counter
from simcore.ogre.rules.hooks import reveal_unit
from simcore.ogre.rules.journal import count_event, note, note_squads
from simcore.ogre.rules.losses import remove_from_play
from simcore.ogre.rules.packs import destroy_lone_packs
from simcore.ogre.rules.paths import can_stand, read_pace
from simcore.ogre.rules.stacks import enemy_holds, has_room, lift_unit, load_of, place_counter
from simcore.ogre.rules.water import is_unfrozen_water
from simcore.ogre.state import note_keys
from simcore.ogre.state.codes import Altitude, Category, Freight, Step
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Pace, Unit
from simcore.ogre.state.log import Note
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import Order, SimState

ARMOR_ROOM = 6  # the squads whose room one armor unit takes

_EMBARKED = new_note(
    "embarked",
    note_keys.UNITS | note_keys.HEX | {"aircraft": "unit:unit"},
    "{units} board{s} {aircraft}",
)
_DISEMBARKED = new_note(
    "disembarked",
    note_keys.UNITS | note_keys.HEX | {"aircraft": "unit:unit"},
    "{units} get{s} off {aircraft} in {hex}",
)


@kernel
def is_passenger(unit: Unit, aircraft: int) -> bool:
    return unit.status == Status.ABOARD and unit.carrier == aircraft


@kernel
def room_taken(setup: Setup, aircraft: Unit, unit: Unit) -> int:
    """The seats that a whole counter takes on an aircraft; 0 if it cannot be carried.

    A squad takes one. A vehicle of size 1 is half an armor unit, and one of size 4 or more is two.
    """
    air, kind = setup.kinds[aircraft.kind].air, setup.kinds[unit.kind]
    if unit.category == Category.INFANTRY:
        return unit.squads
    if unit.category != Category.VEHICLE or kind.air.low > 0 or kind.bulk + kind.ferries > 0:
        return 0
    if air.freight == Freight.ARMOR:
        if kind.size == 1:
            return ARMOR_ROOM // 2
        return 2 * ARMOR_ROOM if kind.size >= 4 else ARMOR_ROOM
    return air.seats if air.freight == Freight.LIGHT and kind.is_light else 0


@kernel
def _is_at_hand(setup: Setup, aircraft: Unit, at: int) -> bool:
    """Whether a hex is near enough to an aircraft to board or leave it.

    A full plane holds more than a hex does, so the hexes beside it serve too.
    """
    if aircraft.hex == NOWHERE or at == NOWHERE:
        return aircraft.hex == at
    return aircraft.altitude == Altitude.GROUND and setup.board.distance[aircraft.hex][at] <= 1


@kernel
def embark_fault(setup: Setup, game: Game, counter: int, target: int, pace: Pace) -> int:
    """The fault of an order to board.

    A counter with nothing aboard gives its whole move to board a landed aircraft.
    """
    if game.step != Step.MOVEMENT:
        return Fault.WRONG_STEP
    if not is_counter(game, counter):
        return Fault.NOT_A_COUNTER
    if not 0 <= target < setup.unit_count or not in_play(game.units[target]):
        return Fault.CANNOT_RIDE
    unit, aircraft = game.units[counter], game.units[target]
    if aircraft.side != unit.side or not _is_at_hand(setup, aircraft, unit.hex):
        return Fault.NOT_TOGETHER
    read_pace(game, counter, pace)
    room = room_taken(setup, aircraft, unit)
    is_laden = unit.pack != NOBODY or unit.cargo != NOBODY
    if room == 0 or is_laden or unit.moved or pace.started or pace.stopped:
        return Fault.CANNOT_RIDE
    fits = aircraft.seats_taken + room <= setup.kinds[aircraft.kind].air.seats
    return Fault.NONE if fits else Fault.NO_ROOM_ABOARD


@kernel
def embark(setup: Setup, sim: SimState, order: Order, subject: int) -> None:
    """Put a counter aboard an aircraft."""
    game, squad = sim.game, order.units[0]
    refuse(sim, game.side, embark_fault(setup, game, squad, order.target, sim.pace))
    aircraft = game.units[order.target]
    reveal_unit(setup, sim, squad)
    aircraft.seats_taken += room_taken(setup, aircraft, game.units[squad])
    note_squads(sim, squad)
    note(sim, _EMBARKED, order.target, game.units[squad].hex, 0)
    while squad != NOBODY:
        unit = game.units[squad]
        lift_unit(setup, game, squad)
        unit.status = Status.ABOARD
        unit.carrier = order.target
        unit.altitude = Altitude.GROUND
        unit.moved = True
        squad = unit.next_squad


@kernel
def disembark_fault(setup: Setup, game: Game, counter: int, at: int) -> int:
    """The fault of an order to leave an aircraft.

    A counter does not get off in the turn in which it boarded, nor into water or an enemy's hex.
    """
    unit = game.units[counter]
    if game.step != Step.MOVEMENT:
        return Fault.WRONG_STEP
    if unit.status != Status.ABOARD or unit.leader != counter:
        return Fault.NOT_ABOARD
    aircraft = game.units[unit.carrier]
    if unit.moved or not 0 <= at < setup.board.hexes or not _is_at_hand(setup, aircraft, at):
        return Fault.CANNOT_RIDE
    is_wet = is_unfrozen_water(setup, game, at)
    if is_wet or not can_stand(setup, game, setup.kinds[unit.kind].mode, at):
        return Fault.FORBIDDEN_TERRAIN
    if enemy_holds(setup, game, unit.side, at):
        return Fault.THROUGH_ENEMY
    fits = has_room(setup, game, unit.side, at, load_of(setup, game, counter))
    return Fault.NONE if fits else Fault.OVERSTACKED


@kernel
def release_passengers(game: Game, squad: int) -> None:
    """Free each unit of a counter, so that it can be put in a hex or taken out of play."""
    while squad != NOBODY:
        unit = game.units[squad]
        unit.carrier = NOBODY
        unit.moved = True
        unit.pace.stopped = True
        squad = unit.next_squad


@kernel
def disembark(setup: Setup, sim: SimState, order: Order, subject: int) -> None:
    """Put a passenger in a hex. It moves no more that turn, but may fire unless it is towed."""
    game = sim.game
    counter = order.units[0]
    at = order.path[0]
    fault = disembark_fault(setup, game, counter, at) if order.steps == 1 else Fault.BAD_COUNT
    refuse(sim, game.side, fault)
    unit = game.units[counter]
    note_squads(sim, counter)
    note(sim, _DISEMBARKED, unit.carrier, at, 0)
    game.units[unit.carrier].seats_taken -= room_taken(setup, game.units[unit.carrier], unit)
    release_passengers(game, counter)
    place_counter(setup, game, counter, at)
    unit.fired |= setup.kinds[unit.kind].is_towed
    count_event(game, game.side, Event.AIRLIFTS)
    destroy_lone_packs(setup, sim, game.side, at)


@kernel
def note_passengers(sim: SimState, aircraft: int) -> None:
    """Name an aircraft's passengers for the note that follows."""
    side = sim.game.sides[sim.game.units[aircraft].side]
    if not sim.log.on:
        return
    for index in range(side.first_unit, side.end_unit):
        if is_passenger(sim.game.units[index], aircraft):
            note(sim, Note.MOVER, index, 0, 0)


@kernel
def lose_passengers(setup: Setup, sim: SimState, order: Order, aircraft: int) -> None:
    """Destroy all that is aboard an aircraft which is being destroyed."""
    game, side = sim.game, sim.game.sides[sim.game.units[aircraft].side]
    if game.units[aircraft].seats_taken == 0:
        return
    for index in range(side.first_unit, side.end_unit):
        if is_passenger(game.units[index], aircraft):
            game.units[index].carrier = NOBODY
            note(sim, Note.DESTROYED, index, game.units[aircraft].hex, 0)
            remove_from_play(setup, sim, index, Status.DESTROYED)
