"""The records of a hex map."""

from typing import Annotated

from simcore.constants.limits import (
    MAX_AREAS,
    MAX_HEXES,
    MAX_SPAN,
    HexFlags,
    HexMap,
)
from simcore.jit import I8, I16, I32, Record, Row, record

VECTOR = 64  # hexes; the most that a vectorised loop takes at once
DIRECTIONS = 6


HEXSIDE_SLOTS = 8
Hexsides = Annotated[Row[I16], HEXSIDE_SLOTS]
Distances = Annotated[Row[I8], MAX_HEXES]
Heights = Annotated[Row[I16], 2 * MAX_SPAN + 4]


@record
class Ground(Record):
    """The part of a map that play could change."""

    changes: I32  # 0, or a hash of them, by which a route is known to be stale
    terrain: Annotated[Row[I8], MAX_HEXES]
    has_road: HexFlags  # or rail; over water, a bridge
    crossing: Annotated[Row[Hexsides], MAX_HEXES]
    cut: HexFlags  # its road or rail is broken
    trench: Annotated[Row[I8], MAX_HEXES]  # the squads that it shelters
    revetment: Annotated[Row[I8], MAX_HEXES]  # the size that it holds
    dug: Annotated[Row[I8], MAX_HEXES]  # turns of work toward a deep trench, or on an obstacle
    smoke: HexMap  # the player-turn in whose fire step it clears, or 0


@record
class Board(Record):
    """A map's geometry and printed terrain, with the tables that follow from them."""

    hexes: I32
    padded: I32  # `hexes` rounded up, so that a vectorised loop needs no tail
    tallest: I32  # hexes in the longest column
    from_east: HexMap  # every hex, down each column from the east
    column: HexMap
    height: HexMap  # half hexes from the north edge
    offshore: HexMap  # hexes from land
    elevation: HexMap  # these two are in metres, and 0 unless the rules count them
    terrain_height: HexMap  # the height of what stands in each hex as printed
    cover: Annotated[Row[I8], MAX_HEXES]  # these two are the printed terrain's, for players
    infantry_cover: Annotated[Row[I8], MAX_HEXES]
    area: Annotated[Row[I8], MAX_HEXES]  # the resource area of each hex, or NOWHERE
    area_count: I32
    area_middle: Annotated[Row[I16], MAX_AREAS]
    hex_at: Annotated[Row[Heights], MAX_SPAN + 2]  # by column and height; NOWHERE off the map
    neighbour: Annotated[Row[Hexsides], MAX_HEXES]
    neighbour_or_self: Annotated[
        Row[Hexsides], MAX_HEXES
    ]  # the same, with the hex itself for NOWHERE
    distance: Annotated[Row[Distances], MAX_HEXES]
    ground: Ground
    views: Annotated[Row[Distances], MAX_HEXES]  # for players: `View` bits over the printed map
