"""The hexes that a unit can reach, and what the way to each costs it."""

from policies.dirtside.state import MAX_SPOTS, Notes, notes_of
from policies.dirtside.values import expected_damage, usual_part, worth_now
from policies.dirtside.weights import weights_of
from simcore.constants.limits import NOWHERE
from simcore.core.board import DIRECTIONS
from simcore.dirtside.rules.attacks import RAM_DIE, aim_automatic_hit, shift_for
from simcore.dirtside.rules.ending import must_destroy
from simcore.dirtside.rules.units import cover_of, inches_between, speed_of, unfired
from simcore.dirtside.state.codes import Category, Part, Verb
from simcore.dirtside.state.frame import AgentState, Order
from simcore.dirtside.state.game import Game, Unit
from simcore.dirtside.state.setup import BOGS, INCHES, Arm, MoveTables, Setup, land_of
from simcore.jit import kernel


@kernel
def hidden_share(mind: AgentState, unit: Unit) -> float:
    """Of an enemy's fire, how much a hex out of its sight is taken to draw."""
    w = weights_of(mind.weights)
    return min(1.0, w.lurking if unit.category == Category.OGRE else w.hidden)


@kernel
def band_of(arm: Arm, hexes: int) -> int:
    """From 0 for the nearest third of its range."""
    return 1 - shift_for(arm, INCHES * hexes, False)


@kernel
def may_meet(setup: Setup, unit: Unit, foe: Unit, hexes: int) -> bool:
    """Whether a hex within so many of a unit is in an enemy's sight."""
    return foe.hex != NOWHERE and land_of(setup).dead_ground[foe.hex][unit.hex] <= hexes


@kernel
def is_within(setup: Setup, unit: Unit, other: Unit, reach: int) -> bool:
    return other.hex != NOWHERE and inches_between(setup, unit.hex, other.hex) <= reach


_BARRED = 1e30  # more than anything could make up for
_MOST_STOPS = MAX_SPOTS - DIRECTIONS
_FLUSHING = 0.1  # of the infantry's worth


@kernel
def ways_of(setup: Setup, unit: Unit) -> MoveTables:
    return land_of(setup).move_tables[setup.kinds[unit.kind].mode]


@kernel
def _ram_toll(setup: Setup, game: Game, mind: AgentState, unit: Unit, at: int) -> float:
    """The treads that entering an enemy's hex costs, less the harm that it does."""
    notes, enemy, toll = notes_of(mind.scratch), setup.sides[1 - mind.side], 0.0
    if unit.category != Category.OGRE:
        return _BARRED
    is_unarmed = (
        unit.left[Part.MAIN] + unit.left[Part.SECONDARY] + unit.left[Part.ANTIPERSONNEL] == 0
    )
    for index in range(enemy.first_unit, enemy.end_unit):
        victim = game.units[index]
        if victim.hex != at:
            continue
        kind, part = setup.kinds[victim.kind], usual_part(victim)
        aim_automatic_hit(notes.attack, RAM_DIE, RAM_DIE, kind, part)
        is_infantry = victim.category == Category.INFANTRY
        harm = _FLUSHING * victim.dug_in if is_infantry else expected_damage(notes.attack)
        is_only_way = is_unarmed and must_destroy(setup, mind.side, index)
        keenness = 1.0 if is_only_way else weights_of(mind.weights).ram
        toll -= keenness * harm * worth_now(game, notes, index, part)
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
def _list_reach(setup: Setup, game: Game, notes: Notes, unit: Unit) -> None:
    """The hexes within its move.

    Beyond half a move, any unit but an Ogre tries every other one: it is quicker, and loses little.
    """
    land, speed, friends = land_of(setup), speed_of(setup, unit), game.sides[unit.side].load
    spots, stops = notes.spots, ways_of(setup, unit).destinations[unit.hex]
    half = speed if unit.category == Category.OGRE else speed // 2
    k, count, room, end = 1, 1, setup.rules.stacking, min(land.board.hexes, _MOST_STOPS)
    while k < end and stops[k].cost <= half:
        spots.hexes[count], spots.hasty[count] = stops[k].hex, False
        k, count = k + 1, count + (friends[stops[k].hex] < room)
    k += game.turn & 1
    while k < end and stops[k].cost <= speed:
        spots.hexes[count], spots.hasty[count] = stops[k].hex, True
        k, count = k + 2, count + (friends[stops[k].hex] < room)
    spots.count = count
    for k in range(1, count):
        spots.cover[k], spots.score[k], spots.is_seen[k] = land.cover[spots.hexes[k]], 0.0, False


