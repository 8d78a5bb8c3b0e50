"""What the counsel for several add-ons asks and does."""

from policies.features.objective import has_place, place_of
from policies.tactical.core.blackboard import notes_of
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
def nearest_foe(setup: Setup, game: Game, mind: AgentState, at: int) -> int:
    """The hexes to the nearest listed enemy that is on the ground."""
    notes, nearest = notes_of(mind), FAR
    for k in range(notes.foe_count):
        if game.units[notes.foes[k].unit].category != Category.AIRCRAFT:
            nearest = min(nearest, setup.board.distance[at][notes.foes[k].hex])
    return nearest


@kernel
def destination(setup: Setup, game: Game, mind: AgentState, at: int) -> int:
    """Where a unit in a hex is wanted: the objective, or the nearest enemy; or else NOWHERE."""
    notes, place, least = notes_of(mind), place_of(setup, notes_of(mind).objective), FAR
    for k in range(0 if has_place(notes.objective) else notes.foe_count):
        there = notes.foes[k].hex
        if setup.board.distance[at][there] < least:
            place, least = there, setup.board.distance[at][there]
    return place


@kernel
def make_for(mind: AgentState, at: int, near_enough: int, pull: float) -> None:
    """Give the deciding counter one place to go. `pull` is for each MP beyond `near_enough`."""
    way = notes_of(mind).bearing
    way.quarry, way.stand_off, way.chase = at, TRAVEL_POINT * near_enough, pull / TRAVEL_POINT
    way.pull = way.huddle = way.line = way.goal_side = way.flank = 0.0


@kernel
def start_beside(setup: Setup, game: Game, mind: AgentState, counter: int, partner: int) -> bool:
    """At set-up: put the counter in its partner's hex, if that is legal."""
    notes, at = notes_of(mind), game.units[partner].hex
    is_legal = at != NOWHERE and deploy_fault(setup, game, counter, at) == Fault.NONE
    if is_legal:
        notes.samples[0], notes.standing[0] = at, COMPELLING
    return is_legal
