"""The way onto the map, the way to the objective, and the way off.

The first two vary from game to game. An attack that always came by one road would teach a defence
to win by waiting there, which says nothing about the scenario.
"""

from typing import Annotated

import numpy as np

from policies.features.hexes import jitter, lead_unit
from policies.features.objective import (
    Posture,
    convoy_hex_after,
    expected_hex,
    has_place,
    place_of,
    travel_map,
)
from policies.features.strength import force_odds, has_arms
from policies.features.travel import plot_route
from policies.tactical.core.blackboard import (
    CACHE_KEY,
    blackboard_of,
    objective_of,
    reach_of,
    survey_of,
)
from policies.tactical.core.doctrines import Doctrine, follows
from policies.tactical.core.modifiers import attitude_of
from policies.tactical.core.questions import Question, agrees_to, final_answer
from policies.tactical.core.stance import choose_stance, ogre_weights, strategy_of
from policies.tactical.core.unit_values import values_of
from policies.tactical.core.weights import Stance, weights_of
from simcore.constants.limits import MAX_HEXES, MAX_MODES, MAX_SPAN, NOBODY, NOWHERE, HexMap
from simcore.core.dice import mix
from simcore.jit import I32, I64, Record, Row, kernel, overlay, record
from simcore.ogre.rules.detachments import detachment_of
from simcore.ogre.rules.fire import is_enemy_target
from simcore.ogre.rules.groups import is_counter, may_be_fighter
from simcore.ogre.rules.orders import order_move
from simcore.ogre.rules.paths import is_mobile
from simcore.ogre.rules.reach import can_leave_from
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.rules.weapons import full_second_speed
from simcore.ogre.state.board import TRAVEL_POINT, Region
from simcore.ogre.state.codes import Category
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

AMBUSH_HEXES = 8  # how far down its road a convoy is met
_EAGERNESS = 2.0  # the MP that a hunter gives up to enter a hex nearer to that place
_WATCHED_HEXES = 12  # how far from an entry hex an enemy still counts against it
_COVER_LEVELS = 8  # A game picks one of so many routes, from the shortest to the most sheltered.
# The range is wide, so that one weight gives both the shortest way and the most sheltered.
_COVER_FACTORS = np.geomspace(1 / 25, 25, _COVER_LEVELS)
_SLOTS = _COVER_LEVELS + MAX_MODES  # The later slots are for a map that play has changed.


@record
class Routes(Record):
    """The hex to enter by, and a cache of travel maps to the objective."""

    rally: I32  # the entry hex that waiting counters gather round, or NOWHERE
    keys: Annotated[Row[I64], _SLOTS]  # what each map is for
    maps: Annotated[Row[HexMap], _SLOTS]


_as_routes = overlay(Routes)


@kernel
def routes_of(mind: AgentState) -> Routes:
    return _as_routes(blackboard_of(mind).routes)


@kernel
def way_to_objective(
    setup: Setup, game: Game, mind: AgentState, category: int, mode: int
) -> HexMap:
    """The travel from each hex to an objective that `has_place`.

    Infantry in an assault has a route by cover. Others need one only once the map has changed.
    """
    changes = game.ground.changes
    objective = objective_of(mind)
    by_cover = category == Category.INFANTRY and objective.posture == Posture.ASSAULT
    if changes == 0 and not by_cover:
        return travel_map(setup, objective, mode)
    # The key of the mind's stream is fixed for a game, and picks this game's liking for cover.
    slot = int(np.int64(mind.stream.key % np.uint64(_COVER_LEVELS)))
    bonus = weights_of(mind.weights).route_cover * _COVER_FACTORS[slot] if by_cover else 0.0
    place = objective.hex if objective.region == NOWHERE else MAX_HEXES + objective.region
    key = (CACHE_KEY + int(1e6 * bonus) * 2 * MAX_HEXES + place) * MAX_MODES + mode
    if changes > 0:
        slot = _COVER_LEVELS + mode
        key ^= int(np.int64(mix(mind.stream.key + np.uint64(changes))))
    routes = routes_of(mind)
    if routes.keys[slot] != key:
        plot_route(
            setup, game, objective, mode, bonus, blackboard_of(mind).search, routes.maps[slot]
        )
        routes.keys[slot] = key
    return routes.maps[slot]


@kernel
def _enemy_nearness(setup: Setup, game: Game, side: int, at: int) -> float:
    """How near the enemy's counters are to a hex, on average, from 0 to 1."""
    near = 0
    counters = 0
    for index in range(setup.unit_count):
        enemy = game.units[index]
        if may_be_fighter(enemy) and is_enemy_target(setup, game, side, index):
            near += max(0, _WATCHED_HEXES - setup.board.distance[at][enemy.hex])
            counters += 1
    return near / (_WATCHED_HEXES * max(1, counters))


@kernel
def _find_rally(setup: Setup, game: Game, mind: AgentState, zone: int) -> float:
    """Set `rally` to the best hex of an entry zone, and return its score in MP."""
    weights = weights_of(mind.weights)
    region = setup.regions[zone]
    lead = lead_unit(setup, game, mind.side)
    best = 0.0
    variety = weights.entry_variety
    avoid = weights.entry_avoid
    if lead.category == Category.OGRE:
        variety = ogre_weights(mind).entry_variety
        avoid = ogre_weights(mind).entry_avoid
    meeting = NOWHERE
    strategy = strategy_of(mind)
    if strategy.enemy_convoy != NOBODY:
        meeting = convoy_hex_after(setup, game, mind, strategy.enemy_convoy, AMBUSH_HEXES)
    for k in range(region.count):
        at = region.hexes[k]
        score = variety * jitter(mind) - avoid * _enemy_nearness(setup, game, mind.side, at)
        if has_place(objective_of(mind)):
            way = way_to_objective(setup, game, mind, lead.category, setup.kinds[lead.kind].mode)
            score -= way[at] / TRAVEL_POINT
        elif meeting != NOWHERE:
            score -= _EAGERNESS * setup.board.distance[meeting][at]
        if k == 0 or score > best:
            routes_of(mind).rally = at
            best = score
    return best


