"""Where a hover unit could get away to, with its second move."""

import numpy as np

from policies.tactical.core.blackboard import UNKNOWN, notes_of
from policies.tactical.core.threats import MOST_THREAT
from simcore.core.board import VECTOR
from simcore.jit import kernel
from simcore.jit.lanes import (
    Flags,
    Wholes,
    bits,
    first_bit,
    look_up,
)
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_OUT_OF_REACH, _HALF = 0x7FFF, VECTOR // 2


@kernel
def open_refuges(setup: Setup, mind: AgentState, mode: int, points: int) -> None:
    """Before `refuges`. Hover units of one speed share the answers."""
    notes, stride = notes_of(mind), setup.modes[mode].move_table[points]
    for at in range(setup.board.padded if stride != notes.refuge_for else 0):
        notes.refuge[at] = UNKNOWN
    notes.refuge_for, notes.refuge_span = stride, (points + 2) * setup.board.tallest


@kernel
def _find_refuge(setup: Setup, mind: AgentState, start: int) -> None:
    notes, board = notes_of(mind), setup.board
    short, span = setup.move_tables[notes.refuge_for].shortfall[start], notes.refuge_span
    first, last = max(0, start - span), min(board.padded - 1, start + span)
    least = np.int16(MOST_THREAT)
    for at in range(first & -_HALF, (last | _HALF - 1) + 1):
        threat = np.int16(notes.armor_threat[at] | _OUT_OF_REACH * (short[at] != 0))
        least = threat if threat < least else least
    notes.refuge[start] = int(least)


@kernel
def refuges(setup: Setup, mind: AgentState, k: int, wanted: Flags) -> Wholes:
    """The least threat that a second move can end in, from the hexes in reach from the `k`th on."""
    notes, hexes = notes_of(mind), notes_of(mind).reach.hexes
    unknown = bits(wanted & (look_up(notes.refuge, hexes, k) == UNKNOWN))
    while unknown != 0:
        _find_refuge(setup, mind, hexes[k + first_bit(unknown)])
        unknown &= unknown - 1
    return look_up(notes.refuge, hexes, k)
