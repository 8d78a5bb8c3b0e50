"""The learner's choice of what a factory builds."""

import math
from enum import auto

from policies.features.strength import Branch, branch_of
from policies.learner.choosing import choose, clear_features
from policies.learner.network import Head
from policies.learner.placing import SITE_FEATURES
from policies.learner.subject import Subject, observe_subject
from policies.learner.workspace import THEM, workspace_of
from policies.tactical.addons.production import build_odds_of, output_of
from simcore.constants.limits import NOBODY
from simcore.jit import Code, kernel
from simcore.ogre.addons.factories import may_order
from simcore.ogre.state.codes import Category
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_LEAST_CHANCE = 0.004  # of a kind that `tactical` would never build


class Feature(Code):
    """What the network knows about a kind. These follow a set-up hex's, whose head they share."""

    BRANCH = SITE_FEATURES  # a flag for each, up to GUN
    IS_OGRE = BRANCH + Branch.GUN + 1
    TURNS = auto()
    OUTPUT = auto()
    BATCH = auto()
    DEFENSE = auto()
    RANGE = auto()
    SPEED = auto()


@kernel
def _describe_kind(setup: Setup, mind: AgentState, k: int) -> None:
    candidates = workspace_of(mind).candidates
    features = candidates.features
    kind = setup.kinds[candidates.answers[k]]
    features[Feature.TURNS][k] = math.log2(kind.build.turns)
    features[Feature.OUTPUT][k] = min(output_of(kind) / 4, 4.0)
    features[Feature.SPEED][k] = min(kind.move + kind.second_move, 8) / 2
    if kind.category == Category.OGRE:
        features[Feature.IS_OGRE][k] = 2.0
        return
    features[Feature.BRANCH + min(branch_of(kind), Branch.GUN)][k] = 2.0
    features[Feature.BATCH][k] = min(kind.build.batch, 3)
    features[Feature.DEFENSE][k] = min(kind.defense, 6) / 2
    features[Feature.RANGE][k] = min(kind.range, 8) / 2


@kernel
def choose_build(setup: Setup, game: Game, mind: AgentState, area: int) -> int:
    """The kind for the factory of an area to build. There must be one that it may order."""
    workspace = workspace_of(mind)
    candidates = workspace.candidates
    own = setup.sides[mind.side]
    candidates.count = 0
    for k in range(own.build_count):
        if may_order(setup, game, mind.side, own.builds[k]):
            chance = max(_LEAST_CHANCE, build_odds_of(mind).by_build[k])
            candidates.answers[candidates.count] = own.builds[k]
            candidates.prior[candidates.count] = math.log(chance)
            candidates.count += 1
    clear_features(candidates)
    for k in range(candidates.count):
        _describe_kind(setup, mind, k)
    observe_subject(setup, game, mind, NOBODY)
    gap = workspace.teams[THEM].influence.gap[game.areas[area].hex]
    workspace.subject[Subject.DANGER] = 4 / (2 + gap)
    return candidates.answers[choose(mind, Head.SITE)]
