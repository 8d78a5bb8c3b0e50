"""`batch`."""

import contextlib
import hashlib
import json
import os
import sys
from collections.abc import Iterator, Sequence
from typing import Unpack

from experiments.batches import playing
from experiments.batches.checkpoint import Checkpoint
from experiments.batches.grid import Grid, PlannedCell, find_study
from experiments.batches.playing import Forecast, Writer, cpu_seconds
from experiments.batches.practice import BatchPractice
from experiments.batches.result import Batch, Layout
from experiments.core.arguments.cases import MAX_GAMES, changes_of, whole_number
from experiments.core.commands.request import PlayOptions, Request, with_options
from experiments.core.disk import claims, files
from experiments.core.play.progress import progress_bar
from experiments.core.play.session import OpenExecutor, Session
from experiments.core.replays.saved import Trust, check_needed, trusted_files
from experiments.core.results import wording
from experiments.core.results.manifest import case_of
from experiments.core.results.notes import (
    DICE_ONLY,
    by_values,
    merged,
    play_notes,
    untallied,
    with_practice_note,
)
from experiments.core.results.study import StudyManifest, unfinished
from experiments.core.storage.parts import Part, by_cell, stored_runs
from experiments.core.storage.saving import complete, not_saved
from experiments.forces.open_budgets import spend_open_budgets
from simcore.messages.errors import InputError, printable

_RESUME = "The games so far are saved, and the same command resumes."
_UNCHANGED = "No game was saved, and the folder is as it was."
_UNSUMMED = "The games are saved, and the same command writes the chart and the tables."


def _games_in(parts: Sequence[Part]) -> int:
    return sum(part.end - part.first for part in parts)


def _notes(cells: list[PlannedCell]) -> list[str]:
    named = by_values({cell.record.label: cell.axes for cell in cells})
    return merged({cell.record.label: untallied(cell.record.notes) for cell in cells}, named)


def _layout(grid: Grid, seed: int, cells: list[PlannedCell]) -> Layout:
    stamp = hashlib.sha256(str(seed).encode())
    for cell in cells:
        stamp.update(json.dumps(cell.record.inputs()).encode())
    places = [cell.cell for cell in cells]
    return Layout(description=grid.study.description, stamp=stamp.hexdigest(), cells=places)


def _forecast(
    session: Session, manifest: StudyManifest, practice: BatchPractice, held: Checkpoint | None
) -> Forecast:
    cells = practice.cells_to_time()
    left = held.left() if held else [Part(k, 0, manifest.games) for k in range(len(cells))]
    with session.working(manifest.scenario, 0) as opened:
        seconds = cpu_seconds(left, cells, session.seed, opened) if left else 0.0
    labels, slots = [cell.record.label for cell in cells], opened.executor.slots
    sizes = manifest.games, _games_in(left), slots, seconds, practice.left(held)
    return Forecast(manifest.scenario, labels, *sizes)


def _tell(session: Session, words: str) -> None:
    if session.progress:
        print(printable(words), file=sys.stderr, flush=True)


@contextlib.contextmanager
def _resumable(session: Session, writer: Writer) -> Iterator[None]:
    """Say what a stop leaves. Only the disk and the cluster can be mended with the same inputs."""
    try:
        yield
    except KeyboardInterrupt:
        _tell(session, f"Stopped. {_RESUME if writer.has_games else _UNCHANGED}")
        raise
    except InputError as error:
        if not error.source.startswith(("--out", "--scheduler")):
            raise
        outcome = _RESUME if writer.has_games else _UNCHANGED
        raise InputError(f"{error.cause}. {outcome}", error.key, error.source) from None


