"""What units, missiles and hits are worth to the player."""

import inspect

import numpy as np

from policies.shared.intent import intent_of
from policies.shared.objective import Posture, find_objective, has_goal
from policies.tactical.notes import LEAST_WORTH, Foe, dial, notes_of, stance_of
from policies.tactical.parts import best_yield, ogre_worth
from policies.tactical.weights import AMBUSH, weights_of
from simcore.compiled import kernel
from simcore.rules.defense import defense_of
from simcore.rules.groups import in_play, may_be_fighter
from simcore.rules.odds import column, result_of
from simcore.rules.stacks import is_enemy
from simcore.rules.water import is_submerged
from simcore.rules.weapons import shelling_damage
from simcore.state.codes import Aim, Category, Column, Disabled, Result
from simcore.state.frame import Mind
from simcore.state.game import Game, Unit
from simcore.state.limits import NOBODY
from simcore.state.setup import Kind, Setup

_INFANTRY_BONUS = 2.4  # for its cover and its overruns; it brings a rifle squad to 2
_URGENT_HEXES = 12
MEAN_DIE = 3.5
_RESULTS = [[inspect.unwrap(result_of)(odds, die) for die in range(1, 7)] for odds in Column]
_CHANCES = np.array([[faces.count(result) / 6 for result in Result] for faces in _RESULTS])
_CRUISE_MISSILE = 72  # in the terms of the formula; it comes to 12


@kernel
def _fighting_worth(kind: Kind) -> float:
    """Henry Cobb's formula for vehicles, at one speed factor for all. A price plays no part."""
    offence = kind.attack * (kind.range + 1.15 * kind.move)
    defence = 2 * kind.defense * (kind.range + 1.15 * kind.second_move)
    offence += _CRUISE_MISSILE * (kind.becomes != NOBODY)
    return (offence + defence) / 6 * (_INFANTRY_BONUS if kind.category == Category.INFANTRY else 1)


@kernel
def _price_missiles(setup: Setup, game: Game, mind: Mind) -> None:
    """In an assault a missile is dear until there are enough to level the objective."""
    notes, weights, side = notes_of(mind), weights_of(mind.weights), setup.sides[mind.side]
    loaded, reloads = 0, 0
    notes.launchers = notes.packs = notes.missile_range = 0
    notes.missile_attack = 1
    for index in range(side.first_unit, side.end_unit):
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
def _faces_ogres(setup: Setup, game: Game, mind: Mind) -> bool:
    """Whether most of the enemy's strength, treads included, is in Ogres. Notes `foot_share`."""
    balance, foot, own = 0, 0, 0
    for index in range(setup.unit_count):
        unit = game.units[index]
        attack = setup.kinds[unit.kind].attack * (in_play(unit) and may_be_fighter(unit))
        if unit.side == mind.side:
            foot, own = foot + attack * (unit.category == Category.INFANTRY), own + attack
        elif in_play(unit) and is_enemy(setup, mind.side, unit.side):
            balance += attack + unit.stock if unit.category == Category.OGRE else -attack
    notes_of(mind).foot_share = foot / max(1, own)
    return balance > 0


@kernel
def take_stance(setup: Setup, game: Game, mind: Mind) -> None:
    notes = notes_of(mind)
    find_objective(setup, game, mind.side, notes.objective)
    notes.stance = notes.objective.posture
    waits = notes.stance == Posture.GUARD or notes.stance == Posture.HUNT
    if setup.rules.has_batteries and _faces_ogres(setup, game, mind) and waits:
        notes.stance = AMBUSH


@kernel
def appraise(setup: Setup, game: Game, mind: Mind) -> None:
    """Fix the objective and the prices for this step. A side out to kill goes by listed VP."""
    notes = notes_of(mind)
    take_stance(setup, game, mind)
    notes.by_vp = False
    for side in range(setup.side_count):
        notes.by_vp |= has_goal(setup, mind.side, Aim.KILL, side)
    notes.squad_range = 0
    for k in range(setup.kind_count):
        kind = setup.kinds[k]
        if kind.category == Category.INFANTRY:
            notes.squad_range = max(notes.squad_range, kind.range, kind.missile_range)
        listed = notes.by_vp and kind.category != Category.MARKER
        notes.worth[k] = max(LEAST_WORTH, kind.vp if listed else _fighting_worth(kind))
    _price_missiles(setup, game, mind)


@kernel
def _prize(setup: Setup, mind: Mind, index: int) -> float:
    """The extra worth of a unit that the side is to destroy."""
    wanted = has_goal(setup, mind.side, Aim.DESTROY, index)
    return 10 * weights_of(mind.weights).damage if wanted else 0.0


@kernel
def enemy_worth(setup: Setup, game: Game, mind: Mind, index: int) -> float:
    """One enemy unit. It counts for more as it nears what the side guards."""
    notes, unit, missile = notes_of(mind), game.units[index], stance_of(mind).enemy_missile
    worth = notes.worth[unit.kind] + missile * unit.loaded
    if unit.category == Category.OGRE:
        worth = ogre_worth(setup, mind, unit)
    elif unit.category == Category.PACK:
        worth = weights_of(mind.weights).pack * missile * min(unit.stock, 2) + LEAST_WORTH
    if setup.pieces[index].named:
        worth += _prize(setup, mind, index)
    if notes.objective.posture == Posture.GUARD:
        nearness = 1 - setup.board.distance[notes.objective.hex][unit.hex] / _URGENT_HEXES
        worth *= 1 + weights_of(mind.weights).urgency * max(0.0, nearness)
    return worth


@kernel
def worth_per_point(setup: Setup, game: Game, mind: Mind, building: int) -> float:
    return enemy_worth(setup, game, mind, building) / setup.pieces[building].stock


@kernel
def _worth_of_fire(setup: Setup, game: Game, mind: Mind, target: int) -> float:
    if game.units[target].category == Category.BUILDING:
        return worth_per_point(setup, game, mind, target)
    return best_yield(setup, game, mind, target)


@kernel
def own_worth(setup: Setup, game: Game, mind: Mind, index: int) -> float:
    """One of the side's own units. What it guards is as dear to it as a prize."""
    notes, unit = notes_of(mind), game.units[index]
    if unit.category == Category.OGRE:
        return ogre_worth(setup, mind, unit)
    guarded = setup.pieces[index].named and has_goal(setup, mind.side, Aim.GUARD, index)
    prize = 10 * weights_of(mind.weights).damage if guarded else 0.0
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
    if unit.category == Category.PACK:
        return 0.0
    return whole if unit.disabled != Disabled.NO else stance_of(mind).disable * whole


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
    load = unit.cargo
    while load != NOBODY:
        cargo, load = cargo + enemy_worth(setup, game, mind, load), game.units[load].next_cargo
    foe.kill, foe.hit = whole + cargo, _hit_worth(setup, mind, unit, whole, least) + cargo / 2


@kernel
def chance_of(odds: int, result: int) -> float:
    return float(_CHANCES[odds, result])


@kernel
def expected_gain(foe: Foe, halves: int) -> float:
    """From one attack on anything but a building or an Ogre."""
    odds = column(halves, foe.defense)
    return chance_of(odds, Result.DESTROYED) * foe.kill + chance_of(odds, Result.DISABLED) * foe.hit
