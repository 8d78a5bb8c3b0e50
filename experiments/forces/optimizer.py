"""Looks for the best forces among the legal ones, with a surrogate model to say which to try.

The model is Gaussian process regression on each force's shares of VP. It predicts a force from
those that are like it, so that a few games of each suffice.
"""

import dataclasses
import itertools
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import linalg
from scipy.spatial.distance import cdist

from experiments.core.play.fitness import Fitness
from experiments.core.play.runner import Played
from experiments.core.play.session import Session, Trial
from experiments.forces.force_space import Force, ForceSpace
from simcore.core.case import Case
from simcore.core.engine import Player

Numbers = NDArray[np.float64]

_LENGTH_SCALES = (0.3, 0.6, 1.2, 2.4)  # how far apart two forces can be and still do alike
_NUGGETS = (0.001, 0.02)  # the share of the variance that whole units add to the smooth trend


def _matern(first: Numbers, second: Numbers, length_scale: float) -> Numbers:
    """Matérn's kernel of order 5/2."""
    distance = 5**0.5 * cdist(first, second) / length_scale
    return np.asarray((1 + distance + distance**2 / 3) * np.exp(-distance))


class _Fit(NamedTuple):
    log_likelihood: float
    length_scale: float
    nugget: float
    cholesky: Numbers
    weights: Numbers


class GaussianProcess:
    """A model of the `means` of the forces with these `shares`, which have these `variances`.

    The length scale and the nugget are the likeliest of a few.
    """

    def __init__(self, shares: Numbers, means: Numbers, variances: Numbers) -> None:
        self._shares = shares
        self._mean = float(means.mean())
        self._scale = max(float(means.std()), float(variances.mean()) ** 0.5)
        self._observed = (means - self._mean) / self._scale
        self._noise = variances / self._scale**2
        fits = (self._fit_with(*pair) for pair in itertools.product(_LENGTH_SCALES, _NUGGETS))
        self._fit = max(fits, key=lambda fit: fit.log_likelihood)

    def _fit_with(self, length_scale: float, nugget: float) -> _Fit:
        covariance = _matern(self._shares, self._shares, length_scale)
        cholesky = linalg.cholesky(covariance + np.diag(self._noise + nugget), lower=True)
        weights = linalg.cho_solve((cholesky, True), self._observed)
        log_likelihood = -0.5 * self._observed @ weights - np.log(np.diag(cholesky)).sum()
        return _Fit(log_likelihood, length_scale, nugget, cholesky, weights)

    def predict(self, shares: Numbers) -> tuple[Numbers, Numbers]:
        """The posterior mean and standard deviation of each force."""
        fit = self._fit
        covariance = _matern(shares, self._shares, fit.length_scale)
        covariance += fit.nugget * (cdist(shares, self._shares) == 0)
        solved = linalg.solve_triangular(fit.cholesky, covariance.T, lower=True)
        deviation = np.sqrt(np.maximum(0, 1 + fit.nugget - (solved**2).sum(axis=0)))
        return self._mean + self._scale * (covariance @ fit.weights), self._scale * deviation


_FOR_FIRST_SAMPLE = 0.35  # the most of the games, for the given force and those of one type
_FOR_HALVING = 0.3  # the most of the games, for choosing among the finalists
_MOST_TRIED = 300  # forces; setting one up takes as long as a hundred games
_FEWEST_TRIED = 24
_LEAST_GAMES = 120  # of each force, if that lets the fewest be tried
_BATCH = 12  # forces that are played between two fits of the model
_PARENTS = 8
_PROPOSALS = 300  # for a whole batch
_UCB_DEVIATIONS = 1.5  # added to a force's prediction, for its upper confidence bound
_FINALISTS = 12
# The weight of the victory level and the losses. Without them all forces that always lose tie.
_GRADE_TO_STEER, _GRADE_TO_RANK = 0.25, 0.01


@dataclasses.dataclass
class _Record:
    """The sums over all the games of one force."""

    games: int = 0
    score: float = 0.0
    grade: float = 0.0
    squares: float = 0.0  # of the fitness that steers the search
    used: set[str] = dataclasses.field(default_factory=set)  # kinds of equipment, in any game

    def fitness(self, weight: float) -> float:
        return (self.score + weight * self.grade) / self.games

    @property
    def variance(self) -> float:
        """The variance of the mean. One more game at the far end keeps it above 0."""
        spread = max(0.0, self.squares / self.games - self.fitness(_GRADE_TO_STEER) ** 2)
        return (spread + 1 / self.games) / self.games


