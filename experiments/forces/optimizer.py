"""Looks for the best forces among the legal ones, with a surrogate model to say which to try.

The model is Gaussian process regression on each force's shares of VP. It predicts a force from
those that are like it, so that a few games of each suffice.
"""

import dataclasses
import itertools
import math
from collections.abc import Iterable, Sequence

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

_REACHES = (0.3, 0.6, 1.2, 2.4)  # how far apart two forces can be and still do alike
_QUIRKS = (0.001, 0.02)  # of the variance: what whole units add to the smooth trend


def _likeness(first: Numbers, second: Numbers, reach: float) -> Numbers:
    """Matérn's kernel of order 5/2."""
    apart = 5**0.5 * cdist(first, second) / reach
    return np.asarray((1 + apart + apart**2 / 3) * np.exp(-apart))


class GaussianProcess:
    """Fitted to the `means` of the forces with these `shares`, which have these `variances`."""

    def __init__(self, shares: Numbers, means: Numbers, variances: Numbers) -> None:
        self._shares, self._level = shares, float(means.mean())
        self._spread = max(float(means.std()), float(variances.mean()) ** 0.5)
        self._seen, self._noise = (means - self._level) / self._spread, variances / self._spread**2
        fits = (self._fit(*choice) for choice in itertools.product(_REACHES, _QUIRKS))
        _, self._reach, self._quirk, self._factor, self._weights = max(fits, key=lambda f: f[0])

    def _fit(self, reach: float, quirk: float) -> tuple[float, float, float, Numbers, Numbers]:
        """The first of its results is the log of the likelihood."""
        covariance = _likeness(self._shares, self._shares, reach) + np.diag(self._noise + quirk)
        factor = linalg.cholesky(covariance, lower=True)
        weights = linalg.cho_solve((factor, True), self._seen)
        likelihood = -0.5 * self._seen @ weights - np.log(np.diag(factor)).sum()
        return likelihood, reach, quirk, factor, weights

    def guess(self, shares: Numbers) -> tuple[Numbers, Numbers]:
        """For each force: the mean to expect, and its standard deviation."""
        likeness = _likeness(shares, self._shares, self._reach)
        likeness += self._quirk * (cdist(shares, self._shares) == 0)
        known = (linalg.solve_triangular(self._factor, likeness.T, lower=True) ** 2).sum(axis=0)
        doubt = np.sqrt(np.maximum(0, 1 + self._quirk - known))
        return self._level + self._spread * (likeness @ self._weights), self._spread * doubt


_SURVEY, _RACE = 0.35, 0.3  # the most of the games for each
_MOST_TRIED = 300  # forces; setting one up takes as long as a hundred games
_LEAST_GAMES, _FEWEST_TRIED = 120, 24
_BROOD, _PARENTS, _PROPOSALS = 12, 8, 300
_HOPE = 1.5  # standard deviations, added to a force's guess
_RUNNERS = 12
# The weight of the victory level and the losses. Without them all forces that always lose tie.
_GRADE_TO_STEER, _GRADE_TO_RANK = 0.25, 0.01


@dataclasses.dataclass
class _Record:
    games: int = 0
    score: float = 0.0  # these three are sums over the games
    grade: float = 0.0
    squares: float = 0.0  # of the merit that steers
    used: set[str] = dataclasses.field(default_factory=set)  # kinds of equipment, in any game

    def merit(self, weight: float) -> float:
        return (self.score + weight * self.grade) / self.games

    @property
    def variance(self) -> float:
        """Of the mean; one more game at the far end keeps it above 0."""
        spread = max(0.0, self.squares / self.games - self.merit(_GRADE_TO_STEER) ** 2)
        return (spread + 1 / self.games) / self.games


