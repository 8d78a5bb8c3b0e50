"""`make bench`: prints the parts that are named, or all. Run nothing else beside it.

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

import experiments
from experiments.core.results.wording import table
from simcore.messages.errors import unknown

CASE = "forlorn-hope"
PAIRS = 5


@dataclass(frozen=True)
class Measured:
    """One command's JSON output, its wall time and its peak memory."""

    result: dict[str, Any]
    seconds: float
    megabytes: float


def environment(cache: str) -> dict[str, str]:
    """The variables for a process that uses this cache and the unchecked build."""
    return os.environ | {"OGRESIM_CACHE": cache, "OGRESIM_CHECKED": "0"}


def timed(cache: str, *words: str, **variables: str) -> Measured:
    """Run `ogresim` with these words and extra environment variables."""
    command = [sys.executable, "-m", "experiments", *words, "--json"]
    start = time.perf_counter()
    with subprocess.Popen(
        command, env=environment(cache) | variables, stdout=subprocess.PIPE
    ) as process:
        output = process.stdout.read() if process.stdout else b""
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"failed: {' '.join(command)}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Measured(json.loads(output), time.perf_counter() - start, usage.ru_maxrss * unit / 1e6)


def measure(cache: str, case: str, games: int, *options: str) -> Measured:
    """Time `ogresim run` on a case, with `tactical`'s play unless the options ask for practice."""
    plain = [] if any("--practice" in option for option in options) else ["--practice=0"]
    return timed(cache, "run", case, f"--games={games}", *plain, *options)


# These bring in rules that their scenario does not.
VARIANTS = {
    "forlorn-hope": ["reload-packs", "advanced", "ogre"],
    "skirmish": ["air", "sight", "super-ogres"],
    "rts": ["four-player"],
    "dirtside-assault": ["mark-vi"],
}
TENFOLD = [
    "--set=sides.attacker.budget.infantry=480",
    "--set=sides.attacker.force.heavy-weapons=120",
    "--set=sides.defender.budget={ armor = 100, infantry = 80 }",
]
_TRIAL_GAMES = 20
_RUNS = 3


def _rates(result: dict[str, Any]) -> tuple[float, float]:
    """Games, and unit moves, for each CPU-second."""
    games = result["games"] / result["cpu_seconds"]
    return games, games * result["events"]["unit_moves"]


def _play(cache: str, case: str, games: int, *options: str) -> dict[str, Any]:
    return measure(cache, case, games, "--threads=1", *options).result


