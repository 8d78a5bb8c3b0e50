"""The interval that counts practice, on made-up players whose true mean is known."""

import numpy as np
import pytest

from experiments.core.statistics import intervals, practices

TRIALS = 1000


def intervals_of(seats, own, shared, pairing, games):
    """Each practice gives each seat a strength. Two networks also have an edge of their own."""
    rng = np.random.default_rng(0)
    seated = practices.seatings(games, seats, 4)
    for _ in range(TRIALS):
        strengths = rng.normal(0, own, (seats, 4)) + rng.normal(0, shared, 4)
        chances = 0.5 + np.take_along_axis(strengths, seated, 1).sum(axis=0)
        chances += rng.normal(0, pairing, (4, 4))[seated[0], seated[-1]]
        scores = (rng.random(games) < chances).astype(float)
        dice = intervals.score(scores)
        yield dice, practices.spread_of(scores, seats, 4).widen(dice)


def coverage(estimates):
    return np.mean([estimate.low <= 0.5 <= estimate.high for estimate in estimates])


@pytest.mark.parametrize(
    "players",
    [(1, 0.05, 0, 0), (2, 0.04, 0, 0), (2, 0, 0.03, 0), (2, 0, 0, 0.08), (3, 0.02, 0, 0.03)],
)
def test_it_holds_the_truth_where_the_dices_interval_does_not(players):
    dice, whole = zip(*intervals_of(*players, games=4000), strict=True)
    assert coverage(dice) < 0.7
    assert coverage(whole) >= 0.91


def test_like_practices_widen_it_by_about_a_third():
    dice, whole = zip(*intervals_of(2, 0, 0, 0, games=2000), strict=True)
    assert coverage(whole) >= 0.95
    assert np.median([w.width / d.width for d, w in zip(dice, whole, strict=True)]) < 1.4


def test_one_seat_gives_students_interval_once_the_dice_are_gone():
    means = np.array([0.4, 0.5, 0.55, 0.6])
    spread = practices.spread_of(np.tile(means, 100_000), 1, 4)
    assert spread.least_width() == pytest.approx(3.182 * means.std(ddof=1), rel=1e-3)


def test_too_few_games_for_each_practice_to_play():
    scores = np.array([0.0, 1.0])
    assert practices.spread_of(scores, 2, 4).widen(intervals.score(scores)).width > 0.8
