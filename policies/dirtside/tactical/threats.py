"""Marks each move down for the fire that it draws, the markers near it and the crowd."""

from policies.dirtside.tactical.area_fire import strike_damage_at
from policies.dirtside.tactical.reach import (
    hidden_share,
    is_near_sight,
    is_within,
    move_tables_of,
    range_band,
)
from policies.dirtside.tactical.state import (
    COVERS,
    DAMAGE_TABLES,
    DamageTable,
    Scratch,
    scratch_of,
    weights_of,
)
from policies.dirtside.tactical.values import usual_part, worth_now
from simcore.constants.limits import MAX_HEXES, MAX_KINDS, NOWHERE
from simcore.core.board import DIRECTIONS
from simcore.core.encode import FARTHEST
from simcore.dirtside.rules.attacks import aim_direct, speed_of
from simcore.dirtside.rules.odds import expected_damage
from simcore.dirtside.state.codes import GUNS, Category, Part
from simcore.dirtside.state.setup import INCHES, Setup, land_of
from simcore.dirtside.state.sim_state import AgentState, Game, Unit
from simcore.jit import kernel


@kernel
def _can_engage(setup: Setup, unit: Unit, foe: Unit) -> bool:
    """Whether a unit has a shot from where it stands, or could still move to one in this turn."""
    reach, board = setup.kinds[unit.kind].arms[Part.GUN].range, land_of(setup).board
    speed = 0 if unit.activated else speed_of(setup, unit)
    if reach == 0 or not is_within(setup, foe, unit, reach + INCHES * speed):
        return False
    tables = move_tables_of(setup, unit)
    views, distance = board.views[foe.hex], board.distance[foe.hex]
    for k in range(board.hexes):
        stop = tables.destinations[unit.hex][k]
        if stop.cost > speed:
            break
        if views[stop.hex] and INCHES * distance[stop.hex] <= reach:
            return True
    return False


@kernel
def _count_attackers(setup: Setup, game: Game, scratch: Scratch, index: int) -> int:
    """The friends among whom an enemy Ogre must share its fire, so that they attack together.

    They are counted once in a turn, and again when it has moved.
    """
    foe, own = game.units[index], setup.sides[1 - game.units[index].side]
    if foe.category != Category.OGRE:
        return 1
    key = game.turn * MAX_HEXES + foe.hex
    if scratch.attackers_key[index] != key:
        scratch.attackers_key[index] = key
        scratch.attackers[index] = 0
        for friend in range(own.first_unit, own.end_unit):
            if _can_engage(setup, game.units[friend], foe):
                scratch.attackers[index] += 1
    return max(1, scratch.attackers[index])


