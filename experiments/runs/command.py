"""`run` and `compare`."""

import itertools
from typing import Unpack

from experiments.core.arguments.cases import CaseLike, check_same_sides, open_cases
from experiments.core.arguments.precision import Size, size_of
from experiments.core.commands.request import PlayOptions, Request, with_options
from experiments.core.play.session import Session, Trial, score_widths
from experiments.core.play.study_practice import StudyPractice
from experiments.core.results.comparison import Comparison
from experiments.core.results.manifest import Manifest, describe_case
from experiments.core.results.provenance import Provenance
from experiments.core.results.run import Run
from experiments.core.statistics.practices import Width
from experiments.forces.rebuying import Rebuying
from simcore.core.case import Case
from simcore.messages.errors import InputError

DEFAULT_GAMES = 10_000


def _widths(runs: list[Run]) -> list[Width]:
    """The widths of the intervals of each score, and of each difference from the first case."""
    comparison = Comparison(runs)
    changes = itertools.starmap(comparison._change, itertools.product(runs[1:], runs[0].sides))
    return score_widths(runs) + [change.width for change in changes]


def _manifest(
    session: Session, size: Size, trials: list[Trial], practice: StudyPractice, asked: Provenance
) -> Manifest:
    return Manifest(
        command="compare" if trials[1:] else "run",
        asked=asked.asked,
        steps=asked.steps,
        seed=session.seed,
        games=size.games,
        precision=size.precision,
        most_games=None if size.precision is None else size.games,
        cases=[describe_case(trial.case, practice.named(trial.players)) for trial in trials],
    )


def _play(
    session: Session, size: Size, trials: list[Trial], practice: StudyPractice, asked: Provenance
) -> Run | Comparison:
    runs, missed = practice.runs_to(size, trials, _widths)
    for played in runs:
        played.notes += missed
    result = Comparison(runs) if runs[1:] else runs[0]
    result.manifest, result._files = _manifest(session, size, trials, practice, asked), asked.files
    result.manifest.games, result.manifest.cases = runs[0].count, [each.record for each in runs]
    return result


@with_options
def run(
    case: CaseLike,
    *,
    games: int | None = None,
    precision: float | None = None,
    **options: Unpack[PlayOptions],
) -> Run:
    """Play a case, and return how often each victory level came up. Bad input raises `InputError`.

    Args:
        case: A bundled name or a file, optionally followed by `:variant+variant`; or a `Case`.
        games: How many to play; 10,000 by default. With `precision`, the most to play.
        precision: Play until each score's interval is this narrow from end to end, as in 0.01.
    """
    with Request("run", options) as request:
        opened, size = request.open_case(case), size_of(games, precision, DEFAULT_GAMES)
        trials = [Trial(opened, request.players_for(opened))]
        practice = StudyPractice.for_trials(request.session, trials)
        asked = request.provenance(case, **size.options())
        request.claim(_manifest(request.session, size, trials, practice, asked))
        result = request.destination.keep(_play(request.session, size, trials, practice, asked))
    assert isinstance(result, Run)
    return result


def _check_comparable(cases: list[Case]) -> None:
    if len(cases) < 2:
        raise InputError("give at least two cases", source="compare")
    check_same_sides(cases)


@with_options
def compare(
    *cases: CaseLike,
    games: int | None = None,
    precision: float | None = None,
    rebuy: str | None = None,
    rebuy_games: int | None = None,
    **options: Unpack[PlayOptions],
) -> Comparison:
    """Play each case on the same seeds, and compare each with the first.

    Args:
        cases: Two or more, each as `run` takes one. A `Case` can have settings of its own.
        games: How many of each case to play; 10,000 by default. With `precision`, the most.
        precision: Play until the interval of each score and each difference is this narrow.
        rebuy: A side whose best force is first searched for in each case.
        rebuy_games: The games for each such search; 50,000 by default.
    """
    with Request("compare", options) as request:
        opened, session = open_cases(cases, request.set, request.unset), request.session
        _check_comparable(opened)
        trials = [Trial(case, request.players_for(case)) for case in opened]
        size = size_of(games, precision, DEFAULT_GAMES)
        rebuying = Rebuying.for_comparison(trials, rebuy, rebuy_games)
        practice = StudyPractice.for_trials(session, trials, rebuying.sample() if rebuying else ())
        asked = request.provenance(*cases, **size.options(), rebuy=rebuy, rebuy_games=rebuy_games)
        if rebuying is None:
            request.claim(_manifest(session, size, trials, practice, asked))
        else:
            request.claim()
            trials = rebuying.best_trials(session, practice)
        result = request.destination.keep(_play(session, size, trials, practice, asked))
    assert isinstance(result, Comparison)
    return result
