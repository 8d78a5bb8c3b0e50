"""Who can ram whom, what the collision does to both, and the RAM order.

Under the ramming rules, that order is a move into an enemy's hex, or 1 MP spent in it.
"""

from simcore.constants.codes import Status
from simcore.constants.limits import MAX_PATH, MAX_UNITS, NOBODY, NOWHERE
from simcore.core.dice import roll
from simcore.jit import kernel
from simcore.ogre.rules.fire import is_enemy_target, is_target, roll_attack
from simcore.ogre.rules.groups import is_counter
from simcore.ogre.rules.hooks import run_hooks
from simcore.ogre.rules.journal import count_event, note, note_roll, roll_dice
from simcore.ogre.rules.kills import swap_striker
from simcore.ogre.rules.losses import apply_result, damage_building, destroy_with_cargo, lose_treads
from simcore.ogre.rules.movement import move_along_path, pay_to_stay, roll_hazard
from simcore.ogre.rules.odds import HALVES, target_defense
from simcore.ogre.rules.packs import destroy_lone_packs
from simcore.ogre.rules.paths import crossing_between, is_mobile, mode_of, take_step, walk_path
from simcore.ogre.rules.riding import force_riders_off, riders_of
from simcore.ogre.rules.stacks import has_room, is_enemy, load_of
from simcore.ogre.rules.water import can_meet, is_swimming_or_submerged
from simcore.ogre.rules.weapons import has_gun_breakdown
from simcore.ogre.state.codes import Category, Disabled, Result, Step, Weapon
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Pace, Unit
from simcore.ogre.state.hooks import Hook
from simcore.ogre.state.kinds import Kind
from simcore.ogre.state.log import Note
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import Order, SimState

RAMS_A_TURN = 2  # a ram on an Ogre counts as both
BUILDING_TREAD_COST = 5  # treads
_OGRE_TREAD_COST, _BIGGER_OGRE_TREAD_COST = 3, 5
RAMS_TO_WRECK = 3  # on buildings, for a tank


@kernel
def is_heavy(kind: Kind) -> bool:
    """Whether a kind is an Ogre or a superheavy, which survives its rams and crushes infantry."""
    return kind.ram.dice > 0


@kernel
def _rams_needed(game: Game, victim: Unit) -> int:
    """How many of a turn's rams one on this victim uses.

    Each overrun of a building allows a ram on it, however many the turn has seen.
    """
    if victim.category == Category.BUILDING and game.fight.building != NOBODY:
        return 0
    return RAMS_A_TURN if victim.category == Category.OGRE else 1


@kernel
def _is_stopped_by_infantry(setup: Setup, game: Game, unit: Unit, at: int) -> bool:
    """Whether enemy squads keep a heavy unit out of a hex.

    Under `infantry_stops_ogres` it takes an antipersonnel gun to drive in among enemy squads.
    """
    if not setup.rules.infantry_stops_ogres or at == unit.hex:
        return False
    if not is_heavy(setup.kinds[unit.kind]) or unit.armament.parts[Weapon.ANTIPERSONNEL] > 0:
        return False
    other = game.first_here[at]
    while other != NOBODY:
        squad = game.units[other]
        is_on_foot = squad.category == Category.INFANTRY and squad.carrier == NOBODY
        if is_on_foot and is_enemy(setup, unit.side, squad.side):
            return True
        other = squad.next_here
    return False


@kernel
def can_ram(setup: Setup, game: Game, unit: Unit, victim: Unit) -> bool:
    """Whether a unit may ram a victim, whatever the way there.

    Driving over infantry counts as a ram here, but has no limit.
    """
    kind, category = setup.kinds[unit.kind], victim.category
    if not setup.sides[unit.side].may_ram:
        return False
    if not is_mobile(setup, unit) or unit.disabled != Disabled.NO or category >= Category.PACK:
        return False
    if game.step == Step.SECOND_MOVE and unit.fired and unit.side == game.side:
        return False
    if _is_stopped_by_infantry(setup, game, unit, victim.hex):
        return False
    if category == Category.INFANTRY:
        return is_heavy(kind) and can_meet(setup, game, unit, victim)
    needed = _rams_needed(game, victim)
    if not can_meet(setup, game, unit, victim) or unit.rams + needed > RAMS_A_TURN:
        return False
    if category == Category.BUILDING:
        return kind.ram.building_dice > 0
    if category == Category.OGRE:
        return is_heavy(kind) or kind.ram.treads > 0
    return is_heavy(kind) or (kind.ram.vehicles and category == Category.VEHICLE)


@kernel
def ram_tread_cost(setup: Setup, unit: Unit, victim: Unit) -> int:
    """The treads that an Ogre loses by ramming."""
    kind = setup.kinds[victim.kind]
    if victim.category == Category.OGRE:
        return (
            _BIGGER_OGRE_TREAD_COST if kind.size > setup.kinds[unit.kind].size else _OGRE_TREAD_COST
        )
    if victim.category == Category.BUILDING:
        return BUILDING_TREAD_COST
    return kind.defense if kind.is_post else kind.ram.tread_cost


