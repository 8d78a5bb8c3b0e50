"""Lets a kernel copy a whole record, and reach one record from another by its address."""

import ctypes
import weakref
from collections.abc import Callable
from typing import Any, cast

from simcore.jit.kernels import Overlay
from simcore.jit.records import R, Record


def pinned_address(owner: Record, value: Record) -> int:
    """The address of `value`, which will then live for as long as `owner` does."""
    weakref.finalize(owner, id, value)
    return ctypes.addressof(cast(Any, value))


def at_address(layout: type[R]) -> Callable[[int], R]:
    """A function, usable in kernels, that gives the `layout` at a `pinned_address`."""
    return Overlay(layout)


class Copy:
    """Copies a record or a row onto another of the same type.

    A loop over an overlay of words would not do, since LLVM is told that differently named fields
    never overlap.
    """

    interface = "copy"

    def __call__(self, source: Any, target: Any) -> None:
        ctypes.memmove(ctypes.byref(target), ctypes.byref(source), ctypes.sizeof(source))


copy = Copy()
