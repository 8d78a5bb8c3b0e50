"""The memory of Dirtside's `learner`, and the network's head for each of its decisions."""

from typing import Annotated

from policies.dirtside.tactical.state import Weights
from policies.learner.network import Head
from policies.learner.workspace import NetworkState
from simcore.dirtside.state.setup import SIDES
from simcore.dirtside.state.sim_state import AgentState
from simcore.jit import I8, I32, Bool, Code, Row, kernel, record
from simcore.jit.addresses import at_address

STYLE_DIALS = 16
PLAN_DIALS = 2


class Decision(Code):
    """Each kind of decision, as the `Head` of the network that makes it."""

    WARHEAD = Head.YES_OR_NO
    ACTIVATION = Head.NUMBER
    SITE = Head.SITE
    STYLE = Head.RALLY
    PLAN = Head.PLAN
    MOVE = Head.MOVE
    TARGET = Head.TARGET
    PART = Head.ATTACK


@record
class Workspace(NetworkState):
    """All that one seat of Dirtside's `learner` writes to."""

    style: Annotated[Row[I8], STYLE_DIALS]  # the step of each dial for the game
    styled: Weights  # as the style leaves them, before any plan
    plan: Annotated[Row[I8], PLAN_DIALS]  # the step of each dial for the turn
    planned_turn: I32
    # What had happened by the time that the position was last observed.
    seen_turn: I32
    seen_harm: I32
    seen_moves: I32
    is_stale: Bool  # whether its own style or plan has changed since
    # These two are of that position.
    middles: Annotated[Row[I32], SIDES]  # the hex at the middle of each side's force, or NOWHERE
    is_in_contact: Bool  # whether any unit could get a shot in this turn


_workspace_at = at_address(Workspace)


@kernel
def workspace_of(mind: AgentState) -> Workspace:
    return _workspace_at(mind.workspace)
