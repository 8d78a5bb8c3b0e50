"""Passengers. They are out of the hex while they are aboard, and share their aircraft's fate."""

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
from simcore.ogre.rules.water import is_open_water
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
    fits = aircraft.seats_taken + room <= setup.kinds[aircraft.kind].air.seats
    return Fault.NONE if fits else Fault.NO_ROOM_ABOARD


@kernel
def embark(setup: Setup, sim: SimState, order: Order, subject: int) -> None:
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
def release_passengers(game: Game, squad: int) -> None:
    """Each unit of a counter, so that it can be put in a hex or taken out of play."""
    while squad != NOBODY:
        unit = game.units[squad]
        unit.carrier, unit.moved, unit.pace.stopped = NOBODY, True, True
        squad = unit.next_squad


@kernel
def disembark(setup: Setup, sim: SimState, order: Order, subject: int) -> None:
    """It moves no more in that turn. It may fire, unless it is a towed gun."""
    game, counter, at = sim.game, order.units[0], order.path[0]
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
    """Name them for the note that follows."""
    side = sim.game.sides[sim.game.units[aircraft].side]
    for index in range(side.first_unit, side.end_unit if sim.log.on else 0):
        if is_passenger(sim.game.units[index], aircraft):
            note(sim, Note.MOVER, index, 0, 0)


@kernel
def lose_passengers(setup: Setup, sim: SimState, order: Order, aircraft: int) -> None:
    game, side = sim.game, sim.game.sides[sim.game.units[aircraft].side]
    for index in range(
        side.first_unit, side.end_unit if game.units[aircraft].seats_taken > 0 else 0
    ):
        if is_passenger(game.units[index], aircraft):
            game.units[index].carrier = NOBODY
            note(sim, Note.DESTROYED, index, game.units[aircraft].hex, 0)
            remove_from_play(setup, sim, index, Status.DESTROYED)
