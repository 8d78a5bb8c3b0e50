"""Writes down how a result was asked for: in words for people, and as steps to run again."""

import contextlib
import itertools
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from experiments.core.arguments.cases import Case, changes_of
from experiments.core.disk.files import INPUTS
from experiments.core.results.base import Result
from experiments.core.results.manifest import PlayerRecord, Step, describe_player
from policies.catalog import find_player
from simcore.core.engine import Player
from simcore.messages import shell
from simcore.messages.errors import InputError
from simcore.scenario.files import inputs
from simcore.scenario.files.patches import Changes
from simcore.scenario.files.toml_text import inline_value
from simcore.scenario.schema import BOARD_GAME

CASE, PLAYER = "$case", "$player"  # the one key of an object among a step's arguments

_LOCAL = ("out", "trust")  # options that say nothing of the games
_UNPORTABLE = re.compile(r"[^\w./+-]|^\.|\.$|^(?=(con|prn|aux|nul|com\d|lpt\d)\.)", re.IGNORECASE)


@dataclass(frozen=True)
class Provenance:
    """How a result came about. It has no `steps` if it comes from one that kept no inputs."""

    asked: str  # as command lines if they can say it, and else as Python
    steps: list[Step]
    files: dict[str, bytes]  # that the steps read, by their names in a result folder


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
        value = [f"{path}={inline_value(item)}" for path, item in Changes(value).pairs()]
    elif isinstance(value, Mapping):
        value = [f"{key}={_word(item)}" for key, items in value.items() for item in _listed(items)]
    for item in _listed(value):
        if isinstance(item, bool):
            yield flag if item else f"--no-{flag[2:]}"
        else:
            yield from (flag, _word(item))


def _in_words(command: str, cases: Sequence[Any], options: Mapping[str, Any]) -> str:
    try:
        flags = [word for name, value in options.items() for word in _words(name, value)]
        return shell.join(["ogresim", command, *map(_word, cases), *flags])
    except _OnlyPythonError:
        arguments = [*map(repr, cases), *(f"{name}={value!r}" for name, value in options.items())]
        return f"experiments.{command}({', '.join(arguments)})"


def _seat(given: Any) -> PlayerRecord:
    ruleset = given.ruleset if isinstance(given, Player) else BOARD_GAME
    return describe_player(find_player(given, ruleset))


def _as_json(value: Any, is_path: bool = False) -> Any:
    """An argument as plain data. A path from Windows gets the slashes that all systems read."""
    if isinstance(value, Case):
        own = {"set": dict(changes_of(value.set, ()).pairs()), "unset": value.unset}
        return {CASE: _as_json(own) | {"name": _as_json(value.name, True), "label": value.label}}
    if isinstance(value, Player) or callable(value):
        return {PLAYER: _seat(value).model_dump()}
    if isinstance(value, Mapping):
        return {str(key): _as_json(item, is_path) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(item, is_path) for item in value]
    if isinstance(value, os.PathLike) or (isinstance(value, str) and is_path):
        return os.fspath(value).replace(os.sep, "/")
    return value.item() if hasattr(value, "item") else value


def add_input(files: dict[str, bytes], name: str, data: bytes) -> str:
    """Put a file among a result's inputs, under a name that every system takes and no other has."""
    path, taken = PurePosixPath(INPUTS, _UNPORTABLE.sub("_", name)), {*map(str.lower, files)}
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    names = map(str, itertools.chain([path], numbered))
    free = next(name for name in names if files.get(name) == data or name.lower() not in taken)
    files[free] = data
    return free


def _given(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that are neither None nor empty."""
    return {
        name: value.item() if hasattr(value, "item") else value
        for name, value in options.items()
        if value is not None and not (isinstance(value, list | tuple | Mapping) and not value)
    }


def _step(
    command: str, cases: Sequence[Any], options: Mapping[str, Any], files: dict[str, bytes]
) -> Step:
    """The call that is being made. What it has read is added to `files`."""
    read = inputs.current()
    return Step(
        command=command,
        cases=_as_json(cases, is_path=True),
        options={
            name: _as_json(value, is_path=name in ("policy", "levels"))
            for name, value in options.items()
            if name not in _LOCAL
        },
        files={key: add_input(files, *copy) for key, copy in read.files.items()},
        own_maps=read.own_maps,
    )


def provenance_of(command: str, *cases: Any, **options: Any) -> Provenance:
    """The recipe of the call that is being made, with the files that it has read."""
    given, files = _given(options), dict[str, bytes]()
    return Provenance(
        _in_words(command, cases, given), [_step(command, cases, given, files)], files
    )


def provenance_after(before: Provenance, command: str, **options: Any) -> Provenance:
    """The recipe of a call that works on the result of another."""
    given, files, lines = _given(options), dict(before.files), before.asked.splitlines()
    folder = f"step-{len(lines)}"
    if lines and lines[-1].startswith("ogresim"):
        lines[-1] += f" --out {folder}"
    elif lines:
        lines[-1] = f"{lines[-1].removesuffix(')')}, out={folder!r})"
    asked = "\n".join([*lines, _in_words(command, [folder], given)])
    if not before.steps:
        return Provenance(asked, [], {})
    return Provenance(asked, [*before.steps, _step(command, [], given, files)], files)


def readable_files(result: Result, names: Iterable[str]) -> dict[str, bytes]:
    """The named files that the result still has."""
    found = {}
    for name in names:
        with contextlib.suppress(InputError, KeyError):
            found[name] = result._files[name]
    return found


def recipe_of(result: Result) -> Provenance:
    """How the games were played. With a copy of an input gone, it is in words alone."""
    if result.manifest is None:
        return Provenance("", [], {})
    names = {name for step in result.manifest.steps for name in step.files.values()}
    copies = readable_files(result, sorted(names))
    return Provenance(
        result.manifest.asked, result.manifest.steps * (copies.keys() == names), copies
    )
