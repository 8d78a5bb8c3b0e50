"""`Forecast`: the working of a look at how a game's facts may yet change."""

from typing import Annotated

from simcore.jit import I32, Bool, Record, Row, record
from simcore.ogre.state.limits import MAX_SIDES
from simcore.ogre.state.programs import Facts, Stack


@record
class Forecast(Record):
    """Each fact lies from `low` to `high`. Only the facts that are being read are filled."""

    turn: I32
    is_last_turn: Bool  # `end` has held in it already
    held: Annotated[Row[I32], MAX_SIDES]  # each side's `turns_held` by the end of that turn
    holding: Annotated[Row[I32], MAX_SIDES]  # and what each later turn adds
    low: Facts
    high: Facts
    low_stack: Stack
    high_stack: Stack
