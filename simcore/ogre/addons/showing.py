"""Turns up a face-down counter that takes part in an add-on's order."""

from simcore.jit import kernel
from simcore.ogre.rules.joins import join, uses
from simcore.ogre.state.frame import SimState
from simcore.ogre.state.joins import AddOn, Point
from simcore.ogre.state.setup import Setup


@kernel
def show_unit(setup: Setup, frame: SimState, index: int) -> None:
    if uses(setup, AddOn.CAMOUFLAGE):
        join(setup, frame, Point.ACTS, frame.game.units[index].leader)
