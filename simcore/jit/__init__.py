"""The bridge to numba: records that hold the state, and kernels that act on it.

numba is imported only when there is something to compile: by `compiler`, the `*_lowering` modules,
`numba_internals`, and `user_code/compile`. Any edit in this folder empties the
cache of compiled code.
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
    F32,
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
    "F32",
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
