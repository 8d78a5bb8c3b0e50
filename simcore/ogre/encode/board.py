"""Encodes the map, and what each step across it costs each movement mode."""

import functools
import typing

import numpy as np
from numpy.typing import NDArray

from simcore.constants.limits import NOWHERE
from simcore.core.board import DIRECTIONS
from simcore.core.encode import FARTHEST, encode_grid
from simcore.jit import array
from simcore.ogre.state.board import FROM_OFF_MAP, Terrain
from simcore.ogre.state.codes import Crossing, StepRule
from simcore.ogre.state.setup import Setup
from simcore.scenario.maps.grid_map import CacheKey, Map
from simcore.scenario.maps.terrain import SUCCESSORS, MovementMode, TerrainFile, TerrainType


def _step_rule(name: str, mode: MovementMode, terrain: TerrainType, crossing: int) -> int:
    """The `StepRule` bits of one crossing for one mode.

    A road or railway costs 1 and cancels all else. So does a ramp, for what rides on water.
    """
    skims = "water" in mode.bonus
    links = {"road": crossing & Crossing.ROAD, "rail": crossing & Crossing.RAIL}
    links["water"] = skims and crossing & Crossing.RAMP
    if any(links.values()) and mode.uses_roads:
        return 1 | (StepRule.BONUS if any(links[link] for link in mode.bonus) else 0)
    sheer_shore = crossing & Crossing.SHORE and not (skims and crossing & Crossing.LANDING)
    passages = {
        mode.stream if crossing & Crossing.STREAM else "free",
        mode.ridge if crossing & Crossing.RIDGE else "free",
        mode.shore if sheer_shore else "free",
    }
    if name not in terrain.cost or "no" in passages:
        return 0
    open_water = terrain.water and not crossing & Crossing.SHORE and passages == {"free"}
    open_water &= not terrain.frozen
    effects = {
        StepRule.FIRST_ONLY: "first" in passages,
        StepRule.STOP: name in terrain.stops + terrain.disables + terrain.sticks,
        StepRule.DISABLES: name in terrain.disables,
        StepRule.STICKS: name in terrain.sticks,
        StepRule.BONUS: skims and open_water,
    }
    return terrain.cost[name] + sum(bit for bit, applies in effects.items() if applies)


@functools.lru_cache(maxsize=16)
def _step_rules(keyed: CacheKey[TerrainFile], crossings: frozenset[int]) -> NDArray[np.int16]:
    """The table of step rules, by mode and crossing."""
    kinds = list(keyed.value.terrain.values())
    rules = np.zeros((len(keyed.value.modes), Crossing.COUNT), np.int16)
    for row, (name, mode) in zip(rules, keyed.value.modes.items(), strict=True):
        for crossing in crossings:
            row[crossing] = _step_rule(name, mode, kinds[crossing & Crossing.TERRAIN], crossing)
    return rules


def _crossing(board: Map, here: int, there: int) -> int:
    chart = board.chart.terrain
    side = frozenset((here, there))
    ends = [chart[board.terrain[at]] for at in (here, there)]
    shore = (ends[0].water and not ends[0].frozen) != (ends[1].water and not ends[1].frozen)
    features = {
        Crossing.ROAD: side in board.roads,
        Crossing.RAIL: side in board.rails,
        Crossing.STREAM: side in board.streams,
        Crossing.RIDGE: side in board.ridges,
        Crossing.RAMP: side in board.ramps,
        Crossing.SHORE: shore,
        Crossing.LANDING: shore and any(end.landing for end in ends),
    }
    return sum(bit for bit, present in features.items() if present)


def _hexsides(board: Map, numbers: dict[str, int]) -> tuple[NDArray[np.int16], NDArray[np.int16]]:
    """Two tables by hex and direction: the neighbour, and what a step to it crosses."""
    neighbour = np.full((len(board.terrain), DIRECTIONS), NOWHERE, np.int16)
    crossing = np.zeros((len(board.terrain), FROM_OFF_MAP + 1), np.int16)
    for at, name in enumerate(board.terrain):
        road = Crossing.ROAD if at in board.road_ends else 0
        rail = Crossing.RAIL if at in board.rail_ends else 0
        crossing[at, FROM_OFF_MAP] = numbers[name] | road | rail
        for direction, there in enumerate(board.grid.neighbours(at)):
            if there is not None:
                neighbour[at, direction] = there
                entered = numbers[board.terrain[there]]
                crossing[at, direction] = entered | _crossing(board, at, there)
    return neighbour, crossing


def _encode_hexes(setup: Setup, board: Map) -> None:
    numbers = {name: number for number, name in enumerate(board.chart.terrain)}
    ground = setup.board.ground
    hexes = len(board.terrain)
    neighbour, crossing = board.cached("hexsides", lambda: _hexsides(board, numbers))
    array(setup.board.neighbour)[:] = NOWHERE
    array(setup.board.neighbour)[:hexes, :DIRECTIONS] = neighbour
    listed = array(setup.board.neighbour)[:hexes]
    array(setup.board.neighbour_or_self)[:hexes] = np.where(
        listed == NOWHERE, np.c_[:hexes], listed
    )
    array(ground.crossing)[:hexes, : FROM_OFF_MAP + 1] = crossing
    for at, name in enumerate(board.terrain):
        ground.terrain[at] = numbers[name]
        ground.has_road[at] = at in board.linked
    kinds = [board.chart.terrain[name] for name in board.terrain]
    array(setup.board.cover)[:hexes] = [kind.cover for kind in kinds]
    array(setup.board.infantry_cover)[:hexes] = [kind.infantry_cover for kind in kinds]
    land = [at for at in range(hexes) if not board.is_water(at)]
    array(setup.board.offshore)[:hexes] = board.grid.distance[land].min(axis=0, initial=FARTHEST)


def _encode_terrains(setup: Setup, chart: TerrainFile) -> None:
    numbers = {name: number for number, name in enumerate(chart.terrain)} | {None: NOWHERE}
    setup.rules.crater = numbers[chart.after_blast]
    setup.rules.obstacle = numbers[chart.obstacle]
    fields = set(typing.get_type_hints(Terrain))
    for number, kind in enumerate(chart.terrain.values()):
        terrain = setup.terrains[number]
        for name, value in kind.model_dump(include=fields).items():
            setattr(terrain, name, numbers[value] if name in SUCCESSORS else value)


def encode_board(setup: Setup, board: Map, may_change: bool) -> None:
    """Fill in the map, its terrain types and each mode's step rules.

    Step rules are worked out for the map's own crossings, or for all if it `may_change`.
    """
    chart = board.chart
    hexes = len(board.terrain)
    encode_grid(setup.board, board.grid)
    _encode_hexes(setup, board)
    _encode_terrains(setup, chart)
    kinds = len(chart.terrain)
    crossings = {k | way for k in range(kinds) for way in (0, Crossing.ROAD, Crossing.RIDGE)}
    crossings |= {*array(setup.board.ground.crossing)[:hexes].ravel().tolist()}
    if may_change:
        crossings = {c for c in range(Crossing.COUNT) if c & Crossing.TERRAIN < kinds}
    keyed = CacheKey(chart.model_dump_json(), chart)
    for number, row in enumerate(_step_rules(keyed, frozenset(crossings))):
        array(setup.modes[number].step)[:] = row
