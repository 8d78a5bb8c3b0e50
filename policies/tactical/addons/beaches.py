"""Where a landing craft can put its cargo ashore, and how far it has to go."""

import numpy as np

from policies.features.hexes import nth_about
from policies.features.objective import has_place, travel_map
from policies.orders.placing import order_ashore
from policies.tactical.core.blackboard import notes_of
from simcore.constants.limits import GROUP, MAX_HEXES, MAX_TERRAINS, NOWHERE, HexMap
from simcore.core.board import DIRECTIONS
from simcore.core.dice import mix
from simcore.jit import kernel
from simcore.ogre.addons.landings import landing_fault, landing_rule
from simcore.ogre.encode.move_tables import FULL_COST, add_goal, spread_travel
from simcore.ogre.rules.odds import cover
from simcore.ogre.rules.paths import is_blocked_by_enemy, mode_of
from simcore.ogre.state.board import NO_WAY, TRAVEL_POINT
from simcore.ogre.state.codes import StepRule
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_KEY = 0xBEAC << 44  # junk is most unlikely to pass for the key of a map
_LONG_WAY_ROUND = 4  # hexes
_HAZARD, _DEFENDED = 3.0, 20.0  # the MP that a counter gives to land elsewhere


@kernel
def _to_objective(setup: Setup, mind: AgentState, mode: int, at: int) -> int:
    objective = notes_of(mind).objective
    return travel_map(setup, objective, mode)[at] if has_place(objective) else 0


@kernel
def _is_beach(setup: Setup, game: Game, mind: AgentState, mode: int, at: int) -> bool:
    """Dry ground that the cargo can enter, and go on from."""
    if at == NOWHERE or setup.terrains[game.ground.terrain[at]].water:
        return False
    can_enter = setup.modes[mode].step[game.ground.terrain[at]] != 0
    return can_enter and _to_objective(setup, mind, mode, at) < NO_WAY


@kernel
def _chart_beaches(setup: Setup, game: Game, mind: AgentState, craft: Unit, travel: HexMap) -> None:
    search, mode = notes_of(mind).search, mode_of(setup, game, game.units[craft.cargo].leader)
    search.goals = 0
    for terrain in range(MAX_TERRAINS):
        search.terrain_cost[terrain] = FULL_COST
    for at in range(setup.board.hexes):
        travel[at], search.queued[at] = NO_WAY + TRAVEL_POINT * setup.board.offshore[at], False
        for k in range(DIRECTIONS if setup.terrains[game.ground.terrain[at]].water else 0):
            if travel[at] > 0 and _is_beach(setup, game, mind, mode, setup.board.neighbour[at][k]):
                add_goal(at, search, travel)
    spread_travel(
        setup.board, game.ground, setup.modes[setup.kinds[craft.kind].mode], search, travel
    )


@kernel
def way_ashore(setup: Setup, game: Game, mind: AgentState, craft: Unit) -> HexMap:
    """For a loaded craft, the travel to the nearest beach: on land its cargo is no slower."""
    notes, mode = notes_of(mind), mode_of(setup, game, game.units[craft.cargo].leader)
    place = (notes.objective.region + 1) * (MAX_HEXES + 1) + notes.objective.hex
    key = (_KEY + place) ^ int(np.int64(mix(np.uint64(game.ground.changes))))
    if notes.beach_keys[mode] != key:
        _chart_beaches(setup, game, mind, craft, notes.beaches[mode])
        notes.beach_keys[mode] = key
    return notes.beaches[mode]


@kernel
def is_barred_from_shore(setup: Setup, game: Game, mind: AgentState, craft: Unit) -> bool:
    hexes = setup.board.offshore[craft.hex] + _LONG_WAY_ROUND
    return way_ashore(setup, game, mind, craft)[craft.hex] > TRAVEL_POINT * hexes


@kernel
def order_best_landing(setup: Setup, game: Game, mind: AgentState, counter: int) -> bool:
    """In cover, clear of hazards and of the enemy, and near the objective."""
    unit, mode, best, most = game.units[counter], mode_of(setup, game, counter), NOWHERE, 0.0
    for k in range(DIRECTIONS):
        at = nth_about(setup, mind, unit.hex, k)
        if (
            _is_beach(setup, game, mind, mode, at)
            and landing_fault(setup, game, counter, at) == Fault.NONE
        ):
            score = cover(setup, game, unit.category, at) - game.sides[mind.side].load[at] / GROUP
            score -= _to_objective(setup, mind, mode, at) / TRAVEL_POINT
            score -= _HAZARD * (landing_rule(setup, game, counter, at) & StepRule.HAZARD != 0)
            score -= _DEFENDED * is_blocked_by_enemy(setup, game, unit, at)
            best, most = (at, score) if best == NOWHERE or score > most else (best, most)
    return best != NOWHERE and order_ashore(mind.order, counter, best)
