"""Knows what a batch's folder holds, and so what is left to play."""

import itertools
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from experiments.results.storage import folders, pages, saving
from experiments.results.storage.manifests import is_batch, read_manifest
from experiments.results.storage.parts import DamagedError, Part, Parts, by_cell
from experiments.results.studies.batch import Layout
from experiments.results.studies.study import StudyManifest
from simcore.errors import InputError, quoted

_LONGEST_CHANGE = 120  # characters that are quoted
_FIRST_ROUND, _GROWTH = 1000, 10  # games of each cell


def _differences(was: Any, now: Any, path: tuple[str, ...] = ()) -> Iterator[str]:
    if isinstance(was, dict) and isinstance(now, dict):
        for key in was | now:
            yield from _differences(was.get(key), now.get(key), (*path, key))
        if list(was) != list(now):  # a tie in buying goes to the unit that is listed first
            yield f"the keys of {'.'.join(path)} are in another order"
    elif was != now and len(f"{was}{now}") > _LONGEST_CHANGE:
        yield f"{'.'.join(path)} has changed"
    elif was != now:
        yield f"{'.'.join(path)} was {quoted(was)}, and is now {quoted(now)}"


def _changes(held: StudyManifest, wanted: StudyManifest) -> Iterator[str]:
    """Each reason why the games of the two may not be mixed."""
    yield from _differences(
        Layout.model_validate(held.study).engine, wanted.study["engine"], ("the engine",)
    )
    yield from _differences(held.seed, wanted.seed, ("the seed",))
    yield from _differences(len(held.cases), len(wanted.cases), ("the number of cells",))
    for was, now in zip(held.cases, wanted.cases, strict=False):
        yield from (f"in {was.label}, {each}" for each in _differences(was.inputs(), now.inputs()))


def _rounds(games: int) -> Iterator[range]:
    first, end = 0, _FIRST_ROUND
    while first < games:
        yield range(first, min(end, games))
        first, end = end, end * _GROWTH


class Ledger:
    """Making one changes nothing on disk, and refuses a folder that the batch may not use."""

    def __init__(self, folder: Path, manifest: StudyManifest, overwrite: bool) -> None:
        self.folder, self.manifest, self._overwrite = folder, manifest, overwrite
        self.parts, self.damaged = Parts(folder, manifest.study["stamp"]), list[Part]()
        self.parts.refuse_strays()
        self.is_open = False
        self.resumes = folders.holds_results(folder)
        if self.resumes and (cause := self._other_results()) is not None:
            self.start_again(cause)
        sound = [part for part in self.parts.listed() if self.resumes and self._is_sound(part)]
        self.held = by_cell(sound, len(manifest.cases))
        self._check_held(sound)

    def _refuse(self, cause: str) -> InputError:
        return InputError(cause, source=f"--out {self.folder}")

    def start_again(self, cause: str) -> None:
        """`cause` says what would be lost, if anything."""
        if cause and not self._overwrite:
            raise self._refuse(f"{cause}; name a new folder, or add --overwrite")
        self.resumes, self.held, self.damaged = False, [[] for _ in self.manifest.cases], []

    def _other_results(self) -> str | None:
        """What the folder holds, if it is not this batch; "" for another with no games."""
        try:
            held = read_manifest(self.folder)
            if not is_batch(held, self.folder):
                return "it holds other results"
            change = next(_changes(held, self.manifest), None)
        except ValueError as error:  # the parts can speak for themselves
            is_ours = any(map(self.parts.is_ours, self.parts.listed()))
            return None if is_ours else f"it holds other results ({error})"
        if change is None:
            self.manifest.study["stamp"] = held.study["stamp"]
            self.parts = Parts(self.folder, held.study["stamp"])
            return None
        return f"it holds a batch of other inputs ({change})" * bool(self.parts.listed())

    def _is_sound(self, part: Part) -> bool:
        try:
            self.parts.verify(part)
        except DamagedError:
            self.damaged.append(part)
            return False
        return True

    def _check_held(self, parts: list[Part]) -> None:
        for before, after in itertools.pairwise(parts):
            if before.cell == after.cell and after.first < before.end:
                raise self._refuse(f"{before.name} and {after.name} overlap; delete either")
        if (most := max((part.end for part in parts), default=0)) > self.manifest.games:
            raise self._refuse(f"it has played up to {most:,} games a cell; ask for at least those")

    def left(self) -> list[Part]:
        """In rounds of ever more games, so that every cell has a figure early, or shows a fault."""
        gaps = []
        for games in _rounds(self.manifest.games):
            for cell, held in enumerate(self.held):
                first = games.start
                for part in [*held, Part(cell, games.stop, games.stop)]:
                    if first < (end := min(part.first, games.stop)):
                        gaps.append(Part(cell, first, end))
                    first = max(first, part.end)
        return gaps

    def open(self) -> None:
        """Ready the folder for play. Stopped at any point, it still holds nothing that is false."""
        folder = self.folder
        with folders.writing(folder):
            for draft in folder.glob(f"{folders.DRAFT}*"):
                shutil.rmtree(draft) if draft.is_dir() else draft.unlink()
            if self.left():
                # Nothing is deleted until the disk has shown that it takes the new manifest.
                folders.put(draft := folder / f"{folders.DRAFT}next", self.manifest.as_json())
                saving.remove_summary(folder)
                pages.remove_report(folder)
                if not self.resumes:
                    saving.remove_games(folder)
                draft.replace(folder / folders.MANIFEST)
            self.parts.folder.mkdir(exist_ok=True)
            for part in self.damaged:
                (self.parts.folder / part.name).unlink()
            for draft in self.parts.folder.glob(f"{folders.DRAFT}*"):
                draft.unlink()
        self.is_open = True
