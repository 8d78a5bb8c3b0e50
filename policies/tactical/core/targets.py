"""What an attack on an enemy counter is expected to gain."""

import inspect

import numpy as np

from policies.tactical.core.blackboard import notes_of, stance_of
from policies.tactical.core.parts import best_yield
from policies.tactical.core.sketches import Foe
from policies.tactical.core.weights import weights_of
from policies.tactical.core.worth import enemy_worth, own_worth, worth_per_point
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.rules.fire import is_target
from simcore.ogre.rules.odds import HALVES, defense_of, odds_column, result_of
from simcore.ogre.rules.stacks import load_of
from simcore.ogre.rules.water import is_submerged
from simcore.ogre.state.codes import Category, Column, Disabled, Result, Step
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

PASSENGER_WORTH = 2.0  # of each squad's room that is taken in an aircraft
_RESULTS = [[inspect.unwrap(result_of)(odds, die) for die in range(1, 7)] for odds in Column]
_CHANCES = np.array([[faces.count(result) / 6 for result in Result] for faces in _RESULTS])
_SPILL_A_HALF = 1 / 6  # on a defence of 1: the chance that half of it rolls an X


@kernel
def _worth_of_fire(setup: Setup, game: Game, mind: AgentState, target: int) -> float:
    if game.units[target].category == Category.BUILDING:
        return worth_per_point(setup, game, mind, target)
    if game.step == Step.FIRE and notes_of(mind).packs == 0 and setup.rules.add_ons == 0:
        return 0.0  # a volley rates each part for itself
    return best_yield(setup, game, mind, target)


@kernel
def _hit_worth(setup: Setup, mind: AgentState, unit: Unit, whole: float, least: float) -> float:
    if unit.category == Category.INFANTRY:
        return whole / unit.squads if setup.rules.random_casualties else least
    if unit.category == Category.PACK or setup.kinds[unit.kind].ignores_d:
        return 0.0
    return whole if unit.disabled != Disabled.NO else min(1.0, stance_of(mind).disable) * whole


@kernel
def _backlash(setup: Setup, game: Game, mind: AgentState, at: int) -> float:
    """What spillover costs the side's own counters in a hex, for each half fired into it."""
    cost, other = 0.0, game.first_here[at] if game.sides[mind.side].load[at] > 0 else NOBODY
    while other != NOBODY and game.fight.hex == NOWHERE:
        unit = game.units[other]
        if unit.side == mind.side and unit.category <= Category.VEHICLE and is_target(game, other):
            stake = own_worth(setup, game, mind, other) / (1 + (unit.category == Category.VEHICLE))
            cost += stake * _SPILL_A_HALF / (HALVES * max(1, defense_of(setup, game, other)))
        other = unit.next_here
    return cost * weights_of(mind.weights).spillover


@kernel
def size_up(setup: Setup, game: Game, mind: AgentState, counter: int, foe: Foe) -> None:
    """Work out what an X and a D on an enemy counter would gain."""
    unit = game.units[counter]
    foe.unit, foe.hex, foe.fresh, foe.is_near = counter, unit.hex, 1.0, True
    foe.is_building, foe.is_ogre = (
        unit.category == Category.BUILDING,
        unit.category == Category.OGRE,
    )
    foe.submerged, foe.part = is_submerged(setup, game, unit), 0
    foe.aloft, foe.company = unit.category == Category.AIRCRAFT, 0.0
    foe.backlash = 0.0 if foe.aloft else _backlash(setup, game, mind, unit.hex)
    if foe.is_building or foe.is_ogre:
        foe.kill, foe.hit, foe.defense = _worth_of_fire(setup, game, mind, counter), 0.0, 0
        return
    foe.defense = defense_of(setup, game, counter)
    whole, least, squad = 0.0, 1e9, counter
    while squad != NOBODY:
        worth = enemy_worth(setup, game, mind, squad)
        whole, least = whole + worth, min(least, worth)
        squad = game.units[squad].next_squad
    cargo = 0.0 if unit.pack == NOBODY else enemy_worth(setup, game, mind, unit.pack)
    load, cargo = unit.cargo, cargo + PASSENGER_WORTH * unit.seats_taken
    while load != NOBODY:
        cargo, load = cargo + enemy_worth(setup, game, mind, load), game.units[load].next_cargo
    if unit.disabled == Disabled.BY_FIRE:
        whole *= stance_of(mind).finish
    load = load_of(setup, game, counter)
    if 0 < load < game.sides[unit.side].load[unit.hex] and not foe.aloft:
        stackmates = game.sides[unit.side].load[unit.hex] / load - 1
        foe.company = stackmates * weights_of(mind.weights).spillover
    foe.kill, foe.hit = whole + cargo, _hit_worth(setup, mind, unit, whole, least) + cargo / 2


@kernel
def chance_of(odds: int, result: int) -> float:
    return float(_CHANCES[odds, result])


@kernel
def expected_gain(foe: Foe, halves: int) -> float:
    """From one attack on anything but a building or an Ogre. Spillover's X counts as a D."""
    odds = odds_column(halves, foe.defense)
    hits = chance_of(odds, Result.DISABLED)
    if foe.company > 0:
        hits += foe.company * chance_of(odds_column(halves // 2, foe.defense), Result.DESTROYED)
    return chance_of(odds, Result.DESTROYED) * foe.kill + hits * foe.hit
