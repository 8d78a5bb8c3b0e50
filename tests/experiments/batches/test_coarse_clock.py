"""Chunks and dry runs stay short on a CPU clock that ticks 64 times a second, as on Windows."""

import math
from types import SimpleNamespace

import numpy as np
import pytest

import experiments as ex
from experiments.core.play import executors
from experiments.core.play.executors import Chunk, ChunkSizer, Threads

TICK = 0.015625


class FakeEngine:
    """Each game adds a fixed time to a clock that is read in whole ticks."""

    most_games = 10**9

    def __init__(self, seconds_a_game):
        self.seconds_a_game, self.seconds = seconds_a_game, 0.0

    def seat(self, case, players):
        self.case, self.players = case, players
        return self

    def play(self, seed, first, games, weights):
        self.seconds += games * self.seconds_a_game
        return np.zeros((games, 0), np.int32)

    def thread_time(self):
        return math.floor(self.seconds / TICK) * TICK


@pytest.mark.parametrize("seconds_a_game", [2e-5, 5e-4, 3e-3, 0.05])
def test_a_dry_run_plays_for_seconds_and_finds_the_time(seconds_a_game, tmp_path, monkeypatch):
    engine = FakeEngine(seconds_a_game)
    monkeypatch.setattr(executors, "engine_for", engine.seat)
    monkeypatch.setattr(executors, "time", engine)
    study = tmp_path / "study.toml"
    study.write_text('cases = ["skirmish"]\ngames = 2_000_000', encoding="utf-8")
    forecast = ex.batch(study, dry_run=True, threads=1, progress=False)
    assert engine.seconds < 4
    assert forecast.cpu_seconds == pytest.approx(2_000_000 * seconds_a_game, rel=0.03)


def chunk_of(games, seconds):
    return Chunk(np.zeros((games, 0), np.int32), seconds)


def test_many_short_chunks_that_read_zero_do_not_make_a_long_one():
    """Each thread has its own clock, so all their first chunks may read 0."""
    pace = ChunkSizer(SimpleNamespace(first_chunk=4, chunk_seconds=0.1, slots=16))
    for _ in range(32):
        pace.record(chunk_of(4, 0.0))
    assert pace.share_of(10**9) == 16


def test_chunks_grow_until_they_fill_their_time():
    engine, pace = FakeEngine(1e-4), ChunkSizer(Threads(1))
    for _ in range(30):
        began = engine.thread_time()
        engine.play(0, 0, pace.size, None)
        pace.record(chunk_of(pace.size, engine.thread_time() - began))
        assert pace.size * 1e-4 < 2 * Threads.chunk_seconds
    assert pace.size * 1e-4 == pytest.approx(Threads.chunk_seconds, rel=0.02)
