"""`tune`."""

import dataclasses
import numbers
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from experiments.core.arguments.cases import (
    MAX_GAMES,
    CaseLike,
    Policies,
    labelled,
    policy_pairs,
    side_of,
    whole_number,
)
from experiments.core.commands.request import PlayOptions, Request, with_options
from experiments.core.disk import files
from experiments.core.play.session import Trial
from experiments.core.play.study_practice import StudyPractice
from experiments.core.results.notes import case_notes
from experiments.core.storage import manifests
from experiments.core.storage.saving import Destination, not_saved
from experiments.tuning.evaluator import WeightSpace, tunable
from experiments.tuning.result import (
    AFTER,
    BEFORE,
    UNSPOILED,
    Tuning,
    TuningRecord,
    WeightsPath,
    check_path,
)
from experiments.tuning.search import LEAST_GAMES, SearchOutcome, fit_weights
from policies.bundled import HEURISTIC
from policies.catalog import find_player
from policies.shared.weight_files import MAX_WEIGHT
from simcore.core.case import Case
from simcore.core.engine import Player
from simcore.messages.errors import InputError

_MOST_SPOIL = 3
_NAMELESS = "a weights file cannot name this player, since it is in no file of its own"
_NOTES = [
    "The gain is against this opponent in this case, and may not hold against others.",
    "A weight that hardly matters can drift far, so a large move need not be a useful one.",
]


def _player_to_tune(case: Case, side: str, seated: Player, policy: Policies) -> Player:
    """The side's player, which is `tactical` unless `policy` names another."""
    if side not in (side_of(case, name) for name, _ in policy_pairs(policy)):
        return find_player(HEURISTIC, case.scenario.ruleset)
    if seated.learning and seated.model is None:  # A search has weights of its own.
        cause = "it learns by practice, and not by tuning; use `train`, or tune `tactical`"
        raise InputError(cause, source=f"--policy {side}={seated.name}")
    return seated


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
    return WeightSpace(player, names).player(
        np.random.default_rng(seed).normal(0, float(spoil), len(names))
    )


def _is_tuned_before(destination: Destination, name: str) -> bool:
    """Whether the folder's file of that name is as an earlier `tune` wrote it there."""
    folder, held = destination.folder, destination.held
    return folder is not None and name in manifests.owned(folder, held)


def _weights_path(
    save: Any, side: str, player: Player, request: Request, overwrite: bool
) -> WeightsPath | None:
    policy, destination = request.policy, request.destination
    named = not isinstance(policy, Mapping) or isinstance(policy.get(side), str | os.PathLike)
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


def _description(case: Case, seat: int, players: Sequence[Player]) -> str:
    others = " and ".join(player.name for k, player in enumerate(players) if k != seat)
    words = " ".join([case.label, *case.changes])
    return f"Tuned as the {case.sides[seat].name} in {words}, against {others}."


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
    found: SearchOutcome, side: str, names: list[str], spoil: float | None, path: str | None
) -> TuningRecord:
    return TuningRecord(
        side=side,
        games=found.games,
        spoil=spoil,
        tried=len(names),
        live=[name for name, live in zip(names, found.live, strict=True) if live],
        history=list(found.history),
        path=path,
    )


def _trials(
    case: Case, players: Sequence[Player], seat: int, tried: Mapping[str, Player], games: int
) -> list[Trial]:
    """A trial for each of the players that are `tried` in the seat, under its label."""
    return [
        Trial(labelled(case, label), [*players[:seat], player, *players[seat + 1 :]], games)
        for label, player in tried.items()
    ]


@with_options
def tune(
    case: CaseLike,
    *,
    side: str,
    games: int = 100_000,
    confirm_games: int = 10_000,
    only: Sequence[str] = (),
    spoil: float | None = None,
    save: str | os.PathLike[str] | bool = True,
    **options: Unpack[PlayOptions],
) -> Tuning:
    """Fit the weights of one side's player against the others, and confirm the gain.

    Args:
        case: A bundled name or a file, optionally followed by `:variant+variant`; or a `Case`.
        side: Whose weights to fit. Its player is `tactical` by default.
        games: The most games that the search may play.
        confirm_games: How many fresh games to play, with the weights before and after.
        only: Patterns of the weights to fit, as in "ogre.*"; by default all.
        spoil: As a control, first multiply each weight by a log-normal factor with this sigma.
        save: The weights file's path. True is tuned-SIDE.toml, in `out` or here; False is none.
        overwrite: Whether to replace another result in `out`, or the file that `save` names.
    """
    with Request("tune", options) as request:
        opened, session, overwrite = request.open_case(case), request.session, request.overwrite
        side, players = side_of(opened, str(side)), request.players_for(opened)
        seat = list(opened.scenario.sides).index(side)
        players[seat] = _player_to_tune(opened, side, players[seat], request.policy)
        practice = StudyPractice.for_trials(session, [Trial(opened, players)])
        games = whole_number("--games", games, LEAST_GAMES, MAX_GAMES)
        confirm_games = whole_number("--confirm-games", confirm_games, 1, MAX_GAMES)
        given, names = players[seat], _names(players[seat], side, only)
        start = given if spoil is None else _spoiled(given, names, spoil, session.seed)
        if overwrite and request.out is None and isinstance(save, bool):
            raise InputError("it needs --out or --save", source="--overwrite")
        sizes = {"games": games, "confirm_games": confirm_games, "only": only, "spoil": spoil}
        asked = request.provenance(case, side=side, **sizes)
        request.overwrite = overwrite and request.out is not None
        request.claim()
        file = _weights_path(save, side, given, request, overwrite)
        given, start, *players = practice.seated([given, start, *players])
        space = WeightSpace(start, names)
        found = fit_weights(session, opened, players, side, space, games)
        in_result = save is True and request.out is not None
        saved = _save(
            space.player(found.point), file, _description(opened, seat, players), in_result
        )
        own = ({} if spoil is None else {UNSPOILED: given}) | {BEFORE: start, AFTER: saved.player}
        runs = session.runs(_trials(opened, players, seat, own, confirm_games))
        study = _record(found, side, names, spoil, saved.path)
        notes = case_notes(opened) + _NOTES + saved.notes
        result = request.conclude(
            Tuning, asked, opened.label, runs, study, notes, extra=saved.extra
        )
    result.player = saved.player
    if saved.error is not None:
        not_saved(result, saved.error)
    return result
