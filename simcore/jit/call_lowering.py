"""Teaches numba what a kernel can call: other kernels, addresses, overlays and three builtins.

Kernels have their own `range`, `min` and `max`, since numba's take longer to compile and to run.
"""

import ctypes
import functools
import operator
from collections.abc import Callable
from typing import Any

from numba import TypingError, types
from numba.extending import lower_builtin, models, register_model, typeof_impl

from simcore.jit import numba_internals as internals
from simcore.jit.addresses import Copy
from simcore.jit.kernels import AddressOf, Declared, Kernel, Overlay, Pointer
from simcore.jit.numba_internals import function_type
from simcore.jit.record_lowering import BYTE, WORD, Memory, numba_type


def signature_of(declared: Declared) -> Any:
    """The numba signature that a function's annotations stand for."""
    result, parameters = declared.signature
    return numba_type(result)(*map(numba_type, parameters))


def _fixed_type(declared: Declared, lower: Callable[..., Any]) -> Any:
    """A function type of one signature. Arguments are converted, so nothing compiles twice."""
    signature, name = signature_of(declared), declared.function.__name__

    def typer(args: Any) -> Any:
        wanted = signature.args
        if len(args) != len(wanted) or not all(map(internals.can_convert, args, wanted)):
            raise TypingError(f"{name} takes {wanted}, not {args}")
        return signature

    return function_type(name, typer, lower)


@typeof_impl.register(Kernel)
def _typeof_kernel(kernel: Kernel, _: Any) -> Any:
    return _kernel_type(kernel)


@functools.cache
def _kernel_type(kernel: Kernel) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return internals.emit_kernel_call(context, builder, kernel, signature, args)

    return _fixed_type(kernel, lower)


@typeof_impl.register(Pointer)
def _typeof_pointer(pointer: Pointer, _: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        callee = signature.return_type(*signature.args[1:])
        return internals.emit_address_call(context, builder, args[0], callee, args[1:])

    return _fixed_type(pointer, lower)


@typeof_impl.register(Overlay)
def _typeof_overlay(overlay: Overlay, _: Any) -> Any:
    return _overlay_type(overlay.layout)


@functools.cache
def _overlay_type(layout: Any) -> Any:
    def typer(args: Any) -> Any:
        (memory,) = args
        room = ctypes.sizeof(memory.layout) if isinstance(memory, Memory) else 0
        if room < ctypes.sizeof(layout) and memory != types.int64:
            raise TypingError(f"{layout.__name__} does not fit in {memory}")
        return numba_type(layout)(memory)

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        is_address = signature.args[0] == types.int64
        return builder.inttoptr(args[0], BYTE.as_pointer()) if is_address else args[0]

    return function_type("overlay", typer, lower)


def _lower_address_of(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.ptrtoint(args[0], WORD)


def _lower_copy(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    source, target = signature.args
    if source != target:
        raise TypingError(f"a {source} cannot be copied onto a {target}")
    internals.emit_copy(builder, args[0], args[1], ctypes.sizeof(source.layout))
    return internals.no_value(context)


_ADDRESS_OF = function_type("address_of", lambda args: types.int64(*args), _lower_address_of)
_COPY = function_type("copy", lambda args: types.none(*args), _lower_copy)
typeof_impl.register(AddressOf, lambda *_: _ADDRESS_OF)
typeof_impl.register(Copy, lambda *_: _COPY)


class _RangeIterator(types.SimpleIteratorType):
    pass


@register_model(_RangeIterator)
class _RangeIteratorModel(models.StructModel):
    def __init__(self, manager: Any, iterator: _RangeIterator) -> None:
        fields = [("next", types.EphemeralPointer(types.int64))]
        super().__init__(manager, iterator, [*fields, ("stop", types.int64), ("step", types.int64)])


class _Range(types.SimpleIterableType):
    pass


@register_model(_Range)
class _RangeModel(models.StructModel):
    def __init__(self, manager: Any, span: _Range) -> None:
        super().__init__(manager, span, [(name, types.int64) for name in ("start", "stop", "step")])


_RANGE = _Range("plain range", _RangeIterator("plain range iterator", types.int64))


def _type_range(args: Any) -> Any:
    are_whole = all(isinstance(arg, types.Integer | types.Boolean) for arg in args)
    return _RANGE(*[types.int64] * len(args)) if are_whole and 1 <= len(args) <= 3 else None


def _lower_range(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    bounds = (WORD(0), *args, WORD(1)) if len(args) == 1 else (*args, WORD(1))[:3]
    return internals.make_struct(builder, bounds)


@lower_builtin("getiter", _Range)
def _iterate_range(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    start, *rest = internals.unpack_struct(builder, args[0], 3)
    return internals.make_struct(builder, [internals.stack_slot(builder, start), *rest])


def _next_in_range(context: Any, builder: Any, _: Any, iterator: Any) -> tuple[Any, Any]:
    slot, stop, step = internals.unpack_struct(builder, iterator, 3)
    number = builder.load(slot)
    rises = builder.icmp_signed(">", step, WORD(0))
    below, above = (builder.icmp_signed(sign, number, stop) for sign in "<>")
    is_valid = builder.select(rises, below, above)
    builder.store(builder.add(number, step, flags=["nsw"]), slot)
    return is_valid, number


internals.lower_iterator(_RangeIterator, _next_in_range)


def _extreme_type(name: str, beats: Any) -> Any:
    """`min` or `max` of numbers, inline. numba would compile a function for each set of types."""

    def typer(args: Any) -> Any:
        common = internals.common_type(*map(types.unliteral, args))
        return common(*[common] * len(args))

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        comparison, best = types.boolean(*signature.args[:2]), args[0]
        for value in args[1:]:
            wins = internals.emit_operator(context, builder, beats, comparison, (value, best))
            best = builder.select(wins, value, best)
        return best

    return function_type(name, typer, lower)


BUILTINS = {
    range: function_type("range", _type_range, _lower_range),
    min: _extreme_type("min", operator.lt),
    max: _extreme_type("max", operator.gt),
}
