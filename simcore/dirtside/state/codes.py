"""The enums of the Dirtside rules, and the reasons for which an order is refused."""

from enum import auto

from simcore.jit import Code


class Category(Code):
    """The broad class of a unit."""

    INFANTRY = 0
    VEHICLE = auto()
    OGRE = auto()
    BUILDING = auto()
    ARTILLERY = auto()  # these two stay off the table
    AIRCRAFT = auto()


class Part(Code):
    """What fires, and what is fired at. Any unit but an Ogre has only GUN, which is all of it."""

    GUN = 0
    MAIN = auto()
    SECONDARY = auto()
    ANTIPERSONNEL = auto()
    MISSILES = auto()
    RACKS = auto()
    TREADS = auto()


GUNS = int(Part.MISSILES)  # the parts before this one fire directly
PARTS = len(Part)


class Cover(Code):
    """The cover that a hex or a dug-in position gives."""

    OPEN = 0
    SOFT = auto()
    HARD = auto()  # in a town, or dug in


class Effect(Code):
    """How the dice of a hit are read."""

    NONE = 0
    KILL = auto()  # either die must beat the armor
    VEHICLE = auto()  # likewise, but a tie does lesser harm
    SYSTEM = auto()  # both must
    TREADS = auto()  # the higher takes its margin


class Sheaf(Code):
    """The pattern in which area fire falls."""

    OPEN = 0
    CLOSED = auto()
    FUSION = auto()


class Verb(Code):
    """What an order asks for."""

    MOVE = 0
    FIRE = auto()
    LAUNCH = auto()
    CALL = auto()


class Step(Code):
    """The stage that a game has reached."""

    SET_UP = 0
    PLAY = auto()
    OVER = auto()


class Aim(Code):
    """What a goal asks of a side."""

    DESTROY = 0
    GUARD = auto()
    KILL = auto()


class Event(Code):
    """What is counted for each side. docs/reference/dirtside.md says what each is, and whose."""

    ACTIVATIONS = 0
    PASSES = auto()
    UNIT_MOVES = auto()
    MOVES_AFTER_FIRE = auto()
    UNITS_STUCK = auto()
    UNITS_FREED = auto()
    ATTACKS = auto()
    OPPORTUNITY_SHOTS = auto()
    HELD_FIRE = auto()
    WASTED_SHOTS = auto()
    GUIDED_SHOTS = auto()
    TREAD_ATTACKS = auto()
    TREADS_LOST = auto()
    WEAPON_ATTACKS = auto()
    WEAPONS_LOST = auto()
    UNITS_DISABLED = auto()
    UNITS_IMMOBILIZED = auto()
    WEAPONS_JAMMED = auto()
    RAMS = auto()
    INFANTRY_FLUSHED = auto()
    OPEN_SHEAVES = auto()
    CLOSED_SHEAVES = auto()
    FUSION_MISSILES = auto()
    COUNTER_BATTERY = auto()
    FIRE_MISSIONS = auto()
    AIR_STRIKES = auto()
    CHEMICAL_STRIKES = auto()
    STRIKES_NEGATED = auto()
    STRIKES_MISSED = auto()
    ZAD_ROLLS = auto()
    ANTI_AIR_ATTACKS = auto()
    AIRCRAFT_TURNED_BACK = auto()
    SHIFTED_ATTACKS = auto()
    FIRST_MOVES = auto()


EVENTS = len(Event)
EVENT_NAMES = tuple(event.name.lower() for event in Event)


