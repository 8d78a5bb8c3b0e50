"""Finds and reads TOML files, and turns a failed validation into an `InputError`."""

import contextlib
import functools
import itertools
import os
import re
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any, TypeVar

import pydantic
from pydantic_core import PydanticCustomError

from simcore.messages.errors import InputError, blaming, quoted, unknown
from simcore.scenario.files import inputs, toml_text
from simcore.scenario.files.names import matched
from simcore.scenario.files.normalize import Normalizer

DATA = Path(__file__).parents[2] / "data"
FORMAT = 1
MAX_FILE_BYTES = 1 << 20
SUFFIXES = {"scenarios": (".toml",), "maps": (".toml", ".tmx", ".tmj")}
UNKNOWN_KEY = "unknown key"
# Tried in this order, after any byte-order mark. Latin-1 takes every byte, so nothing is guessed.
_ENCODINGS = ("utf-8", "windows-1252", "latin-1")

M = TypeVar("M", bound=pydantic.BaseModel)


def _readable_format(version: int) -> int:
    if version != FORMAT:
        raise ValueError(f"this release reads format {FORMAT}, not {version}")
    return version


Format = Annotated[int, pydantic.AfterValidator(_readable_format)]


class Table(pydantic.BaseModel):
    """A table of a file. It refuses unknown keys, and never turns text into a number."""

    model_config = pydantic.ConfigDict(
        strict=True, frozen=True, allow_inf_nan=False, extra="forbid", defer_build=True
    )

    @pydantic.model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        refuse_unknown(data, cls, cls.model_fields)
        return data


def refuse_unknown(data: Any, model: type[Table], offered: Iterable[str], at: str = "") -> None:
    """Refuse an unknown key, in a validator. `at` leads from what that validates to `data`."""
    if not isinstance(data, dict):
        return
    for key in data:
        if key not in model.model_fields:
            context = {"key": f"{at}{key}", "cause": unknown("key", key, offered)}
            raise PydanticCustomError("unknown_key", "{cause}", context)


@functools.cache
def _bundled(folder: str) -> list[str]:
    return sorted(path.stem for path in (DATA / folder).glob("*.toml"))


def bundled(folder: str) -> list[str]:
    """The names of the bundled `maps` or `scenarios`."""
    return list(_bundled(folder))


def find(name: str, folder: str, *beside: Path) -> Path:
    """A bundled file by its name, or else a user's file by its path from one of these folders."""
    if name not in bundled(folder):
        for place, suffix in itertools.product(beside, ("", *SUFFIXES[folder])):
            if inputs.is_file(path := place / (os.path.expanduser(name) + suffix)):
                return path
    if (known := matched(name, bundled(folder))) in bundled(folder):
        return DATA / folder / f"{known}.toml"
    names = bundled(folder)
    suffix = os.path.splitext(name)[1]
    with contextlib.suppress(OSError, ValueError):
        nearby = (beside[0] / name).parent.glob(f"*{suffix}") if suffix in SUFFIXES[folder] else []
        names += [str(Path(name).with_name(path.name)) for path in nearby]
    raise InputError(f"no such file, and {unknown(folder.removesuffix('s'), name, names)}")


def display_name(path: Path) -> str:
    """The name by which messages refer to a file."""
    return path.name if DATA in path.parents else str(path)


def _from_disk(path: Path, most: int) -> bytes:
    try:
        if not stat.S_ISREG(path.stat().st_mode):  # a pipe or a device might never end
            raise InputError("it is not a plain file", source=display_name(path))
        with path.open("rb") as file:
            data = file.read(most + 1)
    except (OSError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        cause = getattr(error, "strerror", error)
        raise InputError(f"cannot be read: {cause}", source=display_name(path)) from None
    if len(data) > most:
        raise InputError(f"the file is over {most:,} bytes", source=display_name(path))
    return data


def read_bytes(path: Path, most: int = MAX_FILE_BYTES) -> bytes:
    """A file of at most so many bytes. The command that reads it keeps a copy."""
    return inputs.read(path, lambda: _from_disk(path, most))


def _decoded(data: bytes) -> str:
    from bs4 import UnicodeDammit  # slow to import, and the bundled files do not need it

    return UnicodeDammit(data, user_encodings=_ENCODINGS).unicode_markup or ""


def read_text(path: Path) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252, with plain line ends."""
    data = read_bytes(path)
    text = data.decode() if DATA in path.parents else _decoded(data)
    if "\0" in text:
        raise InputError("it is not plain text; save the file as UTF-8", source=display_name(path))
    return re.sub("\r\n?", "\n", text)


class Document:
    """A TOML file, and its `tables` as typed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._text = read_text(path)
        with blaming(display_name(path)):
            self.tables = toml_text.parse(self._text)

    def place_of(self, key: str, least: int = 1) -> str:
        """The file's name for a message, and in a user's file the line of a key."""
        is_users = key and DATA not in self.path.parents
        line = toml_text.line_of(self._text, key, least) if is_users else None
        name = display_name(self.path)
        return f"{name}, line {line}" if line else name

    @contextlib.contextmanager
    def blamed(self) -> Iterator[None]:
        """Name the file and the line in an error from the block that has no source yet."""
        try:
            yield
        except InputError as error:
            if error.source:
                raise
            raise InputError(error.cause, error.key, self.place_of(error.key)) from None

    def validated(self, model: type[M]) -> M:
        """The file's tables, in their clean spelling, as an instance of `model`."""
        with self.blamed():
            return validate(model, Normalizer(model).tables(self.tables))


def read_toml(path: Path) -> dict[str, Any]:
    """The tables of a TOML file, as typed."""
    return Document(path).tables


def _explain(detail: Any) -> InputError:
    path = [str(part + 1) if isinstance(part, int) else part for part in detail["loc"]]
    kind = detail["type"]
    cause = detail["msg"].removeprefix("Value error, ")
    if kind == "unknown_key":
        path.append(detail["ctx"]["key"])
    elif kind == "missing":
        cause = "this key is required"
    elif kind in ("model_type", "dict_type"):
        cause = f"should be a table, not {quoted(detail['input'])}"
    elif kind == "literal_error" and isinstance(detail["input"], str):
        options = detail["ctx"]["expected"].replace(" or ", ", ").replace("'", "").split(", ")
        cause = unknown("value", detail["input"], options)
    elif kind in ("too_short", "too_long"):
        cause = "should have" + cause.partition("should have")[2].replace(" after validation", "")
    elif kind == "bool_type":
        cause = f"should be true or false, not {quoted(detail['input'])}"
    elif kind != "value_error":
        cause = f"{cause.removeprefix('Input ')}, not {quoted(detail['input'])}"
    return InputError(cause, ".".join(part for part in path if part != "[key]"))


def problems(model: type[M], data: Any) -> list[InputError]:
    """All that is wrong with some data."""
    try:
        model.model_validate(data)
    except pydantic.ValidationError as error:
        return [_explain(detail) for detail in error.errors()]
    return []


def validate(model: type[M], data: Any, source: str = "") -> M:
    """Some data as an instance of `model`. The first fault is raised as an `InputError`."""
    try:
        return model.model_validate(data)
    except pydantic.ValidationError as error:
        first = _explain(error.errors()[0])
        raise InputError(first.cause, first.key, source) from None
