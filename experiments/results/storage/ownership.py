"""Tells which files of a folder ogresim can show that it wrote, and so may delete or replace."""

from collections.abc import Iterable
from pathlib import Path

from experiments.results.manifest import Stored
from experiments.results.storage import columnar, files, parts, swap
from experiments.results.storage.folders import GAMES, MANIFEST
from experiments.results.storage.manifests import is_batch


def owned(folder: Path, held: Stored | None) -> list[str]:
    """The files of the result that the folder holds, but for any that have been changed.

    Damaged games still count as its own, so that they can be played again.
    """
    if held is None:
        return []
    names = [MANIFEST, *files.unchanged(folder, held.files)]
    if is_batch(held):
        names += parts.names_in(folder)
    elif GAMES not in names and not (folder / GAMES).is_symlink():
        names += [GAMES] * columnar.is_marked(folder / GAMES)
    return list(dict.fromkeys(names))


def check_room(folder: Path, held: Stored | None, needed: Iterable[str]) -> None:
    """Refuse a folder in which some other file has a needed name, or one of the held result's."""
    own = {*owned(folder, held)}
    listed = [name for name in (held.files if held else ()) if files.is_inside(folder, name)]
    for name in (*needed, *listed):
        for other in swap.obstacles(folder, name, own):
            raise swap.InTheWayError(folder, other)
