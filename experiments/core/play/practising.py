"""Has the sides of some cases practise, on any executor, and caches what they learn."""

import hashlib
import io
import json
import time
from collections.abc import Iterator, Sequence
from concurrent import futures
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from experiments.core.arguments.cases import MAX_GAMES, MAX_SEED, whole_number
from experiments.core.play.executors import Executor
from experiments.core.play.progress import Advance
from experiments.core.results.engine_version import engine_version
from experiments.core.results.manifest import describe_case
from policies.learner.player import LEARNER
from policies.learner.practice import UNLIMITED, Plan, Progress, start
from policies.learner.trained import CURVE_POINTS, PRACTICES, Trained, from_file, trained_from
from simcore.core.case import Case
from simcore.jit import cache
from simcore.messages.errors import InputError

PROGRESS_STEPS = 100
# One practice stops at either of these by default. docs/findings/learning.md has its times.
_USUAL_WORK = 1_200_000_000
_USUAL_GAMES = 150_000
_SECONDS_BETWEEN_CHECKPOINTS = 10
_MOMENT = "moments."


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


def _content_hash(case: Case) -> str:
    """A hash of all that a case holds for play, whatever it is called."""
    record = describe_case(case, [LEARNER] * len(case.sides)).inputs()
    del record["label"]
    for key in ("name", "description"):
        record["scenario"].pop(key, None)
    # The order of keys changes no game, but that of detachments does.
    order = [list(side.detachments) for side in case.scenario.sides.values()]
    return hashlib.sha256(json.dumps([record, order], sort_keys=True).encode()).hexdigest()


def plan_for(cases: Sequence[Case], options: PracticeOptions) -> tuple[Plan, str]:
    """The plan of each practice, and its name in the cache. The cases' order changes neither."""
    distinct = dict(sorted(((_content_hash(case), case) for case in cases), key=lambda c: c[0]))
    games = _USUAL_GAMES if options.games is None else int(options.games) // PRACTICES
    work = _USUAL_WORK if options.games is None else UNLIMITED
    plan = Plan(list(distinct.values()), int(options.seed or 0), games, work)
    key = repr([engine_version(), list(distinct), plan.seed, games, work])
    return plan, f"practice-{hashlib.sha256(key.encode()).hexdigest()[:32]}"


def cached(name: str) -> Trained | None:
    """What a plan's practices gave, if they have been done before."""
    data = cache.read(name)
    return None if data is None else from_file(data)


def _save_checkpoint(name: str, progress: Progress) -> None:
    arrays = dict(vars(progress))
    arrays |= {_MOMENT + key: value for key, value in arrays.pop("moments").items()}
    np.savez(file := io.BytesIO(), **arrays)
    cache.write(f"{name}-{progress.number}", file.getvalue())


def _resumed(name: str, plan: Plan, number: int) -> Progress:
    if (data := cache.read(f"{name}-{number}")) is None:
        return start(plan, number)
    with np.load(io.BytesIO(data), allow_pickle=False) as file:
        arrays = {key: file[key] if file[key].ndim else file[key].item() for key in file}
    keys = [key for key in arrays if key.startswith(_MOMENT)]
    moments = {key.removeprefix(_MOMENT): arrays.pop(key) for key in keys}
    return Progress(**arrays, moments=moments)


def _stretches(plan: Plan, practices: list[Progress], executor: Executor) -> Iterator[Progress]:
    """Each practice again and again, a little farther on, until all are done."""
    submit = executor.trainer(plan)
    waiting = [(progress, 1) for progress in practices if progress.share_of(plan) < 1]
    running: dict[futures.Future[Progress], tuple[int, float]] = {}
    while waiting or running:
        while waiting and len(running) < executor.slots:
            progress, updates = waiting.pop(0)
            running[submit(progress, updates)] = updates, time.monotonic()
        for future in executor.wait(running):
            updates, began = running.pop(future)
            yield (progress := future.result())
            is_short = time.monotonic() - began < executor.stretch_seconds
            if progress.share_of(plan) < 1:
                waiting.append((progress, 2 * updates if is_short else max(1, updates * 3 // 4)))


def _thinned(curve: NDArray[np.float64]) -> NDArray[np.float64]:
    """A curve with `CURVE_POINTS` rows, each of them the mean of the updates since the last."""
    ends = np.ceil(np.linspace(0, len(curve), CURVE_POINTS + 1)[1:]).astype(int)
    firsts = np.minimum([0, *ends[:-1]], ends - 1)
    spans = zip(firsts, ends, strict=True)
    return np.array(
        [[curve[end - 1, 0], *curve[first:end, 1:].mean(axis=0)] for first, end in spans]
    )


def _finish(
    plan: Plan, name: str, practices: list[Progress], executor: Executor, advance: Advance
) -> None:
    """Play the practices to their ends, in place, with checkpoints on the way and at a stop."""
    shown = 0
    saved_at = time.monotonic()
    try:
        for progress in _stretches(plan, practices, executor):
            practices[progress.number] = progress
            steps = int(PROGRESS_STEPS * np.mean([each.share_of(plan) for each in practices]))
            advance(steps - shown)
            shown = steps
            if time.monotonic() - saved_at > _SECONDS_BETWEEN_CHECKPOINTS:
                for each in practices:
                    _save_checkpoint(name, each)
                saved_at = time.monotonic()
    except BaseException:
        for each in practices:
            _save_checkpoint(name, each)
        raise


def practise(plan: Plan, name: str, executor: Executor, advance: Advance) -> Trained:
    """Play a plan's practices, going on from any checkpoints, and cache the result."""
    practices = [_resumed(name, plan, number) for number in range(PRACTICES)]
    # The matrices are small, and the idle threads of numpy's library would spin beside the games.
    with threadpool_limits(1):
        _finish(plan, name, practices, executor, advance)
    networks = np.stack([each.average for each in practices], axis=1)
    curves = np.array([_thinned(each.curve) for each in practices])
    trained = trained_from(plan.sides, networks, sum(each.games for each in practices), curves)
    cache.write(name, trained.as_file())
    for each in practices:
        cache.discard(f"{name}-{each.number}")
    return trained
