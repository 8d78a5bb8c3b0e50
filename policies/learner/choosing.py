"""Chooses among candidates by lot, from `tactical`'s prior and the network's correction."""

from policies.learner.network import (
    ROLE_GAIN,
    WIDTH,
    Head,
    add_product,
    add_scaled,
    clear,
    dot,
    position_layer,
    rectify,
)
from policies.learner.workspace import (
    MAX_CHOICES,
    MAX_STEPS,
    Candidates,
    network_of,
    network_state_of,
)
from simcore.core.agent import Agent
from simcore.core.dice import TICKETS, below
from simcore.jit import kernel
from simcore.jit.addresses import copy
from simcore.jit.lanes import (
    LANES,
    Reals,
    filled,
    highest,
    lanes_of,
    larger,
    pad,
    places,
    put_lanes,
    smaller,
    total,
    where,
)

_NEVER = -1e9  # the logit of a candidate that is ruled out
_SHARPNESS = 12.0  # how fast the logit falls with the gap to the best score
_WORST_OF_FEW = 3.0
FAVOURITE = 1.0  # what `tactical`'s own choice gets on top of its score
FORCED = -1.0
_NEGLIGIBLE = -12.0  # A candidate this far below the best logit has no chance.
_UNLIKELY = -3.5  # Nor has one this far below, unless the side is learning: it is likely a blunder.
_DECISION_COST = 20  # in `work`, where two candidates cost 1
_FIRING_COST = 45  # what listing the attacks adds


@kernel
def fill_priors(candidates: Candidates, best: float, scale: float, suggestion: int) -> None:
    """Give each candidate a logit by how far it scores below the best, in units of `scale`.

    It flattens out, so that practice can still find a candidate that `tactical` thinks very bad.
    Among few candidates it flattens sooner, since trying the bad ones then costs little.
    """
    worst = _WORST_OF_FEW + candidates.count / 2
    pad(candidates.scores, candidates.count, best)
    for k in range(0, candidates.count, LANES):
        gap = larger(0.0, best - lanes_of(candidates.scores, k))
        cost = smaller(_SHARPNESS * gap / (scale + gap * 0.5), worst)
        bonus = where(lanes_of(candidates.answers, k) == suggestion, FAVOURITE, 0.0)
        put_lanes(candidates.prior, k, bonus - cost)


@kernel
def clear_features(candidates: Candidates) -> None:
    """Set every feature of the listed candidates to zero."""
    for k in range(0, candidates.count, LANES):
        for feature in range(WIDTH):
            put_lanes(candidates.features[feature], k, filled(0.0))


@kernel
def _exponential(logits: Reals, least: float) -> Reals:
    """e to the power of logits from `least` to 0, and 0 for lower ones.

    A short series gives the 64th root, which is then squared six times.
    """
    part = larger(logits, least) * (1 / 64)
    power = 1.0 + part * (1.0 + part * (0.5 + part * (1 / 6)))
    for _ in range(6):
        power = power * power
    return where(logits > least, power, 0.0)


@kernel
def record_position(mind: Agent, is_new_step: bool) -> None:
    """Take the position's inputs as the setting of the choices that follow, and trace them."""
    state = network_state_of(mind)
    actor = network_of(mind).actor
    position_layer(state.position, actor.from_position, state.from_position)
    trace = state.trace
    if trace.is_kept and trace.step_count < MAX_STEPS:
        step = trace.steps[trace.step_count]
        trace.step_count += 1
        step.first_choice = trace.choice_count
        step.is_new_step = is_new_step
        copy(mind.luck, step.luck)
        copy(state.position, step.position)


@kernel
def _find_coefficients(mind: Agent, head: int) -> None:
    state = network_state_of(mind)
    actor = network_of(mind).actor
    weights = actor.heads[head]
    copy(state.from_position, state.hidden)
    add_product(state.subject, actor.from_subject, state.hidden)
    rectify(state.hidden)
    clear(state.coefficients)
    add_scaled(weights.bias, ROLE_GAIN, state.coefficients)
    add_scaled(weights.role_bias[state.role], ROLE_GAIN, state.coefficients)
    add_product(state.hidden, weights.from_hidden, state.coefficients)


