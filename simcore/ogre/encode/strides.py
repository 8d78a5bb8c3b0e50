"""Where one move can take each speed and mode in play, so that a player can read off its reach."""

from simcore.constants.limits import MAX_ARRIVALS, MAX_MOVE, MAX_STRIDES, NOBODY, NOWHERE
from simcore.core.board import DIRECTIONS, Distances
from simcore.jit import allocate, kernel
from simcore.jit.lanes import LANES, pad
from simcore.ogre.rules.flooding import along_roads, close_search, cross_country, open_search
from simcore.ogre.rules.reach import clear_reach
from simcore.ogre.state.board import ORDERS, ListedMove, Mode, Stride
from simcore.ogre.state.codes import Category, StepRule
from simcore.ogre.state.game import Game
from simcore.ogre.state.reach import BY_BONUS, STOPPED, Reach
from simcore.ogre.state.setup import Setup

_LONGEST_LIST = 127  # a place in it is kept in a byte


@kernel
def _note_arrivals(reach: Reach, stride: Stride, listed: ListedMove) -> int:
    """Of a search that is still open. Returns the room that they take."""
    batches = (reach.count + LANES - 1) // LANES
    if reach.count > _LONGEST_LIST or (listed.first + batches) * LANES > MAX_ARRIVALS:
        return 0
    listed.count = reach.count
    pad(reach.hexes, reach.count, reach.start)
    for k in range(batches * LANES):
        way, at, lane = stride.arrivals[listed.first + k // LANES], reach.hexes[k], k % LANES
        way.hexes[lane], way.left[lane] = at, reach.best[at]
        way.came_from[lane] = (
            reach.came_from[k] if 0 < k < reach.count and reach.best[at] != BY_BONUS else 0
        )
        stride.road_from[listed.first * LANES + k] = (
            reach.road_from[k] if reach.by_road[at] else NOBODY
        )
        listed.has_road |= reach.by_road[at]
    return batches


@kernel
def _note_shortfall(setup: Setup, reach: Reach, short: Distances) -> None:
    for at in range(setup.board.padded):
        short[at] = setup.board.distance[reach.start][at]
    for k in range(1, reach.count):
        distance = setup.board.distance[reach.hexes[k]]
        for at in range(setup.board.padded if reach.left[k] >= STOPPED else 0):
            short[at] = min(short[at], distance[at])


@kernel
def _note_exits(setup: Setup, mode: Mode) -> None:
    for at in range(setup.board.hexes):
        exits = mode.exits[at]
        exits.is_plain, exits.has_bonus = True, False
        for k in range(DIRECTIONS):
            there = setup.board.neighbour[at][k]
            rule = mode.step[setup.board.ground.crossing[at][k]] * (there != NOWHERE)
            exits.to[k] = at if rule == 0 else there
            exits.is_plain &= rule == 0 or rule & ~StepRule.BONUS == 1
            exits.has_bonus |= rule & StepRule.BONUS != 0


@kernel
def _fill(setup: Setup, game: Game, mode: int, reach: Reach, stride: Stride) -> None:
    clear_reach(setup, reach)
    _note_exits(setup, setup.modes[mode])
    reach.pace.points, reach.enemies, used = stride.points, 0, 0
    for start in range(setup.board.hexes):
        for order in range(ORDERS):
            reach.start, reach.order = start, order
            open_search(reach)
            cross_country(setup, game, reach, mode, NOWHERE)
            along_roads(setup, game, reach, mode, NOWHERE)
            stride.moves[ORDERS * start + order].first = used
            used += _note_arrivals(reach, stride, stride.moves[ORDERS * start + order])
            close_search(reach)
        _note_shortfall(setup, reach, stride.short[start])


def _speeds_in_play(setup: Setup) -> list[tuple[int, int]]:
    """Pairs of a mode and its points. The first of each mode comes before the second of any."""
    speeds: dict[int, set[int]] = {}
    for kind in (setup.kinds[k] for k in range(setup.kind_count)):
        slowed = range(1, kind.move) if kind.category == Category.OGRE else ()
        speeds.setdefault(kind.mode, set()).update({kind.move, kind.second_move, *slowed} - {0})
    ranked = [
        (rank, mode, points)
        for mode, listed in speeds.items()
        for rank, points in enumerate(sorted(listed, reverse=True))
    ]
    return [(mode, points) for _, mode, points in sorted(ranked)]


def fill_strides(setup: Setup) -> None:
    """A speed that finds no room among the strides is taken for the nearest of its mode."""
    game, reach, kept = allocate(Game), allocate(Reach), _speeds_in_play(setup)[:MAX_STRIDES]
    game.ground = setup.board.ground
    for number, (mode, points) in enumerate(kept):
        setup.strides[number].points = points
        _fill(setup, game, mode, reach, setup.strides[number])
    for mode in {mode for mode, _ in kept}:
        for points in range(MAX_MOVE + 1):
            gaps = {k: abs(speed - points) for k, (way, speed) in enumerate(kept) if way == mode}
            setup.modes[mode].stride[points] = min(gaps, key=gaps.__getitem__)
