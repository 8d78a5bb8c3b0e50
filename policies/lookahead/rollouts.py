"""Plays a plan out on the spare frame."""

from policies.lookahead.determinize import determinize
from policies.lookahead.evaluation import level_value, position_value
from policies.lookahead.state import Plan, adopt_plan, clear_plan, rollout_state_of, search_of
from policies.lookahead.weights import search_weights, whole
from policies.tactical.core.blackboard import call_score_hooks
from simcore.constants.limits import MAX_SIDES, NOBODY
from simcore.core.dice import open_stream
from simcore.jit import kernel
from simcore.jit.addresses import copy
from simcore.ogre.rules.batch import call_advance, judge
from simcore.ogre.state.codes import PARTS, Step
from simcore.ogre.state.events import Event
from simcore.ogre.state.game import Game
from simcore.ogre.state.hooks import ScoreHook
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import INTENT_CELLS, AgentState, SimState

_MOST_TURNS = 1000
_FACES = 6
# The purposes of a sample's streams. The minds have those below, and the steps those above.
_GUESSING = MAX_SIDES


@kernel
def _lay_out(setup: Setup, game: Game, mind: AgentState, plan: Plan, sample: int) -> None:
    """In one sample every plan meets the same enemy, the same secrets and the same dice."""
    spare, search = rollout_state_of(mind), search_of(mind)
    copy(game, spare.game)
    spare.seed, spare.index = search.seed + 1, sample  # for the streams that open after set-up
    for side in range(setup.side_count):
        seat = spare.minds[side]
        open_stream(seat.stream, search.seed, sample, side)
        for k in range(INTENT_CELLS):
            seat.intent[k] = mind.intent[k] if side == mind.side else 0.0
    adopt_plan(spare.minds[mind.side], plan)
    if setup.rules.add_ons:
        open_stream(search.guessing, search.seed, sample, _GUESSING)
        determinize(setup, mind, spare, search.guessing)
        call_score_hooks(setup, game, mind, ScoreHook.GUESS, 0)


@kernel
def _repeat_first_roll(setup: Setup, spare: SimState) -> None:
    """Set-up is played from its start, where a die may already have picked who moves first."""
    if setup.first_side == NOBODY:
        spare.dice.forced_count = 1
        spare.dice.forced[0] = 1 + spare.game.first_side * (_FACES // setup.side_count)
        spare.game.sides[spare.game.first_side].events[Event.FIRST_MOVES] -= 1


@kernel
def _play_until(setup: Setup, mind: AgentState, sample: int, player_turn: int) -> None:
    """Each step has its own dice, so one roll more or less does not shift all that follow."""
    spare = rollout_state_of(mind)
    game = spare.game
    while game.step != Step.OVER and game.player_turn < player_turn:
        purpose = _GUESSING + 1 + game.player_turn * Step.OVER + game.step
        open_stream(spare.dice.stream, search_of(mind).seed, sample, purpose)
        spare.dice.forced_count = spare.dice.forced_used = 0
        if game.step == Step.SET_UP:
            _repeat_first_roll(setup, spare)
        call_advance(spare.advance, setup, spare)


@kernel
def signature(setup: Setup, game: Game, mind: AgentState, plan: Plan) -> int:
    """A hash of what a plan does in this turn. Many plans come to the same orders."""
    _lay_out(setup, game, mind, plan, 0)
    _play_until(setup, mind, 0, game.player_turn + 1)
    total, side = 0, setup.sides[mind.side]
    for number in range(side.first_detachment, side.end_detachment):
        total += rollout_state_of(mind).game.detachments[number].entry
    for index in range(setup.unit_count):
        unit = rollout_state_of(mind).game.units[index]
        state = unit.hex + 4099 * (unit.stock + 257 * (unit.status + 8 * unit.disabled))
        for part in range(PARTS if setup.kinds[unit.kind].is_multi_weapon else 0):
            state = (state * 31 + unit.armament.parts[part]) & 0xFFFFFFFF
        total = (total * 1_000_003 + 2 * state + unit.loaded) % 1_099_511_627_689
    return total


@kernel
def roll_out(setup: Setup, game: Game, mind: AgentState, plan: Plan, sample: int) -> float:
    """The outcome of one sample of a plan."""
    weights, spare = search_weights(mind), rollout_state_of(mind)
    horizon = whole(weights.horizon, 1, _MOST_TURNS)
    hold = whole(weights.hold, 1, horizon)
    _lay_out(setup, game, mind, plan, sample)
    _play_until(setup, mind, sample, game.player_turn + hold * setup.side_count)
    clear_plan(spare.minds[mind.side])
    _play_until(setup, mind, sample, game.player_turn + horizon * setup.side_count)
    level = judge(setup, spare)
    search_of(mind).winners |= 1 << (setup.winners[level] + 1)
    return level_value(setup, level, mind.side, weights) + position_value(
        setup, spare.game, mind.side, weights
    )
