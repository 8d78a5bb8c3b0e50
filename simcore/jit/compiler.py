"""Turns a kernel and all that it calls into one piece of object code.

Each kernel goes through numba's front end once, and is kept. LLVM then sees a whole entry point
at once, so after an edit only the entry points that reach it are optimised again.
"""

import contextlib
import functools
import gc
from collections import Counter
from collections.abc import Iterator
from typing import Any

from llvmlite import binding

from simcore.jit import (
    cache,
    lane_lowering,  # noqa: F401 (its operators must be known from the start)
    numba_internals,
)
from simcore.jit.cache import callees, current_fingerprint, kernel_fingerprint, reachable
from simcore.jit.call_lowering import BUILTINS, signature_of
from simcore.jit.kernels import Kernel

# LLVM's options, as kernels want them and as they are put back for any other user of numba. Loops
# here are short, so unrolling one of unknown length only bloats it.
_OPTIONS = {
    "inline-threshold": (600, 250),
    "unroll-runtime": (0, 1),
    "unroll-allow-partial": (0, 1),
}


# These count, by kernel, how often this process has taken each step.
TRANSLATED, OPTIMISED = Counter[str](), Counter[str]()


def _export_only(module: Any, symbols: list[str]) -> None:
    for value in [*module.functions, *module.global_variables]:
        if not value.is_declaration and value.name not in symbols:
            value.linkage = binding.Linkage.internal


def _simplify(module: Any) -> None:
    """Run LLVM's cheap passes once, and not again in each entry point that reaches the kernel."""
    passes = binding.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.add_simplify_cfg_pass()
    passes.add_instruction_combine_pass()
    passes.add_simplify_cfg_pass()
    passes.add_global_dead_code_eliminate_pass()
    passes.run(module, numba_internals.pass_builder())


@functools.cache
def _translator() -> numba_internals.KernelTranslator:
    return numba_internals.KernelTranslator(BUILTINS)


def _translate(kernel: Kernel) -> bytes:
    """Bitcode that exports the kernel's `symbol`, and only declares its callees."""
    signature = signature_of(kernel)
    module, name, called = _translator().translate(kernel.function, kernel.symbol, signature)
    if unnamed := {callee.symbol for callee in {*called} - {*callees(kernel)}}:
        raise TypeError(f"{kernel.symbol} must import {min(unnamed)} by name")
    module.get_function(name).name = kernel.symbol
    _export_only(module, [kernel.symbol])
    _simplify(module)
    return bytes(module.as_bitcode())


@functools.cache
def _bitcode(kernel: Kernel) -> bytes:
    """A kernel's bitcode, from the cache if it is there."""
    name = f"{kernel_fingerprint(kernel)}.bc"
    code = cache.read(name) if kernel.is_cached else None
    if code is None:
        if current_fingerprint(kernel) != kernel_fingerprint(kernel):
            raise RuntimeError(f"a constant of {kernel.symbol} has changed since it was first used")
        code = _translate(kernel)
        TRANSLATED[kernel.symbol] += 1
        if kernel.is_cached:
            cache.write(name, code)
    return code


@contextlib.contextmanager
def _without_collecting() -> Iterator[None]:
    """Collect garbage rarely: among numba's millions of objects it adds a tenth to the time."""
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000, 50, 50)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@contextlib.contextmanager
def _llvm_options() -> Iterator[None]:
    for name, (wanted, _) in _OPTIONS.items():
        binding.set_option("ogresim", f"-{name}={wanted}")
    try:
        yield
    finally:
        for name, (_, usual) in _OPTIONS.items():
            binding.set_option("ogresim", f"-{name}={usual}")


def _join(modules: list[Any]) -> Any:
    """Link modules into one by halves, since each link walks the whole module that it adds to."""
    if len(modules) == 1:
        return modules[0]
    module = _join(modules[: len(modules) // 2])
    module.link_in(_join(modules[len(modules) // 2 :]))
    return module


def optimised(symbols: list[str], kernels: list[Kernel], *modules: Any) -> Any:
    """One optimised module of `modules` and all that `kernels` reach, exporting `symbols`."""
    # Callees go first, so that an error is reported where it is.
    parts = [binding.parse_bitcode(_bitcode(kernel)) for kernel in reversed(reachable(kernels))]
    OPTIMISED.update(kernel.symbol for kernel in reachable(kernels))
    whole = _join([*parts, *modules])
    _export_only(whole, symbols)
    options = binding.create_pipeline_tuning_options(speed_level=3)
    options.loop_vectorization = True
    options.slp_vectorization = True
    options.loop_interleaving = False
    builder = binding.create_pass_builder(numba_internals.target_machine(), options)
    with _llvm_options():
        builder.getModulePassManager().run(whole, builder)
    return whole


def assemble(module: Any) -> bytes:
    """Machine code for this processor."""
    return bytes(numba_internals.target_machine().emit_object(module))


def object_code(group: list[Kernel]) -> bytes:
    """The machine code of a group of entry points."""
    with numba_internals.compiler_lock, _without_collecting():
        return assemble(optimised([kernel.symbol for kernel in group], group))
