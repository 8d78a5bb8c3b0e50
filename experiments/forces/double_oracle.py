"""Lets several buyers answer each other's forces in turn, until none gains.

This is the double oracle method. In each round every buyer searches for its best force against the
others' mixes. All the forces that are kept then meet in fresh games, which give the next mixes.
"""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pydantic

from experiments.core.arguments.open_budgets import Bought, with_bought
from experiments.core.arguments.purchases import altered, prices_for, side_of_buyer
from experiments.core.play.fitness import Fitness
from experiments.core.play.practising import MOST_CASES
from experiments.core.play.session import Session, Trial
from experiments.core.play.study_practice import StudyPractice, will_practise
from experiments.core.statistics.intervals import Z
from experiments.forces import equilibrium
from experiments.forces.equilibrium import Numbers, payoffs_against
from experiments.forces.force_space import Constraints, Force, ForceSpace
from simcore.core.case import Case
from simcore.core.engine import Player
from simcore.messages.errors import InputError

MOST_BUYERS = 4
LEAST_GAMES = 200
_ROUNDS = 3  # after each practice
_MOST_KEPT = {1: 4, 2: 4, 3: 3, 4: 2}  # forces of a buyer, by the number of buyers
_FOR_SEARCH = 0.6  # of a round's games
_FOR_JUDGING = 0.12  # of all the games
_GRADE = 0.02  # the weight of the level and the losses, which ranks forces that all win or lose
_WORTH_CHANGING = 0.02


class Answer(pydantic.BaseModel):
    """What a buyer's best new force gained over its mix, in games that the search never saw."""

    practice: int  # these two count from 1
    round: int
    buyer: str
    force: dict[str, float]
    gain: float
    low: float
    high: float

    @property
    def is_gain(self) -> bool:
        return self.low > 0 and self.gain >= _WORTH_CHANGING


