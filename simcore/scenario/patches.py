"""Variants, `--set` and `--unset`: changes made to a scenario's tables before they are checked."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from simcore.messages.errors import InputError, suggestion, unknown
from simcore.scenario import toml_text
from simcore.scenario.names import matched
from simcore.scenario.spelling import Speller

Tables = dict[str, Any]

_TABLES_OF_NAMES = ("sides", "place", "detachments", "exits", "values")


def split_path(path: str) -> list[str]:
    """`a.b."c.d"` has three parts."""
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


def typed(value: Any) -> str:
    """A value as TOML, which `parse_setting` reads back."""
    if isinstance(value, Mapping):
        return f"{{ {', '.join(f'{typed(key)} = {typed(item)}' for key, item in value.items())} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(typed, value))}]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str | bool) else repr(value)


def _level_number(levels: list[Any], name: str) -> int:
    names = [str(level.get("name")) if isinstance(level, dict) else "" for level in levels]
    if (found := matched(name, names)) in names:
        return names.index(found)
    raise InputError(unknown("level", name, names), f"victory.{name}")


def nested(path: str, value: Any) -> Tables:
    """The patch that sets one path."""
    for key in reversed(split_path(path)):
        value = {key: value}
    return dict(value)


def leaves(patch: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    if isinstance(patch, Mapping) and (patch or not path):
        for key, value in patch.items():
            yield from leaves(value, (*path, str(key)))
    else:
        yield path, patch


@dataclass
class Patched:
    """A scenario's tables, and which patch last wrote to each key."""

    tables: Tables
    speller: Speller
    origins: dict[str, str] = field(default_factory=dict)
    hints: dict[str, str] = field(default_factory=dict)

    def _descend(self, path: tuple[str, ...], create: bool) -> tuple[Any, Any]:
        """The table or list that holds a path, and the key or number in it."""
        if path[0] == "variants":
            raise InputError("a patch cannot change the variants", ".".join(path))
        holder: Any = self.tables
        for depth, key in enumerate(path):
            slot: Any = key
            if path[:depth] == ("victory",) and isinstance(holder, list):
                slot = _level_number(holder, key)
            elif not isinstance(holder, dict):
                cause = "is not a table, so it can only be replaced whole; write a list in [ ]"
                raise InputError(cause, ".".join(path[:depth]))
            elif key not in holder and not create:
                cause = f"the file does not set this: {unknown('key', key, holder)}"
                raise InputError(cause, ".".join(path[: depth + 1]))
            elif key not in holder:
                if holder and depth and path[depth - 1] in _TABLES_OF_NAMES:
                    hint = f"{key!r} is new here{suggestion(key, holder)}"
                    self.hints[".".join(path[: depth + 1])] = hint
                holder[key] = {}
            if depth < len(path) - 1:
                holder = holder[slot]
        return holder, slot

    def merge(self, patch: Mapping[str, Any], origin: str) -> None:
        """Tables merge key by key; lists and values are replaced."""
        for path, value in leaves(patch):
            self.origins[".".join(path)] = origin
            holder, slot = self._descend(path, create=True)
            if not (value == {} and isinstance(holder[slot], dict)):
                holder[slot] = value

    def spelt(self, patch: Mapping[str, Any], origin: str) -> Tables:
        try:
            return self.speller.tables(patch)
        except InputError as error:
            raise InputError(error.cause, error.key, origin) from None

    def set(self, path: str, value: Any, origin: str) -> None:
        self.merge(self.spelt(nested(path, value), origin), origin)

    def unset(self, path: str, origin: str) -> None:
        keys = tuple(self.speller.path(split_path(path)))
        self.origins[".".join(keys)] = origin
        holder, slot = self._descend(keys, create=False)
        del holder[slot]

    def apply_variant(self, name: str, variant: Mapping[str, Any]) -> None:
        origin, paths = f"variant {name}", variant.get("unset", [])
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
