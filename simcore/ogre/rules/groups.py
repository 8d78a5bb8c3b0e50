"""Infantry groups: one to three squads of any types that move and are shot at together."""

from simcore.constants.codes import Status
from simcore.constants.limits import GROUP, NOBODY
from simcore.jit import kernel
from simcore.ogre.rules.journal import count_event, note
from simcore.ogre.state.codes import Category
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.log import Note
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import Order, SimState


@kernel
def in_play(unit: Unit) -> bool:
    return unit.status <= Status.ON_MAP


@kernel
def is_fighter(unit: Unit) -> bool:
    """A squad, a vehicle or an Ogre, as against a building or equipment."""
    return unit.category <= Category.OGRE


@kernel
def is_combat_unit(setup: Setup, unit: Unit) -> bool:
    """The same, but for an aircraft in flight too."""
    return setup.kinds[unit.kind].category <= Category.OGRE


@kernel
def may_be_fighter(unit: Unit) -> bool:
    """The same, for one who cannot tell what is under a face-down counter."""
    return unit.category <= Category.MARKER


@kernel
def is_counter(game: Game, index: int) -> bool:
    """What moves as one: a vehicle, an Ogre or the first squad of a group on foot."""
    unit = game.units[index]
    return unit.leader == index and in_play(unit) and is_fighter(unit) and unit.carrier == NOBODY


@kernel
def drop_pack(sim: SimState, leader: int) -> None:
    game = sim.game
    group = game.units[leader]
    if group.pack != NOBODY:
        note(sim, Note.DROPPED, leader, group.pack, 0)
        count_event(game, group.side, Event.PACK_DROPS)
        game.units[group.pack].carrier = NOBODY
        group.pack = NOBODY


@kernel
def detach(sim: SimState, index: int) -> None:
    """Make a squad a group of its own. A group that loses a squad drops its pack."""
    game = sim.game
    squad = game.units[index]
    leader, left = squad.leader, game.units[squad.leader].squads - 1
    drop_pack(sim, leader)
    if leader == index:
        leader = squad.next_squad
    member = leader
    while member != NOBODY:
        other = game.units[member]
        if other.next_squad == index:
            other.next_squad = squad.next_squad
        other.leader, other.squads = leader, left
        member = other.next_squad
    squad.leader, squad.next_squad, squad.squads = index, NOBODY, 1


@kernel
def attach(game: Game, leader: int, index: int) -> None:
    """Add a squad that is in no group to the end of one."""
    member, squads = game.units[leader], game.units[leader].squads + 1
    while member.next_squad != NOBODY:
        member.squads, member = squads, game.units[member.next_squad]
    member.squads, member.next_squad = squads, index
    game.units[index].leader, game.units[index].squads = leader, squads


@kernel
def regroup_fault(game: Game, order: Order) -> int:
    if order.count > GROUP:
        return Fault.BAD_COUNT
    for k in range(order.count):
        unit = game.units[order.units[k]]
        if unit.category != Category.INFANTRY:
            return Fault.NOT_INFANTRY
        if unit.hex != game.units[order.units[0]].hex or unit.carrier != NOBODY:
            return Fault.NOT_TOGETHER
    return Fault.NONE


@kernel
def regroup(sim: SimState, order: Order) -> None:
    """Form the squads named into one group, led by the first. It costs no movement."""
    game = sim.game
    for k in range(order.count):
        detach(sim, order.units[k])
        note(sim, Note.MOVER, order.units[k], 0, 0)
    for k in range(1, order.count):
        attach(game, order.units[0], order.units[k])
    leader = game.units[order.units[0]]
    note(sim, Note.REGROUPED, order.units[0], leader.hex, 0)
    if leader.status == Status.ON_MAP:
        count_event(game, leader.side, Event.REGROUPS)