class DoubleOracle:
    """The forces and mixes of some buyers in one case, as they develop."""

    def __init__(
        self,
        session: Session,
        case: Case,
        constraints: Mapping[str, Constraints],
        mounted: Mapping[str, bool],
    ) -> None:
        """`constraints` has each buyer's. `mounted` says whose squads must ride, if it buys any."""
        self._session, self._case, self._constraints = session, case, constraints
        self._mounted = mounted
        self._buyers = list(constraints)
        self._spaces = [self._space(case, buyer) for buyer in self._buyers]
        self._forces = [[space.given] for space in self._spaces]
        self._mixes = [np.ones(1) for _ in self._spaces]
        self._players: Sequence[Player] = ()
        self._practice: StudyPractice | None = None
        # By combination of forces: the games, and each buyer's sums of scores and of grades.
        self._results: dict[tuple[Force, ...], tuple[int, Numbers]] = {}
        self.answers: list[Answer] = []

    def _space(self, case: Case, buyer: str) -> ForceSpace:
        return ForceSpace(case, buyer, self._constraints[buyer], self._mounted[buyer])

    @property
    def bought(self) -> Bought:
        """The keys that give each buyer its mix."""
        return self._keys_of(self._mixes)

    def _keys_of(self, mixes: Sequence[Numbers]) -> Bought:
        return {
            space.buyer: _keys_of_mix(space, forces, mix)
            for space, forces, mix in zip(self._spaces, self._forces, mixes, strict=True)
        }

    @property
    def scores(self) -> dict[str, float]:
        """Each buyer's score with the mixes, between the players that searched."""
        tables = self._tables()[1]
        return {
            buyer: float(payoffs_against(tables[place], self._mixes, place) @ self._mixes[place])
            for place, buyer in enumerate(self._buyers)
        }

    def _facing_mixes(self, buyer: str) -> ForceSpace:
        others = {name: keys for name, keys in self.bought.items() if name != buyer}
        return self._space(with_bought(self._case, others), buyer)

    def _sample(self) -> Iterator[Case]:
        """Cases to practise: the mixes, and a range of each buyer's forces against them."""
        yield with_bought(self._case, self.bought)
        for buyer in self._buyers:
            yield from self._facing_mixes(buyer).sample((MOST_CASES - 1) // len(self._buyers))

    def _kept_cases(self) -> Iterator[Case]:
        """Cases to practise the kept forces in: one that draws among them all, if they all fit."""
        alike = [np.full(len(forces), 1 / len(forces)) for forces in self._forces]
        try:
            yield with_bought(self._case, self._keys_of(alike))
        except InputError:
            cases = map(self._case_of, itertools.product(*self._forces))
            yield from (case for case in cases if case is not None)

    def _best_answer(self, place: int, games: int) -> Force:
        from experiments.forces.optimizer import ForceOptimizer

        space, kept = self._facing_mixes(self._buyers[place]), self._forces[place]
        best = ForceOptimizer(self._session, space, self._players).best(games, 1, kept)
        return best[0] if best else kept[0]

    def _case_of(self, forces: tuple[Force, ...]) -> Case | None:
        """The case with a force for each buyer, or None if they cannot take the field together."""
        case = self._case
        try:
            for space, force in zip(self._spaces, forces, strict=True):
                case = altered(case, space.buyer, **space.keys(force))
        except InputError:
            return None
        return case

    def _play_new_combinations(self, games: int) -> None:
        new = [cell for cell in itertools.product(*self._forces) if cell not in self._results]
        for cell in new:
            count, sums = max(1, games // len(new)), np.zeros((len(self._buyers), 2))
            if (case := self._case_of(cell)) is not None:
                trial = Trial(case, self._players, count, self._session.fresh_seed())
                rows = self._session.play([trial])[0].columns.T
                judges = (Fitness(case, side_of_buyer(buyer)) for buyer in self._buyers)
                sums[:] = [(own.score(rows).sum(), own.grade(rows).sum()) for own in judges]
            self._results[cell] = count, sums

    def _tables(self) -> tuple[Numbers, Numbers, Numbers]:
        """By combination of forces: the games; and by buyer first, the mean scores and grades."""
        shape = tuple(map(len, self._forces))
        results = [self._results[cell] for cell in itertools.product(*self._forces)]
        means = np.array([sums / count for count, sums in results]).T.reshape(2, -1, *shape)
        return np.reshape([count for count, _ in results], shape), means[0], means[1]

    def _gain(self, place: int, force: Force) -> tuple[float, float]:
        """The gain in score of a force over its buyer's mix, and the half-width of its interval."""
        games, scores, _ = self._tables()
        weights = np.eye(len(self._forces[place]))[self._forces[place].index(force)]
        weights = weights - self._mixes[place]
        gain = weights @ payoffs_against(scores[place], self._mixes, place)
        variances = (scores[place] * (1 - scores[place]) + 1 / games) / games
        squares = [mix**2 for mix in self._mixes]
        return float(gain), Z * math.sqrt(weights**2 @ payoffs_against(variances, squares, place))

    def _mix_again(self) -> None:
        """Solve for the mixes, and drop the least used forces of any buyer that has too many.

        A buyer's first force is always kept, so that what it buys never does worse than that.
        """
        while True:
            _, scores, grades = self._tables()
            self._mixes = equilibrium.solve(list(scores + _GRADE * grades))
            most = _MOST_KEPT[len(self._buyers)]
            crowded = [place for place, forces in enumerate(self._forces) if len(forces) > most]
            if not crowded:
                return
            del self._forces[crowded[0]][1 + int(self._mixes[crowded[0]][1:].argmin())]

    def _play_round(self, practice: int, number: int, games: int) -> list[Answer]:
        each = max(1, int(_FOR_SEARCH * games / len(self._buyers)))
        found = [self._best_answer(place, each) for place in range(len(self._buyers))]
        for place, force in enumerate(found):
            if force not in self._forces[place]:
                self._forces[place].append(force)
                self._mixes[place] = np.append(self._mixes[place], 0)
        self._play_new_combinations(games - each * len(self._buyers))
        answers = []
        for place, (space, force) in enumerate(zip(self._spaces, found, strict=True)):
            gain, half = self._gain(place, force)
            figures = {"gain": gain, "low": gain - half, "high": gain + half}
            when = {"practice": practice, "round": number, "buyer": space.buyer}
            answers.append(Answer.model_validate(when | figures | {"force": space.counts(force)}))
        self._mix_again()
        return answers

    def _practise(self, players: Sequence[Player], cases: Iterable[Case]) -> None:
        practice = StudyPractice(self._session, cases, players)
        self._practice = practice.continuing(self._practice) if self._practice else practice
        self._players = practice.seated(players)

    def _search(self, practice: int, games: int) -> bool:
        """Let the buyers answer in turn, and return whether any gained."""
        with self._session.working(f"Buying for {self._case.label}", games):
            for number in range(1, _ROUNDS + 1):
                answers = self._play_round(practice, number, games // _ROUNDS)
                self.answers += answers
                if not any(answer.is_gain for answer in answers):
                    return number > 1
        return True

    def _judge(self, players: Sequence[Player], games: int) -> None:
        """Practise the forces that are kept, and mix them by how they do after that."""
        self._practise(players, self._kept_cases())
        self._results.clear()
        with self._session.working(f"Judging the forces for {self._case.label}", games):
            self._play_new_combinations(games)
        self._mix_again()

    def settle(self, players: Sequence[Player], games: int, searches: int) -> None:
        """Search and then practise what is found, up to so many times, in about so many games.

        A force may do well only because its enemy has not learned to beat it. So no force is
        bought until all sides have practised it.
        """
        self._practise(players, self._sample())
        if not will_practise(self._session, players):
            self._search(1, games)
            return
        judging = int(_FOR_JUDGING * games / searches)
        for number in range(1, searches + 1):
            has_gained = self._search(number, games // searches - judging)
            self._judge(players, judging)
            if not has_gained:
                return


def _keys_of_mix(space: ForceSpace, forces: list[Force], mix: Numbers) -> dict[str, Any]:
    """The keys of a buyer's table that draw these forces at these chances.

    Each force is a `fill` in VP, so that it keeps its proportions under another budget.
    """
    prices = prices_for(space.case, space.buyer)
    taken = [
        (round(chance, 2), space.keys(force))
        for chance, force in zip(mix.tolist(), forces, strict=True)
    ]
    taken = sorted((pair for pair in taken if pair[0]), key=lambda pair: -pair[0])
    entries = []
    for chance, keys in taken:
        chosen = {k: n * prices[k].vp for k, n in keys["force"].items() if k in space.kinds}
        entries.append({"chance": chance, "fill": chosen | keys["fill"]})
    bought = {"force": {k: n for k, n in taken[0][1]["force"].items() if k not in space.kinds}}
    return {**bought, "mix": entries, **({"mounted": True} if space.must_ride else {})}
