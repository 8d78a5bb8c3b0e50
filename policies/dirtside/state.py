"""What Dirtside's `tactical` keeps in its scratch memory."""

from typing import Annotated

from simcore.constants.limits import MAX_HEXES, MAX_KINDS, HexFlags
from simcore.core.encode import FARTHEST
from simcore.dirtside.state.codes import PARTS
from simcore.dirtside.state.frame import Attack
from simcore.dirtside.state.setup import MAX_UNITS
from simcore.jit import F64, I8, I16, I32, I64, Bool, Record, Row, overlay, record

SHIFTS = 4  # Fire control runs from one size of die up to two down.
COVERS = 3
MAX_MOVES = 640
DAMAGE_TABLES = 31

ByPart = Annotated[Row[F64], PARTS]
ByUnit = Annotated[Row[F64], MAX_UNITS]
ByMove = Annotated[Row[F64], MAX_MOVES]


@record
class Moves(Record):
    """The hexes that a unit could move to. The first is its own."""

    count: I32
    radius: I32  # hexes to the farthest
    hexes: Annotated[Row[I16], MAX_MOVES]
    cover: Annotated[Row[I8], MAX_MOVES]
    hasty: Annotated[Row[I8], MAX_MOVES]  # 1 if fire from there would be hasty
    is_seen: Annotated[Row[Bool], MAX_MOVES]  # on the way, by an Ogre with guns to spare
    score: ByMove
    gain: ByMove  # of firing from there
    best: ByMove  # the best shot from there with one type of gun


@record
class Targets(Record):
    """The units that one attack could affect."""

    count: I32
    units: Annotated[Row[I16], MAX_UNITS]
    parts: Annotated[Row[I8], MAX_UNITS]  # the part to aim at
    value: ByUnit  # of one attack
    kill: ByUnit  # the chance that one shot kills it
    remaining: ByUnit  # the share of its worth that is still to gain, after the fire so far
    negation: ByUnit  # the value of any shot at all, at the observer of a strike


@record
class DamageTable(Record):
    """The damage that one kind of enemy does to one kind of unit, by distance and cover."""

    key: I64
    damage: Annotated[Row[F64], (FARTHEST + 1) * COVERS]


@record
class Scratch(Record):
    """All that the player keeps, grouped by how long it holds."""

    # For the game:
    firepower: Annotated[Row[ByPart], MAX_KINDS]
    worth: Annotated[Row[ByPart], MAX_UNITS]
    off_table_firepower: F64  # of its own side
    attackers: Annotated[Row[I16], MAX_UNITS]  # how many friends can engage each enemy Ogre
    attackers_key: Annotated[Row[I32], MAX_UNITS]  # the turn and the hex for which that holds
    stayed_for: Annotated[Row[I16], MAX_UNITS]  # a unit's goal when it last chose to stay
    damage_tables: Annotated[Row[DamageTable], DAMAGE_TABLES]  # a cache
    # For one activation:
    destination: I32
    fires_first: Bool
    # For one decision:
    attack: Attack
    part: I32  # the best that `best_shot` or `area_value` found
    kill: F64  # the chance that the shot of `best_shot` kills that part
    row: Annotated[Row[F64], SHIFTS]  # a value for each shift, or for each cover
    moves: Moves
    targets: Targets
    path_cost: Annotated[Row[F64], MAX_HEXES]  # of the rams on the way to each hex
    is_seen: HexFlags  # on that way, by an Ogre with guns to spare
    blast: Annotated[Row[F64], MAX_HEXES]  # a real marker's value; valid only around the targets
    crowd: Annotated[Row[I32], MAX_HEXES]  # how near friends are; valid only for the moves


scratch_of = overlay(Scratch)
