"""Scores each hex in reach as a place for one counter to end its move."""

from policies.shared.advice import consult
from policies.shared.hexes import list_cover, whole_lanes
from policies.shared.intent import intent_of
from policies.shared.objective import Posture, has_place
from policies.tactical.notes import THREAT_SCALE, notes_of
from policies.tactical.parts import part_worth
from policies.tactical.prospects import score_fire, score_ogre_fire
from policies.tactical.routes import way_to_objective
from policies.tactical.supply import pack_in, reload_gain
from policies.tactical.threats import open_refuges, refuges
from policies.tactical.weights import weights_of
from policies.tactical.worth import MEAN_DIE
from simcore.compiled import kernel
from simcore.compiled.lanes import (
    LANES,
    Reals,
    lanes_of,
    larger,
    look_up,
    prefetch,
    put_lanes,
    where,
)
from simcore.rules.defense import cover
from simcore.rules.water import is_awash, is_open_water
from simcore.state.codes import Category, Water, Weapon
from simcore.state.frame import Mind
from simcore.state.game import Game, Unit
from simcore.state.joins import Advice
from simcore.state.limits import NOBODY, NOWHERE
from simcore.state.reach import STOPPED
from simcore.state.setup import TRAVEL_POINT, VECTOR, Setup

_RALLY_HEXES, _RALLY_PULL = 2, 1.0
_MINE_RISK = 0.25
_SUBMERGED_SHELTER = 4
_OUT_OF_IT = 5  # hexes from an enemy within which an Ogre wants to be able to fire
_LEAD = 1.5  # how many hexes ahead of the main body a counter may be for nothing
_ELBOW_ROOM = 2  # hexes from the middle of its force that a counter may stray for nothing


@kernel
def _with_progress(setup: Setup, mind: Mind, k: int, score: Reals) -> Reals:
    """Like those below, it adds to the scores of the hexes in reach from the `k`th on."""
    notes, intent, board = notes_of(mind), intent_of(mind), setup.board
    way, hexes = notes.bearing, notes.reach.hexes
    if way.quarry != NOWHERE:
        travel = look_up(setup.modes[notes.profile.mode].travel[way.quarry], hexes, k)
        score = score - way.chase * larger(0, travel - way.stand_off)
    if intent.east != 0 or intent.south != 0:
        east, south = look_up(board.column, hexes, k), look_up(board.height, hexes, k)
        lean = intent.east * east + intent.south * south / 2
        score = score + lean * max(way.pull, way.chase) * TRAVEL_POINT
    return score


@kernel
def _with_formation(setup: Setup, mind: Mind, k: int, score: Reals) -> Reals:
    notes, outlook, distance = notes_of(mind), notes_of(mind).outlook, setup.board.distance
    way, hexes = notes.bearing, notes.reach.hexes
    if way.line > 0 and outlook.front != NOWHERE:
        ahead = outlook.main_body - _LEAD - look_up(distance[outlook.front], hexes, k)
        score = score - way.line * larger(0.0, ahead)
    if way.goal_side > 0:
        to_goal = distance[notes.objective.hex]
        behind = look_up(to_goal, hexes, k) - to_goal[way.quarry] + 1
        score = score - way.goal_side * larger(0, behind)
    if way.huddle > 0:
        astray = look_up(distance[outlook.middle], hexes, k) - _ELBOW_ROOM
        score = score - way.huddle * larger(0, astray)
    if way.flank > 0 and outlook.enemy_middle != NOWHERE:
        score = score + way.flank * look_up(distance[outlook.enemy_middle], hexes, k)
    if notes.reach.start == NOWHERE:
        astray = look_up(distance[notes.rally], hexes, k) - _RALLY_HEXES
        score = score - _RALLY_PULL * notes.profile.worth * larger(0, astray)
    return score


