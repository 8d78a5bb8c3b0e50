"""The enums of the board game."""

from enum import auto

from simcore.jit import Code


class Category(Code):
    """The broad class of a unit, which decides the rules that apply to it."""

    INFANTRY = 0
    VEHICLE = auto()
    OGRE = auto()
    MARKER = auto()  # a face-down counter or a dummy
    BUILDING = auto()
    PACK = auto()
    WORKS = auto()  # a mine, a revetment or a trench, until it is set up
    AIRCRAFT = auto()  # while it flies; on the ground it is a vehicle
    BRIDGE = auto()  # a named bridge, which holds no hex and is fired at as terrain


class Water(Code):
    """What open water does to a unit."""

    FLOATS = 0
    SWIMS = auto()
    WADES = auto()  # marines
    SINKS = auto()


class Sight(Code):
    """What a weapon must see. Only lasers need to."""

    ANY = 0
    TURRET = auto()
    TOWER = auto()
    PULSE = auto()  # a tower that hits into cover, with shots that never pool


class View(Code):
    """A bit for each height from which the ground in another hex can be seen."""

    FROM_GROUND = 1
    FROM_MAST = 2


class Works(Code):
    """Field works and stores: what a side buys that is not a fighting unit."""

    ENTRENCHMENT = 0
    REVETMENT = auto()
    MINE = auto()
    ROAD_MINE = auto()
    ANTI_OGRE_MINE = auto()  # goes to a squad, and not to a hex
    OBSTACLE = auto()
    SMOKE_ROUND = auto()  # these three are stores, which have no hex either
    SPARE_MISSILE = auto()
    SPARE_MINE = auto()


class Altitude(Code):
    """How far above the ground a unit is."""

    GROUND = 0
    ROOF = auto()  # a squad on top of a town's buildings
    NAP = auto()  # nap-of-earth flight
    LOW = auto()


class Freight(Code):
    """The vehicles that an aircraft can take in place of squads."""

    NONE = 0
    LIGHT = auto()  # one light one
    ARMOR = auto()


class Project(Code):
    """What the marker on a factory tells the enemy."""

    IDLE = 0
    SMALL = auto()  # it takes one turn
    LARGE = auto()
    OGRE = auto()


class Folded(Code):
    """How far an artillery drone is from firing. Below PACKED it falls by one each turn."""

    READY = 0
    UNFOLDING = auto()
    UNLOADED = auto()
    PACKED = auto()


class Disabled(Code):
    """Whether a unit is disabled, and by what."""

    NO = 0
    BY_FIRE = auto()
    BY_TERRAIN = auto()


class Weapon(Code):
    """What fires, and the parts of an Ogre that can be attacked."""

    GUN = 0
    MISSILE = auto()  # a squad's
    MAIN = auto()
    SECONDARY = auto()
    ANTIPERSONNEL = auto()
    EXTERNAL = auto()  # an Ogre's missile
    RACK = auto()
    ARM = auto()
    CRUISE = auto()  # the missiles of a launch tube
    TREADS = auto()
    CORE = auto()  # what a critical hit is aimed at


WEAPONS = Weapon.RACK + 1  # those that fire
PARTS = Weapon.CRUISE + 1  # those that are counted one by one


class Tube(Code):
    """The state of a launch tube, which `Armament.spent` holds for cruise missiles."""

    READY = 0
    FIRED = auto()
    BLOCKED = auto()


class Breakdown(Code):
    """What keeps an Ogre from moving or from firing: for some turns, or until it is repaired."""

    HALTED = 1
    DRIVE = 2
    NO_MOVE = HALTED | DRIVE
    STUNNED = 4
    GUNS = 8
    NO_FIRE = STUNNED | GUNS
    PASSING = HALTED | STUNNED


class Step(Code):
    """The steps of a player-turn, with the states before and after play."""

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
    RAM = auto()
    MOUNT = auto()
    DISMOUNT = auto()
    ATTACK = auto()
    # These belong to add-ons.
    WORK = auto()
    LAUNCH = auto()
    DEMOLISH = auto()
    SUPPRESS = auto()
    SELF_DESTRUCT = auto()  # from here on, each names one unit
    HAND_OVER = auto()
    LAY_SMOKE = auto()
    LAND = auto()
    REARM = auto()
    TOW = auto()
    CLIMB = auto()
    FIRE_SMOKE = auto()
    FLY = auto()
    TOUCH_DOWN = auto()
    EMBARK = auto()
    DISEMBARK = auto()
    FIRE_TUBE = auto()
    DETONATE = auto()
    FOUND = auto()
    DIG_IN = auto()
    BOMBARD = auto()  # from here on, none
    RESIGN = auto()


VERBS = len(Verb)


class Task(Code):
    """An engineering task: the `part` of a WORK order."""

    NONE = 0
    ENTRENCH = auto()
    LAY_MINE = auto()
    LAY_ROAD_MINE = auto()
    DISARM = auto()
    LEVEL_RIDGE = auto()
    BRIDGE_STREAM = auto()
    MEND_ROAD = auto()
    CLEAR_OBSTACLE = auto()
    FINISH_OGRE = auto()
    REPAIR_DRIVE = auto()
    REPAIR_GUNS = auto()
    REPACK = auto()
    RELOAD = auto()  # no order: it marks a vehicle that waits while a missile is drawn
    TOW = auto()  # and one that has towed a gun in this turn
    FOUND = auto()  # or founded a factory


class Demolition(Code):
    """What fire at terrain is aimed at: the `part` of a DEMOLISH order."""

    HEX = 0
    ROAD = auto()
    RIVER_BRIDGE = auto()
    STREAM_BRIDGE = auto()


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
    """The results on the combat results table: NE, D and X."""

    NO_EFFECT = 0
    DISABLED = auto()
    DESTROYED = auto()


class Role(Code):
    """A unit's part in the overrun being fought."""

    NONE = 0
    ATTACKING = auto()
    DEFENDING = auto()


class Aim(Code):
    """The types of goal that a scenario can give a side."""

    DESTROY = 0
    GUARD = auto()
    KILL = auto()
    EXPAND = auto()
    HOLD = auto()
    EXIT = auto()
    ESCORT = auto()


class Crossing(Code):
    """What lies between two hexes. These bits join the terrain entered to index a step rule."""

    TERRAIN = 31
    ROAD = 32
    RAIL = 64
    LINK = ROAD | RAIL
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


class MissileFate(Code):
    """How a cruise missile's flight ends short of its target."""

    SHOT_DOWN = 0
    BURSTS = auto()
    FRATRICIDE = auto()
