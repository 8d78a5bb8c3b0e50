"""Puts a report together, section by section."""

import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from experiments.core.play.progress import compile_notice, progress_bar
from experiments.core.replays import details
from experiments.core.replays.choosing import Choice
from experiments.core.replays.details import count_traffic, traffic_table
from experiments.core.results import wording
from experiments.core.results.base import Result
from experiments.core.results.comparison import Comparison
from experiments.core.results.engine_version import engine_version
from experiments.core.results.histograms import histograms_chart
from experiments.core.results.levels_chart import cases_chart
from experiments.core.results.manifest import Traffic, case_of
from experiments.core.results.run import Run
from experiments.core.results.study import Study
from experiments.explanations.result import Explanation
from experiments.reports import explanation, summaries
from experiments.reports.charts import losses_chart
from experiments.reports.heat_maps import heat_chart, heat_scales
from experiments.reports.introduction import scenario_sections, words_section
from experiments.reports.parts import PageReplay, Section
from experiments.reports.result import Report
from experiments.reports.scenario_files import file_stem, scenario_files
from experiments.reports.tables import (
    differences_tables,
    finding_tables,
    forces_table,
    levels_table,
    page_table,
    rules_table,
    triggers_table,
)
from simcore.messages.errors import InputError


def _by_sides(runs: list[Run]) -> list[list[Run]]:
    """The runs in groups with the same sides and allies, since only those can share a chart."""
    groups: dict[tuple[str, ...], list[Run]] = {}
    for run in runs:
        groups.setdefault((*run.sides, *run.teams.values()), []).append(run)
    return list(groups.values())


