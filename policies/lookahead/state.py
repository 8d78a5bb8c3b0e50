"""The weights and records of a search, and how a mind takes up a plan."""

import typing
from pathlib import Path
from typing import Annotated

from policies.tactical.core.stance import Intent
from policies.tactical.core.weights import Weights
from simcore.core.dice import Stream
from simcore.jit import F64, I32, I64, Record, Row, kernel, overlay, record
from simcore.jit.addresses import at_address, copy
from simcore.ogre.state.sim_state import AgentState, RolloutState, SimState
from simcore.scenario.files.reading import read_toml


@record
class SearchWeights(Record):
    """The weights that are named `lookahead.NAME`."""

    plans: F64  # how many are compared in a turn, `tactical`'s own among them
    rollouts: F64  # in a turn, shared among those plans
    set_ups: F64  # how many set-ups, or choices of an entry zone, are compared
    set_up_rollouts: F64  # shared among those set-ups
    glance: F64  # if `tactical`'s own plan wins so many rollouts running, no other is tried
    spread: F64  # how far a plan changes a weight, in doublings
    lean: F64  # how far a plan leans in a direction
    hold: F64  # the turns for which a rollout keeps to the plan
    horizon: F64  # the turns after which a rollout is judged as it stands
    # Once it has practised:
    depth: F64  # the turns after which a rollout stops, and takes the learned chance of winning
    effort: F64  # multiplies the numbers of rollouts, and `doubt`
    decided: F64  # it does not search if that chance is now within so much of 0 or 1
    # Either way:
    contact: F64  # it searches only with an enemy within so many hexes, or on entering
    # The value of a rollout, in which a win is 1:
    level: F64  # each victory level beyond the first
    material: F64  # the share of the enemy's force that is lost, less that of its own
    progress: F64  # how far each side has come toward destroying its targets
    # The choice of a plan:
    doubt: F64  # by how much a plan must beat `tactical`'s own, over all their rollouts


@record
class _AllWeights(Record):
    tactical: Weights
    search: SearchWeights


_as_weights = overlay(_AllWeights)


@kernel
def search_weights(mind: AgentState) -> SearchWeights:
    """The search's weights, which lie after `tactical`'s in the mind."""
    return _as_weights(mind.weights).search


@kernel
def as_count(weight: float, least: int, most: int) -> int:
    """A weight that counts something, rounded and kept within bounds."""
    return int(min(max(weight + 0.5, least), most))


def load_weights() -> dict[str, float]:
    """The shipped weights, in the order of the record's fields."""
    file = read_toml(Path(__file__).with_name("weights.toml"))
    return {f"lookahead.{name}": float(file[name]) for name in typing.get_type_hints(SearchWeights)}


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
