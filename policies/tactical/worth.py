"""What units, missiles and hits are worth to the player."""

import inspect

import numpy as np

from policies.shared.intent import intent_of
from policies.shared.objective import Posture, has_goal, travel_map
from policies.tactical.course import take_stance
from policies.tactical.factors import dial
from policies.tactical.notes import (
    KEY,
    LEAST_WORTH,
    notes_of,
    ogre_manner,
    ogre_weights,
    stance_of,
)
from policies.tactical.parts import best_yield, ogre_worth, price_parts
from policies.tactical.race import read_race
from policies.tactical.sketches import Foe
from policies.tactical.strength import branch_of, fighting_worth
from policies.tactical.weights import CONVOY, EXPAND, Branch, weights_of
from simcore.compiled import kernel
from simcore.rules.defense import defense_of
from simcore.rules.fire import is_target
from simcore.rules.groups import in_play
from simcore.rules.odds import HALVES, column, result_of
from simcore.rules.ogres import speed_of
from simcore.rules.stacks import load_of
from simcore.rules.water import is_submerged
from simcore.rules.weapons import is_silenced, shelling_damage
from simcore.state.board import TRAVEL_POINT
from simcore.state.codes import Aim, Category, Column, Disabled, Result, Step
from simcore.state.frame import Mind
from simcore.state.game import Game, Unit
from simcore.state.limits import NOBODY, NOWHERE
from simcore.state.setup import Setup

_URGENT_HEXES = 12
MEAN_DIE = 3.5
PASSENGER_WORTH = 2.0  # of each squad's room that is taken in an aircraft
_RESULTS = [[inspect.unwrap(result_of)(odds, die) for die in range(1, 7)] for odds in Column]
_CHANCES = np.array([[faces.count(result) / 6 for result in Result] for faces in _RESULTS])
_SPILL_A_HALF = 1 / 6  # on a defence of 1: the chance that half of it rolls an X


@kernel
def _price_missiles(setup: Setup, game: Game, mind: Mind) -> None:
    """In an assault a missile is dear until there are enough to level the objective."""
    notes, weights, side = notes_of(mind), weights_of(mind.weights), game.sides[mind.side]
    loaded, reloads = 0, 0
    notes.launchers = notes.packs = notes.missile_range = 0
    notes.missile_attack = 1
    for index in range(side.first_unit, side.end_unit if notes.has_missiles else 0):
        unit = game.units[index]
        kind = setup.kinds[unit.kind]
        if in_play(unit) and kind.missile_attack > 0:
            notes.launchers, loaded = notes.launchers + 1, loaded + unit.loaded
            notes.missile_attack, notes.missile_range = kind.missile_attack, kind.missile_range
        elif in_play(unit) and unit.category == Category.PACK:
            notes.packs, reloads = notes.packs + 1, reloads + unit.stock
    notes.missile_worth = stance_of(mind).own_missile * dial(weights.thrift, intent_of(mind).thrift)
    objective = notes.objective
    if (
        objective.posture == Posture.ASSAULT
        and game.units[objective.unit].category == Category.BUILDING
    ):
        points = shelling_damage(setup, game, notes.missile_attack, objective.hex)
        needed = game.units[objective.unit].stock / points
        supply = loaded + weights.pack * min(reloads, 2 * notes.launchers)
        notes.missile_worth *= min(1.0, weights.reserve * needed / max(supply, 1.0))


@kernel
def _price_kinds(setup: Setup, mind: Mind) -> None:
    notes = notes_of(mind)
    notes.price_key, notes.squad_range, notes.has_missiles = KEY + notes.by_vp, 0, False
    for k in range(setup.kind_count):
        kind = setup.kinds[k]
        if kind.category == Category.INFANTRY:
            notes.squad_range = max(notes.squad_range, kind.range, kind.missile_range)
        notes.has_missiles |= kind.missile_attack > 0 or kind.category == Category.PACK
        listed = notes.by_vp and kind.category != Category.MARKER
        notes.worth[k] = max(LEAST_WORTH, kind.vp if listed else fighting_worth(kind))
        notes.branch[k] = branch_of(kind)


@kernel
def _price_charges(setup: Setup, game: Game, mind: Mind) -> None:
    worth, notes_of(mind).price_key = notes_of(mind).worth, 0
    for index in range(setup.unit_count):
        if setup.pieces[index].escorted:
            kind = game.units[index].kind
            worth[kind] = max(worth[kind], weights_of(mind.weights).charge)