class ForceOptimizer:
    """Every game that it plays has a fresh seed."""

    def __init__(self, session: Session, space: ForceSpace, players: Sequence[Player]) -> None:
        self.session, self.space, self.players = session, space, players
        self.records: dict[Force, _Record] = {}
        self.spent = 0

    def _legal(self, forces: Iterable[Force], most: int) -> list[Force]:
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

        A few wasted VP cost less score than the dice hide, so a race cannot find them out.
        """
        return [f for f in forces if self._equipment(f).keys() <= self.records[f].used] or forces

    def _play(self, forces: list[Force], games: int) -> None:
        cases = list(map(self.space.case_of, forces))
        trials = [Trial(case, self.players, games, self.session.fresh_seed()) for case in cases]
        for force, case, played in zip(forces, cases, self.session.play(trials), strict=True):
            merit, record = (
                Fitness(case, self.space.side),
                self.records.setdefault(force, _Record()),
            )
            score, grade = merit.score(played.columns.T), merit.grade(played.columns.T)
            record.games += games
            record.score += float(score.sum())
            record.grade += float(grade.sum())
            record.squares += float(np.square(score + _GRADE_TO_STEER * grade).sum())
            record.used |= self._used(case, force, played)
        self.spent += games * len(forces)

    def _model(self) -> tuple[GaussianProcess, list[Force]]:
        """And the forces tried, those that it expects most of first."""
        forces, records = list(self.records), self.records.values()
        means = np.array([record.merit(_GRADE_TO_STEER) for record in records])
        shares = self.space.shares(forces)
        model = GaussianProcess(shares, means, np.array([record.variance for record in records]))
        return model, [forces[k] for k in np.argsort(-model.guess(shares)[0], kind="stable")]

    def _proposal(self, ranked: list[Force]) -> Force:
        rng, space = self.session.rng, self.space
        parent = ranked[int(rng.integers(min(_PARENTS, len(ranked))))]
        if rng.random() < 0.7:
            return space.swap(parent, rng)
        return space.blend([parent, ranked[int(len(ranked) * rng.random() ** 2)]], rng)

    def _brood(self, size: int) -> list[Force]:
        """The most hopeful forces, then the most hopeful new ones, then some new ones at random.

        The last guard against a model that has gone wrong.
        """
        model, ranked = self._model()
        proposed = [self._proposal(ranked) for _ in range(_PROPOSALS * size // _BROOD)]
        forces = list(dict.fromkeys([*ranked[:_PARENTS], *proposed]))
        guess, doubt = model.guess(self.space.shares(forces))
        hopeful = [forces[k] for k in np.argsort(-(guess + _HOPE * doubt), kind="stable")]
        chosen = self._legal(hopeful, size // 3)
        for new, most in ((hopeful, size - size // 6), (proposed, size)):
            chosen = self._legal([*chosen, *(f for f in new if f not in self.records)], most)
        return self._legal([*chosen, *hopeful], size)

    def _race(self, runners: list[Force], games: float, winners: int) -> list[Force]:
        """Each heat drops the worse half."""
        heats = max(1, math.ceil(math.log2(len(runners) / winners)))
        for _ in range(heats):
            self._play(runners, max(1, int(games / heats / len(runners))))
            runners = sorted(runners, key=lambda f: -self.records[f].merit(_GRADE_TO_RANK))
            runners = runners[: max(winners, math.ceil(len(runners) / 2))]
        return runners[:winners]

    def best(self, games: int, winners: int, hints: Sequence[Force] = ()) -> list[Force]:
        """The best forces found in about so many games, the best first; none if none is legal."""
        each = max(games // _MOST_TRIED, min(_LEAST_GAMES, games // _FEWEST_TRIED), 1)
        plain = list(self.space.one_type().values())
        shuffled = [plain[k] for k in self.session.rng.permutation(len(plain))]
        room = max(2, int(_SURVEY * games / each))
        if not (survey := self._legal([self.space.given, *hints, *shuffled], room)):
            return []
        self._play(survey, each)
        while (size := min(_BROOD, int((1 - _RACE) * games - self.spent) // each)) > 0:
            self._play(self._brood(size), each)
        runners = max(winners, min(_RUNNERS, int(_RACE * games / each / 2)))
        hopeful = self._without_waste(self._model()[1])
        return self._race(hopeful[:runners], games - self.spent, winners)
