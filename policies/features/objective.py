"""A side's objective: the goal that it is pursuing now, and where its convoy is going."""

from enum import auto

from policies.features.hexes import nth_neighbour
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


class Posture(Code):
    """The kinds of objective."""

    ASSAULT = 0
    GUARD = auto()
    HUNT = auto()
    HOLD = auto()
    LEAVE = auto()


@record
class Objective(Record):
    """What a side is trying to do now, and where."""

    posture: I32
    goal: I32  # its place in the side's list of goals, or NOBODY
    unit: I32  # the unit to assault or guard, or NOBODY
    hex: I32  # where that unit is
    region: I32  # the region to hold or to leave by, or NOWHERE
    homeland: I32  # the region in which a hunter founds factories, or NOWHERE
    convoy_leader: I32  # the foremost escorted unit, if only escorted units need leave; or NOBODY


@kernel
def convoy_exit(setup: Setup, game: Game, side: int) -> int:
    """The region that a side's escorted units make for, as far as it is shown; or NOWHERE."""
    own = setup.sides[side]
    state = game.sides[side]
    for k in range(own.goal_count):
        if own.goals[k].aim == Aim.ESCORT:
            if own.goals[k].subject != NOWHERE:
                return own.goals[k].subject
            return state.far_side if state.route == NOBODY else own.routes[state.route].exit
    return NOWHERE


@kernel
def expected_hex(setup: Setup, game: Game, index: int) -> int:
    """A unit's hex, or the middle of where it will take the field; NOWHERE if that is not known."""
    region = entry_of(setup, game, index)
    if region == NOWHERE:
        region = detachment_of(setup, index).zone
    if game.units[index].hex != NOWHERE or region == NOWHERE:
        return game.units[index].hex
    return setup.regions[region].middle


@kernel
def convoy_leader(setup: Setup, game: Game, side: int) -> int:
    """The escorted unit that is nearest its exit and can move, or NOBODY."""
    own = setup.sides[side]
    way = convoy_exit(setup, game, side)
    best = NOBODY
    least = FAR
    if way == NOWHERE:
        return NOBODY
    for index in range(own.first_unit, own.end_unit):
        unit = game.units[index]
        if setup.pieces[index].escorted and in_play(unit) and will_move_again(setup, unit):
            travel = setup.regions[way].travel[setup.kinds[unit.kind].mode]
            to_go = FAR - 1 if unit.hex == NOWHERE else travel[unit.hex]
            if to_go < least:
                best = index
                least = to_go
    return best


@kernel
def enemy_convoy_leader(setup: Setup, game: Game, side: int) -> int:
    """The leader of the first enemy convoy in turn order, or NOBODY."""
    for seat in range(1, setup.side_count):
        other = (side + seat) % setup.side_count
        lead = convoy_leader(setup, game, other) if is_enemy(setup, side, other) else NOBODY
        if lead != NOBODY:
            return lead
    return NOBODY


@kernel
def convoy_hex_after(setup: Setup, game: Game, mind: AgentState, escorted: int, hexes: int) -> int:
    """Where an escorted unit will be after so many hexes, or NOWHERE."""
    unit = game.units[escorted]
    at = expected_hex(setup, game, escorted)
    travel = setup.regions[convoy_exit(setup, game, unit.side)].travel[setup.kinds[unit.kind].mode]
    if at == NOWHERE:
        return NOWHERE
    for _ in range(hexes):
        here = at
        for k in range(DIRECTIONS):
            there = nth_neighbour(setup, mind, here, k)
            if there != NOWHERE and travel[there] < travel[at]:
                at = there
    return at


@kernel
def _is_or_will_be_on_map(setup: Setup, game: Game, index: int) -> bool:
    """Whether a unit is on the map, or during set-up will set up with a later detachment."""
    if game.units[index].status == Status.ON_MAP:
        return True
    is_later = setup.pieces[index].detachment != game.mustering and game.step == Step.SET_UP
    is_waiting = game.units[index].status == Status.WAITING
    return is_later and is_waiting and detachment_of(setup, index).zone != NOWHERE


