"""Plays games in short chunks on a pool of threads.

Compiled code ignores Ctrl-C, so each chunk is sized to take a fraction of a second. A game depends
only on its seed and number, so neither the chunks nor the threads change any row.
"""

import os
import time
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
class Played:
    columns: NDArray[np.int32]  # [column][game]
    cpu_seconds: float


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


def play(engine: Engine, games: int, seed: int, threads: int, advance: Advance) -> Played:
    try:
        columns = np.empty((engine.width, games), np.int32)
    except MemoryError:
        cause = f"{games:,} games need {4 * engine.width * games / 1e9:,.0f} GB of memory"
        raise InputError(cause, source="--games") from None

    def play_chunk(first: int, count: int) -> tuple[int, float]:
        start = time.thread_time()
        columns[:, first : first + count] = engine.play(seed, first, count).T
        return count, time.thread_time() - start

    issued, done, seconds, size = 0, 0, 0.0, FIRST_CHUNK
    pool, running = futures.ThreadPoolExecutor(threads), set[futures.Future[tuple[int, float]]]()
    try:
        while done < games:
            while issued < games and len(running) < 2 * threads:
                count = min(size, games - issued)
                running.add(pool.submit(play_chunk, issued, count))
                issued += count
            finished, running = futures.wait(running, return_when=futures.FIRST_COMPLETED)
            for count, spent in (chunk.result() for chunk in finished):
                done, seconds = done + count, seconds + spent
                advance(count)
            fitting = int(CHUNK_SECONDS * done / max(seconds, 1e-6))
            size = max(1, min(fitting, 4 * size, engine.most_games))
    finally:
        pool.shutdown(cancel_futures=True)
    return Played(columns, seconds)
