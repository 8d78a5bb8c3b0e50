"""`Setup`: all that is fixed before a game begins. Threads share one, and nothing writes to it."""

from typing import Annotated

from simcore.compiled import F64, I8, I16, I32, Bool, Record, Row, record
from simcore.state.codes import Crossing
from simcore.state.limits import (
    MAX_ENTRIES,
    MAX_FACTS,
    MAX_GOALS,
    MAX_HEXES,
    MAX_KINDS,
    MAX_LEVELS,
    MAX_MODES,
    MAX_OPERATIONS,
    MAX_REGIONS,
    MAX_SIDES,
    MAX_TERRAINS,
    MAX_UNITS,
    HexFlags,
    HexMap,
)

VECTOR = 64  # hexes; the most that a vectorised loop takes at once
DIRECTIONS = 6
FROM_OFF_MAP = 6  # the slot after the six directions holds the way in from off the map
HEXSIDE_SLOTS = 8
Hexsides = Annotated[Row[I16], HEXSIDE_SLOTS]
Distances = Annotated[Row[I8], MAX_HEXES]
StepRules = Annotated[Row[I16], Crossing.COUNT]

# Travel is the going between two hexes, in sixths of a movement point. Where no way exists it is
# NO_WAY plus the straight distance, which still slopes toward the place.
TRAVEL_POINT = 6
NO_WAY = 30_000


@record
class Kind(Record):
    """A type of unit. Infantry figures are for one squad."""

    category: I8
    mode: I8
    attack: I16
    range: I16
    defense: I16
    move: I16
    second_move: I16
    missile_attack: I16
    missile_range: I16
    load: I16  # thirds of a stacking point
    vp: F64


@record
class Terrain(Record):
    infantry_cover: I8
    cover: I8
    shelters_buildings: Bool
    water: Bool


@record
class Ground(Record):
    """The part of a map that play could change."""

    terrain: Annotated[Row[I8], MAX_HEXES]
    has_road: HexFlags  # or rail; over water, a bridge
    crossing: Annotated[Row[Hexsides], MAX_HEXES]


@record
class Board(Record):
    hexes: I32
    padded: I32  # `hexes` rounded up, so that a vectorised loop needs no tail
    tallest: I32  # hexes in the longest column
    neighbour: Annotated[Row[Hexsides], MAX_HEXES]
    distance: Annotated[Row[Distances], MAX_HEXES]
    ground: Ground


@record
class Mode(Record):
    """A way of moving, such as hover."""

    step: StepRules  # by crossing
    travel: Annotated[Row[HexMap], MAX_HEXES]  # [to][from]; filled only for modes in play


@record
class Region(Record):
    count: I32
    hexes: HexMap
    holds: HexFlags
    travel: Annotated[Row[HexMap], MAX_MODES]  # to its nearest hex, by mode


@record
class Goal(Record):
    aim: I8
    subject: I16  # a unit to destroy or guard, a side to kill, or a region to hold or exit by


@record
class SideSetup(Record):
    first_unit: I32
    end_unit: I32
    enemies: I32  # a bit for each hostile side
    zone: I16  # the region to set up in, or NOWHERE
    escape: I16  # the region to leave by, or NOWHERE
    entry_count: I16
    entries: Annotated[Row[I16], MAX_ENTRIES]
    goal_count: I16
    goals: Annotated[Row[Goal], MAX_GOALS]


@record
class Piece(Record):
    """A unit as the scenario provides it."""

    kind: I8
    side: I8
    hex: I16  # NOWHERE unless the scenario places it
    stock: I16


@record
class Rules(Record):
    stack_load: I16  # thirds of a stacking point
    turn_limit: I16
    stall_turns: I16
    random_casualties: Bool
    building_cover: Bool
    infantry_overrun_damage: I8
    end_at_goal: Bool


@record
class Instruction(Record):
    op: I16
    fact: I16
    number: F64


@record
class Program(Record):
    length: I32
    instructions: Annotated[Row[Instruction], MAX_OPERATIONS]


@record
class FactSpec(Record):
    """How to fill one column of a game's row."""

    fact: I8
    side: I8
    subject: I16  # an event, a kind, a unit or a region
    status: I8


@record
class Setup(Record):
    rules: Rules
    side_count: I32
    first_side: I32
    unit_count: I32
    kind_count: I32
    level_count: I32
    fact_count: I32
    sides: Annotated[Row[SideSetup], MAX_SIDES]
    kinds: Annotated[Row[Kind], MAX_KINDS]
    terrains: Annotated[Row[Terrain], MAX_TERRAINS]
    pieces: Annotated[Row[Piece], MAX_UNITS]
    facts: Annotated[Row[FactSpec], MAX_FACTS]
    end: Program
    levels: Annotated[Row[Program], MAX_LEVELS]
    board: Board
    regions: Annotated[Row[Region], MAX_REGIONS]
    modes: Annotated[Row[Mode], MAX_MODES]