class ReportBuilder:
    """Adds sections to a report. `runs` are those of the result that it goes into."""

    def __init__(self, report: Report, result: Result, runs: list[Run], progress: bool) -> None:
        self.report = report
        self.result = result
        self.runs = runs
        self.progress = progress

    def _add(self, title: str, text: str = "", **parts: Any) -> None:
        self.report.sections.append(Section(title, text, **parts))

    def _charts(self, name: str, charts: list[Any]) -> list[str]:
        """Add charts to the report, numbered if there are several, and return their names."""
        names = [name] if len(charts) == 1 else [f"{name}-{n + 1}" for n in range(len(charts))]
        self.report.charts |= dict(zip(names, charts, strict=True))
        return names

    def introduction(self) -> None:
        """Add the goals and victory levels, what was changed, and the meaning of words."""
        self.report.sections += scenario_sections(self.runs)
        self.report.sections += [*explanation.changes_section(self.runs), words_section(self.runs)]

    def explanation(self, games: int | None, trusted: Sequence[Path]) -> None:
        """Add the answers of `explain` for the first run; or else the reason for none."""
        result, run = self.result, self.runs[0]
        try:
            if isinstance(result, Explanation) and run is result.cases[0]:
                findings = result._findings
            else:
                findings, run = explanation.explained_again(run, games, trusted, self.progress)
        except InputError as error:
            self._add("Why it comes out so", f"There is no explanation of {error}")
        else:
            explanation.add_explanation(self.report, findings, run)

    def scenario_files(self) -> None:
        """Add the files that play each case; or else the reason for none."""
        for number, run in enumerate(self.runs, 1):
            stem = file_stem(run.record) + (f"-{number}" if self.runs[1:] else "")
            try:
                self.report.scenarios[run.label] = scenario_files(run.record, stem)
            except InputError as error:
                self.report.notes.append(f"No scenario file of {run.label}: {error}")

    def finding(self) -> None:
        """Add the result's own chart and table, the victory levels and the forces."""
        result = self.result
        tables = self.report.tables
        has_own_sections = isinstance(result, Explanation)
        charts = [] if has_own_sections else self._charts("chart", [result.plot()])
        tables |= result.tables
        if isinstance(result, Study):
            if not has_own_sections:
                shown = finding_tables(*next(iter(tables.items())))
                self._add("The finding", charts=charts, tables=shown)
            charts = self._charts("victory-levels", list(map(cases_chart, _by_sides(self.runs))))
            tables["levels"] = pd.concat({r.label: r.levels for r in result.cases}, names=["case"])
        self._add("Victory levels", charts=charts, tables=[levels_table(self.runs)])
        if isinstance(result, Comparison):
            text = f"Against {result.cases[0].label}, game by game. A point is 1% of games."
            self._add("Differences", text, tables=differences_tables(result))
        tables["fielded"], forces = forces_table(self.runs)
        self._add("Forces", tables=[forces])

    def margins(self) -> None:
        """Add the spread of the difference in VP lost."""
        values = {run.label: summaries.margin(run) for run in self.runs}
        charts = []
        for runs in _by_sides(self.runs):
            friends = summaries.friends(runs[0])
            enemies = wording.listing([side for side in runs[0].sides if side not in friends])
            measure = f"VP lost by the {enemies}, less VP lost by the {wording.listing(friends)}"
            charts.append(
                histograms_chart("VP margins", measure, runs, [values[r.label] for r in runs])
            )
        self.report.tables["margins"] = table = summaries.quantiles_table(values)
        text = "Losses at their listed VP, whether or not the victory levels count them."
        shown = [page_table("margins", table)]
        self._add("VP margins", text, charts=self._charts("margins", charts), tables=shown)

    def lengths(self) -> None:
        """Add the spread of the number of turns."""
        turns = {run.label: run.games["turns"].astype(float) for run in self.runs}
        charts = [
            histograms_chart("Game length", "Turns", runs, [turns[run.label] for run in runs])
            for runs in _by_sides(self.runs)
        ]
        ends = {how: [run._ended(how) for run in self.runs] for how in ("stalled", "capped")}
        self.report.tables["length"] = table = summaries.quantiles_table(turns).assign(**ends)
        shown = [page_table("length", table)]
        self._add("Game length", charts=self._charts("length", charts), tables=shown)

    def losses_and_rules(self) -> None:
        """Add the losses of each type of unit, and how often each rule and trigger came up."""
        self.report.tables["losses"] = summaries.losses(self.runs)
        charts = [losses_chart(summaries.losses(runs)) for runs in _by_sides(self.runs)]
        self._add("Losses by type", charts=self._charts("losses", charts))
        self.report.tables["special-rules"] = used = summaries.rules_used(self.runs)
        self._add("Special rules", tables=[rules_table(used)])
        if not (used := summaries.triggers_used(self.runs)).empty:
            self.report.tables["triggers"] = used
            self._add("Triggers", tables=[triggers_table(used)])

    def _traffic(self, run: Run, games: int | None, trusted: Sequence[Path]) -> Traffic | None:
        """The saved counts, unless the games that are wanted can be played again."""
        kept = run.record.traffic
        wanted = min(games or details.MAPPED_GAMES, run.count)
        is_past = games is None and run.record.engine != engine_version()
        if kept is not None and (kept.games == wanted or is_past):
            return kept
        try:
            with compile_notice(self.progress):
                engine = details.engine_of(run, trusted)
            with progress_bar("Mapping", wanted, self.progress) as advance:
                return count_traffic(run, engine, wanted, advance)
        except InputError as error:
            if kept is None or games is not None:
                lacking = "No map or replay" if kept is None else "Only the saved map"
                self.report.notes.append(f"{lacking} of {error}")
            return kept

    def _typical_game(self, run: Run, trusted: Sequence[Path]) -> PageReplay | None:
        """A run's replay. A rescored run's saved one has its old levels, so it comes second."""
        kept = run.record.replays.get("typical")
        found = None
        if kept is not None:
            with contextlib.suppress(InputError):
                caption = kept.caption
                if run.record.played_for:
                    caption += " That is by the levels it was played for."
                found = run._files[kept.file].decode(errors="replace"), caption
        if found is None or run.record.played_for:
            try:
                with compile_notice(self.progress):
                    engine = details.engine_of(run, trusted)
                    (found,) = details.replay_pages(run, engine, Choice(typical=True))
            except InputError as error:
                if found is None:
                    self.report.notes.append(f"No replay of {error}")
        if found is None:
            return None
        page, caption = found
        return PageReplay(run.label, caption.removeprefix(f"{run.label}. "), page)

    def boards(self, games: int | None, trusted: Sequence[Path]) -> None:
        """Add heat maps and replays, as saved or played again; or else the reason for none."""
        said = len(self.report.notes)
        tables, mapped = {}, []
        for run in self.runs:
            if (traffic := self._traffic(run, games, trusted)) is not None:
                case = case_of(run.record)
                tables[run.label] = traffic_table(traffic, case)
                mapped.append((run, case, traffic.games))
        faults = " ".join(self.report.notes[said:])
        if not tables:
            self._add("On the board", faults)
            return
        tops = heat_scales(tables.values())
        charts = [heat_chart(case, tables[r.label], n, r.label, tops) for r, case, n in mapped]
        self._add("On the board", faults, charts=self._charts("board", charts))
        self.report.tables["board"] = pd.concat(tables, names=["case"])
        replays = [self._typical_game(run, trusted) for run, _, _ in mapped]
        if any(replays):
            self._add("A typical game", replays=list(filter(None, replays)))
