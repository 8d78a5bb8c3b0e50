"""Judges how the side stands, and from that how bold it is in this movement step."""

import numpy as np

from policies.features.hexes import middle_of
from policies.features.objective import Posture, travel_map
from policies.features.victory import last_turn, turns_to_spare
from policies.tactical.core.blackboard import notes_of, stance_of
from policies.tactical.core.factors import dial, doublings, raised
from policies.tactical.core.sketches import Outlook
from policies.tactical.core.stance import intent_of, rank_by_waiting
from policies.tactical.core.weights import EXPAND, Temper, weights_of
from simcore.constants.codes import Status
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.core.dice import mix
from simcore.core.forecast import NO_TURN
from simcore.jit import kernel
from simcore.ogre.rules.forecast import turn_limit
from simcore.ogre.rules.goals import FAR
from simcore.ogre.rules.groups import may_be_fighter
from simcore.ogre.rules.hooks import uses
from simcore.ogre.rules.ogres import speed_of
from simcore.ogre.state.board import TRAVEL_POINT
from simcore.ogre.state.codes import Step
from simcore.ogre.state.game import Game
from simcore.ogre.state.hooks import AddOn
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_CRISIS_HEXES, _CRISIS_TURNS = 10, 2
_WILDEST = 8.0  # doublings
_BATTLE_TURNS, _LANDING_TURNS, _WAR_TURNS = 20, 33, 67  # all patience is gone in twice as many
_LONGEST_LULL = 10  # turns that a side lets pass with nothing done, unless it is ahead
_LULL_WARNING = 2  # turns before the end of that at which all patience is gone
_HOLD_MARGIN = 5  # turns that a side allows for being driven off a region that it must hold
_FAR_OFF = 40  # turns; an assault pays no heed to a deadline beyond this
_FIGHT_TURNS = 3  # that an assault allows for the fight, once it is there
_SOME_FIRE = 2.0  # added to both sides of a ratio, so that one shot does not make it extreme
_WALK, _HASTE = 2, 1.5  # a force that is faster than this expects its main body to be farther on


@kernel
def _find_lead(mind: AgentState, rank: int) -> float:
    """While there is something to destroy or to build, the level by waiting says little."""
    notes = notes_of(mind)
    if notes.objective.posture != Posture.HOLD and notes.objective.posture != Posture.HUNT:
        return 0.0
    return 0.0 if notes.stance == EXPAND else max(-1, min(1, rank))


@kernel
def _turns_to_goal(setup: Setup, game: Game, mind: AgentState) -> float:
    """The mean, over the side's units that can get there by themselves."""
    side, total, count = setup.sides[mind.side], 0.0, 0
    for index in range(side.first_unit, side.end_unit):
        unit, kind = game.units[index], setup.kinds[game.units[index].kind]
        speed = speed_of(setup, unit) + kind.second_move
        if unit.status == Status.ON_MAP and unit.carrier == NOBODY and speed > 0:
            travel = travel_map(setup, notes_of(mind).objective, kind.mode)[unit.hex]
            if travel < FAR:
                total, count = total + travel / (TRAVEL_POINT * speed), count + 1
    return total / max(1, count)


@kernel
def _time_in_hand(spare_turns: float, quiet: int) -> float:
    """From 0 to 1. An assault that still gains ground keeps its care until it is nearly late."""
    share = spare_turns / _FIGHT_TURNS - 1 if quiet > 0 else (spare_turns + 1) / 2
    return min(1.0, max(0.0, share))


@kernel
def _usual_turns(setup: Setup, mind: AgentState) -> int:
    """The turns that a game of this sort is expected to take."""
    if notes_of(mind).stance == EXPAND:
        return _WAR_TURNS
    return _LANDING_TURNS if uses(setup, AddOn.LANDINGS) else _BATTLE_TURNS


@kernel
def find_patience(setup: Setup, game: Game, mind: AgentState) -> float:
    """From 0 to 1. Caution fades in a lull, and as a game runs past its usual length.

    A side that is ahead can wait. An assault acts while there is still time to arrive and fight.
    The safety nets hurry only a side that would not win if they stopped play.
    """
    notes, outlook, rules = notes_of(mind), notes_of(mind).outlook, setup.rules
    rank, last = rank_by_waiting(setup, game, mind), last_turn(setup, game, notes.forecast)
    fears_nets = last == NO_TURN and rank <= 0
    final_turn = max(game.turn, turn_limit(setup, game)) if fears_nets else last
    outlook.lead = _find_lead(mind, rank)
    outlook.turns_left = min(final_turn - game.turn, _BATTLE_TURNS)
    if notes.objective.posture == Posture.HOLD and notes.foe_count > 0:
        most = _HOLD_MARGIN + outlook.turns_left
        spare = turns_to_spare(setup, game, notes.forecast, mind.side, most)
        outlook.turns_left = max(0, spare - _HOLD_MARGIN)
    if last == game.turn and (mind.side + 1) % setup.side_count == game.first_side:
        return 0.0
    if outlook.lead > 0:
        return 1.0
    quiet = max(0, game.turn - game.last_action - 1)
    lull = min(_LONGEST_LULL, rules.stall_turns) if fears_nets else _LONGEST_LULL
    lull_left = max(0, game.last_action + lull - game.turn)
    outlook.turns_left = min(outlook.turns_left, lull_left)
    late = max(0.0, game.turn / _usual_turns(setup, mind) - 1)
    patience = max(0.0, 1 - stance_of(mind).impatience * quiet - late)
    if notes.objective.posture == Posture.ASSAULT and final_turn - game.turn < _FAR_OFF:
        patience *= _time_in_hand(final_turn - game.turn - _turns_to_goal(setup, game, mind), quiet)
    return patience * min(1.0, max(0, lull_left - _LULL_WARNING) / _LULL_WARNING)


