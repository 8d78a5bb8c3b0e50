"""Plays trials: any cases with any players, under the options that all commands share."""

import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from experiments.results.manifest import describe_case
from experiments.results.notes import run_notes
from experiments.results.run import Run
from experiments.running import runner
from experiments.running.cases import MAX_SEED, whole_number
from experiments.running.precision import Size, play_to
from experiments.running.progress import Advance, compile_notice, progress_bar
from experiments.running.runner import Job, Played
from simcore.engine import Engine, Player, engine_for
from simcore.files.case import Case


@dataclass(frozen=True)
class Trial:
    """Its run takes the label of its case."""

    case: Case
    players: Sequence[Player]
    games: int = 0
    seed: int | None = None  # by default the command's own, which plays the games of `run`
    notes: Sequence[str] = ()


class Lab:
    """Checks its options when it is made."""

    def __init__(self, seed: int, threads: int | None, progress: bool) -> None:
        self.seed, self.progress = whole_number("--seed", seed, 0, MAX_SEED), progress
        threads = runner.available_threads() if threads is None else threads
        self.threads = whole_number("--threads", threads, 1, runner.MAX_THREADS)
        self.rng = np.random.default_rng([self.seed, 2])
        self.played = 0
        self._advance: Advance | None = None

    def fresh_seed(self) -> int:
        """One that no other trial of this command has used."""
        return int(self.rng.integers(2**48))

    def _engine(self, case: Case, players: Sequence[Player]) -> Engine:
        with compile_notice(self.progress):
            return engine_for(case, players)

    @contextlib.contextmanager
    def working(self, title: str, games: int) -> Iterator[Advance]:
        """One progress bar for all the play inside the block."""
        if self._advance is not None:
            yield self._advance
            return
        try:
            with progress_bar(title, games, self.progress) as self._advance:
                yield self._advance
        finally:
            self._advance = None

    def _seed_of(self, trial: Trial) -> int:
        return self.seed if trial.seed is None else trial.seed

    def _play(self, trials: Sequence[Trial], games: Sequence[int], first: int = 0) -> list[Played]:
        jobs = [
            Job(functools.partial(self._engine, t.case, t.players), self._seed_of(t), count, first)
            for t, count in zip(trials, games, strict=True)
        ]
        self.played += sum(games)
        title = trials[0].case.scenario.name if trials else ""
        with self.working(title, sum(games)) as advance:
            return runner.play_all(jobs, self.threads, advance)

    def play(self, trials: Sequence[Trial]) -> list[Played]:
        """The bare facts of each trial's games."""
        return self._play(trials, [trial.games for trial in trials])

    def _run(self, trial: Trial, played: Played) -> Run:
        table = runner.games_table(trial.case, played)
        record = describe_case(trial.case, list(trial.players))
        record.notes = [*trial.notes, *run_notes(trial.case, table)]
        record.cpu_seconds = played.cpu_seconds
        return Run(record, self._seed_of(trial), table)

    def runs(self, trials: Sequence[Trial]) -> list[Run]:
        return list(map(self._run, trials, self.play(trials)))

    def runs_to(
        self, size: Size, trials: Sequence[Trial], width: Callable[[list[Run]], float]
    ) -> tuple[list[Run], list[str]]:
        """The same number of games of each trial, and a note if `width` is still too great."""
        held: list[Played] = []
        runs: list[Run] = []

        def width_after(total: int) -> float:
            first = len(runs[0].games) if runs else 0
            more = self._play(trials, [total - first] * len(trials), first)
            held[:] = list(map(Played.then, held, more)) if held else more
            runs[:] = map(self._run, trials, held)
            return 0.0 if size.precision is None else width(runs)

        return runs, size.missed(play_to(size, width_after))


def widest_score(runs: list[Run]) -> float:
    return max(float((run.score["high"] - run.score["low"]).max()) for run in runs)
