"""Fits what each unit adds to the score, from the scores of many mixes.

The logit of a mix's score is `intercept + scale * (amounts @ slopes)`. Each buyer has a scale, and
an intercept for each round. All share the slopes, and a price is a ratio of two of those. The fit
is by least squares on the score, so a mix that always loses cannot pull it far.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares
from scipy.special import expit, stdtrit

from experiments.core.statistics.intervals import Estimate, Z
from experiments.core.statistics.practices import Spread, spread_from
from experiments.curves.curve import Tally

Numbers = NDArray[np.float64]

# A faint pull to 0 keeps the fit finite where the games say nothing. With the error that is allowed
# for it, such a slope gets a very wide interval.
_RIDGE = 1e-3
_RIDGE_ERROR = 0.1
_MOST_LEVERAGE = 0.99


class Observation(NamedTuple):
    """The games of one mix."""

    buyer: int
    round: int
    amounts: Numbers  # by unit, the share of the buyer's funds that it takes at the fit's prices
    tally: Tally


def dice_variance(tally: Tally) -> float:
    """The variance of a mean score from the dice, without bias."""
    if tally.games < 2:
        return tally.variance
    return max(0.0, tally.squares / tally.games - tally.mean**2) / (tally.games - 1)


def _indicators(keys: Sequence[object]) -> Numbers:
    """A column for each different key, with 1 in the rows that have it."""
    return np.array([[key == kind for kind in dict.fromkeys(keys)] for key in keys], float)


class Fit:
    """The least-squares fit of some observations.

    Its intervals cover the dice and the draw of mixes by the sandwich estimator (HC3), which does
    not assume that the model is true. They are then widened by the spread between practices.
    """

    def __init__(self, observations: Sequence[Observation]) -> None:
        self._tallies = [each.tally for each in observations]
        self._scores = np.array([tally.mean for tally in self._tallies])
        self._dice = np.array([dice_variance(tally) for tally in self._tallies])
        self._buyers = _indicators([each.buyer for each in observations])
        self._rounds = _indicators([(each.buyer, each.round) for each in observations])
        amounts = np.array([each.amounts for each in observations])
        means = self._rounds.T @ amounts / self._rounds.sum(axis=0)[:, None]
        self._amounts = amounts - self._rounds @ means
        self._units = amounts.shape[1]
        self._first_intercept = self._units + self._buyers.shape[1]

        start = np.zeros(self._first_intercept + self._rounds.shape[1])
        start[: self._first_intercept] = 1
        # Only the product of a scale and a slope counts, so the last row holds the mean scale at 1.
        mean_scale = np.zeros(len(start))
        mean_scale[self._units : self._first_intercept] = 1 / self._buyers.shape[1]
        self._penalty = np.vstack([_RIDGE * np.eye(len(start)), mean_scale])
        solved = least_squares(self._residuals, start, self._jacobian, method="lm")
        self.slopes: Numbers = solved.x[: self._units]

        count = len(observations)
        influence = np.linalg.pinv(self._jacobian(solved.x))
        leverage = np.einsum("ij,ji->i", self._jacobian(solved.x), influence)[:count]
        self._errors = solved.fun[:count]
        self._held_out_errors = self._errors / (1 - leverage.clip(0, _MOST_LEVERAGE))
        self._influence = influence[: self._units, :count]  # of each score on each slope
        self._ridge_influence = influence[: self._units, count:-1]
        self._freedom = count - float(leverage.sum())

    def _parts(self, parameters: Numbers) -> tuple[Numbers, Numbers, Numbers]:
        """For each mix: its predicted score, its buyer's scale and its sum over units."""
        slopes, scales, intercepts = np.split(parameters, [self._units, self._first_intercept])
        scale = self._buyers @ scales
        total = self._amounts @ slopes
        return expit(self._rounds @ intercepts + scale * total), scale, total

    def _residuals(self, parameters: Numbers) -> Numbers:
        penalties = self._penalty @ parameters
        penalties[-1] -= 1
        return np.concatenate([self._parts(parameters)[0] - self._scores, penalties])

    def _jacobian(self, parameters: Numbers) -> Numbers:
        score, scale, total = self._parts(parameters)
        columns = [self._amounts * scale[:, None], self._buyers * total[:, None], self._rounds]
        return np.vstack([np.hstack(columns) * (score * (1 - score))[:, None], self._penalty])

    def _practice_spread(self, weights: Numbers, sampling: float) -> Spread:
        """The spread of a weighted sum of the scores. Mixes with like seats share practices."""
        seats = [tuple(map(len, tally.effects)) for tally in self._tallies]
        spreads = []
        for kind in filter(None, dict.fromkeys(seats)):
            rows = [row for row, own in enumerate(seats) if own == kind]
            tallies = [self._tallies[row] for row in rows]
            per_game = weights[rows] / [tally.games for tally in tallies]
            effects = [per_game @ [t.effects[seat] for t in tallies] for seat in range(len(kind))]
            spreads.append(spread_from(effects, float(weights[rows] ** 2 @ self._dice[rows])))
        if not spreads:
            return Spread()
        practice = max(0.0, sum(spread.practice for spread in spreads))
        return Spread(practice, sampling, min(spread.practices for spread in spreads))

    def _margin(self, contrast: Numbers) -> float:
        """Half the width of the 95% interval of a weighted sum of the slopes."""
        if self._freedom < 1:
            return math.inf
        weights = contrast @ self._influence
        # With few games the residuals can vanish by chance, so the dice set a floor.
        dice = weights**2 @ [tally.variance for tally in self._tallies]
        sampling = float(max(weights**2 @ self._held_out_errors**2, dice))
        unknown = _RIDGE_ERROR * float(np.linalg.norm(contrast @ self._ridge_influence))
        return math.hypot(
            stdtrit(self._freedom, 0.975) * math.sqrt(sampling),
            Z * unknown,
            self._practice_spread(weights, sampling).margin(),
        )

    def slope(self, unit: int) -> Estimate:
        """One unit's slope, and its 95% interval."""
        value = float(self.slopes[unit])
        margin = self._margin(np.eye(self._units)[unit])
        return Estimate(value, value - margin, value + margin)

    def ratios(self, anchor: int) -> list[Estimate] | None:
        """Each slope over the anchor's, or None if that is not clearly above 0.

        The margin is over the low end of the anchor's slope, so the interval holds Fieller's.
        """
        base = self.slope(anchor)
        if not base.low > 0:
            return None
        basis = np.eye(self._units)
        estimates = []
        for unit, ratio in enumerate((self.slopes / base.value).tolist()):
            margin = self._margin(basis[unit] - ratio * basis[anchor]) / base.low
            estimates.append(Estimate(ratio, ratio - margin, ratio + margin))
        return estimates

    @property
    def lack_of_fit(self) -> float:
        """The least standard deviation of true scores about the fit that the games allow."""
        if self._freedom < 2:
            return 0.0
        excess = self._errors**2 * len(self._errors) / self._freedom - self._dice
        least = excess.mean() - Z * excess.std(ddof=1) / math.sqrt(len(excess))
        return math.sqrt(max(0.0, least))
