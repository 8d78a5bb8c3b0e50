"""The learner's choice of the hex to which a unit moves."""

import math
from enum import auto

from policies.dirtside.learner.observation import (
    firepower_of,
    look_over,
    observe_subject,
    range_of,
)
from policies.dirtside.learner.workspace import Decision, workspace_of
from policies.dirtside.tactical.deployment import USUAL_EXPOSURE
from policies.dirtside.tactical.moving import goal_hex, is_quiet, nearest_foe
from policies.dirtside.tactical.reach import move_tables_of
from policies.dirtside.tactical.state import Moves, scratch_of
from policies.learner.choosing import choose, clear_features, fill_priors
from policies.learner.moving import mean_gap
from policies.learner.workspace import MAX_CANDIDATES, Candidates
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.dirtside.rules.attacks import is_disabled, speed_of
from simcore.dirtside.state.codes import Aim, Category, Cover
from simcore.dirtside.state.setup import INCHES, Setup, land_of
from simcore.dirtside.state.sim_state import AgentState, Game, Unit
from simcore.jit import Code, kernel

_FEW_CANDIDATES = 24  # for any unit but an Ogre, since such units are many
_FORBIDDEN = 1e5  # A hex that the unit cannot reach scores over this far below the best.
_MOST_DETOUR = 24  # inches, beyond which a longer way to the goal counts no more


class Feature(Code):
    """What the network knows about a hex in reach."""

    PRIOR = 0
    STAYS = auto()
    HASTY = auto()
    SOFT_COVER = auto()
    HARD_COVER = auto()
    EXPOSURE = auto()  # how many hexes see it
    STACK = auto()
    FIRE = auto()  # the value of the unit's fire from there
    HAS_SHOT = auto()
    THREAT = auto()  # as `tactical` fears it
    WAY_IS_SEEN = auto()
    # These three are of the enemy's firepower that could fire on the hex.
    SEEN_BY = auto()
    SOON_SEEN_BY = auto()  # after half a move
    LATER_SEEN_BY = auto()  # after a whole move
    COVER_IF_SEEN = auto()
    CROWD = auto()  # the friends nearby, and the markers
    # These are of the nearest enemy.
    TO_ENEMY = auto()
    CLOSE_RANGE = auto()
    LONG_RANGE = auto()
    HIDDEN = auto()
    DEPTH = auto()  # how far it lies from that enemy's sight
    POISED = auto()  # out of that sight, but within half a move of it
    TO_GOAL = auto()
    SEES_GOAL = auto()
    TO_GUARDED = auto()
    TO_OWN_MIDDLE = auto()
    TO_ENEMY_MIDDLE = auto()
    EAST = auto()
    SOUTH = auto()
    RAMS = auto()


@kernel
def _list_candidates(moves: Moves, candidates: Candidates, most: int, suggestion: int) -> None:
    """List the unit's own hex, and the best of every so many others, so that they are varied."""
    least = moves.score[suggestion] - _FORBIDDEN
    stride = most - 1
    candidates.places[0] = 0
    candidates.count = 1
    for first in range(1, min(most, moves.count)):
        best = first
        for place in range(first + stride, moves.count, stride):
            if moves.score[place] > moves.score[best]:
                best = place
        if moves.score[best] > least:
            candidates.places[candidates.count] = best
            candidates.count += 1
    for k in range(candidates.count):
        candidates.answers[k] = moves.hexes[candidates.places[k]]
        candidates.scores[k] = moves.score[candidates.places[k]]


@kernel
def _describe_scores(setup: Setup, game: Game, mind: AgentState, unit: Unit) -> None:
    """Fill the features that come from the terrain, and from the parts of `tactical`'s score."""
    land = land_of(setup)
    moves = scratch_of(mind.scratch).moves
    candidates = workspace_of(mind).candidates
    features = candidates.features
    worth = firepower_of(mind, unit) / 2 + 0.1
    for k in range(candidates.count):
        place = candidates.places[k]
        at = candidates.answers[k]
        gain = moves.gain[place]
        threat = moves.before_fire[place] - moves.before_blast[place]
        blast = moves.before_blast[place] - moves.after_blast[place]
        features[Feature.PRIOR][k] = candidates.prior[k] / 8
        features[Feature.STAYS][k] = place == 0
        features[Feature.HASTY][k] = moves.hasty[place]
        features[Feature.SOFT_COVER][k] = moves.cover[place] == Cover.SOFT
        features[Feature.HARD_COVER][k] = moves.cover[place] == Cover.HARD
        features[Feature.EXPOSURE][k] = min(3.0, land.exposure[at] / USUAL_EXPOSURE)
        features[Feature.STACK][k] = game.sides[mind.side].load[at] - (place == 0)
        features[Feature.RAMS][k] = 2 * (game.sides[1 - mind.side].load[at] > 0)
        features[Feature.FIRE][k] = 4 * gain / (gain + worth)
        features[Feature.HAS_SHOT][k] = gain > 0
        features[Feature.THREAT][k] = 4 * threat / (threat + worth)
        features[Feature.CROWD][k] = 4 * blast / (blast + worth)
        features[Feature.WAY_IS_SEEN][k] = moves.is_seen[place]
        features[Feature.EAST][k] = (land.board.column[at] - land.board.column[unit.hex]) / 2
        features[Feature.SOUTH][k] = (land.board.height[at] - land.board.height[unit.hex]) / 4


