"""Reads a side's goals, and says what it should be doing now."""

from enum import auto

from simcore.compiled import I32, Code, Record, kernel, record
from simcore.rules.goals import has_destroyed_all
from simcore.state.codes import Aim, Status
from simcore.state.game import Game
from simcore.state.limits import NOBODY, NOWHERE, HexMap
from simcore.state.setup import Setup


class Posture(Code):
    ASSAULT = 0
    GUARD = auto()
    HUNT = auto()
    HOLD = auto()
    LEAVE = auto()


@record
class Objective(Record):
    posture: I32
    unit: I32  # to assault or guard
    hex: I32  # where that unit is
    region: I32  # to hold or leave by


@kernel
def find_objective(setup: Setup, game: Game, side: int, objective: Objective) -> None:
    """Take the first goal that still calls for action.

    A side that has destroyed all that it came for gets away if it may. Any other side with no goal
    left hunts the enemy.
    """
    orders = setup.sides[side]
    objective.posture, objective.unit = Posture.HUNT, NOBODY
    objective.hex = objective.region = NOWHERE
    for k in range(orders.goal_count):
        goal = orders.goals[k]
        if goal.aim == Aim.HOLD or goal.aim == Aim.EXIT:
            objective.posture = Posture.HOLD if goal.aim == Aim.HOLD else Posture.LEAVE
            objective.region = goal.subject
            return
        if goal.aim == Aim.KILL:
            if game.sides[goal.subject].strength > 0:
                return
        elif game.units[goal.subject].status == Status.ON_MAP:
            objective.posture = Posture.ASSAULT if goal.aim == Aim.DESTROY else Posture.GUARD
            objective.unit, objective.hex = goal.subject, game.units[goal.subject].hex
            return
    if orders.escape != NOWHERE and has_destroyed_all(setup, game, side):
        objective.posture, objective.region = Posture.LEAVE, orders.escape


@kernel
def has_goal(setup: Setup, side: int, aim: int, subject: int) -> bool:
    for k in range(setup.sides[side].goal_count):
        goal = setup.sides[side].goals[k]
        if goal.aim == aim and goal.subject == subject:
            return True
    return False


@kernel
def has_place(objective: Objective) -> bool:
    return objective.posture != Posture.HUNT


@kernel
def travel_map(setup: Setup, objective: Objective, mode: int) -> HexMap:
    """The going from each hex to an objective that `has_place`."""
    if objective.region != NOWHERE:
        return setup.regions[objective.region].travel[mode]
    return setup.modes[mode].travel[objective.hex]


@kernel
def is_on_a_run(objective: Objective) -> bool:
    """Whether getting there matters more than what is met on the way."""
    return objective.posture == Posture.ASSAULT or objective.posture == Posture.LEAVE
