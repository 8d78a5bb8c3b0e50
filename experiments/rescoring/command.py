"""`rescore`."""

import copy
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from experiments.core.arguments.cases import changes_of
from experiments.core.results import wording
from experiments.core.results.base import Result
from experiments.core.results.comparison import Comparison
from experiments.core.results.manifest import Level, Manifest, case_of
from experiments.core.results.provenance import (
    Provenance,
    provenance_after,
    readable_files,
    recipe_of,
)
from experiments.core.results.run import Run
from experiments.core.results.study import Study
from experiments.core.storage.saving import Destination
from experiments.loading.command import load
from simcore.constants.codes import Fact, Status
from simcore.core.case import Case
from simcore.core.programs import evaluate, levels_of
from simcore.loading.cases import load_case, rule_set
from simcore.messages.errors import InputError
from simcore.scenario.expressions.columns import is_clock
from simcore.scenario.expressions.compiler import Code, reads_clock
from simcore.scenario.files import inputs
from simcore.scenario.files.names import slug
from simcore.scenario.files.normalize import Normalizer
from simcore.scenario.files.patches import Changes, PatchedTables, Settings, Tables, split_path
from simcore.scenario.files.reading import Document, Format, Table

_WARNING = (
    "Rescored with no new play. The players aimed at the old victory levels, and might have played "
    "otherwise for the new ones: run the case again to be sure."
)


class _LevelsFile(Table):
    format: Format = 1
    values: dict[str, Any] = {}
    victory: list[dict[str, Any]]


def _read_levels(levels: Any) -> Tables:
    """The new levels: from a list of tables, a file of `[[victory]]` tables, or any case."""
    if levels is None or isinstance(levels, list | tuple):
        return {} if levels is None else {"victory": list(levels)}
    if not isinstance(levels, str | os.PathLike):
        raise InputError(f"should be a file, a case or a list, not {levels!r}", source="--levels")
    path = Path(levels)
    if inputs.is_file(path) and "sides" not in map(slug, (file := Document(path)).tables):
        return file.validated(_LevelsFile).model_dump(exclude={"format"})
    return load_case(levels).scenario.model_dump(include={"victory", "values"}, exclude_none=True)


def _check_paths(changes: Changes) -> None:
    for path in (*changes.unset, *(path for path, _ in changes.pairs())):
        if slug(split_path(path)[0]) not in ("victory", "values"):
            cause = "only the keys under `victory` and `values` can change with no new play"
            raise InputError(cause, path, "rescore")


def _check_play(case: Case, run: Run) -> None:
    played = case_of(run.record, victory=[{"name": "any"}])
    if (case.end, case.conditions) != (played.end, played.conditions):
        cause = "`end` or a `when` uses a new value, which would change the play"
        raise InputError(cause, "values")


def _stored_facts(case: Case, run: Run, programs: list[Code]) -> dict[str, ArrayLike]:
    """The columns that some programs read. Games of format 1 scored nothing for spent units."""
    read = {step.column for code in programs for step in code if step.column}
    for name in sorted(read.difference(run.games)):
        column = case.columns[name]
        is_used_up = column.fact == Fact.UNITS and column.status == Status.USED_UP
        if not is_used_up and column.fact not in (Fact.LAUNCHED, Fact.CONVERTED):
            cause = f"its games were stored without {name}; run it again"
            raise InputError(cause, source=run.label)
    return {name: run.games.get(name, 0) for name in read}


def _clocks(case: Case) -> set[str]:
    columns = {step.column for code in case.levels for step in code if step.column}
    return set(filter(is_clock, columns))


def _check_played_out(case: Case, run: Run) -> None:
    """Refuse levels that read a new part of the clock, for games that stopped before their end.

    Play went on while any fact that its own levels read could change.
    """
    record = run.record
    own = {"victory": record.played_for, "values": record.played_values or {}}
    played = case_of(record, **own) if record.played_for else case_of(record)
    if reads_clock(case.end) and _clocks(case) - _clocks(played):
        has_ended = evaluate(case.end, _stored_facts(case, run, [case.end]), len(run.games)) != 0
        if early := int((~has_ended).sum()):
            games = wording.counted(early, "game")
            cause = f"the new levels read the clock, and {games} stopped before `end` held"
            raise InputError(f"{cause}; run the case with them", source=run.label)


