"""Marks each spot down for the fire that it draws, the markers near it and the crowd."""

from policies.dirtside.area_fire import danger_at
from policies.dirtside.reach import band_of, hidden_share, is_within, may_meet, ways_of
from policies.dirtside.state import CHARTS, COVERS, Chart, Notes, notes_of
from policies.dirtside.values import expected_damage, usual_part, worth_now
from policies.dirtside.weights import weights_of
from simcore.constants.limits import MAX_HEXES, MAX_KINDS, NOWHERE
from simcore.core.board import DIRECTIONS
from simcore.core.encode import FARTHEST
from simcore.dirtside.rules.attacks import aim_direct
from simcore.dirtside.rules.units import speed_of
from simcore.dirtside.state.codes import GUNS, Category, Part
from simcore.dirtside.state.frame import AgentState
from simcore.dirtside.state.game import Game, Unit
from simcore.dirtside.state.setup import INCHES, Setup, land_of
from simcore.jit import kernel


@kernel
def _can_engage(setup: Setup, unit: Unit, foe: Unit) -> bool:
    """Whether it has a shot from where it stands, or could still move to one in this turn."""
    reach, board = setup.kinds[unit.kind].arms[Part.GUN].range, land_of(setup).board
    speed = 0 if unit.activated else speed_of(setup, unit)
    if reach == 0 or not is_within(setup, foe, unit, reach + INCHES * speed):
        return False
    ways, views, distance = ways_of(setup, unit), board.views[foe.hex], board.distance[foe.hex]
    for k in range(board.hexes):
        stop = ways.destinations[unit.hex][k]
        if stop.cost > speed:
            break
        if views[stop.hex] and INCHES * distance[stop.hex] <= reach:
            return True
    return False


@kernel
def _sharers(setup: Setup, game: Game, notes: Notes, index: int) -> int:
    """The friends among whom an Ogre must share its fire, so that they attack all together.

    They are counted once in a turn, and again when it has moved.
    """
    foe, own = game.units[index], setup.sides[1 - game.units[index].side]
    if foe.category != Category.OGRE:
        return 1
    if notes.counted[index] != game.turn * MAX_HEXES + foe.hex:
        notes.counted[index], notes.sharers[index] = game.turn * MAX_HEXES + foe.hex, 0
        for friend in range(own.first_unit, own.end_unit):
            notes.sharers[index] += _can_engage(setup, game.units[friend], foe)
    return max(1, notes.sharers[index])


