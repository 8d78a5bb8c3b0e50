"""The learner's choice of each gun's target, of an Ogre's part to aim at, and of a warhead."""

import math
from enum import auto

from policies.dirtside.learner.observation import (
    Subject,
    could_shoot,
    firepower_of,
    look_over,
    observe_subject,
)
from policies.dirtside.learner.workspace import Decision, workspace_of
from policies.dirtside.tactical.direct_fire import gain_from
from policies.dirtside.tactical.missiles import (
    COUNTER_BATTERY,
    KEEP,
    order_warhead,
    sheaves_allowed,
)
from policies.dirtside.tactical.state import scratch_of
from policies.dirtside.tactical.values import shot_value
from policies.learner.choosing import choose, clear_features, fill_priors
from policies.learner.workspace import MAX_CANDIDATES, Candidates
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.dirtside.rules.attacks import (
    cover_of,
    has_part,
    inches_between,
    is_disabled,
    shift_for,
    speed_of,
    unfired,
)
from simcore.dirtside.rules.ending import must_destroy
from simcore.dirtside.state.codes import PARTS, Category, Part
from simcore.dirtside.state.setup import Setup
from simcore.dirtside.state.sim_state import AgentState, Game, Unit
from simcore.jit import Code, kernel

_WARHEAD_COST = 300  # in `work`, for laying out each sheaf


class Feature(Code):
    """What the network knows about any answer. Each decision has more after these."""

    PRIOR = 0
    VALUE = auto()  # as a share of the best answer's
    OWN = auto()


class TargetFeature(Code):
    """What the network knows about a target."""

    HOLDS = Feature.OWN  # the gun does not fire
    GAIN = auto()  # against the gun's firepower
    KILL = auto()
    REMAINING = auto()  # the chance that it survives the shots already aimed at it
    NEGATES = auto()
    IS_GOAL = auto()
    FIREPOWER = auto()
    HAS_GONE = auto()
    DISABLED = auto()
    IMMOBILE = auto()
    SHOOTS_BACK = auto()
    DISTANCE = auto()
    COVER = auto()
    OBSERVES = auto()
    GUIDED = auto()
    CATEGORY = auto()  # a flag for each


@kernel
def _add(candidates: Candidates, answer: int, score: float) -> None:
    candidates.answers[candidates.count] = answer
    candidates.scores[candidates.count] = score
    candidates.count += 1


@kernel
def _describe_values(candidates: Candidates, suggestion: int) -> None:
    """Fill the priors and each `Feature`, for answers whose scores are values of 0 or more."""
    best = 1e-6
    for k in range(candidates.count):
        best = max(best, candidates.scores[k])
    fill_priors(candidates, best, best, suggestion)
    clear_features(candidates)
    for k in range(candidates.count):
        candidates.features[Feature.PRIOR][k] = candidates.prior[k] / 8
        candidates.features[Feature.VALUE][k] = 2 * candidates.scores[k] / best


@kernel
def _describe_target(setup: Setup, game: Game, mind: AgentState, unit: Unit, k: int) -> None:
    scratch = scratch_of(mind.scratch)
    targets = scratch.targets
    candidates = workspace_of(mind).candidates
    features = candidates.features
    place = candidates.answers[k]
    if place == NOBODY:
        features[TargetFeature.HOLDS][k] = 1.0
        return
    target = game.units[targets.units[place]]
    kind = setup.kinds[target.kind]
    gain = candidates.scores[k]
    firepower = scratch.firepower[unit.kind][targets.weapon]
    features[TargetFeature.CATEGORY + target.category][k] = 1.0
    features[TargetFeature.GAIN][k] = 4 * gain / (gain + firepower)
    features[TargetFeature.KILL][k] = 3 * targets.kill[place]
    features[TargetFeature.REMAINING][k] = 2 * targets.remaining[place]
    features[TargetFeature.NEGATES][k] = targets.negation[place] > 0
    features[TargetFeature.IS_GOAL][k] = must_destroy(setup, mind.side, targets.units[place])
    features[TargetFeature.FIREPOWER][k] = math.sqrt(firepower_of(mind, target))
    features[TargetFeature.HAS_GONE][k] = target.activated and targets.mover == NOBODY
    features[TargetFeature.DISABLED][k] = is_disabled(game, target)
    features[TargetFeature.OBSERVES][k] = kind.designates
    features[TargetFeature.GUIDED][k] = kind.arms[Part.GUN].guided
    if target.hex != NOWHERE:
        features[TargetFeature.IMMOBILE][k] = speed_of(setup, target) == 0
        features[TargetFeature.SHOOTS_BACK][k] = could_shoot(setup, target, unit, 0)
        features[TargetFeature.DISTANCE][k] = inches_between(setup, unit.hex, target.hex) / 20
        features[TargetFeature.COVER][k] = cover_of(setup, target) / 2


