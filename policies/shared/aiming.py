"""Orders that name one hex."""

from simcore.compiled import kernel
from simcore.rules.orders import order_task
from simcore.state.frame import Order
from simcore.state.limits import NOBODY


@kernel
def order_at(order: Order, verb: int, unit: int, at: int) -> bool:
    """Returns True."""
    order_task(order, verb, unit, NOBODY)
    order.steps, order.path[0] = 1, at
    return True
