"""Entry in column: each stack has 1 MP less than the one before it."""

from simcore.constants.codes import Status
from simcore.constants.limits import GROUP, NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.declaring import Rule
from simcore.ogre.rules.decisions import refuse
from simcore.ogre.rules.stacks import load_of
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.joins import AddOn, Point
from simcore.ogre.state.setup import Setup


@kernel
def form_up(setup: Setup, frame: SimState, order: Order, side: int) -> None:
    for number in range(setup.sides[side].first_detachment, setup.sides[side].end_detachment):
        frame.game.detachments[number].queued = 0


@kernel
def _is_moving(frame: SimState, order: Order, index: int) -> bool:
    for k in range(order.count):
        if order.units[k] == frame.game.units[index].leader:
            return True
    return False


@kernel
def file_on(setup: Setup, frame: SimState, order: Order, subject: int) -> None:
    """Counters fill the stacks as they enter. One is full when it has no room for a vehicle."""
    game, number = frame.game, setup.pieces[order.units[0]].detachment
    is_entering = game.units[order.units[0]].hex == NOWHERE and order.steps > 0
    if not is_entering or not setup.detachments[number].column:
        return
    state, side = game.detachments[number], setup.sides[game.side]
    for k in range(order.count):
        state.queued += load_of(setup, game, order.units[k])
    is_one_stack = state.queued <= setup.rules.stack_load
    refuse(frame, game.side, Fault.NONE if is_one_stack else Fault.OVERSTACKED)
    if state.queued + GROUP > setup.rules.stack_load:
        state.queued = 0
        for index in range(side.first_unit, side.end_unit):
            unit = game.units[index]
            is_behind = unit.status == Status.WAITING and not _is_moving(frame, order, index)
            if is_behind and setup.pieces[index].detachment == number:
                unit.pace.points = max(0, unit.pace.points - 1)


RULE = Rule(
    AddOn.COLUMNS,
    is_needed=lambda case: any(part.column for part in case.detachments),
    at={Point.TURN_START: form_up, Point.BEFORE_MOVE: file_on},
)
