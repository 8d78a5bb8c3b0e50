"""How a detachment comes on once play has begun: it picks its entry, or sets up in its zone."""

from simcore.constants.limits import NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.rule import Rule, new_note
from simcore.ogre.rules.deployment import choose_entry, deploy
from simcore.ogre.rules.forecast import turn_limit
from simcore.ogre.rules.journal import count_event, note, note_roll
from simcore.ogre.state import note_keys
from simcore.ogre.state.events import Event
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import SimState
from simcore.ogre.state.triggers import Trigger

_ARRIVAL = new_note(
    "arrival",
    note_keys.DETACHMENT | {"needs": "against:die", "die": "die:die", "arrives": "result:flag"},
    {
        "": "{force}{rolls_and} does not arrive",
        "arrives": "{force}{rolls_and} arrives",
    },
)


@kernel
def note_arrival(setup: Setup, sim: SimState, trigger: Trigger, die: int, arrives: bool) -> None:
    """Log the test of a detachment's own `arrives`, `when` and `roll`."""
    note(sim, _ARRIVAL, trigger.detachment, trigger.side, 0)
    note_roll(sim, setup.triggers.rows[trigger.first_row].low, die, arrives)


@kernel
def count_arrival(setup: Setup, sim: SimState, number: int, is_last: bool) -> None:
    """Count an arrival. One that cannot come again is given its turns, past the turn limit."""
    game = sim.game
    count_event(game, setup.detachments[number].side, Event.ARRIVALS)
    if is_last and game.turn >= turn_limit(setup, game):
        game.extra_turns = game.turn


@kernel
def interrupt_turn(setup: Setup, sim: SimState, side: int) -> int:
    """Let a side act as if the turn were its own, and return the side whose turn it is."""
    playing = sim.game.side
    sim.interrupts_secret_turn = side != playing and setup.sides[playing].has_secret_turn
    sim.game.side = side
    return playing


@kernel
def resume_turn(sim: SimState, playing: int) -> None:
    """Hand the turn back to the side that `interrupt_turn` took it from."""
    sim.interrupts_secret_turn = False
    sim.game.side = playing


@kernel
def take_field_late(setup: Setup, sim: SimState, number: int) -> None:
    """Have a detachment's waiting units pick their entry, or set up, in any side's turn."""
    game, part = sim.game, setup.detachments[number]
    playing = interrupt_turn(setup, sim, part.side)
    game.mustering = number
    game.detachments[number].is_due = True
    if part.enters:
        choose_entry(setup, sim)
    elif part.zone != NOWHERE:
        deploy(setup, sim, sim.minds[part.side])
    resume_turn(sim, playing)


@kernel
def arrive(setup: Setup, sim: SimState, number: int) -> None:
    """Bring on a detachment that has waited since the start. It may move and fire."""
    count_arrival(setup, sim, number, True)
    take_field_late(setup, sim, number)


@kernel
def set_up_those_waiting(setup: Setup, sim: SimState, side: int) -> None:
    """Set up the units that have found no legal hex until now."""
    for number in range(setup.sides[side].first_detachment, setup.sides[side].end_detachment):
        part = setup.detachments[number]
        if sim.game.detachments[number].is_due and not part.enters:
            take_field_late(setup, sim, number)


ARRIVALS = Rule(
    is_needed=lambda case: any(p.is_late for p in case.detachments) or case.has_effect("bring"),
    events=[Event.ARRIVALS],
)