class ForceOptimizer:
    """Bayesian optimization over a space of forces. Every game has a fresh seed."""

    def __init__(self, session: Session, space: ForceSpace, players: Sequence[Player]) -> None:
        self.session = session
        self.space = space
        self.players = players
        self.records: dict[Force, _Record] = {}
        self.spent = 0

    def _legal(self, forces: Iterable[Force], most: int) -> list[Force]:
        """The first `most` distinct forces that can take the field."""
        found: list[Force] = []
        for force in forces:
            if len(found) < most and force not in found and not self.space.fault(force):
                found.append(force)
        return found

    def _equipment(self, force: Force) -> dict[str, list[str]]:
        """The chosen kinds that do not fight, each with the events that show it in use."""
        case = self.space.case_of(force)
        builds = any(side.builds for side in case.sides if side.name == self.space.side)
        return {
            kind: [f"{self.space.side}.{event}" for event in purpose.events]
            for kind, count, least in zip(self.space.kinds, force, self.space.least, strict=True)
            if count > least and not case.units[kind].fights
            if (purpose := case.rule_set.purpose(case.units[kind], builds))
        }

    def _used(self, case: Case, force: Force, played: Played) -> set[str]:
        seen = {name for name, row in zip(case.columns, played.columns, strict=False) if row.any()}
        return {kind for kind, events in self._equipment(force).items() if seen & set(events)}

    def _without_waste(self, forces: list[Force]) -> list[Force]:
        """The forces that used all the equipment that they bought, if there are any.

        A few wasted VP cost less score than the dice hide, so play cannot find them out.
        """
        return [f for f in forces if self._equipment(f).keys() <= self.records[f].used] or forces

    def _play(self, forces: list[Force], games: int) -> None:
        cases = list(map(self.space.case_of, forces))
        trials = [Trial(case, self.players, games, self.session.fresh_seed()) for case in cases]
        for force, case, played in zip(forces, cases, self.session.play(trials), strict=True):
            fitness = Fitness(case, self.space.side)
            record = self.records.setdefault(force, _Record())
            score = fitness.score(played.columns.T)
            grade = fitness.grade(played.columns.T)
            record.games += games
            record.score += float(score.sum())
            record.grade += float(grade.sum())
            record.squares += float(np.square(score + _GRADE_TO_STEER * grade).sum())
            record.used |= self._used(case, force, played)
        self.spent += games * len(forces)

    def _model(self) -> tuple[GaussianProcess, list[Force]]:
        """The model of the forces tried, and those forces with the best prediction first."""
        forces = list(self.records)
        records = self.records.values()
        means = np.array([record.fitness(_GRADE_TO_STEER) for record in records])
        shares = self.space.shares(forces)
        model = GaussianProcess(shares, means, np.array([record.variance for record in records]))
        return model, [forces[k] for k in np.argsort(-model.predict(shares)[0], kind="stable")]

    def _proposal(self, ranked: list[Force]) -> Force:
        rng = self.session.rng
        space = self.space
        parent = ranked[int(rng.integers(min(_PARENTS, len(ranked))))]
        if rng.random() < 0.7:
            return space.swap(parent, rng)
        return space.blend([parent, ranked[int(len(ranked) * rng.random() ** 2)]], rng)

    def _next_batch(self, size: int) -> list[Force]:
        """The most promising forces, then the most promising new ones, then new ones at random.

        The random ones guard against a model that has gone wrong.
        """
        model, ranked = self._model()
        proposed = [self._proposal(ranked) for _ in range(_PROPOSALS * size // _BATCH)]
        forces = list(dict.fromkeys([*ranked[:_PARENTS], *proposed]))
        mean, deviation = model.predict(self.space.shares(forces))
        upper_bound = mean + _UCB_DEVIATIONS * deviation
        promising = [forces[k] for k in np.argsort(-upper_bound, kind="stable")]
        chosen = self._legal(promising, size // 3)
        for new, most in ((promising, size - size // 6), (proposed, size)):
            chosen = self._legal([*chosen, *(f for f in new if f not in self.records)], most)
        return self._legal([*chosen, *promising], size)

    def _successive_halving(
        self, finalists: list[Force], games: float, winners: int
    ) -> list[Force]:
        """The winners, after rounds of play that each drop the worse half."""
        rounds = max(1, math.ceil(math.log2(len(finalists) / winners)))
        for _ in range(rounds):
            self._play(finalists, max(1, int(games / rounds / len(finalists))))
            finalists = sorted(finalists, key=lambda f: -self.records[f].fitness(_GRADE_TO_RANK))
            finalists = finalists[: max(winners, math.ceil(len(finalists) / 2))]
        return finalists[:winners]

    def best(self, games: int, winners: int, hints: Sequence[Force] = ()) -> list[Force]:
        """The best forces found in about so many games, the best first; none if none is legal."""
        each = max(games // _MOST_TRIED, min(_LEAST_GAMES, games // _FEWEST_TRIED), 1)
        one_type = list(self.space.one_type().values())
        shuffled = [one_type[k] for k in self.session.rng.permutation(len(one_type))]
        room = max(2, int(_FOR_FIRST_SAMPLE * games / each))
        if not (first_sample := self._legal([self.space.given, *hints, *shuffled], room)):
            return []
        self._play(first_sample, each)
        while (size := min(_BATCH, int((1 - _FOR_HALVING) * games - self.spent) // each)) > 0:
            self._play(self._next_batch(size), each)
        count = max(winners, min(_FINALISTS, int(_FOR_HALVING * games / each / 2)))
        finalists = self._without_waste(self._model()[1])[:count]
        return self._successive_halving(finalists, games - self.spent, winners)
