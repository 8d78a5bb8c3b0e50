"""What a side means to do this turn. All zeros is `tactical`'s own judgement."""

from simcore.jit import F64, Record, kernel, overlay, record
from simcore.ogre.state.frame import AgentState


@record
class Intent(Record):
    """The first five turn the dials of the same names: +1 doubles one, and -1 halves it."""

    caution: F64
    haste: F64
    thrift: F64
    disarming: F64
    huddle: F64
    east: F64  # every counter leans this way; at 1 a hex gained counts as much as one to its goal
    south: F64
    withdraws: F64  # 1 once the side is quitting the field; -1 while it stays to win by more


_as_intent = overlay(Intent)


@kernel
def intent_of(mind: AgentState) -> Intent:
    return _as_intent(mind.intent)
