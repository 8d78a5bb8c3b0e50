"""Reads a folder's manifest."""

import json
from pathlib import Path
from typing import TypeGuard

from experiments.results.manifest import FORMAT, Manifest, Stored
from experiments.results.storage.folders import GAMES, MANIFEST
from experiments.results.studies.study import BATCH, STUDIES, StudyManifest
from simcore.errors import InputError


def read_manifest(folder: Path) -> Manifest | StudyManifest:
    path = folder / MANIFEST
    try:
        data = json.loads(path.read_bytes())
        if isinstance(data, dict) and data.get("format", FORMAT) not in (1, FORMAT):
            cause = f"this release reads formats 1 and {FORMAT}, not {data['format']}"
            raise InputError(cause, "format", str(path))
        is_study = isinstance(data, dict) and data.get("command") in list(STUDIES)
        return StudyManifest.model_validate(data) if is_study else Manifest.model_validate(data)
    except InputError:
        raise
    except OSError as error:
        is_absent = isinstance(error, FileNotFoundError | NotADirectoryError)
        cure = "; name a folder that a command such as `run` wrote with --out" * is_absent
        raise InputError(f"cannot be read: {error.strerror}{cure}", source=str(path)) from None
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise InputError(f"not a result's manifest: {error}", source=str(path)) from None


def is_batch(manifest: Stored, folder: Path) -> TypeGuard[StudyManifest]:
    """Whether its games are in parts. A rescored batch has them in one file, like any study."""
    is_named = isinstance(manifest, StudyManifest) and manifest.command == BATCH
    return is_named and not (folder / GAMES).is_file()
