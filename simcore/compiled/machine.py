"""Loads object code into the process and calls it, by numba's calling convention.

A compiled function is `status f(result*, exception**, arguments...)`. Loading needs llvmlite
alone, so a process with a warm cache never pays for importing numba.
"""

import ctypes
import functools
import pickle
from collections.abc import Sequence
from typing import Any

from simcore.compiled.records import is_pointer

ENTRY = "entry"
_RETURNED = (0, -2)  # numba's status for "returned a value" and "returned None"
_engines: list[Any] = []


class _Raised(ctypes.Structure):
    """The start of numba's exception record: a pickle made at compile time."""

    _fields_ = (("pickle", ctypes.c_void_p), ("length", ctypes.c_int32))


@functools.cache
def _llvm() -> Any:
    from llvmlite import binding

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    return binding


def processor() -> str:
    """What the object code is specific to."""
    llvm = _llvm()
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        features = ""
    return f"{llvm.get_process_triple()} {llvm.get_host_cpu_name()} {features}"


def load(code: bytes) -> int:
    """The address of the entry point. Each object has its own linker, so names never clash."""
    llvm = _llvm()
    target = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target)
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _engines.append(engine)
    return int(engine.get_function_address(ENTRY))


def call(address: int, result: Any, parameters: Sequence[Any], args: Sequence[Any]) -> Any:
    """Run machine code without the GIL, and raise what it raises."""
    types = [ctypes.c_void_p if is_pointer(p) else p for p in parameters]
    values = [
        ctypes.addressof(a) if is_pointer(p) else a for p, a in zip(parameters, args, strict=True)
    ]
    function = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, *types)(address)
    out = ctypes.c_void_p() if result is None or is_pointer(result) else result()
    raised = ctypes.POINTER(_Raised)()
    if function(ctypes.byref(out), ctypes.byref(raised), *values) not in _RETURNED:
        data = ctypes.string_at(raised.contents.pickle, raised.contents.length)
        error, error_args, _ = pickle.loads(data)
        raise error(*error_args)
    if result is None:
        return None
    return result.from_address(out.value) if is_pointer(result) else out.value
