import numpy as np
import pytest

from experiments.core.results import wording
from experiments.core.statistics import intervals
from experiments.core.statistics.intervals import Estimate


def test_wilson_matches_its_published_example():
    # Newcombe (1998), "Two-sided confidence intervals for the single proportion": 81 of 263.
    assert intervals.share(81, 263)[1:] == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_no_interval_is_empty_when_every_game_ends_alike():
    ones = np.ones(100)
    assert intervals.share(0, 100) == pytest.approx((0, 0, 0.037), abs=1e-3)
    assert intervals.score(ones).low < 0.97
    assert intervals.paired(ones, ones).high > 0.02


@pytest.mark.parametrize("chances", [(0.45, 0.1, 0.45), (0.9, 0.08, 0.02), (0.1, 0.8, 0.1)])
def test_intervals_cover_the_truth_95_times_in_100(chances):
    random, outcomes = np.random.default_rng(1), np.array([0, 0.5, 1])
    truth, scores, changes = outcomes @ chances, 0, 0
    for _ in range(2000):
        first = random.choice(outcomes, 500, p=chances)
        second = np.where(random.random(500) < 0.2, 1.0, first)
        score, change = intervals.score(first), intervals.paired(first, second)
        scores += score.low <= truth <= score.high
        changes += change.low <= 0.2 * (1 - truth) <= change.high
    assert 0.93 <= scores / 2000 <= 0.975
    assert 0.93 <= changes / 2000 <= 0.975


def test_pairing_narrows_the_interval_when_games_move_together():
    random = np.random.default_rng(2)
    first = random.integers(0, 2, 1000).astype(float)
    alike, shuffled = (
        intervals.paired(first, first),
        intervals.paired(first, random.permutation(first)),
    )
    assert alike.high - alike.low < (shuffled.high - shuffled.low) / 10


@pytest.mark.parametrize(
    ("before", "change", "words"),
    [
        (0.40, (0.05, 0.04, 0.06), "raises the attacker's score from 40.0% to 45.0%"),
        (0.40, (-0.05, -0.06, -0.04), "lowers the attacker's score"),
        (0.40, (0.02, -0.01, 0.05), "no detectable effect"),
        (0.40, (0.005, 0.002, 0.008), "under a point, so negligible"),
        (0.40, (0.008, 0.001, 0.015), "a small effect"),
        (0.01, (0.002, 0.001, 0.003), "both cases are too lopsided to tell"),
        (0.99, (0.0, -0.001, 0.001), "both cases are too lopsided to tell"),
        (0.01, (0.03, 0.02, 0.04), "raises"),
    ],
)
def test_verdicts(before, change, words):
    assert words in wording.verdict("attacker", before, before + change[0], Estimate(*change))


def test_a_shift_between_levels_is_named_when_the_score_hides_it():
    changes = {"rout": Estimate(0.07, 0.06, 0.08), "draw": Estimate(0.02, -0.01, 0.05)}
    assert wording.shifts(changes, 0.001) == " The levels move more: rout +7.0 points."
    assert wording.shifts(changes, 0.07) == ""


@pytest.mark.parametrize("alike", [0, 0.9])
def test_a_difference_between_runs_of_unequal_length_is_covered(alike):
    random, covered = np.random.default_rng(0), []
    for _ in range(2000):
        dice = random.random(2000)
        others = np.where(random.random(400) < alike, dice[:400], random.random(400))
        found = intervals.overlapping((dice < 0.4) * 1.0, (others < 0.45) * 1.0, 1)
        covered.append(found.low <= 0.05 <= found.high)
    assert 0.93 <= np.mean(covered) <= 0.97
