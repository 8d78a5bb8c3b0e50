"""The weights that a search may change, as a point, and how well such a point plays.

Most weights mean nothing to one side of one case. To find the others, a game is played twice, the
second time with every untried weight changed. If the outcomes differ, bisection finds a weight
that made them differ. So a rare weight costs no more than a common one.
"""

import fnmatch
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from experiments.core.play.executors import Chunk, ChunkSizer, Executor, GameRange, Matchup, Rows
from experiments.core.play.fitness import Fitness
from experiments.core.play.progress import Advance
from policies.shared.weight_files import MAX_WEIGHT, reweigh
from simcore.core.engine import Player
from simcore.messages.errors import InputError, suggestion

Point = NDArray[np.float64]

MAX_LOG_FACTOR = math.log(200)  # how far a weight may move from where it starts
_FROM_ZERO = 0.1  # no factor moves a weight of 0, so it grows as if it began this much higher
_DIGITS = 4


def tunable(player: Player, patterns: Sequence[str] = ()) -> list[str]:
    """The weights that match any of the patterns, and that a weights file could hold."""
    names = [name for name, value in player.weights.items() if 0 <= value <= MAX_WEIGHT]
    for pattern in patterns:
        if names and not any(fnmatch.fnmatchcase(name, pattern) for name in names):
            cause = f"it matches no weight of {player.name}{suggestion(pattern, names)}"
            raise InputError(cause, source=f"--only {pattern}")
    return [n for n in names if any(fnmatch.fnmatchcase(n, p) for p in patterns or ["*"])]


class WeightSpace:
    """Some of a player's weights. The origin is `start`, and +1 multiplies a weight by e."""

    def __init__(self, start: Player, names: Sequence[str]) -> None:
        self.start = start
        self.names = list(names)
        self._all = np.array(list(start.weights.values()), float)
        places = {name: place for place, name in enumerate(start.weights)}
        self._places = [places[name] for name in names]
        self._own = self._all[self._places]
        self._offset = np.where(self._own == 0, _FROM_ZERO, 0)

    def weights(self, points: Point) -> NDArray[np.float64]:
        """All the player's weights, in its order, for one point or for a row of them."""
        moved = (self._own + self._offset) * np.exp(
            points.clip(-MAX_LOG_FACTOR, MAX_LOG_FACTOR)
        ) - self._offset
        weights = np.tile(self._all, (*points.shape[:-1], 1))
        weights[..., self._places] = moved.clip(0, MAX_WEIGHT)
        return weights

    def player(self, point: Point) -> Player:
        """The player at a point. Weights that moved are rounded, so that a file is easy to read."""
        moves = zip(self.names, self._own, self.weights(point)[self._places], strict=True)
        changes = {name: float(f"{new:.{_DIGITS}g}") for name, old, new in moves if new != old}
        return reweigh(self.start, changes, self.start.name)


class Evaluator:
    """Plays games in which one side's weights vary over `space`, and the other players' do not.

    `played` counts the games so far, and `fitness` scores their rows.
    """

    def __init__(
        self,
        executor: Executor,
        matchup: Matchup,
        side: str,
        space: WeightSpace,
        seed: int,
        advance: Advance,
    ) -> None:
        self._executor = executor
        self._matchup = matchup
        self._space = space
        self._seed = seed
        self._sizer = ChunkSizer(executor)
        self._advance = advance
        self._weights = [np.array(list(p.weights.values()), float) for p in matchup.players]
        self._seat = list(matchup.case.scenario.sides).index(side)
        self.fitness = Fitness(matchup.case, side)
        self.played = 0

    def _game_range(self, own: NDArray[np.float64], first: int, games: int) -> GameRange:
        weights = list(self._weights)
        weights[self._seat] = own
        return GameRange(first, games, weights)

    def _count(self, chunk: Chunk) -> Rows:
        self.played += len(chunk.rows)
        self._sizer.record(chunk)
        self._advance(len(chunk.rows))
        return chunk.rows

    def _play(self, ranges: list[GameRange]) -> Rows:
        """The rows of ranges of games that are all of one length. Several may share a chunk."""
        sent = []
        games = ranges[0].games
        while ranges:
            count = max(1, self._sizer.share_of(len(ranges) * games) // games)
            sent.append(self._matchup.submit(self._seed, ranges[:count]))
            ranges = ranges[count:]
        return np.concatenate([self._count(self._executor.wait([s]).pop().result()) for s in sent])

    def outcome(self, point: Point, game: int) -> bytes:
        """All that is recorded of one game, as bytes that can be compared."""
        return self._play([self._game_range(self._space.weights(point), game, 1)]).tobytes()

    def evaluate(
        self, groups: Point, games: int
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The mean score and grade of each candidate, by [group][candidate].

        The candidates of a group play the same games, and each group has new ones.
        """
        count, size, _ = groups.shape
        firsts = np.repeat(self.played + games * np.arange(count), size).tolist()
        weights = self._space.weights(groups.reshape(count * size, -1))
        ranges = [
            self._game_range(own, first, games) for own, first in zip(weights, firsts, strict=True)
        ]
        rows = self._play(ranges).reshape(count, size, games, -1)
        return self.fitness.score(rows).mean(-1), self.fitness.grade(rows).mean(-1)


_JITTER = 0.5  # games are tried around the centre, since a weight may matter only once others move
_PERTURBATION = 1.0, 2.5  # the least and the most that an untried weight's logarithm is moved


def _find_live_weight(
    evaluator: Evaluator, game: int, outcome: bytes, base: Point, perturbed: Point
) -> int:
    """The index of a weight whose change from `base` to `perturbed` alters a game.

    With the first `same` changes the game is the same, and with the first `other` it is not.
    """
    changed = np.flatnonzero(base != perturbed)
    same = 0
    other = len(changed)
    while other - same > 1:
        middle = (same + other) // 2
        point = base.copy()
        point[changed[:middle]] = perturbed[changed[:middle]]
        if evaluator.outcome(point, game) == outcome:
            same = middle
        else:
            other = middle
    return int(changed[same])


def screen(
    evaluator: Evaluator,
    centre: Point,
    known: NDArray[np.bool_],
    trials: int,
    allowance: int,
    rng: np.random.Generator,
) -> NDArray[np.bool_]:
    """A mask of the weights in `known`, and of those that change one of `trials` games.

    It plays at most `allowance` games.
    """
    live = known.copy()
    size = len(centre)
    last = evaluator.played + allowance - size.bit_length() - 2
    for _ in range(trials):
        game = evaluator.played
        base = centre + _JITTER * rng.standard_normal(size)
        perturbed = base + rng.choice([-1, 1], size) * rng.uniform(*_PERTURBATION, size)
        outcome = None
        while not live.all():
            if evaluator.played > last:
                return live
            outcome = outcome or evaluator.outcome(base, game)
            point = np.where(live, base, perturbed)
            if evaluator.outcome(point, game) == outcome:
                break
            live[_find_live_weight(evaluator, game, outcome, base, point)] = True
    return live
