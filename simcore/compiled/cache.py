"""Keeps object code on disk, under a hash of everything that went into it.

numba's own cache misses an edit to a callee in another file, and would run the old rule. Here
any edit to a package's sources, or to `simcore`'s, starts a new folder. A cache that is damaged
or cannot be written only costs a compile.
"""

import contextlib
import functools
import hashlib
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from typing import Any

import platformdirs

from simcore.compiled import machine
from simcore.compiled.mode import CHECKED

KEEP_FOLDERS = 12
KEEP_SECONDS = 24 * 3600
_CHECKSUM_BYTES = 32

# The digest of each trusted package as it was when imported. A file edited later must not lend
# its name to the older code that is running.
_imported: dict[str, str] = {}


def _sources(package: str) -> str:
    digest = hashlib.sha256()
    for name in sorted({"simcore", package}):
        root = Path(sys.modules[name].__path__[0])
        for path in sorted(root.rglob("*.py"), key=Path.as_posix):
            source = path.read_bytes().replace(b"\r", b"")  # alike on every platform
            digest.update(path.relative_to(root).as_posix().encode() + b"\0" + source)
    return digest.hexdigest()


def trust(package: str) -> None:
    """Cache a package's kernels. They may use only its own code and `simcore`'s."""
    # Its own digest includes simcore as it is now, so also recall simcore as it was imported.
    _imported[package] = _imported.get("simcore", "") + _sources(package)


def as_imported(package: str) -> str:
    """A hash of the code that this process runs: a trusted package's, and `simcore`'s."""
    return _imported[package]


def _unchanged(package: str) -> bool:
    core = "" if package == "simcore" else _sources("simcore")
    return _imported[package] == core + _sources(package)


def home() -> Path:
    """The cache folder: `OGRESIM_CACHE`, or the user's own."""
    return Path(os.environ.get("OGRESIM_CACHE") or platformdirs.user_cache_dir("ogresim"))


@functools.cache
def _toolchain() -> str:
    versions = [metadata.version(name) for name in ("numba", "llvmlite", "numpy")]
    options = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
    return repr((versions, options, sys.version, machine.processor(), CHECKED))


def _package(function: Callable[..., Any]) -> str:
    return function.__module__.partition(".")[0]


def _path(function: Callable[..., Any]) -> Path | None:
    package = _package(function)
    if package not in _imported or "<" in function.__qualname__:
        return None
    key = hashlib.sha256((_imported[package] + _toolchain()).encode()).hexdigest()[:20]
    return home() / f"kernels-{key}" / f"{function.__module__}.{function.__qualname__}.o"


def read(function: Callable[..., Any]) -> bytes | None:
    """A kernel's object code, if a sound copy is on disk."""
    path = _path(function)
    if path is None:
        return None
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, code = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    if hashlib.sha256(code).digest() != checksum:
        return None
    with contextlib.suppress(OSError):
        os.utime(path.parent)
    return code


def write(function: Callable[..., Any], code: bytes) -> None:
    """Store a kernel's object code. The rename is atomic, so processes may race."""
    path = _path(function)
    with contextlib.suppress(OSError):
        if path is None or not _unchanged(_package(function)):
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
            file.write(hashlib.sha256(code).digest() + code)
        os.replace(file.name, path)
        prune()


def prune() -> None:
    """Delete folders that are neither among the most recently used nor used today."""
    folders = sorted(home().glob("kernels-*"), key=lambda path: -path.stat().st_mtime)
    for folder in folders[KEEP_FOLDERS:]:
        if time.time() - folder.stat().st_mtime > KEEP_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)


trust("simcore")
