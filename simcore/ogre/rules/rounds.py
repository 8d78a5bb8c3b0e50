"""One side's round of fire in an overrun, and the rams that may end it."""

from simcore.constants.limits import NOBODY
from simcore.jit import kernel
from simcore.ogre.rules.decisions import ask_order, refuse
from simcore.ogre.rules.defense import target_defense
from simcore.ogre.rules.joins import join, uses
from simcore.ogre.rules.journal import count, note
from simcore.ogre.rules.odds import HALVES, column
from simcore.ogre.rules.ogres import part_count
from simcore.ogre.rules.orders import units_fault
from simcore.ogre.rules.ramming import can_ram, collide
from simcore.ogre.rules.shots import after_firing, shots_fault
from simcore.ogre.rules.strikes import land_attack, open_fire
from simcore.ogre.rules.weapons import (
    can_fire_in_round,
    halves_on,
    is_manned,
    rest_battery,
    shots_left,
)
from simcore.ogre.state.codes import WEAPONS, Category, Column, Role, Verb, Weapon
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.joins import AddOn, Point
from simcore.ogre.state.log import Note
from simcore.ogre.state.setup import Setup

ROUNDS_ENDURED = 2


@kernel
def is_opponent(game: Game, side: int, unit: Unit) -> bool:
    """Whether a side may fire at this unit in the overrun. Cargo is hit through its craft."""
    role = Role.DEFENDING if side == game.side else Role.ATTACKING
    return unit.role == role and unit.carrier == NOBODY


@kernel
def is_contested(game: Game) -> bool:
    roles = 0
    for k in range(game.fight.count):
        roles |= game.units[game.fight.fighters[k]].role
    return roles == Role.ATTACKING | Role.DEFENDING


@kernel
def is_round_target(setup: Setup, game: Game, side: int, target: int) -> bool:
    if game.fight.building != NOBODY:
        return target == game.fight.building
    return 0 <= target < setup.unit_count and is_opponent(game, side, game.units[target])


@kernel
def has_chance(setup: Setup, game: Game, target: int, part: int, halves: int) -> bool:
    """Whether an attack of this strength could do any harm."""
    if game.units[target].category == Category.BUILDING:
        return halves > 0
    if part == Weapon.TREADS:
        return halves >= HALVES
    return column(halves, target_defense(setup, game, target, part)) != Column.NONE


@kernel
def _guns_on(setup: Setup, game: Game, shooter: int, target: Unit) -> int:
    unit = game.units[shooter]
    if not setup.kinds[unit.kind].has_battery:
        return halves_on(setup, game, shooter, Weapon.GUN, target)
    halves = 0
    for weapon in range(Weapon.EXTERNAL):
        halves += shots_left(setup, unit, weapon) * halves_on(setup, game, shooter, weapon, target)
    return halves


@kernel
def _guns_can_harm(setup: Setup, game: Game, side: int, target: int) -> bool:
    """Whether a side could harm one enemy without using a missile."""
    fight, unit, pooled, alone = game.fight, game.units[target], 0, 0
    for k in range(fight.count):
        shooter = game.units[fight.fighters[k]]
        if can_fire_in_round(setup, game, side, shooter):
            halves = _guns_on(setup, game, fight.fighters[k], unit)
            pooled += halves if setup.kinds[shooter.kind].stealth == 0 else 0
            alone = max(alone, halves)
    if unit.category != Category.OGRE:
        return has_chance(setup, game, target, 0, max(pooled, alone))
    for part in range(Weapon.MAIN, Weapon.TREADS + 1):
        halves = alone if part == Weapon.TREADS else max(pooled, alone)
        if part_count(unit, part) > 0 and has_chance(setup, game, target, part, halves):
            return True
    return False


@kernel
def must_fire(setup: Setup, game: Game, side: int) -> bool:
    for k in range(game.fight.count):
        target = game.fight.fighters[k]
        if is_opponent(game, side, game.units[target]):
            if _guns_can_harm(setup, game, side, target):
                return True
    return False


@kernel
def can_ram_in_round(setup: Setup, game: Game, unit: Unit, victim: Unit) -> bool:
    """Once in the fight, an Ogre may ram anything but infantry, and a vehicle an Ogre.

    Either may then ram a building.
    """
    if (
        not game.fight.may_ram
        or unit.has_rammed
        or unit.role == Role.NONE
        or unit.carrier != NOBODY
    ):
        return False
    allowed = unit.category == Category.OGRE or victim.category != Category.VEHICLE
    return allowed and victim.category != Category.INFANTRY and can_ram(setup, game, unit, victim)