@kernel
def _score_progress(setup: Setup, game: Game, mind: Mind) -> None:
    notes, is_bound = notes_of(mind), has_place(notes_of(mind).objective)
    way, own, reach, travel = notes.bearing, notes.profile, notes.reach, notes.approach
    if is_bound:
        category = Category.INFANTRY if own.on_foot else Category.VEHICLE
        travel = way_to_objective(setup, game, mind, category, own.mode)
    for k in range(0, reach.count, LANES):
        score = lanes_of(notes.standing, k)
        if is_bound:
            to_go = look_up(travel, reach.hexes, k)
            arrival = where(to_go == 0, way.arrival, 0.0)
            score = score + (arrival - way.pull * larger(to_go, way.near_enough))
        score = _with_formation(setup, mind, k, _with_progress(setup, mind, k, score))
        put_lanes(notes.standing, k, score)


@kernel
def _score_ogre_safety(setup: Setup, game: Game, mind: Mind) -> None:
    """An Ogre's losses rise in step with the fire that reaches it.

    Under water it is safe, but no nearer to a fight than on the shore.
    """
    notes, reach, way = notes_of(mind), notes_of(mind).reach, notes_of(mind).bearing
    ogre = game.units[notes.profile.counter]
    for k in range(reach.count):
        at = reach.hexes[k]
        shelter = cover(setup, game, Category.OGRE, at)
        if is_awash(setup, game, ogre, at):
            shelter = _SUBMERGED_SHELTER
            if way.quarry != NOWHERE:
                gap = max(0, _OUT_OF_IT - setup.board.distance[way.quarry][at])
                notes.standing[k] -= 2 * way.chase * TRAVEL_POINT * gap
        notes.standing[k] -= way.caution * notes.armor_threat[at] / (THREAT_SCALE * shelter)


@kernel
def _shelter(setup: Setup, game: Game, unit: Unit, at: int) -> float:
    """What a hex multiplies a counter's defence by, where more than terrain may count."""
    kind, terrain = setup.kinds[unit.kind], setup.terrains[game.ground.terrain[at]]
    if kind.water >= Water.WADES and is_open_water(setup, game, at):
        return 2 if kind.water == Water.WADES else _SUBMERGED_SHELTER
    shelter = cover(setup, game, unit.category, at)
    if unit.category == Category.INFANTRY and game.ground.trench[at] > 0:
        shelter = max(shelter, terrain.trench_cover)
    fits = kind.size * unit.squads <= game.ground.revetment[at]
    return shelter + fits / max(1, kind.defense * unit.squads)


@kernel
def _list_shelter(setup: Setup, game: Game, mind: Mind, unit: Unit) -> None:
    """Into `spare_scores`, for each hex in reach."""
    reach, shelter = notes_of(mind).reach, notes_of(mind).spare_scores
    if setup.kinds[unit.kind].water < Water.WADES and setup.rules.add_ons == 0:
        list_cover(setup, game, unit, reach.hexes, reach.count, shelter)
    else:
        for k in range(whole_lanes(reach.count)):
            shelter[k] = _shelter(setup, game, unit, reach.hexes[k])


@kernel
def _score_secrets(setup: Setup, game: Game, mind: Mind) -> None:
    """Keep off known mines, unless able to lift them, and stay face down."""
    notes, reach = notes_of(mind), notes_of(mind).reach
    own, unit = notes.profile, game.units[notes.profile.counter]
    stake = (
        MEAN_DIE * part_worth(setup, mind, unit, Weapon.TREADS)
        if own.is_ogre
        else own.worth / unit.squads
    )
    cost = _MINE_RISK * notes.outlook.patience * stake * (setup.kinds[unit.kind].engineers == 0)
    for k in range(reach.count):
        if game.mined[reach.hexes[k]] & reach.enemies and reach.hexes[k] != reach.start:
            notes.standing[k] -= cost
    other = NOBODY if reach.start == NOWHERE else game.first_here[reach.start]
    while other != NOBODY and game.units[other].category != Category.MARKER:
        other = game.units[other].next_here
    if other != NOBODY and not unit.moved:
        notes.standing[0] += weights_of(mind.weights).hiding * own.worth * notes.outlook.patience


