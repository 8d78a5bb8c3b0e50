"""The state of a side as a whole: the odds, the clock, where its force is, and an Ogre's run."""

import math
from typing import Annotated

from policies.features.hexes import middle_of
from policies.features.objective import (
    Objective,
    Posture,
    enemy_convoy_leader,
    is_on_a_run,
    travel_map,
)
from policies.features.strength import is_known
from policies.features.survey import Survey, nearest_foe
from policies.features.victory import last_turn, level_after, turns_to_spare
from simcore.constants.codes import Status
from simcore.constants.limits import NOBODY, NOWHERE, UnitList
from simcore.core.forecast import NO_TURN, Forecast
from simcore.jit import F64, I32, I64, Bool, Record, Row, kernel, record
from simcore.jit.lanes import LANES, filled, places, put_lanes, where
from simcore.ogre.rules.forecast import turn_limit
from simcore.ogre.rules.goals import FAR
from simcore.ogre.rules.groups import may_be_fighter
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.rules.weapons import full_second_speed, longest_range, speed_of
from simcore.ogre.state.board import TRAVEL_POINT
from simcore.ogre.state.codes import Category, Step
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup

FARTHEST_REACH = 15  # Beyond so many hexes, no weapon's reach is told from another's.
_MOST_DOUBLINGS = 1.5
_SOME_FIRE = 2.0  # Both sides of a ratio get this, so that one shot does not make it extreme.
_SOME_PRESENCE = 20  # Likewise for the strength about a region.
_PRESENCE_HEXES = 10  # A fighter this far from the middle of a region no longer counts.
_TREADS_A_POINT = 0.1  # lost in a turn to each point of attack, of which some is out of range
_MIDWAY_TURNS = 3.0
_MOST_TURNS_LEFT = 20
_HOLD_MARGIN = 5  # the turns allowed for being driven off a region that must be held
_CRISIS_HEXES = 10
_CRISIS_TURNS = 2
# A force is expected to gain this many hexes in the step for each MP beyond a walk.
_WALKING_POINTS = 2
_HEXES_A_SPARE_POINT = 1.5


@record
class ForceMix(Record):
    """What the side with its allies, and their enemies, are made of. Attacks are in points."""

    own_attack: I32
    enemy_attack: I32
    foot_share: F64  # infantry's share of `own_attack`
    ogre_led: Bool  # whether most of the side's strength is in Ogres
    # By a number of hexes, the attack that can be no farther from its target once it has fired.
    attack_within: Annotated[Row[I32], FARTHEST_REACH + 1]


@record
class OgreRace(Record):
    """An Ogre's run, as a race between its treads and the way that it has to go."""

    runner: I32  # the side's own Ogre, or the enemy's that is coming; or NOBODY
    time: F64  # the turns that it has to go, against three, in doublings
    mileage: F64  # how many times over its treads would last the way
    margin: F64  # that mileage in doublings


@record
class Situation(Record):
    """How a side stands. Ratios are in doublings, from -1.5 to 1.5."""

    odds: F64  # the `force_odds`
    ground: F64  # the `odds_in_region` to hold, or 0
    # `read_clock` fills these.
    rank_by_waiting: I32  # above 0 if waiting would win, and below 0 if it would lose
    lead: F64  # 1, 0 or -1 as waiting would win, draw or lose; 0 unless it holds or hunts
    last_turn: I64  # as the scenario's `end` has it, or NO_TURN
    fears_limits: Bool  # whether only a stall or the turn limit would end play, and with no win
    final_turn: I64  # the turn limit in that case, and otherwise `last_turn`
    turns_left: I32  # after this one, up to 20; for a side that holds, those that it can spare
    # `read_forces` fills these.
    edge: F64  # the ratio of this turn's fire to the reply, or 0 if there is no shot
    together: F64  # from -1 to 1, as none or all of the force can fire this turn; 0 with no shot
    crisis: F64  # from 0 to 1, as the goal or the last turn comes near
    middle: I32  # the hex of the counter nearest the middle of the side's force, or NOWHERE
    enemy_middle: I32
    front: I32  # the hex that the side is advancing on, or NOWHERE
    main_body: F64  # the force's mean hexes from there, once it has moved
    mix: ForceMix
    race: OgreRace
    enemy_hexes: UnitList  # of the foes that may be fighters


@kernel
def doublings(ratio: float) -> float:
    """A ratio's logarithm to base 2, within bounds that keep every factor sane."""
    return max(-_MOST_DOUBLINGS, min(_MOST_DOUBLINGS, math.log2(max(ratio, 1e-9))))


