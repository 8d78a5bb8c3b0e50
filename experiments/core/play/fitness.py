"""What the search aims at: a side's score, and a graded term that tells near misses from routs."""

import itertools

import numpy as np
from numpy.typing import NDArray

from experiments.core.play.executors import Rows
from simcore.constants.codes import Fact, Status
from simcore.core.case import Case

_OWN_LOSSES = 0.25  # against the enemy's; at full weight, a beaten side would learn to hide


def worth_of_levels(case: Case, side: str) -> list[float]:
    """The side's score at each victory level. Allies score alike."""
    team = case.scenario.teams[side]
    return [
        case.even if v.winner is None else float(v.winner == team) for v in case.scenario.victory
    ]


def _heights(worth: list[float]) -> NDArray[np.float64]:
    """The height of each victory level from 0 to 1, or zeros if they are in no order."""
    steps = [after - before for before, after in itertools.pairwise(worth)]
    if min(steps, default=0) >= 0 < sum(steps):
        return np.linspace(0, 1, len(worth))
    if max(steps, default=0) <= 0 > sum(steps):
        return np.linspace(1, 0, len(worth))
    return np.zeros(len(worth))


def _losses(case: Case, side: str) -> NDArray[np.float64]:
    """For each column, the share of a side's force that a count of 1 takes from it."""
    worth = {kind: max(unit.vp, 1) for kind, unit in case.units.items()}
    total = sum(
        worth[piece.kind] for piece in case.pieces if piece.side == side and not piece.blank
    )
    shares = np.zeros(len(case.columns))
    for place, column in enumerate(case.columns.values()):
        if column.side == side and column.fact == Fact.DAMAGE_VP:
            shares[place] = 1
        elif column.side == side and column.fact == Fact.UNITS:
            is_gone = column.status in (Status.DESTROYED, Status.CAPTURED)
            shares[place] = worth[str(column.subject)] * is_gone
    return shares / max(total, 1)


def _damage(case: Case, side: str) -> NDArray[np.float64]:
    """For each column, the share of a side's named buildings that a count of 1 destroys."""
    named = [p for p in case.pieces if p.side == side and f"{p.name}.damage" in case.columns]
    stocks = {f"{p.name}.damage": p.stock for p in named if case.units[p.kind].category != "ogre"}
    total = max(sum(stocks.values()), 1)
    return np.array([(name in stocks) / total for name in case.columns])


class Fitness:
    """Reads the rows of `Engine.play` for one side."""

    def __init__(self, case: Case, side: str) -> None:
        teams = case.scenario.teams
        worth = worth_of_levels(case, side)
        self._worth, self._heights = np.array(worth), _heights(worth)
        friends = [name for name in teams if teams[name] == teams[side]]
        done = [_losses(case, name) + _damage(case, name) for name in teams if name not in friends]
        taken = [_OWN_LOSSES * _losses(case, name) + _damage(case, name) for name in friends]
        self._harm = np.mean(done, 0) - np.mean(taken, 0)

    def score(self, rows: Rows) -> NDArray[np.float64]:
        """The side's score in each game."""
        return self._worth[rows[..., -1]]

    def grade(self, rows: Rows) -> NDArray[np.float64]:
        """The height of the victory level, and the harm done less the harm taken."""
        grades: NDArray[np.float64] = self._heights[rows[..., -1]] + rows[..., :-1] @ self._harm
        return grades