@kernel
def pick_rally(setup: Setup, game: Game, mind: AgentState, zone: int) -> None:
    """Choose the hex of an entry zone to gather round."""
    _find_rally(setup, game, mind, zone)
    routes = routes_of(mind)
    routes.rally = final_answer(setup, game, mind, Question.RALLY, zone, routes.rally)


@kernel
def _remoteness(setup: Setup, game: Game, mind: AgentState, zone: Region) -> float:
    """How far a zone is from the side's units and from its objective; the nearer counts most."""
    side = setup.sides[mind.side]
    goal = place_of(setup, objective_of(mind))
    to_goal = MAX_SPAN
    to_force = MAX_SPAN
    for k in range(zone.count):
        distance = setup.board.distance[zone.hexes[k]]
        if goal != NOWHERE:
            to_goal = min(to_goal, distance[goal])
        for index in range(side.first_unit, side.end_unit):
            at = game.units[index].hex
            if at != NOWHERE:
                to_force = min(to_force, distance[at])
    return min(to_goal, to_force) + (to_goal + to_force) / 4


@kernel
def choose_entry(setup: Setup, game: Game, mind: AgentState, choices: int) -> int:
    """Choose the best zone for the side's own detachment, or the most remote for an enemy's."""
    part = setup.detachments[game.mustering]
    chosen = 0
    best = 0.0
    choose_stance(setup, game, mind)
    for choice in range(choices):
        if is_enemy(setup, mind.side, part.side):
            zone = setup.regions[part.entries[choice]]
            score = _remoteness(setup, game, mind, zone) + jitter(mind)
        else:
            score = _find_rally(setup, game, mind, part.entries[choice])
        if choice == 0 or score > best:
            chosen = choice
            best = score
    return final_answer(setup, game, mind, Question.ENTRY, choices, chosen)


@kernel
def _waits_for_escort(setup: Setup, game: Game, mind: AgentState, counter: int) -> bool:
    """Whether an escorted unit waits to enter, while a strong enough escort clears the road."""
    weights = weights_of(mind.weights)
    has_set_out = game.units[objective_of(mind).convoy_leader].hex != NOWHERE
    if has_set_out or not setup.pieces[counter].escorted:
        return False
    odds = force_odds(setup, game, mind.side, values_of(mind).kinds)
    waits = attitude_of(mind).patience > 0 and odds < weights.all_clear
    has_work = odds >= weights.hold_back or survey_of(mind).foe_count > 0
    waits = waits and has_work and has_arms(setup, game, mind.side)
    return agrees_to(setup, game, mind, Question.WAIT_OFF_MAP, counter, waits)


@kernel
def _hexes_a_turn(setup: Setup, unit: Unit) -> int:
    return max(1, setup.kinds[unit.kind].move + full_second_speed(setup, unit))


@kernel
def _turns_to_objective(setup: Setup, game: Game, mind: AgentState, counter: int) -> float:
    unit = game.units[counter]
    at = expected_hex(setup, game, counter)
    travel = travel_map(setup, objective_of(mind), setup.kinds[unit.kind].mode)
    return 0.0 if at == NOWHERE else travel[at] / (TRAVEL_POINT * _hexes_a_turn(setup, unit))


@kernel
def _is_early(setup: Setup, game: Game, mind: AgentState, counter: int) -> bool:
    """Whether a counter would reach the objective over a turn before the far slower ones."""
    speed = _hexes_a_turn(setup, game.units[counter])
    turns = 0.0
    slower = 0
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        if is_counter(game, index) and 2 * _hexes_a_turn(setup, unit) <= speed:
            if is_mobile(setup, unit):
                turns += _turns_to_objective(setup, game, mind, index)
                slower += 1
    return (_turns_to_objective(setup, game, mind, counter) + 1) * slower < turns


@kernel
def waits_off_map(setup: Setup, game: Game, mind: AgentState, counter: int) -> bool:
    """Whether a counter that is off the map, and need not enter yet, waits there for this step."""
    if game.units[counter].hex != NOWHERE or not detachment_of(setup, counter).may_wait:
        return False
    if strategy_of(mind).stance == Stance.CONVOY:
        return _waits_for_escort(setup, game, mind, counter)
    can_wait = has_place(objective_of(mind)) and attitude_of(mind).patience > 0
    if mind.overrule == 0 or not can_wait or not _is_early(setup, game, mind, counter):
        return False
    return follows(setup, game, mind, Doctrine.SLOW_UNITS_FIRST)


@kernel
def order_exit(setup: Setup, game: Game, mind: AgentState, counter: int) -> bool:
    """Move a counter off the map, if it can reach its exit."""
    exit_region = setup.regions[objective_of(mind).region]
    reach = reach_of(mind)
    for k in range(reach.count):
        at = reach.hexes[k]
        if exit_region.holds[at] and can_leave_from(setup, game, mind.side, reach, at):
            leaves = agrees_to(setup, game, mind, Question.EXIT, counter, True)
            return leaves and order_move(mind.order, reach, counter, at, True)
    return False
