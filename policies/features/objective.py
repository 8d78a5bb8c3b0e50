"""A side's objective: the goal that it is pursuing now, and where its convoy is going."""

from enum import auto

from policies.features.hexes import nth_about
from simcore.constants.codes import Status
from simcore.constants.limits import NOBODY, NOWHERE, HexMap
from simcore.core.board import DIRECTIONS
from simcore.core.programs import Goal
from simcore.jit import I32, Code, Record, kernel, record
from simcore.ogre.rules.detachments import detachment_of, entry_of, escape_region
from simcore.ogre.rules.goals import FAR, has_destroyed_all
from simcore.ogre.rules.groups import in_play
from simcore.ogre.rules.paths import will_move_again
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.state.codes import Aim, Step
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState


@kernel
def convoy_exit(setup: Setup, game: Game, side: int) -> int:
    """The region that a side's escorted units make for, as far as it is shown; or NOWHERE."""
    own, state = setup.sides[side], game.sides[side]
    for k in range(own.goal_count):
        if own.goals[k].aim == Aim.ESCORT:
            if own.goals[k].subject != NOWHERE:
                return own.goals[k].subject
            return state.far_side if state.route == NOBODY else own.routes[state.route].exit
    return NOWHERE


@kernel
def whereabouts(setup: Setup, game: Game, index: int) -> int:
    """A unit's hex, or the middle of where it will take the field; NOWHERE if that is not known."""
    region = entry_of(setup, game, index)
    region = detachment_of(setup, index).zone if region == NOWHERE else region
    if game.units[index].hex != NOWHERE or region == NOWHERE:
        return game.units[index].hex
    return setup.regions[region].middle


@kernel
def lead_charge(setup: Setup, game: Game, side: int) -> int:
    """The escorted unit that is nearest its exit and can move, or NOBODY."""
    own, way, best, least = setup.sides[side], convoy_exit(setup, game, side), NOBODY, FAR
    for index in range(own.first_unit, 0 if way == NOWHERE else own.end_unit):
        unit = game.units[index]
        if setup.pieces[index].escorted and in_play(unit) and will_move_again(setup, unit):
            travel = setup.regions[way].travel[setup.kinds[unit.kind].mode]
            to_go = FAR - 1 if unit.hex == NOWHERE else travel[unit.hex]
            best, least = (index, to_go) if to_go < least else (best, least)
    return best


@kernel
def enemy_charge(setup: Setup, game: Game, side: int) -> int:
    for seat in range(1, setup.side_count):
        other = (side + seat) % setup.side_count
        lead = lead_charge(setup, game, other) if is_enemy(setup, side, other) else NOBODY
        if lead != NOBODY:
            return lead
    return NOBODY


@kernel
def down_the_road(setup: Setup, game: Game, mind: AgentState, charge: int, hexes: int) -> int:
    """Where an escorted unit will be after so many hexes, or NOWHERE."""
    unit, at = game.units[charge], whereabouts(setup, game, charge)
    travel = setup.regions[convoy_exit(setup, game, unit.side)].travel[setup.kinds[unit.kind].mode]
    for _ in range(0 if at == NOWHERE else hexes):
        here = at
        for k in range(DIRECTIONS):
            there = nth_about(setup, mind, here, k)
            at = there if there != NOWHERE and travel[there] < travel[at] else at
    return at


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
        objective.posture, objective.region = Posture.LEAVE, escape_region(setup, game, side)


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