@kernel
def read_own_mix(setup: Setup, game: Game, side: int, mix: ForceMix) -> None:
    """Fill in the mix of a side and its allies, which decides what an Ogre's guns can do to it."""
    attack = foot = in_ogres = 0
    near = far = filled(0)
    for other in range(setup.side_count):
        if is_enemy(setup, side, other):
            continue
        for index in range(game.sides[other].first_unit, game.sides[other].end_unit):
            unit = game.units[index]
            if not is_known(side, unit):
                continue
            kind = setup.kinds[unit.kind]
            attack += kind.attack
            ends = min(FARTHEST_REACH, kind.range + full_second_speed(setup, unit))
            near = near + where(places(0) >= ends, kind.attack, 0)
            far = far + where(places(LANES) >= ends, kind.attack, 0)
            if unit.category == Category.INFANTRY:
                foot += kind.attack
            elif unit.category == Category.OGRE:
                in_ogres += 2 * kind.attack + unit.stock
    put_lanes(mix.attack_within, 0, near)
    put_lanes(mix.attack_within, LANES, far)
    mix.own_attack = attack
    mix.foot_share = foot / max(1, attack)
    mix.ogre_led = in_ogres > attack


@kernel
def read_enemy_mix(setup: Setup, game: Game, side: int, mix: ForceMix) -> bool:
    """Fill `enemy_attack`, and return whether most of the enemy's strength is in Ogres."""
    attack = in_ogres = 0
    for other in range(setup.side_count):
        if not is_enemy(setup, side, other):
            continue
        for index in range(game.sides[other].first_unit, game.sides[other].end_unit):
            unit = game.units[index]
            if is_known(side, unit):
                attack += setup.kinds[unit.kind].attack
                if unit.category == Category.OGRE:
                    in_ogres += 2 * setup.kinds[unit.kind].attack + unit.stock
    mix.enemy_attack = attack
    return in_ogres > attack


@kernel
def odds_in_region(setup: Setup, game: Game, side: int, region: int) -> float:
    """A side's strength about a region against its enemies', in doublings, by nearness."""
    distance = setup.board.distance[setup.regions[region].middle]
    own = enemy = _SOME_PRESENCE
    for index in range(setup.unit_count):
        unit = game.units[index]
        if unit.hex != NOWHERE and is_known(side, unit):
            kind = setup.kinds[unit.kind]
            strength = (kind.attack + kind.defense) * max(0, _PRESENCE_HEXES - distance[unit.hex])
            if is_enemy(setup, side, unit.side):
                enemy += strength
            else:
                own += strength
    return doublings(own / enemy)


@kernel
def _find_runner(setup: Setup, game: Game, side: int, objective: Objective) -> int:
    """The Ogre nearest the objective: the side's own on a run, or the enemy's if it guards."""
    is_ours = is_on_a_run(objective)
    if not setup.rules.has_multi_weapon_units or not (
        is_ours or objective.posture == Posture.GUARD
    ):
        return NOBODY
    best = NOBODY
    least = FAR
    for seat in range(setup.side_count):
        other = (side + seat) % setup.side_count
        may_run = other == side if is_ours else is_enemy(setup, side, other)
        if not may_run:
            continue
        for index in range(game.sides[other].first_unit, game.sides[other].end_unit):
            unit = game.units[index]
            if unit.category == Category.OGRE and unit.hex != NOWHERE:
                travel = travel_map(setup, objective, setup.kinds[unit.kind].mode)[unit.hex]
                if travel < least:
                    best = index
                    least = travel
    return best


@kernel
def _hexes_on_treads(setup: Setup, ogre: Unit, attack: int) -> float:
    """The hexes that an Ogre would cover under so much fire, before it lost its last tread."""
    kind = setup.kinds[ogre.kind]
    speed = speed_of(setup, ogre)
    step = kind.treads / max(1, kind.move)
    tread_hexes = speed * (ogre.stock - step * (speed - 1) / 2)
    return tread_hexes / (_TREADS_A_POINT * (1 + attack))


@kernel
def read_race(
    setup: Setup, game: Game, side: int, objective: Objective, situation: Situation
) -> None:
    """Fill `race`. Where there are Ogres, both halves of `mix` must have been read."""
    race = situation.race
    mix = situation.mix
    race.runner = _find_runner(setup, game, side, objective)
    race.time = race.margin = 0.0
    if race.runner == NOBODY:
        return
    ogre = game.units[race.runner]
    travel = travel_map(setup, objective, setup.kinds[ogre.kind].mode)[ogre.hex]
    shot = 0 if objective.posture == Posture.LEAVE else longest_range(setup, ogre)
    hexes = max(1.0, travel / TRAVEL_POINT - shot)
    attack = mix.enemy_attack if ogre.side == side else mix.own_attack
    race.time = doublings(hexes / max(0.5, speed_of(setup, ogre)) / _MIDWAY_TURNS)
    race.mileage = _hexes_on_treads(setup, ogre, attack) / hexes
    race.margin = doublings(race.mileage)


