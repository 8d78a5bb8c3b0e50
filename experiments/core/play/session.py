"""Plays trials: any cases with any players, under the options that all commands share."""

import contextlib
import importlib.util
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from experiments.core.arguments.cases import MAX_SEED, whole_number
from experiments.core.arguments.precision import Size, play_to
from experiments.core.play import practising, runner
from experiments.core.play.executors import MAX_THREADS, Executor, Threads, available_threads
from experiments.core.play.practising import PracticeOptions, Task
from experiments.core.play.progress import Advance, progress_bar
from experiments.core.play.runner import Job, Played
from experiments.core.results.games import Games
from experiments.core.results.manifest import describe_case
from experiments.core.results.notes import case_notes, play_notes, player_notes, with_practice_note
from experiments.core.results.run import Run
from experiments.core.statistics.practices import Width
from policies.learner.trained import Trained
from simcore.core.case import Case
from simcore.core.engine import Player
from simcore.messages.errors import InputError

if TYPE_CHECKING:
    from distributed import Client

Scheduler: TypeAlias = "str | Client | None"  # a Dask scheduler's address, or a client of one


class OpenExecutor(NamedTuple):
    """An executor that is in use, and the function that reports its progress."""

    executor: Executor
    advance: Advance


@dataclass(frozen=True)
class Trial:
    """A case to be played by some players. Its run takes the label of the case."""

    case: Case
    players: Sequence[Player]
    games: int = 0
    seed: int | None = None  # by default the command's own, which plays the games of `run`
    notes: Sequence[str] = ()


def _check_scheduler(scheduler: Scheduler, threads: int | None) -> None:
    if threads is not None:
        cause = "the workers have threads of their own: dask worker --nthreads"
        raise InputError(cause, source="--threads and --scheduler")
    if importlib.util.find_spec("distributed") is None:
        cause = 'it needs the `cluster` extra; in the source folder run: pip install ".[cluster]"'
        raise InputError(cause, source="--scheduler")
    if scheduler == "":
        raise InputError("it needs an address, as in tcp://host:8786", source="--scheduler")


class Session:
    """All the play of one command, from one seed. It checks its options when it is made."""

    def __init__(
        self,
        seed: int,
        threads: int | None,
        progress: bool,
        scheduler: Scheduler = None,
        practice: PracticeOptions | None = None,
    ) -> None:
        self.seed, self.progress = whole_number("--seed", seed, 0, MAX_SEED), progress
        if scheduler is not None:
            _check_scheduler(scheduler, threads)
        threads = available_threads() if threads is None else threads
        self.threads, self.scheduler = whole_number("--threads", threads, 1, MAX_THREADS), scheduler
        self.rng = np.random.default_rng([self.seed, 2])
        self.practice = practice or PracticeOptions()
        self.played = 0
        self._opened: OpenExecutor | None = None

    def fresh_seed(self) -> int:
        """A seed that no other trial of this command has used."""
        return int(self.rng.integers(2**48))

    def open_executor(self) -> contextlib.AbstractContextManager[Executor]:
        """The threads or the cluster that will play the games."""
        if self.scheduler is None:
            return Threads(self.threads, self.progress)
        from experiments.core.play import cluster

        return cluster.open_executor(self.scheduler, self.progress)

    @contextlib.contextmanager
    def working(self, title: str, games: int) -> Iterator[OpenExecutor]:
        """Use one executor and one progress bar for all the play inside the block."""
        if self._opened is not None:
            yield self._opened
            return
        try:
            with (
                self.open_executor() as executor,
                progress_bar(title, games, self.progress) as advance,
            ):
                self._opened = OpenExecutor(executor, advance)
                yield self._opened
        finally:
            self._opened = None

    def practise(self, tasks: Sequence[Task], title: str) -> list[Trained]:
        """What some tasks teach. Those that are neither shipped nor in the cache are played."""
        known = {task: trained for task in tasks if (trained := task.result()) is not None}
        if new := [task for task in tasks if task not in known]:
            with (
                self.open_executor() as executor,
                progress_bar(title, practising.PROGRESS_STEPS, self.progress, "steps") as advance,
            ):
                known.update(zip(new, practising.practise(new, executor, advance), strict=True))
        return [known[task] for task in tasks]

    def _seed_of(self, trial: Trial) -> int:
        return self.seed if trial.seed is None else trial.seed

    def _play(self, trials: Sequence[Trial], games: Sequence[int], first: int = 0) -> list[Played]:
        jobs = [
            Job(t.case, t.players, self._seed_of(t), count, first)
            for t, count in zip(trials, games, strict=True)
        ]
        self.played += sum(games)
        title = trials[0].case.scenario.name if trials else ""
        with self.working(title, sum(games)) as opened:
            return runner.play_all(jobs, *opened)

    def play(self, trials: Sequence[Trial]) -> list[Played]:
        """The bare facts of each trial's games."""
        return self._play(trials, [trial.games for trial in trials])

    def _run(self, trial: Trial, played: Played) -> Run:
        games = Games(runner.games_table(trial.case, played.columns))
        record = describe_case(trial.case, list(trial.players))
        known = case_notes(trial.case) + player_notes(trial.case, trial.players)
        record.notes = [*trial.notes, *known, *play_notes(trial.case, games)]
        record.notes = with_practice_note(record.notes, [record])
        record.cpu_seconds = played.cpu_seconds
        return Run(record, self._seed_of(trial), games)

    def runs(self, trials: Sequence[Trial]) -> list[Run]:
        """Play the trials, and return a `Run` of each."""
        return list(map(self._run, trials, self.play(trials)))

    def runs_to(
        self, size: Size, trials: Sequence[Trial], measure: Callable[[list[Run]], list[Width]]
    ) -> tuple[list[Run], list[Width]]:
        """Play the trials equally for as long as that helps, and give the intervals' widths."""
        held: list[Played] = []
        runs: list[Run] = []
        widths: list[Width] = []

        def width_after(total: int) -> float:
            first = len(runs[0].games) if runs else 0
            more = self._play(trials, [total - first] * len(trials), first)
            held[:] = list(map(Played.then, held, more)) if held else more
            runs[:] = map(self._run, trials, held)
            if size.precision is None:
                return 0.0
            widths[:] = measure(runs)
            return max(map(size.to_narrow, widths))

        play_to(size, width_after)
        return runs, widths


def score_widths(runs: list[Run]) -> list[Width]:
    """The widths of the intervals of each side's score in these runs."""
    return [run._measure(side).width for run in runs for side in run.sides]
