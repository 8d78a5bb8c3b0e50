"""Plays the games from which a case's `ChanceModel` is learned."""

import dataclasses
import functools
import itertools
from collections.abc import Sequence
from concurrent import futures
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from experiments.core.chances.logistic import Numbers
from experiments.core.chances.model import ChanceModel, Sample, fit_model
from experiments.core.chances.onlooker import Onlooker
from policies.onlookers.sheet import Heading
from simcore.core.case import Case
from simcore.core.engine import Engine, Player, engine_for
from simcore.messages.errors import IllegalOrderError, InputError

LEAST_GAMES = 200
# No run reaches these games, so every game that the model is asked about is new to it.
_SEED, _FIRST_GAME = 0, 1 << 40
_PILOT_GAMES = 10
_CHUNK = 50  # games
_MOST_POSITIONS = 36_000
_BLANK = 0.2  # what a record for a unit that may be built counts for
_IDLE_UNITS = 30  # what a step costs with no units, as a number of them


class Effort(NamedTuple):
    """The limits on learning. Work is steps times units, so that the machine changes nothing."""

    games: int
    work: int


QUICK = Effort(1_500, 15_000_000)
THOROUGH = Effort(8_000, 80_000_000)


def _without_search(engine: Engine) -> Engine:
    """The engine, with each searching player replaced by the one that it searches over."""
    if not any(player.model for player in engine.players):
        return engine
    return engine_for(
        engine.case,
        [
            dataclasses.replace(p.model, learning=p.learning, learned=p.learned) if p.model else p
            for p in engine.players
        ],
    )


def learn_chances(engine: Engine, effort: Effort, threads: int = 1) -> ChanceModel:
    """Learn the chance of winning between an engine's players, in games of its own."""
    engine = _without_search(engine)
    pilot = Onlooker(engine)
    steps = np.mean([len(pilot.rows(_SEED, _FIRST_GAME + k)) for k in range(_PILOT_GAMES)])
    units = sum(_BLANK if piece.blank else 1 for piece in engine.case.pieces)
    games = min(effort.games, int(effort.work / steps / (units + _IDLE_UNITS)))
    if games < LEAST_GAMES or any(getattr(player, "python", False) for player in engine.players):
        games = LEAST_GAMES
    stride = int(games * steps / _MOST_POSITIONS) + 1

    def sample(first: int) -> list[Sample]:
        onlooker, samples = Onlooker(engine), []
        for game in range(first, min(games, first + _CHUNK)):
            rows = onlooker.rows(_SEED, _FIRST_GAME + game)
            offset = np.random.default_rng(game).integers(stride)
            kept = rows[offset : max(1, len(rows) - 1) : stride].copy()
            samples.append(Sample(kept, int(rows[-1, Heading.LEVEL])))
        return samples

    pool = futures.ThreadPoolExecutor(threads)
    try:
        samples = list(itertools.chain.from_iterable(pool.map(sample, range(0, games, _CHUNK))))
    finally:
        pool.shutdown(cancel_futures=True)
    with threadpool_limits(1):  # so that the number of cores cannot change a digit
        return fit_model(engine.case, samples, stride)


@dataclasses.dataclass(frozen=True)
class ChanceSource:
    """Gives the chances in single games, and learns its model only when first asked."""

    case: Case
    players: Sequence[Player]
    effort: Effort = QUICK

    @functools.cached_property
    def model(self) -> ChanceModel | None:
        """The model, or None if a user's player fails in one of the games that would teach it."""
        try:
            return learn_chances(engine_for(self.case, self.players), self.effort)
        except (IllegalOrderError, InputError):
            return None

    def chances(self, seed: int, game: int) -> Numbers | None:
        """The chances in one game, by step and team."""
        if self.model is None:
            return None
        return self.model.chances(Onlooker(engine_for(self.case, self.players)).rows(seed, game))
