"""Lets one command at a time write to a folder."""

import contextlib
import errno
import os
import time
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from experiments.core.disk import swap
from experiments.core.disk.files import writing
from simcore.messages.errors import InputError

if TYPE_CHECKING:
    import filelock

_NO_LOCKS = (errno.ENOLCK, errno.ENOTSUP, errno.EOPNOTSUPP, errno.EINVAL)  # as network drives say
_SWAP_WAIT, _SWAP_WAITS = 0.05, 200  # seconds; times


class BusyError(InputError):
    """Another command holds the claim."""


@dataclass(frozen=True)
class Claim:
    """The right to write to a folder. `work` is a hidden folder within it, for drafts."""

    folder: Path
    work: Path

    def swap(self) -> swap.Swap:
        """Begin to replace some of the folder's files as one."""
        return swap.Swap(self.folder, self.work)


def _hidden(folder: Path, page: str, ending: str) -> Path:
    return folder / (f".{page}.ogresim-{ending}" if page else f".ogresim-{ending}")


def _acquire(path: Path) -> "filelock.BaseFileLock":
    """The system's lock, which ends with its process. A drive that has none gets a marker file."""
    import filelock

    lock: filelock.BaseFileLock = filelock.FileLock(path, timeout=0)
    try:
        with warnings.catch_warnings(action="ignore"):  # of its own fallback to a marker
            lock.acquire()
    except OSError as error:
        if error.errno not in _NO_LOCKS:
            raise
        lock = filelock.SoftFileLock(path.with_name(f"{path.name}-marker"), timeout=0)
        lock.acquire(timeout=0.2)  # the first try only clears the marker of a dead process
    return lock


@contextlib.contextmanager
def _locked(folder: Path, page: str) -> Iterator[None]:
    path = _hidden(folder, page, "lock")
    with writing(folder):
        try:
            lock = _acquire(path)
        except TimeoutError:
            cause = "another command is writing there; wait for it, or name another place"
            raise BusyError(cause, source=f"--out {folder / page}") from None
    try:
        yield
    finally:
        # POSIX must delete the file while it is locked, and Windows can do so only afterwards.
        with contextlib.suppress(OSError):
            if os.name != "nt":
                path.unlink()
        with contextlib.suppress(OSError):
            lock.release()
            if os.name == "nt":
                path.unlink()


@contextlib.contextmanager
def _made(folder: Path) -> Iterator[None]:
    """Make the folder for the block, and remove it again if nothing was saved in it."""
    is_new = not os.path.lexists(folder)
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            if is_new:
                folder.rmdir()


@contextlib.contextmanager
def claimed(folder: Path, page: str = "") -> Iterator[Claim]:
    """Hold a folder's result, or one `page` in it, once any save that was cut short is undone."""
    claim = Claim(folder.absolute(), _hidden(folder.absolute(), page, "draft"))
    with _made(folder), _locked(folder, page):
        with writing(folder):
            if claim.work.is_symlink():
                raise swap.InTheWayError(folder, claim.work.name)
            claim.work.mkdir(exist_ok=True)
            swap.recover(claim.folder, claim.work)
        try:
            yield claim
        finally:
            with contextlib.suppress(OSError, InputError):
                swap.recover(claim.folder, claim.work)
                claim.work.rmdir()


def settle(folder: Path) -> None:
    """Before a result is read: wait for a swap that is under way, or undo one that was stopped."""
    for _ in range(_SWAP_WAITS):
        if not os.path.exists(_hidden(folder, "", "draft") / swap.JOURNAL):
            return
        try:
            with claimed(folder):
                return
        except BusyError:
            time.sleep(_SWAP_WAIT)
        except InputError as error:
            cause = f"a save was cut short there, and cannot be undone: {error.cause}"
            raise InputError(cause, source=str(folder)) from None
    raise InputError("another command is saving there; try again", source=str(folder))
