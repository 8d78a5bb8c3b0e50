"""`replay`."""

import dataclasses
import os
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from experiments.core.arguments.cases import (
    MAX_SEED,
    CaseLike,
    Policies,
    open_case,
    seat_players,
    whole_number,
)
from experiments.core.disk.files import MANIFEST
from experiments.core.disk.pages import page_path
from experiments.core.play import runner
from experiments.core.play.progress import compile_notice
from experiments.core.play.session import Scheduler, Session, Trial
from experiments.core.replays import choosing, saved
from experiments.core.replays.choosing import Choice
from experiments.core.replays.replay import Replay, tell
from experiments.core.replays.trust import Trust, check_needed, trusted_files
from experiments.core.results.notes import few_of
from experiments.core.results.run import Run
from experiments.loading.command import load
from simcore.core.case import Case
from simcore.core.engine import Player, engine_for
from simcore.messages.errors import InputError, unknown
from simcore.scenario.files.patches import Settings
from simcore.scenario.files.reading import bundled


def _check_stored(run: Run, choice: Choice, options: dict[str, object]) -> None:
    for option, value in options.items():
        if value not in (None, (), [], {}):
            cause = "a saved run is replayed as it was played, so leave this out"
            raise InputError(cause, source=option)
    stored = run.count
    if (choice.game or 0) >= stored:
        raise InputError(f"the run holds games 0 to {stored - 1}", source="--game")
    if (choice.games or 0) > stored:
        raise InputError(f"the run holds only {stored:,} games", source="--games")


def _check_crew(choice: Choice, options: dict[str, object]) -> None:
    for option, value in options.items():
        if value is not None and not choice.searches:
            raise InputError("it needs --typical, --longest or --level", source=option)


def _survey(lab: Session, case: Case, players: Sequence[Player], choice: Choice) -> pd.DataFrame:
    (played,) = lab.play([Trial(case, players, choice.games or choosing.DEFAULT_GAMES)])
    return runner.games_table(case, played.columns)


def replay(
    case: CaseLike | Run,
    *,
    seed: int | None = None,
    game: int | None = None,
    typical: bool = False,
    longest: bool = False,
    level: str | None = None,
    games: int | None = None,
    threads: int | None = None,
    scheduler: Scheduler = None,
    label: str | None = None,
    set: Settings = (),
    unset: Sequence[str] = (),
    policy: Policies = (),
    trust: Trust = (),
    out: str | os.PathLike[str] | None = None,
    progress: bool = True,
) -> Replay:
    """Play one game of a run again, with its log on: by default game 0 of seed 0.

    `typical`, `longest` and `level` each pick a game among the first `games` (1,000).
    `case` may also be a `Run` or the folder of one, which brings its own seed, settings and
    players; `label` picks a case of a saved comparison. `out` is a .html file or a folder for
    the page. `trust` names the policy files that a saved run may run again.
    Bad input raises `InputError`.
    """
    choice, run = Choice(game, typical, longest, level, games), stored_run(case, label)
    check_needed(trusted := trusted_files(trust), [run.record] if run else [])
    crew: dict[str, object] = {"--threads": threads, "--scheduler": scheduler}
    if run is not None:
        own = {"--seed": seed, "--set": set, "--unset": unset, "--policy": policy}
        _check_stored(run, choice, own | crew)
        (opened, players), seed = saved.reopen(run, trusted), run.seed
    else:
        assert not isinstance(case, Run)
        opened = open_case(case, set, unset)
        players = seat_players(opened, policy)
        seed = whole_number("--seed", 0 if seed is None else seed, 0, MAX_SEED)
    if level is not None:
        levels = run.record.levels if run else opened.scenario.victory
        choosing.find_level(level, [known.name for known in levels])
    _check_crew(choice, crew)
    lab = Session(seed, threads, progress, scheduler)
    path = None if out is None else page_path(out, "replay")
    with compile_notice(progress):
        engine, index, picked = engine_for(opened, players), int(game or 0), None
        if choice.searches:
            table = (
                run._rows.span(0, games or run.count)
                if run
                else _survey(lab, opened, players, choice)
            )
            index, picked = choosing.pick(choice, table, list(opened.scenario.sides))
        if run is not None:
            saved.verify(run, engine, index)
        result = tell(engine, seed, index, picked, run)
    if path is not None:
        result.save(path)
    return dataclasses.replace(result, path=path)


def _is_folder(case: CaseLike) -> bool:
    """A bundled name is always the scenario. So is a file's stem, unless the folder is a run."""
    if not isinstance(case, str | os.PathLike) or case in ["", *bundled("scenarios")]:
        return False
    folder = os.path.expanduser(case)
    has_twin = os.path.isfile(f"{folder}.toml")
    return os.path.isfile(Path(folder, MANIFEST)) or (os.path.isdir(folder) and not has_twin)


def stored_run(case: CaseLike | Run, label: str | None) -> Run | None:
    """The run that `case` is or holds, or None if it names a scenario."""
    if not isinstance(case, Run) and not _is_folder(case):
        if label is not None:
            raise InputError("it picks a case of a saved comparison", source="--label")
        return None
    result = case if isinstance(case, Run) else load(str(case))
    runs = result._by_label()
    if label is None and len(result.cases) > 1:
        cause = f"it holds several cases; pick one with --label: {few_of(list(map(repr, runs)))}"
        raise InputError(cause, source=str(case))
    if label is not None and label not in runs:
        raise InputError(unknown("case", label, runs), source="--label")
    return next(iter(runs.values())) if label is None else runs[label]
