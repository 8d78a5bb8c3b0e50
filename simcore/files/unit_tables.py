"""Reads a table of units, as a spreadsheet saves it: a row for each unit, a column for each key."""

import csv
import io
import itertools
import os
import re
import typing
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from simcore.errors import InputError, quoted, unknown
from simcore.files.cards import UnitCard
from simcore.files.names import folded, matched, slug
from simcore.files.patches import Patched, Tables
from simcore.files.reading import read_text, shown, validate
from simcore.files.spelling import Speller

_DELIMITERS = ",;\t|"
_NAME_COLUMNS = ("unit", "name")
_MOST_ROWS, _MOST_TITLES = 256, 30
_FLAGS = dict.fromkeys(("true", "yes", "y", "x", "1"), True)
_FLAGS |= dict.fromkeys(("false", "no", "n", "0"), False)
_NUMBER = re.compile(r"[-+]?([0-9]{1,12}([.,][0-9]{0,20})?|[.,][0-9]{1,20})([eE][-+]?[0-9]{1,2})?")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")

Row = tuple[int, list[str]]  # its line, and its cells


def _rows(text: str, delimiter: str, strict: bool) -> Iterator[Row]:
    lines, start = io.StringIO(text), 1
    reader = csv.reader(
        lines, delimiter=delimiter, skipinitialspace=delimiter != "\t", strict=strict
    )
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        if strict:
            cause = f"line {start}: {error}; close its quotes, and double any within them"
            raise InputError(cause) from None


def _table(text: str, model: type[UnitCard]) -> list[Row]:
    """From the headings down. Of the first rows that have `unit`, they have the most keys."""
    keys = {*map(folded, model.model_fields)}
    found = [
        (-sum(folded(cell).partition(".")[0] in keys for cell in cells), line, delimiter)
        for delimiter in _DELIMITERS
        for line, cells in itertools.islice(_rows(text, delimiter, False), _MOST_TITLES)
        if sum(map(bool, cells)) > 1 and {*map(folded, cells)} & {*_NAME_COLUMNS}
    ]
    if not found:
        raise InputError("no row has the heading `unit` and keys beside it, as in: unit,attack,vp")
    _, first, delimiter = min(found)
    untitled = "\n" * (first - 1) + text.split("\n", first - 1)[-1]
    return list(_rows(untitled, delimiter, True))


def _types_in(hint: Any) -> set[Any]:
    inner = typing.get_args(hint) if typing.get_origin(hint) is not typing.Literal else ()
    kinds = [kind for kind in inner if isinstance(kind, type) or typing.get_origin(kind)]
    return {typing.get_origin(hint) or hint}.union(*map(_types_in, kinds))


def _number(cell: str) -> int | float:
    if _THOUSANDS.fullmatch(cell):
        whole, small = re.sub("[.,]", "", cell), cell.replace(",", ".")
        cure = f"write {whole}, or {small}0"
        raise InputError(f"{cell} may be {whole} or about {float(small):.1f}; {cure}")
    if not _NUMBER.fullmatch(cell):
        raise InputError(f"should be a number, not {quoted(cell)}")
    number = float(cell.replace(",", "."))
    return int(number) if number.is_integer() else number


def _value(cell: str, hint: Any) -> Any:
    types = _types_in(hint)
    if list in types:
        return [word.strip() for word in re.split("[,;+/]", cell) if word.strip()]
    if bool in types:
        if cell.lower() not in _FLAGS:
            raise InputError(f"should be yes or no, not {quoted(cell)}")
        return _FLAGS[cell.lower()]
    return _number(cell) if types & {int, float} else cell


def _hint_of(model: Any, keys: list[str]) -> Any:
    """The type under a heading such as `attack` or `parts.main.attack`."""
    for key in keys:
        if typing.get_origin(model) is dict:
            model = typing.get_args(model)[1]
        elif (name := matched(key, fields := getattr(model, "model_fields", {}))) in fields:
            model = fields[name].annotation
        else:
            cure = "A column whose heading starts with # is skipped."
            raise InputError(f"{unknown('column', key, fields)} {cure}")
    return model


def _unit(headings: list[str], cells: list[str], model: type[UnitCard]) -> Tables:
    unit = Patched({}, Speller(model))
    for number, cell in enumerate(cells):
        heading = headings[number] if number < len(headings) else ""
        if cell and not heading:
            cure = "a number with a decimal comma needs quotes, or semicolons between the cells"
            raise InputError(f"{quoted(cell)} is under no heading; {cure}")
        if cell and folded(heading) not in _NAME_COLUMNS and not heading.startswith("#"):
            try:
                value = _value(cell, _hint_of(model, heading.split(".")))
            except InputError as error:
                raise InputError(error.cause, heading) from None
            unit.set(heading, value, "")
    validate(model, unit.tables)
    return unit.tables


def _name_column(headings: list[str], model: type[UnitCard]) -> int:
    keys = ["unit" if folded(h) in _NAME_COLUMNS else folded(h) for h in headings]
    keys = ["" if key.startswith("#") else key for key in keys]
    counts = Counter(keys)
    for heading, key in zip(headings, keys, strict=True):
        if key and counts[key] > 1:
            raise InputError("two columns mean this; keep one", heading)
        if key not in ("", "unit"):
            _hint_of(model, heading.split("."))
    return keys.index("unit")


def _read(path: Path, model: type[UnitCard]) -> dict[str, Tables]:
    units, line = dict[str, Tables](), 0
    try:
        (line, headings), *rows = _table(read_text(path), model)
        column = _name_column(headings, model)
        if not 0 < len(rows) <= _MOST_ROWS:
            raise InputError(f"a table has 1 to {_MOST_ROWS} units, not {len(rows):,}")
        for line, cells in rows:  # noqa: B007 (an error names the line)
            if not (name := slug("".join(cells[column : column + 1]))):
                raise InputError("the row has no unit's name")
            if name in units:
                raise InputError("this unit has two rows; keep one", name)
            if not (unit := _unit(headings, cells, model)):
                raise InputError("the row has a name and no figures; delete it", name)
            units[name] = unit
    except InputError as error:
        source = error.source or shown(path) + f", line {line}" * bool(line)
        raise InputError(error.cause, error.key, source) from None
    return units


def read_unit_table(name: str, folders: Sequence[Path], model: type[UnitCard]) -> dict[str, Tables]:
    """As `[units.NAME]` tables. An empty cell changes nothing."""
    for path in (folder / os.path.expanduser(name) for folder in folders):
        if os.path.isfile(path):
            return _read(path, model)
    raise InputError(f"no such file: {quoted(name)}", "unit_table")
