"""What a unit can do, and which dice its attack rolls. The engine, players and `odds` ask here."""

from simcore.constants.limits import NOWHERE
from simcore.dirtside.state.codes import Category, Cover, Effect, Part
from simcore.dirtside.state.setup import INCHES, Arm, Kind, Setup, land_of
from simcore.dirtside.state.sim_state import Attack, Game, Unit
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


SMALLEST = 4
LARGEST = 12
RAM_DIE = 12
HULL_DOWN = 10
SOFT_COVER = 6
BLAST = 2  # inches
INNER_ZONE = 2
MIDDLE_ZONE = 6
OUTER_ZONE = 10
CLOSED_ATTACKS = 3


@kernel
def shifted(die: int, sizes: int) -> int:
    """A die made larger or smaller by some sizes, within d4 to d12."""
    return max(SMALLEST, min(LARGEST, die + 2 * sizes))


@kernel
def shift_for(arm: Arm, inches: int, hasty: bool) -> int:
    """The sizes by which range and haste shift the fire control die.

    It shifts up in the nearest third of the range, down in the farthest, and down after a hasty
    move.
    """
    return (3 * inches <= arm.range) - (3 * inches > 2 * arm.range) - hasty


@kernel
def aim_automatic_hit(attack: Attack, power: int, impact: int, target: Kind, part: int) -> None:
    """Pick the dice of an attack with no roll to hit. A Ninja shifts both down."""
    attack.control = attack.signature = attack.cover = attack.pds = 0
    attack.power = shifted(power, -target.stealth)
    attack.impact = shifted(impact, -target.stealth)
    attack.armor = target.arms[part].armor
    attack.effect = Effect.KILL
    if target.category == Category.OGRE:
        attack.effect = Effect.TREADS if part == Part.TREADS else Effect.SYSTEM
    elif target.category == Category.VEHICLE:
        attack.effect = Effect.VEHICLE


@kernel
def aim_direct(attack: Attack, arm: Arm, shift: int, target: Kind, part: int, cover: int) -> None:
    """Pick the dice of direct fire.

    Fire control must beat the signature and the cover. A guided missile must beat ECM and PDS in
    place of the signature. Rule 2 puts an Ogre's systems hull down. Against infantry the cover
    gives the second die of damage, and so has no say in the hit.
    """
    if target.category == Category.INFANTRY:
        aim_automatic_hit(attack, 8 if arm.support else 6, 8 - 2 * cover, target, part)
    else:
        aim_automatic_hit(attack, arm.power, arm.impact, target, part)
        is_hull_down = cover == Cover.HARD or attack.effect == Effect.SYSTEM
        if is_hull_down:
            attack.cover = HULL_DOWN
        elif cover == Cover.SOFT:
            attack.cover = SOFT_COVER
    attack.control = shifted(arm.control, shift - target.stealth)
    attack.signature = target.ecm if arm.guided else target.arms[part].signature
    attack.pds = target.pds if arm.guided else 0


@kernel
def aim_anti_air(attack: Attack, arm: Arm, aircraft: Kind) -> None:
    """Pick the dice of fire at an aircraft.

    Rule 8: a battery fires as zone air defence does, against the aircraft's ECM.
    """
    aim_automatic_hit(attack, arm.power, arm.impact, aircraft, Part.GUN)
    attack.control = arm.control
    attack.signature = aircraft.ecm


@kernel
def aim_area(attack: Attack, source: Kind, target: Kind, part: int) -> None:
    """Pick the dice of a missile, shell or bomb.

    Rule 6: no defence stops one. Rule 11: gas harms only infantry.
    """
    arm = source.arms[Part.MISSILES if source.category == Category.OGRE else Part.GUN]
    aim_automatic_hit(attack, arm.power, arm.impact, target, part)
    if target.hardened or (source.chemical and target.category != Category.INFANTRY):
        attack.effect = Effect.NONE


@kernel
def aim_fusion(attack: Attack, inches: int, target: Kind, part: int, dug_in: bool) -> None:
    """Pick the dice of a fusion blast in its middle or outer zone.

    Rule 6: the inner zone needs no dice.
    """
    if inches <= MIDDLE_ZONE:
        aim_automatic_hit(attack, 12, 10, target, part)
    else:
        aim_automatic_hit(attack, 8, 8 if dug_in else 10, target, part)
    if target.hardened or inches > OUTER_ZONE:
        attack.effect = Effect.NONE
