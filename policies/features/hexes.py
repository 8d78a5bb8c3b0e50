"""Questions that every player asks about hexes, such as who may stop there and in what cover."""

import math
from typing import Annotated

import numpy as np

from simcore.constants.limits import MAX_HEXES, NOWHERE, HexList, UnitList
from simcore.core.board import VECTOR, Distances
from simcore.core.dice import below
from simcore.jit import F32, Row, kernel
from simcore.jit.lanes import LANES, Reals, larger, look_up, prefetch, put_lanes
from simcore.ogre.rules.odds import cover
from simcore.ogre.rules.reach import clear_reach, nth_direction, nth_hex
from simcore.ogre.rules.stacks import has_room, load_of
from simcore.ogre.rules.water import is_open_water
from simcore.ogre.state.board import ORDERS, Reach, Region
from simcore.ogre.state.codes import Category, Water
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_JITTER_STEPS = 256
# A number for each hex in a list, in the list's order.
Scores = Annotated[Row[F32], MAX_HEXES]


@kernel
def can_stop(setup: Setup, game: Game, counter: int, at: int) -> bool:
    """Whether stacking lets a counter end its move in a hex."""
    unit = game.units[counter]
    return at == unit.hex or has_room(setup, game, unit.side, at, load_of(setup, game, counter))


@kernel
def search_order(mind: AgentState) -> int:
    """The order of this game's searches. It varies, so that ties favour no direction."""
    return int(np.int64(mind.stream.key >> np.uint64(32)) % ORDERS)


@kernel
def nth_neighbour(setup: Setup, mind: AgentState, at: int, k: int) -> int:
    """A hex's `k`th neighbour in this game's search order, or NOWHERE. For -1, the hex itself."""
    return at if k < 0 else setup.board.neighbour[at][nth_direction(search_order(mind), k)]


@kernel
def reset_reach(setup: Setup, mind: AgentState, reach: Reach) -> None:
    """Empty a `Reach`, and set it to search in this game's order."""
    clear_reach(setup, reach)
    reach.order = search_order(mind)


@kernel
def lead_unit(setup: Setup, game: Game, side: int) -> Unit:
    """A unit that moves as most of a side's strength does."""
    return game.units[setup.sides[side].lead_unit]


@kernel
def jitter(mind: AgentState) -> float:
    """A random number from 0 up to 1, to vary a choice between hexes from game to game."""
    return below(mind.stream, _JITTER_STEPS) / _JITTER_STEPS


@kernel
def middle_of(setup: Setup, hexes: UnitList, count: int) -> int:
    """The hex in a list that is nearest their mean; NOWHERE for an empty list."""
    board = setup.board
    columns = 0
    heights = 0
    best = NOWHERE
    least = 0
    for k in range(count):
        columns += board.column[hexes[k]]
        heights += board.height[hexes[k]]
    for k in range(count):
        east = count * board.column[hexes[k]] - columns
        south = count * board.height[hexes[k]] - heights
        if k == 0 or 3 * east * east + south * south < least:
            best = hexes[k]
            least = 3 * east * east + south * south
    return best


@kernel
def distance_from_line(setup: Setup, one: int, other: int, hexes: HexList, k: int) -> Reals:
    """How far the hexes listed from the `k`th on lie from the line through two others."""
    column = setup.board.column
    height = setup.board.height
    east = column[other] - column[one]
    south = height[other] - height[one]
    across = east * (look_up(height, hexes, k) - height[one])
    across = across - south * (look_up(column, hexes, k) - column[one])
    return larger(across, 0 - across) / math.sqrt(max(1, 3 * east * east + south * south))


@kernel
def nearest_hex_of(setup: Setup, mind: AgentState, region: Region, at: int) -> int:
    """The hex of a region that is nearest to another, as the crow flies."""
    best = nth_hex(search_order(mind), region, 0)
    distance = setup.board.distance[at]
    for k in range(region.count):
        there = nth_hex(search_order(mind), region, k)
        if distance[there] < distance[best]:
            best = there
    return best


@kernel
def padded_length(count: int) -> int:
    """The length of a list with its padding."""
    return count + LANES - 1 & -LANES


@kernel
def prefetch_around(row: Distances, at: int) -> None:
    """Fetch the part of a map around a hex from memory, while other work is done."""
    for offset in range(-3, 4):
        prefetch(row, at + offset * VECTOR)


SUBMERGED_SHELTER = 4
_WADING_SHELTER = 2


@kernel
def list_cover(
    setup: Setup, game: Game, unit: Unit, hexes: HexList, count: int, out: Scores
) -> None:
    """Fill `out` with what the terrain of each hex in a padded list multiplies a defence by."""
    if game.ground.changes != 0:
        for k in range(padded_length(count)):
            out[k] = cover(setup, game, unit.category, hexes[k])
        return
    on_foot = unit.category == Category.INFANTRY
    covers = setup.board.infantry_cover if on_foot else setup.board.cover
    for k in range(0, count, LANES):
        put_lanes(out, k, look_up(covers, hexes, k))


@kernel
def shelter_at(setup: Setup, game: Game, unit: Unit, at: int) -> float:
    """What a hex multiplies a counter's defence by, counting water, trenches and revetments."""
    kind = setup.kinds[unit.kind]
    terrain = setup.terrains[game.ground.terrain[at]]
    if kind.water >= Water.WADES and is_open_water(setup, game, at):
        return _WADING_SHELTER if kind.water == Water.WADES else SUBMERGED_SHELTER
    shelter = cover(setup, game, unit.category, at)
    if unit.category == Category.INFANTRY and game.ground.trench[at] > 0:
        shelter = max(shelter, terrain.trench_cover)
    in_revetment = kind.size * unit.squads <= game.ground.revetment[at]
    return shelter + in_revetment / max(1, kind.defense * unit.squads)


@kernel
def list_shelter(
    setup: Setup, game: Game, unit: Unit, hexes: HexList, count: int, out: Scores
) -> None:
    """Fill `out` with `shelter_at` for each hex in a padded list."""
    if setup.kinds[unit.kind].water < Water.WADES and setup.rules.add_ons == 0:
        list_cover(setup, game, unit, hexes, count, out)
    else:
        for k in range(padded_length(count)):
            out[k] = shelter_at(setup, game, unit, hexes[k])
