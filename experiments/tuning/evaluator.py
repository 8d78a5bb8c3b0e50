"""Plays a search's games, each with weights of its own, and finds the weights that matter at all.

Most weights mean nothing to one side of one case. To find the others, a game is played twice, the
second time with every untried weight changed. If its facts differ, bisection finds a weight that
made them differ. So a rare weight costs no more than a common one.
"""

import numpy as np
from numpy.typing import NDArray

from experiments.core.play.executors import Chunk, ChunkSizer, Executor, GameRange, Matchup, Rows
from experiments.core.play.fitness import Merit
from experiments.core.play.progress import Advance
from experiments.tuning.space import Point, Space


class Arena:
    """One side's weights vary over `space`, against the other players of the seating."""

    def __init__(
        self, crew: Executor, seating: Matchup, side: str, space: Space, seed: int, advance: Advance
    ) -> None:
        self._crew, self._seating, self._space, self._seed = crew, seating, space, seed
        self._pace, self._advance = ChunkSizer(crew), advance
        self._weights = [np.array(list(p.weights.values()), float) for p in seating.players]
        self._seat = list(seating.case.scenario.sides).index(side)
        self.merit = Merit(seating.case, side)
        self.played = 0

    def _deal(self, own: NDArray[np.float64], first: int, games: int) -> GameRange:
        weights = list(self._weights)
        weights[self._seat] = own
        return GameRange(first, games, weights)

    def _count(self, chunk: Chunk) -> Rows:
        self.played += len(chunk.rows)
        self._pace.record(chunk)
        self._advance(len(chunk.rows))
        return chunk.rows

    def _play(self, deals: list[GameRange]) -> Rows:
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


_JITTER = 0.5  # games are tried around the centre, since a weight may matter only once others move
_JOLT = 1.0, 2.5


def _culprit(arena: Arena, game: int, facts: bytes, base: Point, jolted: Point) -> int:
    """With the first `same` changes the game is the same, and with the first `other` it is not."""
    changed = np.flatnonzero(base != jolted)
    same, other = 0, len(changed)
    while other - same > 1:
        middle, point = (same + other) // 2, base.copy()
        point[changed[:middle]] = jolted[changed[:middle]]
        if arena.facts(point, game) == facts:
            same = middle
        else:
            other = middle
    return int(changed[same])


def screen(
    arena: Arena,
    centre: Point,
    known: NDArray[np.bool_],
    trials: int,
    allowance: int,
    rng: np.random.Generator,
) -> NDArray[np.bool_]:
    """`known`, and the weights that change one of `trials` games, in `allowance` plays."""
    live, size = known.copy(), len(centre)
    last = arena.played + allowance - size.bit_length() - 2
    for _ in range(trials):
        game, base = arena.played, centre + _JITTER * rng.standard_normal(size)
        jolted = base + rng.choice([-1, 1], size) * rng.uniform(*_JOLT, size)
        facts = None
        while not live.all():
            if arena.played > last:
                return live
            facts = facts or arena.facts(base, game)
            point = np.where(live, base, jolted)
            if arena.facts(point, game) == facts:
                break
            live[_culprit(arena, game, facts, base, point)] = True
    return live
