"""What a vehicle has aboard: one group of squads, packs, a drone, or a ferried vehicle."""

from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.rules.groups import attach, detach
from simcore.ogre.rules.journal import count, note
from simcore.ogre.rules.stacks import lift, put
from simcore.ogre.state.codes import Altitude, Category, Folded
from simcore.ogre.state.events import Event
from simcore.ogre.state.frame import SimState
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.log import Note
from simcore.ogre.state.setup import Setup


@kernel
def riders_of(game: Game, vehicle: Unit) -> int:
    """The first squad of the group aboard, or NOBODY."""
    cargo = vehicle.cargo
    while cargo != NOBODY and game.units[cargo].category != Category.INFANTRY:
        cargo = game.units[cargo].next_cargo
    return cargo if cargo == NOBODY else game.units[cargo].leader


@kernel
def bulk_aboard(setup: Setup, load: Unit, vehicle: Unit) -> int:
    """The squads' room that a load takes, or 0 if it cannot ride. A vehicle fills a craft."""
    kind, carrier = setup.kinds[load.kind], setup.kinds[vehicle.kind]
    if load.category != Category.VEHICLE or carrier.is_truck:
        return kind.bulk
    is_plain = kind.bulk == 0 and kind.ferries == 0 and load.cargo == NOBODY
    return carrier.carry * (is_plain and kind.size <= carrier.ferries)


@kernel
def room_aboard(setup: Setup, game: Game, vehicle: Unit) -> int:
    """In squads."""
    room, cargo = setup.kinds[vehicle.kind].carry, vehicle.cargo
    while cargo != NOBODY:
        room -= bulk_aboard(setup, game.units[cargo], vehicle)
        cargo = game.units[cargo].next_cargo
    return room


@kernel
def _set_carrier(setup: Setup, game: Game, index: int, carrier: int) -> None:
    """It is stood in its hex afresh, since what rides does not stack."""
    at = game.units[index].hex
    lift(setup, game, index)
    game.units[index].carrier = carrier
    if at != NOWHERE:
        put(setup, game, index, at)


@kernel
def stow(setup: Setup, frame: SimState, index: int, carrier: int) -> None:
    game = frame.game
    unit, vehicle = game.units[index], game.units[carrier]
    if unit.category == Category.INFANTRY:
        detach(frame, index)
        unit.stowed, unit.altitude = True, Altitude.GROUND
        if riders_of(game, vehicle) != NOBODY:
            attach(game, riders_of(game, vehicle), index)
    unit.next_cargo, vehicle.cargo = vehicle.cargo, index
    _set_carrier(setup, game, index, carrier)
    note(frame, Note.MOUNTED, index, carrier, 0)


@kernel
def unstow(setup: Setup, game: Game, index: int) -> None:
    """Take one unit off its carrier. It stays in its group."""
    unit = game.units[index]
    carrier = game.units[unit.carrier]
    if carrier.pack == index:
        carrier.pack = NOBODY
    elif carrier.cargo == index:
        carrier.cargo = unit.next_cargo
    else:
        before = game.units[carrier.cargo]
        while before.next_cargo != index:
            before = game.units[before.next_cargo]
        before.next_cargo = unit.next_cargo
    unit.next_cargo = NOBODY
    _set_carrier(setup, game, index, NOBODY)


@kernel
def set_down(setup: Setup, frame: SimState, index: int, forced: bool) -> None:
    """A squad that gets off moves no more that turn. A drone starts to unfold."""
    unit = frame.game.units[index]
    note(frame, Note.DISMOUNTED, index, unit.carrier, forced)
    swims = setup.kinds[frame.game.units[unit.carrier].kind].ferries > 0
    unstow(setup, frame.game, index)
    if unit.category == Category.INFANTRY:
        frame.game.sides[unit.side].events[Event.SWIMMERS] += swims
        unit.moved = unit.pace.stopped = True
        count(frame.game, unit.side, Event.DISMOUNTINGS)
    elif unit.folded == Folded.PACKED:
        unit.folded = Folded.UNLOADED
        count(frame.game, unit.side, Event.DRONES_UNLOADED)


@kernel
def spill_cargo(setup: Setup, frame: SimState, vehicle: Unit) -> None:
    """Put down all that is aboard, even if that overstacks the hex."""
    while vehicle.cargo != NOBODY:
        set_down(setup, frame, vehicle.cargo, True)


@kernel
def spill_riders(setup: Setup, frame: SimState, vehicle: Unit) -> None:
    squad = riders_of(frame.game, vehicle)
    while squad != NOBODY:
        set_down(setup, frame, squad, True)
        squad = frame.game.units[squad].next_squad
