"""Set-up: across the enemy's likely road, forward, spread out, and in cover."""

import math

from policies.features.hexes import Scores, distance_from_line, lead_unit, list_cover
from policies.features.objective import Posture, convoy_hex_after, has_place, place_of, travel_map
from policies.features.strength import branch_in_play
from policies.features.travel import map_approach
from policies.orders.placing import random_start, random_zone_hex
from policies.tactical.core.blackboard import blackboard_of, call_score_hooks, objective_of
from policies.tactical.core.questions import Question, final_answer
from policies.tactical.core.routes import AMBUSH_HEXES
from policies.tactical.core.stance import choose_stance, strategy_of
from policies.tactical.core.supply import pack_in
from policies.tactical.core.weights import SetUpPlan, SiteWeights, Stance, weights_of
from simcore.constants.codes import Status
from simcore.constants.limits import MAX_SPAN, NOBODY, NOWHERE, HexList, HexMap
from simcore.core.board import DIRECTIONS
from simcore.core.dice import below
from simcore.jit import Record, kernel, overlay, record
from simcore.jit.lanes import LANES, lanes_of, larger, look_up, put_lanes
from simcore.ogre.rules.deployment import deploy_fault
from simcore.ogre.rules.detachments import is_in_zone, meets_set_up_terms, zone_of
from simcore.ogre.rules.goals import FAR
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.rules.water import is_swimming_or_submerged
from simcore.ogre.state.board import NO_WAY, TRAVEL_POINT, Region
from simcore.ogre.state.codes import Category, Sight, Water
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.hooks import ScoreHook
from simcore.ogre.state.kinds import Kind
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

SAMPLES = 40  # The best of a sample varies the set-up from game to game, as a player would.
_BAD_SITE = 10.0  # the cost in MP of a hex in the water, or outside a garrison's region
_SHARED_SITE = 40.0  # the cost of a second fixed gun in a hex
_HUNTER_ROOM = 6  # the hexes beyond its range that a hunter keeps from the enemy
_ROADSIDE = 3  # the most hexes from a convoy's road at which an ambush sets up
_SEA_VIEW = 4.0  # the gain in MP from a turret on the coast
_PER_TRAVEL = 1 / TRAVEL_POINT


@record
class Deployment(Record):
    """The hexes that are being considered for one counter at set-up."""

    approach: HexMap  # the travel from where the enemy starts
    samples: HexList
    scores: Scores  # in MP


_as_deployment = overlay(Deployment)


@kernel
def deployment_of(mind: AgentState) -> Deployment:
    return _as_deployment(blackboard_of(mind).deployment)


@kernel
def _enemy_start(setup: Setup, game: Game, side: int, goal: int) -> int:
    """The middle of where the first enemy starts. One that starts in secret picks its best hex."""
    other = (side + 1) % setup.side_count
    while not is_enemy(setup, side, other):
        other = (other + 1) % setup.side_count
    enemy = setup.sides[other]
    zone = enemy.ways_in if enemy.entry_count > 0 else enemy.zone
    if zone == NOWHERE:
        return lead_unit(setup, game, other).hex
    region = setup.regions[zone]
    distance = setup.board.distance[goal]
    start = region.middle
    if setup.detachments[enemy.first_detachment].secret:
        for k in range(region.count):
            if distance[region.hexes[k]] < distance[start]:
                start = region.hexes[k]
    return start if enemy.entry_count <= 1 else NOWHERE


@kernel
def _site_weights(mind: AgentState, branch: int) -> SiteWeights:
    plan: int = SetUpPlan.ADVANCE
    strategy = strategy_of(mind)
    if strategy.stance == Stance.GARRISON or strategy.stance == Stance.WAYLAY:
        plan = SetUpPlan.GARRISON
    elif objective_of(mind).posture == Posture.GUARD:
        plan = SetUpPlan.GUARD
        if strategy.stance == Stance.AMBUSH:
            plan = SetUpPlan.AMBUSH
        elif strategy.stance == Stance.BESIEGED:
            plan = SetUpPlan.BESIEGED
    return weights_of(mind.weights).set_up[plan].branches[branch]


