"""A checksum of the position, by which the checked build catches a policy that writes to it."""

import ctypes
from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np

from simcore.constants.limits import MAX_HEXES, MAX_UNITS
from simcore.jit import I32, Record, Row, kernel, overlay, record, size_of
from simcore.jit.lanes import LANES, filled, lanes_of, places, total
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup

_WORD = 4
_WORDS = size_of(Game) // _WORD


@record
class _Words(Record):
    words: Annotated[Row[I32], _WORDS]


_words_of = overlay(_Words)


def _long_rows(layout: Any, offset: int) -> Iterator[tuple[int, int, int]]:
    """The offset, item size and length of each row that has an item for every hex or unit."""
    if issubclass(layout, ctypes.Structure):
        for name, field, *_ in layout._fields_:
            yield from _long_rows(field, offset + getattr(layout, name).offset)
    elif issubclass(layout, ctypes.Array):
        item = ctypes.sizeof(layout._type_)
        length = layout._length_
        if length in (MAX_HEXES, MAX_UNITS, MAX_UNITS + LANES):
            yield offset, item, length
        else:
            for k in range(length):
                yield from _long_rows(layout._type_, offset + k * item)


_ROWS = np.array([*_long_rows(Game, 0), (size_of(Game), 0, 0)])


@kernel
def checksum(setup: Setup, game: Game) -> int:
    """A checksum of the position, leaving out hexes and units that the scenario lacks."""
    words = _words_of(game).words
    sums = filled(0)
    start = 0
    for row in range(len(_ROWS)):
        offset = _ROWS[row, 0]
        item = _ROWS[row, 1]
        length = _ROWS[row, 2]
        used = setup.board.hexes if length == MAX_HEXES else setup.unit_count
        for k in range(start, (offset + item * used + _WORD - 1) // _WORD, LANES):
            factors = 2 * places(k) + 1  # odd, so that no change is lost as the sums wrap
            sums = sums + factors * lanes_of(words, min(k, _WORDS - LANES))
        start = (offset + item * length) // _WORD
    return int(total(sums))
