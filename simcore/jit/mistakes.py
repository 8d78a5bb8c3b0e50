"""Points at the line of a user's code where something went wrong."""

import linecache
import os
from collections.abc import Callable
from typing import Any, NamedTuple

from simcore.messages.errors import InputError, suggestion


class Place(NamedTuple):
    file: str
    line: int
    text: str

    @classmethod
    def at(cls, file: str, line: int) -> "Place":
        """The text is read now, since the file may be edited while its games are played."""
        shown = file.removeprefix(os.getcwd() + os.sep)
        return cls(shown, line, linecache.getline(file, line).strip())

    @classmethod
    def of(cls, function: Callable[..., Any]) -> "Place":
        return cls.at(function.__code__.co_filename, function.__code__.co_firstlineno)

    def tell(self, cause: str) -> str:
        first, *rest = cause.split("\n")
        quoted = [f"    {self.text}"] if self.text else []
        return "\n".join([f"{self.file}, line {self.line}: {first}", *quoted, *rest])


class CodeError(InputError):
    """A user's code is wrong. If it raised something, that is the `__cause__`."""

    def __init__(self, place: Place, cause: str) -> None:
        super().__init__(place.tell(cause))
        self.place, self.cause = place, cause

    def __reduce__(self) -> tuple[Any, ...]:
        """An error that cannot be unpickled would hang a process pool."""
        return type(self), (self.place, self.cause)

    @classmethod
    def raised(cls, place: Place, error: BaseException, trail: str = "") -> "CodeError":
        mistake = cls(place, f"{type(error).__name__}: {error}".removesuffix(": ") + trail)
        mistake.__cause__ = error
        return mistake


def no_field(layout: Any, name: str) -> str:
    return f"{layout.__name__} has no field {name!r}{suggestion(name, dict(layout._fields_))}"


def outside_row(layout: Any) -> str:
    return f"an index should be from 0 to {layout._length_ - 1} here; NOBODY and NOWHERE are -1"
