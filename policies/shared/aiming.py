"""Orders that name one hex."""

from simcore.compiled import kernel
from simcore.rules.orders import order_task
from simcore.state.frame import Order
from simcore.state.limits import NOBODY
from simcore.state.setup import Setup


@kernel
def order_at(order: Order, verb: int, unit: int, at: int) -> bool:
    """Returns True."""
    order_task(order, verb, unit, NOBODY)
    order.steps, order.path[0] = 1, at
    return True


@kernel
def hex_about(setup: Setup, at: int, k: int) -> int:
    """For k from 0 to 6: a hex itself, and then each neighbour; NOWHERE off the map."""
    return at if k == 0 else setup.board.neighbour[at][k - 1]
