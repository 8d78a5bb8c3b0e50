"""Where add-ons join the turn. They are called by address, so only those in use are compiled."""

from enum import auto
from typing import Annotated

from simcore.jit import I32, I64, Code, Record, Row, record
from simcore.ogre.state.codes import VERBS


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
    HEAVY_WEAPONS = auto()
    REARMING = auto()
    AIRCRAFT = auto()
    TOWING = auto()
    SIGHT = auto()
    ROOFTOPS = auto()
    LAUNCH_TUBES = auto()
    SMOKE_ROUNDS = auto()
    SUPPRESSION = auto()
    FACTORIES = auto()
    OGRE_REPAIR = auto()
    DIG_IN = auto()


class Hook(Code):
    """Each call gets the order in hand, which it may cut short or redirect, and a subject."""

    NEW_GAME = 0
    BEFORE_SET_UP = auto()  # the subject of these two is a detachment
    AFTER_SET_UP = auto()
    SIDE_SET_UP = auto()
    ALL_SET_UP = auto()
    TURN_START = auto()
    BEFORE_MOVE = auto()
    AFTER_MOVE = auto()  # the subject is the hex last left
    ACTS = auto()  # the subject takes part in an order that is neither a move nor an attack
    MOVES_OVER = auto()  # at the end of each movement step
    FIRE_START = auto()
    BEFORE_ATTACK = auto()
    AFTER_ATTACK = auto()  # the subject is the strength that spills over, in halves
    EXPOSE = auto()  # the subject is a hex that is about to be hit
    ROUND_START = auto()  # the subject is the side about to fire in an overrun
    BEFORE_CRUSH = auto()  # the subject is the group that is driven over
    CORE_HIT = auto()  # the subject is the Ogre, and the attack is in `SimState.blow`
    RAM = auto()  # the subject is the rammer times MAX_UNITS, plus its victim
    AIRCRAFT_HIT = auto()  # the subject took a D in flight
    LOSS = auto()  # the subject is being destroyed
    BEFORE_OBSERVE = auto()
    OBSERVE = auto()  # the subject is the side that is about to be shown `SimState.veiled`
    TURN_END = auto()
    GAME_END = auto()


class ScoreHook(Code):
    """Where a policy consults its own code for the add-ons in play. The engine calls none of it."""

    SITE = 0  # once the hexes for a counter's set-up are scored
    PLAN = auto()  # once a movement step is surveyed
    BEARINGS = auto()  # before a counter's hexes are scored
    HEXES = auto()  # and after
    AIM = auto()  # before an attack on the subject is rated
    GUESS = auto()  # when a spare frame needs the add-on's secrets


ADD_ONS, HOOKS, SCORE_HOOKS = len(AddOn), len(Hook), len(ScoreHook)


@record
class HookList(Record):
    count: I32
    addresses: Annotated[Row[I64], ADD_ONS]


@record
class Hooks(Record):
    at: Annotated[Row[HookList], HOOKS]
    verbs: Annotated[Row[I64], VERBS]  # what checks and carries out an add-on's order, or 0


@record
class OrderHooks(Record):
    """A policy's kernels for one add-on. Each is an address, or 0."""

    first: I64  # orders before the step's own
    last: I64  # and after them
    choose: I64
    fly: I64  # orders in an air phase
