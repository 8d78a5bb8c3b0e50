"""The sheet on which an onlooker writes a row for each step of a game."""

from enum import auto
from typing import Annotated

from simcore.jit import F32, I32, Code, Record, Row, kernel, record

CELLS = 1 << 18


class Heading(Code):
    """The cells that open a row. The case's facts follow them, and then the rule set's features."""

    TURN = 0  # of the step that was played; 0 for the set-up
    ROLLED = auto()  # whether a die was rolled in it
    LEVEL = auto()  # the victory level of the position that it left
    NEXT_SIDE = auto()
    NEXT_STEP = auto()


HEADINGS = len(Heading)


@record
class Sheet(Record):
    """Rows of numbers, end to end."""

    width: I32
    rows: I32
    cells: Annotated[Row[F32], CELLS]


@kernel
def has_room(sheet: Sheet) -> bool:
    """Whether another row fits."""
    return (sheet.rows + 1) * sheet.width <= CELLS


@kernel
def new_row(sheet: Sheet) -> int:
    """Add a row of zeros, and return the place of its first cell."""
    at = sheet.rows * sheet.width
    sheet.rows += 1
    for k in range(sheet.width):
        sheet.cells[at + k] = 0.0
    return at
