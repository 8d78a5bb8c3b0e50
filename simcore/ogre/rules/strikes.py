"""Rolls an attack whose strength is known: on a counter, on an Ogre or on a building."""

from simcore.constants.limits import NOBODY, NOWHERE
from simcore.core.dice import roll
from simcore.jit import kernel
from simcore.ogre.rules.cargo import riders_of
from simcore.ogre.rules.defense import bare_defense, part_defense, spillover_defense, target_defense
from simcore.ogre.rules.joins import join
from simcore.ogre.rules.journal import count, note, note_part, note_roll, note_stealth
from simcore.ogre.rules.losses import damage_building, destroy, lose_part, lose_treads, suffer
from simcore.ogre.rules.odds import HALVES, column, result_of, shifted
from simcore.ogre.rules.shots import SHOT_DOWN, count_shooters, discharge, mark_sprayed
from simcore.ogre.rules.water import is_submerged
from simcore.ogre.rules.weapons import attack_of, halves_on, overrun_damage, shelling_damage
from simcore.ogre.state.codes import Altitude, Category, Result, Role, Weapon
from simcore.ogre.state.events import Event
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.joins import Point
from simcore.ogre.state.log import Note
from simcore.ogre.state.setup import Setup


@kernel
def _read_die(setup: Setup, frame: SimState, counter: int, what: int) -> int:
    """Log one reading of the die, and return its result.

    Spillover is softened: an X counts as a D, and a D as nothing. Low altitude adds 1 to the die.
    """
    unit, blow = frame.game.units[counter], frame.blow
    spillover = blow.is_spillover
    if blow.is_suppression:
        defense = bare_defense(setup, frame.game, counter)
    elif spillover:
        defense = spillover_defense(setup, frame.game, counter)
    else:
        defense = target_defense(setup, frame.game, counter, 0)
    exposure = unit.altitude == Altitude.LOW
    result = result_of(column(blow.halves, defense), blow.die + exposure)
    result = max(Result.NO_EFFECT, result - spillover)
    note(frame, what, counter, unit.hex, blow.halves)
    note_roll(frame, defense, blow.die, result)
    note_stealth(frame, -exposure)
    return result


@kernel
def _strike_cargo(setup: Setup, frame: SimState, vehicle: Unit) -> None:
    """The vehicle's die is read again for its riders as one group, and for each other load."""
    game, riders = frame.game, riders_of(frame.game, vehicle)
    if riders != NOBODY:
        suffer(setup, frame, riders, _read_die(setup, frame, riders, Note.CARGO))
    cargo = vehicle.cargo
    while cargo != NOBODY:
        load, cargo = cargo, game.units[cargo].next_cargo
        if game.units[load].category != Category.INFANTRY:
            suffer(setup, frame, load, _read_die(setup, frame, load, Note.CARGO))


@kernel
def strike(setup: Setup, frame: SimState, counter: int, halves: int, what: int) -> None:
    """Roll one die against a counter and all that it carries. `what` is the note to log."""
    unit, blow = frame.game.units[counter], frame.blow
    blow.halves, blow.die, blow.is_suppression = halves, roll(frame.dice), what == Note.SUPPRESSED
    blow.is_spillover = what == Note.SPILLOVER or blow.is_suppression
    pack = unit.pack
    result = _read_die(setup, frame, counter, what)
    if unit.cargo != NOBODY:
        _strike_cargo(setup, frame, unit)
    harmless = Result.DISABLED if setup.kinds[unit.kind].ignores_d else Result.NO_EFFECT
    if what == Note.ATTACK and unit.role != Role.NONE and result > harmless:
        destroy(setup, frame, counter)  # in an overrun a D destroys, and each squad stands alone
    else:
        suffer(setup, frame, counter, result)
    if pack != NOBODY:
        suffer(setup, frame, pack, _read_die(setup, frame, pack, Note.CARGO))


@kernel
def stealth_against(setup: Setup, game: Game, order: Order) -> int:
    """Infantry in an overrun sees through stealth."""
    unseen = game.fight.hex == NOWHERE
    for k in range(order.count):
        unseen |= game.units[order.units[k]].category != Category.INFANTRY
    return setup.kinds[game.units[order.target].kind].stealth if unseen else 0


