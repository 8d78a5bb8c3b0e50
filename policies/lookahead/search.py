"""Finds the best plan by successive halving: the worse half drops out after each round."""

import numpy as np

from policies.lookahead.rollouts import roll_out, signature
from policies.lookahead.state import (
    _CELLS,
    _LEAN,
    MAX_PLANS,
    Plan,
    Search,
    adopt_plan,
    clear_plan,
    rollout_state_of,
    search_of,
)
from policies.lookahead.weights import search_weights, whole
from simcore.core.dice import Stream, below, mix, open_stream
from simcore.jit import kernel
from simcore.jit.addresses import copy
from simcore.ogre.state.codes import Step
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_GRAINS = 1 << 16
_SIZES = 4
_FARTHEST = 3.0


@kernel
def own_judgement(mind: AgentState, plan: Plan) -> None:
    """What `tactical` would do."""
    copy(mind.stream, plan.stream)
    for k in range(_CELLS):
        plan.cells[k] = 0.0


@kernel
def carry_on(mind: AgentState, plan: Plan) -> None:
    """The plan of the last turn."""
    copy(mind.stream, plan.stream)
    for k in range(_CELLS):
        plan.cells[k] = mind.intent[k]


@kernel
def _swing(chance: Stream) -> float:
    """Bell-shaped about 0, with a standard deviation of 1."""
    total = below(chance, _GRAINS) + below(chance, _GRAINS) + below(chance, _GRAINS)
    return 2 * total / _GRAINS - 3


@kernel
def redraw(mind: AgentState, chance: Stream, plan: Plan) -> None:
    """What `tactical` would do if its own choices by chance fell otherwise."""
    own_judgement(mind, plan)
    plan.stream.key = mix(chance.key + np.uint64(below(chance, 1 << 31)))


@kernel
def draw(mind: AgentState, chance: Stream, boldness: float, plan: Plan) -> None:
    """A lean, or a turn of about half of the dials, by much or by little. Half get a new stream.

    Where one of the two helps the other often does harm, so no plan has both.
    """
    weights, leans = search_weights(mind), below(chance, 2)
    boldness *= (1 + below(chance, _SIZES)) / _SIZES
    redraw(mind, chance, plan)
    if below(chance, 2):
        copy(mind.stream, plan.stream)
    for k in range(_LEAN if leans else 0, _CELLS if leans else _LEAN):
        reach = weights.lean if leans else weights.spread * below(chance, 2)
        plan.cells[k] = _swing(chance) * min(reach * boldness, _FARTHEST)


@kernel
def mirror(source: Plan, plan: Plan) -> None:
    """If one plan is worse than no plan, its opposite is likely to be better."""
    copy(source.stream, plan.stream)
    for k in range(_CELLS):
        plan.cells[k] = -source.cells[k]


_DRAWS = 4  # for each plan wanted
_MOST_ROLLOUTS = 10_000


@kernel
def _open(game: Game, mind: AgentState) -> None:
    """All its chance comes from the mind's stream, which it leaves as it was."""
    search = search_of(mind)
    seed = np.int64(mix(mind.stream.key + mind.stream.counter) >> np.uint64(2))
    search.seed, search.count, search.winners = int(seed) + game.player_turn, 0, 0
    open_stream(search.chance, search.seed, 0, 1 << 30)
    copy(mind.weights, rollout_state_of(mind).minds[mind.side].weights)


@kernel
def _enter(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Keep the next plan, unless it plays this turn as an earlier one does."""
    search = search_of(mind)
    plan = search.plans[search.count]
    plan.signature, plan.samples, plan.total = signature(setup, game, mind, plan), 0, 0.0
    for k in range(search.count):
        if search.plans[k].signature == plan.signature:
            return False
    search.order[search.count] = search.count
    search.count += 1
    return True


@kernel
def _gather(setup: Setup, game: Game, mind: AgentState, wanted: int) -> None:
    """Each plan that is nothing new makes the next one bolder."""
    search, boldness, mirrors = search_of(mind), 1.0, False
    for attempt in range(_DRAWS * wanted):
        if search.count == wanted:
            return
        plan = search.plans[search.count]
        if attempt == 0:
            own_judgement(mind, plan)
        elif game.step == Step.SET_UP:
            redraw(mind, search.chance, plan)
        elif attempt == 1:
            carry_on(mind, plan)
        elif mirrors:
            mirror(search.plans[search.count - 1], plan)
        else:
            draw(mind, search.chance, boldness, plan)
        is_new = _enter(setup, game, mind)
        mirrors = is_new and attempt > 1 and not mirrors
        boldness += (not is_new) / wanted


@kernel
def _sort(search: Search, alive: int) -> None:
    order = search.order
    for k in range(2, alive):
        slot, moved = k, order[k]
        while slot > 1 and search.plans[order[slot - 1]].total < search.plans[moved].total:
            order[slot], slot = order[slot - 1], slot - 1
        order[slot] = moved


@kernel
def _sample(setup: Setup, game: Game, mind: AgentState, plan: Plan, samples: int) -> None:
    """Bring a plan up to this many rollouts."""
    while plan.samples < samples:
        plan.total += roll_out(setup, game, mind, plan, plan.samples)
        plan.samples += 1


@kernel
def _race(setup: Setup, game: Game, mind: AgentState, rollouts: float, doubt: float) -> int:
    """The number of the plan to play. `tactical`'s own runs in every round."""
    search = search_of(mind)
    rounds, rivals, samples = 1, search.count - 1, 0
    while rivals >> rounds > 1:
        rounds += 1
    for _ in range(rounds):
        samples += whole(rollouts / rounds / (rivals + 1), 1, _MOST_ROLLOUTS)
        for k in range(rivals + 1):
            _sample(setup, game, mind, search.plans[search.order[k]], samples)
        _sort(search, rivals + 1)
        rivals //= 2
        if search.winners & (search.winners - 1) == 0:
            break  # every rollout had the same winner, so there is little to gain
    best = search.order[1]
    return best if search.plans[best].total - search.plans[0].total > doubt else 0


@kernel
def _is_won(setup: Setup, game: Game, mind: AgentState) -> bool:
    search, glance = search_of(mind), whole(search_weights(mind).glance, 1, _MOST_ROLLOUTS)
    own_judgement(mind, search.plans[0])
    for sample in range(glance):
        roll_out(setup, game, mind, search.plans[0], sample)
        if search.winners != 1 << (mind.side + 1):
            return False
    return True


@kernel
def choose_plan(setup: Setup, game: Game, mind: AgentState) -> None:
    """Leave the best plan in the mind's intent and stream.

    Each set-up is drawn as `tactical`'s own is, so that one gets no benefit of the doubt.
    """
    weights, search = search_weights(mind), search_of(mind)
    plans, rollouts, doubt = weights.plans, weights.rollouts, weights.doubt
    if game.step == Step.SET_UP:
        plans, rollouts, doubt = weights.set_ups, weights.set_up_rollouts, 0.0
    wanted = whole(plans, 1, MAX_PLANS)
    _open(game, mind)
    if wanted > 1 and not _is_won(setup, game, mind):
        _gather(setup, game, mind, wanted)
    if search.count > 1:
        adopt_plan(mind, search.plans[_race(setup, game, mind, rollouts, doubt)])
    else:
        clear_plan(mind)
