"""Saves and loads a result folder: manifest.json, games.parquet, a chart, and tables as CSV."""

import importlib
import json
import os
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, TypeGuard

from experiments.results import columnar, folders
from experiments.results.base import Result
from experiments.results.batch import BATCH, Layout, stored_batch
from experiments.results.comparison import Comparison
from experiments.results.folders import CHART, GAMES, MANIFEST, STUDY_CHART, TABLES, writing
from experiments.results.manifest import FORMAT, Manifest, Stored
from experiments.results.parts import Parts
from experiments.results.run import Run
from experiments.results.spreadsheets import write_table
from experiments.results.study import STUDIES, Study, StudyManifest
from simcore.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAP, _MAP_MARK = "map.png", "ogresim check"


def read_manifest(folder: Path) -> Manifest | StudyManifest:
    path = folder / MANIFEST
    try:
        data = json.loads(path.read_bytes())
        if isinstance(data, dict) and data.get("format", FORMAT) != FORMAT:
            cause = f"this release reads format {FORMAT}, not {data['format']}"
            raise InputError(cause, "format", str(path))
        is_study = isinstance(data, dict) and data.get("command") in list(STUDIES)
        return StudyManifest.model_validate(data) if is_study else Manifest.model_validate(data)
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", source=str(path)) from None
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise InputError(f"not a result's manifest: {error}", source=str(path)) from None


def save_map(folder: Path, picture: "Figure") -> None:
    """It replaces an earlier picture of ours, which can always be drawn again, and nothing else."""
    path = folder / MAP
    with writing(folder):
        if path.exists() and _MAP_MARK.encode() not in path.read_bytes():
            raise InputError(f"it holds some other {MAP}", source=f"--out {folder}")
        picture.savefig(path, metadata={"Software": _MAP_MARK})


def _holds(folder: Path, manifest: Manifest | None) -> bool:
    try:
        held = read_manifest(folder)
    except InputError:
        return False
    return (
        isinstance(held, Manifest) and manifest is not None and held.inputs() == manifest.inputs()
    )


def claim(folder: Path, manifest: Manifest | None, overwrite: bool) -> None:
    """Before any play: make sure that nothing in the folder will be lost.

    The same games may be written again, where a `manifest` can show that they are the same.
    """
    with folders.locked(folder):
        if folders.holds_results(folder) and not overwrite and not _holds(folder, manifest):
            held = "results already" if manifest is None else "other results"
            cause = f"it holds {held}; name a new folder, or add --overwrite"
            raise InputError(cause, source=f"--out {folder}")
        Parts(folder, "").refuse_strays()


def remove_summary(folder: Path) -> None:
    """Delete the charts and tables of the result that is about to be replaced."""
    try:
        held = read_manifest(folder)
    except InputError:
        return
    for name in STUDY_CHART if isinstance(held, StudyManifest) else CHART:
        (folder / name).unlink(missing_ok=True)
    for name in (name for name in held.tables if name.endswith(".csv")):
        (folder / TABLES / Path(name).name).unlink(missing_ok=True)


def remove_games(folder: Path) -> None:
    if (folder / GAMES).is_dir():
        Parts(folder, "").clear()
    (folder / GAMES).unlink(missing_ok=True)


def write(folder: Path, manifest: Stored, result: Result, games: bool) -> None:
    """Write all the files aside and then move them in, so that a failure spoils nothing."""
    charts, chart = STUDY_CHART if isinstance(result, Study) else CHART, result.plot()
    tables = {f"{name}.csv": table for name, table in result.tables.items()}
    manifest.tables = list(tables)
    with writing(folder), tempfile.TemporaryDirectory(None, folders.DRAFT, folder) as temporary:
        aside = Path(temporary)
        if games:
            columnar.write_games(aside / GAMES, result.cases)
        for name in charts:
            chart.savefig(aside / name)
        for name, table in tables.items():
            write_table(aside / name, table)
        folders.put(aside / MANIFEST, manifest.as_json())
        (folder / TABLES).mkdir(exist_ok=True)
        if games and (folder / GAMES).is_dir():
            remove_games(folder)
        remove_summary(folder)
        for name in (*tables, *[GAMES] * games, *charts, MANIFEST):
            os.replace(aside / name, folder / (TABLES if name in tables else "") / name)


def save(folder: Path, manifest: Stored, result: Result, overwrite: bool) -> None:
    with folders.locked(folder):
        if (folder / GAMES).is_dir() and not overwrite:
            cause = "a batch has taken the folder since play began; name another"
            raise InputError(cause, source=f"--out {folder}")
        write(folder, manifest, result, games=True)


def _study(manifest: StudyManifest, runs: list[Run]) -> Study:
    module, name = STUDIES[manifest.command]
    kind: type[Study] = getattr(importlib.import_module(f"experiments.results.{module}"), name)
    return kind(manifest, runs)


def is_batch(manifest: Stored, folder: Path) -> TypeGuard[StudyManifest]:
    """Whether its games are in parts. A rescored batch has them in one file, like any study."""
    is_named = isinstance(manifest, StudyManifest) and manifest.command == BATCH
    return is_named and not (folder / GAMES).is_file()


def _opened(folder: Path, manifest: Manifest | StudyManifest) -> Run | Comparison | Study:
    if is_batch(manifest, folder):
        return stored_batch(manifest, Parts(folder, Layout.model_validate(manifest.study).stamp))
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
    result.reproduce = manifest.reproduce
    return result


def load(folder: str | os.PathLike[str]) -> Run | Comparison | Study:
    """Open what a command wrote with `out`. An unfinished batch gives the games that it has."""
    folder = Path(folder).expanduser()
    try:
        return _opened(folder, read_manifest(folder))
    except InputError:
        raise
    except (ValueError, LookupError) as error:
        cause = f"not a result's manifest: {error}"
        raise InputError(cause, source=str(folder / MANIFEST)) from None
