"""The war as a whole: the strength about each resource area, and where the army should go."""

from policies.tactical.core.blackboard import notes_of
from policies.tactical.core.strength import is_known, strength_of
from policies.tactical.core.weights import weights_of
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_ABOUT = 10  # hexes
_INTRUDING = 7  # hexes from a factory at which an enemy is a danger to it
SOME_STRENGTH = 6.0  # added to both sides of a ratio


@kernel
def presence(hexes: int) -> float:
    """The share of its strength that a unit counts for, so far from an area."""
    return max(0.0, 1 - hexes / _ABOUT)


@kernel
def _add_to_fronts(
    setup: Setup, mind: AgentState, at: int, strength: float, is_hostile: bool
) -> None:
    war, distance = notes_of(mind).war, setup.board.distance[at]
    for area in range(setup.board.area_count):
        front = war.fronts[area]
        hexes = distance[front.hex]
        if hexes < _ABOUT and is_hostile:
            front.enemy += strength * presence(hexes)
            last = (
                _INTRUDING + 1
                if front.intruder == NOWHERE
                else setup.board.distance[front.hex][front.intruder]
            )
            front.intruder = at if hexes < last else front.intruder
        elif hexes < _ABOUT:
            front.own += strength * presence(hexes)


@kernel
def weigh_armies(setup: Setup, game: Game, mind: AgentState) -> None:
    """After `appraise`."""
    war = notes_of(mind).war
    war.own = war.enemy = SOME_STRENGTH
    for area in range(setup.board.area_count):
        front, at = war.fronts[area], game.areas[area].hex
        front.hex = setup.board.area_middle[area] if at == NOWHERE else at
        front.own, front.enemy, front.intruder = 0.0, 0.0, NOWHERE
    for side in range(setup.side_count):
        is_hostile, total = is_enemy(setup, mind.side, side), SOME_STRENGTH
        for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
            unit = game.units[index]
            if unit.leader == index and is_known(mind, unit):
                strength = strength_of(setup, mind, unit) * unit.squads
                total += strength
                if unit.hex != NOWHERE:
                    _add_to_fronts(setup, mind, unit.hex, strength, is_hostile)
        war.enemy = max(war.enemy, total) if is_hostile else war.enemy
        war.own = total if side == mind.side else war.own


@kernel
def is_hostile_area(setup: Setup, game: Game, side: int, area: int) -> bool:
    owner = game.areas[area].owner
    return owner != NOBODY and is_enemy(setup, side, owner)


@kernel
def _weakest_factory(setup: Setup, game: Game, mind: AgentState, start: int) -> int:
    """The hex of the enemy's factory that is nearest and least guarded, or NOWHERE."""
    war, best, least = notes_of(mind).war, NOWHERE, 0.0
    for area in range(setup.board.area_count):
        front = war.fronts[area]
        cost = setup.board.distance[start][front.hex] * 1.0
        cost += weights_of(mind.weights).war.guarded * (front.enemy - front.own)
        if is_hostile_area(setup, game, mind.side, area) and (best == NOWHERE or cost < least):
            best, least = front.hex, cost
    return best


@kernel
def _foremost_factory(setup: Setup, game: Game, mind: AgentState, toward: int) -> int:
    best, distance = NOWHERE, setup.board.distance[toward]
    for area in range(setup.board.area_count):
        at = game.areas[area].hex
        if game.areas[area].owner == mind.side and (
            best == NOWHERE or distance[at] < distance[best]
        ):
            best = at
    return best


@kernel
def plan_war(setup: Setup, game: Game, mind: AgentState, is_new_turn: int) -> None:
    """The army gathers at its foremost factory until it is time, and then takes one target."""
    notes, war, weights = notes_of(mind), notes_of(mind).war, weights_of(mind.weights).war
    weigh_armies(setup, game, mind)
    odds, outlook = war.own / war.enemy, notes.outlook
    is_time = game.turn >= weights.attack_turn and odds >= weights.hold_odds * outlook.patience
    war.attacks, war.target = is_time or odds >= weights.attack_odds, NOWHERE
    if war.attacks and outlook.middle != NOWHERE:
        war.target = _weakest_factory(setup, game, mind, outlook.middle)
    elif outlook.enemy_middle != NOWHERE:
        war.target = _foremost_factory(setup, game, mind, outlook.enemy_middle)
