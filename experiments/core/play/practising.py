"""Plays practices on any executor, and keeps what they teach: in the cache, or as shipped."""

import dataclasses
import hashlib
import io
import json
import time
from collections.abc import Iterator, Sequence
from concurrent import futures
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from experiments.core.arguments.cases import MAX_GAMES, MAX_SEED, whole_number
from experiments.core.play.executors import Executor
from experiments.core.play.progress import Advance
from experiments.core.play.shipped import shipped_for
from experiments.core.results.engine_version import engine_version
from experiments.core.results.manifest import CaseRecord, describe_case, describe_player
from policies.bundled import learner_of
from policies.learner.practice import KEPT_CASES, UNLIMITED, Plan, Progress, start
from policies.learner.trained import (
    CURVE_POINTS,
    PRACTICES,
    Trained,
    from_file,
    trained_from,
)
from simcore.core.case import Case
from simcore.core.engine import Player
from simcore.jit import cache
from simcore.messages.errors import InputError

PROGRESS_STEPS = 100
MOST_CASES = 44  # that one practice plays; of more it plays a sample

# One practice stops at either of these by default. docs/findings/learning.md has its times.
_USUAL_WORK = 1_250_000_000
_FOR_SETTING_UP = 0.12  # the share of that work that is left for setting up many cases
_USUAL_GAMES = 150_000
_SECONDS_BETWEEN_CHECKPOINTS = 10
_MOMENT = "moments."

T = TypeVar("T")


@dataclass(frozen=True)
class PracticeOptions:
    """`--practice` and `--practice-seed`, checked. None stands for the default."""

    games: int | None = None
    seed: int | None = None

    def __post_init__(self) -> None:
        games = 0 if self.games is None else whole_number("--practice", self.games, 0, MAX_GAMES)
        if 0 < games < PRACTICES:
            cause = f"should be 0, or at least {PRACTICES}: a game for each of the practices"
            raise InputError(cause, source="--practice")
        if self.seed is not None:
            whole_number("--practice-seed", self.seed, 0, MAX_SEED)
            if self.games == 0:
                raise InputError("with --practice 0 there is no practice", source="--practice-seed")

    def given(self) -> dict[str, int | None]:
        """The options by their names in Python."""
        return {"practice": self.games, "practice_seed": self.seed}


