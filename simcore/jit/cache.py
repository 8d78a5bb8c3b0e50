"""Keeps compiled code on disk, under a fingerprint of all that goes into it.

A kernel's own fingerprint covers its bytecode, the layout of its types, every constant that it
names and the signatures of its callees. That of an entry point covers each kernel that it reaches.

numba's own cache misses an edit to a callee in another file, and would run the old rule. A cache
that is damaged or cannot be written only costs a compile.
"""

import contextlib
import ctypes
import enum
import functools
import hashlib
import os
import shutil
import sys
import time
import uuid
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import platformdirs

from simcore.jit import loader
from simcore.jit.build import CHECKED, digest_of
from simcore.jit.records import is_pointer


def _digest(*parts: Any) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


@functools.cache
def layout_fingerprint(ctype: Any) -> str:
    """A hash of a type, with the names and types of all its fields."""
    if not is_pointer(ctype):
        return repr(ctype)
    if issubclass(ctype, ctypes.Array):
        return _digest(ctype.__name__, layout_fingerprint(ctype._type_))
    inherited = [layout_fingerprint(base) for base in ctype.__bases__ if hasattr(base, "_fields_")]
    own = [(name, layout_fingerprint(field)) for name, field in ctype._fields_]
    return _digest(ctype.__name__, inherited, own)


@functools.cache
def _enum_fingerprint(codes: Any) -> str:
    return _digest([(name, code.value) for name, code in codes.__members__.items()])


def _members(
    prefix: str, scope: dict[str, Any], names: tuple[str, ...]
) -> Iterator[tuple[str, Any]]:
    for name in (name for name in names if name in scope):
        value = scope[name]
        if isinstance(value, ModuleType) and value.__name__ not in ("numpy", "math"):
            others = tuple(other for other in names if other != name)
            yield from _members(f"{prefix}{name}.", vars(value), others)
        else:
            yield prefix + name, value


def _named_values(function: Any) -> Iterator[tuple[str, Any]]:
    """The values that a function's names may stand for. A field's namesake does no harm."""
    yield from _members("", function.__globals__, function.__code__.co_names)
    cells = (cell.cell_contents for cell in function.__closure__ or ())
    yield from zip(function.__code__.co_freevars, cells, strict=True)


def _value_fingerprint(value: Any) -> Any:
    if isinstance(value, enum.EnumMeta):
        return _enum_fingerprint(value)
    if isinstance(value, np.ndarray):
        return value.dtype.descr, value.shape, value.tobytes()
    if isinstance(value, tuple):
        return getattr(value, "_fields", ()), [_value_fingerprint(item) for item in value]
    if value is None or isinstance(value, int | float | str | bytes | np.generic):
        return repr(value)
    if hasattr(value, "interface"):  # All that a kernel can call has one.
        return value.interface
    return getattr(value, "__module__", type(value).__module__), getattr(value, "__name__", "")


@functools.cache
def callees(kernel: Any) -> list[Any]:
    """The kernels that a kernel names."""
    return [value for _, value in _named_values(kernel.function) if hasattr(value, "symbol")]


def reachable(kernels: list[Any]) -> list[Any]:
    """The given kernels and, once each, all that they call."""
    found = {kernel.symbol: kernel for kernel in kernels}
    waiting = list(found.values())
    for caller in waiting:
        for callee in callees(caller):
            if callee.symbol not in found:
                found[callee.symbol] = callee
                waiting.append(callee)
    return waiting


def current_fingerprint(kernel: Any) -> str:
    """A kernel's own fingerprint, with its constants as they are now."""
    code = kernel.function.__code__
    named = [(name, _value_fingerprint(value)) for name, value in _named_values(kernel.function)]
    return _digest(kernel.interface, code.co_code, code.co_names, code.co_consts, named)


# The fingerprint is fixed when the kernel is first used.
kernel_fingerprint = functools.cache(current_fingerprint)


def group_fingerprint(group: list[Any]) -> str:
    """The fingerprint of a group of entry points, and of all that they reach."""
    return _digest(len(group), *map(kernel_fingerprint, reachable(group)))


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


def discard(name: str) -> None:
    """Delete what was stored under a name, if possible."""
    with contextlib.suppress(OSError):
        _path(name).unlink()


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
