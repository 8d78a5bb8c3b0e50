"""Why an order can be illegal."""

from enum import auto

from simcore.jit import Code


class Fault(Code):
    """The reason for which an order is refused. `REASONS` has the words for each."""

    NONE = 0
    WRONG_STEP = auto()
    BAD_COUNT = auto()
    NOT_OWN_UNIT = auto()
    NAMED_TWICE = auto()
    NOT_A_COUNTER = auto()
    NOT_TOGETHER = auto()
    CANNOT_MOVE = auto()
    PACK_IN_USE = auto()
    NOT_ADJACENT = auto()
    NOT_IN_ZONE = auto()
    FORBIDDEN_TERRAIN = auto()
    NOT_FIRST_HEX = auto()
    TOO_FAR = auto()
    THROUGH_ENEMY = auto()
    OVERSTACKED = auto()
    NO_ESCAPE_HERE = auto()
    MUST_ENTER = auto()
    NO_SUCH_ENTRY = auto()
    NOT_INFANTRY = auto()
    NOT_IDLE = auto()
    NO_PACK = auto()
    CANNOT_CARRY = auto()
    NOTHING_TO_RELOAD = auto()
    NOTHING_TO_OVERRUN = auto()
    BAD_TARGET = auto()
    CANNOT_FIRE = auto()
    OUT_OF_RANGE = auto()
    MUST_FIRE = auto()
    NOT_IN_GROUP = auto()
    OVER_LIMIT = auto()
    NOT_IN_PLAY = auto()
    MUST_RAM = auto()
    CANNOT_RAM = auto()
    MAY_NOT_RAM = auto()
    MAY_NOT_OVERRUN = auto()
    MAY_NOT_SECOND_MOVE = auto()
    BAD_PART = auto()
    CANNOT_POOL = auto()
    CANNOT_HARM = auto()
    NO_SIGHT = auto()
    CANNOT_RIDE = auto()
    NO_ROOM_ABOARD = auto()
    NOT_ABOARD = auto()
    CANNOT_WORK = auto()
    NOTHING_THERE = auto()
    NO_MINE = auto()
    UNDER_FIRE = auto()
    OTHER_DETACHMENT = auto()
    BAD_START = auto()
    MUST_RIDE = auto()
    CANNOT_LAND = auto()
    NO_SUPPLY = auto()
    CANNOT_TOW = auto()
    UNSEEN = auto()
    NO_ROOF = auto()
    NO_SMOKE = auto()
    CANNOT_FLY = auto()
    TOO_SLOW = auto()
    NO_AIRSTRIP = auto()
    CANNOT_FOUND = auto()
    CANNOT_BUILD = auto()
    CANNOT_DIG_IN = auto()
    CANNOT_GROUP = auto()
    BAD_ANSWER = auto()
    ENDLESS = auto()
    WROTE_TO_GAME = auto()


