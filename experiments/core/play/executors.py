"""Who plays the games: this machine's threads, or the workers of a cluster.

Either takes short chunks through a `concurrent.futures.Executor`. A game depends only on its seed
and number, so neither the chunks nor the executor change any row.
"""

import abc
import os
import time
from collections.abc import Callable, Collection, Sequence
from concurrent import futures
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from experiments.core.play.progress import compile_notice
from policies.learner.practice import Plan, Progress, Trainer
from simcore.core.case import Case
from simcore.core.engine import Engine, Player, engine_for

MAX_THREADS = 1024
# Seconds. Windows counts a thread's CPU time in steps this long, whatever `get_clock_info` says,
# so a reading may be short by this much, and may be 0.
CLOCK_TICK = 1 / 64
_MOST_GROWTH = 4  # times the longest chunk that has been timed

Rows = NDArray[np.int32]  # [game][column], the victory level last
T = TypeVar("T")
# It takes a practice and a number of updates, and gives the practice after those.
SubmitPractice = Callable[[Progress, int], futures.Future[Progress]]


class GameRange(NamedTuple):
    """A stretch of games. `weights`, by side, take the place of the players' own."""

    first: int
    games: int
    weights: Sequence[NDArray[np.float64]] | None = None


class Chunk(NamedTuple):
    """The rows of some games, and the CPU time that they took."""

    rows: Rows
    cpu_seconds: float


def play_chunk(engine: Engine, seed: int, ranges: Sequence[GameRange]) -> Chunk:
    """Play some ranges of games on this thread."""
    began = time.thread_time()
    rows = [
        engine.play(seed, first + done, min(engine.most_games, games - done), weights)
        for first, games, weights in ranges
        for done in range(0, games, engine.most_games)
    ]
    return Chunk(np.concatenate(rows), time.thread_time() - began)


@dataclass(frozen=True)
class Matchup:
    """A case and its players, as an executor has taken them on."""

    case: Case
    players: Sequence[Player]
    submit: Callable[[int, Sequence[GameRange]], futures.Future[Chunk]]  # takes the seed


class Executor(abc.ABC):
    """Plays chunks of games, several at once."""

    slots: int  # the chunks that it plays at once
    chunk_seconds: float
    first_chunk: int  # games, before their length is known
    stretch_seconds: float  # of practice, in one task

    @abc.abstractmethod
    def seat(self, case: Case, players: Sequence[Player]) -> Matchup:
        """Make ready to play a case with these players, compiling if need be."""

    @abc.abstractmethod
    def trainer(self, plan: Plan) -> SubmitPractice:
        """Make ready to play the practices of a plan, compiling if need be."""

    def wait(self, running: Collection[futures.Future[T]]) -> set[futures.Future[T]]:
        """The chunks that are done, as soon as any is."""
        return futures.wait(running, return_when=futures.FIRST_COMPLETED).done


class Threads(Executor):
    """This machine's threads, as an executor."""

    chunk_seconds = 0.1  # compiled code ignores Ctrl-C
    first_chunk = 4
    stretch_seconds = 0.4

    def __init__(self, count: int, progress: bool = False) -> None:
        self.slots, self._progress = count, progress
        self._pool = futures.ThreadPoolExecutor(count)

    def __enter__(self) -> "Threads":
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def seat(self, case: Case, players: Sequence[Player]) -> Matchup:
        with compile_notice(self._progress):
            return self.seat_at(engine_for(case, players))

    def trainer(self, plan: Plan) -> SubmitPractice:
        with compile_notice(self._progress):
            trainer = Trainer(plan)
        return lambda progress, updates: self._pool.submit(trainer.advance, progress, updates)

    def seat_at(self, engine: Engine) -> Matchup:
        """Make ready to play on an engine that is already built."""
        return Matchup(
            engine.case,
            engine.players,
            lambda seed, ranges: self._pool.submit(play_chunk, engine, seed, ranges),
        )


class ChunkSizer:
    """How many games of one matchup fill a chunk, going by those played so far."""

    def __init__(self, executor: Executor) -> None:
        self._executor, self._games, self._seconds = executor, 0, 0.0
        self.size, self._longest = executor.first_chunk, 0

    def record(self, chunk: Chunk) -> None:
        """Take note of how long a chunk took."""
        self._games += len(chunk.rows)
        self._seconds += chunk.cpu_seconds
        self._longest = max(self._longest, len(chunk.rows))
        fitting = int(self._executor.chunk_seconds * self._games / max(self._seconds, CLOCK_TICK))
        self.size = max(1, min(fitting, _MOST_GROWTH * self._longest))

    def share_of(self, left: int) -> int:
        """The last chunks are shorter, so that the whole executor finishes together."""
        fair = max(self._executor.first_chunk, left // (2 * self._executor.slots))
        return min(self.size, fair, left)


def available_threads() -> int:
    """The number of cores that this process may use."""
    cores = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
    return len(cores) or os.cpu_count() or 1