@kernel
def _adopt_goal(setup: Setup, game: Game, side: int, goal: Goal, objective: Objective) -> bool:
    """Whether a goal still calls for action, which is then written in `objective`."""
    if goal.aim == Aim.KILL:
        return game.sides[goal.subject].strength > 0
    if goal.aim == Aim.EXPAND:
        objective.homeland = goal.subject
        return True
    if goal.aim == Aim.ESCORT:
        objective.convoy_leader = convoy_leader(setup, game, side)
        if objective.convoy_leader != NOBODY:
            objective.posture = Posture.LEAVE
            objective.region = convoy_exit(setup, game, side)
    elif goal.aim >= Aim.HOLD:
        objective.posture = Posture.HOLD if goal.aim == Aim.HOLD else Posture.LEAVE
        objective.region = goal.subject
    elif _is_or_will_be_on_map(setup, game, goal.subject):
        objective.posture = Posture.ASSAULT if goal.aim == Aim.DESTROY else Posture.GUARD
        objective.unit = goal.subject
        objective.hex = expected_hex(setup, game, goal.subject)
    return has_place(objective)


@kernel
def find_objective(setup: Setup, game: Game, side: int, objective: Objective) -> None:
    """Fill `objective` from the first of a side's goals that still calls for action.

    A side that has destroyed all that it came for gets away if it may. Any other side with no goal
    left hunts the enemy.
    """
    orders = setup.sides[side]
    objective.posture = Posture.HUNT
    objective.goal = objective.unit = objective.convoy_leader = NOBODY
    objective.hex = objective.region = objective.homeland = NOWHERE
    for k in range(orders.goal_count):
        if _adopt_goal(setup, game, side, orders.goals[k], objective):
            objective.goal = k
            return
    if orders.escape.region != NOWHERE and has_destroyed_all(setup, game, side):
        objective.posture = Posture.LEAVE
        objective.region = escape_region(setup, game, side)


@kernel
def is_like_goal(setup: Setup, game: Game, side: int, first: int, other: int) -> bool:
    """Whether goal number `other` is open, and has the same aim as `first` but its own place."""
    if first == NOBODY or other == NOBODY:
        return False
    goal = setup.sides[side].goals[other]
    if goal.aim != setup.sides[side].goals[first].aim:
        return False
    if goal.aim == Aim.DESTROY or goal.aim == Aim.GUARD:
        return _is_or_will_be_on_map(setup, game, goal.subject)
    return goal.aim == Aim.HOLD or goal.aim == Aim.EXIT


@kernel
def turn_to_goal(setup: Setup, game: Game, side: int, goal: int, objective: Objective) -> None:
    """Change an objective to another of the side's goals, if that `is_like_goal`."""
    if is_like_goal(setup, game, side, objective.goal, goal):
        _adopt_goal(setup, game, side, setup.sides[side].goals[goal], objective)
        objective.goal = goal


@kernel
def has_goal(setup: Setup, side: int, aim: int, subject: int) -> bool:
    """Whether a side has a goal with this `Aim` and subject."""
    for k in range(setup.sides[side].goal_count):
        goal = setup.sides[side].goals[k]
        if goal.aim == aim and goal.subject == subject:
            return True
    return False


@kernel
def has_place(objective: Objective) -> bool:
    """Whether an objective has a hex or a region. A hunt has neither."""
    return objective.posture != Posture.HUNT


@kernel
def travel_map(setup: Setup, objective: Objective, mode: int) -> HexMap:
    """The travel from each hex to an objective that `has_place`, on the map as printed."""
    if objective.region != NOWHERE:
        return setup.regions[objective.region].travel[mode]
    return setup.modes[mode].travel[objective.hex]


@kernel
def is_on_a_run(objective: Objective) -> bool:
    """Whether getting there matters more than what is met on the way."""
    return objective.posture == Posture.ASSAULT or objective.posture == Posture.LEAVE


@kernel
def is_leaving(setup: Setup, objective: Objective, index: int) -> bool:
    """Whether a unit is to leave the map. An escort stays until its whole convoy is gone."""
    is_meant = objective.convoy_leader == NOBODY or setup.pieces[index].escorted
    return objective.posture == Posture.LEAVE and is_meant


@kernel
def place_of(setup: Setup, objective: Objective) -> int:
    """An objective's hex, or the middle of its region; NOWHERE for a hunt."""
    return objective.hex if objective.region == NOWHERE else setup.regions[objective.region].middle
