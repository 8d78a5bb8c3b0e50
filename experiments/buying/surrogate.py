"""Guesses how forces will do from those that are like them, so that a few games of each suffice.

It is Gaussian process regression on each force's shares of VP.
"""

import itertools

import numpy as np
from numpy.typing import NDArray
from scipy import linalg
from scipy.spatial.distance import cdist

Numbers = NDArray[np.float64]

_REACHES = (0.3, 0.6, 1.2, 2.4)  # how far apart two forces can be and still do alike
_QUIRKS = (0.001, 0.02)  # of the variance: what whole units add to the smooth trend


def _likeness(first: Numbers, second: Numbers, reach: float) -> Numbers:
    """Matérn's kernel of order 5/2."""
    apart = 5**0.5 * cdist(first, second) / reach
    return np.asarray((1 + apart + apart**2 / 3) * np.exp(-apart))


class Surrogate:
    """Fitted to the `means` of the forces with these `shares`, which have these `variances`."""

    def __init__(self, shares: Numbers, means: Numbers, variances: Numbers) -> None:
        self._shares, self._level = shares, float(means.mean())
        self._spread = max(float(means.std()), float(variances.mean()) ** 0.5)
        self._seen, self._noise = (means - self._level) / self._spread, variances / self._spread**2
        fits = (self._fit(*choice) for choice in itertools.product(_REACHES, _QUIRKS))
        _, self._reach, self._quirk, self._factor, self._weights = max(fits, key=lambda f: f[0])

    def _fit(self, reach: float, quirk: float) -> tuple[float, float, float, Numbers, Numbers]:
        """The first of its results is the log of the likelihood."""
        covariance = _likeness(self._shares, self._shares, reach) + np.diag(self._noise + quirk)
        factor = linalg.cholesky(covariance, lower=True)
        weights = linalg.cho_solve((factor, True), self._seen)
        likelihood = -0.5 * self._seen @ weights - np.log(np.diag(factor)).sum()
        return likelihood, reach, quirk, factor, weights

    def guess(self, shares: Numbers) -> tuple[Numbers, Numbers]:
        """For each force: the mean to expect, and its standard deviation."""
        likeness = _likeness(shares, self._shares, self._reach)
        likeness += self._quirk * (cdist(shares, self._shares) == 0)
        known = (linalg.solve_triangular(self._factor, likeness.T, lower=True) ** 2).sum(axis=0)
        doubt = np.sqrt(np.maximum(0, 1 + self._quirk - known))
        return self._level + self._spread * (likeness @ self._weights), self._spread * doubt
