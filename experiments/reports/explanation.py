"""The sections of a report that say what was changed, and why a case comes out as it does."""

from collections.abc import Sequence
from pathlib import Path

from experiments.core.play.executors import available_threads
from experiments.core.play.progress import compile_notice, progress_bar
from experiments.core.replays import details
from experiments.core.results.changes import changes_between
from experiments.core.results.run import Run
from experiments.explanations import reading
from experiments.explanations.charts import charts_of
from experiments.reports.parts import PageTable, Section
from experiments.reports.result import Report

_USUAL_GAMES = 1_000
_MOST_CHANGES = 12  # of one case


def changes_section(runs: Sequence[Run]) -> list[Section]:
    """A section on how each run's case differs from the first's, if any does."""
    first, paragraphs = runs[0], []
    for run in runs[1:]:
        changes = changes_between(first.record, run.record)
        if (more := len(changes) - _MOST_CHANGES) > 1:
            changes[_MOST_CHANGES:] = [f"and {more} more changes"]
        if words := "; ".join(changes):
            paragraphs.append(f"{run.label} comes from {words}.")
    text = f"The starting point is {first.label}."
    return [Section("What was changed", text, paragraphs)] if paragraphs else []


def explained_again(
    run: Run, games: int | None, trusted: Sequence[Path], progress: bool
) -> tuple[reading.Findings, Run]:
    """The explanation of a run's first games, and a run of those. Raises `InputError`."""
    reading.check_explainable(run, None)
    with compile_notice(progress):
        engine = details.engine_of(run, trusted)
        count = games or min(_USUAL_GAMES, reading.usual_games(engine, run.seed))
        read = reading.first_games(run, engine, min(count, reading.MOST_GAMES))
        total = reading.size_for(engine, read.count).in_all
        with progress_bar("Explaining", total, progress) as advance:
            return reading.read_games(read, engine, None, available_threads(), advance), read


def add_explanation(report: Report, findings: reading.Findings, run: Run) -> None:
    """Add a section for each answer, with its charts and tables."""
    charts = charts_of(findings, run)
    source = f"This answer and those after it are from {run.count:,} games of {run.label}."
    for place, (name, answer) in enumerate(findings.answers().items()):
        report.charts |= charts[name]
        report.tables |= answer.tables()
        section = Section(
            answer.question,
            "" if place else source,
            paragraphs=answer.sentences(),
            charts=list(charts[name]),
            tables=[PageTable(*table) for table in answer.worded_tables() if table.rows],
        )
        report.sections.append(section)
