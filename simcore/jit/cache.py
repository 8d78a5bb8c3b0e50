"""Keeps compiled code on disk, each piece under its fingerprint.

numba's own cache misses an edit to a callee in another file, and would run the old rule. A cache
that is damaged or cannot be written only costs a compile.
"""

import contextlib
import functools
import hashlib
import os
import shutil
import sys
import time
import uuid
from importlib import metadata
from pathlib import Path

import platformdirs

from simcore.jit import loader
from simcore.jit.build import CHECKED, digest_of

KEEP_FOLDERS = 12
KEEP_SECONDS = 24 * 3600
KEEP_UNUSED_SECONDS = 30 * KEEP_SECONDS
_CHECKSUM_BYTES = 32
_BRIDGE = Path(__file__).parent
_BRIDGE_AS_IMPORTED = digest_of(_BRIDGE)


def home() -> Path:
    """The cache folder: `OGRESIM_CACHE`, or the user's own."""
    return Path(os.environ.get("OGRESIM_CACHE") or platformdirs.user_cache_dir("ogresim"))


@functools.cache
def _toolchain() -> str:
    """A hash of all that goes into the code of every kernel."""
    versions = [metadata.version(name) for name in ("numba", "llvmlite", "numpy")]
    options = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
    parts = _BRIDGE_AS_IMPORTED, versions, options, sys.version, loader.processor(), CHECKED
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


@functools.cache
def _is_bridge_unchanged() -> bool:
    """Whether this folder is as it was on import.

    The compiler is imported late, and an edited one must not store its code under the old hash.
    """
    return digest_of(_BRIDGE) == _BRIDGE_AS_IMPORTED


def _path(name: str) -> Path:
    return home() / f"kernels-{_toolchain()}" / name


def read(name: str) -> bytes | None:
    """What was stored under a name, if a sound copy is on disk."""
    path = _path(name)
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, code = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    if hashlib.sha256(code).digest() != checksum:
        return None
    with contextlib.suppress(OSError):
        os.utime(path)
        os.utime(path.parent)
    return code


def write(name: str, code: bytes) -> None:
    """Store code under a name, if possible. The rename is atomic, so processes may race."""
    # On Windows, `tempfile` would try two billion names in a folder that denies access.
    draft = _path(f"{uuid.uuid4().hex}.draft")
    with contextlib.suppress(OSError):
        if not _is_bridge_unchanged():
            return
        draft.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(hashlib.sha256(code).digest() + code)
            draft.replace(_path(name))
        finally:
            draft.unlink(missing_ok=True)


def _age(path: Path) -> float:
    return time.time() - path.stat().st_mtime


def prune() -> None:
    """Delete folders that are neither among the latest used nor used today, and long idle files."""
    with contextlib.suppress(OSError):
        for folder in sorted(home().glob("kernels-*"), key=_age)[KEEP_FOLDERS:]:
            if _age(folder) > KEEP_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)
        for path in _path("").iterdir():
            if _age(path) > KEEP_UNUSED_SECONDS:
                path.unlink()
