"""Infantry groups: one to three squads of any types that move and are shot at together."""

from simcore.compiled import kernel
from simcore.rules.journal import count, note
from simcore.state.codes import Category, Event, Note, Status
from simcore.state.faults import Fault
from simcore.state.frame import Frame, Order
from simcore.state.game import Game, Unit
from simcore.state.limits import GROUP, NOBODY


@kernel
def in_play(unit: Unit) -> bool:
    return unit.status <= Status.ON_MAP


@kernel
def is_fighter(unit: Unit) -> bool:
    """A squad or a vehicle, as against a building or a pack."""
    return unit.category <= Category.VEHICLE


@kernel
def is_counter(game: Game, index: int) -> bool:
    """A vehicle or a group's first squad, on the map or waiting to enter."""
    unit = game.units[index]
    return unit.leader == index and in_play(unit) and is_fighter(unit)


@kernel
def drop_pack(frame: Frame, leader: int) -> None:
    game = frame.game
    group = game.units[leader]
    if group.pack != NOBODY:
        note(frame, Note.DROPPED, leader, group.pack, 0)
        count(game, group.side, Event.PACK_DROPS)
        game.units[group.pack].carrier = NOBODY
        group.pack = NOBODY


@kernel
def detach(frame: Frame, index: int) -> None:
    """Make a squad a group of its own. A group that loses a squad drops its pack."""
    game = frame.game
    squad = game.units[index]
    leader, left = squad.leader, game.units[squad.leader].squads - 1
    drop_pack(frame, leader)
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
def regroup_fault(game: Game, order: Order) -> int:
    if order.count > GROUP:
        return Fault.BAD_COUNT
    for k in range(order.count):
        unit = game.units[order.units[k]]
        if unit.category != Category.INFANTRY:
            return Fault.NOT_INFANTRY
        if unit.hex != game.units[order.units[0]].hex:
            return Fault.NOT_TOGETHER
    return Fault.NONE


@kernel
def regroup(frame: Frame, order: Order) -> None:
    """Form the squads named into one group, led by the first. It costs no movement."""
    game = frame.game
    for k in range(order.count):
        detach(frame, order.units[k])
        note(frame, Note.MOVER, order.units[k], 0, 0)
    for k in range(order.count):
        squad = game.units[order.units[k]]
        squad.leader, squad.squads = order.units[0], order.count
        squad.next_squad = order.units[k + 1] if k + 1 < order.count else NOBODY
    leader = game.units[order.units[0]]
    note(frame, Note.REGROUPED, order.units[0], leader.hex, 0)
    if leader.status == Status.ON_MAP:
        count(game, leader.side, Event.REGROUPS)
