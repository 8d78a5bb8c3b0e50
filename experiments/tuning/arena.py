"""Plays a search's games, each with weights of its own, and counts them."""

import numpy as np
from numpy.typing import NDArray

from experiments.running.crews import Chunk, Crew, Deal, Pace, Rows, Seating
from experiments.running.progress import Advance
from experiments.tuning.merit import Merit
from experiments.tuning.space import Point, Space


class Arena:
    """One side's weights vary over `space`, against the other players of the seating."""

    def __init__(
        self, crew: Crew, seating: Seating, side: str, space: Space, seed: int, advance: Advance
    ) -> None:
        self._crew, self._seating, self._space, self._seed = crew, seating, space, seed
        self._pace, self._advance = Pace(crew), advance
        self._weights = [np.array(list(p.weights.values()), float) for p in seating.players]
        self._seat = list(seating.case.scenario.sides).index(side)
        self.merit = Merit(seating.case, side)
        self.played = 0

    def _deal(self, own: NDArray[np.float64], first: int, games: int) -> Deal:
        weights = list(self._weights)
        weights[self._seat] = own
        return Deal(first, games, weights)

    def _count(self, chunk: Chunk) -> Rows:
        self.played += len(chunk.rows)
        self._pace.record(chunk)
        self._advance(len(chunk.rows))
        return chunk.rows

    def _play(self, deals: list[Deal]) -> Rows:
        """They are of one length, and several may share a chunk."""
        sent, games = [], deals[0].games
        while deals:
            count = max(1, self._pace.share_of(len(deals) * games) // games)
            sent.append(self._seating.submit(self._seed, deals[:count]))
            deals = deals[count:]
        return np.concatenate([self._count(self._crew.wait([s]).pop().result()) for s in sent])

    def facts(self, point: Point, game: int) -> bytes:
        """All that is recorded of one game."""
        return self._play([self._deal(self._space.weights(point), game, 1)]).tobytes()

    def rate(self, heats: Point, games: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The mean score and grade by [heat][candidate]. Each heat has new games of its own."""
        count, size, _ = heats.shape
        firsts = np.repeat(self.played + games * np.arange(count), size).tolist()
        weights = self._space.weights(heats.reshape(count * size, -1))
        deals = [self._deal(own, first, games) for own, first in zip(weights, firsts, strict=True)]
        rows = self._play(deals).reshape(count, size, games, -1)
        return self.merit.score(rows).mean(-1), self.merit.grade(rows).mean(-1)
