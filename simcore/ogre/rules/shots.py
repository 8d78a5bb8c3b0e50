"""The weapons in one attack: whether they may fire together, and what firing spends."""

from simcore.constants.limits import GROUP, NOBODY, NOWHERE
from simcore.jit import kernel, pointer
from simcore.ogre.rules.journal import count_event, note, note_part, note_roll
from simcore.ogre.rules.losses import check_ogre_destroyed
from simcore.ogre.rules.odds import HALVES
from simcore.ogre.rules.sight import sees
from simcore.ogre.rules.water import is_open_water, is_submerged
from simcore.ogre.rules.weapons import (
    attack_of,
    can_fire,
    can_fire_in_round,
    halves_on,
    high_ground_bonus,
    overrun_halves,
    part_count,
    range_of,
    shots_left,
)
from simcore.ogre.state.codes import WEAPONS, Category, Sight, Water, Weapon
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.log import Note
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import Order, SimState

SHOT_DOWN = 64  # an add-on sets this bit on a weapon in an order whose missile never arrives


@pointer
def call_sight(address: int, setup: Setup, game: Game, order: Order) -> int:
    """The `Fault` of an attack under the line of sight rules."""
    raise NotImplementedError


@kernel
def sight_fault(setup: Setup, game: Game, order: Order) -> int:
    """The fault of an attack under the line of sight rules, if they apply to it."""
    if setup.rules.sight_check == 0 or game.fight.hex != NOWHERE:
        return Fault.NONE
    return call_sight(setup.rules.sight_check, setup, game, order)


@kernel
def part_fault(setup: Setup, unit: Unit, part: int) -> int:
    """The fault in the part that an attack names.

    An attack on an Ogre names one weapon or the treads; or its core, for a critical hit.
    """
    if unit.category != Category.OGRE:
        return Fault.NONE if part == 0 else Fault.BAD_PART
    if part == Weapon.CORE:
        return Fault.NONE if setup.kinds[unit.kind].core_defense > 0 else Fault.NOT_IN_PLAY
    has_it = Weapon.MAIN <= part <= Weapon.TREADS and part_count(unit, part) > 0
    return Fault.NONE if has_it else Fault.BAD_PART


@kernel
def times_named(order: Order, shot: int) -> int:
    """How many of that unit's weapons of that type the order has named, up to this one."""
    named = 1
    for k in range(shot):
        named += order.units[k] == order.units[shot] and order.weapons[k] == order.weapons[shot]
    return named


@kernel
def weapon_fault(setup: Setup, game: Game, order: Order, shot: int) -> int:
    """The fault of one weapon of an order that is not free to fire."""
    unit, weapon = game.units[order.units[shot]], order.weapons[shot]
    if not 0 <= weapon < WEAPONS:
        return Fault.CANNOT_FIRE
    if game.fight.hex == NOWHERE:
        ready = can_fire(setup, game, unit) and attack_of(setup, unit, weapon) > 0
    else:
        ready = can_fire_in_round(setup, game, unit.side, unit)
        ready = ready and overrun_halves(setup, unit, weapon) > 0
    if ready and setup.kinds[unit.kind].is_multi_weapon:
        ready = times_named(order, shot) <= shots_left(setup, unit, weapon)
    return Fault.NONE if ready else Fault.CANNOT_FIRE


@kernel
def may_pool(setup: Setup, game: Game, first: int, other: int, at_treads: bool) -> bool:
    """Whether two units may fire in one attack.

    A stealthy Ogre pools only with itself. On treads, only squads in one hex may pool. A
    superheavy's two guns are one attack, so they may as well. A laser's pulse stands alone.
    """
    lead, unit = game.units[first], game.units[other]
    if setup.kinds[lead.kind].sight == Sight.PULSE or setup.kinds[unit.kind].sight == Sight.PULSE:
        return False
    if first == other:
        return not at_treads or unit.category != Category.OGRE
    if at_treads:
        on_foot = lead.category == Category.INFANTRY and unit.category == Category.INFANTRY
        return on_foot and lead.hex == unit.hex
    return setup.kinds[lead.kind].stealth == 0 and setup.kinds[unit.kind].stealth == 0


@kernel
def range_fault(setup: Setup, game: Game, unit: Unit, weapon: int, at: int) -> int:
    """The fault of a weapon that has a hex out of range, or of a laser that cannot see it."""
    farthest = range_of(setup, unit, weapon) + high_ground_bonus(setup, unit, at)
    if setup.board.distance[at][unit.hex] > farthest:
        return Fault.OUT_OF_RANGE
    blind = setup.kinds[unit.kind].sight != Sight.ANY and not sees(setup, game, unit, at)
    return Fault.NO_SIGHT if blind else Fault.NONE


@kernel
def shot_fault(setup: Setup, game: Game, order: Order, shot: int) -> int:
    """The fault of adding one weapon to those before it, in an attack on a legal target."""
    target = game.units[order.target]
    at_treads = order.part == Weapon.TREADS
    index, weapon = order.units[shot], order.weapons[shot]
    fault = weapon_fault(setup, game, order, shot)
    if fault == Fault.NONE and game.fight.hex == NOWHERE:
        fault = range_fault(setup, game, game.units[index], weapon, target.hex)
    if fault != Fault.NONE:
        return fault
    if halves_on(setup, game, index, weapon, target) == 0:
        return Fault.CANNOT_HARM
    if shot > 0 and not may_pool(setup, game, order.units[0], index, at_treads):
        return Fault.CANNOT_POOL
    too_many = at_treads and shot >= GROUP and game.units[index].category == Category.INFANTRY
    return Fault.CANNOT_POOL if too_many else Fault.NONE


