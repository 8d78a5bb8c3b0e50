"""The waits before play, and the kernels that a first run compiles."""

import json
import statistics
import subprocess
import sys
import tempfile
import time

import experiments
from experiments.core.results.wording import table
from tools.bench.measuring import CASE, PAIRS, environment, timed

_MOST_NAMED = 5


def _help_seconds() -> float:
    start = time.perf_counter()
    subprocess.check_output([sys.executable, "-m", "experiments", "--help"])
    return time.perf_counter() - start


def start_up(_: str) -> str:
    """The waits before play."""
    usual = "run", CASE, "--games=100"
    with tempfile.TemporaryDirectory() as empty:
        cold = timed(empty, *usual).seconds
        warm = statistics.median(timed(empty, *usual).seconds for _ in range(PAIRS))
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
        command = [
            sys.executable,
            "-c",
            "from tools.bench.starting import print_compiled; print_compiled()",
        ]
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
