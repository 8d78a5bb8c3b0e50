"""The root finder of `balance` and `price`, on curves whose roots are known."""

import numpy as np
import pydantic
import pytest

from experiments.core.results import wording
from experiments.core.statistics import intervals
from experiments.curves.crossings import crossings, widest
from experiments.curves.curve import Curve, Tally, curve_table
from experiments.curves.root_finding import LEAST_GAMES, USUAL_GAMES
from tests.experiments.made_up_curves import SHAPES, balanced, coverage, priced, quote_of

ROOT = 12.3
HARD = ["corner", "large step", "corner with a step", "plateau with a step", "narrow peak"]


def slope(value):
    return 0.5 + SHAPES["slope"](value - ROOT)


@pytest.mark.parametrize("command", ["balance", "price"])
@pytest.mark.parametrize("games", [LEAST_GAMES, 3000, USUAL_GAMES])
def test_an_interval_covers_the_root_at_corners_steps_and_peaks(command, games):
    covered = {shape: coverage(command, shape, games, 30)[0] for shape in HARD}
    assert np.mean(list(covered.values())) >= 0.93
    assert min(covered.values()) >= 0.85  # of only 30


@pytest.mark.parametrize(
    ("command", "shape", "most"),
    [("balance", "slope", 0.6), ("price", "slope", 0.9), ("balance", "large step", 0.01)],
)
def test_an_interval_is_narrow_at_the_usual_size(command, shape, most):
    covered, width = coverage(command, shape, USUAL_GAMES, 60)
    assert covered >= 0.93
    assert width < most


def test_a_target_near_the_end_of_the_scale_is_covered_in_few_games():
    assert coverage("balance", "gentle", LEAST_GAMES, 100, target=0.92)[0] >= 0.93


def test_playing_to_a_precision_keeps_the_coverage():
    covered, width = coverage("balance", "corner with a step", 10**6, 60, precision=0.4)
    assert covered >= 0.93
    assert 0.1 < width <= 0.4


def test_a_whole_key_is_played_at_whole_values_and_read_between_them():
    curves = [balanced(slope, seed, USUAL_GAMES, whole=True) for seed in range(60)]
    assert all(isinstance(value, int) for curve in curves for value in curve.values)
    assert np.mean([any(c.low <= ROOT <= c.high for c in crossings(own)) for own in curves]) >= 0.93
    assert np.median([widest(curve).whole for curve in curves]) < 0.5


@pytest.mark.parametrize("games", [LEAST_GAMES, 777, USUAL_GAMES])
def test_the_search_plays_the_games_that_it_is_given(games):
    curve = balanced(slope, 0, games)
    assert curve.pooled(curve.values).games == int(0.8 * games)


def test_each_of_two_crossings_is_found_with_its_direction():
    up, down = crossings(balanced(lambda x: 0.7 - 0.008 * (x - 12) ** 2, 1, 25_000))
    assert (up.way, down.way) == (1, -1)
    assert (up.value, down.value) == pytest.approx((7, 17), abs=0.3)


def test_a_price_above_a_dip_is_not_lost_in_a_small_search():
    def dip(price):
        return float(np.interp(price, [0, 2, 3, 6, 9, 24], [0.43, 0.34, 0.59, 0.53, 0.47, 0]))

    worths = [quote_of(priced(dip, seed, 3000)).worth for seed in range(60)]
    assert (
        np.mean([low <= 7.5 <= (24 if high is None else high) for _, low, high in worths]) >= 0.93
    )


def test_a_curve_that_stays_clear_has_no_crossing():
    assert crossings(balanced(lambda x: 0.6 + 0.01 * x, 1, 25_000)) == []


def test_a_flat_curve_has_no_clear_crossing_and_no_narrow_interval():
    curves = [balanced(lambda _: 0.5, seed, 25_000) for seed in range(40)]
    assert np.mean([any(crossing.way for crossing in crossings(c)) for c in curves]) <= 0.05
    assert np.median([widest(curve).whole for curve in curves]) > 12


def test_a_few_games_that_all_ended_alike_are_not_sure():
    curve = Curve(0.5, points={1: Tally(4, 4, 4), 2: Tally(4, 0, 0), 3: Tally(40, 0, 0)})
    assert curve.signs() == {1: 0, 2: 0, 3: -1}


def test_a_point_of_a_curve_has_the_interval_of_a_run():
    scores = np.array([1, 1, 1, 1, 1, 0.5, 1])
    curve = Curve(0.5, points={1: Tally(len(scores), scores.sum(), scores @ scores)})
    row = curve_table(curve, "key").loc[1, ["value", "low", "high"]]
    assert tuple(row) == intervals.score(scores)


def test_an_interval_loses_nothing_by_being_printed():
    assert wording.figures(4.6, 2.7, 7.4) == ["5", "2", "8"]
    assert wording.figures(6, 5.7, 6.3) == ["6.0", "5.7", "6.3"]


def test_a_curve_that_was_stored_with_rough_points_and_corners_is_read():
    def point(wins):
        return {"games": 1000, "total": wins, "squares": wins, "draws": 0}

    stored = {"target": 0.5, "points": {"3": point(600), "4": point(505), "5": point(400)}}
    stored |= {"rough": {"4.5": point(450)}, "corners": [4]}
    (found,) = crossings(pydantic.TypeAdapter(Curve).validate_python(stored))
    assert (found.low, found.high, found.way) == (3, 5, -1)


def test_a_few_lucky_games_do_not_make_a_value_the_nearest():
    points = {20: Tally(110, 24, 24), 74: Tally(6, 2, 2), 200: Tally(110, 3, 3)}
    assert Curve(0.4, points=points).nearest() == 20
