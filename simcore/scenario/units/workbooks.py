"""Reads a table from an Excel workbook, and marks the cells whose values cannot be trusted."""

import contextlib
import datetime
import io
import math
import re
import warnings
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import openpyxl  # type: ignore[import-untyped]
from openpyxl.worksheet.cell_range import CellRange  # type: ignore[import-untyped]

from simcore.messages.errors import InputError, quoted, unknown
from simcore.scenario.files.names import matched
from simcore.scenario.files.reading import read_bytes
from simcore.scenario.units.cells import AS_TEXT, Cell, KeyCounter, Row, Table, find_headings

MAX_WORKBOOK_BYTES = 16 << 20  # with its pictures
MAX_XML_BYTES = 8 << 20  # its cells and styles, unpacked
MAX_ROWS = 1000
MAX_COLUMNS = 256
_MOST_MERGED = 100_000  # cells, since the reader makes an object for each
_DIGITS = 15  # that Excel keeps of a number
_RANGE = re.compile(rb"""[<:](?:mergeCell|hyperlink)\s[^<>]*?ref=["']([$\w]+:[$\w]+)""")

Grid = dict[tuple[int, int], Cell]  # the cells that are not empty, by row and column from 1


def _check_size(data: bytes) -> None:
    """Refuse a small file that would unpack to a vast one."""
    cure = "copy the table of units to a new workbook"
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = [part for part in archive.infolist() if not part.filename.startswith("xl/media/")]
        unpacked = sum(part.file_size for part in parts)
        pictures = sum(part.file_size for part in archive.infolist()) - unpacked
        if unpacked > MAX_XML_BYTES or pictures > 4 * MAX_WORKBOOK_BYTES:
            raise InputError(f"it unpacks to over {MAX_XML_BYTES:,} bytes; {cure}")
        ranges = [found for part in parts for found in _RANGE.findall(archive.read(part))]
    if sum(math.prod(CellRange(found.decode()).size.values()) for found in ranges) > _MOST_MERGED:
        raise InputError(f"it has over {_MOST_MERGED:,} merged or linked cells; {cure}")


def _cell(saved: Any) -> Cell:
    value = "" if saved.value is None else saved.value
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        text = str(value).removesuffix(" 00:00:00")
        return Cell(text, fault=f"Excel has made this a date or a time, {text}; {AS_TEXT}")
    if value and saved.data_type == "e":
        return Cell("#ERROR", fault="it holds an error, such as #REF! or #N/A; mend its formula")
    if isinstance(value, int | float) and not isinstance(value, bool):
        text = f"{value:.{_DIGITS}g}"
        return Cell(text, float(text))
    return Cell(str(value).strip())


def _values(sheet: Any) -> Grid:
    sheet.reset_dimensions()  # the size that a file states may be wrong
    return {
        (row, column): cell
        for row, cells in enumerate(sheet.iter_rows(max_row=MAX_ROWS), 1)
        for column, saved in enumerate(cells[:MAX_COLUMNS], 1)
        if (cell := _cell(saved)).text
    }


def _rows(grid: Grid, name: str) -> dict[int, Row]:
    """The rows that are not empty, by their numbers."""
    columns = range(1, max((column for _, column in grid), default=0) + 1)
    return {
        row: Row(f"sheet {name}, row {row}", [grid.get((row, at), Cell("")) for at in columns])
        for row in sorted({row for row, _ in grid})
    }


def _heading_row(grid: Grid, count_keys: KeyCounter) -> int | None:
    rows = _rows(grid, "")
    found = find_headings((row.texts for row in rows.values()), count_keys)
    return list(rows)[found[0]] if found else None


def _choose_sheet(book: Any, wanted: str, count_keys: KeyCounter) -> str | None:
    """The sheet that is named, or else the one visible sheet that has a table of units."""
    states = {str(sheet.title): sheet.sheet_state for sheet in book.worksheets}
    if wanted:
        if (name := matched(wanted, states)) not in states:
            raise InputError(unknown("sheet", wanted, states))
        return name
    visible = [name for name, state in states.items() if state == "visible"]
    found = [name for name in visible if _heading_row(_values(book[name]), count_keys)]
    if len(found) > 1:
        listing = ", ".join(map(quoted, found))
        cure = f"put one after the file's name, as in units.xlsx#{found[0]}"
        raise InputError(f"the sheets {listing} each have a table of units; {cure}")
    return found[0] if found else None


def _mark_cells(grid: Grid, saved: Any, typed: Any) -> None:
    """Mark formulas and fractions. `saved` is the sheet's results, and `typed` its formulas."""
    for result in (cell for row in saved.iter_rows() for cell in row if hasattr(cell, "row")):
        place = result.row, result.column
        source = typed.cell(*place)
        formula = ""
        if source.data_type == "f":
            formula = str(getattr(source.value, "text", source.value))
        if source.value is not None and (result.row > MAX_ROWS or result.column > MAX_COLUMNS):
            most = f"{MAX_ROWS:,} rows and {MAX_COLUMNS} columns"
            raise InputError(f"cell {source.coordinate} is beyond the {most} that are read")
        if formula and result.value is None and result.data_type not in ("s", "str"):
            cure = "open the workbook in a spreadsheet and save it again"
            grid[place] = Cell(formula, fault=f"{quoted(formula)} has no saved result; {cure}")
        elif place in grid and grid[place].number is not None:
            is_fraction = "?/" in source.number_format
            grid[place] = replace(grid[place], formula=formula, is_fraction=is_fraction)


def _fill_merged(grid: Grid, typed: Any, top: int) -> None:
    """Give a cell that is merged over several rows of the table to each of them."""
    rows = {row for row, _ in grid}
    for block in typed.merged_cells.ranges:
        first = block.min_row, block.min_col
        if block.min_row <= top or first not in grid:
            continue
        if block.max_col > block.min_col:
            fault = f"{quoted(grid[first].text)} is merged over several columns; unmerge {block}"
            grid[first] = replace(grid[first], fault=fault)
        for row in rows.intersection(range(block.min_row, block.max_row + 1)):
            grid[row, block.min_col] = grid[first]


def _tables(data: bytes, wanted: str, count_keys: KeyCounter) -> list[Table]:
    _check_size(data)
    book = openpyxl.load_workbook(
        io.BytesIO(data), read_only=True, data_only=True, keep_links=False
    )
    with contextlib.closing(book):
        name = _choose_sheet(book, wanted, count_keys)
        if name is None or not (top := _heading_row(grid := _values(book[name]), count_keys)):
            return []
        typed = openpyxl.load_workbook(io.BytesIO(data), keep_links=False)[name]
        _mark_cells(grid, book[name], typed)
    _fill_merged(grid, typed, top)
    return [[row for number, row in _rows(grid, name).items() if number >= top]]


def workbook_tables(path: Path, sheet: str, count_keys: KeyCounter) -> list[Table]:
    """The table on one sheet, or none if no row can be its headings. `sheet` may be empty."""
    data = read_bytes(path, MAX_WORKBOOK_BYTES)
    try:
        # openpyxl warns of features that it would drop on saving.
        with warnings.catch_warnings(action="ignore"):
            return _tables(data, sheet, count_keys)
    except InputError:
        raise
    except Exception as error:  # a damaged workbook can raise nearly any kind
        cure = "save it again as an Excel Workbook (.xlsx), with no password"
        raise InputError(f"it cannot be read as a workbook ({error}); {cure}") from None
