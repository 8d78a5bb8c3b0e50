"""Rolls an attack, and applies what it does."""

from simcore.constants.limits import NOBODY, NOWHERE
from simcore.dirtside.rules.journal import count, note, note_in_full, roll_attack_die
from simcore.dirtside.rules.luck import count_luck
from simcore.dirtside.state.codes import Category, Effect, Event, Note, Outcome, Part, Role
from simcore.dirtside.state.setup import Setup
from simcore.dirtside.state.sim_state import Game, SimState, Unit
from simcore.jit import kernel

# The faces of the d10 that settles a tie.
FIRER_JAMS = 1
LAST_DISABLED = 6
LAST_IMMOBILIZED = 8


@kernel
def come_under_fire(game: Game, index: int) -> None:
    """Negate the strikes that an attacked unit is guiding, as rule 9 says."""
    side = game.sides[game.units[index].side]
    for k in range(side.strike_count):
        side.strikes[k].negated |= side.strikes[k].observer == index


@kernel
def destroy(frame: SimState, index: int) -> None:
    """Take a unit out of play."""
    game = frame.game
    unit = game.units[index]
    at = unit.hex
    come_under_fire(game, index)
    if at != NOWHERE:
        game.sides[unit.side].load[at] -= 1
    game.sides[unit.side].strength -= unit.category <= Category.OGRE
    unit.alive = False
    unit.hex = NOWHERE
    game.last_action = game.turn
    note_in_full(frame, Note.DESTROYED, index, at, 0, 0)


@kernel
def _is_spent(unit: Unit) -> bool:
    """Whether an Ogre has no treads and nothing left to fire."""
    weapons = unit.left[Part.RACKS] * unit.magazine
    for part in range(Part.RACKS):
        weapons += unit.left[part]
    return unit.stock == 0 and weapons == 0


@kernel
def scrap_if_spent(frame: SimState, index: int) -> None:
    """Destroy an Ogre that has no treads and nothing left to fire."""
    if frame.game.units[index].alive and _is_spent(frame.game.units[index]):
        destroy(frame, index)


@kernel
def lose_treads(frame: SimState, index: int, treads: int) -> None:
    game = frame.game
    unit = frame.game.units[index]
    lost = min(treads, unit.stock)
    unit.stock -= lost
    game.last_action = game.turn
    game.sides[unit.side].events[Event.TREADS_LOST] += lost
    note_in_full(frame, Note.TREADS_LOST, index, unit.stock, 0, lost)
    scrap_if_spent(frame, index)


@kernel
def _lose_system(frame: SimState, index: int, part: int) -> None:
    """Destroy one of an Ogre's weapons.

    The attacker picks the weapon, so it is one that has yet to fire, if any has.
    """
    game = frame.game
    unit = frame.game.units[index]
    unit.left[part] -= 1
    game.last_action = game.turn
    count(game, unit.side, Event.WEAPONS_LOST)
    note_in_full(frame, Note.PART_LOST, index, unit.magazine, part, unit.left[part])
    scrap_if_spent(frame, index)


@kernel
def _jam(frame: SimState, index: int, weapon: int) -> None:
    """Put a weapon out of action until the end of the next turn."""
    unit = frame.game.units[index]
    if unit.alive and unit.left[weapon] > unit.jams[weapon]:
        unit.jams[weapon] += 1
        unit.spent[weapon] = max(unit.spent[weapon], unit.jams[weapon])
        count(frame.game, unit.side, Event.WEAPONS_JAMMED)
        note_in_full(frame, Note.JAMMED, index, 0, weapon, 0)


@kernel
def _settle_tie(frame: SimState, face: int, firer: int, weapon: int, target: int) -> None:
    game = frame.game
    unit = frame.game.units[target]
    if face == FIRER_JAMS:
        if firer != NOBODY:
            _jam(frame, firer, weapon)
    elif face <= LAST_DISABLED:
        unit.disabled_until = game.turn + 1
        unit.activated = True
        count(game, unit.side, Event.UNITS_DISABLED)
        note(frame, Note.DISABLED, target, 0)
    elif face <= LAST_IMMOBILIZED:
        unit.immobilized = True
        count(game, unit.side, Event.UNITS_IMMOBILIZED)
        note(frame, Note.IMMOBILIZED, target, 0)
    else:
        _jam(frame, target, Part.GUN)


@kernel
def hits(frame: SimState) -> bool:
    """Roll `frame.attack` to hit, and return whether it did."""
    attack = frame.attack
    if attack.control == 0:
        return True
    control = roll_attack_die(frame, Role.CONTROL, attack.control)
    best = roll_attack_die(frame, Role.SIGNATURE, attack.signature)
    best = max(best, roll_attack_die(frame, Role.COVER, attack.cover))
    return control > max(best, roll_attack_die(frame, Role.PDS, attack.pds))


@kernel
def count_attack(setup: Setup, game: Game, side: int, target: Unit, part: int) -> None:
    """Count an attack on an enemy Ogre among a side's events."""
    if target.category == Category.OGRE and target.side != side:
        count(game, side, Event.TREAD_ATTACKS if part == Part.TREADS else Event.WEAPON_ATTACKS)
        game.sides[side].events[Event.SHIFTED_ATTACKS] += setup.kinds[target.kind].stealth > 0


@kernel
def resolve_attack(frame: SimState, firer: int, weapon: int, target: int, part: int) -> bool:
    """Roll `frame.attack`, and say whether it hit. `firer` is NOBODY if no gun can jam.

    Rule 3: both dice must beat a system's armor. Rule 7: treads go by the higher one's margin.
    """
    attack = frame.attack
    come_under_fire(frame.game, target)
    if not hits(frame):
        count_luck(frame, target, -1)
        note(frame, Note.OUTCOME, target, Outcome.MISS)
        return False
    power = roll_attack_die(frame, Role.POWER, attack.power)
    impact = roll_attack_die(frame, Role.IMPACT, attack.impact)
    counted = min(power, impact) if attack.effect == Effect.SYSTEM else max(power, impact)
    margin = counted - roll_attack_die(frame, Role.ARMOR, attack.armor)
    count_luck(frame, target, margin)
    if margin == 0 and attack.effect == Effect.VEHICLE:
        face = roll_attack_die(frame, Role.TIE, 10)
        note(frame, Note.OUTCOME, target, Outcome.TIE)
        _settle_tie(frame, face, firer, weapon, target)
        return True
    note(frame, Note.OUTCOME, target, Outcome.DAMAGE if margin > 0 else Outcome.NO_EFFECT)
    if margin > 0 and attack.effect == Effect.TREADS:
        lose_treads(frame, target, margin)
    elif margin > 0 and attack.effect == Effect.SYSTEM:
        _lose_system(frame, target, part)
    elif margin > 0:
        destroy(frame, target)
    return True
