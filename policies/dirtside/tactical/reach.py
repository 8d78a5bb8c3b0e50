"""The hexes that a unit can reach, and what the way to each costs it."""

from policies.dirtside.tactical.state import MAX_MOVES, Scratch, scratch_of, weights_of
from policies.dirtside.tactical.values import usual_part, worth_now
from simcore.constants.limits import NOWHERE
from simcore.core.board import DIRECTIONS
from simcore.dirtside.rules.attacks import (
    RAM_DIE,
    aim_automatic_hit,
    cover_of,
    inches_between,
    shift_for,
    speed_of,
    unfired,
)
from simcore.dirtside.rules.ending import must_destroy
from simcore.dirtside.rules.odds import expected_damage
from simcore.dirtside.state.codes import Category, Part, Verb
from simcore.dirtside.state.setup import BOGS, INCHES, Arm, MoveTables, Setup, land_of
from simcore.dirtside.state.sim_state import AgentState, Game, Order, Unit
from simcore.jit import kernel

_BARRED = 1e30  # more than anything could make up for
_MOST_STOPS = MAX_MOVES - DIRECTIONS
_DISLODGING = 0.1  # the share of dug-in infantry's worth that a ram gains


@kernel
def hidden_share(mind: AgentState, unit: Unit) -> float:
    """The share of an enemy's fire that a hex out of its sight is taken to draw."""
    w = weights_of(mind)
    return min(1.0, w.lurking if unit.category == Category.OGRE else w.hidden)


@kernel
def range_band(arm: Arm, hexes: int) -> int:
    """The third of a weapon's range in which a distance lies, from 0 for the nearest."""
    return 1 - shift_for(arm, INCHES * hexes, False)


@kernel
def is_near_sight(setup: Setup, unit: Unit, foe: Unit, hexes: int) -> bool:
    """Whether a hex within so many of a unit is in an enemy's sight."""
    return foe.hex != NOWHERE and land_of(setup).dead_ground[foe.hex][unit.hex] <= hexes


@kernel
def is_within(setup: Setup, unit: Unit, other: Unit, reach: int) -> bool:
    """Whether another unit is on the table, and within so many inches."""
    return other.hex != NOWHERE and inches_between(setup, unit.hex, other.hex) <= reach


@kernel
def move_tables_of(setup: Setup, unit: Unit) -> MoveTables:
    """The tables of movement for a unit's mode."""
    return land_of(setup).move_tables[setup.kinds[unit.kind].mode]


@kernel
def _ram_cost(setup: Setup, game: Game, mind: AgentState, unit: Unit, at: int) -> float:
    """The treads that entering an enemy's hex costs, less the damage that it does."""
    if unit.category != Category.OGRE:
        return _BARRED
    scratch, enemy = scratch_of(mind.scratch), setup.sides[1 - mind.side]
    guns = unit.left[Part.MAIN] + unit.left[Part.SECONDARY] + unit.left[Part.ANTIPERSONNEL]
    cost = 0.0
    for index in range(enemy.first_unit, enemy.end_unit):
        victim = game.units[index]
        if victim.hex != at:
            continue
        kind, part = setup.kinds[victim.kind], usual_part(victim)
        if victim.category == Category.INFANTRY:
            damage = _DISLODGING if victim.dug_in else 0.0
            treads_lost = 0
        else:
            aim_automatic_hit(scratch.attack, RAM_DIE, RAM_DIE, kind, part)
            damage = expected_damage(scratch.attack)
            treads_lost = kind.size
        is_only_way = guns == 0 and must_destroy(setup, mind.side, index)
        weight = 1.0 if is_only_way else weights_of(mind).ram
        cost -= weight * damage * worth_now(game, scratch, index, part)
        cost += treads_lost
    return cost


@kernel
def _nearest_armed_ogre(setup: Setup, game: Game, unit: Unit) -> int:
    """The hex of the nearest enemy Ogre that has a battery left to fire, or NOWHERE."""
    enemy = setup.sides[1 - unit.side]
    at = NOWHERE
    for index in range(enemy.first_unit, enemy.end_unit):
        foe = game.units[index]
        if foe.alive and unfired(foe, Part.MAIN) + unfired(foe, Part.SECONDARY) > 0:
            if at == NOWHERE or is_within(setup, unit, foe, inches_between(setup, unit.hex, at)):
                at = foe.hex
    return at


@kernel
def _list_reach(setup: Setup, game: Game, scratch: Scratch, unit: Unit) -> None:
    """List the hexes within a unit's move that have room for it.

    Beyond half a move, any unit but an Ogre tries every other one: it is quicker, and loses little.
    """
    land, moves = land_of(setup), scratch.moves
    stops = move_tables_of(setup, unit).destinations[unit.hex]
    friends, room = game.sides[unit.side].load, setup.rules.stacking
    speed = speed_of(setup, unit)
    half = speed if unit.category == Category.OGRE else speed // 2
    end = min(land.board.hexes, _MOST_STOPS)
    # Every hex is written, and one with no room is then written over.
    count = 1
    k = 1
    while k < end and stops[k].cost <= half:
        moves.hexes[count] = stops[k].hex
        moves.hasty[count] = False
        count += friends[stops[k].hex] < room
        k += 1
    k += game.turn & 1
    while k < end and stops[k].cost <= speed:
        moves.hexes[count] = stops[k].hex
        moves.hasty[count] = True
        count += friends[stops[k].hex] < room
        k += 2
    moves.count = count
    for k in range(1, count):
        moves.cover[k] = land.cover[moves.hexes[k]]
        moves.score[k] = 0.0
        moves.is_seen[k] = False


