"""Overruns: the fight to the end that follows a move into an enemy's hex."""

from simcore.compiled import kernel
from simcore.rules.decisions import ask_order, refuse
from simcore.rules.dice import roll
from simcore.rules.fire import discharge
from simcore.rules.groups import drop_pack, is_fighter
from simcore.rules.journal import count, note, note_roll
from simcore.rules.losses import damage_building, destroy
from simcore.rules.movement import roll_hazard
from simcore.rules.odds import (
    column,
    is_swimming,
    overrun_damage,
    overrun_defense,
    overrun_halves,
    result_of,
)
from simcore.rules.orders import units_fault
from simcore.rules.packs import destroy_lone_packs
from simcore.rules.paths import read_pace
from simcore.rules.stacks import enemy_building, is_enemy
from simcore.state.codes import Column, Event, Note, Result, Role, Verb, Weapon
from simcore.state.faults import Fault
from simcore.state.frame import Frame, Order
from simcore.state.game import Game, Pace, Unit
from simcore.state.limits import NOBODY, NOWHERE
from simcore.state.setup import Setup

BUILDING_ROUNDS = 2


@kernel
def can_fire_in_round(setup: Setup, game: Game, side: int, unit: Unit) -> bool:
    """Each unit in the fight fires once a round, even if it is disabled."""
    if unit.role == Role.NONE or unit.side != side or unit.fired_in_round:
        return False
    return not is_swimming(setup, game, unit.category, unit.hex)


@kernel
def is_opponent(game: Game, side: int, unit: Unit) -> bool:
    """Whether a side may fire at this unit in the overrun."""
    return unit.role == (Role.DEFENDING if side == game.side else Role.ATTACKING)


@kernel
def _guns_can_harm(setup: Setup, game: Game, side: int) -> bool:
    """Whether a side would reach 1-2 on anything by pooling its guns. Missiles may be kept."""
    fight, halves = game.fight, 0
    for k in range(fight.count):
        unit = game.units[fight.fighters[k]]
        if can_fire_in_round(setup, game, side, unit):
            halves += overrun_halves(setup, unit, Weapon.GUN)
    for k in range(fight.count):
        unit = game.units[fight.fighters[k]]
        if is_opponent(game, side, unit):
            defense = overrun_defense(setup, game, unit, unit.role)
            if column(halves, defense) != Column.NONE:
                return True
    return False


@kernel
def _is_contested(game: Game) -> bool:
    roles = 0
    for k in range(game.fight.count):
        roles |= game.units[game.fight.fighters[k]].role
    return roles == Role.ATTACKING | Role.DEFENDING


@kernel
def _shot_fault(setup: Setup, game: Game, side: int, order: Order) -> int:
    if order.verb != Verb.ATTACK:
        return Fault.WRONG_STEP
    if game.fight.building != NOBODY:
        if order.target != game.fight.building:
            return Fault.BAD_TARGET
    elif not 0 <= order.target < setup.unit_count or not is_opponent(
        game, side, game.units[order.target]
    ):
        return Fault.BAD_TARGET
    for k in range(order.count):
        unit = game.units[order.units[k]]
        armed = overrun_halves(setup, unit, order.weapons[k]) > 0
        if not armed or not can_fire_in_round(setup, game, side, unit):
            return Fault.CANNOT_FIRE
    return Fault.NONE


@kernel
def _shoot(setup: Setup, frame: Frame, side: int, order: Order) -> bool:
    """Resolve one attack, and say whether it had any chance. A D destroys, as an X does."""
    game, halves, points = frame.game, 0, 0
    for k in range(order.count):
        unit, weapon = game.units[order.units[k]], order.weapons[k]
        halves += overrun_halves(setup, unit, weapon)
        points += overrun_damage(setup, unit, weapon)
        unit.fired_in_round = True
        discharge(frame, order.units[k], weapon)
    if game.fight.building != NOBODY:
        count(game, side, Event.BUILDING_ATTACKS)
        damage_building(setup, frame, order.target, points)
        return True
    target, die = game.units[order.target], roll(frame.dice)
    defense = overrun_defense(setup, game, target, target.role)
    odds = column(halves, defense)
    result = result_of(odds, die)
    note(frame, Note.ATTACK, order.target, target.hex, halves)
    note_roll(frame, defense, die, result)
    if result != Result.NO_EFFECT:
        destroy(setup, frame, order.target)
    return odds != Column.NONE


@kernel
def _has_target(game: Game) -> bool:
    building = game.fight.building
    return _is_contested(game) if building == NOBODY else game.units[building].stock > 0


