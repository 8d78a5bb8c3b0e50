"""`Game`: the position, as both players see it."""

from typing import Annotated

from simcore.constants.limits import MAX_HEXES
from simcore.dirtside.state.codes import EVENTS, PARTS
from simcore.dirtside.state.setup import MAX_UNITS, SIDES
from simcore.jit import I8, I16, I32, Bool, Record, Row, record

MARKERS = 5
MAX_STRIKES = 48  # of one side, on their way at once

Markers = Annotated[Row[I16], MARKERS]
PartCounts = Annotated[Row[I8], PARTS]


@record
class Unit(Record):
    """One unit as it stands."""

    kind: I8
    category: I8
    side: I8
    alive: Bool
    absent: Bool  # left out by the lot
    hex: I16  # NOWHERE off the table
    stock: I16
    magazine: I16
    left: PartCounts
    spent: PartCounts  # in this turn
    jams: PartCounts  # those that will miss the next turn
    resting: PartCounts  # and those that are missing this one
    activated: Bool
    dug_in: Bool
    stuck: Bool
    immobilized: Bool
    disabled_until: I16  # these two are the last turn in which it is so
    located_until: I16  # by counter-battery radar
    last_opportunity: I32  # the last opening at which it fired


@record
class Strike(Record):
    """Area fire that is on its way, as the enemy sees it."""

    source: I16
    observer: I16  # that guides it onto an Ogre, or NOBODY
    negated: Bool
    count: I8  # 0 for a missile at a battery off the table
    markers: Markers  # in the map's order, which tells nothing


@record
class SideState(Record):
    """One side's strikes, counts and stacks as they stand."""

    draw: I16  # the force that the lot gave it
    ready: I16  # platoons yet to activate, as of the start of this go
    strength: I16  # infantry, vehicles and Ogres
    nearest: I16  # the closest that it has ever come to what it must destroy
    strike_count: I16
    strikes: Annotated[Row[Strike], MAX_STRIKES]
    events: Annotated[Row[I32], EVENTS]
    load: Annotated[Row[I8], MAX_HEXES]


@record
class Activation(Record):
    """How far the unit that is giving orders has come."""

    orders: I16
    may_move: Bool
    may_fire: Bool
    hasty: Bool  # it has used more than half its move


@record
class Game(Record):
    """The position, which holds no secret."""

    turn: I32
    full_turns: I32
    side: I32
    step: I32
    ending: I32
    last_action: I32  # the turn in which something last happened
    opportunities: I32  # counts each hex that is entered, and each aircraft that comes in
    opportunity_hex: I32  # where the last of those was
    activation: Activation
    sides: Annotated[Row[SideState], SIDES]
    units: Annotated[Row[Unit], MAX_UNITS]
