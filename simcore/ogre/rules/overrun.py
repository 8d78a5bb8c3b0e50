"""Overruns: the rounds of fire and the rams that follow a move into an enemy's hex."""

from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.rules.decisions import ask_order, refuse
from simcore.ogre.rules.fire import apply_attack, fire_weapons
from simcore.ogre.rules.groups import drop_pack, is_counter, is_fighter
from simcore.ogre.rules.hooks import run_hooks, uses
from simcore.ogre.rules.journal import count_event, note
from simcore.ogre.rules.kills import swap_striker
from simcore.ogre.rules.movement import roll_hazard
from simcore.ogre.rules.odds import HALVES, odds_column, target_defense
from simcore.ogre.rules.orders import units_fault
from simcore.ogre.rules.packs import destroy_lone_packs
from simcore.ogre.rules.paths import read_pace
from simcore.ogre.rules.ramming import can_ram, collide
from simcore.ogre.rules.riding import force_riders_off, riders_of
from simcore.ogre.rules.shots import after_firing, shots_fault
from simcore.ogre.rules.stacks import enemy_building, is_enemy
from simcore.ogre.rules.water import can_meet, meets_enemy
from simcore.ogre.rules.weapons import (
    can_fire_in_round,
    can_use_weapons,
    halves_on,
    part_count,
    ready_weapons,
    shots_left,
)
from simcore.ogre.state.codes import WEAPONS, Category, Column, Role, Sight, Verb, Weapon
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Pace, Unit
from simcore.ogre.state.hooks import AddOn, Hook
from simcore.ogre.state.log import Note
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import Order, SimState

ROUNDS_ENDURED = 2


@kernel
def is_opponent(game: Game, side: int, unit: Unit) -> bool:
    """Whether a side may fire at this unit in the overrun. Cargo is hit through its craft."""
    role = Role.DEFENDING if side == game.side else Role.ATTACKING
    return unit.role == role and unit.carrier == NOBODY


@kernel
def is_contested(game: Game) -> bool:
    """Whether both attackers and defenders are still in the overrun."""
    roles = 0
    for k in range(game.fight.count):
        roles |= game.units[game.fight.fighters[k]].role
    return roles == Role.ATTACKING | Role.DEFENDING


@kernel
def is_round_target(setup: Setup, game: Game, side: int, target: int) -> bool:
    """Whether any number names a unit that a side may attack in this round."""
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
    return odds_column(halves, target_defense(setup, game, target, part)) != Column.NONE


@kernel
def _guns_on(setup: Setup, game: Game, shooter: int, target: Unit) -> int:
    unit = game.units[shooter]
    if not setup.kinds[unit.kind].is_multi_weapon:
        return halves_on(setup, game, shooter, Weapon.GUN, target)
    halves = 0
    for weapon in range(Weapon.EXTERNAL):
        halves += shots_left(setup, unit, weapon) * halves_on(setup, game, shooter, weapon, target)
    return halves


@kernel
def _guns_can_harm(setup: Setup, game: Game, side: int, target: int) -> bool:
    """Whether a side could harm one enemy without using a missile."""
    fight = game.fight
    unit = game.units[target]
    pooled = 0
    alone = 0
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
    """Whether a side's guns can harm an enemy, so that it may not pass in this round."""
    for k in range(game.fight.count):
        target = game.fight.fighters[k]
        if is_opponent(game, side, game.units[target]):
            if _guns_can_harm(setup, game, side, target):
                return True
    return False


@kernel
def can_ram_in_round(setup: Setup, game: Game, unit: Unit, victim: Unit) -> bool:
    """Whether a unit may ram a victim at the end of this round.

    Once in the fight, an Ogre may ram anything but infantry, and a vehicle an Ogre. Either may then
    ram a building.
    """
    is_fighting = unit.role != Role.NONE and unit.carrier == NOBODY
    if not game.fight.may_ram or unit.has_rammed or not is_fighting:
        return False
    allowed = unit.category == Category.OGRE or victim.category != Category.VEHICLE
    return allowed and victim.category != Category.INFANTRY and can_ram(setup, game, unit, victim)


