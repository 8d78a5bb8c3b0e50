"""What the loop over a batch of games writes to, and what stops it."""

from typing import Annotated

from simcore.jit import I32, Record, Row, record

BUFFER_CELLS = 1 << 19


@record
class ResultBuffer(Record):
    """The rows of a chunk of games, end to end."""

    cells: Annotated[Row[I32], BUFFER_CELLS]


class RefusedError(Exception):
    """An illegal order, which stops a kernel.

    The frame holds the fault, and the mind at fault still holds the order.
    """
