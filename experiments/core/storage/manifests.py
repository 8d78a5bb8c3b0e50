"""Reads a folder's manifest, and tells from it which of the files there ogresim may replace."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TypeGuard

from experiments.core.disk import files, swap
from experiments.core.disk.files import GAMES, MANIFEST
from experiments.core.results.manifest import FORMAT, BaseManifest, Manifest
from experiments.core.results.study import BATCH, STUDIES, StudyManifest
from experiments.core.storage import columnar, format_1, parts
from simcore.messages.errors import InputError


def read_manifest(folder: Path) -> Manifest | StudyManifest:
    """The manifest in today's format, whichever it was written in."""
    path = folder / MANIFEST
    try:
        data = json.loads(path.read_bytes())
        if data["format"] not in (1, FORMAT):
            cause = f"this release reads formats 1 and {FORMAT}, not {data['format']}"
            raise InputError(cause, "format", str(path))
        if data["format"] == 1:
            data = format_1.migrated(data, folder)
        is_study = data["command"] in STUDIES
        return StudyManifest.model_validate(data) if is_study else Manifest.model_validate(data)
    except InputError:
        raise
    except OSError as error:
        is_absent = isinstance(error, FileNotFoundError | NotADirectoryError)
        cure = "; name a folder that a command such as `run` wrote with --out" if is_absent else ""
        raise InputError(f"cannot be read: {error.strerror}{cure}", source=str(path)) from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else str(error)
        raise InputError(f"not a result's manifest: {cause}", source=str(path)) from None


def held_manifest(folder: Path) -> Manifest | StudyManifest | None:
    """The folder's manifest, or None if it has none that this release can read."""
    try:
        return read_manifest(folder)
    except InputError:
        return None


def is_batch(manifest: BaseManifest | None) -> TypeGuard[StudyManifest]:
    """Whether its games are in parts. A rescored batch has them in one file, like any study."""
    is_named = isinstance(manifest, StudyManifest) and manifest.command == BATCH
    return manifest is not None and is_named and GAMES not in manifest.files


def owned(folder: Path, held: BaseManifest | None) -> list[str]:
    """The files of the result that the folder holds, but for any that have been changed.

    Damaged games still count as its own, so that they can be played again.
    """
    if held is None:
        return []
    names = [MANIFEST, *files.unchanged(folder, held.files)]
    if is_batch(held):
        names += parts.names_in(folder)
    elif not (folder / GAMES).is_symlink() and columnar.is_marked(folder / GAMES):
        names.append(GAMES)
    return list(dict.fromkeys(names))


def check_room(folder: Path, held: BaseManifest | None, needed: Iterable[str]) -> None:
    """Refuse a folder in which some other file has a needed name, or one of the held result's."""
    own = {*owned(folder, held)}
    listed = [name for name in (held.files if held else ()) if files.is_inside(folder, name)]
    for name in (*needed, *listed):
        for other in swap.obstacles(folder, name, own):
            raise swap.InTheWayError(folder, other)
