"""The bridge to numba: records that hold the state, and kernels that act on it.

numba is imported only by `compiler` and the modules under it, and for a user's code by `guarded`.
They are loaded only when there is something to compile.
"""

from simcore.jit.build import CHECKED
from simcore.jit.kernels import (
    address_of,
    compile_together,
    kernel,
    link,
    on_compile,
    overlay,
    pointer,
    size_of,
)
from simcore.jit.records import (
    F64,
    I8,
    I16,
    I32,
    I64,
    U64,
    Bool,
    Code,
    Record,
    Row,
    allocate,
    array,
    raw,
    record,
)

__all__ = [
    "CHECKED",
    "F64",
    "I8",
    "I16",
    "I32",
    "I64",
    "U64",
    "Bool",
    "Code",
    "Record",
    "Row",
    "address_of",
    "allocate",
    "array",
    "compile_together",
    "kernel",
    "link",
    "on_compile",
    "overlay",
    "pointer",
    "raw",
    "record",
    "size_of",
]
