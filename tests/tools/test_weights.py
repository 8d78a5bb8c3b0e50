"""The fit that makes the shipped weights."""

from concurrent import futures

import numpy as np
import pytest

from policies.tactical.core.weights import FILE, load_weights
from tools.weights.best_response import respond_in_turn, step_toward
from tools.weights.self_play import Schedule, SelfPlayFit
from tools.weights.shipped_file import shipped_text
from tools.weights.training_cases import CaseSpec, TrainingCase, load_training_cases

SHIPPED = load_weights()
NAMES = list(SHIPPED)


def classic(armor):
    key = "sides.defender.budget.armor"
    return TrainingCase(CaseSpec(case="mark-iii-attack", share=1, key=key, start=armor))


def fit(case, changes, free, rounds, threads=1):
    start = np.array(list((SHIPPED | changes).values()))
    fitting = SelfPlayFit([case], start, np.isin(NAMES, free), Schedule(160, 20.0, 0.5, 0))
    with futures.ThreadPoolExecutor(threads) as pool:
        for _ in range(rounds):
            fitting.play_round(pool)
    return dict(zip(NAMES, fitting.weights(), strict=True))


def test_the_shipped_file_is_as_the_fit_writes_it():
    assert shipped_text(SHIPPED) == FILE.read_text()


def test_every_training_case_can_be_played():
    for case in load_training_cases():
        environment = case.environment()
        assert np.isfinite(environment.rewards(environment.engine.play(0, 0, 1))).all()


def test_a_spoiled_weight_moves_back_and_an_idle_one_stays():
    spoiled = {"versus.run.tread": SHIPPED["versus.run.tread"] / 6}
    fitted = fit(classic(13), spoiled, [*spoiled, "hold.tank.pull"], rounds=10)
    assert fitted["versus.run.tread"] > 1.2 * spoiled["versus.run.tread"]
    assert fitted["hold.tank.pull"] == SHIPPED["hold.tank.pull"]


def test_a_best_response_mends_a_spoiled_weight_and_leaves_the_rest():
    spoiled = SHIPPED | {"versus.run.tread": SHIPPED["versus.run.tread"] / 6}
    fitted = respond_in_turn(
        spoiled, classic(13), ["versus.run.tread"], games=8000, step=0.5, seed=0
    )
    assert fitted["versus.run.tread"] > 1.2 * spoiled["versus.run.tread"]
    assert fitted | {"versus.run.tread": 0} == pytest.approx(spoiled | {"versus.run.tread": 0})


def test_a_step_is_taken_in_logarithms():
    stepped = step_toward({"a": 1.0, "b": 0.0}, {"a": 16.0, "b": 3.0}, 0.25)
    assert stepped == {"a": 2.0, "b": 0.0}


def test_a_lopsided_case_is_evened():
    case = classic(6)
    fit(case, {}, [], rounds=2)
    assert case.value > 7


def test_a_win_is_worth_more_than_any_loss():
    environment = classic(12).environment()
    rows = environment.engine.play(0, 0, 60)
    won, rewards = environment.scores(rows) == 1, environment.rewards(rows)
    assert np.median(rewards[won, 0]) > rewards[~won, 0].max()
    assert np.median(rewards[~won, 1]) > rewards[won, 1].max()
