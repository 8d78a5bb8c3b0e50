"""The starting network: the scenarios that it is trained on, its training, and its use."""

import numpy as np
import pytest

from experiments.core.play.practising import PracticeOptions, self_play
from experiments.core.play.session import Session, Trial
from policies.learner.practice import start
from policies.learner.starting_network import starting_network
from policies.tactical.player import TACTICAL
from tests.cases import case
from tools.starting_network import training
from tools.starting_network.cases import generated_case
from tools.starting_network.scenarios import HELD_OUT, TRAINING


def test_no_family_is_both_trained_on_and_held_out():
    assert not {*TRAINING} & {*HELD_OUT}


@pytest.mark.parametrize("family", dict.fromkeys(TRAINING + HELD_OUT), ids=lambda f: f.__name__)
def test_each_family_gives_a_case_that_either_side_can_win(family):
    (run,) = Session(1, 1, progress=False).runs(
        [Trial(generated_case(family, 0), [TACTICAL] * 2, 100)]
    )
    assert 0.1 < run.score["value"].iloc[0] < 0.9


def test_training_starts_from_nothing_and_gives_both_sides_one_network(monkeypatch):
    monkeypatch.setattr(training, "_CASES_AT_ONCE", 1)
    *_, progress = training.train(96)
    assert progress.games == 96
    assert np.array_equal(*progress.average)
    assert abs(np.corrcoef(progress.average[0], starting_network())[0, 1]) < 0.9


def test_the_board_games_practices_start_from_it_and_dirtsides_do_not():
    for name, is_used in (("skirmish", True), ("dirtside-assault", False)):
        first = start(self_play([case(name=name)], PracticeOptions()).plan, 3).current
        assert np.allclose(first, starting_network(), atol=1e-4) == is_used