@kernel
def _mood(mind: AgentState, aspect: int) -> float:
    """Fixed for a game. A player who is always the same is easy to prepare against."""
    bits = mix(mind.stream.key + np.uint64(aspect)) & np.uint64(255)
    return min(weights_of(mind.weights).variety, _WILDEST) * (int(np.int64(bits)) / 127.5 - 1)


@kernel
def _find_middles(setup: Setup, game: Game, mind: AgentState) -> None:
    notes, outlook, count = notes_of(mind), notes_of(mind).outlook, 0
    outlook.middle, outlook.holders = middle_of(setup, notes.own_hexes, notes.own_count), 0
    for k in range(notes.foe_count):
        notes.pool[count] = notes.foes[k].hex
        count += may_be_fighter(game.units[notes.foes[k].unit])
    outlook.enemy_middle = middle_of(setup, notes.pool, count)
    outlook.front = NOWHERE if notes.stance == Posture.LEAVE else outlook.enemy_middle
    if notes.objective.posture == Posture.ASSAULT:
        outlook.front = notes.objective.hex
    for k in range(notes.own_count if notes.objective.posture == Posture.HOLD else 0):
        outlook.holders += setup.regions[notes.objective.region].holds[notes.own_hexes[k]]


@kernel
def _find_main_body(setup: Setup, game: Game, mind: AgentState) -> float:
    notes, front, total, marching, speed = notes_of(mind), notes_of(mind).outlook.front, 0, 0, 0
    for k in range(0 if front == NOWHERE else notes.own_count):
        points = notes.strikers[k].points
        total += setup.board.distance[front][notes.own_hexes[k]] * notes.strikers[k].marches
        marching, speed = marching + notes.strikers[k].marches, speed + points
    haste = speed if game.step == Step.SECOND_MOVE else _HASTE * max(0, speed - _WALK * marching)
    advances = notes.objective.posture == Posture.ASSAULT
    return (total - haste * advances) / max(1, marching)


@kernel
def _find_crisis(setup: Setup, game: Game, mind: AgentState) -> float:
    notes, objective = notes_of(mind), notes_of(mind).objective
    if objective.hex == NOWHERE:
        return _CRISIS_TURNS / (_CRISIS_TURNS + max(0, notes.outlook.turns_left))
    nearest = notes.outlook.main_body if notes.own_count > 0 else _CRISIS_HEXES
    if objective.posture == Posture.GUARD:
        distance, nearest = setup.board.distance[objective.hex], _CRISIS_HEXES
        for k in range(notes.foe_count):
            nearest = min(nearest, distance[notes.foes[k].hex])
    return max(0.0, 1 - max(0.0, nearest) / _CRISIS_HEXES)


@kernel
def _tempered(temper: Temper, outlook: Outlook) -> float:
    factor = raised(temper.odds, outlook.odds) * raised(temper.crisis, outlook.crisis)
    factor *= raised(temper.edge, outlook.edge) * raised(temper.together, outlook.together)
    return factor * raised(temper.lead, outlook.lead) * raised(temper.ground, outlook.ground)


@kernel
def take_stock(setup: Setup, game: Game, mind: AgentState, strike: float, reply: float) -> None:
    """`strike` is the attack that the side can bring this turn, and `reply` what could answer."""
    weights, stance, intent = weights_of(mind.weights), stance_of(mind), intent_of(mind)
    notes, outlook = notes_of(mind), notes_of(mind).outlook
    outlook.patience = find_patience(setup, game, mind)
    _find_middles(setup, game, mind)
    outlook.main_body = _find_main_body(setup, game, mind)
    outlook.nerve = outlook.patience * dial(weights.caution, intent.caution + _mood(mind, 1))
    outlook.drive = dial(weights.haste, intent.haste + _mood(mind, 2))
    if not notes.ogre_led:
        outlook.edge = doublings((strike + _SOME_FIRE) / (reply + _SOME_FIRE)) * (strike > 0)
        outlook.crisis = _find_crisis(setup, game, mind)
        outlook.nerve *= _tempered(stance.caution_by, outlook)
        outlook.drive *= _tempered(stance.haste_by, outlook)
