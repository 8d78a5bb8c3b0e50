"""The statistics, over many repeats of a duel whose exact chance is known."""

import functools

import numpy as np
import pandas as pd
import pytest

import experiments as ex
from experiments.core.arguments.precision import play_to, size_of
from experiments.core.statistics import intervals
from tests.cases import DUEL, engine

REPEATS, GAMES = 2000, 200
TRUTH = {"": 3 / 4, ":one-shot": 13 / 18}

duel = functools.cache(lambda variant: engine(DUEL + variant, "tactical"))


@functools.cache
def scores(variant, seed, games=GAMES, first=0):
    """What `run` would play. A whole command for each repeat would take minutes."""
    return np.array([1, 0.5, 0])[duel(variant).play(seed, first, games)[:, -1]]


def to_precision(variant, seed, precision):
    held = [np.empty(0)]

    def width_after(total):
        held[0] = np.append(held[0], scores(variant, seed, total - len(held[0]), len(held[0])))
        return intervals.score(held[0]).width

    play_to(size_of(None, precision, GAMES), width_after)
    return held[0]


def covers(estimate, truth):
    return estimate.low <= truth <= estimate.high


def test_the_repeats_are_those_of_the_commands():
    pair = ex.compare(DUEL, f"{DUEL}:crowd", games=GAMES, seed=7)
    assert tuple(pair.cases[0].score.loc["left"]) == intervals.score(scores("", 7))
    change = intervals.paired(scores("", 7), scores(":crowd", 7))
    assert tuple(pair.differences.iloc[0])[:3] == change
    precise = ex.run(DUEL, precision=0.11, seed=7)
    assert tuple(precise.score.loc["left"]) == intervals.score(to_precision("", 7, 0.11))


@pytest.mark.parametrize("variant", TRUTH)
def test_intervals_cover_the_exact_chance(variant):
    games = [scores(variant, seed) for seed in range(REPEATS)]
    of_score = np.mean([covers(intervals.score(own), TRUTH[variant]) for own in games])
    wins = 2 / 3 if variant else 3 / 4
    of_level = np.mean([covers(intervals.share((own == 1).sum(), GAMES), wins) for own in games])
    print(f"score {of_score:.2%}, level {of_level:.2%}")
    assert 0.93 <= of_score <= 0.97
    assert 0.93 <= of_level <= 0.97


def test_playing_to_a_precision_keeps_the_coverage():
    found = [intervals.score(to_precision("", seed, 0.11)) for seed in range(REPEATS)]
    coverage = np.mean([covers(estimate, TRUTH[""]) for estimate in found])
    print(f"{coverage:.2%}")
    assert all(estimate.width <= 0.11 for estimate in found)
    assert np.median([estimate.width for estimate in found]) > 0.105
    assert coverage >= 0.93


def test_equal_cases_with_other_dice_differ_one_time_in_twenty():
    pairs = [(scores("", seed), scores(":crowd", seed)) for seed in range(REPEATS)]
    alarms = np.mean([intervals.paired(*pair).excludes_zero for pair in pairs])
    print(f"{alarms:.2%}")
    assert np.mean([(first != second).mean() for first, second in pairs]) > 0.25
    assert 0.03 <= alarms <= 0.07


def test_a_planted_effect_of_three_points_is_found_even_with_other_dice():
    result = ex.compare(f"{DUEL}:crowd", f"{DUEL}:one-shot")
    change = intervals.Estimate(*result.differences.iloc[0, :3])
    print(change)
    assert covers(change, TRUTH[":one-shot"] - TRUTH[""])
    assert "costs the left" in result.verdict


def test_ten_equal_cases_raise_a_false_alarm_no_more_often_than_two():
    run, naive, corrected = ex.run(DUEL, games=1), [], []
    for repeat in range(150):
        played = [scores("", 11 * repeat + number) for number in range(11)]
        naive.append(any(intervals.paired(played[0], own).excludes_zero for own in played[1:]))
        runs = [relabelled(run, str(number), own) for number, own in enumerate(played)]
        changes = ex.Comparison(runs).differences
        corrected.append(((changes["low"] > 0) | (changes["high"] < 0)).any())
    print(f"naive {np.mean(naive):.1%}, corrected {np.mean(corrected):.1%}")
    assert np.mean(naive) > 0.2
    assert np.mean(corrected) <= 0.07


def relabelled(run, label, scores):
    levels = pd.Categorical.from_codes((2 - 2 * scores).astype(int), run.levels.index)
    return ex.Run(
        run.record.model_copy(update={"label": label}),
        0,
        pd.DataFrame({"level": levels, "ending": "finished", "turns": 1}),
    )


def test_precision_holds_for_differences_and_ignores_the_threads():
    one, three = (ex.compare(DUEL, f"{DUEL}:crowd", precision=0.01, threads=n) for n in (1, 3))
    assert one.games.equals(three.games)
    assert 0.0093 < (one.differences["high"] - one.differences["low"]).max() <= 0.01
    assert one.games.equals(ex.compare(DUEL, f"{DUEL}:crowd", games=len(one.cases[0].games)).games)


def test_games_caps_a_precision_and_a_note_says_so(tmp_path):
    run = ex.run(DUEL, precision=0.01, games=500, out=tmp_path)
    assert len(ex.load(tmp_path).games) == 500
    assert any("short of --precision 0.01" in note for note in run.notes)
    assert ex.run(DUEL, precision=0.01, games=500, out=tmp_path).games.equals(run.games)


@pytest.mark.parametrize("precision", [0, -0.1, 1, float("nan"), "0.1", True])
def test_a_precision_is_a_width(precision):
    with pytest.raises(ex.InputError, match="--precision"):
        ex.run(DUEL, precision=precision)
