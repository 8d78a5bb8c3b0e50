"""`random`: any legal order, by chance. It also takes the tests to every corner of the rules."""

from policies.baselines.random_addons import FANCIES, WHIMS, one_in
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
from simcore.ogre.rules.groups import is_counter, regroup_fault
from simcore.ogre.rules.hooks import uses
from simcore.ogre.rules.movement import free_entry_hex
from simcore.ogre.rules.orders import add_unit, order_move, order_task
from simcore.ogre.rules.overrun import can_ram_in_round, has_chance, overrun_again_fault
from simcore.ogre.rules.packs import pick_up_fault, reload_fault
from simcore.ogre.rules.paths import is_blocked_by_enemy, move_fault
from simcore.ogre.rules.reach import can_leave_from, clear_reach, find_reach
from simcore.ogre.rules.riding import dismount_fault, mount_fault
from simcore.ogre.state.codes import WEAPONS, Category, Step, Verb, Weapon
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game
from simcore.ogre.state.hooks import AddOn
from simcore.ogre.state.reach import Reach
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

# One chance in so many.
_TASK, _REGROUP, _DROP, _LEAVE, _MOVE_AGAIN, _COMPANY, _GET_OFF = 2, 12, 10, 20, 4, 2, 4
_RAM, _OGRE_MISSILES = 3, 3


@record
class Scratch(Record):
    next_unit: I32
    reach: Reach


scratch_of = overlay(Scratch)


@kernel
def plan(setup: Setup, game: Game, mind: AgentState) -> None:
    notes = scratch_of(mind.scratch)
    notes.next_unit = game.sides[mind.side].first_unit
    clear_reach(setup, notes.reach)


@kernel
def _use_packs(setup: Setup, game: Game, mind: AgentState, index: int) -> bool:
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
def _use_vehicles(setup: Setup, game: Game, mind: AgentState, index: int) -> bool:
    unit = game.units[index]
    order_task(mind.order, Verb.DISMOUNT, index, NOBODY)
    if dismount_fault(setup, game, mind.order) == Fault.NONE:
        return one_in(mind, _GET_OFF)
    vehicle = game.first_here[unit.hex]
    while vehicle != NOBODY:
        order_task(mind.order, Verb.MOUNT, index, vehicle)
        if mount_fault(setup, game, mind.order) == Fault.NONE and one_in(mind, _TASK):
            return True
        vehicle = game.units[vehicle].next_here
    return False


@kernel
def _regroup(game: Game, mind: AgentState, index: int) -> bool:
    order_task(mind.order, Verb.REGROUP, index, NOBODY)
    other = game.first_here[game.units[index].hex]
    while other != NOBODY and mind.order.count < GROUP:
        unit = game.units[other]
        fellow = other != index and unit.side == mind.side and unit.category == Category.INFANTRY
        if fellow and one_in(mind, _COMPANY):
            add_unit(mind.order, other)
        other = unit.next_here
    return regroup_fault(game, mind.order) == Fault.NONE


@kernel
def _bring_company(setup: Setup, game: Game, mind: AgentState, counter: int) -> None:
    order, other = mind.order, game.first_here[game.units[counter].hex]
    while other != NOBODY:
        fellow = other != counter and game.units[other].side == mind.side
        if fellow and is_counter(game, other) and one_in(mind, _COMPANY):
            add_unit(order, other)
            if move_fault(setup, game, order, scratch_of(mind.scratch).reach.pace) != Fault.NONE:
                order.count -= 1
        other = game.units[other].next_here


@kernel
def _wander(setup: Setup, game: Game, mind: AgentState, counter: int) -> bool:
    reach, start = scratch_of(mind.scratch).reach, game.units[counter].hex
    order_task(mind.order, Verb.OVERRUN_AGAIN, counter, NOBODY)
    if overrun_again_fault(setup, game, mind.order, reach.pace) == Fault.NONE and one_in(
        mind, _TASK
    ):
        return True
    find_reach(setup, game, counter, reach)
    if reach.count == 0:
        return False
    to = reach.hexes[below(mind.stream, reach.count)]
    victim = game.first_here[to] if setup.rules.ramming else NOBODY
    if victim != NOBODY and order_legal_ram(setup, game, mind, reach, counter, victim):
        return True
    barred = setup.rules.ramming and is_blocked_by_enemy(setup, game, game.units[counter], to)
    if barred or not can_stop(setup, game, counter, to):
        to = free_entry_hex(setup, game, counter) if start == NOWHERE else start
    if to == NOWHERE:
        return False
    leaves = can_leave_from(setup, game, mind.side, reach, to) and one_in(mind, _LEAVE)
    order_move(mind.order, reach, counter, to, leaves)
    if start != NOWHERE:
        _bring_company(setup, game, mind, counter)
    return leaves or to != start


