"""Counts events, and writes the log when it is on."""

from simcore.core.dice import roll_die
from simcore.core.journal import next_entry
from simcore.dirtside.state.codes import Note
from simcore.dirtside.state.sim_state import Game, SimState
from simcore.jit import kernel


@kernel
def count(game: Game, side: int, event: int) -> None:
    """Add one to a side's count of an event."""
    game.sides[side].events[event] += 1


@kernel
def note_in_full(
    frame: SimState, what: int, unit: int, subject: int, part: int, amount: int
) -> None:
    """Write an entry with all its fields, if the log is on."""
    if frame.log.on:
        entry = next_entry(frame.log)
        entry.note = what
        entry.unit = unit
        entry.subject = subject
        entry.part = part
        entry.amount = amount


@kernel
def note(frame: SimState, what: int, unit: int, amount: int) -> None:
    """Write an entry about one unit, if the log is on."""
    note_in_full(frame, what, unit, 0, 0, amount)


@kernel
def roll_attack_die(frame: SimState, role: int, sides: int) -> int:
    """Roll and log one die of an attack. A die of no sides shows 0."""
    if sides == 0:
        return 0
    face = roll_die(frame.dice, sides)
    note_in_full(frame, Note.DIE, 0, role, sides, face)
    return face
