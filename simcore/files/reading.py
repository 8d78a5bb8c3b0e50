"""Finds and reads TOML files, and turns a failed validation into an `InputError`."""

import codecs
import os
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, TypeVar

import pydantic
from pydantic_core import PydanticCustomError

from simcore.errors import InputError, unknown

DATA = Path(__file__).parent.parent / "data"
FORMAT = 1
MAX_FILE_BYTES = 1 << 20
UNKNOWN_KEY = "unknown key"

M = TypeVar("M", bound=pydantic.BaseModel)


def _readable_format(version: int) -> int:
    if version != FORMAT:
        raise ValueError(f"this release reads format {FORMAT}, not {version}")
    return version


Format = Annotated[int, pydantic.AfterValidator(_readable_format)]


class Table(pydantic.BaseModel):
    """A table of a file. It refuses unknown keys, and never turns text into a number."""

    model_config = pydantic.ConfigDict(strict=True, frozen=True, allow_inf_nan=False)

    @pydantic.model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        for key in data if isinstance(data, dict) else ():
            if key not in cls.model_fields:
                context = {"key": key, "cause": unknown("key", key, cls.model_fields)}
                raise PydanticCustomError("unknown_key", "{cause}", context)
        return data


def bundled(folder: str) -> list[str]:
    """The names of the bundled `maps` or `scenarios`."""
    return sorted(path.stem for path in (DATA / folder).glob("*.toml"))


def find(name: str, folder: str, beside: Path) -> Path:
    """A bundled file by its name, or else a user's file by its path."""
    if name in bundled(folder):
        return DATA / folder / f"{name}.toml"
    for path in (beside / name, beside / f"{name}.toml", Path(name)):
        if os.path.isfile(path):
            return path
    what = folder.removesuffix("s")
    nearby = (beside / name).parent.glob("*.toml") if name.endswith(".toml") else []
    names = bundled(folder) + [str(Path(name).with_name(path.name)) for path in nearby]
    raise InputError(f"no such file, and {unknown(what, name, names)}")


def shown(path: Path) -> str:
    """How messages name a file."""
    return path.name if DATA in path.parents else str(path)


_CURES = {
    r"[=\[,]\s*0[0-9]": 'put a hex in quotes, as in "0811"',
    "[\u2018\u2019\u201c\u201d]": "use straight quotes",
    "\u00a0": "it holds a non-breaking space; type a plain one",
    "^```": "delete this Markdown fence",
    r"=\s*(True|False)\b": "write true or false in lower case",
}


def _cure(text: str, error: str) -> str:
    """Advice on the line that TOML refused, if its fault is a common one."""
    number = re.search(r"at line ([0-9]+)", error)
    line = text.split("\n")[int(number[1]) - 1] if number else ""
    return next((f": {cure}" for fault, cure in _CURES.items() if re.search(fault, line)), "")


def read_toml(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"the file is over {MAX_FILE_BYTES:,} bytes", source=shown(path))
        data = path.read_bytes()
        wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = data.decode("utf-16" if wide else "utf-8-sig")
        text = re.sub("\r\n?", "\n", text)
        return tomllib.loads(text)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", source=shown(path)) from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line} is not UTF-8; save it so", source=shown(path)) from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(
            f"not valid TOML: {error}{_cure(text, str(error))}", source=shown(path)
        ) from None


def _explain(detail: Any) -> InputError:
    path = [str(part + 1) if isinstance(part, int) else part for part in detail["loc"]]
    kind, cause = detail["type"], detail["msg"].removeprefix("Value error, ")
    if kind == "unknown_key":
        path.append(detail["ctx"]["key"])
    elif kind == "missing":
        cause = "this key is required"
    elif kind in ("model_type", "dict_type"):
        cause = f"should be a table, not {detail['input']!r}"
    elif kind == "literal_error" and isinstance(detail["input"], str):
        options = detail["ctx"]["expected"].replace(" or ", ", ").replace("'", "").split(", ")
        cause = unknown("value", detail["input"], options)
    elif kind in ("too_short", "too_long"):
        cause = "should have" + cause.partition("should have")[2].replace(" after validation", "")
    elif kind == "bool_type":
        cause = f"should be true or false, not {detail['input']!r}"
    elif kind != "value_error":
        cause = f"{cause.removeprefix('Input ')}, not {detail['input']!r}"
    return InputError(cause, ".".join(part for part in path if part != "[key]"))


def problems(model: type[M], data: Any) -> list[InputError]:
    """All that is wrong with some data."""
    try:
        model.model_validate(data)
    except pydantic.ValidationError as error:
        return [_explain(detail) for detail in error.errors()]
    return []


def validate(model: type[M], data: Any, source: str = "") -> M:
    try:
        return model.model_validate(data)
    except pydantic.ValidationError as error:
        first = _explain(error.errors()[0])
        raise InputError(first.cause, first.key, source) from None
