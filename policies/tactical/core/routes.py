"""The way in, and the way to the objective.

Both vary from game to game. An attack that always came by one road would teach a defence to win
by waiting there, which says nothing about the scenario.
"""

import numpy as np

from policies.features.hexes import jitter, lead_unit
from policies.features.objective import Posture, down_the_road, has_place, place_of, travel_map
from policies.tactical.core.blackboard import KEY, TASTES, notes_of, ogre_weights
from policies.tactical.core.stance import take_stance
from policies.tactical.core.weights import weights_of
from simcore.constants.limits import (
    MAX_HEXES,
    MAX_MODES,
    MAX_SPAN,
    MAX_TERRAINS,
    NOBODY,
    NOWHERE,
    HexMap,
)
from simcore.core.dice import mix
from simcore.jit import kernel
from simcore.ogre.encode.move_tables import FULL_COST, add_goal, open_travel_search, spread_travel
from simcore.ogre.rules.fire import is_enemy_target
from simcore.ogre.rules.groups import may_be_fighter
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.state.board import TRAVEL_POINT, Region
from simcore.ogre.state.codes import Category
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

AMBUSH_HEXES = 8  # how far down its road a convoy is met
_EAGERNESS = 2.0  # the MP that a hunter gives to enter a hex nearer to that place
_WATCHED_HEXES = 12  # how far from an entry hex an enemy still counts against it
# Wide, so that one weight gives both the shortest way and the most sheltered.
_TASTE_FACTORS = np.geomspace(1 / 25, 25, TASTES)


@kernel
def _plot_route(
    setup: Setup, game: Game, mind: AgentState, mode: int, liking: float, route: HexMap
) -> None:
    """Over the ground as it now is. With a `liking` it goes round by cover, where that pays."""
    objective, search = notes_of(mind).objective, notes_of(mind).search
    for terrain in range(MAX_TERRAINS):
        shelter = max(1, setup.terrains[terrain].infantry_cover)
        search.terrain_cost[terrain] = int(FULL_COST / (1 + liking * (shelter - 1)))
    region = setup.regions[max(0, objective.region)]
    open_travel_search(
        setup.board,
        objective.hex if objective.region == NOWHERE else region.hexes[0],
        search,
        route,
    )
    for k in range(1, 0 if objective.region == NOWHERE else region.count):
        add_goal(region.hexes[k], search, route)
    spread_travel(setup.board, game.ground, setup.modes[mode], search, route)


@kernel
def way_to_objective(
    setup: Setup, game: Game, mind: AgentState, category: int, mode: int
) -> HexMap:
    """The travel from each hex, for an objective that `has_place`.

    Infantry in an assault has a route by cover. Others need one only once the map has changed.
    """
    notes, changes = notes_of(mind), game.ground.changes
    by_cover = category == Category.INFANTRY and notes.objective.posture == Posture.ASSAULT
    if changes == 0 and not by_cover:
        return travel_map(setup, notes.objective, mode)
    # The key of the mind's stream is fixed for a game, and picks this game's taste for cover.
    taste = int(np.int64(mind.stream.key % np.uint64(TASTES)))
    liking = weights_of(mind.weights).route_cover * _TASTE_FACTORS[taste] * by_cover
    place = (
        notes.objective.hex
        if notes.objective.region == NOWHERE
        else MAX_HEXES + notes.objective.region
    )
    slot, key = taste, (KEY + int(1e6 * liking) * 2 * MAX_HEXES + place) * MAX_MODES + mode
    if changes > 0:
        slot, key = TASTES + mode, key ^ int(np.int64(mix(mind.stream.key + np.uint64(changes))))
    if notes.route_keys[slot] != key:
        _plot_route(setup, game, mind, mode, liking, notes.routes[slot])
        notes.route_keys[slot] = key
    return notes.routes[slot]


@kernel
def _watchers(setup: Setup, game: Game, side: int, at: int) -> float:
    """The share of the enemy's counters that is near a hex."""
    near, counters = 0, 0
    for index in range(setup.unit_count):
        enemy = game.units[index]
        if may_be_fighter(enemy) and is_enemy_target(setup, game, side, index):
            near += max(0, _WATCHED_HEXES - setup.board.distance[at][enemy.hex])
            counters += 1
    return near / (_WATCHED_HEXES * max(1, counters))


@kernel
def pick_rally(setup: Setup, game: Game, mind: AgentState, zone: int) -> float:
    """Note the hex of an entry zone to gather round, and return its score in MP."""
    notes, weights, region = notes_of(mind), weights_of(mind.weights), setup.regions[zone]
    lead, best = lead_unit(setup, game, mind.side), 0.0
    variety, avoid = weights.entry_variety, weights.entry_avoid
    if lead.category == Category.OGRE:
        variety, avoid = ogre_weights(mind).entry_variety, ogre_weights(mind).entry_avoid
    meeting = (
        NOWHERE
        if notes.prey == NOBODY
        else down_the_road(setup, game, mind, notes.prey, AMBUSH_HEXES)
    )
    for k in range(region.count):
        at = region.hexes[k]
        score = variety * jitter(mind) - avoid * _watchers(setup, game, mind.side, at)
        if has_place(notes.objective):
            way = way_to_objective(setup, game, mind, lead.category, setup.kinds[lead.kind].mode)
            score -= way[at] / TRAVEL_POINT
        elif meeting != NOWHERE:
            score -= _EAGERNESS * setup.board.distance[meeting][at]
        if k == 0 or score > best:
            notes.rally, best = at, score
    return best


@kernel
def _remoteness(setup: Setup, game: Game, mind: AgentState, zone: Region) -> float:
    """How far a zone is from the side's units and from its objective; the nearer counts most."""
    objective, side = notes_of(mind).objective, setup.sides[mind.side]
    goal = place_of(setup, objective)
    to_goal, to_force = MAX_SPAN, MAX_SPAN
    for k in range(zone.count):
        distance = setup.board.distance[zone.hexes[k]]
        to_goal = to_goal if goal == NOWHERE else min(to_goal, distance[goal])
        for index in range(side.first_unit, side.end_unit):
            at = game.units[index].hex
            to_force = to_force if at == NOWHERE else min(to_force, distance[at])
    return min(to_goal, to_force) + (to_goal + to_force) / 4


@kernel
def choose_entry(setup: Setup, game: Game, mind: AgentState, choices: int) -> int:
    """For its own detachment the best zone, and for an enemy's the most remote."""
    part, chosen, best = setup.detachments[game.mustering], 0, 0.0
    take_stance(setup, game, mind)
    for choice in range(choices):
        if is_enemy(setup, mind.side, part.side):
            zone = setup.regions[part.entries[choice]]
            score = _remoteness(setup, game, mind, zone) + jitter(mind)
        else:
            score = pick_rally(setup, game, mind, part.entries[choice])
        if choice == 0 or score > best:
            chosen, best = choice, score
    return chosen
