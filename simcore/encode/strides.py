"""Where one move can take each speed and mode in play, so that a player can read off its reach."""

from simcore.compiled import allocate, kernel
from simcore.rules.reach import STOPPED, Reach, clear_reach, flood_unopposed
from simcore.state.codes import Category
from simcore.state.game import Game
from simcore.state.limits import MAX_ARRIVALS, MAX_MOVE, MAX_STRIDES
from simcore.state.setup import Distances, Setup, Stride


@kernel
def _note_arrivals(reach: Reach, stride: Stride, slot: int) -> None:
    first = stride.first[slot]
    stride.first[slot + 1] = first + reach.count * (first + reach.count <= MAX_ARRIVALS)
    for k in range(stride.first[slot + 1] - first):
        way, at = stride.arrivals[first + k], reach.hexes[k]
        way.hex, way.left, way.by_road = at, reach.left[at], reach.by_road[at]
        way.came_from, way.road_from = reach.came_from[at], reach.road_from[at]


@kernel
def _note_shortfall(setup: Setup, reach: Reach, short: Distances) -> None:
    for at in range(setup.board.padded):
        short[at] = setup.board.distance[reach.start][at]
    for k in range(1, reach.count):
        distance = setup.board.distance[reach.hexes[k]]
        for at in range(setup.board.padded if reach.left[reach.hexes[k]] >= STOPPED else 0):
            short[at] = min(short[at], distance[at])


@kernel
def _fill(setup: Setup, game: Game, mode: int, reach: Reach, stride: Stride) -> None:
    clear_reach(setup, reach)
    reach.pace.points = stride.points
    for start in range(setup.board.hexes):
        for flipped in range(2):
            reach.flipped = flipped == 1
            flood_unopposed(setup, game, mode, start, reach)
            _note_arrivals(reach, stride, 2 * start + flipped)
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