@kernel
def _round_fault(setup: Setup, game: Game, side: int, order: Order) -> int:
    """The fault of an order in a round.

    Rams come last: a side that has rammed fires no more in that round.
    """
    if order.verb != Verb.RAM and (order.verb != Verb.ATTACK or game.fight.rammed):
        return Fault.WRONG_STEP
    if not is_round_target(setup, game, side, order.target):
        return Fault.BAD_TARGET
    if order.verb == Verb.ATTACK:
        return shots_fault(setup, game, order)
    if not setup.sides[side].may_ram:
        return Fault.MAY_NOT_RAM
    able = can_ram_in_round(setup, game, game.units[order.units[0]], game.units[order.target])
    return Fault.NONE if able else Fault.CANNOT_RAM


@kernel
def _shoot(setup: Setup, sim: SimState, order: Order) -> bool:
    """Resolve one attack, and say whether it had any chance."""
    strength = fire_weapons(setup, sim, order)
    engaged = has_chance(setup, sim.game, order.target, order.part, strength)
    apply_attack(setup, sim, order, strength)
    after_firing(setup, sim, order)
    return engaged


@kernel
def _has_target(setup: Setup, game: Game) -> bool:
    """Whether the fight goes on. A laser that has been silenced is taken out of it here."""
    fight = game.fight
    if uses(setup, AddOn.LASERS):
        for k in range(fight.count):
            unit = game.units[fight.fighters[k]]
            if unit.category == Category.BUILDING and unit.role != Role.NONE:
                if not can_use_weapons(setup, game, unit):
                    unit.role = Role.NONE
    return is_contested(game) if fight.building == NOBODY else game.units[fight.building].stock > 0


@kernel
def _can_answer(setup: Setup, game: Game, ogre: int) -> bool:
    """Whether an Ogre has a weapon for its next round that can be used on anything present."""
    unit, fight = game.units[ogre], game.fight
    if not can_use_weapons(setup, game, unit):
        return False
    for k in range(fight.count):
        enemy = game.units[fight.fighters[k]]
        if not is_opponent(game, unit.side, enemy):
            continue
        for weapon in range(Weapon.MAIN, WEAPONS):
            if shots_left(setup, unit, weapon) * halves_on(setup, game, ogre, weapon, enemy) > 0:
                return True
    return False


@kernel
def _start_round(setup: Setup, sim: SimState, side: int) -> None:
    """Ready every weapon, and count the round to come for an Ogre that cannot answer."""
    game = sim.game
    note(sim, Note.ROUND, NOBODY, side, 0)
    game.fight.rammed = False
    for k in range(game.fight.count):
        unit = game.units[game.fight.fighters[k]]
        unit.fired_in_round = False
        unit.antipersonnel_attackers = 0
        if setup.kinds[unit.kind].is_multi_weapon:
            ready_weapons(unit)
    if not setup.rules.has_multi_weapon_units:
        return
    for k in range(game.fight.count):
        unit = game.units[game.fight.fighters[k]]
        if unit.category == Category.OGRE and is_opponent(game, side, unit):
            unit.helpless_rounds += not _can_answer(setup, game, game.fight.fighters[k])


@kernel
def _withdraw(setup: Setup, sim: SimState) -> None:
    """Take each Ogre that has endured two rounds unarmed out of the fight. It stays in the hex."""
    game = sim.game
    if not setup.rules.has_multi_weapon_units:
        return
    for k in range(game.fight.count):
        unit = game.units[game.fight.fighters[k]]
        if unit.role != Role.NONE and unit.helpless_rounds >= ROUNDS_ENDURED:
            unit.role = Role.NONE
            count_event(game, unit.side, Event.OGRE_WITHDRAWALS)
            note(sim, Note.WITHDRAWN, game.fight.fighters[k], unit.hex, 0)


