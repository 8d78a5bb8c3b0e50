"""Plays games of practice, and adds up the gradients of actor and critic.

The method is actor-critic with generalised advantage estimation. A penalty on the divergence from
`tactical`'s prior keeps self-play from going round in circles, as in magnetic mirror descent.
"""

from typing import Annotated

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
from policies.learner.workspace import Choice, Trace, TraceStep, network_of, workspace_of
from simcore.constants.limits import MAX_LEVELS, MAX_SIDES
from simcore.jit import F64, I64, Record, Row, kernel, record
from simcore.jit.addresses import copy
from simcore.jit.lanes import bit_count, first_bit
from simcore.ogre.rules.hooks import uses
from simcore.ogre.rules.new_game import new_game
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.rules.turn import call_advance, judge
from simcore.ogre.state.codes import Step
from simcore.ogre.state.hooks import AddOn
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import HARMS, AgentState, Luck, SimState

ByOutcome = Annotated[Row[F64], OUTCOMES]
ByHead = Annotated[Row[F64], len(Head)]
Results = Annotated[Row[ByOutcome], MAX_LEVELS]

_GAME_COST = 3000  # in `work`, for each game
_ADD_ON_COST = 0.06  # the share that each optional rule in play adds to the cost of a decision
_DISGUISE_COST = 0.3  # and what is added where each decision needs a disguised copy of the position
_OPTION_BARRIER = 0.2  # the least share of the barrier for a choice of option, zone or route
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


@kernel
def add_choice_gradient(
    network: Network, choice: Choice, weight: float, lesson: Lesson, gradient: Network
) -> None:
    """Add the gradient of a choice's log chance, times `weight`, but for the position's layer."""
    weights = network.actor.heads[choice.head]
    head = gradient.actor.heads[choice.head]
    clear(lesson.scaled)
    add_scaled(choice.slopes, weight, lesson.scaled)
    barrier = lesson.choice_barrier
    if choice.head == Head.NUMBER:  # An option that is dropped early is never learned well.
        barrier = max(barrier, _OPTION_BARRIER * lesson.barrier)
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
def _is_decided(mind: AgentState, lesson: Lesson) -> bool:
    """Whether a learning side's critic has lost most of the doubt with which the game began."""
    if mind.workspace == 0 or workspace_of(mind).trace.step_count == 0:
        return False
    trace = workspace_of(mind).trace
    at_first = _doubt(network_of(mind), trace.steps[0].position, lesson)
    return _doubt(network_of(mind), workspace_of(mind).position, lesson) < lesson.decided * at_first


@kernel
def _play_game(setup: Setup, sim: SimState, lesson: Lesson) -> None:
    """Play a game and fill `ends`. Most that are decided stop early, with the critic's result."""
    game = sim.game
    may_stop = setup.team_count == 2 and lesson.games % _ONE_PLAYED_OUT != 0
    while game.step != Step.OVER:
        call_advance(sim.advance, setup, sim)
        if may_stop and game.step == Step.FIRE and _is_decided(sim.minds[game.side], lesson):
            for side in range(setup.side_count):
                is_other = is_enemy(setup, game.side, side)
                for outcome in range(OUTCOMES):
                    value = lesson.following[outcome]
                    lesson.ends[side][outcome] = 1 - value if is_other else value
            return
    level = judge(setup, sim)
    for side in range(setup.side_count):
        copy(lesson.results[side][level], lesson.ends[side])


@kernel
def _practise_game(setup: Setup, sim: SimState, lesson: Lesson, seed: int) -> None:
    new_game(setup, sim, seed, lesson.games)
    _play_game(setup, sim, lesson)
    lesson.games += 1
    lesson.work += _GAME_COST
    cost = 1 + _ADD_ON_COST * bit_count(setup.rules.add_ons)
    cost += _DISGUISE_COST * uses(setup, AddOn.DISGUISE)
    for side in range(setup.side_count):
        mind = sim.minds[side]
        result = lesson.ends[side]
        lesson.scores[side] += result[Outcome.SCORE]
        if mind.workspace == 0:
            continue
        workspace = workspace_of(mind)
        lesson.work += int(workspace.work * cost)
        workspace.work = 0
        trace = workspace.trace
        if trace.is_kept:
            lesson.side = side
            copy(mind.luck, lesson.later_luck)
            add_game_gradient(network_of(mind), trace, result, lesson, lesson.gradients[side])
        trace.step_count = 0
        trace.choice_count = 0


@kernel
def practise_games(
    setup: Setup, sim: SimState, lesson: Lesson, seed: int, games: int, work: int
) -> None:
    """Play until the lesson's games or its work reach these totals.

    Each game adds a gradient for every side that keeps a trace.
    """
    while lesson.games < games and lesson.work < work:
        _practise_game(setup, sim, lesson, seed)
