"""A war of factories: the strength about each resource area, and each counter's task.

A counter may expand, defend a factory, raid one, or march with the army.
"""

from typing import Annotated

from policies.features.strength import Branch, is_known
from policies.orders.placing import factory_site
from policies.tactical.addons.common import make_for
from policies.tactical.core.blackboard import (
    blackboard_of,
    objective_of,
    profile_of,
    reach_of,
    situation_of,
)
from policies.tactical.core.hex_scores import scores_of
from policies.tactical.core.modifiers import attitude_of
from policies.tactical.core.move_goals import goals_of
from policies.tactical.core.stance import strategy_of
from policies.tactical.core.unit_values import strength_of
from policies.tactical.core.weights import Stance, weights_of
from simcore.constants.limits import GROUP, MAX_AREAS, MAX_SPAN, NOBODY, NOWHERE
from simcore.jit import F64, I32, Bool, Record, Row, kernel, overlay, record
from simcore.ogre.addons.factories import factory_in
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.rules.weapons import speed_of
from simcore.ogre.state.board import TRAVEL_POINT
from simcore.ogre.state.codes import Step
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_AREA_HEXES = 10  # A unit this far from an area no longer counts there.
_INTRUDING = 7  # An enemy so many hexes from a factory is a danger to it.
_SOME_STRENGTH = 6.0  # Both sides of a ratio get this.
_GATHERED = 2  # the MP from the place to gather that are near enough
_CLOG = 2.0  # the cost of filling a factory's hex, so that its next batch would wait


@record
class Front(Record):
    """How things stand about one resource area."""

    hex: I32  # its factory, or else its middle
    own: F64  # the side's strength near it
    enemy: F64
    intruder: I32  # the hex of the nearest enemy, if one is near; or NOWHERE


@record
class WarMap(Record):
    """How the war stands, and where the army is going."""

    own: F64  # the strength of all the side's units
    enemy: F64  # and of its strongest enemy's
    target: I32  # the hex that the army makes for, or NOWHERE
    attacks: Bool  # whether that is an enemy's factory, and not a place to gather
    fronts: Annotated[Row[Front], MAX_AREAS]


_as_war_map = overlay(WarMap)


@kernel
def _war_map_of(mind: AgentState) -> WarMap:
    return _as_war_map(blackboard_of(mind).war_map)


@kernel
def _share_at(hexes: int) -> float:
    """The share of its strength that a unit counts for, so far from an area."""
    return max(0.0, 1 - hexes / _AREA_HEXES)


@kernel
def _add_to_fronts(
    setup: Setup, mind: AgentState, at: int, strength: float, is_hostile: bool
) -> None:
    distance = setup.board.distance[at]
    for area in range(setup.board.area_count):
        front = _war_map_of(mind).fronts[area]
        hexes = distance[front.hex]
        if hexes < _AREA_HEXES and is_hostile:
            front.enemy += strength * _share_at(hexes)
            nearest = _INTRUDING + 1
            if front.intruder != NOWHERE:
                nearest = setup.board.distance[front.hex][front.intruder]
            if hexes < nearest:
                front.intruder = at
        elif hexes < _AREA_HEXES:
            front.own += strength * _share_at(hexes)


@kernel
def _measure_armies(setup: Setup, game: Game, mind: AgentState) -> None:
    """Fill in the strengths, at the prices that `appraise` has fixed."""
    war = _war_map_of(mind)
    war.own = war.enemy = _SOME_STRENGTH
    for area in range(setup.board.area_count):
        front = war.fronts[area]
        at = game.areas[area].hex
        front.hex = setup.board.area_middle[area] if at == NOWHERE else at
        front.own = 0.0
        front.enemy = 0.0
        front.intruder = NOWHERE
    for side in range(setup.side_count):
        is_hostile = is_enemy(setup, mind.side, side)
        total = _SOME_STRENGTH
        for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
            unit = game.units[index]
            if unit.leader == index and is_known(mind.side, unit):
                strength = strength_of(setup, mind, unit) * unit.squads
                total += strength
                if unit.hex != NOWHERE:
                    _add_to_fronts(setup, mind, unit.hex, strength, is_hostile)
        if is_hostile:
            war.enemy = max(war.enemy, total)
        if side == mind.side:
            war.own = total


