"""CMA-ES on a score that is mostly noise.

A generation is many candidates with a few games each, so its step draws on all of its games.
Candidates come in mirrored pairs, and are judged within groups that share their dice. Noise would
shrink CMA-ES's own step size to nothing, so the stages set it. The answer is the mean of the last
centres.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from experiments.core.arguments.cases import MAX_SEED
from experiments.core.play.session import Session
from experiments.tuning.evaluator import MAX_LOG_FACTOR, Evaluator, Point, WeightSpace, screen
from simcore.core.case import Case
from simcore.core.engine import Player
from simcore.messages.errors import IllegalOrderError

if TYPE_CHECKING:
    from cmaes import CMA

LEAST_GAMES = 500


class _Stage(NamedTuple):
    step: float  # the candidates' spread, in the logarithm of a weight
    grading: float  # what the graded term counts for, beside the score


_STAGES = [_Stage(0.7, 0.5), _Stage(0.6, 0.3), _Stage(0.5, 0.2), _Stage(0.4, 0.1), _Stage(0.3, 0.1)]
_GROUP_SIZE = 16  # candidates that play the same games
_GAMES_EACH = 4
_POPULATION = 0.8  # times the root of the budget
_MOST_CELLS = 30_000_000  # cmaes holds a covariance matrix for each candidate
_SCALE_RATE = 0.4
_SCALE_LIMITS = (0.1, 1.5)
_AVERAGED = 0.3  # of the generations
_SCREENING = 0.6  # the most of a stage's games
_GAMES_FOR_A_TRIAL = 500
_TRIALS = (8, 300)


class Generation(NamedTuple):
    """One point in the history of a search."""

    games: int  # played so far
    score: float  # the candidates' mean


@dataclass(frozen=True)
class SearchOutcome:
    """The best point that a search found, and how it got there."""

    point: Point
    live: NDArray[np.bool_]  # the weights that changed some game
    history: list[Generation]
    games: int


class _Optimizer:
    """The state of a search: its centre, which weights are live, and each one's step scale."""

    def __init__(self, evaluator: Evaluator, size: int, rng: np.random.Generator) -> None:
        self.evaluator = evaluator
        self.rng = rng
        self.centre = np.zeros(size)
        self.scales = np.ones(size)
        self.live = np.zeros(size, bool)
        self.centres: list[Point] = []
        self.history: list[Generation] = []

    def _moved(self, steps: Point) -> Point:
        points = np.tile(self.centre, (*steps.shape[:-1], 1))
        points[..., self.live] += steps
        return points

    def _fitnesses(self, steps: Point, stage: _Stage) -> NDArray[np.float64]:
        """How much better each candidate did than the mean of its group."""
        groups = self._moved(steps).reshape(-1, _GROUP_SIZE, len(self.centre))
        scores, grades = self.evaluator.evaluate(groups, _GAMES_EACH)
        self.history.append(Generation(self.evaluator.played, float(scores.mean())))
        fitnesses = scores + stage.grading * grades
        return np.ravel(fitnesses - fitnesses.mean(1, keepdims=True))

    def _adapt_scales(self, offsets: Point, fitnesses: NDArray[np.float64]) -> None:
        """Shrink the steps of a sensitive weight, sooner than the covariance matrix would."""
        if fitnesses.std() > 0:
            slopes = fitnesses @ (offsets / offsets.std(0)) ** 2 / len(fitnesses) / fitnesses.std()
            scales = self.scales[self.live] * np.exp(_SCALE_RATE * slopes)
            self.scales[self.live] = scales.clip(*_SCALE_LIMITS)

    def _generation(self, strategy: "CMA", stage: _Stage) -> None:
        mean = strategy.mean.copy()
        drawn = [strategy.ask() - mean for _ in range(strategy.population_size // 2)]
        offsets = np.array([sign * offset for offset in drawn for sign in (1, -1)])
        scale = self.scales[self.live] * stage.step / offsets.std()
        fitnesses = self._fitnesses(scale * offsets, stage)
        strategy.tell(list(zip(mean + offsets, -fitnesses, strict=True)))
        self.centre = self._moved(scale * (strategy.mean - mean)).clip(
            -MAX_LOG_FACTOR, MAX_LOG_FACTOR
        )
        self.centres.append(self.centre)
        self._adapt_scales(offsets, fitnesses)

    def run_stage(self, stage: _Stage, population: float, until: int) -> None:
        """Run generations over the live weights, until `until` games have been played in all."""
        from cmaes import CMA

        size = int(self.live.sum())
        count = _GROUP_SIZE * max(1, round(min(population, _MOST_CELLS / size**2) / _GROUP_SIZE))
        seed = int(self.rng.integers(2**32))
        strategy = CMA(np.zeros(size), 1.0, seed=seed, population_size=count)
        while self.evaluator.played + count * _GAMES_EACH <= until:
            self._generation(strategy, stage)


def search(evaluator: Evaluator, size: int, games: int, rng: np.random.Generator) -> SearchOutcome:
    """The best point that at most `games` games can find, starting from the origin."""
    optimizer = _Optimizer(evaluator, size, rng)
    trials = int(np.clip(games / _GAMES_FOR_A_TRIAL, *_TRIALS))
    for number, stage in enumerate(_STAGES, 1):
        until = games * number // len(_STAGES)
        allowance = int(_SCREENING * (until - evaluator.played))
        optimizer.live = screen(evaluator, optimizer.centre, optimizer.live, trials, allowance, rng)
        if optimizer.live.any():
            optimizer.run_stage(stage, _POPULATION * math.sqrt(games), until)
    last = optimizer.centres[-math.ceil(_AVERAGED * len(optimizer.centres)) :] or [optimizer.centre]
    return SearchOutcome(np.mean(last, 0), optimizer.live, optimizer.history, evaluator.played)


def fit_weights(
    session: Session,
    case: Case,
    players: Sequence[Player],
    side: str,
    space: WeightSpace,
    games: int,
) -> SearchOutcome:
    """Search for one side's best weights, in games whose seed no run of the session has."""
    rng = np.random.default_rng([session.seed, list(case.scenario.sides).index(side), 1])
    try:
        with session.working(f"Tuning {side}", games) as (executor, advance):
            matchup = executor.seat(case, players)
            seed = int(rng.integers(MAX_SEED))
            evaluator = Evaluator(executor, matchup, side, space, seed, advance)
            return search(evaluator, len(space.names), games, rng)
    except IllegalOrderError as error:
        aside = f"The {side} had weights that the search was trying, so a replay may differ."
        raise IllegalOrderError(f"{error}\n{aside}") from None
