"""Founding factories, choosing what they build, and resigning."""

from typing import Annotated

from policies.features.hexes import jitter
from policies.features.strength import Branch, branch_of, fighting_worth, is_known, ogre_strength
from policies.features.victory import deadline
from policies.orders.placing import order_founding
from policies.tactical.addons.factories import may_expand
from policies.tactical.core.blackboard import blackboard_of, objective_of
from policies.tactical.core.questions import Question, final_answer
from policies.tactical.core.stance import strategy_of
from policies.tactical.core.unit_values import appraise, strength_of
from policies.tactical.core.weights import ByBranch, Stance, weights_of
from simcore.constants.limits import MAX_KINDS, NOBODY, NOWHERE
from simcore.jit import F64, Record, Row, kernel, overlay, record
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
from simcore.ogre.state.kinds import Kind
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_FACTORY_TURNS = 10  # the turns of its output that a factory counts for, in judging a war lost
_TURNS_WORTH = 6.0
_URGENT = 5  # With an enemy so many hexes away, a factory builds only what takes one turn.
_ANY_WAIT = 1000.0  # for an Ogre, where nothing else can be built
_CHOOSINESS = 4  # within a branch, the power of its strength that a unit is picked by


@record
class BuildOdds(Record):
    """The weights of the lot that picks what a factory builds."""

    by_build: Annotated[Row[F64], MAX_KINDS]  # in the order of the side's `builds`
    by_branch: ByBranch


_as_build_odds = overlay(BuildOdds)


@kernel
def build_odds_of(mind: AgentState) -> BuildOdds:
    return _as_build_odds(blackboard_of(mind).build_odds)


@kernel
def _total_strength(setup: Setup, game: Game, mind: AgentState, side: int) -> float:
    """A side's strength, with the output that its factories will bring."""
    total = _TURNS_WORTH * _FACTORY_TURNS * game.sides[side].factories
    for index in range(game.sides[side].first_unit, game.sides[side].end_unit):
        if is_known(mind.side, game.units[index]):
            total += strength_of(setup, mind, game.units[index])
    return total