@kernel
def _is_present(game: Game, side: int) -> bool:
    """Whether a side is still in the fight. One of several defenders may be out first."""
    for k in range(game.fight.count):
        unit = game.units[game.fight.fighters[k]]
        if unit.side == side and unit.role != Role.NONE:
            return True
    return False


@kernel
def _open_round(setup: Setup, sim: SimState, side: int) -> bool:
    """Start a round, and return whether a squad has already had its shot by planting a mine."""
    events = sim.game.sides[side].events
    planted = events[Event.ANTI_OGRE_MINES]
    _start_round(setup, sim, side)
    run_hooks(setup, sim, Hook.ROUND_START, side)
    return events[Event.ANTI_OGRE_MINES] > planted


@kernel
def fire_round(setup: Setup, sim: SimState, side: int) -> bool:
    """Play one side's round, and return whether it rammed or made an attack with a chance."""
    game, mind = sim.game, sim.minds[side]
    if not _has_target(setup, game) or not _is_present(game, side):
        return False
    striker = swap_striker(game, side)
    engaged = _open_round(setup, sim, side)
    obliged = must_fire(setup, game, side)
    order = mind.order
    while _has_target(setup, game) and ask_order(setup, sim, mind, mind.decisions.overrun_fire):
        refuse(sim, side, units_fault(setup, sim, side, order))
        refuse(sim, side, _round_fault(setup, game, side, order))
        if order.verb == Verb.RAM:
            game.units[order.units[0]].has_rammed = engaged = game.fight.rammed = True
            collide(setup, sim, order.units[0], order.target)
        else:
            engaged |= _shoot(setup, sim, order)
    if obliged and not engaged:
        refuse(sim, side, Fault.MUST_FIRE)
    _withdraw(setup, sim)
    game.striker = striker
    return engaged


BUILDING_ROUNDS = 2


@kernel
def _enter_fight(sim: SimState, index: int, role: int) -> None:
    """Add one unit to the overrun.

    Squads fight one by one, so a pack that they carry is dropped.
    """
    fight, unit = sim.game.fight, sim.game.units[index]
    fight.fighters[fight.count] = index
    fight.count += 1
    unit.role = role
    unit.pace.on_road = False
    unit.has_rammed = False
    unit.helpless_rounds = 0
    drop_pack(sim, index)
    if unit.pace.hazard != 0:
        roll_hazard(sim, index)


@kernel
def _enter_with_riders(setup: Setup, sim: SimState, index: int, role: int) -> None:
    """Add a unit and its riders to the overrun.

    Riders get off, and fight on foot. Those in a landing craft fire from it.
    """
    unit = sim.game.units[index]
    _enter_fight(sim, index, role)
    if setup.kinds[unit.kind].ferries > 0:
        cargo = unit.cargo
        while cargo != NOBODY:
            if is_fighter(sim.game.units[cargo]):
                _enter_fight(sim, cargo, role)
            cargo = sim.game.units[cargo].next_cargo
        return
    squad = riders_of(sim.game, unit)
    force_riders_off(setup, sim, unit)
    while squad != NOBODY:
        _enter_fight(sim, squad, role)
        squad = sim.game.units[squad].next_squad


@kernel
def defends_overrun(setup: Setup, game: Game, order: Order, enemy: Unit) -> bool:
    """Whether an enemy unit in the hex must fight the units of an order.

    A laser that can still fire defends itself, unless it has only its pulses.
    """
    sight = setup.kinds[enemy.kind].sight
    laser = sight != Sight.ANY and sight != Sight.PULSE and can_use_weapons(setup, game, enemy)
    if enemy.carrier != NOBODY or enemy.role != Role.NONE or not (is_fighter(enemy) or laser):
        return False
    for k in range(order.count):
        if can_meet(setup, game, game.units[order.units[k]], enemy):
            return True
    return False


