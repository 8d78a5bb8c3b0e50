"""Encodes a map: its grid, cover and lines of sight, and how each mode crosses it."""

import dataclasses
import functools

import numpy as np
from numpy.typing import NDArray

from simcore.constants.limits import NOWHERE
from simcore.core.board import DIRECTIONS
from simcore.core.encode import encode_grid
from simcore.dirtside.encode.sight import sight_table
from simcore.dirtside.scenario.schema import MODE_NAMES, Mode
from simcore.dirtside.scenario.terrain import Country
from simcore.dirtside.state.codes import Cover
from simcore.dirtside.state.setup import BOGS, DEEP_SHADOW, INCHES, NO_WAY, Land, Ways
from simcore.jit import allocate, array

_BOG_TOIL = 16  # inches; a bog costs a turn on average, and that under fire

Table = NDArray[np.int16]


def _steps(country: Country, mode: Mode, neighbour: Table) -> Table:
    """Along a road the terrain does not count. Streams, ridges and railways never do."""
    entering = [
        inches | BOGS * (inches > 0 and mode in ground.bogs)
        for at, ground in enumerate(country.grounds)
        for inches in [country.inches(mode, at)]
    ]
    steps = np.array([*entering, 0], np.int16)[neighbour]
    for one, other in country.board.roads:
        for here, there in ((one, other), (other, one)):
            steps[here, neighbour[here] == there] = country.road_inches(mode)
    return steps


def _encode_ways(ways: Ways, country: Country, mode: Mode, neighbour: Table) -> None:
    from scipy import sparse

    hexes, steps = len(neighbour), _steps(country, mode, neighbour)
    array(ways.stands)[sorted(country.open_to(mode))] = True
    array(ways.step)[:hexes, :DIRECTIONS] = steps
    effort = steps % BOGS + _BOG_TOIL * (steps // BOGS)
    here, way = np.nonzero(steps)
    graph = sparse.csr_matrix((effort[here, way], (here, neighbour[here, way])), (hexes, hexes))
    beyond = NO_WAY + INCHES * country.board.grid.distance
    toil = np.minimum(sparse.csgraph.dijkstra(graph), beyond).astype(np.int16)
    toward, before = np.ascontiguousarray(toil.T), np.full((hexes, hexes), NOWHERE, np.int16)
    for direction in range(DIRECTIONS):  # not scipy's own, whose ties may differ by version
        starts = here[way == direction]
        ends = neighbour[starts, direction]
        fits = toward[starts] + effort[starts, direction, None] == toward[ends]
        before[ends] = np.where(fits, starts[:, None].astype(np.int16), before[ends])
    array(ways.toward)[:hexes, :hexes], array(ways.before)[:hexes, :hexes] = toward, before.T
    stops, nearest = array(ways.stops)[:hexes, :hexes], toil.argsort(axis=1, kind="stable")
    stops["hex"], stops["toil"] = nearest, np.take_along_axis(toil, nearest, 1)
    stops["before"] = np.take_along_axis(before.T, nearest, 1)


def _shadows(sees: NDArray[np.bool_], neighbour: Table) -> NDArray[np.int8]:
    """What a hex sees, spread outward one ring at a time."""
    beside = np.where(neighbour == NOWHERE, np.arange(len(sees))[:, None], neighbour)
    depth, lit = np.zeros(sees.shape, np.int8), sees
    for _ in range(DEEP_SHADOW):
        depth += ~lit
        lit = functools.reduce(np.logical_or, (lit[way] for way in beside.T), lit)
    return depth.T


@dataclasses.dataclass(frozen=True)
class _Keyed:
    """A country that can be a cache's key."""

    text: str
    country: Country = dataclasses.field(compare=False)


@functools.lru_cache(maxsize=2)
def _land(keyed: _Keyed) -> tuple[Land, set[Mode]]:
    """With the modes that it has so far."""
    land, grounds, grid = allocate(Land), keyed.country.grounds, keyed.country.board.grid
    hexes, sees = len(grounds), sight_table(grid, [ground.screens for ground in grounds])
    encode_grid(land.board, grid)
    around = [[NOWHERE if at is None else at for at in grid.neighbours(k)] for k in range(hexes)]
    array(land.board.neighbour)[:hexes, :DIRECTIONS] = around
    array(land.board.views)[:hexes, :hexes] = sees
    array(land.shadow)[:hexes, :hexes] = _shadows(sees, np.array(around, np.int16))
    array(land.exposure)[:hexes] = sees.sum(axis=1)
    array(land.cover)[:hexes] = [Cover[ground.cover.upper()] for ground in grounds]
    return land, set()


def encode_land(country: Country, modes: set[Mode]) -> Land:
    """A study opens many cases on one map, and this takes most of a second, so it is kept."""
    kinds = dict(zip(country.board.terrain, country.grounds, strict=True))
    land, done = _land(_Keyed(repr((country.board.file, kinds)), country))
    neighbour = array(land.board.neighbour)[: land.board.hexes, :DIRECTIONS]
    for mode in modes - done:
        _encode_ways(land.ways[MODE_NAMES.index(mode)], country, mode, neighbour)
        done.add(mode)
    return land
