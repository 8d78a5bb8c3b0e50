"""Practice: the sides play each other, and each improves its network after every few games.

Its course depends only on its plan, never on the clock or on how it is cut into stretches.
"""

import dataclasses
import functools
import math
import sys
import threading
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from policies.learner.gradient import Lesson, SelfPlay
from policies.learner.network import NETWORK_BYTES, Outcome, as_networks, initial_parameters
from policies.learner.optimizer import Array, Moments, step_for
from policies.learner.player import LEARNER
from policies.learner.workspace import NetworkState
from simcore.core.case import Case
from simcore.core.engine import Engine, Learned, Player, engine_for
from simcore.jit import allocate, array, raw
from simcore.jit.addresses import at_address

UNLIMITED = sys.maxsize
# A case takes some 150 MB, and a tenth of a second to set up. So this many take turns at every
# update, and more are each played for a while, in about `_VISITS` visits in all.
KEPT_CASES = 3
_VISITS = 44

_UPDATES = 1000  # in a practice, unless that would give a batch too few games or too many
_LEAST_BATCH = 32
_MOST_BATCH = 200
_FULL_BATCH = 12  # A batch with fewer games is noisier, and gets a shorter step.
_WARM_UP = 0.02  # the share of practice in which only the critic learns
_DECIDED = 0.3  # In an even case, a game is decided at a chance of about 8% or 92%.
_LEVEL_WEIGHT = 0.2  # the share of the reward that is the victory level, and not the win
_BARRIER = 0.3, 0.1  # at the start and at the end. It keeps any chance from falling to nothing.
_EVENNESS = (0.6, 0.85), (0.6, 0.0)  # two shares of practice, and `Trace.evenness` at each
_PAST_SHARE = 0.6  # of games, in which one side meets earlier selves of the others, or `tactical`
_SNAPSHOTS = 6
_AVERAGING = 0.1  # the share of practice over which the final network is averaged
# Parameters are rounded to this, which hides the last digits by which processors' libraries differ.
_GRID = 2.0**-14
_FIRST_SEED = 1 << 62  # Practice takes its dice from seeds far above those that users type.


@dataclass(frozen=True, eq=False)
class Plan:
    """What a practice is to do. It plays the cases in turn, until it has done `games` or `work`.

    `work` counts decisions, each weighted by its usual cost. Any side that has a player in `fixed`
    does not learn, and the others are played by `learner`, which is that of the cases' rule set.
    """

    cases: Sequence[Case]
    seed: int
    games: int = UNLIMITED
    work: int = UNLIMITED
    fixed: dict[str, Player] = dataclasses.field(default_factory=dict)
    learner: Player = LEARNER

    @property
    def sides(self) -> list[str]:
        """The sides, in the order of the rows of a practice's arrays."""
        return sorted(self.cases[0].scenario.sides)

    @property
    def method(self) -> SelfPlay:
        assert isinstance(self.learner.learning, SelfPlay)
        return self.learner.learning


@dataclass(frozen=True, eq=False)
class Progress:
    """All that is needed to go on with a practice. Parameters are by side."""

    number: int  # which of a plan's independent practices it is
    current: Array
    average: Array
    snapshots: Array  # of the average, at even intervals; the first is never played
    curve: Array  # a row for each update: the games so far, and each side's score in self-play
    moments: Moments
    games: int = 0
    work: int = 0

    def share_of(self, plan: Plan) -> float:
        """How much of the plan is done, from 0 to 1."""
        return min(1.0, max(self.games / plan.games, self.work / plan.work))


def start(plan: Plan, number: int, earlier: Learned | None = None) -> Progress:
    """A practice that has played no game. It goes on from any `earlier` networks."""
    if earlier is not None:
        first = [earlier.networks[side][number % earlier.practices] for side in plan.sides]
    elif plan.method.starting_network is not None:
        first = [plan.method.starting_network()] * len(plan.sides)
    else:
        first = [initial_parameters(np.random.default_rng([plan.seed, number]))] * len(plan.sides)
    current = _on_grid(np.array(first, np.float64))
    snapshots = np.tile(current, (_SNAPSHOTS, 1, 1))
    return Progress(number, current, current, snapshots, np.zeros((0, 1 + len(plan.sides))), {})