@kernel
def is_helpless(setup: Setup, unit: Unit) -> bool:
    """Whether a heavy unit's ram destroys this vehicle with no roll."""
    helpless = unit.disabled != Disabled.NO or not is_mobile(setup, unit)
    return helpless or setup.kinds[unit.kind].is_post


@kernel
def _ram_vehicle(setup: Setup, sim: SimState, index: int) -> None:
    """Roll for a vehicle that a heavy unit rams.

    On 1-3 a vehicle is disabled and its riders lose a squad and get off; on 4-6 all die.
    """
    victim = sim.game.units[index]
    if is_heavy(setup.kinds[victim.kind]) and not is_helpless(setup, victim):
        halves = HALVES * target_defense(setup, sim.game, index, 0)
        roll_attack(setup, sim, index, halves, Note.RAM_ATTACK)
        return
    doomed = is_helpless(setup, victim)
    riders = riders_of(sim.game, victim)
    die = 0
    if not doomed or victim.cargo != NOBODY:
        die = roll(sim.dice)
        note(sim, Note.RAM_ROLL, index, victim.hex, 0)
        note_roll(sim, 0, die, Result.DESTROYED if doomed or die > 3 else Result.DISABLED)
    if die > 3:
        destroy_with_cargo(setup, sim, index)
        return
    if riders != NOBODY:
        apply_result(setup, sim, riders, Result.DISABLED)
        force_riders_off(setup, sim, victim)
    apply_result(setup, sim, index, Result.DESTROYED if doomed else Result.DISABLED)


@kernel
def _damage_victim(setup: Setup, sim: SimState, rammer: int, index: int) -> None:
    game = sim.game
    unit, victim = game.units[rammer], game.units[index]
    kind = setup.kinds[unit.kind]
    riders = riders_of(game, unit)
    dice = kind.ram.dice if victim.category == Category.OGRE else 0
    if victim.category == Category.BUILDING:
        dice = kind.ram.building_dice
    total = roll_dice(sim, dice)
    note(sim, Note.RAM, rammer, index, victim.hex)
    if victim.category == Category.BUILDING:
        damage_building(setup, sim, index, total)
    elif victim.category == Category.OGRE:
        lose_treads(setup, sim, index, total + kind.ram.treads)
    elif is_heavy(kind):
        _ram_vehicle(setup, sim, index)
    else:
        strength = 2 * kind.attack + (0 if riders == NOBODY else game.units[riders].squads)
        roll_attack(setup, sim, index, HALVES * strength, Note.RAM_ATTACK)


@kernel
def collide(setup: Setup, sim: SimState, rammer: int, index: int) -> None:
    """Apply a ram to the victim and to the rammer.

    An Ogre pays in treads, and a superheavy takes a 1-1 attack. Lighter rammers die, but a tracked
    one survives two rams on buildings.
    """
    game = sim.game
    unit, victim = game.units[rammer], game.units[index]
    kind = setup.kinds[unit.kind]
    tread_cost = ram_tread_cost(setup, unit, victim)
    count_event(game, unit.side, Event.RAMS)
    run_hooks(setup, sim, Hook.RAM, rammer * MAX_UNITS + index)
    unit.rams += _rams_needed(game, victim)
    unit.wear += victim.category == Category.BUILDING and not is_heavy(kind)
    unit.pace.stopped |= victim.category == Category.OGRE and unit.side == game.side
    _damage_victim(setup, sim, rammer, index)
    striker = swap_striker(game, victim.side)
    if unit.category == Category.OGRE:
        lose_treads(setup, sim, rammer, tread_cost)
    elif is_heavy(kind):
        halves = HALVES * target_defense(setup, game, rammer, 0)
        roll_attack(setup, sim, rammer, halves, Note.RAM_ATTACK)
    elif victim.category != Category.BUILDING or kind.is_hover or unit.wear >= RAMS_TO_WRECK:
        destroy_with_cargo(setup, sim, rammer)
    game.striker = striker


@kernel
def can_crush(setup: Setup, game: Game, unit: Unit, at: int) -> bool:
    """Whether a unit can crush infantry: it needs a working antipersonnel gun, but fires none."""
    has_gun = unit.armament.parts[Weapon.ANTIPERSONNEL] > 0 and not has_gun_breakdown(unit)
    return has_gun and not is_swimming_or_submerged(setup, game, unit, at)


@kernel
def crush(setup: Setup, sim: SimState, rammer: int, group: int) -> None:
    """Drive over a group. If the rammer can crush, one squad dies with no roll."""
    unit = sim.game.units[rammer]
    kills = can_crush(setup, sim.game, unit, unit.hex)
    note(sim, Note.CRUSH, rammer, group, kills)
    if kills:
        count_event(sim.game, unit.side, Event.SQUADS_CRUSHED)
        apply_result(setup, sim, group, Result.DISABLED)


@kernel
def _bounces(setup: Setup, game: Game, order: Order) -> bool:
    """Whether the rammer stops in the hex that it came from, as a heavy unit does after an Ogre."""
    heavy = is_heavy(setup.kinds[game.units[order.units[0]].kind])
    return heavy and order.steps > 0 and game.units[order.target].category == Category.OGRE


