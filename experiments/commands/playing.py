"""`run` and `compare`."""

import dataclasses
import os
from collections.abc import Sequence
from typing import Literal

from experiments.results import storage
from experiments.results.comparison import Comparison
from experiments.results.manifest import Manifest, describe_case, product_version
from experiments.results.notes import run_notes
from experiments.results.run import Run
from experiments.running import runner
from experiments.running.cases import (
    MAX_SEED,
    CaseLike,
    Policies,
    open_case,
    seat_players,
    whole_number,
)
from experiments.running.progress import compile_notice, progress_bar
from simcore.engine import Engine
from simcore.errors import InputError
from simcore.files.case import Case, Settings

DEFAULT_GAMES = 10_000
MAX_GAMES = 2**31 - 1


class _Batch:
    """Checks every input when it is made, so that no mistake surfaces after hours of play."""

    def __init__(
        self,
        command: Literal["run", "compare"],
        cases: list[Case],
        policy: Policies,
        games: int,
        seed: int,
        threads: int | None,
    ) -> None:
        self.cases, self.players = cases, [seat_players(case, policy) for case in cases]
        threads = runner.available_threads() if threads is None else threads
        self.threads = whole_number("--threads", threads, 1, runner.MAX_THREADS)
        self.manifest = Manifest(
            command=command,
            version=product_version(),
            seed=whole_number("--seed", seed, 0, MAX_SEED),
            games=whole_number("--games", games, 1, MAX_GAMES),
            cases=list(map(describe_case, cases, self.players)),
        )

    def play(
        self, out: str | os.PathLike[str] | None, overwrite: bool, progress: bool
    ) -> list[Run]:
        manifest, runs = self.manifest, []
        folder = None if out is None else storage.make_folder(out)
        if folder is not None:
            storage.claim(folder, manifest, overwrite)
        elif overwrite:
            raise InputError("it needs --out", source="--overwrite")
        for case, players, record in zip(self.cases, self.players, manifest.cases, strict=True):
            with compile_notice(progress):
                engine = Engine(case, players)
            with progress_bar(case.label, manifest.games, progress) as advance:
                played = runner.play(engine, manifest.games, manifest.seed, self.threads, advance)
            games = runner.games_table(case, played)
            record.notes, record.cpu_seconds = run_notes(case, games), played.cpu_seconds
            runs.append(Run(record, manifest.seed, games))
        if folder is not None:
            storage.save(folder, manifest, Comparison(runs) if runs[1:] else runs[0])
        return runs


def run(
    case: CaseLike,
    *,
    games: int = DEFAULT_GAMES,
    seed: int = 0,
    threads: int | None = None,
    set: Settings = (),
    unset: Sequence[str] = (),
    policy: Policies = (),
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> Run:
    """Play a case: a bundled name or a file, optionally followed by `:variant+variant`.

    `set` maps paths in the scenario to new values, and `unset` lists paths to delete first.
    `policy` maps sides to players. `out` is a folder for the games, their manifest and the chart.
    Bad input raises `InputError`.
    """
    batch = _Batch("run", [open_case(case, set, unset)], policy, games, seed, threads)
    return batch.play(out, overwrite, progress)[0]


def _comparable(cases: list[Case]) -> list[Case]:
    """The cases, each under a label of its own."""
    if len(cases) < 2:
        raise InputError("give at least two cases", source="compare")
    labelled: dict[str, Case] = {}
    for case in cases:
        if case.scenario.sides.keys() != cases[0].scenario.sides.keys():
            cause = (
                f"its sides are not those of {cases[0].label}: {', '.join(cases[0].scenario.sides)}"
            )
            raise InputError(cause, "sides", case.label)
        label, number = case.label, 1
        while label in labelled:
            number += 1
            label = f"{case.label} ({number})"
        labelled[label] = dataclasses.replace(case, label=label)
    return list(labelled.values())


def compare(
    *cases: CaseLike,
    games: int = DEFAULT_GAMES,
    seed: int = 0,
    threads: int | None = None,
    set: Settings = (),
    unset: Sequence[str] = (),
    policy: Policies = (),
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> Comparison:
    """Play `games` games of each case on the same seeds, and compare each with the first.

    The options are those of `run`, and apply to every case. A `Case` has settings of its own.
    """
    given = [c for case in cases for c in (case if isinstance(case, list | tuple) else [case])]
    opened = _comparable([open_case(case, set, unset) for case in given])
    batch = _Batch("compare", opened, policy, games, seed, threads)
    return Comparison(batch.play(out, overwrite, progress))
