"""Sets a stored run up again from its manifest, running only policy files that `--trust` names."""

import dataclasses
import os
from collections.abc import Iterable, Sequence
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from experiments.core.play.runner import games_table
from experiments.core.results.manifest import CaseRecord, OwnCode, PlayerRecord, case_of
from experiments.core.results.run import Run
from policies.bundled import bundled_player
from policies.catalog import UntrustedError, look_up
from policies.custom import builder
from policies.learner import trained
from simcore.core.case import Case
from simcore.core.engine import Engine, Player
from simcore.messages import shell
from simcore.messages.errors import InputError

Trust = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


def trusted_files(given: Trust) -> tuple[Path, ...]:
    """The files that `--trust` names, checked to exist."""
    names: Sequence[Any] = given if isinstance(given, list | tuple) else [given]
    for name in names:
        if not isinstance(name, str | os.PathLike) or not os.path.isfile(os.path.expanduser(name)):
            raise InputError("it should be a policy file, FILE.py", source=f"--trust {name}")
    return tuple(Path(name).expanduser() for name in names)


def check_needed(trusted: Sequence[Path], records: Iterable[CaseRecord]) -> None:
    """Refuse a trusted file that none of the players comes from."""
    codes = [seat.code for record in records for seat in record.policies.values()]
    used = {code.file_name for code in codes if code}
    for path in trusted:
        if not {path.name, path.resolve().name} & used:
            raise InputError("no player here comes from that file", source=f"--trust {path}")


def trust_cure(error: UntrustedError) -> str:
    """The error's cause, with the option that would let the file run."""
    return f"{error.cause}; read that file, and then add --trust {shell.quote(error.code)}"


_CHANGED = "The rules, units or players have changed since; run the case again."


def _from_file(file: str, trusted: Sequence[Path]) -> Player:
    """The player in a policy file, which runs only if the user has trusted it."""
    path, _, name = file.rpartition(":")
    stem = PureWindowsPath(path).name  # it parts at either slash
    for place in sorted(trusted, key=lambda own: str(own.resolve()) != path):
        if stem in (place.name, place.resolve().name) and place.is_file():
            return look_up(f"{place}:{name}")
    if not os.path.isfile(path):
        raise InputError(f"its policy file, {path}, is gone; give its new place with --trust")
    raise UntrustedError(Path(path), name)


def _own_player(
    seat: PlayerRecord, code: OwnCode, trusted: Sequence[Path], is_fresh: bool
) -> Player:
    player: Player | None = builder.READY_PLAYERS.get((code.source, seat.base))
    if code.file and not is_fresh:
        # The user has named a file that this process has played.
        is_named = isinstance(player, builder.OwnPlayer) and player.file == code.file
        named = [Path(code.file.rpartition(":")[0])] if is_named else []
        player = _from_file(code.file, trusted or named)
    if player is None:
        raise InputError(
            f"the player {seat.name!r} was given as an object, which this process does not have. "
            "To see a game, replay the scenario with that `policy` and the run's seed"
        )
    if not isinstance(player, builder.OwnPlayer) or builder.code_hash(player) != code.source:
        raise InputError(f"the code of the player {seat.name!r} has changed")
    if player.base != seat.base:
        raise InputError(f"the player {seat.name!r} is no longer based on {seat.base}")
    return builder.make_ready(dataclasses.replace(player, python=code.python))


def player_of(
    seat: PlayerRecord, ruleset: str, trusted: Sequence[Path], is_fresh: bool = False
) -> Player:
    """The player with the weights that the seat records. One added since has its default."""
    if seat.code:
        player = _own_player(seat, seat.code, trusted, is_fresh)
    else:
        player = bundled_player(seat.base or seat.name, ruleset)
    if seat.learned:
        if seat.learned._data is None:
            raise InputError(f"its players, {seat.learned.file}, are missing or damaged")
        player = trained.with_training(player, trained.from_file(seat.learned._data))
    weights = {key: seat.weights.get(key, usual) for key, usual in player.weights.items()}
    return dataclasses.replace(player, name=seat.name, weights=weights, base=seat.base)


def reopen(
    run: Run, trusted: Sequence[Path] = (), is_fresh: bool = False
) -> tuple[Case, list[Player]]:
    """The case and players as they were played, with the victory levels that they aimed at.

    `is_fresh` says that this command played the run, so that no policy file need run again.
    """
    record = run.record
    try:
        case = case_of(record, victory=record.played_for, values=record.played_values)
        if record.policies.keys() != case.scenario.sides.keys():
            raise InputError("its players are not those of its sides")
        seats = [record.policies[side.name] for side in case.sides]
        players = [player_of(seat, record.ruleset, trusted, is_fresh) for seat in seats]
    except UntrustedError as error:
        raise InputError(trust_cure(error), source=run.label) from None
    except InputError as error:
        cause = f"the saved run cannot be set up again: {error}. {_CHANGED}"
        raise InputError(cause, source=run.label) from None
    return case, players


def verify(run: Run, engine: Engine, first: int, count: int = 1) -> None:
    """Refuse games unless every stored fact of them comes out the same."""
    apart = ["game", "level"] if run.record.played_for else ["game"]
    stored = run._rows.span(first, first + count).drop(columns=apart)
    rows = [engine.play(run.seed, game, 1)[0] for game in range(first, first + count)]
    now = games_table(engine.case, np.array(rows).T)
    for name in stored.columns.intersection(now.columns):
        for row in np.flatnonzero(stored[name].to_numpy() != now[name].to_numpy()):
            change = f"{name} was {stored[name].iloc[row]}, and is now {now[name].iloc[row]}"
            cause = f"game {first + row} no longer comes out as stored: {change}. {_CHANGED}"
            raise InputError(cause, source=run.label)
