"""Knows what a batch's folder holds, and so what is left to play."""

import itertools
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from experiments.core.disk.files import MANIFEST, STUDY_CHART
from experiments.core.results.study import StudyManifest
from experiments.core.storage import manifests
from experiments.core.storage.manifests import held_manifest, is_batch
from experiments.core.storage.parts import DamagedError, Part, Parts, by_cell
from simcore.messages.errors import InputError, quoted

_LONGEST_CHANGE = 120  # characters that are quoted
_FIRST_ROUND, _GROWTH = 1000, 10  # games of each cell


def _differences(was: Any, now: Any, path: tuple[str, ...] = ()) -> Iterator[str]:
    if isinstance(was, dict) and isinstance(now, dict):
        for key in was | now:
            yield from _differences(was.get(key), now.get(key), (*path, key))
        if list(was) != list(now):  # that of sides or detachments matters
            yield f"the keys of {'.'.join(path)} are in another order"
    elif was != now and len(f"{was}{now}") > _LONGEST_CHANGE:
        yield f"{'.'.join(path)} has changed"
    elif was != now:
        yield f"{'.'.join(path)} was {quoted(was)}, and is now {quoted(now)}"


def _changes(held: StudyManifest, wanted: StudyManifest) -> Iterator[str]:
    """Each reason why the games of two batches may not be mixed."""
    yield from _differences(held.engine, wanted.engine, ("the engine",))
    yield from _differences(held.seed, wanted.seed, ("the seed",))
    yield from _differences(len(held.cases), len(wanted.cases), ("the number of cells",))
    for was, now in zip(held.cases, wanted.cases, strict=False):
        yield from (f"in {was.label}, {each}" for each in _differences(was.inputs(), now.inputs()))


def _rounds(games: int) -> Iterator[range]:
    first, end = 0, _FIRST_ROUND
    while first < games:
        yield range(first, min(end, games))
        first, end = end, end * _GROWTH


def _is_json(path: Path) -> bool:
    try:
        json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return False
    return True


class Checkpoint:
    """What a batch's folder holds. Making one changes nothing, and refuses an unfit folder.

    `inputs` are the copies of its inputs, by their names in the folder.
    """

    def __init__(
        self, folder: Path, manifest: StudyManifest, inputs: Mapping[str, bytes], overwrite: bool
    ) -> None:
        self.folder, self.manifest, self.inputs = folder, manifest, inputs
        self._overwrite, self.previous = overwrite, held_manifest(folder)
        self.parts, self.damaged = Parts(folder, manifest.study["stamp"], {}), list[Part]()
        self.parts.refuse_strays()
        self.resumes = True
        if (cause := self._other_results()) is not None:
            self.start_again(cause)
            return
        stored = self.parts.listed() + self.parts.listed(is_spare=True)
        sound = sorted(filter(self._is_sound, stored))
        self.held = by_cell(sound, len(manifest.cases))
        self._check_held(sound)

    def _refuse(self, cause: str) -> InputError:
        return InputError(cause, source=f"--out {self.folder}")

    def start_again(self, cause: str) -> None:
        """Plan to replace what the folder holds. `cause` says what would be lost, if anything."""
        if cause and not self._overwrite:
            raise self._refuse(f"{cause}; name a new folder, or add --overwrite")
        needed = [MANIFEST, *STUDY_CHART, *self.inputs, Part(0, 0, 0).name]
        needed += [part.name for part in self.parts.listed()]
        manifests.check_room(self.folder, self.previous, needed)
        self.resumes, self.held, self.damaged = False, [[] for _ in self.manifest.cases], []
        self.manifest.study["finished_games"], self.parts.checksums = 0, {}

    def _other_results(self) -> str | None:
        """What the folder holds, if it is not this batch; "" if that has no games."""
        previous, listed = self.previous, self.parts.listed()
        if previous is None:
            # The manifest is lost or damaged, and the parts can speak for themselves.
            if any(map(self.parts.is_ours, listed)) and not _is_json(self.folder / MANIFEST):
                return None
            return "it holds other results" if listed else ""
        if not is_batch(previous):
            return "it holds other results"
        if change := next(_changes(previous, self.manifest), None):
            return f"it holds a batch of other inputs ({change})" if listed else ""
        for key in ("stamp", "finished_games"):
            self.manifest.study[key] = previous.study.get(key, self.manifest.study[key])
        self.parts = Parts(self.folder, self.manifest.study["stamp"], previous.files)
        manifests.check_room(self.folder, previous, [*STUDY_CHART, Part(0, 0, 0).name])
        return None

    def _is_sound(self, part: Part) -> bool:
        try:
            self.parts.read(part)
        except DamagedError:
            self.damaged.append(part)
            self.parts.checksums.pop(part.name, None)
            return False
        return True

    def _check_held(self, parts: list[Part]) -> None:
        for before, after in itertools.pairwise(parts):
            if before.cell == after.cell and after.first < before.end:
                raise self._refuse(f"{before.name} and {after.name} overlap; delete either")
        if (finished := self.manifest.study["finished_games"]) > self.manifest.games:
            cause = f"it has played up to {finished:,} games a cell; ask for at least those"
            raise self._refuse(cause)

    def left(self) -> list[Part]:
        """The games still to play, in growing rounds, so that every cell has a figure early."""
        gaps = []
        for games in _rounds(self.manifest.games):
            for cell, held in enumerate(self.held):
                first = games.start
                for part in [*held, Part(cell, games.stop, games.stop)]:
                    if first < (end := min(part.first, games.stop)):
                        gaps.append(Part(cell, first, end))
                    first = max(first, part.end)
        return gaps
