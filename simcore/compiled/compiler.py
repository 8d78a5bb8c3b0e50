"""Turns a kernel and all that it calls into one piece of object code.

Left to itself numba optimises and assembles every callee again inside each caller. Here each
kernel goes through numba's front end once, and LLVM sees the whole entry point once.
"""

import ctypes
import dis
import functools
from collections.abc import Callable
from typing import Any

from llvmlite import binding
from numba import types
from numba.core import cgutils, codegen, compiler, errors
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.typing import templates
from numba.extending import lower_builtin, typeof_impl

from simcore.compiled.kernels import AddressOf, Declared, Kernel, Overlay, Pointer
from simcore.compiled.lowering import BYTE, WORD, Memory, numba_type
from simcore.compiled.machine import ENTRY


class _Unoptimised(codegen.JITCodeLibrary):
    """One kernel's LLVM code. Its callees are linked in only when an entry point is assembled."""

    def __init__(self, generator: Any, name: str) -> None:
        super().__init__(generator, name)
        self.callees: list[_Unoptimised] = []

    def add_linking_library(self, library: Any) -> None:
        if isinstance(library, _Unoptimised):
            self.callees.append(library)
        else:
            super().add_linking_library(library)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def signature_of(declared: Declared) -> Any:
    result, parameters = declared.signature
    return numba_type(result)(*map(numba_type, parameters))


@functools.cache
def _front_end(kernel: Kernel) -> tuple[_Unoptimised, Any]:
    """A kernel's LLVM code, and numba's description of the function in it."""
    function = kernel.function
    # Callees go first, so that an error is reported where it is, not at each call above it.
    for step in dis.get_instructions(function):
        if step.opname == "LOAD_GLOBAL":
            callee = function.__globals__.get(step.argval)
            if isinstance(callee, Kernel):
                _front_end(callee)
    wanted = signature_of(kernel)
    compiled = translate(function, wanted.args, wanted.return_type)
    return compiled.library, compiled.fndesc


def translate(function: Callable[..., Any], args: Any, result: Any, guard: Any = None) -> Any:
    """numba's front end. `guard`, a pipeline, also checks every index and division."""
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt, flags.error_model = False, "python" if guard else "numpy"
    if guard:
        flags.boundscheck = True
    typing, target = cpu_target.typing_context, cpu_target.target_context
    library = _Unoptimised(target.codegen(), function.__qualname__)
    pipeline = guard or compiler.Compiler
    return compiler.compile_extra(
        typing, target, function, args, result, flags, {}, library, pipeline
    )


@global_compiler_lock
def object_code(kernel: Kernel) -> bytes:
    return assemble(*_front_end(kernel))


def _with_callees(library: _Unoptimised) -> Any:
    """One module that holds a kernel and, once each, all that it calls."""
    found = [library]
    for caller in found:
        caller._ensure_finalized()
        found += [callee for callee in dict.fromkeys(caller.callees) if callee not in found]
    module = library._final_module.clone()
    for callee in found[1:]:
        module.link_in(callee._final_module, preserve=True)
    return module


def assemble(library: _Unoptimised, description: Any) -> bytes:
    """Machine code for this processor, whose one exported symbol is `ENTRY`."""
    module = _with_callees(library)
    for function in module.functions:
        if function.name == description.mangled_name:
            function.name = ENTRY
        elif not function.is_declaration:
            function.linkage = binding.Linkage.internal
    generator = cpu_target.target_context.codegen()
    builder = generator._pass_builder()
    builder.getModulePassManager().run(module, builder)
    return bytes(generator._tm.emit_object(module))


def _callable(name: str, typer: Callable[[Any], Any], lower: Callable[..., Any]) -> Any:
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

    return _callable(name, typer, lower)


@typeof_impl.register(Kernel)
def _typeof_kernel(kernel: Kernel, _: Any) -> Any:
    return _kernel_type(kernel)


@functools.cache
def _kernel_type(kernel: Kernel) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        library, description = _front_end(kernel)
        context.add_linking_libs([library])
        return context.call_internal(builder, description, signature, args)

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

    return _callable("overlay", typer, lower)


@typeof_impl.register(AddressOf)
def _typeof_address_of(*_: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ptrtoint(args[0], WORD)

    return _callable("address_of", lambda args: types.int64(*args), lower)
