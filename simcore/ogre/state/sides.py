"""What a scenario gives each side: its units, where they start, and what they are to do."""

from typing import Annotated

from simcore.constants.limits import (
    MAX_ENTRIES,
    MAX_EXITS,
    MAX_GOALS,
    MAX_HOSTS,
    MAX_KINDS,
    MAX_LEVELS,
    MAX_LIMITS,
    MAX_ROUTES,
)
from simcore.core.programs import Goal, Program
from simcore.jit import I8, I16, I32, Bool, Record, Row, record
from simcore.ogre.state.codes import PARTS


@record
class Limit(Record):
    """The most attack strength that a side may set up in a region."""

    region: I16
    attack: I32


@record
class Detachment(Record):
    """A part of a side's force, and how it takes the field: see docs/reference/forces.md."""

    side: I16
    order: I16  # its place in set-up, with others of the same
    is_last: Bool  # of its side to set up
    zone: I16  # the region to set up in, or NOWHERE
    enters: Bool
    entry_count: I16  # 0 where it follows its side's route
    entries: Annotated[Row[I16], MAX_ENTRIES]
    chooser: I16  # the side that picks among them
    option: I16  # or NOBODY
    first_draw: I16
    arrives: I16  # the first turn in which it can; 0 if it is there from the start
    roll: I16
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
    trigger: Program


@record
class Exit(Record):
    """A way off the map, and the turns for it."""

    region: I16  # NOWHERE for the end of a route
    first: I16
    last: I16


@record
class Route(Record):
    """All are regions."""

    entry: I16
    exit: I16
    escape: I16  # both of those
    far_side: I16  # the exits of all routes with this entry


@record
class SideSetup(Record):
    first_unit: I32
    end_unit: I32
    first_blank: I32  # from here on, its records are for what its factories build
    enemies: I32  # a bit for each hostile side
    first_detachment: I16
    end_detachment: I16
    zone: I16  # the region in which any of them sets up, or NOWHERE
    ways_in: I16  # and by which any enters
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
    extra: I16  # above 0, it plays only if the lot gives that many extras of its kind
    rides: Bool  # it must take the field aboard a vehicle
    escorted: Bool
    named: Bool
    spare: Bool  # it only comes into play to cover a counter, or from a factory
    sprayer: I8  # its number among its side's units with antipersonnel guns
