"""Plays a search's games, each with weights of its own, and counts them."""

import itertools
from concurrent import futures

import numpy as np
from numpy.typing import NDArray

from experiments.running.progress import Advance
from experiments.tuning.merit import Merit, Rows
from experiments.tuning.space import Point, Space
from simcore.engine import Engine


class Arena:
    """One side's weights vary over `space`, against the engine's other players."""

    def __init__(
        self,
        engine: Engine,
        side: str,
        space: Space,
        seed: int,
        pool: futures.Executor,
        advance: Advance,
    ) -> None:
        self._engine, self._space, self._seed = engine, space, seed
        self._pool, self._advance = pool, advance
        self._seat = list(engine.case.scenario.sides).index(side)
        self.merit = Merit(engine.case, side)
        self.played = 0

    def _play(self, own: NDArray[np.float64], first: int, games: int) -> Rows:
        weights = list(self._engine.weights)
        weights[self._seat] = own
        return self._engine.play(self._seed, first, games, weights)

    def _count(self, rows: Rows) -> Rows:
        self.played += len(rows)
        self._advance(len(rows))
        return rows

    def facts(self, point: Point, game: int) -> bytes:
        """All that is recorded of one game."""
        return self._count(self._play(self._space.weights(point), game, 1)).tobytes()

    def rate(self, heats: Point, games: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The mean score and grade by [heat][candidate]. Each heat has new games of its own."""
        count, size, _ = heats.shape
        firsts = np.repeat(self.played + games * np.arange(count), size).tolist()
        weights = self._space.weights(heats.reshape(count * size, -1))
        batches = self._pool.map(self._play, weights, firsts, itertools.repeat(games))
        rows = np.array([self._count(batch) for batch in batches]).reshape(count, size, games, -1)
        return self.merit.score(rows).mean(-1), self.merit.grade(rows).mean(-1)
