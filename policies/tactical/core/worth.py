"""What units, missiles and hits are worth to the player."""

from policies.features.objective import Posture, has_goal, travel_map
from policies.tactical.core.blackboard import LEAST_WORTH, notes_of, ogre_weights, stance_of
from policies.tactical.core.parts import ogre_worth
from policies.tactical.core.weights import weights_of
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.rules.ogres import speed_of
from simcore.ogre.rules.weapons import is_silenced
from simcore.ogre.state.board import TRAVEL_POINT
from simcore.ogre.state.codes import Aim, Category
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_URGENT_HEXES = 12
MEAN_DIE = 3.5


@kernel
def _prize(mind: AgentState, unit: Unit) -> float:
    """The extra worth of a unit that is to be destroyed, or guarded."""
    weights = weights_of(mind.weights)
    is_worn_down = unit.category == Category.BUILDING and not notes_of(mind).ogre_led
    return 10 * weights.damage if is_worn_down else weights.prize


@kernel
def _relevance(setup: Setup, game: Game, mind: AgentState, unit: Unit) -> float:
    """An enemy counts for more near the goal, and for less once a running Ogre has passed it."""
    notes, objective = notes_of(mind), notes_of(mind).objective
    runner = notes.outlook.runner
    if notes.ogre_led and runner != NOBODY and game.units[runner].hex != NOWHERE:
        ogre, kind = game.units[runner], setup.kinds[unit.kind]
        travel = travel_map(setup, objective, setup.kinds[ogre.kind].mode)
        behind = travel[unit.hex] - travel[ogre.hex] >= TRAVEL_POINT * (kind.range - 1)
        slower = kind.move + kind.second_move < speed_of(setup, ogre)
        return ogre_weights(mind).outrun if behind and slower else 1.0
    if objective.hex != NOWHERE:
        nearness = 1 - setup.board.distance[objective.hex][unit.hex] / _URGENT_HEXES
        return 1 + stance_of(mind).urgency * max(0.0, nearness)
    inside = objective.posture == Posture.HOLD and setup.regions[objective.region].holds[unit.hex]
    return 1 + stance_of(mind).urgency * inside


@kernel
def _bare_worth(setup: Setup, mind: AgentState, unit: Unit) -> float:
    """Of an enemy unit, wherever it is."""
    notes, missile = notes_of(mind), stance_of(mind).enemy_missile
    if unit.category == Category.OGRE:
        return ogre_worth(setup, mind, unit)
    if unit.category == Category.PACK:
        return weights_of(mind.weights).pack * missile * min(unit.stock, 2) + LEAST_WORTH
    if is_silenced(setup.kinds[unit.kind], unit):
        return LEAST_WORTH
    return notes.worth[unit.kind] * notes.target[notes.branch[unit.kind]] + missile * unit.loaded


@kernel
def enemy_worth(setup: Setup, game: Game, mind: AgentState, index: int) -> float:
    """One enemy unit on the map."""
    unit = game.units[index]
    worth = _bare_worth(setup, mind, unit) * _relevance(setup, game, mind, unit)
    if setup.pieces[index].named and has_goal(setup, mind.side, Aim.DESTROY, index):
        worth += _prize(mind, unit)
    return worth


@kernel
def worth_per_point(setup: Setup, game: Game, mind: AgentState, building: int) -> float:
    return enemy_worth(setup, game, mind, building) / setup.pieces[building].stock


@kernel
def own_worth(setup: Setup, game: Game, mind: AgentState, index: int) -> float:
    """One of the side's own units. What it guards is as dear to it as a prize."""
    notes, unit = notes_of(mind), game.units[index]
    if unit.category == Category.OGRE:
        return ogre_worth(setup, mind, unit)
    guarded = setup.pieces[index].named and has_goal(setup, mind.side, Aim.GUARD, index)
    prize = _prize(mind, unit) if guarded else 0.0
    return notes.worth[unit.kind] + notes.missile_worth * unit.loaded + prize


@kernel
def with_cargo(setup: Setup, game: Game, mind: AgentState, unit: Unit, worth: float) -> float:
    """Add all that one of the side's vehicles has aboard to a worth."""
    cargo = unit.cargo
    while cargo != NOBODY:
        worth, cargo = worth + own_worth(setup, game, mind, cargo), game.units[cargo].next_cargo
    return worth
