"""`make bench`: speed, scaling, memory and start-up. Run nothing else beside it.

Each figure comes from the real command in a process of its own. A shared machine's speed drifts,
so each ratio is a median over pairs of runs taken one after the other.
"""

import json
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from typing import Annotated, Any

import typer

from experiments.results.wording import table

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


@dataclass(frozen=True)
class Measured:
    result: dict[str, Any]
    seconds: float
    megabytes: float


def timed(cache: str, *words: str) -> Measured:
    command = [sys.executable, "-m", "experiments", *words, "--json"]
    start = time.perf_counter()
    with subprocess.Popen(
        command,
        env=os.environ | {"OGRESIM_CACHE": cache, "OGRESIM_CHECKED": "0"},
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


def main(
    games: Annotated[int, typer.Option(help="The size of the run that measures memory.")] = 10**6,
) -> None:
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryDirectory() as out:
        cold = measure(cache, CASES[0], 100).seconds
        warm = statistics.median(measure(cache, CASES[0], 100).seconds for _ in range(PAIRS))
        print(speeds(cache), end="\n\n", flush=True)
        print(answers(cache), end="\n\n", flush=True)
        ratio = scaling(cache, warm)
        large = measure(cache, CASES[0], games, "--threads=2", f"--out={out}")
    rows = [
        ["First 100-game run, with its compile", f"{cold:.1f} s"],
        ["A later 100-game run, whole process", f"{warm:.2f} s"],
        ["Two threads over one", f"{ratio:.2f}"],
        [f"{games:,} games on two threads, saved", f"{large.seconds:.0f} s"],
        ["Peak memory of that run", f"{large.megabytes:,.0f} MB"],
    ]
    print(table(rows))


if __name__ == "__main__":
    typer.run(main)
