"""The facts that a game leaves, and the conditions that are run over them."""

from typing import Annotated

from simcore.jit import F64, I8, I16, I32, Bool, Record, Row, record
from simcore.ogre.state.limits import MAX_FACTS, MAX_LEVELS, MAX_OPERATIONS

Facts = Annotated[Row[I32], MAX_FACTS]
Stack = Annotated[Row[F64], MAX_OPERATIONS]


@record
class Instruction(Record):
    op: I16
    fact: I16
    number: F64


@record
class Program(Record):
    length: I32
    reads_clock: Bool
    instructions: Annotated[Row[Instruction], MAX_OPERATIONS]


@record
class FactSpec(Record):
    """How to fill one column of a game's row."""

    fact: I8
    side: I8
    subject: I16  # an event, a kind, a unit or a region
    status: I8  # or an exit
    is_clock: Bool  # it grows as time passes, while no unit does anything
    first_unit: I16  # no unit outside these can count toward it
    end_unit: I16


FactSpecs = Annotated[Row[FactSpec], MAX_FACTS]
Levels = Annotated[Row[Program], MAX_LEVELS]