class Note(Code):
    """An entry of the log."""

    FIRST_MOVE = 0
    SET_UP = auto()
    GO = auto()
    ACTIVATED = auto()
    PASSED = auto()
    HELD_FIRE = auto()
    STEP = auto()
    HAZARD = auto()
    FREEING = auto()
    FLUSHED = auto()
    # Each of these five opens an attack. Its dice follow, and then its OUTCOME.
    FIRE = auto()
    OPPORTUNITY = auto()
    ANTI_AIR = auto()
    AREA = auto()
    RAM = auto()
    DIE = auto()
    OUTCOME = auto()
    WASTED = auto()
    DESTROYED = auto()
    TREADS_LOST = auto()
    PART_LOST = auto()
    DISABLED = auto()
    RECOVERY = auto()
    IMMOBILIZED = auto()
    JAMMED = auto()
    UNJAMMED = auto()
    MARKER = auto()  # these two describe a strike for the note that follows
    WARHEAD = auto()
    LAUNCHED = auto()
    CALLED = auto()
    LANDED = auto()
    NEGATED = auto()
    ZAD = auto()
    TURNED_BACK = auto()
    LEFT_OUT = auto()


class Role(Code):
    """The part that a die plays in an attack."""

    CONTROL = 0
    SIGNATURE = auto()
    COVER = auto()
    PDS = auto()
    POWER = auto()
    IMPACT = auto()
    ARMOR = auto()
    TIE = auto()


class Outcome(Code):
    """The result of an attack."""

    MISS = 0
    NO_EFFECT = auto()
    TIE = auto()
    DAMAGE = auto()


class Fault(Code):
    """Why an order is refused."""

    NONE = 0
    NO_SUCH_VERB = auto()
    NOT_OWN = auto()
    BAD_SITE = auto()
    ACTIVATED = auto()
    MUST_ACTIVATE = auto()
    CANNOT_MOVE = auto()
    BAD_PATH = auto()
    TOO_FAR = auto()
    BLOCKED = auto()
    OVERSTACKED = auto()
    CANNOT_FIRE = auto()
    NO_WEAPON = auto()
    BAD_TARGET = auto()
    BAD_PART = auto()
    OUT_OF_RANGE = auto()
    UNSEEN = auto()
    NOT_A_BATTERY = auto()
    BAD_MARKERS = auto()
    NO_FUSION = auto()
    NOT_LOCATED = auto()
    NO_OBSERVER = auto()
    TOO_MANY_STRIKES = auto()
    WROTE_TO_GAME = auto()


REASONS = {
    Fault.NO_SUCH_VERB: "no such order can be given now",
    Fault.NOT_OWN: "the side has no such unit in play",
    Fault.BAD_SITE: "the hex is outside its zone, closed to it, or full",
    Fault.ACTIVATED: "it has had its activation, or has nothing to do in one",
    Fault.MUST_ACTIVATE: "only the side with fewer units left to activate may pass",
    Fault.CANNOT_MOVE: "it cannot move now",
    Fault.BAD_PATH: "each hex of a path must be new, open to the unit, and touch the one before",
    Fault.TOO_FAR: "the path is longer than its move",
    Fault.BLOCKED: "only an Ogre may enter an enemy's hex",
    Fault.OVERSTACKED: "the last hex is full",
    Fault.CANNOT_FIRE: "it cannot fire now",
    Fault.NO_WEAPON: "it has no such weapon ready",
    Fault.BAD_TARGET: "the target is not an enemy that this fire can be aimed at",
    Fault.BAD_PART: "an attack on an Ogre, and no other, names a system that it still has",
    Fault.OUT_OF_RANGE: "it is out of range",
    Fault.UNSEEN: "there is no line of sight, or an observer is over 60 inches away",
    Fault.NOT_A_BATTERY: "only an Ogre's main and secondary batteries fire at aircraft",
    Fault.BAD_MARKERS: "the markers must be those of the sheaf, each within 4 inches of an earlier",
    Fault.NO_FUSION: "the scenario does not allow fusion warheads",
    Fault.NOT_LOCATED: "counter-battery fire is by missile, at a battery or rack that has fired",
    Fault.NO_OBSERVER: "it needs an observer, and against an Ogre one that `designates`",
    Fault.TOO_MANY_STRIKES: "too many strikes are on their way",
    Fault.WROTE_TO_GAME: "it wrote to the position",
}
