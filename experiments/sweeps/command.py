"""`sweep`."""

import itertools
import math
import os
from collections.abc import Sequence

from experiments.core.arguments.cases import CaseLike, Policies, seat_players
from experiments.core.arguments.precision import size_of
from experiments.core.arguments.vary import MAX_VALUES, Family, Varied, read_keys, shown
from experiments.core.commands.request import Heading, conclude, labelled, side_of
from experiments.core.play.session import Scheduler, Session, Trial, widest_score
from experiments.core.results.notes import by_values, merged, untallied
from experiments.core.results.provenance import provenance_of
from experiments.core.storage.destination import Destination
from experiments.forces.rebuying import Rebuying
from experiments.sweeps.result import Grid, Sweep
from simcore.messages.errors import InputError
from simcore.scenario.files import inputs
from simcore.scenario.files.patches import Settings


def _trials(family: Family, values: list[list[object]], policy: Policies) -> list[Trial]:
    """One for each combination of values, the last key's changing fastest."""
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


@inputs.recording()
def sweep(
    case: CaseLike,
    *,
    vary: Varied,
    side: str | None = None,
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
) -> Sweep:
    """Play a case at every combination of the values in `vary`, all on the same seeds.

    `vary` maps paths to lists of values, or to ranges such as "8..14" and "1..3:0.5". Scores are
    those of `side`, the first by default. The other options are those of `compare`.
    """
    family = Family(case, set, unset, read_keys(vary))
    values = [key.values() for key in family.keys]
    trials, name = _trials(family, values, policy), family.label
    grid = Grid(
        side=side_of(trials[0].case, side),
        keys={key.path: own for key, own in zip(family.keys, values, strict=True)},
    )
    lab, size = Session(seed, threads, progress, scheduler), size_of(games, precision, 10_000)
    rebuying = Rebuying.for_sweep(trials, list(grid.keys), rebuy, rebuy_games)
    with Destination(out, overwrite) as destination:
        if rebuying is not None:
            trials = rebuying.best_trials(lab)
        runs, missed = lab.runs_to(size, trials, widest_score)
        own = {"vary": [key.text for key in family.keys], "side": side, **size.options()}
        own |= {"rebuy": rebuy, "rebuy_games": rebuy_games}
        how = provenance_of("sweep", case, **own, seed=seed, unset=unset, set=set, policy=policy)
        cells = (
            zip(family.short_names(), map(shown, c), strict=True)
            for c in itertools.product(*values)
        )
        named = by_values({run.label: dict(cell) for run, cell in zip(runs, cells, strict=True)})
        notes = merged({run.label: untallied(run.notes) for run in runs}, named) + missed
        heading = Heading(name, lab.seed, len(runs[0].games), how)
        return destination.keep(conclude(Sweep, heading, runs, grid, notes))
