"""Plays games in short chunks on a pool of threads.

Compiled code ignores Ctrl-C, so each chunk is sized to take a fraction of a second. A game depends
only on its seed and number, so neither the chunks nor the threads change any row.
"""

import os
import time
from collections.abc import Callable, Iterable
from concurrent import futures
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from experiments.results.storage import ENDINGS
from experiments.running.progress import Advance
from simcore.engine import Engine
from simcore.errors import InputError
from simcore.files.case import Case
from simcore.state.codes import Ending

CHUNK_SECONDS = 0.1
FIRST_CHUNK = 4
MAX_THREADS = 1024


@dataclass(frozen=True)
class Job:
    engine: Callable[[], Engine]  # called when its turn comes, as an engine takes much memory
    seed: int
    games: int
    first: int = 0


@dataclass(frozen=True)
class Played:
    columns: NDArray[np.int32]  # [column][game]
    cpu_seconds: float

    def then(self, more: "Played") -> "Played":
        return Played(np.hstack([self.columns, more.columns]), self.cpu_seconds + more.cpu_seconds)


def games_table(case: Case, played: Played) -> pd.DataFrame:
    *facts, levels = played.columns
    columns: dict[str, Any] = {
        "game": np.arange(len(levels), dtype=np.int32),
        "level": pd.Categorical.from_codes(levels, pd.Index(v.name for v in case.scenario.victory)),
        **dict(zip(case.columns, facts, strict=True)),
    }
    endings = columns["ending"] - Ending.FINISHED
    columns["ending"] = pd.Categorical.from_codes(endings, pd.Index(ENDINGS))
    return pd.DataFrame(columns, copy=False)


def available_threads() -> int:
    cores = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
    return len(cores) or os.cpu_count() or 1


class _Progress:
    """One job's games so far, from which the size of its next chunk follows."""

    def __init__(self, job: Job, width: int) -> None:
        try:
            self.columns = np.empty((width, job.games), np.int32)
        except MemoryError:
            cause = f"{job.games:,} games need {4 * width * job.games / 1e9:,.0f} GB of memory"
            raise InputError(cause, source="--games") from None
        self.job, self.done, self.seconds, self.size = job, 0, 0.0, FIRST_CHUNK

    def play(self, engine: Engine, start: int, count: int) -> tuple[int, float]:
        began, job = time.thread_time(), self.job
        self.columns[:, start : start + count] = engine.play(job.seed, job.first + start, count).T
        return count, time.thread_time() - began

    def record(self, count: int, seconds: float) -> None:
        self.done, self.seconds = self.done + count, self.seconds + seconds
        fitting = int(CHUNK_SECONDS * self.done / max(self.seconds, 1e-6))
        self.size = max(1, min(fitting, 4 * self.size))


def play_all(jobs: Iterable[Job], threads: int, advance: Advance) -> list[Played]:
    """The next job's engine is made while the last chunks of the one before are in play."""
    started: list[_Progress] = []
    running: dict[futures.Future[tuple[int, float]], _Progress] = {}

    def collect(until: int) -> None:
        while len(running) > until:
            for chunk in futures.wait(running, return_when=futures.FIRST_COMPLETED).done:
                count, seconds = chunk.result()
                running.pop(chunk).record(count, seconds)
                advance(count)

    pool = futures.ThreadPoolExecutor(threads)
    try:
        for job in jobs:
            engine, issued = job.engine(), 0
            started.append(progress := _Progress(job, engine.width))
            while issued < job.games:
                collect(2 * threads - 1)
                count = min(progress.size, engine.most_games, job.games - issued)
                running[pool.submit(progress.play, engine, issued, count)] = progress
                issued += count
        collect(0)
    finally:
        pool.shutdown(cancel_futures=True)
    return [Played(progress.columns, progress.seconds) for progress in started]


def play(engine: Engine, games: int, seed: int, threads: int, advance: Advance) -> Played:
    return play_all([Job(lambda: engine, seed, games)], threads, advance)[0]
