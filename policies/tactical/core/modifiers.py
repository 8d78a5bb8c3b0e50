"""How cautious and how hasty the side is in this step, given its situation and the clock."""

import math

import numpy as np

from policies.features.objective import Posture
from policies.features.situation import Situation, read_clock, read_forces
from policies.features.travel import turns_to_goal
from policies.tactical.core.blackboard import blackboard_of, objective_of, situation_of, survey_of
from policies.tactical.core.questions import Question, agrees_to
from policies.tactical.core.stance import dial, intent_of, stance_weights, strategy_of
from policies.tactical.core.weights import Modifiers, RaceModifiers, Stance, weights_of
from simcore.constants.limits import NOBODY
from simcore.core.dice import mix
from simcore.jit import F64, Record, kernel, overlay, record
from simcore.ogre.rules.hooks import uses
from simcore.ogre.state.game import Game
from simcore.ogre.state.hooks import AddOn
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_LEAST_FACTOR = 0.001
_MOST_VARIETY = 8.0  # doublings
# The turns that a game of each sort usually takes. All patience is gone in twice as many.
_BATTLE_TURNS = 20
_LANDING_TURNS = 33
_WAR_TURNS = 67
_LONGEST_LULL = 10  # the turns that a side lets pass with nothing done, unless it is ahead
_LULL_WARNING = 2  # All patience is gone so many turns before the end of that.
_UPPER_HAND = 1.0  # the odds, in doublings, at which a guard may leave its posts to finish the game
_FAR_OFF = 40  # An assault pays no heed to a deadline that is so many turns away.
_FIGHT_TURNS = 3  # the turns that an assault allows for the fight, once it is there


@record
class Attitude(Record):
    """What all of the side's counters multiply their weights by."""

    patience: F64  # from 1 down to 0, in a lull or as time runs out
    caution: F64  # for the fear of fire
    haste: F64  # for every pull


_as_attitude = overlay(Attitude)


@kernel
def attitude_of(mind: AgentState) -> Attitude:
    return _as_attitude(blackboard_of(mind).attitude)


@kernel
def _raised(factor: float, times: float) -> float:
    """A factor applied so many times over. It is never 0, since `times` may be negative."""
    return 1.0 if times == 0 or factor == 1 else math.pow(max(factor, _LEAST_FACTOR), times)


@kernel
def race_factor(mind: AgentState, modifiers: RaceModifiers) -> float:
    """What the state of an Ogre's run multiplies a weight by."""
    race = situation_of(mind).race
    return _raised(modifiers.time, race.time) * _raised(modifiers.margin, race.margin)


@kernel
def _situation_factor(by: Modifiers, situation: Situation) -> float:
    factor = _raised(by.odds, situation.odds) * _raised(by.crisis, situation.crisis)
    factor *= _raised(by.edge, situation.edge) * _raised(by.together, situation.together)
    return factor * _raised(by.lead, situation.lead) * _raised(by.ground, situation.ground)


@kernel
def _time_in_hand(spare_turns: float, quiet: int) -> float:
    """The patience that a deadline leaves an assault. While it gains ground, it keeps it longer."""
    share = spare_turns / _FIGHT_TURNS - 1 if quiet > 0 else (spare_turns + 1) / 2
    return min(1.0, max(0.0, share))


@kernel
def _usual_turns(setup: Setup, mind: AgentState) -> int:
    """The turns that a game of this sort is expected to take."""
    if strategy_of(mind).stance == Stance.EXPAND:
        return _WAR_TURNS
    return _LANDING_TURNS if uses(setup, AddOn.LANDINGS) else _BATTLE_TURNS


@kernel
def find_patience(setup: Setup, game: Game, mind: AgentState) -> float:
    """Read the clock, and return the side's patience, from 0 to 1.

    Patience fades in a lull, and as a game runs past its usual length. A side that is ahead can
    wait, and so can a guard. An assault acts while there is still time to arrive and fight. The
    limits on stalls and turns hurry only a side that would not win if they stopped play.
    """
    situation = situation_of(mind)
    objective = objective_of(mind)
    read_clock(
        setup, game, mind.side, survey_of(mind), objective, blackboard_of(mind).forecast, situation
    )
    if situation.last_turn == game.turn and (mind.side + 1) % setup.side_count == game.first_side:
        return 0.0
    is_safe_guard = objective.posture == Posture.GUARD and situation.rank_by_waiting > 0
    if situation.lead > 0 or (is_safe_guard and situation.odds < _UPPER_HAND):
        return 1.0
    quiet = max(0, game.turn - game.last_action - 1)
    lull = min(_LONGEST_LULL, setup.rules.stall_turns) if situation.fears_limits else _LONGEST_LULL
    lull_left = max(0, game.last_action + lull - game.turn)
    situation.turns_left = min(situation.turns_left, lull_left)  # It will not wait any longer.
    late = max(0.0, game.turn / _usual_turns(setup, mind) - 1)
    patience = max(0.0, 1 - stance_weights(mind).impatience * quiet - late)
    turns = situation.final_turn - game.turn
    if objective.posture == Posture.ASSAULT and turns < _FAR_OFF:
        patience *= _time_in_hand(turns - turns_to_goal(setup, game, mind.side, objective), quiet)
    return patience * min(1.0, max(0, lull_left - _LULL_WARNING) / _LULL_WARNING)


@kernel
def _game_offset(mind: AgentState, aspect: int) -> float:
    """A random turn of a dial, fixed for a game, so that the player is hard to prepare against."""
    bits = mix(mind.stream.key + np.uint64(aspect)) & np.uint64(255)
    return min(weights_of(mind.weights).variety, _MOST_VARIETY) * (int(np.int64(bits)) / 127.5 - 1)


@kernel
def choose_attitude(setup: Setup, game: Game, mind: AgentState, reply: float) -> None:
    """Read the situation, and fill the `Attitude`. `reply` is what `map_threats` returned."""
    weights = weights_of(mind.weights)
    intent = intent_of(mind)
    attitude = attitude_of(mind)
    attitude.patience = find_patience(setup, game, mind)
    if attitude.patience < 1 and agrees_to(setup, game, mind, Question.KEEP_WAITING, NOBODY, False):
        attitude.patience = 1.0
    situation = situation_of(mind)
    read_forces(setup, game, survey_of(mind), objective_of(mind), reply, situation)
    caution = dial(weights.caution, intent.caution + _game_offset(mind, 1))
    attitude.caution = attitude.patience * caution
    attitude.haste = dial(weights.haste, intent.haste + _game_offset(mind, 2))
    if not situation.mix.ogre_led:
        attitude.caution *= _situation_factor(stance_weights(mind).caution_by, situation)
        attitude.haste *= _situation_factor(stance_weights(mind).haste_by, situation)
