"""Plays one case with several sets of players, for `tournament`, `tune` and `audit`."""

import os
from collections.abc import Mapping, Sequence
from concurrent import futures
from typing import TypeVar

import numpy as np
import pydantic

from experiments.results import storage
from experiments.results.manifest import describe_case, product_version
from experiments.results.notes import case_notes, run_notes
from experiments.results.run import Run
from experiments.results.study import STUDIES, Study, StudyManifest
from experiments.running import runner
from experiments.running.cases import MAX_SEED, whole_number
from experiments.running.progress import compile_notice, progress_bar
from experiments.tuning.arena import Arena
from experiments.tuning.search import Found, search
from experiments.tuning.space import Space
from simcore.engine import Engine, Player
from simcore.errors import IllegalOrderError, InputError, unknown
from simcore.files.case import Case

MAX_GAMES = 2**31 - 1
_UNFINISHED = 0.02  # of games; fewer are not worth a note

S = TypeVar("S", bound=Study)


def _unfinished(runs: list[Run]) -> list[str]:
    shares = {run.label: float((run.games["ending"] != "finished").mean()) for run in runs}
    worst, share = max(shares.items(), key=lambda item: item[1])
    note = f"Up to {share:.0%} of games ({worst}) stalled or were capped, and count as they stood."
    return [note] * (share >= _UNFINISHED)


class Session:
    """The options that the studies share, checked before any play."""

    def __init__(self, case: Case, seed: int, threads: int | None, progress: bool) -> None:
        self.case, self.sides, self.progress = case, list(case.scenario.sides), progress
        self.seed = whole_number("--seed", seed, 0, MAX_SEED)
        threads = runner.available_threads() if threads is None else threads
        self.threads = whole_number("--threads", threads, 1, runner.MAX_THREADS)

    def seat_of(self, side: str) -> int:
        if side not in self.sides:
            raise InputError(unknown("side", str(side), self.sides), source="--side")
        return self.sides.index(side)

    def _engine(self, players: Sequence[Player]) -> Engine:
        with compile_notice(self.progress):
            return Engine(self.case, players)

    def play(self, seatings: Mapping[str, Sequence[Player]], games: int) -> list[Run]:
        """For each set of players, the very games that `run` would play."""
        engines, runs = {label: self._engine(players) for label, players in seatings.items()}, []
        with progress_bar(self.case.label, games * len(seatings), self.progress) as advance:
            for label, players in seatings.items():
                played = runner.play(engines.pop(label), games, self.seed, self.threads, advance)
                table, record = (
                    runner.games_table(self.case, played),
                    describe_case(self.case, list(players)),
                )
                record.label, record.cpu_seconds = label, played.cpu_seconds
                record.notes = run_notes(self.case, table)
                runs.append(Run(record, self.seed, table))
        return runs

    def search(self, players: Sequence[Player], side: str, space: Space, games: int) -> Found:
        """Its games have a seed of their own, so those of `play` are fresh."""
        engine, rng = (
            self._engine(players),
            np.random.default_rng([self.seed, self.seat_of(side), 1]),
        )
        pool = futures.ThreadPoolExecutor(self.threads)
        try:
            with progress_bar(f"Tuning {side}", games, self.progress) as advance:
                arena = Arena(engine, side, space, int(rng.integers(MAX_SEED)), pool, advance)
                return search(arena, len(space.names), games, rng)
        except IllegalOrderError as error:
            aside = f"The {side} had weights that the search was trying, so a replay may differ."
            raise IllegalOrderError(f"{error}\n{aside}") from None
        finally:
            pool.shutdown(cancel_futures=True)

    def conclude(
        self, kind: type[S], runs: list[Run], study: pydantic.BaseModel, notes: list[str]
    ) -> S:
        manifest = StudyManifest(
            command=next(name for name, home in STUDIES.items() if home[1] == kind.__name__),
            version=product_version(),
            scenario=self.case.label,
            seed=self.seed,
            games=len(runs[0].games),
            notes=case_notes(self.case) + _unfinished(runs) + notes,
            study=study.model_dump(),
            cases=[run.record for run in runs],
        )
        return kind(manifest, runs)


class Destination:
    """Where `--out` says that a study goes, if anywhere. Made before any play, to check it."""

    def __init__(self, out: str | os.PathLike[str] | None, overwrite: bool) -> None:
        self.folder = None if out is None else storage.make_folder(out)
        if self.folder is not None:
            storage.claim_for_study(self.folder, overwrite)
        elif overwrite:
            raise InputError("it needs --out", source="--overwrite")

    def keep(self, result: S) -> S:
        if self.folder is not None:
            storage.save(self.folder, result.manifest, result)
        return result
