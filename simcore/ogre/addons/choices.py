"""A side's pick among several options or routes."""

from simcore.core.dice import below
from simcore.jit import kernel
from simcore.ogre.rules.decisions import ask_choice, refuse
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import AgentState, SimState
from simcore.ogre.state.setup import Setup


@kernel
def pick(setup: Setup, frame: SimState, mind: AgentState, add_on: int, choices: int) -> int:
    """Counted from 0. A policy with no `choose` for the add-on picks by chance."""
    address = mind.counsel[add_on].choose
    if address == 0:
        return below(mind.stream, choices)
    choice = ask_choice(setup, frame, mind, address, choices)
    refuse(frame, mind.side, Fault.NONE if 0 <= choice < choices else Fault.BAD_ANSWER)
    return choice
