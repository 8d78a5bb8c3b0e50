"""Estimates a side's score by playing cases, in which leftover VP may buy one more unit."""

import functools
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from experiments.core.arguments.precision import Size
from experiments.core.arguments.purchases import Purse, with_leftovers_spent
from experiments.core.play.fitness import worth_of_levels
from experiments.core.play.runner import Played
from experiments.core.play.session import Session, Trial
from experiments.core.statistics.practices import effects_of, seats_of
from experiments.curves.curve import Curve, Tally
from experiments.curves.root_finding import Reference, find_roots
from simcore.core.case import Case
from simcore.core.engine import Player


def tally_of(trial: Trial, side: str, played: Played) -> Tally:
    """The sums of a side's scores in the games of a trial."""
    case = trial.case
    winners = [level.winner for level in case.scenario.victory]
    worth = np.array(worth_of_levels(case, side))
    counts = np.bincount(played.columns[-1], minlength=len(winners))
    draws = counts[[winner is None for winner in winners]].sum()
    games = int(counts.sum())
    players = zip(case.scenario.sides, trial.players, strict=True)
    seats = seats_of({name: p.learned.practices if p.learned else 0 for name, p in players})
    effects = effects_of(worth[played.columns[-1]], seats)
    sums = tuple(tuple((games * own).tolist()) for own in effects)
    return Tally(games, float(counts @ worth), float(counts @ worth**2), int(draws), sums)


@dataclass(frozen=True)
class ScoreEstimator:
    """Measures one side's score with given players, always in fresh games."""

    session: Session
    players: Sequence[Player]
    side: str
    purses: Collection[Purse] = ()  # the budgets whose leftover VP may buy one more unit

    def tallies(self, plan: Sequence[tuple[Case, int]]) -> list[Tally]:
        """A tally for each case, from as many fresh games as the plan gives it."""
        trials = []
        owners = []
        for number, (case, games) in enumerate(plan):
            if games:
                smoothed = with_leftovers_spent(case, self.purses)
                trials.append(Trial(smoothed, self.players, games, self.session.fresh_seed()))
                owners.append(number)
        tallies = [Tally()] * len(plan)
        for number, trial, played in zip(owners, trials, self.session.play(trials), strict=True):
            tallies[number] = tally_of(trial, self.side, played)
        return tallies

    def trace(
        self,
        curve: Curve,
        case_at: Callable[[float], Case],
        grid: Sequence[float],
        size: Size,
        reference: Reference | None = None,
    ) -> None:
        """Fill an empty curve with the score along a key, most finely where it meets its target."""
        case_at = functools.cache(case_at)

        def measure(plan: Mapping[float, int]) -> dict[float, Tally]:
            cases = [(case_at(value), games) for value, games in plan.items()]
            return dict(zip(plan, self.tallies(cases), strict=True))

        find_roots(curve, grid, measure, size, reference)
