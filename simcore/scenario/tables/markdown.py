"""Reads the tables in Markdown text."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from simcore.messages.errors import InputError
from simcore.scenario.tables.rows import KeyCounter, Table, text_row

_BAR = re.compile(r"(?<!\\)\|")
_SYNTAX = ("table", "heading", "escape", "entity", "backticks", "emphasis", "link")


def _plain(cell: SyntaxTreeNode) -> str:
    """The text of a cell, without its emphasis, backticks and links."""
    return "".join(node.content for node in cell.walk() if node.type in ("text", "code_inline"))


def _rows(table: SyntaxTreeNode) -> Iterator[tuple[int, list[str]]]:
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
    lines = [line.strip() for line in text.split("\n")]  # an indented table would be code
    tree = SyntaxTreeNode(MarkdownIt("zero").enable(_SYNTAX).parse("\n".join(lines)))
    tables = [list(_rows(node)) for node in tree.children if node.type == "table"]
    tables = [rows for rows in tables if count_keys(rows[0][1]) is not None]
    read = {line for rows in tables for line, _ in rows}
    read |= {rows[0][0] + 1 for rows in tables}  # the rule under the headings
    for number, line in enumerate(lines if tables else (), 1):
        if _BAR.search(line) and not line.startswith("#") and number not in read:
            cure = "join it to one that has the heading `unit`, or delete it"
            raise InputError(f"line {number}: this row is in no table of units; {cure}")
    return [_checked(rows, lines) for rows in tables]
