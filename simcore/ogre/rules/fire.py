"""The fire step: attacks, pooled or in turn, and their spillover."""

from simcore.constants.codes import Status
from simcore.constants.limits import NOBODY
from simcore.jit import kernel
from simcore.ogre.rules.defense import spillover_defense
from simcore.ogre.rules.joins import join
from simcore.ogre.rules.journal import count, note
from simcore.ogre.rules.odds import HALVES, column
from simcore.ogre.rules.shots import SHOT_DOWN, after_firing, discharge, shots_fault, sight_fault
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.rules.strikes import land_attack, open_fire, strike
from simcore.ogre.rules.water import is_submerged
from simcore.ogre.rules.weapons import attack_of, is_soft, share_under_water
from simcore.ogre.state.codes import Category, Column, Sight, Weapon
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.game import Game
from simcore.ogre.state.joins import Point
from simcore.ogre.state.log import Note
from simcore.ogre.state.setup import Setup


@kernel
def is_target(game: Game, index: int) -> bool:
    """A group is attacked through its first squad, and what is carried through its carrier."""
    unit = game.units[index]
    return unit.status == Status.ON_MAP and unit.leader == index and unit.carrier == NOBODY


@kernel
def is_enemy_target(setup: Setup, game: Game, side: int, index: int) -> bool:
    if not 0 <= index < setup.unit_count or not is_target(game, index):
        return False
    return is_enemy(setup, side, game.units[index].side)


@kernel
def attack_fault(setup: Setup, game: Game, order: Order) -> int:
    if not is_enemy_target(setup, game, game.side, order.target):
        return Fault.BAD_TARGET
    return shots_fault(setup, game, order) or sight_fault(setup, game, order)


@kernel
def _is_firing(game: Game, order: Order, counter: int) -> bool:
    for k in range(order.count):
        unit = game.units[order.units[k]]
        if unit.leader == counter or unit.carrier == counter:
            return True
    return False


@kernel
def is_all_spray(order: Order) -> bool:
    for k in range(order.count):
        if order.weapons[k] != Weapon.ANTIPERSONNEL:
            return False
    return True


@kernel
def _is_off_limits(setup: Setup, game: Game, order: Order, category: int) -> bool:
    """Whether no weapon of an attack can be used on this sort of unit."""
    for k in range(order.count):
        arms = setup.kinds[game.units[order.units[k]].kind].arms
        if not arms[order.weapons[k] & ~SHOT_DOWN].spares >> category & 1:
            return False
    return True


@kernel
def list_bystanders(setup: Setup, frame: SimState, order: Order) -> int:
    """Every other counter in the target hex, of any side, but those firing.

    Ogres, buildings and what is submerged are spared. Antipersonnel guns alone, or weapons with
    a limit on their targets, spill only on what they can harm.
    """
    game, found, only_soft = frame.game, 0, is_all_spray(order)
    other = game.first_here[frame.target_hex]
    while other != NOBODY:
        unit = game.units[other]
        exposed = unit.category <= Category.VEHICLE or unit.category == Category.PACK
        if exposed and other != order.target and is_target(game, other):
            spared = _is_firing(game, order, other) or is_submerged(setup, game, unit)
            spared = spared or _is_off_limits(setup, game, order, unit.category)
            if not spared and (is_soft(setup, unit) or not only_soft):
                frame.bystanders[found] = other
                found += 1
        other = unit.next_here
    return found


@kernel
def spilling_halves(setup: Setup, game: Game, order: Order) -> int:
    """Half the strength used. Lasers, missiles shot down and fire at aircraft bring none."""
    if order.target != NOBODY and game.units[order.target].category == Category.AIRCRAFT:
        return 0
    halves = 0
    submerged = order.target != NOBODY and is_submerged(setup, game, game.units[order.target])
    for k in range(order.count):
        unit, weapon = game.units[order.units[k]], order.weapons[k]
        if weapon < SHOT_DOWN and setup.kinds[unit.kind].sight == Sight.ANY:
            share = HALVES
            if submerged:
                share = share_under_water(setup, unit, weapon, game.units[order.target])
            halves += share * attack_of(setup, unit, weapon)
    return halves // 2


@kernel
def spill_over(setup: Setup, frame: SimState, victims: int, halves: int) -> None:
    """Attack each counter that `list_bystanders` found."""
    game = frame.game
    for k in range(victims):
        counter = frame.bystanders[k]
        unit = game.units[counter]
        defense = spillover_defense(setup, game, counter)
        if column(halves, defense) != Column.NONE or (unit.cargo != NOBODY and halves > 0):
            count(game, game.side, Event.SPILLOVER_ATTACKS)
            strike(setup, frame, counter, halves, Note.SPILLOVER)


@kernel
def _resolve(setup: Setup, frame: SimState, order: Order) -> None:
    if order.target == NOBODY:
        discharge(setup, frame, order)
        note(frame, Note.WASTED, NOBODY, frame.target_hex, 0)
    else:
        land_attack(setup, frame, order, open_fire(setup, frame, order))


@kernel
def attack(setup: Setup, frame: SimState, order: Order) -> None:
    """Any units in range may pool their strength. The result applies at once."""
    game = frame.game
    frame.target_hex = game.units[order.target].hex
    join(setup, frame, Point.BEFORE_ATTACK, 0)
    count(game, game.side, Event.ATTACKS)
    if order.count > 1:
        count(game, game.side, Event.POOLED_ATTACKS)
    bystanders, halves = list_bystanders(setup, frame, order), spilling_halves(setup, game, order)
    _resolve(setup, frame, order)
    spill_over(setup, frame, bystanders, halves)
    join(setup, frame, Point.AFTER_ATTACK, halves)
    after_firing(setup, frame, order)
