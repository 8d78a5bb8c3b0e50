"""Plays what is left of a batch, and writes it out as it goes."""

import contextlib
import time
from collections.abc import Iterator, Sequence

import numpy as np

from experiments.batches.checkpoint import Checkpoint
from experiments.batches.grid import PlannedCell
from experiments.batches.writer import Writer
from experiments.core.play import runner
from experiments.core.play.executors import Executor
from experiments.core.play.runner import Delivery, Job
from experiments.core.play.session import OpenExecutor
from experiments.core.results.manifest import case_of
from experiments.core.storage import columnar
from experiments.core.storage.parts import Part, StoredGames
from simcore.messages.errors import InputError

SAVE_SECONDS = 10.0  # the most play that a crash can cost
_RECHECKED = 20  # games of each cell
_MOST_FACTS = 4_000_000  # that wait in memory to be written


class PartBuffer:
    """Gathers one job's chunks, which come in order, into parts."""

    def __init__(self, writer: Writer, cells: Sequence[PlannedCell]) -> None:
        self._writer, self._schema = writer, columnar.schema_of(cell.record for cell in cells)
        self._numbers = {cell.record.label: number for number, cell in enumerate(cells)}
        self._waiting: list[Delivery] = []
        self._saved_at = time.monotonic()

    def take(self, delivery: Delivery) -> None:
        """Add a chunk, and write a part if one is due."""
        job, first, chunk = delivery
        self._waiting.append(delivery)
        end = first + len(chunk.rows)
        facts = (end - self._waiting[0].first) * chunk.rows.shape[1]
        is_due = time.monotonic() - self._saved_at >= SAVE_SECONDS or facts >= _MOST_FACTS
        if is_due or end == job.first + job.games:
            self.save()

    def save(self) -> None:
        """Write the waiting games as a part. If Ctrl-C breaks in, a second call writes it again."""
        if self._waiting:
            (job, first, _), chunks = self._waiting[0], [each.chunk for each in self._waiting]
            rows, label = np.concatenate([chunk.rows for chunk in chunks]), job.case.label
            games = runner.games_table(job.case, np.ascontiguousarray(rows.T), first)
            part = Part(self._numbers[label], first, first + len(rows))
            seconds = sum(chunk.cpu_seconds for chunk in chunks)
            table = columnar.as_table(label, games, self._schema)
            self._writer.store(part, self._writer.checkpoint.parts.as_file(table, seconds))
        self._waiting, self._saved_at = [], time.monotonic()


def jobs_for(gaps: Sequence[Part], cells: Sequence[PlannedCell], seed: int) -> Iterator[Job]:
    """A job for each range of games."""
    for cell, first, end in gaps:
        yield Job(case_of(cells[cell].record), cells[cell].players, seed, end - first, first)


def recheck(checkpoint: Checkpoint, cells: Sequence[PlannedCell], executor: Executor) -> None:
    """Play some stored games of a user's code again, since a hash cannot see all that it reads."""
    lasts = {
        cells[cell].record.label: parts[-1]
        for cell, parts in enumerate(checkpoint.held)
        if parts and any(seat.code for seat in cells[cell].record.policies.values())
    }
    again = [part._replace(end=min(part.end, part.first + _RECHECKED)) for part in lasts.values()]
    jobs = jobs_for(again, cells, checkpoint.manifest.seed)
    for job, first, chunk in runner.stream(jobs, executor, lambda _: None):
        part = lasts[job.case.label]
        record = cells[part.cell].record
        stored = StoredGames(checkpoint.parts, [part], record).span(first, first + len(chunk.rows))
        if not runner.games_table(job.case, chunk.rows.T, first).equals(stored):
            checkpoint.start_again(
                f"the players of {record.label} no longer play its games as stored"
            )
            return


def play(writer: Writer, cells: Sequence[PlannedCell], opened: OpenExecutor) -> None:
    """Play all that is left, and write it out as it comes."""
    buffer, checkpoint = PartBuffer(writer, cells), writer.checkpoint
    try:
        for delivery in runner.stream(
            jobs_for(checkpoint.left(), cells, checkpoint.manifest.seed), *opened
        ):
            buffer.take(delivery)
    finally:
        with contextlib.suppress(InputError):  # the disk may be what stopped the play
            buffer.save()
