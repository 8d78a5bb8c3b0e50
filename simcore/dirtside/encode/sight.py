"""Which hexes see each other, from centre to centre.

Places are in columns and half hexes. What lies between two hexes depends only on the offset from
one to the other, so each offset is worked out for the whole map at once.
"""

import functools
import itertools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcore.scenario.maps.hexes import HexGrid

Offset = tuple[int, int]


@functools.cache
def _in_the_way(east: int, down: int) -> list[tuple[Offset, Offset]]:
    """Pairs that block a line together: the flanks of a hexside, or one hex that it cuts, twice."""
    x, y = np.mgrid[-1 : east + 2, min(0, down) - 1 : max(0, down) + 2].reshape(2, -1)
    aside, along = 3 * (east * y - down * x), 9 * east * x + 3 * down * y
    whole, width = 9 * east**2 + 3 * down**2, max(2 * abs(down), 3 * east + abs(down))
    between = ((x + y) % 2 == 0) & (along > 0) & (along < whole)
    cut = between & (abs(aside) < width)
    flank = between & (aside == width) & (abs(down) in (0, 3 * east))
    facing = 2 * along * east // whole - x, 2 * along * down // whole - y
    spots = np.stack([x, y, np.where(cut, x, facing[0]), np.where(cut, y, facing[1])], 1)
    return [((a, b), (c, d)) for a, b, c, d in spots[cut | flank].tolist()]


def sight_table(grid: HexGrid, screens: list[bool]) -> NDArray[np.bool_]:
    """A hex that `screens` blocks any line that cuts it, the two end hexes aside."""
    column, row = np.array(grid.cells).T
    height = 2 * row + (column % 2 == grid.lower_parity)
    wide, tall = int(column.max()) + 2, int(height.max()) + 3
    hex_at = np.full((3 * wide, 3 * tall), -1)  # with a margin of a whole map on every side
    hex_at[column + wide, height + tall] = np.arange(len(column))
    blocks = np.array([*screens, False])[hex_at]

    def seen_from(values: NDArray[Any], x: int, y: int) -> NDArray[Any]:
        return values[wide + x : 2 * wide + x, tall + y : 2 * tall + y]

    sees, starts = np.eye(len(column), dtype=bool), seen_from(hex_at, 0, 0)
    for east, down in itertools.product(range(wide - 1), range(2 - tall, tall - 1)):
        if (east + down) % 2 == 0 and (east > 0 or down > 0):
            ends = seen_from(hex_at, east, down)
            hidden = (starts < 0) | (ends < 0)
            for one, other in _in_the_way(east, down):
                block = seen_from(blocks, *one)
                hidden |= block if one == other else block & seen_from(blocks, *other)
            sees[starts[~hidden], ends[~hidden]] = True
    return sees | sees.T
