"""Puts the side's prices on its foes and on the counter that is deciding, for the features."""

import math

from policies.features.fire_potential import describe_counter, list_shots
from policies.features.survey import Foe, describe_foe, list_foes
from policies.tactical.core.blackboard import fire_potential_of, objective_of, profile_of, survey_of
from policies.tactical.core.ogre_values import best_yield
from policies.tactical.core.stance import stance_weights
from policies.tactical.core.supply import missile_cost
from policies.tactical.core.unit_values import (
    appraise,
    enemy_worth,
    own_worth,
    values_of,
    with_cargo,
    worth_per_point,
)
from policies.tactical.core.weights import weights_of
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.rules.fire import is_target
from simcore.ogre.rules.odds import HALVES, defense_of
from simcore.ogre.rules.stacks import load_of
from simcore.ogre.state.codes import Category, Disabled, Step
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

PASSENGER_WORTH = 2.0  # the worth of each seat that is taken in an aircraft
_SPILL_A_HALF = 1 / 6  # the chance of an X from the spillover of each half, on a defence of 1


@kernel
def _worth_of_fire(setup: Setup, game: Game, mind: AgentState, target: int) -> float:
    """The gain from each SP of a building, or from each half fired at an Ogre."""
    if game.units[target].category == Category.BUILDING:
        return worth_per_point(setup, game, mind, target)
    if game.step == Step.FIRE and values_of(mind).packs == 0 and setup.rules.add_ons == 0:
        return 0.0  # A volley rates each part for itself.
    return best_yield(setup, game, mind, target)


@kernel
def _hit_worth(setup: Setup, mind: AgentState, unit: Unit, whole: float, least: float) -> float:
    """The gain from a D, given the worth of the whole counter and of its cheapest squad."""
    if unit.category == Category.INFANTRY:
        return whole / unit.squads if setup.rules.random_casualties else least
    if unit.category == Category.PACK or setup.kinds[unit.kind].ignores_d:
        return 0.0
    if unit.disabled != Disabled.NO:
        return whole
    return min(1.0, stance_weights(mind).disable) * whole


@kernel
def _friendly_fire(setup: Setup, game: Game, mind: AgentState, at: int) -> float:
    """What spillover costs the side's own counters in a hex, for each half fired into it."""
    if game.sides[mind.side].load[at] <= 0 or game.fight.hex != NOWHERE:
        return 0.0
    cost = 0.0
    other = game.first_here[at]
    while other != NOBODY:
        unit = game.units[other]
        if unit.side == mind.side and unit.category <= Category.VEHICLE and is_target(game, other):
            stake = own_worth(setup, game, mind, other)
            if unit.category == Category.VEHICLE:
                stake /= 2
            cost += stake * _SPILL_A_HALF / (HALVES * max(1, defense_of(setup, game, other)))
        other = unit.next_here
    return cost * weights_of(mind.weights).spillover


@kernel
def price_foe(setup: Setup, game: Game, mind: AgentState, foe: Foe) -> None:
    """Fill in what an X and a D would gain on a foe that has just been described."""
    unit = game.units[foe.unit]
    if not foe.aloft:
        foe.friendly_fire = _friendly_fire(setup, game, mind, unit.hex)
    if foe.is_building or foe.is_ogre:
        foe.kill = _worth_of_fire(setup, game, mind, foe.unit)
        return
    whole = 0.0
    least = math.inf
    squad = foe.unit
    while squad != NOBODY:
        worth = enemy_worth(setup, game, mind, squad)
        whole += worth
        least = min(least, worth)
        squad = game.units[squad].next_squad
    cargo = 0.0 if unit.pack == NOBODY else enemy_worth(setup, game, mind, unit.pack)
    cargo += PASSENGER_WORTH * unit.seats_taken
    aboard = unit.cargo
    while aboard != NOBODY:
        cargo += enemy_worth(setup, game, mind, aboard)
        aboard = game.units[aboard].next_cargo
    if unit.disabled == Disabled.BY_FIRE:
        whole *= stance_weights(mind).finish
    load = load_of(setup, game, foe.unit)
    if 0 < load < game.sides[unit.side].load[unit.hex] and not foe.aloft:
        stackmates = game.sides[unit.side].load[unit.hex] / load - 1
        foe.stackmates = stackmates * weights_of(mind.weights).spillover
    foe.kill = whole + cargo
    foe.hit = _hit_worth(setup, mind, unit, whole, least) + cargo / 2


@kernel
def price_near_foes(setup: Setup, game: Game, mind: AgentState) -> None:
    """Price each of the survey's foes that may be shot at."""
    survey = survey_of(mind)
    for k in range(survey.foe_count):
        if survey.foes[k].is_near:
            price_foe(setup, game, mind, survey.foes[k])


@kernel
def assess_foe(setup: Setup, game: Game, mind: AgentState, counter: int, foe: Foe) -> None:
    """Describe and price an enemy counter."""
    describe_foe(setup, game, counter, foe)
    price_foe(setup, game, mind, foe)


@kernel
def appraise_and_list_foes(setup: Setup, game: Game, mind: AgentState) -> None:
    """Get ready for a decision that the step's plan does not cover."""
    appraise(setup, game, mind)
    list_foes(setup, game, mind.side, survey_of(mind))


@kernel
def select_counter(setup: Setup, game: Game, mind: AgentState, counter: int) -> None:
    """Make a counter the one that is deciding: fill its profile, and price it with its cargo."""
    profile = profile_of(mind)
    describe_counter(setup, game, counter, profile)
    worth = 0.0
    squad = counter
    while squad != NOBODY:
        worth += own_worth(setup, game, mind, squad)
        squad = game.units[squad].next_squad
    profile.worth = with_cargo(setup, game, mind, game.units[counter], worth)


@kernel
def find_shots(setup: Setup, game: Game, mind: AgentState, move: int) -> None:
    """List the shots that the deciding counter, if no Ogre, has after a move of so many hexes."""
    fire = fire_potential_of(mind)
    fire.model.pooling = stance_weights(mind).pooling
    fire.model.objective = objective_of(mind).unit
    profile = profile_of(mind)
    fire.model.missile_cost = missile_cost(game, mind, game.units[profile.counter].hex)
    list_shots(setup, game, survey_of(mind), profile, move, fire)