def untrained(sides: Sequence[str]) -> Learned:
    """Networks that correct nothing. They play as slowly as any others."""
    networks = as_networks(initial_parameters(np.random.default_rng(0))[None])
    return Learned(dict.fromkeys(sides, networks))


def _on_grid(parameters: Array) -> Array:
    return np.asarray(np.round(parameters / _GRID) * _GRID)


def new_lesson(engine: Engine, method: SelfPlay) -> Lesson:
    """The settings for practising an engine's case, with no gradient yet."""
    setup = engine.setup
    lesson = allocate(Lesson)
    lesson.decay = method.decay
    lesson.decided = _DECIDED
    array(lesson.outcome_weights)[:] = 1 - _LEVEL_WEIGHT, _LEVEL_WEIGHT
    array(lesson.penalties)[:] = method.penalties
    array(lesson.least_barriers)[:] = method.least_barriers
    for side in range(len(engine.case.sides)):
        ranks = np.array(array(setup.sides[side].ranks)[: setup.level_count], int)
        scores = np.where(ranks == 0, engine.case.even, ranks > 0)
        levels = (ranks - ranks.min()) / max(1, np.ptp(ranks))
        for level in range(setup.level_count):
            lesson.results[side][level][Outcome.SCORE] = scores[level]
            lesson.results[side][level][Outcome.LEVEL] = levels[level]
    return lesson


class _Table:
    """One case, at which each learning side can be given any network. It serves one thread."""

    def __init__(self, engine: Engine, plan: Plan) -> None:
        self._practise_games = plan.method.practise_games
        self._engine = engine
        self._frame = engine.new_frame()
        self._frame.tells_luck = True
        names = [side.name for side in engine.case.sides]
        self._seats = [names.index(name) for name in plan.sides]
        self.learners = [row for row, name in enumerate(plan.sides) if name not in plan.fixed]
        self._overrule = self._frame.minds[self._seats[self.learners[0]]].overrule
        self.lesson = new_lesson(engine, plan.method)
        self.evenness = 0.0

    def seat(self, row: int, networks: NDArray[np.float32] | None, learns: bool) -> None:
        """Give a side its row of some networks. With None it plays as `tactical`."""
        mind = self._frame.minds[self._seats[row]]
        mind.overrule = 0 if networks is None else self._overrule
        if networks is not None:
            mind.networks = networks.ctypes.data + row * NETWORK_BYTES
        trace = at_address(NetworkState)(mind.workspace).trace
        trace.is_kept = learns
        trace.evenness = self.evenness

    def play_until(self, seed: int, games: int, work: int) -> None:
        """Play until the lesson's games or its work reach these totals."""
        with self._engine.refereeing(self._frame):
            self._practise_games(self._engine.setup, self._frame, self.lesson, seed, games, work)

    def take_scores(self) -> Array:
        """Each side's total score since this was last called."""
        scores = np.array(array(self.lesson.scores)[self._seats])
        array(self.lesson.scores)[:] = 0
        return scores

    def take_gradients(self) -> tuple[Array, Array]:
        """Each side's gradient, and its `squares`, since this was last called."""
        gradients = [raw(self.lesson.gradients[seat]).view(np.float32) for seat in self._seats]
        squares = [array(self.lesson.squares[seat]) for seat in self._seats]
        taken = np.array(gradients, np.float64), np.array(squares)
        for totals in (*gradients, *squares):
            totals[:] = 0
        return taken


