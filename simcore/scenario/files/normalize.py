"""Gives a file's tables their clean spelling, before they are patched or checked.

It follows the types of the schema, so a new key needs no code here. What the schema does not
know is left as typed, for validation to refuse.
"""

import functools
import types
import typing
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

import pydantic

from simcore.messages.errors import CONTROLS, InputError, quoted
from simcore.scenario.files.names import Names, Normalization, matched

MAX_NESTING = 16  # tables and lists within each other
MAX_VALUES = 20_000  # in one file

Keys = tuple[str, ...]


@dataclass(frozen=True)
class Patch:
    """Marks a table that has the shape of the whole file."""


@dataclass
class _Shape:
    """What a type says of a value that is text, a list or a table."""

    normalization: Normalization | None = None
    options: list[str] = field(default_factory=list)
    item: Any = Any  # of a list, or of a table of names
    key: Any = Any
    fields: Mapping[str, Any] | None = None
    is_patch: bool = False

    def learn(self, hint: Any) -> None:
        origin = typing.get_origin(hint)
        args = typing.get_args(hint)
        if origin is Annotated:
            self.learn(args[0])
            self.normalization = next(
                (m for m in reversed(args) if isinstance(m, Normalization)), self.normalization
            )
            self.is_patch |= Patch() in args
        elif origin in (typing.Union, types.UnionType):
            for member in args:
                self.learn(member)
        elif origin is Literal:
            self.options += [option for option in args if isinstance(option, str)]
        elif origin in (dict, Mapping):
            self.key, self.item = args
        elif origin is list:
            (self.item,) = args
        elif isinstance(hint, type) and issubclass(hint, pydantic.BaseModel):
            hints = _hints(hint)
            self.fields = {name: hints[name] for name in hint.model_fields}


@functools.cache
def _hints(model: type) -> dict[str, Any]:
    return typing.get_type_hints(model, include_extras=True)


_shapes: dict[int, tuple[Any, _Shape]] = {}  # by id, since not every type can be hashed


def _shape(hint: Any) -> _Shape:
    if id(hint) not in _shapes:
        (shape := _Shape()).learn(hint)
        _shapes[id(hint)] = hint, shape
    return _shapes[id(hint)][1]


def _check_plain(value: Any, keys: Keys) -> None:
    if len(keys) > MAX_NESTING:
        raise InputError(f"tables and lists are nested more than {MAX_NESTING} deep", keys[0])
    if isinstance(value, int) and value.bit_length() > 63:
        raise InputError("the number is too large", ".".join(keys))
    if isinstance(value, str) and (control := CONTROLS.search(value.replace("\r\n", ""))):
        cause = f"{quoted(value)} holds the control character {control[0]!a}"
        raise InputError(f"{cause}; delete it, and in a path write / for \\", ".".join(keys))


def _merge(table: dict[str, Any], key: str, value: Any, keys: Keys) -> None:
    if key not in table:
        table[key] = value
    elif isinstance(table[key], dict) and isinstance(value, dict):
        for inner, item in value.items():
            _merge(table[key], inner, item, (*keys, inner))
    else:
        cause = f"{key!r} is given twice, in two spellings; keep one"
        raise InputError(cause, ".".join(keys))


@dataclass
class Normalizer:
    """Cleans the spelling in files of one `model`, and learns their placed units' names."""

    model: type[pydantic.BaseModel]
    names: Names = field(default_factory=Names)
    _seen: int = 0

    def _text(self, shape: _Shape, text: str, keys: Keys) -> str:
        if shape.options and (option := matched(text, shape.options)) in shape.options:
            return option
        if shape.normalization is None:
            return text.strip() if shape.item is Any else self._value(shape.item, text, keys)
        try:
            clean = shape.normalization.rule(self.names, text)
        except InputError as error:
            raise InputError(error.cause, ".".join(keys)) from None
        if shape.normalization.places:
            self.names.placed.add(clean)
        return clean

    def _table(self, shape: _Shape, given: Mapping[Any, Any], keys: Keys) -> dict[str, Any]:
        fields = (_shape(self.model) if shape.is_patch else shape).fields
        table = dict[str, Any]()
        known = list(fields or ())
        if shape.is_patch:
            known.append("unset")
        for typed, value in given.items():
            _check_plain(str(typed), keys)
            inner = (*keys, str(typed))
            if fields is None:
                key = self._text(_shape(shape.key), str(typed), inner)
                hint = shape.item
            else:
                hint = fields.get(key := matched(str(typed), known), Any)
            _merge(table, key, self._value(hint, value, inner), inner)
        return table

    def _value(self, hint: Any, value: Any, keys: Keys) -> Any:
        _check_plain(value, keys)
        self._seen += 1
        if self._seen > MAX_VALUES:
            raise InputError(f"the file has over {MAX_VALUES:,} values", keys[0])
        shape = _shape(hint)
        if isinstance(value, str):
            return self._text(shape, value, keys)
        if isinstance(value, list):
            return [self._value(shape.item, v, (*keys, str(n))) for n, v in enumerate(value, 1)]
        return self._table(shape, value, keys) if isinstance(value, Mapping) else value

    def tables(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """A clean copy of a file, or of a patch to one."""
        self._seen = 0
        return self._table(_shape(self.model), given, ())

    def path(self, keys: list[str]) -> list[str]:
        """The keys of a path, in their clean spelling."""
        nested: Any = None
        for key in reversed(keys):
            nested = {key: nested}
        clean = []
        nested = self.tables(nested)
        while nested is not None:
            ((key, nested),) = nested.items()
            clean.append(key)
        return clean