@kernel
def ogre_result(part: int, halves: int, defense: int, die: int) -> int:
    """Only an X harms an Ogre. For treads, `defense` is the roll that hits."""
    if part == Weapon.TREADS:
        return Result.DESTROYED if die >= defense and halves >= HALVES else Result.NO_EFFECT
    return result_of(column(halves, defense), die)


@kernel
def strike_ogre(setup: Setup, frame: SimState, order: Order, halves: int) -> None:
    """A hit on the treads takes as many as the attack's strength, rounded down."""
    game, ogre, part = frame.game, order.target, order.part
    defense, die = part_defense(setup, game, ogre, part), roll(frame.dice)
    stealth = stealth_against(setup, game, order)
    result = ogre_result(part, halves, defense, shifted(die, stealth))
    event = Event.TREAD_ATTACKS if part == Weapon.TREADS else Event.WEAPON_ATTACKS
    side = game.units[order.units[0]].side
    count(game, side, Event.CRITICAL_ATTACKS if part == Weapon.CORE else event)
    note(frame, Note.ATTACK, ogre, game.units[ogre].hex, halves)
    note_roll(frame, defense, die, result)
    note_part(frame, part)
    note_stealth(frame, stealth)
    if result == Result.DESTROYED and part == Weapon.TREADS:
        lose_treads(setup, frame, ogre, halves // HALVES)
    elif result == Result.DESTROYED and part == Weapon.CORE:
        count(game, side, Event.CRITICAL_HITS)
        frame.blow.halves = halves
        join(setup, frame, Point.CORE_HIT, ogre)
    elif result == Result.DESTROYED:
        lose_part(setup, frame, ogre, part)


@kernel
def _has_sapper(setup: Setup, game: Game, order: Order, at: int) -> bool:
    for k in range(order.count):
        unit = game.units[order.units[k]]
        if unit.hex == at and setup.kinds[unit.kind].engineers > 0:
            return True
    return False


@kernel
def building_damage(setup: Setup, game: Game, order: Order) -> int:
    """Engineers do double damage, and so does all that fires with them from their hex."""
    points, at = 0, game.units[order.target].hex
    for k in range(order.count):
        unit, weapon = game.units[order.units[k]], order.weapons[k]
        if weapon >= SHOT_DOWN:
            continue
        if game.fight.hex == NOWHERE:
            shot = shelling_damage(setup, game, attack_of(setup, unit, weapon), at)
        else:
            shot = overrun_damage(setup, unit, weapon)
        points += 2 * shot if _has_sapper(setup, game, order, unit.hex) else shot
    return points


@kernel
def open_fire(setup: Setup, frame: SimState, order: Order) -> int:
    """Fire the weapons of an attack. Returns its strength in halves, or the SP that it does."""
    game, halves = frame.game, 0
    target, side = game.units[order.target], game.units[order.units[0]].side
    if target.category == Category.BUILDING:
        count(game, side, Event.BUILDING_ATTACKS)
        halves = building_damage(setup, game, order)
    for k in range(order.count if target.category != Category.BUILDING else 0):
        if order.weapons[k] < SHOT_DOWN:
            halves += halves_on(setup, game, order.units[k], order.weapons[k], target)
    discharge(setup, frame, order)
    count_shooters(setup, game, order)
    if setup.rules.has_batteries:
        mark_sprayed(setup, game, order)
    if is_submerged(setup, game, target):
        count(game, side, Event.ATTACKS_ON_SUBMERGED)
    if target.category == Category.AIRCRAFT:
        count(game, side, Event.ANTI_AIR_ATTACKS)
    elif game.ground.trench[target.hex] + game.ground.revetment[target.hex] > 0:
        count(game, side, Event.ATTACKS_ON_WORKS)
    return halves


@kernel
def land_attack(setup: Setup, frame: SimState, order: Order, strength: int) -> None:
    """Apply what `open_fire` returned to the order's target."""
    category = frame.game.units[order.target].category
    if category == Category.BUILDING:
        damage_building(setup, frame, order.target, strength)
    elif category == Category.OGRE:
        strike_ogre(setup, frame, order, strength)
    else:
        strike(setup, frame, order.target, strength, Note.ATTACK)
