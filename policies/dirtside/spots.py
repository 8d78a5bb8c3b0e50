"""The hexes that a unit can reach, and what the way to each costs it."""

from policies.dirtside.chances import harm_of
from policies.dirtside.notes import MAX_SPOTS, Notes, notes_of
from policies.dirtside.weights import weights_of
from policies.dirtside.worth import usual_part, worth_now
from simcore.compiled import kernel
from simcore.dirtside.rules.attacks import RAM_DIE, aim_sure, shift_for
from simcore.dirtside.rules.units import cover_of, inches_between, speed_of, unfired
from simcore.dirtside.state.codes import Category, Part, Verb
from simcore.dirtside.state.frame import Mind, Order
from simcore.dirtside.state.game import Game, Unit
from simcore.dirtside.state.setup import INCHES, Arm, Setup, Ways, land_of
from simcore.state.limits import NOWHERE
from simcore.state.setup import DIRECTIONS

BARRED = 1e9
_FLUSHING = 0.1  # of the infantry's worth


@kernel
def ways_of(setup: Setup, unit: Unit) -> Ways:
    return land_of(setup).ways[setup.kinds[unit.kind].mode]


@kernel
def _ram_toll(setup: Setup, game: Game, mind: Mind, unit: Unit, at: int) -> float:
    """The treads that entering an enemy's hex costs, less the harm that it does."""
    notes, enemy, toll = notes_of(mind.scratch), setup.sides[1 - mind.side], 0.0
    if unit.category != Category.OGRE:
        return BARRED
    for index in range(enemy.first_unit, enemy.end_unit):
        victim = game.units[index]
        if victim.hex != at:
            continue
        kind, part = setup.kinds[victim.kind], usual_part(victim)
        aim_sure(notes.attack, RAM_DIE, RAM_DIE, kind, part)
        is_infantry = victim.category == Category.INFANTRY
        harm = _FLUSHING * victim.dug_in if is_infantry else harm_of(notes.attack)
        toll -= weights_of(mind.weights).ram * harm * worth_now(game, notes, index, part)
        toll += kind.size * (not is_infantry)
    return toll


@kernel
def _add(setup: Setup, game: Game, notes: Notes, unit: Unit, at: int, hasty: bool) -> None:
    spots, k = notes.spots, notes.spots.count
    has_room = game.sides[unit.side].load[at] < setup.rules.stacking
    if k < MAX_SPOTS and has_room and notes.toll[at] < BARRED / 2:
        spots.hexes[k], spots.cover[k] = at, land_of(setup).cover[at]
        spots.hasty[k], spots.score[k] = hasty and unit.category != Category.OGRE, -notes.toll[at]
        spots.count, spots.radius = (
            k + 1,
            max(spots.radius, land_of(setup).board.distance[unit.hex][at]),
        )


@kernel
def _watcher(setup: Setup, game: Game, unit: Unit) -> int:
    """The hex of the nearest enemy Ogre that has a battery left to fire, or NOWHERE."""
    found, enemy = NOWHERE, setup.sides[1 - unit.side]
    for index in range(enemy.first_unit, enemy.end_unit):
        foe = game.units[index]
        if foe.alive and unfired(foe, Part.MAIN) + unfired(foe, Part.SECONDARY) > 0:
            if found == NOWHERE or is_within(
                setup, unit, foe, inches_between(setup, unit.hex, found)
            ):
                found = foe.hex
    return found


@kernel
def list_spots(setup: Setup, game: Game, mind: Mind, unit: Unit, pull: float) -> None:
    """`pull` is the worth of an inch. A step of more than a whole move pays for the rest."""
    notes, ways, speed = notes_of(mind.scratch), ways_of(setup, unit), speed_of(setup, unit)
    spots, board, foes = notes.spots, land_of(setup).board, game.sides[1 - mind.side].load
    toil, nearest, before = ways.toil[unit.hex], ways.nearest[unit.hex], ways.before[unit.hex]
    spots.hexes[0], spots.cover[0], spots.hasty[0] = unit.hex, cover_of(setup, unit), 0
    spots.count, spots.radius, spots.score[0], notes.toll[unit.hex] = 1, 0, 0.0, 0.0
    watcher, notes.is_seen[unit.hex] = _watcher(setup, game, unit), False
    views, is_watched = board.views[max(0, watcher)], watcher != NOWHERE
    for k in range(1, board.hexes):
        at = nearest[k]
        if toil[at] > speed:
            break
        notes.toll[at] = notes.toll[before[at]]
        notes.is_seen[at] = notes.is_seen[before[at]] | (is_watched & (views[at] != 0))
        if foes[at] > 0:
            notes.toll[at] += _ram_toll(setup, game, mind, unit, at)
        _add(setup, game, notes, unit, at, 2 * toil[at] > speed)
    for direction in range(DIRECTIONS if speed > 0 else 0):
        at = board.neighbour[unit.hex][direction]
        if ways.step[unit.hex][direction] != 0 and toil[at] > speed:
            notes.toll[at], notes.is_seen[at] = pull * (toil[at] - speed) * 0.99, False
            if foes[at] > 0:
                notes.toll[at] += _ram_toll(setup, game, mind, unit, at)
            _add(setup, game, notes, unit, at, True)


@kernel
def order_move(setup: Setup, unit: Unit, order: Order, end: int) -> None:
    """To a hex that `list_spots` gave, by the way that it weighed."""
    ways, steps, at = ways_of(setup, unit), 0, end
    before, is_one_step = ways.before[unit.hex], ways.toil[unit.hex][end] > speed_of(setup, unit)
    while at != unit.hex:
        at, steps = unit.hex if is_one_step else before[at], steps + 1
    order.verb, order.count, at = Verb.MOVE, steps, end
    for k in range(steps - 1, -1, -1):
        order.path[k], at = at, before[at]


@kernel
def band_of(arm: Arm, hexes: int) -> int:
    """From 0 for the nearest third of its range."""
    return 1 - shift_for(arm, INCHES * hexes, False)


@kernel
def may_meet(setup: Setup, unit: Unit, foe: Unit, hexes: int) -> bool:
    """Whether a hex within so many of a unit is in an enemy's sight."""
    return foe.hex != NOWHERE and land_of(setup).shadow[foe.hex][unit.hex] <= hexes


@kernel
def is_within(setup: Setup, unit: Unit, other: Unit, reach: int) -> bool:
    return other.hex != NOWHERE and inches_between(setup, unit.hex, other.hex) <= reach
