"""The facts that a game leaves, and the conditions that are run over them."""

from typing import Annotated

from simcore.compiled import F64, I8, I16, I32, Record, Row, record
from simcore.state.limits import (
    MAX_OPERATIONS,
)


@record
class Instruction(Record):
    op: I16
    fact: I16
    number: F64


@record
class Program(Record):
    length: I32
    instructions: Annotated[Row[Instruction], MAX_OPERATIONS]


@record
class FactSpec(Record):
    """How to fill one column of a game's row."""

    fact: I8
    side: I8
    subject: I16  # an event, a kind, a unit or a region
    status: I8  # or an exit
    first_unit: I16  # no unit outside these can count toward it
    end_unit: I16
