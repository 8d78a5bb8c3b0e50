"""`Setup`: the unit types, sides and rules that are fixed before a game begins."""

from typing import Annotated

from simcore.constants.limits import (
    MAX_BRIDGES,
    MAX_DETACHMENTS,
    MAX_ENTRIES,
    MAX_EXITS,
    MAX_GOALS,
    MAX_HOSTS,
    MAX_KINDS,
    MAX_LEVELS,
    MAX_LIMITS,
    MAX_MODES,
    MAX_MOVE_TABLES,
    MAX_RANGES,
    MAX_REGIONS,
    MAX_ROUTES,
    MAX_SIDES,
    MAX_TERRAINS,
    MAX_UNITS,
)
from simcore.core.board import Board
from simcore.core.dice import Draws
from simcore.core.programs import FactSpecs, Goal, Levels, Program
from simcore.jit import I8, I16, I32, I64, Bool, Record, Row, record
from simcore.ogre.state.board import Mode, MoveTable, Region, Terrain
from simcore.ogre.state.codes import PARTS
from simcore.ogre.state.kinds import Kind
from simcore.ogre.state.triggers import Triggers


@record
class Limit(Record):
    """The most attack strength that a side may set up in a region."""

    region: I16
    attack: I32


@record
class Band(Record):
    """The part of a set-up zone that lies beyond the band before, and up to so far from a unit."""

    farthest: I16
    region: I16  # or NOWHERE


@record
class Detachment(Record):
    """A part of a side's force, and how it takes the field: see docs/reference/forces.md."""

    side: I16
    order: I16  # its place in set-up, with others of the same
    is_last: Bool  # of its side to set up
    zone: I16  # the region to set up in, or NOWHERE
    anchor: I16  # the unit from which the zone is measured, if it has bands
    band_count: I16
    bands: Annotated[Row[Band], MAX_RANGES + 1]
    enters: Bool
    entry_count: I16  # 0 where it follows its side's route
    entries: Annotated[Row[I16], MAX_ENTRIES]
    chooser: I16  # the side that picks among them; NOBODY for a die
    closes_entry: I16  # the turns for which its zone is closed, once it has entered
    option: I16  # or NOBODY
    first_draw: I16
    is_late: Bool  # a trigger brings it on
    is_brought: Bool  # and until then its units are no part of the game
    comes_again: Bool  # a trigger that repeats brings it
    keep_off: I16
    stacks: I16
    host_count: I16
    hosts: Annotated[Row[I16], MAX_HOSTS]
    column: Bool
    may_wait: Bool
    secret: Bool
    disguised: Bool
    seen_within: I16
    seen_ashore: Bool


@record
class Exit(Record):
    """A way off the map, and the turns for it."""

    region: I16  # NOWHERE for the end of a route
    first: I16
    last: I16


@record
class Route(Record):
    """A way across the map. Each field is the number of a region."""

    entry: I16
    exit: I16
    escape: I16  # both of those
    far_side: I16  # the exits of all routes with this entry


@record
class SideSetup(Record):
    """What a scenario gives one side: its units, where they start, and what they are to do."""

    first_unit: I32
    end_unit: I32
    first_blank: I32  # from here on, its records are for what triggers bring again
    first_built: I32  # and from here on, for what its factories build
    enemies: I32  # a bit for each hostile side
    first_detachment: I16
    end_detachment: I16
    zone: I16  # the region in which any of them sets up, or NOWHERE
    ways_in: I16  # the region by which any of them enters
    entry_count: I16  # the zones that make that up
    escape: Exit
    exit_count: I16
    exits: Annotated[Row[Exit], MAX_EXITS]
    route_count: I16
    routes: Annotated[Row[Route], MAX_ROUTES]
    option_count: I16
    option_turn: I16  # in which one is picked; 0 for set-up
    rolls_option: Bool
    missile_entry: I16  # for cruise missiles from off the map
    missiles_a_turn: I16
    missile_stock: I16
    has_secret_turn: Bool  # in its own turn `Game` holds what others may not see
    limit_count: I16
    limits: Annotated[Row[Limit], MAX_LIMITS]
    camouflaged: Bool
    may_ram: Bool  # these three are true unless its `may_not` lists them
    may_overrun: Bool
    may_second_move: Bool
    has_escorted: Bool
    must_clear: Bool  # the victory levels ask more of it than to stand in a region that it holds
    lead_unit: I16  # stands for how most of its strength moves
    most_carried: I16  # by any one of its vehicles
    anti_ogre_mines: I16  # that it starts with
    build_count: I16
    builds: Annotated[Row[I8], MAX_KINDS]
    goal_count: I16
    goals: Annotated[Row[Goal], MAX_GOALS]
    ranks: Annotated[Row[I8], MAX_LEVELS]  # of each level: from 1 up for its wins, 0 for a draw


@record
class Piece(Record):
    """A unit as the scenario provides it."""

    kind: I8
    side: I8
    hex: I16  # NOWHERE unless the scenario places it
    stock: I16
    lost: Annotated[Row[I8], PARTS]
    detachment: I16
    template: I16  # the piece that a blank record is a copy of, or else itself
    extra: I16  # above 0, it plays only if the lot gives that many extras of its kind
    rides: Bool  # it must take the field aboard a vehicle
    escorted: Bool
    named: Bool
    spare: Bool  # it only comes into play to cover a counter, or from a factory
    antipersonnel_slot: I8  # its number among its side's units with antipersonnel guns


@record
class Bridge(Record):
    """A bridge of the map that the scenario names, and the unit that stands for it."""

    unit: I16
    hex: I16
    across: I16  # the far bank of a stream bridge; NOWHERE for a river bridge
    has_sp: Bool  # fire wears it down, with no roll


@record
class Rules(Record):
    """The scenario's rule switches, and flags that spare work where a rule is not in use."""

    stack_load: I16  # thirds of a stacking point
    turn_limit: I16
    stall_turns: I16
    has_clock: Bool  # some condition reads a fact that grows with time
    levels_read_clock: Bool
    counts_kills: Bool  # some expression reads them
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
    has_multi_weapon_units: Bool  # these two save work in a scenario without such units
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
    """All that is fixed before a game begins. Threads share one, and nothing writes to it."""

    rules: Rules
    side_count: I32
    team_count: I32
    order_count: I32  # the places in set-up
    first_side: I32  # NOBODY if a die decides
    unit_count: I32
    kind_count: I32
    level_count: I32
    fact_count: I32
    bridge_count: I32
    sides: Annotated[Row[SideSetup], MAX_SIDES]
    detachments: Annotated[Row[Detachment], MAX_SIDES * MAX_DETACHMENTS]
    kinds: Annotated[Row[Kind], MAX_KINDS]
    terrains: Annotated[Row[Terrain], MAX_TERRAINS]
    pieces: Annotated[Row[Piece], MAX_UNITS]
    bridges: Annotated[Row[Bridge], MAX_BRIDGES]
    facts: FactSpecs
    end: Program
    levels: Levels
    winners: Annotated[Row[I8], MAX_LEVELS]  # of each level; NOBODY for a draw
    triggers: Triggers
    draws: Draws
    board: Board
    regions: Annotated[Row[Region], MAX_REGIONS]
    modes: Annotated[Row[Mode], MAX_MODES]
    move_tables: Annotated[Row[MoveTable], MAX_MOVE_TABLES]
