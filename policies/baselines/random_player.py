"""The `random` player, which gives legal orders by chance and so reaches every rule in tests."""

from policies.baselines.random_addons import ADD_ON_HOOKS, one_in
from policies.features.hexes import can_stop
from policies.orders.attacks import (
    add_weapon,
    add_weapons,
    begin_attack,
    has_part,
    may_attack,
    order_legal_ram,
    order_required_shot,
)
from policies.orders.mustering import muster
from policies.orders.placing import random_start
from simcore.constants.limits import GROUP, NOBODY, NOWHERE
from simcore.core.dice import below
from simcore.core.engine import Player
from simcore.jit import I32, Record, kernel, overlay, record
from simcore.ogre.rules.goals import FAR
from simcore.ogre.rules.groups import has_lone_squad, is_counter, regroup_fault
from simcore.ogre.rules.hooks import uses
from simcore.ogre.rules.movement import free_entry_hex
from simcore.ogre.rules.orders import add_unit, order_move, order_task
from simcore.ogre.rules.overrun import can_ram_in_round, has_chance, overrun_again_fault
from simcore.ogre.rules.packs import pick_up_fault, reload_fault
from simcore.ogre.rules.paths import arrival_fault, move_fault
from simcore.ogre.rules.reach import can_leave_from, clear_reach, find_reach
from simcore.ogre.rules.riding import dismount_fault, mount_fault
from simcore.ogre.state.board import Reach
from simcore.ogre.state.codes import WEAPONS, Category, Step, Verb, Weapon
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game
from simcore.ogre.state.hooks import AddOn
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

# Each of these is one chance in so many.
_TASK = 2
_JOIN_IN = 2
_RAM = 3
_OGRE_MISSILES = 3
_MOVE_AGAIN = 4
_DISMOUNT = 4
_DROP = 10
_REGROUP = 12
_LEAVE = 20

_MOST_HALVES = 16  # The most strength that is asked of an Ogre in one attack, outside an overrun.


@record
class Scratch(Record):
    """What the player remembers within a step."""

    next_unit: I32
    reach: Reach


scratch_of = overlay(Scratch)


@kernel
def plan(setup: Setup, game: Game, mind: AgentState) -> None:
    """Start the step from the side's first unit."""
    scratch = scratch_of(mind.scratch)
    scratch.next_unit = game.sides[mind.side].first_unit
    clear_reach(setup, scratch.reach)


@kernel
def _order_pack_task(setup: Setup, game: Game, mind: AgentState, index: int) -> bool:
    unit = game.units[index]
    if unit.pack != NOBODY and one_in(mind, _DROP):
        return order_task(mind.order, Verb.DROP, index, NOBODY)
    pack = game.first_here[unit.hex]
    while pack != NOBODY:
        if reload_fault(setup, game, index, pack) == Fault.NONE and one_in(mind, _TASK):
            return order_task(mind.order, Verb.RELOAD, index, pack)
        if pick_up_fault(setup, game, index, pack) == Fault.NONE and one_in(mind, _TASK):
            return order_task(mind.order, Verb.PICK_UP, index, pack)
        pack = game.units[pack].next_here
    return False


@kernel
def _order_mount_or_dismount(setup: Setup, game: Game, mind: AgentState, index: int) -> bool:
    unit = game.units[index]
    order_task(mind.order, Verb.DISMOUNT, index, NOBODY)
    if dismount_fault(setup, game, mind.order) == Fault.NONE:
        return one_in(mind, _DISMOUNT)
    vehicle = game.first_here[unit.hex]
    while vehicle != NOBODY:
        order_task(mind.order, Verb.MOUNT, index, vehicle)
        if mount_fault(setup, game, mind.order) == Fault.NONE and one_in(mind, _TASK):
            return True
        vehicle = game.units[vehicle].next_here
    return False


@kernel
def _order_regroup(setup: Setup, game: Game, mind: AgentState, index: int) -> bool:
    order_task(mind.order, Verb.REGROUP, index, NOBODY)
    other = game.first_here[game.units[index].hex]
    while other != NOBODY and mind.order.count < GROUP:
        unit = game.units[other]
        is_fellow = other != index and unit.side == mind.side and unit.category == Category.INFANTRY
        if is_fellow and one_in(mind, _JOIN_IN):
            add_unit(mind.order, other)
        other = unit.next_here
    is_legal = regroup_fault(game, mind.order) == Fault.NONE
    return is_legal and not has_lone_squad(setup, game, mind.order)


@kernel
def _add_fellow_movers(setup: Setup, game: Game, mind: AgentState, counter: int) -> None:
    order, other = mind.order, game.first_here[game.units[counter].hex]
    while other != NOBODY:
        is_fellow = other != counter and game.units[other].side == mind.side
        if is_fellow and is_counter(game, other) and one_in(mind, _JOIN_IN):
            add_unit(order, other)
            if move_fault(setup, game, order, scratch_of(mind.scratch).reach.pace) != Fault.NONE:
                order.count -= 1
        other = game.units[other].next_here


