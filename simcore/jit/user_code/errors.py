"""Errors in a user's code: the line at fault, and numba's complaint in plain words."""

import linecache
import os
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from simcore.messages.errors import InputError


class SourceLine(NamedTuple):
    """A line of a user's file."""

    file: str
    line: int
    text: str

    @classmethod
    def at(cls, file: str, line: int) -> "SourceLine":
        """A file's line. It is read now, since the file may be edited while games are played."""
        shown = file.removeprefix(os.getcwd() + os.sep)
        return cls(shown, line, linecache.getline(file, line).strip())

    @classmethod
    def of(cls, function: Callable[..., Any]) -> "SourceLine":
        """The line on which a function begins."""
        return cls.at(function.__code__.co_filename, function.__code__.co_firstlineno)

    def tell(self, cause: str) -> str:
        """A message that names and quotes this line."""
        first, *rest = cause.split("\n")
        quoted = [f"    {self.text}"] if self.text else []
        return "\n".join([f"{self.file}, line {self.line}: {first}", *quoted, *rest])


class CodeError(InputError):
    """A user's code is wrong. If it raised something, that is the `__cause__`."""

    def __init__(self, place: SourceLine, cause: str) -> None:
        super().__init__(place.tell(cause))
        self.place = place
        self.cause = cause

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle it by its parts. An error that cannot be unpickled would hang a process pool."""
        return type(self), (self.place, self.cause)

    @classmethod
    def raised(cls, place: SourceLine, error: BaseException, trail: str = "") -> "CodeError":
        """The error for an exception that the code raised at a line."""
        mistake = cls(place, f"{type(error).__name__}: {error}".removesuffix(": ") + trail)
        mistake.__cause__ = error
        return mistake


PLAIN_PYTHON = "run it as plain Python, with `,python` after its name or `python=True`"

_COLOURS = re.compile(r"\x1b\[[0-9;]*m")
_TYPES = {
    r"Literal\[(\w+)\]\(.*?\)": r"\1",
    r"OptionalType\((\w+)\)( i.e. the type '.*?')?": r"\1 or None",
    r"\bu?int\d+\b": "int",
    r"\bfloat64\b": "float",
    r"\bunicode_type\b": "str",
    r"type\(CPUDispatcher\(.*?>\)\)": "function",
    r"\bnone\b": "None",
    r"\b\w+_Array_\d+\b": "row",
}
_NO_MEMORY = f"compiled code cannot make a list, dict, set, array or text; {PLAIN_PYTHON}"
# The first that is found applies.
_MESSAGES = {
    r"NRT required|NRT is not enabled|Cannot infer the type of.*(list|dict|set)": _NO_MEMORY,
    r"(?:Untyped global name|type of variable) '(\w+)'": (
        rf"compiled code cannot use `\1`; use numbers, tuples and functions, or {PLAIN_PYTHON}"
    ),
    r"reflected (list|set)": rf"compiled code cannot use a \1; use a tuple, or {PLAIN_PYTHON}",
    r"Cannot unify (.*) and (.*) for '(\w+)": r"`\3` holds both \1 and \2; keep it to one type",
    r"Can't unify return type from the following types: (.*)": r"it returns unlike things: \1",
    r">>> (?:static_)?getitem\(Tuple": "a tuple that is indexed by a variable must hold one type",
    r">>> (?:static_)?getitem\((.*?), (.*)\)": r"\1 cannot be indexed by \2",
    r">>> (?:static_)?setitem\((.*?), (.*?), (.*)\)": r"\3 cannot be stored in a \1 indexed by \2",
    r">>> i?(add|sub|mul|truediv|floordiv|mod|pow|[lg][te]|eq|ne)\((.*), (.*)\)": (
        r"that operator cannot be applied to \2 and \3"
    ),
    r">>> (\w+)\((.*)\)": rf"compiled code has no `\1` for (\2); mend that, or {PLAIN_PYTHON}",
    r"Cannot cast (\w+) to (\w+)": r"a \1 cannot be used as a \2",
    r"opcode \((IMPORT|STORE_GLOBAL)": (
        "compiled code cannot import or set a global; import at the top, and use mind.memory"
    ),
    r"yield in a closure": f"compiled code has no generators; use a loop, or {PLAIN_PYTHON}",
    r"Invalid use of getiter with parameters \((.*)\)": r"\1 cannot be looped over",
    r"Invalid use of (.*) with parameters": r"\1 cannot be called so",
    r"Unknown attribute '(\w+)' of type Module\(<(?:enum|module) '(.*?)'": r"\2 has no `\1` here",
    r"Unknown attribute '(\w+)' of type int": (
        r"a number has no `\1`; for a unit, write game.units[unit].\1"
    ),
    r"Unknown attribute '(\w+)' of type (.*)": r"\2 has no `\1`",
    r"(?m)^(.* has no field .*|\w+\(.*\): .*)$": r"\1",
}


def plain_message(error: Exception) -> str:
    """numba's complaint about a user's code, as one line of plain words."""
    text = _COLOURS.sub("", str(error))
    for pattern, words in _TYPES.items():
        text = re.sub(pattern, words, text)
    for pattern, words in _MESSAGES.items():
        if found := re.search(pattern, text):
            return found.expand(words)
    lines = (line.strip() for line in text.splitlines() if not line.startswith("Failed in "))
    first = next(filter(None, lines), type(error).__name__)
    return f"this cannot be compiled ({first.rstrip('.')}); {PLAIN_PYTHON}"