@kernel
def _fill_damage_table(
    setup: Setup, scratch: Scratch, table: DamageTable, unit: Unit, foe: Unit
) -> None:
    kind, part = setup.kinds[unit.kind], usual_part(unit)
    for cell in range((FARTHEST + 1) * COVERS):
        table.damage[cell] = 0.0
    for gun in range(GUNS):
        if foe.left[gun] == 0:
            continue
        arm = setup.kinds[foe.kind].arms[gun]
        band = -1
        for hexes in range(arm.range // INCHES + 1):
            if range_band(arm, hexes) != band:
                band = range_band(arm, hexes)
                for cover in range(COVERS):
                    aim_direct(scratch.attack, arm, 1 - band, kind, part, cover)
                    scratch.row[cover] = foe.left[gun] * expected_damage(scratch.attack)
            for cover in range(COVERS):
                table.damage[hexes * COVERS + cover] += scratch.row[cover]


@kernel
def _damage_table(setup: Setup, scratch: Scratch, unit: Unit, foe: Unit) -> DamageTable:
    """The damage that an enemy does to a unit. It is cached until the enemy loses a gun."""
    pair = unit.kind * MAX_KINDS + foe.kind
    key = pair
    for gun in range(GUNS):
        key = key << 8 | foe.left[gun]
    key = key << 8 | usual_part(unit)
    table = scratch.damage_tables[pair % DAMAGE_TABLES]
    if table.key != key:
        table.key = key
        _fill_damage_table(setup, scratch, table, unit, foe)
    return table


@kernel
def _subtract_threat_of(setup: Setup, game: Game, mind: AgentState, index: int, other: int) -> None:
    """Mark each of a unit's moves down for the fire of one enemy."""
    scratch, w, board = scratch_of(mind.scratch), weights_of(mind), land_of(setup).board
    moves, unit, foe = scratch.moves, game.units[index], game.units[other]
    caution = w.wariness if unit.category == Category.OGRE else w.caution
    caution /= _count_attackers(setup, game, scratch, other)
    caution *= worth_now(game, scratch, index, usual_part(unit))
    damage = _damage_table(setup, scratch, unit, foe).damage
    distance, views = board.distance[foe.hex], board.views[foe.hex]
    hidden = hidden_share(mind, unit)
    crossing = (1 - hidden) * min(1.0, w.crossing)
    for k in range(moves.count):
        at = moves.hexes[k]
        share = max(float(views[at]), hidden + crossing * moves.is_seen[k])
        moves.score[k] -= caution * share * damage[distance[at] * COVERS + moves.cover[k]]


@kernel
def subtract_fire_threat(setup: Setup, game: Game, mind: AgentState, index: int) -> None:
    """Mark a unit's moves down for each armed enemy that sees some of them."""
    unit, enemy = game.units[index], setup.sides[1 - mind.side]
    radius = scratch_of(mind.scratch).moves.radius
    for other in range(enemy.first_unit, enemy.end_unit):
        foe = game.units[other]
        reach = setup.kinds[foe.kind].arms[Part.GUN].range + INCHES * radius
        is_armed = foe.category == Category.OGRE or foe.left[Part.GUN] > 0
        is_near = foe.category == Category.OGRE or is_within(setup, unit, foe, reach)
        if is_armed and is_near and is_near_sight(setup, unit, foe, radius):
            _subtract_threat_of(setup, game, mind, index, other)


@kernel
def _add_to_crowd(setup: Setup, scratch: Scratch, at: int) -> None:
    """Count a friend in the hexes up to two from its own: 6 in that, and less farther out."""
    crowd, neighbour = scratch.crowd, land_of(setup).board.neighbour
    crowd[at] += DIRECTIONS
    for direction in range(DIRECTIONS):
        beside = neighbour[at][direction]
        if beside == NOWHERE:
            continue
        crowd[beside] += 4
        for turn in range(2):
            beyond = neighbour[beside][(direction + turn) % DIRECTIONS]
            if beyond != NOWHERE:
                crowd[beyond] += 2


@kernel
def _subtract_crowding(setup: Setup, game: Game, mind: AgentState, index: int) -> None:
    """Mark each move down for friends up to two hexes off, whom the same marker could catch."""
    scratch, own = scratch_of(mind.scratch), setup.sides[mind.side]
    moves, crowd = scratch.moves, scratch.crowd
    reach = INCHES * (moves.radius + 2)
    for k in range(moves.count):
        crowd[moves.hexes[k]] = 0
    for other in range(own.first_unit, own.end_unit):
        if other != index and is_within(setup, game.units[index], game.units[other], reach):
            _add_to_crowd(setup, scratch, game.units[other].hex)
    cost = weights_of(mind).crowd * scratch.worth[index][Part.GUN] / DIRECTIONS
    for k in range(moves.count):
        moves.score[k] -= cost * crowd[moves.hexes[k]]


@kernel
def has_area_fire(setup: Setup, game: Game, side: int) -> bool:
    """Whether a side has any missile or fire mission left."""
    for index in range(setup.sides[side].first_unit, setup.sides[side].end_unit):
        unit = game.units[index]
        missiles = unit.left[Part.MISSILES] + unit.magazine * unit.left[Part.RACKS]
        missions = unit.stock if unit.category >= Category.ARTILLERY else 0
        if unit.alive and missiles + missions > 0:
            return True
    return False


@kernel
def subtract_blast_threat(setup: Setup, game: Game, mind: AgentState, index: int) -> None:
    """Mark a unit's moves down for the strikes on their way, and for those that may follow."""
    moves, w = scratch_of(mind.scratch).moves, weights_of(mind)
    if game.units[index].category != Category.OGRE and has_area_fire(setup, game, 1 - mind.side):
        _subtract_crowding(setup, game, mind, index)
    if game.sides[0].strike_count + game.sides[1].strike_count == 0:
        return
    for k in range(moves.count):
        moves.score[k] -= w.dodge * strike_damage_at(setup, game, mind, index, moves.hexes[k])
