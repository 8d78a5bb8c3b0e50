"""Scores each hex in reach as a place for one counter to end its move."""

from policies.shared.advice import consult
from policies.shared.intent import intent_of
from policies.shared.objective import Posture, has_place
from policies.tactical.notes import THREAT_SCALE, notes_of
from policies.tactical.parts import part_worth
from policies.tactical.prospects import score_fire, score_ogre_fire
from policies.tactical.routes import way_to_objective
from policies.tactical.supply import pack_in, reload_gain
from policies.tactical.threats import open_refuges, refuge_from
from policies.tactical.weights import weights_of
from policies.tactical.worth import MEAN_DIE
from simcore.compiled import kernel
from simcore.rules.defense import cover
from simcore.rules.reach import STOPPED
from simcore.rules.water import is_awash, is_open_water
from simcore.state.codes import Category, Water, Weapon
from simcore.state.frame import Mind
from simcore.state.game import Game, Unit
from simcore.state.joins import Advice
from simcore.state.limits import NOBODY, NOWHERE
from simcore.state.setup import TRAVEL_POINT, Setup

_RALLY_HEXES, _RALLY_PULL = 2, 1.0
_MINE_RISK = 0.25
_SUBMERGED_SHELTER = 4
_OUT_OF_IT = 5  # hexes from an enemy within which an Ogre wants to be able to fire
_LEAD = 1.5  # how many hexes ahead of the main body a counter may be for nothing
_ELBOW_ROOM = 2  # hexes from the middle of its force that a counter may stray for nothing


@kernel
def _score_progress(setup: Setup, game: Game, mind: Mind) -> None:
    notes, intent = notes_of(mind), intent_of(mind)
    way, own, reach, score = notes.bearing, notes.profile, notes.reach, notes.standing
    if has_place(notes.objective):
        category = Category.INFANTRY if own.on_foot else Category.VEHICLE
        travel = way_to_objective(setup, game, mind, category, own.mode)
        for k in range(reach.count):
            to_go = travel[reach.hexes[k]]
            score[k] += way.arrival * (to_go == 0) - way.pull * max(to_go, way.near_enough)
    if way.quarry != NOWHERE:
        travel = setup.modes[own.mode].travel[way.quarry]
        for k in range(reach.count):
            score[k] -= way.chase * max(0, travel[reach.hexes[k]] - way.stand_off)
    for k in range(reach.count if intent.east != 0 or intent.south != 0 else 0):
        at = reach.hexes[k]
        lean = intent.east * setup.board.column[at] + intent.south * setup.board.height[at] / 2
        score[k] += lean * max(way.pull, way.chase) * TRAVEL_POINT


@kernel
def _score_formation(setup: Setup, mind: Mind) -> None:
    notes, outlook, board = notes_of(mind), notes_of(mind).outlook, setup.board
    way, reach, score = notes.bearing, notes.reach, notes.standing
    if way.line > 0 and outlook.front != NOWHERE:
        distance, line = board.distance[outlook.front], outlook.main_body - _LEAD
        for k in range(reach.count):
            score[k] -= way.line * max(0.0, line - distance[reach.hexes[k]])
    if way.goal_side > 0:
        distance = board.distance[notes.objective.hex]
        for k in range(reach.count):
            score[k] -= way.goal_side * max(0, distance[reach.hexes[k]] - distance[way.quarry] + 1)
    if way.huddle > 0:
        distance = board.distance[outlook.middle]
        for k in range(reach.count):
            score[k] -= way.huddle * max(0, distance[reach.hexes[k]] - _ELBOW_ROOM)
    if way.flank > 0 and outlook.enemy_middle != NOWHERE:
        distance = board.distance[outlook.enemy_middle]
        for k in range(reach.count):
            score[k] += way.flank * distance[reach.hexes[k]]
    if reach.start == NOWHERE:
        distance, pull = board.distance[notes.rally], _RALLY_PULL * notes.profile.worth
        for k in range(reach.count):
            score[k] -= pull * max(0, distance[reach.hexes[k]] - _RALLY_HEXES)


@kernel
def _score_hazards(mind: Mind) -> None:
    notes, reach = notes_of(mind), notes_of(mind).reach
    hazard = weights_of(mind.weights).hazard * notes.profile.worth
    if notes.objective.posture != Posture.GUARD:
        hazard *= notes.outlook.patience  # it may be the only way
    for k in range(reach.count):
        notes.standing[k] = -hazard * max(0, STOPPED - reach.left[reach.hexes[k]])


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
        for k in range(reach.count):
            shelter[k] = cover(setup, game, unit.category, reach.hexes[k])
    else:
        for k in range(reach.count):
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
def _score_safety(setup: Setup, game: Game, mind: Mind) -> None:
    """Expected losses rise like odds / (1 + odds), which follows the combat table closely."""
    notes, load = notes_of(mind), game.sides[mind.side].load
    own, way, reach = notes.profile, notes.bearing, notes.reach
    _list_shelter(setup, game, mind, game.units[own.counter])
    threats = notes.foot_threat if own.on_foot else notes.armor_threat
    strength, retreats = THREAT_SCALE * own.defense + 1, way.retreat > 0 and not own.on_foot
    if retreats:
        open_refuges(setup, mind, own.mode, way.retreat)
    for k in range(reach.count):
        at, shelter = reach.hexes[k], notes.spare_scores[k]
        threat, company = threats[at], load[at] - way.load * (at == reach.start)
        if retreats and threat > 0 and reach.left[at] > STOPPED:
            threat, company = refuge_from(setup, mind, at, way.retreat), 0
        # Exposure is over the shelter, and risk over `against`: one division serves for both.
        exposure, against = way.cover + way.crowding * company, threat + strength * shelter
        harm = (exposure * against + way.caution * threat * shelter) / (shelter * against)
        notes.standing[k] += (way.cover - harm) * (threat > 0)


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
    _score_hazards(mind)
    if notes.profile.is_ogre:
        _score_ogre_safety(setup, game, mind)
    elif notes.foot_threatened if notes.profile.on_foot else notes.armor_threatened:
        _score_safety(setup, game, mind)
    if setup.rules.add_ons != 0:
        _score_secrets(setup, game, mind)
    _score_progress(setup, game, mind)
    _score_formation(setup, mind)
    _score_firing(setup, game, mind)
    consult(setup, game, mind, Advice.HEXES, 0)
