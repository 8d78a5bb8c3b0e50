"""Replaces several files of a folder as one.

The new files are written to a work folder. A journal then lists the moves, the old files move to
the work folder, and the new ones take their places. The last new file is the point of no return:
while it is still in the work folder, the journal is enough to put everything back.
"""

import contextlib
import os
from collections.abc import Collection, Iterable
from pathlib import Path, PurePosixPath

import pydantic

from experiments.core.disk import files
from simcore.messages.errors import InputError

JOURNAL = "journal"


class _Journal(pydantic.BaseModel):
    format: int = 1
    old: list[str]  # the Nth waits as old-N
    new: dict[str, str]  # each name's checksum; the Nth waits as new-N


class InTheWayError(InputError):
    """A file that ogresim cannot show to be its own has a name that it needs."""

    def __init__(self, folder: Path, name: str) -> None:
        cause = (
            f"{name} was not written by ogresim, or has been changed since; "
            "move it away, or name another place"
        )
        super().__init__(cause, source=f"--out {folder}")


def obstacles(folder: Path, name: str, owned: Collection[str]) -> list[str]:
    """What would have to go, beyond the `owned` files, for a file of this name to be written."""
    path = folder / name
    above = [parent.as_posix() for parent in PurePosixPath(name).parents[:-1]]
    found = [n for n in above if os.path.islink(folder / n) or os.path.isfile(folder / n)]
    if path.is_dir() and not path.is_symlink():
        found += [inner.relative_to(folder).as_posix() for inner in sorted(path.iterdir())]
    elif os.path.lexists(path):
        found.append(name)
    return [each for each in found if each not in owned]


def _remove_empty_folders(folder: Path, names: Iterable[str]) -> None:
    """Remove the folders that these files were in, where nothing else is in them."""
    parents = {parent for name in names for parent in PurePosixPath(name).parents[:-1]}
    for parent in sorted(parents, reverse=True):
        with contextlib.suppress(OSError):
            (folder / parent).rmdir()


def _move_in(waiting: Path, folder: Path, name: str) -> None:
    path = folder / name
    if path.is_dir():
        path.rmdir()
    path.parent.mkdir(parents=True, exist_ok=True)
    files.rename(waiting, path, name)


def _roll_back(folder: Path, work: Path, journal: _Journal) -> None:
    """Undo the moves that were made. This may itself be stopped, and done again."""
    returned = {
        name for number, name in enumerate(journal.old) if not (work / f"old-{number}").exists()
    }
    for number, (name, checksum) in enumerate(journal.new.items()):
        waiting = work / f"new-{number}"
        is_moved = not waiting.exists() and name not in returned
        if is_moved and files.checksum(folder / name) == checksum:
            files.rename(folder / name, waiting, name)
    _remove_empty_folders(folder, journal.new)
    for number, name in enumerate(journal.old):
        if name not in returned:
            for other in obstacles(folder, name, ()):
                raise InTheWayError(folder, other)
            _move_in(work / f"old-{number}", folder, name)


def _read_journal(folder: Path, work: Path) -> _Journal:
    """The work folder's journal, checked to move no link and nothing outside the folder.

    The folder may come from a stranger.
    """
    with contextlib.suppress(ValueError):
        journal = _Journal.model_validate_json((work / JOURNAL).read_bytes())
        is_within = all(files.is_inside(folder, name) for name in (*journal.old, *journal.new))
        if is_within and not any(path.is_symlink() or path.is_dir() for path in work.iterdir()):
            return journal
    raise InputError("it is damaged; move it away", source=str(work))


def recover(folder: Path, work: Path) -> None:
    """Undo a swap that had not reached its last file, and empty the work folder."""
    if (work / JOURNAL).exists():
        journal = _read_journal(folder, work)
        if (work / f"new-{len(journal.new) - 1}").exists():
            _roll_back(folder, work, journal)
        (work / JOURNAL).unlink()
    for path in work.iterdir():
        path.unlink()


class Swap:
    """New files for a claimed folder. Nothing there changes until `commit`."""

    def __init__(self, folder: Path, work: Path) -> None:
        self._folder, self._work = folder, work
        self.checksums: dict[str, str] = {}
        recover(folder, work)

    def add(self, name: str, content: files.Content) -> None:
        """Write a file to the work folder. The last to be added must be the one readers go by."""
        waiting = self._work / f"new-{len(self.checksums)}"
        files.write_new(waiting, content)
        self.checksums[name] = str(files.checksum(waiting))

    def _journal(self, owned: Collection[str]) -> _Journal:
        """The moves to make. A file that already has the new bytes may go, whoever wrote it."""
        folder, new = self._folder, self.checksums
        old = {name for name in owned if os.path.lexists(folder / name)}
        old |= {name for name in new.keys() - old if files.checksum(folder / name) == new[name]}
        for name in new:
            for other in obstacles(folder, name, old):
                raise InTheWayError(folder, other)
        return _Journal(old=sorted(old - {next(reversed(new))}), new=new)

    def commit(self, owned: Collection[str]) -> None:
        """Put the new files in place of the `owned` ones, or else leave the folder as it was."""
        folder, work, journal = self._folder, self._work, self._journal(owned)
        try:
            files.put(work / JOURNAL, journal.model_dump_json().encode())
            for number, name in enumerate(journal.old):
                files.rename(folder / name, work / f"old-{number}", name)
            _remove_empty_folders(folder, journal.old)
            for number, name in enumerate(journal.new):
                _move_in(work / f"new-{number}", folder, name)
        finally:
            # If this fails too, the next command to open the folder does it.
            with contextlib.suppress(OSError):
                recover(folder, work)
