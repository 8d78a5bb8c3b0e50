"""Turns up a face-down counter that takes part in an add-on's order."""

from simcore.compiled import kernel
from simcore.rules.joins import join, uses
from simcore.state.frame import Frame
from simcore.state.joins import AddOn, Point
from simcore.state.setup import Setup


@kernel
def show_unit(setup: Setup, frame: Frame, index: int) -> None:
    if uses(setup, AddOn.CAMOUFLAGE):
        join(setup, frame, Point.ACTS, frame.game.units[index].leader)
