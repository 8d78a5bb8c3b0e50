"""Sends area fire on its way: an Ogre's missiles, and missions from off the table."""

from simcore.constants.limits import NOBODY, NOWHERE
from simcore.dirtside.rules.attacks import (
    has_part,
    inches_between,
    is_disabled,
    is_own,
    sees,
    unfired,
)
from simcore.dirtside.rules.damage import scrap_if_spent
from simcore.dirtside.rules.journal import count, note_in_full
from simcore.dirtside.state.codes import Category, Event, Fault, Note, Part, Sheaf
from simcore.dirtside.state.setup import Setup, land_of
from simcore.dirtside.state.sim_state import (
    MARKERS,
    MAX_STRIKES,
    Game,
    Order,
    SimState,
    Strike,
    Unit,
)
from simcore.jit import kernel
from simcore.jit.addresses import copy

MARKER_GAP = 4  # inches
OBSERVING = 60  # inches
OPEN_REALS = 3
_LOCATED_FOR_EVER = 10_000


@kernel
def is_located(game: Game, unit: Unit) -> bool:
    """Whether counter-battery fire can find a unit.

    Rule 6: an Ogre's radar finds a battery that has fired, and a rack that has just done so.
    """
    return unit.alive and unit.located_until >= game.turn


@kernel
def _aim_fault(setup: Setup, game: Game, side: int, order: Order) -> int:
    """Why the target of area fire is illegal, or NONE.

    Area fire names a target only if that is an Ogre, and then names a system too.
    """
    if order.target == NOBODY:
        return Fault.NONE
    if not is_own(setup, game, 1 - side, order.target):
        return Fault.BAD_TARGET
    target = game.units[order.target]
    if target.category != Category.OGRE or order.sheaf == Sheaf.OPEN:
        return Fault.BAD_TARGET
    return Fault.NONE if has_part(target, order.part) else Fault.BAD_PART


@kernel
def _is_chained(setup: Setup, order: Order, marker: int) -> bool:
    for k in range(marker):
        if inches_between(setup, order.markers[k], order.markers[marker]) <= MARKER_GAP:
            return True
    return marker == 0


@kernel
def _markers_fault(setup: Setup, unit: Unit, order: Order) -> int:
    """Why a missile's markers are illegal, or NONE.

    Rule 6: there are five, of which three or one are real. A fusion warhead has one.
    """
    if order.count != (1 if order.sheaf == Sheaf.FUSION else MARKERS) or order.real >> order.count:
        return Fault.BAD_MARKERS
    reals = 0
    reach = setup.kinds[unit.kind].arms[Part.MISSILES].range
    for k in range(order.count):
        at = order.markers[k]
        reals = reals + (order.real >> k & 1)
        if not 0 <= at < land_of(setup).board.hexes or not _is_chained(setup, order, k):
            return Fault.BAD_MARKERS
        if inches_between(setup, unit.hex, at) > reach:
            return Fault.OUT_OF_RANGE
    is_right = reals == (OPEN_REALS if order.sheaf == Sheaf.OPEN else 1)
    return Fault.NONE if is_right else Fault.BAD_MARKERS


@kernel
def _counter_battery_fault(setup: Setup, game: Game, unit: Unit, order: Order) -> int:
    """Why counter-battery fire is illegal, or NONE.

    It is a closed sheaf that needs no line of sight. Off the table it needs no markers.
    """
    if not is_own(setup, game, 1 - unit.side, order.target) or order.sheaf != Sheaf.CLOSED:
        return Fault.NOT_LOCATED
    target = game.units[order.target]
    if not is_located(game, target):
        return Fault.NOT_LOCATED
    if target.hex == NOWHERE:
        return Fault.NONE if order.count == 0 else Fault.BAD_MARKERS
    if order.part != Part.RACKS or order.markers[0] != target.hex or order.real != 1:
        return Fault.NOT_LOCATED
    return _aim_fault(setup, game, unit.side, order) or _markers_fault(setup, unit, order)


@kernel
def launch_fault(setup: Setup, game: Game, unit: Unit, order: Order) -> int:
    """Why an order to launch a missile is illegal, or NONE."""
    if not Part.MISSILES <= order.weapon <= Part.RACKS or unfired(unit, order.weapon) == 0:
        return Fault.NO_WEAPON
    if game.sides[unit.side].strike_count == MAX_STRIKES:
        return Fault.TOO_MANY_STRIKES
    if not Sheaf.OPEN <= order.sheaf <= Sheaf.FUSION:
        return Fault.BAD_MARKERS
    if order.sheaf == Sheaf.FUSION and not setup.rules.fusion:
        return Fault.NO_FUSION
    if order.counter_battery:
        return _counter_battery_fault(setup, game, unit, order)
    fault = _aim_fault(setup, game, unit.side, order) or _markers_fault(setup, unit, order)
    return fault or (Fault.NONE if sees(setup, unit.hex, order.markers[0]) else Fault.UNSEEN)