@kernel
def shots_fault(setup: Setup, game: Game, order: Order) -> int:
    """The first fault among an attack's weapons, in the fire step or in an overrun."""
    fault = part_fault(setup, game.units[order.target], order.part)
    for shot in range(order.count):
        fault = fault or shot_fault(setup, game, order, shot)
    return fault


@kernel
def spend_weapon(setup: Setup, game: Game, unit: Unit, weapon: int) -> None:
    """Mark one weapon as fired, and use up its missile if it has one. Writes to the unit."""
    armament = unit.armament
    if weapon == Weapon.MISSILE:
        unit.loaded = setup.kinds[unit.kind].missile_repeats
        count_event(game, unit.side, Event.MISSILES_FIRED)
    elif weapon == Weapon.EXTERNAL:
        armament.parts[weapon] -= 1
    else:
        armament.spent[weapon] += 1
        armament.magazine -= weapon == Weapon.RACK
    if weapon >= Weapon.EXTERNAL:
        count_event(game, unit.side, Event.OGRE_MISSILES_FIRED)
    if weapon == Weapon.MISSILE or weapon >= Weapon.EXTERNAL:  # Even a miss is no idle turn.
        game.last_action = game.turn


@kernel
def _halves_brought(setup: Setup, game: Game, order: Order, shot: int) -> int:
    """The strength that one weapon brings to an attack. At a hex it is the printed strength."""
    index = order.units[shot]
    weapon = order.weapons[shot]
    if weapon >= SHOT_DOWN:
        return 0
    if order.target == NOBODY:
        return HALVES * attack_of(setup, game.units[index], weapon)
    return halves_on(setup, game, index, weapon, game.units[order.target])


@kernel
def spend_shots(setup: Setup, sim: SimState, order: Order) -> None:
    """Spend the weapons of an order, and log them for the note that follows."""
    game = sim.game
    for k in range(order.count):
        unit = game.units[order.units[k]]
        weapon = order.weapons[k] & ~SHOT_DOWN
        has_battery = setup.kinds[unit.kind].is_multi_weapon
        note(sim, Note.SHOOTER, order.units[k], unit.hex, order.weapons[k] >= SHOT_DOWN)
        note_part(sim, weapon)
        if sim.log.on:
            note_roll(sim, _halves_brought(setup, game, order, k), 0, 0)
        if has_battery or weapon == Weapon.MISSILE:
            spend_weapon(setup, game, unit, weapon)
        if game.fight.hex == NOWHERE:
            unit.fired = True
        else:
            unit.fired_in_round = not has_battery
            unit.recharging = setup.kinds[unit.kind].sight != Sight.ANY and unit.side != game.side


@kernel
def after_firing(setup: Setup, sim: SimState, order: Order) -> None:
    """Check the units that fired missiles.

    A unit may be disarmed by firing its last missile, and an Ogre with no treads then dies.
    """
    if not setup.rules.has_multi_weapon_units:
        return
    for k in range(order.count):
        if order.weapons[k] >= Weapon.EXTERNAL:
            check_ogre_destroyed(setup, sim, order.units[k])


@kernel
def mark_antipersonnel_attack(setup: Setup, game: Game, order: Order) -> None:
    """Record whose antipersonnel guns have attacked the target.

    Each unit's antipersonnel guns get one attack on a group in a step, or a squad in a round.
    """
    for k in range(order.count):
        squad = order.target if order.weapons[k] == Weapon.ANTIPERSONNEL else NOBODY
        while squad != NOBODY:
            game.units[squad].antipersonnel_attackers |= (
                1 << game.units[order.units[k]].antipersonnel_slot
            )
            squad = game.units[squad].next_squad if game.fight.hex == NOWHERE else NOBODY


@kernel
def count_shooters(setup: Setup, game: Game, order: Order) -> None:
    """Count the events that depend on what fired."""
    ogres = False
    antipersonnel = False
    lasers = False
    marines = False
    split = False
    for k in range(order.count):
        unit, weapon = game.units[order.units[k]], order.weapons[k]
        kind = setup.kinds[unit.kind]
        ogres |= unit.category == Category.OGRE
        antipersonnel |= weapon == Weapon.ANTIPERSONNEL
        lasers |= kind.sight != Sight.ANY
        marines |= kind.water == Water.WADES and is_open_water(setup, game, unit.hex)
        is_under = weapon >= Weapon.EXTERNAL and is_submerged(setup, game, unit)
        game.sides[unit.side].events[Event.UNDERSEA_MISSILES] += is_under
        split |= weapon == Weapon.GUN and 0 < unit.armament.spent[weapon] < kind.arms[weapon].count
    events = game.sides[game.units[order.units[0]].side].events
    events[Event.OGRE_ATTACKS] += ogres
    events[Event.ANTIPERSONNEL_ATTACKS] += antipersonnel
    events[Event.LASER_ATTACKS] += lasers
    events[Event.MARINE_WATER_ATTACKS] += marines
    events[Event.SPLIT_ATTACKS] += split
