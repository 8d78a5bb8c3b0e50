"""Terrain types, movement modes, regions, the tables of moves, and one counter's `Reach`."""

from typing import Annotated

from simcore.constants.limits import (
    MAX_ARRIVALS,
    MAX_HEXES,
    MAX_MODES,
    MAX_MOVE,
    HexFlags,
    HexList,
    HexMap,
)
from simcore.core.board import Distances
from simcore.jit import I8, I16, I32, Bool, Record, Row, record
from simcore.jit.lanes import LANES
from simcore.ogre.state.codes import Crossing
from simcore.ogre.state.game import Pace

# Ties between hexes go to the first found. A search has one of four orders, which mirror each
# other: the low bit swaps east and west, and the high bit north and south.
ORDERS = 4
STEP_METRES = 20  # between contours
FROM_OFF_MAP = 6  # the slot after the six directions holds the way in from off the map
StepRules = Annotated[Row[I16], Crossing.COUNT]
# Travel is the cost of going between two hexes, in sixths of a movement point. Where no way
# exists it is NO_WAY plus the straight distance, which still slopes toward the place.
TRAVEL_POINT = 6
NO_WAY = 30_000


@record
class Terrain(Record):
    """The effects of one type of terrain."""

    infantry_cover: I8
    cover: I8
    shelters_buildings: Bool
    water: Bool
    footing: Bool  # water in which infantry stands
    traps: Bool  # an Ogre that falls in with a bridge
    landing: Bool
    screens: Bool  # from lasers
    height: I16  # of what stands on it, in metres; any blocks sight
    town: Bool
    frozen: Bool
    shelters_treads: Bool
    trench_cover: I8  # in place of `infantry_cover`; 0 where a trench is no help
    blast_cover: I8  # hexes added to the distance from a blast
    infantry_blast_cover: I8
    damaged: I8  # what it becomes on a D, or NOWHERE if fire cannot change it
    ruined: I8  # and on an X
    after_bridge: I8  # or NOWHERE, if a road here is no bridge
    cleared: I8  # what engineers can make of it, or NOWHERE


@record
class Mode(Record):
    """A way of moving, such as hover."""

    step: StepRules  # by crossing
    travel: Annotated[Row[HexMap], MAX_HEXES]  # [to][from]; filled only for modes in play
    move_table: Annotated[
        Row[I8], MAX_MOVE + 1
    ]  # by movement points: its place in `Setup.move_tables`


@record
class ReachBlock(Record):
    """Eight stored hexes of a `Reach`, which are copied as one vector."""

    hexes: Annotated[Row[I16], LANES]
    left: Annotated[Row[I8], LANES]
    came_from: Annotated[Row[I8], LANES]  # a place in the same `Reach`


@record
class ListedMove(Record):
    """Where one stored move lies in its `MoveTable`."""

    first: I32  # in `arrivals`
    count: I16  # of hexes; 0 if it found no room
    has_road: Bool


@record
class MoveTable(Record):
    """Every whole move over the empty, undamaged map, at one speed."""

    points: I32
    shortfall: Annotated[
        Row[Distances], MAX_HEXES
    ]  # [from][to]: how far short it ends, with no hazard
    moves: Annotated[Row[ListedMove], ORDERS * MAX_HEXES]  # by ORDERS * start + order
    arrivals: Annotated[Row[ReachBlock], MAX_ARRIVALS // LANES]
    road_from: Annotated[Row[I8], MAX_ARRIVALS]  # like `came_from`; NOBODY off the road


@record
class Region(Record):
    """A set of hexes, with the travel to it from every hex."""

    count: I32
    middle: I32  # its hex that is nearest to all the rest
    hexes: HexMap  # down each column, from the west
    from_east: HexMap  # the same, from the east
    holds: HexFlags
    travel: Annotated[Row[HexMap], MAX_MODES]  # to its nearest hex, by mode


# What stands in place of the points left. A larger value is a better way to arrive.
UNSEEN = -5
MAY_STICK = -4
MAY_DISABLE = -3
STOPPED = -2
BY_BONUS = -1

QUEUE = 4096  # a power of two above MAX_HEXES: a hex is in the queue at most once


@record
class Reach(Record):
    """The hexes where a counter can end its move, and the way to each.

    `hexes[:count]` lists them, the counter's own hex first if it has one. The list ignores
    stacking, and includes enemy hexes, which only an overrun or a ram enters. It is padded with its
    first hex.
    """

    count: I32
    start: I32
    enemies: I32
    order: I8  # of the search, which decides how ties fall; see ORDERS
    pace: Pace
    hexes: HexList
    left: Annotated[Row[I8], MAX_HEXES + LANES]  # the points left on arrival, in the same order
    came_from: HexList  # the place in the list of the hex before; NOBODY at the start of a path
    road_from: HexList  # the same, for the way that earns the road bonus

    # The working of a search, by hex:
    head: I32
    tail: I32
    best: Annotated[Row[I8], MAX_HEXES]
    place: HexMap
    by_road: HexFlags
    queued: HexFlags
    queue: Annotated[Row[I32], QUEUE]