@kernel
def _follow_paths(setup: Setup, game: Game, mind: AgentState, unit: Unit, watcher: int) -> None:
    """Note for each move the rams on its cheapest path, and whether the watcher sees that path."""
    scratch, board = scratch_of(mind.scratch), land_of(setup).board
    moves, foes = scratch.moves, game.sides[1 - mind.side].load
    stops = move_tables_of(setup, unit).destinations[unit.hex]
    speed = speed_of(setup, unit)
    is_watched = watcher != NOWHERE
    views = board.views[max(0, watcher)]
    scratch.path_cost[unit.hex] = 0.0
    scratch.is_seen[unit.hex] = False
    for k in range(1, min(board.hexes, _MOST_STOPS)):
        at, before = stops[k].hex, stops[k].before
        if stops[k].cost > speed:
            break
        cost = _ram_cost(setup, game, mind, unit, at) if foes[at] else 0.0
        scratch.path_cost[at] = scratch.path_cost[before] + cost
        scratch.is_seen[at] = scratch.is_seen[before] | (is_watched & (views[at] != 0))
    for k in range(1, moves.count):
        moves.score[k] = -scratch.path_cost[moves.hexes[k]]
        moves.is_seen[k] = scratch.is_seen[moves.hexes[k]]


@kernel
def _can_reach_enemy(setup: Setup, game: Game, unit: Unit) -> bool:
    enemy, cost_to = setup.sides[1 - unit.side], move_tables_of(setup, unit).cost_to
    speed = speed_of(setup, unit)
    for index in range(enemy.first_unit, enemy.end_unit):
        foe = game.units[index]
        if is_within(setup, unit, foe, INCHES * speed) and cost_to[foe.hex][unit.hex] <= speed:
            return True
    return False


@kernel
def _list_long_steps(setup: Setup, game: Game, mind: AgentState, unit: Unit, pull: float) -> None:
    """List each single step that takes more than a whole move. The rest costs `pull` an inch."""
    speed = speed_of(setup, unit)
    if speed <= 0:
        return
    land, tables = land_of(setup), move_tables_of(setup, unit)
    moves = scratch_of(mind.scratch).moves
    for direction in range(DIRECTIONS):
        at = land.board.neighbour[unit.hex][direction]
        step = tables.step[unit.hex][direction]
        if step <= min(speed, BOGS - 1) or tables.cost_to[at][unit.hex] <= speed:
            continue
        if game.sides[mind.side].load[at] >= setup.rules.stacking:
            continue
        cost = 0.99 * pull * (tables.cost_to[at][unit.hex] - speed)
        if game.sides[1 - mind.side].load[at] > 0:
            cost += _ram_cost(setup, game, mind, unit, at)
        k = moves.count
        moves.hexes[k] = at
        moves.cover[k] = land.cover[at]
        moves.score[k] = -cost
        moves.hasty[k] = unit.category != Category.OGRE
        moves.is_seen[k] = False
        moves.count += 1


@kernel
def list_moves(setup: Setup, game: Game, mind: AgentState, unit: Unit, pull: float) -> None:
    """Fill the scratch's `moves` for a unit, each scored by what the way there costs."""
    scratch, distance = scratch_of(mind.scratch), land_of(setup).board.distance[unit.hex]
    moves = scratch.moves
    moves.hexes[0] = unit.hex
    moves.cover[0] = cover_of(setup, unit)
    moves.hasty[0] = 0
    moves.score[0] = 0.0
    moves.is_seen[0] = False
    _list_reach(setup, game, scratch, unit)
    watcher = _nearest_armed_ogre(setup, game, unit) if hidden_share(mind, unit) < 1 else NOWHERE
    if watcher != NOWHERE or _can_reach_enemy(setup, game, unit):
        _follow_paths(setup, game, mind, unit, watcher)
    _list_long_steps(setup, game, mind, unit, pull)
    radius = 0
    for k in range(moves.count):
        radius = max(radius, distance[moves.hexes[k]])
    moves.radius = radius


@kernel
def order_move(setup: Setup, unit: Unit, order: Order, end: int) -> None:
    """Write the move to a hex that `list_moves` gave, by the path that it weighed."""
    stops = move_tables_of(setup, unit).destinations[unit.hex]
    speed = speed_of(setup, unit)
    last = 0
    while stops[last].hex != end and stops[last].cost <= speed:
        last += 1
    order.verb = Verb.MOVE
    # The path is written from its end, and then reversed.
    order.path[0] = end
    order.count = 1
    at = stops[last].before if stops[last].cost <= speed else unit.hex
    for k in range(last - 1, 0, -1):  # Each hex is listed after the one before it on its path.
        if stops[k].hex == at:
            order.path[order.count] = at
            at = stops[k].before
            order.count += 1
    for k in range(order.count // 2):
        other = order.count - 1 - k
        order.path[k], order.path[other] = order.path[other], order.path[k]
