"""Loads object code into the process and calls it, by numba's calling convention.

A compiled function is `status f(result*, exception**, arguments...)`. Loading needs llvmlite
alone, so a process with a warm cache never pays for importing numba.
"""

import ctypes
import functools
import pickle
import threading
from collections.abc import Callable, Sequence
from typing import Any

from simcore.jit.records import is_pointer

_RETURNED = (0, -2)  # numba's status for "returned a value" and "returned None"
_RAISED_IN_PYTHON = -1
RAISED = 1  # A greater status comes from `new_error_status`.
_engines: list[Any] = []
_error_wrappers: dict[int, Callable[[Exception], Exception]] = {}
_thread = threading.local()

# LLVM does not report a symbol that it cannot resolve: it leaves every external symbol at 0, and
# the first call of one crashes. A pointer to a symbol that always exists shows if that happened.
_KNOWN_SYMBOL = "ogresim_known_symbol"
_LINK_CHECK = f"""
@{_KNOWN_SYMBOL} = external global i8
@link_check = global ptr @{_KNOWN_SYMBOL}
"""


class LinkError(OSError):
    """Object code calls a function that this process does not have."""


class _Raised(ctypes.Structure):
    """The start of numba's exception record: a pickle made at compile time."""

    _fields_ = (("pickle", ctypes.c_void_p), ("length", ctypes.c_int32))


@functools.cache
def _llvm() -> Any:
    from llvmlite import binding

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    binding.add_symbol(_KNOWN_SYMBOL, id(binding))  # any address but 0 will do
    return binding


def processor() -> str:
    """The system, processor and features that object code is specific to."""
    llvm = _llvm()
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        features = ""
    return f"{llvm.get_process_triple()} {llvm.get_host_cpu_name()} {features}"


def _target() -> Any:
    llvm = _llvm()
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)


def load(code: bytes, symbols: Sequence[str]) -> list[int]:
    """Load object code, and return its symbols' addresses. Each has a linker of its own."""
    llvm = _llvm()
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(_LINK_CHECK), _target())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    if not ctypes.c_void_p.from_address(engine.get_global_value_address("link_check")).value:
        raise LinkError(
            f"the compiled code of {symbols[0]} calls a function that is missing from this "
            f"machine's libraries ({llvm.get_process_triple()}), so it cannot run here"
        )
    _engines.append(engine)
    return [engine.get_function_address(symbol) for symbol in symbols]


def bind(address: int, arity: int, constants: Sequence[int]) -> int:
    """The address of a function of `arity` words that calls another with `constants` added."""
    given = [f"i64 %a{k}" for k in range(2 + arity)]
    passed = ", ".join([*given, *(f"i64 {constant}" for constant in constants)])
    body = f"%status = call i32 inttoptr (i64 {address} to ptr)({passed})\nret i32 %status"
    module = _llvm().parse_assembly(f"define i32 @entry({', '.join(given)}) {{\n{body}\n}}")
    return load(_target().emit_object(module), ["entry"])[0]


def callback_address(function: Callable[..., int], parameters: Sequence[Any]) -> int:
    """An address at which machine code can call Python. What that raises reaches `call`."""

    def answer(out: Any, _: int, *values: int) -> int:
        try:
            pairs = zip(parameters, values, strict=True)
            out[0] = function(*(p.from_address(v) if is_pointer(p) else v for p, v in pairs))
        except BaseException as error:
            _thread.error = error
            return _RAISED_IN_PYTHON
        return 0

    out = ctypes.POINTER(ctypes.c_int64)
    callback = ctypes.CFUNCTYPE(ctypes.c_int32, out, ctypes.c_void_p, *_passed(parameters))(answer)
    _engines.append(callback)
    return ctypes.cast(callback, ctypes.c_void_p).value or 0


def new_error_status(wrap: Callable[[Exception], Exception]) -> int:
    """A status that compiled code can return in place of `RAISED`, to have its error wrapped."""
    status = RAISED + 1 + len(_error_wrappers)
    _error_wrappers[status] = wrap
    return status


def _passed(parameters: Sequence[Any]) -> list[Any]:
    return [ctypes.c_void_p if is_pointer(p) else p for p in parameters]


def _error(status: int, raised: Any) -> BaseException:
    if status == _RAISED_IN_PYTHON:
        pending: BaseException = vars(_thread).pop("error")
        return pending
    kind, args, _ = pickle.loads(ctypes.string_at(raised.contents.pickle, raised.contents.length))
    error: Exception = kind(*args or ())
    return _error_wrappers[status](error) if status in _error_wrappers else error


def call(address: int, result: Any, parameters: Sequence[Any], args: Sequence[Any]) -> Any:
    """Run machine code without the GIL, and raise what it raises."""
    types = _passed(parameters)
    values = [
        ctypes.addressof(a) if is_pointer(p) else a for p, a in zip(parameters, args, strict=True)
    ]
    function = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, *types)(address)
    out = ctypes.c_void_p() if result is None or is_pointer(result) else result()
    raised = ctypes.POINTER(_Raised)()
    status = function(ctypes.byref(out), ctypes.byref(raised), *values)
    if status not in _RETURNED:
        raise _error(status, raised)
    if result is None:
        return None
    return result.from_address(out.value) if is_pointer(result) else out.value