@kernel
def can_observe(setup: Setup, game: Game, unit: Unit, at: int) -> bool:
    """Whether a unit can call a strike on a hex."""
    is_able = unit.hex != NOWHERE and unit.category <= Category.OGRE and not is_disabled(game, unit)
    return (
        is_able and sees(setup, unit.hex, at) and inches_between(setup, unit.hex, at) <= OBSERVING
    )


@kernel
def call_fault(setup: Setup, game: Game, unit: Unit, order: Order) -> int:
    """Why a call for a strike from off the table is illegal, or NONE.

    Rule 9: it is a closed sheaf on one marker that a friend sees. Against an Ogre, that friend must
    be one that designates.
    """
    at = order.markers[0]
    if unit.category < Category.ARTILLERY:
        return Fault.NO_WEAPON
    if game.sides[unit.side].strike_count == MAX_STRIKES:
        return Fault.TOO_MANY_STRIKES
    if order.counter_battery:
        return Fault.NOT_LOCATED
    is_one = order.count == 1 and order.real == 1 and order.sheaf == Sheaf.CLOSED
    if not is_one or not 0 <= at < land_of(setup).board.hexes:
        return Fault.BAD_MARKERS
    if not is_own(setup, game, unit.side, order.observer):
        return Fault.NO_OBSERVER
    observer = game.units[order.observer]
    fault = _aim_fault(setup, game, unit.side, order)
    if fault == Fault.NONE and order.target != NOBODY:
        if not setup.kinds[observer.kind].designates:
            return Fault.NO_OBSERVER
        if not can_observe(setup, game, observer, game.units[order.target].hex):
            return Fault.UNSEEN
    return fault or (Fault.NONE if can_observe(setup, game, observer, at) else Fault.UNSEEN)


@kernel
def _insert(strike: Strike, at: int) -> None:
    place = strike.count
    while place > 0 and strike.markers[place - 1] > at:
        strike.markers[place] = strike.markers[place - 1]
        place -= 1
    strike.markers[place] = at
    strike.count += 1


@kernel
def _place(frame: SimState, index: int, order: Order, observer: int) -> None:
    """Put a strike's markers face down. Which are real is kept out of the `Game`."""
    side = frame.game.units[index].side
    state = frame.game.sides[side]
    strike = state.strikes[state.strike_count]
    warhead = frame.warheads[side][state.strike_count]
    strike.source = index
    strike.observer = observer
    strike.negated = False
    strike.count = 0
    warhead.sheaf = order.sheaf
    warhead.target = order.target
    warhead.count = 0
    warhead.counter_battery = order.counter_battery
    warhead.part = Part.GUN if order.target == NOBODY or order.count == 0 else order.part
    for k in range(order.count):
        _insert(strike, order.markers[k])
        note_in_full(frame, Note.MARKER, index, order.markers[k], 0, order.real >> k & 1)
        if order.real >> k & 1:
            warhead.real[warhead.count] = order.markers[k]
            warhead.count += 1
    copy(warhead, frame.minds[side].warheads[state.strike_count])
    state.strike_count += 1
    note_in_full(frame, Note.WARHEAD, index, warhead.target, warhead.part, warhead.sheaf)


@kernel
def launch(frame: SimState, index: int, order: Order) -> None:
    """Send one of an Ogre's missiles on its way."""
    game = frame.game
    unit = frame.game.units[index]
    if order.weapon == Part.RACKS:
        unit.spent[Part.RACKS] += 1
        unit.magazine -= 1
        unit.located_until = game.turn + 1
    else:
        unit.left[Part.MISSILES] -= 1
    _place(frame, index, order, NOBODY)
    note_in_full(frame, Note.LAUNCHED, index, 0, order.weapon, order.counter_battery)
    scrap_if_spent(frame, index)


@kernel
def call_strike(setup: Setup, frame: SimState, index: int, order: Order) -> None:
    """Send a fire mission or an air strike on its way."""
    game = frame.game
    unit = frame.game.units[index]
    is_battery = unit.category == Category.ARTILLERY
    unit.stock -= 1
    unit.located_until = _LOCATED_FOR_EVER if is_battery else 0
    count(game, unit.side, Event.FIRE_MISSIONS if is_battery else Event.AIR_STRIKES)
    game.sides[unit.side].events[Event.CHEMICAL_STRIKES] += setup.kinds[unit.kind].chemical
    _place(frame, index, order, NOBODY if order.target == NOBODY else order.observer)
    note_in_full(frame, Note.CALLED, index, order.observer, 0, unit.stock)
