"""Forces that a side chooses or rolls for. The units of the other options never take part."""

from simcore.constants.codes import Status
from simcore.constants.limits import NOBODY
from simcore.core.dice import below
from simcore.jit import kernel
from simcore.ogre.addons.choices import pick
from simcore.ogre.addons.declaring import Rule, new_note
from simcore.ogre.log import keys
from simcore.ogre.rules.journal import note
from simcore.ogre.rules.losses import remove
from simcore.ogre.rules.setting_up import is_fielded
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.joins import AddOn, Point
from simcore.ogre.state.setup import Setup

_OPTION_CHOSEN = new_note(
    "option_chosen",
    keys.OWNER | {"choice": "amount"},
    {
        "": "{owner} chooses its force: {option}",
        "rolled": "{owner} rolls for its force: {option}",
    },
)


@kernel
def pick_option(setup: Setup, frame: SimState, order: Order, subject: int) -> None:
    """For the side whose turn it is, just before the first of its options could take the field."""
    game, side, state = frame.game, setup.sides[frame.game.side], frame.game.sides[frame.game.side]
    if side.option_count == 0 or state.option != NOBODY or game.turn < side.option_turn:
        return
    if game.turn == 0 and setup.detachments[subject].option == NOBODY:
        return
    if side.rolls_option:
        state.option = below(frame.dice.stream, side.option_count)
    elif side.option_count > 1:
        state.option = pick(setup, frame, frame.minds[game.side], AddOn.OPTIONS, side.option_count)
    else:
        state.option = 0
    note(frame, _OPTION_CHOSEN, NOBODY, game.side, state.option)
    log, frame.log.on = frame.log.on, False  # what they carry is dropped unseen
    for index in range(side.first_unit, side.end_unit):
        is_left_out = not is_fielded(setup, game, setup.pieces[index].detachment)
        if is_left_out and game.units[index].status == Status.WAITING:
            remove(setup, frame, index, Status.ABSENT)
    frame.log.on = log


RULE = Rule(
    AddOn.OPTIONS,
    is_needed=lambda case: any(part.option for part in case.detachments),
    at=dict.fromkeys((Point.BEFORE_SET_UP, Point.TURN_START), pick_option),
)
