"""Fixed-size records, declared once as annotated classes.

A record is a ctypes structure in Python and a bare pointer in a kernel, so passing one costs
nothing, and mypy checks its field names. A field reads as a full-width int or float in both.
ctypes and numpy would wrap a number that is too large, so every write from Python is checked.
"""

import ctypes
import enum
import functools
import typing
from typing import TYPE_CHECKING, Annotated, Any, Generic, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from simcore.messages.errors import InputError, suggestion

T = TypeVar("T")
_CACHE_LINE = 64  # bytes

Bool = Annotated[bool, ctypes.c_bool]
I8 = Annotated[int, ctypes.c_int8]
I16 = Annotated[int, ctypes.c_int16]
I32 = Annotated[int, ctypes.c_int32]
I64 = Annotated[int, ctypes.c_int64]
U64 = Annotated[np.uint64, ctypes.c_uint64]
F32 = Annotated[float, ctypes.c_float]
F64 = Annotated[float, ctypes.c_double]


_BOUNDS = {
    getattr(ctypes, f"c_int{bits}"): (-(1 << bits - 1), (1 << bits - 1) - 1)
    for bits in (8, 16, 32, 64)
}


def _check(value: Any, ctype: Any, holder: str) -> None:
    if (bounds := _BOUNDS.get(ctype)) and not bounds[0] <= value <= bounds[1]:
        span = "{:,} to {:,}".format(*bounds)
        raise InputError(f"a figure is beyond the engine: {holder} holds {span}, not {value:,}")


class Row(Generic[T]):
    """A fixed-length array field, declared as `Annotated[Row[I16], LENGTH]`."""

    if TYPE_CHECKING:

        def __getitem__(self, index: int) -> T: ...
        def __setitem__(self, index: int, value: T) -> None: ...


if TYPE_CHECKING:

    class Record:
        """Hides ctypes' catch-all attributes from mypy."""

else:

    class Record(ctypes.Structure):
        """The base of every record; decorate the subclass with `record`."""

        def __setattr__(self, name: str, value: Any) -> None:
            if name not in self._ctypes_:
                raise AttributeError(f"{type(self).__name__} has no field {name!r}")
            _check(value, self._ctypes_[name], name)
            super().__setattr__(name, value)


R = TypeVar("R", bound=Record)


class CodeMeta(enum.EnumMeta):
    """Lets the compiler tell a `Code` class from other enums."""


class Code(enum.IntEnum, metaclass=CodeMeta):
    """An enum whose members are plain integers in a kernel: they can index and be stored."""


@functools.cache
def _row_of(item: Any, length: int) -> Any:
    def store(row: Any, index: Any, value: Any) -> None:
        for each in value if isinstance(index, slice) else [value]:
            _check(each, item, "a row")
        ctypes.Array.__setitem__(row, index, value)

    layout = {"_type_": item, "_length_": length, "__setitem__": store}
    return type(f"{item.__name__}_Array_{length}", (ctypes.Array,), layout)


class _CheckedArray(np.ndarray[Any, Any]):
    """An array that refuses a number which its items cannot hold."""

    def __setitem__(self, index: Any, value: Any) -> None:
        if self.dtype.kind == "i":
            given = np.asarray(value)
            if given.size and not np.can_cast(given.dtype, self.dtype):
                for extreme in (np.min(given), np.max(given)):
                    _check(extreme, np.ctypeslib.as_ctypes_type(self.dtype), "a table")
        super().__setitem__(index, value)


@functools.cache
def c_type(hint: Any) -> Any:
    """The ctypes type that an annotation stands for."""
    plain = {int: ctypes.c_int64, bool: ctypes.c_bool, float: ctypes.c_double}
    if hint in plain:
        return plain[hint]
    if hint is np.uint64:
        return ctypes.c_uint64
    if isinstance(hint, type) and issubclass(hint, Record):
        return hint
    if typing.get_origin(hint) is not Annotated:
        raise TypeError(f"a kernel cannot take or store {hint!r}")
    base, detail = typing.get_args(hint)
    if typing.get_origin(base) is Row:
        return _row_of(c_type(typing.get_args(base)[0]), detail)
    return detail


def is_pointer(ctype: Any) -> bool:
    """Whether a type is passed by address, as records and rows are."""
    return isinstance(ctype, type) and issubclass(ctype, ctypes.Structure | ctypes.Array)


def record(cls: type[R]) -> type[R]:
    """Lay out a record from its annotations.

    A subclass of another record starts with that one's fields, and a kernel takes it as either.
    """
    own = {name: c_type(hint) for name, hint in cls.__annotations__.items()}
    layout = cast(Any, cls)
    inherited = getattr(layout, "_ctypes_", {})
    if repeated := own.keys() & inherited.keys():
        raise TypeError(f"{cls.__name__} already inherits a field {min(repeated)!r}")
    layout._ctypes_ = inherited | own
    layout._fields_ = list(own.items())
    return cls


def _aligned_zeros(size: int) -> NDArray[np.uint8]:
    """Zeroed bytes that start on a line of the processor's cache, so that no lanes straddle two."""
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size]


def allocate(cls: type[R]) -> R:
    """A zeroed record. Pages that are never touched take no memory."""
    layout = cast(Any, cls)
    return cast(R, layout.from_buffer(_aligned_zeros(ctypes.sizeof(layout))))


def aligned_copy(values: NDArray[np.float32]) -> NDArray[np.float32]:
    """A copy of an array that a kernel can read at full speed."""
    copy = _aligned_zeros(values.nbytes).view(values.dtype).reshape(values.shape)
    copy[...] = values
    return copy


def array(row: Row[Any]) -> NDArray[Any]:
    """A writable numpy view of a row of numbers."""
    return np.ctypeslib.as_array(cast(Any, row)).view(_CheckedArray)


def raw(value: Record) -> NDArray[np.uint8]:
    """A writable view of a record's bytes."""
    return np.frombuffer(cast(Any, value), np.uint8)


def no_field_message(layout: Any, name: str) -> str:
    """The error for a field that a record does not have."""
    return f"{layout.__name__} has no field {name!r}{suggestion(name, layout._ctypes_)}"


def bad_index_message(layout: Any) -> str:
    """The error for an index outside a row, in a user's code."""
    return f"an index should be from 0 to {layout._length_ - 1} here; NOBODY and NOWHERE are -1"