@kernel
def _room_fault(setup: Setup, game: Game, order: Order) -> int:
    counter, victim = order.units[0], game.units[order.target]
    unit, end = game.units[counter], victim.hex
    kind = setup.kinds[unit.kind]
    if _bounces(setup, game, order):
        end = order.path[order.steps - 2] if order.steps > 1 else unit.hex
        if end == NOWHERE:
            return Fault.CANNOT_RAM
    dies = not is_heavy(kind) and (victim.category != Category.BUILDING or kind.is_hover)
    fits = end == unit.hex or has_room(setup, game, unit.side, end, load_of(setup, game, counter))
    return Fault.NONE if fits or dies else Fault.OVERSTACKED


@kernel
def ram_fault(setup: Setup, game: Game, order: Order, pace: Pace) -> int:
    """The fault of a RAM order."""
    counter = order.units[0]
    if not setup.rules.ramming:
        return Fault.NOT_IN_PLAY
    if not setup.sides[game.side].may_ram:
        return Fault.MAY_NOT_RAM
    if not 0 <= order.steps <= MAX_PATH or order.leaves:
        return Fault.BAD_COUNT
    if not is_counter(game, counter):
        return Fault.NOT_A_COUNTER
    if not is_enemy_target(setup, game, game.side, order.target):
        return Fault.BAD_TARGET
    unit, victim = game.units[counter], game.units[order.target]
    if victim.hex != (order.path[order.steps - 1] if order.steps > 0 else unit.hex):
        return Fault.BAD_TARGET
    if not can_ram(setup, game, unit, victim):
        return Fault.CANNOT_RAM
    fault = walk_path(setup, game, counter, order, pace)
    if fault == Fault.NONE and order.steps == 0 and pace.points < 1:
        return Fault.TOO_FAR
    return fault if fault != Fault.NONE else _room_fault(setup, game, order)


@kernel
def enemy_group_in(setup: Setup, game: Game, side: int, at: int) -> int:
    """The leader of an enemy group on foot in a hex, or NOBODY."""
    other = game.first_here[at]
    while other != NOBODY:
        if game.units[other].category == Category.INFANTRY:
            if is_enemy_target(setup, game, side, other):
                return other
        other = game.units[other].next_here
    return NOBODY


@kernel
def _pay_for_last_hex(setup: Setup, game: Game, order: Order) -> bool:
    """Pay for the hex that a rammer bounces from, and return whether it could.

    A mine on the way may have left it too slow.
    """
    unit, victim = game.units[order.units[0]], game.units[order.target]
    rules = setup.modes[mode_of(setup, game, order.units[0])].step
    fault = take_step(unit.pace, rules[crossing_between(setup, game, unit.hex, victim.hex)], True)
    unit.pace.hazard = 0
    unit.moved = True
    return fault == Fault.NONE


@kernel
def _close_in(setup: Setup, sim: SimState, order: Order) -> bool:
    """Make the move. Returns whether the rammer got there, and can still ram."""
    game, counter = sim.game, order.units[0]
    unit = game.units[counter]
    if order.steps == 0:
        pay_to_stay(sim, order)
        run_hooks(setup, sim, Hook.BEFORE_MOVE, 0)
        return True
    bounces = _bounces(setup, game, order)
    order.steps -= bounces
    steps = order.steps
    move_along_path(setup, sim, order)
    if unit.pace.hazard != 0:
        roll_hazard(sim, counter)
    fit = unit.status == Status.ON_MAP and unit.disabled == Disabled.NO
    return fit and order.steps == steps and (not bounces or _pay_for_last_hex(setup, game, order))


@kernel
def _drive_over(setup: Setup, sim: SimState, counter: int, group: int) -> bool:
    """Crush a squad, and return whether the rammer lives to ram.

    A mine that only stops it saves nobody in the hex.
    """
    unit = sim.game.units[counter]
    run_hooks(setup, sim, Hook.BEFORE_CRUSH, group)
    if unit.status == Status.ON_MAP:
        crush(setup, sim, counter, group)
    return unit.status == Status.ON_MAP


@kernel
def resolve_ram(setup: Setup, sim: SimState, order: Order) -> None:
    """Carry out a RAM order.

    A heavy unit that enters a hex crushes a squad there, whatever it came to ram.
    """
    game = sim.game
    counter = order.units[0]
    enters = order.steps > 0
    unit, at = game.units[counter], game.units[order.target].hex
    if not _close_in(setup, sim, order):
        return
    victim = order.target  # it may have been a dummy, or have gone down with a mined bridge
    victim = victim if victim != NOBODY and is_target(game, victim) else NOBODY
    on_foot = victim != NOBODY and game.units[victim].category == Category.INFANTRY
    if on_foot or (enters and unit.hex == at and is_heavy(setup.kinds[unit.kind])):
        group = victim if on_foot else enemy_group_in(setup, game, unit.side, at)
        if group != NOBODY and not _drive_over(setup, sim, counter, group):
            victim = NOBODY
    if victim != NOBODY and not on_foot:
        collide(setup, sim, counter, victim)
    if unit.hex == at:
        destroy_lone_packs(setup, sim, unit.side, at)
