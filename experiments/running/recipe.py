"""Writes down how a result was asked for: as a command line if one can say it, else as Python."""

import os
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from simcore.files.changes import Changes
from simcore.files.patches import typed


class _OnlyPythonError(Exception):
    """An argument is an object that no command line can name."""


def _word(value: Any) -> str:
    if isinstance(value, os.PathLike):
        return str(os.fspath(value))
    if not isinstance(value, str | int | float):
        raise _OnlyPythonError
    return str(value)


def _listed(value: Any) -> Sequence[Any]:
    return value if isinstance(value, list | tuple) else [value]


def _words(name: str, value: Any) -> Iterator[str]:
    flag = f"--{name.replace('_', '-')}"
    if name == "set" and isinstance(value, Mapping):
        value = [f"{path}={typed(item)}" for path, item in Changes(value).pairs()]
    elif isinstance(value, Mapping):
        value = [f"{key}={_word(item)}" for key, items in value.items() for item in _listed(items)]
    for item in _listed(value):
        if isinstance(item, bool):
            yield flag if item else f"--no-{flag[2:]}"
        else:
            yield from (flag, _word(item))


def recipe(command: str, *cases: Any, **options: Any) -> str:
    """Options that are None or empty are left out."""
    given = {
        name: value.item() if hasattr(value, "item") else value
        for name, value in options.items()
        if value is not None and not _is_empty(value)
    }
    try:
        flags = [word for name, value in given.items() for word in _words(name, value)]
        return shlex.join(["ogresim", command, *map(_word, cases), *flags])
    except _OnlyPythonError:
        arguments = [*map(repr, cases), *(f"{name}={value!r}" for name, value in given.items())]
        return f"experiments.{command}({', '.join(arguments)})"


def _is_empty(value: Any) -> bool:
    return isinstance(value, list | tuple | Mapping) and not value