@kernel
def _round_fault(setup: Setup, game: Game, side: int, order: Order) -> int:
    """Rams come last: a side that has rammed fires no more in that round."""
    if order.verb != Verb.RAM and (order.verb != Verb.ATTACK or game.fight.rammed):
        return Fault.WRONG_STEP
    if not is_round_target(setup, game, side, order.target):
        return Fault.BAD_TARGET
    if order.verb == Verb.ATTACK:
        return shots_fault(setup, game, order)
    able = can_ram_in_round(setup, game, game.units[order.units[0]], game.units[order.target])
    return Fault.NONE if able else Fault.CANNOT_RAM


@kernel
def _shoot(setup: Setup, frame: SimState, order: Order) -> bool:
    """Resolve one attack, and say whether it had any chance."""
    strength = open_fire(setup, frame, order)
    engaged = has_chance(setup, frame.game, order.target, order.part, strength)
    land_attack(setup, frame, order, strength)
    after_firing(setup, frame, order)
    return engaged


@kernel
def _has_target(setup: Setup, game: Game) -> bool:
    """A laser is out of the fight once it is silenced."""
    fight = game.fight
    for k in range(fight.count if uses(setup, AddOn.LASERS) else 0):
        unit = game.units[fight.fighters[k]]
        if unit.category == Category.BUILDING and unit.role != Role.NONE:
            unit.role = unit.role if is_manned(setup, game, unit) else Role.NONE
    return is_contested(game) if fight.building == NOBODY else game.units[fight.building].stock > 0


@kernel
def _can_answer(setup: Setup, game: Game, ogre: int) -> bool:
    """Whether an Ogre has a weapon for its next round that can be used on anything present."""
    unit, fight = game.units[ogre], game.fight
    for k in range(fight.count if is_manned(setup, game, unit) else 0):
        enemy = game.units[fight.fighters[k]]
        for weapon in range(Weapon.MAIN, WEAPONS if is_opponent(game, unit.side, enemy) else 0):
            if shots_left(setup, unit, weapon) * halves_on(setup, game, ogre, weapon, enemy) > 0:
                return True
    return False


@kernel
def _start_round(setup: Setup, frame: SimState, side: int) -> None:
    """An Ogre that cannot answer endures two enemy rounds. This counts the one to come."""
    game = frame.game
    note(frame, Note.ROUND, NOBODY, side, 0)
    game.fight.rammed = False
    for k in range(game.fight.count):
        unit = game.units[game.fight.fighters[k]]
        unit.fired_in_round, unit.sprayed_by = False, 0
        if setup.kinds[unit.kind].has_battery:
            rest_battery(unit)
    for k in range(game.fight.count if setup.rules.has_batteries else 0):
        unit = game.units[game.fight.fighters[k]]
        if unit.category == Category.OGRE and is_opponent(game, side, unit):
            unit.endured += not _can_answer(setup, game, game.fight.fighters[k])


@kernel
def _withdraw(setup: Setup, frame: SimState) -> None:
    """Then it leaves the fight, but stays in the hex."""
    game = frame.game
    for k in range(game.fight.count if setup.rules.has_batteries else 0):
        unit = game.units[game.fight.fighters[k]]
        if unit.role != Role.NONE and unit.endured >= ROUNDS_ENDURED:
            unit.role = Role.NONE
            count(game, unit.side, Event.OGRE_WITHDRAWALS)
            note(frame, Note.WITHDRAWN, game.fight.fighters[k], unit.hex, 0)


@kernel
def _is_present(game: Game, side: int) -> bool:
    """One of several defending sides may be out of the fight before the others."""
    for k in range(game.fight.count):
        unit = game.units[game.fight.fighters[k]]
        if unit.side == side and unit.role != Role.NONE:
            return True
    return False


@kernel
def _open_round(setup: Setup, frame: SimState, side: int) -> bool:
    """Returns whether a squad has already had its shot, by planting a mine."""
    events = frame.game.sides[side].events
    planted = events[Event.ANTI_OGRE_MINES]
    _start_round(setup, frame, side)
    join(setup, frame, Point.ROUND_START, side)
    return events[Event.ANTI_OGRE_MINES] > planted


@kernel
def fire_round(setup: Setup, frame: SimState, side: int) -> bool:
    """Returns whether the side rammed, or made any attack that had a chance."""
    game, mind = frame.game, frame.minds[side]
    if not _has_target(setup, game) or not _is_present(game, side):
        return False
    engaged = _open_round(setup, frame, side)
    obliged, order = must_fire(setup, game, side), mind.order
    while _has_target(setup, game) and ask_order(setup, frame, mind, mind.decisions.overrun_fire):
        refuse(frame, side, units_fault(setup, frame, side, order))
        refuse(frame, side, _round_fault(setup, game, side, order))
        if order.verb == Verb.RAM:
            game.units[order.units[0]].has_rammed = engaged = game.fight.rammed = True
            collide(setup, frame, order.units[0], order.target)
        else:
            engaged |= _shoot(setup, frame, order)
    if obliged and not engaged:
        refuse(frame, side, Fault.MUST_FIRE)
    _withdraw(setup, frame)
    return engaged
