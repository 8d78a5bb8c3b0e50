"""Variants, `--set` and `--unset`: changes made to a scenario's tables before they are checked."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from simcore.messages import shell
from simcore.messages.errors import InputError, suggestion, unknown
from simcore.scenario.files import toml_text
from simcore.scenario.files.names import matched
from simcore.scenario.files.normalize import Normalizer
from simcore.scenario.files.toml_text import inline_value

Tables = dict[str, Any]

_TABLES_OF_NAMES = ("sides", "place", "detachments", "exits", "values")

# Either {"units.gev.move": 3} or ["units.gev.move=3"].
Settings = Mapping[str, Any] | Sequence[str]


def split_path(path: str) -> list[str]:
    """The keys of a dotted path: `a.b."c.d"` has three."""
    part = r""""[^"]+"|'[^']+'|[^."']+"""
    if not re.fullmatch(rf"({part})(\.({part}))*", path):
        raise InputError(f"{path!r} is not a path of keys joined by dots")
    return [key.strip().strip("\"'") for key in re.findall(part, path)]


def parse_setting(setting: str) -> tuple[str, Any]:
    """Read `PATH=VALUE`. The value is TOML if it can be, and otherwise text."""
    path, equals, text = setting.partition("=")
    if not equals or not text.strip():
        raise InputError("write PATH=VALUE", source=f"--set {setting}")
    try:
        return path.strip(), toml_text.parse(f"value = {text}")["value"]
    except InputError as error:
        if text.lstrip().startswith(("[", "{")):
            cause = f"not a TOML list or table ({error.cause}); put each name in quotes"
            raise InputError(cause, source=f"--set {setting}") from None
        return path.strip(), text.strip()


_LISTS_BY_NAME = {"victory": "level", "triggers": "trigger"}  # a path picks one by its `name`


def _number_by_name(tables: list[Any], key: str, name: str) -> int:
    names = [str(table.get("name")) if isinstance(table, dict) else "" for table in tables]
    if (found := matched(name, names)) in names:
        return names.index(found)
    raise InputError(unknown(_LISTS_BY_NAME[key], name, names), f"{key}.{name}")


def nested(path: str, value: Any) -> Tables:
    """The patch that sets one path."""
    for key in reversed(split_path(path)):
        value = {key: value}
    return dict(value)