def _rescored(run: Run, levels: Tables, changes: Changes) -> Run:
    old, values = run.record.scenario["victory"], run.record.scenario.get("values", {})
    tables = {"victory": levels.get("victory", old), "values": values | levels.get("values", {})}
    patched = PatchedTables({}, speller := Normalizer(rule_set(run.record.ruleset).scenario))
    try:
        patched.tables = speller.tables(tables)
        for path in changes.unset:
            patched.unset(path, f"--unset {path}")
        for path, value in changes.pairs():
            patched.set(path, copy.deepcopy(value), f"--set {path}")
        patched.tables = {"victory": [], "values": {}} | patched.tables
        case = case_of(run.record, **patched.tables)
        if patched.tables["values"] != values:
            _check_play(case, run)
    except InputError as error:
        raise patched.blame(error, run.label) from None
    _check_played_out(case, run)
    numbers = levels_of(case, _stored_facts(case, run, case.levels), len(run.games))
    names = pd.Index(level.name for level in case.scenario.victory)
    update = {
        "levels": [Level(name=level.name, winner=level.winner) for level in case.scenario.victory],
        "scenario": run.record.scenario | patched.tables,
        "played_for": run.record.played_for or old,
        "played_values": run.record.played_values if run.record.played_for else values,
        "notes": list(dict.fromkeys([_WARNING, *run.notes])),
    }
    games = run._rows.frame.assign(level=pd.Categorical.from_codes(numbers, names))
    return Run(run.record.model_copy(update=update), run.seed, games)


def _rebuilt(result: Result, runs: list[Run], how: Provenance) -> Result:
    """A result like the old one, with these runs. It keeps the versions that played them."""
    shared: dict[str, Any] = {"cases": [run.record for run in runs], "files": {}}
    shared |= {"asked": how.asked, "steps": how.steps}
    rebuilt: Result
    if isinstance(result, Study):
        notes = list(dict.fromkeys([_WARNING, *result.notes]))
        rebuilt = type(result)(result.manifest.model_copy(update=shared | {"notes": notes}), runs)
    else:
        for run in runs:
            run.record.games = run.record.seed = None
        rebuilt = Comparison(runs) if runs[1:] else runs[0]
        if result.manifest is not None:
            shared |= result.manifest.model_dump(include={"version", "rules_version"})
        shared |= {"seed": runs[0].seed, "games": runs[0].count}
        rebuilt.manifest = Manifest(command="compare" if runs[1:] else "run", **shared)
    pages = (kept.file for run in runs for kept in run.record.replays.values())
    rebuilt._files = how.files | readable_files(result, pages)
    for run in runs:
        run._files = rebuilt._files
    return rebuilt


@inputs.recording()
def rescore(
    result: Result | str | os.PathLike[str],
    *,
    levels: Sequence[dict[str, Any]] | str | os.PathLike[str] | None = None,
    set: Settings = (),
    unset: Sequence[str] = (),
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
) -> Any:
    """Judge a result's games by new victory levels, with no new play, as a result of the same kind.

    Args:
        result: A result of any command that plays games, or its folder.
        levels: New levels in place of all the old: a file of `[[victory]]` tables, a case, or a
            list of dicts.
        set: New values for keys under `victory` or `values`, by path.
        unset: Paths of such keys to delete, before `set` applies.
        out: A folder in which to save the new result.
        overwrite: Whether to replace another result in that folder.
    """
    held = result if isinstance(result, Result) else load(result)
    if isinstance(held, Study) and not held.from_games_alone:
        cause = (
            f"{held.manifest.command} steered by the old levels and kept few games; run it again"
        )
        raise InputError(cause, source="rescore")
    given, changes = _read_levels(levels), changes_of(set, unset)
    if not given and not changes.words():
        raise InputError("give the new levels, with --levels or --set", source="rescore")
    _check_paths(changes)
    how = provenance_after(recipe_of(held), "rescore", levels=levels, unset=unset, set=set)
    with Destination(out, overwrite) as destination:
        runs = [_rescored(run, given, changes) for run in held.cases]
        return destination.keep(_rebuilt(held, runs, how))
