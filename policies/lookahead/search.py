"""The `lookahead` player, which is `learner` with a search before its set-up and its moves."""

import dataclasses

import numpy as np

from policies.learner.player import LEARNER
from policies.lookahead.determinize import sample_projects
from policies.lookahead.rollouts import learned_value, position_hash, roll_out
from policies.lookahead.state import (
    FIRST_LEAN_CELL,
    MAX_PLANS,
    PLAN_CELLS,
    Plan,
    Search,
    adopt_plan,
    as_count,
    clear_plan,
    load_weights,
    rollout_state_of,
    search_of,
    search_weights,
)
from policies.tactical.player import TACTICAL
from simcore.constants.limits import NOWHERE
from simcore.core.dice import Stream, below, mix, open_stream
from simcore.jit import kernel
from simcore.jit.addresses import copy
from simcore.ogre.rules.decisions import call_orders, call_plan
from simcore.ogre.rules.groups import is_counter
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.state.codes import Step
from simcore.ogre.state.game import Game
from simcore.ogre.state.hooks import AddOn
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_UNIFORM_STEPS = 1 << 16
_SCALES = 4  # how many sizes of change a random plan picks from
_LARGEST_DEVIATION = 3.0
_ATTEMPTS_PER_PLAN = 4
_MOST_ROLLOUTS = 10_000
_PLAN_PURPOSE = 1 << 30  # It keys the stream of plans apart from those of any rollout.


@kernel
def _write_default_plan(mind: AgentState, plan: Plan) -> None:
    """Write what `tactical` would do by itself."""
    copy(mind.stream, plan.stream)
    for k in range(PLAN_CELLS):
        plan.cells[k] = 0.0


@kernel
def _write_last_plan(mind: AgentState, plan: Plan) -> None:
    """Write the plan of the last turn."""
    copy(mind.stream, plan.stream)
    for k in range(PLAN_CELLS):
        plan.cells[k] = mind.intent[k]


@kernel
def _roughly_normal(stream: Stream) -> float:
    """The sum of three uniform draws, scaled to a mean of 0 and a standard deviation of 1."""
    total = 0
    for _ in range(3):
        total += below(stream, _UNIFORM_STEPS)
    return 2 * total / _UNIFORM_STEPS - 3


@kernel
def _write_reseeded_plan(mind: AgentState, stream: Stream, plan: Plan) -> None:
    """Write what `tactical` would do if its own choices by chance fell otherwise."""
    _write_default_plan(mind, plan)
    plan.stream.key = mix(stream.key + np.uint64(below(stream, 1 << 31)))


@kernel
def _write_random_plan(mind: AgentState, stream: Stream, scale: float, plan: Plan) -> None:
    """Write a lean, or a change to about half of the weights. Half of all plans are reseeded.

    Where a lean helps, a change of weights often does harm, so no plan has both.
    """
    weights = search_weights(mind)
    is_lean = below(stream, 2) == 1
    scale *= (1 + below(stream, _SCALES)) / _SCALES
    _write_reseeded_plan(mind, stream, plan)
    if below(stream, 2) == 1:
        copy(mind.stream, plan.stream)
    if is_lean:
        for k in range(FIRST_LEAN_CELL, PLAN_CELLS):
            plan.cells[k] = _roughly_normal(stream) * min(weights.lean * scale, _LARGEST_DEVIATION)
    else:
        for k in range(FIRST_LEAN_CELL):
            spread = weights.spread if below(stream, 2) == 1 else 0.0
            plan.cells[k] = _roughly_normal(stream) * min(spread * scale, _LARGEST_DEVIATION)


@kernel
def _write_opposite_plan(source: Plan, plan: Plan) -> None:
    """Write a plan's opposite, which is likely to be good if the plan is bad."""
    copy(source.stream, plan.stream)
    for k in range(PLAN_CELLS):
        plan.cells[k] = -source.cells[k]


