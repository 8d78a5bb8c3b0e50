"""Which of its forces a side fields, and by which road it crosses the map."""

from policies.features.hexes import jitter, lead_unit
from policies.tactical.core.appraising import appraise
from policies.tactical.core.strength import strength_of
from policies.tactical.core.weights import weights_of
from simcore.jit import kernel
from simcore.ogre.rules.detachments import detachment_of
from simcore.ogre.rules.groups import is_fighter
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_DOUBT = 0.5  # the share by which chance may favour a choice, so that it is not foreseen


@kernel
def _strength(setup: Setup, game: Game, mind: AgentState, option: int) -> float:
    total, readiness = 0.0, weights_of(mind.weights).readiness
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit, part = game.units[index], detachment_of(setup, index)
        if part.option == option and is_fighter(unit):
            total += strength_of(setup, mind, unit) * (1.0 if part.enters else readiness)
    return total


@kernel
def choose_option(setup: Setup, game: Game, mind: AgentState, choices: int) -> int:
    """The strongest, or by chance one nearly as strong."""
    appraise(setup, game, mind)
    best, most = 0, 0.0
    for option in range(choices):
        score = _strength(setup, game, mind, option) * (1 + _DOUBT * jitter(mind))
        best, most = (option, score) if score > most else (best, most)
    return best


@kernel
def choose_route(setup: Setup, game: Game, mind: AgentState, choices: int) -> int:
    """The shortest for what it escorts, or by chance one nearly as short."""
    side, best, least = setup.sides[mind.side], 0, 0.0
    mode = setup.kinds[lead_unit(setup, game, mind.side).kind].mode
    for index in range(side.first_unit, side.end_unit):
        mode = setup.kinds[game.units[index].kind].mode if setup.pieces[index].escorted else mode
    for k in range(choices):
        start, end = setup.regions[side.routes[k].entry], setup.regions[side.routes[k].exit]
        going = end.travel[mode][start.middle] * (1 + _DOUBT * jitter(mind))
        best, least = (k, going) if k == 0 or going < least else (best, least)
    return best
