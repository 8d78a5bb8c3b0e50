"""`random`: any legal order, by chance. It also takes the tests to every corner of the rules."""

from policies.baselines.shots import may_attack, shot_halves
from policies.shared.hexes import can_stop, random_start
from policies.shared.mustering import muster
from simcore.compiled import I32, Record, kernel, overlay, record
from simcore.engine import Player
from simcore.rules.dice import below
from simcore.rules.groups import is_counter, regroup_fault
from simcore.rules.movement import open_entry
from simcore.rules.odds import column, overrun_defense
from simcore.rules.orders import add_shot, add_unit, begin, order_move, order_task
from simcore.rules.overrun import again_fault
from simcore.rules.packs import pick_up_fault, reload_fault
from simcore.rules.paths import move_fault
from simcore.rules.reach import Reach, can_leave_from, clear_reach, flood
from simcore.state.codes import Category, Column, Step, Verb, Weapon
from simcore.state.faults import Fault
from simcore.state.frame import Mind
from simcore.state.game import Game
from simcore.state.limits import GROUP, NOBODY, NOWHERE
from simcore.state.setup import Setup

# One chance in so many.
_TASK, _REGROUP, _DROP, _LEAVE, _MOVE_AGAIN, _COMPANY = 2, 12, 10, 20, 4, 2


@record
class Notes(Record):
    next_unit: I32
    reach: Reach


_notes_of = overlay(Notes)


@kernel
def _one_in(mind: Mind, chances: int) -> bool:
    return below(mind.stream, chances) == 0


@kernel
def plan(setup: Setup, game: Game, mind: Mind) -> None:
    notes = _notes_of(mind.scratch)
    notes.next_unit = setup.sides[mind.side].first_unit
    clear_reach(setup, notes.reach)


@kernel
def _use_packs(setup: Setup, game: Game, mind: Mind, index: int) -> bool:
    unit = game.units[index]
    if unit.pack != NOBODY and _one_in(mind, _DROP):
        return order_task(mind.order, Verb.DROP, index, NOBODY)
    pack = game.first_here[unit.hex]
    while pack != NOBODY:
        if reload_fault(setup, game, index, pack) == Fault.NONE and _one_in(mind, _TASK):
            return order_task(mind.order, Verb.RELOAD, index, pack)
        if pick_up_fault(setup, game, index, pack) == Fault.NONE and _one_in(mind, _TASK):
            return order_task(mind.order, Verb.PICK_UP, index, pack)
        pack = game.units[pack].next_here
    return False


@kernel
def _regroup(game: Game, mind: Mind, index: int) -> bool:
    order_task(mind.order, Verb.REGROUP, index, NOBODY)
    other = game.first_here[game.units[index].hex]
    while other != NOBODY and mind.order.count < GROUP:
        unit = game.units[other]
        fellow = other != index and unit.side == mind.side and unit.category == Category.INFANTRY
        if fellow and _one_in(mind, _COMPANY):
            add_unit(mind.order, other)
        other = unit.next_here
    return regroup_fault(game, mind.order) == Fault.NONE


@kernel
def _bring_company(setup: Setup, game: Game, mind: Mind, counter: int) -> None:
    order, other = mind.order, game.first_here[game.units[counter].hex]
    while other != NOBODY:
        fellow = other != counter and game.units[other].side == mind.side
        if fellow and is_counter(game, other) and _one_in(mind, _COMPANY):
            add_unit(order, other)
            if move_fault(setup, game, order, _notes_of(mind.scratch).reach.pace) != Fault.NONE:
                order.count -= 1
        other = game.units[other].next_here


@kernel
def _wander(setup: Setup, game: Game, mind: Mind, counter: int) -> bool:
    reach, start = _notes_of(mind.scratch).reach, game.units[counter].hex
    order_task(mind.order, Verb.OVERRUN_AGAIN, counter, NOBODY)
    if again_fault(setup, game, mind.order, reach.pace) == Fault.NONE and _one_in(mind, _TASK):
        return True
    flood(setup, game, counter, reach)
    if reach.count == 0:
        return False
    to = reach.hexes[below(mind.stream, reach.count)]
    if not can_stop(setup, game, counter, to):
        to = open_entry(setup, game, counter) if start == NOWHERE else start
    if to == NOWHERE:
        return False
    leaves = can_leave_from(setup, game, mind.side, reach, to) and _one_in(mind, _LEAVE)
    order_move(mind.order, reach, counter, to, leaves)
    if start != NOWHERE:
        _bring_company(setup, game, mind, counter)
    return leaves or to != start


@kernel
def move(setup: Setup, game: Game, mind: Mind) -> bool:
    notes = _notes_of(mind.scratch)
    while notes.next_unit < setup.sides[mind.side].end_unit:
        index = notes.next_unit
        unit = game.units[index]
        notes.next_unit += not _one_in(mind, _MOVE_AGAIN)
        if (
            game.step == Step.MOVEMENT
            and unit.category == Category.INFANTRY
            and unit.hex != NOWHERE
        ):
            if _use_packs(setup, game, mind, index):
                return True
            if _one_in(mind, _REGROUP) and _regroup(game, mind, index):
                return True
        if is_counter(game, index) and _wander(setup, game, mind, index):
            return True
    return False


@kernel
def _volunteers(setup: Setup, game: Game, mind: Mind, target: int) -> bool:
    """One shooter at least. In an overrun all join in, since a side must do harm if it can."""
    unit, overrun, halves = game.units[target], game.fight.hex != NOWHERE, 0
    begin(mind.order, Verb.ATTACK, target)
    for shooter in range(setup.sides[mind.side].first_unit, setup.sides[mind.side].end_unit):
        gun = shot_halves(setup, game, shooter, Weapon.GUN, target)
        missile = shot_halves(setup, game, shooter, Weapon.MISSILE, target)
        if max(gun, missile) > 0 and (halves == 0 or overrun or _one_in(mind, _COMPANY)):
            launches = missile > gun and (gun == 0 or _one_in(mind, _TASK))
            add_shot(mind.order, shooter, Weapon.MISSILE if launches else Weapon.GUN)
            halves += missile if launches else gun
    if overrun:
        return column(halves, overrun_defense(setup, game, unit, unit.role)) != Column.NONE
    return halves > 0


@kernel
def fire(setup: Setup, game: Game, mind: Mind) -> bool:
    start = below(mind.stream, setup.unit_count)
    for k in range(setup.unit_count):
        target = (start + k) % setup.unit_count
        if may_attack(setup, game, mind.side, target) and _volunteers(setup, game, mind, target):
            return True
    return False


@kernel
def choose_entry(setup: Setup, game: Game, mind: Mind, choices: int) -> int:
    return below(mind.stream, choices)


@kernel
def casualty(setup: Setup, game: Game, mind: Mind, leader: int) -> int:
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
)
