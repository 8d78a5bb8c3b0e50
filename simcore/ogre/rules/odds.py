"""The odds of an attack: the combat results table, and defence strengths with terrain and works."""

from simcore.constants.limits import NOBODY
from simcore.jit import kernel
from simcore.ogre.rules.groups import is_fighter
from simcore.ogre.rules.water import is_open_water
from simcore.ogre.state.codes import (
    Altitude,
    Category,
    Column,
    Folded,
    Result,
    Role,
    Water,
    Weapon,
)
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup

HALVES = 2  # attack strengths are counted in halves, so that halving keeps the fraction


@kernel
def odds_column(halves: int, defense: int) -> int:
    """The best column that an attack reaches. Any attack at all destroys a defence of 0."""
    reached = int(halves >= defense)  # 1-2
    for ratio in range(1, 6):  # at 5-1 the result is automatic
        reached += halves >= ratio * HALVES * defense
    return reached if halves > 0 else Column.NONE


@kernel
def result_of(odds: int, die: int) -> int:
    """The result of a die on one column.

    Each column to the right destroys on one more face; from 1-1 up, two faces below disable.
    """
    if odds == Column.NONE:
        return Result.NO_EFFECT
    lowest_kill = 7 - odds
    if die >= lowest_kill:
        return Result.DESTROYED
    if die >= lowest_kill - min(odds, 2):
        return Result.DISABLED
    return Result.NO_EFFECT


@kernel
def die_after_stealth(die: int, stealth: int) -> int:
    """A die less the target's stealth. It stops at 1, so an automatic result stands."""
    return max(1, die - stealth)


@kernel
def tread_roll(sheltered: bool) -> int:
    """The least roll that hits treads, whatever the odds: 5, or 6 in a town."""
    return 6 if sheltered else 5


ODDS = ("under 1-2", "1-2", "1-1", "2-1", "3-1", "4-1", "automatic")


@kernel
def cover(setup: Setup, game: Game, category: int, at: int) -> int:
    """What a hex multiplies defence by. A road in it changes nothing."""
    terrain = setup.terrains[game.ground.terrain[at]]
    return terrain.infantry_cover if category == Category.INFANTRY else terrain.cover


@kernel
def printed_defense(setup: Setup, unit: Unit) -> int:
    """The defence on a unit's counter. A packed drone has none."""
    return 0 if unit.folded >= Folded.UNLOADED else setup.kinds[unit.kind].defense


@kernel
def _is_entrenched(game: Game, index: int) -> bool:
    """Whether a squad has a place in its hex's trench.

    A trench takes the squads on foot that come first in their side's list.
    """
    unit = game.units[index]
    room, other = game.ground.trench[unit.hex], game.first_here[unit.hex]
    while other != NOBODY and room > 0:
        squad = game.units[other]
        on_foot = squad.category == Category.INFANTRY and squad.carrier == NOBODY
        room -= other < index and squad.side == unit.side and on_foot
        other = squad.next_here
    return room > 0


@kernel
def _squad_cover(setup: Setup, game: Game, index: int) -> int:
    """What a squad's defence is multiplied by.

    Riders have their vehicle's cover. Marines double in water, and any squad on a roof.
    """
    unit = game.units[index]
    terrain = setup.terrains[game.ground.terrain[unit.hex]]
    if unit.carrier != NOBODY:
        return terrain.cover
    if unit.altitude == Altitude.ROOF:
        return min(terrain.infantry_cover, 2)
    if terrain.water and not terrain.frozen and setup.kinds[unit.kind].water == Water.WADES:
        doubles = is_open_water(setup, game, unit.hex) and not setup.rules.undersea_fire
        return max(terrain.infantry_cover, 1 + doubles)
    if game.ground.trench[unit.hex] > 0 and _is_entrenched(game, index):
        return max(terrain.trench_cover, terrain.infantry_cover)
    return terrain.infantry_cover


