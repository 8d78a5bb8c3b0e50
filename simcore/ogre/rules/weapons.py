"""What a unit can fire, and an Ogre's record sheet: what it has left, and what its damage does."""

import numpy as np

from simcore.constants.codes import Status
from simcore.constants.limits import MAX_UNITS, NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.rules.odds import HALVES, printed_defense
from simcore.ogre.rules.water import is_submerged, is_swimming_or_submerged
from simcore.ogre.state.board import STEP_METRES
from simcore.ogre.state.codes import (
    PARTS,
    WEAPONS,
    Altitude,
    Breakdown,
    Category,
    Disabled,
    Folded,
    Role,
    Step,
    Tube,
    Water,
    Weapon,
)
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.kinds import Kind
from simcore.ogre.state.setup import Setup


@kernel
def _slowed(kind: Kind, points: int, treads: int) -> int:
    """What is left of an Ogre's points with so many treads: even steps, rounded up."""
    return int(np.uint32(points * treads + kind.treads - 1) // np.uint32(kind.treads))


@kernel
def speed_with(kind: Kind, treads: int) -> int:
    """An Ogre's speed with so many treads."""
    return _slowed(kind, kind.move, treads)


@kernel
def speed_of(setup: Setup, unit: Unit) -> int:
    """The points for any unit's first move."""
    kind = setup.kinds[unit.kind]
    return speed_with(kind, unit.stock) if unit.category == Category.OGRE else kind.move


@kernel
def full_second_speed(setup: Setup, unit: Unit) -> int:
    """The points for a unit's second move when it is undamaged; 0 if its side may make none."""
    return setup.kinds[unit.kind].second_move if setup.sides[unit.side].may_second_move else 0


@kernel
def second_speed_of(setup: Setup, unit: Unit) -> int:
    """The points for any unit's second move. An Ogre's fall with its treads, as its speed does."""
    points = full_second_speed(setup, unit)
    if unit.category == Category.OGRE:
        return _slowed(setup.kinds[unit.kind], points, unit.stock)
    return points


@kernel
def speed_in_step(setup: Setup, game: Game, unit: Unit) -> int:
    """The points for a unit's second move in that step, and otherwise for its first."""
    return second_speed_of(setup, unit) if game.step == Step.SECOND_MOVE else speed_of(setup, unit)


@kernel
def is_stuck(unit: Unit) -> bool:
    """Whether terrain or a breakdown keeps a unit from moving."""
    return unit.stuck or unit.breakdowns & Breakdown.NO_MOVE != 0


@kernel
def has_gun_breakdown(unit: Unit) -> bool:
    """Whether a breakdown keeps an Ogre from firing, though it still has its weapons."""
    return unit.breakdowns & Breakdown.NO_FIRE != 0


@kernel
def part_count(unit: Unit, part: int) -> int:
    """How many of one part of an Ogre can be attacked.

    Of the cruise missiles, only one that is ready in the tube can be.
    """
    if part == Weapon.CRUISE:
        return unit.armament.parts[part] > 0 and unit.armament.spent[part] == Tube.READY
    return unit.stock if part == Weapon.TREADS else unit.armament.parts[part]


@kernel
def working_weapons(unit: Unit, weapon: int) -> int:
    """How many of a unit's weapons of one type could fire in a turn. A rack needs a missile."""
    armament = unit.armament
    return min(armament.parts[weapon], armament.magazine if weapon == Weapon.RACK else MAX_UNITS)


@kernel
def firepower(setup: Setup, unit: Unit) -> int:
    """The attack strength that a unit could use in one turn, a squad's missile aside.

    Antipersonnel guns count only on an Ogre.
    """
    kind = setup.kinds[unit.kind]
    if not kind.is_multi_weapon:
        return kind.attack
    total = 0
    for weapon in range(WEAPONS):
        if weapon != Weapon.ANTIPERSONNEL or unit.category == Category.OGRE:
            total += working_weapons(unit, weapon) * kind.arms[weapon].attack
    return total


@kernel
def damage_vp(setup: Setup, unit: Unit) -> int:
    """The VP that an Ogre's damage scores.

    Each lost part scores, fired missiles too, up to the Ogre's own value in whole VP.
    """
    kind = setup.kinds[unit.kind]
    total = kind.treads - unit.stock + (kind.magazine - unit.armament.magazine) * kind.magazine_vp
    for part in range(Weapon.MAIN, PARTS):
        total += (kind.arms[part].count - unit.armament.parts[part]) * kind.arms[part].vp
    return min(total, int(kind.vp))


@kernel
def longest_range(setup: Setup, unit: Unit) -> int:
    """The range of the longest weapon that a multi-weapon unit has left."""
    farthest = 0
    for weapon in range(WEAPONS):
        if working_weapons(unit, weapon) > 0:
            farthest = max(farthest, setup.kinds[unit.kind].arms[weapon].range)
    return farthest


@kernel
def _has_missile_ready(setup: Setup, unit: Unit) -> bool:
    """Whether a squad can fire its missile.

    No rider fires one. Only heavy weapon infantry may in the turn that it gets off.
    """
    if unit.has_ridden and (unit.carrier != NOBODY or not setup.kinds[unit.kind].is_heavy_infantry):
        return False
    return unit.loaded and not unit.missile_blocked


@kernel
def attack_of(setup: Setup, unit: Unit, weapon: int) -> int:
    """The printed strength of one weapon; 0 for a missile that a squad has not at hand."""
    if weapon == Weapon.MISSILE and not _has_missile_ready(setup, unit):
        return 0
    return setup.kinds[unit.kind].arms[weapon].attack


@kernel
def range_of(setup: Setup, unit: Unit, weapon: int) -> int:
    return setup.kinds[unit.kind].arms[weapon].range


@kernel
def high_ground_bonus(setup: Setup, unit: Unit, at: int) -> int:
    """The hex of range that a unit gains by standing three steps above its target's hex."""
    if not setup.rules.elevation or unit.category == Category.AIRCRAFT:
        return 0
    roof = setup.board.terrain_height[unit.hex] if unit.altitude == Altitude.ROOF else 0
    return setup.board.elevation[unit.hex] + roof - setup.board.elevation[at] >= 3 * STEP_METRES


@kernel
def is_silenced(kind: Kind, unit: Unit) -> bool:
    """Whether a unit is a laser that is too damaged to fire."""
    return kind.silent_at > 0 and unit.stock <= kind.silent_at


@kernel
def can_use_weapons(setup: Setup, game: Game, unit: Unit) -> bool:
    """Whether a unit is not swimming, submerged, in a truck, folded or silenced by damage."""
    kind = setup.kinds[unit.kind]
    if unit.folded != Folded.READY or is_silenced(kind, unit) or has_gun_breakdown(unit):
        return False
    if unit.carrier != NOBODY:
        carrier = game.units[unit.carrier]
        is_under = kind.water != Water.WADES and is_submerged(setup, game, carrier)
        return not (is_under or setup.kinds[carrier.kind].is_truck)
    return not is_swimming_or_submerged(setup, game, unit, unit.hex)


@kernel
def can_shoot(setup: Setup, game: Game, unit: Unit) -> bool:
    """Whether a unit is fit to fire outside an overrun, whether or not it has already.

    Besides being able to use its weapons, it must be in good order and carry no pack.
    """
    if unit.status != Status.ON_MAP or unit.disabled != Disabled.NO:
        return False
    return game.units[unit.leader].pack == NOBODY and can_use_weapons(setup, game, unit)


@kernel
def can_fire(setup: Setup, game: Game, unit: Unit) -> bool:
    """Whether a unit has an attack left in the fire step.

    It attacks once, or once with each weapon if it has several.
    """
    if unit.fired and not setup.kinds[unit.kind].is_multi_weapon:
        return False
    if setup.rules.undersea_fire and unit.category == Category.OGRE and unit.hex != NOWHERE:
        return not has_gun_breakdown(unit)  # `halves_on` limits what it fires from under water
    return can_shoot(setup, game, unit)


@kernel
def can_fire_in_round(setup: Setup, game: Game, side: int, unit: Unit) -> bool:
    """Whether a side's unit has an attack left in this round of an overrun.

    A disabled unit does fire.
    """
    if unit.role == Role.NONE or unit.side != side or unit.fired_in_round or game.fight.rammed:
        return False
    return can_use_weapons(setup, game, unit)


@kernel
def shots_left(setup: Setup, unit: Unit, weapon: int) -> int:
    """How many of one weapon are yet to fire, for a unit that can fire."""
    if not setup.kinds[unit.kind].is_multi_weapon:
        return weapon <= Weapon.MISSILE
    unspent = unit.armament.parts[weapon] - unit.armament.spent[weapon]
    return max(0, min(unspent, working_weapons(unit, weapon)))


@kernel
def overrun_halves(setup: Setup, unit: Unit, weapon: int) -> int:
    """One weapon's strength in an overrun, in halves.

    A squad's gun, an Ogre's weapons and antipersonnel guns double. Disabled units halve.
    """
    kind = setup.kinds[unit.kind]
    halves = HALVES * attack_of(setup, unit, weapon)
    if kind.arms[weapon].at_range_only:
        return 0
    if weapon == Weapon.GUN and kind.overrun_attack > 0:
        halves = HALVES * kind.overrun_attack
    elif (
        unit.category == Category.OGRE
        or weapon == Weapon.ANTIPERSONNEL
        or (unit.category == Category.INFANTRY and weapon == Weapon.GUN)
    ):
        halves *= 2
    return halves if unit.disabled == Disabled.NO else halves // 2


@kernel
def is_soft(setup: Setup, unit: Unit) -> bool:
    """Whether antipersonnel guns can harm a unit: it is infantry, or has a defence of 0."""
    if unit.category == Category.VEHICLE:
        return printed_defense(setup, unit) == 0
    return unit.category == Category.INFANTRY


@kernel
def share_under_water(setup: Setup, unit: Unit, weapon: int, target: Unit) -> int:
    """The halves that each point of attack brings on a submerged target, in the fire step."""
    kind = setup.kinds[unit.kind]
    is_beside = setup.rules.undersea_fire and kind.water == Water.WADES and unit.hex == target.hex
    return HALVES if is_beside else kind.arms[weapon].underwater


@kernel
def _can_fire_from_below(setup: Setup, unit: Unit, weapon: int, target: Unit) -> bool:
    """Whether a submerged unit can use a weapon on a target.

    It fires only missiles, and only at marines in its hex, unless a switch allows any target.
    """
    is_at_hand = target.hex == unit.hex and setup.kinds[target.kind].water == Water.WADES
    return weapon >= Weapon.EXTERNAL and (is_at_hand or setup.rules.missiles_surface)


@kernel
def halves_on(setup: Setup, game: Game, shooter: int, weapon: int, target: Unit) -> int:
    """One weapon's strength against a target, range aside; 0 if it cannot be used on it."""
    unit = game.units[shooter]
    close = game.fight.hex != NOWHERE
    kind = setup.kinds[unit.kind]
    if kind.arms[weapon].cannot_hit >> target.category & 1:
        return 0
    if setup.rules.undersea_fire and is_submerged(setup, game, unit):
        if not _can_fire_from_below(setup, unit, weapon, target):
            return 0
    if target.category == Category.AIRCRAFT:
        return attack_of(setup, unit, weapon) * kind.arms[weapon].anti_air
    if weapon == Weapon.ANTIPERSONNEL:
        if (
            not is_soft(setup, target)
            or target.antipersonnel_attackers >> unit.antipersonnel_slot & 1
        ):
            return 0
    if is_submerged(setup, game, target) and not (close and kind.water == Water.WADES):
        return attack_of(setup, unit, weapon) * share_under_water(setup, unit, weapon, target)
    return overrun_halves(setup, unit, weapon) if close else HALVES * attack_of(setup, unit, weapon)


@kernel
def ranged_building_damage(setup: Setup, game: Game, attack: int, at: int) -> int:
    """The SP that fire does to a building: twice its strength, or once in town or forest."""
    terrain = setup.terrains[game.ground.terrain[at]]
    return attack if setup.rules.building_cover and terrain.shelters_buildings else 2 * attack


@kernel
def overrun_building_damage(setup: Setup, unit: Unit, weapon: int) -> int:
    """The SP that a shot in an overrun does to a building.

    That is four times its strength, or twice for a squad's missile. A squad's `overrun_attack`
    stands for its doubled strength.
    """
    attack = attack_of(setup, unit, weapon)
    if weapon == Weapon.MISSILE:
        return 2 * attack
    if unit.category == Category.INFANTRY:
        doubled = setup.kinds[unit.kind].overrun_attack or 2 * attack
        return (setup.rules.infantry_overrun_damage * doubled + 1) // 2
    if weapon == Weapon.GUN:
        attack = max(attack, setup.kinds[unit.kind].overrun_attack)
    return 4 * attack if unit.disabled == Disabled.NO else 2 * attack


@kernel
def ready_weapons(unit: Unit) -> None:
    """Let all of a unit's weapons fire again, but for the racks. Writes to the unit."""
    for weapon in range(Weapon.RACK):
        unit.armament.spent[weapon] = 0


@kernel
def spend_turn(unit: Unit) -> None:
    """Use up a unit's move and its fire. Writes to the unit."""
    unit.fired = unit.pace.stopped = True
    for weapon in range(WEAPONS):
        unit.armament.spent[weapon] = unit.armament.parts[weapon]


@kernel
def is_idle(unit: Unit) -> bool:
    """Whether a unit still has its whole turn to spend."""
    return not (unit.moved or unit.fired)
