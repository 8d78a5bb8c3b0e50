"""The enums of the game."""

from enum import auto

from simcore.compiled import Code


class Category(Code):
    INFANTRY = 0
    VEHICLE = auto()
    BUILDING = auto()
    PACK = auto()


class Status(Code):
    WAITING = 0  # not yet set up or entered
    ON_MAP = auto()
    ESCAPED = auto()
    ESCAPED_EARLY = auto()  # while its side still had something to destroy
    DESTROYED = auto()
    USED_UP = auto()


class Disabled(Code):
    NO = 0
    BY_FIRE = auto()
    BY_TERRAIN = auto()


class Weapon(Code):
    GUN = 0
    MISSILE = auto()


class Step(Code):
    SET_UP = 0
    RECOVERY = auto()
    MOVEMENT = auto()
    FIRE = auto()
    SECOND_MOVE = auto()
    OVER = auto()


class Verb(Code):
    """What an order asks for."""

    MOVE = 0
    REGROUP = auto()
    PICK_UP = auto()
    DROP = auto()
    RELOAD = auto()
    OVERRUN_AGAIN = auto()
    ATTACK = auto()


class Column(Code):
    """The columns of the combat results table."""

    NONE = 0
    ONE_TO_TWO = auto()
    ONE_TO_ONE = auto()
    TWO_TO_ONE = auto()
    THREE_TO_ONE = auto()
    FOUR_TO_ONE = auto()
    AUTOMATIC = auto()


class Result(Code):
    NO_EFFECT = 0
    DISABLED = auto()
    DESTROYED = auto()


class Role(Code):
    """A unit's part in the overrun being fought."""

    NONE = 0
    ATTACKING = auto()
    DEFENDING = auto()


class Aim(Code):
    DESTROY = 0
    GUARD = auto()
    KILL = auto()
    HOLD = auto()
    EXIT = auto()


class Ending(Code):
    PLAYING = 0
    FINISHED = auto()
    STALLED = auto()
    CAPPED = auto()


class Crossing(Code):
    """What lies between two hexes. These bits join the terrain entered to index a step rule."""

    TERRAIN = 31
    ROAD = 32
    RAIL = 64
    STREAM = 128
    RIDGE = 256
    SHORE = 512  # land on one side and water on the other
    LANDING = 1024  # a shore with a beach
    RAMP = 2048
    COUNT = 4096


class StepRule(Code):
    """What one step costs a movement mode. A rule of 0 forbids the step."""

    COST = 31
    STOP = 32
    DISABLES = 64
    STICKS = 128
    FIRST_ONLY = 256
    BONUS = 512  # the step keeps the road bonus alive
    HAZARD = DISABLES | STICKS


class Event(Code):
    """What is counted in every game, for each side."""

    UNIT_MOVES = 0
    SECOND_MOVES = auto()
    ROAD_BONUSES = auto()
    STREAM_CROSSINGS = auto()
    WATER_ENTRIES = auto()
    HAZARD_ROLLS = auto()
    UNITS_STUCK = auto()
    REGROUPS = auto()
    ESCAPES = auto()
    ATTACKS = auto()
    POOLED_ATTACKS = auto()
    SPILLOVER_ATTACKS = auto()
    BUILDING_ATTACKS = auto()
    UNITS_DISABLED = auto()
    RECOVERIES = auto()
    OVERRUNS = auto()
    MISSILES_FIRED = auto()
    RELOADS = auto()
    PACK_PICKUPS = auto()
    PACK_DROPS = auto()


EVENTS = len(Event)


class Fact(Code):
    """What one column of a game's row counts."""

    TURNS = 0
    FULL_TURNS = auto()
    ENDING = auto()
    EVENT = auto()
    UNITS = auto()  # of one side and kind, in one status
    DAMAGE = auto()
    DESTROYED = auto()
    INSIDE = auto()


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


class Note(Code):
    """The kinds of entry in a game's log."""

    STEP = 0
    SET_UP = auto()
    ENTRY_CHOSEN = auto()
    MOVER = auto()
    HEX = auto()
    MOVED = auto()
    REGROUPED = auto()
    HAZARD = auto()
    RECOVERY = auto()
    SHOOTER = auto()
    ATTACK = auto()
    SPILLOVER = auto()
    CARGO = auto()
    DAMAGE = auto()
    DISABLED = auto()
    DESTROYED = auto()
    OVERRUN = auto()
    PICKED_UP = auto()
    DROPPED = auto()
    RELOADED = auto()
