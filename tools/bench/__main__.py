"""Prints the parts that are named, or all."""

import os
import platform
import tempfile
from typing import Annotated

import typer

from simcore.messages.errors import unknown
from tools.bench import learning, playing, starting, studies
from tools.bench.measuring import CASE, measure

PARTS = {
    "speeds": playing.speeds,
    "growth": playing.growth,
    "crowds": playing.crowds,
    "scaling": playing.scaling,
    "luck": playing.luck,
    "learner": learning.learner,
    "practice": learning.practice,
    "lookahead": learning.lookahead,
    "start-up": starting.start_up,
    "kernels": starting.kernels,
    "answers": studies.answers,
    "explaining": studies.explaining,
    "price-list": studies.price_list,
    "cluster": studies.cluster,
    "batches": studies.batches,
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
