"""What the critic expects of a position: the side's chance of winning, and its victory level."""

from policies.learner.network import NETWORK_BYTES, Network, position_layer, predict, rectify
from policies.learner.workspace import workspace_of
from simcore.jit import kernel
from simcore.jit.addresses import at_address
from simcore.ogre.state.sim_state import AgentState

_network_at = at_address(Network)


@kernel
def expected(mind: AgentState, outcome: int) -> float:
    """An `Outcome` for the position last looked over, as the mean of all the side's critics."""
    workspace = workspace_of(mind)
    whole = 0.0
    for practice in range(mind.practices):
        critic = _network_at(mind.networks + practice * NETWORK_BYTES).critic
        position_layer(workspace.position, critic.from_position, workspace.hidden)
        rectify(workspace.hidden)
        whole += predict(critic, workspace.position, workspace.hidden, outcome)
    return whole / mind.practices
