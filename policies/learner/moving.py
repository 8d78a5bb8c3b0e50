"""The learner's choice of a hex to move to, overrun or ram."""

from enum import auto

from policies.features.influence import add_presence
from policies.features.objective import has_place, travel_map
from policies.features.threat import THREAT_SCALE, threat_after_retreat
from policies.learner.choosing import choose, fill_priors
from policies.learner.network import Head
from policies.learner.observation import FARTHEST_TRAVEL
from policies.learner.subject import Subject, observe_subject
from policies.learner.workspace import MAX_CANDIDATES, THEM, US, Candidates, workspace_of
from policies.tactical.core.blackboard import (
    objective_of,
    profile_of,
    reach_of,
    survey_of,
    threats_of,
)
from policies.tactical.core.hex_scores import scores_of
from policies.tactical.core.move_goals import goals_of
from policies.tactical.core.movement import move_state_of, weigh_fight
from policies.tactical.core.routes import routes_of
from simcore.constants.limits import GROUP, NOBODY, NOWHERE
from simcore.jit import Code, kernel
from simcore.jit.lanes import (
    LANES,
    Reals,
    filled,
    highest,
    lanes_of,
    larger,
    look_up,
    pad,
    put_lanes,
    smaller,
    total,
    where,
)
from simcore.ogre.state.board import STOPPED, TRAVEL_POINT
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

SETTLED_HEXES = 3
_FORBIDDEN = 1e5  # An add-on rules a hex out by scoring it this far below the best.
_MOST_FIGHTS = 24
_FIGHT_GAP = 2.0  # A fight is a candidate unless it is so many mean gaps below the best.
_OGRE_WORTH = 12.0  # what an Ogre's gains are measured against, since its own worth is vast


class Feature(Code):
    """What the network knows about a hex in reach."""

    PRIOR = 0
    STAYS = auto()
    HAZARD = auto()
    FIRE = auto()
    HAS_SHOT = auto()
    BEST_FIRE = auto()  # its share of the best fire in reach
    RISK = auto()  # once it has made any second move
    AT_RISK = auto()
    THREAT = auto()
    COVER = auto()
    COVER_AT_RISK = auto()
    STACK = auto()
    STACK_AT_RISK = auto()
    TO_GOAL = auto()
    GOAL_IN_RANGE = auto()
    TO_ENEMY_GOAL = auto()
    TO_QUARRY = auto()
    TO_OWN_MIDDLE = auto()
    TO_ENEMY_MIDDLE = auto()
    EAST = auto()
    SOUTH = auto()
    ROAD = auto()
    GAP = auto()  # to the nearest armed enemy
    ADJACENT = auto()
    BEYOND_RANGE = auto()  # by how far the nearest enemy is
    ENEMY_FOOT = auto()
    ENEMY_ARMOR = auto()
    ENEMY_ATTACK = auto()
    FRIENDS = auto()
    SETTLED = auto()
    IS_FIGHT = auto()
    FIGHT_GAIN = auto()


@kernel
def _list_free_hexes(setup: Setup, game: Game, mind: AgentState, least: float) -> bool:
    """List the hexes with room and no enemy that score over `least`. Return whether all fitted."""
    candidates = workspace_of(mind).candidates
    reach = reach_of(mind)
    scores = scores_of(mind)
    load = game.sides[mind.side].load
    room = setup.rules.stack_load - goals_of(mind).load
    count = 0
    for k in range(reach.count):
        at = reach.hexes[k]
        score = scores.position[k] + scores.fire[k]
        is_free = (load[at] <= room) & (game.held[at] & reach.enemies == 0) | (at == reach.start)
        candidates.answers[count] = at
        candidates.places[count] = k
        candidates.scores[count] = score
        count += is_free & (score >= least)
        if count == MAX_CANDIDATES - _MOST_FIGHTS:
            break
    candidates.count = count
    return count < MAX_CANDIDATES - _MOST_FIGHTS


@kernel
def mean_gap(candidates: Candidates, best: float) -> float:
    """How far the candidates score below the best, on average. It is never 0."""
    pad(candidates.scores, candidates.count, best)
    gaps = filled(0.0)
    for k in range(0, candidates.count, LANES):
        gaps = gaps + (best - lanes_of(candidates.scores, k))
    return max(0.0, float(total(gaps))) / max(1, candidates.count) + 1e-3


@kernel
def _list_fights(setup: Setup, game: Game, mind: AgentState, least: float) -> None:
    candidates = workspace_of(mind).candidates
    state = move_state_of(mind)
    for fight in range(state.enemy_count):
        k = state.enemy_places[fight]
        state.best_score = least
        if candidates.count < MAX_CANDIDATES and weigh_fight(setup, game, mind, k):
            candidates.answers[candidates.count] = reach_of(mind).hexes[k]
            candidates.places[candidates.count] = k
            candidates.scores[candidates.count] = state.best_score
            candidates.count += 1


