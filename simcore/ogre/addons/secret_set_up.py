"""A detachment that writes down its hexes, and takes them once all others have set up."""

from simcore.constants.codes import Status
from simcore.constants.limits import NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.declaring import Rule
from simcore.ogre.rules.stacks import lift, put
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.joins import AddOn, Point
from simcore.ogre.state.setup import Setup


@kernel
def write_down(setup: Setup, frame: SimState, order: Order, number: int) -> None:
    game, side = frame.game, setup.sides[frame.game.side]
    for index in range(side.first_unit, side.end_unit if setup.detachments[number].secret else 0):
        unit, piece = game.units[index], setup.pieces[index]
        if piece.detachment == number:
            frame.secrets.sites[index] = unit.hex if piece.hex == NOWHERE else NOWHERE
            if frame.secrets.sites[index] != NOWHERE:
                lift(setup, game, index)
                unit.status = Status.WAITING


@kernel
def take_places(setup: Setup, frame: SimState, order: Order, subject: int) -> None:
    """Whoever else has come to stand there."""
    for index in range(setup.unit_count):
        number = setup.pieces[index].detachment
        is_secret = setup.detachments[number].secret and frame.game.detachments[number].is_due
        if is_secret and frame.game.units[index].status == Status.WAITING:
            if frame.secrets.sites[index] != NOWHERE:
                put(setup, frame.game, index, frame.secrets.sites[index])


RULE = Rule(
    AddOn.SECRET_SET_UP,
    is_needed=lambda case: any(part.secret for part in case.detachments),
    at={Point.AFTER_SET_UP: write_down, Point.ALL_SET_UP: take_places},
)
