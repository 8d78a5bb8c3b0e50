"""Reads a folder's manifest."""

import json
from pathlib import Path
from typing import TypeGuard

from experiments.results.manifest import FORMAT, Manifest, Stored
from experiments.results.storage import format_1
from experiments.results.storage.folders import GAMES, MANIFEST
from experiments.results.studies.study import BATCH, STUDIES, StudyManifest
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
        cure = "; name a folder that a command such as `run` wrote with --out" * is_absent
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


def is_batch(manifest: Stored | None) -> TypeGuard[StudyManifest]:
    """Whether its games are in parts. A rescored batch has them in one file, like any study."""
    is_named = isinstance(manifest, StudyManifest) and manifest.command == BATCH
    return manifest is not None and is_named and GAMES not in manifest.files