@kernel
def distances(setup: Setup, candidates: Candidates, k: int, to: int) -> Reals:
    """Half the hexes to a place, for the candidates from the `k`th on; 0 if it is NOWHERE."""
    if to == NOWHERE:
        return filled(0.0)
    return look_up(setup.board.distance[to], candidates.answers, k) * 0.5


@kernel
def _describe_danger(setup: Setup, game: Game, mind: AgentState, k: int) -> None:
    candidates = workspace_of(mind).candidates
    features = candidates.features
    hexes = candidates.answers
    profile = profile_of(mind)
    threats = threats_of(mind)
    goals = goals_of(mind)
    left = look_up(reach_of(mind).left, candidates.places, k)
    threat = after = filled(0)
    if threats.any_on_foot if profile.on_foot else threats.any_on_armor:
        threat = after = look_up(threats.on_foot if profile.on_foot else threats.on_armor, hexes, k)
        if goals.retreat > 0 and not profile.on_foot and not profile.is_ogre:
            retreats = (threat > 0) & (left > STOPPED)
            later = threat_after_retreat(setup, hexes, k, retreats, threats)
            after = where(retreats, later, threat)
    cover = look_up(setup.board.infantry_cover if profile.on_foot else setup.board.cover, hexes, k)
    defense = THREAT_SCALE * (10 if profile.is_ogre else profile.defense) + 1
    stays = lanes_of(hexes, k) == reach_of(mind).start
    stack = look_up(game.sides[mind.side].load, hexes, k) - where(stays, goals.load, 0)
    put_lanes(features[Feature.STAYS], k, stays * 1.0)
    put_lanes(features[Feature.HAZARD], k, (left < STOPPED) * 1.0)
    put_lanes(features[Feature.RISK], k, 3 * after / (after + defense * larger(cover, 1)))
    put_lanes(features[Feature.AT_RISK], k, (after > 0) * 1.0)
    put_lanes(features[Feature.THREAT], k, 3 * threat / (threat + 8 * THREAT_SCALE))
    put_lanes(features[Feature.COVER], k, cover - 1.0)
    put_lanes(features[Feature.COVER_AT_RISK], k, where(after > 0, cover - 1.0, 0.0))
    put_lanes(features[Feature.STACK], k, stack * (1 / GROUP))
    put_lanes(features[Feature.STACK_AT_RISK], k, where(after > 0, stack * (1 / GROUP), 0.0))


@kernel
def _describe_progress(setup: Setup, game: Game, mind: AgentState, k: int) -> None:
    workspace = workspace_of(mind)
    candidates = workspace.candidates
    features = candidates.features
    hexes = candidates.answers
    profile = profile_of(mind)
    to_goal = filled(0)
    if has_place(objective_of(mind)):
        to_goal = look_up(travel_map(setup, objective_of(mind), profile.mode), hexes, k)
    to_goal = smaller(to_goal, FARTHEST_TRAVEL * TRAVEL_POINT)
    shot = TRAVEL_POINT * max(profile.range, profile.missile_range)
    middle = workspace.teams[US].middle
    if reach_of(mind).start == NOWHERE:
        middle = routes_of(mind).rally
    enemy = workspace.teams[THEM]
    put_lanes(features[Feature.TO_GOAL], k, to_goal * (1 / (1.5 * TRAVEL_POINT)))
    put_lanes(features[Feature.GOAL_IN_RANGE], k, (to_goal <= shot) * 1.0)
    put_lanes(features[Feature.TO_ENEMY_GOAL], k, distances(setup, candidates, k, enemy.goal))
    put_lanes(
        features[Feature.TO_QUARRY], k, distances(setup, candidates, k, goals_of(mind).quarry)
    )
    put_lanes(features[Feature.TO_OWN_MIDDLE], k, distances(setup, candidates, k, middle))
    put_lanes(features[Feature.TO_ENEMY_MIDDLE], k, distances(setup, candidates, k, enemy.middle))
    put_lanes(features[Feature.EAST], k, look_up(setup.board.column, hexes, k) * 0.5)
    put_lanes(features[Feature.SOUTH], k, look_up(setup.board.height, hexes, k) * 0.25)
    put_lanes(features[Feature.ROAD], k, look_up(game.ground.has_road, hexes, k) * 1.0)


@kernel
def _describe_company(mind: AgentState, k: int) -> None:
    workspace = workspace_of(mind)
    features = workspace.candidates.features
    hexes = workspace.candidates.answers
    enemy = workspace.teams[THEM].influence
    own = workspace.teams[US].influence
    profile = profile_of(mind)
    gap = look_up(enemy.gap, hexes, k)
    beyond = larger(-2, smaller(gap - max(profile.range, profile.missile_range), 3))
    foot = look_up(enemy.foot, hexes, k)
    armor = look_up(enemy.armor, hexes, k)
    attack = look_up(enemy.attack, hexes, k)
    friends = look_up(own.foot, hexes, k) + look_up(own.armor, hexes, k)
    settled = look_up(workspace.settled, hexes, k)
    put_lanes(features[Feature.GAP], k, gap * 0.5)
    put_lanes(features[Feature.ADJACENT], k, (gap <= 1) * 1.0)
    put_lanes(features[Feature.BEYOND_RANGE], k, beyond * 0.5)
    put_lanes(features[Feature.ENEMY_FOOT], k, 4 * foot / (foot + 100))
    put_lanes(features[Feature.ENEMY_ARMOR], k, 4 * armor / (armor + 100))
    put_lanes(features[Feature.ENEMY_ATTACK], k, 3 * attack / (attack + 10))
    put_lanes(features[Feature.FRIENDS], k, 5 * friends / (friends + 150))
    put_lanes(features[Feature.SETTLED], k, 3 * settled / (settled + 6))