class Trainer:
    """Plays the practices of a plan. Threads may share it."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._learner = dataclasses.replace(plan.learner, learned=untrained(plan.sides))
        kept = KEPT_CASES if len(plan.cases) <= KEPT_CASES else 1  # A visit holds its own case.
        self._engine = functools.lru_cache(kept)(self._new_engine)
        self._building = threading.Lock()
        self._table(0).play_until(0, 0, 0)

    def _new_engine(self, number: int) -> Engine:
        case = self._plan.cases[number]
        seats = (self._plan.fixed.get(side.name, self._learner) for side in case.sides)
        return engine_for(case, list(seats))

    def _table(self, number: int) -> _Table:
        with self._building:  # A new case may need a compile.
            return _Table(self._engine(number), self._plan)

    def _next_case(self, progress: Progress) -> int:
        """The case for the next update. Each of a plan's practices starts at another."""
        count = len(self._plan.cases)
        turn = len(progress.curve)
        if count > KEPT_CASES:
            turn = int(progress.share_of(self._plan) * count * math.ceil(_VISITS / count))
        return (turn + progress.number * (count // 4 | 1)) % count

    def _totals(self, progress: Progress, share: float) -> tuple[int, int]:
        """The totals of games and of work at which a share of the next batch is done."""
        plan = self._plan
        batch = min(max(plan.games / _UPDATES, _LEAST_BATCH), _MOST_BATCH)
        games = min(plan.games, progress.games + math.ceil(share * batch))
        return games, progress.work + math.ceil(share * plan.work / _UPDATES)

    def _play_batch(self, table: _Table, progress: Progress) -> Array:
        """Play the games of one update, and return each side's score in those of self-play."""
        plan = self._plan
        rng = np.random.default_rng([plan.seed, progress.number, len(progress.curve) + 1])
        seed = _FIRST_SEED + int(rng.integers(_FIRST_SEED))
        table.lesson.games = progress.games
        table.lesson.work = progress.work
        table.lesson.barrier = float(np.interp(progress.share_of(plan), (0, 1), _BARRIER))
        table.evenness = float(np.interp(progress.share_of(plan), *_EVENNESS))
        current = as_networks(progress.current)
        past_share = _PAST_SHARE if table.learners[1:] else 0.0
        for row in table.learners:
            table.seat(row, current, learns=True)
        table.play_until(seed, *self._totals(progress, 1 - past_share))
        scores = table.take_scores() / (table.lesson.games - progress.games)
        for place, learner in enumerate(rng.permutation(table.learners), 1):
            slot = rng.integers(1 + int(progress.share_of(plan) * _SNAPSHOTS))
            past = as_networks(progress.snapshots[slot]) if slot else None
            for row in table.learners:
                table.seat(row, past, learns=False)
            table.seat(learner, current, learns=True)
            share = 1 - past_share * (1 - place / len(table.learners))
            table.play_until(seed, *self._totals(progress, share))
        table.take_scores()
        return scores

    def _updated(self, table: _Table, progress: Progress) -> Progress:
        """A practice after one more batch of games. Its steps shorten over the second half."""
        scores = self._play_batch(table, progress)
        played = dataclasses.replace(progress, games=table.lesson.games, work=table.lesson.work)
        before = progress.share_of(self._plan)
        done = played.share_of(self._plan)
        curve = np.vstack([progress.curve, [played.games, *scores]])
        rate = min(1.0, math.sqrt((played.games - progress.games) / _FULL_BATCH))
        actor_rate = rate * min(1.0, 2 * (1 - before) + 0.1) if before >= _WARM_UP else 0.0
        moments = dict(progress.moments)
        step = step_for(moments, *table.take_gradients(), len(curve), actor_rate, rate)
        current = _on_grid(progress.current + step)
        weight = min(1.0, (done - before) / _AVERAGING)
        average = progress.average + weight * (current - progress.average)
        snapshots = progress.snapshots
        if int(done * _SNAPSHOTS) > int(before * _SNAPSHOTS):
            snapshots = snapshots.copy()
            snapshots[int(before * _SNAPSHOTS) + 1 :] = average
        return dataclasses.replace(
            played,
            current=current,
            average=average,
            snapshots=snapshots,
            curve=curve,
            moments=moments,
        )

    def advance(self, progress: Progress, updates: int) -> Progress:
        """A practice after so many more updates, or at its end."""
        tables: dict[int, _Table] = {}
        for _ in range(updates):
            if progress.share_of(self._plan) == 1:
                break
            if (which := self._next_case(progress)) not in tables:
                if len(self._plan.cases) > KEPT_CASES:
                    tables.clear()
                tables[which] = self._table(which)
            progress = self._updated(tables[which], progress)
        return progress
