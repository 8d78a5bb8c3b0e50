"""The learner's choice of where to start: set-up hexes, entry hexes and zones, and routes."""

from enum import auto

from policies.features.influence import add_presence
from policies.features.objective import travel_map
from policies.learner.choosing import (
    FAVOURITE,
    choose,
    choose_with_floor,
    clear_features,
    fill_priors,
)
from policies.learner.moving import SETTLED_HEXES, mean_gap
from policies.learner.network import WIDTH, Head
from policies.learner.observation import FARTHEST_TRAVEL, east_of, south_of
from policies.learner.subject import Subject, observe_subject
from policies.learner.workspace import MAX_CANDIDATES, THEM, US, Candidates, workspace_of
from policies.tactical.core.deployment import SAMPLES, deployment_of
from policies.tactical.core.questions import Question
from simcore.constants.limits import GROUP, MAX_OPTIONS, NOBODY, NOWHERE
from simcore.core.board import Board
from simcore.core.dice import below
from simcore.jit import Code, kernel
from simcore.ogre.rules.deployment import deploy_fault
from simcore.ogre.state.board import TRAVEL_POINT
from simcore.ogre.state.codes import Category
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_RALLY_SLOPE = 0.4  # the fall in the logit for each hex from `tactical`'s rally hex
SUGGESTED = 1.5  # the logit of the zone, option or route that `tactical` chose
_PLACE = 7  # the features that give a place on the map


class Feature(Code):
    """What the network knows about a hex to start in."""

    PLACE = 0
    PRIOR = _PLACE
    COVER = auto()
    ROAD = auto()
    STACK = auto()
    SETTLED = auto()
    TO_GOAL = auto()
    NEAR_GOAL = auto()
    TO_ENEMY_GOAL = auto()
    GAP = auto()
    ENEMY_ATTACK = auto()
    ENEMY_PRESENCE = auto()
    APPROACH = auto()  # the travel from where the enemy starts
    NEAR_APPROACH = auto()
    FRIENDS = auto()


SITE_FEATURES = Feature.FRIENDS + 1


class NumberFeature(Code):
    """What the network knows about a zone, an option or a route."""

    START = 0
    END = _PLACE
    SUGGESTED = 2 * _PLACE
    OPTION = 2 * _PLACE + 1  # a flag for each
    NUMBER = OPTION + MAX_OPTIONS  # a flag for each zone or route, if there is room for all


@kernel
def describe_place(board: Board, at: int, first: int, candidates: Candidates, k: int) -> None:
    """Give a hex's place as terms from which a liking for any part of the map can be summed."""
    east = east_of(board, at)
    south = south_of(board, at)
    features = candidates.features
    features[first][k] = 2 * east
    features[first + 1][k] = 2 * south
    features[first + 2][k] = 3 * east * east
    features[first + 3][k] = 3 * south * south
    features[first + 4][k] = 3 * east * south
    features[first + 5][k] = 4 * east**3 - 3 * east
    features[first + 6][k] = 4 * south**3 - 3 * south


@kernel
def _describe_hexes(setup: Setup, game: Game, mind: AgentState, counter: int) -> None:
    """Fill the features that set-up and entry share, for a unit like `counter`."""
    board = setup.board
    workspace = workspace_of(mind)
    candidates = workspace.candidates
    features = candidates.features
    own = workspace.teams[US]
    enemy = workspace.teams[THEM]
    kind = setup.kinds[game.units[counter].kind]
    cover = board.infantry_cover if kind.category == Category.INFANTRY else board.cover
    clear_features(candidates)
    for k in range(candidates.count):
        at = candidates.answers[k]
        describe_place(board, at, Feature.PLACE, candidates, k)
        attack = enemy.influence.attack[at]
        presence = enemy.influence.foot[at] + enemy.influence.armor[at]
        settled = workspace.settled[at]
        features[Feature.PRIOR][k] = candidates.prior[k] / 8
        features[Feature.COVER][k] = cover[at] - 1
        features[Feature.ROAD][k] = game.ground.has_road[at]
        features[Feature.STACK][k] = game.sides[mind.side].load[at] / GROUP
        features[Feature.SETTLED][k] = 3 * settled / (settled + 6)
        features[Feature.GAP][k] = enemy.influence.gap[at] / 3
        features[Feature.ENEMY_ATTACK][k] = 3 * attack / (attack + 10)
        features[Feature.ENEMY_PRESENCE][k] = 4 * presence / (presence + 100)
        if own.goal != NOWHERE:
            travel = travel_map(setup, own.objective, kind.mode)[at] / TRAVEL_POINT
            features[Feature.TO_GOAL][k] = min(travel, FARTHEST_TRAVEL) / 3
            features[Feature.NEAR_GOAL][k] = max(0.0, 2 - travel / 2)
        if enemy.goal != NOWHERE:
            features[Feature.TO_ENEMY_GOAL][k] = board.distance[enemy.goal][at] / 3


