"""The hexes that a unit can reach, and what the way to each costs it."""

from policies.dirtside.chances import harm_of
from policies.dirtside.notes import MAX_SPOTS, notes_of
from policies.dirtside.weights import weights_of
from policies.dirtside.worth import usual_part, worth_now
from simcore.compiled import kernel
from simcore.dirtside.rules.attacks import RAM_DIE, aim_sure, shift_for
from simcore.dirtside.rules.units import cover_of, inches_between, speed_of, unfired
from simcore.dirtside.state.codes import Category, Part, Verb
from simcore.dirtside.state.frame import Mind, Order
from simcore.dirtside.state.game import Game, Unit
from simcore.dirtside.state.setup import BOGS, INCHES, Arm, Setup, Ways, land_of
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
def _list_reach(setup: Setup, game: Game, mind: Mind, unit: Unit) -> None:
    """The hexes within its move, by the way of least toil.

    Of those beyond half a move it takes every other one, which is much quicker and loses little.
    """
    notes, land, speed = notes_of(mind.scratch), land_of(setup), speed_of(setup, unit)
    spots, stops, watcher = (
        notes.spots,
        ways_of(setup, unit).stops[unit.hex],
        _watcher(setup, game, unit),
    )
    friends, foes = game.sides[mind.side].load, game.sides[1 - mind.side].load
    views, is_watched = land.board.views[max(0, watcher)], watcher != NOWHERE
    half = speed if unit.category == Category.OGRE else speed // 2
    count, room = 1, setup.rules.stacking
    for k in range(1, min(land.board.hexes, MAX_SPOTS - DIRECTIONS)):
        at, before = stops[k].hex, stops[k].before
        if stops[k].toil > speed:
            break
        toll = notes.toll[before] + (_ram_toll(setup, game, mind, unit, at) if foes[at] else 0.0)
        notes.toll[at] = toll
        notes.is_seen[at] = notes.is_seen[before] | (is_watched & (views[at] != 0))
        spots.hexes[count], spots.cover[count] = at, land.cover[at]
        spots.hasty[count], spots.score[count] = stops[k].toil > half, -toll
        is_taken = (stops[k].toil <= half) | ((k + game.turn) & 1)
        count += (friends[at] < room) & (toll < BARRED / 2) & is_taken
    spots.count = count


@kernel
def _list_long_steps(setup: Setup, game: Game, mind: Mind, unit: Unit, pull: float) -> None:
    """A step of more than a whole move pays for the rest, at `pull` an inch."""
    notes, land, speed = notes_of(mind.scratch), land_of(setup), speed_of(setup, unit)
    spots, ways = notes.spots, ways_of(setup, unit)
    for direction in range(DIRECTIONS if speed > 0 else 0):
        at, step = land.board.neighbour[unit.hex][direction], ways.step[unit.hex][direction]
        if step <= min(speed, BOGS - 1) or ways.toward[at][unit.hex] <= speed:
            continue
        toll, k = 0.99 * pull * (ways.toward[at][unit.hex] - speed), spots.count
        if game.sides[1 - mind.side].load[at] > 0:
            toll += _ram_toll(setup, game, mind, unit, at)
        spots.hexes[k], spots.cover[k], spots.score[k] = at, land.cover[at], -toll
        spots.hasty[k], notes.is_seen[at] = unit.category != Category.OGRE, False
        spots.count += game.sides[mind.side].load[at] < setup.rules.stacking and toll < BARRED / 2


@kernel
def list_spots(setup: Setup, game: Game, mind: Mind, unit: Unit, pull: float) -> None:
    notes, distance = notes_of(mind.scratch), land_of(setup).board.distance[unit.hex]
    spots, radius = notes.spots, 0
    spots.hexes[0], spots.cover[0], spots.hasty[0] = unit.hex, cover_of(setup, unit), 0
    spots.score[0], notes.toll[unit.hex], notes.is_seen[unit.hex] = 0.0, 0.0, False
    _list_reach(setup, game, mind, unit)
    _list_long_steps(setup, game, mind, unit, pull)
    for k in range(spots.count):
        radius = max(radius, distance[spots.hexes[k]])
    spots.radius = radius


@kernel
def order_move(setup: Setup, unit: Unit, order: Order, end: int) -> None:
    """To a hex that `list_spots` gave, by the way that it weighed."""
    ways, steps, at = ways_of(setup, unit), 0, end
    before, is_one_step = ways.before[unit.hex], ways.toward[end][unit.hex] > speed_of(setup, unit)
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
