"""How `tactical` divides its scratch memory, and calls the add-ons' score hooks.

Everything here is rebuilt in each step, so that play can resume from any. The exceptions are
caches, which outlast a step and carry a key that says what they hold.
"""

from typing import Annotated

from policies.features.fire_potential import FirePotential, Profile
from policies.features.objective import Objective
from policies.features.overrun_value import Overrun
from policies.features.situation import Situation
from policies.features.survey import Foe, Survey
from policies.features.threat import Threats
from simcore.core.forecast import Forecast
from simcore.jit import I64, Record, Row, kernel, overlay, record
from simcore.ogre.encode.move_tables import TravelSearch
from simcore.ogre.rules.decisions import call_score_hook
from simcore.ogre.state.board import Reach
from simcore.ogre.state.game import Game, Pace
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

WORST = -(2.0**100)  # below any score, and exact in a lane
CACHE_KEY = 0x5EED << 44  # Junk is most unlikely to pass for a key that starts so.
_KIB = 128  # words


@record
class Blackboard(Record):
    """The features' records, and a room for each record that a module of `tactical` declares.

    A module reads its room through an `overlay`, which refuses a record that does not fit.
    """

    strategy: Annotated[Row[I64], 2]
    attitude: Annotated[Row[I64], 3]
    move_goals: Annotated[Row[I64], 14]
    ogre_values: Annotated[Row[I64], 24]
    unit_values: Annotated[Row[I64], _KIB]
    objective: Objective
    profile: Profile  # of the counter that is deciding
    unlisted_foe: Foe
    pace: Pace  # for the engine's checks of an order
    situation: Situation
    survey: Survey
    threats: Threats
    fire_potential: FirePotential
    overrun: Overrun
    reach: Reach
    forecast: Forecast
    search: TravelSearch
    move_queue: Annotated[Row[I64], 8 * _KIB]
    move_state: Annotated[Row[I64], 5 * _KIB]
    hex_scores: Annotated[Row[I64], 28 * _KIB]
    routes: Annotated[Row[I64], 73 * _KIB]
    volley: Annotated[Row[I64], 91 * _KIB]
    fire_step: Annotated[Row[I64], 5 * _KIB]
    deployment: Annotated[Row[I64], 19 * _KIB]
    # The rest are the add-ons'.
    fleet: Annotated[Row[I64], 4 * _KIB]
    beach_maps: Annotated[Row[I64], 37 * _KIB]
    sortie: Annotated[Row[I64], 35 * _KIB]
    visibility: Annotated[Row[I64], 19 * _KIB]
    war_map: Annotated[Row[I64], 3 * _KIB]
    build_odds: Annotated[Row[I64], _KIB]


_as_blackboard = overlay(Blackboard)


@kernel
def blackboard_of(mind: AgentState) -> Blackboard:
    return _as_blackboard(mind.scratch)


@kernel
def objective_of(mind: AgentState) -> Objective:
    return blackboard_of(mind).objective


@kernel
def situation_of(mind: AgentState) -> Situation:
    return blackboard_of(mind).situation


@kernel
def survey_of(mind: AgentState) -> Survey:
    return blackboard_of(mind).survey


@kernel
def profile_of(mind: AgentState) -> Profile:
    return blackboard_of(mind).profile


@kernel
def threats_of(mind: AgentState) -> Threats:
    return blackboard_of(mind).threats


@kernel
def fire_potential_of(mind: AgentState) -> FirePotential:
    return blackboard_of(mind).fire_potential


@kernel
def reach_of(mind: AgentState) -> Reach:
    return blackboard_of(mind).reach


@kernel
def call_score_hooks(setup: Setup, game: Game, mind: AgentState, point: int, subject: int) -> None:
    """Call the player's score hooks for one point in a decision. Only add-ons in play have any."""
    hooks = mind.score_hooks[point]
    for k in range(hooks.count):
        call_score_hook(hooks.addresses[k], setup, game, mind, subject)