REASONS = {
    Fault.WRONG_STEP: "that order cannot be given in this step",
    Fault.BAD_COUNT: "it names too few or too many units or hexes",
    Fault.NOT_OWN_UNIT: "it names a unit that is not the side's own, or is out of play",
    Fault.NAMED_TWICE: "it names a unit twice",
    Fault.NOT_A_COUNTER: "a group takes this order through its first squad",
    Fault.NOT_TOGETHER: "the units are not in one hex",
    Fault.CANNOT_MOVE: "the unit cannot move now",
    Fault.PACK_IN_USE: "its pack has been reloaded from this turn, and must stay",
    Fault.NOT_ADJACENT: "the path jumps, or leaves the map",
    Fault.NOT_IN_ZONE: "the hex is outside the side's zone, or held by the enemy",
    Fault.FORBIDDEN_TERRAIN: "the unit cannot enter that terrain or cross that hexside",
    Fault.NOT_FIRST_HEX: "that stream or shore can be crossed only as the first hex of a move",
    Fault.TOO_FAR: "the unit lacks the movement points, or had to stop",
    Fault.THROUGH_ENEMY: "the path goes on through a hex held by an armed enemy",
    Fault.OVERSTACKED: "the hex would be overstacked",
    Fault.NO_ESCAPE_HERE: "the side may not leave the map there",
    Fault.MUST_ENTER: "a unit was kept off the map although it could enter",
    Fault.NO_SUCH_ENTRY: "the side has no such entry zone",
    Fault.NOT_INFANTRY: "only infantry can do that",
    Fault.CANNOT_GROUP: "a squad that cannot group would be in a group, on foot or aboard",
    Fault.NOT_IDLE: "that takes a whole turn without moving, firing or another task",
    Fault.NO_PACK: "there is no usable friendly pack there",
    Fault.CANNOT_CARRY: "it takes a full group of three squads, with no pack yet",
    Fault.NOTHING_TO_RELOAD: "the squad has no empty missile launcher",
    Fault.NOTHING_TO_OVERRUN: "its hex holds no enemy that it may overrun again",
    Fault.BAD_TARGET: "the target is not an enemy that can be attacked now",
    Fault.CANNOT_FIRE: "a unit in the attack cannot fire that weapon now",
    Fault.OUT_OF_RANGE: "the target is out of range",
    Fault.MUST_FIRE: "a side whose guns can do harm in an overrun must fire",
    Fault.NOT_IN_GROUP: "the squad given up is not in the group that was hit",
    Fault.OVER_LIMIT: "it would pass the side's limit on attack strength in that region",
    Fault.NOT_IN_PLAY: "the scenario does not use that rule",
    Fault.MUST_RAM: "under the ramming rules, only a ram enters an armed enemy's hex",
    Fault.CANNOT_RAM: "the unit cannot ram that target now",
    Fault.MAY_NOT_RAM: "the side's `may_not` forbids it to ram, or to drive over infantry",
    Fault.MAY_NOT_OVERRUN: "the side's `may_not` forbids it to start an overrun",
    Fault.MAY_NOT_SECOND_MOVE: "the side's `may_not` forbids it a second move",
    Fault.BAD_PART: "an attack names one part that an Ogre still has, and none of any other unit",
    Fault.CANNOT_POOL: "those weapons cannot join in that attack",
    Fault.CANNOT_HARM: "a weapon in the attack cannot be used on that target",
    Fault.NO_SIGHT: "the laser has no line of fire",
    Fault.CANNOT_RIDE: "the unit cannot get on or off that vehicle now",
    Fault.NO_ROOM_ABOARD: "the vehicle has no room for it",
    Fault.NOT_ABOARD: "the units are not aboard one vehicle",
    Fault.CANNOT_WORK: "that takes engineers, and each task is tried once a turn in a hex",
    Fault.NOTHING_THERE: "there is nothing there to do that to",
    Fault.NO_MINE: "a mine passes from a squad that has one to a friendly squad that has none",
    Fault.UNDER_FIRE: "no repair is made in a hex that was attacked since the side's last turn",
    Fault.OTHER_DETACHMENT: "off the map, units act only with their own detachment, in its turn",
    Fault.BAD_START: "the hex breaks its detachment's `keep_off`, `stacks` or `stack_with`",
    Fault.MUST_RIDE: "a unit that must take the field aboard a vehicle was left on foot",
    Fault.CANNOT_LAND: "a counter lands on a hex next to its craft, before either has moved",
    Fault.NO_SUPPLY: "it needs a friendly post, strongpoint or truck that stays in its hex",
    Fault.CANNOT_TOW: "a gun is towed from where it and its tower began the turn, into no fight",
    Fault.UNSEEN: "no firer sees the target, and no observation post can direct the attack",
    Fault.NO_ROOF: "only squads on foot in a town, with a movement point left, climb up or down",
    Fault.NO_SMOKE: "the unit has no smoke round, or cannot put one there",
    Fault.CANNOT_FLY: "an aircraft in good order flies once a phase, at a height open to it",
    Fault.TOO_SLOW: "a plane must end its flight farther from where it began",
    Fault.NO_AIRSTRIP: "the aircraft cannot land in that hex",
    Fault.CANNOT_FOUND: "a Vulcan founds one factory a turn, in or by its hex, in a free area",
    Fault.CANNOT_BUILD: "the side may not build that now",
    Fault.CANNOT_DIG_IN: "only a mobile howitzer in good order, which owes no hazard roll, digs in",
    Fault.BAD_ANSWER: "the answer is not one of those offered",
    Fault.ENDLESS: "the policy keeps giving orders and never ends the step",
    Fault.WROTE_TO_GAME: "the policy wrote to the position, which it may only read",
}
