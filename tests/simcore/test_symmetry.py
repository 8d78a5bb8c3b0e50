"""An edit that makes no difference to a game makes none to its result."""

import functools

import numpy as np
import pytest
from scipy import stats

from tests.cases import SCALE
from tests.generated import (
    dirtside_battle,
    even_battle,
    free_for_all,
    mirrored_east_west,
    mirrored_north_south,
    with_keys_shuffled,
    with_sides_reversed,
)

SEEDS, GAMES = range(9), round(2000 * SCALE)
BY_CHANCE = 0.001  # how seldom the dice alone would fail a test


@pytest.mark.parametrize("make", [even_battle, dirtside_battle])
@pytest.mark.parametrize("seed", range(12))
def test_the_order_of_keys_changes_no_row(make, seed):
    made = make(seed)
    shuffled = with_keys_shuffled(made, seed)
    assert str(shuffled.tables) != str(made.tables)
    one, other = made.engine(), shuffled.engine()
    assert list(one.case.columns) == list(other.case.columns)
    assert (one.play(0, 0, 20) == other.play(0, 0, 20)).all()


@functools.cache
def as_made(make, seed):
    return make(seed).scores("west", GAMES)


def assert_same_scores(make, edit, seeds=SEEDS):
    """By a chi-squared test on all the scenarios together."""
    errors = []
    for seed in seeds:
        before, after = as_made(make, seed), edit(make(seed)).scores("west", GAMES, seed=1)
        errors.append(
            (after.mean() - before.mean()) / np.sqrt((after.var() + before.var()) / GAMES)
        )
    assert stats.chi2.sf(np.square(errors).sum(), len(errors)) > BY_CHANCE, np.round(errors, 1)


@pytest.mark.parametrize("make", [even_battle, dirtside_battle])
@pytest.mark.parametrize("edit", [mirrored_east_west, mirrored_north_south, with_sides_reversed])
def test_a_mirror_or_another_order_of_sides_changes_no_score(make, edit):
    assert_same_scores(make, edit)


@pytest.mark.parametrize(
    "keys",
    [
        {"end": "turns > 300"},
        {"end": "turns > 5000"},
        {"end": "lost_vp(west) > 9999"},
        {"rules": {"turn_limit": 200, "stall_turns": 30}},
    ],
    ids=str,
)
def test_an_end_or_a_limit_that_comes_too_late_changes_hardly_a_game(keys):
    """Only the few that stall can differ."""
    for seed in SEEDS:
        after = even_battle(seed).with_keys(**keys).scores("west", 300)
        assert (after != as_made(even_battle, seed)[:300]).mean() < 0.02, seed


@pytest.mark.parametrize("count", [2, 3, 4])
def test_like_sides_win_alike(count):
    wins = np.zeros(count + 1)
    for seed in range(3):
        engine = free_for_all(seed, count).engine()
        for first in range(0, GAMES, 500):
            wins += np.bincount(engine.play(seed, first, 500)[:, -1], minlength=count + 1)
    assert wins[:count].sum() > GAMES
    assert stats.chisquare(wins[:count]).pvalue > BY_CHANCE, wins
