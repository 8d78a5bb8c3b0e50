"""Plays a plan out on the mind's `RolloutState`, and values the position that it reaches."""

from policies.learner.evaluation import expected
from policies.learner.network import Outcome
from policies.learner.observation import look_over
from policies.learner.workspace import memory_of
from policies.lookahead.determinize import determinize
from policies.lookahead.state import (
    Plan,
    SearchWeights,
    adopt_plan,
    as_count,
    clear_plan,
    rollout_state_of,
    search_of,
    search_weights,
)
from policies.tactical.core.blackboard import call_score_hooks
from simcore.constants.codes import Status
from simcore.constants.limits import MAX_SIDES, NOBODY
from simcore.core.dice import open_stream
from simcore.jit import kernel
from simcore.ogre.rules.groups import is_combat_unit
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.rules.turn import call_advance, judge
from simcore.ogre.rules.weapons import firepower
from simcore.ogre.state.board import TRAVEL_POINT
from simcore.ogre.state.codes import PARTS, Aim, Category, Step
from simcore.ogre.state.events import Event
from simcore.ogre.state.game import Game, Unit, copy_game
from simcore.ogre.state.hooks import ScoreHook
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import INTENT_CELLS, AgentState, SimState

_APPROACH = 12 * TRAVEL_POINT  # Coming near a target begins to count from this far off.


@kernel
def _game_score(setup: Setup, level: int, side: int) -> float:
    """A side's score at a victory level: 1 for a win, and a share of 1 for a draw."""
    rank = setup.sides[side].ranks[level]
    if rank == 0:
        return 1 / setup.team_count
    return 1.0 if rank > 0 else 0.0


@kernel
def _victory_margin(setup: Setup, level: int, side: int) -> int:
    """How many levels lie between this one and another result. It is negative for a loss."""
    winner = setup.winners[level]
    if winner == NOBODY:
        return 0
    between = setup.level_count
    for other in range(setup.level_count):
        if setup.winners[other] != winner:
            between = min(between, abs(other - level) - 1)
    return -between if is_enemy(setup, side, winner) else between


@kernel
def _share_lost(setup: Setup, unit: Unit) -> float:
    """The share of a unit that is lost. Half of an Ogre is its treads, and half its weapons."""
    if unit.status == Status.DESTROYED or unit.status == Status.CAPTURED:
        return 1.0
    if unit.category != Category.OGRE:
        return 0.0
    kind = setup.kinds[unit.kind]
    return 1 - (unit.stock / kind.treads + firepower(setup, unit) / max(1, kind.attack)) / 2


@kernel
def _share_of_force_lost(setup: Setup, game: Game, side: int) -> float:
    """The share of a side's force that is lost, by VP."""
    lost = 0.0
    for kind in range(setup.kind_count):
        lost += game.sides[side].recycled[kind] * setup.kinds[kind].vp
    force = lost
    for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
        unit = game.units[index]
        if is_combat_unit(setup, unit):
            vp = setup.kinds[unit.kind].vp
            lost += vp * _share_lost(setup, unit)
            force += vp
    return lost / force if force > 0 else 0.0


@kernel
def _progress(setup: Setup, game: Game, side: int) -> float:
    """A side's mean progress on its targets, from 0 to 1: half for nearness, half for damage."""
    total, targets = 0.0, 0
    for k in range(setup.sides[side].goal_count):
        goal = setup.sides[side].goals[k]
        if goal.aim == Aim.DESTROY:
            target = game.units[goal.subject]
            targets += 1
            near = max(0.0, 1 - game.sides[side].nearest[k] / _APPROACH)
            at_start = setup.pieces[goal.subject].stock
            damage = 1 - target.stock / at_start if at_start > 0 else 0.0
            total += 1.0 if target.status == Status.DESTROYED else (near + damage) / 2
    return total / max(1, targets)


@kernel
def position_value(setup: Setup, game: Game, side: int, weights: SearchWeights) -> float:
    """How far a side stands ahead of the mean of its enemies."""
    own, theirs, enemies = 0.0, 0.0, 0
    for other in range(setup.side_count):
        standing = weights.progress * _progress(setup, game, other)
        standing -= weights.material * _share_of_force_lost(setup, game, other)
        if other == side:
            own = standing
        elif is_enemy(setup, side, other):
            theirs += standing
            enemies += 1
    return own - theirs / max(1, enemies)


@kernel
def level_value(setup: Setup, level: int, side: int, weights: SearchWeights) -> float:
    """What a victory level is worth to a side."""
    return _game_score(setup, level, side) + weights.level * _victory_margin(setup, level, side)


_MOST_TURNS = 1000
_FACES = 6
# Each stream of a sample has a purpose: the minds have those below this, and the steps those above.
_SECRETS_PURPOSE = MAX_SIDES


