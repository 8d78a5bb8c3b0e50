"""Result folders as places on disk: their files' names, safe writes, and who may write."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from simcore.errors import InputError

MANIFEST, GAMES, TABLES = "manifest.json", "games.parquet", "tables"
CHART, STUDY_CHART = ("levels.png", "levels.svg"), ("chart.png", "chart.svg")
LOCK = ".lock"
DRAFT = ".draft-"  # pandas passes over a file whose name starts with a dot


@contextlib.contextmanager
def writing(path: Path, option: str = "--out") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"cannot write there: {error.strerror or error}"
        raise InputError(cause, source=f"{option} {path}".lstrip()) from None


def make_folder(out: str | os.PathLike[str]) -> Path:
    if not os.fspath(out):
        raise InputError("it needs a folder's name", source="--out")
    folder = Path(out).expanduser()
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    return folder


def put(path: Path, data: bytes) -> None:
    """Whatever stops the process or the machine, the file is then either as it was or whole."""
    draft = path.with_name(DRAFT + path.name)
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def holds_results(folder: Path) -> bool:
    return any((folder / name).exists() for name in (MANIFEST, GAMES, TABLES, *CHART, *STUDY_CHART))


@contextlib.contextmanager
def locked(folder: Path, create: bool = False) -> Iterator[None]:
    """Only a batch creates the lock. The system frees it when its process ends, however it ends."""
    if not create and not (folder / LOCK).exists():
        yield
        return
    import filelock

    lock = filelock.FileLock(folder / LOCK, timeout=0)
    with writing(folder):
        try:
            lock.acquire()
        except filelock.Timeout:
            cause = "a batch is running there; wait for it, or name another folder"
            raise InputError(cause, source=f"--out {folder}") from None
    try:
        yield
    finally:
        lock.release()
