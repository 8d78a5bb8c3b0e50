"""Who swims, who is submerged, and who meets whom in a water hex."""

from simcore.constants.limits import NOBODY
from simcore.jit import kernel
from simcore.ogre.state.codes import Category, Water
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup


@kernel
def is_open_water(setup: Setup, game: Game, at: int) -> bool:
    """Whether a hex is water with no bridge."""
    ground = game.ground
    return setup.terrains[ground.terrain[at]].water and not ground.has_road[at]


@kernel
def is_unfrozen_water(setup: Setup, game: Game, at: int) -> bool:
    """Whether a hex is water with neither a bridge nor ice."""
    return is_open_water(setup, game, at) and not setup.terrains[game.ground.terrain[at]].frozen


@kernel
def is_submerged(setup: Setup, game: Game, unit: Unit) -> bool:
    """Whether a unit is on the bottom of open water."""
    sinks = setup.kinds[unit.kind].water == Water.SINKS and unit.carrier == NOBODY
    return sinks and is_open_water(setup, game, unit.hex)


@kernel
def is_swimming_or_submerged(setup: Setup, game: Game, unit: Unit, at: int) -> bool:
    """Whether a unit in this hex would swim or be submerged, and so could not attack."""
    water = setup.kinds[unit.kind].water
    helpless = (water == Water.SINKS or water == Water.SWIMS) and unit.carrier == NOBODY
    if not helpless or not is_open_water(setup, game, at):
        return False
    return water == Water.SINKS or not setup.terrains[game.ground.terrain[at]].footing


@kernel
def can_meet(setup: Setup, game: Game, unit: Unit, other: Unit) -> bool:
    """Whether a unit that entered another's hex would meet it.

    Those above water and below pass each other. Marines meet both, unless they fight those below by
    ordinary fire.
    """
    ours, theirs = setup.kinds[unit.kind].water, setup.kinds[other.kind].water
    same_level = (ours == Water.SINKS) == (theirs == Water.SINKS)
    if same_level or not is_open_water(setup, game, other.hex):
        return True
    if setup.rules.undersea_fire or theirs == Water.WADES:
        return not setup.rules.undersea_fire
    while unit.next_squad != NOBODY and setup.kinds[unit.kind].water != Water.WADES:
        unit = game.units[unit.next_squad]
    return setup.kinds[unit.kind].water == Water.WADES


@kernel
def meets_enemy(setup: Setup, game: Game, unit: Unit, at: int) -> bool:
    """Whether a unit in this hex would meet an enemy other than a pack or one in flight."""
    enemies = setup.sides[unit.side].enemies
    other = game.first_here[at] if game.held[at] & enemies else NOBODY
    while other != NOBODY:
        enemy = game.units[other]
        hostile = enemies >> enemy.side & 1 != 0 and enemy.category < Category.PACK
        if hostile and enemy.carrier == NOBODY and can_meet(setup, game, unit, enemy):
            return True
        other = enemy.next_here
    return False
