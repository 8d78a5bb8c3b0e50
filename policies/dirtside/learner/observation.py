"""The network's inputs for a Dirtside position, and for the unit that a decision concerns.

They are read from `Game`, which holds no secret, and are scaled to about 1. Firepower is counted as
`tactical` counts it.
"""

import math
from enum import auto

from policies.dirtside.learner.workspace import PLAN_DIALS, STYLE_DIALS, workspace_of
from policies.dirtside.tactical.missiles import missiles_left
from policies.dirtside.tactical.moving import goal_hex, nearest_foe
from policies.dirtside.tactical.reach import is_near_sight, is_within
from policies.dirtside.tactical.state import scratch_of
from policies.learner.choosing import record_position
from policies.learner.network import Role, Vector, clear
from policies.learner.observation import east_of, south_of
from policies.learner.workspace import THEM, US
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.dirtside.rules.attacks import (
    cover_of,
    inches_between,
    is_disabled,
    speed_of,
    unfired,
)
from simcore.dirtside.rules.ending import must_destroy
from simcore.dirtside.state.codes import GUNS, Aim, Category, Event, Part, Step
from simcore.dirtside.state.setup import INCHES, SIDES, Kind, Setup, land_of
from simcore.dirtside.state.sim_state import AgentState, Game, Unit
from simcore.jit import Code, kernel

_OVERALL = 2  # the part of the inputs that follows those of the two sides
_FAR = 40.0  # inches that count as 1
_UNARMED = 0.05  # the weight of a unit with no firepower, in a mean
_UNIT_STAMINA = 2  # the treads that take as much fire to destroy as a unit that is no Ogre
_UNIT_COST = 1  # in `work`, for each unit in the game


class Force(Code):
    """The inputs for one side."""

    # These are shares of the firepower with which it started.
    FIREPOWER = 0
    READY = auto()  # yet to fire in this turn
    HAMPERED = auto()  # disabled, stuck or immobilized
    IN_SIGHT = auto()  # with a shot at its nearest enemy
    NEAR_SIGHT = auto()  # within half a move of one
    IN_REACH = auto()  # within a whole move of one
    AHEAD = auto()  # nearer than every enemy to what it guards
    # These are means over its firepower on the table.
    TO_ENEMY = auto()
    TO_GUARDED = auto()
    COVER = auto()
    EAST = auto()
    SOUTH = auto()
    # These two are means over its Ogres.
    TREADS = auto()
    SPEED = auto()
    # These are the roots of totals.
    WHOLE_FIREPOWER = auto()
    STAMINA = auto()  # its treads, and what stands for them in other units
    SQUADS = auto()
    VEHICLES = auto()
    OBSERVERS = auto()
    MISSILES = auto()
    MISSIONS = auto()
    STRIKES = auto()
    # These two are against the enemy's stamina.
    DANGER = auto()
    DANGER_IN_REACH = auto()
    SPREAD = auto()
    NEAREST_ENEMY = auto()
    NEAREST_TO_GOAL = auto()
    TURNS_TO_GOAL = auto()
    LOST_VP = auto()  # as a share
    GOALS_LOST = auto()  # its units that the enemy had to destroy


class Overall(Code):
    """The inputs that belong to neither side."""

    BIAS = 0
    TURN = auto()
    FIRST_TURN = auto()
    SET_UP = auto()
    LULL = auto()
    CONTACT = auto()
    PLAN = 6  # each dial's step
    STYLE = PLAN + PLAN_DIALS


class Subject(Code):
    """The inputs for the unit that a decision concerns."""

    BIAS = 0
    FIREPOWER = auto()
    UNFIRED = auto()  # as a share of that
    RANGE = auto()
    SPEED = auto()
    ARMOR = auto()
    SIZE = auto()
    GUIDED = auto()
    COVER = auto()
    TREADS = auto()
    MISSILES = auto()
    TO_ENEMY = auto()
    IN_SIGHT = auto()
    NEAR_SIGHT = auto()
    IN_REACH = auto()
    ENEMY_UNFIRED = auto()  # of the nearest enemy, as a share
    ENEMY_HAS_GONE = auto()
    TO_MIDDLE = auto()
    HAS_GONE = auto()
    OWN_READY = auto()  # the platoons yet to activate
    ENEMY_READY = auto()
    IS_LAST = auto()  # the enemy has none
    # These are filled for one gun's fire.
    IS_REACTION = auto()
    GUNS_LEFT = auto()
    WEAPON = 24  # a flag for each type of gun
    ROLE = WEAPON + GUNS  # a flag for each of the first categories


@kernel
def firepower_of(mind: AgentState, unit: Unit) -> float:
    """The firepower of all the guns that a unit has left."""
    firepower = scratch_of(mind.scratch).firepower[unit.kind]
    total = 0.0
    for gun in range(GUNS):
        total += firepower[gun] * unit.left[gun]
    return total


