"""What runs on a Dask worker.

This file is sent as source text, so it runs on any version of Python, and without ogresim.
"""

from collections.abc import Sequence
from typing import Any


def own_version() -> str:
    """The worker's release, engine and version of Python."""
    try:
        from experiments.core.results.engine_version import installed
    except ImportError:
        return "no ogresim, or a folder that hides it"
    return installed()


def play(wanted: str, packed: bytes, seed: int, ranges: Sequence[Any]) -> Any:
    """A chunk of games; or the worker's version, by its address, if that is not the one wanted."""
    if (own := own_version()) != wanted:  # it joined after the first check
        from distributed import get_worker

        return {get_worker().address: own}
    from experiments.core.play import serialize

    return serialize.play(packed, seed, ranges)
