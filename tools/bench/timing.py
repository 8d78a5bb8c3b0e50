"""Runs the real command in a process of its own, and times it."""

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
    result: dict[str, Any]
    seconds: float
    megabytes: float


def settings(cache: str) -> dict[str, str]:
    return os.environ | {"OGRESIM_CACHE": cache, "OGRESIM_CHECKED": "0"}


def timed(cache: str, *words: str, **variables: str) -> Measured:
    command = [sys.executable, "-m", "experiments", *words, "--json"]
    start = time.perf_counter()
    with subprocess.Popen(
        command, env=settings(cache) | variables, stdout=subprocess.PIPE
    ) as process:
        output = process.stdout.read() if process.stdout else b""
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"failed: {' '.join(command)}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Measured(json.loads(output), time.perf_counter() - start, usage.ru_maxrss * unit / 1e6)


def measure(cache: str, case: str, games: int, *options: str) -> Measured:
    return timed(cache, "run", case, f"--games={games}", *options)
