"""What units, missiles and hits are worth to the player."""

from policies.shared.objective import Posture, find_objective, has_goal
from policies.tactical.notes import Foe, notes_of, stance_of
from policies.tactical.weights import weights_of
from simcore.compiled import kernel
from simcore.rules.groups import in_play
from simcore.rules.odds import column, result_of, shelling_damage
from simcore.state.codes import Aim, Category, Disabled, Result
from simcore.state.frame import Mind
from simcore.state.game import Game, Unit
from simcore.state.limits import NOBODY
from simcore.state.setup import Kind, Setup

_LEAST_WORTH = 0.25
_INFANTRY_BONUS = 2.4  # for its cover and its overruns; it brings a rifle squad to 2
_URGENT_HEXES = 12


@kernel
def _fighting_worth(kind: Kind) -> float:
    """Henry Cobb's formula for vehicles, at one speed factor for all. A price plays no part."""
    offence = kind.attack * (kind.range + 1.15 * kind.move)
    defence = 2 * kind.defense * (kind.range + 1.15 * kind.second_move)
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
    notes.missile_worth = stance_of(mind).own_missile
    objective = notes.objective
    if objective.posture == Posture.ASSAULT and game.units[objective.unit].stock > 0:
        points = shelling_damage(setup, game, notes.missile_attack, objective.hex)
        needed = game.units[objective.unit].stock / points
        supply = loaded + weights.pack * min(reloads, 2 * notes.launchers)
        notes.missile_worth *= min(1.0, weights.reserve * needed / max(supply, 1.0))


@kernel
def appraise(setup: Setup, game: Game, mind: Mind) -> None:
    """Fix the objective and the prices for this step. A side out to kill goes by listed VP."""
    notes, by_vp = notes_of(mind), False
    find_objective(setup, game, mind.side, notes.objective)
    for side in range(setup.side_count):
        by_vp |= has_goal(setup, mind.side, Aim.KILL, side)
    for k in range(setup.kind_count):
        kind = setup.kinds[k]
        notes.worth[k] = max(_LEAST_WORTH, kind.vp if by_vp else _fighting_worth(kind))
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
    if unit.category == Category.PACK:
        worth = weights_of(mind.weights).pack * missile * min(unit.stock, 2) + _LEAST_WORTH
    if setup.pieces[index].hex >= 0:
        worth += _prize(setup, mind, index)
    if notes.objective.posture == Posture.GUARD:
        nearness = 1 - setup.board.distance[notes.objective.hex][unit.hex] / _URGENT_HEXES
        worth *= 1 + weights_of(mind.weights).urgency * max(0.0, nearness)
    return worth


@kernel
def worth_per_point(setup: Setup, game: Game, mind: Mind, building: int) -> float:
    return enemy_worth(setup, game, mind, building) / setup.pieces[building].stock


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
    foe.unit, foe.hex, foe.fresh = counter, unit.hex, 1.0
    foe.is_building = unit.category == Category.BUILDING
    if foe.is_building:
        foe.kill, foe.hit = worth_per_point(setup, game, mind, counter), 0.0
        return
    whole, least, squad = 0.0, 1e9, counter
    while squad != NOBODY:
        worth = enemy_worth(setup, game, mind, squad)
        whole, least = whole + worth, min(least, worth)
        squad = game.units[squad].next_squad
    cargo = 0.0 if unit.pack == NOBODY else enemy_worth(setup, game, mind, unit.pack)
    foe.kill, foe.hit = whole + cargo, _hit_worth(setup, mind, unit, whole, least) + cargo / 2


@kernel
def chance_of(odds: int, result: int) -> float:
    faces = 0
    for die in range(1, 7):
        faces += result_of(odds, die) == result
    return faces / 6


@kernel
def expected_gain(foe: Foe, halves: int) -> float:
    """From one attack on anything but a building."""
    odds = column(halves, foe.defense)
    return chance_of(odds, Result.DESTROYED) * foe.kill + chance_of(odds, Result.DISABLED) * foe.hit
