"""Prints the parts that are named, or all. Run nothing else beside it.

Each figure comes from the real command in a process of its own. A shared machine's speed drifts,
so each ratio is a median over pairs of runs taken one after the other.
"""

import os
import platform
import tempfile
from typing import Annotated

import typer

from simcore.messages.errors import unknown
from tools.bench.batches import batches, cluster
from tools.bench.speeds import growth, scaling, speeds
from tools.bench.start_up import kernels, start_up
from tools.bench.studies import answers
from tools.bench.timing import CASE, measure

PARTS = {
    "speeds": speeds,
    "growth": growth,
    "scaling": scaling,
    "start-up": start_up,
    "kernels": kernels,
    "answers": answers,
    "cluster": cluster,
    "batches": batches,
}


def main(parts: Annotated[list[str] | None, typer.Argument(help=", ".join(PARTS))] = None) -> None:
    if wrong := set(parts or ()) - PARTS.keys():
        raise typer.BadParameter(unknown("part", min(wrong), PARTS))
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    with tempfile.TemporaryDirectory() as cache:
        measure(cache, CASE, 100)
        for name in parts or PARTS:
            print(PARTS[name](cache), end="\n\n", flush=True)


if __name__ == "__main__":
    typer.run(main)
