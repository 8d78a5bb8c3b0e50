"""Writes to a batch's folder, which keeps what it held until the batch has games to put there."""

import functools
import hashlib
import itertools
from collections.abc import Iterator, Mapping
from typing import BinaryIO

from experiments.batches.checkpoint import Checkpoint
from experiments.batches.result import Batch
from experiments.core.disk import files
from experiments.core.disk.claims import Claim
from experiments.core.disk.files import MANIFEST, Content, writing
from experiments.core.storage import parts, saving
from experiments.core.storage.manifests import held_manifest
from experiments.core.storage.parts import Part, SparePart


def _pieces(part: Part, games: int) -> Iterator[Part]:
    """A part as it should be kept: its games beyond the number asked for are spare."""
    if part.first < games:
        yield Part(part.cell, part.first, min(part.end, games))
    if part.end > games:
        yield SparePart(part.cell, max(part.first, games), part.end)


class Writer:
    """Stopped at any point, it leaves the folder with the old result or with games of the new."""

    def __init__(self, checkpoint: Checkpoint, claim: Claim) -> None:
        self.checkpoint, self._claim = checkpoint, claim
        self._is_open = False

    @property
    def has_games(self) -> bool:
        """Whether the folder holds games from which the same command would go on."""
        return self._is_open or any(self.checkpoint.held)

    def _write_piece(self, part: Part, piece: Part, file: BinaryIO) -> None:
        store, games = self.checkpoint.parts, piece.end - piece.first
        table = store.read(part).slice(piece.first - part.first, games)
        file.write(store.as_file(table, store.cpu_seconds(part) * games / (part.end - part.first)))

    def _misplaced(self) -> list[Part]:
        games, held = self.checkpoint.manifest.games, itertools.chain(*self.checkpoint.held)
        return [part for part in held if [part.name] != [p.name for p in _pieces(part, games)]]

    def _open(self, first: Mapping[str, bytes]) -> None:
        """Make the folder this batch's: its manifest, its inputs, and the `first` of its parts."""
        checkpoint, manifest = self.checkpoint, self.checkpoint.manifest
        new: dict[str, Content] = {**checkpoint.inputs, **first}
        for part in self._misplaced():
            for piece in _pieces(part, manifest.games):
                new[piece.name] = functools.partial(self._write_piece, part, piece)
        own = saving.replaced(
            self._claim.folder, checkpoint.previous, with_report=not checkpoint.resumes
        )
        old, staying = own, {}
        if checkpoint.resumes:
            old = [MANIFEST, *(part.name for part in (*checkpoint.damaged, *self._misplaced()))]
            old += [name for name in own if name in new]
            staying = {
                name: sum_ for name, sum_ in checkpoint.parts.checksums.items() if name not in old
            }
        saving.write(self._claim, manifest, new, old, staying)
        checkpoint.parts.checksums, self._is_open = dict(manifest.files), True

    def store(self, part: Part, data: bytes) -> None:
        """Write one part."""
        with writing(self.checkpoint.folder):
            if self._is_open:
                files.put(self._claim.folder / part.name, data, self._claim.work)
            else:
                self._open({part.name: data})
        self.checkpoint.parts.checksums[part.name] = hashlib.sha256(data).hexdigest()

    def arrange(self) -> None:
        """See that `games.parquet` has just the games that were asked for, even with no play."""
        if not self._is_open and (self._misplaced() or self.checkpoint.damaged):
            with writing(self.checkpoint.folder):
                self._open({})

    def sum_up(self, result: Batch) -> None:
        """Write the chart, tables and manifest of the finished batch."""
        manifest, folder = result.manifest, self._claim.folder
        with writing(self.checkpoint.folder):
            stored = {*parts.names_in(folder)}
            has_grown = manifest.study["finished_games"] != manifest.games
            own = saving.replaced(folder, held_manifest(folder), with_report=has_grown)
            old = [MANIFEST, *(name for name in own if name not in stored)]
            staying = {name: self.checkpoint.parts.checksums.get(name) for name in sorted(stored)}
            manifest.study["finished_games"] = manifest.games
            saving.write(self._claim, manifest, saving.summary(result), old, staying)
        saving.saved_in(folder, result)
