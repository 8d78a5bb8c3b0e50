"""The names in a result folder, and writing and checking single files.

Nothing here uses `tempfile`, which on Windows never gives up on a folder that cannot be written.
"""

import contextlib
import errno
import hashlib
import os
import secrets
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import BinaryIO

from simcore.messages.errors import InputError

MANIFEST, GAMES, TABLES = "manifest.json", "games.parquet", "tables"
CHARTS = "charts"
CHART, STUDY_CHART = ("levels.png", "levels.svg"), ("chart.png", "chart.svg")
INPUTS, REPLAYS = "inputs", "replays"
SPARE_GAMES = "spare-games"  # a batch's, beyond the number that was last asked for
REPORT = "report.html"


Content = bytes | Callable[[BinaryIO], object]  # or a function that writes it

_RENAME_WAITS = (0.02, 0.1, 0.3, 0)  # seconds


@contextlib.contextmanager
def writing(path: Path, option: str = "--out") -> Iterator[None]:
    """Turn an `OSError` from the block into an `InputError` that names the option."""
    try:
        yield
    except OSError as error:
        cause = f"cannot write there: {error.strerror or error}"
        raise InputError(cause, source=f"{option} {path}".lstrip()) from None


def folder_named(out: str | os.PathLike[str]) -> Path:
    """The folder that `--out` names."""
    if not os.fspath(out):
        raise InputError("it needs a folder's name", source="--out")
    return Path(out).expanduser()


def checksum(path: Path) -> str | None:
    """The SHA-256 of a plain file. It is None for a link, a folder, or no file."""
    if path.is_symlink() or not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_inside(folder: Path, name: str) -> bool:
    """Whether a relative name stays within the folder, on any system and through no link."""
    parts = PurePosixPath(name).parts
    if not parts or ".." in parts or PureWindowsPath(name).parts != parts or name[0] == "/":
        return False
    return not {":", "\0"} & {*name} and not any(
        os.path.islink(folder.joinpath(*parts[:depth])) for depth in range(1, len(parts))
    )


def unchanged(folder: Path, checksums: Mapping[str, str | None]) -> list[str]:
    """The listed files that are in the folder with their checksums, or with any if it is None."""
    found = {name: checksum(folder / name) for name in checksums if is_inside(folder, name)}
    return [name for name, own in found.items() if own and checksums[name] in (own, None)]


def write_new(path: Path, content: Content) -> None:
    """Create a file, and see that it reaches the disk."""
    with path.open("xb") as file:
        if isinstance(content, bytes):
            file.write(content)
        else:
            content(file)
        file.flush()
        os.fsync(file.fileno())


def rename(source: Path, target: Path, shown: object) -> None:
    """Move a file into place. An error calls it `shown`.

    On Windows, a virus scanner or a sync client often holds a new file for a moment.
    """
    for wait in _RENAME_WAITS:
        with contextlib.suppress(PermissionError):
            os.replace(source, target)
            return
        time.sleep(wait)
    raise PermissionError(errno.EACCES, f"{shown} is open in another program, or is protected")


def _draft_in(folder: Path) -> Path:
    return folder / f".ogresim-{secrets.token_hex(6)}.draft"


def check_writable(folder: Path) -> None:
    """Raise `OSError` unless a file can be made in the folder."""
    write_new(draft := _draft_in(folder), b"")
    draft.unlink()


def put(path: Path, content: Content, drafts: Path | None = None) -> None:
    """Write a file so that, whatever stops the machine, it is either as it was or whole.

    `drafts` is the folder in which it is written first; by default its own.
    """
    draft = _draft_in(drafts or path.parent)
    try:
        write_new(draft, content)
        rename(draft, path, path.name)
    except BaseException:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise


class SavedFiles(Mapping[str, bytes]):
    """The files of a result folder, each read when it is asked for and held to its checksum."""

    def __init__(self, folder: Path, checksums: Mapping[str, str | None]) -> None:
        self._folder, self._checksums = folder.absolute(), checksums

    def __iter__(self) -> Iterator[str]:
        return iter(self._checksums)

    def __len__(self) -> int:
        return len(self._checksums)

    def __getitem__(self, name: str) -> bytes:
        path, expected = self._folder / name, self._checksums.get(name)
        with contextlib.suppress(OSError, ValueError):
            if expected and is_inside(self._folder, name) and checksum(path) == expected:
                return path.read_bytes()
        raise InputError("it is missing, or has changed since it was saved", source=str(path))
