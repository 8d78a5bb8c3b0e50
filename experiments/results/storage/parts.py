"""A batch's games on disk: `games.parquet` is a folder, with a file for each stretch of games.

A part is written whole and never changed, and its name says which games it holds. So the folder
is the only record of progress, and there is no second one to fall out of step with it.
"""

import contextlib
import functools
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from experiments.results.games import Games
from experiments.results.manifest import CaseRecord
from experiments.results.storage import columnar, folders
from simcore.errors import InputError

_NAME = re.compile(r"([0-9]{4})-([0-9]{10})-([0-9]{10})\.parquet")
_STAMP, _SECONDS = b"ogresim.batch", b"ogresim.cpu_seconds"


class Part(NamedTuple):
    cell: int
    first: int
    end: int  # the game after its last

    @property
    def name(self) -> str:
        return f"{self.cell:04}-{self.first:010}-{self.end:010}.parquet"


class DamagedError(InputError):
    def __init__(self, path: Path, fault: object) -> None:
        cure = "delete it, and the batch's own command plays those games again"
        super().__init__(f"it is damaged ({fault}); {cure}", source=str(path))


class Parts:
    """Those of one batch. `stamp` stands for all its inputs, and is written into each."""

    def __init__(self, folder: Path, stamp: str) -> None:
        self.folder, self._stamp = folder.absolute() / folders.GAMES, stamp.encode()
        self._seconds: dict[Part, float] = {}  # of those that have been read

    def listed(self) -> list[Part]:
        names = (_NAME.fullmatch(path.name) for path in self.folder.glob("*"))
        return sorted(Part(*map(int, name.groups())) for name in names if name)

    def refuse_strays(self) -> None:
        """pandas would read any other file with the parts, unless its name hides it."""
        for path in sorted(self.folder.glob("[!._]*")):
            if not _NAME.fullmatch(path.name):
                raise InputError("it is not a part of a batch; move it away", source=str(path))

    def write(self, part: Part, table: pa.Table, cpu_seconds: float) -> None:
        marks, file = {_STAMP: self._stamp, _SECONDS: repr(cpu_seconds)}, pa.BufferOutputStream()
        options = {"compression": "zstd", "write_page_checksum": True}
        parquet.write_table(table.replace_schema_metadata(marks), file, **options)
        folders.put(self.folder / part.name, file.getvalue().to_pybytes())

    @contextlib.contextmanager
    def _opened(self, part: Part) -> Iterator[parquet.ParquetFile]:
        path = self.folder / part.name
        try:
            with parquet.ParquetFile(path, page_checksum_verification=True) as file:
                if (file.schema_arrow.metadata or {}).get(_STAMP) != self._stamp:
                    raise InputError("it belongs to another batch; move it away", source=str(path))
                if file.metadata.num_rows != part.end - part.first:
                    raise DamagedError(path, f"it holds {file.metadata.num_rows:,} games")
                yield file
        except (OSError, UnicodeDecodeError, pa.ArrowException) as error:
            raise DamagedError(path, error) from None

    def is_ours(self, part: Part) -> bool:
        with contextlib.suppress(InputError), self._opened(part):
            return True
        return False

    def verify(self, part: Part) -> None:
        """Every page has a checksum."""
        with self._opened(part) as file:
            file.read(use_threads=False)

    def cpu_seconds(self, part: Part) -> float:
        if part not in self._seconds:
            self.read(part, [])
        return self._seconds[part]

    def read(self, part: Part, columns: list[str]) -> pa.Table:
        with self._opened(part) as file:
            self._seconds[part] = float(file.schema_arrow.metadata[_SECONDS])
            return file.read(columns, use_threads=False).select(columns)

    def clear(self) -> None:
        """Delete the parts and their folder, if it holds nothing else."""
        self.refuse_strays()
        if self.folder.is_symlink():
            self.folder.unlink()
        else:
            shutil.rmtree(self.folder)


def by_cell(parts: Sequence[Part], cells: int) -> list[list[Part]]:
    groups: list[list[Part]] = [[] for _ in range(cells)]
    for part in parts:
        if part.cell < cells:
            groups[part.cell].append(part)
    return groups


def unbroken(parts: Sequence[Part]) -> list[Part]:
    """Of one cell's, those that run on from game 0."""
    chain: list[Part] = []
    for part in parts:
        if part.first == (chain[-1].end if chain else 0):
            chain.append(part)
    return chain


class StoredGames(Games):
    """One cell's, read only when they are asked for."""

    def __init__(self, store: Parts, parts: list[Part], record: CaseRecord) -> None:
        self._store, self._parts, self._record = store, parts, record
        self.count, self.columns = parts[-1].end, record.columns

    @functools.cached_property
    def frame(self) -> pd.DataFrame:  # type: ignore[override]
        return self.span(0, self.count)

    def blocks(self, columns: list[str]) -> Iterator[pd.DataFrame]:
        for part in self._parts:
            yield columnar.as_frame(self._store.read(part, columns), self._record)

    def span(self, first: int, end: int) -> pd.DataFrame:
        parts = [part for part in self._parts if part.first < end and first < part.end]
        table = pa.concat_tables(self._store.read(part, self.columns) for part in parts)
        table = table.slice(first - parts[0].first, end - first)
        return columnar.as_frame(table, self._record)

    def with_any(self, columns: Sequence[str]) -> int:
        """The totals can tell with no more reading, unless several of the columns are in use."""
        nonzero = self.totals.nonzero
        used = [name for name in columns if nonzero[name]]
        return super().with_any(used) if used[1:] else sum(nonzero[name] for name in used)
