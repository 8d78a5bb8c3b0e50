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
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from simcore.jit import cache, translating
from simcore.jit.fingerprints import current_fingerprint, kernel_fingerprint, reachable
from simcore.jit.kernels import Kernel

# LLVM's options, as kernels want them and as they are put back for any other user of numba. Loops
# here are short, so unrolling one of unknown length only bloats it.
_OPTIONS = {
    "inline-threshold": (600, 250),
    "unroll-runtime": (0, 1),
    "unroll-allow-partial": (0, 1),
}


# By kernel, how often this process has taken each step.
TRANSLATED, OPTIMISED = Counter[str](), Counter[str]()


@functools.cache
def _bitcode(kernel: Kernel) -> bytes:
    name = f"{kernel_fingerprint(kernel)}.bc"
    code = cache.read(name) if kernel.is_cached else None
    if code is None:
        if current_fingerprint(kernel) != kernel_fingerprint(kernel):
            raise RuntimeError(f"a constant of {kernel.symbol} has changed since it was first used")
        code = translating.translate(kernel)
        TRANSLATED[kernel.symbol] += 1
        if kernel.is_cached:
            cache.write(name, code)
    return code


@contextlib.contextmanager
def _without_collecting() -> Iterator[None]:
    """numba makes millions of objects, and looking among them for cycles takes a tenth longer."""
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
    """By halves, since each link walks the whole module that it adds to."""
    if len(modules) == 1:
        return modules[0]
    module = _join(modules[: len(modules) // 2])
    module.link_in(_join(modules[len(modules) // 2 :]))
    return module


def optimised(symbols: list[str], kernels: list[Kernel], *modules: Any) -> Any:
    """One module of these, and of all that the kernels reach. It exports only the symbols."""
    # Callees go first, so that an error is reported where it is.
    parts = [binding.parse_bitcode(_bitcode(kernel)) for kernel in reversed(reachable(kernels))]
    OPTIMISED.update(kernel.symbol for kernel in reachable(kernels))
    whole = _join([*parts, *modules])
    translating.export(whole, symbols)
    options = binding.create_pipeline_tuning_options(speed_level=3)
    options.loop_vectorization, options.slp_vectorization = True, True
    options.loop_interleaving = False
    builder = binding.create_pass_builder(_machine(), options)
    with _llvm_options():
        builder.getModulePassManager().run(whole, builder)
    return whole


def _machine() -> Any:
    return cpu_target.target_context.codegen()._tm


@global_compiler_lock
def register_symbols() -> None:
    """Make numba's helper and mathematical functions known to LLVM's linker."""
    cpu_target.target_context.refresh()


def assemble(module: Any) -> bytes:
    """Machine code for this processor."""
    return bytes(_machine().emit_object(module))


@global_compiler_lock
def object_code(group: list[Kernel]) -> bytes:
    with _without_collecting():
        return assemble(optimised([kernel.symbol for kernel in group], group))
