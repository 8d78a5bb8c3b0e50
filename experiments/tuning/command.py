"""`tune`."""

import dataclasses
import numbers
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from experiments.core.arguments.cases import (
    MAX_GAMES,
    CaseLike,
    Policies,
    open_case,
    seat_players,
    whole_number,
)
from experiments.core.commands.request import CaseStudy, side_of
from experiments.core.disk import files
from experiments.core.play.session import Scheduler
from experiments.core.results.provenance import provenance_of
from experiments.core.storage import manifests
from experiments.core.storage.destination import Destination, not_saved
from experiments.tuning.result import AFTER, BEFORE, UNSPOILED, Search, Tuning
from experiments.tuning.search import LEAST_GAMES, Found
from experiments.tuning.space import Space, tunable
from experiments.tuning.weights_file import WeightsPath, check_path
from policies.shared.weight_files import MAX_WEIGHT
from simcore.core.engine import Player
from simcore.messages.errors import InputError
from simcore.scenario.files import inputs
from simcore.scenario.files.patches import Settings

_MOST_SPOIL = 3
_NAMELESS = "a weights file cannot name this player, since it is in no file of its own"
_NOTES = [
    "The gain is against this opponent in this case, and may not hold against others.",
    "A weight that hardly matters can drift far, so a large move need not be a useful one.",
]


def _names(player: Player, side: str, only: Any) -> list[str]:
    patterns = [only] if isinstance(only, str) else [] if only is None else only
    if not isinstance(patterns, list | tuple) or not all(isinstance(p, str) for p in patterns):
        raise InputError(f"should be a list of patterns, not {only!r}", source="--only")
    if not (names := tunable(player, patterns)):
        cause = f"{player.name} has no weights from 0 to {MAX_WEIGHT:,.0f} to tune"
        raise InputError(cause, source=f"--policy {side}={player.name}")
    return names


def _spoiled(player: Player, names: list[str], spoil: Any, seed: int) -> Player:
    if (
        isinstance(spoil, bool)
        or not isinstance(spoil, numbers.Real)
        or not 0 < float(spoil) <= _MOST_SPOIL
    ):
        cause = f"should be over 0 and at most {_MOST_SPOIL}, not {spoil!r}"
        raise InputError(cause, source="--spoil")
    return Space(player, names).player(
        np.random.default_rng(seed).normal(0, float(spoil), len(names))
    )


def _is_tuned_before(destination: Destination, name: str) -> bool:
    """Whether the folder's file of that name is as an earlier `tune` wrote it there."""
    folder, held = destination.folder, destination.held
    return folder is not None and name in manifests.owned(folder, held)


def _weights_path(
    save: Any, side: str, player: Player, named: bool, destination: Destination, overwrite: bool
) -> WeightsPath | None:
    if save is False:
        return None
    if save is True:
        path = (destination.folder or Path()) / f"tuned-{side}.toml"
        return WeightsPath(path, player, named, _is_tuned_before(destination, path.name))
    if not isinstance(save, str | os.PathLike):
        raise InputError(f"should be a path, True or False, not {save!r}", source="--save")
    file = WeightsPath(check_path(save, overwrite), player, named, overwrite)
    if not file.usable:
        raise InputError(_NAMELESS, source=f"--save {save}")
    return file


def _description(session: CaseStudy, side: str, players: Sequence[Player]) -> str:
    seat = session.seat_of(side)
    others = " and ".join(player.name for k, player in enumerate(players) if k != seat)
    words = " ".join([session.case.label, *session.case.changes])
    return f"Tuned as the {side} in {words}, against {others}."


@dataclasses.dataclass
class _Saved:
    player: Player  # under the name that `--policy` takes, if it has a file
    path: str | None = None
    notes: list[str] = dataclasses.field(default_factory=list)
    extra: dict[str, bytes] = dataclasses.field(default_factory=dict)  # to save with the result
    error: str | None = None


