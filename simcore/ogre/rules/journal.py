"""Counts events, and writes the log when it is on."""

from simcore.constants.limits import NOBODY
from simcore.core.dice import roll
from simcore.core.journal import MAX_LOG, Entry
from simcore.jit import kernel
from simcore.ogre.state.frame import SimState
from simcore.ogre.state.game import Game
from simcore.ogre.state.log import Note


@kernel
def count(game: Game, side: int, event: int) -> None:
    game.sides[side].events[event] += 1


@kernel
def _append(frame: SimState, what: int, unit: int, subject: int) -> Entry:
    entry = frame.log.entries[min(frame.log.count, MAX_LOG - 1)]
    frame.log.count += 1
    entry.note, entry.unit, entry.subject = what, unit, subject
    entry.part = entry.amount = entry.against = entry.die = entry.result = entry.stealth = 0
    return entry


@kernel
def note(frame: SimState, what: int, unit: int, subject: int, amount: int) -> None:
    if frame.log.on:
        _append(frame, what, unit, subject).amount = amount


@kernel
def _last(frame: SimState) -> Entry:
    return frame.log.entries[min(frame.log.count, MAX_LOG) - 1]


@kernel
def note_roll(frame: SimState, against: int, die: int, result: int) -> None:
    """Add a roll to the last note."""
    if frame.log.on:
        entry = _last(frame)
        entry.against, entry.die, entry.result = against, die, result


@kernel
def note_part(frame: SimState, part: int) -> None:
    """Add a part to the last note."""
    if frame.log.on:
        _last(frame).part = part


@kernel
def note_stealth(frame: SimState, stealth: int) -> None:
    if frame.log.on:
        _last(frame).stealth = stealth


@kernel
def note_squads(frame: SimState, counter: int) -> None:
    """Name each unit of a counter, and all that it carries, for the note that follows."""
    if frame.log.on:
        units = frame.game.units
        squad, cargo = counter, units[counter].cargo
        while squad != NOBODY:
            note(frame, Note.MOVER, squad, 0, 0)
            squad = units[squad].next_squad
        if units[counter].pack != NOBODY:
            note(frame, Note.MOVER, units[counter].pack, 0, 0)
        while cargo != NOBODY:
            note(frame, Note.MOVER, cargo, 0, 0)
            cargo = units[cargo].next_cargo


@kernel
def roll_dice(frame: SimState, dice: int) -> int:
    """The sum of several dice, each of which is kept for the note that follows."""
    total = 0
    for _ in range(dice):
        die = roll(frame.dice)
        note(frame, Note.DIE, NOBODY, 0, die)
        total += die
    return total