@kernel
def _score_ground(
    setup: Setup, game: Game, mind: AgentState, unit: Unit, site: SiteWeights
) -> None:
    """Start the samples' scores, with cover, room and dry land."""
    kind = setup.kinds[unit.kind]
    load = game.sides[mind.side].load
    deployment = deployment_of(mind)
    hexes = deployment.samples
    score = deployment.scores
    list_cover(setup, game, unit, hexes, SAMPLES, score)
    for k in range(0, SAMPLES, LANES):
        crowd = look_up(load, hexes, k)
        put_lanes(score, k, site.cover * (lanes_of(score, k) - 1) - site.spacing * crowd)
    if kind.water == Water.FLOATS:
        return
    for k in range(SAMPLES):
        if is_swimming_or_submerged(setup, game, unit, hexes[k]):
            score[k] -= _BAD_SITE


@kernel
def _space_guns(setup: Setup, game: Game, mind: AgentState, kind: Kind, site: SiteWeights) -> None:
    """Keep fixed guns apart, so that one rush does not take two."""
    side = setup.sides[mind.side]
    deployment = deployment_of(mind)
    for index in range(side.first_unit, side.end_unit):
        other = game.units[index]
        like = setup.kinds[other.kind].move == 0 and setup.kinds[other.kind].attack > 0
        if not like or other.hex == NOWHERE:
            continue
        for k in range(SAMPLES):
            apart = setup.board.distance[other.hex][deployment.samples[k]]
            deployment.scores[k] -= site.spacing * max(0.0, 1 - apart / (kind.range + 1))
            if apart == 0:
                deployment.scores[k] -= _SHARED_SITE


@kernel
def _score_post(setup: Setup, game: Game, mind: AgentState, kind: Kind, site: SiteWeights) -> None:
    """Favour a post on the enemy's way to the goal, at the branch's own depth."""
    deployment = deployment_of(mind)
    hexes = deployment.samples
    score = deployment.scores
    objective = objective_of(mind)
    travel = travel_map(setup, objective, kind.mode)
    goal = place_of(setup, objective)
    start = _enemy_start(setup, game, mind.side, goal)
    way = min(deployment.approach[goal], NO_WAY) * _PER_TRAVEL
    post = site.post * (way if kind.move > 0 else kind.range)
    for k in range(0, SAMPLES, LANES):
        to_goal = look_up(travel, hexes, k) * _PER_TRAVEL
        detour = to_goal + look_up(deployment.approach, hexes, k) * _PER_TRAVEL - way
        astray = larger(to_goal - post, post - to_goal) + site.detour * larger(0.0, detour)
        put_lanes(score, k, lanes_of(score, k) - astray)
    if start == NOWHERE:
        return
    for k in range(0, SAMPLES, LANES):
        aside = distance_from_line(setup, start, goal, hexes, k)
        put_lanes(score, k, lanes_of(score, k) - site.axis * aside)


@kernel
def _is_coast(setup: Setup, at: int) -> bool:
    for k in range(DIRECTIONS):
        there = setup.board.neighbour[at][k]
        if there != NOWHERE and setup.board.offshore[there] > 0:
            return True
    return False


@kernel
def _score_garrison(
    setup: Setup, game: Game, mind: AgentState, unit: Unit, site: SiteWeights
) -> None:
    """Keep a garrison together, at each branch's depth. Turrets face a landing on the coast."""
    region = setup.regions[objective_of(mind).region]
    start = _enemy_start(setup, game, mind.side, region.middle)
    front = FAR
    deployment = deployment_of(mind)
    for k in range(region.count):
        front = min(front, deployment.approach[region.hexes[k]])
    is_by_sea = start != NOWHERE and setup.board.offshore[start] > 0
    needs_view = is_by_sea and setup.kinds[unit.kind].sight == Sight.TURRET
    for k in range(SAMPLES):
        at = deployment.samples[k]
        deployment.scores[k] -= abs((deployment.approach[at] - front) * _PER_TRAVEL - site.post)
        deployment.scores[k] -= site.axis * setup.board.distance[region.middle][at]
        if not region.holds[at]:
            deployment.scores[k] -= _BAD_SITE
        if needs_view and _is_coast(setup, at):
            deployment.scores[k] += _SEA_VIEW


