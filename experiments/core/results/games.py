"""The rows of one run, and the totals from which its figures follow.

A batch's rows may not fit in memory, so all that sums them up reads them block by block.
"""

import functools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

ENDINGS = ["finished", "stalled", "capped"]
WORDS = ("case", "level", "ending")  # every other column holds whole numbers

_FIRST_MOVES = ".first_moves"


def _counts(column: "pd.Series[int] | pd.Series[str]") -> dict[object, int]:
    return dict(column.value_counts(sort=False).items())


@dataclass
class Totals:
    """Counts and sums over the games of a run."""

    levels: Counter[object] = field(default_factory=Counter)
    endings: Counter[object] = field(default_factory=Counter)
    lengths: Counter[object] = field(default_factory=Counter)  # games, by their turns
    sums: Counter[str] = field(default_factory=Counter)  # by column
    nonzero: Counter[str] = field(default_factory=Counter)  # games, by column
    # By the side that a die let move first, the games of each level.
    openings: dict[str, Counter[object]] = field(default_factory=dict)

    def add(self, block: pd.DataFrame) -> None:
        """Count some more games."""
        self.levels.update(_counts(block["level"]))
        self.endings.update(_counts(block["ending"]))
        self.lengths.update(_counts(block["turns"]))
        for name in block.columns.difference(list(WORDS)):
            column = block[name].to_numpy()
            self.sums[name] += int(column.sum(dtype=np.int64))
            self.nonzero[name] += int(np.count_nonzero(column))
            if name.endswith(_FIRST_MOVES) and name.count(".") == 1:
                own = self.openings.setdefault(name.removesuffix(_FIRST_MOVES), Counter())
                own.update(_counts(block["level"][column > 0]))

    def length_at(self, share: float) -> int:
        """The turns of the game that lies that far along, from the shortest to the longest."""
        turns: NDArray[np.int64] = np.sort(np.array(list(self.lengths), np.int64))
        so_far = np.cumsum([self.lengths[length] for length in turns.tolist()])
        return int(turns[so_far > round(share * (so_far[-1] - 1))][0])


class Games:
    """The rows of one run, held in memory."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame, self.count, self.columns = frame, len(frame), list(frame.columns)

    def blocks(self, columns: list[str]) -> Iterator[pd.DataFrame]:
        """Some columns of all the games, in blocks that fit in memory."""
        yield self.frame[columns]

    def span(self, first: int, end: int) -> pd.DataFrame:
        """The games from `first` up to `end`."""
        return self.frame.iloc[first:end]

    @functools.cached_property
    def totals(self) -> Totals:
        """The counts and sums of all the games."""
        totals = Totals()
        for block in self.blocks(self.columns):
            totals.add(block)
        return totals

    def mean(self, column: str) -> float:
        """The mean of a column."""
        return self.totals.sums[column] / self.count

    def with_any(self, columns: Sequence[str]) -> int:
        """The games in which any of these counts is above 0. Some may not be columns."""
        known = [name for name in columns if name in self.columns]
        blocks = self.blocks(known) if known else ()
        return sum(int(block.to_numpy().any(axis=1).sum()) for block in blocks)
