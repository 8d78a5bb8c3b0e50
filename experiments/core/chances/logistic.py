"""Logistic regression with a ridge penalty, for targets anywhere from 0 to 1."""

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

Numbers = NDArray[np.float64]


def fit_logistic(
    inputs: NDArray[np.float32], targets: Numbers, penalties: Numbers, start: Numbers
) -> Numbers:
    """The weights with the least mean cross-entropy, plus half of each penalty times its square."""

    def logits(weights: Numbers) -> Numbers:
        return np.asarray(inputs @ weights.astype(np.float32), np.float64)

    def loss_and_slopes(weights: Numbers) -> tuple[float, Numbers]:
        own = logits(weights)
        loss = np.mean(np.logaddexp(0, own) - targets * own) + penalties @ weights**2 / 2
        errors = (special.expit(own) - targets).astype(np.float32)
        return float(loss), errors @ inputs / len(inputs) + penalties * weights

    def curvature(weights: Numbers) -> Numbers:
        chances = special.expit(logits(weights))
        scaled = inputs * np.sqrt(chances * (1 - chances)).astype(np.float32)[:, None]
        return np.asarray(scaled.T @ scaled / len(inputs) + np.diag(penalties))

    options = {"gtol": 3e-4, "maxiter": 30}
    found = optimize.minimize(
        loss_and_slopes, start, jac=True, hess=curvature, method="trust-exact", options=options
    )
    return np.asarray(found.x)
