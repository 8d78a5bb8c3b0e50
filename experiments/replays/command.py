"""`replay`."""

import dataclasses
import os
from collections.abc import Sequence
from typing import Unpack

import pandas as pd

from experiments.core.arguments.cases import (
    CaseLike,
)
from experiments.core.chances.learning import ChanceSource
from experiments.core.commands.request import GameOptions, Request, with_options
from experiments.core.disk.pages import page_path
from experiments.core.play import runner
from experiments.core.play.progress import compile_notice
from experiments.core.play.session import Session, Trial
from experiments.core.play.study_practice import StudyPractice
from experiments.core.replays import choosing, saved
from experiments.core.replays.choosing import Choice
from experiments.core.replays.replay import Replay, tell
from experiments.core.replays.saved import Trust, check_needed, trusted_files
from experiments.core.results.base import Result
from experiments.core.results.run import Run
from experiments.forces.open_budgets import spend_open_budgets
from experiments.loading.stored import run_in, stored_result
from experiments.replays import position_file
from simcore.core.case import Case
from simcore.core.engine import Player, engine_for
from simcore.messages.errors import InputError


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


def _check_executor(choice: Choice, options: dict[str, object]) -> None:
    for option in ("--threads", "--scheduler"):
        if options.get(option) is not None and not choice.searches:
            raise InputError("it needs --typical, --longest or --level", source=option)


def _survey(
    session: Session, case: Case, players: Sequence[Player], choice: Choice
) -> pd.DataFrame:
    (played,) = session.play([Trial(case, players, choice.games or choosing.DEFAULT_GAMES)])
    return runner.games_table(case, played.columns)


@with_options
def replay(
    case: CaseLike | Result,
    *,
    game: int | None = None,
    typical: bool = False,
    longest: bool = False,
    level: str | None = None,
    games: int | None = None,
    label: str | None = None,
    trust: Trust = (),
    out: str | os.PathLike[str] | None = None,
    save_position: str | os.PathLike[str] | None = None,
    turn: int | None = None,
    side: str | None = None,
    step: str | None = None,
    **options: Unpack[GameOptions],
) -> Replay:
    """Play one game with its log on, and return it move by move.

    Args:
        case: A case as `run` takes one. Or a `Run`, or the folder of one, which brings its own
            seed, settings and players.
        game: The game's number; 0 by default.
        typical: Pick a middling game of the commonest victory level.
        longest: Pick the game with the most turns.
        level: Pick the first game with this victory level.
        games: How many games to pick among: 1,000, or all of a saved run.
        label: Which case of a saved result.
        trust: The policy files that a saved run may run again.
        out: A .html file, or a folder, for the game as a web page.
        save_position: A new .toml file, for a scenario that starts from a step of this game.
        turn: The turn of that step.
        side: The side whose step it is; by default, the one that moves first.
        step: The step; by default "recovery", which starts the side's turn.
    """
    choice, stored = Choice(game, typical, longest, level, games), stored_result(case, label)
    run = None if stored is None else run_in(stored, label)
    check_needed(trusted := trusted_files(trust), [run.record] if run else [])
    given: dict[str, object] = {f"--{k.replace('_', '-')}": value for k, value in options.items()}
    given.pop("--progress", None)
    if run is not None:
        _check_stored(run, choice, given)
    request = Request("replay", options)
    if run is not None:
        (opened, players), seed = saved.reopen(run, trusted), run.seed
    else:
        assert not isinstance(case, Result)
        opened, seed = request.open_case(case), request.session.seed
        players = request.players_for(opened)
    practice = StudyPractice.for_trials(request.session, [] if run else [Trial(opened, players)])
    if practice.task is None:
        _check_executor(choice, given)
    if level is not None:
        levels = run.record.levels if run else opened.scenario.victory
        choosing.find_level(level, [known.name for known in levels])
    path = None if out is None else page_path(out, "replay")
    to_save = position_file.position_request(opened, save_position, turn, side, step)
    spend_open_budgets(request.session)
    players = practice.seated(players)
    with compile_notice(request.session.progress):
        engine, index, picked = engine_for(opened, players), int(game or 0), None
        if choice.searches:
            table = (
                run._rows.span(0, games or run.count)
                if run
                else _survey(request.session, opened, players, choice)
            )
            index, picked = choosing.pick(choice, table, list(opened.scenario.sides))
        if run is not None:
            saved.verify(run, engine, index)
        result = tell(engine, seed, index, picked, run, ChanceSource(opened, players))
        if to_save is not None:
            position_file.save_position(engine, seed, index, to_save)
    if path is not None:
        result.save(path)
    return dataclasses.replace(result, path=path)
