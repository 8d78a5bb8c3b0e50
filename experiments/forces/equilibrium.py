"""Finds the mix of forces from which no buyer gains by changing, in a table of results."""

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]
_ITERATIONS = 2_000
_STEP = 0.05  # of chance, to which a mix is rounded


def payoffs_against(table: Numbers, mixes: list[Numbers], buyer: int) -> Numbers:
    """The mean of a table for each of one buyer's forces, when the others keep to their mixes."""
    for other in reversed(range(len(mixes))):
        if other != buyer:
            table = np.tensordot(table, mixes[other], axes=([other], [0]))
    return table


def _rounded(mix: Numbers) -> Numbers:
    """A mix in whole steps, by the largest remainders."""
    steps = mix / _STEP
    whole = np.floor(steps + 1e-9)
    short = round(1 / _STEP - whole.sum())
    whole[np.argsort(whole - steps, kind="stable")[:short]] += 1
    return np.asarray(whole * _STEP)


def solve(payoffs: list[Numbers]) -> list[Numbers]:
    """Each buyer's mix, given each one's payoff for every combination of forces.

    It is the mean strategy of regret matching plus. Between two enemies that is an equilibrium,
    and among more buyers it is usually near one.
    """
    regrets = [np.zeros(count) for count in payoffs[0].shape]
    mixes = [np.full(len(own), 1 / len(own)) for own in regrets]
    totals = [np.zeros(len(own)) for own in regrets]
    for iteration in range(1, _ITERATIONS + 1):
        for buyer, table in enumerate(payoffs):
            values = payoffs_against(table, mixes, buyer)
            regrets[buyer] = np.maximum(0, regrets[buyer] + values - values @ mixes[buyer])
            if regrets[buyer].sum() > 0:
                mixes[buyer] = regrets[buyer] / regrets[buyer].sum()
            totals[buyer] += iteration * mixes[buyer]
    return [_rounded(total / total.sum()) for total in totals]
