"""`replay`."""

import dataclasses
import os
from collections.abc import Sequence

import pandas as pd

from experiments.replays import choosing, saved
from experiments.replays.choosing import Choice
from experiments.replays.telling import tell
from experiments.results.replay import Replay
from experiments.results.run import Run
from experiments.results.storage.pages import page_path
from experiments.running import runner
from experiments.running.cases import (
    MAX_SEED,
    CaseLike,
    Policies,
    open_case,
    seat_players,
    whole_number,
)
from experiments.running.lab import Lab, Scheduler, Trial
from experiments.running.progress import compile_notice
from experiments.running.trust import Trust, check_needed, trusted_files
from simcore.core.engine import Player, engine_for
from simcore.messages.errors import InputError
from simcore.scenario.case import Case
from simcore.scenario.changes import Settings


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


def _survey(lab: Lab, case: Case, players: Sequence[Player], choice: Choice) -> pd.DataFrame:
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
    choice, run = Choice(game, typical, longest, level, games), saved.stored_run(case, label)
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
    lab = Lab(seed, threads, progress, scheduler)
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
