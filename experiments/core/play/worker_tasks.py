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


def _other_version(wanted: str) -> dict[str, str]:
    """The worker's version by its address, if it joined after the first check with a wrong one."""
    if (own := own_version()) == wanted:
        return {}
    from distributed import get_worker

    return {get_worker().address: own}


def play(wanted: str, packed: bytes, seed: int, ranges: Sequence[Any]) -> Any:
    """A chunk of games; or the worker's version, if that is not the one wanted."""
    if other := _other_version(wanted):
        return other
    from experiments.core.play import serialize

    return serialize.play(packed, seed, ranges)


def practise(wanted: str, packed: bytes, progress: bytes, updates: int) -> Any:
    """A practice after more updates; or the worker's version, if that is not the one wanted."""
    if other := _other_version(wanted):
        return other
    from experiments.core.play import serialize

    return serialize.practise(packed, progress, updates)
