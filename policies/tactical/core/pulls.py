"""Scores the hexes in reach for where a counter wants to be: its goal, its quarry, its friends."""

from policies.features.objective import has_place
from policies.tactical.core.blackboard import notes_of
from policies.tactical.core.routes import way_to_objective
from policies.tactical.core.stance import intent_of
from simcore.constants.limits import NOWHERE
from simcore.jit import kernel
from simcore.jit.lanes import (
    LANES,
    Reals,
    lanes_of,
    larger,
    look_up,
    put_lanes,
    where,
)
from simcore.ogre.state.board import TRAVEL_POINT
from simcore.ogre.state.codes import Category
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_RALLY_HEXES, _RALLY_PULL = 2, 1.0
_LEAD = 1.5  # how many hexes ahead of the main body a counter may be for nothing
_ELBOW_ROOM = 2  # hexes from the middle of its force that a counter may stray for nothing


@kernel
def _with_progress(setup: Setup, mind: AgentState, k: int, score: Reals) -> Reals:
    """Like those below, it adds to the scores of the hexes in reach from the `k`th on."""
    notes, intent, board = notes_of(mind), intent_of(mind), setup.board
    way, hexes = notes.bearing, notes.reach.hexes
    if way.quarry != NOWHERE:
        travel = look_up(setup.modes[notes.profile.mode].travel[way.quarry], hexes, k)
        score = score - way.chase * larger(0, travel - way.stand_off)
    if intent.east != 0 or intent.south != 0:
        east, south = look_up(board.column, hexes, k), look_up(board.height, hexes, k)
        lean = intent.east * east + intent.south * south / 2
        score = score + lean * max(way.pull, way.chase) * TRAVEL_POINT
    return score


@kernel
def _with_formation(setup: Setup, mind: AgentState, k: int, score: Reals) -> Reals:
    notes, outlook, distance = notes_of(mind), notes_of(mind).outlook, setup.board.distance
    way, hexes = notes.bearing, notes.reach.hexes
    if way.line > 0 and outlook.front != NOWHERE:
        ahead = outlook.main_body - _LEAD - look_up(distance[outlook.front], hexes, k)
        score = score - way.line * larger(0.0, ahead)
    if way.goal_side > 0:
        to_goal = distance[notes.objective.hex]
        behind = look_up(to_goal, hexes, k) - to_goal[way.quarry] + 1
        score = score - way.goal_side * larger(0, behind)
    if way.huddle > 0:
        astray = look_up(distance[outlook.middle], hexes, k) - _ELBOW_ROOM
        score = score - way.huddle * larger(0, astray)
    if way.flank > 0 and outlook.enemy_middle != NOWHERE:
        score = score + way.flank * look_up(distance[outlook.enemy_middle], hexes, k)
    if notes.reach.start == NOWHERE:
        astray = look_up(distance[notes.rally], hexes, k) - _RALLY_HEXES
        score = score - _RALLY_PULL * notes.profile.worth * larger(0, astray)
    return score


@kernel
def score_progress(setup: Setup, game: Game, mind: AgentState) -> None:
    notes, is_bound = notes_of(mind), has_place(notes_of(mind).objective)
    way, own, reach, travel = notes.bearing, notes.profile, notes.reach, notes.approach
    if is_bound:
        category = Category.INFANTRY if own.on_foot else Category.VEHICLE
        travel = way_to_objective(setup, game, mind, category, own.mode)
    for k in range(0, reach.count, LANES):
        score = lanes_of(notes.standing, k)
        if is_bound:
            to_go = look_up(travel, reach.hexes, k)
            arrival = where(to_go == 0, way.arrival, 0.0)
            score = score + (arrival - way.pull * larger(to_go, way.near_enough))
        score = _with_formation(setup, mind, k, _with_progress(setup, mind, k, score))
        put_lanes(notes.standing, k, score)