@kernel
def _safety(setup: Setup, game: Game, mind: Mind, k: int) -> Reals:
    """Expected losses rise like odds / (1 + odds), which follows the combat table closely."""
    notes = notes_of(mind)
    own, way, reach = notes.profile, notes.bearing, notes.reach
    threat = look_up(notes.foot_threat if own.on_foot else notes.armor_threat, reach.hexes, k)
    company = look_up(game.sides[mind.side].load, reach.hexes, k)
    company = company - where(lanes_of(reach.hexes, k) == reach.start, way.load, 0)
    if way.retreat > 0 and not own.on_foot:
        flees = (threat > 0) & (lanes_of(reach.left, k) > STOPPED)
        threat = where(flees, refuges(setup, mind, k, flees), threat)
        company = where(flees, 0, company)
    # Exposure is over the shelter, and risk over `against`: one division serves for both.
    shelter = lanes_of(notes.spare_scores, k)
    exposure = way.cover + way.crowding * company
    against = threat + (THREAT_SCALE * own.defense + 1) * shelter
    harm = (exposure * against + way.caution * threat * shelter) / (shelter * against)
    return where(threat > 0, way.cover - harm, 0.0)


@kernel
def _score_dangers(setup: Setup, game: Game, mind: Mind) -> None:
    """Start `standing`, with the terrain's hazards and the enemy's fire."""
    notes, own, reach = notes_of(mind), notes_of(mind).profile, notes_of(mind).reach
    hazard = weights_of(mind.weights).hazard * own.worth
    if notes.objective.posture != Posture.GUARD:
        hazard *= notes.outlook.patience  # it may be the only way
    is_threatened = notes.foot_threatened if own.on_foot else notes.armor_threatened
    is_threatened &= not own.is_ogre
    if is_threatened:
        _list_shelter(setup, game, mind, game.units[own.counter])
    if is_threatened and notes.bearing.retreat > 0 and not own.on_foot:
        open_refuges(setup, mind, own.mode, notes.bearing.retreat)
    for k in range(0, reach.count, LANES):
        score = -hazard * larger(0, STOPPED - lanes_of(reach.left, k))
        if is_threatened:
            score = score + _safety(setup, game, mind, k)
        put_lanes(notes.standing, k, score)
    if own.is_ogre:
        _score_ogre_safety(setup, game, mind)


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
    unit = game.units[own.counter]
    if own.is_ogre:
        score_ogre_fire(setup, game, mind)
    else:
        score_fire(setup, mind, reach.hexes, reach.count)
    gets_wet = setup.kinds[unit.kind].water != Water.FLOATS
    for k in range(reach.count if gets_wet and (own.is_ogre or notes.prospect_count > 0) else 0):
        afloat = is_awash(setup, game, unit, reach.hexes[k])
        notes.firing[k] = 0.0 if afloat else max(0.0, notes.firing[k] - notes.bearing.drop_cost)
    for k in range(reach.count if own.empty + own.missiles > 0 and notes.packs > 0 else 0):
        notes.firing[k] += _supply_score(setup, game, mind, reach.hexes[k])


@kernel
def score_hexes(setup: Setup, game: Game, mind: Mind) -> None:
    """Fill `standing` and `firing` for each hex in reach, one consideration at a time."""
    notes = notes_of(mind)
    if notes.bearing.quarry != NOWHERE:
        travel = setup.modes[notes.profile.mode].travel[notes.bearing.quarry]
        for offset in range(-4, 5):
            prefetch(travel, notes.reach.hexes[0] + offset * VECTOR // 2)
    _score_dangers(setup, game, mind)
    if setup.rules.add_ons != 0:
        _score_secrets(setup, game, mind)
    _score_progress(setup, game, mind)
    _score_firing(setup, game, mind)
    consult(setup, game, mind, Advice.HEXES, 0)
