"""The orders to get on and off a vehicle."""

from simcore.constants.codes import Status
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.rules.cargo import bulk_aboard, room_aboard, set_down, stow
from simcore.ogre.rules.groups import attach, detach, is_counter
from simcore.ogre.rules.journal import count, note, note_squads
from simcore.ogre.rules.paths import can_stand
from simcore.ogre.rules.stacks import has_room, mark_again
from simcore.ogre.rules.weapons import is_idle, spend_turn
from simcore.ogre.state.codes import Category, Folded
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.log import Note
from simcore.ogre.state.setup import Setup


@kernel
def _has_infantry(game: Game, side: int, at: int) -> bool:
    other = game.first_here[at]
    while other != NOBODY:
        if game.units[other].category == Category.INFANTRY and game.units[other].side == side:
            return True
        other = game.units[other].next_here
    return False


@kernel
def _can_handle(game: Game, unit: Unit, vehicle: Unit) -> bool:
    """Infantry shifts a pack before the vehicle moves. A drone takes the vehicle's whole turn."""
    if vehicle.hex == NOWHERE:
        return True
    if unit.category == Category.PACK:
        at_hand = not (vehicle.moved or unit.moved or unit.pace.stopped)
        return at_hand and _has_infantry(game, unit.side, vehicle.hex)
    if unit.category == Category.INFANTRY:
        return not unit.pace.stopped and (unit.carrier != NOBODY or not unit.moved)
    return unit.folded == Folded.PACKED and is_idle(vehicle) and not unit.fired


@kernel
def mount_fault(setup: Setup, game: Game, order: Order) -> int:
    """A squad gives its whole move to get on a vehicle that is in its hex."""
    if not 0 <= order.target < setup.unit_count or not is_counter(game, order.target):
        return Fault.CANNOT_RIDE
    vehicle = game.units[order.target]
    room = room_aboard(setup, game, vehicle)
    for k in range(order.count):
        unit = game.units[order.units[k]]
        bulk = bulk_aboard(setup, unit, vehicle)
        if unit.hex != vehicle.hex or unit.side != vehicle.side:
            return Fault.NOT_TOGETHER
        if bulk == 0 or unit.carrier != NOBODY:
            return Fault.CANNOT_RIDE
        if not _can_handle(game, unit, vehicle):
            return Fault.CANNOT_RIDE
        room -= bulk
    return Fault.NONE if room >= 0 else Fault.NO_ROOM_ABOARD


@kernel
def mount(setup: Setup, frame: SimState, order: Order) -> None:
    """Before the game it costs nothing."""
    game, vehicle = frame.game, frame.game.units[order.target]
    for k in range(order.count):
        unit = game.units[order.units[k]]
        if unit.category == Category.VEHICLE and setup.kinds[vehicle.kind].is_truck:
            unit.folded = Folded.PACKED
        stow(setup, frame, order.units[k], order.target)
        if unit.category == Category.PACK:
            count(game, unit.side, Event.PACKS_LOADED)
        elif unit.category == Category.INFANTRY:
            count(game, unit.side, Event.MOUNTINGS)
            unit.moved = unit.pace.stopped = unit.hex != NOWHERE
        elif unit.hex != NOWHERE:
            spend_turn(vehicle)


@kernel
def dismount_fault(setup: Setup, game: Game, order: Order) -> int:
    """Riders get off anywhere on the way, but not in the turn in which they got on."""
    first, load = game.units[order.units[0]], 0
    if first.carrier == NOBODY or first.hex == NOWHERE:
        return Fault.NOT_ABOARD
    vehicle = game.units[first.carrier]
    for k in range(order.count):
        unit = game.units[order.units[k]]
        kind = setup.kinds[unit.kind]
        if unit.carrier != first.carrier or vehicle.category != Category.VEHICLE:
            return Fault.NOT_ABOARD
        if not _can_handle(game, unit, vehicle):
            return Fault.CANNOT_RIDE
        if not can_stand(setup, game, kind.mode, unit.hex):
            return Fault.FORBIDDEN_TERRAIN
        if not (setup.rules.riders_stack and unit.category == Category.INFANTRY):
            load += kind.load
    fits = load == 0 or has_room(setup, game, first.side, first.hex, load)
    return Fault.NONE if fits else Fault.OVERSTACKED


@kernel
def dismount(setup: Setup, frame: SimState, order: Order) -> None:
    """The squads named form a group."""
    game, leader = frame.game, NOBODY
    for k in range(order.count):
        index = order.units[k]
        unit = game.units[index]
        if unit.category == Category.VEHICLE:
            spend_turn(game.units[unit.carrier])
        detach(frame, index)
        set_down(setup, frame, index, False)
        if unit.category == Category.INFANTRY and leader != NOBODY:
            attach(game, leader, index)
        elif unit.category == Category.INFANTRY:
            leader = index
    if leader != NOBODY:
        note_squads(frame, leader)
        note(frame, Note.REGROUPED, leader, game.units[leader].hex, 0)


@kernel
def unfold(setup: Setup, frame: SimState, index: int) -> None:
    """A drone unfolds in the turn after it is unloaded, and can fire in the one after that."""
    unit = frame.game.units[index]
    if unit.status == Status.ON_MAP and unit.folded != Folded.PACKED:
        unit.folded -= 1
        mark_again(setup, frame.game, unit.hex)
        note(frame, Note.UNFOLDING, index, unit.hex, unit.folded == Folded.READY)
