"""The learner's choice of the platoon to activate, or of a pass."""

import math
from enum import auto

from policies.dirtside.learner.observation import (
    could_shoot,
    firepower_of,
    look_over,
    observe_subject,
    unfired_firepower,
)
from policies.dirtside.learner.workspace import Decision, workspace_of
from policies.dirtside.tactical.moving import nearest_foe
from policies.dirtside.tactical.state import scratch_of, weights_of
from policies.learner.choosing import choose, clear_features, fill_priors
from policies.learner.workspace import MAX_CANDIDATES
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.dirtside.rules.attacks import inches_between, is_ready, may_pass, speed_of
from simcore.dirtside.rules.decisions import PASS
from simcore.dirtside.state.codes import Category, Part
from simcore.dirtside.state.setup import Setup
from simcore.dirtside.state.sim_state import AgentState, Game
from simcore.jit import Code, kernel

_LEAST_SCALE = 0.5  # treads: far smaller differences in urgency hardly count


class Feature(Code):
    """What the network knows about a platoon, most of it from its most urgent unit."""

    PRIOR = 0
    PASSES = auto()
    URGENCY = auto()
    FIREPOWER = auto()
    UNFIRED = auto()
    ARMOR = auto()
    SPEED = auto()
    OBSERVES = auto()
    TO_ENEMY = auto()
    IN_SIGHT = auto()
    NEAR_SIGHT = auto()
    IN_REACH = auto()
    UNDER_FIRE = auto()  # the nearest enemy sees it, and has guns to spare
    CATEGORY = auto()  # a flag for each


@kernel
def _list_platoons(setup: Setup, game: Game, mind: AgentState) -> None:
    """List the most urgent unit of each ready platoon, leaving room for a pass."""
    candidates = workspace_of(mind).candidates
    urgency = scratch_of(mind.scratch).urgency
    candidates.count = 0
    platoon = NOBODY
    for index in range(setup.sides[mind.side].first_unit, setup.sides[mind.side].end_unit):
        if not is_ready(game.units[index]):
            continue
        if setup.pieces[index].platoon != platoon:
            if candidates.count == MAX_CANDIDATES - 1:
                return
            platoon = setup.pieces[index].platoon
            candidates.count += 1
        elif urgency[index] <= urgency[candidates.answers[candidates.count - 1]]:
            continue
        candidates.answers[candidates.count - 1] = index
        candidates.scores[candidates.count - 1] = urgency[index]


@kernel
def _describe(setup: Setup, game: Game, mind: AgentState, k: int) -> None:
    candidates = workspace_of(mind).candidates
    features = candidates.features
    features[Feature.PRIOR][k] = candidates.prior[k] / 8
    if candidates.answers[k] == PASS:
        features[Feature.PASSES][k] = 1.0
        return
    unit = game.units[candidates.answers[k]]
    kind = setup.kinds[unit.kind]
    speed = speed_of(setup, unit)
    features[Feature.CATEGORY + unit.category][k] = 1.0
    features[Feature.URGENCY][k] = math.sqrt(max(0.0, candidates.scores[k]))
    features[Feature.FIREPOWER][k] = math.sqrt(firepower_of(mind, unit))
    features[Feature.ARMOR][k] = kind.arms[Part.GUN].armor / 4
    features[Feature.SPEED][k] = speed / 10
    features[Feature.OBSERVES][k] = kind.designates
    if unit.category == Category.OGRE:
        features[Feature.UNFIRED][k] = math.sqrt(unfired_firepower(mind, unit))
    nearest = NOBODY if unit.hex == NOWHERE else nearest_foe(setup, game, mind.side, unit.hex)
    if nearest == NOBODY:
        return
    foe = game.units[nearest]
    is_under_fire = could_shoot(setup, foe, unit, 0) and unfired_firepower(mind, foe) > 0
    features[Feature.TO_ENEMY][k] = inches_between(setup, foe.hex, unit.hex) / 20
    features[Feature.IN_SIGHT][k] = could_shoot(setup, unit, foe, 0)
    features[Feature.NEAR_SIGHT][k] = could_shoot(setup, unit, foe, speed // 2)
    features[Feature.IN_REACH][k] = could_shoot(setup, unit, foe, speed)
    features[Feature.UNDER_FIRE][k] = is_under_fire


@kernel
def choose_activation(setup: Setup, game: Game, mind: AgentState, suggestion: int) -> int:
    """A unit of the platoon that activates, or PASS. Out of contact, the order is `tactical`'s."""
    workspace = workspace_of(mind)
    candidates = workspace.candidates
    if game.sides[mind.side].ready == 0:
        return suggestion
    look_over(setup, game, mind, False)
    if not workspace.is_in_contact:
        return suggestion
    _list_platoons(setup, game, mind)
    if may_pass(game, mind.side):
        candidates.answers[candidates.count] = PASS
        candidates.scores[candidates.count] = weights_of(mind).patience
        candidates.count += 1
    best = candidates.scores[0]
    for k in range(candidates.count):
        best = max(best, candidates.scores[k])
    fill_priors(candidates, best, max(_LEAST_SCALE, best), suggestion)
    clear_features(candidates)
    for k in range(candidates.count):
        _describe(setup, game, mind, k)
    observe_subject(setup, game, mind, NOBODY)
    return candidates.answers[choose(mind, Decision.ACTIVATION)]
