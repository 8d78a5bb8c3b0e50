"""An Ogre's record sheet: what it has left, how fast it is, and what its damage scores."""

import numpy as np

from simcore.constants.limits import MAX_UNITS
from simcore.jit import kernel
from simcore.ogre.state.codes import PARTS, WEAPONS, Breakdown, Category, Tube, Weapon
from simcore.ogre.state.game import Unit
from simcore.ogre.state.setup import Kind, Setup


@kernel
def speed_with(kind: Kind, treads: int) -> int:
    """Speed falls in even steps with the treads, and is rounded up."""
    return int(np.uint32(kind.move * treads + kind.treads - 1) // np.uint32(kind.treads))


@kernel
def speed_of(setup: Setup, unit: Unit) -> int:
    """The points for any unit's first move."""
    kind = setup.kinds[unit.kind]
    return speed_with(kind, unit.stock) if unit.category == Category.OGRE else kind.move


@kernel
def is_stuck(unit: Unit) -> bool:
    """By terrain, or by a breakdown."""
    return unit.stuck or unit.breakdowns & Breakdown.NO_MOVE != 0


@kernel
def has_gun_breakdown(unit: Unit) -> bool:
    """A breakdown keeps it from firing, though it still has its weapons."""
    return unit.breakdowns & Breakdown.NO_FIRE != 0


@kernel
def part_count(unit: Unit, part: int) -> int:
    """How many can be attacked. Of the cruise missiles, only one that is ready in the tube."""
    if part == Weapon.CRUISE:
        return unit.armament.parts[part] > 0 and unit.armament.spent[part] == Tube.READY
    return unit.stock if part == Weapon.TREADS else unit.armament.parts[part]


@kernel
def working_weapons(unit: Unit, weapon: int) -> int:
    """How many of a battery's weapons could fire in a turn. A rack needs a missile."""
    battery = unit.armament
    return min(battery.parts[weapon], battery.magazine if weapon == Weapon.RACK else MAX_UNITS)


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
        counts = weapon != Weapon.ANTIPERSONNEL or unit.category == Category.OGRE
        total += working_weapons(unit, weapon) * kind.arms[weapon].attack * counts
    return total


@kernel
def damage_vp(setup: Setup, unit: Unit) -> int:
    """Each lost part scores, fired missiles too, up to the Ogre's own value in whole VP."""
    kind = setup.kinds[unit.kind]
    total = kind.treads - unit.stock + (kind.magazine - unit.armament.magazine) * kind.magazine_vp
    for part in range(Weapon.MAIN, PARTS):
        total += (kind.arms[part].count - unit.armament.parts[part]) * kind.arms[part].vp
    return min(total, int(kind.vp))


@kernel
def longest_range(setup: Setup, unit: Unit) -> int:
    """Of the longest weapon that a battery has left."""
    farthest = 0
    for weapon in range(WEAPONS):
        if working_weapons(unit, weapon) > 0:
            farthest = max(farthest, setup.kinds[unit.kind].arms[weapon].range)
    return farthest
