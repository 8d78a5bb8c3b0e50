"""Plays mixes, and finds the scale of a buyer's funds at which its case is about even."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from experiments.core.play.session import Session, Trial
from experiments.curves.curve import Tally
from experiments.curves.lopsided import is_lopsided, is_surely_lopsided
from experiments.curves.objective import tally_of
from experiments.price_lists.buyers import Buyer
from experiments.price_lists.mixes import Mix, MixSpace
from policies.learner.trained import PRACTICES
from simcore.core.case import Case
from simcore.core.engine import Player

_STEPS = 6  # in the search for an even scale
_MIXES_IN_STEP = 16
_FURTHEST = 2  # doublings of the funds, either way


def seated_evenly(games: int) -> int:
    """A number of games, rounded down so that each of the learner's practices gets as many."""
    step = next((step for step in (PRACTICES**2, PRACTICES) if step <= games), 1)
    return max(1, games // step * step)


@dataclass(frozen=True)
class MixPlayer:
    """Plays mixes in fresh games. `rng` draws both the mixes and the seeds of their dice."""

    session: Session
    players: Mapping[str, Sequence[Player]]  # by the label of the case
    rng: np.random.Generator

    def trial(self, buyer: Buyer, case: Case, games: int) -> Trial:
        """Fresh games of one of a buyer's mixes."""
        return Trial(case, self.players[buyer.case.label], games, int(self.rng.integers(2**48)))

    def tallies(self, buyer: Buyer, mixes: Sequence[Mix], games: int) -> list[Tally]:
        """The buyer's scores in so many games of each mix."""
        trials = [self.trial(buyer, mix.case, games) for mix in mixes]
        played = self.session.play(trials)
        return [tally_of(t, buyer.side, own) for t, own in zip(trials, played, strict=True)]

    def even_scale(self, space: MixSpace, games: int, was_lopsided: bool) -> float:
        """The multiple of the funds at which the mean mix scores about even.

        It is 1 unless the case is lopsided. The search is a bisection, of at most `games` games.
        A case that `was_lopsided` in earlier rounds needs less evidence to count so again.
        """
        even = space.buyer.case.even
        if games < _STEPS:
            return 1.0
        wanted = min(_MIXES_IN_STEP, math.isqrt(games // _STEPS))

        def tally_at(doublings: float) -> Tally | None:
            if not (mixes := space.varied(wanted, 2**doublings, self.rng)):
                return None
            return sum(self.tallies(space.buyer, mixes, games // _STEPS // wanted), Tally())

        first = tally_at(0)
        if first is None or not is_lopsided(first.mean, even):
            return 1.0
        if not was_lopsided and not is_surely_lopsided(first, even):
            return 1.0
        way = 1 if first.mean < even else -1
        near = 0.0
        far = float(way * _FURTHEST)
        distances = {near: abs(first.mean - even)}
        for _ in range(_STEPS - 1):
            middle = (near + far) / 2
            if (tally := tally_at(middle)) is not None:
                distances[middle] = abs(tally.mean - even)
            if tally is not None and way * (even - tally.mean) > 0:
                near = middle
            else:
                far = middle
        return float(2 ** min(distances, key=distances.__getitem__))
