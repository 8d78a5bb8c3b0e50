"""Where add-ons join the turn. They are called by address, so only those in use are compiled."""

from enum import auto
from typing import Annotated

from simcore.compiled import I32, I64, Code, Record, Row, record
from simcore.state.codes import VERBS


class AddOn(Code):
    """In the order in which they act at a point."""

    FIELD_WORKS = 0
    MINES = auto()
    CAMOUFLAGE = auto()
    ENGINEERING = auto()
    LASERS = auto()
    CRUISE_MISSILES = auto()
    DESTRUCTION = auto()
    SELF_DESTRUCT = auto()
    BREAKDOWNS = auto()
    ANTI_OGRE_MINES = auto()
    CRITICAL_HITS = auto()
    SMOKE = auto()
    BOMBARDMENT = auto()
    OBSTACLES = auto()
    OPTIONS = auto()
    ROUTES = auto()
    EXITS = auto()
    ARRIVALS = auto()
    COLUMNS = auto()
    SECRET_SET_UP = auto()
    DISGUISE = auto()
    LANDINGS = auto()


class Point(Code):
    """Each call gets the order in hand, which it may cut short or redirect, and a subject."""

    NEW_GAME = 0
    BEFORE_SET_UP = auto()  # the subject of these two is a detachment
    AFTER_SET_UP = auto()
    SIDE_SET_UP = auto()
    ALL_SET_UP = auto()
    TURN_START = auto()
    BEFORE_MOVE = auto()
    AFTER_MOVE = auto()  # the subject is the hex last left
    FIRE_START = auto()
    BEFORE_ATTACK = auto()
    AFTER_ATTACK = auto()  # the subject is the strength that spills over, in halves
    EXPOSE = auto()  # the subject is a hex that is about to be hit
    ROUND_START = auto()  # the subject is the side about to fire in an overrun
    BEFORE_CRUSH = auto()  # the subject is the group that is driven over
    CORE_HIT = auto()  # the subject is the Ogre, and the attack is in `Frame.blow`
    BEFORE_VEIL = auto()
    VEIL = auto()  # the subject is the side that is about to be shown `Frame.veiled`
    TURN_END = auto()
    GAME_END = auto()


ADD_ONS, POINTS = len(AddOn), len(Point)


@record
class Junction(Record):
    count: I32
    addresses: Annotated[Row[I64], ADD_ONS]


@record
class Joins(Record):
    points: Annotated[Row[Junction], POINTS]
    verbs: Annotated[Row[I64], VERBS]  # what checks and carries out an add-on's order, or 0


@record
class Counsel(Record):
    """A policy's kernels for one add-on. Each is an address, or 0."""

    first: I64  # orders before the step's own
    last: I64  # and after them
    choose: I64
