"""Adds up the gradients of actor and critic over games of practice, under any rule set.

The method is actor-critic with generalised advantage estimation. A penalty on the divergence from
`tactical`'s prior keeps self-play from going round in circles, as in magnetic mirror descent.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from policies.learner.network import (
    OUTCOMES,
    POSITION_INPUTS,
    ROLE_GAIN,
    WIDTH,
    Head,
    LuckWorth,
    Network,
    Outcome,
    PositionInputs,
    Vector,
    add_outer,
    add_scaled,
    clear,
    dot,
    nonzero_bits,
    position_layer,
    predict,
    rectify,
)
from policies.learner.workspace import Choice, Trace, TraceStep, network_of, network_state_of
from simcore.constants.codes import HARMS
from simcore.constants.limits import MAX_LEVELS, MAX_SIDES
from simcore.core.agent import Agent, Luck
from simcore.core.engine import Learning
from simcore.jit import F64, I64, Record, Row, kernel, record
from simcore.jit.addresses import copy
from simcore.jit.lanes import first_bit

ByOutcome = Annotated[Row[F64], OUTCOMES]
ByHead = Annotated[Row[F64], len(Head)]
Results = Annotated[Row[ByOutcome], MAX_LEVELS]

_RARE = 0.002  # a chance that exploring does not push lower
_ONE_PLAYED_OUT = 4  # of so many games, however decided, so that the end is learned too
_RESULT_SHARE = 0.3  # of the critic's target that is the final result; the rest is bootstrapped


@record
class Lesson(Record):
    """The settings for a run of practice games, and the gradients that they give."""

    gradients: Annotated[Row[Network], MAX_SIDES]
    decay: F64  # lambda, for each step of a turn
    outcome_weights: ByOutcome  # in the reward
    penalties: ByHead  # in reward, for each nat of divergence
    barrier: F64  # the reward for the mean log chance of all answers, in a game of one choice
    least_barriers: ByHead  # the share of that which a choice keeps in a game of many
    results: Annotated[Row[Results], MAX_SIDES]  # by side, victory level and `Outcome`
    decided: F64  # the share of the first doubt below which a game may be stopped
    games: I64  # so far, which is also the number of the next
    work: I64
    scores: Annotated[Row[F64], MAX_SIDES]
    squares: Annotated[Row[ByHead], MAX_SIDES]  # the sum of the choices' squared advantages
    # Scratch.
    ends: Annotated[Row[ByOutcome], MAX_SIDES]  # how the game came out for each side
    side: I64
    choice_barrier: F64
    advantages: ByOutcome
    returns: ByOutcome  # the result, less the worth of all the luck since
    following: ByOutcome  # the prediction at the next position
    later_luck: Luck  # the running total there
    luck: Luck  # since this position
    hidden: Vector
    slopes: Vector
    position_slopes: Vector
    scaled: Vector


@dataclass(frozen=True)
class SelfPlay(Learning):
    """How one rule set's learner practises.

    `practise_games(setup, frame, lesson, seed, games, work)` is a kernel that plays until the
    lesson's games or its work reach those totals. The next three fields are those of `Lesson`.
    Without a `starting_network`, each practice starts from a random one.
    """

    practise_games: Callable[..., None]
    decay: float
    penalties: tuple[float, ...]
    least_barriers: tuple[float, ...]
    starting_network: Callable[[], NDArray[np.float64]] | None = None


@kernel
def add_choice_gradient(
    network: Network, choice: Choice, weight: float, lesson: Lesson, gradient: Network
) -> None:
    """Add the gradient of a choice's log chance, times `weight`, but for the position's layer."""
    weights = network.actor.heads[choice.head]
    head = gradient.actor.heads[choice.head]
    clear(lesson.scaled)
    add_scaled(choice.slopes, weight, lesson.scaled)
    barrier = max(lesson.choice_barrier, lesson.least_barriers[choice.head] * lesson.barrier)
    add_scaled(choice.other_slopes, barrier, lesson.scaled)
    add_scaled(lesson.scaled, ROLE_GAIN, head.bias)
    add_scaled(lesson.scaled, ROLE_GAIN, head.role_bias[choice.role])
    add_outer(choice.hidden, lesson.scaled, head.from_hidden)
    clear(lesson.slopes)
    active = nonzero_bits(choice.hidden)
    while active != 0:
        k = first_bit(active)
        active &= active - 1
        lesson.slopes[k] = dot(weights.from_hidden[k], lesson.scaled)
    add_outer(choice.subject, lesson.slopes, gradient.actor.from_subject)
    add_scaled(lesson.slopes, 1.0, lesson.position_slopes)


@kernel
def _worth_of_luck(weights: LuckWorth, lesson: Lesson) -> float:
    """How far the luck between two positions moves a logit."""
    worth = 0.0
    for harm in range(2 * HARMS):
        if lesson.luck[harm] != 0:
            each = ROLE_GAIN * weights.bias[harm] + dot(weights.from_hidden[harm], lesson.hidden)
            worth += lesson.luck[harm] * each
    return worth


@kernel
def _add_luck_gradient(lesson: Lesson, error: float, gradient: LuckWorth) -> None:
    for harm in range(2 * HARMS):
        if lesson.luck[harm] != 0:
            gradient.bias[harm] += ROLE_GAIN * error * lesson.luck[harm]
            add_scaled(lesson.hidden, error * lesson.luck[harm], gradient.from_hidden[harm])


@kernel
def _add_critic_gradient(
    network: Network,
    step: TraceStep,
    decay: float,
    lesson: Lesson,
    gradient: Network,
) -> float:
    """Move the advantages back to a position, add the critic's gradient, and return their blend."""
    critic = network.critic
    position_layer(step.position, critic.from_position, lesson.hidden)
    rectify(lesson.hidden)
    clear(lesson.slopes)
    for harm in range(2 * HARMS):
        lesson.luck[harm] = lesson.later_luck[harm] - step.luck[harm]
    copy(step.luck, lesson.later_luck)
    blend = 0.0
    for outcome in range(OUTCOMES):
        value = predict(critic, step.position, lesson.hidden, outcome)
        sway = value * (1 - value)  # Luck matters least in a game that is nearly decided.
        luck = sway * _worth_of_luck(critic.luck_worth[outcome], lesson)
        advantage = lesson.following[outcome] - value - luck + decay * lesson.advantages[outcome]
        _add_luck_gradient(lesson, sway * advantage, gradient.critic.luck_worth[outcome])
        lesson.returns[outcome] -= luck
        lesson.advantages[outcome] = advantage
        lesson.following[outcome] = value
        blend += lesson.outcome_weights[outcome] * advantage
        error = advantage + _RESULT_SHARE * (lesson.returns[outcome] - value - advantage)
        add_scaled(lesson.hidden, error, gradient.critic.from_hidden[outcome])
        add_scaled(critic.from_hidden[outcome], error, lesson.slopes)
        for part in range(POSITION_INPUTS // WIDTH):
            add_scaled(step.position[part], error, gradient.critic.direct[outcome][part])
    for k in range(WIDTH):
        lesson.slopes[k] *= lesson.hidden[k] > 0
    for part in range(POSITION_INPUTS // WIDTH):
        add_outer(step.position[part], lesson.slopes, gradient.critic.from_position[part])
    return blend


@kernel
def add_game_gradient(
    network: Network, trace: Trace, result: ByOutcome, lesson: Lesson, gradient: Network
) -> None:
    """Add the gradient of one side's game, working back from its result."""
    for outcome in range(OUTCOMES):
        lesson.following[outcome] = lesson.returns[outcome] = result[outcome]
        lesson.advantages[outcome] = 0.0
    # With few choices, self-play swings between extremes. With many, stray answers cost more.
    lesson.choice_barrier = lesson.barrier / max(1, trace.choice_count) ** 1.75
    end = trace.choice_count
    decay = 1.0
    for number in range(trace.step_count - 1, -1, -1):
        step = trace.steps[number]
        advantage = _add_critic_gradient(network, step, decay, lesson, gradient)
        clear(lesson.position_slopes)
        for k in range(step.first_choice, end):
            choice = trace.choices[k]
            weight = advantage - lesson.penalties[choice.head] * choice.correction
            weight *= choice.importance
            if weight < 0 and choice.is_explored:
                weight *= min(1.0, choice.chance / _RARE)
            add_choice_gradient(network, choice, weight, lesson, gradient)
            lesson.squares[lesson.side][choice.head] += weight * weight
        for part in range(POSITION_INPUTS // WIDTH):
            from_position = gradient.actor.from_position[part]
            add_outer(step.position[part], lesson.position_slopes, from_position)
        end = step.first_choice
        decay = lesson.decay if step.is_new_step else 1.0


@kernel
def _doubt(network: Network, position: PositionInputs, lesson: Lesson) -> float:
    """The variance of a game's score from a position. It leaves the predictions in `following`."""
    position_layer(position, network.critic.from_position, lesson.hidden)
    rectify(lesson.hidden)
    for outcome in range(OUTCOMES):
        lesson.following[outcome] = predict(network.critic, position, lesson.hidden, outcome)
    return lesson.following[Outcome.SCORE] * (1 - lesson.following[Outcome.SCORE])


@kernel
def may_stop_early(lesson: Lesson) -> bool:
    """Whether the game in hand is one of those that stop once they are decided."""
    return lesson.games % _ONE_PLAYED_OUT != 0


@kernel
def is_decided(mind: Agent, lesson: Lesson) -> bool:
    """Whether a learning side's critic has lost most of the doubt with which the game began."""
    if mind.workspace == 0 or network_state_of(mind).trace.step_count == 0:
        return False
    state = network_state_of(mind)
    at_first = _doubt(network_of(mind), state.trace.steps[0].position, lesson)
    return _doubt(network_of(mind), state.position, lesson) < lesson.decided * at_first


@kernel
def end_as_predicted(lesson: Lesson, side: int, is_enemy: bool) -> None:
    """Fill a side's `ends` from the critic that found the game decided, or from its opposite."""
    for outcome in range(OUTCOMES):
        value = lesson.following[outcome]
        lesson.ends[side][outcome] = 1 - value if is_enemy else value


@kernel
def learn_from_game(mind: Agent, lesson: Lesson, cost: float) -> None:
    """Add a side's score, its work times `cost`, and its gradient if it keeps a trace."""
    result = lesson.ends[mind.side]
    lesson.scores[mind.side] += result[Outcome.SCORE]
    if mind.workspace == 0:
        return
    state = network_state_of(mind)
    lesson.work += int(state.work * cost)
    state.work = 0
    trace = state.trace
    if trace.is_kept:
        lesson.side = mind.side
        copy(mind.luck, lesson.later_luck)
        add_game_gradient(network_of(mind), trace, result, lesson, lesson.gradients[mind.side])
    trace.step_count = 0
    trace.choice_count = 0
