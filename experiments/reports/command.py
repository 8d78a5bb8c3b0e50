"""`report`."""

import contextlib
import os
from collections.abc import Sequence
from pathlib import Path

from experiments.core.arguments.cases import MAX_GAMES, whole_number
from experiments.core.disk import report_files
from experiments.core.replays.details import featured
from experiments.core.replays.saved import Trust, check_needed, trusted_files
from experiments.core.results import wording
from experiments.core.results.base import Result
from experiments.core.results.run import Run
from experiments.core.results.study import Study
from experiments.loading.command import load
from experiments.reports.result import Report
from experiments.reports.sections import ReportBuilder
from simcore.messages.errors import InputError, unknown


def _chosen(result: Result, labels: Sequence[str]) -> list[Run]:
    runs = result._by_label()
    for label in labels:
        if label not in runs:
            raise InputError(unknown("case", str(label), runs), source="--label")
    return list({runs[label].label: runs[label] for label in labels}.values()) or featured(result)


def _cover(result: Result, runs: list[Run], title: str | None) -> Report:
    """The report, before it has any sections."""
    names = wording.listing(list(dict.fromkeys(run.record.scenario["name"] for run in runs)))
    if isinstance(result, Study):
        facts, usual = [result._heading()], f"{names}: {result.manifest.command}"
    else:
        games = f"{runs[0].count:,} games{' of each case' if len(result.cases) > 1 else ''}"
        facts, usual = [f"{games}, seed {runs[0].seed}; {runs[0]._players()}"], names
    facts.append(f"The engine that played it: {runs[0].record.engine}")
    if len(runs) < len(result.cases):
        shown = "; ".join(run.label for run in runs)
        facts.append(f"The details are of {len(runs)} of its {len(result.cases)} runs: {shown}")
    if any(run.record.played_for for run in runs):
        facts.append("Rescored with no new play: the players aimed at other victory levels")
    cover = Report(
        usual if title is None else str(title), facts, result.verdict, [*result.notes], ""
    )
    if (manifest := result.manifest) is not None:
        # The page may be posted, so it leaves out where the folder is on this machine.
        cover.reproduce = manifest.reproduce if result._folder else manifest.asked
        cover.asked = manifest.asked if cover.reproduce != manifest.asked else ""
    return cover


def report(
    result: Result | str | os.PathLike[str],
    *,
    out: str | os.PathLike[str] | None = None,
    title: str | None = None,
    label: str | Sequence[str] | None = None,
    games: int | None = None,
    trust: Trust = (),
    progress: bool = True,
) -> Report:
    """Make one web page of a result.

    Args:
        result: A result of any command that plays games, or its folder.
        out: A .html file or a folder. By default the result's own folder; for a result that is
            given as an object, nothing is written.
        title: The page's heading.
        label: The runs to go into; by default the most telling, up to four.
        games: How many games of each run to play again for the heat maps, 200 by default; and
            of the first run for the explanation, up to 1,000 by default. Where they cannot be
            played again, it shows the maps that were saved.
        trust: The policy files that may run for that.
        progress: Whether to show progress on standard error.
    """
    if not isinstance(result, Result):
        out = Path(result).expanduser() if out is None else out
        result = load(result)
    runs = _chosen(result, [label] if isinstance(label, str) else label or [])
    games = None if games is None else whole_number("--games", games, 1, MAX_GAMES)
    check_needed(trusted := trusted_files(trust), [run.record for run in result.cases])
    with contextlib.nullcontext() if out is None else report_files.claimed(out) as place:
        builder = ReportBuilder(_cover(result, runs, title), result, runs, progress)
        builder.introduction()
        builder.finding()
        builder.explanation(games, trusted)
        builder.margins()
        builder.lengths()
        builder.losses_and_rules()
        builder.boards(games, trusted)
        builder.scenario_files()
        if place is not None:
            builder.report._write(*place)
    return builder.report
