"""Long runs: on threads, and on a cluster."""

import contextlib
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from experiments.core.results.wording import table
from tools.bench.timing import CASE, Measured, settings, timed

CLUSTER_GAMES, CLUSTER_PAIRS = 200_000, 3
_CLUSTER_START = 6  # seconds


def batch(cache: str, case: str, games: int, *options: str) -> Measured:
    """Of one case, into a new folder."""
    with tempfile.TemporaryDirectory() as folder:
        (study := Path(folder, "study.toml")).write_text(f'cases = ["{case}"]')
        return timed(
            cache, "batch", str(study), f"--games={games}", f"--out={folder}/out", *options
        )


def _play_seconds(measured: Measured) -> float:
    return float(measured.result["cells"][0]["run"]["cpu_seconds"])


def batches(cache: str) -> str:
    """Time over the CPU time of play shows the cost of size, whatever the machine's speed does.

    `rush` plays, since quicker games ask more of the storing.
    """
    options = "--threads=2", "--policy=attacker=rush", "--policy=defender=rush"
    rows = [["A batch on two threads", "Seconds", "Over the first", "Over play", "Peak MB"]]
    batch(cache, "mark-iii-attack", 100, *options)  # to compile
    runs = {games: batch(cache, "mark-iii-attack", games, *options) for games in (10**6, 10**7)}
    for games, run in runs.items():
        ratios = run.seconds / runs[10**6].seconds, run.seconds / (_play_seconds(run) / 2)
        figures = (
            f"{run.seconds:,.0f}",
            *(f"{ratio:.2f}" for ratio in ratios),
            f"{run.megabytes:.0f}",
        )
        rows.append([f"{games:,} games", *figures])
    return table(rows)


@contextlib.contextmanager
def _two_workers(cache: str) -> Iterator[str]:
    """Gives the scheduler's address. The cluster is stopped for the runs beside it."""
    dask, local = [sys.executable, "-m", "dask"], ["--host=127.0.0.1", "--no-dashboard"]
    local += ["--dashboard-address=127.0.0.1:0"]
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        file = Path(folder, "scheduler.json")
        worker = ["worker", "--nthreads=1", "--no-nanny"]
        for words in (["scheduler", "--port=0"], worker, worker):
            command = [*dask, *words, *local, f"--scheduler-file={file}"]
            process = subprocess.Popen(command, env=settings(cache), stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
        time.sleep(_CLUSTER_START)
        yield json.loads(file.read_text())["address"]


def cluster(cache: str) -> str:
    rows, ratios = [[f"{CLUSTER_GAMES:,} games", "Two threads, s", "Two workers, s", "Speed"]], []
    for pair in range(1, CLUSTER_PAIRS + 1):
        local = batch(cache, CASE, CLUSTER_GAMES, "--threads=2").seconds
        with _two_workers(cache) as address:
            remote = batch(cache, CASE, CLUSTER_GAMES, f"--scheduler={address}").seconds
        ratios.append(local / remote)
        rows.append([f"Pair {pair}", f"{local:.0f}", f"{remote:.0f}", f"{ratios[-1]:.0%}"])
    return table([*rows, ["Median", "", "", f"{statistics.median(ratios):.0%}"]])
