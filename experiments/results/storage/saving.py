"""Writes a result folder: manifest.json, games.parquet, a chart, and tables as CSV."""

import os
import tempfile
from pathlib import Path

from experiments.results.base import Result
from experiments.results.manifest import Manifest, Stored
from experiments.results.storage import columnar, folders, pages
from experiments.results.storage.folders import CHART, GAMES, MANIFEST, STUDY_CHART, TABLES, writing
from experiments.results.storage.manifests import read_manifest
from experiments.results.storage.parts import Parts
from experiments.results.storage.spreadsheets import write_table
from experiments.results.studies.study import Study, StudyManifest
from simcore.errors import InputError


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
        is_same = isinstance(manifest, Manifest) and _holds(folder, manifest)
        write(folder, manifest, result, games=True)
        if not is_same:
            with writing(folder):
                pages.remove_report(folder)
