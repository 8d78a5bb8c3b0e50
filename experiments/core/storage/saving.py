"""Claims a result folder, and writes its manifest, games, chart, tables, inputs and replays."""

import contextlib
import functools
import itertools
import os
import warnings
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Protocol, TypeVar

from experiments.core.disk import claims, exports, files, report_files
from experiments.core.disk.claims import Claim
from experiments.core.disk.exports import as_csv
from experiments.core.disk.files import (
    CHART,
    CHARTS,
    GAMES,
    MANIFEST,
    REPORT,
    STUDY_CHART,
    TABLES,
    Content,
    SavedFiles,
)
from experiments.core.replays.details import keep_details
from experiments.core.results.base import Result
from experiments.core.results.manifest import BaseManifest, Manifest
from experiments.core.results.provenance import add_input
from experiments.core.results.study import Study
from experiments.core.storage import columnar, manifests
from experiments.core.storage.manifests import held_manifest
from policies.shared.weight_files import weights_text
from simcore.messages.errors import InputError, NotSavedWarning
from simcore.scenario.files import inputs


def replaced(
    folder: Path, held: BaseManifest | None, with_report: bool, new: Collection[str] = ()
) -> list[str]:
    """The files that give way to a new result.

    Other commands may play a file of tuned weights, so it stays unless it is among the `new`.
    """
    own = manifests.owned(folder, held)
    own = [name for name in own if name in new or not name.startswith("tuned-")]
    return own + (report_files.owned(folder / REPORT) if held and with_report else [])


def summary(result: Result) -> dict[str, Content]:
    """The files of a result, by name, but for its games and its manifest."""
    chart, names = result.plot(), STUDY_CHART if isinstance(result, Study) else CHART
    more = result._more_charts().items()
    return {
        **{name: exports.chart_file(chart, name) for name in names},
        **{f"{CHARTS}/{name}.png": exports.chart_file(own, "chart.png") for name, own in more},
        **{f"{TABLES}/{name}.csv": as_csv(table) for name, table in result.tables.items()},
        **result._files,
    }


def write(
    claim: Claim,
    manifest: BaseManifest,
    contents: Mapping[str, Content],
    old: Collection[str],
    staying: Mapping[str, str | None] = {},
) -> None:
    """Put these files and their manifest in place of the `old` files, all or none.

    `staying` has the checksums of the result's files that are in the folder already.
    """
    swap = claim.swap()
    for name, content in contents.items():
        swap.add(name, content)
    manifest.files = {**staying, **swap.checksums}
    manifest.reproduce = manifest.command_for(Path())
    swap.add(MANIFEST, manifest.as_json())
    swap.commit(old)


def saved_in(folder: Path, result: Result) -> None:
    """Tie a result to the folder that holds it."""
    assert result.manifest is not None
    result._folder, result._files = folder.absolute(), SavedFiles(folder, result.manifest.files)
    for run in result.cases:
        run._files = result._files
        for learned in run.record.learned:
            with contextlib.suppress(InputError, KeyError):  # the figures do not need them
                learned._data = learned._data or result._files[learned.file]


def save(claim: Claim, result: Result, old: Collection[str], extra: Mapping[str, bytes]) -> None:
    """Save a result whose games are in one file."""
    assert result.manifest is not None
    games = functools.partial(columnar.write_games, result.cases)
    write(claim, result.manifest, {GAMES: games, **summary(result), **extra}, old)
    saved_in(claim.folder, result)


R = TypeVar("R", bound=Result)


def _weights_files(result: Result) -> Iterator[tuple[str, bytes]]:
    """A file for `--policy` with every weight of each player. One given as an object has none."""
    seats = {
        (side, seat.name): (side, seat)
        for run in result.cases
        for side, seat in run.record.policies.items()
        if seat.weights and (seat.code is None or seat.code.file)
    }
    for side, seat in seats.values():
        policy = os.path.basename(seat.code.file or "") if seat.code else seat.base or seat.name
        text = weights_text(
            policy, seat.weights, f"The weights of {seat.name}, as they were played."
        )
        yield f"weights-{side}.toml", text.encode()


