"""Encodes a map: its grid, cover and lines of sight, and how each mode crosses it."""

import functools
import itertools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcore.constants.limits import NOWHERE
from simcore.core.board import DIRECTIONS
from simcore.core.encode import encode_grid
from simcore.dirtside.scenario.schema import MODE_NAMES, Mode
from simcore.dirtside.scenario.terrain import TerrainMap
from simcore.dirtside.state.codes import Cover
from simcore.dirtside.state.setup import BOGS, INCHES, MAX_DEAD_GROUND, NO_WAY, Land, MoveTables
from simcore.jit import allocate, array
from simcore.scenario.maps.grid_map import CacheKey
from simcore.scenario.maps.hexes import HexGrid

Offset = tuple[int, int]

_BOG_COST = 16  # inches; a bog costs a turn on average, and that under fire

Table = NDArray[np.int16]


@functools.cache
def _in_the_way(east: int, down: int) -> list[tuple[Offset, Offset]]:
    """The pairs of hexes that together block a line to this offset.

    A pair is the two flanks of a hexside, or one hex that the line cuts, given twice.
    """
    x, y = np.mgrid[-1 : east + 2, min(0, down) - 1 : max(0, down) + 2].reshape(2, -1)
    aside = 3 * (east * y - down * x)
    along = 9 * east * x + 3 * down * y
    whole = 9 * east**2 + 3 * down**2
    width = max(2 * abs(down), 3 * east + abs(down))
    between = ((x + y) % 2 == 0) & (along > 0) & (along < whole)
    cut = between & (abs(aside) < width)
    flank = between & (aside == width) & (abs(down) in (0, 3 * east))
    facing = 2 * along * east // whole - x, 2 * along * down // whole - y
    spots = np.stack([x, y, np.where(cut, x, facing[0]), np.where(cut, y, facing[1])], 1)
    return [((a, b), (c, d)) for a, b, c, d in spots[cut | flank].tolist()]


def sight_table(grid: HexGrid, screens: list[bool]) -> NDArray[np.bool_]:
    """Which hexes see each other, from centre to centre.

    A hex that `screens` blocks any line that cuts it, the two end hexes aside. Places are in
    columns and half hexes. What lies between two hexes depends only on the offset from one to the
    other, so each offset is worked out for the whole map at once.
    """
    column, row = np.array(grid.cells).T
    height = 2 * row + (column % 2 == grid.lower_parity)
    wide = int(column.max()) + 2
    tall = int(height.max()) + 3
    hex_at = np.full((3 * wide, 3 * tall), -1)  # with a margin of a whole map on every side
    hex_at[column + wide, height + tall] = np.arange(len(column))
    blocks = np.array([*screens, False])[hex_at]

    def seen_from(values: NDArray[Any], x: int, y: int) -> NDArray[Any]:
        return values[wide + x : 2 * wide + x, tall + y : 2 * tall + y]

    sees = np.eye(len(column), dtype=bool)
    starts = seen_from(hex_at, 0, 0)
    for east, down in itertools.product(range(wide - 1), range(2 - tall, tall - 1)):
        if (east + down) % 2 == 0 and (east > 0 or down > 0):
            ends = seen_from(hex_at, east, down)
            hidden = (starts < 0) | (ends < 0)
            for one, other in _in_the_way(east, down):
                block = seen_from(blocks, *one)
                hidden |= block if one == other else block & seen_from(blocks, *other)
            sees[starts[~hidden], ends[~hidden]] = True
    return sees | sees.T


def _steps(terrain_map: TerrainMap, mode: Mode, neighbour: Table) -> Table:
    """The inches of each step, by hex and direction.

    Along a road the terrain does not count. Streams, ridges and railways never do.
    """
    entering = []
    for at, ground in enumerate(terrain_map.grounds):
        inches = terrain_map.inches(mode, at)
        entering.append(inches | BOGS if inches > 0 and mode in ground.bogs else inches)
    steps = np.array([*entering, 0], np.int16)[neighbour]
    for one, other in terrain_map.board.roads:
        for here, there in ((one, other), (other, one)):
            steps[here, neighbour[here] == there] = terrain_map.road_inches(mode)
    return steps