def _save(tuned: Player, file: WeightsPath | None, description: str, in_result: bool) -> _Saved:
    """Write the weights now, unless they are one of the files of the result."""
    if file is None:
        return _Saved(tuned)
    if not file.usable:
        return _Saved(tuned, notes=[f"Nothing was saved: {_NAMELESS}. Use the result's `player`."])
    path, contents = file.place(), file.contents(tuned, description)
    saved = _Saved(dataclasses.replace(tuned, name=file.usage(path)), str(path))
    if in_result:
        return dataclasses.replace(saved, extra={path.name: contents})
    try:
        with files.writing(path, "--save"):
            files.put(path, contents)
    except InputError as error:
        return _Saved(tuned, error=f"{error}. The tuned weights are not saved there.")
    return saved


def _record(
    found: Found, side: str, names: list[str], spoil: float | None, path: str | None
) -> Search:
    return Search(
        side=side,
        games=found.games,
        spoil=spoil,
        tried=len(names),
        live=[name for name, live in zip(names, found.live, strict=True) if live],
        history=list(found.history),
        path=path,
    )


def _seatings(
    players: Sequence[Player], seat: int, own: Mapping[str, Player]
) -> dict[str, list[Player]]:
    return {label: [*players[:seat], p, *players[seat + 1 :]] for label, p in own.items()}


@inputs.recording()
def tune(
    case: CaseLike,
    *,
    side: str,
    games: int = 100_000,
    confirm_games: int = 10_000,
    only: Sequence[str] = (),
    spoil: float | None = None,
    save: str | os.PathLike[str] | bool = True,
    seed: int = 0,
    threads: int | None = None,
    scheduler: Scheduler = None,
    set: Settings = (),
    unset: Sequence[str] = (),
    policy: Policies = (),
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> Tuning:
    """Fit the weights of `side`'s player against the others, in at most `games` games.

    It then plays `confirm_games` fresh games, before and after. `only` lists patterns of the
    weights to fit. `spoil` first multiplies each by a log-normal factor with that sigma. `save` is
    the path of the weights file: True for tuned-SIDE.toml, in `out` or here, and False for none.
    The other options are those of `run`. Bad input raises `InputError`.
    """
    session = CaseStudy(open_case(case, set, unset), seed, threads, progress, scheduler)
    side = side_of(session.case, str(side))
    seat, players = session.seat_of(side), seat_players(session.case, policy)
    games = whole_number("--games", games, LEAST_GAMES, MAX_GAMES)
    confirm_games = whole_number("--confirm-games", confirm_games, 1, MAX_GAMES)
    given, names = players[seat], _names(players[seat], side, only)
    start = given if spoil is None else _spoiled(given, names, spoil, session.seed)
    if overwrite and out is None and isinstance(save, bool):
        raise InputError("it needs --out or --save", source="--overwrite")
    named = not isinstance(policy, Mapping) or isinstance(policy.get(side), str | os.PathLike)
    sizes = {"games": games, "confirm_games": confirm_games, "only": only, "spoil": spoil}
    how = provenance_of(
        "tune", case, side=side, **sizes, seed=seed, unset=unset, set=set, policy=policy
    )
    with Destination(out, overwrite and out is not None) as destination:
        file = _weights_path(save, side, given, named, destination, overwrite)
        space, description = Space(start, names), _description(session, side, players)
        found = session.search(players, side, space, games)
        saved = _save(
            space.player(found.point), file, description, save is True and out is not None
        )
        own = ({} if spoil is None else {UNSPOILED: given}) | {BEFORE: start, AFTER: saved.player}
        runs = session.seatings(_seatings(players, seat, own), confirm_games)
        study = _record(found, side, names, spoil, saved.path)
        result = session.conclude(Tuning, runs, study, _NOTES + saved.notes, how)
        result.player = saved.player
        if saved.error is not None:
            not_saved(result, saved.error)
        return destination.keep(result, saved.extra)
