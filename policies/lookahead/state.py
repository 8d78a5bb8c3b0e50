"""TODO."""

from typing import Annotated

from policies.tactical.core.stance import Intent
from simcore.core.dice import Stream
from simcore.jit import F64, I32, I64, Record, Row, kernel, overlay, record
from simcore.jit.addresses import at_address, copy
from simcore.ogre.state.sim_state import AgentState, RolloutState, SimState

# A plan sets the cells of an `Intent` that come before `withdraws`: its dials, then its lean.
_LEAN, _CELLS = (getattr(Intent, name).offset // 8 for name in ("east", "withdraws"))


@record
class Plan(Record):
    cells: Annotated[Row[F64], _CELLS]
    stream: Stream
    signature: I64  # of the position that it leads to
    samples: I64
    total: F64  # of their outcomes


@kernel
def adopt_plan(mind: AgentState, plan: Plan) -> None:
    copy(plan.stream, mind.stream)
    for k in range(_CELLS):
        mind.intent[k] = plan.cells[k]


@kernel
def clear_plan(mind: AgentState) -> None:
    for k in range(_CELLS):
        mind.intent[k] = 0.0


MAX_PLANS = 64


@record
class Search(Record):
    seed: I64  # of all its rollouts in this turn
    chance: Stream  # draws the plans
    guessing: Stream
    count: I32
    winners: I32  # a bit for each result that a rollout has had: a draw, then each side's win
    plans: Annotated[Row[Plan], MAX_PLANS]
    order: Annotated[Row[I32], MAX_PLANS]  # `tactical`'s own plan, then the rest from the best


_spare_at, _as_search = at_address(RolloutState), overlay(Search)


@kernel
def rollout_state_of(mind: AgentState) -> SimState:
    if mind.rollout == 0:
        raise ValueError("a Player that plans as lookahead does needs a `model`")
    return _spare_at(mind.rollout).frame


@kernel
def search_of(mind: AgentState) -> Search:
    return _as_search(_spare_at(mind.rollout).scratch)
