"""Scores each hex in reach as a place for one counter to end its move."""

from policies.shared.objective import Posture, has_place
from policies.tactical.notes import THREAT_SCALE, notes_of, stance_of
from policies.tactical.prospects import score_fire
from policies.tactical.routes import way_to_objective
from policies.tactical.supply import carrying_gain, pack_in, reload_gain
from policies.tactical.weights import weights_of
from simcore.compiled import kernel
from simcore.rules.goals import FAR
from simcore.rules.groups import is_fighter
from simcore.rules.odds import cover, is_swimming
from simcore.rules.reach import STOPPED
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
def _score_progress(setup: Setup, mind: Mind) -> None:
    notes = notes_of(mind)
    way, own, reach, score = notes.bearing, notes.profile, notes.reach, notes.standing
    if has_place(notes.objective):
        category = Category.INFANTRY if own.on_foot else Category.VEHICLE
        travel = way_to_objective(setup, mind, category, own.mode)
        holding = weights_of(mind.weights).holding * own.worth
        arrival = holding if notes.objective.posture == Posture.HOLD else 0.0
        for k in range(reach.count):
            to_go = travel[reach.hexes[k]]
            score[k] += (arrival if to_go == 0 else 0.0) - way.pull * max(to_go, way.near_enough)
    if way.cohesion > 0:
        distance = setup.board.distance[notes.objective.hex]
        for k in range(reach.count):
            score[k] -= way.cohesion * max(0.0, notes.main_body - distance[reach.hexes[k]] - _LEAD)
    if reach.start == NOWHERE:
        distance = setup.board.distance[notes.rally]
        for k in range(reach.count):
            score[k] -= _RALLY_PULL * own.worth * max(0, distance[reach.hexes[k]] - _RALLY_HEXES)
    if way.quarry != NOWHERE:
        travel = setup.modes[own.mode].travel[way.quarry]
        for k in range(reach.count):
            score[k] -= way.chase * max(0, travel[reach.hexes[k]] - way.stand_off)


@kernel
def _score_safety(setup: Setup, game: Game, mind: Mind) -> None:
    """Expected losses rise like odds / (1 + odds), which follows the combat table closely."""
    notes, stance, load = notes_of(mind), stance_of(mind), game.sides[mind.side].load
    own, way, reach = notes.profile, notes.bearing, notes.reach
    category = Category.INFANTRY if own.on_foot else Category.VEHICLE
    threats = notes.foot_threat if own.on_foot else notes.armor_threat
    care, strength = notes.nerve * own.worth, THREAT_SCALE * own.defense + 1
    crowding = care * (stance.foot_crowding if own.on_foot else stance.armor_crowding) / GROUP
    shelter_gain = care * stance.cover * own.on_foot
    hazard = weights_of(mind.weights).hazard * own.worth
    for k in range(reach.count):
        at = reach.hexes[k]
        leaves_again = way.retreats and reach.left[at] > STOPPED
        threat = notes.lasting_threat[at] if leaves_again else threats[at]
        shelter = cover(setup, game, category, at)
        company = 0 if leaves_again else load[at] - way.load * (at == reach.start)
        comfort = shelter_gain - (shelter_gain + crowding * company) / shelter
        risk = way.caution * threat / (threat + strength * shelter)
        hazards = hazard * max(0, STOPPED - reach.left[at])
        notes.standing[k] = (comfort if threat > 0 else 0.0) - risk - hazards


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
def _score_firing(setup: Setup, game: Game, mind: Mind) -> None:
    notes = notes_of(mind)
    own, reach = notes.profile, notes.reach
    score_fire(setup, mind, reach.hexes, reach.count)
    for k in range(reach.count if own.on_foot and notes.prospect_count > 0 else 0):
        afloat = is_swimming(setup, game, Category.INFANTRY, reach.hexes[k])
        notes.firing[k] = 0.0 if afloat else max(0.0, notes.firing[k] - notes.bearing.drop_cost)
    for k in range(reach.count if own.empty + own.missiles > 0 and notes.packs > 0 else 0):
        notes.firing[k] += _supply_score(setup, game, mind, reach.hexes[k])


@kernel
def score_hexes(setup: Setup, game: Game, mind: Mind) -> None:
    """Fill `standing` and `firing` for each hex in reach, one consideration at a time."""
    _score_safety(setup, game, mind)
    _score_progress(setup, mind)
    _score_firing(setup, game, mind)
