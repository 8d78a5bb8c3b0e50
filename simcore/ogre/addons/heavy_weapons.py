"""Heavy weapon infantry, and new missiles for it and for vehicles with a rack."""

from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.field_works import take_stores
from simcore.ogre.addons.rule import Rule, new_note
from simcore.ogre.rules.decisions import refuse
from simcore.ogre.rules.hooks import reveal_unit
from simcore.ogre.rules.journal import count_event, note
from simcore.ogre.rules.stacks import refresh_hex
from simcore.ogre.rules.weapons import is_idle, spend_turn
from simcore.ogre.state import note_keys
from simcore.ogre.state.codes import Category, Disabled, Role, Step, Verb, Works
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.hooks import AddOn, Hook
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import Order, SimState

_REPLACED = new_note(
    "replaced", note_keys.HERE | {"becomes": "amount:kind"}, "  {unit} is now {becomes}"
)


@kernel
def _is_indoors(setup: Setup, game: Game, unit: Unit) -> bool:
    """Whether a squad is in the hex of one of its side's command posts or buildings."""
    other = game.first_here[unit.hex]
    while other != NOBODY:
        host = game.units[other]
        kind = setup.kinds[host.kind]
        is_building = (kind.is_post and kind.directs == 0) or host.category == Category.BUILDING
        if is_building and host.side == unit.side:
            return True
        other = host.next_here
    return False


@kernel
def _is_missile_blocked(setup: Setup, game: Game, unit: Unit) -> bool:
    """Whether a squad may not fire its missile here and now.

    It may not indoors. In an overrun only defenders may, and not in their first round.
    """
    is_too_close = unit.role == Role.ATTACKING or (unit.role != Role.NONE and game.fight.may_ram)
    return is_too_close or _is_indoors(setup, game, unit)


@kernel
def update_squads(setup: Setup, sim: SimState, order: Order, subject: int) -> None:
    """Work out which heavy squads may fire their missiles, and replace those that have.

    A squad that has fired its missile, and cannot be rearmed, is regular infantry.
    """
    game = sim.game
    for index in range(setup.unit_count):
        unit = game.units[index]
        kind = setup.kinds[unit.kind]
        if not kind.is_heavy_infantry or unit.hex == NOWHERE:
            continue
        unit.missile_blocked = unit.loaded and _is_missile_blocked(setup, game, unit)
        if not unit.loaded and kind.turns_into != NOBODY:
            game.sides[unit.side].conversions[unit.kind] += 1
            unit.kind = kind.turns_into
            count_event(game, unit.side, Event.SQUADS_REPLACED)
            note(sim, _REPLACED, index, unit.hex, unit.kind)


HEAVY_WEAPONS = Rule(
    AddOn.HEAVY_WEAPONS,
    is_needed=lambda case: case.has("after_missile"),
    at=dict.fromkeys((Hook.MOVES_OVER, Hook.AFTER_ATTACK, Hook.ROUND_START), update_squads),
)


_REARMED = new_note(
    "rearmed",
    note_keys.UNIT | {"source": "subject:unit", "missiles": "amount"},
    "{unit} draws a missile from {source}, and has {missiles}",
)


@kernel
def stock_missiles(setup: Setup, sim: SimState, order: Order, side: int) -> None:
    """Count a side's spare missiles, which are wherever it has a source of supply."""
    spares = take_stores(setup, sim.game, side, Works.SPARE_MISSILE)
    sim.game.sides[side].spare_missiles += spares


@kernel
def can_be_rearmed(setup: Setup, game: Game, unit: Unit) -> bool:
    """Whether a unit lacks a missile that its side can give it.

    A squad's missiles are in its price. A vehicle's come out of its side's spares.
    """
    kind = setup.kinds[unit.kind]
    if kind.is_heavy_infantry:
        return not unit.loaded
    has_gap = unit.category == Category.VEHICLE and unit.armament.magazine < kind.magazine
    return has_gap and game.sides[unit.side].spare_missiles > 0


@kernel
def is_supplier(setup: Setup, game: Game, side: int, index: int) -> bool:
    """Whether a unit is a side's source of missiles, on the map and not carried."""
    unit = game.units[index]
    is_there = unit.hex != NOWHERE and unit.carrier == NOBODY
    return is_there and unit.side == side and setup.kinds[unit.kind].supplies


@kernel
def rearm_fault(setup: Setup, game: Game, index: int, source: int) -> int:
    """The fault of an order to rearm.

    It takes the unit's whole turn, in the hex of a source that does not move either.
    """
    unit = game.units[index]
    if game.step != Step.MOVEMENT:
        return Fault.WRONG_STEP
    if not can_be_rearmed(setup, game, unit):
        return Fault.NOTHING_TO_RELOAD
    if not 0 <= source < setup.unit_count or not is_supplier(setup, game, unit.side, source):
        return Fault.NO_SUPPLY
    if game.units[source].hex != unit.hex or game.units[source].moved:
        return Fault.NO_SUPPLY
    is_fit = unit.carrier == NOBODY and unit.disabled == Disabled.NO
    return Fault.NONE if is_fit and is_idle(unit) else Fault.NOT_IDLE


@kernel
def rearm(setup: Setup, sim: SimState, order: Order, subject: int) -> None:
    """Give a squad or a vehicle one missile."""
    game, index = sim.game, order.units[0]
    refuse(sim, game.side, rearm_fault(setup, game, index, order.target))
    unit = game.units[index]
    reveal_unit(setup, sim, index)
    spend_turn(unit)
    game.units[order.target].pace.stopped = True
    if unit.category == Category.INFANTRY:
        unit.loaded = True
    else:
        unit.armament.magazine += 1
        game.sides[game.side].spare_missiles -= 1
        refresh_hex(setup, game, unit.hex)
    count_event(game, game.side, Event.REARMINGS)
    note(sim, _REARMED, index, order.target, unit.armament.magazine + unit.loaded)


REARMING = Rule(
    AddOn.REARMING,
    is_needed=lambda case: case.rules.rearming and case.has("can_be_rearmed"),
    at={Hook.SIDE_SET_UP: stock_missiles},
    verbs={Verb.REARM: rearm},
    events=[Event.REARMINGS],
)
