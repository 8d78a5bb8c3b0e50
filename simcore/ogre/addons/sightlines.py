"""Whether one point can be seen from another, over terrain, hills and smoke.

Points on the map are in thirds of a column and in half hexes, as in `rules/sight.py`. Heights are
in metres above the lowest ground. Without the elevation rule they are all 0, so that anything
which stands on a hex blocks the view across it.
"""

from simcore.constants.limits import NOBODY, NOWHERE
from simcore.core.board import Board
from simcore.jit import kernel
from simcore.ogre.state.codes import Altitude, Category, Weapon
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup

MAST, HULL, TRACKS, TREETOPS = 30, 15, 5, 10
SKY = 10_000  # low altitude, which no terrain hides


@kernel
def _top(setup: Setup, game: Game, at: int) -> int:
    """The height of all that is in a hex. Smoke has no top."""
    if at == NOWHERE:
        return 0
    if game.ground.smoke[at] > 0:
        return 2 * SKY
    height = setup.terrains[game.ground.terrain[at]].height
    if not setup.rules.elevation:
        return height
    height, other = setup.board.skyline[at] if height > 0 else 0, game.first_here[at]
    while other != NOBODY:
        unit = game.units[other]
        if unit.category == Category.BUILDING and not unit.disguised:
            height = max(height, setup.kinds[unit.kind].height)
        other = unit.next_here
    return setup.board.elevation[at] + height


@kernel
def _hex_at(board: Board, column: int, height: int) -> int:
    return board.hex_at[column][height] if column >= 0 and height >= 0 else NOWHERE


@kernel
def _rises_into(
    setup: Setup, game: Game, at: int, along: int, whole: int, low: int, high: int
) -> bool:
    """Whether a hex is strictly above a line from `low` to `high`, `along` / `whole` of the way."""
    return _top(setup, game, at) * whole > low * whole + (high - low) * along


@kernel
def is_in_view(setup: Setup, game: Game, start: int, eye: int, end: int, mark: int) -> bool:
    """From the height `eye` in one hex to `mark` in another. Neighbours always see each other.

    Smoke blocks at either end too. Along a hexside, both flanks must block.
    """
    board, smoke = setup.board, game.ground.smoke
    if board.distance[start][end] <= 1:
        return True
    if (smoke[start] > 0 and eye < SKY) or (smoke[end] > 0 and mark < SKY):
        return False
    column, height = board.column[start], board.height[start]
    east, down = board.column[end] - column, board.height[end] - height
    across, rank = 3 * east, abs(down)
    whole, width = across * across + 3 * down * down, max(2 * rank, abs(across) + rank)
    is_along_sides = down == 0 or rank == abs(across)
    for x in range(min(0, east) - 1, max(0, east) + 2) if max(eye, mark) < SKY else range(0):
        for y in range(min(0, down) - 1, max(0, down) + 2):
            offset, along = across * y - down * 3 * x, across * 3 * x + 3 * down * y
            at = _hex_at(board, column + x, height + y) if abs(offset) <= width else NOWHERE
            if at == NOWHERE or at == start or at == end or not 0 < along < whole:
                continue
            if not _rises_into(setup, game, at, along, whole, eye, mark):
                continue
            if abs(offset) < width:
                return False
            if is_along_sides and offset > 0:
                # The hex that faces it across the line is its mirror image.
                mirror = _hex_at(
                    board,
                    column + 2 * along * east // whole - x,
                    height + 2 * along * down // whole - y,
                )
                if _rises_into(setup, game, mirror, along, whole, eye, mark):
                    return False
    return True


@kernel
def _height_of(setup: Setup, unit: Unit, ogre: int) -> int:
    """`ogre` is the height of the part that counts, if it is one."""
    if unit.altitude == Altitude.LOW:
        return SKY
    if not setup.rules.elevation:
        return 0
    ground = setup.board.elevation[unit.hex]
    if unit.altitude != Altitude.GROUND:
        return ground + (
            TREETOPS if unit.altitude == Altitude.NAP else setup.board.skyline[unit.hex]
        )
    if unit.category == Category.OGRE:
        return ground + ogre
    return ground + setup.kinds[unit.kind].height * (not unit.disguised)


@kernel
def eye_of(setup: Setup, unit: Unit) -> int:
    return _height_of(setup, unit, MAST)


@kernel
def mark_on(setup: Setup, unit: Unit, part: int) -> int:
    """The height that must be seen for an attack on a unit."""
    return _height_of(setup, unit, TRACKS if part == Weapon.TREADS else HULL)


@kernel
def can_see(setup: Setup, game: Game, unit: Unit, at: int, mark: int) -> bool:
    return is_in_view(setup, game, unit.hex, eye_of(setup, unit), at, mark)
