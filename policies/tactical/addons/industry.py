"""Founding factories, choosing what they build, and giving up."""

from policies.features.hexes import jitter
from policies.features.victory import deadline
from policies.orders.placing import order_founding
from policies.tactical.addons.war_tasks import may_expand
from policies.tactical.core.appraising import appraise
from policies.tactical.core.blackboard import notes_of
from policies.tactical.core.strength import (
    branch_of,
    fighting_worth,
    is_known,
    ogre_strength,
    strength_of,
)
from policies.tactical.core.weights import EXPAND, Branch, weights_of
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.aircraft import flies
from simcore.ogre.addons.factories import may_order
from simcore.ogre.rules.goals import FAR
from simcore.ogre.rules.hooks import uses
from simcore.ogre.rules.odds import HALVES
from simcore.ogre.rules.orders import begin_order
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.state.codes import WEAPONS, Category, Step, Verb
from simcore.ogre.state.game import Game
from simcore.ogre.state.hooks import AddOn
from simcore.ogre.state.setup import Kind, Setup
from simcore.ogre.state.sim_state import AgentState

_FACTORY_TURNS = 10  # the turns of its output that a factory counts for, in judging a war lost
_TURNS_WORTH = 6.0
_URGENT = 5  # hexes from an enemy within which a factory builds only what takes one turn
_ANY_WAIT = 1000.0  # for an Ogre, where nothing else can be built
_CHOOSINESS = 4  # within a branch, the power of its strength that a unit is picked by


@kernel
def _standing(setup: Setup, game: Game, mind: AgentState, side: int) -> float:
    total = _TURNS_WORTH * _FACTORY_TURNS * game.sides[side].factories
    for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
        if is_known(mind, game.units[index]):
            total += strength_of(setup, mind, game.units[index])
    return total


@kernel
def _is_lost(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Against its strongest enemy. A side with an ally plays on."""
    own, best = _standing(setup, game, mind, mind.side), 0.0
    for side in range(setup.side_count):
        if is_enemy(setup, mind.side, side):
            best = max(best, _standing(setup, game, mind, side))
        elif side != mind.side and game.sides[side].strength > 0:
            return False
    return own < weights_of(mind.weights).war.resign * best


@kernel
def order_industry(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Once all have moved."""
    if game.step != Step.MOVEMENT or game.sides[mind.side].strength == 0:
        return False
    appraise(setup, game, mind)
    notes = notes_of(mind)
    if may_expand(game, mind) and order_founding(setup, game, mind, notes.objective.homeland):
        return True
    begin_order(mind.order, Verb.RESIGN, NOBODY)
    return notes.stance == EXPAND and _is_lost(setup, game, mind)


@kernel
def _enemy_distance(setup: Setup, game: Game, side: int, at: int) -> int:
    nearest, distance = FAR, setup.board.distance[at]
    for other in range(setup.side_count):
        state = game.sides[other]
        for index in range(state.first_unit, state.end_unit if is_enemy(setup, side, other) else 0):
            there = game.units[index].hex
            nearest = nearest if there == NOWHERE else min(nearest, distance[there])
    return nearest


@kernel
def _output(kind: Kind) -> float:
    """The strength that a turn of building brings."""
    if kind.category == Category.OGRE:
        return ogre_strength(kind.treads, kind.attack) / kind.build.turns
    return fighting_worth(kind) * kind.build.batch / kind.build.turns


@kernel
def _best_ogre(setup: Setup, game: Game, mind: AgentState, wait: float) -> int:
    """The largest that is ready within the `wait`, and while there is still a game."""
    own, best, most = setup.sides[mind.side], NOBODY, 0.0
    longest = min(wait, (deadline(setup, game, notes_of(mind).forecast) - game.turn) / 2)
    for k in range(own.build_count):
        kind = setup.kinds[own.builds[k]]
        is_fit = kind.category == Category.OGRE and kind.build.turns <= longest
        merit = _output(kind) * kind.build.turns * (1 + jitter(mind)) if is_fit else 0.0
        if merit > most and may_order(setup, game, mind.side, own.builds[k]):
            best, most = own.builds[k], merit
    return best


@kernel
def _air_share(setup: Setup, game: Game, mind: AgentState) -> float:
    """The part of the enemies' strength that flies."""
    aloft, whole = 0.0, 1e-9
    for index in range(setup.unit_count if uses(setup, AddOn.AIRCRAFT) else 0):
        unit = game.units[index]
        if is_enemy(setup, mind.side, unit.side) and is_known(mind, unit):
            strength = strength_of(setup, mind, unit)
            aloft, whole = aloft + strength * flies(setup, unit), whole + strength
    return aloft / whole


@kernel
def _fitness(kind: Kind, air_share: float) -> float:
    """Its fire against the enemy's mix of ground units and aircraft, as a multiple of the usual."""
    halves = 0
    for weapon in range(WEAPONS):
        halves = max(halves, kind.arms[weapon].anti_air * (kind.arms[weapon].attack > 0))
    return 1 - air_share + air_share * halves / HALVES


@kernel
def _is_of_use(setup: Setup, kind: Kind) -> bool:
    """It fights, or finds targets for those that do."""
    directs = kind.directs > 0 and uses(setup, AddOn.SIGHT)
    return kind.attack > 0 or kind.becomes != NOBODY or directs


@kernel
def _appeal(setup: Setup, game: Game, mind: AgentState, number: int, is_urgent: bool) -> float:
    kind = setup.kinds[number]
    is_large = kind.build.turns > 1
    if kind.category == Category.OGRE or not may_order(setup, game, mind.side, number):
        return 0.0
    large = weights_of(mind.weights).war.large * (not is_urgent)
    appeal = (_output(kind) / _TURNS_WORTH) ** _CHOOSINESS * (large if is_large else 1.0)
    return appeal * _is_of_use(setup, kind)


@kernel
def choose_project(setup: Setup, game: Game, mind: AgentState, area: int) -> int:
    """By lot: a branch by its share of the mix, and a unit by its strength for the time."""
    own, weights, appeals = (
        setup.sides[mind.side],
        weights_of(mind.weights).war,
        notes_of(mind).firing,
    )
    totals, nearest = (
        notes_of(mind).standing,
        _enemy_distance(setup, game, mind.side, game.areas[area].hex),
    )
    if nearest >= weights.safe and jitter(mind) < weights.ogres:
        ogre = _best_ogre(setup, game, mind, weights.ogre_turns)
        if ogre != NOBODY:
            return ogre
    for branch in range(Branch.FIXED):
        totals[branch] = 0.0
    for k in range(own.build_count):
        appeals[k] = _appeal(setup, game, mind, own.builds[k], nearest <= _URGENT)
        totals[min(branch_of(setup.kinds[own.builds[k]]), Branch.GUN)] += appeals[k]
    best, whole, air_share = NOBODY, 0.0, _air_share(setup, game, mind)
    for k in range(own.build_count):
        branch = min(branch_of(setup.kinds[own.builds[k]]), Branch.GUN)
        share = weights.mix[branch] * appeals[k] / totals[branch] if appeals[k] > 0 else 0.0
        share *= _fitness(setup.kinds[own.builds[k]], air_share) ** _CHOOSINESS
        whole += share
        best = own.builds[k] if jitter(mind) * whole < share else best
    return _best_ogre(setup, game, mind, _ANY_WAIT) if best == NOBODY else best
