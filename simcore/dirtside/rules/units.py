"""What a unit can do as it stands."""

from simcore.constants.limits import NOWHERE
from simcore.dirtside.state.codes import Category, Cover, Part
from simcore.dirtside.state.game import Game, Unit
from simcore.dirtside.state.setup import INCHES, Setup, land_of
from simcore.jit import kernel


@kernel
def is_own(setup: Setup, game: Game, side: int, index: int) -> bool:
    """Whether a number is that of a side's unit that is still in play."""
    own = setup.sides[side]
    return own.first_unit <= index < own.end_unit and game.units[index].alive


@kernel
def is_disabled(game: Game, unit: Unit) -> bool:
    return unit.disabled_until >= game.turn


@kernel
def is_ready(unit: Unit) -> bool:
    """Whether a unit has an activation to come in this turn."""
    if unit.activated or not unit.alive or unit.category == Category.BUILDING:
        return False
    return unit.category < Category.BUILDING or unit.stock > 0


@kernel
def may_pass(game: Game, side: int) -> bool:
    """Whether a side may pass.

    Rule 4: it must have fewer units left to activate than the enemy, or none.
    """
    return game.sides[side].ready < max(1, game.sides[1 - side].ready)


@kernel
def speed_of(setup: Setup, unit: Unit) -> int:
    """The inches that a unit can move now."""
    if unit.hex == NOWHERE or unit.stuck or unit.immobilized:
        return 0
    return setup.kinds[unit.kind].speed[unit.stock]


@kernel
def unfired(unit: Unit, weapon: int) -> int:
    """How many of a unit's weapons of one type can still fire.

    Each weapon fires once in a turn. An external missile is then gone, not spent.
    """
    ready = max(0, unit.left[weapon] - unit.spent[weapon])
    return min(ready, unit.magazine) if weapon == Part.RACKS else ready


@kernel
def has_part(unit: Unit, part: int) -> bool:
    """Whether a unit has this part to be attacked.

    Rule 2: an attack on an Ogre is on one of its systems, or on its treads.
    """
    if unit.category != Category.OGRE:
        return part == Part.GUN
    if part == Part.TREADS:
        return unit.stock > 0
    return Part.GUN < part < Part.TREADS and unit.left[part] > 0


@kernel
def cover_of(setup: Setup, unit: Unit) -> int:
    """The `Cover` that a unit has where it stands."""
    if unit.hex == NOWHERE:
        return Cover.OPEN
    return Cover.HARD if unit.dug_in else land_of(setup).cover[unit.hex]


@kernel
def inches_between(setup: Setup, here: int, there: int) -> int:
    return INCHES * land_of(setup).board.distance[here][there]


@kernel
def sees(setup: Setup, here: int, there: int) -> bool:
    """Whether there is a line of sight between two hexes."""
    return land_of(setup).board.views[here][there] != 0
