"""Where a landing craft can put its cargo ashore, and how far it has to go."""

from typing import Annotated

import numpy as np

from policies.features.hexes import nth_neighbour
from policies.features.objective import has_place, travel_map
from policies.orders.placing import order_at
from policies.tactical.core.blackboard import CACHE_KEY, blackboard_of, objective_of
from simcore.constants.limits import GROUP, MAX_HEXES, MAX_MODES, MAX_TERRAINS, NOWHERE, HexMap
from simcore.core.board import DIRECTIONS
from simcore.core.dice import mix
from simcore.jit import I64, Record, Row, kernel, overlay, record
from simcore.ogre.addons.landings import landing_fault, landing_rule
from simcore.ogre.encode.move_tables import FULL_COST, add_goal, spread_travel
from simcore.ogre.rules.odds import cover
from simcore.ogre.rules.paths import is_blocked_by_enemy, mode_of
from simcore.ogre.state.board import NO_WAY, TRAVEL_POINT
from simcore.ogre.state.codes import StepRule, Verb
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_LONG_WAY_ROUND = 4  # hexes
# The MP that a counter gives up to land where there is no hazard, or no enemy.
_HAZARD = 3.0
_DEFENDED = 20.0


@record
class BeachMaps(Record):
    """A cache of the travel by sea to the nearest beach, for each mode of cargo."""

    keys: Annotated[Row[I64], MAX_MODES]  # what each map is for
    maps: Annotated[Row[HexMap], MAX_MODES]


_as_beach_maps = overlay(BeachMaps)


@kernel
def _beaches_of(mind: AgentState) -> BeachMaps:
    return _as_beach_maps(blackboard_of(mind).beach_maps)


@kernel
def _to_objective(setup: Setup, mind: AgentState, mode: int, at: int) -> int:
    objective = objective_of(mind)
    return travel_map(setup, objective, mode)[at] if has_place(objective) else 0


@kernel
def _is_beach(setup: Setup, game: Game, mind: AgentState, mode: int, at: int) -> bool:
    """Whether a hex is dry ground that the cargo can enter, and go on from."""
    if at == NOWHERE or setup.terrains[game.ground.terrain[at]].water:
        return False
    can_enter = setup.modes[mode].step[game.ground.terrain[at]] != 0
    return can_enter and _to_objective(setup, mind, mode, at) < NO_WAY


@kernel
def _map_beaches(setup: Setup, game: Game, mind: AgentState, craft: Unit, travel: HexMap) -> None:
    search = blackboard_of(mind).search
    mode = mode_of(setup, game, game.units[craft.cargo].leader)
    search.goals = 0
    for terrain in range(MAX_TERRAINS):
        search.terrain_cost[terrain] = FULL_COST
    for at in range(setup.board.hexes):
        travel[at] = NO_WAY + TRAVEL_POINT * setup.board.offshore[at]
        search.queued[at] = False
        if not setup.terrains[game.ground.terrain[at]].water:
            continue
        for k in range(DIRECTIONS):
            if travel[at] > 0 and _is_beach(setup, game, mind, mode, setup.board.neighbour[at][k]):
                add_goal(at, search, travel)
    spread_travel(
        setup.board, game.ground, setup.modes[setup.kinds[craft.kind].mode], search, travel
    )


@kernel
def way_ashore(setup: Setup, game: Game, mind: AgentState, craft: Unit) -> HexMap:
    """The travel to the nearest beach, for a loaded craft. On land its cargo is no slower."""
    mode = mode_of(setup, game, game.units[craft.cargo].leader)
    objective = objective_of(mind)
    place = (objective.region + 1) * (MAX_HEXES + 1) + objective.hex
    key = (CACHE_KEY + place) ^ int(np.int64(mix(np.uint64(game.ground.changes))))
    beaches = _beaches_of(mind)
    if beaches.keys[mode] != key:
        _map_beaches(setup, game, mind, craft, beaches.maps[mode])
        beaches.keys[mode] = key
    return beaches.maps[mode]


@kernel
def is_barred_from_shore(setup: Setup, game: Game, mind: AgentState, craft: Unit) -> bool:
    """Whether a loaded craft has no short way to any beach."""
    hexes = setup.board.offshore[craft.hex] + _LONG_WAY_ROUND
    return way_ashore(setup, game, mind, craft)[craft.hex] > TRAVEL_POINT * hexes


@kernel
def order_best_landing(setup: Setup, game: Game, mind: AgentState, counter: int) -> bool:
    """Land a counter in cover, clear of hazards and of the enemy, and near the objective."""
    unit = game.units[counter]
    mode = mode_of(setup, game, counter)
    best = NOWHERE
    most = 0.0
    for k in range(DIRECTIONS):
        at = nth_neighbour(setup, mind, unit.hex, k)
        is_beach = _is_beach(setup, game, mind, mode, at)
        if is_beach and landing_fault(setup, game, counter, at) == Fault.NONE:
            score = cover(setup, game, unit.category, at) - game.sides[mind.side].load[at] / GROUP
            score -= _to_objective(setup, mind, mode, at) / TRAVEL_POINT
            if landing_rule(setup, game, counter, at) & StepRule.HAZARD:
                score -= _HAZARD
            if is_blocked_by_enemy(setup, game, unit, at):
                score -= _DEFENDED
            if best == NOWHERE or score > most:
                best = at
                most = score
    return best != NOWHERE and order_at(mind.order, Verb.LAND, counter, best)