@kernel
def move(setup: Setup, game: Game, mind: AgentState) -> bool:
    notes = scratch_of(mind.scratch)
    while notes.next_unit < game.sides[mind.side].end_unit:
        index = notes.next_unit
        unit = game.units[index]
        notes.next_unit += not one_in(mind, _MOVE_AGAIN)
        has_tasks = game.step == Step.MOVEMENT and unit.hex != NOWHERE
        if (
            has_tasks
            and setup.kinds[unit.kind].bulk > 0
            and _use_vehicles(setup, game, mind, index)
        ):
            return True
        if has_tasks and unit.category == Category.INFANTRY:
            if _use_packs(setup, game, mind, index):
                return True
            if one_in(mind, _REGROUP) and _regroup(game, mind, index):
                return True
        if is_counter(game, index) and _wander(setup, game, mind, index):
            return True
    return False


@kernel
def _volunteer(setup: Setup, game: Game, mind: AgentState, shooter: int, all_guns: bool) -> int:
    order = mind.order
    if setup.kinds[game.units[shooter].kind].is_multi_weapon:
        end = WEAPONS if one_in(mind, _OGRE_MISSILES) else Weapon.EXTERNAL
        return add_weapons(
            setup, game, order, shooter, end, FAR if all_guns else 1 + below(mind.stream, 16)
        )
    first = Weapon.MISSILE if game.units[shooter].loaded and one_in(mind, _TASK) else Weapon.GUN
    return add_weapon(setup, game, order, shooter, first) or add_weapon(
        setup, game, order, shooter, 1 - first
    )


@kernel
def _volunteers(setup: Setup, game: Game, mind: AgentState, target: int) -> bool:
    """One shooter at least. In an overrun all join in, since a side must do harm if it can."""
    unit, overrun, halves, part = game.units[target], game.fight.hex != NOWHERE, 0, 0
    while not has_part(setup, unit, part):
        part = below(mind.stream, Weapon.TREADS + 1 + uses(setup, AddOn.CRITICAL_HITS))
    begin_attack(mind.order, target, part)
    for shooter in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        if halves == 0 or overrun or one_in(mind, _COMPANY):
            halves += _volunteer(setup, game, mind, shooter, overrun)
    return has_chance(setup, game, target, part, halves) if overrun else halves > 0


@kernel
def _ram_in_round(setup: Setup, game: Game, mind: AgentState) -> bool:
    fight = game.fight
    for k in range(fight.count if fight.may_ram else 0):
        rammer, victim = fight.fighters[k], fight.building
        victim = fight.fighters[below(mind.stream, fight.count)] if victim == NOBODY else victim
        if game.units[rammer].side == mind.side and may_attack(setup, game, mind.side, victim):
            if can_ram_in_round(setup, game, game.units[rammer], game.units[victim]) and one_in(
                mind, _RAM
            ):
                return order_task(mind.order, Verb.RAM, rammer, victim)
    return False


@kernel
def fire(setup: Setup, game: Game, mind: AgentState) -> bool:
    start = below(mind.stream, setup.unit_count)
    for k in range(setup.unit_count):
        target = (start + k) % setup.unit_count
        if may_attack(setup, game, mind.side, target) and _volunteers(setup, game, mind, target):
            return True
    if game.fight.hex == NOWHERE:
        return False
    return order_required_shot(setup, game, mind) or _ram_in_round(setup, game, mind)


@kernel
def choose_entry(setup: Setup, game: Game, mind: AgentState, choices: int) -> int:
    return below(mind.stream, choices)


@kernel
def casualty(setup: Setup, game: Game, mind: AgentState, leader: int) -> int:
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
    counsel=WHIMS | FANCIES,
)
