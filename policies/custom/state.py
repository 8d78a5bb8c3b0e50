"""What a user's player keeps between calls. It lies at the far end of the mind's scratch."""

from enum import auto
from typing import Annotated

from policies.features.objective import Objective
from simcore.constants.limits import MAX_UNITS, HexMap
from simcore.jit import I8, I32, I64, Bool, Code, Record, Row, kernel, overlay, record, size_of
from simcore.ogre.state.game import Game, Pace
from simcore.ogre.state.reach import Reach
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import SCRATCH_WORDS, AgentState, Order


class OrderKind(Code):
    """Which orders the decision in hand may give."""

    NO_ORDERS = 0
    MOVES = auto()
    ATTACKS = auto()


class Response(Code):
    """What the user's function has ordered in this call."""

    NOTHING = 0
    ORDER = auto()
    STAY = auto()  # the engine need not hear of it


class Mover(Code):
    """Who has moved a unit in this step."""

    NO_ONE = 0
    USER = auto()
    BASE = auto()


@record
class ToolState(Record):
    setup: I64  # these two addresses let a tool take the mind alone
    game: I64
    asked: I8
    given: I8
    has_planned: Bool  # the base, in this step
    is_stale: Bool  # its plan, since the user's function has given an order
    listed: I32  # the counter whose hexes are in `reach` and `next_hex`, or NOBODY
    first_hex: I32
    next_hex: HexMap
    claims: Annotated[Row[I8], MAX_UNITS]
    was_stopped: Annotated[Row[Bool], MAX_UNITS]
    objective: Objective
    pace: Pace
    trial: Order
    reach: Reach


BASE_WORDS = SCRATCH_WORDS - size_of(ToolState) // 8 - 1


@record
class _Scratch(Record):
    base: Annotated[Row[I64], BASE_WORDS]
    desk: ToolState


_as_scratch, _setup_at, _game_at = overlay(_Scratch), overlay(Setup), overlay(Game)


@kernel
def tool_state_of(mind: AgentState) -> ToolState:
    return _as_scratch(mind.scratch).desk


@kernel
def setup_of(mind: AgentState) -> Setup:
    return _setup_at(tool_state_of(mind).setup)


@kernel
def game_of(mind: AgentState) -> Game:
    return _game_at(tool_state_of(mind).game)


@kernel
def check_hex(setup: Setup, at: int) -> None:
    if not 0 <= at < setup.board.hexes:
        raise ValueError("that is no hex of the map; a unit that is off it has the hex NOWHERE")


@kernel
def check_unit(setup: Setup, index: int) -> None:
    if not 0 <= index < setup.unit_count:
        raise ValueError("that is not the number of a unit")
