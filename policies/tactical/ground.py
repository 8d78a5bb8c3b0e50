"""Scores a hex as a place for one counter to end its move."""

from policies.shared.objective import Posture, has_place
from policies.tactical.notes import THREAT_SCALE, notes_of, stance_of
from policies.tactical.prospects import fire_gain
from policies.tactical.routes import way_to_objective
from policies.tactical.supply import carrying_gain, pack_in, reload_gain
from policies.tactical.weights import weights_of
from simcore.compiled import kernel
from simcore.rules.goals import FAR
from simcore.rules.groups import is_fighter
from simcore.rules.odds import cover, is_swimming
from simcore.rules.reach import MAY_DISABLE, STOPPED
from simcore.rules.stacks import load_of
from simcore.state.codes import Category, Step
from simcore.state.frame import Mind
from simcore.state.game import Game
from simcore.state.limits import GROUP, NOBODY, NOWHERE
from simcore.state.setup import TRAVEL_POINT, Setup

_RALLY_HEXES, _RALLY_PULL = 2, 1.0
_LEAD = 1.5  # how many hexes ahead of the main body a counter may be for nothing


@kernel
def _quarry(setup: Setup, game: Game, mind: Mind, start: int) -> int:
    """The hex of the enemy to close with: near, and for a guard also near what it guards."""
    notes, best, least = notes_of(mind), NOWHERE, FAR
    for k in range(notes.foe_count):
        foe = notes.foes[k]
        distance = setup.board.distance[foe.hex]
        cost = distance[start] + (0 if is_fighter(game.units[foe.unit]) else 200)
        if notes.objective.posture == Posture.GUARD:
            cost += 2 * distance[notes.objective.hex]
        if cost < least:
            best, least = foe.hex, cost
    return best


@kernel
def take_bearings(setup: Setup, game: Game, mind: Mind, start: int) -> None:
    """Work out, once for the profiled counter, all that does not depend on the hex."""
    notes, stance, weights = notes_of(mind), stance_of(mind), weights_of(mind.weights)
    own, way, posture = notes.profile, notes.bearing, notes.objective.posture
    unit = game.units[own.counter]
    kind, per_point = setup.kinds[unit.kind], own.worth / TRAVEL_POINT
    pull = per_point * (stance.foot_pull if own.on_foot else stance.armor_pull)
    way.quarry, way.chase, way.pull, way.cohesion = NOWHERE, 0.0, pull, 0.0
    if posture == Posture.GUARD or posture == Posture.HUNT:
        way.quarry, way.chase, way.pull = _quarry(setup, game, mind, start), pull, 0.0
    if posture == Posture.GUARD and way.quarry != NOWHERE:
        way.pull = per_point * (weights.foot_home if own.on_foot else weights.armor_home)
    if posture == Posture.ASSAULT and unit.hex != NOWHERE:
        way.cohesion = own.worth * notes.nerve
        way.cohesion *= weights.cohesion if own.on_foot else weights.armor_cohesion
    way.stand_off = TRAVEL_POINT * (own.range + kind.move * (game.step == Step.SECOND_MOVE))
    shells = posture == Posture.ASSAULT and not own.on_foot
    way.near_enough = TRAVEL_POINT * (own.range - 1) if shells and own.range > 0 else 0
    way.caution = notes.nerve * own.worth
    way.caution *= stance.foot_caution if own.on_foot else stance.armor_caution
    way.retreats = game.step == Step.MOVEMENT and kind.second_move > 0
    way.load = load_of(setup, game, own.counter)
    way.drop_cost = 0.0 if unit.pack == NOBODY else carrying_gain(setup, game, mind, unit.pack)


@kernel
def _progress(setup: Setup, mind: Mind, at: int) -> float:
    notes, score = notes_of(mind), 0.0
    way, mode = notes.bearing, notes.profile.mode
    if has_place(notes.objective):
        category = Category.INFANTRY if notes.profile.on_foot else Category.VEHICLE
        travel = way_to_objective(setup, mind, category, mode)[at]
        score -= way.pull * max(travel, way.near_enough)
        if travel == 0 and notes.objective.posture == Posture.HOLD:
            score += weights_of(mind.weights).holding * notes.profile.worth
    if way.cohesion > 0:
        lead = notes.main_body - setup.board.distance[notes.objective.hex][at]
        score -= way.cohesion * max(0.0, lead - _LEAD)
    if notes.reach.start == NOWHERE:
        astray = max(0, setup.board.distance[notes.rally][at] - _RALLY_HEXES)
        score -= _RALLY_PULL * notes.profile.worth * astray
    if way.quarry != NOWHERE:
        score -= way.chase * max(0, setup.modes[mode].travel[way.quarry][at] - way.stand_off)
    return score


@kernel
def _safety(setup: Setup, game: Game, mind: Mind, at: int) -> float:
    """Expected losses rise like odds / (1 + odds), which follows the combat table closely."""
    notes, stance = notes_of(mind), stance_of(mind)
    own, way, left = notes.profile, notes.bearing, notes.reach.left[at]
    leaves_again = way.retreats and left > STOPPED
    shelter = cover(setup, game, Category.INFANTRY if own.on_foot else Category.VEHICLE, at)
    if own.on_foot:
        threat = notes.foot_threat[at]
    else:
        threat = notes.lasting_threat[at] if leaves_again else notes.armor_threat[at]
    strength = THREAT_SCALE * own.defense + 1
    exposure = threat / (threat + strength * shelter)
    company = game.sides[mind.side].load[at] - (way.load if at == notes.reach.start else 0)
    crowding = stance.foot_crowding if own.on_foot else stance.armor_crowding
    spillover = 0.0 if leaves_again else crowding * company / (GROUP * shelter)
    score = -way.caution * exposure - notes.nerve * own.worth * spillover * (threat > 0)
    if own.on_foot and threat > 0:
        score += stance.cover * notes.nerve * own.worth * (1 - 1 / shelter)
    if left <= MAY_DISABLE:
        score -= weights_of(mind.weights).hazard * own.worth * (STOPPED - left)
    return score


@kernel
def standing_score(setup: Setup, game: Game, mind: Mind, at: int) -> float:
    """For being in a hex, without firing."""
    return _progress(setup, mind, at) + _safety(setup, game, mind, at)


@kernel
def _supply_score(setup: Setup, game: Game, mind: Mind, at: int) -> float:
    """Missile teams keep by a pack, and empty ones go to one to reload next turn."""
    notes, weights, pack = notes_of(mind), weights_of(mind.weights), pack_in(game, mind.side, at)
    own = notes.profile
    if pack == NOBODY or game.units[pack].carrier == own.counter:
        return 0.0
    draw = weights.escort * own.missiles + weights.resupply * own.empty * (at != notes.reach.start)
    return draw * reload_gain(setup, game, mind, at)


@kernel
def firing_score(setup: Setup, game: Game, mind: Mind, at: int) -> float:
    """For what the counter can do from a hex: fire now, or reload there next turn."""
    notes, score = notes_of(mind), 0.0
    own = notes.profile
    swimming = own.on_foot and is_swimming(setup, game, Category.INFANTRY, at)
    if notes.prospect_count > 0 and not swimming:
        score = max(0.0, fire_gain(setup, mind, at) - notes.bearing.drop_cost)
    if own.empty + own.missiles > 0 and notes.packs > 0:
        score += _supply_score(setup, game, mind, at)
    return score
