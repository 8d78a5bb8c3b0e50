"""Which of its forces a side fields, and by which road it crosses the map."""

from policies.features.hexes import jitter, lead_unit
from policies.tactical.core.questions import Question, final_answer
from policies.tactical.core.unit_values import appraise, strength_of
from policies.tactical.core.weights import weights_of
from simcore.jit import kernel
from simcore.ogre.rules.detachments import detachment_of
from simcore.ogre.rules.groups import is_fighter
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_VARIETY = 0.5  # the share by which chance may favour a choice, so that it is not foreseen


@kernel
def _option_strength(setup: Setup, game: Game, mind: AgentState, option: int) -> float:
    total = 0.0
    readiness = weights_of(mind.weights).readiness
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        part = detachment_of(setup, index)
        if part.option == option and is_fighter(unit):
            total += strength_of(setup, mind, unit) * (1.0 if part.enters else readiness)
    return total


@kernel
def choose_option(setup: Setup, game: Game, mind: AgentState, choices: int) -> int:
    """Choose the strongest force, or by chance one that is nearly as strong."""
    appraise(setup, game, mind)
    best = 0
    most = 0.0
    for option in range(choices):
        score = _option_strength(setup, game, mind, option) * (1 + _VARIETY * jitter(mind))
        if score > most:
            best = option
            most = score
    return final_answer(setup, game, mind, Question.OPTION, choices, best)


@kernel
def choose_route(setup: Setup, game: Game, mind: AgentState, choices: int) -> int:
    """Choose the shortest route for the convoy, or by chance one that is nearly as short."""
    side = setup.sides[mind.side]
    best = 0
    least = 0.0
    mode = setup.kinds[lead_unit(setup, game, mind.side).kind].mode
    for index in range(side.first_unit, side.end_unit):
        if setup.pieces[index].escorted:
            mode = setup.kinds[game.units[index].kind].mode
    for k in range(choices):
        start = setup.regions[side.routes[k].entry]
        end = setup.regions[side.routes[k].exit]
        travel = end.travel[mode][start.middle] * (1 + _VARIETY * jitter(mind))
        if k == 0 or travel < least:
            best = k
            least = travel
    return final_answer(setup, game, mind, Question.ROUTE, choices, best)