@kernel
def appraise(setup: Setup, game: Game, mind: Mind) -> None:
    """Fix the objective and the prices for this step. A side out to kill or expand goes by VP."""
    notes = notes_of(mind)
    take_stance(setup, game, mind)
    notes.by_vp = notes.stance == EXPAND
    for side in range(setup.side_count):
        notes.by_vp |= has_goal(setup, mind.side, Aim.KILL, side)
    if notes.price_key != KEY + notes.by_vp:
        _price_kinds(setup, mind)
    if notes.stance >= CONVOY:
        _price_charges(setup, game, mind)
    target = ogre_manner(mind).prey if notes.ogre_led else stance_of(mind).target
    for branch in range(Branch.FIXED + 1):
        notes.target[branch] = target[branch]
    _price_missiles(setup, game, mind)
    read_race(setup, game, mind)
    if setup.rules.has_batteries:
        price_parts(setup, game, mind)


@kernel
def _prize(mind: Mind, unit: Unit) -> float:
    """The extra worth of a unit that is to be destroyed, or guarded."""
    weights = weights_of(mind.weights)
    is_worn_down = unit.category == Category.BUILDING and not notes_of(mind).ogre_led
    return 10 * weights.damage if is_worn_down else weights.prize


@kernel
def _relevance(setup: Setup, game: Game, mind: Mind, unit: Unit) -> float:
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
def _bare_worth(setup: Setup, mind: Mind, unit: Unit) -> float:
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
def enemy_worth(setup: Setup, game: Game, mind: Mind, index: int) -> float:
    """One enemy unit on the map."""
    unit = game.units[index]
    worth = _bare_worth(setup, mind, unit) * _relevance(setup, game, mind, unit)
    if setup.pieces[index].named and has_goal(setup, mind.side, Aim.DESTROY, index):
        worth += _prize(mind, unit)
    return worth


@kernel
def worth_per_point(setup: Setup, game: Game, mind: Mind, building: int) -> float:
    return enemy_worth(setup, game, mind, building) / setup.pieces[building].stock


@kernel
def _worth_of_fire(setup: Setup, game: Game, mind: Mind, target: int) -> float:
    if game.units[target].category == Category.BUILDING:
        return worth_per_point(setup, game, mind, target)
    if game.step == Step.FIRE and notes_of(mind).packs == 0 and setup.rules.add_ons == 0:
        return 0.0  # a volley rates each part for itself
    return best_yield(setup, game, mind, target)


@kernel
def own_worth(setup: Setup, game: Game, mind: Mind, index: int) -> float:
    """One of the side's own units. What it guards is as dear to it as a prize."""
    notes, unit = notes_of(mind), game.units[index]
    if unit.category == Category.OGRE:
        return ogre_worth(setup, mind, unit)
    guarded = setup.pieces[index].named and has_goal(setup, mind.side, Aim.GUARD, index)
    prize = _prize(mind, unit) if guarded else 0.0
    return notes.worth[unit.kind] + notes.missile_worth * unit.loaded + prize


@kernel
def with_cargo(setup: Setup, game: Game, mind: Mind, unit: Unit, worth: float) -> float:
    """Add all that one of the side's vehicles has aboard to a worth."""
    cargo = unit.cargo
    while cargo != NOBODY:
        worth, cargo = worth + own_worth(setup, game, mind, cargo), game.units[cargo].next_cargo
    return worth


@kernel
def _hit_worth(setup: Setup, mind: Mind, unit: Unit, whole: float, least: float) -> float:
    if unit.category == Category.INFANTRY:
        return whole / unit.squads if setup.rules.random_casualties else least
    if unit.category == Category.PACK or setup.kinds[unit.kind].ignores_d:
        return 0.0
    return whole if unit.disabled != Disabled.NO else min(1.0, stance_of(mind).disable) * whole


@kernel
def _backlash(setup: Setup, game: Game, mind: Mind, at: int) -> float:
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
def size_up(setup: Setup, game: Game, mind: Mind, counter: int, foe: Foe) -> None:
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
    load, cargo = unit.cargo, cargo + PASSENGER_WORTH * unit.laden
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
    odds = column(halves, foe.defense)
    hits = chance_of(odds, Result.DISABLED)
    if foe.company > 0:
        hits += foe.company * chance_of(column(halves // 2, foe.defense), Result.DESTROYED)
    return chance_of(odds, Result.DESTROYED) * foe.kill + hits * foe.hit
