"""Reads a side's goals, and says what it should be doing now."""

from enum import auto

from simcore.compiled import I32, Bool, Code, Record, kernel, record
from simcore.rules.detachments import way_out
from simcore.rules.goals import FAR, has_destroyed_all
from simcore.rules.groups import in_play
from simcore.rules.paths import will_move_again
from simcore.state.codes import Aim, Status
from simcore.state.game import Game
from simcore.state.limits import NOBODY, NOWHERE, HexMap
from simcore.state.setup import Goal, Setup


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
    escorts: Bool  # only some of the side need leave


@kernel
def lead_charge(setup: Setup, game: Game, side: int, exit_by: int) -> int:
    """The escorted unit that is nearest its exit and can get there; else one yet to enter."""
    best, least = NOBODY, FAR
    for index in range(setup.sides[side].first_unit, setup.sides[side].end_unit):
        unit = game.units[index]
        if setup.pieces[index].escorted and in_play(unit) and will_move_again(setup, unit):
            travel = setup.regions[exit_by].travel[setup.kinds[unit.kind].mode]
            to_go = FAR - 1 if unit.hex == NOWHERE else travel[unit.hex]
            best, least = (index, to_go) if to_go < least else (best, least)
    return best


@kernel
def escort_exit(setup: Setup, game: Game, side: int, goal: Goal) -> int:
    """The region that an `escort` goal leads to, as far as the position shows it."""
    state = game.sides[side]
    if goal.subject != NOWHERE:
        return goal.subject
    return state.far_side if state.route == NOBODY else setup.sides[side].routes[state.route].exit


@kernel
def _takes_up(setup: Setup, game: Game, side: int, goal: Goal, objective: Objective) -> bool:
    """Whether a goal still calls for action, which is then written in `objective`."""
    if goal.aim == Aim.KILL:
        return game.sides[goal.subject].strength > 0
    if goal.aim == Aim.ESCORT:
        way = escort_exit(setup, game, side, goal)
        if way == NOWHERE or lead_charge(setup, game, side, way) == NOBODY:
            return False
        objective.posture, objective.region, objective.escorts = Posture.LEAVE, way, True
    elif goal.aim >= Aim.HOLD:
        objective.posture = Posture.HOLD if goal.aim == Aim.HOLD else Posture.LEAVE
        objective.region = goal.subject
    elif game.units[goal.subject].status == Status.ON_MAP:
        objective.posture = Posture.ASSAULT if goal.aim == Aim.DESTROY else Posture.GUARD
        objective.unit, objective.hex = goal.subject, game.units[goal.subject].hex
    return has_place(objective)


@kernel
def find_objective(setup: Setup, game: Game, side: int, objective: Objective) -> None:
    """Take the first goal that still calls for action.

    A side that has destroyed all that it came for gets away if it may. Any other side with no goal
    left hunts the enemy.
    """
    orders = setup.sides[side]
    objective.posture, objective.unit, objective.escorts = Posture.HUNT, NOBODY, False
    objective.hex = objective.region = NOWHERE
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