@kernel
def _is_lost(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Whether the side is hopelessly behind its strongest enemy. One with an ally plays on."""
    own = _total_strength(setup, game, mind, mind.side)
    best = 0.0
    for side in range(setup.side_count):
        if is_enemy(setup, mind.side, side):
            best = max(best, _total_strength(setup, game, mind, side))
        elif side != mind.side and game.sides[side].strength > 0:
            return False
    return own < weights_of(mind.weights).war.resign * best


@kernel
def order_production(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Once all have moved, found a factory or resign."""
    if game.step != Step.MOVEMENT or game.sides[mind.side].strength == 0:
        return False
    appraise(setup, game, mind)
    if may_expand(game, mind) and order_founding(setup, game, mind, objective_of(mind).homeland):
        return True
    begin_order(mind.order, Verb.RESIGN, NOBODY)
    return strategy_of(mind).stance == Stance.EXPAND and _is_lost(setup, game, mind)


@kernel
def _enemy_distance(setup: Setup, game: Game, side: int, at: int) -> int:
    nearest = FAR
    distance = setup.board.distance[at]
    for other in range(setup.side_count):
        state = game.sides[other]
        if not is_enemy(setup, side, other):
            continue
        for index in range(state.first_unit, state.end_unit):
            there = game.units[index].hex
            if there != NOWHERE:
                nearest = min(nearest, distance[there])
    return nearest


@kernel
def output_of(kind: Kind) -> float:
    """The strength that a turn of building brings."""
    if kind.category == Category.OGRE:
        return ogre_strength(kind.treads, kind.attack) / kind.build.turns
    return fighting_worth(kind) * kind.build.batch / kind.build.turns


@kernel
def _best_ogre(setup: Setup, game: Game, mind: AgentState, wait: float) -> int:
    """The largest Ogre that would be ready within the `wait`, and while there is still a game."""
    own = setup.sides[mind.side]
    best = NOBODY
    most = 0.0
    longest = min(wait, (deadline(setup, game, blackboard_of(mind).forecast) - game.turn) / 2)
    for k in range(own.build_count):
        kind = setup.kinds[own.builds[k]]
        is_fit = kind.category == Category.OGRE and kind.build.turns <= longest
        merit = output_of(kind) * kind.build.turns * (1 + jitter(mind)) if is_fit else 0.0
        if merit > most and may_order(setup, game, mind.side, own.builds[k]):
            best = own.builds[k]
            most = merit
    return best


@kernel
def _air_share(setup: Setup, game: Game, mind: AgentState) -> float:
    """The part of the enemies' strength that flies."""
    aloft = 0.0
    whole = 1e-9
    if uses(setup, AddOn.AIRCRAFT):
        for index in range(setup.unit_count):
            unit = game.units[index]
            if is_enemy(setup, mind.side, unit.side) and is_known(mind.side, unit):
                strength = strength_of(setup, mind, unit)
                whole += strength
                if flies(setup, unit):
                    aloft += strength
    return aloft / whole


@kernel
def _fire_factor(kind: Kind, air_share: float) -> float:
    """A kind's fire at the enemy's mix of ground units and aircraft, as a multiple of the usual."""
    halves = 0
    for weapon in range(WEAPONS):
        if kind.arms[weapon].attack > 0:
            halves = max(halves, kind.arms[weapon].anti_air)
    return 1 - air_share + air_share * halves / HALVES


@kernel
def _is_of_use(setup: Setup, kind: Kind) -> bool:
    """Whether a kind fights, or finds targets for those that do."""
    directs = kind.directs > 0 and uses(setup, AddOn.SIGHT)
    return kind.attack > 0 or kind.becomes != NOBODY or directs


@kernel
def _build_weight(
    setup: Setup, game: Game, mind: AgentState, number: int, is_urgent: bool
) -> float:
    """How likely a kind is to be built, against others of its branch."""
    kind = setup.kinds[number]
    if kind.category == Category.OGRE or not may_order(setup, game, mind.side, number):
        return 0.0
    if not _is_of_use(setup, kind) or (is_urgent and kind.build.turns > 1):
        return 0.0
    weight = (output_of(kind) / _TURNS_WORTH) ** _CHOOSINESS
    return weight * weights_of(mind.weights).war.large if kind.build.turns > 1 else weight


@kernel
def _draw_project(setup: Setup, game: Game, mind: AgentState, area: int) -> int:
    """Draw what a factory builds: a branch by its share, and a unit by its output.

    Unless it draws an Ogre, it leaves each kind's chance in `by_build`.
    """
    own = setup.sides[mind.side]
    weights = weights_of(mind.weights).war
    odds = build_odds_of(mind)
    nearest = _enemy_distance(setup, game, mind.side, game.areas[area].hex)
    if nearest >= weights.safe and jitter(mind) < weights.ogres:
        ogre = _best_ogre(setup, game, mind, weights.ogre_turns)
        if ogre != NOBODY:
            return ogre
    for branch in range(Branch.FIXED):
        odds.by_branch[branch] = 0.0
    for k in range(own.build_count):
        odds.by_build[k] = _build_weight(setup, game, mind, own.builds[k], nearest <= _URGENT)
        odds.by_branch[min(branch_of(setup.kinds[own.builds[k]]), Branch.GUN)] += odds.by_build[k]
    best = NOBODY
    whole = 0.0
    air_share = _air_share(setup, game, mind)
    for k in range(own.build_count):
        branch = min(branch_of(setup.kinds[own.builds[k]]), Branch.GUN)
        share = 0.0
        if odds.by_build[k] > 0:
            share = weights.mix[branch] * odds.by_build[k] / odds.by_branch[branch]
        share *= _fire_factor(setup.kinds[own.builds[k]], air_share) ** _CHOOSINESS
        odds.by_build[k] = share
        whole += share
        if jitter(mind) * whole < share:
            best = own.builds[k]
    for k in range(own.build_count):
        odds.by_build[k] /= max(whole, 1e-9)
    return _best_ogre(setup, game, mind, _ANY_WAIT) if best == NOBODY else best


@kernel
def choose_project(setup: Setup, game: Game, mind: AgentState, area: int) -> int:
    """Choose what the factory of an area builds."""
    drawn = _draw_project(setup, game, mind, area)
    if drawn == NOBODY:
        return NOBODY
    own = setup.sides[mind.side]
    if setup.kinds[drawn].category == Category.OGRE:
        for k in range(own.build_count):
            build_odds_of(mind).by_build[k] = own.builds[k] == drawn
    return final_answer(setup, game, mind, Question.BUILD, area, drawn)
