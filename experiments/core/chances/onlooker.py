"""Plays games of any rule set, and gives the position after each step as a row of numbers."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from policies.onlookers.sheet import HEADINGS, Sheet
from simcore.core.engine import Engine
from simcore.jit import allocate, array
from simcore.scenario.schema import BOARD_GAME

Rows = NDArray[np.float32]  # [step][cell]


class Onlooker:
    """Watches the games of an engine, on one thread. They are the very games that it plays."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._frame = frame = engine.new_frame()
        self._sheet = sheet = allocate(Sheet)
        self._watch: Callable[[], Any]
        if engine.case.scenario.ruleset == BOARD_GAME:
            from policies.onlookers import board_game

            seats = board_game.looking_minds(engine)
            self._watch = functools.partial(board_game.watch, engine.setup, frame, seats, sheet)
            features = board_game.FEATURES
        else:
            from policies.dirtside import onlooker as dirtside

            self._watch = functools.partial(dirtside.watch, engine.setup, frame, sheet)
            features = dirtside.FEATURES
        sheet.width = HEADINGS + len(engine.case.columns) + features
        self._cells = np.asarray(array(sheet.cells))

    def rows(self, seed: int, index: int) -> Rows:
        """A row for each step of a game, laid out as `Heading` says. The last is its end."""
        self._engine.start_game(self._frame, seed, index)
        pages, is_over = [], False
        while not is_over:
            with self._engine.refereeing(self._frame):
                is_over = self._watch()
            pages.append(self._cells[: self._sheet.rows * self._sheet.width].copy())
        return np.concatenate(pages).reshape(-1, self._sheet.width)
