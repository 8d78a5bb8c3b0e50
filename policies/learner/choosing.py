"""Chooses among candidates by lot, from `tactical`'s prior and the network's correction."""

import math

from policies.learner.network import (
    ROLE_GAIN,
    WIDTH,
    add_product,
    add_scaled,
    clear,
    dot,
    rectify,
)
from policies.learner.workspace import (
    MAX_CHOICES,
    MAX_STEPS,
    Candidates,
    network_of,
    workspace_of,
)
from simcore.core.dice import TICKETS, below
from simcore.jit import kernel
from simcore.jit.addresses import copy
from simcore.jit.lanes import (
    LANES,
    filled,
    highest,
    lanes_of,
    larger,
    pad,
    places,
    put_lanes,
    total,
    where,
)
from simcore.ogre.state.sim_state import AgentState

_NEVER = -1e9  # the logit of a candidate that is ruled out
_SHARPNESS = 12.0  # how fast the logit falls with the gap to the best score
_WORST_OF_FEW = 3.0
FAVOURITE = 1.0  # what `tactical`'s own choice gets on top of its score
_NEGLIGIBLE = -12.0  # A candidate this far below the best logit has no chance.
_DECISION_COST = 40  # in `work`, where each candidate costs 1


@kernel
def prior_for(gap: float, count: int) -> float:
    """The logit of one of `count` candidates that scores `gap` below the best. The mean gap is 1.

    It flattens out, so that practice can still find a candidate that `tactical` thinks very bad.
    Among few candidates it flattens sooner, since trying the bad ones then costs little.
    """
    return -min(_SHARPNESS * gap / (1 + gap / 2), _WORST_OF_FEW + count / 2)


@kernel
def clear_features(candidates: Candidates) -> None:
    """Set every feature of the listed candidates to zero."""
    for k in range(0, candidates.count, LANES):
        for feature in range(WIDTH):
            put_lanes(candidates.features[feature], k, filled(0.0))


@kernel
def _find_coefficients(mind: AgentState, head: int) -> None:
    workspace = workspace_of(mind)
    actor = network_of(mind).actor
    weights = actor.heads[head]
    copy(workspace.from_position, workspace.hidden)
    add_product(workspace.subject, actor.from_subject, workspace.hidden)
    rectify(workspace.hidden)
    clear(workspace.coefficients)
    add_scaled(weights.bias, ROLE_GAIN, workspace.coefficients)
    add_scaled(weights.role_bias[workspace.role], ROLE_GAIN, workspace.coefficients)
    add_product(workspace.hidden, weights.from_hidden, workspace.coefficients)


@kernel
def find_chances(mind: AgentState, head: int) -> float:
    """Fill the candidates' `chances` by a softmax, but for the division, and return their sum."""
    _find_coefficients(mind, head)
    workspace = workspace_of(mind)
    candidates = workspace.candidates
    coefficients = workspace.coefficients
    features = candidates.features
    best = filled(_NEVER)
    for k in range(0, candidates.count, LANES):
        even = lanes_of(candidates.prior, k)
        odd = filled(0.0)
        for f in range(0, WIDTH, 2):
            even = even + coefficients[f] * lanes_of(features[f], k)
            odd = odd + coefficients[f + 1] * lanes_of(features[f + 1], k)
        logits = where(places(k) < candidates.count, even + odd, _NEVER)
        put_lanes(candidates.chances, k, logits)
        best = larger(best, logits)
    top = highest(best)
    whole = 0.0
    for k in range(candidates.count):
        logit = candidates.chances[k] - top
        candidates.chances[k] = math.exp(logit) if logit > _NEGLIGIBLE else 0.0
        whole += candidates.chances[k]
    pad(candidates.chances, candidates.count, 0.0)
    return whole


@kernel
def record_choice(
    mind: AgentState, head: int, chosen: int, whole: float, is_explored: bool
) -> None:
    """Add a choice to the trace. Each slope is the chosen feature less its expected value."""
    workspace = workspace_of(mind)
    trace = workspace.trace
    if trace.choice_count == MAX_CHOICES or trace.step_count == MAX_STEPS:
        return
    candidates = workspace.candidates
    choice = trace.choices[trace.choice_count]
    trace.choice_count += 1
    choice.head = head
    choice.role = workspace.role
    copy(workspace.subject, choice.subject)
    copy(workspace.hidden, choice.hidden)
    share = 1 / whole
    choice.is_explored = is_explored
    choice.chance = candidates.chances[chosen] * share
    other = below(mind.stream, candidates.count)
    for f in range(WIDTH):
        feature = candidates.features[f]
        sums = filled(0.0)
        for k in range(0, candidates.count, LANES):
            sums = sums + lanes_of(candidates.chances, k) * lanes_of(feature, k)
        expected = total(sums) * share
        choice.slopes[f] = feature[chosen] - expected
        choice.other_slopes[f] = feature[other] - expected
    choice.correction = dot(choice.slopes, workspace.coefficients)


@kernel
def choose(mind: AgentState, head: int) -> int:
    """The place of the candidate that is drawn. Their priors and features must be filled."""
    workspace = workspace_of(mind)
    candidates = workspace.candidates
    workspace.work += _DECISION_COST + candidates.count
    if candidates.count == 1:
        return 0
    whole = find_chances(mind, head)
    ticket = whole * (below(mind.stream, TICKETS) + 0.5) / TICKETS
    chosen = 0
    while ticket > candidates.chances[chosen] and chosen < candidates.count - 1:
        ticket -= candidates.chances[chosen]
        chosen += 1
    if workspace.trace.is_kept:
        record_choice(mind, head, chosen, whole, False)
    return chosen
