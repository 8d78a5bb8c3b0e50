"""The decisions that the engine asks of a policy, and the guard around each call."""

from collections.abc import Callable
from typing import Annotated, Any

from simcore.core.engine import RefusedError
from simcore.dirtside.state.codes import Fault
from simcore.dirtside.state.setup import MAX_UNITS, Setup
from simcore.dirtside.state.sim_state import AgentState, Game, SimState, Unit
from simcore.jit import CHECKED, I32, Record, Row, kernel, overlay, pointer, record, size_of

PASS = -1


@pointer
def call_decision(address: int, setup: Setup, game: Game, mind: AgentState, subject: int) -> int:
    """Call one of a policy's five decisions.

    - `plan`, once before set-up: prepare the scratch memory.
    - `deploy`: the hex for the unit `subject`.
    - `choose`, at each go: a unit whose platoon activates, an Ogre that fires what it has held,
      or PASS.
    - `act`: fill `mind.order` for the unit `subject` and return 1, or return 0 when it is done.
    - `react`: likewise, with fire at the enemy `subject`, which has entered a hex or flown in.
    """
    raise NotImplementedError


@pointer
def call_overrule(
    address: int,
    setup: Setup,
    game: Game,
    mind: AgentState,
    question: int,
    subject: int,
    suggestion: int,
) -> int:
    """Call the kernel by which a learning player has the last word on a policy's choice."""
    raise NotImplementedError


PROTOTYPES: dict[str, Callable[..., Any]] = dict.fromkeys(
    ("plan", "deploy", "choose", "act", "react"), call_decision
)

_WORDS = size_of(Game) // 4
_UNIT_WORDS = size_of(Unit) // 4


@record
class _Words(Record):
    words: Annotated[Row[I32], _WORDS]


_words_of = overlay(_Words)


@kernel
def _checksum(setup: Setup, game: Game) -> int:
    """A checksum of the position, without the unused unit records at its end."""
    words = _words_of(game).words
    total = 0
    for k in range(min(_WORDS, _WORDS - (MAX_UNITS - setup.unit_count) * _UNIT_WORDS)):
        total += words[k] * (k + 1)
    return total


@kernel
def refuse_if(frame: SimState, side: int, fault: int) -> None:
    """Stop the game with `RefusedError`, unless `fault` is NONE."""
    if fault != Fault.NONE:
        frame.fault = fault
        frame.fault_side = side
        raise RefusedError


@kernel
def ask_policy(setup: Setup, frame: SimState, side: int, decision: int, subject: int) -> int:
    """A side's answer to one decision. The checked build refuses any write to the position."""
    before = _checksum(setup, frame.game) if CHECKED else 0
    answer = call_decision(decision, setup, frame.game, frame.minds[side], subject)
    frame.asked = decision
    frame.subject = subject
    frame.choice = answer
    if CHECKED and before != _checksum(setup, frame.game):
        refuse_if(frame, side, Fault.WROTE_TO_GAME)
    return answer