@kernel
def _worth_of(mind: AgentState) -> float:
    """What the deciding counter's gains are measured against."""
    return _OGRE_WORTH if profile_of(mind).is_ogre else profile_of(mind).worth + 0.1


@kernel
def _describe_fights(mind: AgentState, free: int) -> None:
    """Fill the features of a fight. The candidates before `free` are none."""
    candidates = workspace_of(mind).candidates
    features = candidates.features
    for k in range(0, candidates.count, LANES):
        put_lanes(features[Feature.IS_FIGHT], k, filled(0.0))
        put_lanes(features[Feature.FIGHT_GAIN], k, filled(0.0))
    for k in range(free, candidates.count):
        gain = candidates.scores[k] - scores_of(mind).position[candidates.places[k]]
        features[Feature.IS_FIGHT][k] = 2.0
        features[Feature.FIGHT_GAIN][k] = max(-3.0, min(3.0, 2 * gain / _worth_of(mind)))


@kernel
def _describe(setup: Setup, game: Game, mind: AgentState) -> None:
    """Fill the other features of all the candidates."""
    workspace = workspace_of(mind)
    candidates = workspace.candidates
    features = candidates.features
    scores = scores_of(mind)
    profile = profile_of(mind)
    pad(candidates.answers, candidates.count, candidates.answers[0])
    pad(candidates.places, candidates.count, candidates.places[0])
    per_worth = 2 / _worth_of(mind)
    most = filled(1e-3)
    for k in range(0, candidates.count, LANES):
        most = larger(most, look_up(scores.fire, candidates.places, k))
    best_fire = highest(most)
    for k in range(0, candidates.count, LANES):
        fire = larger(0.0, look_up(scores.fire, candidates.places, k))
        put_lanes(features[Feature.PRIOR], k, lanes_of(candidates.prior, k) * 0.125)
        put_lanes(features[Feature.FIRE], k, smaller(fire * per_worth, 3.0))
        put_lanes(features[Feature.HAS_SHOT], k, (fire > 0) * 1.0)
        put_lanes(features[Feature.BEST_FIRE], k, fire * (1 / best_fire))
        _describe_danger(setup, game, mind, k)
        _describe_progress(setup, game, mind, k)
        _describe_company(mind, k)
    observe_subject(setup, game, mind, profile.counter)
    workspace.subject[Subject.OPPORTUNITY] = min(2.0, best_fire * per_worth)
    workspace.subject[Subject.DANGER] = features[Feature.RISK][0] / 2


@kernel
def _least_gap(best: float) -> float:
    """A gap below the best score that is safely more than a lane's rounding."""
    return 2e-3 + 1e-6 * abs(best)


@kernel
def choose_move(setup: Setup, game: Game, mind: AgentState, suggestion: int) -> int:
    """The hex for the deciding counter, with the `MoveState` ready for any fight there.

    `suggestion` is the best hex with no fight, if there is one.
    """
    if suggestion == NOWHERE:
        return NOWHERE
    workspace = workspace_of(mind)
    candidates = workspace.candidates
    workspace.work += survey_of(mind).foe_count
    state = move_state_of(mind)
    best = state.best_score
    gap = _FORBIDDEN
    while not _list_free_hexes(setup, game, mind, best - gap) and gap > _least_gap(best):
        gap = max(_least_gap(best), min(gap / 2, 1.5 * mean_gap(candidates, best)))
    free = candidates.count
    scale = mean_gap(candidates, best)
    worth = _worth_of(mind)
    least = best - max(_FIGHT_GAP * scale, worth / 2)
    _list_fights(setup, game, mind, least)
    for k in range(free, candidates.count):
        if candidates.scores[k] > best:
            scale += (candidates.scores[k] - best) * (free > 0)
            best = candidates.scores[k]
            suggestion = candidates.answers[k]
    _describe_fights(mind, free)
    for k in range(free, candidates.count):
        # A fight's gain is on the scale of the counter's worth, however alike the hexes are.
        candidates.scores[k] = best - (best - candidates.scores[k]) * scale / max(scale, worth / 4)
    fill_priors(candidates, best, scale, suggestion)
    _describe(setup, game, mind)
    chosen = choose(mind, Head.MOVE)
    state.ram_victim = NOBODY
    if chosen >= free:
        state.best_score = least
        weigh_fight(setup, game, mind, candidates.places[chosen])
    else:
        add_presence(setup.board, candidates.answers[chosen], SETTLED_HEXES, 1, workspace.settled)
    state.best_score = best
    return candidates.answers[chosen]
