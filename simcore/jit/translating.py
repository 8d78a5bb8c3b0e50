"""Runs a kernel through numba's front end, to LLVM code in which its callees are only named.

Kernels are plain loops over numbers and records, so most of numba's passes have nothing to do, and
are left out. A user's code takes the whole pipeline.
"""

import dis
import functools
from typing import Any

from llvmlite import binding
from numba.core import (
    bytecode,
    compiler,
    funcdesc,
    interpreter,
    ir_utils,
    lowering,
    ssa,
    targetconfig,
    typed_passes,
)
from numba.core.registry import cpu_target
from numba.core.rewrites.static_raise import RewriteConstRaises

from simcore.jit import lane_lowering  # noqa: F401 (its operators must be known from the start)
from simcore.jit.builtin_lowering import BUILTINS
from simcore.jit.call_lowering import Unoptimised, signature_of
from simcore.jit.fingerprints import callees
from simcore.jit.kernels import Kernel


class _Remembering:
    """numba's typing context, which would otherwise work out each `+` afresh."""

    def __init__(self, context: Any) -> None:
        self._context = context
        self._call = functools.cache(lambda *call: context.resolve_function_type(*call, {}))
        self.resolve_getattr = functools.cache(context.resolve_getattr)
        self.resolve_setitem = functools.cache(context.resolve_setitem)

    def resolve_function_type(self, function: Any, args: Any, keywords: Any) -> Any:
        if keywords:
            return self._context.resolve_function_type(function, args, keywords)
        return self._call(function, tuple(args))

    def resolve_value_type(self, value: Any) -> Any:
        if any(value is builtin for builtin in BUILTINS):
            return BUILTINS[value]
        return self._context.resolve_value_type(value)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)


def flags_for(checks: bool) -> Any:
    """With `checks`, an index outside an array or a division by 0 raises."""
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt, flags.error_model = False, "python" if checks else "numpy"
    if checks:
        flags.boundscheck = True
    return flags


@functools.cache
def _contexts() -> tuple[Any, Any, Any]:
    flags, target = flags_for(checks=False), cpu_target.target_context
    target.refresh()
    return flags, _Remembering(cpu_target.typing_context), compiler._make_subtarget(target, flags)


def _read(function: Any) -> Any:
    """numba's own form of a function, with each variable assigned once."""
    identity = bytecode.FunctionIdentity.from_function(function)
    code = interpreter.Interpreter(identity).interpret(bytecode.ByteCode(identity))
    if dis.opmap["RAISE_VARARGS"] in function.__code__.co_code[::2]:
        for label, block in code.blocks.items():
            if (raises := RewriteConstRaises()).match(code, block, None, None):
                code.blocks[label] = raises.apply()
    code = ssa.reconstruct_ssa(code)
    code._definitions = ir_utils.build_definitions(code.blocks)
    return code


def _lower(kernel: Kernel, library: Unoptimised) -> str:
    """Fill the library, and return the name that numba gave the kernel in it."""
    flags, typing, target = _contexts()
    code, wanted = _read(kernel.function), signature_of(kernel)
    with targetconfig.ConfigStack().enter(flags.copy()), target.push_code_library(library):
        found = typed_passes.type_inference_stage(
            typing, target, code, wanted.args, wanted.return_type
        )
        code = typed_passes.PreLowerStripPhis()._strip_phi_nodes(code)
        code._definitions, code.generator_info = ir_utils.build_definitions(code.blocks), None
        description = funcdesc.PythonFunctionDescriptor.from_specialized_function(
            code,
            found.typemap,
            found.return_type,
            found.calltypes,
            target.mangler,
            False,
            False,
            (),
        )
        lowering.Lower(target, library, description, code, metadata={}).lower()
    return str(description.mangled_name)


def export(module: Any, symbols: list[str]) -> None:
    """Hide all else that the module defines."""
    for value in [*module.functions, *module.global_variables]:
        if not value.is_declaration and value.name not in symbols:
            value.linkage = binding.Linkage.internal


def _tidy(module: Any) -> None:
    """Done here once, and not again in each entry point that reaches the kernel."""
    passes = binding.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.add_simplify_cfg_pass()
    passes.add_instruction_combine_pass()
    passes.add_simplify_cfg_pass()
    passes.add_global_dead_code_eliminate_pass()
    passes.run(module, cpu_target.target_context.codegen()._pass_builder())


def translate(kernel: Kernel) -> bytes:
    """Bitcode that exports the kernel's `symbol`."""
    library = Unoptimised(kernel.symbol)
    name = _lower(kernel, library)
    module = library.linked()
    if unnamed := {callee.symbol for callee in {*library.kernels} - {*callees(kernel)}}:
        raise TypeError(f"{kernel.symbol} must import {min(unnamed)} by name")
    module.get_function(name).name = kernel.symbol
    export(module, [kernel.symbol])
    _tidy(module)
    return bytes(module.as_bitcode())
