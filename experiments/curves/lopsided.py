"""The test of whether a score is too far from even for a purchase to make a difference."""

from experiments.curves.curve import SURE, Tally


def is_lopsided(score: float, even: float) -> bool:
    """Whether a score is over halfway from even to an end: with two sides, outside 25% to 75%."""
    return not even / 2 <= score <= (1 + even) / 2


def is_surely_lopsided(tally: Tally, even: float) -> bool:
    """Whether some games are lopsided, and too many for an even case to give that by chance."""
    _, low, high = tally.interval(SURE)
    return is_lopsided(tally.mean, even) and not low <= even <= high
