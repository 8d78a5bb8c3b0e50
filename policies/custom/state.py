"""What a user's player keeps between calls. It lies at the far end of the mind's scratch."""

from enum import auto
from typing import Annotated

from policies.features.objective import Objective
from simcore.constants.limits import MAX_UNITS, HexMap
from simcore.jit import I8, I32, I64, Bool, Code, Record, Row, kernel, overlay, record, size_of
from simcore.ogre.state.board import Reach
from simcore.ogre.state.game import Game, Pace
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
    STAY = auto()  # The engine need not hear of it.


class Mover(Code):
    """Who has moved a unit in this step."""

    NO_ONE = 0
    USER = auto()
    BASE = auto()


@record
class ToolState(Record):
    """What the toolkit knows of the decision in hand, and of the step so far."""

    # The addresses of these two let a tool take the mind alone.
    setup: I64
    game: I64
    allowed: I8  # an `OrderKind`
    response: I8  # a `Response`
    base_has_planned: Bool  # in this step
    base_plan_is_stale: Bool  # as the user's function has given an order since
    listed_counter: I32  # the counter whose hexes are in `reach` and `next_hex`, or NOBODY
    first_hex: I32
    next_hex: HexMap  # the links of a list that starts at `first_hex`
    moved_by: Annotated[Row[I8], MAX_UNITS]  # a `Mover`
    was_stopped: Annotated[Row[Bool], MAX_UNITS]  # before it was hidden from the base
    objective: Objective
    pace: Pace
    trial_order: Order  # for asking the rules, while the mind's own order is left alone
    reach: Reach


# How much of the scratch is left for the base player.
BASE_WORDS = SCRATCH_WORDS - size_of(ToolState) // 8 - 1


@record
class _Scratch(Record):
    base: Annotated[Row[I64], BASE_WORDS]
    tools: ToolState


_as_scratch = overlay(_Scratch)
_setup_at = overlay(Setup)
_game_at = overlay(Game)


@kernel
def tool_state_of(mind: AgentState) -> ToolState:
    return _as_scratch(mind.scratch).tools


@kernel
def setup_of(mind: AgentState) -> Setup:
    return _setup_at(tool_state_of(mind).setup)


@kernel
def game_of(mind: AgentState) -> Game:
    return _game_at(tool_state_of(mind).game)


@kernel
def check_hex(setup: Setup, at: int) -> None:
    """Raise `ValueError` unless a user's number is a hex of the map."""
    if not 0 <= at < setup.board.hexes:
        raise ValueError("that is no hex of the map; a unit that is off it has the hex NOWHERE")


@kernel
def check_unit(setup: Setup, index: int) -> None:
    """Raise `ValueError` unless a user's number is a unit of the scenario."""
    if not 0 <= index < setup.unit_count:
        raise ValueError("that is not the number of a unit")
