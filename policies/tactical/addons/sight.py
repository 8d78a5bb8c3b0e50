"""Play under line of sight: who can fire at what, where to stand to see, and the rooftops."""

from policies.features.hexes import Scores
from policies.features.objective import is_leaving, place_of
from policies.tactical.addons.common import destination, make_for
from policies.tactical.core.blackboard import (
    blackboard_of,
    fire_potential_of,
    objective_of,
    profile_of,
    reach_of,
    survey_of,
)
from policies.tactical.core.deployment import SAMPLES, deployment_of
from policies.tactical.core.hex_scores import scores_of
from policies.tactical.core.modifiers import attitude_of
from policies.tactical.core.move_order import queue_of
from policies.tactical.core.targets import appraise_and_list_foes, select_counter
from policies.tactical.core.volley import BLIND_TO_BODY, BLIND_TO_TREADS, volley_of
from policies.tactical.core.weights import weights_of
from simcore.constants.limits import MAX_SPAN, NOBODY, NOWHERE
from simcore.jit import Record, kernel, overlay, record
from simcore.ogre.addons.line_of_sight import (
    can_see,
    climb_fault,
    director_of,
    is_in_view,
    target_height,
)
from simcore.ogre.rules.orders import order_task
from simcore.ogre.rules.weapons import high_ground_bonus
from simcore.ogre.state.board import STEP_METRES
from simcore.ogre.state.codes import Altitude, Category, Disabled, Step, Verb, View, Weapon
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_POST_PULL = 0.1  # share of its worth that a post pays for each MP
_NEAR_GOAL = 3  # the hexes from an objective that a post most wants to see


@record
class Visibility(Record):
    """The worth of the best foe from each hex in reach, for each point of its defence."""

    in_range: Scores
    in_sight: Scores  # of those, the foes that the counter or a friend would see


_as_visibility = overlay(Visibility)


@kernel
def _visibility_of(mind: AgentState) -> Visibility:
    return _as_visibility(blackboard_of(mind).visibility)


@kernel
def mark_blind_shooters(setup: Setup, game: Game, mind: AgentState, foe: int) -> None:
    """Mark the shooters that cannot see a foe. With a post to direct the fire, none need see."""
    target = game.units[foe]
    if game.fight.hex != NOWHERE:
        return
    volley = volley_of(mind)
    volley.limits_pooling = True
    distance = setup.board.distance[target.hex]
    body = target_height(setup, target, 0)
    treads = target_height(setup, target, Weapon.TREADS)
    is_directed = director_of(setup, game, mind.side, target.hex, treads) != NOBODY
    for k in range(volley.ready_count):
        shooter = volley.shooters[volley.ready[k]]
        unit = game.units[shooter.unit]
        shooter.vantage = high_ground_bonus(setup, unit, target.hex)
        shooter.blind = 0
        farthest = shooter.range if shooter.gun > 0 else 0
        if shooter.missile > 0:
            farthest = max(farthest, shooter.missile_range)
        if is_directed or distance[shooter.hex] - shooter.vantage > farthest:
            continue
        if not can_see(setup, game, unit, target.hex, treads):
            shooter.blind = BLIND_TO_TREADS
            if body == treads or not can_see(setup, game, unit, target.hex, body):
                shooter.blind |= BLIND_TO_BODY
        if shooter.blind & BLIND_TO_BODY and unit.category == Category.OGRE:
            shooter.vantage = -MAX_SPAN * 2


@kernel
def _would_see(setup: Setup, game: Game, unit: Unit, at: int, there: int) -> bool:
    """Whether a unit in a hex would see the ground in another, as the map is printed."""
    if setup.board.distance[at][there] <= 1:
        return True
    is_smoky = game.ground.smoke[at] > 0 or game.ground.smoke[there] > 0
    view = View.FROM_MAST if unit.category == Category.OGRE else View.FROM_GROUND
    return setup.board.views[at][there] & view != 0 and not is_smoky


@kernel
def _is_watched(setup: Setup, game: Game, mind: AgentState, there: int) -> bool:
    """Whether a post sees a hex, or a friend that has made its move and has the hex in range."""
    profile = profile_of(mind)
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        kind = setup.kinds[unit.kind]
        joins = (queue_of(mind).done[index] or kind.move == 0) and not profile.is_ogre
        farthest = max(kind.spots, kind.range if joins and kind.attack > 0 else 0)
        if unit.hex != NOWHERE and index != profile.counter and unit.disabled == Disabled.NO:
            if setup.board.distance[there][unit.hex] <= farthest:
                is_aloft = unit.category == Category.AIRCRAFT
                if is_aloft or _would_see(setup, game, unit, unit.hex, there):
                    return True
    return False


