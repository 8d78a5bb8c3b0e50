"""Reads a table whose cells are parted by commas, semicolons, tabs or bars."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from simcore.messages.errors import InputError
from simcore.scenario.tables.rows import MOST_TITLES, KeyCounter, Table, find_headings, text_row

_DELIMITERS = ",;\t|"
_RULE = re.compile(r":?-+:?")


def _lines(text: str, delimiter: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with the line that it starts on."""
    lines, start = io.StringIO(text), 1
    reader = csv.reader(
        lines, delimiter=delimiter, skipinitialspace=delimiter != "\t", strict=strict
    )
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            if not all(_RULE.fullmatch(cell) for cell in cells if cell):
                yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        if strict:
            cause = f"line {start}: {error}; close its quotes, and double any within them"
            raise InputError(cause) from None


def delimited_tables(text: str, count_keys: KeyCounter) -> list[Table]:
    """One table, or none if no row can be its headings. They decide the delimiter."""
    choices = []
    for delimiter in _DELIMITERS:
        first = list(islice(_lines(text, delimiter, strict=False), MOST_TITLES + 1))
        if found := find_headings((cells for _, cells in first), count_keys):
            index, keys = found
            choices.append((-keys, first[index][0], delimiter))
    if not choices:
        return []
    _, start, delimiter = min(choices)
    untitled = "\n" * (start - 1) + text.split("\n", start - 1)[-1]
    return [[text_row(line, cells) for line, cells in _lines(untitled, delimiter, strict=True)]]