def _play(session: Session, writer: Writer, cells: list[PlannedCell]) -> None:
    checkpoint = writer.checkpoint
    manifest, total = checkpoint.manifest, checkpoint.manifest.games * len(cells)
    with contextlib.ExitStack() as outer, session.open_executor() as executor:
        if checkpoint.left():
            playing.recheck(checkpoint, cells, executor)
        left = _games_in(checkpoint.left())
        if checkpoint.resumes:
            _tell(
                session,
                f"Resuming: {total - left:,} of {total:,} games are in {checkpoint.folder}.",
            )
        if checkpoint.damaged:
            damaged = wording.counted(len(checkpoint.damaged), "damaged file")
            _tell(session, f"Playing the games of {damaged} again.")
        # This goes outside the executor, which words a cluster's errors as it closes.
        outer.enter_context(_resumable(session, writer))
        with progress_bar(manifest.scenario, left, session.progress) as advance:
            playing.play(writer, cells, OpenExecutor(executor, advance))
            writer.arrange()


def _sum_up(writer: Writer, cells: list[PlannedCell]) -> Batch:
    manifest, parts = writer.checkpoint.manifest, writer.checkpoint.parts
    runs = list(stored_runs(manifest, parts).values())
    for run, own in zip(runs, by_cell(parts.listed(), len(runs)), strict=True):
        run.notes += with_practice_note(play_notes(case_of(run.record), run._rows), [run.record])
        run.record.cpu_seconds = sum(map(parts.cpu_seconds, own))
    manifest.notes = _notes(cells) + unfinished(runs)
    result = Batch(manifest, runs)
    result._files = writer.checkpoint.inputs
    try:
        complete(result)
        writer.sum_up(result)
    except Exception as error:
        cause = error if isinstance(error, InputError) else repr(error)
        not_saved(result, f"{cause}. {_UNSUMMED}")
    return result


@with_options
def batch(
    study: str | os.PathLike[str],
    *,
    dry_run: bool = False,
    games: int | None = None,
    trust: Trust = (),
    **options: Unpack[PlayOptions],
) -> Batch | Forecast:
    """Play the grid of a study into the folder `out`. The same call resumes it.

    Args:
        study: A study file, or the name of a bundled study.
        dry_run: Check the study and estimate its time, and write nothing.
        games: How many of each cell to play, in place of the study's. More extend a batch.
        trust: The policy files that the study itself may name.
        seed: A seed in place of the study's.
        policy: For a side, a player or a list of them, in place of the study's.
        out: The folder for the games. Only a dry run needs none.
    """
    with Request("batch", options) as request:
        if request.out is None and (request.overwrite or not dry_run):
            raise InputError("a batch needs a folder for its games", source="--out")
        document, trusted, session = find_study(study), trusted_files(trust), request.session
        grid = Grid(document, changes_of(request.set, request.unset), request.policy, trusted)
        if options.get("seed") is None:
            session.seed = grid.study.seed
        size = whole_number("--games", grid.study.games if games is None else games, 1, MAX_GAMES)
        cells = grid.cells()
        records = [cell.record for cell in cells]
        check_needed(trusted, records)
        practice = BatchPractice(session, cells)
        spend_open_budgets(session, only_if_known=dry_run)
        asked = request.provenance(study, games=size, trust=trusted, out="again")
        layout, name = _layout(grid, session.seed, cells), grid.study.name or document.path.stem
        manifest = request.manifest(asked, name, records, layout, [*_notes(cells), DICE_ONLY], size)
    if request.out is None:
        return _forecast(session, manifest, practice, None)
    folder = files.folder_named(request.out)
    if dry_run:
        claims.settle(folder)
        checkpoint = Checkpoint(folder, manifest, asked.files, request.overwrite)
        return _forecast(session, manifest, practice, checkpoint)
    with claims.claimed(folder) as claim:
        with files.writing(folder):
            checkpoint = Checkpoint(folder, manifest, asked.files, request.overwrite)
        cells = practice.seat(checkpoint)
        manifest.notes = with_practice_note(manifest.notes, records)
        writer = Writer(checkpoint, claim)
        _play(session, writer, cells)
        return _sum_up(writer, cells)