@kernel
def _nearness_of_friends(setup: Setup, game: Game, mind: AgentState) -> None:
    """Fill FRIENDS with the mean nearness of the counters that have set up already."""
    candidates = workspace_of(mind).candidates
    friends = candidates.features[Feature.FRIENDS]
    placed = 0
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        if unit.leader == index and unit.hex != NOWHERE:
            placed += 1
            for k in range(candidates.count):
                friends[k] -= setup.board.distance[unit.hex][candidates.answers[k]]
    for k in range(candidates.count):
        friends[k] /= 3 * max(1, placed)


@kernel
def _is_listed(candidates: Candidates, at: int) -> bool:
    found = False
    for k in range(candidates.count):
        found |= candidates.answers[k] == at
    return found


@kernel
def choose_site(setup: Setup, game: Game, mind: AgentState, counter: int, suggestion: int) -> int:
    """A counter's set-up hex, among the legal ones of `tactical`'s sample."""
    workspace = workspace_of(mind)
    candidates = workspace.candidates
    deployment = deployment_of(mind)
    candidates.count = 0
    best = -1e300
    for k in range(SAMPLES):
        at = deployment.samples[k]
        if not _is_listed(candidates, at) and not deploy_fault(setup, game, counter, at):
            candidates.answers[candidates.count] = at
            candidates.scores[candidates.count] = deployment.scores[k]
            candidates.count += 1
            best = max(best, deployment.scores[k])
    fill_priors(candidates, best, mean_gap(candidates, best), suggestion)
    _describe_hexes(setup, game, mind, counter)
    _nearness_of_friends(setup, game, mind)
    for k in range(candidates.count):
        approach = min(deployment.approach[candidates.answers[k]] / TRAVEL_POINT, FARTHEST_TRAVEL)
        candidates.features[Feature.APPROACH][k] = approach / 3
        candidates.features[Feature.NEAR_APPROACH][k] = max(0.0, 3 - approach / 3)
    observe_subject(setup, game, mind, counter)
    at = candidates.answers[choose(mind, Head.SITE)]
    add_presence(setup.board, at, SETTLED_HEXES, 1, workspace.settled)
    return at


@kernel
def choose_rally(setup: Setup, game: Game, mind: AgentState, zone: int, suggestion: int) -> int:
    """The hex of an entry zone to gather round. A very large zone is sampled."""
    candidates = workspace_of(mind).candidates
    region = setup.regions[zone]
    candidates.count = min(region.count, MAX_CANDIDATES)
    for k in range(candidates.count):
        is_sampled = region.count > MAX_CANDIDATES
        at = region.hexes[below(mind.stream, region.count) if is_sampled else k]
        candidates.answers[k] = at
        candidates.prior[k] = -_RALLY_SLOPE * setup.board.distance[suggestion][at]
        candidates.prior[k] += FAVOURITE * (at == suggestion)
    _describe_hexes(setup, game, mind, setup.sides[mind.side].lead_unit)
    observe_subject(setup, game, mind, NOBODY)
    return candidates.answers[choose(mind, Head.RALLY)]


@kernel
def choose_number(
    setup: Setup, game: Game, mind: AgentState, question: int, choices: int, suggestion: int
) -> int:
    """The number of an entry zone, an option or a route."""
    workspace = workspace_of(mind)
    candidates = workspace.candidates
    features = candidates.features
    candidates.count = choices
    clear_features(candidates)
    observe_subject(setup, game, mind, NOBODY)
    for k in range(choices):
        candidates.prior[k] = SUGGESTED * (k == suggestion)
        features[NumberFeature.SUGGESTED][k] = k == suggestion
        if question == Question.OPTION:
            features[NumberFeature.OPTION + k][k] = 1.0
            continue
        if NumberFeature.NUMBER + choices <= WIDTH:
            features[NumberFeature.NUMBER + k][k] = 1.0
        if question == Question.ROUTE:
            route = setup.sides[mind.side].routes[k]
            start = setup.regions[route.entry].middle
            end = setup.regions[route.exit].middle
            describe_place(setup.board, end, NumberFeature.END, candidates, k)
        else:
            part = setup.detachments[game.mustering]
            start = setup.regions[part.entries[k]].middle
            workspace.subject[Subject.IS_ENEMY] = part.side != mind.side
        describe_place(setup.board, start, NumberFeature.START, candidates, k)
    return choose_with_floor(mind, Head.NUMBER)
