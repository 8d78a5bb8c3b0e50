"""`Agent`: the part of a side's private state that is alike under every rule set."""

from typing import Annotated

from simcore.constants.codes import HARMS
from simcore.core.dice import Stream
from simcore.jit import F64, I32, I64, Record, Row, kernel, record

Luck = Annotated[Row[F64], 2 * HARMS]  # by `Harm` to a side and its allies, then to its enemies


@record
class Agent(Record):
    """A side's random stream, and what it has learned. Each rule set's `AgentState` extends it."""

    side: I32
    stream: Stream
    overrule: I64  # these two are the addresses of a learning player's kernel and memory, or 0
    workspace: I64
    networks: I64  # the address of its networks, one from each practice
    prior_weight: F64
    practices: I32
    games_a_shift: I32  # after so many, it meets the others' networks in another order; or 0
    practice: I32  # the one whose network plays this game
    luck: Luck  # a running total of the harm beyond the average, under `tells_luck`


@kernel
def reset_agent(mind: Agent, index: int) -> None:
    """Clear a side's luck, and choose its network by the game's number, as `Learned` describes."""
    shift = index // mind.games_a_shift if mind.games_a_shift > 0 else 0
    mind.practice = (index + shift) % max(1, mind.practices)
    for harm in range(2 * HARMS):
        mind.luck[harm] = 0.0
