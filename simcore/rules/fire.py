"""The fire step: attacks, pooled or in turn, and their spillover."""

from simcore.compiled import kernel
from simcore.rules.dice import roll
from simcore.rules.journal import count, note, note_roll
from simcore.rules.losses import damage_building, suffer
from simcore.rules.odds import (
    HALVES,
    attack_of,
    column,
    defense_at,
    is_swimming,
    range_of,
    result_of,
    shelling_damage,
)
from simcore.rules.stacks import is_enemy
from simcore.state.codes import Category, Column, Disabled, Event, Note, Result, Status, Weapon
from simcore.state.faults import Fault
from simcore.state.frame import Frame, Order
from simcore.state.game import Game, Unit
from simcore.state.limits import NOBODY
from simcore.state.setup import Setup


@kernel
def can_fire(setup: Setup, game: Game, unit: Unit) -> bool:
    """A unit attacks once a turn, unless it is disabled, swimming or carrying a pack."""
    if unit.status != Status.ON_MAP or unit.fired or unit.disabled != Disabled.NO:
        return False
    carrying = game.units[unit.leader].pack != NOBODY
    return not carrying and not is_swimming(setup, game, unit.category, unit.hex)


@kernel
def is_target(game: Game, index: int) -> bool:
    """A group is attacked through its first squad, and a carried pack through its carriers."""
    unit = game.units[index]
    return unit.status == Status.ON_MAP and unit.leader == index and unit.carrier == NOBODY


@kernel
def attack_fault(setup: Setup, game: Game, order: Order) -> int:
    if not 0 <= order.target < setup.unit_count or not is_target(game, order.target):
        return Fault.BAD_TARGET
    target = game.units[order.target]
    if not is_enemy(setup, game.side, target.side):
        return Fault.BAD_TARGET
    distance = setup.board.distance[target.hex]
    for k in range(order.count):
        unit, weapon = game.units[order.units[k]], order.weapons[k]
        if not can_fire(setup, game, unit) or attack_of(setup, unit, weapon) == 0:
            return Fault.CANNOT_FIRE
        if distance[unit.hex] > range_of(setup, unit, weapon):
            return Fault.OUT_OF_RANGE
    return Fault.NONE


@kernel
def discharge(frame: Frame, index: int, weapon: int) -> None:
    """Log one unit's part in an attack, and spend its missile if it used it."""
    unit = frame.game.units[index]
    note(frame, Note.SHOOTER, index, unit.hex, weapon)
    if weapon == Weapon.MISSILE:
        unit.loaded = False
        count(frame.game, unit.side, Event.MISSILES_FIRED)


@kernel
def _strike(setup: Setup, frame: Frame, counter: int, halves: int, what: int) -> None:
    """Roll one die against a counter, and read it again for a pack that it carries.

    Spillover is softened: an X counts as a D, and a D as nothing.
    """
    game = frame.game
    at, die = game.units[counter].hex, roll(frame.dice)
    spillover, pack = what == Note.SPILLOVER, game.units[counter].pack
    while counter != NOBODY:
        defense = max(defense_at(setup, game, counter, at), spillover)
        result = max(Result.NO_EFFECT, result_of(column(halves, defense), die) - spillover)
        note(frame, what, counter, at, halves)
        note_roll(frame, defense, die, result)
        suffer(setup, frame, counter, result)
        counter, pack, what = pack, NOBODY, Note.CARGO


@kernel
def _is_firing(game: Game, order: Order, counter: int) -> bool:
    for k in range(order.count):
        if game.units[order.units[k]].leader == counter:
            return True
    return False


@kernel
def _spill_over(setup: Setup, frame: Frame, victims: int, halves: int) -> None:
    """Attack each counter that `_list_bystanders` found, at half the strength used."""
    game = frame.game
    for k in range(victims):
        counter = frame.bystanders[k]
        defense = defense_at(setup, game, counter, game.units[counter].hex)
        if column(halves // 2, max(1, defense)) != Column.NONE:
            count(game, game.side, Event.SPILLOVER_ATTACKS)
            _strike(setup, frame, counter, halves // 2, Note.SPILLOVER)


@kernel
def _list_bystanders(frame: Frame, order: Order) -> int:
    """Every other counter in the target's hex, of any side, but buildings and those firing."""
    game, found = frame.game, 0
    other = game.first_here[game.units[order.target].hex]
    while other != NOBODY:
        unit = game.units[other]
        exposed = other != order.target and unit.category != Category.BUILDING
        if exposed and is_target(game, other) and not _is_firing(game, order, other):
            frame.bystanders[found] = other
            found += 1
        other = unit.next_here
    return found


@kernel
def attack(setup: Setup, frame: Frame, order: Order) -> None:
    """Any units in range may pool their strength. The result applies at once."""
    game, strength = frame.game, 0
    for k in range(order.count):
        unit = game.units[order.units[k]]
        strength += attack_of(setup, unit, order.weapons[k])
        unit.fired = True
        discharge(frame, order.units[k], order.weapons[k])
    count(game, game.side, Event.ATTACKS)
    if order.count > 1:
        count(game, game.side, Event.POOLED_ATTACKS)
    bystanders, target = _list_bystanders(frame, order), game.units[order.target]
    if target.category == Category.BUILDING:
        count(game, game.side, Event.BUILDING_ATTACKS)
        points = shelling_damage(setup, game, strength, target.hex)
        damage_building(setup, frame, order.target, points)
    else:
        _strike(setup, frame, order.target, HALVES * strength, Note.ATTACK)
    _spill_over(setup, frame, bystanders, HALVES * strength)
