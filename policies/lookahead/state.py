"""The records of a search, and how a mind takes up a plan."""

from typing import Annotated

from policies.tactical.core.stance import Intent
from simcore.core.dice import Stream
from simcore.jit import F64, I32, I64, Record, Row, kernel, overlay, record
from simcore.jit.addresses import at_address, copy
from simcore.ogre.state.sim_state import AgentState, RolloutState, SimState

MAX_PLANS = 64

# A plan sets the cells of an `Intent` that come before `withdraws`. The first of them scale
# `tactical`'s weights, and the rest make its counters lean in a direction.
FIRST_LEAN_CELL, PLAN_CELLS = (getattr(Intent, name).offset // 8 for name in ("east", "withdraws"))


@record
class Plan(Record):
    """One way to play a turn, and how its rollouts have gone."""

    cells: Annotated[Row[F64], PLAN_CELLS]
    stream: Stream
    position_hash: I64  # of the position that it leads to
    samples: I64  # how many rollouts it has had
    total: F64  # the sum of their values


@kernel
def adopt_plan(mind: AgentState, plan: Plan) -> None:
    """Give the mind a plan's intent and random stream."""
    copy(plan.stream, mind.stream)
    for k in range(PLAN_CELLS):
        mind.intent[k] = plan.cells[k]


@kernel
def clear_plan(mind: AgentState) -> None:
    """Let the mind play as `tactical` would by itself."""
    for k in range(PLAN_CELLS):
        mind.intent[k] = 0.0


@record
class Search(Record):
    """The search of one turn. It lies in the scratch memory of the `RolloutState`."""

    seed: I64  # of all the rollouts in this turn
    plan_stream: Stream  # draws the plans
    secret_stream: Stream  # samples the enemy's secrets
    count: I32  # of plans
    winners: I32  # a bit for each result that a rollout has had: a draw, then each side's win
    plans: Annotated[Row[Plan], MAX_PLANS]
    ranking: Annotated[Row[I32], MAX_PLANS]  # `tactical`'s own plan, then the rest from the best


_rollout_at, _as_search = at_address(RolloutState), overlay(Search)


@kernel
def rollout_state_of(mind: AgentState) -> SimState:
    """The `SimState` on which a mind plays its rollouts."""
    if mind.rollout == 0:
        raise ValueError("a Player that plans as lookahead does needs a `model`")
    return _rollout_at(mind.rollout).sim


@kernel
def search_of(mind: AgentState) -> Search:
    return _as_search(_rollout_at(mind.rollout).scratch)
