"""The optimiser and the equilibrium, against known truth."""

import numpy as np
import pytest

from experiments.core.play.executors import Threads
from experiments.core.play.fitness import Fitness
from experiments.core.statistics import intervals
from experiments.tournaments import equilibrium
from experiments.tuning.evaluator import Evaluator, WeightSpace, screen, tunable
from experiments.tuning.search import search
from simcore.core.engine import Player
from tests.cases import case

HOPE, EXECUTOR = case(), Threads(1)
DAMAGE = list(HOPE.columns).index("depot.damage")
LOSS, WIN = 0, len(HOPE.scenario.victory) - 1  # for the defender


class Planted:
    """An engine in which `rule(weights, games, luck)` gives the defender's margin."""

    case, most_games = HOPE, 1000
    players = [Player("planted", {})] * 2

    def __init__(self, rule):
        self.rule, self.games = rule, 0
        self.luck = np.random.default_rng(5).logistic(size=200_000)

    def play(self, seed, first, games, weights):
        self.games += games
        margins = self.rule(weights[1], np.arange(first, first + games), self.luck)
        rows = np.zeros((games, len(HOPE.columns) + 1), np.int32)
        rows[:, DAMAGE], rows[:, -1] = 30 - margins.clip(-30, 30), np.where(margins > 0, WIN, LOSS)
        return rows


def stage(rule, weights):
    player = Player("planted", {}, {f"w{k}": value for k, value in enumerate(weights)})
    engine, space = Planted(rule), WeightSpace(player, list(player.weights))
    return engine, space, Evaluator(EXECUTOR, EXECUTOR.seat_at(engine), "defender", space, 0, int)


def test_it_regains_what_spoiling_lost_and_leaves_idle_weights_alone():
    rng = np.random.default_rng(1)
    touchy = np.r_[0.08 * np.exp(rng.normal(size=30)), np.zeros(170)]
    spoiled = np.exp(rng.normal(size=200))

    def margin(weights):
        return -touchy @ np.log(weights) ** 2

    def rule(weights, games, luck):
        # As in a real game, the least change sends the dice another way.
        return margin(weights) + luck[(games + hash(weights[:30].tobytes())) % len(luck)]

    engine, space, evaluator = stage(rule, spoiled)
    found = search(evaluator, 200, 60_000, rng)
    before, after = (1 / (1 + np.exp(-margin(w))) for w in (spoiled, space.weights(found.point)))
    assert before < 0.15
    assert (after - before) / (0.5 - before) > 0.8
    assert 55_000 < engine.games == found.games <= 60_000
    assert np.array_equal(found.live, touchy > 0)
    assert np.array_equal(space.weights(found.point)[30:], spoiled[30:])


def test_a_side_that_never_wins_climbs_by_the_damage_and_finds_a_weight_that_wakes_late():
    def rule(weights, games, luck):
        first, second = np.log(weights[:2])
        late = 3 * min(second, 2) * (first > 4)
        return np.full(len(games), 4 * min(first, 5) + late - 23.0)

    _, space, evaluator = stage(rule, [1, 1, 1])
    found = search(evaluator, 3, 5_000, np.random.default_rng(0))
    assert found.history[0].score == 0
    assert rule(space.weights(found.point), [0], None) > 0
    assert list(found.live) == [True, True, False]


def test_screening_finds_a_rare_weight_one_at_zero_and_one_past_a_threshold():
    def rule(weights, games, luck):
        rare = (games % 25 == 7) * np.log(weights[3])
        return 4 * (rare + (weights[100] > 0.2) + (weights[399] > 8))

    engine, _, evaluator = stage(rule, [1] * 100 + [0] + [1] * 299)
    live = screen(
        evaluator, np.zeros(400), np.zeros(400, bool), 200, 5_000, np.random.default_rng(0)
    )
    assert list(np.flatnonzero(live)) == [3, 100, 399]
    assert engine.games < 450


def test_weights_stay_within_what_a_file_can_hold():
    player = Player("mine", {}, {"big": 900, "none": 0, "minus": -1, "huge": 1e6, "third": 1 / 3})
    assert tunable(player) == ["big", "none", "third"]
    assert tunable(player, ["b*", "*ne"]) == ["big", "none"]
    space = WeightSpace(player, tunable(player))
    assert space.player(np.zeros(3)).weights == player.weights
    assert space.player(np.array([1.0, -1, 0])).weights == player.weights | {"big": 1000}


def test_the_grade_counts_levels_losses_and_damage_from_the_side_s_own_view():
    def grades(column, count):
        rows = np.zeros((2, len(HOPE.columns) + 1), np.int32)
        rows[1, [*HOPE.columns, "level"].index(column)] = count
        return [np.diff(Fitness(HOPE, side).grade(rows))[0] for side in ("attacker", "defender")]

    assert grades("depot.damage", 30) == pytest.approx([0.5, -0.5])
    assert grades("level", 1) == pytest.approx([-0.25, 0.25])
    own, enemy = grades("attacker.lost.heavy-weapons", 1)
    assert -enemy < own < 0


def test_each_group_has_new_games_and_shares_them():
    _, space, _ = stage(None, [1.0])
    engine = Planted(lambda weights, games, luck: 20 * luck[games])
    with Threads(3) as executor:
        evaluator = Evaluator(executor, executor.seat_at(engine), "defender", space, 0, int)
        grades = np.concatenate([evaluator.evaluate(np.zeros((2, 5, 1)), 8)[1] for _ in range(2)])
    assert (grades == grades[:, :1]).all()
    assert len(set(grades[:, 0])) == 4


def test_a_mixed_equilibrium_leaves_out_a_dominated_player():
    grid = np.array([[0.8, 0.2], [0.4, 0.6], [0.3, 0.1]])
    value, rows, columns = equilibrium.solve(grid, grid, grid)
    assert value == pytest.approx((0.5, 0.5, 0.5))
    assert rows == pytest.approx([0.25, 0.75, 0])
    assert columns == pytest.approx([0.5, 0.5])


@pytest.mark.parametrize("truth", [np.full((8, 1), 0.5), np.array([[0.8, 0.2], [0.4, 0.6]])])
def test_the_interval_of_the_value_covers_it_even_where_players_tie(truth):
    rng, hits, widths = np.random.default_rng(0), [], []
    for _ in range(60):
        games = (rng.random((truth.size, 400)) < truth.reshape(-1, 1)).astype(float)
        grids = np.array(list(map(intervals.score, games))).T.reshape(3, *truth.shape)
        _, low, high = equilibrium.solve(*grids).value
        hits.append(low <= 0.5 <= high)
        widths.append(high - low)
    assert np.mean(hits) >= 0.93
    assert max(widths) < 0.13
