"""Counts events, and writes the log when it is on."""

from simcore.compiled import kernel
from simcore.state.codes import Note
from simcore.state.frame import MAX_LOG, Entry, Frame
from simcore.state.game import Game
from simcore.state.limits import NOBODY


@kernel
def count(game: Game, side: int, event: int) -> None:
    game.sides[side].events[event] += 1


@kernel
def _append(frame: Frame, what: int, unit: int, subject: int) -> Entry:
    entry = frame.log.entries[min(frame.log.count, MAX_LOG - 1)]
    frame.log.count += 1
    entry.note, entry.unit, entry.subject = what, unit, subject
    entry.amount = entry.against = entry.die = entry.result = 0
    return entry


@kernel
def note(frame: Frame, what: int, unit: int, subject: int, amount: int) -> None:
    if frame.log.on:
        _append(frame, what, unit, subject).amount = amount


@kernel
def note_roll(frame: Frame, against: int, die: int, result: int) -> None:
    """Add a roll to the last note."""
    if frame.log.on:
        entry = frame.log.entries[min(frame.log.count, MAX_LOG) - 1]
        entry.against, entry.die, entry.result = against, die, result


@kernel
def note_squads(frame: Frame, counter: int) -> None:
    """Name each unit of a counter, and its pack, for the note that follows."""
    if frame.log.on:
        squad, pack = counter, frame.game.units[counter].pack
        while squad != NOBODY:
            note(frame, Note.MOVER, squad, 0, 0)
            squad = frame.game.units[squad].next_squad
        if pack != NOBODY:
            note(frame, Note.MOVER, pack, 0, 0)
