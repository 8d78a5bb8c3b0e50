"""Orders that name one hex."""

from simcore.jit import kernel
from simcore.ogre.rules.orders import order_task
from simcore.ogre.state.frame import Order
from simcore.ogre.state.limits import NOBODY


@kernel
def order_at(order: Order, verb: int, unit: int, at: int) -> bool:
    """Returns True."""
    order_task(order, verb, unit, NOBODY)
    order.steps, order.path[0] = 1, at
    return True
