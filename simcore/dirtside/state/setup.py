"""`Setup` and `Land`: all that is fixed before a game begins."""

from typing import Annotated

from simcore.constants.limits import (
    MAX_GOALS,
    MAX_HEXES,
    MAX_KINDS,
    MAX_LEVELS,
    MAX_NAMED_REGIONS,
    HexFlags,
    HexMap,
)
from simcore.core.board import Board, Distances, Hexsides
from simcore.core.dice import Draws
from simcore.core.programs import FactSpecs, Goal, Levels, Program
from simcore.dirtside.state.codes import PARTS
from simcore.jit import F64, I8, I16, I32, I64, Bool, Record, Row, kernel, record
from simcore.jit.addresses import at_address

SIDES = 2
MAX_UNITS = 400
MAX_TREADS = 400
MAX_GUNS = 20  # of one type
MAX_MOVE = 60  # inches
MODES = 4
INCHES = 2  # in a hex
BOGS = 8  # a bit of a step, above its cost
MAX_DEAD_GROUND = 16  # or deeper
NO_WAY = 20_000  # as cost, plus the straight distance, which still slopes toward the place

HexTable = Annotated[Row[HexMap], MAX_HEXES]


@record
class Arm(Record):
    """One type of weapon or system on a unit."""

    count: I8
    range: I16
    control: I8
    power: I8
    impact: I8
    signature: I8  # these two are its own, as a target
    armor: I8
    guided: Bool
    support: Bool


@record
class Kind(Record):
    """The figures of a unit type."""

    category: I8
    mode: I8
    size: I8
    stock: I16  # an Ogre's treads, or the missions of a unit off the table
    magazine: I16
    attacks: I8  # in one of those missions
    ecm: I8
    pds: I8
    zad: I16  # its range
    stealth: I8  # the sizes by which each die that attacks it shifts down
    designates: Bool
    digs_in: Bool
    hardened: Bool
    chemical: Bool
    vp: F64
    arms: Annotated[Row[Arm], PARTS]
    speed: Annotated[Row[I8], MAX_TREADS + 1]  # by stock


@record
class Destination(Record):
    """A hex that a move can reach, with the hex before it and the cost of the way.

    Kept together, so that a move's reach is read from one stretch of memory.
    """

    hex: I16
    before: I16
    cost: I16


Destinations = Annotated[Row[Destination], MAX_HEXES]


@record
class MoveTables(Record):
    """How one mode moves. Cost is inches, and more for a bog; only players use it."""

    can_stand: HexFlags
    step: Annotated[Row[Hexsides], MAX_HEXES]  # in inches, with the bit BOGS; 0 where barred
    cost_to: HexTable  # the cost, by [to][from]
    destinations: Annotated[Row[Destinations], MAX_HEXES]  # [from]: every hex, in order of cost
    before: HexTable  # [from][to]: the last hex but one on the way


@record
class Land(Record):
    """A map and its tables. Every case on that map shares one."""

    board: Board  # its `views` are 1 where there is a line of sight
    cover: Annotated[Row[I8], MAX_HEXES]
    exposure: HexMap  # the hexes that see it; only players use this and the next
    dead_ground: Annotated[
        Row[Distances], MAX_HEXES
    ]  # [from][to]: hexes to the nearest one in sight
    move_tables: Annotated[Row[MoveTables], MODES]


@record
class Piece(Record):
    """One unit as the scenario gives it."""

    kind: I8
    side: I8
    hex: I16  # NOWHERE unless the scenario places it
    extra: I16  # above 0, it plays only if the lot gives that many extras of its kind
    platoon: I16  # its first member; the others follow it


@record
class SideSetup(Record):
    """One side's units, zone and goals."""

    first_unit: I16
    end_unit: I16
    first_draw: I16
    enters: Bool
    zone_count: I16
    zone: HexMap
    in_zone: HexFlags
    goal_count: I16
    goals: Annotated[Row[Goal], MAX_GOALS]
    ranks: Annotated[Row[I8], MAX_LEVELS]  # of each level: from 1 up for its wins, 0 for a draw


@record
class Rules(Record):
    """The scenario's switches."""

    fusion: Bool
    lands_on_a_pass: Bool
    levels_can_drift: Bool  # they read the clock or a region, so they can change with no enemy left
    stacking: I8
    turn_limit: I16
    stall_turns: I16


@record
class Setup(Record):
    """All that is fixed before a game begins. Threads share one."""

    land: I64  # its address
    rules: Rules
    first_side: I32  # NOBODY if a die decides
    unit_count: I32
    kind_count: I32
    level_count: I32
    fact_count: I32
    sides: Annotated[Row[SideSetup], SIDES]
    kinds: Annotated[Row[Kind], MAX_KINDS]
    pieces: Annotated[Row[Piece], MAX_UNITS]
    regions: Annotated[Row[HexFlags], MAX_NAMED_REGIONS]
    facts: FactSpecs
    end: Program
    levels: Levels
    draws: Draws


_land_at = at_address(Land)


@kernel
def land_of(setup: Setup) -> Land:
    """The map that a setup points to."""
    return _land_at(setup.land)
