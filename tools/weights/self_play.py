"""Self-play by evolution strategies: each weight moves the way in which perturbing it won more.

Every game tells a little about every weight of that side, which suits hundreds of weights and a
result that is mostly dice. Old opponents stop it from leaning on the habits of the latest.
"""

from collections.abc import Sequence
from concurrent import futures
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tools.weights.training_cases import Environment, TrainingCase, Vector

Mask = NDArray[np.bool_]

_GAMES_A_TRIAL = 4
_PROBE_GAMES = 12
_PROBE_FACTOR = 3.0
_LARGEST_STEP = 0.3  # all of these are in natural logarithms of the weights
_FEW_GAMES = 600  # a weight that had fewer in a round takes a shorter step
_WEIGHT_DECAY = 0.001  # draws each weight toward its start, so one without effect stays put
_OLD_OPPONENTS = 0.6  # the share of trials against the weights of an earlier round


@dataclass(frozen=True)
class Schedule:
    """The sizes and the seed of a fit."""

    games: int  # in each round
    rate: float  # the step for a slope of 1
    perturbation: float  # the spread of a trial about the weights of the round
    seed: int


def _live_weights(
    environment: Environment, side: int, weights: Vector, among: Sequence[int]
) -> list[int]:
    """The weights in `among` that change any of a few games, found by bisection."""
    baseline = environment.engine.play(0, 0, _PROBE_GAMES, [weights, weights])
    found = list[int]()

    def changes(indexes: Sequence[int]) -> bool:
        for game in range(_PROBE_GAMES):
            seats = [weights.copy(), weights.copy()]
            seats[side][list(indexes)] *= _PROBE_FACTOR ** (1 if game % 2 else -1)
            if (environment.engine.play(0, game, 1, seats) != baseline[game]).any():
                return True
        return False

    pending = [among]
    while pending:
        part = pending.pop()
        if not changes(part):
            continue
        if len(part) == 1:
            found += part
        elif len(part) > 1:
            pending += [part[: len(part) // 2], part[len(part) // 2 :]]
    return found


class SelfPlayFit:
    """A fit in progress. `history` holds each round's weights, as logarithms over `start`."""

    def __init__(
        self, cases: list[TrainingCase], start: Vector, free: Mask, plan: Schedule
    ) -> None:
        self.cases = cases
        self.start = start
        self.plan = plan
        self.rng = np.random.default_rng(plan.seed)
        self.history = [np.zeros(len(start))]
        self.masks = np.zeros((len(cases), 2, len(start)))
        self.scores = np.full(len(cases), 0.5)
        for k, case in enumerate(cases):
            for side in range(2):
                live = _live_weights(case.environment(), side, start, np.flatnonzero(free).tolist())
                self.masks[k, side, live] = 1

    def weights(self, last: int = 1) -> Vector:
        """The weights, averaged over the `last` rounds."""
        return np.asarray(self.start * np.exp(np.mean(self.history[-last:], axis=0)))

    def _trials(self, k: int, pairs: int, seed: int) -> tuple[Vector, Vector, float]:
        """One case's summed gradient, the games behind each weight, and the first side's score."""
        environment = self.cases[k].environment()
        rng = np.random.default_rng([seed, k])
        gradient = np.zeros(len(self.start))
        games = np.zeros(len(self.start))
        score = 0.0
        for pair in range(pairs):
            side = (pair + seed) % 2
            is_old = rng.random() < _OLD_OPPONENTS
            opponent = self.history[rng.integers(len(self.history)) if is_old else -1]
            seats = [self.start * np.exp(opponent)] * 2
            mask = self.masks[k, side]
            perturbation = self.plan.perturbation * mask * rng.standard_normal(len(mask))
            for sign in (1, -1):
                seats[side] = self.start * np.exp(self.history[-1] + sign * perturbation)
                rows = environment.engine.play(seed, pair * _GAMES_A_TRIAL, _GAMES_A_TRIAL, seats)
                gradient += (
                    sign
                    * environment.rewards(rows)[:, side].sum()
                    * perturbation
                    / self.plan.perturbation**2
                )
                games += _GAMES_A_TRIAL * mask
                score += environment.scores(rows).mean() / (2 * pairs)
        return gradient, games, score

    def play_round(self, pool: futures.Executor) -> None:
        """Play every case, take one step, and rebalance the cases."""
        whole = sum(g.spec.share for g in self.cases)
        seed = int(self.rng.integers(2**62))
        shares = [self.plan.games * g.spec.share / whole for g in self.cases]
        jobs = {
            k: pool.submit(self._trials, k, max(1, round(shares[k] / (2 * _GAMES_A_TRIAL))), seed)
            for k in np.argsort(shares)[::-1].tolist()
        }
        gradients, games, scores = zip(*(jobs[k].result() for k in sorted(jobs)), strict=True)
        step = self.plan.rate * np.sum(gradients, 0) / (np.sum(games, 0) + _FEW_GAMES)
        step = np.clip(step, -_LARGEST_STEP, _LARGEST_STEP)
        self.history.append((1 - _WEIGHT_DECAY * self.plan.rate) * self.history[-1] + step)
        self.scores += (np.array(scores) - self.scores) / 4
        for case, score in zip(self.cases, scores, strict=True):
            case.rebalance(score)
