"""`run` and `compare`."""

import os
from collections.abc import Sequence

from experiments.core.arguments.cases import CaseLike, Policies, open_case, open_cases, seat_players
from experiments.core.arguments.precision import Size, size_of
from experiments.core.play.session import Scheduler, Session, Trial, widest_score
from experiments.core.results.comparison import Comparison
from experiments.core.results.manifest import Manifest, describe_case
from experiments.core.results.provenance import Provenance, provenance_of
from experiments.core.results.run import Run
from experiments.core.storage.destination import Destination
from simcore.core.case import Case
from simcore.messages.errors import InputError
from simcore.scenario.files import inputs
from simcore.scenario.files.patches import Settings

DEFAULT_GAMES = 10_000


def _widest(runs: list[Run]) -> float:
    if not runs[1:]:
        return widest_score(runs)
    differences = Comparison(runs).differences
    return max(widest_score(runs), float((differences["high"] - differences["low"]).max()))


def _manifest(lab: Session, size: Size, trials: list[Trial], how: Provenance) -> Manifest:
    return Manifest(
        command="compare" if trials[1:] else "run",
        asked=how.asked,
        steps=how.steps,
        seed=lab.seed,
        games=size.games,
        precision=size.precision,
        most_games=None if size.precision is None else size.games,
        cases=[describe_case(trial.case, list(trial.players)) for trial in trials],
    )


def _play(lab: Session, size: Size, trials: list[Trial], how: Provenance) -> Run | Comparison:
    runs, missed = lab.runs_to(size, trials, _widest)
    for played in runs:
        played.notes += missed
    result = Comparison(runs) if runs[1:] else runs[0]
    result.manifest, result._files = _manifest(lab, size, trials, how), how.files
    result.manifest.games, result.manifest.cases = runs[0].count, [each.record for each in runs]
    return result


@inputs.recording()
def run(
    case: CaseLike,
    *,
    games: int | None = None,
    precision: float | None = None,
    seed: int = 0,
    threads: int | None = None,
    scheduler: Scheduler = None,
    set: Settings = (),
    unset: Sequence[str] = (),
    policy: Policies = (),
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> Run:
    """Play a case: a bundled name or a file, optionally followed by `:variant+variant`.

    It plays 10,000 `games` by default. With `precision` it plays until each score's interval is
    that narrow from end to end, and `games` is the most that it may play.
    `set` maps paths in the scenario to new values, and `unset` lists paths to delete first.
    `policy` maps sides to players. `out` is a folder for the games, their manifest and the chart.
    `scheduler` is a Dask scheduler's address or a `Client`, whose workers then play the games.
    Bad input raises `InputError`.
    """
    opened = open_case(case, set, unset)
    trial, size = (
        Trial(opened, seat_players(opened, policy)),
        size_of(games, precision, DEFAULT_GAMES),
    )
    lab = Session(seed, threads, progress, scheduler)
    how = provenance_of(
        "run", case, **size.options(), seed=seed, unset=unset, set=set, policy=policy
    )
    with Destination(out, overwrite, _manifest(lab, size, [trial], how)) as destination:
        result = destination.keep(_play(lab, size, [trial], how))
    assert isinstance(result, Run)
    return result


def _check_comparable(cases: list[Case]) -> None:
    if len(cases) < 2:
        raise InputError("give at least two cases", source="compare")
    sides = cases[0].scenario.sides.keys()
    for case in cases:
        if case.scenario.sides.keys() != sides:
            cause = f"its sides are not those of {cases[0].label}: {', '.join(sides)}"
            raise InputError(cause, "sides", case.label)


@inputs.recording()
def compare(
    *cases: CaseLike,
    games: int | None = None,
    precision: float | None = None,
    rebuy: str | None = None,
    rebuy_games: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    scheduler: Scheduler = None,
    set: Settings = (),
    unset: Sequence[str] = (),
    policy: Policies = (),
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> Comparison:
    """Play each case on the same seeds, and compare each with the first.

    `rebuy` names a side whose best force is first searched for in each case, in `rebuy_games`
    games. `precision` holds for the differences too. The other options are those of `run`, and
    apply to every case. A `Case` has settings of its own.
    """
    from experiments.forces.rebuying import Rebuying

    opened = open_cases(cases, set, unset)
    _check_comparable(opened)
    trials = [Trial(case, seat_players(case, policy)) for case in opened]
    lab, size = (
        Session(seed, threads, progress, scheduler),
        size_of(games, precision, DEFAULT_GAMES),
    )
    rebuying = Rebuying.for_comparison(trials, rebuy, rebuy_games)
    shared = {"seed": seed, "unset": unset, "set": set, "policy": policy}
    how = provenance_of(
        "compare", *cases, **size.options(), rebuy=rebuy, rebuy_games=rebuy_games, **shared
    )
    wanted = _manifest(lab, size, trials, how) if rebuying is None else None
    with Destination(out, overwrite, wanted) as destination:
        trials = trials if rebuying is None else rebuying.best_trials(lab)
        result = destination.keep(_play(lab, size, trials, how))
    assert isinstance(result, Comparison)
    return result
