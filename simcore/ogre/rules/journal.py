"""Counts events, and writes the log when it is on."""

from simcore.constants.limits import NOBODY
from simcore.core.dice import roll
from simcore.core.journal import MAX_LOG, Entry, next_entry
from simcore.jit import kernel
from simcore.ogre.state.game import Game
from simcore.ogre.state.log import Note
from simcore.ogre.state.sim_state import Order, SimState


@kernel
def count_event(game: Game, side: int, event: int) -> None:
    game.sides[side].events[event] += 1


@kernel
def _append(sim: SimState, what: int, unit: int, subject: int) -> Entry:
    entry = next_entry(sim.log)
    entry.note = what
    entry.unit = unit
    entry.subject = subject
    entry.part = entry.amount = entry.against = entry.die = entry.result = entry.stealth = 0
    return entry


@kernel
def note(sim: SimState, what: int, unit: int, subject: int, amount: int) -> None:
    """Add an entry to the log, if it is on. `what` is a `Note`, or an add-on's own number."""
    if sim.log.on:
        _append(sim, what, unit, subject).amount = amount


@kernel
def _last(sim: SimState) -> Entry:
    return sim.log.entries[min(sim.log.count, MAX_LOG) - 1]


@kernel
def note_roll(sim: SimState, against: int, die: int, result: int) -> None:
    """Add a roll to the last note."""
    if sim.log.on:
        entry = _last(sim)
        entry.against = against
        entry.die = die
        entry.result = result


@kernel
def note_part(sim: SimState, part: int) -> None:
    """Add a part to the last note."""
    if sim.log.on:
        _last(sim).part = part


@kernel
def note_stealth(sim: SimState, stealth: int) -> None:
    """Add to the last note what was taken off its die."""
    if sim.log.on:
        _last(sim).stealth = stealth


@kernel
def note_squads(sim: SimState, counter: int) -> None:
    """Name each unit of a counter, and all that it carries, for the note that follows."""
    if sim.log.on:
        units = sim.game.units
        squad, cargo = counter, units[counter].cargo
        while squad != NOBODY:
            note(sim, Note.MOVER, squad, 0, 0)
            squad = units[squad].next_squad
        if units[counter].pack != NOBODY:
            note(sim, Note.MOVER, units[counter].pack, 0, 0)
        while cargo != NOBODY:
            note(sim, Note.MOVER, cargo, 0, 0)
            cargo = units[cargo].next_cargo


@kernel
def note_path(sim: SimState, order: Order) -> None:
    """Name each hex of an order's path, for the note that follows."""
    for k in range(order.steps):
        note(sim, Note.HEX, NOBODY, order.path[k], 0)


@kernel
def roll_dice(sim: SimState, dice: int) -> int:
    """The sum of several dice, each of which is kept for the note that follows."""
    total = 0
    for _ in range(dice):
        die = roll(sim.dice)
        note(sim, Note.DIE, NOBODY, 0, die)
        total += die
    return total