@kernel
def _is_hostile_area(setup: Setup, game: Game, side: int, area: int) -> bool:
    owner = game.areas[area].owner
    return owner != NOBODY and is_enemy(setup, side, owner)


@kernel
def _weakest_factory(setup: Setup, game: Game, mind: AgentState, start: int) -> int:
    """The hex of the enemy's factory that is nearest and least guarded, or NOWHERE."""
    best = NOWHERE
    least = 0.0
    for area in range(setup.board.area_count):
        front = _war_map_of(mind).fronts[area]
        cost = setup.board.distance[start][front.hex] * 1.0
        cost += weights_of(mind.weights).war.guarded * (front.enemy - front.own)
        if _is_hostile_area(setup, game, mind.side, area) and (best == NOWHERE or cost < least):
            best = front.hex
            least = cost
    return best


@kernel
def _foremost_factory(setup: Setup, game: Game, mind: AgentState, toward: int) -> int:
    best = NOWHERE
    distance = setup.board.distance[toward]
    for area in range(setup.board.area_count):
        at = game.areas[area].hex
        if game.areas[area].owner == mind.side:
            if best == NOWHERE or distance[at] < distance[best]:
                best = at
    return best


@kernel
def plan_war(setup: Setup, game: Game, mind: AgentState, is_new_turn: int) -> None:
    """Choose where the army goes: to its foremost factory until it is time, then to one target."""
    weights = weights_of(mind.weights).war
    _measure_armies(setup, game, mind)
    war = _war_map_of(mind)
    odds = war.own / war.enemy
    least_odds = weights.hold_odds * attitude_of(mind).patience
    is_time = game.turn >= weights.attack_turn and odds >= least_odds
    war.attacks = is_time or odds >= weights.attack_odds
    war.target = NOWHERE
    situation = situation_of(mind)
    if war.attacks and situation.middle != NOWHERE:
        war.target = _weakest_factory(setup, game, mind, situation.middle)
    elif situation.enemy_middle != NOWHERE:
        war.target = _foremost_factory(setup, game, mind, situation.enemy_middle)


@kernel
def may_expand(game: Game, mind: AgentState) -> bool:
    """Whether the side wants another factory."""
    return game.sides[mind.side].factories < weights_of(mind.weights).war.factories


@kernel
def _next_site(setup: Setup, game: Game, mind: AgentState, start: int) -> int:
    """The nearest free area that is safe enough; or else the safest of the side's own."""
    weights = weights_of(mind.weights).war
    travel = setup.modes[profile_of(mind).mode].travel
    best = NOWHERE
    least = 0.0
    for area in range(setup.board.area_count):
        front = _war_map_of(mind).fronts[area]
        owner = game.areas[area].owner
        is_free = owner == NOBODY and setup.regions[objective_of(mind).homeland].holds[front.hex]
        cost = travel[front.hex][start] / TRAVEL_POINT
        cost += weights.founder_caution * max(0.0, front.enemy - front.own / 2)
        cost += 0 if is_free else MAX_SPAN
        if (is_free or owner == mind.side) and (best == NOWHERE or cost < least):
            best = front.hex
            least = cost
    return best


@kernel
def _intruder_to_meet(
    setup: Setup, game: Game, mind: AgentState, start: int, strength: float
) -> int:
    """The hex of the enemy that is closing on a factory nearby which needs this guard."""
    weights = weights_of(mind.weights).war
    best = NOWHERE
    least = weights.defend
    for area in range(setup.board.area_count):
        front = _war_map_of(mind).fronts[area]
        if game.areas[area].owner == mind.side and front.intruder != NOWHERE:
            hexes = setup.board.distance[start][front.hex]
            others = front.own - strength * _share_at(hexes)
            is_short = others < weights.defend_odds * front.enemy or hexes <= _GATHERED
            if is_short and hexes < least:
                best = front.intruder
                least = hexes
    return best


@kernel
def _factory_to_raid(setup: Setup, game: Game, mind: AgentState, start: int, farthest: int) -> int:
    """The nearest of the enemy's factories that is hardly guarded."""
    best = NOWHERE
    least = farthest + 1
    for area in range(setup.board.area_count):
        front = _war_map_of(mind).fronts[area]
        is_weak = front.enemy < weights_of(mind.weights).war.raid + front.own
        hexes = setup.board.distance[start][front.hex]
        if is_weak and hexes < least and _is_hostile_area(setup, game, mind.side, area):
            best = front.hex
            least = hexes
    return best


