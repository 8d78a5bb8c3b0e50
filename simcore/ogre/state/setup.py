"""`Setup`: all that is fixed before a game begins. Threads share one, and nothing writes to it."""

from typing import Annotated

from simcore.constants.limits import (
    MAX_DETACHMENTS,
    MAX_KINDS,
    MAX_LEVELS,
    MAX_MODES,
    MAX_REGIONS,
    MAX_SIDES,
    MAX_STRIDES,
    MAX_TERRAINS,
    MAX_UNITS,
)
from simcore.core.board import Board
from simcore.core.dice import Draws
from simcore.core.programs import FactSpecs, Levels, Program
from simcore.jit import I8, I16, I32, I64, Bool, Record, Row, record
from simcore.ogre.state.board import Mode, Region, Stride, Terrain
from simcore.ogre.state.kinds import Kind
from simcore.ogre.state.sides import Detachment, Piece, SideSetup


@record
class Rules(Record):
    stack_load: I16  # thirds of a stacking point
    turn_limit: I16
    stall_turns: I16
    has_clock: Bool  # some condition reads a fact that grows with time
    levels_read_clock: Bool
    random_casualties: Bool
    riders_stack: Bool
    infantry_stops_ogres: Bool
    early_escapes_count: Bool
    building_cover: Bool
    infantry_overrun_damage: I8
    end_at_goal: Bool
    ramming: Bool
    capture_stuck: Bool
    deep_trenches: Bool
    finish_turn: Bool
    total_blast: Bool  # of an Ogre that destroys itself
    undersea_fire: Bool
    missiles_surface: Bool  # a submerged Ogre's reach any target
    outright_kill: I8  # the Column from which an X on an Ogre's core destroys it; 0 for never
    has_batteries: Bool  # these two save work in a scenario without such units
    has_packs: Bool
    elevation: Bool
    build_tiers: Bool
    one_build: Bool  # at a time, for each side
    add_ons: I64  # a bit for each AddOn in play
    sight_check: I64  # the address of what checks an attack's line of sight, or 0
    hover: I8  # the mode that nap-of-earth flight goes by
    crater: I8  # the terrain that a blast leaves
    obstacle: I8


@record
class Setup(Record):
    rules: Rules
    side_count: I32
    team_count: I32
    order_count: I32  # the places in set-up
    first_side: I32  # NOBODY if a die decides
    unit_count: I32
    kind_count: I32
    level_count: I32
    fact_count: I32
    sides: Annotated[Row[SideSetup], MAX_SIDES]
    detachments: Annotated[Row[Detachment], MAX_SIDES * MAX_DETACHMENTS]
    kinds: Annotated[Row[Kind], MAX_KINDS]
    terrains: Annotated[Row[Terrain], MAX_TERRAINS]
    pieces: Annotated[Row[Piece], MAX_UNITS]
    facts: FactSpecs
    end: Program
    levels: Levels
    winners: Annotated[Row[I8], MAX_LEVELS]  # of each level; NOBODY for a draw
    draws: Draws
    board: Board
    regions: Annotated[Row[Region], MAX_REGIONS]
    modes: Annotated[Row[Mode], MAX_MODES]
    strides: Annotated[Row[Stride], MAX_STRIDES]
