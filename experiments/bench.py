"""`make bench`: speed, scaling, memory and start-up. Run nothing else beside it.

Each figure comes from the real command in a process of its own. A shared machine's speed drifts,
so each ratio is a median over pairs of runs taken one after the other.
"""

import contextlib
import json
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from experiments.results.wording import table
from simcore.errors import unknown

CASES = ["forlorn-hope", "forlorn-hope:reload-packs", "forlorn-hope:rifles-only"]
CASES += [f"forlorn-hope:{variant}" for variant in ("advanced", "ogre", "g1", "g2", "g3", "s3")]
CASES += ["mark-iii-attack", "mark-v-attack", "skirmish", "skirmish:open", "skirmish:close"]
CASES += ["citadel", "convoy", "beachhead", "icepick"]
CASES += [f"skirmish:{variant}" for variant in ("air", "sight", "super-ogres")]
CASES += ["rts", "rts:four-player", "dirtside-assault", "dirtside-assault:mark-vi"]
GAMES = {"beachhead": 500, "rts": 400, "rts:four-player": 100}  # for a speed; 3,000 of the rest
GAMES["dirtside-assault:mark-vi"] = 500
QUESTIONS = [
    "balance mark-iii-attack --vary sides.defender.budget.armor=8..16",
    "price skirmish --side west --unit superheavy",
    "search skirmish --side west",
]
PAIRS = 5
CLUSTER_GAMES, CLUSTER_PAIRS = 200_000, 3
_CLUSTER_START = 6  # seconds


@dataclass(frozen=True)
class Measured:
    result: dict[str, Any]
    seconds: float
    megabytes: float


def _settings(cache: str) -> dict[str, str]:
    return os.environ | {"OGRESIM_CACHE": cache, "OGRESIM_CHECKED": "0"}


def timed(cache: str, *words: str) -> Measured:
    command = [sys.executable, "-m", "experiments", *words, "--json"]
    start = time.perf_counter()
    with subprocess.Popen(
        command,
        env=_settings(cache),
        stdout=subprocess.PIPE,
    ) as process:
        output = process.stdout.read() if process.stdout else b""
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"failed: {' '.join(command)}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Measured(json.loads(output), time.perf_counter() - start, usage.ru_maxrss * unit / 1e6)


def measure(cache: str, case: str, games: int, *options: str) -> Measured:
    return timed(cache, "run", case, f"--games={games}", *options)


def answers(cache: str) -> str:
    """The workbench at its defaults, beside plain play of as many games of the same case."""
    rows = [["Two threads", "Seconds", "Games", "Over plain play"]]
    for question in QUESTIONS:
        command, case, *options = question.split()
        timed(cache, command, case, *options, "--games=500")  # it may need an optional rule
        asked = timed(cache, command, case, *options, "--threads=2")
        games, plain = asked.result["games"], measure(cache, case, 40_000, "--threads=2")
        ratio = asked.seconds / games / (plain.seconds / plain.result["games"])
        rows.append([question, f"{asked.seconds:.0f}", f"{games:,}", f"{ratio:.2f}"])
    return table(rows)


def speeds(cache: str) -> str:
    rows = [["One thread", "Games/CPU-s", "Unit moves/CPU-s", "Turns"]]
    for case in CASES:
        results = [
            measure(cache, case, GAMES.get(case, 3000), "--threads=1").result for _ in range(3)
        ]
        rate = statistics.median(result["games"] / result["cpu_seconds"] for result in results)
        moves, turns = results[0]["events"]["unit_moves"], results[0]["turns"]
        rows.append([case, f"{rate:,.0f}", f"{rate * moves:,.0f}", f"{turns:.1f}"])
    return table(rows)


def scaling(cache: str, start_up: float) -> float:
    def playing_time(threads: int) -> float:
        return measure(cache, CASES[0], 20_000, f"--threads={threads}").seconds - start_up

    return statistics.median(playing_time(1) / playing_time(2) for _ in range(PAIRS))


def start_up(cache: str) -> str:
    with tempfile.TemporaryDirectory() as empty:
        cold = measure(empty, CASES[0], 100).seconds
    warm = statistics.median(measure(cache, CASES[0], 100).seconds for _ in range(PAIRS))
    rows = [
        ["First 100-game run, with its compile", f"{cold:.1f} s"],
        ["A later 100-game run, whole process", f"{warm:.2f} s"],
        ["Two threads over one", f"{scaling(cache, warm):.2f}"],
    ]
    return table(rows)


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
            process = subprocess.Popen(command, env=_settings(cache), stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
        time.sleep(_CLUSTER_START)
        yield json.loads(file.read_text())["address"]


def cluster(cache: str) -> str:
    rows, ratios = [[f"{CLUSTER_GAMES:,} games", "Two threads, s", "Two workers, s", "Speed"]], []
    for pair in range(1, CLUSTER_PAIRS + 1):
        local = batch(cache, CASES[0], CLUSTER_GAMES, "--threads=2").seconds
        with _two_workers(cache) as address:
            remote = batch(cache, CASES[0], CLUSTER_GAMES, f"--scheduler={address}").seconds
        ratios.append(local / remote)
        rows.append([f"Pair {pair}", f"{local:.0f}", f"{remote:.0f}", f"{ratios[-1]:.0%}"])
    return table([*rows, ["Median", "", "", f"{statistics.median(ratios):.0%}"]])


PARTS = {
    "speeds": speeds,
    "answers": answers,
    "start-up": start_up,
    "cluster": cluster,
    "batches": batches,
}


def main(parts: Annotated[list[str] | None, typer.Argument(help=", ".join(PARTS))] = None) -> None:
    if wrong := set(parts or ()) - PARTS.keys():
        raise typer.BadParameter(unknown("part", min(wrong), PARTS))
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    with tempfile.TemporaryDirectory() as cache:
        measure(cache, CASES[0], 100)
        for name in parts or PARTS:
            print(PARTS[name](cache), end="\n\n", flush=True)


if __name__ == "__main__":
    typer.run(main)