@kernel
def _sample_roadside(setup: Setup, game: Game, mind: AgentState, counter: int) -> None:
    """Sample hexes about the first place on a convoy's road where the ambush may set up."""
    hexes = AMBUSH_HEXES
    strategy = strategy_of(mind)
    spot = convoy_hex_after(setup, game, mind, strategy.enemy_convoy, hexes)
    while (
        spot != NOWHERE and hexes < MAX_SPAN and not meets_set_up_terms(setup, game, counter, spot)
    ):
        hexes += 2
        spot = convoy_hex_after(setup, game, mind, strategy.enemy_convoy, hexes)
    if spot == NOWHERE:
        return
    deployment = deployment_of(mind)
    for k in range(SAMPLES):
        at = spot
        for _ in range(_ROADSIDE):
            there = setup.board.neighbour[at][below(mind.stream, DIRECTIONS)]
            if there != NOWHERE:
                at = there
        if is_in_zone(setup, game, counter, at):
            deployment.samples[k] = at
        at = deployment.samples[k]
        deployment.approach[at] = TRAVEL_POINT * setup.board.distance[spot][at]


@kernel
def _score_samples(setup: Setup, game: Game, mind: AgentState, unit: Unit) -> None:
    """Score the samples. The unarmed go to the back, and a hunter just beyond its own range."""
    kind = setup.kinds[unit.kind]
    site = _site_weights(mind, branch_in_play(setup, unit))
    armed = kind.attack > 0 or unit.cargo != NOBODY
    _score_ground(setup, game, mind, unit, site)
    if armed and kind.move == 0:
        _space_guns(setup, game, mind, kind, site)
    strategy = strategy_of(mind)
    if armed and strategy.stance == Stance.GARRISON:
        _score_garrison(setup, game, mind, unit, site)
        return
    if armed and has_place(objective_of(mind)):
        _score_post(setup, game, mind, kind, site)
        return
    if not armed:
        room = NO_WAY
    elif strategy.stance == Stance.WAYLAY:
        room = 1
    else:
        room = kind.range + (_HUNTER_ROOM if kind.move > 0 else kind.range)
    deployment = deployment_of(mind)
    for k in range(SAMPLES):
        deployment.scores[k] -= abs(deployment.approach[deployment.samples[k]] * _PER_TRAVEL - room)


@kernel
def _beside_a_launcher(setup: Setup, game: Game, side: int, zone: Region) -> int:
    """The hex for a pack: that of a missile squad, and one that has no pack if possible."""
    found = NOWHERE
    for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
        unit = game.units[index]
        if unit.loaded and unit.status == Status.ON_MAP and zone.holds[unit.hex]:
            if found == NOWHERE or pack_in(game, side, unit.hex) == NOBODY:
                found = unit.hex
    return found


@kernel
def deploy(setup: Setup, game: Game, mind: AgentState, counter: int) -> int:
    """Choose a counter's set-up hex: the best legal one of a random sample."""
    unit = game.units[counter]
    if unit.category == Category.PACK:
        at = _beside_a_launcher(setup, game, mind.side, zone_of(setup, counter))
        is_legal = deploy_fault(setup, game, counter, at) == Fault.NONE
        return at if is_legal else random_start(setup, game, mind, counter)
    choose_stance(setup, game, mind)
    deployment = deployment_of(mind)
    map_approach(setup, game, mind.side, deployment.approach)
    for k in range(SAMPLES):
        deployment.samples[k] = random_zone_hex(setup, game, mind, counter)
    if strategy_of(mind).stance == Stance.WAYLAY:
        _sample_roadside(setup, game, mind, counter)
    _score_samples(setup, game, mind, unit)
    call_score_hooks(setup, game, mind, ScoreHook.SITE, counter)
    best = NOWHERE
    most = -math.inf
    for k in range(SAMPLES):
        at = deployment.samples[k]
        if deployment.scores[k] > most and not deploy_fault(setup, game, counter, at):
            best = at
            most = deployment.scores[k]
    if best == NOWHERE:
        return random_start(setup, game, mind, counter)
    return final_answer(setup, game, mind, Question.SITE, counter, best)