@kernel
def _follow_ways(setup: Setup, game: Game, mind: AgentState, unit: Unit, watcher: int) -> None:
    """The way of least toil to each spot may run into an enemy, or through a watcher's sight."""
    notes, board, speed = notes_of(mind.scratch), land_of(setup).board, speed_of(setup, unit)
    spots, stops, foes = (
        notes.spots,
        ways_of(setup, unit).destinations[unit.hex],
        game.sides[1 - mind.side].load,
    )
    views, is_watched = board.views[max(0, watcher)], watcher != NOWHERE
    notes.toll[unit.hex], notes.is_seen[unit.hex] = 0.0, False
    for k in range(1, min(board.hexes, _MOST_STOPS)):
        at, before = stops[k].hex, stops[k].before
        if stops[k].cost > speed:
            break
        toll = _ram_toll(setup, game, mind, unit, at) if foes[at] else 0.0
        notes.toll[at] = notes.toll[before] + toll
        notes.is_seen[at] = notes.is_seen[before] | (is_watched & (views[at] != 0))
    for k in range(1, spots.count):
        spots.score[k], spots.is_seen[k] = (
            -notes.toll[spots.hexes[k]],
            notes.is_seen[spots.hexes[k]],
        )


@kernel
def _could_touch(setup: Setup, game: Game, unit: Unit) -> bool:
    enemy, ways, speed = setup.sides[1 - unit.side], ways_of(setup, unit), speed_of(setup, unit)
    for index in range(enemy.first_unit, enemy.end_unit):
        foe = game.units[index]
        if is_within(setup, unit, foe, INCHES * speed) and ways.cost_to[foe.hex][unit.hex] <= speed:
            return True
    return False


@kernel
def _list_long_steps(setup: Setup, game: Game, mind: AgentState, unit: Unit, pull: float) -> None:
    """A step of more than a whole move pays for the rest, at `pull` an inch."""
    notes, land, speed = notes_of(mind.scratch), land_of(setup), speed_of(setup, unit)
    spots, ways = notes.spots, ways_of(setup, unit)
    for direction in range(DIRECTIONS if speed > 0 else 0):
        at, step = land.board.neighbour[unit.hex][direction], ways.step[unit.hex][direction]
        if step <= min(speed, BOGS - 1) or ways.cost_to[at][unit.hex] <= speed:
            continue
        toll, k = 0.99 * pull * (ways.cost_to[at][unit.hex] - speed), spots.count
        if game.sides[1 - mind.side].load[at] > 0:
            toll += _ram_toll(setup, game, mind, unit, at)
        spots.hexes[k], spots.cover[k], spots.score[k] = at, land.cover[at], -toll
        spots.hasty[k], spots.is_seen[k] = unit.category != Category.OGRE, False
        spots.count += game.sides[mind.side].load[at] < setup.rules.stacking


@kernel
def list_spots(setup: Setup, game: Game, mind: AgentState, unit: Unit, pull: float) -> None:
    notes, distance = notes_of(mind.scratch), land_of(setup).board.distance[unit.hex]
    spots, radius = notes.spots, 0
    spots.hexes[0], spots.cover[0], spots.hasty[0] = unit.hex, cover_of(setup, unit), 0
    spots.score[0], spots.is_seen[0] = 0.0, False
    _list_reach(setup, game, notes, unit)
    watcher = _watcher(setup, game, unit) if hidden_share(mind, unit) < 1 else NOWHERE
    if watcher != NOWHERE or _could_touch(setup, game, unit):
        _follow_ways(setup, game, mind, unit, watcher)
    _list_long_steps(setup, game, mind, unit, pull)
    for k in range(spots.count):
        radius = max(radius, distance[spots.hexes[k]])
    spots.radius = radius


@kernel
def order_move(setup: Setup, unit: Unit, order: Order, end: int) -> None:
    """To a hex that `list_spots` gave, by the way that it weighed."""
    stops, speed, last = ways_of(setup, unit).destinations[unit.hex], speed_of(setup, unit), 0
    while stops[last].hex != end and stops[last].cost <= speed:
        last += 1
    order.verb, order.count, order.path[0] = Verb.MOVE, 1, end
    at = stops[last].before if stops[last].cost <= speed else unit.hex
    for k in range(last - 1, 0, -1):  # each hex comes after the one before it on the way
        if stops[k].hex == at:
            order.path[order.count], at = at, stops[k].before
            order.count += 1
    for k in range(order.count // 2):
        other = order.count - 1 - k
        order.path[k], order.path[other] = order.path[other], order.path[k]
