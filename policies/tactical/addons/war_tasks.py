"""Each counter's task in a war of factories: to expand, defend, raid, or march with the army."""

from policies.orders.placing import site_from
from policies.tactical.addons.errands import make_for
from policies.tactical.addons.war_map import is_hostile_area, presence
from policies.tactical.core.blackboard import notes_of
from policies.tactical.core.strength import strength_of
from policies.tactical.core.weights import EXPAND, Branch, weights_of
from simcore.constants.limits import GROUP, MAX_SPAN, NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.addons.factories import factory_in
from simcore.ogre.rules.ogres import speed_of
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.state.board import TRAVEL_POINT
from simcore.ogre.state.codes import Step
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_GATHERED = 2  # MP from the place to gather that are near enough
_CLOG = 2.0  # the cost of filling a factory's hex, so that its next batch would wait


@kernel
def may_expand(game: Game, mind: AgentState) -> bool:
    return game.sides[mind.side].factories < weights_of(mind.weights).war.factories


@kernel
def _next_site(setup: Setup, game: Game, mind: AgentState, start: int) -> int:
    """The nearest free area that is safe enough; or else the safest of the side's own."""
    notes, weights = notes_of(mind), weights_of(mind.weights).war
    travel, best, least = setup.modes[notes.profile.mode].travel, NOWHERE, 0.0
    for area in range(setup.board.area_count):
        front, owner = notes.war.fronts[area], game.areas[area].owner
        is_free = owner == NOBODY and setup.regions[notes.objective.homeland].holds[front.hex]
        cost = travel[front.hex][start] / TRAVEL_POINT
        cost += weights.founder_caution * max(0.0, front.enemy - front.own / 2)
        cost += 0 if is_free else MAX_SPAN
        if (is_free or owner == mind.side) and (best == NOWHERE or cost < least):
            best, least = front.hex, cost
    return best


@kernel
def _call_for_help(setup: Setup, game: Game, mind: AgentState, start: int, strength: float) -> int:
    """The hex of the enemy that is closing on a factory nearby which needs this guard."""
    notes, weights = notes_of(mind), weights_of(mind.weights).war
    best, least = NOWHERE, weights.defend
    for area in range(setup.board.area_count):
        front = notes.war.fronts[area]
        if game.areas[area].owner == mind.side and front.intruder != NOWHERE:
            hexes = setup.board.distance[start][front.hex]
            others = front.own - strength * presence(hexes)
            is_short = others < weights.defend_odds * front.enemy or hexes <= _GATHERED
            if is_short and hexes < least:
                best, least = front.intruder, hexes
    return best


@kernel
def _easy_prey(setup: Setup, game: Game, mind: AgentState, start: int, farthest: int) -> int:
    """The nearest of the enemy's factories that is hardly guarded."""
    notes, best, least = notes_of(mind), NOWHERE, farthest + 1
    for area in range(setup.board.area_count):
        front = notes.war.fronts[area]
        is_weak = front.enemy < weights_of(mind.weights).war.raid + front.own
        hexes = setup.board.distance[start][front.hex]
        if is_weak and hexes < least and is_hostile_area(setup, game, mind.side, area):
            best, least = front.hex, hexes
    return best


@kernel
def assign_task(setup: Setup, game: Game, mind: AgentState, start: int) -> None:
    """With no factory to take or to keep, a counter is left to hunt."""
    notes, weights, own = notes_of(mind), weights_of(mind.weights).war, notes_of(mind).profile
    unit = game.units[own.counter]
    if notes.stance != EXPAND or (own.guns == 0 and not own.is_ogre and not unit.fired):
        return
    pull = (weights.ogre_march if own.is_ogre else weights.march * own.worth) * notes.outlook.drive
    if setup.kinds[unit.kind].founds and may_expand(game, mind):
        site = _next_site(setup, game, mind, start)
        if site != NOWHERE:
            make_for(mind, site, 0, pull)
            return
    intruder = _call_for_help(
        setup, game, mind, start, strength_of(setup, mind, unit) * unit.squads
    )
    range_ = MAX_SPAN if own.branch == Branch.HOVER else speed_of(setup, unit) + 1
    prey = _easy_prey(setup, game, mind, start, range_)
    if intruder != NOWHERE:
        make_for(mind, intruder, min(own.range, _GATHERED) if own.is_ogre else own.range, pull)
    elif prey != NOWHERE:
        make_for(mind, prey, 0, pull)
    elif notes.war.target != NOWHERE:
        make_for(mind, notes.war.target, 0 if notes.war.attacks else _GATHERED, pull)


@kernel
def _score_factory(setup: Setup, game: Game, mind: AgentState, at: int) -> float:
    notes, weights, owner = (
        notes_of(mind),
        weights_of(mind.weights).war,
        factory_in(setup, game, at),
    )
    others = game.sides[mind.side].load[at] - notes.bearing.load * (at == notes.reach.start)
    if owner == NOBODY:
        return 0.0
    if is_enemy(setup, mind.side, owner):
        return weights.raze * (others == 0)
    if others + notes.bearing.load > setup.rules.stack_load - 2 * GROUP:
        return -_CLOG
    is_in_danger = notes.war.fronts[setup.board.area[at]].intruder != NOWHERE
    return weights.garrison * (is_in_danger and others == 0)


@kernel
def _onward(setup: Setup, game: Game, mind: AgentState, at: int, site: int) -> float:
    """Of the hexes by one area, a founder stops in that which is nearest to the next."""
    notes, following = notes_of(mind), NOWHERE
    travel = setup.modes[notes.profile.mode].travel
    for area in range(setup.board.area_count):
        there = notes.war.fronts[area].hex
        if game.areas[area].owner == NOBODY and area != setup.board.area[site]:
            if following == NOWHERE or travel[there][site] < travel[following][site]:
                following = there
    if following == NOWHERE or notes.bearing.quarry == NOWHERE:
        return 0.0
    gained = travel[following][site] - travel[following][at]
    return notes.bearing.chase * (travel[notes.bearing.quarry][at] + gained)


@kernel
def score_factories(setup: Setup, game: Game, mind: AgentState, subject: int) -> None:
    """Standing in a factory, and for a founder standing by a free area."""
    notes, reach = notes_of(mind), notes_of(mind).reach
    for k in range(reach.count):
        if setup.board.area[reach.hexes[k]] != NOWHERE:
            notes.standing[k] += _score_factory(setup, game, mind, reach.hexes[k])
    founds = setup.kinds[game.units[notes.profile.counter].kind].founds and may_expand(game, mind)
    for k in range(reach.count if founds and game.step == Step.MOVEMENT else 0):
        site = site_from(setup, game, mind, reach.hexes[k], notes.objective.homeland)
        if site != NOWHERE:
            notes.standing[k] += weights_of(mind.weights).war.raze + _onward(
                setup, game, mind, reach.hexes[k], site
            )
