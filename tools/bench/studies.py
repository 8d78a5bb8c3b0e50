"""The time and memory of studies, batches and clusters."""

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
from tools.bench.measuring import CASE, Measured, environment, measure, timed

QUESTIONS = [
    "balance mark-iii-attack --vary sides.defender.budget.armor=8..16",
    "price skirmish --side west --unit superheavy",
    "search skirmish --side west",
]


def answers(cache: str) -> str:
    """The time of some studies at their defaults, beside plain play of as many games."""
    rows = [["Two threads", "Seconds", "Games", "Over plain play"]]
    for question in QUESTIONS:
        command, case, *options = *question.split(), "--practice=0"
        timed(cache, command, case, *options, "--games=500")  # it may need an optional rule
        asked = timed(cache, command, case, *options, "--threads=2")
        games = asked.result["games"]
        plain = measure(cache, case, 40_000, "--threads=2")
        ratio = asked.seconds / games / (plain.seconds / plain.result["games"])
        rows.append([question, f"{asked.seconds:.0f}", f"{games:,}", f"{ratio:.2f}"])
    return table(rows)


EXPLAINED = ["forlorn-hope", "convoy", "beachhead", "rts", "dirtside-assault"]


def explaining(cache: str) -> str:
    """The time of `explain` at its defaults, beside that of `run`. Their players ship practised."""
    rows = [["Two threads", "Games read", "Explain, s", "Run, s", "Over run", "Peak MB"]]
    for case in EXPLAINED:
        timed(cache, "explain", case, "--games=5")  # to compile
        plain, asked = (timed(cache, word, case, "--threads=2") for word in ("run", "explain"))
        seconds = f"{asked.seconds:.0f}", f"{plain.seconds:.0f}"
        ratio, games = asked.seconds / plain.seconds, asked.result["games"]
        rows.append([case, f"{games:,}", *seconds, f"{ratio:.1f}", f"{asked.megabytes:.0f}"])
    return table(rows)


PRICE_LIST = "price skirmish --list --unit missile-tank,light-tank,gev,superheavy,howitzer"


def price_list(cache: str) -> str:
    """The time of a list of six units at its defaults, beside plain play of as many games."""
    timed(cache, "run", "skirmish", "--games=5")  # to compile
    asked = timed(cache, *PRICE_LIST.split(), "--anchor=heavy-tank", "--threads=2")
    plain = timed(cache, "run", "skirmish", "--games=40000", "--threads=2")
    games = asked.result["games"]
    ratio = asked.seconds / games / (plain.seconds / plain.result["games"])
    figures = f"{asked.seconds:.0f}", f"{games:,}", f"{ratio:.2f}", f"{asked.megabytes:.0f}"
    heads = ["Two threads", "Seconds", "Games", "Over plain play", "Peak MB"]
    return table([heads, [PRICE_LIST, *figures]])


CLUSTER_GAMES = 200_000
CLUSTER_PAIRS = 3
_CLUSTER_START = 6  # seconds


def batch(cache: str, case: str, games: int, *options: str) -> Measured:
    """Time `ogresim batch` on one case, into a new folder."""
    with tempfile.TemporaryDirectory() as folder:
        study = Path(folder, "study.toml")
        study.write_text(f'cases = ["{case}"]')
        sizes = f"--games={games}", "--practice=0"
        return timed(cache, "batch", str(study), *sizes, f"--out={folder}/out", *options)


def _play_seconds(measured: Measured) -> float:
    return float(measured.result["cells"][0]["run"]["cpu_seconds"])


def batches(cache: str) -> str:
    """The time and memory of long runs.

    Their time over the CPU time of play shows the cost of size, whatever the machine's speed does.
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
    """Start a local cluster and give its address. It is stopped for the runs beside it."""
    dask = [sys.executable, "-m", "dask"]
    local = ["--host=127.0.0.1", "--no-dashboard"]
    local += ["--dashboard-address=127.0.0.1:0"]
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        file = Path(folder, "scheduler.json")
        worker = ["worker", "--nthreads=1", "--no-nanny"]
        for words in (["scheduler", "--port=0"], worker, worker):
            command = [*dask, *words, *local, f"--scheduler-file={file}"]
            process = subprocess.Popen(command, env=environment(cache), stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
        time.sleep(_CLUSTER_START)
        yield json.loads(file.read_text())["address"]


def cluster(cache: str) -> str:
    """The speed of two Dask workers over that of two threads."""
    rows = [[f"{CLUSTER_GAMES:,} games", "Two threads, s", "Two workers, s", "Speed"]]
    ratios = []
    for pair in range(1, CLUSTER_PAIRS + 1):
        local = batch(cache, CASE, CLUSTER_GAMES, "--threads=2").seconds
        with _two_workers(cache) as address:
            remote = batch(cache, CASE, CLUSTER_GAMES, f"--scheduler={address}").seconds
        ratios.append(local / remote)
        rows.append([f"Pair {pair}", f"{local:.0f}", f"{remote:.0f}", f"{ratios[-1]:.0%}"])
    return table([*rows, ["Median", "", "", f"{statistics.median(ratios):.0%}"]])