@kernel
def assign_task(setup: Setup, game: Game, mind: AgentState, start: int) -> None:
    """Give the deciding counter its task. With no factory to take or keep, it is left to hunt."""
    weights = weights_of(mind.weights).war
    profile = profile_of(mind)
    unit = game.units[profile.counter]
    is_unarmed = profile.guns == 0 and not profile.is_ogre and not unit.fired
    if strategy_of(mind).stance != Stance.EXPAND or is_unarmed:
        return
    pull = weights.ogre_march if profile.is_ogre else weights.march * profile.worth
    pull *= attitude_of(mind).haste
    if setup.kinds[unit.kind].founds and may_expand(game, mind):
        site = _next_site(setup, game, mind, start)
        if site != NOWHERE:
            make_for(mind, site, 0, pull)
            return
    strength = strength_of(setup, mind, unit) * unit.squads
    intruder = _intruder_to_meet(setup, game, mind, start, strength)
    farthest = MAX_SPAN if profile.branch == Branch.HOVER else speed_of(setup, unit) + 1
    factory = _factory_to_raid(setup, game, mind, start, farthest)
    war = _war_map_of(mind)
    if intruder != NOWHERE:
        near_enough = min(profile.range, _GATHERED) if profile.is_ogre else profile.range
        make_for(mind, intruder, near_enough, pull)
    elif factory != NOWHERE:
        make_for(mind, factory, 0, pull)
    elif war.target != NOWHERE:
        make_for(mind, war.target, 0 if war.attacks else _GATHERED, pull)


@kernel
def _score_factory(setup: Setup, game: Game, mind: AgentState, at: int) -> float:
    weights = weights_of(mind.weights).war
    owner = factory_in(setup, game, at)
    goals = goals_of(mind)
    others = game.sides[mind.side].load[at] - (goals.load if at == reach_of(mind).start else 0)
    if owner == NOBODY:
        return 0.0
    if is_enemy(setup, mind.side, owner):
        return weights.raze if others == 0 else 0.0
    if others + goals.load > setup.rules.stack_load - 2 * GROUP:
        return -_CLOG
    is_in_danger = _war_map_of(mind).fronts[setup.board.area[at]].intruder != NOWHERE
    return weights.garrison if is_in_danger and others == 0 else 0.0


@kernel
def _onward_gain(setup: Setup, game: Game, mind: AgentState, at: int, site: int) -> float:
    """What a founder gains by stopping in the hex by one area that is nearest to the next area."""
    following = NOWHERE
    travel = setup.modes[profile_of(mind).mode].travel
    for area in range(setup.board.area_count):
        there = _war_map_of(mind).fronts[area].hex
        if game.areas[area].owner == NOBODY and area != setup.board.area[site]:
            if following == NOWHERE or travel[there][site] < travel[following][site]:
                following = there
    goals = goals_of(mind)
    if following == NOWHERE or goals.quarry == NOWHERE:
        return 0.0
    gained = travel[following][site] - travel[following][at]
    return goals.chase * (travel[goals.quarry][at] + gained)


@kernel
def score_factories(setup: Setup, game: Game, mind: AgentState, subject: int) -> None:
    """Score standing in a factory, and for a founder standing by a free area."""
    scores = scores_of(mind)
    reach = reach_of(mind)
    for k in range(reach.count):
        if setup.board.area[reach.hexes[k]] != NOWHERE:
            scores.position[k] += _score_factory(setup, game, mind, reach.hexes[k])
    founds = setup.kinds[game.units[profile_of(mind).counter].kind].founds
    if not founds or not may_expand(game, mind) or game.step != Step.MOVEMENT:
        return
    for k in range(reach.count):
        site = factory_site(setup, game, mind, reach.hexes[k], objective_of(mind).homeland)
        if site != NOWHERE:
            onward = _onward_gain(setup, game, mind, reach.hexes[k], site)
            scores.position[k] += weights_of(mind.weights).war.raze + onward