@kernel
def revetment_bonus(setup: Setup, game: Game, index: int) -> int:
    """What a revetment adds to a unit's defence.

    It adds 1 for the counters that come first in their side's list and fit in it.
    """
    unit = game.units[index]
    room = game.ground.revetment[unit.hex]
    if room == 0 or unit.carrier != NOBODY or not is_fighter(unit):
        return 0
    for other in range(game.sides[unit.side].first_unit, unit.leader):
        mate = game.units[other]
        if mate.hex == unit.hex and mate.leader == other and mate.carrier == NOBODY:
            size = setup.kinds[mate.kind].size * mate.squads
            room -= size if size <= room else 0
    return setup.kinds[unit.kind].size * unit.squads <= room


@kernel
def _own_defense(setup: Setup, game: Game, index: int) -> int:
    """The defence of one squad or vehicle. A 0 counts as 1 wherever there is cover."""
    unit = game.units[index]
    if unit.category == Category.INFANTRY:
        multiplier = _squad_cover(setup, game, index)
    else:
        is_exposed = unit.altitude == Altitude.LOW
        multiplier = 1 if is_exposed else cover(setup, game, unit.category, unit.hex)
    printed = printed_defense(setup, unit)
    return 1 if printed == 0 and multiplier > 1 else printed * multiplier


@kernel
def defense_of(setup: Setup, game: Game, counter: int) -> int:
    """A counter's defence against fire."""
    total, squad = 0, counter
    if game.ground.revetment[game.units[counter].hex] > 0:
        total = revetment_bonus(setup, game, counter)
    while squad != NOBODY:
        total += _own_defense(setup, game, squad)
        squad = game.units[squad].next_squad
    return total


@kernel
def overrun_defense(setup: Setup, game: Game, index: int, role: int) -> int:
    """A unit's defence in an overrun.

    Every squad stands alone, and only the defenders have cover.
    """
    if role == Role.ATTACKING:
        return printed_defense(setup, game.units[index])
    return _own_defense(setup, game, index) + revetment_bonus(setup, game, index)


@kernel
def part_defense(setup: Setup, game: Game, ogre: int, part: int) -> int:
    """The defence of one part of an Ogre; for treads, the roll that hits them.

    An Ogre has no cover while it overruns.
    """
    unit = game.units[ogre]
    covered = unit.role != Role.ATTACKING
    terrain = setup.terrains[game.ground.terrain[unit.hex]]
    if part == Weapon.TREADS:
        return tread_roll(covered and terrain.shelters_treads)
    kind = setup.kinds[unit.kind]
    printed = kind.core_defense if part == Weapon.CORE else kind.arms[part].defense
    return printed * terrain.cover + revetment_bonus(setup, game, ogre) if covered else printed


@kernel
def target_defense(setup: Setup, game: Game, target: int, part: int) -> int:
    """A target's defence against an attack made now, in the fire step or in an overrun."""
    unit = game.units[target]
    if unit.category == Category.OGRE:
        return part_defense(setup, game, target, part)
    role = unit.role if unit.carrier == NOBODY else game.units[unit.carrier].role
    is_group_aboard = unit.carrier != NOBODY and unit.category == Category.INFANTRY
    if role != Role.NONE and not is_group_aboard:
        return overrun_defense(setup, game, target, role)
    return defense_of(setup, game, target)


@kernel
def spillover_defense(setup: Setup, game: Game, counter: int) -> int:
    """A counter's defence against spillover. A 0 counts as 1, but for a packed drone's."""
    return max(game.units[counter].folded < Folded.UNLOADED, defense_of(setup, game, counter))


@kernel
def bare_defense(setup: Setup, game: Game, counter: int) -> int:
    """A counter's defence with no cover, as against suppression.

    A 0 counts as 1, but for a packed drone's.
    """
    total, squad = 0, counter
    while squad != NOBODY:
        total += printed_defense(setup, game.units[squad])
        squad = game.units[squad].next_squad
    return max(game.units[counter].folded < Folded.UNLOADED, total)
