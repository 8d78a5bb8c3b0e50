"""Draws a detachment's force by lot, for either rule set."""

from simcore.jit import kernel
from simcore.ogre.rules.dice import below, open_stream
from simcore.ogre.state.frame import Stream
from simcore.ogre.state.limits import MAX_SIDES
from simcore.ogre.state.lots import TICKETS, Draws

_LOT_STREAM = 1 + 2 * MAX_SIDES  # the purposes below this are the dice's and the players'


@kernel
def draw_lot(draws: Draws, first: int, stream: Stream, seed: int, game: int, part: int) -> int:
    """The number of the draw that a detachment fields in one game. It overwrites `stream`."""
    open_stream(stream, seed, game, _LOT_STREAM + part)
    ticket, number = below(stream, TICKETS), first
    while draws[number].tickets <= ticket:
        number += 1
    return number
