"""Runs the real command in a process of its own, and measures it."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from typing import Any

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


def rates(result: dict[str, Any]) -> tuple[float, float]:
    """Games, and unit moves, for each CPU-second."""
    games = result["games"] / result["cpu_seconds"]
    return games, games * result["events"]["unit_moves"]


def play(cache: str, case: str, games: int, *options: str) -> dict[str, Any]:
    return measure(cache, case, games, "--threads=1", *options).result