@kernel
def unfired_firepower(mind: AgentState, unit: Unit) -> float:
    """The firepower that a unit could still use in this turn."""
    if unit.category != Category.OGRE:
        return 0.0 if unit.activated else firepower_of(mind, unit)
    firepower = scratch_of(mind.scratch).firepower[unit.kind]
    total = 0.0
    for gun in range(GUNS):
        total += firepower[gun] * unfired(unit, gun)
    return total


@kernel
def range_of(setup: Setup, unit: Unit) -> int:
    """The inches that the longest of a unit's guns reaches."""
    arms = setup.kinds[unit.kind].arms
    longest = 0
    for gun in range(GUNS):
        if unit.left[gun] > 0:
            longest = max(longest, arms[gun].range)
    return longest


@kernel
def could_shoot(setup: Setup, unit: Unit, foe: Unit, inches: int) -> bool:
    """Whether a unit would have a shot at an enemy, after a straight move of so many inches."""
    reach = range_of(setup, unit)
    is_near = reach > 0 and is_within(setup, foe, unit, reach + inches)
    return is_near and is_near_sight(setup, unit, foe, inches // INCHES)


@kernel
def _add_counts(setup: Setup, unit: Unit, force: Vector) -> None:
    """Add a live unit to the totals that do not depend on where it is."""
    kind = setup.kinds[unit.kind]
    if unit.category == Category.OGRE:
        force[Force.TREADS] += unit.stock / max(1, kind.stock)
        force[Force.SPEED] += kind.speed[unit.stock] / 8
        force[Force.STAMINA] += unit.stock
        force[Force.MISSILES] += 4 * missiles_left(unit)
    elif unit.category < Category.OGRE:
        force[Force.STAMINA] += _UNIT_STAMINA
        force[Force.SQUADS] += unit.category == Category.INFANTRY
        force[Force.VEHICLES] += unit.category == Category.VEHICLE
        force[Force.OBSERVERS] += kind.designates
    elif unit.category >= Category.ARTILLERY:
        force[Force.MISSIONS] += unit.stock


@kernel
def _count_side(setup: Setup, game: Game, mind: AgentState, side: int, force: Vector) -> float:
    """Fill the totals that need no map, unscaled, and return the side's starting firepower."""
    clear(force)
    start = start_vp = 1e-3
    ogres = 0
    for index in range(setup.sides[side].first_unit, setup.sides[side].end_unit):
        unit = game.units[index]
        kind = setup.kinds[unit.kind]
        if unit.absent:
            continue
        start_vp += kind.vp
        ogres += unit.category == Category.OGRE
        if unit.category <= Category.OGRE:
            for gun in range(GUNS):
                start += scratch_of(mind.scratch).firepower[unit.kind][gun] * kind.arms[gun].count
        if not unit.alive:
            force[Force.LOST_VP] += kind.vp
            force[Force.GOALS_LOST] += must_destroy(setup, 1 - side, index)
            continue
        _add_counts(setup, unit, force)
        if unit.category <= Category.OGRE:
            firepower = firepower_of(mind, unit)
            is_hampered = is_disabled(game, unit) or unit.stuck or unit.immobilized
            force[Force.FIREPOWER] += firepower
            force[Force.READY] += unfired_firepower(mind, unit)
            force[Force.HAMPERED] += firepower * is_hampered
    force[Force.TREADS] /= max(1, ogres)
    force[Force.SPEED] /= max(1, ogres)
    force[Force.LOST_VP] /= start_vp
    force[Force.WHOLE_FIREPOWER] = force[Force.FIREPOWER]
    force[Force.STRIKES] = 8 * game.sides[side].strike_count
    return start


@kernel
def _add_engagement(setup: Setup, game: Game, unit: Unit, weight: float, force: Vector) -> None:
    """Add how a unit on the table stands to its nearest enemy, and to its goals."""
    speed = speed_of(setup, unit)
    goal = goal_hex(setup, game, unit.side, Aim.DESTROY, unit.hex)
    if goal != NOWHERE:
        inches = inches_between(setup, goal, unit.hex)
        force[Force.NEAREST_TO_GOAL] = min(force[Force.NEAREST_TO_GOAL], inches / _FAR)
        force[Force.TURNS_TO_GOAL] = min(force[Force.TURNS_TO_GOAL], inches / (10 * speed + 0.1))
    nearest = nearest_foe(setup, game, unit.side, unit.hex)
    if nearest == NOBODY:
        return
    foe = game.units[nearest]
    gap = inches_between(setup, foe.hex, unit.hex) / _FAR
    force[Force.TO_ENEMY] += weight * gap
    force[Force.NEAREST_ENEMY] = min(force[Force.NEAREST_ENEMY], gap)
    if could_shoot(setup, unit, foe, speed):
        force[Force.IN_REACH] += weight
        force[Force.NEAR_SIGHT] += weight * could_shoot(setup, unit, foe, speed // 2)
        force[Force.IN_SIGHT] += weight * could_shoot(setup, unit, foe, 0)
    guarded = goal_hex(setup, game, unit.side, Aim.GUARD, unit.hex)
    if guarded != NOWHERE:
        back = inches_between(setup, guarded, unit.hex)
        force[Force.TO_GUARDED] += weight * back / _FAR
        force[Force.AHEAD] += weight * (back < inches_between(setup, guarded, foe.hex))


@kernel
def _place_side(setup: Setup, game: Game, mind: AgentState, side: int, force: Vector) -> int:
    """Fill the inputs that say where a side is, and return the hex at its middle or NOWHERE."""
    board = land_of(setup).board
    force[Force.NEAREST_ENEMY] = force[Force.NEAREST_TO_GOAL] = force[Force.TURNS_TO_GOAL] = 2.5
    whole = columns = heights = squares = 0.0
    for index in range(setup.sides[side].first_unit, setup.sides[side].end_unit):
        unit = game.units[index]
        if unit.hex == NOWHERE or unit.category > Category.OGRE:
            continue
        weight = max(_UNARMED, firepower_of(mind, unit))
        _add_engagement(setup, game, unit, weight, force)
        force[Force.COVER] += weight * cover_of(setup, unit)
        force[Force.EAST] += weight * east_of(board, unit.hex)
        force[Force.SOUTH] += weight * south_of(board, unit.hex)
        whole += weight
        columns += weight * board.column[unit.hex]
        heights += weight * board.height[unit.hex]
        squares += weight * (3 * board.column[unit.hex] ** 2 + board.height[unit.hex] ** 2)
    for k in range(Force.NEAREST_ENEMY, Force.TURNS_TO_GOAL + 1):
        force[k] = 1 - force[k] / 2.5
    if whole == 0:
        return NOWHERE
    for k in range(Force.TO_ENEMY, Force.SOUTH + 1):
        force[k] /= whole
    columns /= whole
    heights /= whole
    variance = (squares / whole - 3 * columns**2 - heights**2) / 4  # in hexes, squared
    force[Force.SPREAD] = math.sqrt(max(0.0, variance)) / 6
    column = board.hex_at[int(columns + 0.5)]
    return max(column[int(heights)], column[int(heights) + 1])


@kernel
def _observe_sides(setup: Setup, game: Game, mind: AgentState) -> None:
    workspace = workspace_of(mind)
    for side in range(SIDES):
        force = workspace.position[US if side == mind.side else THEM]
        start = _count_side(setup, game, mind, side, force)
        workspace.middles[side] = _place_side(setup, game, mind, side, force)
        force[Force.DANGER] = force[Force.FIREPOWER]
        force[Force.DANGER_IN_REACH] = force[Force.IN_REACH]
        for k in range(Force.AHEAD + 1):
            force[k] /= max(start, 1.0)
    for which in range(SIDES):
        force = workspace.position[which]
        stamina = workspace.position[1 - which][Force.STAMINA]
        for k in range(Force.DANGER, Force.DANGER_IN_REACH + 1):
            force[k] = 3 * force[k] / (force[k] + stamina + 1)
    for which in range(SIDES):
        force = workspace.position[which]
        for k in range(Force.WHOLE_FIREPOWER, Force.STRIKES + 1):
            force[k] = math.sqrt(force[k]) / 5


@kernel
def observe_position(setup: Setup, game: Game, mind: AgentState) -> None:
    """Fill the inputs for the position, in the mind's workspace."""
    workspace = workspace_of(mind)
    position = workspace.position
    _observe_sides(setup, game, mind)
    workspace.is_in_contact = position[US][Force.IN_REACH] + position[THEM][Force.IN_REACH] > 0
    overall = position[_OVERALL]
    clear(overall)
    overall[Overall.BIAS] = 1.0
    overall[Overall.TURN] = min(game.turn, 40) / 15
    overall[Overall.FIRST_TURN] = game.turn == 1
    overall[Overall.SET_UP] = game.step == Step.SET_UP
    overall[Overall.LULL] = min(game.turn - game.last_action, 10) / 5
    overall[Overall.CONTACT] = workspace.is_in_contact
    for dial in range(PLAN_DIALS):
        overall[Overall.PLAN + dial] = workspace.plan[dial]
    for dial in range(STYLE_DIALS):
        overall[Overall.STYLE + dial] = workspace.style[dial] / 4


@kernel
def _harm_so_far(game: Game) -> int:
    """A count that rises whenever a fighting unit, a tread or a weapon is lost."""
    harm = 0
    for side in range(SIDES):
        events = game.sides[side].events
        harm += events[Event.TREADS_LOST] + events[Event.WEAPONS_LOST] - game.sides[side].strength
    return harm


@kernel
def look_over(setup: Setup, game: Game, mind: AgentState, minds_moves: bool) -> None:
    """Observe the position, unless that has been done in this turn and no harm has followed.

    With `minds_moves`, a move by the enemy also calls for a new look.
    """
    workspace = workspace_of(mind)
    turn = 0 if game.step == Step.SET_UP else game.turn
    moves = game.sides[1 - mind.side].events[Event.UNIT_MOVES]
    is_new_turn = turn != workspace.seen_turn
    has_changed = workspace.is_stale or _harm_so_far(game) != workspace.seen_harm
    if not (is_new_turn or has_changed or (minds_moves and moves != workspace.seen_moves)):
        return
    workspace.seen_turn = turn
    workspace.seen_harm = _harm_so_far(game)
    workspace.seen_moves = moves
    workspace.is_stale = False
    workspace.work += _UNIT_COST * setup.unit_count
    observe_position(setup, game, mind)
    record_position(mind, is_new_turn)


@kernel
def _role_of(kind: Kind) -> int:
    if kind.category == Category.OGRE:
        return Role.OGRE
    if kind.category == Category.BUILDING:
        return Role.BUILDING
    if kind.arms[Part.GUN].power == 0:
        return Role.UNARMED
    if kind.category == Category.INFANTRY:
        return Role.FOOT
    return Role.GUN if kind.arms[Part.GUN].guided else Role.TANK


@kernel
def _observe_surroundings(setup: Setup, game: Game, mind: AgentState, unit: Unit) -> None:
    workspace = workspace_of(mind)
    subject = workspace.subject
    subject[Subject.COVER] = cover_of(setup, unit) / 2
    if workspace.middles[mind.side] != NOWHERE:
        inches = inches_between(setup, workspace.middles[mind.side], unit.hex)
        subject[Subject.TO_MIDDLE] = inches / _FAR
    nearest = nearest_foe(setup, game, mind.side, unit.hex)
    if nearest == NOBODY:
        return
    foe = game.units[nearest]
    speed = speed_of(setup, unit)
    subject[Subject.TO_ENEMY] = inches_between(setup, foe.hex, unit.hex) / _FAR
    subject[Subject.IN_SIGHT] = could_shoot(setup, unit, foe, 0)
    subject[Subject.NEAR_SIGHT] = could_shoot(setup, unit, foe, speed // 2)
    subject[Subject.IN_REACH] = could_shoot(setup, unit, foe, speed)
    subject[Subject.ENEMY_UNFIRED] = unfired_firepower(mind, foe) / (firepower_of(mind, foe) + 1e-3)
    subject[Subject.ENEMY_HAS_GONE] = foe.activated


@kernel
def observe_subject(setup: Setup, game: Game, mind: AgentState, index: int) -> None:
    """Fill the inputs for the unit concerned, which is NOBODY in a decision for the whole side."""
    workspace = workspace_of(mind)
    subject = workspace.subject
    clear(subject)
    subject[Subject.BIAS] = 1.0
    workspace.role = Role.NO_UNIT
    if game.step == Step.PLAY:
        subject[Subject.OWN_READY] = math.sqrt(game.sides[mind.side].ready) / 3
        subject[Subject.ENEMY_READY] = math.sqrt(game.sides[1 - mind.side].ready) / 3
        subject[Subject.IS_LAST] = game.sides[1 - mind.side].ready == 0
    if index == NOBODY:
        return
    unit = game.units[index]
    kind = setup.kinds[unit.kind]
    firepower = firepower_of(mind, unit)
    workspace.role = _role_of(kind)
    subject[Subject.ROLE + min(unit.category, Category.BUILDING)] = 1.0
    subject[Subject.FIREPOWER] = math.sqrt(firepower) / 2
    subject[Subject.RANGE] = range_of(setup, unit) / _FAR
    subject[Subject.SPEED] = kind.speed[unit.stock] / 10
    subject[Subject.ARMOR] = kind.arms[Part.GUN].armor / 8
    subject[Subject.SIZE] = kind.size / 4
    subject[Subject.GUIDED] = kind.arms[Part.GUN].guided
    if unit.category == Category.OGRE:
        subject[Subject.UNFIRED] = unfired_firepower(mind, unit) / (firepower + 1e-3)
        subject[Subject.TREADS] = unit.stock / max(1, kind.stock)
        subject[Subject.MISSILES] = math.sqrt(missiles_left(unit)) / 2
        subject[Subject.HAS_GONE] = unit.activated
    if unit.hex != NOWHERE:
        _observe_surroundings(setup, game, mind, unit)
