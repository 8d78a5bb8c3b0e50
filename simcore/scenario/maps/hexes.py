"""The geometry of a hex grid."""

import functools
import itertools
import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from simcore.messages.errors import InputError, quoted

Cell = tuple[int, int]  # column and row


def label_of(cell: Cell) -> str:
    """A cell's label, such as 0811."""
    return "{:02}{:02}".format(*cell)


def cell_of(label: str) -> Cell:
    """The column and row in a label."""
    return divmod(int(label), 100)


def cells_around(cell: Cell, lower_parity: int) -> list[Cell]:
    """The six cells around one, clockwise from north, on the map or off it."""
    column, row = cell
    upper = row if column % 2 == lower_parity else row - 1
    east = [(column, row - 1), (column + 1, upper), (column + 1, upper + 1)]
    return [*east, (column, row + 1), (column - 1, upper + 1), (column - 1, upper)]


@dataclass(frozen=True)
class HexGrid:
    """Flat-topped hexes, numbered from 0 down each column in turn.

    ```
    0101      0301        Here the even columns are the lower ones,
         0201             so 0201 touches rows 01 and 02 on either side.
    0102      0302
    ```
    """

    cells: tuple[tuple[int, int], ...]  # (column, row)
    lower_parity: int

    @functools.cached_property
    def index(self) -> dict[tuple[int, int], int]:
        """The number of the hex in each cell."""
        return {cell: number for number, cell in enumerate(self.cells)}

    def label(self, at: int) -> str:
        return label_of(self.cells[at])

    def find(self, label: str) -> int:
        """The hex with a label such as 0811."""
        if not re.fullmatch(r"[0-9]{3,4}", label):
            raise InputError(f"{quoted(label)} is not a hex: write column then row, as in '0811'")
        column, row = cell_of(label)
        if (column, row) not in self.index:
            near = min(self.cells, key=lambda cell: abs(cell[0] - column) + abs(cell[1] - row))
            closest = self.label(self.index[near])
            raise InputError(f"hex {label} is off the map; the nearest is {closest}")
        return self.index[column, row]

    def neighbours(self, at: int) -> list[int | None]:
        """The hexes around one, clockwise from north. None is off the map."""
        return [self.index.get(cell) for cell in cells_around(self.cells[at], self.lower_parity)]

    @functools.cached_property
    def distance(self) -> NDArray[np.int16]:
        """The distance between each pair of hexes."""
        column, row = np.array(self.cells, np.int16).T
        height = 2 * row + (column % 2 == self.lower_parity)
        across = abs(column[:, None] - column)
        down = abs(height[:, None] - height)
        return np.asarray(across + np.maximum(0, (down - across) // 2), np.int16)

    @functools.cached_property
    def edges(self) -> dict[str, frozenset[int]]:
        """The outer columns, and the top and bottom hex of every column."""
        by_column = itertools.groupby(range(len(self.cells)), lambda at: self.cells[at][0])
        columns = [list(hexes) for _, hexes in by_column]
        edges = {
            "north": frozenset(column[0] for column in columns),
            "east": frozenset(columns[-1]),
            "south": frozenset(column[-1] for column in columns),
            "west": frozenset(columns[0]),
        }
        return edges | {"any": frozenset[int]().union(*edges.values())}
