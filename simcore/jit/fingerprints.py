"""Names a kernel's machine code by all that goes into it, so that no edit can be missed.

A kernel's own fingerprint covers its bytecode, the layout of its types, every constant that it
names and the signatures of its callees. That of an entry point covers each kernel that it reaches.
"""

import ctypes
import enum
import functools
import hashlib
from collections.abc import Iterator
from types import ModuleType
from typing import Any

import numpy as np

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
    return _digest(
        ctype.__name__, [(name, layout_fingerprint(field)) for name, field in ctype._fields_]
    )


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
