"""The rows and cells of a table, whatever file they come from."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice

MOST_TITLES = 30  # rows that may come before the headings


@dataclass(frozen=True)
class Cell:
    text: str
    number: float | None = None  # if a workbook holds it as one
    formula: str = ""  # that gave the number
    is_fraction: bool = False  # the workbook shows the number as one, such as 3/4
    fault: str = ""  # why its value cannot be trusted; a skipped column may have such cells


@dataclass(frozen=True)
class Row:
    place: str  # for a message, as in "line 3"
    cells: list[Cell]

    @property
    def texts(self) -> list[str]:
        return [cell.text for cell in self.cells]


Table = list[Row]  # the headings, and then every row that is not empty

# Gives None for a row that cannot be the headings, and otherwise how many of its cells are keys.
KeyCounter = Callable[[list[str]], int | None]


def text_row(line: int, texts: Iterable[str]) -> Row:
    return Row(f"line {line}", [Cell(text.strip()) for text in texts])


def find_headings(rows: Iterable[list[str]], count_keys: KeyCounter) -> tuple[int, int] | None:
    """The index of the row that names the most keys, among the first; and how many it names."""
    counts = enumerate(map(count_keys, islice(rows, MOST_TITLES + 1)))
    found = [(index, keys) for index, keys in counts if keys is not None]
    return max(found, key=lambda pair: pair[1], default=None)
