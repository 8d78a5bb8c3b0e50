"""Result folders: manifest.json, games.parquet, a chart, and tables as CSV."""

import contextlib
import importlib
import io
import json
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd
import pyarrow as pa
import pydantic
from pyarrow import parquet

from experiments.results.base import Result
from experiments.results.comparison import Comparison
from experiments.results.manifest import FORMAT, CaseRecord, Manifest, Stored
from experiments.results.run import Run
from experiments.results.study import STUDIES, Study, StudyManifest
from simcore.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAP, _MAP_MARK = "map.png", "ogresim check"
MANIFEST, GAMES, TABLES = "manifest.json", "games.parquet", "tables"
CHART, STUDY_CHART = ("levels.png", "levels.svg"), ("chart.png", "chart.svg")
ENDINGS = ["finished", "stalled", "capped"]
_ROWS_AT_ONCE = 100_000


def _read_manifest(folder: Path) -> Manifest | StudyManifest:
    path = folder / MANIFEST
    try:
        data = json.loads(path.read_bytes())
        if isinstance(data, dict) and data.get("format", FORMAT) != FORMAT:
            cause = f"this release reads format {FORMAT}, not {data['format']}"
            raise InputError(cause, "format", str(path))
        is_study = isinstance(data, dict) and data.get("command") in list(STUDIES)
        return StudyManifest.model_validate(data) if is_study else Manifest.model_validate(data)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", source=str(path)) from None
    except (json.JSONDecodeError, UnicodeDecodeError, pydantic.ValidationError) as error:
        raise InputError(f"not a result's manifest: {error}", source=str(path)) from None


@contextlib.contextmanager
def writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"cannot write there: {error.strerror or error}"
        raise InputError(cause, source=f"--out {folder}") from None


def make_folder(out: str | os.PathLike[str]) -> Path:
    if not os.fspath(out):
        raise InputError("it needs a folder's name", source="--out")
    folder = Path(out).expanduser()
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    return folder


def save_map(folder: Path, picture: "Figure") -> None:
    """It replaces an earlier picture of ours, which can always be drawn again, and nothing else."""
    path = folder / MAP
    with writing(folder):
        if path.exists() and _MAP_MARK.encode() not in path.read_bytes():
            raise InputError(f"it holds some other {MAP}", source=f"--out {folder}")
        picture.savefig(path, metadata={"Software": _MAP_MARK})


def _holds_results(folder: Path) -> bool:
    return any((folder / name).exists() for name in (MANIFEST, GAMES, TABLES, *CHART, *STUDY_CHART))


def claim(folder: Path, manifest: Manifest, overwrite: bool) -> None:
    """Before any play: make sure that nothing in the folder will be lost."""
    if overwrite or not _holds_results(folder):
        return
    try:
        held = _read_manifest(folder)
        same = isinstance(held, Manifest) and held.inputs() == manifest.inputs()
    except InputError:
        same = False
    if not same:
        cause = "it holds other results; name a new folder, or add --overwrite"
        raise InputError(cause, source=f"--out {folder}")


def claim_for_study(folder: Path, overwrite: bool) -> None:
    if not overwrite and _holds_results(folder):
        cause = "it holds results already; name a new folder, or add --overwrite"
        raise InputError(cause, source=f"--out {folder}")


def _batches(runs: list[Run], schema: pa.Schema) -> Iterator[pa.Table]:
    """A column that one case lacks is null in its rows."""
    for run in runs:
        for start in range(0, len(run.games), _ROWS_AT_ONCE):
            chunk = run.games.iloc[start : start + _ROWS_AT_ONCE]
            rows = {"case": [run.label] * len(chunk), **{name: chunk[name] for name in chunk}}
            columns = [
                pa.array(rows[field.name]).cast(field.type)
                if field.name in rows
                else pa.nulls(len(chunk), field.type)
                for field in schema
            ]
            yield pa.table(columns, schema=schema)


def _write_games(path: Path, runs: list[Run]) -> None:
    names = dict.fromkeys(["case", *(name for run in runs for name in run.games)])
    words = ("case", "level", "ending")
    schema = pa.schema((name, pa.string() if name in words else pa.int32()) for name in names)
    with parquet.ParquetWriter(path, schema, compression="zstd") as writer:
        for batch in _batches(runs, schema):
            writer.write_table(batch)


def write_table(path: Path | io.StringIO, table: pd.DataFrame) -> None:
    """An index with no name is only the rows' numbers."""
    table.to_csv(path, index=any(table.index.names))


def _earlier_files(folder: Path) -> list[Path]:
    """The charts and tables of the result that is about to be replaced."""
    try:
        held = _read_manifest(folder)
    except InputError:
        return []
    charts = STUDY_CHART if isinstance(held, StudyManifest) else CHART
    return [*(folder / n for n in charts), *(folder / TABLES / Path(n).name for n in held.tables)]


def save(folder: Path, manifest: Stored, result: Result) -> None:
    """Write all the files aside and then move them in, so that a failure spoils nothing."""
    charts, chart = STUDY_CHART if isinstance(result, Study) else CHART, result.plot()
    tables = {f"{name}.csv": table for name, table in result.tables.items()}
    manifest.tables = list(tables)
    with writing(folder), tempfile.TemporaryDirectory(dir=folder) as temporary:
        aside = Path(temporary)
        _write_games(aside / GAMES, result.cases)
        for name in charts:
            chart.savefig(aside / name)
        for name, table in tables.items():
            write_table(aside / name, table)
        (aside / MANIFEST).write_text(manifest.model_dump_json(indent=1), encoding="utf-8")
        (folder / TABLES).mkdir(exist_ok=True)
        for path in _earlier_files(folder):
            path.unlink(missing_ok=True)
        for name in (*tables, GAMES, *charts, MANIFEST):
            os.replace(aside / name, folder / (TABLES if name in tables else "") / name)


def _read_games(path: Path, record: CaseRecord, expected: int) -> pd.DataFrame:
    try:
        table = parquet.read_table(
            path, columns=record.columns, filters=[("case", "=", record.label)]
        )
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"cannot be read: {error}", source=str(path)) from None
    if table.num_rows != expected:
        cause = f"it holds {table.num_rows:,} games of {record.label}, not {expected:,}"
        raise InputError(cause, source=str(path))
    games: pd.DataFrame = table.to_pandas(split_blocks=True, self_destruct=True)
    games["level"] = pd.Categorical(games["level"], [level.name for level in record.levels])
    games["ending"] = pd.Categorical(games["ending"], ENDINGS)
    return games


def _study(folder: Path, manifest: StudyManifest, runs: list[Run]) -> Study:
    module, name = STUDIES[manifest.command]
    kind: type[Study] = getattr(importlib.import_module(f"experiments.results.{module}"), name)
    try:
        return kind(manifest, runs)
    except (ValueError, LookupError) as error:
        cause = f"not a result's manifest: {error}"
        raise InputError(cause, source=str(folder / MANIFEST)) from None


def load(folder: str | os.PathLike[str]) -> Run | Comparison | Study:
    """Open what a command wrote with `out`."""
    folder = Path(folder).expanduser()
    manifest = _read_manifest(folder)
    runs = [
        Run(
            record,
            manifest.seed if record.seed is None else record.seed,
            _read_games(folder / GAMES, record, record.games or manifest.games),
        )
        for record in manifest.cases
    ]
    if isinstance(manifest, StudyManifest):
        return _study(folder, manifest, runs)
    result = runs[0] if manifest.command == "run" else Comparison(runs)
    result.reproduce = manifest.reproduce
    return result
