"""Sets a stored run up again from its manifest, and checks a game against its stored row."""

import dataclasses
import os
from pathlib import Path
from typing import Any

import numpy as np

from experiments.results.manifest import CaseRecord, OwnCode, Seat
from experiments.results.run import Run
from experiments.results.storage import MANIFEST, load
from experiments.running.cases import CaseLike
from experiments.running.runner import Job, games_table, play_all
from policies.catalog import find_player, look_up
from policies.custom import making
from simcore.engine import Engine, Player
from simcore.errors import InputError, unknown
from simcore.files.case import Case, read_scenario, resolve
from simcore.files.maps import MapFile, build_map
from simcore.files.reading import bundled, validate

_CHANGED = "The rules, units or players have changed since; run the case again."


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
    runs = {run.label: run for run in ([result] if isinstance(result, Run) else result.cases)}
    if label is None and len(runs) > 1:
        cause = f"it holds several cases; pick one with --label: {', '.join(map(repr, runs))}"
        raise InputError(cause, source=str(case))
    if label is not None and label not in runs:
        raise InputError(unknown("case", label, runs), source="--label")
    return next(iter(runs.values())) if label is None else runs[label]


def _from_file(file: str) -> Player:
    """A project that has moved has its file in the working folder."""
    path, _, name = file.rpartition(":")
    for place in (path, os.path.basename(path)):
        if os.path.isfile(place):
            return look_up(f"{place}:{name}")
    raise InputError(f"its policy file, {path}, is gone")


def _own_player(seat: Seat, code: OwnCode) -> Player:
    player = _from_file(code.file) if code.file else making.SEATED.get((code.source, seat.base))
    if player is None:
        raise InputError(
            f"the player {seat.name!r} was given as an object, which this process does not have. "
            "To see a game, replay the scenario with that `policy` and the run's seed"
        )
    if not isinstance(player, making.OwnPlayer) or making.fingerprint(player) != code.source:
        raise InputError(f"the code of the player {seat.name!r} has changed")
    if player.base != seat.base:
        raise InputError(f"the player {seat.name!r} is no longer based on {seat.base}")
    return making.ready(dataclasses.replace(player, python=code.python))


def _player(seat: Seat, ruleset: str) -> Player:
    """The manifest has every weight, so no weights file is needed."""
    name = seat.base or seat.name
    player = _own_player(seat, seat.code) if seat.code else find_player(name, ruleset)
    if seat.weights.keys() != player.weights.keys():
        raise InputError(f"the player {seat.name!r} now has other weights")
    weights = {key: seat.weights[key] for key in player.weights}
    return dataclasses.replace(player, name=seat.name, weights=weights)


def case_of(record: CaseRecord, **tables: Any) -> Case:
    """It needs neither the scenario's file nor the map's. `tables` replace its own."""
    given = {key: table for key, table in tables.items() if table is not None}
    scenario = read_scenario(record.scenario | given)
    board = build_map(validate(MapFile, record.map), scenario.chart())
    return resolve(record.label, scenario, board)


def reopen(run: Run) -> tuple[Case, list[Player]]:
    """As it was played: players aim at the victory levels, so new ones would change a game."""
    record = run.record
    try:
        case = case_of(record, victory=record.played_for, values=record.played_values)
        if record.policies.keys() != case.scenario.sides.keys():
            raise InputError("its players are not those of its sides")
        players = [_player(record.policies[side.name], record.ruleset) for side in case.sides]
    except InputError as error:
        cause = f"the saved run cannot be set up again: {error}. {_CHANGED}"
        raise InputError(cause, source=run.label) from None
    return case, players


def verify(run: Run, engine: Engine, first: int, count: int = 1) -> None:
    """Refuse games unless every stored fact of them comes out the same."""
    apart = ["game", "level"] if run.record.played_for else ["game"]
    stored = run.games.iloc[first : first + count].drop(columns=apart)
    played = play_all([Job(lambda: engine, run.seed, count, first)], 1, lambda _: None)[0]
    now = games_table(engine.case, played)
    for name in stored.columns.intersection(now.columns):
        for row in np.flatnonzero(stored[name].to_numpy() != now[name].to_numpy()):
            change = f"{name} was {stored[name].iloc[row]}, and is now {now[name].iloc[row]}"
            cause = f"game {first + row} no longer comes out as stored: {change}. {_CHANGED}"
            raise InputError(cause, source=run.label)