def speeds(cache: str) -> str:
    """The speed of each scenario, in runs of about a second, beside that of plain Python."""
    plain = timed(cache, "run", CASE, "--games=1", "--practice=0", NUMBA_DISABLE_JIT="1").result
    games, baseline = _rates(plain)
    rows = [["One thread", "Games/CPU-s", "Unit moves/CPU-s", "Over the baseline", "Turns"]]
    rows.append(["Baseline: one game uncompiled", f"{games:.1f}", f"{baseline:,.0f}", "1", ""])
    for name in (scenario["name"] for scenario in experiments.list().to_dict()["scenarios"]):
        for case in (name, *(f"{name}:{variant}" for variant in VARIANTS.get(name, ()))):
            size = max(_TRIAL_GAMES, round(_rates(_play(cache, case, _TRIAL_GAMES))[0]))
            results = [_play(cache, case, size) for _ in range(_RUNS)]
            games, moves = sorted(map(_rates, results))[_RUNS // 2]
            figures = (f"{figure:,.0f}" for figure in (games, moves, moves / baseline))
            rows.append([case, *figures, f"{results[0]['turns']:.1f}"])
    return table(rows)


def learner(cache: str) -> str:
    """The speed of play with `learner` on both sides, over that with `tactical`."""
    seed = "--practice-seed=1"  # The usual seed ships practised.
    measure(cache, CASE, 1, "--practice=4")
    practice = measure(cache, CASE, 1, seed)
    ratios = [
        _rates(_play(cache, CASE, 1500, seed))[0] / _rates(_play(cache, CASE, 3000))[0]
        for _ in range(PAIRS)
    ]
    return (
        f"`learner` plays {CASE} at {statistics.median(ratios):.2f} of the speed of `tactical`. "
        f"Its practice took {practice.seconds:.0f} s and {practice.megabytes:.0f} MB."
    )


def growth(cache: str) -> str:
    """The cost of a game, and of a unit's move, with ten times the units."""
    pairs = [
        (_rates(_play(cache, CASE, 2000)), _rates(_play(cache, CASE, 60, *TENFOLD)))
        for _ in range(PAIRS)
    ]
    game, move = (statistics.median(few[k] / many[k] for few, many in pairs) for k in range(2))
    heading = f"{CASE} with ten times the units"
    return table([[heading, "Cost"], ["A game", f"{game:.1f}"], ["A unit's move", f"{move:.2f}"]])


def scaling(cache: str) -> str:
    """The speed of two threads over that of one."""

    def playing_time(threads: int) -> float:
        long, short = (measure(cache, CASE, n, f"--threads={threads}") for n in (40_000, 1))
        return long.seconds - short.seconds

    ratios = sorted(playing_time(1) / playing_time(2) for _ in range(PAIRS))
    spread = f"{ratios[0]:.2f} to {ratios[-1]:.2f}"
    return table([["Two threads over one", f"{statistics.median(ratios):.2f}", spread]])


_MOST_NAMED = 5


def _help_seconds() -> float:
    start = time.perf_counter()
    subprocess.check_output([sys.executable, "-m", "experiments", "--help"])
    return time.perf_counter() - start


def start_up(cache: str) -> str:
    """The waits before play."""
    with tempfile.TemporaryDirectory() as empty:
        cold = measure(empty, CASE, 100).seconds
    warm = statistics.median(measure(cache, CASE, 100).seconds for _ in range(PAIRS))
    helping = statistics.median(_help_seconds() for _ in range(PAIRS))
    rows = [
        ["First 100-game run, with its compile", f"{cold:.1f} s"],
        ["A later 100-game run, whole process", f"{warm:.2f} s"],
        ["ogresim --help", f"{helping:.2f} s"],
    ]
    return table(rows)


def kernels(_: str) -> str:
    """The kernels that a first run compiles.

    A kernel is translated once, and optimised in each piece of code that reaches it.
    """
    with tempfile.TemporaryDirectory() as empty:
        command = [sys.executable, "-c", "from tools import bench; bench.print_compiled()"]
        output = subprocess.check_output(command, env=environment(empty))
    rows = [["Kernels of a first run", "In all", "More than once", "Most often"]]
    for step, counts in json.loads(output).items():
        again = sorted((name for name in counts if counts[name] > 1), key=lambda n: -counts[n])
        named = (f"{name.rpartition('.')[2]} {counts[name]}" for name in again[:_MOST_NAMED])
        rows.append([step, str(len(counts)), str(len(again)), ", ".join(named)])
    return table(rows)


def print_compiled() -> None:
    """Play one game, and print as JSON how often each kernel went through each step."""
    from simcore.jit import compiler

    experiments.run(CASE, games=1, progress=False)
    print(json.dumps({"Translated": compiler.TRANSLATED, "Optimised": compiler.OPTIMISED}))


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


PARTS = {
    "speeds": speeds,
    "learner": learner,
    "growth": growth,
    "scaling": scaling,
    "start-up": start_up,
    "kernels": kernels,
    "answers": answers,
    "cluster": cluster,
    "batches": batches,
}


def main(parts: Annotated[list[str] | None, typer.Argument(help=", ".join(PARTS))] = None) -> None:
    """Measure the parts that are named, or all."""
    if wrong := set(parts or ()) - PARTS.keys():
        raise typer.BadParameter(unknown("part", min(wrong), PARTS))
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    with tempfile.TemporaryDirectory() as cache:
        measure(cache, CASE, 100)
        for name in parts or PARTS:
            print(PARTS[name](cache), end="\n\n", flush=True)


if __name__ == "__main__":
    typer.run(main)
