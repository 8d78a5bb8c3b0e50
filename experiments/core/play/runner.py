"""Deals games out to an executor in chunks, and hands their rows back in order."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent import futures
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from experiments.core.play.executors import Chunk, ChunkSizer, Executor, GameRange
from experiments.core.play.progress import Advance
from experiments.core.results.games import ENDINGS
from simcore.constants.codes import Ending
from simcore.core.case import Case
from simcore.core.engine import Player
from simcore.messages.errors import InputError

_AHEAD = 32  # chunks for each slot that may wait behind a late one


@dataclass(frozen=True, eq=False)
class Job:
    """A range of games of one case, with its players and seed."""

    case: Case
    players: Sequence[Player]
    seed: int
    games: int
    first: int = 0


@dataclass(frozen=True)
class Played:
    """The bare facts of a job's games, and the CPU time that they took."""

    columns: NDArray[np.int32]  # [column][game]
    cpu_seconds: float

    def then(self, more: "Played") -> "Played":
        """These games, followed by more of the same job."""
        return Played(np.hstack([self.columns, more.columns]), self.cpu_seconds + more.cpu_seconds)


def games_table(case: Case, columns: NDArray[np.int32], first: int = 0) -> pd.DataFrame:
    """The games as a table, with a row for each and its level and ending in words."""
    *facts, levels = columns
    table: dict[str, Any] = {
        "game": np.arange(first, first + len(levels), dtype=np.int32),
        "level": pd.Categorical.from_codes(levels, pd.Index(v.name for v in case.scenario.victory)),
        **dict(zip(case.columns, facts, strict=True)),
    }
    endings = table["ending"] - Ending.FINISHED
    table["ending"] = pd.Categorical.from_codes(endings, pd.Index(ENDINGS))
    return pd.DataFrame(table, copy=False)


class Delivery(NamedTuple):
    """A chunk that has been played, with its job and the number of its first game."""

    job: Job
    first: int
    chunk: Chunk


class _Queue:
    """The chunks that have been dealt out and not yet handed back."""

    def __init__(self, executor: Executor, advance: Advance) -> None:
        self._executor, self._advance = executor, advance
        self._dealt: deque[tuple[Job, int, futures.Future[Chunk]]] = deque()
        self._running: dict[futures.Future[Chunk], ChunkSizer] = {}

    def __bool__(self) -> bool:
        return bool(self._dealt)

    @property
    def is_full(self) -> bool:
        """Whether enough chunks are under way to keep the executor busy."""
        slots = self._executor.slots
        return len(self._running) >= 2 * slots or len(self._dealt) >= _AHEAD * slots

    def add(self, job: Job, first: int, future: futures.Future[Chunk], sizer: ChunkSizer) -> None:
        self._dealt.append((job, first, future))
        self._running[future] = sizer

    def collect(self) -> Iterator[Delivery]:
        """Wait for a chunk, and give all that are next in order."""
        for future in self._executor.wait(self._running):
            self._running.pop(future).record(chunk := future.result())
            self._advance(len(chunk.rows))
        while self._dealt and self._dealt[0][2] not in self._running:
            job, first, future = self._dealt.popleft()
            yield Delivery(job, first, future.result())


def stream(jobs: Iterable[Job], executor: Executor, advance: Advance) -> Iterator[Delivery]:
    """The next job is seated while the last chunks of the one before are in play."""
    queue = _Queue(executor, advance)
    for job in jobs:
        matchup, sizer = executor.seat(job.case, job.players), ChunkSizer(executor)
        first, end = job.first, job.first + job.games
        while first < end:
            while queue.is_full:
                yield from queue.collect()
            dealt = GameRange(first, sizer.share_of(end - first))
            queue.add(job, first, matchup.submit(job.seed, [dealt]), sizer)
            first += dealt.games
    while queue:
        yield from queue.collect()


def _room_for(job: Job) -> NDArray[np.int32]:
    width = len(job.case.columns) + 1
    try:
        return np.empty((width, job.games), np.int32)
    except MemoryError:
        need = f"{job.games:,} games need {4 * width * job.games / 1e9:,.0f} GB of memory"
        raise InputError(f"{need}; `batch` keeps them on disk", source="--games") from None


def play_all(jobs: Sequence[Job], executor: Executor, advance: Advance) -> list[Played]:
    """Play the jobs, and keep all their games in memory."""
    columns, seconds = {job: _room_for(job) for job in jobs}, dict.fromkeys(jobs, 0.0)
    for job, first, (rows, cpu_seconds) in stream(jobs, executor, advance):
        columns[job][:, first - job.first :][:, : len(rows)] = rows.T
        seconds[job] += cpu_seconds
    return [Played(columns[job], seconds[job]) for job in jobs]
