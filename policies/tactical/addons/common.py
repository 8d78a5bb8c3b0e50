"""What the hooks of several add-ons share."""

from policies.features.objective import has_place, place_of
from policies.tactical.core.blackboard import objective_of, survey_of
from policies.tactical.core.deployment import deployment_of
from policies.tactical.core.move_goals import goals_of
from simcore.constants.limits import NOWHERE
from simcore.jit import kernel
from simcore.ogre.rules.deployment import deploy_fault
from simcore.ogre.rules.goals import FAR
from simcore.ogre.state.board import TRAVEL_POINT
from simcore.ogre.state.codes import Category
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

COMPELLING = 1000.0  # a score that no other consideration outweighs


@kernel
def nearest_ground_foe(setup: Setup, game: Game, mind: AgentState, at: int) -> int:
    """The hexes to the nearest listed foe that is on the ground, or FAR."""
    nearest = FAR
    survey = survey_of(mind)
    for k in range(survey.foe_count):
        if game.units[survey.foes[k].unit].category != Category.AIRCRAFT:
            nearest = min(nearest, setup.board.distance[at][survey.foes[k].hex])
    return nearest


@kernel
def destination(setup: Setup, game: Game, mind: AgentState, at: int) -> int:
    """Where a unit in a hex is wanted: the objective, or the nearest enemy; or else NOWHERE."""
    objective = objective_of(mind)
    place = place_of(setup, objective)
    least = FAR
    if has_place(objective):
        return place
    survey = survey_of(mind)
    for k in range(survey.foe_count):
        there = survey.foes[k].hex
        if setup.board.distance[at][there] < least:
            place = there
            least = setup.board.distance[at][there]
    return place


@kernel
def make_for(mind: AgentState, at: int, near_enough: int, pull: float) -> None:
    """Give the deciding counter one place to go. `pull` is for each MP beyond `near_enough`."""
    goals = goals_of(mind)
    goals.quarry = at
    goals.stand_off = TRAVEL_POINT * near_enough
    goals.chase = pull / TRAVEL_POINT
    goals.pull = goals.huddle = goals.line = goals.goal_side = goals.flank = 0.0


@kernel
def start_beside(setup: Setup, game: Game, mind: AgentState, counter: int, partner: int) -> bool:
    """Favour setting a counter up in its partner's hex, and return whether that is legal."""
    at = game.units[partner].hex
    is_legal = at != NOWHERE and deploy_fault(setup, game, counter, at) == Fault.NONE
    deployment = deployment_of(mind)
    if is_legal:
        deployment.samples[0] = at
        deployment.scores[0] = COMPELLING
    return is_legal
