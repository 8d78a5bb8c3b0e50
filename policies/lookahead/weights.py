"""The weights of the search, which follow `tactical`'s. Their values are in weights.toml."""

import typing
from pathlib import Path

from policies.tactical.core.weights import Weights
from simcore.jit import F64, Record, kernel, overlay, record
from simcore.ogre.state.sim_state import AgentState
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
