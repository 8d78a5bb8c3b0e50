"""A side's pick among several options or routes."""

from simcore.compiled import kernel
from simcore.rules.decisions import ask_choice, refuse
from simcore.rules.dice import below
from simcore.state.faults import Fault
from simcore.state.frame import Frame, Mind
from simcore.state.setup import Setup


@kernel
def pick(setup: Setup, frame: Frame, mind: Mind, add_on: int, choices: int) -> int:
    """Counted from 0. A policy with no `choose` for the add-on picks by chance."""
    address = mind.counsel[add_on].choose
    if address == 0:
        return below(mind.stream, choices)
    choice = ask_choice(setup, frame, mind, address, choices)
    refuse(frame, mind.side, Fault.NONE if 0 <= choice < choices else Fault.BAD_ANSWER)
    return choice