@kernel
def _discount_blind_fire(setup: Setup, game: Game, mind: AgentState, farthest: int) -> None:
    """Scale the `fire` scores by how good the best foe in sight is, against the best in range."""
    unit = game.units[profile_of(mind).counter]
    seen = _visibility_of(mind).in_sight
    best = _visibility_of(mind).in_range
    reach = reach_of(mind)
    for k in range(reach.count):
        seen[k] = best[k] = 0.0
    survey = survey_of(mind)
    for f in range(survey.foe_count):
        foe = survey.foes[f]
        distance = setup.board.distance[foe.hex]
        if not foe.is_near or distance[reach.hexes[0]] > farthest + reach.pace.points + 1:
            continue
        prize = foe.kill * foe.unclaimed / max(1, foe.defense)
        is_watched = _is_watched(setup, game, mind, foe.hex)
        for k in range(reach.count):
            if distance[reach.hexes[k]] <= farthest:
                best[k] = max(best[k], prize)
                if is_watched or _would_see(setup, game, unit, reach.hexes[k], foe.hex):
                    seen[k] = max(seen[k], prize)
    least = min(1.0, weights_of(mind.weights).support.blind_fire)
    for k in range(reach.count):
        if best[k] > 0:
            scores_of(mind).fire[k] *= max(least, seen[k] / best[k])


@kernel
def _score_spotting(setup: Setup, game: Game, mind: AgentState, unit: Unit) -> None:
    kind = setup.kinds[unit.kind]
    reach = reach_of(mind)
    survey = survey_of(mind)
    for k in range(reach.count):
        at = reach.hexes[k]
        seen = 0
        for f in range(survey.foe_count):
            there = survey.foes[f].hex
            if setup.board.distance[at][there] <= kind.spots:
                seen += _would_see(setup, game, unit, at, there)
        directed = min(seen, kind.directs)
        scores_of(mind).fire[k] += weights_of(mind.weights).support.spotting * directed


@kernel
def score_views(setup: Setup, game: Game, mind: AgentState, subject: int) -> None:
    """Score the hexes in reach for what can be seen from them, and for their height."""
    profile = profile_of(mind)
    unit = game.units[profile.counter]
    if game.step != Step.MOVEMENT:
        return
    farthest = max(profile.range, profile.missile_range)
    if farthest > 1 and (profile.is_ogre or fire_potential_of(mind).count > 0):
        _discount_blind_fire(setup, game, mind, farthest)
    if setup.kinds[unit.kind].directs > 0:
        _score_spotting(setup, game, mind, unit)
    step = weights_of(mind.weights).support.high_ground * profile.worth / STEP_METRES
    is_of_use = setup.rules.elevation and max(farthest, setup.kinds[unit.kind].spots) > 2
    if not is_of_use or profile.is_ogre:
        return
    reach = reach_of(mind)
    for k in range(reach.count):
        height = setup.board.elevation[reach.hexes[k]]
        scores_of(mind).position[k] += step * attitude_of(mind).patience * height


@kernel
def steer_post(setup: Setup, game: Game, mind: AgentState, start: int) -> None:
    """Send a post, which has no gun, near enough to the fighting to see it."""
    profile = profile_of(mind)
    kind = setup.kinds[game.units[profile.counter].kind]
    place = destination(setup, game, mind, start)
    if kind.directs > 0 and kind.attack == 0 and place != NOWHERE:
        if not is_leaving(setup, objective_of(mind), profile.counter):
            make_for(mind, place, kind.spots - 1, _POST_PULL * profile.worth)


@kernel
def site_post(setup: Setup, game: Game, mind: AgentState, counter: int) -> None:
    """Set a post up where it sees the most ground about the objective, and toward the enemy."""
    unit = game.units[counter]
    spots = setup.kinds[unit.kind].spots
    place = place_of(setup, objective_of(mind))
    if spots <= 0:
        return
    deployment = deployment_of(mind)
    for k in range(SAMPLES):
        at = deployment.samples[k]
        deployment.scores[k] = 0.0
        for there in range(setup.board.hexes):
            is_ahead = deployment.approach[there] < deployment.approach[at]
            in_range = setup.board.distance[at][there] <= spots
            if in_range and _would_see(setup, game, unit, at, there):
                is_near_goal = place != NOWHERE and setup.board.distance[place][there] <= _NEAR_GOAL
                deployment.scores[k] += is_ahead + _NEAR_GOAL * is_near_goal
        if place != NOWHERE:
            deployment.scores[k] -= _NEAR_GOAL * setup.board.distance[place][at]


@kernel
def _has_shot_from(
    setup: Setup, game: Game, mind: AgentState, at: int, eye: int, farthest: int
) -> bool:
    survey = survey_of(mind)
    for k in range(survey.foe_count):
        foe = game.units[survey.foes[k].unit]
        is_above = eye - setup.board.elevation[foe.hex] >= 3 * STEP_METRES
        in_range = setup.board.distance[at][foe.hex] <= farthest + is_above
        if in_range and foe.category != Category.INFANTRY:
            if is_in_view(setup, game, at, eye, foe.hex, target_height(setup, foe, 0)):
                return True
    return False


@kernel
def order_climb(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Climb or come down. A roof costs cover, so a group is there only for a missile shot."""
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        if climb_fault(setup, game, index, blackboard_of(mind).pace) != Fault.NONE:
            continue
        appraise_and_list_foes(setup, game, mind)
        select_counter(setup, game, mind, index)
        unit = game.units[index]
        farthest = profile_of(mind).missile_range
        ground = setup.board.elevation[unit.hex]
        pays = farthest > 0 and not _has_shot_from(setup, game, mind, unit.hex, ground, farthest)
        roof = ground + setup.board.terrain_height[unit.hex]
        pays = pays and _has_shot_from(setup, game, mind, unit.hex, roof, farthest)
        if pays != (unit.altitude == Altitude.ROOF):
            return order_task(mind.order, Verb.CLIMB, index, NOBODY)
    return False
