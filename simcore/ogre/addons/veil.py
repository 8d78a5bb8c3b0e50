"""Makes the copy of the position from which add-ons hide their secrets."""

from simcore.jit import kernel
from simcore.jit.addresses import copy
from simcore.ogre.rules.joins import join
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.joins import Point
from simcore.ogre.state.setup import Setup


@kernel
def veil(setup: Setup, frame: SimState, order: Order, viewer: int) -> None:
    join(setup, frame, Point.BEFORE_VEIL, viewer)
    copy(frame.game, frame.veiled)
    join(setup, frame, Point.VEIL, viewer)