@kernel
def read_clock(
    setup: Setup,
    game: Game,
    side: int,
    survey: Survey,
    objective: Objective,
    forecast: Forecast,
    situation: Situation,
) -> None:
    """Fill in who would win by waiting, and how long play has to run. The foes must be listed."""
    rank = setup.sides[side].ranks[level_after(setup, game, forecast, side, Status.ON_MAP)]
    situation.rank_by_waiting = rank
    situation.last_turn = situation.final_turn = last_turn(setup, game, forecast)
    situation.fears_limits = situation.last_turn == NO_TURN and rank <= 0
    if situation.fears_limits:
        situation.final_turn = max(game.turn, turn_limit(setup, game))
    # While there is something to destroy or to build, the level by waiting says little.
    can_wait = objective.posture == Posture.HOLD or objective.posture == Posture.HUNT
    builds = objective.homeland != NOWHERE and enemy_convoy_leader(setup, game, side) == NOBODY
    situation.lead = max(-1, min(1, rank)) if can_wait and not builds else 0.0
    situation.turns_left = min(situation.final_turn - game.turn, _MOST_TURNS_LEFT)
    if objective.posture == Posture.HOLD and survey.foe_count > 0:
        spare = turns_to_spare(setup, game, forecast, side, _HOLD_MARGIN + situation.turns_left)
        situation.turns_left = max(0, spare - _HOLD_MARGIN)


@kernel
def _find_middles(setup: Setup, game: Game, survey: Survey, situation: Situation) -> None:
    count = 0
    for k in range(survey.foe_count):
        situation.enemy_hexes[count] = survey.foes[k].hex
        count += may_be_fighter(game.units[survey.foes[k].unit])
    situation.middle = middle_of(setup, survey.own_hexes, survey.own_count)
    situation.enemy_middle = middle_of(setup, situation.enemy_hexes, count)


@kernel
def _main_body(setup: Setup, game: Game, survey: Survey, objective: Objective, front: int) -> float:
    """The mean hexes from the front of the counters that can move; in an assault, after moving."""
    if front == NOWHERE:
        return 0.0
    total = movers = points = 0
    for k in range(survey.own_count):
        points += survey.counters[k].points
        if survey.counters[k].can_move:
            total += setup.board.distance[front][survey.own_hexes[k]]
            movers += 1
    if objective.posture != Posture.ASSAULT:
        return total / max(1, movers)
    gained = _HEXES_A_SPARE_POINT * max(0, points - _WALKING_POINTS * movers)
    if game.step == Step.SECOND_MOVE:
        gained = 1.0 * points
    return (total - gained) / max(1, movers)


@kernel
def _crisis(setup: Setup, survey: Survey, objective: Objective, situation: Situation) -> float:
    if objective.hex == NOWHERE:
        return _CRISIS_TURNS / (_CRISIS_TURNS + max(0, situation.turns_left))
    nearest = situation.main_body if survey.own_count > 0 else _CRISIS_HEXES
    if objective.posture == Posture.GUARD:
        nearest = min(_CRISIS_HEXES, nearest_foe(setup, survey, objective.hex))
    return max(0.0, 1 - max(0.0, nearest) / _CRISIS_HEXES)


@kernel
def read_forces(
    setup: Setup,
    game: Game,
    survey: Survey,
    objective: Objective,
    reply: float,
    situation: Situation,
) -> None:
    """Fill in where the forces are and what they can fire, after `read_clock`.

    `reply` is the attack that could answer the side's fire, which `map_threats` returns.
    """
    _find_middles(setup, game, survey, situation)
    situation.front = situation.enemy_middle
    if objective.posture == Posture.ASSAULT:
        situation.front = objective.hex
    elif objective.posture == Posture.LEAVE and objective.convoy_leader == NOBODY:
        situation.front = NOWHERE
    situation.main_body = _main_body(setup, game, survey, objective, situation.front)
    situation.crisis = _crisis(setup, survey, objective, situation)
    situation.edge = situation.together = 0.0
    if survey.attack_in_reach > 0:
        situation.edge = doublings((survey.attack_in_reach + _SOME_FIRE) / (reply + _SOME_FIRE))
        situation.together = 2 * survey.attack_in_reach / survey.attack - 1
