"""Builds a result again from its folder."""

import contextlib
import importlib
import os
from pathlib import Path

from experiments.results.comparison import Comparison
from experiments.results.manifest import Manifest
from experiments.results.run import Run
from experiments.results.storage import claims, columnar, files
from experiments.results.storage.folders import GAMES, MANIFEST
from experiments.results.storage.manifests import is_batch, read_manifest
from experiments.results.storage.parts import Parts, StoredGames, by_cell, unbroken
from experiments.results.storage.saving import saved_in
from experiments.results.studies.batch import UNFINISHED, Batch, Layout
from experiments.results.studies.study import STUDIES, Study, StudyManifest
from simcore.messages.errors import InputError


def stored_runs(manifest: StudyManifest, parts: Parts) -> dict[int, Run]:
    """By cell, the games that run on unbroken from its first. A cell with none is left out."""
    chains = map(unbroken, by_cell(parts.listed(), len(manifest.cases)))
    return {
        cell: Run(record, manifest.seed, StoredGames(parts, chain, record))
        for cell, (record, chain) in enumerate(zip(manifest.cases, chains, strict=True))
        if chain
    }


def _stored_batch(manifest: StudyManifest, parts: Parts) -> Batch:
    """As far as it has been played."""
    if not (runs := stored_runs(manifest, parts)):
        raise InputError("the batch has no games yet", source=str(parts.folder))
    held, total = sum(run.count for run in runs.values()), manifest.games * len(manifest.cases)
    if held < total:
        note = f"{UNFINISHED}: it holds {held:,} of {total:,} games. Its own command resumes it."
        manifest.notes, manifest.cases = [note, *manifest.notes], [r.record for r in runs.values()]
        manifest.study["cells"] = [manifest.study["cells"][cell] for cell in runs]
        for run in runs.values():
            run.record.games = run.count
    return Batch(manifest, list(runs.values()))


def _study(manifest: StudyManifest, runs: list[Run]) -> Study:
    module, name = STUDIES[manifest.command]
    home = importlib.import_module(f"experiments.results.studies.{module}")
    kind: type[Study] = getattr(home, name)
    return kind(manifest, runs)


def _check_games(path: Path, expected: str | None) -> None:
    with contextlib.suppress(OSError):  # reading the games will name the cause
        if expected is not None and path.is_file() and files.checksum(path.resolve()) != expected:
            cause = f"it is damaged, or is not the file that {MANIFEST} was saved with"
            raise InputError(cause, source=str(path))


def _opened(folder: Path, manifest: Manifest | StudyManifest) -> Run | Comparison | Study:
    if is_batch(manifest):
        stamp = Layout.model_validate(manifest.study).stamp
        return _stored_batch(manifest, Parts(folder, stamp, manifest.files))
    _check_games(folder / GAMES, manifest.files.get(GAMES))
    runs = [
        Run(
            record,
            manifest.seed if record.seed is None else record.seed,
            columnar.read_games(folder / GAMES, record, record.games or manifest.games),
        )
        for record in manifest.cases
    ]
    if isinstance(manifest, StudyManifest):
        return _study(manifest, runs)
    result = runs[0] if manifest.command == "run" else Comparison(runs)
    result.manifest = manifest
    return result


def load(folder: str | os.PathLike[str]) -> Run | Comparison | Study:
    """Open what a command wrote with `out`. An unfinished batch gives the games that it has."""
    folder = Path(folder).expanduser()
    claims.settle(folder)
    try:
        result = _opened(folder, read_manifest(folder))
    except InputError:
        raise
    except (ValueError, LookupError) as error:
        cause = f"not a result's manifest: {error}"
        raise InputError(cause, source=str(folder / MANIFEST)) from None
    saved_in(folder, result)
    return result