@kernel
def _fire_round(setup: Setup, frame: Frame, side: int) -> bool:
    """One side's round. Returns whether it made any attack that had a chance."""
    game, mind, engaged = frame.game, frame.minds[side], False
    for k in range(game.fight.count):
        game.units[game.fight.fighters[k]].fired_in_round = False
    must_fire = _guns_can_harm(setup, game, side)
    while _has_target(game) and ask_order(setup, frame, mind, mind.decisions.overrun_fire):
        refuse(frame, side, units_fault(setup, frame, side, mind.order))
        refuse(frame, side, _shot_fault(setup, game, side, mind.order))
        engaged |= _shoot(setup, frame, side, mind.order)
    if must_fire and not engaged:
        refuse(frame, side, Fault.MUST_FIRE)
    return engaged


@kernel
def _join(frame: Frame, index: int, role: int) -> None:
    """Squads fight one by one, so a pack that they carry is dropped."""
    fight, unit = frame.game.fight, frame.game.units[index]
    fight.fighters[fight.count] = index
    fight.count += 1
    unit.role, unit.pace.on_road = role, False
    drop_pack(frame, index)
    if unit.pace.hazard != 0:
        roll_hazard(frame, index)


@kernel
def _gather(setup: Setup, frame: Frame, order: Order) -> int:
    """Those that entered together fight all enemies there. Returns the defending sides' bits."""
    game, defenders = frame.game, 0
    for k in range(order.count):
        squad = order.units[k]
        while squad != NOBODY:
            _join(frame, squad, Role.ATTACKING)
            squad = game.units[squad].next_squad
    other = game.first_here[game.fight.hex]
    while other != NOBODY:
        unit = game.units[other]
        if is_fighter(unit) and is_enemy(setup, game.side, unit.side):
            _join(frame, other, Role.DEFENDING)
            defenders |= 1 << unit.side
        other = unit.next_here
    return defenders


@kernel
def _settle(setup: Setup, frame: Frame) -> bool:
    """The survivors destroy packs that now lie alone. Returns whether the attackers won."""
    game, won = frame.game, False
    for k in range(game.fight.count):
        unit = game.units[game.fight.fighters[k]]
        if unit.role != Role.NONE:
            destroy_lone_packs(setup, frame, unit.side, game.fight.hex)
            won |= unit.role == Role.ATTACKING
    return won and not _is_contested(game)


@kernel
def overrun(setup: Setup, frame: Frame, order: Order) -> None:
    """The sides fire in turn, defender first, until one is gone or neither can do harm.

    Attackers that win then have two rounds at an enemy building in the hex.
    """
    game, fight = frame.game, frame.game.fight
    fight.hex, fight.building, fight.count = game.units[order.units[0]].hex, NOBODY, 0
    count(game, game.side, Event.OVERRUNS)
    note(frame, Note.OVERRUN, order.units[0], fight.hex, 1)
    defenders, engaged = _gather(setup, frame, order), True
    while engaged and _is_contested(game):
        engaged = False
        for side in range(setup.side_count):
            if defenders >> side & 1:
                engaged |= _fire_round(setup, frame, side)
        engaged |= _fire_round(setup, frame, game.side)
    if _settle(setup, frame):
        fight.building = enemy_building(setup, game, game.side, fight.hex)
    for _ in range(BUILDING_ROUNDS if fight.building != NOBODY else 0):
        _fire_round(setup, frame, game.side)
    for k in range(fight.count):
        game.units[fight.fighters[k]].role = Role.NONE
    note(frame, Note.OVERRUN, NOBODY, fight.hex, 0)
    fight.hex, fight.building = NOWHERE, NOBODY


@kernel
def again_fault(setup: Setup, game: Game, order: Order, pace: Pace) -> int:
    """Counters in an enemy building's hex may overrun it again for 1 MP."""
    at = game.units[order.units[0]].hex
    if at == NOWHERE or enemy_building(setup, game, game.side, at) == NOBODY:
        return Fault.NO_BUILDING
    for k in range(order.count):
        counter = order.units[k]
        if game.units[counter].leader != counter:
            return Fault.NOT_A_COUNTER
        if game.units[counter].hex != at:
            return Fault.NOT_TOGETHER
        read_pace(game, counter, pace)
        if pace.stopped or pace.points < 1:
            return Fault.TOO_FAR
    return Fault.NONE


@kernel
def pay_to_overrun_again(game: Game, order: Order) -> None:
    for k in range(order.count):
        squad = order.units[k]
        while squad != NOBODY:
            unit = game.units[squad]
            unit.pace.points -= 1
            unit.moved = unit.pace.started = True
            squad = unit.next_squad