def leaves(patch: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Each value of a patch, with the keys that lead to it."""
    if isinstance(patch, Mapping) and (patch or not path):
        for key, value in patch.items():
            yield from leaves(value, (*path, str(key)))
    else:
        yield path, patch


@dataclass
class PatchedTables:
    """A scenario's tables, and which patch last wrote to each key."""

    tables: Tables
    normalizer: Normalizer
    origins: dict[str, str] = field(default_factory=dict)
    hints: dict[str, str] = field(default_factory=dict)
    removed: dict[str, str] = field(default_factory=dict)  # the patch that unset each key

    def _descend(self, path: tuple[str, ...], create: bool) -> tuple[Any, Any]:
        """The table or list that holds a path, and the key or number in it."""
        if path[0] == "variants":
            raise InputError("a patch cannot change the variants", ".".join(path))
        holder: Any = self.tables
        for depth, key in enumerate(path):
            slot: Any = key
            if depth == 1 and path[0] in _LISTS_BY_NAME and isinstance(holder, list):
                slot = _number_by_name(holder, path[0], key)
            elif not isinstance(holder, dict):
                cause = "is not a table, so it can only be replaced whole; write a list in [ ]"
                raise InputError(cause, ".".join(path[:depth]))
            elif key not in holder and not create:
                missing = ".".join(path[: depth + 1])
                cause = f"the file does not set this: {unknown('key', key, holder)}"
                if missing in self.removed:
                    cause = f"{self.removed[missing]} has removed this already; try another order"
                raise InputError(cause, missing)
            elif key not in holder:
                if holder and depth and path[depth - 1] in _TABLES_OF_NAMES:
                    hint = f"{key!r} is new here{suggestion(key, holder)}"
                    self.hints[".".join(path[: depth + 1])] = hint
                holder[key] = {}
            if depth < len(path) - 1:
                holder = holder[slot]
        return holder, slot

    def merge(self, patch: Mapping[str, Any], origin: str) -> None:
        """Apply a patch. Tables merge key by key, and lists and values are replaced."""
        for path, value in leaves(patch):
            self.origins[".".join(path)] = origin
            holder, slot = self._descend(path, create=True)
            if not (value == {} and isinstance(holder[slot], dict)):
                holder[slot] = value

    def normalized(self, patch: Mapping[str, Any], origin: str) -> Tables:
        """A patch in its clean spelling. An error names `origin`."""
        try:
            return self.normalizer.tables(patch)
        except InputError as error:
            raise InputError(error.cause, error.key, origin) from None

    def set(self, path: str, value: Any, origin: str) -> None:
        self.merge(self.normalized(nested(path, value), origin), origin)

    def unset(self, path: str, origin: str) -> None:
        keys = tuple(self.normalizer.path(split_path(path)))
        self.origins[".".join(keys)] = origin
        holder, slot = self._descend(keys, create=False)
        del holder[slot]
        self.removed[".".join(keys)] = origin

    def apply_variant(self, name: str, variant: Mapping[str, Any]) -> None:
        """Delete what a variant's `unset` lists, and then merge the rest of it."""
        origin = f"variant {name}"
        paths = variant.get("unset", [])
        if not isinstance(paths, list) or not all(isinstance(path, str) for path in paths):
            raise InputError("should be a list of paths", f"variants.{name}.unset")
        for path in paths:
            self.unset(path, origin)
        self.merge({key: value for key, value in variant.items() if key != "unset"}, origin)

    def touched(self, key: str) -> list[str]:
        """The patches that wrote to a key, to a table above it or to anything in it."""
        return list(
            dict.fromkeys(
                origin
                for path, origin in self.origins.items()
                if f"{key}.".startswith(f"{path}.") or f"{path}.".startswith(f"{key}.")
            )
        )

    def blame(self, error: InputError, source: str) -> InputError:
        """Name the file in an error, and any patch that touched its key."""
        if error.source:
            return error
        touched = self.touched(error.key)
        hints = [h for path, h in self.hints.items() if f"{error.key}.".startswith(f"{path}.")]
        source += f" ({', '.join(touched)})" if touched else ""
        return InputError(error.cause + "".join(f" ({h})" for h in hints), error.key, source)


@dataclass(frozen=True)
class Changes:
    """What `--unset` deletes, and what `--set` then writes."""

    settings: Settings = ()
    unset: Sequence[str] = ()
    option: str = "--set"  # what an error blames for the settings

    def pairs(self) -> list[tuple[str, Any]]:
        """Each setting's path and value."""
        if isinstance(self.settings, Mapping):
            return [(str(path), _plain(value)) for path, value in self.settings.items()]
        pairs = [parse_setting(setting) for setting in self.settings]
        last = dict(pairs)
        for path, value in pairs:
            if repr(last[path]) != repr(value):
                raise InputError("it is set twice, to different values", source=f"--set {path}")
        return pairs

    def words(self) -> list[str]:
        """The changes as command-line options."""
        given = self.settings
        if isinstance(given, Mapping):
            given = [f"{path}={inline_value(value)}" for path, value in self.pairs()]
        unset = [f"--unset {shell.quote(path)}" for path in self.unset]
        return unset + [f"--set {shell.quote(setting)}" for setting in given]


def _plain(value: Any) -> Any:
    """A Python value as TOML would hold it. 3.0 from a numpy range is a count too."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    value = value.item() if isinstance(value, np.generic) else value
    return int(value) if isinstance(value, float) and value.is_integer() else value
