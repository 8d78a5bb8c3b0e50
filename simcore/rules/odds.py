"""The combat results table, and the strengths that go into it."""

from simcore.compiled import kernel
from simcore.state.codes import Category, Column, Disabled, Result, Role, Weapon
from simcore.state.game import Game, Unit
from simcore.state.limits import NOBODY
from simcore.state.setup import Setup

HALVES = 2  # attack strengths are counted in halves, so that halving keeps the fraction


@kernel
def column(halves: int, defense: int) -> int:
    """The best column that an attack reaches. Any attack at all destroys a defence of 0."""
    if halves <= 0 or halves < defense:
        return Column.NONE
    if halves >= 5 * HALVES * defense:
        return Column.AUTOMATIC
    ratio = 0
    for step in range(1, 5):
        ratio += halves >= step * HALVES * defense
    return Column.ONE_TO_TWO + ratio


@kernel
def result_of(odds: int, die: int) -> int:
    """Each column to the right destroys on one more face; from 1-1 up, two faces below disable."""
    if odds == Column.NONE:
        return Result.NO_EFFECT
    lowest_kill = 7 - odds
    if die >= lowest_kill:
        return Result.DESTROYED
    if die >= lowest_kill - min(odds, 2):
        return Result.DISABLED
    return Result.NO_EFFECT


@kernel
def cover(setup: Setup, game: Game, category: int, at: int) -> int:
    """What a hex multiplies defence by. A road in it changes nothing."""
    terrain = setup.terrains[game.ground.terrain[at]]
    return terrain.infantry_cover if category == Category.INFANTRY else terrain.cover


@kernel
def _covered(defense: int, multiplier: int) -> int:
    """A defence of 0 counts as 1 wherever there is cover."""
    return 1 if defense == 0 and multiplier > 1 else defense * multiplier


@kernel
def printed_defense(setup: Setup, game: Game, counter: int) -> int:
    total, squad = 0, counter
    while squad != NOBODY:
        total += setup.kinds[game.units[squad].kind].defense
        squad = game.units[squad].next_squad
    return total


@kernel
def defense_at(setup: Setup, game: Game, counter: int, at: int) -> int:
    """A counter's defence against fire, were it in this hex."""
    multiplier = cover(setup, game, game.units[counter].category, at)
    return _covered(printed_defense(setup, game, counter), multiplier)


@kernel
def overrun_defense(setup: Setup, game: Game, unit: Unit, role: int) -> int:
    """In an overrun every squad stands alone, and only the defenders have cover."""
    printed = setup.kinds[unit.kind].defense
    if role == Role.ATTACKING:
        return printed
    return _covered(printed, cover(setup, game, unit.category, unit.hex))


@kernel
def is_swimming(setup: Setup, game: Game, category: int, at: int) -> bool:
    """Infantry in water, and not on a bridge, cannot attack."""
    ground = game.ground
    if category != Category.INFANTRY:
        return False
    return setup.terrains[ground.terrain[at]].water and not ground.has_road[at]


@kernel
def attack_of(setup: Setup, unit: Unit, weapon: int) -> int:
    """The printed strength of a weapon; 0 for a missile that the unit does not have."""
    kind = setup.kinds[unit.kind]
    if weapon == Weapon.MISSILE:
        return kind.missile_attack if unit.loaded else 0
    return kind.attack if weapon == Weapon.GUN else 0


@kernel
def range_of(setup: Setup, unit: Unit, weapon: int) -> int:
    kind = setup.kinds[unit.kind]
    return kind.missile_range if weapon == Weapon.MISSILE else kind.range


@kernel
def overrun_halves(setup: Setup, unit: Unit, weapon: int) -> int:
    """In an overrun infantry doubles, though not its missile, and a disabled unit halves."""
    halves = HALVES * attack_of(setup, unit, weapon)
    if unit.category == Category.INFANTRY and weapon == Weapon.GUN:
        return 2 * halves
    return halves if unit.disabled == Disabled.NO else halves // 2


@kernel
def shelling_damage(setup: Setup, game: Game, attack: int, at: int) -> int:
    """Fire does twice its strength to a building, or once its strength in town or forest."""
    terrain = setup.terrains[game.ground.terrain[at]]
    return attack if setup.rules.building_cover and terrain.shelters_buildings else 2 * attack


@kernel
def overrun_damage(setup: Setup, unit: Unit, weapon: int) -> int:
    """A shot in an overrun does a building four times its strength; a missile does twice."""
    attack = attack_of(setup, unit, weapon)
    if weapon == Weapon.MISSILE:
        return 2 * attack
    if unit.category == Category.INFANTRY:
        return setup.rules.infantry_overrun_damage * attack
    return 4 * attack if unit.disabled == Disabled.NO else 2 * attack
