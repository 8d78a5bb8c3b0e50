"""An Ogre's record sheet: what it has left, how fast it is, and what its damage scores."""

import numpy as np

from simcore.constants.limits import MAX_UNITS
from simcore.jit import kernel
from simcore.ogre.state.codes import PARTS, WEAPONS, Breakdown, Category, Tube, Weapon
from simcore.ogre.state.game import Unit
from simcore.ogre.state.setup import Kind, Setup


@kernel
def speed_with(kind: Kind, treads: int) -> int:
    """An Ogre's speed with so many treads. It falls in even steps, and is rounded up."""
    return int(np.uint32(kind.move * treads + kind.treads - 1) // np.uint32(kind.treads))


@kernel
def speed_of(setup: Setup, unit: Unit) -> int:
    """The points for any unit's first move."""
    kind = setup.kinds[unit.kind]
    return speed_with(kind, unit.stock) if unit.category == Category.OGRE else kind.move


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
