"""The forces that a lot can give, where a `fill` has ties. Both rule sets use these records."""

from typing import Annotated

from simcore.jit import I16, I32, Record, Row, record
from simcore.ogre.state.limits import MAX_DRAWS, MAX_KINDS

TICKETS = 1 << 30  # the chances of a lot's draws are shares of this


@record
class Draw(Record):
    tickets: I32  # of this draw and those before it in its lot
    extras: Annotated[Row[I16], MAX_KINDS]  # the units beyond those of every game


Draws = Annotated[Row[Draw], MAX_DRAWS]