@kernel
def _draw_chart(setup: Setup, notes: Notes, chart: Chart, unit: Unit, foe: Unit) -> None:
    kind, part = setup.kinds[unit.kind], usual_part(unit)
    for cell in range((FARTHEST + 1) * COVERS):
        chart.harm[cell] = 0.0
    for gun in range(GUNS):
        arm, band = setup.kinds[foe.kind].arms[gun], -1
        for hexes in range(arm.range // INCHES + 1 if foe.left[gun] else 0):
            is_new, band = band_of(arm, hexes) != band, band_of(arm, hexes)
            for cover in range(COVERS if is_new else 0):
                aim_direct(notes.attack, arm, 1 - band, kind, part, cover)
                notes.table[cover] = foe.left[gun] * expected_damage(notes.attack)
            for cover in range(COVERS):
                chart.harm[hexes * COVERS + cover] += notes.table[cover]


@kernel
def _chart_of(setup: Setup, notes: Notes, unit: Unit, foe: Unit) -> Chart:
    """It holds until the enemy loses a gun."""
    key = pair = unit.kind * MAX_KINDS + foe.kind
    for gun in range(GUNS):
        key = key << 8 | foe.left[gun]
    chart, key = notes.charts[pair % CHARTS], key << 8 | usual_part(unit)
    if chart.key != key:
        chart.key = key
        _draw_chart(setup, notes, chart, unit, foe)
    return chart


@kernel
def _fear(setup: Setup, game: Game, mind: AgentState, index: int, other: int) -> None:
    notes, w, board = notes_of(mind.scratch), weights_of(mind.weights), land_of(setup).board
    spots, foe, is_ogre = (
        notes.spots,
        game.units[other],
        game.units[index].category == Category.OGRE,
    )
    caution = (w.wariness if is_ogre else w.caution) / _sharers(setup, game, notes, other)
    hidden = hidden_share(mind, game.units[index])
    caution *= worth_now(game, notes, index, usual_part(game.units[index]))
    harm = _chart_of(setup, notes, game.units[index], foe).harm
    distance, views = board.distance[foe.hex], board.views[foe.hex]
    crossing = (1 - hidden) * min(1.0, w.crossing)
    for k in range(spots.count):
        at = spots.hexes[k]
        share = max(float(views[at]), hidden + crossing * spots.is_seen[k])
        spots.score[k] -= caution * share * harm[distance[at] * COVERS + spots.cover[k]]


@kernel
def fear_fire(setup: Setup, game: Game, mind: AgentState, index: int) -> None:
    """Of each armed enemy that sees some spot."""
    unit, enemy = game.units[index], setup.sides[1 - mind.side]
    radius = notes_of(mind.scratch).spots.radius
    for other in range(enemy.first_unit, enemy.end_unit):
        foe = game.units[other]
        reach = setup.kinds[foe.kind].arms[Part.GUN].range + INCHES * radius
        is_armed = foe.category == Category.OGRE or foe.left[Part.GUN] > 0
        is_near = foe.category == Category.OGRE or is_within(setup, unit, foe, reach)
        if is_armed and is_near and may_meet(setup, unit, foe, radius):
            _fear(setup, game, mind, index, other)


@kernel
def _spread_out(setup: Setup, game: Game, mind: AgentState, index: int) -> None:
    """Friends up to two hexes apart can be caught by one marker."""
    notes, neighbour = notes_of(mind.scratch), land_of(setup).board.neighbour
    spots, crowd, own = notes.spots, notes.crowd, setup.sides[mind.side]
    unit, reach = game.units[index], INCHES * (spots.radius + 2)
    for k in range(spots.count):
        crowd[spots.hexes[k]] = 0
    for other in range(own.first_unit, own.end_unit):
        at, is_near = game.units[other].hex, is_within(setup, unit, game.units[other], reach)
        for direction in range(DIRECTIONS if is_near and other != index else 0):
            beside = neighbour[at][direction]
            crowd[at] += 1
            if beside != NOWHERE:
                crowd[beside] += 4
                for turn in range(2):
                    beyond = neighbour[beside][(direction + turn) % DIRECTIONS]
                    if beyond != NOWHERE:
                        crowd[beyond] += 2
    cost = weights_of(mind.weights).crowd * notes.worth[index][Part.GUN] / DIRECTIONS
    for k in range(spots.count):
        spots.score[k] -= cost * crowd[spots.hexes[k]]


@kernel
def has_blasts(setup: Setup, game: Game, side: int) -> bool:
    for index in range(setup.sides[side].first_unit, setup.sides[side].end_unit):
        unit = game.units[index]
        rounds = unit.left[Part.MISSILES] + unit.magazine * unit.left[Part.RACKS]
        if unit.alive and rounds + unit.stock * (unit.category >= Category.ARTILLERY) > 0:
            return True
    return False


@kernel
def fear_blasts(setup: Setup, game: Game, mind: AgentState, index: int) -> None:
    spots, w = notes_of(mind.scratch).spots, weights_of(mind.weights)
    if game.units[index].category != Category.OGRE and has_blasts(setup, game, 1 - mind.side):
        _spread_out(setup, game, mind, index)
    for k in range(spots.count if game.sides[0].strike_count + game.sides[1].strike_count else 0):
        spots.score[k] -= w.dodge * danger_at(setup, game, mind, index, spots.hexes[k])
