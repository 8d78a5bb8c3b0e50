"""A game's log, as kernels write it. `simcore.log.entries` names the fields of each note."""

from enum import auto
from typing import Annotated

from simcore.compiled import I8, I16, I32, Bool, Code, Record, Row, record

MAX_LOG = 1 << 16


class Note(Code):
    STEP = 0
    # These five gather a list for the note that follows.
    MOVER = auto()
    HEX = auto()
    SHOOTER = auto()
    DIE = auto()
    NEW_UNIT = auto()

    FIRST_MOVE = auto()
    SET_UP = auto()
    ENTRY_CHOSEN = auto()
    MOVED = auto()
    REGROUPED = auto()
    HAZARD = auto()
    HELD = auto()
    RECOVERY = auto()
    ATTACK = auto()
    SPILLOVER = auto()
    CARGO = auto()
    DAMAGE = auto()
    DISABLED = auto()
    DESTROYED = auto()
    CAPTURED = auto()
    TREADS_LOST = auto()
    PART_LOST = auto()
    OVERRUN = auto()
    AGAIN = auto()
    ROUND = auto()
    WITHDRAWN = auto()
    OVERRUN_OVER = auto()
    RAM = auto()
    RAM_ROLL = auto()
    RAM_ATTACK = auto()
    CRUSH = auto()
    PICKED_UP = auto()
    DROPPED = auto()
    RELOADED = auto()
    MOUNTED = auto()
    DISMOUNTED = auto()
    UNFOLDING = auto()
    LAUNCHED = auto()
    INTERCEPTION = auto()
    MISSILE_DOWN = auto()
    BLAST = auto()
    BLAST_ATTACK = auto()
    SELF_DESTRUCT = auto()
    WORK = auto()
    WORKS = auto()
    MINE = auto()
    MINE_FOUND = auto()
    MINE_DISARMED = auto()
    FACE_DOWN = auto()
    REVEALED = auto()
    WASTED = auto()
    DEMOLITION = auto()
    TERRAIN = auto()
    ROAD_CUT = auto()
    ROAD_MENDED = auto()
    BRIDGE_DOWN = auto()
    RIDGE_LEVELLED = auto()
    FALL = auto()
    MINE_CARRIED = auto()
    MINE_PLANTED = auto()
    CRITICAL_HIT = auto()
    BREAKDOWN = auto()
    RESTORED = auto()
    SMOKE = auto()
    SMOKE_CLEARED = auto()
    OPTION_CHOSEN = auto()
    ROUTE_CHOSEN = auto()
    ARRIVAL = auto()
    LANDED = auto()
    CRAFT_LEFT = auto()
    OBSTACLE_FOUND = auto()
    IDENTIFIED = auto()
    BOMBARDMENT = auto()
    CASUALTY = auto()
    REPLACED = auto()
    REARMED = auto()
    TOWED = auto()
    DIRECTED = auto()
    CLIMBED = auto()
    SMOKE_ISSUED = auto()
    SMOKE_ROUND = auto()
    SUPPRESSION = auto()
    SUPPRESSED = auto()
    FLEW = auto()
    TOUCHED_DOWN = auto()
    FORCED_DOWN = auto()
    CLIMBED_OUT = auto()
    EMBARKED = auto()
    DISEMBARKED = auto()
    TUBE_FIRED = auto()
    EJECTED = auto()
    DETONATED = auto()
    FOUNDED = auto()
    ORDERED = auto()
    BUILT = auto()
    BUILD_DELAYED = auto()
    RAZED = auto()
    OVERHAULED = auto()
    DUG_IN = auto()
    RESIGNED = auto()


@record
class Entry(Record):
    note: I16
    unit: I16
    subject: I16
    part: I16
    amount: I32
    against: I32
    die: I8
    result: I8
    stealth: I8  # taken off the die


@record
class Log(Record):
    on: Bool
    count: I32  # may pass MAX_LOG, which shows that entries were lost
    entries: Annotated[Row[Entry], MAX_LOG]
