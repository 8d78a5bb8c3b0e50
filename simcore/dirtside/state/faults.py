"""Why an order can be refused."""

from enum import auto

from simcore.jit import Code


class Fault(Code):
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
