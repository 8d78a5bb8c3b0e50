"""The learner's choice among goals of one kind: which to destroy first, or which to guard now."""

from enum import auto

from policies.features.objective import (
    Posture,
    find_objective,
    is_like_goal,
    place_of,
    turn_to_goal,
)
from policies.learner.choosing import choose, choose_with_floor, clear_features
from policies.learner.network import Head
from policies.learner.observation import look_over
from policies.learner.placing import SUGGESTED, NumberFeature, describe_place
from policies.learner.subject import Subject, observe_subject
from policies.learner.workspace import US, memory_of, workspace_of
from simcore.constants.limits import MAX_SPAN, NOBODY, NOWHERE
from simcore.jit import Code, kernel
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.state.codes import Step
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_THREAT_SLOPE = 0.6  # the fall in the logit of guarding a goal, for each hex to the nearest enemy
_NEARBY = 8  # the hexes within which a counter counts as near a goal


class Feature(Code):
    """What the network knows about a goal, besides its place. These stand in for a route's end."""

    FRIENDS = NumberFeature.END  # the share of the side's counters that are near it
    ENEMIES = auto()
    TO_FRIEND = auto()
    TO_ENEMY = auto()
    IS_PRESENT_GOAL = auto()


@kernel
def _describe_forces(setup: Setup, game: Game, mind: AgentState, at: int, k: int) -> int:
    """Fill the features of the forces round a goal. Returns the hexes to the nearest enemy."""
    features = workspace_of(mind).candidates.features
    to_friend = to_enemy = MAX_SPAN
    for side in range(setup.side_count):
        is_hostile = is_enemy(setup, mind.side, side)
        first = game.sides[side].first_unit
        end = game.sides[side].end_unit
        for index in range(first, end):
            unit = game.units[index]
            if unit.hex == NOWHERE or setup.kinds[unit.kind].move == 0:
                continue
            hexes = setup.board.distance[at][unit.hex]
            nearness = 4 * max(0.0, 1 - hexes / _NEARBY) / (end - first)
            if is_hostile:
                features[Feature.ENEMIES][k] += nearness
                to_enemy = min(to_enemy, hexes)
            else:
                features[Feature.FRIENDS][k] += nearness
                to_friend = min(to_friend, hexes)
    features[Feature.TO_FRIEND][k] = to_friend / _NEARBY if to_friend < MAX_SPAN else 0.0
    features[Feature.TO_ENEMY][k] = to_enemy / _NEARBY if to_enemy < MAX_SPAN else 0.0
    return to_enemy


@kernel
def _list_goals(setup: Setup, game: Game, mind: AgentState, first: int) -> None:
    """Make a candidate of each open goal that is of the same kind as the first."""
    workspace = workspace_of(mind)
    candidates = workspace.candidates
    objective = workspace.teams[US].objective
    find_objective(setup, game, mind.side, objective)
    candidates.count = setup.sides[mind.side].goal_count
    clear_features(candidates)
    candidates.count = 0
    for goal in range(first, setup.sides[mind.side].goal_count):
        if not is_like_goal(setup, game, mind.side, first, goal):
            continue
        turn_to_goal(setup, game, mind.side, goal, objective)
        k = candidates.count
        candidates.count += 1
        candidates.answers[k] = goal
        at = place_of(setup, objective)
        describe_place(setup.board, at, NumberFeature.START, candidates, k)
        to_enemy = _describe_forces(setup, game, mind, at, k)
        candidates.features[Feature.IS_PRESENT_GOAL][k] = goal + 1 == memory_of(mind).goal
        if objective.posture == Posture.GUARD:
            candidates.prior[k] = -_THREAT_SLOPE * to_enemy
        else:
            candidates.prior[k] = SUGGESTED * (goal == first)


@kernel
def choose_goal(setup: Setup, game: Game, mind: AgentState, posture: int, first: int) -> int:
    """The goal to pursue, of those like the first that is open.

    A guard chooses for each counter at set-up, and then in each turn. Any other side keeps to its
    choice for as long as that goal is open.
    """
    memory = memory_of(mind)
    workspace = workspace_of(mind)
    team = workspace.teams[US]
    is_guard = posture == Posture.GUARD
    is_due = is_guard and (game.step == Step.SET_UP or memory.goal_turn != game.turn)
    if not is_due and is_like_goal(setup, game, mind.side, first, memory.goal - 1):
        return memory.goal - 1
    look_over(setup, game, mind)
    _list_goals(setup, game, mind, first)
    observe_subject(setup, game, mind, NOBODY)
    workspace.subject[Subject.OPPORTUNITY] = 1.0  # tells a goal from a route
    k = choose(mind, Head.NUMBER) if is_guard else choose_with_floor(mind, Head.NUMBER)
    goal = workspace.candidates.answers[k]
    memory.goal = goal + 1
    memory.goal_turn = NOBODY if game.step == Step.SET_UP else game.turn
    turn_to_goal(setup, game, mind.side, goal, team.objective)
    team.goal = place_of(setup, team.objective)
    return goal
