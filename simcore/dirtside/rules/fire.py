"""Direct fire: in an activation, at a unit that is moving, or at an aircraft."""

from simcore.constants.limits import NOBODY, NOWHERE
from simcore.dirtside.rules.attacks import (
    aim_anti_air,
    aim_direct,
    cover_of,
    has_part,
    inches_between,
    is_own,
    sees,
    shift_for,
    unfired,
)
from simcore.dirtside.rules.damage import count_attack, resolve_attack
from simcore.dirtside.rules.decisions import ask_policy, refuse_if
from simcore.dirtside.rules.journal import count, note_in_full
from simcore.dirtside.state.codes import GUNS, Category, Event, Fault, Note, Part, Verb
from simcore.dirtside.state.setup import Setup
from simcore.dirtside.state.sim_state import MAX_SHOTS, Game, Order, Shot, SimState, Unit
from simcore.jit import kernel


@kernel
def shot_fault(setup: Setup, game: Game, unit: Unit, shot: Shot, mover: int) -> int:
    """Why a shot is illegal, or NONE.

    `mover` is the unit that has drawn opportunity fire, or NOBODY.
    """
    if not 0 <= shot.weapon < GUNS or unit.hex == NOWHERE:
        return Fault.NO_WEAPON
    if not is_own(setup, game, 1 - unit.side, shot.target):
        return Fault.BAD_TARGET
    target = game.units[shot.target]
    if shot.target != mover and (mover != NOBODY or target.hex == NOWHERE):
        return Fault.BAD_TARGET
    if not has_part(target, shot.part):
        return Fault.BAD_PART
    is_aloft = target.category == Category.AIRCRAFT
    if is_aloft and shot.weapon != Part.MAIN and shot.weapon != Part.SECONDARY:
        return Fault.NOT_A_BATTERY
    at = game.opportunity_hex if is_aloft else target.hex
    if inches_between(setup, unit.hex, at) > setup.kinds[unit.kind].arms[shot.weapon].range:
        return Fault.OUT_OF_RANGE
    return Fault.NONE if is_aloft or sees(setup, unit.hex, at) else Fault.UNSEEN


@kernel
def volley_fault(setup: Setup, game: Game, unit: Unit, order: Order, mover: int) -> int:
    """Why an order to fire is illegal, or NONE."""
    if not 0 < order.count <= MAX_SHOTS:
        return Fault.NO_WEAPON
    used = 0  # a byte for each type of gun
    for k in range(order.count):
        fault = shot_fault(setup, game, unit, order.shots[k], mover)
        if fault != Fault.NONE:
            return fault
        weapon = order.shots[k].weapon
        used += 1 << 8 * weapon
        if used >> 8 * weapon & 0xFF > unfired(unit, weapon):
            return Fault.NO_WEAPON
    return Fault.NONE


@kernel
def _shoot(setup: Setup, frame: SimState, index: int, shot: Shot, manner: int) -> bool:
    """Fire one shot, and return whether it hit.

    Rule 10: an Ogre's aim does not suffer from its move.
    """
    game = frame.game
    unit = game.units[index]
    target = game.units[shot.target]
    arm = setup.kinds[unit.kind].arms[shot.weapon]
    kind = setup.kinds[target.kind]
    if manner == Note.ANTI_AIR:
        aim_anti_air(frame.attack, arm, kind)
        count(game, unit.side, Event.ANTI_AIR_ATTACKS)
    else:
        hasty = manner == Note.FIRE and game.activation.hasty and unit.category != Category.OGRE
        shift = shift_for(arm, inches_between(setup, unit.hex, target.hex), hasty)
        aim_direct(frame.attack, arm, shift, kind, shot.part, cover_of(setup, target))
    events = game.sides[unit.side].events
    events[Event.ATTACKS] += 1
    events[Event.GUIDED_SHOTS] += arm.guided
    events[Event.OPPORTUNITY_SHOTS] += manner == Note.OPPORTUNITY
    count_attack(setup, game, unit.side, target, shot.part)
    note_in_full(frame, manner, index, shot.target, shot.part, shot.weapon)
    return resolve_attack(frame, index, shot.weapon, shot.target, shot.part)


@kernel
def fire_volley(setup: Setup, frame: SimState, index: int, order: Order, manner: int) -> bool:
    """Fire an order's shots, and return whether any hit.

    Rule 4: all are declared first, so one whose target is gone is lost.
    """
    game = frame.game
    has_hit = False
    unit = game.units[index]
    for k in range(order.count):
        shot = order.shots[k]
        unit.spent[shot.weapon] += 1
        if game.units[shot.target].alive and has_part(game.units[shot.target], shot.part):
            has_hit |= _shoot(setup, frame, index, shot, manner)
        else:
            count(game, unit.side, Event.WASTED_SHOTS)
            note_in_full(frame, Note.WASTED, index, shot.target, shot.part, shot.weapon)
    return has_hit


@kernel
def may_react(game: Game, unit: Unit) -> bool:
    """Whether a unit may take opportunity fire now.

    It may fire once at each opportunity. Any unit but an Ogre gives up its activation to do so.
    """
    is_free = unit.category == Category.OGRE or not unit.activated
    return is_free and unit.hex != NOWHERE and unit.last_opportunity != game.opportunities


@kernel
def _reaction_fault(setup: Setup, game: Game, order: Order, mover: int) -> int:
    if order.verb != Verb.FIRE:
        return Fault.NO_SUCH_VERB
    if not is_own(setup, game, 1 - game.units[mover].side, order.unit):
        return Fault.NOT_OWN
    if not may_react(game, game.units[order.unit]):
        return Fault.CANNOT_FIRE
    return volley_fault(setup, game, game.units[order.unit], order, mover)


@kernel
def draw_fire(setup: Setup, frame: SimState, mover: int, at: int) -> bool:
    """Let the enemy fire at a unit that enters or overflies a hex. Return whether it was hit."""
    game = frame.game
    has_hit = False
    target = game.units[mover]
    mind = frame.minds[1 - target.side]
    game.opportunities += 1
    game.opportunity_hex = at
    manner = Note.ANTI_AIR if target.category == Category.AIRCRAFT else Note.OPPORTUNITY
    while target.alive and ask_policy(setup, frame, mind.side, mind.decisions.react, mover):
        refuse_if(frame, mind.side, _reaction_fault(setup, game, mind.order, mover))
        unit = game.units[mind.order.unit]
        unit.last_opportunity = game.opportunities
        unit.activated |= unit.category != Category.OGRE
        has_hit |= fire_volley(setup, frame, mind.order.unit, mind.order, manner)
    return has_hit
