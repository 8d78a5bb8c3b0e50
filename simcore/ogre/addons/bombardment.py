"""Cruise missiles from off the map."""

from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.cruise import note_flight, path_fault, send_missile
from simcore.ogre.addons.declaring import Rule, new_note
from simcore.ogre.log import keys
from simcore.ogre.rules.decisions import refuse
from simcore.ogre.rules.journal import note
from simcore.ogre.state.codes import Step, Verb
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.game import Game
from simcore.ogre.state.joins import AddOn, Point
from simcore.ogre.state.setup import Setup

_BOMBARDMENT = new_note(
    "bombardment", keys.OWNER | {"path": "list:path"}, "{owner} calls for a cruise missile: {route}"
)


@kernel
def has_missile(setup: Setup, game: Game) -> bool:
    """Whether the side whose turn it is may call for one now. One with no units left may not."""
    side, state = setup.sides[game.side], game.sides[game.side]
    is_left = state.launched < side.missiles_a_turn and state.launched_in_all < side.missile_stock
    return is_left and state.strength > 0 and game.step == Step.FIRE


@kernel
def bombardment_fault(setup: Setup, game: Game, order: Order) -> int:
    """The path starts in the side's own stretch of edge."""
    if not has_missile(setup, game):
        return Fault.CANNOT_FIRE if game.step == Step.FIRE else Fault.WRONG_STEP
    fault = path_fault(setup, game, order, NOWHERE)
    if fault != Fault.NONE:
        return fault
    is_own_edge = setup.regions[setup.sides[game.side].missile_entry].holds[order.path[0]]
    return Fault.NONE if is_own_edge else Fault.NOT_IN_ZONE


@kernel
def bombard(setup: Setup, frame: SimState, order: Order, subject: int) -> None:
    game, state = frame.game, frame.game.sides[frame.game.side]
    refuse(frame, game.side, bombardment_fault(setup, game, order))
    state.launched, state.launched_in_all = state.launched + 1, state.launched_in_all + 1
    note_flight(frame, order)
    note(frame, _BOMBARDMENT, NOBODY, game.side, 0)
    send_missile(setup, frame, order)


@kernel
def reload_battery(setup: Setup, frame: SimState, order: Order, side: int) -> None:
    frame.game.sides[side].launched = 0


RULE = Rule(
    AddOn.BOMBARDMENT,
    is_needed=lambda case: any(side.cruise_missiles for side in case.sides),
    at={Point.TURN_START: reload_battery},
    verbs={Verb.BOMBARD: bombard},
)
