"""Makes the copy of the position from which add-ons hide their secrets."""

from simcore.compiled import kernel
from simcore.compiled.addresses import copy
from simcore.rules.joins import join
from simcore.state.frame import Frame, Order
from simcore.state.joins import Point
from simcore.state.setup import Setup


@kernel
def veil(setup: Setup, frame: Frame, order: Order, viewer: int) -> None:
    join(setup, frame, Point.BEFORE_VEIL, viewer)
    copy(frame.game, frame.veiled)
    join(setup, frame, Point.VEIL, viewer)