def complete(result: Result) -> None:
    """Give a result the files that only a saved one needs: its players, and a report's details."""
    kept = dict(result._files)
    for name, data in _weights_files(result):
        add_input(kept, name, data)
    learned = [each for run in result.cases for each in run.record.learned]
    kept |= {each.file: each._data for each in learned if each._data}
    result._files = kept | keep_details(result)


class Saveable(Protocol):
    """A result that can say why it is not where it was to be saved."""

    save_error: str | None


def not_saved(result: Saveable, message: str) -> None:
    """Say what could not be saved, and let the command return its figures all the same."""
    result.save_error = "\n".join(filter(None, [result.save_error, message]))
    warnings.warn(message, NotSavedWarning, stacklevel=2)


def _difference(held: BaseManifest, wanted: Manifest | None) -> str | None:
    """What the folder holds, unless it is the very games that are wanted."""
    if wanted is None or not isinstance(held, Manifest):
        return "results already" if wanted is None else "other results"
    if held.inputs() == wanted.inputs():
        return None
    if held.engine != wanted.engine:
        return f"other results, from another engine ({held.engine})"
    return "other results"


def _saved_beside(folder: Path, result: Result, extra: Mapping[str, bytes]) -> str:
    """Try a new folder next to the one that failed, and say where the result then is."""
    resolved = folder.resolve()
    others = (resolved.parent / f"{resolved.name}-{number}" for number in itertools.count(2))
    other = next(path for path in others if not os.path.lexists(path))
    try:
        with claims.claimed(other) as claim:
            save(claim, result, [], extra)
    except Exception:
        return "The result is not saved."
    return f"The result is saved in {other} instead."


class Destination:
    """Where `--out` says that a result goes, if anywhere. Enter it before any play.

    With a `manifest`, a folder that holds the same games may be written again.
    """

    def __init__(
        self, out: str | os.PathLike[str] | None, overwrite: bool, manifest: Manifest | None = None
    ) -> None:
        if out is None and overwrite:
            raise InputError("it needs --out", source="--overwrite")
        self.folder = None if out is None else files.folder_named(out)
        self.held: BaseManifest | None = None
        self._overwrite, self._wanted = overwrite, manifest
        self._claim: claims.Claim | None = None

    def __enter__(self) -> "Destination":
        with contextlib.ExitStack() as stack:
            if self.folder is not None:
                self._claim = stack.enter_context(claims.claimed(self.folder))
                with files.writing(self.folder):
                    self._check(self.folder)
            self._release = stack.pop_all().close
        return self

    def __exit__(self, *_: object) -> None:
        self._release()

    def _check(self, folder: Path) -> None:
        self.held = held = held_manifest(folder)
        if held and not self._overwrite and (other := _difference(held, self._wanted)):
            cause = f"it holds {other}; name a new folder, or add --overwrite"
            raise InputError(cause, source=f"--out {folder}")
        copies: dict[str, bytes] = {}
        for copy in inputs.current().files.values():
            add_input(copies, *copy)
        charts = STUDY_CHART if self._wanted is None else CHART
        manifests.check_room(folder, held, [MANIFEST, GAMES, *charts, *copies])

    def keep(self, result: R, extra: Mapping[str, bytes] = {}) -> R:
        """Save the result, with any `extra` files, and return it whether or not that works."""
        if self.folder is None or self._claim is None:
            return result
        folder = self._claim.folder
        try:
            complete(result)
            with files.writing(self.folder):
                held = held_manifest(folder)
                is_same = held is not None and _difference(held, self._wanted) is None
                old = replaced(folder, held, not is_same, extra)
                save(self._claim, result, old, extra)
        except Exception as error:
            cause = error if isinstance(error, InputError) else f"--out {self.folder}: {error!r}"
            outcome = _saved_beside(folder, result, extra)
            not_saved(result, f"{cause}. Nothing there has changed. {outcome}")
        return result
