"""The learner's choice of a hex in which to set a unit up, or by which to enter."""

from enum import auto

from policies.dirtside.learner.observation import look_over, observe_subject
from policies.dirtside.learner.workspace import Decision, workspace_of
from policies.dirtside.tactical.deployment import (
    USUAL_EXPOSURE,
    enemy_start,
    friends_near,
    random_set_up_hex,
    site_score,
)
from policies.dirtside.tactical.moving import goal_hex
from policies.learner.choosing import choose, clear_features, fill_priors
from policies.learner.moving import mean_gap
from policies.learner.placing import describe_place
from simcore.constants.limits import NOWHERE
from simcore.dirtside.state.codes import Aim, Cover
from simcore.dirtside.state.setup import Setup, land_of
from simcore.dirtside.state.sim_state import AgentState, Game, Unit
from simcore.jit import Code, kernel

_SAMPLES = 16  # hexes, of which the first is `tactical`'s
_SAMPLE_COST = 4  # in `work`


class Feature(Code):
    """What the network knows about a hex to start in."""

    PLACE = 0  # as `describe_place` gives it
    PRIOR = 7
    SOFT_COVER = auto()
    HARD_COVER = auto()
    EXPOSURE = auto()  # how many hexes see it
    STACK = auto()
    FRIENDS = auto()
    TO_FRONT = auto()  # to where the enemy starts
    SEES_FRONT = auto()
    TO_GOAL = auto()
    TO_GUARDED = auto()
    NEAR_GUARDED = auto()
    SEES_GUARDED = auto()


@kernel
def _describe(setup: Setup, game: Game, mind: AgentState, unit: Unit, k: int) -> None:
    land = land_of(setup)
    candidates = workspace_of(mind).candidates
    features = candidates.features
    at = candidates.answers[k]
    distance = land.board.distance[at]
    front = enemy_start(setup, game, mind.side)
    goal = goal_hex(setup, game, mind.side, Aim.DESTROY, at)
    guarded = goal_hex(setup, game, mind.side, Aim.GUARD, at)
    describe_place(land.board, at, Feature.PLACE, candidates, k)
    features[Feature.PRIOR][k] = candidates.prior[k] / 8
    features[Feature.SOFT_COVER][k] = land.cover[at] == Cover.SOFT
    features[Feature.HARD_COVER][k] = land.cover[at] == Cover.HARD
    features[Feature.EXPOSURE][k] = min(3.0, land.exposure[at] / USUAL_EXPOSURE)
    features[Feature.STACK][k] = game.sides[mind.side].load[at]
    features[Feature.FRIENDS][k] = min(6, friends_near(setup, game, unit, at)) / 2
    features[Feature.TO_FRONT][k] = distance[front] / 5
    features[Feature.SEES_FRONT][k] = land.board.views[at][front]
    if goal != NOWHERE:
        features[Feature.TO_GOAL][k] = distance[goal] / 5
    if guarded != NOWHERE:
        features[Feature.TO_GUARDED][k] = distance[guarded] / 5
        features[Feature.NEAR_GUARDED][k] = max(0.0, 2 - distance[guarded] / 5)
        features[Feature.SEES_GUARDED][k] = land.board.views[at][guarded]


@kernel
def choose_site(setup: Setup, game: Game, mind: AgentState, index: int, suggestion: int) -> int:
    """A unit's first hex, among `tactical`'s and a sample of the other legal ones."""
    workspace = workspace_of(mind)
    candidates = workspace.candidates
    unit = game.units[index]
    look_over(setup, game, mind, False)
    workspace.work += _SAMPLE_COST * _SAMPLES
    candidates.count = _SAMPLES
    for k in range(_SAMPLES):
        at = suggestion if k == 0 else random_set_up_hex(setup, game, mind, unit)
        candidates.answers[k] = at
        candidates.scores[k] = site_score(setup, game, mind, unit, at)
    best = candidates.scores[0]
    fill_priors(candidates, best, mean_gap(candidates, best), suggestion)
    clear_features(candidates)
    for k in range(_SAMPLES):
        _describe(setup, game, mind, unit, k)
    observe_subject(setup, game, mind, index)
    return candidates.answers[choose(mind, Decision.SITE)]
