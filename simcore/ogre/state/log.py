"""A game's log, as kernels write it. `simcore.ogre.log.notes` says how each note is read."""

from enum import auto

from simcore.jit import Code


class Note(Code):
    """Those of the core. An add-on declares its own."""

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
    WASTED = auto()
    CASUALTY = auto()
    SUPPRESSED = auto()
    LEFT_OUT = auto()
    PUSHED_OUT = auto()
