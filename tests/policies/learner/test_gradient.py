"""The gradients against finite differences, and luck against its mean of zero."""

import numpy as np
import pytest

from policies.learner.choosing import find_chances, record_choice
from policies.learner.gradient import Lesson, add_game_gradient
from policies.learner.network import (
    ACTOR_PARAMETERS,
    PARAMETERS,
    WIDTH,
    Head,
    Network,
    Outcome,
    Role,
    position_layer,
    predict,
    rectify,
)
from policies.learner.workspace import Workspace
from simcore.constants.codes import HARMS, Harm
from simcore.core.engine import ResultBuffer
from simcore.jit import address_of, allocate, array, raw
from simcore.jit.addresses import copy
from simcore.ogre.rules.turn import play_games
from simcore.ogre.state.sim_state import AgentState
from tests.cases import engine
from tests.data.wild_learner import wild_networks

CANDIDATES, CHOSEN, RESULT = 11, 4, 0.9


class Decision:
    """One made-up choice, which is the whole of a game."""

    def __init__(self):
        rng = np.random.default_rng(1)
        self.network, self.workspace = allocate(Network), allocate(Workspace)
        self.parameters = raw(self.network).view(np.float32)
        self.parameters[:] = wild_networks([0.02])[0]
        self.mind = allocate(AgentState)
        self.mind.workspace = address_of(self.workspace)
        self.mind.prior_weight = 1.0
        self.mind.networks = address_of(self.network)
        self.workspace.trace.is_kept = True
        candidates = self.workspace.candidates
        candidates.count, self.workspace.role = CANDIDATES, Role.GUN
        rows = [*self.workspace.position, self.workspace.subject, candidates.prior]
        for row in [*rows, *candidates.features]:
            array(row)[:WIDTH] = rng.normal(0, 0.5, WIDTH) * (rng.random(WIDTH) < 0.7)
        self.prior = np.exp(array(candidates.prior)[:CANDIDATES])

    def chances(self):
        workspace = self.workspace
        weights = self.network.actor.from_position
        position_layer(workspace.position, weights, workspace.from_position)
        self.whole = find_chances(self.mind, Head.MOVE)
        return np.array(array(workspace.candidates.chances)[:CANDIDATES]) / self.whole

    def value(self):
        critic, position = self.network.critic, self.workspace.position
        hidden = allocate(Lesson).hidden
        position_layer(position, critic.from_position, hidden)
        rectify(hidden)
        return predict(critic, position, hidden, Outcome.SCORE)

    def gradient(self, chosen, reward_weight, penalty):
        self.chances()
        trace, lesson = self.workspace.trace, allocate(Lesson)
        trace.step_count, trace.choice_count = 1, 0
        copy(self.workspace.position, trace.steps[0].position)
        record_choice(self.mind, Head.MOVE, chosen, self.whole, self.chances()[chosen])
        lesson.outcome_weights[Outcome.SCORE] = reward_weight
        lesson.penalties[Head.MOVE] = penalty
        result = lesson.results[0][0]
        critic, position = self.network.critic, self.workspace.position
        position_layer(position, critic.from_position, lesson.hidden)
        rectify(lesson.hidden)
        array(result)[:] = RESULT, predict(critic, position, lesson.hidden, Outcome.LEVEL)
        add_game_gradient(self.network, trace, result, lesson, lesson.gradients[0])
        return np.array(raw(lesson.gradients[0]).view(np.float32), float)

    def check(self, gradient, objective, first, end):
        """Along random directions, so that every parameter from `first` to `end` takes part."""
        start, rng = self.parameters.copy(), np.random.default_rng(2)
        predicted, measured = [], []
        for _ in range(8):
            direction = np.zeros(PARAMETERS)
            direction[first:end] = rng.normal(0, 5e-4, end - first)
            ends = []
            for sign in (1, -1):
                self.parameters[:] = start + sign * direction
                ends.append(objective())
            predicted.append(gradient @ direction)
            measured.append((ends[0] - ends[1]) / 2)
        error = np.linalg.norm(np.subtract(predicted, measured))
        assert error < 0.01 * np.linalg.norm(measured)  # The network has 32-bit numbers.


def test_the_actors_gradient_is_that_of_the_log_chance_times_the_advantage():
    decision = Decision()
    advantage, gradient = RESULT - decision.value(), decision.gradient(CHOSEN, 1, 0)
    decision.check(
        gradient, lambda: advantage * np.log(decision.chances()[CHOSEN]), 0, ACTOR_PARAMETERS
    )


def test_the_penaltys_mean_gradient_is_that_of_the_divergence_from_the_prior():
    decision = Decision()
    gradient = sum(p * decision.gradient(k, 0, 1) for k, p in enumerate(decision.chances()))

    def closeness():
        chances = decision.chances()
        return -chances @ np.log(chances * decision.prior.sum() / decision.prior)

    decision.check(gradient, closeness, 0, ACTOR_PARAMETERS)


def test_the_critics_gradient_is_that_of_the_log_likelihood():
    decision = Decision()

    def likelihood():
        return RESULT * np.log(decision.value()) + (1 - RESULT) * np.log(1 - decision.value())

    decision.check(decision.gradient(CHOSEN, 1, 0), likelihood, ACTOR_PARAMETERS, PARAMETERS)


def test_a_player_is_told_of_luck_only_in_practice_and_then_as_the_referee_counts_it():
    played = engine("forlorn-hope", "tactical")
    frame, rows = played.new_frame(), allocate(ResultBuffer)
    play_games(played.setup, frame, rows, 0, 0, 1)
    assert not any(frame.minds[0].luck)
    frame.tells_luck = True
    play_games(played.setup, frame, rows, 0, 0, 1)
    spared = [frame.luck[side][Harm.SQUADS] for side in range(2)]
    told = [frame.minds[0].luck[first + Harm.SQUADS] for first in (0, HARMS)]
    assert any(spared)
    assert told == pytest.approx([-sixths / 12 for sixths in spared])
