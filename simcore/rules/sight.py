"""A laser's line of fire."""

from simcore.compiled import kernel
from simcore.rules.paths import crossing_between
from simcore.state.codes import Crossing, Sight
from simcore.state.game import Game, Unit
from simcore.state.limits import NOWHERE
from simcore.state.setup import Board, Setup

_NUDGE = 1e-6  # to one side and then the other, for a line that runs along a hexside


@kernel
def _hex_on_line(board: Board, start: int, end: int, share: float, nudge: float) -> int:
    """The hex that lies a share of the way from one centre to another, by cube coordinates."""
    odd = (board.height[start] + board.column[start]) & 1
    x = board.column[start] + share * (board.column[end] - board.column[start]) + nudge
    height = board.height[start] + share * (board.height[end] - board.height[start])
    y = (height - odd - x + nudge) / 2 + 2 * nudge
    column, row, third = round(x), round(y), round(-x - y)
    off_x, off_y, off_z = abs(column - x), abs(row - y), abs(third + x + y)
    if off_x > off_y and off_x > off_z:
        column = -row - third
    elif off_y > off_z:
        row = -column - third
    return board.hex_at[column][2 * row + column + odd]


@kernel
def _is_ridge(setup: Setup, game: Game, here: int, there: int) -> bool:
    if here == NOWHERE or there == NOWHERE:
        return False
    return crossing_between(setup, game, here, there) & Crossing.RIDGE != 0


@kernel
def _obstructs(setup: Setup, game: Game, start: int, end: int, step: int, nudge: float) -> bool:
    """Whether one hex of a line, or a ridge on its way in or out, is in the way."""
    board = setup.board
    length = board.distance[start][end]
    before = _hex_on_line(board, start, end, (step - 1) / length, nudge)
    at = _hex_on_line(board, start, end, step / length, nudge)
    after = _hex_on_line(board, start, end, min(step + 1, length) / length, nudge)
    if _is_ridge(setup, game, before, at) or (after != at and _is_ridge(setup, game, at, after)):
        return True
    if at == NOWHERE or at == end:
        return False
    terrain = game.ground.terrain[at]
    return setup.terrains[terrain].screens or terrain == setup.rules.crater


@kernel
def is_line_clear(setup: Setup, game: Game, start: int, end: int) -> bool:
    """From centre to centre, ignoring both end hexes. Along a hexside, both flanks must block."""
    for step in range(1, setup.board.distance[start][end] + 1):
        if _obstructs(setup, game, start, end, step, _NUDGE):
            if _obstructs(setup, game, start, end, step, -_NUDGE):
                return False
    return True


@kernel
def sees_missile(setup: Setup, game: Game, unit: Unit, at: int) -> bool:
    """A tower sees a missile over any terrain."""
    return setup.kinds[unit.kind].sight != Sight.TURRET or is_line_clear(setup, game, unit.hex, at)


@kernel
def sees(setup: Setup, game: Game, unit: Unit, at: int) -> bool:
    """A turret needs a clear line. A tower does not, but cannot hit what stands in cover."""
    if setup.kinds[unit.kind].sight == Sight.TOWER:
        return not setup.terrains[game.ground.terrain[at]].screens
    return sees_missile(setup, game, unit, at)
