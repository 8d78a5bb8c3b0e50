"""`report`."""

import os
from collections.abc import Sequence
from pathlib import Path

from experiments.reports.sections import Writer
from experiments.results import wording
from experiments.results.base import Result
from experiments.results.report import Report
from experiments.results.run import Run
from experiments.results.storage.loading import load
from experiments.results.storage.pages import files_of, page_path
from experiments.results.studies.study import Study
from experiments.running.cases import MAX_GAMES, whole_number
from experiments.running.trust import Trust, check_needed, trusted_files
from simcore.errors import InputError, unknown

_MOST_RUNS = 4


def _chosen(result: Result, labels: Sequence[str]) -> list[Run]:
    runs = result._by_label()
    for label in labels:
        if label not in runs:
            raise InputError(unknown("case", str(label), runs), source="--label")
    chosen = [runs[label] for label in labels] or result._featured()
    distinct = list({run.label: run for run in chosen}.values())
    return distinct if labels else distinct[:_MOST_RUNS]


def _cover(result: Result, runs: list[Run], title: str | None) -> Report:
    """The report, before it has any sections."""
    names = wording.listing(list(dict.fromkeys(run.record.scenario["name"] for run in runs)))
    if isinstance(result, Study):
        facts, usual = [result._heading()], f"{names}: {result.manifest.command}"
    else:
        games = f"{len(runs[0].games):,} games" + " of each case" * bool(result.cases[1:])
        facts, usual = [f"{games}, seed {runs[0].seed}; {runs[0]._players()}"], names
    if len(runs) < len(result.cases):
        shown = "; ".join(run.label for run in runs)
        facts.append(f"The details are of {len(runs)} of its {len(result.cases)} runs: {shown}")
    if any(run.record.played_for for run in runs):
        facts.append("Rescored with no new play: the players aimed at other victory levels")
    notes = list(result.notes)
    return Report(
        usual if title is None else str(title), facts, result.verdict, notes, result.reproduce
    )


def report(
    result: Result | str | os.PathLike[str],
    *,
    out: str | os.PathLike[str] | None = None,
    title: str | None = None,
    label: str | Sequence[str] | None = None,
    games: int = 200,
    trust: Trust = (),
    progress: bool = True,
) -> Report:
    """Make one web page of a result, or of its folder.

    `out` is a .html file or a folder: by default the result's own folder, and none for a result
    that is given as an object. `label` picks the runs to go into. `games` of each are played again
    for the heat maps; `trust` names the policy files that may run for that.
    Bad input raises `InputError`.
    """
    if not isinstance(result, Result):
        out = Path(result).expanduser() if out is None else out
        result = load(result)
    runs = _chosen(result, [label] if isinstance(label, str) else label or [])
    games = whole_number("--games", games, 1, MAX_GAMES)
    check_needed(trusted := trusted_files(trust), [run.record for run in result.cases])
    if out is not None:
        files_of(page_path(out, "report"))
    writer = Writer(_cover(result, runs, title), result, runs, progress)
    writer.finding()
    writer.margins()
    writer.lengths()
    writer.losses_and_rules()
    writer.boards(games, trusted)
    if out is not None:
        writer.report.save(out)
    return writer.report
