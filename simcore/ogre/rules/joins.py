"""Calls the add-ons that are in play."""

from simcore.jit import kernel, pointer
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.setup import Setup


@pointer
def call_join(address: int, setup: Setup, frame: SimState, order: Order, subject: int) -> None:
    """What an add-on does at a `Point`, or for a verb of its own."""
    raise NotImplementedError


@kernel
def join(setup: Setup, frame: SimState, point: int, subject: int) -> None:
    junction = frame.joins.points[point]
    for k in range(junction.count):
        call_join(junction.addresses[k], setup, frame, frame.minds[frame.game.side].order, subject)


@kernel
def uses(setup: Setup, add_on: int) -> bool:
    return setup.rules.add_ons >> add_on & 1 != 0
