"""`batch`."""

import contextlib
import hashlib
import json
import os
import sys
from collections.abc import Iterator, Sequence
from typing import Any

from experiments.batches import playing
from experiments.batches.checkpoint import Checkpoint
from experiments.batches.dry_run import Forecast, cpu_seconds
from experiments.batches.grid import Grid, PlannedCell
from experiments.batches.result import Batch, Layout
from experiments.batches.study_file import find_study
from experiments.batches.writer import Writer
from experiments.core.arguments.cases import MAX_GAMES, changes_of, whole_number
from experiments.core.commands.request import Heading, unfinished
from experiments.core.disk import claims, files
from experiments.core.play.progress import progress_bar
from experiments.core.play.session import OpenExecutor, Scheduler, Session
from experiments.core.replays.trust import Trust, check_needed, trusted_files
from experiments.core.results import wording
from experiments.core.results.engine_version import engine_version
from experiments.core.results.manifest import case_of
from experiments.core.results.notes import DICE_ONLY, by_values, merged, play_notes, untallied
from experiments.core.results.provenance import provenance_of
from experiments.core.results.study import BATCH, StudyManifest
from experiments.core.storage.destination import complete, not_saved
from experiments.core.storage.parts import Part, by_cell, stored_runs
from simcore.messages.errors import InputError, printable
from simcore.scenario.files import inputs
from simcore.scenario.files.patches import Settings

_RESUME = "The games so far are saved, and the same command resumes."
_UNCHANGED = "No game was saved, and the folder is as it was."
_UNSUMMED = "The games are saved, and the same command writes the chart and the tables."


def _games_in(parts: Sequence[Part]) -> int:
    return sum(part.end - part.first for part in parts)


def _notes(cells: list[PlannedCell]) -> list[str]:
    named = by_values({cell.record.label: cell.axes for cell in cells})
    return merged({cell.record.label: untallied(cell.record.notes) for cell in cells}, named)


def _manifest(heading: Heading, description: str, cells: list[PlannedCell]) -> StudyManifest:
    stamp = hashlib.sha256(f"{engine_version()} {heading.seed}".encode())
    for cell in cells:
        stamp.update(json.dumps(cell.record.inputs()).encode())
    layout = Layout(
        description=description,
        stamp=stamp.hexdigest(),
        cells=[cell.cell for cell in cells],
    )
    return StudyManifest(
        command=BATCH,
        **heading.fields(),
        notes=[*_notes(cells), DICE_ONLY],
        study=layout.model_dump(),
        cases=[cell.record for cell in cells],
    )


def _forecast(
    lab: Session, manifest: StudyManifest, cells: list[PlannedCell], left: list[Part]
) -> Forecast:
    with lab.working(manifest.scenario, 0) as shift:
        seconds = cpu_seconds(left, cells, lab.seed, shift) if left else 0.0
    labels, slots = [cell.record.label for cell in cells], shift.executor.slots
    return Forecast(manifest.scenario, labels, manifest.games, _games_in(left), slots, seconds)


def _tell(lab: Session, words: str) -> None:
    if lab.progress:
        print(printable(words), file=sys.stderr, flush=True)


@contextlib.contextmanager
def _resumable(lab: Session, writer: Writer) -> Iterator[None]:
    """Say what a stop leaves. Only the disk and the cluster can be mended with the same inputs."""
    try:
        yield
    except KeyboardInterrupt:
        _tell(lab, f"Stopped. {_RESUME if writer.has_games else _UNCHANGED}")
        raise
    except InputError as error:
        if not error.source.startswith(("--out", "--scheduler")):
            raise
        outcome = _RESUME if writer.has_games else _UNCHANGED
        raise InputError(f"{error.cause}. {outcome}", error.key, error.source) from None


def _play(lab: Session, writer: Writer, cells: list[PlannedCell]) -> None:
    ledger = writer.ledger
    manifest, total = ledger.manifest, ledger.manifest.games * len(cells)
    with lab.open_executor() as crew:
        if ledger.left():
            playing.recheck(ledger, cells, crew)
        left = _games_in(ledger.left())
        if ledger.resumes:
            _tell(lab, f"Resuming: {total - left:,} of {total:,} games are in {ledger.folder}.")
        if ledger.damaged:
            damaged = wording.counted(len(ledger.damaged), "damaged file")
            _tell(lab, f"Playing the games of {damaged} again.")
        with (
            _resumable(lab, writer),
            progress_bar(manifest.scenario, left, lab.progress) as advance,
        ):
            playing.play(writer, cells, OpenExecutor(crew, advance))
            writer.arrange()


def _sum_up(writer: Writer, cells: list[PlannedCell]) -> Batch:
    manifest, parts = writer.ledger.manifest, writer.ledger.parts
    runs = list(stored_runs(manifest, parts).values())
    for run, own in zip(runs, by_cell(parts.listed(), len(runs)), strict=True):
        run.notes += play_notes(case_of(run.record), run._rows)
        run.record.cpu_seconds = sum(map(parts.cpu_seconds, own))
    manifest.notes = _notes(cells) + unfinished(runs)
    result = Batch(manifest, runs)
    result._files = writer.ledger.inputs
    try:
        complete(result)
        writer.sum_up(result)
    except Exception as error:
        cause = error if isinstance(error, InputError) else repr(error)
        not_saved(result, f"{cause}. {_UNSUMMED}")
    return result


@inputs.recording()
def batch(
    study: str | os.PathLike[str],
    *,
    out: str | os.PathLike[str] | None = None,
    dry_run: bool = False,
    games: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
    set: Settings = (),
    unset: Sequence[str] = (),
    policy: Any = (),
    trust: Trust = (),
    overwrite: bool = False,
    progress: bool = True,
) -> Batch | Forecast:
    """Play the grid of a study file, or of a bundled study, into the folder `out`.

    The same call resumes it, and a call with more `games` extends it. `dry_run` checks it and
    estimates its time, and writes nothing. `games`, `seed`, `set` and `unset` apply over the
    study's. `policy` maps a side to a player or a list of them, in place of the study's. `trust`
    lists the policy files that the study itself may name. Bad input raises `InputError`.
    """
    if out is None and (overwrite or not dry_run):
        raise InputError("a batch needs a folder for its games", source="--out")
    document, trusted = find_study(study), trusted_files(trust)
    grid = Grid(document, changes_of(set, unset), policy, trusted)
    lab = Session(grid.study.seed if seed is None else seed, threads, progress, scheduler)
    size = whole_number("--games", grid.study.games if games is None else games, 1, MAX_GAMES)
    cells = grid.cells()
    check_needed(trusted, [cell.record for cell in cells])
    own = {"games": size, "seed": lab.seed, "unset": unset, "set": set, "policy": policy}
    how = provenance_of("batch", study, **own, trust=trusted, out="again")
    heading = Heading(grid.study.name or document.path.stem, lab.seed, size, how)
    manifest = _manifest(heading, grid.study.description, cells)
    if out is None:
        return _forecast(lab, manifest, cells, [Part(k, 0, size) for k in range(len(cells))])
    folder = files.folder_named(out)
    if dry_run:
        claims.settle(folder)
        return _forecast(
            lab, manifest, cells, Checkpoint(folder, manifest, how.files, overwrite).left()
        )
    with claims.claimed(folder) as claim:
        with files.writing(folder):
            writer = Writer(Checkpoint(folder, manifest, how.files, overwrite), claim)
        _play(lab, writer, cells)
        return _sum_up(writer, cells)
