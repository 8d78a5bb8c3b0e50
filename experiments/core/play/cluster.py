"""An executor of Dask workers. Dask plays a lost worker's chunks again on another."""

import contextlib
import functools
import inspect
import logging
import pickle
import sys
import time
import warnings
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent import futures
from typing import Any

import distributed

from experiments.core.play import serialize, worker_tasks
from experiments.core.play.executors import Chunk, Executor, GameRange, Matchup, SubmitPractice, T
from experiments.core.results.engine_version import installed
from policies.learner.practice import Plan, Progress
from simcore.core.case import Case
from simcore.core.engine import Player
from simcore.messages.errors import InputError

TIMEOUT = 15  # seconds, for the scheduler to answer and for its first worker to join
_COUNT_EVERY = 5  # seconds between counts of the workers
_TASKS = inspect.getsource(worker_tasks)


def _task(function: Callable[..., Any], *args: Any) -> Callable[[], Any]:
    """A call of one of `worker_tasks`, which any scheduler and worker can unpickle.

    Dask would send a function by name, which needs ogresim, or as bytecode, which needs this
    version of Python.
    """
    call = f"exec(source, globals()) or {function.__name__}(*args)"
    return functools.partial(eval, call, {"source": _TASKS, "args": args})


def _refuse_others(versions: dict[str, str]) -> None:
    for worker, own in versions.items():
        if own != installed():
            raise InputError(
                f"the worker {worker} has another engine ({own}) than this one ({installed()}); "
                "install the same release there, on the same version of Python, and restart it",
                source="--scheduler",
            )


def _answered(sent: futures.Future[Any], unpack: Callable[[Any], T]) -> futures.Future[T]:
    """A task's answer, unpacked. A worker with another engine answers with its version."""
    unpacked = futures.Future[T]()

    def deliver(_: object) -> None:
        try:
            if isinstance(answer := sent.result(), dict):
                _refuse_others(answer)
            unpacked.set_result(unpack(answer))
        except Exception as error:
            unpacked.set_exception(error)

    sent.add_done_callback(deliver)
    return unpacked


class Workers(Executor):
    """The workers of a Dask cluster, as an executor."""

    chunk_seconds = 0.8  # beside which the scheduler's work on a chunk is small
    first_chunk = 32
    stretch_seconds = 4.0

    def __init__(self, client: Any, progress: bool) -> None:
        self._client, self._progress = client, progress
        self.slots, self._counted, self._is_idle = 1, 0.0, False
        self.executor = client.get_executor(pure=False)

    def _count_workers(self) -> None:
        """Count the workers' threads again, since workers may come and go."""
        threads, self._counted = sum(self._client.nthreads().values()), time.monotonic()
        if self._progress and not threads and not self._is_idle:
            print("The cluster has no worker left; waiting for one.", file=sys.stderr, flush=True)
        self.slots, self._is_idle = max(1, threads), not threads

    def check_workers(self) -> None:
        """Wait for a first worker, and refuse any that has another engine."""
        try:
            self._client.wait_for_workers(1, timeout=TIMEOUT)
        except TimeoutError:
            cause = (
                f"it has no workers; start one with: dask worker {self._client.scheduler.address}"
            )
            raise InputError(cause, source="--scheduler") from None
        # A worker that dies now is no worse than one that dies later.
        _refuse_others(self._client.run(_task(worker_tasks.own_version), on_error="ignore"))
        self._count_workers()

    def seat(self, case: Case, players: Sequence[Player]) -> Matchup:
        packed = serialize.pack(case, players)

        def submit(seed: int, ranges: Sequence[GameRange]) -> futures.Future[Chunk]:
            plain = tuple(map(tuple, ranges))
            task = _task(worker_tasks.play, installed(), packed, seed, plain)
            return _answered(self.executor.submit(task), Chunk._make)

        return Matchup(case, players, submit)

    def trainer(self, plan: Plan) -> SubmitPractice:
        packed = serialize.pack_plan(plan)

        def submit(progress: Progress, updates: int) -> futures.Future[Progress]:
            task = _task(
                worker_tasks.practise, installed(), packed, pickle.dumps(progress), updates
            )
            return _answered(self.executor.submit(task), pickle.loads)

        return submit

    def wait(self, running: Collection[futures.Future[T]]) -> set[futures.Future[T]]:
        while True:
            if time.monotonic() - self._counted > _COUNT_EVERY:
                self._count_workers()
            if done := futures.wait(running, _COUNT_EVERY, futures.FIRST_COMPLETED).done:
                return done

    @property
    def is_cut_off(self) -> bool:
        """Whether the connection to the scheduler is lost."""
        comm = self._client.scheduler_comm and self._client.scheduler_comm.comm
        return self._client.status != "running" or not comm or comm.closed()


@contextlib.contextmanager
def _quiet_logs() -> Iterator[None]:
    """Dask logs tracebacks when a scheduler goes, for which there is a plain message."""
    logger = logging.getLogger("distributed")
    level = {log: log.level for log in (logger, logger.getChild("client"))}
    try:
        for log in level:
            log.setLevel(logging.CRITICAL)
        yield
    finally:
        for log, before in level.items():
            log.setLevel(before)


def _connect(address: str) -> Any:
    client: Any = distributed.Client
    try:
        with warnings.catch_warnings():
            # A worker on another Python is refused in plain words, and a scheduler's may differ.
            warnings.filterwarnings("ignore", r"(?s)Mismatched versions.*\| python ")
            return client(address, set_as_default=False, timeout=TIMEOUT)
    except (OSError, ValueError) as error:
        reason = str(error) or "timed out"
        cause = f"no scheduler answers there ({reason}); start one with: dask scheduler"
        raise InputError(cause, source=f"--scheduler {address}") from None


@contextlib.contextmanager
def _plain_errors(executor: Workers) -> Iterator[None]:
    """Turn Dask's errors within the block into plain ones, and cancel what is left after it."""
    try:
        yield
    except distributed.KilledWorker as error:
        cause = (
            f"several workers died while playing one chunk, the last {error.last_worker.address}"
        )
        raise InputError(cause, source="--scheduler") from None
    except Exception as error:
        if executor.is_cut_off:
            cause = "the scheduler has gone"
        elif isinstance(error, futures.CancelledError):
            cause = "the cluster was restarted during play, or its tasks were cancelled"
        else:
            raise
        raise InputError(cause, source="--scheduler") from None
    finally:
        if not executor.is_cut_off:
            executor.executor.shutdown(wait=False)


@contextlib.contextmanager
def open_executor(scheduler: Any, progress: bool) -> Iterator[Workers]:
    """The workers of a scheduler, given by its address or by a `Client` that is left open."""
    if not isinstance(scheduler, str | distributed.Client):
        cause = f"should be an address or a distributed.Client, not {scheduler!r}"
        raise InputError(cause, source="--scheduler")
    with contextlib.ExitStack() as stack:
        if isinstance(scheduler, str):
            stack.enter_context(_quiet_logs())
            scheduler = stack.enter_context(_connect(scheduler))
        stack.enter_context(_plain_errors(executor := Workers(scheduler, progress)))
        executor.check_workers()
        yield executor
