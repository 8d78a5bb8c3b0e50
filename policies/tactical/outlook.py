"""Judges how the side stands, and from that how bold it is in this movement step."""

import numpy as np

from policies.shared.hexes import middle_of
from policies.shared.intent import intent_of
from policies.shared.objective import Posture, travel_map
from policies.shared.verdicts import NEVER, last_turn, level_after
from policies.tactical.factors import dial, doublings, raised
from policies.tactical.notes import notes_of, stance_of
from policies.tactical.sketches import Outlook
from policies.tactical.weights import EXPAND, GARRISON, Temper, weights_of
from simcore.compiled import kernel
from simcore.rules.dice import mix
from simcore.rules.goals import FAR
from simcore.rules.groups import may_be_fighter
from simcore.rules.ogres import speed_of
from simcore.state.board import TRAVEL_POINT
from simcore.state.codes import Status, Step
from simcore.state.frame import Mind
from simcore.state.game import Game
from simcore.state.limits import NOBODY, NOWHERE
from simcore.state.setup import Setup

_CRISIS_HEXES, _CRISIS_TURNS = 10, 2
_WILDEST = 8.0  # doublings
_STALL_WARNING = 2  # turns before a stall at which all patience is gone
_FIGHT_TURNS = 3  # that an assault allows for the fight, once it is there
_SOME_FIRE = 2.0  # added to both sides of a ratio, so that one shot does not make it extreme
_WALK, _HASTE = 2, 1.5  # a force that is faster than this expects its main body to be farther on


@kernel
def _find_lead(setup: Setup, game: Game, mind: Mind) -> float:
    """While there is something to destroy or to build, the level as it stands says little."""
    notes = notes_of(mind)
    if notes.objective.posture != Posture.HOLD and notes.objective.posture != Posture.HUNT:
        return 0.0
    if notes.stance == EXPAND:
        return 0.0
    level = level_after(setup, game, notes.sums, mind.side, Status.ON_MAP)
    return max(-1, min(1, setup.sides[mind.side].ranks[level]))


@kernel
def _turns_to_goal(setup: Setup, game: Game, mind: Mind) -> float:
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
def find_patience(setup: Setup, game: Game, mind: Mind) -> float:
    """Caution fades in a lull, and in the middle third of the turns of a game with no last turn.

    In a game that has one, a side that is ahead can wait, as a garrison always can. Any other must
    act before a stall, and an assault while there is still time to arrive and fight.
    """
    outlook, rules = notes_of(mind).outlook, setup.rules
    last = last_turn(setup, game, notes_of(mind).sums)
    outlook.lead = _find_lead(setup, game, mind)
    outlook.turns_left = min(last, rules.turn_limit) - game.turn
    if last == game.turn and (mind.side + 1) % setup.side_count == game.first_side:
        return 0.0
    if (last != NEVER or notes_of(mind).stance == GARRISON) and outlook.lead > 0:
        return 1.0
    quiet = max(0, game.turn - game.last_action - 1)
    to_stall = max(0, game.last_action + rules.stall_turns - game.turn)
    outlook.turns_left = min(outlook.turns_left, to_stall)
    late = max(0.0, 3 * game.turn / rules.turn_limit - 1) * (last == NEVER)
    patience = max(0.0, 1 - stance_of(mind).impatience * quiet - late)
    if last != NEVER and notes_of(mind).objective.posture == Posture.ASSAULT:
        patience *= _time_in_hand(last - game.turn - _turns_to_goal(setup, game, mind), quiet)
    return patience * min(1.0, max(0, to_stall - _STALL_WARNING) / _STALL_WARNING)


@kernel
def _mood(mind: Mind, aspect: int) -> float:
    """Fixed for a game. A player who is always the same is easy to prepare against."""
    bits = mix(mind.stream.key + np.uint64(aspect)) & np.uint64(255)
    return min(weights_of(mind.weights).variety, _WILDEST) * (int(np.int64(bits)) / 127.5 - 1)


@kernel
def _find_middles(setup: Setup, game: Game, mind: Mind) -> None:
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
def _find_main_body(setup: Setup, game: Game, mind: Mind) -> float:
    notes, front, total, marching, speed = notes_of(mind), notes_of(mind).outlook.front, 0, 0, 0
    for k in range(0 if front == NOWHERE else notes.own_count):
        points = notes.strikers[k].points
        total += setup.board.distance[front][notes.own_hexes[k]] * notes.strikers[k].marches
        marching, speed = marching + notes.strikers[k].marches, speed + points
    haste = speed if game.step == Step.SECOND_MOVE else _HASTE * max(0, speed - _WALK * marching)
    advances = notes.objective.posture == Posture.ASSAULT
    return (total - haste * advances) / max(1, marching)


@kernel
def _find_crisis(setup: Setup, game: Game, mind: Mind) -> float:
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
def take_stock(setup: Setup, game: Game, mind: Mind, strike: float, reply: float) -> None:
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
