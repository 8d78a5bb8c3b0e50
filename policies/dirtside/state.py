"""What `tactical` keeps in its scratch memory."""

from typing import Annotated

from simcore.constants.limits import MAX_HEXES, MAX_KINDS, HexFlags
from simcore.core.encode import FARTHEST
from simcore.dirtside.state.codes import PARTS
from simcore.dirtside.state.frame import Attack
from simcore.dirtside.state.setup import MAX_UNITS
from simcore.jit import F64, I8, I16, I32, I64, Bool, Record, Row, overlay, record

SHIFTS, COVERS = 4, 3  # fire control runs from one size up to two down
MAX_SPOTS, CHARTS = 640, 31

ByPart = Annotated[Row[F64], PARTS]
ByUnit = Annotated[Row[F64], MAX_UNITS]
BySpot = Annotated[Row[F64], MAX_SPOTS]


@record
class Spots(Record):
    """The hexes that a unit could move to. The first is its own."""

    count: I32
    radius: I32  # hexes to the farthest
    hexes: Annotated[Row[I16], MAX_SPOTS]
    cover: Annotated[Row[I8], MAX_SPOTS]
    hasty: Annotated[Row[I8], MAX_SPOTS]
    is_seen: Annotated[Row[Bool], MAX_SPOTS]
    score: BySpot
    gain: BySpot  # of firing from there
    best: BySpot  # of one type of gun


@record
class Targets(Record):
    count: I32
    units: Annotated[Row[I16], MAX_UNITS]
    parts: Annotated[Row[I8], MAX_UNITS]
    value: ByUnit
    kill: ByUnit
    fresh: ByUnit  # the chance that it outlasts the shots so far
    bounty: ByUnit  # for any shot at all


@record
class Chart(Record):
    """The harm that one kind of enemy does to one kind of unit, by distance and cover."""

    key: I64
    harm: Annotated[Row[F64], (FARTHEST + 1) * COVERS]


@record
class Notes(Record):
    # For the game:
    punch: Annotated[Row[ByPart], MAX_KINDS]
    worth: Annotated[Row[ByPart], MAX_UNITS]
    support: F64  # the punch of its own units off the table
    sharers: Annotated[Row[I16], MAX_UNITS]
    counted: Annotated[Row[I32], MAX_UNITS]  # the turn and the hex for which those hold
    settled: Annotated[Row[I16], MAX_UNITS]  # where it was bound when it last chose to stay
    charts: Annotated[Row[Chart], CHARTS]  # the last that were worked out
    # For one activation:
    destination: I32
    fires_first: Bool
    # For one decision:
    attack: Attack
    part: I32  # the best that `best_shot` or `area_value` found
    kill: F64
    table: Annotated[Row[F64], SHIFTS]
    spots: Spots
    targets: Targets
    toll: Annotated[Row[F64], MAX_HEXES]  # of the way to each spot
    is_seen: HexFlags  # on that way, by an Ogre with guns to spare
    blast: Annotated[Row[F64], MAX_HEXES]  # it holds junk, but around the targets
    crowd: Annotated[Row[I32], MAX_HEXES]  # it holds junk, but for the spots


notes_of = overlay(Notes)
