"""The root finder of `balance` and `price`, on curves whose roots are known."""

import numpy as np
import pytest

from experiments.running.precision import Size
from experiments.varying.curve import Curve, Tally
from experiments.varying.keys import evenly
from experiments.varying.seeking import seek, width_of

ROOT = 12.3
CURVES = {
    "steep": lambda x: 1 / (1 + np.exp(2 * (x - ROOT))),
    "gentle": lambda x: 0.5 + 0.02 * (x - ROOT),
    "bowed": lambda x: 1 - 0.5 * (x / ROOT) ** 1.5 if x < 19 else 0.04,
    "kinked": lambda x: float(np.interp(x, [4, 12, 13, 20], [0.8, 0.56, 0.36, 0.1])),
}


def found(chance, seed, games=20_000, precision=None, whole=False, fill=None, bought=None):
    random, spent = np.random.default_rng(seed), []

    def tally(p, games):
        wins = float(random.binomial(games, p))
        return Tally(games, wins, wins)

    def measure(plan):
        spent.append(sum(plan.values()))
        assert not whole or all(isinstance(value, int) for value in plan)
        return {value: tally(chance(value), count) for value, count in plan.items()}

    curve, reference = Curve(0.5, whole=whole), fill and (lambda games: tally(fill, games))
    seek(curve, evenly(4, 20, 11, whole), measure, Size(games, precision), reference, bought)
    assert sum(spent) <= games
    return curve


def holds(curve, root):
    return any(crossing.low <= root <= crossing.high for crossing in curve.crossings())


@pytest.mark.parametrize(
    ("name", "options"),
    [
        *((name, {}) for name in CURVES),
        ("kinked", {"whole": True}),
        ("gentle", {"fill": 0.5}),
        ("gentle", {"games": 10**6, "precision": 0.5}),
    ],
)
def test_the_interval_of_a_crossing_covers_the_root(name, options):
    curves = [found(CURVES[name], seed, **options) for seed in range(200)]
    assert np.mean([holds(curve, ROOT) for curve in curves]) >= 0.91
    assert np.median(list(map(width_of, curves))) < options.get("precision", 2)


@pytest.mark.parametrize(("corner", "drop"), [(ROOT, 0), (ROOT, 0.02), (12.6, 0), (12, 0)])
def test_a_corner_where_the_purchase_changes_is_played_and_not_bridged(corner, drop):
    def shape(x):
        return 0.03 * (corner - x) if x <= corner else 0.09 * (corner - x) - drop

    def chance(x):
        return max(0.02, 0.5 + shape(x) - shape(ROOT))

    options = {"games": 48_000, "fill": 0.5, "bought": lambda x: x <= corner}
    curves = [found(chance, seed, **options) for seed in range(200)]
    assert np.mean([holds(curve, ROOT) for curve in curves]) >= 0.91


def test_each_of_two_crossings_is_found_with_its_direction():
    up, down = found(lambda x: 0.7 - 0.008 * (x - 12) ** 2, 1).crossings()
    assert (up.way, down.way) == (1, -1)
    assert (up.value, down.value) == pytest.approx((7, 17), abs=0.3)


def test_a_hump_that_the_scan_saw_is_not_forgotten_in_a_small_search():
    def hump(x):
        return float(np.interp(x, [4, 5.3, 5.6, 7.2, 8.8, 20], [0.43, 0.34, 0.59, 0.52, 0.48, 0]))

    crossings = [found(hump, seed, 3600, fill=0.5).crossings() for seed in range(100)]
    assert np.mean([bool(own) and own[-1].high >= 8 for own in crossings]) >= 0.8


def test_a_curve_that_stays_clear_has_no_crossing():
    assert found(lambda x: 0.6 + 0.01 * x, 1).crossings() == []


def test_a_flat_curve_has_no_clear_crossing_and_no_narrow_interval():
    curves = [found(lambda _: 0.5, seed) for seed in range(40)]
    assert np.mean([any(crossing.way for crossing in c.crossings()) for c in curves]) <= 0.05
    assert np.median(list(map(width_of, curves))) > 12


def test_a_step_lies_inside_its_interval():
    curves = [found(lambda x: 0.8 if x < ROOT else 0.2, seed, 80_000) for seed in range(40)]
    assert np.mean([holds(curve, ROOT) for curve in curves]) >= 0.85
    assert np.median(list(map(width_of, curves))) < 0.1
