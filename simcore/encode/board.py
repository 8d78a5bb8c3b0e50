"""Encodes the map, and what each step across it costs each movement mode."""

from simcore.compiled import array
from simcore.files.maps import Map
from simcore.files.terrain import MovementMode, TerrainType, terrain_chart
from simcore.state.codes import Crossing, StepRule
from simcore.state.limits import NOWHERE
from simcore.state.setup import FROM_OFF_MAP, VECTOR, Setup

FARTHEST = 127


def _step_rule(name: str, mode: MovementMode, terrain: TerrainType, crossing: int) -> int:
    """A road or railway costs 1 and cancels all else. So does a ramp, for what rides on water."""
    skims = "water" in mode.bonus
    links = {"road": crossing & Crossing.ROAD, "rail": crossing & Crossing.RAIL}
    links["water"] = skims and crossing & Crossing.RAMP
    if any(links.values()):
        return 1 | (StepRule.BONUS if any(links[link] for link in mode.bonus) else 0)
    sheer_shore = crossing & Crossing.SHORE and not (skims and crossing & Crossing.LANDING)
    passages = {
        mode.stream if crossing & Crossing.STREAM else "free",
        mode.ridge if crossing & Crossing.RIDGE else "free",
        mode.shore if sheer_shore else "free",
    }
    if name not in terrain.cost or "no" in passages:
        return 0
    open_water = terrain.water and not crossing & Crossing.SHORE and passages == {"free"}
    effects = {
        StepRule.FIRST_ONLY: "first" in passages,
        StepRule.STOP: name in terrain.stops + terrain.disables + terrain.sticks,
        StepRule.DISABLES: name in terrain.disables,
        StepRule.STICKS: name in terrain.sticks,
        StepRule.BONUS: skims and open_water,
    }
    return terrain.cost[name] + sum(bit for bit, applies in effects.items() if applies)


def _crossing(board: Map, here: int, there: int) -> int:
    chart, side = terrain_chart().terrain, frozenset((here, there))
    ends = [chart[board.terrain[at]] for at in (here, there)]
    shore = ends[0].water != ends[1].water
    features = {
        Crossing.ROAD: side in board.roads,
        Crossing.RAIL: side in board.rails,
        Crossing.STREAM: side in board.streams,
        Crossing.RIDGE: side in board.ridges,
        Crossing.RAMP: side in board.ramps,
        Crossing.SHORE: shore,
        Crossing.LANDING: shore and any(end.landing for end in ends),
    }
    return sum(bit for bit, present in features.items() if present)


def _encode_hexes(setup: Setup, board: Map) -> None:
    numbers = {name: number for number, name in enumerate(terrain_chart().terrain)}
    ground, neighbour = setup.board.ground, array(setup.board.neighbour)
    crossing = array(ground.crossing)
    neighbour[:] = NOWHERE
    for at, name in enumerate(board.terrain):
        ground.terrain[at], ground.has_road[at] = numbers[name], at in board.linked
        way_in = Crossing.ROAD * (at in board.road_ends) | Crossing.RAIL * (at in board.rail_ends)
        crossing[at, FROM_OFF_MAP] = numbers[name] | way_in
        for direction, there in enumerate(board.grid.neighbours(at)):
            if there is not None:
                neighbour[at, direction] = there
                crossing[at, direction] = numbers[board.terrain[there]] | _crossing(
                    board, at, there
                )


def encode_board(setup: Setup, board: Map) -> None:
    chart, hexes = terrain_chart(), len(board.terrain)
    setup.board.hexes, setup.board.padded = hexes, -(-hexes // VECTOR) * VECTOR
    setup.board.tallest = max(row for _, row in board.grid.cells)
    distance = array(setup.board.distance)
    distance[:hexes, :hexes] = board.grid.distance.clip(max=FARTHEST)
    distance[:hexes, hexes : setup.board.padded] = FARTHEST
    _encode_hexes(setup, board)
    kinds = list(chart.terrain.values())
    for number, kind in enumerate(kinds):
        terrain = setup.terrains[number]
        terrain.infantry_cover, terrain.cover = kind.infantry_cover, kind.cover
        terrain.shelters_buildings, terrain.water = kind.shelters_buildings, kind.water
    crossings = {*range(len(kinds)), *array(setup.board.ground.crossing)[:hexes].ravel().tolist()}
    for number, (name, mode) in enumerate(chart.modes.items()):
        for crossing in crossings:
            rule = _step_rule(name, mode, kinds[crossing & Crossing.TERRAIN], crossing)
            setup.modes[number].step[crossing] = rule