@kernel
def find_chances(mind: Agent, head: int) -> float:
    """Fill the candidates' `chances` by a softmax, but for the division, and return their sum."""
    _find_coefficients(mind, head)
    state = network_state_of(mind)
    candidates = state.candidates
    coefficients = state.coefficients
    features = candidates.features
    best = filled(_NEVER)
    for k in range(0, candidates.count, LANES):
        even = mind.prior_weight * lanes_of(candidates.prior, k)
        odd = filled(0.0)
        for f in range(0, WIDTH, 2):
            even = even + coefficients[f] * lanes_of(features[f], k)
            odd = odd + coefficients[f + 1] * lanes_of(features[f + 1], k)
        logits = where(places(k) < candidates.count, even + odd, _NEVER)
        put_lanes(candidates.chances, k, logits)
        best = larger(best, logits)
    top = highest(best)
    least = _NEGLIGIBLE if state.trace.is_kept else _UNLIKELY
    sums = filled(0.0)
    for k in range(0, candidates.count, LANES):
        chances = _exponential(lanes_of(candidates.chances, k) - top, least)
        put_lanes(candidates.chances, k, chances)
        sums = sums + chances
    return float(total(sums))


@kernel
def record_choice(mind: Agent, head: int, chosen: int, whole: float, drawn: float) -> None:
    """Add a choice to the trace. Each slope is the chosen feature less its expected value.

    `drawn` is the chance with which it was really drawn, or FORCED.
    """
    state = network_state_of(mind)
    trace = state.trace
    if trace.choice_count == MAX_CHOICES or trace.step_count == MAX_STEPS:
        return
    candidates = state.candidates
    choice = trace.choices[trace.choice_count]
    trace.choice_count += 1
    choice.head = head
    choice.role = state.role
    copy(state.subject, choice.subject)
    copy(state.hidden, choice.hidden)
    share = 1 / whole
    choice.is_explored = drawn == FORCED
    choice.chance = candidates.chances[chosen] * share
    choice.importance = 1.0 if drawn == FORCED else choice.chance / drawn
    other = below(mind.stream, candidates.count)
    for f in range(WIDTH):
        feature = candidates.features[f]
        sums = filled(0.0)
        for k in range(0, candidates.count, LANES):
            sums = sums + lanes_of(candidates.chances, k) * lanes_of(feature, k)
        expected = total(sums) * share
        choice.slopes[f] = feature[chosen] - expected
        choice.other_slopes[f] = feature[other] - expected
    choice.correction = dot(choice.slopes, state.coefficients)


@kernel
def _draw(mind: Agent, whole: float, least: float) -> int:
    """Draw a candidate, as if none had less than `least`. `whole` is the sum of what they have."""
    candidates = network_state_of(mind).candidates
    ticket = whole * (below(mind.stream, TICKETS) + 0.5) / TICKETS
    chosen = 0
    for k in range(candidates.count):
        chance = max(least, candidates.chances[k])
        if chance > 0:
            chosen = k
        ticket -= chance
        if ticket <= 0:
            break
    return chosen


@kernel
def choose(mind: Agent, head: int) -> int:
    """The place of the candidate that is drawn. Their priors and features must be filled."""
    state = network_state_of(mind)
    candidates = state.candidates
    state.work += _DECISION_COST + candidates.count // 2 + _FIRING_COST * (head >= Head.TARGET)
    if candidates.count == 1:
        return 0
    whole = find_chances(mind, head)
    chosen = _draw(mind, whole, 0.0)
    if state.trace.is_kept:
        record_choice(mind, head, chosen, whole, candidates.chances[chosen] / whole)
    return chosen


@kernel
def choose_with_floor(mind: Agent, head: int) -> int:
    """Draw an option, a zone, a goal or the like. In practice, each one's chance has a floor.

    Play after a choice that starts badly must still be learned, by both sides.
    """
    state = network_state_of(mind)
    candidates = state.candidates
    if not state.trace.is_kept or candidates.count == 1:
        return choose(mind, head)
    state.work += _DECISION_COST + candidates.count // 2
    whole = find_chances(mind, head)
    least = whole * state.trace.evenness / candidates.count
    raised = 0.0
    for k in range(candidates.count):
        raised += max(least, candidates.chances[k])
    chosen = _draw(mind, raised, least)
    drawn = max(least, candidates.chances[chosen]) / raised
    record_choice(mind, head, chosen, whole, drawn)
    return chosen
