"""The interval that counts practice, on made-up players whose true mean is known."""

import numpy as np
import pytest

from experiments.core.arguments.precision import Size
from experiments.core.statistics import intervals, practices
from experiments.curves.crossings import crossings, widest
from experiments.curves.curve import Curve, Tally
from experiments.curves.root_finding import find_roots

TRIALS = 1000


def seats_for(count, networks=4):
    return [practices.Seat(place, networks) for place in range(count)]


def intervals_of(seats, own, shared, pairing, games):
    """Each practice gives each seat a strength. Two networks also have an edge of their own."""
    rng = np.random.default_rng(0)
    learning = seats_for(seats)
    seated = np.array([seat.practice_in(np.arange(games)) for seat in learning])
    for _ in range(TRIALS):
        strengths = rng.normal(0, own, (seats, 4)) + rng.normal(0, shared, 4)
        chances = 0.5 + np.take_along_axis(strengths, seated, 1).sum(axis=0)
        chances += rng.normal(0, pairing, (4, 4))[seated[0], seated[-1]]
        scores = (rng.random(games) < chances).astype(float)
        dice = intervals.score(scores)
        yield dice, practices.spread_of(scores, learning).widen(dice)


def coverage(estimates):
    return np.mean([estimate.low <= 0.5 <= estimate.high for estimate in estimates])


@pytest.mark.parametrize(
    "players",
    [(1, 0.05, 0, 0), (2, 0.04, 0, 0), (2, 0, 0.03, 0), (2, 0, 0, 0.08), (3, 0.02, 0, 0.03)],
)
def test_it_holds_the_truth_where_the_dices_interval_does_not(players):
    dice, whole = zip(*intervals_of(*players, games=4000), strict=True)
    assert coverage(dice) < 0.7
    assert coverage(whole) >= 0.9


def test_like_practices_widen_it_by_about_a_third():
    dice, whole = zip(*intervals_of(2, 0, 0, 0, games=2000), strict=True)
    assert coverage(whole) >= 0.95
    assert np.median([w.width / d.width for d, w in zip(dice, whole, strict=True)]) < 1.4


def test_one_seat_gives_students_interval_once_the_dice_are_gone():
    means = np.array([0.4, 0.5, 0.55, 0.6])
    spread = practices.spread_of(np.tile(means, 100_000), seats_for(1))
    assert spread.least_width() == pytest.approx(3.182 * means.std(ddof=1), rel=1e-3)


def test_too_few_games_for_each_practice_to_play():
    scores = np.array([0.0, 1.0])
    assert practices.spread_of(scores, seats_for(2)).widen(intervals.score(scores)).width > 0.8


def test_any_four_games_use_every_network_and_all_meet_all():
    seated = np.array([seat.practice_in(np.arange(64)) for seat in seats_for(3)])
    assert (np.sort(seated.reshape(3, -1, 4)) == np.arange(4)).all()
    assert len({*map(tuple, seated.T)}) == 64


def test_seats_with_unlike_numbers_of_networks_add_their_variances():
    seats, games = [practices.Seat(0, 4), practices.Seat(1, 8)], np.arange(64_000)
    strengths = np.array([0.1, 0.2, 0.2, 0.3]), np.linspace(0, 0.3, 8)
    values = sum(own[seat.practice_in(games)] for own, seat in zip(strengths, seats, strict=True))
    expected = sum(own.var(ddof=1) / len(own) for own in strengths)
    assert practices.spread_of(values, seats).practice == pytest.approx(expected, rel=0.01)


def crossing_with(rng, strength, is_counted=True):
    """A line that meets one half at 5 for the mean practice, and falls 5 points for each unit."""
    seats, strengths = seats_for(2), rng.normal(0, strength, (2, 4))

    def tally(value, games):
        own = (
            s[seat.practice_in(np.arange(games))] for s, seat in zip(strengths, seats, strict=True)
        )
        wins = (rng.random(games) < 0.75 - 0.05 * value + sum(own)).astype(float)
        effects = tuple(tuple(games * each) for each in practices.effects_of(wins, seats))
        return Tally(games, wins.sum(), wins.sum(), 0, effects if is_counted else ())

    def measure(plan):
        return {value: tally(value, games) for value, games in plan.items()}

    curve = Curve(0.5)
    find_roots(curve, list(range(11)), measure, Size(20_000))
    return curve


def test_a_crossings_interval_counts_the_practices():
    rng = np.random.default_rng(0)
    curves = [crossing_with(rng, 0.04) for _ in range(100)]

    def held(some):
        return np.mean([any(c.low <= 5 <= c.high for c in crossings(curve)) for curve in some])

    assert held(curves) >= 0.93
    assert held([crossing_with(rng, 0.04, is_counted=False) for _ in range(100)]) < 0.7
    assert np.median([widest(curve).whole for curve in curves]) < 5.5
