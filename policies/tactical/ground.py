"""Scores each hex in reach as a place for one counter to end its move."""

from policies.shared.intent import intent_of
from policies.shared.objective import Posture, has_place
from policies.tactical.notes import THREAT_SCALE, notes_of, stance_of
from policies.tactical.parts import part_worth
from policies.tactical.prospects import score_fire, score_ogre_fire
from policies.tactical.routes import way_to_objective
from policies.tactical.supply import pack_in, reload_gain
from policies.tactical.weights import weights_of
from policies.tactical.worth import MEAN_DIE
from simcore.compiled import kernel
from simcore.rules.defense import cover
from simcore.rules.reach import STOPPED
from simcore.rules.water import is_awash, is_open_water
from simcore.state.codes import Category, Water, Weapon
from simcore.state.frame import Mind
from simcore.state.game import Game, Unit
from simcore.state.limits import GROUP, NOBODY, NOWHERE
from simcore.state.setup import TRAVEL_POINT, Setup

_RALLY_HEXES, _RALLY_PULL = 2, 1.0
_MINE_RISK = 0.25
_SUBMERGED_SHELTER = 4
_LEAD = 1.5  # how many hexes ahead of the main body a counter may be for nothing


@kernel
def _score_progress(setup: Setup, game: Game, mind: Mind) -> None:
    notes = notes_of(mind)
    way, own, reach, score = notes.bearing, notes.profile, notes.reach, notes.standing
    if has_place(notes.objective):
        category = Category.INFANTRY if own.on_foot else Category.VEHICLE
        travel = way_to_objective(setup, game, mind, category, own.mode)
        holding = weights_of(mind.weights).holding * own.worth
        arrival = holding if notes.objective.posture == Posture.HOLD else 0.0
        for k in range(reach.count):
            to_go = travel[reach.hexes[k]]
            score[k] += (arrival if to_go == 0 else 0.0) - way.pull * max(to_go, way.near_enough)
    intent = intent_of(mind)
    for k in range(reach.count if intent.east != 0 or intent.south != 0 else 0):
        at = reach.hexes[k]
        lean = intent.east * setup.board.column[at] + intent.south * setup.board.height[at] / 2
        score[k] += lean * max(way.pull, way.chase) * TRAVEL_POINT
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
def _score_hazards(mind: Mind) -> None:
    notes, reach = notes_of(mind), notes_of(mind).reach
    hazard = weights_of(mind.weights).hazard * notes.profile.worth
    hazard *= (
        1.0 if notes.objective.posture == Posture.GUARD else notes.nerve
    )  # it may be the only way
    for k in range(reach.count):
        notes.standing[k] = 0.0
    for k in range(0 if notes.profile.on_foot else reach.count):
        notes.standing[k] = -hazard * max(0, STOPPED - reach.left[reach.hexes[k]])


@kernel
def _score_ogre_safety(setup: Setup, game: Game, mind: Mind) -> None:
    """An Ogre's losses rise in step with the fire that reaches it."""
    notes, reach = notes_of(mind), notes_of(mind).reach
    ogre = game.units[notes.profile.counter]
    for k in range(reach.count):
        at = reach.hexes[k]
        shelter = cover(setup, game, Category.OGRE, at)
        shelter = _SUBMERGED_SHELTER if is_awash(setup, game, ogre, at) else shelter
        risk = notes.bearing.caution * notes.armor_threat[at] / (THREAT_SCALE * shelter)
        notes.standing[k] -= risk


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
    cost = _MINE_RISK * notes.nerve * stake * (setup.kinds[unit.kind].engineers == 0)
    for k in range(reach.count):
        if game.mined[reach.hexes[k]] & reach.enemies and reach.hexes[k] != reach.start:
            notes.standing[k] -= cost
    other = NOBODY if reach.start == NOWHERE else game.first_here[reach.start]
    while other != NOBODY and game.units[other].category != Category.MARKER:
        other = game.units[other].next_here
    if other != NOBODY and not unit.moved:
        notes.standing[0] += weights_of(mind.weights).hiding * own.worth * notes.nerve


@kernel
def _score_safety(setup: Setup, game: Game, mind: Mind) -> None:
    """Expected losses rise like odds / (1 + odds), which follows the combat table closely."""
    notes, stance, load = notes_of(mind), stance_of(mind), game.sides[mind.side].load
    own, way, reach = notes.profile, notes.bearing, notes.reach
    unit = game.units[own.counter]
    _list_shelter(setup, game, mind, unit)
    threats = notes.foot_threat if own.on_foot else notes.armor_threat
    care, strength = notes.nerve * own.worth, THREAT_SCALE * own.defense + 1
    crowding = care * (stance.foot_crowding if own.on_foot else stance.armor_crowding) / GROUP
    shelter_gain = care * stance.cover * own.on_foot
    for k in range(reach.count):
        at = reach.hexes[k]
        leaves_again = way.retreats and reach.left[at] > STOPPED
        threat = notes.lasting_threat[at] if leaves_again else threats[at]
        shelter = notes.spare_scores[k]
        company = 0 if leaves_again else load[at] - way.load * (at == reach.start)
        # Exposure is over the shelter, and risk over `against`: one division serves for both.
        exposure, against = shelter_gain + crowding * company, threat + strength * shelter
        harm = (exposure * against + way.caution * threat * shelter) / (shelter * against)
        notes.standing[k] += (shelter_gain - harm) * (threat > 0)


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
    _score_firing(setup, game, mind)