def _encode_move_tables(
    tables: MoveTables, terrain_map: TerrainMap, mode: Mode, neighbour: Table
) -> None:
    from scipy import sparse

    hexes = len(neighbour)
    steps = _steps(terrain_map, mode, neighbour)
    array(tables.can_stand)[sorted(terrain_map.open_to(mode))] = True
    array(tables.step)[:hexes, :DIRECTIONS] = steps
    effort = steps % BOGS + _BOG_COST * (steps // BOGS)
    here, way = np.nonzero(steps)
    graph = sparse.csr_matrix((effort[here, way], (here, neighbour[here, way])), (hexes, hexes))
    beyond = NO_WAY + INCHES * terrain_map.board.grid.distance
    cost = np.minimum(sparse.csgraph.dijkstra(graph), beyond).astype(np.int16)
    cost_to = np.ascontiguousarray(cost.T)
    before = np.full((hexes, hexes), NOWHERE, np.int16)
    for direction in range(DIRECTIONS):  # not scipy's own, whose ties may differ by version
        starts = here[way == direction]
        ends = neighbour[starts, direction]
        fits = cost_to[starts] + effort[starts, direction, None] == cost_to[ends]
        before[ends] = np.where(fits, starts[:, None].astype(np.int16), before[ends])
    array(tables.cost_to)[:hexes, :hexes] = cost_to
    array(tables.before)[:hexes, :hexes] = before.T
    destinations = array(tables.destinations)[:hexes, :hexes]
    nearest = cost.argsort(axis=1, kind="stable")
    destinations["hex"] = nearest
    destinations["cost"] = np.take_along_axis(cost, nearest, 1)
    destinations["before"] = np.take_along_axis(before.T, nearest, 1)


def _dead_ground(sees: NDArray[np.bool_], neighbour: Table) -> NDArray[np.int8]:
    """For each pair of hexes, how far the second is from any hex that the first sees."""
    beside = np.where(neighbour == NOWHERE, np.arange(len(sees))[:, None], neighbour)
    depth = np.zeros(sees.shape, np.int8)
    lit = sees
    for _ in range(MAX_DEAD_GROUND):
        depth += ~lit
        lit = functools.reduce(np.logical_or, (lit[way] for way in beside.T), lit)
    return depth.T


@functools.lru_cache(maxsize=2)
def _land(keyed: CacheKey[TerrainMap]) -> tuple[Land, set[Mode]]:
    """A map's record, and the modes whose tables it has so far."""
    land = allocate(Land)
    grounds = keyed.value.grounds
    grid = keyed.value.board.grid
    hexes = len(grounds)
    sees = sight_table(grid, [ground.screens for ground in grounds])
    encode_grid(land.board, grid)
    around = [[NOWHERE if at is None else at for at in grid.neighbours(k)] for k in range(hexes)]
    array(land.board.neighbour)[:hexes, :DIRECTIONS] = around
    array(land.board.views)[:hexes, :hexes] = sees
    array(land.dead_ground)[:hexes, :hexes] = _dead_ground(sees, np.array(around, np.int16))
    array(land.exposure)[:hexes] = sees.sum(axis=1)
    array(land.cover)[:hexes] = [Cover[ground.cover.upper()] for ground in grounds]
    return land, set()


def encode_land(terrain_map: TerrainMap, modes: set[Mode]) -> Land:
    """The record of a map, with move tables for these modes.

    A study opens many cases on one map, and this takes most of a second, so it is kept.
    """
    kinds = dict(zip(terrain_map.board.terrain, terrain_map.grounds, strict=True))
    land, done = _land(CacheKey(repr((terrain_map.board.file, kinds)), terrain_map))
    neighbour = array(land.board.neighbour)[: land.board.hexes, :DIRECTIONS]
    for mode in modes - done:
        _encode_move_tables(land.move_tables[MODE_NAMES.index(mode)], terrain_map, mode, neighbour)
        done.add(mode)
    return land