def digest(*parts: object) -> str:
    """A short hash of some plain values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def content_hash(record: CaseRecord) -> str:
    """A hash of all that a case holds for play, whatever it is called and whoever plays it."""
    held = record.model_dump(mode="json", include={"scenario", "units", "map"})
    for key in ("name", "description"):
        held["scenario"].pop(key, None)
    # The order of keys changes no game, but that of sides and of detachments does.
    order = [
        [name, *side.get("detachments", ())] for name, side in held["scenario"]["sides"].items()
    ]
    return digest(held, order)


def content_hash_of(case: Case) -> str:
    """The `content_hash` of a case that has no players yet."""
    learner = learner_of(case.scenario.ruleset)
    return content_hash(describe_case(case, [learner] * len(case.sides)))


def sample_of(by_hash: dict[str, T]) -> dict[str, T]:
    """Up to `MOST_CASES` of some cases. Their hashes draw the sample, so no order matters."""
    return {key: by_hash[key] for key in sorted(by_hash)[:MOST_CASES]}


@dataclass(frozen=True, eq=False)
class Task:
    """Some of the practices of a plan. `key` is a hash of all that was asked for."""

    plan: Plan
    key: str
    numbers: range = range(PRACTICES)
    earlier: Trained | None = None  # the networks that it goes on from
    shipped: Trained | None = None  # players that are used in place of playing it

    def continuing(self, earlier: Trained) -> "Task":
        """A copy of this task, for sides that have already learned something."""
        key = digest(self.key, earlier.digest)
        return dataclasses.replace(self, key=key, earlier=earlier, shipped=None)

    def scaled(self, factor: float) -> "Task":
        """A copy of this task, whose practices are so many times as long."""
        games, work = int(factor * self.plan.games), int(factor * self.plan.work)
        plan = dataclasses.replace(self.plan, games=games, work=work)
        return dataclasses.replace(self, plan=plan)

    @property
    def name(self) -> str:
        """The name under which the cache keeps what it teaches."""
        sizes = self.plan.games, self.plan.work, list(self.numbers)
        return f"practice-{digest(engine_version(), self.key, sizes)}"

    def result(self) -> Trained | None:
        """What it teaches, if that is shipped or has been practised before."""
        if self.shipped is not None:
            return self.shipped
        data = cache.read(self.name)
        return None if data is None else from_file(data)


def _task(by_hash: dict[str, Case], options: PracticeOptions) -> Task:
    ruleset, *others = {case.scenario.ruleset for case in by_hash.values()}
    if others:
        raise InputError("cases under different rule sets cannot be practised together")
    learner, sample = learner_of(ruleset), sample_of(by_hash)
    asked = None if options.games is None else int(options.games) // PRACTICES
    usual = int(_USUAL_WORK * (1 - _FOR_SETTING_UP * (len(sample) > KEPT_CASES)))
    work = usual if asked is None else UNLIMITED
    plan = Plan(
        list(sample.values()), int(options.seed or 0), asked or _USUAL_GAMES, work, learner=learner
    )
    return Task(plan, digest(list(sample), plan.seed, asked))


def new_self_play(cases: Sequence[Case], options: PracticeOptions) -> Task:
    """The task of practising some cases, which have the same sides."""
    return _task({content_hash_of(case): case for case in cases}, options)


def self_play(cases: Sequence[Case], options: PracticeOptions) -> Task:
    """As `new_self_play`, but with the shipped players if they stand for the default practice."""
    by_hash = {content_hash_of(case): case for case in cases}
    task = _task(by_hash, options)
    if options.games is not None or options.seed or (shipped := shipped_for(by_hash)) is None:
        return task
    return dataclasses.replace(task, key=digest(task.key, shipped.digest), shipped=shipped)


def reply(
    case: Case, players: Sequence[Player], seat: int, options: PracticeOptions, games: int | None
) -> Task:
    """The task of training a new learner in one seat, against the players of the others.

    With no number of `games`, it is as long as all the practices of self-play together.
    """
    usual = new_self_play([case], options)
    fixed = {side.name: player for side, player in zip(case.sides, players, strict=True)}
    del fixed[case.sides[seat].name]
    work = UNLIMITED if games else min(UNLIMITED, PRACTICES * usual.plan.work)
    plan = dataclasses.replace(
        usual.plan, games=games or PRACTICES * usual.plan.games, work=work, fixed=fixed
    )
    others = {side: describe_player(player).model_dump() for side, player in fixed.items()}
    return Task(plan, digest(usual.key, others, games), range(1))


class Checkpointed:
    """One practice of a task, which goes on from its checkpoint in the cache."""

    def __init__(self, task: Task, number: int) -> None:
        self.task, self._name = task, f"{task.name}-{number}"
        self.updates = 1  # in its next stretch
        if (data := cache.read(self._name)) is None:
            self.progress = start(task.plan, number, task.earlier)
            return
        with np.load(io.BytesIO(data), allow_pickle=False) as file:
            arrays = {key: file[key] if file[key].ndim else file[key].item() for key in file}
        keys = [key for key in arrays if key.startswith(_MOMENT)]
        moments = {key.removeprefix(_MOMENT): arrays.pop(key) for key in keys}
        self.progress = Progress(**arrays, moments=moments)

    @property
    def share(self) -> float:
        return self.progress.share_of(self.task.plan)

    def save(self) -> None:
        arrays = dict(vars(self.progress))
        arrays |= {_MOMENT + key: value for key, value in arrays.pop("moments").items()}
        np.savez(file := io.BytesIO(), **arrays)
        cache.write(self._name, file.getvalue())

    def discard(self) -> None:
        cache.discard(self._name)


def _stretches(practices: list[Checkpointed], executor: Executor) -> Iterator[None]:
    """Play the practices to their ends, and yield after each stretch of any."""
    tasks = dict.fromkeys(each.task for each in practices)
    submit = {task: executor.trainer(task.plan) for task in tasks}
    waiting = [each for each in practices if each.share < 1]
    running: dict[futures.Future[Progress], tuple[Checkpointed, float]] = {}
    while waiting or running:
        while waiting and len(running) < executor.slots:
            each = waiting.pop(0)
            running[submit[each.task](each.progress, each.updates)] = each, time.monotonic()
        for future in executor.wait(running):
            each, began = running.pop(future)
            each.progress = future.result()
            is_short = time.monotonic() - began < executor.stretch_seconds
            each.updates = 2 * each.updates if is_short else max(1, each.updates * 3 // 4)
            if each.share < 1:
                waiting.append(each)
            yield


def _finish(practices: list[Checkpointed], executor: Executor, advance: Advance) -> None:
    """Play the practices to their ends, with checkpoints on the way and at a stop."""
    shown = 0
    saved_at = time.monotonic()
    try:
        for _ in _stretches(practices, executor):
            steps = int(PROGRESS_STEPS * np.mean([each.share for each in practices]))
            advance(steps - shown)
            shown = steps
            if time.monotonic() - saved_at > _SECONDS_BETWEEN_CHECKPOINTS:
                for each in practices:
                    each.save()
                saved_at = time.monotonic()
    except BaseException:
        for each in practices:
            each.save()
        raise


def _thinned(curve: NDArray[np.float64]) -> NDArray[np.float64]:
    """A curve with `CURVE_POINTS` rows, each of them the mean of the games since the last.

    The last update may have only a game or two, so it joins the one before.
    """
    games = np.diff(curve[:, 0], prepend=0)
    ends = np.ceil(np.linspace(0, max(1, len(curve) - 1), CURVE_POINTS + 1)[1:]).astype(int)
    firsts = np.minimum([0, *ends[:-1]], ends - 1)
    ends[ends == ends[-1]] = len(curve)
    scores = [
        np.average(curve[first:end, 1:], axis=0, weights=games[first:end])
        for first, end in zip(firsts, ends, strict=True)
    ]
    return np.column_stack([curve[ends - 1, 0], scores])


def _taught(task: Task, done: Sequence[Progress]) -> Trained:
    networks = np.stack([each.average for each in done], axis=1)
    curves = np.array([_thinned(each.curve) for each in done])
    games = sum(each.games for each in done) + (task.earlier.games if task.earlier else 0)
    return trained_from(task.plan.sides, networks, games, curves, task.plan.learner.ruleset)


def practise(tasks: Sequence[Task], executor: Executor, advance: Advance) -> list[Trained]:
    """Play some tasks' practices, going on from any checkpoints, and cache what each teaches."""
    practices = [Checkpointed(task, number) for task in tasks for number in task.numbers]
    # The matrices are small, and the idle threads of numpy's library would spin beside the games.
    with threadpool_limits(1):
        _finish(practices, executor, advance)
    taught = [_taught(task, [p.progress for p in practices if p.task is task]) for task in tasks]
    for task, trained in zip(tasks, taught, strict=True):
        cache.write(task.name, trained.file)
    for each in practices:
        each.discard()
    return taught
