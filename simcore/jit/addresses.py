"""Lets a kernel copy a whole record, and reach one record from another by its address."""

import ctypes
import functools
import weakref
from collections.abc import Callable
from typing import Any, cast

from simcore.jit.fingerprints import layout_fingerprint
from simcore.jit.records import R, Record


class _Primitive:
    """Runs as it is in Python. numba asks for `_numba_type_` only when it compiles a caller."""

    def __init__(self, run: Callable[..., Any], result: Any, emit: Callable[..., Any]) -> None:
        self.run, self.result, self.emit = run, result, emit
        self.interface = run.__name__, layout_fingerprint(result)

    def __call__(self, *args: Any) -> Any:
        return self.run(*args)

    @functools.cached_property
    def _numba_type_(self) -> Any:
        from simcore.jit import call_lowering, record_lowering

        def typer(args: Any) -> Any:
            return record_lowering.numba_type(self.result)(*args)

        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return self.emit(context, builder, signature, args)

        return call_lowering.function_type(self.run.__name__, typer, lower)


def pinned_address(owner: Record, value: Record) -> int:
    """The address of `value`, which will then live for as long as `owner` does."""
    weakref.finalize(owner, id, value)
    return ctypes.addressof(cast(Any, value))


def at_address(layout: type[R]) -> Callable[[int], R]:
    """A function, usable in kernels, that gives the `layout` at an address from `lend`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(signature.return_type))

    return _Primitive(cast(Any, layout).from_address, layout, emit)


def _copy(source: Any, target: Any) -> None:
    ctypes.memmove(ctypes.byref(target), ctypes.byref(source), ctypes.sizeof(source))


def _emit_copy(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    from numba.core import cgutils, errors

    source, target = signature.args
    if source != target:
        raise errors.TypingError(f"a {source} cannot be copied onto a {target}")
    size = cgutils.intp_t(ctypes.sizeof(source.layout))
    cgutils.raw_memcpy(builder, args[1], args[0], size, 1)
    return context.get_dummy_value()


# `copy(source, target)`, for two records or rows of one type. A loop over an overlay of words
# would not do: LLVM is told that differently named fields never overlap.
copy: Callable[[Any, Any], None] = _Primitive(_copy, None, _emit_copy)
