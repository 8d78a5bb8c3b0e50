"""The rows of a run's games, and the totals that follow from them.

A batch's rows may not fit in memory, so all that sums them up reads them block by block.
"""

import functools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from experiments.core.statistics import luck
from simcore.scenario.expressions.columns import is_luck

ENDINGS = ["finished", "stalled", "capped"]
WORDS = ("case", "level", "ending")  # every other column holds whole numbers

FIRST_MOVES = ".first_moves"
_BLOCK = 100_000  # games


def _counts(column: "pd.Series[int] | pd.Series[str]") -> dict[object, int]:
    return dict(column.value_counts(sort=False).items())


def variables_in(block: pd.DataFrame) -> NDArray[np.float64]:
    """For each game, a flag for each victory level and then its luck."""
    levels = block["level"].cat
    own_luck = block[[name for name in block.columns if is_luck(name)]].to_numpy(np.int64)
    return luck.variables_of(levels.codes.to_numpy(), len(levels.categories), own_luck)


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
    products: NDArray[np.float64] | float = 0.0  # of each two of the `variables_in`

    def add(self, block: pd.DataFrame) -> None:
        """Count some more games."""
        variables = variables_in(block)
        self.products = self.products + variables.T @ variables
        self.levels.update(_counts(block["level"]))
        self.endings.update(_counts(block["ending"]))
        self.lengths.update(_counts(block["turns"]))
        for name in block.columns.difference(list(WORDS)):
            column = block[name].to_numpy()
            self.sums[name] += int(column.sum(dtype=np.int64))
            self.nonzero[name] += int(np.count_nonzero(column))
            if name.endswith(FIRST_MOVES) and name.count(".") == 1:
                own = self.openings.setdefault(name.removesuffix(FIRST_MOVES), Counter())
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
        for first in range(0, self.count, _BLOCK):
            yield self.frame.iloc[first : first + _BLOCK][columns]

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
