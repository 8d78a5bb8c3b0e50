"""Scores each hex in reach as a place for one counter to end its move."""

from policies.tactical.core.blackboard import call_score_hooks, notes_of
from policies.tactical.core.dangers import score_dangers, score_secrets
from policies.tactical.core.prospects import score_fire, score_ogre_fire
from policies.tactical.core.pulls import score_progress
from policies.tactical.core.supply import pack_in, reload_gain
from policies.tactical.core.weights import weights_of
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.core.board import VECTOR
from simcore.jit import kernel
from simcore.jit.lanes import (
    prefetch,
)
from simcore.ogre.rules.water import is_swimming_or_submerged
from simcore.ogre.state.codes import Water
from simcore.ogre.state.game import Game
from simcore.ogre.state.hooks import ScoreHook
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState


@kernel
def _supply_score(setup: Setup, game: Game, mind: AgentState, at: int) -> float:
    """Missile teams keep by a pack, and empty ones go to one to reload next turn."""
    notes, weights, pack = notes_of(mind), weights_of(mind.weights), pack_in(game, mind.side, at)
    own = notes.profile
    if pack == NOBODY or game.units[pack].carrier == own.counter:
        return 0.0
    draw = weights.escort * own.missiles + weights.resupply * own.empty * (at != notes.reach.start)
    return draw * reload_gain(setup, game, mind, at)


@kernel
def _score_firing(setup: Setup, game: Game, mind: AgentState) -> None:
    notes = notes_of(mind)
    own, reach = notes.profile, notes.reach
    unit = game.units[own.counter]
    if own.is_ogre:
        score_ogre_fire(setup, game, mind)
    else:
        score_fire(setup, mind, reach.hexes, reach.count)
    gets_wet = setup.kinds[unit.kind].water != Water.FLOATS
    for k in range(reach.count if gets_wet and (own.is_ogre or notes.prospect_count > 0) else 0):
        afloat = is_swimming_or_submerged(setup, game, unit, reach.hexes[k])
        notes.firing[k] = 0.0 if afloat else max(0.0, notes.firing[k] - notes.bearing.drop_cost)
    for k in range(reach.count if own.empty + own.missiles > 0 and notes.packs > 0 else 0):
        notes.firing[k] += _supply_score(setup, game, mind, reach.hexes[k])


@kernel
def score_hexes(setup: Setup, game: Game, mind: AgentState) -> None:
    """Fill `standing` and `firing` for each hex in reach, one consideration at a time."""
    notes = notes_of(mind)
    if notes.bearing.quarry != NOWHERE:
        travel = setup.modes[notes.profile.mode].travel[notes.bearing.quarry]
        for offset in range(-4, 5):
            prefetch(travel, notes.reach.hexes[0] + offset * VECTOR // 2)
    score_dangers(setup, game, mind)
    if setup.rules.add_ons != 0:
        score_secrets(setup, game, mind)
    score_progress(setup, game, mind)
    _score_firing(setup, game, mind)
    call_score_hooks(setup, game, mind, ScoreHook.HEXES, 0)