@kernel
def _start_rollout(setup: Setup, game: Game, mind: AgentState, plan: Plan, sample: int) -> None:
    """Copy the position and sample its secrets.

    In one sample every plan meets the same enemy, the same secrets and the same dice.
    """
    rollout, search = rollout_state_of(mind), search_of(mind)
    copy_game(game, rollout.game, setup.unit_count)
    rollout.seed = search.seed + 1  # This and the index key the streams that open after set-up.
    rollout.index = sample
    for side in range(setup.side_count):
        model = rollout.minds[side]
        open_stream(model.stream, search.seed, sample, side)
        for k in range(INTENT_CELLS):
            model.intent[k] = mind.intent[k] if side == mind.side else 0.0
        model.practice = mind.practice
        memory_of(model).step_key = 0  # What it last looked over was in another rollout.
    adopt_plan(rollout.minds[mind.side], plan)
    if setup.rules.add_ons:
        open_stream(search.secret_stream, search.seed, sample, _SECRETS_PURPOSE)
        determinize(setup, mind, rollout, search.secret_stream)
        call_score_hooks(setup, game, mind, ScoreHook.GUESS, 0)


@kernel
def _repeat_first_roll(setup: Setup, rollout: SimState) -> None:
    """Force the die that picked who moves first, since set-up is played again from its start."""
    if setup.first_side == NOBODY:
        rollout.dice.forced_count = 1
        rollout.dice.forced[0] = 1 + rollout.game.first_side * (_FACES // setup.side_count)
        rollout.game.sides[rollout.game.first_side].events[Event.FIRST_MOVES] -= 1


@kernel
def _play_until(setup: Setup, mind: AgentState, sample: int, player_turn: int) -> None:
    """Play up to a player-turn. Each step has its own dice, so one more roll shifts no others."""
    rollout = rollout_state_of(mind)
    game = rollout.game
    while game.step != Step.OVER and game.player_turn < player_turn:
        purpose = _SECRETS_PURPOSE + 1 + game.player_turn * Step.OVER + game.step
        open_stream(rollout.dice.stream, search_of(mind).seed, sample, purpose)
        rollout.dice.forced_count = rollout.dice.forced_used = 0
        if game.step == Step.SET_UP:
            _repeat_first_roll(setup, rollout)
        call_advance(rollout.advance, setup, rollout)


@kernel
def position_hash(setup: Setup, game: Game, mind: AgentState, plan: Plan) -> int:
    """A hash of what a plan does in this turn. Many plans come to the same orders."""
    _start_rollout(setup, game, mind, plan, 0)
    _play_until(setup, mind, 0, game.player_turn + 1)
    after, side = rollout_state_of(mind).game, setup.sides[mind.side]
    total = 0
    for number in range(side.first_detachment, side.end_detachment):
        total += after.detachments[number].entry
    for index in range(setup.unit_count):
        unit = after.units[index]
        state = unit.hex + 4099 * (unit.stock + 257 * (unit.status + 8 * unit.disabled))
        if setup.kinds[unit.kind].is_multi_weapon:
            for part in range(PARTS):
                state = (state * 31 + unit.armament.parts[part]) & 0xFFFFFFFF
        total = (total * 1_000_003 + 2 * state + unit.loaded) % 1_099_511_627_689
    return total


@kernel
def learned_value(setup: Setup, game: Game, mind: AgentState) -> float:
    """The side's chance of winning, as its movement step begins."""
    memory_of(mind).is_stale = True
    look_over(setup, game, mind)
    return expected(mind, Outcome.SCORE)


@kernel
def _roll_out_to_depth(
    setup: Setup, game: Game, mind: AgentState, plan: Plan, sample: int
) -> float:
    """The value of one sample of a plan, by the critic where it stops."""
    rollout = rollout_state_of(mind)
    model = rollout.minds[mind.side]
    depth = as_count(search_weights(mind).depth, 1, _MOST_TURNS)
    _start_rollout(setup, game, mind, plan, sample)
    _play_until(setup, mind, sample, game.player_turn + 1)
    clear_plan(model)
    _play_until(setup, mind, sample, game.player_turn + depth * setup.side_count)
    while rollout.game.step != Step.OVER and rollout.game.side != mind.side:
        _play_until(setup, mind, sample, rollout.game.player_turn + 1)
    if rollout.game.step == Step.RECOVERY:
        call_advance(rollout.advance, setup, rollout)
    if rollout.game.step == Step.OVER:
        return _game_score(setup, judge(setup, rollout), mind.side)
    return learned_value(setup, rollout.game, model)


@kernel
def roll_out(setup: Setup, game: Game, mind: AgentState, plan: Plan, sample: int) -> float:
    """The value of one sample of a plan."""
    if mind.overrule != 0:
        return _roll_out_to_depth(setup, game, mind, plan, sample)
    weights, rollout = search_weights(mind), rollout_state_of(mind)
    horizon = as_count(weights.horizon, 1, _MOST_TURNS)
    hold = as_count(weights.hold, 1, horizon)
    _start_rollout(setup, game, mind, plan, sample)
    _play_until(setup, mind, sample, game.player_turn + hold * setup.side_count)
    clear_plan(rollout.minds[mind.side])
    _play_until(setup, mind, sample, game.player_turn + horizon * setup.side_count)
    level = judge(setup, rollout)
    search_of(mind).winners |= 1 << (setup.winners[level] + 1)
    value = level_value(setup, level, mind.side, weights)
    return value + position_value(setup, rollout.game, mind.side, weights)
