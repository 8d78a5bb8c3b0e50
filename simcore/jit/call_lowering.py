"""Teaches numba what a kernel can call: other kernels, addresses and overlays."""

import ctypes
import functools
from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils, codegen, errors
from numba.core.registry import cpu_target
from numba.core.typing import templates
from numba.extending import lower_builtin, typeof_impl

from simcore.jit.kernels import AddressOf, Declared, Kernel, Overlay, Pointer
from simcore.jit.record_lowering import BYTE, WORD, Memory, numba_type


class Unoptimised(codegen.JITCodeLibrary):
    """One function's LLVM code. numba would optimise it, and again inside each caller."""

    def __init__(self, name: str) -> None:
        super().__init__(cpu_target.target_context.codegen(), name)
        self.helpers: list[Unoptimised] = []  # the functions of a user's that it calls
        self.kernels: list[Kernel] = []

    def add_linking_library(self, library: Any) -> None:
        if isinstance(library, Unoptimised):
            self.helpers.append(library)
        else:
            super().add_linking_library(library)

    def linked(self) -> Any:
        """One module with all its helpers, whose kernels it adds to its own."""
        found = [self]
        for caller in found:
            caller._ensure_finalized()
            found += [helper for helper in dict.fromkeys(caller.helpers) if helper not in found]
        module = self._final_module.clone()
        for helper in found[1:]:
            module.link_in(helper._final_module, preserve=True)
            self.kernels += helper.kernels
        return module

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def signature_of(declared: Declared) -> Any:
    result, parameters = declared.signature
    return numba_type(result)(*map(numba_type, parameters))


def function_type(name: str, typer: Callable[[Any], Any], lower: Callable[..., Any]) -> Any:
    """A numba function type, from a function that types a call and one that emits it."""

    class Template(templates.AbstractTemplate):
        key = staticmethod(lower)

        def generic(self, args: Any, keywords: Any) -> Any:
            return None if keywords else typer(args)

    lower.__name__ = lower.__qualname__ = name
    lower_builtin(lower, types.VarArg(types.Any))(lower)
    return types.Function(Template)


def _fixed(declared: Declared, lower: Callable[..., Any]) -> Any:
    """One signature only: arguments are converted to it, and nothing compiles twice."""
    signature, name = signature_of(declared), declared.function.__name__

    def typer(args: Any) -> Any:
        convert = cpu_target.typing_context.can_convert
        if len(args) != len(signature.args) or not all(map(convert, args, signature.args)):
            raise errors.TypingError(f"{name} takes {signature.args}, not {args}")
        return signature

    return function_type(name, typer, lower)


def _call_kernel(context: Any, builder: Any, callee: Any, signature: Any, args: Any) -> Any:
    """As numba would call it, in a quarter of the instructions: it raises in its caller's place."""
    out = cgutils.alloca_once(builder, callee.args[0].type.pointee)
    passed = context.get_arg_packer(signature.args).as_arguments(builder, args)
    status = builder.call(callee, [out, builder.function.args[1], *passed])
    with cgutils.if_unlikely(builder, builder.icmp_signed("!=", status, status.type(0))):
        builder.ret(status)
    return context.get_returned_value(builder, signature.return_type, builder.load(out))


@typeof_impl.register(Kernel)
def _typeof_kernel(kernel: Kernel, _: Any) -> Any:
    return _kernel_type(kernel)


@functools.cache
def _kernel_type(kernel: Kernel) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        context.active_code_library.kernels.append(kernel)
        shape = context.call_conv.get_function_type(signature.return_type, signature.args)
        callee = cgutils.get_or_insert_function(builder.module, shape, kernel.symbol)
        return _call_kernel(context, builder, callee, signature, args)

    return _fixed(kernel, lower)


def call_address(context: Any, builder: Any, address: Any, signature: Any, args: Any) -> Any:
    """Emit a call through an address, and pass on what it raises."""
    convention, result, parameters = context.call_conv, signature.return_type, signature.args
    shape = convention.get_function_type(result, parameters).as_pointer()
    callee = builder.inttoptr(address, shape)
    status, value = convention.call_function(builder, callee, result, parameters, args)
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return value


@typeof_impl.register(Pointer)
def _typeof_pointer(pointer: Pointer, _: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        callee = signature.return_type(*signature.args[1:])
        return call_address(context, builder, args[0], callee, args[1:])

    return _fixed(pointer, lower)


@typeof_impl.register(Overlay)
def _typeof_overlay(overlay: Overlay, _: Any) -> Any:
    def typer(args: Any) -> Any:
        (memory,) = args
        room = ctypes.sizeof(memory.layout) if isinstance(memory, Memory) else 0
        if room < ctypes.sizeof(overlay.layout) and memory != types.int64:
            raise errors.TypingError(f"{overlay.layout.__name__} does not fit in {memory}")
        return numba_type(overlay.layout)(memory)

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        is_address = signature.args[0] == types.int64
        return builder.inttoptr(args[0], BYTE.as_pointer()) if is_address else args[0]

    return function_type("overlay", typer, lower)


@typeof_impl.register(AddressOf)
def _typeof_address_of(*_: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ptrtoint(args[0], WORD)

    return function_type("address_of", lambda args: types.int64(*args), lower)
