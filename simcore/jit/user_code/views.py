"""How a user's plain Python sees records: with the checks that its compiled form would have."""

import ctypes
import operator
from typing import Any

from simcore.jit.records import bad_index_message, no_field_message

READ_ONLY = "a player may write only to mind.memory"


class _View:
    __slots__ = ("_memory", "_writable")
    _memory: Any
    _writable: Any

    def __init__(self, memory: Any, writable: Any) -> None:
        object.__setattr__(self, "_memory", memory)
        object.__setattr__(self, "_writable", writable)

    def __setattr__(self, name: str, value: Any) -> None:
        raise TypeError(READ_ONLY)


class _Record(_View):
    def __getattr__(self, name: str) -> Any:
        layout = type(self._memory)
        if name.startswith("_") or not hasattr(layout, name):
            raise AttributeError(no_field_message(layout, name))
        return view(getattr(self._memory, name), self._writable)

    def __dir__(self) -> list[str]:
        return list(self._memory._ctypes_)

    def __repr__(self) -> str:
        values = {name: getattr(self, name) for name in self.__dir__()}
        numbers = [f"{k}={v}" for k, v in values.items() if not isinstance(v, _View)]
        return f"{type(self._memory).__name__}({', '.join(numbers)})"


class _Row(_View):
    __iter__ = None  # most of a row is unused

    def _checked(self, index: int) -> int:
        if not 0 <= operator.index(index) < len(self._memory):
            raise IndexError(bad_index_message(type(self._memory)))
        return index

    def __getitem__(self, index: int) -> Any:
        return view(self._memory[self._checked(index)], self._writable)

    def __setitem__(self, index: int, value: float) -> None:
        if type(self._memory) is not self._writable:
            raise TypeError(READ_ONLY)
        self._memory[self._checked(index)] = value

    def __repr__(self) -> str:
        return f"<a row of {len(self._memory)}>"


def view(value: Any, writable: Any) -> Any:
    """A checked view of a record or a row, or a number itself. Only `writable` rows can be set."""
    if isinstance(value, ctypes.Structure):
        return _Record(value, writable)
    return _Row(value, writable) if isinstance(value, ctypes.Array) else value


def memory_of(value: Any) -> Any:
    """The record or row behind a view, or any other value itself."""
    return value._memory if isinstance(value, _View) else value
