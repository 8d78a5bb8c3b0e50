"""Games as Parquet holds them: the rows of every case, under one set of columns."""

import contextlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from experiments.core.results.games import ENDINGS, WORDS, Games
from experiments.core.results.manifest import CaseRecord
from experiments.core.results.run import Run
from simcore.messages.errors import InputError

_ROWS_AT_ONCE = 100_000
_MARK = b"ogresim.games"


def schema_of(records: Iterable[CaseRecord]) -> pa.Schema:
    """The columns of all these cases together."""
    names = dict.fromkeys(["case", *(name for record in records for name in record.columns)])
    return pa.schema((name, pa.string() if name in WORDS else pa.int32()) for name in names)


def as_table(label: str, games: pd.DataFrame, schema: pa.Schema) -> pa.Table:
    """One case's games in that schema. A column that the case lacks is null in its rows."""
    given = {"case": pa.repeat(label, len(games))} | {n: pa.array(games[n]) for n in games.columns}
    columns = [
        given[field.name].cast(field.type)
        if field.name in given
        else pa.nulls(len(games), field.type)
        for field in schema
    ]
    return pa.table(columns, schema=schema)


def as_frame(table: pa.Table, record: CaseRecord) -> pd.DataFrame:
    """One case's games as pandas holds them, with their levels and endings as categories."""
    games: pd.DataFrame = table.to_pandas(split_blocks=True, self_destruct=True, use_threads=False)
    for name, words in (("level", [level.name for level in record.levels]), ("ending", ENDINGS)):
        if name in games:
            games[name] = pd.Categorical(games[name], words)
    return games


def is_marked(path: Path) -> bool:
    """Whether a Parquet file says that `write_games` wrote it."""
    with contextlib.suppress(OSError, ValueError, pa.ArrowException), path.open("rb") as file:
        return _MARK in (parquet.read_schema(file).metadata or {})
    return False


def write_games(runs: Sequence[Run], file: BinaryIO) -> None:
    """Write the games of all the runs as one Parquet file."""
    schema = schema_of(run.record for run in runs).with_metadata({_MARK: b""})
    for name in dict.fromkeys(name for run in runs for name in run._named_values.programs):
        schema = schema.append(pa.field(name, pa.float64()))
    with parquet.ParquetWriter(file, schema, compression="zstd") as writer:
        for run in runs:
            for first in range(0, run.count, _ROWS_AT_ONCE):
                block = run._named_values.added_to(run._rows.span(first, first + _ROWS_AT_ONCE))
                writer.write_table(as_table(run.label, block, schema))


def read_games(path: Path, record: CaseRecord, expected: int) -> Games:
    """One case's games from such a file. There must be as many as `expected`."""
    try:
        table = parquet.read_table(
            path, columns=record.columns, filters=[("case", "=", record.label)]
        )
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"cannot be read: {error}", source=str(path)) from None
    if table.num_rows != expected:
        cause = f"it holds {table.num_rows:,} games of {record.label}, not {expected:,}"
        raise InputError(cause, source=str(path))
    return Games(as_frame(table, record))