@kernel
def _start_search(game: Game, mind: AgentState) -> None:
    """Seed the search from the mind's stream, which is left as it was."""
    search = search_of(mind)
    seed = np.int64(mix(mind.stream.key + mind.stream.counter) >> np.uint64(2))
    search.seed = int(seed) + game.player_turn
    search.count = 0
    search.winners = 0
    open_stream(search.plan_stream, search.seed, 0, _PLAN_PURPOSE)
    copy(mind.weights, rollout_state_of(mind).minds[mind.side].weights)


@kernel
def _add_if_new(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Keep the next plan, unless it plays this turn as an earlier one does."""
    search = search_of(mind)
    plan = search.plans[search.count]
    plan.position_hash = position_hash(setup, game, mind, plan)
    plan.samples = 0
    plan.total = 0.0
    for k in range(search.count):
        if search.plans[k].position_hash == plan.position_hash:
            return False
    search.ranking[search.count] = search.count
    search.count += 1
    return True


@kernel
def _generate_plans(setup: Setup, game: Game, mind: AgentState, wanted: int) -> None:
    """List up to so many distinct plans. Each one that is nothing new widens the later draws."""
    search = search_of(mind)
    scale = 1.0
    tries_opposite = False
    for attempt in range(_ATTEMPTS_PER_PLAN * wanted):
        if search.count == wanted:
            return
        plan = search.plans[search.count]
        if attempt == 0:
            _write_default_plan(mind, plan)
        elif game.step == Step.SET_UP:
            _write_reseeded_plan(mind, search.plan_stream, plan)
        elif attempt == 1:
            _write_last_plan(mind, plan)
        elif tries_opposite:
            _write_opposite_plan(search.plans[search.count - 1], plan)
        else:
            _write_random_plan(mind, search.plan_stream, scale, plan)
        is_new = _add_if_new(setup, game, mind)
        tries_opposite = is_new and attempt > 1 and not tries_opposite
        if not is_new:
            scale += 1 / wanted


@kernel
def _rank_plans(search: Search, count: int) -> None:
    """Sort so many places of the ranking, best first. The default plan keeps the first place."""
    ranking = search.ranking
    for k in range(2, count):
        slot, moved = k, ranking[k]
        while slot > 1 and search.plans[ranking[slot - 1]].total < search.plans[moved].total:
            ranking[slot] = ranking[slot - 1]
            slot -= 1
        ranking[slot] = moved


@kernel
def _roll_out_up_to(setup: Setup, game: Game, mind: AgentState, plan: Plan, samples: int) -> None:
    """Bring a plan up to this many rollouts."""
    while plan.samples < samples:
        plan.total += roll_out(setup, game, mind, plan, plan.samples)
        plan.samples += 1


@kernel
def _successive_halving(
    setup: Setup, game: Game, mind: AgentState, rollouts: float, doubt: float
) -> int:
    """The number of the plan to play. The default plan is in every round."""
    search = search_of(mind)
    rivals = search.count - 1
    rounds = 1
    while rivals >> rounds > 1:
        rounds += 1
    samples = 0
    for _ in range(rounds):
        samples += as_count(rollouts / rounds / (rivals + 1), 1, _MOST_ROLLOUTS)
        for k in range(rivals + 1):
            _roll_out_up_to(setup, game, mind, search.plans[search.ranking[k]], samples)
        _rank_plans(search, rivals + 1)
        rivals //= 2
        if search.winners != 0 and search.winners & (search.winners - 1) == 0:
            break  # Every rollout had the same winner, so there is little to gain.
    best = search.ranking[1]
    return best if search.plans[best].total - search.plans[0].total > doubt else 0


@kernel
def _always_wins(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Whether the default plan wins its first few rollouts, so that no search is needed."""
    search = search_of(mind)
    glance = as_count(search_weights(mind).glance, 1, _MOST_ROLLOUTS)
    _write_default_plan(mind, search.plans[0])
    for sample in range(glance):
        roll_out(setup, game, mind, search.plans[0], sample)
        if search.winners != 1 << (mind.side + 1):
            return False
    return True


@kernel
def _is_decided(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Whether the game is so nearly settled that no search is needed."""
    if mind.overrule == 0:
        return _always_wins(setup, game, mind)
    if game.step == Step.SET_UP:
        return False
    chance = learned_value(setup, game, mind)
    return min(chance, 1 - chance) < search_weights(mind).decided


@kernel
def choose_plan(setup: Setup, game: Game, mind: AgentState) -> None:
    """Leave the best plan in the mind's intent and stream.

    Each set-up is drawn as `tactical`'s own is, so that one gets no benefit of the doubt.
    """
    weights, search = search_weights(mind), search_of(mind)
    plans, rollouts, doubt = weights.plans, weights.rollouts, weights.doubt
    if game.step == Step.SET_UP:
        plans, rollouts, doubt = weights.set_ups, weights.set_up_rollouts, 0.0
    if mind.overrule != 0:
        rollouts *= weights.effort
        doubt *= weights.effort
    wanted = as_count(plans, 1, MAX_PLANS)
    _start_search(game, mind)
    if wanted > 1 and not _is_decided(setup, game, mind):
        _generate_plans(setup, game, mind, wanted)
    if search.count > 1:
        adopt_plan(mind, search.plans[_successive_halving(setup, game, mind, rollouts, doubt)])
    else:
        clear_plan(mind)


@kernel
def _has_begun_moving(setup: Setup, game: Game, side: int) -> bool:
    """Whether a unit has moved in this step, so that no rollout can start from here.

    A side is asked to plan again in mid-step if a unit can still enter.
    """
    for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
        if game.units[index].pace.started:
            return True
    return False


@kernel
def _is_in_contact(setup: Setup, game: Game, side: int, hexes: float) -> bool:
    """Whether a counter has yet to enter, or has an enemy this near."""
    for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
        if not is_counter(game, index):
            continue
        at = game.units[index].hex
        if at == NOWHERE:
            return True
        for other in range(setup.unit_count):
            enemy = game.units[other]
            if enemy.hex != NOWHERE and is_enemy(setup, side, enemy.side):
                if setup.board.distance[at][enemy.hex] <= hexes:
                    return True
    return False


@kernel
def plan(setup: Setup, game: Game, mind: AgentState) -> None:
    """Search at the start of a turn, and then plan the step as `tactical` does."""
    model = rollout_state_of(mind).minds[mind.side]
    if game.step == Step.MOVEMENT and not _has_begun_moving(setup, game, mind.side):
        if _is_in_contact(setup, game, mind.side, search_weights(mind).contact):
            choose_plan(setup, game, mind)
        else:
            clear_plan(mind)
    call_plan(model.decisions.plan, setup, game, mind)


@kernel
def muster(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Muster as `tactical` does, and then search for the stream from which to draw the set-up.

    A side in several detachments sets up with no search.
    """
    if call_orders(rollout_state_of(mind).minds[mind.side].decisions.muster, setup, game, mind):
        return True
    side = setup.sides[mind.side]
    is_whole = side.end_detachment - side.first_detachment == 1
    if is_whole and side.entry_count != 1 and not setup.detachments[game.mustering].is_late:
        choose_plan(setup, game, mind)
    return False


LOOKAHEAD = dataclasses.replace(
    TACTICAL,
    name="lookahead",
    decisions={**TACTICAL.decisions, "muster": muster, "plan": plan},
    weights={**TACTICAL.weights, **load_weights()},
    hooks={
        **TACTICAL.hooks,
        AddOn.FACTORIES: {**TACTICAL.hooks[AddOn.FACTORIES], "guess": sample_projects},
    },
    replan=TACTICAL.decisions["plan"],
    model=TACTICAL,
    learning=LEARNER.learning,
)
