"""Reads tables from text: CSV and its like, and Markdown."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from simcore.messages.errors import InputError
from simcore.scenario.units.cells import MOST_TITLES, KeyCounter, Table, find_headings, text_row

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

_DELIMITERS = ",;\t|"
_RULE = re.compile(r":?-+:?")

_BAR = re.compile(r"(?<!\\)\|")
_SYNTAX = ("table", "heading", "escape", "entity", "backticks", "emphasis", "link")


def _lines(text: str, delimiter: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with the line that it starts on."""
    lines = io.StringIO(text)
    start = 1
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


def _plain(cell: "SyntaxTreeNode") -> str:
    """The text of a cell, without its emphasis, backticks and links."""
    return "".join(node.content for node in cell.walk() if node.type in ("text", "code_inline"))


def _rows(table: "SyntaxTreeNode") -> Iterator[tuple[int, list[str]]]:
    """Each row, with the number of its line."""
    for node in table.walk():
        if node.type == "tr" and node.map:
            yield node.map[0] + 1, [_plain(cell) for cell in node.children]


def _checked(rows: list[tuple[int, list[str]]], lines: list[str]) -> Table:
    """The table, unless a row has cells beyond the headings, which Markdown would drop."""
    for line, cells in rows:
        typed = _BAR.split(lines[line - 1].removeprefix("|"))
        if "".join(typed[len(cells) :]).strip():
            cure = "add a heading, or write \\| for a bar within a cell"
            raise InputError(f"line {line}: it has more cells than there are headings; {cure}")
    return [text_row(line, cells) for line, cells in rows if any(cells)]


def markdown_tables(text: str, count_keys: KeyCounter) -> list[Table]:
    """Every table in the text, or none if no table is of units."""
    from markdown_it import MarkdownIt  # slow to import
    from markdown_it.tree import SyntaxTreeNode

    lines = [line.strip() for line in text.split("\n")]  # an indented table would be code
    tree = SyntaxTreeNode(MarkdownIt("zero").enable(_SYNTAX).parse("\n".join(lines)))
    tables = [list(_rows(node)) for node in tree.children if node.type == "table"]
    tables = [rows for rows in tables if count_keys(rows[0][1]) is not None]
    if not tables:
        return []
    read = {line for rows in tables for line, _ in rows}
    read |= {rows[0][0] + 1 for rows in tables}  # the rule under the headings
    for number, line in enumerate(lines, 1):
        if _BAR.search(line) and not line.startswith("#") and number not in read:
            cure = "join it to one that has the heading `unit`, or delete it"
            raise InputError(f"line {number}: this row is in no table of units; {cure}")
    return [_checked(rows, lines) for rows in tables]
