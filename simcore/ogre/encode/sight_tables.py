"""Encodes what follows from a map's towns and heights: resource areas, and who sees what."""

import numpy as np
from numpy.typing import NDArray

from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import allocate, array, kernel, link
from simcore.ogre.addons.line_of_sight import MAST, is_in_view, sight_check
from simcore.ogre.rules.shots import call_sight
from simcore.ogre.scenario.case import OgreCase
from simcore.ogre.state.board import STEP_METRES
from simcore.ogre.state.codes import View
from simcore.ogre.state.game import Game
from simcore.ogre.state.hooks import AddOn
from simcore.ogre.state.setup import Setup
from simcore.scenario.maps.grid_map import Map
from simcore.scenario.maps.regions import towns_of

FARTHEST_VIEW = 12  # hexes; beyond that a player takes it that nothing is seen
_VILLAGE, _TOWN = 3, 10  # the most hexes of each
_TOWN_METRES, _CITY_METRES = 30, 50


def _terrain_heights(board: Map) -> list[int]:
    """The height in metres of what stands in each hex.

    A village is as tall as its terrain says. Towns and cities are taller.
    """
    heights = [board.chart.terrain[name].height for name in board.terrain]
    for town in (town for town in towns_of(board) if len(town) > _VILLAGE):
        for at in town:
            heights[at] = max(heights[at], _TOWN_METRES if len(town) <= _TOWN else _CITY_METRES)
    return heights


def encode_towns(setup: Setup, case: OgreCase) -> None:
    """Fill in the resource areas and the heights, for the rules that use them."""
    board = setup.board
    hexes = len(case.board.terrain)
    array(board.area)[:] = NOWHERE
    towns = towns_of(case.board) if AddOn.FACTORIES in case.add_ons else []
    for number, town in enumerate(towns):
        array(board.area)[sorted(town)] = number
        board.area_count = number + 1
        apart = case.board.grid.distance[:, sorted(town)].sum(axis=1)
        board.area_middle[number] = min(sorted(town), key=apart.__getitem__)
    if case.scenario.rules.elevation:
        array(board.terrain_height)[:hexes] = _terrain_heights(case.board)
        steps = map(case.board.elevation, range(hexes))
        array(board.elevation)[:hexes] = [STEP_METRES * step for step in steps]


@kernel
def _fill_views(setup: Setup, game: Game) -> None:
    board = setup.board
    mast = MAST if setup.rules.elevation else 0
    for start in range(board.hexes):
        eye = board.elevation[start]
        for end in range(board.hexes):
            if board.distance[start][end] <= FARTHEST_VIEW:
                if is_in_view(setup, game, start, eye, end, board.elevation[end]):
                    board.views[start][end] |= View.FROM_GROUND
                if is_in_view(setup, game, start, eye + mast, end, board.elevation[end]):
                    board.views[start][end] |= View.FROM_MAST


def encode_sight(setup: Setup, board: Map) -> None:
    """Install the line of sight check, and fill the players' table of views."""
    setup.rules.sight_check = link(call_sight, sight_check)
    table = array(setup.board.views)[: setup.board.hexes, : setup.board.hexes]

    def work_out() -> NDArray[np.int8]:
        game = allocate(Game)
        game.ground = setup.board.ground
        array(game.first_here)[:] = NOBODY
        _fill_views(setup, game)
        return table.copy()

    table[:] = board.cached(f"views with elevation {setup.rules.elevation}", work_out)
