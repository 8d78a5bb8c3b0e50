"""Detachments that come later: in a set turn, on a roll, or when a condition holds."""

from simcore.core.dice import roll
from simcore.jit import kernel
from simcore.ogre.addons.declaring import Rule, new_note
from simcore.ogre.log import keys
from simcore.ogre.rules.facts import is_met
from simcore.ogre.rules.forecasting import turn_limit
from simcore.ogre.rules.journal import count, note, note_roll
from simcore.ogre.rules.setting_up import choose_entry, deploy, is_fielded
from simcore.ogre.state.events import Event
from simcore.ogre.state.frame import Order, SimState
from simcore.ogre.state.joins import AddOn, Point
from simcore.ogre.state.setup import Setup

_ARRIVAL = new_note(
    "arrival",
    keys.DETACHMENT | {"needs": "against:die", "die": "die:die", "arrives": "result:flag"},
    {
        "": "{force}{rolls_and} does not arrive",
        "arrives": "{force}{rolls_and} arrives",
    },
)


@kernel
def _comes_due(setup: Setup, frame: SimState, number: int) -> bool:
    """A game that waits only for a turn or a roll is not stalling."""
    game, part = frame.game, setup.detachments[number]
    if part.trigger.length > 0 and not is_met(setup, frame, part.trigger):
        return False
    game.last_action = game.turn
    if game.turn < part.arrives:
        return False
    die = roll(frame.dice) if part.roll > 0 else 0
    note(frame, _ARRIVAL, number, part.side, 0)
    note_roll(frame, part.roll, die, die >= part.roll)
    return die >= part.roll


@kernel
def call_up(setup: Setup, frame: SimState, order: Order, side: int) -> None:
    """At the start of a side's turn. What arrives may move and fire in it."""
    game = frame.game
    for number in range(setup.sides[side].first_detachment, setup.sides[side].end_detachment):
        part, state = setup.detachments[number], game.detachments[number]
        if part.arrives == 0 or not is_fielded(setup, game, number):
            continue
        game.mustering = number
        if not state.is_due and _comes_due(setup, frame, number):
            state.is_due = True
            count(game, side, Event.ARRIVALS)
            if game.turn >= turn_limit(setup, game):
                game.extra_turns = game.turn
            if part.enters:
                choose_entry(setup, frame)
        if state.is_due and not part.enters:
            deploy(setup, frame, frame.minds[side])


RULE = Rule(
    AddOn.ARRIVALS,
    is_needed=lambda case: any(part.is_late for part in case.detachments),
    at={Point.TURN_START: call_up},
    events=[Event.ARRIVALS],
)
