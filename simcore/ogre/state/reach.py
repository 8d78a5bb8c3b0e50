"""`Reach`: where one counter can move to. Policies keep it in their scratch memory."""

from typing import Annotated

from simcore.constants.limits import MAX_HEXES, HexFlags, HexList, HexMap
from simcore.jit import I8, I32, Record, Row, record
from simcore.jit.lanes import LANES
from simcore.ogre.state.game import Pace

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
