"""`sweep`."""

import itertools
import math
from typing import Unpack

from experiments.core.arguments.cases import CaseLike, Policies, labelled, seat_players, side_of
from experiments.core.arguments.precision import size_of
from experiments.core.arguments.vary import MAX_VALUES, Family, Varied, read_keys, shown
from experiments.core.commands.request import PlayOptions, Request, with_options
from experiments.core.play.session import Trial, score_widths
from experiments.core.play.study_practice import StudyPractice
from experiments.core.results.notes import by_values, merged, untallied
from experiments.core.results.run import Run
from experiments.forces.rebuying import Rebuying
from experiments.sweeps.result import Sweep, SweepRecord
from simcore.messages.errors import InputError


def _trials(family: Family, values: list[list[object]], policy: Policies) -> list[Trial]:
    """A trial for each combination of values, the last key's changing fastest."""
    if (cells := math.prod(map(len, values))) > MAX_VALUES:
        raise InputError(
            f"that is {cells:,} cases, and a sweep has {MAX_VALUES:,}", source="--vary"
        )
    trials, names = list[Trial](), family.short_names()
    for cell in itertools.product(*values):
        label = " ".join(f"{name}={shown(value)}" for name, value in zip(names, cell, strict=True))
        case = labelled(family.at(*cell), label)
        players = trials[0].players if trials else seat_players(case, policy)
        if trials and case.scenario.sides.keys() != trials[0].case.scenario.sides.keys():
            raise InputError(f"{label} changes the sides", source="--vary")
        trials.append(Trial(case, players))
    return trials


def _notes(family: Family, values: list[list[object]], runs: list[Run]) -> list[str]:
    """The notes of all the runs, each with the values of the keys at which it holds."""
    cells = {
        run.label: dict(zip(family.short_names(), map(shown, cell), strict=True))
        for run, cell in zip(runs, itertools.product(*values), strict=True)
    }
    return merged({run.label: untallied(run.notes) for run in runs}, by_values(cells))


@with_options
def sweep(
    case: CaseLike,
    *,
    vary: Varied,
    side: str | None = None,
    games: int | None = None,
    precision: float | None = None,
    rebuy: str | None = None,
    rebuy_games: int | None = None,
    **options: Unpack[PlayOptions],
) -> Sweep:
    """Play a case at every combination of some keys' values, all on the same seeds.

    Args:
        case: A bundled name or a file, optionally followed by `:variant+variant`; or a `Case`.
        vary: For each key's path, a list of values or a range such as "8..14" or "1..3:0.5".
        side: Whose score to show; the first side's by default.
        games: How many of each combination to play; 10,000 by default.
        precision: Play until each score's interval is this narrow; `games` is then the most.
        rebuy: A side whose best force is first searched for in each case.
        rebuy_games: The games for each such search; 50,000 by default.
    """
    with Request("sweep", options) as request:
        family = Family(case, request.set, request.unset, read_keys(vary))
        values = [key.values() for key in family.keys]
        trials = _trials(family, values, request.policy)
        keys = {key.path: own for key, own in zip(family.keys, values, strict=True)}
        grid = SweepRecord(side=side_of(trials[0].case, side), keys=keys)
        size = size_of(games, precision, 10_000)
        rebuying = Rebuying.for_sweep(trials, list(keys), rebuy, rebuy_games)
        session = request.session
        practice = StudyPractice.for_trials(session, trials, rebuying.sample() if rebuying else ())
        request.claim()
        if rebuying is not None:
            trials = rebuying.best_trials(session, practice)
        runs, missed = practice.runs_to(size, trials, score_widths)
        own = {"vary": [key.text for key in family.keys], "side": side, **size.options()}
        asked = request.provenance(case, **own, rebuy=rebuy, rebuy_games=rebuy_games)
        notes = _notes(family, values, runs) + missed
        return request.conclude(Sweep, asked, family.label, runs, grid, notes)
