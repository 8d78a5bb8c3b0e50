"""The weights that a search may change, as a point whose coordinates are logarithms."""

import fnmatch
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from policies.shared.weight_files import MAX_WEIGHT, reweigh
from simcore.core.engine import Player
from simcore.messages.errors import InputError, suggestion

Point = NDArray[np.float64]

MAX_LOG_FACTOR = math.log(200)  # how far a weight may move from where it starts
_FROM_ZERO = 0.1  # no factor moves a weight of 0, so it grows as if it began this much higher
_DIGITS = 4


def tunable(player: Player, patterns: Sequence[str] = ()) -> list[str]:
    """The weights that match any of the patterns, and that a weights file could hold."""
    names = [name for name, value in player.weights.items() if 0 <= value <= MAX_WEIGHT]
    for pattern in patterns:
        if names and not any(fnmatch.fnmatchcase(name, pattern) for name in names):
            cause = f"it matches no weight of {player.name}{suggestion(pattern, names)}"
            raise InputError(cause, source=f"--only {pattern}")
    return [n for n in names if any(fnmatch.fnmatchcase(n, p) for p in patterns or ["*"])]


class WeightSpace:
    """Some of a player's weights. The origin is `start`, and +1 multiplies a weight by e."""

    def __init__(self, start: Player, names: Sequence[str]) -> None:
        self.start = start
        self.names = list(names)
        self._all = np.array(list(start.weights.values()), float)
        places = {name: place for place, name in enumerate(start.weights)}
        self._places = [places[name] for name in names]
        self._own = self._all[self._places]
        self._offset = np.where(self._own == 0, _FROM_ZERO, 0)

    def weights(self, points: Point) -> NDArray[np.float64]:
        """All the player's weights, in its order, for one point or for a row of them."""
        moved = (self._own + self._offset) * np.exp(
            points.clip(-MAX_LOG_FACTOR, MAX_LOG_FACTOR)
        ) - self._offset
        weights = np.tile(self._all, (*points.shape[:-1], 1))
        weights[..., self._places] = moved.clip(0, MAX_WEIGHT)
        return weights

    def player(self, point: Point) -> Player:
        """The player at a point. Weights that moved are rounded, so that a file is easy to read."""
        moves = zip(self.names, self._own, self.weights(point)[self._places], strict=True)
        changes = {name: float(f"{new:.{_DIGITS}g}") for name, old, new in moves if new != old}
        return reweigh(self.start, changes, self.start.name)
