"""Reads a side's goals, and says what it should be doing now."""

from enum import auto

from policies.shared.convoys import convoy_exit, lead_charge, whereabouts
from simcore.jit import I32, Code, Record, kernel, record
from simcore.ogre.rules.detachments import detachment_of, way_out
from simcore.ogre.rules.goals import has_destroyed_all
from simcore.ogre.state.codes import Aim, Status, Step
from simcore.ogre.state.game import Game
from simcore.ogre.state.limits import NOBODY, NOWHERE, HexMap
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sides import Goal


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
    homeland: I32  # the region in which a hunter founds factories, or NOWHERE
    charge: I32  # the foremost escorted unit, where only those need leave; else NOBODY


@kernel
def _is_to_come(setup: Setup, game: Game, index: int) -> bool:
    """During set-up, for a unit that will set up with a later detachment."""
    is_later = setup.pieces[index].detachment != game.mustering and game.step == Step.SET_UP
    is_waiting = game.units[index].status == Status.WAITING
    return is_later and is_waiting and detachment_of(setup, index).zone != NOWHERE


@kernel
def _takes_up(setup: Setup, game: Game, side: int, goal: Goal, objective: Objective) -> bool:
    """Whether a goal still calls for action, which is then written in `objective`."""
    if goal.aim == Aim.KILL:
        return game.sides[goal.subject].strength > 0
    if goal.aim == Aim.EXPAND:
        objective.homeland = goal.subject
        return True
    if goal.aim == Aim.ESCORT:
        objective.charge = lead_charge(setup, game, side)
        if objective.charge != NOBODY:
            objective.posture, objective.region = Posture.LEAVE, convoy_exit(setup, game, side)
    elif goal.aim >= Aim.HOLD:
        objective.posture = Posture.HOLD if goal.aim == Aim.HOLD else Posture.LEAVE
        objective.region = goal.subject
    elif game.units[goal.subject].status == Status.ON_MAP or _is_to_come(setup, game, goal.subject):
        objective.posture = Posture.ASSAULT if goal.aim == Aim.DESTROY else Posture.GUARD
        objective.unit, objective.hex = goal.subject, whereabouts(setup, game, goal.subject)
    return has_place(objective)


@kernel
def find_objective(setup: Setup, game: Game, side: int, objective: Objective) -> None:
    """Take the first goal that still calls for action.

    A side that has destroyed all that it came for gets away if it may. Any other side with no goal
    left hunts the enemy.
    """
    orders = setup.sides[side]
    objective.posture, objective.unit, objective.charge = Posture.HUNT, NOBODY, NOBODY
    objective.hex = objective.region = objective.homeland = NOWHERE
    for k in range(orders.goal_count):
        if _takes_up(setup, game, side, orders.goals[k], objective):
            return
    if orders.escape.region != NOWHERE and has_destroyed_all(setup, game, side):
        objective.posture, objective.region = Posture.LEAVE, way_out(setup, game, side)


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


@kernel
def is_leaving(setup: Setup, objective: Objective, index: int) -> bool:
    """An escort stays on the map until all its charges are gone."""
    is_meant = objective.charge == NOBODY or setup.pieces[index].escorted
    return objective.posture == Posture.LEAVE and is_meant


@kernel
def place_of(setup: Setup, objective: Objective) -> int:
    """Its hex, or the middle of its region; NOWHERE for a hunt."""
    return objective.hex if objective.region == NOWHERE else setup.regions[objective.region].middle
