"""Plays what is left of a batch and writes it out, or with `--dry-run` times a sample of it."""

import contextlib
import dataclasses
import functools
import hashlib
import itertools
import statistics
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, BinaryIO

import numpy as np

from experiments.batches.checkpoint import Checkpoint
from experiments.batches.grid import PlannedCell
from experiments.batches.result import Batch
from experiments.core.disk import files
from experiments.core.disk.claims import Claim
from experiments.core.disk.files import MANIFEST, Content, writing
from experiments.core.play import runner
from experiments.core.play.executors import CLOCK_TICK, Executor
from experiments.core.play.runner import Delivery, Job
from experiments.core.play.session import OpenExecutor
from experiments.core.results import wording
from experiments.core.results.manifest import case_of
from experiments.core.storage import columnar, parts, saving
from experiments.core.storage.manifests import held_manifest
from experiments.core.storage.parts import Part, SparePart, StoredGames
from simcore.messages.errors import InputError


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


_UNITS = (("days", 86_400, 2), ("hours", 3600, 1.5), ("minutes", 60, 1.5))


def duration(seconds: float) -> str:
    """A time in words."""
    for name, length, least in _UNITS:
        if (count := seconds / length) >= least:
            return f"{count:,.{int(count < 10)}f} {name}"
    return f"{max(2, seconds):.0f} seconds"


@dataclasses.dataclass(frozen=True, repr=False)
class Forecast:
    """The result of `batch --dry-run`: the games that are left, and how long they will take."""

    study: str
    cells: list[str]  # their labels
    games: int  # of each
    left: int  # in all
    threads: int
    cpu_seconds: float
    practices: int = 0  # the scenarios that are yet to be practised, which the times leave out

    @property
    def seconds(self) -> float:
        """The time on the clock that the games left will take."""
        return self.cpu_seconds / self.threads

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return dataclasses.asdict(self) | {"seconds": self.seconds}

    def _lines(self) -> list[str]:
        total, cells = self.games * len(self.cells), wording.counted(len(self.cells), "cell")
        size = f"{self.study} is valid: {cells} of {self.games:,} games, {total:,} games in all."
        held = [f"The folder holds {total - self.left:,} of them."] if self.left < total else []
        threads = wording.counted(self.threads, "thread")
        time = f"Play would take about {duration(self.seconds)} on {threads}, going by a sample."
        if self.left and self.practices:
            scenarios = wording.counted(self.practices, "scenario")
            time += f" First `learner` practises {scenarios}. By default, one takes two minutes."
        return [size, *held, time if self.left else "Nothing is left to play."]

    def __str__(self) -> str:
        return "\n".join(self._lines())

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return wording.page(*self._lines())


_SAMPLED = 40  # cells, unless there are more pairs of a case and its players
_FIRST_LOOK = 4  # games
_SECONDS, _MOST_FOR_A_CELL = 10.0, 2.0  # of play, for each slot
_LEAST_FOR_A_CELL = 4 * CLOCK_TICK


def _sample(groups: list[list[int]]) -> list[int]:
    """Spread evenly over each group."""
    each = max(1, _SAMPLED // len(groups))
    places = [(2 * k + 1) / (2 * each) for k in range(each)]
    return [
        cell for group in groups for cell in sorted({group[int(p * len(group))] for p in places})
    ]


def _seconds_of(
    games: Mapping[int, int], cells: Sequence[PlannedCell], seed: int, opened: OpenExecutor
) -> dict[int, float]:
    """The CPU time that so many games of each cell take."""
    numbers = {cells[cell].record.label: cell for cell in games}
    jobs = jobs_for([Part(cell, 0, count) for cell, count in games.items()], cells, seed)
    seconds = dict.fromkeys(games, 0.0)
    for job, _, chunk in runner.stream(jobs, opened.executor, lambda _: None):
        seconds[numbers[job.case.label]] += chunk.cpu_seconds
    return seconds


def _seconds_a_game(
    left: Mapping[int, int], cells: Sequence[PlannedCell], seed: int, opened: OpenExecutor
) -> dict[int, float]:
    """Time each cell of `left` in ever longer trials, until one fills its share of the time."""
    share = _SECONDS * opened.executor.slots / len(left)
    allowed = max(_LEAST_FOR_A_CELL, min(share, _MOST_FOR_A_CELL))
    timed: dict[int, float] = {}
    trials = dict.fromkeys(left, _FIRST_LOOK)
    while trials:
        longer = {}
        for cell, seconds in _seconds_of(trials, cells, seed, opened).items():
            games = trials[cell]
            timed[cell] = seconds / games
            fitting = min(left[cell], int(games * allowed / (seconds + CLOCK_TICK)))
            if fitting >= 2 * games:
                longer[cell] = fitting
        trials = longer
    return timed


def cpu_seconds(
    gaps: Sequence[Part], cells: Sequence[PlannedCell], seed: int, opened: OpenExecutor
) -> float:
    """The CPU time that these games will take, from a sample of them.

    A cell that is not sampled is taken to be like those of its case and players that are.
    """
    left, alike = Counter[int](), dict[tuple[str, ...], list[int]]()
    for cell, first, end in gaps:
        left[cell] += end - first
    for cell in left:
        own = cells[cell].cell
        alike.setdefault((own.case, *own.policies.values()), []).append(cell)
    sample = _sample(list(alike.values()))
    timed = _seconds_a_game({cell: left[cell] for cell in sample}, cells, seed, opened)
    total = 0.0
    for group in alike.values():
        usual = statistics.fmean(timed[cell] for cell in group if cell in timed)
        total += sum(left[cell] * timed.get(cell, usual) for cell in group)
    return total
