"""Scores the hexes in reach for what could befall a counter there."""

from policies.features.hexes import list_cover, whole_lanes
from policies.features.objective import Posture
from policies.tactical.core.blackboard import THREAT_SCALE, notes_of
from policies.tactical.core.parts import part_worth
from policies.tactical.core.refuges import open_refuges, refuges
from policies.tactical.core.weights import weights_of
from policies.tactical.core.worth import MEAN_DIE
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.jit.lanes import (
    LANES,
    Reals,
    lanes_of,
    larger,
    look_up,
    put_lanes,
    where,
)
from simcore.ogre.rules.odds import cover
from simcore.ogre.rules.water import is_open_water, is_swimming_or_submerged
from simcore.ogre.state.board import TRAVEL_POINT
from simcore.ogre.state.codes import Category, Water, Weapon
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.reach import STOPPED
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_MINE_RISK = 0.25
_SUBMERGED_SHELTER = 4
_OUT_OF_IT = 5  # hexes from an enemy within which an Ogre wants to be able to fire


@kernel
def _score_ogre_safety(setup: Setup, game: Game, mind: AgentState) -> None:
    """An Ogre's losses rise in step with the fire that reaches it.

    Under water it is safe, but no nearer to a fight than on the shore.
    """
    notes, reach, way = notes_of(mind), notes_of(mind).reach, notes_of(mind).bearing
    ogre = game.units[notes.profile.counter]
    for k in range(reach.count):
        at = reach.hexes[k]
        shelter = cover(setup, game, Category.OGRE, at)
        if is_swimming_or_submerged(setup, game, ogre, at):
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
def _list_shelter(setup: Setup, game: Game, mind: AgentState, unit: Unit) -> None:
    """Into `spare_scores`, for each hex in reach."""
    reach, shelter = notes_of(mind).reach, notes_of(mind).spare_scores
    if setup.kinds[unit.kind].water < Water.WADES and setup.rules.add_ons == 0:
        list_cover(setup, game, unit, reach.hexes, reach.count, shelter)
    else:
        for k in range(whole_lanes(reach.count)):
            shelter[k] = _shelter(setup, game, unit, reach.hexes[k])


@kernel
def _safety(setup: Setup, game: Game, mind: AgentState, k: int) -> Reals:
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
def score_dangers(setup: Setup, game: Game, mind: AgentState) -> None:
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
def score_secrets(setup: Setup, game: Game, mind: AgentState) -> None:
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