@kernel
def _gather_fighters(setup: Setup, sim: SimState, order: Order) -> int:
    """Add the movers and all their enemies in the hex. Returns the defending sides' bits."""
    game = sim.game
    defenders = 0
    found = 0
    for k in range(order.count):
        squad = order.units[k]
        while squad != NOBODY:
            _enter_with_riders(setup, sim, squad, Role.ATTACKING)
            squad = game.units[squad].next_squad
    other = game.first_here[game.fight.hex]
    while other != NOBODY:
        unit = game.units[other]
        if is_enemy(setup, game.side, unit.side) and defends_overrun(setup, game, order, unit):
            sim.scratch_list[found] = other
            found += 1
            defenders |= 1 << unit.side
        other = unit.next_here
    for k in range(found):
        _enter_with_riders(setup, sim, sim.scratch_list[k], Role.DEFENDING)
    return defenders


@kernel
def _clear_packs_and_check_win(setup: Setup, sim: SimState) -> bool:
    """Destroy the packs that now lie alone, and return whether the attackers won."""
    game, won = sim.game, False
    for k in range(game.fight.count):
        unit = game.units[game.fight.fighters[k]]
        if unit.role != Role.NONE:
            destroy_lone_packs(setup, sim, unit.side, game.fight.hex)
            won |= unit.role == Role.ATTACKING
    return won and not is_contested(game)


@kernel
def resolve_overrun(setup: Setup, sim: SimState, order: Order) -> None:
    """Fight an overrun to its end.

    The sides fire in turn, defender first, until one is gone or neither can do harm. Attackers that
    win then have two rounds at an enemy building in the hex. A side may ram after its first round
    against units, and after its last against the building.
    """
    game, fight = sim.game, sim.game.fight
    fight.hex = game.units[order.units[0]].hex
    fight.building = NOBODY
    fight.count = 0
    count_event(game, game.side, Event.OVERRUNS)
    note(sim, Note.OVERRUN, order.units[0], fight.hex, 0)
    defenders = _gather_fighters(setup, sim, order)
    engaged = True
    fight.may_ram = True
    while engaged and is_contested(game):
        engaged = False
        for seat in range(1, setup.side_count):
            side = (game.side + seat) % setup.side_count
            if defenders >> side & 1:
                engaged |= fire_round(setup, sim, side)
        engaged |= fire_round(setup, sim, game.side)
        fight.may_ram = False
    if _clear_packs_and_check_win(setup, sim):
        fight.building = enemy_building(setup, game, game.side, fight.hex)
        for k in range(fight.count):
            game.units[fight.fighters[k]].has_rammed = False
    if fight.building != NOBODY:
        for rounds_left in range(BUILDING_ROUNDS, 0, -1):
            fight.may_ram = rounds_left == 1
            fire_round(setup, sim, game.side)
    for k in range(fight.count):
        unit = game.units[fight.fighters[k]]
        unit.role = Role.NONE
        unit.antipersonnel_attackers = 0
        ready_weapons(unit)
    note(sim, Note.OVERRUN_OVER, NOBODY, fight.hex, 0)
    fight.hex = NOWHERE
    fight.building = NOBODY


@kernel
def overrun_again_fault(setup: Setup, game: Game, order: Order, pace: Pace) -> int:
    """The fault of an order to overrun in the counters' own hex.

    For 1 MP, counters may overrun a building in their own hex again and again. Any other enemy
    there they may overrun only as the start of their move.
    """
    at = game.units[order.units[0]].hex
    if setup.rules.ramming:
        return Fault.NOT_IN_PLAY
    if not setup.sides[game.side].may_overrun:
        return Fault.MAY_NOT_OVERRUN
    for k in range(order.count):
        counter = order.units[k]
        if at == NOWHERE or not meets_enemy(setup, game, game.units[counter], at):
            return Fault.NOTHING_TO_OVERRUN
        if not is_counter(game, counter):
            return Fault.NOT_A_COUNTER
        if game.units[counter].hex != at:
            return Fault.NOT_TOGETHER
        read_pace(game, counter, pace)
        if pace.started and enemy_building(setup, game, game.side, at) == NOBODY:
            return Fault.NOTHING_TO_OVERRUN
        if pace.stopped or pace.points < 1:
            return Fault.TOO_FAR
    return Fault.NONE
