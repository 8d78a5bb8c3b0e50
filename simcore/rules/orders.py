"""Writing an order, and the checks that every order must pass."""

from simcore.compiled import kernel
from simcore.rules.groups import in_play, is_fighter
from simcore.rules.reach import Reach, trace
from simcore.state.codes import Verb, Weapon
from simcore.state.faults import Fault
from simcore.state.frame import Frame, Order
from simcore.state.limits import MAX_UNITS, NOBODY
from simcore.state.setup import Setup


@kernel
def begin(order: Order, verb: int, target: int) -> None:
    """Start an order with no units in it. `target` is an enemy, a pack or NOBODY."""
    order.verb, order.target = verb, target
    order.count = order.steps = 0
    order.leaves = False


@kernel
def add_shot(order: Order, unit: int, weapon: int) -> None:
    order.units[order.count], order.weapons[order.count] = unit, weapon
    order.count += 1


@kernel
def add_unit(order: Order, unit: int) -> None:
    add_shot(order, unit, Weapon.GUN)


@kernel
def order_task(order: Order, verb: int, unit: int, pack: int) -> bool:
    """A whole order for one unit: pick up, drop, reload or overrun again. Returns True."""
    begin(order, verb, pack)
    add_unit(order, unit)
    return True


@kernel
def order_move(order: Order, reach: Reach, counter: int, to: int, leaves: bool) -> bool:
    """Move a counter to a hex in its `reach`, and perhaps on off the map. Returns True."""
    order_task(order, Verb.MOVE, counter, NOBODY)
    trace(reach, to, order)
    order.leaves = leaves
    return True


@kernel
def units_fault(setup: Setup, frame: Frame, side: int, order: Order) -> int:
    """An order names the side's own squads and vehicles, each once."""
    alone = Verb.PICK_UP <= order.verb <= Verb.RELOAD
    if not 1 <= order.count <= (1 if alone else MAX_UNITS):
        return Fault.BAD_COUNT
    for k in range(order.count):
        index = order.units[k]
        if not setup.sides[side].first_unit <= index < setup.sides[side].end_unit:
            return Fault.NOT_OWN_UNIT
        if not in_play(frame.game.units[index]) or not is_fighter(frame.game.units[index]):
            return Fault.NOT_OWN_UNIT
        frame.named[index] = False
    for k in range(order.count):
        if frame.named[order.units[k]]:
            return Fault.NAMED_TWICE
        frame.named[order.units[k]] = True
    return Fault.NONE