@kernel
def _add_watcher(setup: Setup, mind: AgentState, foe: Unit, share: float) -> None:
    """Add an enemy's share of its side's firepower to the hexes that it could fire on."""
    land = land_of(setup)
    candidates = workspace_of(mind).candidates
    features = candidates.features
    speed = speed_of(setup, foe) // INCHES
    reach = range_of(setup, foe) // INCHES
    for k in range(candidates.count):
        at = candidates.answers[k]
        hexes = max(land.dead_ground[at][foe.hex], land.board.distance[foe.hex][at] - reach)
        features[Feature.SEEN_BY][k] += share * (hexes <= 0)
        features[Feature.SOON_SEEN_BY][k] += share * (2 * hexes <= speed)
        features[Feature.LATER_SEEN_BY][k] += share * (hexes <= speed)


@kernel
def _describe_watchers(setup: Setup, game: Game, mind: AgentState) -> None:
    workspace = workspace_of(mind)
    candidates = workspace.candidates
    features = candidates.features
    moves = scratch_of(mind.scratch).moves
    enemy = setup.sides[1 - mind.side]
    whole = 1e-3
    for index in range(enemy.first_unit, enemy.end_unit):
        foe = game.units[index]
        if foe.hex != NOWHERE and not is_disabled(game, foe) and firepower_of(mind, foe) > 0:
            whole += firepower_of(mind, foe)
            workspace.work += candidates.count // 8
            _add_watcher(setup, mind, foe, firepower_of(mind, foe))
    for k in range(candidates.count):
        for feature in range(Feature.SEEN_BY, Feature.LATER_SEEN_BY + 1):
            features[feature][k] = 2 * math.sqrt(features[feature][k] / whole)
        cover = moves.cover[candidates.places[k]]
        features[Feature.COVER_IF_SEEN][k] = cover * features[Feature.SOON_SEEN_BY][k] / 2


@kernel
def _describe_nearest(setup: Setup, game: Game, mind: AgentState, unit: Unit) -> None:
    nearest = nearest_foe(setup, game, mind.side, unit.hex)
    if nearest == NOBODY:
        return
    land = land_of(setup)
    candidates = workspace_of(mind).candidates
    features = candidates.features
    there = game.units[nearest].hex
    reach = range_of(setup, unit)
    speed = speed_of(setup, unit)
    _describe_distances(setup, candidates, Feature.TO_ENEMY, there)
    for k in range(candidates.count):
        inches = INCHES * land.board.distance[there][candidates.answers[k]]
        depth = land.dead_ground[there][candidates.answers[k]]
        features[Feature.CLOSE_RANGE][k] = 3 * inches <= reach
        features[Feature.LONG_RANGE][k] = 3 * inches > 2 * reach
        features[Feature.HIDDEN][k] = depth > 0
        features[Feature.DEPTH][k] = min(depth, 8) / 2
        features[Feature.POISED][k] = 0 < 2 * INCHES * depth <= speed


@kernel
def _describe_distances(setup: Setup, candidates: Candidates, feature: int, to: int) -> None:
    """Fill a feature with how much farther each hex is from a place than the unit's own is."""
    if to == NOWHERE:
        return
    distance = land_of(setup).board.distance[to]
    now = distance[candidates.answers[0]]
    for k in range(candidates.count):
        candidates.features[feature][k] = (distance[candidates.answers[k]] - now) / 2


@kernel
def _describe_progress(setup: Setup, game: Game, mind: AgentState, unit: Unit) -> None:
    workspace = workspace_of(mind)
    candidates = workspace.candidates
    guarded = goal_hex(setup, game, mind.side, Aim.GUARD, unit.hex)
    _describe_distances(setup, candidates, Feature.TO_GUARDED, guarded)
    _describe_distances(setup, candidates, Feature.TO_OWN_MIDDLE, workspace.middles[mind.side])
    enemy_middle = workspace.middles[1 - mind.side]
    _describe_distances(setup, candidates, Feature.TO_ENEMY_MIDDLE, enemy_middle)
    goal = goal_hex(setup, game, mind.side, Aim.DESTROY, unit.hex)
    if goal == NOWHERE:
        return
    cost = move_tables_of(setup, unit).cost_to[goal]
    for k in range(candidates.count):
        at = candidates.answers[k]
        change = max(-_MOST_DETOUR, min(cost[at] - cost[unit.hex], _MOST_DETOUR))
        candidates.features[Feature.TO_GOAL][k] = change / 4
        candidates.features[Feature.SEES_GOAL][k] = land_of(setup).board.views[goal][at]


@kernel
def choose_move(setup: Setup, game: Game, mind: AgentState, index: int, suggestion: int) -> int:
    """The place of a unit's move, among those that `tactical` has scored.

    A unit that `tactical` leaves at rest, out of the fight, is left so.
    """
    workspace = workspace_of(mind)
    candidates = workspace.candidates
    moves = scratch_of(mind.scratch).moves
    unit = game.units[index]
    is_ogre = unit.category == Category.OGRE
    workspace.work += moves.count
    if moves.count == 1 or (suggestion == 0 and not is_ogre and is_quiet(setup, game, unit)):
        return suggestion
    look_over(setup, game, mind, True)
    _list_candidates(moves, candidates, MAX_CANDIDATES if is_ogre else _FEW_CANDIDATES, suggestion)
    best = moves.score[suggestion]
    fill_priors(candidates, best, mean_gap(candidates, best), moves.hexes[suggestion])
    clear_features(candidates)
    _describe_scores(setup, game, mind, unit)
    _describe_watchers(setup, game, mind)
    _describe_nearest(setup, game, mind, unit)
    _describe_progress(setup, game, mind, unit)
    observe_subject(setup, game, mind, index)
    return candidates.places[choose(mind, Decision.MOVE)]
