"""The enums that both rule sets share: a unit's status, a game's facts, and their programs."""

from enum import auto

from simcore.jit import Code


class Status(Code):
    """Where a unit is, or what has become of it."""

    WAITING = 0  # not yet set up or entered
    HIDDEN = auto()  # under a face-down counter, outside its owner's turn
    ABOARD = auto()  # an aircraft, which keeps it out of the hex
    ON_MAP = auto()
    ESCAPED = auto()
    ESCAPED_EARLY = auto()  # while its side still had something to destroy
    DESTROYED = auto()
    CAPTURED = auto()
    USED_UP = auto()
    ABSENT = auto()  # left out by a lot, or by the choice of an option


class Ending(Code):
    """Why play stopped."""

    PLAYING = 0
    FINISHED = auto()
    STALLED = auto()
    CAPPED = auto()


class Fact(Code):
    """What one column of a game's row counts."""

    TURNS = 0
    FULL_TURNS = auto()
    ENDING = auto()
    EVENT = auto()
    UNITS = auto()  # of one side and kind, in one status
    DAMAGE = auto()
    DESTROYED = auto()
    INSIDE = auto()  # a side's fighting units in a region, or those of one kind
    EXITED = auto()
    OPTION = auto()
    LASERS = auto()
    RUINED = auto()
    FACTORIES = auto()
    OGRE_VP_INSIDE = auto()  # the whole VP that a side's Ogres in a region are still worth
    KILLS = auto()  # the enemy units of one kind that a side has destroyed
    OGRE_VP_KILLED = auto()  # the whole VP that it has taken off enemy Ogres
    LUCK = auto()  # It is the referee's alone, and no expression reads it.
    COUNTER = auto()
    FIRED = auto()  # the times that a trigger has happened
    ROLLED = auto()  # the times that a row of a trigger's table has come up
    START_DAMAGE_VP = auto()  # what triggers took from a side's Ogres before play
    BY_LOT = auto()  # these three count a side's units of one kind
    LAUNCHED = auto()
    CONVERTED = auto()
    TREADS = auto()  # these three are sums over a side's surviving Ogres
    FIREPOWER = auto()
    DAMAGE_VP = auto()


class Truth(Code):
    """Whether a condition holds, over a range of facts."""

    NEVER = 0
    MAYBE = auto()
    ALWAYS = auto()


class Op(Code):
    """The instructions of an expression's stack program."""

    NUMBER = 0
    FACT = auto()
    NOT = auto()
    ABS = auto()
    ADD = auto()
    SUBTRACT = auto()
    MULTIPLY = auto()
    DIVIDE = auto()
    MIN = auto()
    MAX = auto()
    LESS = auto()
    AT_MOST = auto()
    EQUAL = auto()


class Harm(Code):
    """The kinds of harm whose luck is counted."""

    SQUADS = 0
    DESTROYED = auto()  # these two are of vehicles
    DISABLED = auto()
    SPECIAL = auto()  # a named or escorted unit destroyed, or a critical hit
    TREADS = auto()
    OGRE_GUNS = auto()
    OGRE_MISSILES = auto()


HARMS = len(Harm)
