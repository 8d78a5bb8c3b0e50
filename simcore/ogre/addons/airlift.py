"""Passengers. They are out of the hex while they are aboard, and share their aircraft's fate."""

from simcore.constants.codes import Status
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.declaring import new_note
from simcore.ogre.addons.showing import show_unit
from simcore.ogre.log import keys
from simcore.ogre.rules.decisions import refuse
from simcore.ogre.rules.groups import in_play, is_counter
from simcore.ogre.rules.journal import count, note, note_squads
from simcore.ogre.rules.losses import remove
from simcore.ogre.rules.packs import destroy_lone_packs
from simcore.ogre.rules.paths import can_stand, read_pace
from simcore.ogre.rules.stacks import enemy_holds, has_room, lift, load_of, shift
from simcore.ogre.rules.water import is_open_water
from simcore.ogre.state.codes import Altitude, Category, Freight, Step
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.game import Game, Pace, Unit
from simcore.ogre.state.log import Note
from simcore.ogre.state.setup import Setup

ARMOR_ROOM = 6  # the squads whose room one armor unit takes

_EMBARKED = new_note(
    "embarked", keys.UNITS | keys.HEX | {"aircraft": "unit:unit"}, "{units} board{s} {aircraft}"
)
_DISEMBARKED = new_note(
    "disembarked",
    keys.UNITS | keys.HEX | {"aircraft": "unit:unit"},
    "{units} get{s} off {aircraft} in {hex}",
)


@kernel
def is_passenger(unit: Unit, aircraft: int) -> bool:
    return unit.status == Status.ABOARD and unit.carrier == aircraft


@kernel
def room_taken(setup: Setup, aircraft: Unit, unit: Unit) -> int:
    """In squads, for a whole counter; 0 if the aircraft cannot take it.

    A vehicle of size 1 is half an armor unit, and one of size 4 or more is two.
    """
    air, kind = setup.kinds[aircraft.kind].air, setup.kinds[unit.kind]
    if unit.category == Category.INFANTRY:
        return unit.squads
    if unit.category != Category.VEHICLE or kind.air.low > 0 or kind.bulk + kind.ferries > 0:
        return 0
    if air.freight == Freight.ARMOR:
        return ARMOR_ROOM // 2 if kind.size == 1 else ARMOR_ROOM * (1 + (kind.size >= 4))
    return air.seats * (air.freight == Freight.LIGHT and kind.is_light)


@kernel
def _is_at_hand(setup: Setup, aircraft: Unit, at: int) -> bool:
    """A full plane holds more than a hex does, so the hexes beside it serve too."""
    if aircraft.hex == NOWHERE or at == NOWHERE:
        return aircraft.hex == at
    return aircraft.altitude == Altitude.GROUND and setup.board.distance[aircraft.hex][at] <= 1


@kernel
def embark_fault(setup: Setup, game: Game, counter: int, target: int, pace: Pace) -> int:
    """A counter with nothing aboard gives its whole move to board a landed aircraft."""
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
    fits = aircraft.laden + room <= setup.kinds[aircraft.kind].air.seats
    return Fault.NONE if fits else Fault.NO_ROOM_ABOARD


@kernel
def embark(setup: Setup, frame: SimState, order: Order, subject: int) -> None:
    game, squad = frame.game, order.units[0]
    refuse(frame, game.side, embark_fault(setup, game, squad, order.target, frame.pace))
    aircraft = game.units[order.target]
    show_unit(setup, frame, squad)
    aircraft.laden += room_taken(setup, aircraft, game.units[squad])
    note_squads(frame, squad)
    note(frame, _EMBARKED, order.target, game.units[squad].hex, 0)
    while squad != NOBODY:
        unit = game.units[squad]
        lift(setup, game, squad)
        unit.status, unit.carrier, unit.altitude = Status.ABOARD, order.target, Altitude.GROUND
        unit.moved, squad = True, unit.next_squad


@kernel
def disembark_fault(setup: Setup, game: Game, counter: int, at: int) -> int:
    """Not in the turn in which it boarded, nor into water or an enemy's hex."""
    unit = game.units[counter]
    if game.step != Step.MOVEMENT:
        return Fault.WRONG_STEP
    if unit.status != Status.ABOARD or unit.leader != counter:
        return Fault.NOT_ABOARD
    aircraft = game.units[unit.carrier]
    if unit.moved or not 0 <= at < setup.board.hexes or not _is_at_hand(setup, aircraft, at):
        return Fault.CANNOT_RIDE
    is_wet = is_open_water(setup, game, at) and not setup.terrains[game.ground.terrain[at]].frozen
    if is_wet or not can_stand(setup, game, setup.kinds[unit.kind].mode, at):
        return Fault.FORBIDDEN_TERRAIN
    if enemy_holds(setup, game, unit.side, at):
        return Fault.THROUGH_ENEMY
    fits = has_room(setup, game, unit.side, at, load_of(setup, game, counter))
    return Fault.NONE if fits else Fault.OVERSTACKED


@kernel
def release(game: Game, squad: int) -> None:
    """Each unit of a counter, so that it can be put in a hex or taken out of play."""
    while squad != NOBODY:
        unit = game.units[squad]
        unit.carrier, unit.moved, unit.pace.stopped = NOBODY, True, True
        squad = unit.next_squad


@kernel
def disembark(setup: Setup, frame: SimState, order: Order, subject: int) -> None:
    """It moves no more in that turn. It may fire, unless it is a towed gun."""
    game, counter, at = frame.game, order.units[0], order.path[0]
    fault = disembark_fault(setup, game, counter, at) if order.steps == 1 else Fault.BAD_COUNT
    refuse(frame, game.side, fault)
    unit = game.units[counter]
    note_squads(frame, counter)
    note(frame, _DISEMBARKED, unit.carrier, at, 0)
    game.units[unit.carrier].laden -= room_taken(setup, game.units[unit.carrier], unit)
    release(game, counter)
    shift(setup, game, counter, at)
    unit.fired |= setup.kinds[unit.kind].is_towed
    count(game, game.side, Event.AIRLIFTS)
    destroy_lone_packs(setup, frame, game.side, at)


@kernel
def note_passengers(frame: SimState, aircraft: int) -> None:
    """Name them for the note that follows."""
    side = frame.game.sides[frame.game.units[aircraft].side]
    for index in range(side.first_unit, side.end_unit if frame.log.on else 0):
        if is_passenger(frame.game.units[index], aircraft):
            note(frame, Note.MOVER, index, 0, 0)


@kernel
def lose_passengers(setup: Setup, frame: SimState, order: Order, aircraft: int) -> None:
    game, side = frame.game, frame.game.sides[frame.game.units[aircraft].side]
    for index in range(side.first_unit, side.end_unit if game.units[aircraft].laden > 0 else 0):
        if is_passenger(game.units[index], aircraft):
            game.units[index].carrier = NOBODY
            note(frame, Note.DESTROYED, index, game.units[aircraft].hex, 0)
            remove(setup, frame, index, Status.DESTROYED)