@kernel
def _choose_part(setup: Setup, game: Game, mind: AgentState, unit: Unit, place: int) -> int:
    """The part of a listed Ogre at which the gun in hand aims."""
    scratch = scratch_of(mind.scratch)
    targets = scratch.targets
    candidates = workspace_of(mind).candidates
    index = targets.units[place]
    ogre = game.units[index]
    arm = setup.kinds[unit.kind].arms[targets.weapon]
    shift = shift_for(arm, inches_between(setup, unit.hex, ogre.hex), targets.hasty)
    cover = cover_of(setup, ogre)
    candidates.count = 0
    for part in range(PARTS):
        if has_part(ogre, part):
            _add(candidates, part, shot_value(setup, game, scratch, arm, shift, index, part, cover))
    _describe_values(candidates, targets.parts[place])
    for k in range(candidates.count):
        candidates.features[Feature.OWN + candidates.answers[k]][k] = 1.0
    return candidates.answers[choose(mind, Decision.PART)]


@kernel
def choose_target(setup: Setup, game: Game, mind: AgentState, index: int, suggestion: int) -> int:
    """The place of one gun's target in the list, with its part set; or NOBODY, to hold fire.

    A gun may hold its fire only if it could still fire later in the turn.
    """
    scratch = scratch_of(mind.scratch)
    targets = scratch.targets
    workspace = workspace_of(mind)
    candidates = workspace.candidates
    unit = game.units[index]
    candidates.count = 0
    for place in range(targets.count):
        if gain_from(targets, place) > 0 and candidates.count < MAX_CANDIDATES - 1:
            _add(candidates, place, gain_from(targets, place))
    if candidates.count == 0:
        return NOBODY
    if scratch.least_gain > 0:
        _add(candidates, NOBODY, scratch.least_gain)
    look_over(setup, game, mind, False)
    _describe_values(candidates, suggestion)
    for k in range(candidates.count):
        _describe_target(setup, game, mind, unit, k)
    observe_subject(setup, game, mind, index)
    guns = unfired(unit, targets.weapon)
    for k in range(mind.order.count):
        guns -= mind.order.shots[k].weapon == targets.weapon
    workspace.subject[Subject.IS_REACTION] = targets.mover != NOBODY
    workspace.subject[Subject.GUNS_LEFT] = math.sqrt(guns) / 2
    workspace.subject[Subject.WEAPON + targets.weapon] = 1.0
    place = candidates.answers[choose(mind, Decision.TARGET)]
    if place != NOBODY and game.units[targets.units[place]].category == Category.OGRE:
        targets.parts[place] = _choose_part(setup, game, mind, unit, place)
    return place


@kernel
def choose_warhead(setup: Setup, game: Game, mind: AgentState, index: int, suggestion: int) -> int:
    """What an Ogre does with its next missile: a warhead that would gain anything, or KEEP."""
    workspace = workspace_of(mind)
    candidates = workspace.candidates
    candidates.count = 0
    _add(candidates, KEEP, scratch_of(mind.scratch).least_gain)
    for warhead in range(COUNTER_BATTERY, sheaves_allowed(setup)):
        value = order_warhead(setup, game, mind, index, warhead, 0.0)
        if value > 0:
            workspace.work += _WARHEAD_COST
            _add(candidates, warhead, value)
    if candidates.count == 1:
        return KEEP
    look_over(setup, game, mind, True)
    _describe_values(candidates, suggestion)
    for k in range(candidates.count):
        candidates.features[Feature.OWN + candidates.answers[k] - KEEP][k] = 1.0
    observe_subject(setup, game, mind, index)
    return candidates.answers[choose(mind, Decision.WARHEAD)]
