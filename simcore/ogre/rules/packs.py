"""Reload packs: carrying them, and reloading heavy weapons from them."""

from simcore.constants.codes import Status
from simcore.constants.limits import GROUP, NOBODY
from simcore.jit import kernel
from simcore.ogre.rules.groups import in_play, is_counter
from simcore.ogre.rules.journal import count_event, note
from simcore.ogre.rules.kills import swap_striker
from simcore.ogre.rules.losses import destroy, remove_from_play
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.rules.weapons import is_idle, spend_turn
from simcore.ogre.state.codes import Category, Task
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.log import Note
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import SimState


@kernel
def _is_pack_beside(setup: Setup, game: Game, unit: Unit, index: int) -> bool:
    """Whether any number names a friendly pack in a unit's hex. None is ever captured."""
    if not 0 <= index < setup.unit_count:
        return False
    pack = game.units[index]
    own = pack.category == Category.PACK and pack.side == unit.side
    return own and in_play(pack) and pack.hex == unit.hex


@kernel
def pick_up_fault(setup: Setup, game: Game, leader: int, pack: int) -> int:
    """The fault of an order to pick up a pack.

    Three squads pick a pack up by spending a turn in its hex.
    """
    group = game.units[leader]
    if not is_counter(game, leader):
        return Fault.NOT_A_COUNTER
    if group.squads != GROUP or group.pack != NOBODY:
        return Fault.CANNOT_CARRY
    if not _is_pack_beside(setup, game, group, pack):
        return Fault.NO_PACK
    if game.units[pack].carrier != NOBODY or game.units[pack].moved:
        return Fault.NO_PACK
    squad = leader
    while squad != NOBODY:
        if not is_idle(game.units[squad]):
            return Fault.NOT_IDLE
        squad = game.units[squad].next_squad
    return Fault.NONE


@kernel
def pick_up(sim: SimState, leader: int, pack: int) -> None:
    """Give a group a pack, for its whole turn. One not yet on the map takes it for nothing."""
    game = sim.game
    group = game.units[leader]
    group.pack = pack
    game.units[pack].carrier = leader
    note(sim, Note.PICKED_UP, leader, pack, 0)
    if group.status == Status.ON_MAP:
        count_event(game, group.side, Event.PACK_PICKUPS)
        squad = leader
        while squad != NOBODY:
            spend_turn(game.units[squad])
            squad = game.units[squad].next_squad


@kernel
def needs_reload(setup: Setup, unit: Unit) -> bool:
    return setup.kinds[unit.kind].missile_attack > 0 and not unit.loaded


@kernel
def _stays_put(game: Game, unit: Unit) -> bool:
    """Whether the vehicle under a squad or a pack, if there is one, can wait for a reload."""
    if unit.carrier == NOBODY:
        return True
    carrier = game.units[unit.carrier]
    return carrier.category != Category.VEHICLE or is_idle(carrier) or carrier.task == Task.RELOAD


@kernel
def _keep_waiting(game: Game, unit: Unit) -> None:
    if unit.carrier != NOBODY and game.units[unit.carrier].category == Category.VEHICLE:
        spend_turn(game.units[unit.carrier])
        game.units[unit.carrier].task = Task.RELOAD


@kernel
def reload_fault(setup: Setup, game: Game, squad: int, pack: int) -> int:
    """The fault of an order to reload.

    A squad reloads by spending a turn in the hex of a pack, which must not move either. A vehicle
    under either spends its turn too.
    """
    unit = game.units[squad]
    if not needs_reload(setup, unit):
        return Fault.NOTHING_TO_RELOAD
    if not _is_pack_beside(setup, game, unit, pack) or game.units[pack].moved:
        return Fault.NO_PACK
    idle = is_idle(unit) and _stays_put(game, unit) and _stays_put(game, game.units[pack])
    return Fault.NONE if idle else Fault.NOT_IDLE


@kernel
def reload(setup: Setup, sim: SimState, squad: int, pack: int) -> None:
    """Reload a squad from a pack, and discard the pack if that empties it."""
    game = sim.game
    unit, source = game.units[squad], game.units[pack]
    spend_turn(unit)
    _keep_waiting(game, unit)
    _keep_waiting(game, source)
    unit.loaded = source.pace.stopped = True
    source.stock -= 1
    game.last_action = game.turn
    count_event(game, unit.side, Event.RELOADS)
    note(sim, Note.RELOADED, squad, pack, source.stock)
    if source.stock == 0:
        remove_from_play(setup, sim, pack, Status.USED_UP)


@kernel
def destroy_lone_packs(setup: Setup, sim: SimState, side: int, at: int) -> None:
    """Destroy the enemy packs that no unit guards, in a hex that a side enters or wins."""
    game = sim.game
    other = game.first_here[at]
    while other != NOBODY:
        unit = game.units[other]
        following = unit.next_here
        hostile = unit.category == Category.PACK and is_enemy(setup, side, unit.side)
        if hostile and game.sides[unit.side].load[at] == 0:
            note(sim, Note.ADVANCE, NOBODY, side, 0)
            striker = swap_striker(game, side)
            destroy(setup, sim, other)
            game.striker = striker
        other = following