@kernel
def _order_random_move(setup: Setup, game: Game, mind: AgentState, counter: int) -> bool:
    reach, start = scratch_of(mind.scratch).reach, game.units[counter].hex
    order_task(mind.order, Verb.OVERRUN_AGAIN, counter, NOBODY)
    can_overrun_again = overrun_again_fault(setup, game, mind.order, reach.pace) == Fault.NONE
    if can_overrun_again and one_in(mind, _TASK):
        return True
    find_reach(setup, game, counter, reach)
    if reach.count == 0:
        return False
    to = reach.hexes[below(mind.stream, reach.count)]
    victim = game.first_here[to] if setup.rules.ramming else NOBODY
    if victim != NOBODY and order_legal_ram(setup, game, mind, reach, counter, victim):
        return True
    is_barred = arrival_fault(setup, game, game.units[counter], to) != Fault.NONE
    if is_barred or not can_stop(setup, game, counter, to):
        to = free_entry_hex(setup, game, counter) if start == NOWHERE else start
    if to == NOWHERE:
        return False
    leaves = can_leave_from(setup, game, mind.side, reach, to) and one_in(mind, _LEAVE)
    order_move(mind.order, reach, counter, to, leaves)
    if start != NOWHERE:
        _add_fellow_movers(setup, game, mind, counter)
    return leaves or to != start


@kernel
def _order_task(setup: Setup, game: Game, mind: AgentState, index: int) -> bool:
    """Perhaps order a unit on the map to do something other than move."""
    unit = game.units[index]
    if setup.kinds[unit.kind].bulk > 0 and _order_mount_or_dismount(setup, game, mind, index):
        return True
    if unit.category != Category.INFANTRY:
        return False
    if _order_pack_task(setup, game, mind, index):
        return True
    return one_in(mind, _REGROUP) and _order_regroup(setup, game, mind, index)


@kernel
def move(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Give the next unit a task or a move. Now and then a unit is considered again."""
    scratch = scratch_of(mind.scratch)
    while scratch.next_unit < game.sides[mind.side].end_unit:
        index = scratch.next_unit
        if not one_in(mind, _MOVE_AGAIN):
            scratch.next_unit += 1
        has_tasks = game.step == Step.MOVEMENT and game.units[index].hex != NOWHERE
        if has_tasks and _order_task(setup, game, mind, index):
            return True
        if is_counter(game, index) and _order_random_move(setup, game, mind, index):
            return True
    return False


@kernel
def _add_shooter(setup: Setup, game: Game, mind: AgentState, shooter: int, all_guns: bool) -> int:
    """Add some of a unit's weapons to the attack, and return their strength in halves."""
    order, unit = mind.order, game.units[shooter]
    if setup.kinds[unit.kind].is_multi_weapon:
        end = WEAPONS if one_in(mind, _OGRE_MISSILES) else Weapon.EXTERNAL
        wanted = FAR if all_guns else 1 + below(mind.stream, _MOST_HALVES)
        return add_weapons(setup, game, order, shooter, end, wanted)
    first, second = Weapon.GUN, Weapon.MISSILE
    if unit.loaded and one_in(mind, _TASK):
        first, second = second, first
    halves = add_weapon(setup, game, order, shooter, first)
    return halves or add_weapon(setup, game, order, shooter, second)


@kernel
def _order_attack_on(setup: Setup, game: Game, mind: AgentState, target: int) -> bool:
    """Attack with one shooter or more. In an overrun all join, as a side must do harm if it can."""
    is_overrun = game.fight.hex != NOWHERE
    parts = Weapon.TREADS + (2 if uses(setup, AddOn.CRITICAL_HITS) else 1)
    part = 0
    while not has_part(setup, game.units[target], part):
        part = below(mind.stream, parts)
    begin_attack(mind.order, target, part)
    halves = 0
    for shooter in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        if halves == 0 or is_overrun or one_in(mind, _JOIN_IN):
            halves += _add_shooter(setup, game, mind, shooter, is_overrun)
    return has_chance(setup, game, target, part, halves) if is_overrun else halves > 0


@kernel
def _order_ram_in_overrun(setup: Setup, game: Game, mind: AgentState) -> bool:
    fight = game.fight
    if not fight.may_ram:
        return False
    for k in range(fight.count):
        rammer, victim = fight.fighters[k], fight.building
        if victim == NOBODY:
            victim = fight.fighters[below(mind.stream, fight.count)]
        if game.units[rammer].side == mind.side and may_attack(setup, game, mind.side, victim):
            can_ram = can_ram_in_round(setup, game, game.units[rammer], game.units[victim])
            if can_ram and one_in(mind, _RAM):
                return order_task(mind.order, Verb.RAM, rammer, victim)
    return False


@kernel
def fire(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Attack the first target that can be attacked, counting from one picked by chance."""
    start = below(mind.stream, setup.unit_count)
    for k in range(setup.unit_count):
        target = (start + k) % setup.unit_count
        if may_attack(setup, game, mind.side, target):
            if _order_attack_on(setup, game, mind, target):
                return True
    if game.fight.hex == NOWHERE:
        return False
    return order_required_shot(setup, game, mind) or _order_ram_in_overrun(setup, game, mind)


@kernel
def choose_entry(setup: Setup, game: Game, mind: AgentState, choices: int) -> int:
    """Any of the entry zones."""
    return below(mind.stream, choices)


@kernel
def casualty(setup: Setup, game: Game, mind: AgentState, leader: int) -> int:
    """Any squad of the group."""
    squad = leader
    for _ in range(below(mind.stream, game.units[leader].squads)):
        squad = game.units[squad].next_squad
    return squad


RANDOM = Player(
    "random",
    {
        "muster": muster,
        "deploy": random_start,
        "choose_entry": choose_entry,
        "plan": plan,
        "move": move,
        "fire": fire,
        "overrun_fire": fire,
        "casualty": casualty,
    },
    hooks=ADD_ON_HOOKS,
)
