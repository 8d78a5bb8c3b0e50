"""A batch's games on disk: `games.parquet` is a folder, with a file for each stretch of games.

A part is written whole and never changed, and its name says which games it holds. So the folder
is the only record of progress, and there is no second one to fall out of step with it.
"""

import contextlib
import functools
import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from experiments.core.disk.files import GAMES, SPARE_GAMES
from experiments.core.results.games import Games
from experiments.core.results.manifest import CaseRecord
from experiments.core.results.run import Run
from experiments.core.results.study import StudyManifest
from experiments.core.storage import columnar
from simcore.messages.errors import InputError

_NAME = re.compile(r"([0-9]{4})-([0-9]{10})-([0-9]{10})\.parquet")
_FORMAT_1_DRAFT = ".draft-"
_STAMP, _SECONDS = b"ogresim.batch", b"ogresim.cpu_seconds"


class Part(NamedTuple):
    """A range of one cell's games, which is stored as one file."""

    cell: int
    first: int
    end: int  # the game after its last

    @property
    def name(self) -> str:
        """The part's path in the result folder."""
        folder = SPARE_GAMES if isinstance(self, SparePart) else GAMES
        return f"{folder}/{self.cell:04}-{self.first:010}-{self.end:010}.parquet"


class SparePart(Part):
    """Games beyond the number that was last asked for, kept for when more are."""


class DamagedError(InputError):
    """A part cannot be read, or is not as it was written."""

    def __init__(self, path: Path, fault: object) -> None:
        cure = "the batch's own command plays those games again"
        super().__init__(f"it is damaged ({fault}); {cure}", source=str(path))


def names_in(folder: Path) -> list[str]:
    """The paths of all the parts in a batch's folder, and of any draft that format 1 left."""
    return [
        f"{inner}/{path.name}"
        for inner in (GAMES, SPARE_GAMES)
        if not (folder / inner).is_symlink()
        for path in sorted((folder / inner).glob("*"))
        if _NAME.fullmatch(path.name.removeprefix(_FORMAT_1_DRAFT))
    ]


class Parts:
    """The parts of one batch. `stamp` stands for all its inputs, and is written into each.

    `checksums` are the manifest's. It lacks those of the parts written since, and a part's pages
    have checksums of their own for that time.
    """

    def __init__(self, folder: Path, stamp: str, checksums: Mapping[str, str | None]) -> None:
        self.folder, self._stamp = folder.absolute(), stamp.encode()
        self.checksums = dict(checksums)
        self._seconds: dict[Part, float] = {}  # of those that have been read

    def listed(self, is_spare: bool = False) -> list[Part]:
        """The parts in `games.parquet`, or else the spare ones, in order."""
        paths = (self.folder / (SPARE_GAMES if is_spare else GAMES)).glob("*")
        names = filter(None, (_NAME.fullmatch(path.name) for path in paths))
        return sorted((SparePart if is_spare else Part)(*map(int, n.groups())) for n in names)

    def refuse_strays(self) -> None:
        """pandas would read any other file with the parts, unless its name hides it."""
        for path in sorted((self.folder / GAMES).glob("[!._]*")):
            if not _NAME.fullmatch(path.name):
                raise InputError("it is not a part of a batch; move it away", source=str(path))

    def as_file(self, table: pa.Table, cpu_seconds: float) -> bytes:
        """The bytes of a part that holds these games."""
        marks, file = {_STAMP: self._stamp, _SECONDS: repr(cpu_seconds)}, pa.BufferOutputStream()
        options = {"compression": "zstd", "write_page_checksum": True}
        parquet.write_table(table.replace_schema_metadata(marks), file, **options)
        return bytes(file.getvalue().to_pybytes())

    @contextlib.contextmanager
    def _opened(self, part: Part) -> Iterator[parquet.ParquetFile]:
        path = self.folder / part.name
        try:
            data = path.read_bytes()
            with parquet.ParquetFile(pa.py_buffer(data), page_checksum_verification=True) as file:
                checksum, expected = hashlib.sha256(data).hexdigest(), self.checksums.get(part.name)
                if (file.schema_arrow.metadata or {}).get(_STAMP) != self._stamp:
                    raise InputError("it belongs to another batch; move it away", source=str(path))
                if expected not in (None, checksum):
                    raise DamagedError(path, "it is not as it was saved")
                if file.metadata.num_rows != part.end - part.first:
                    raise DamagedError(path, f"it holds {file.metadata.num_rows:,} games")
                yield file
            self.checksums[part.name] = checksum
        except (OSError, UnicodeDecodeError, KeyError, pa.ArrowException) as error:
            raise DamagedError(path, error) from None

    def is_ours(self, part: Part) -> bool:
        """Whether a part is sound, and bears this batch's stamp."""
        with contextlib.suppress(InputError), self._opened(part):
            return True
        return False

    def cpu_seconds(self, part: Part) -> float:
        """The CPU time that a part's games took."""
        if part not in self._seconds:
            self.read(part, [])
        return self._seconds[part]

    def read(self, part: Part, columns: list[str] | None = None) -> pa.Table:
        """Some of a part's columns, or all. Raises `DamagedError`."""
        with self._opened(part) as file:
            self._seconds[part] = float(file.schema_arrow.metadata[_SECONDS])
            table = file.read(columns, use_threads=False)
            return table if columns is None else table.select(columns)


def by_cell(parts: Sequence[Part], cells: int) -> list[list[Part]]:
    """The parts of each cell."""
    groups: list[list[Part]] = [[] for _ in range(cells)]
    for part in parts:
        if part.cell < cells:
            groups[part.cell].append(part)
    return groups


def unbroken(parts: Sequence[Part]) -> list[Part]:
    """The parts of one cell that run on without a gap from game 0."""
    chain: list[Part] = []
    for part in parts:
        if part.first == (chain[-1].end if chain else 0):
            chain.append(part)
    return chain


class StoredGames(Games):
    """The games of one cell, which are read only when they are asked for."""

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
        """The games with any of these counts. The totals can tell, unless several are in use."""
        nonzero = self.totals.nonzero
        used = [name for name in columns if nonzero[name]]
        return super().with_any(used) if used[1:] else sum(nonzero[name] for name in used)


def stored_runs(manifest: StudyManifest, parts: Parts) -> dict[int, Run]:
    """A run for each cell that has games, of those that run on unbroken from its first."""
    chains = map(unbroken, by_cell(parts.listed(), len(manifest.cases)))
    return {
        cell: Run(record, manifest.seed, StoredGames(parts, chain, record))
        for cell, (record, chain) in enumerate(zip(manifest.cases, chains, strict=True))
        if chain
    }
