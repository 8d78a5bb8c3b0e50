"""The luck of the dice: its mean is zero, and taking it out narrows an honest interval."""

import numpy as np
import pytest

import experiments as ex
from experiments.core.statistics import intervals, luck
from simcore.constants.codes import Harm
from simcore.scenario.expressions.columns import is_luck
from tests.cases import ARSENALS, BRAWL, DUEL, MELEE, engine


def luck_in(played, rows):
    return rows[:, np.flatnonzero([is_luck(name) for name in played.case.columns])]


def test_every_kind_of_luck_is_counted_and_has_a_mean_of_zero():
    counted = set()
    for name in ("forlorn-hope", "mark-v-attack", "convoy", MELEE, *ARSENALS):
        played = engine(name, "tactical,thrift=1000,disarming=10")
        own = luck_in(played, played.play(0, 0, 300))
        error = own.std(axis=0) / np.sqrt(len(own))
        is_common = np.count_nonzero(own, axis=0) >= 30
        assert (np.abs(own.mean(axis=0)) <= 4 * error)[is_common].all(), name
        names = np.array([column for column in played.case.columns if is_luck(column)])
        counted |= {column.rpartition(".")[2] for column in names[is_common]}
    assert counted == {harm.name.lower() for harm in Harm}


@pytest.mark.parametrize(("variant", "truth"), [("", 3 / 4), (":one-shot", 13 / 18)])
def test_in_a_duel_luck_explains_all_and_leaves_the_exact_chance(variant, truth):
    value, low, high = ex.run(DUEL + variant, games=1000).score.loc["left"]
    assert value == pytest.approx(truth, abs=0.001)
    assert low < truth < high < low + 0.01


def test_in_a_battle_it_holds_the_mean_of_many_games_with_under_two_thirds_of_the_variance():
    played = engine(BRAWL, "tactical")
    levels = played.case.scenario.victory
    first = played.case.sides[0].name
    worth = np.array([{first: 1, None: 0.5}.get(level.winner, 0) for level in levels], float)
    plain, found = [], []
    for seed in range(150):
        rows = played.play(seed, 0, 450)
        variables = luck.variables_of(rows[:, -1], len(levels), luck_in(played, rows))
        moments = luck.Moments.of_products(variables.T @ variables, len(levels))
        found.append(moments.score(moments.without_luck(worth), len(levels), intervals.Z))
        plain.append(worth[rows[:, -1]].mean())
    assert np.mean([score.low <= np.mean(plain) <= score.high for score in found]) >= 0.91
    assert np.var([score.value for score in found]) < 2 / 3 * np.var(plain)


def test_a_run_allows_for_luck_alike_for_all_sides_and_after_loading(tmp_path):
    run = ex.run("forlorn-hope:assorted", games=600, out=tmp_path / "out")
    wins = run.levels.groupby("winner")["share"].sum()["attacker"] + run.draws / 2
    value, low, high = run.score.loc["attacker"]
    assert 0 < abs(value - wins) < 0.05
    assert high - low < 0.85 * 2 * intervals.Z * np.sqrt(wins * (1 - wins) / 600)
    assert run.score["value"].sum() == pytest.approx(1)
    assert run._scores("attacker").mean() == pytest.approx(value)
    assert "allow for good and bad dice" in str(run)
    assert ex.load(tmp_path / "out").score.equals(run.score)


def test_a_difference_is_that_of_the_two_scores():
    pair = ex.compare("forlorn-hope", "forlorn-hope:reload-packs", games=600)
    before, after = (run.score.loc["attacker", "value"] for run in pair.cases)
    assert pair.differences.iloc[0]["value"] == pytest.approx(after - before)


def test_with_few_upsets_a_score_is_the_plain_share():
    run = ex.run(DUEL, games=600)
    assert run.score.loc["left", "value"] == run.levels["share"].iloc[0]
    assert "allow for" not in str(run)


def test_luck_that_explains_every_game_still_leaves_an_interval():
    won = np.arange(1000) % 2
    variables = luck.variables_of(won, 2, 2 * won[:, None] - 1)
    moments = luck.Moments.of_products(variables.T @ variables, 2)
    score = moments.score(moments.without_luck(np.array([0.0, 1.0])), 2, intervals.Z)
    assert score.value == pytest.approx(0.5)
    assert 0.003 < score.width < 0.005
