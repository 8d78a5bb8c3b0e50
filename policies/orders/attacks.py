"""Builds legal attacks one weapon at a time, in the fire step or in an overrun."""

from simcore.constants.limits import MAX_UNITS, NOWHERE
from simcore.jit import kernel
from simcore.ogre.rules.fire import is_enemy_target
from simcore.ogre.rules.goals import FAR
from simcore.ogre.rules.orders import add_shot, begin_order, order_ram
from simcore.ogre.rules.overrun import has_chance, is_round_target, must_fire
from simcore.ogre.rules.ramming import ram_fault
from simcore.ogre.rules.shots import part_fault, shot_fault, sight_fault
from simcore.ogre.rules.weapons import halves_on
from simcore.ogre.state.board import Reach
from simcore.ogre.state.codes import Verb, Weapon
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState, Order


@kernel
def may_attack(setup: Setup, game: Game, side: int, target: int) -> bool:
    """Whether a side may attack a unit now, in the fire step or in the overrun under way."""
    if game.fight.hex == NOWHERE:
        return is_enemy_target(setup, game, side, target)
    return is_round_target(setup, game, side, target)


@kernel
def begin_attack(order: Order, target: int, part: int) -> None:
    """Start an order to attack one part of a target, with no weapons yet."""
    begin_order(order, Verb.ATTACK, target)
    order.part = part


@kernel
def has_part(setup: Setup, unit: Unit, part: int) -> bool:
    """Whether an attack on a unit may name this part. Any unit but an Ogre has only part 0."""
    return part_fault(setup, unit, part) == Fault.NONE


@kernel
def add_weapon(setup: Setup, game: Game, order: Order, shooter: int, weapon: int) -> int:
    """Add one weapon to an attack if it may join, and return its strength in halves, or 0."""
    if order.count == MAX_UNITS or game.units[shooter].hex == NOWHERE:
        return 0
    add_shot(order, shooter, weapon)
    if shot_fault(setup, game, order, order.count - 1) or sight_fault(setup, game, order):
        order.count -= 1
        return 0
    return halves_on(setup, game, shooter, weapon, game.units[order.target])


@kernel
def add_weapons(setup: Setup, game: Game, order: Order, shooter: int, end: int, most: int) -> int:
    """Add a unit's weapons, of the types before `end`, until they bring `most` halves."""
    halves = 0
    is_multi_weapon = setup.kinds[game.units[shooter].kind].is_multi_weapon
    for weapon in range(end if is_multi_weapon else 1):
        while halves < most:
            added = add_weapon(setup, game, order, shooter, weapon)
            halves += added
            if added == 0 or not is_multi_weapon:
                break
    return halves


@kernel
def add_guns(setup: Setup, game: Game, order: Order, shooter: int) -> int:
    """Add all of a unit's weapons that are not used up by firing."""
    return add_weapons(setup, game, order, shooter, Weapon.EXTERNAL, FAR)


@kernel
def _add_all_guns(setup: Setup, game: Game, mind: AgentState, lead: int) -> int:
    """Add the guns of `lead`, and if it has any, those of all its side's other fighters."""
    fight = game.fight
    halves = add_guns(setup, game, mind.order, lead)
    if halves == 0:
        return 0
    for k in range(fight.count):
        index = fight.fighters[k]
        if index != lead and game.units[index].side == mind.side:
            halves += add_guns(setup, game, mind.order, index)
    return halves


@kernel
def _order_shot_at(setup: Setup, game: Game, mind: AgentState, target: int, part: int) -> bool:
    """Write an attack that has a chance on one part, trying each fighter as the first to fire."""
    for k in range(game.fight.count):
        lead = game.fight.fighters[k]
        begin_attack(mind.order, target, part)
        if game.units[lead].side == mind.side:
            if has_chance(setup, game, target, part, _add_all_guns(setup, game, mind, lead)):
                return True
    return False


@kernel
def order_required_shot(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Write some attack that can do harm, which in an overrun a side must make if its guns can."""
    if not must_fire(setup, game, mind.side):
        return False
    for k in range(game.fight.count):
        target = game.fight.fighters[k]
        if not may_attack(setup, game, mind.side, target):
            continue
        for part in range(Weapon.TREADS + 1):
            if has_part(setup, game.units[target], part):
                if _order_shot_at(setup, game, mind, target, part):
                    return True
    return False


@kernel
def order_legal_ram(
    setup: Setup, game: Game, mind: AgentState, reach: Reach, counter: int, victim: int
) -> bool:
    """Write the order to ram an enemy whose hex is in reach, and say whether it is legal."""
    order_ram(mind.order, reach, counter, victim, game.units[victim].hex)
    return ram_fault(setup, game, mind.order, reach.pace) == Fault.NONE
