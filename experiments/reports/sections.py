"""Puts a report together, section by section."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from experiments.charts.heat import heat_chart
from experiments.charts.levels import cases_chart
from experiments.charts.spreads import losses_chart, spread_chart
from experiments.commands.replay import replay
from experiments.reports import facts, sheets
from experiments.reports.traffic import survey
from experiments.results import wording
from experiments.results.base import Result
from experiments.results.comparison import Comparison
from experiments.results.report import Report, Section
from experiments.results.run import Run
from experiments.results.studies.study import Study
from experiments.running.progress import compile_notice, progress_bar
from simcore.errors import InputError


def _by_sides(runs: list[Run]) -> list[list[Run]]:
    """Runs can share a chart only if they have the same sides and allies."""
    groups: dict[tuple[str, ...], list[Run]] = {}
    for run in runs:
        groups.setdefault((*run.sides, *run.teams.values()), []).append(run)
    return list(groups.values())


class Writer:
    """Adds sections to a report. `runs` are those of the result that it goes into."""

    def __init__(self, report: Report, result: Result, runs: list[Run], progress: bool) -> None:
        self.report, self.result, self.runs, self.progress = report, result, runs, progress

    def _add(self, title: str, text: str = "", **parts: Any) -> None:
        self.report.sections.append(Section(title, text, **parts))

    def _charts(self, name: str, charts: list[Any]) -> list[str]:
        names = [name + f"-{n}" * (len(charts) > 1) for n in range(1, len(charts) + 1)]
        self.report.charts |= dict(zip(names, charts, strict=True))
        return names

    def finding(self) -> None:
        result, tables = self.result, self.report.tables
        charts = self._charts("chart", [result.plot()])
        tables |= result.tables
        if isinstance(result, Study):
            shown = sheets.finding_sheets(*next(iter(tables.items())))
            self._add("The finding", charts=charts, sheets=shown)
            charts = self._charts("victory-levels", list(map(cases_chart, _by_sides(self.runs))))
            tables["levels"] = pd.concat({r.label: r.levels for r in result.cases}, names=["case"])
        self._add("Victory levels", charts=charts, sheets=[sheets.levels_sheet(self.runs)])
        if isinstance(result, Comparison):
            text = f"Against {result.cases[0].label}, game by game. A point is 1% of games."
            self._add("Differences", text, sheets=sheets.differences_sheets(result))
        tables["fielded"], forces = sheets.forces_sheet(self.runs)
        self._add("Forces", sheets=[forces])

    def margins(self) -> None:
        values, charts = {run.label: facts.margin(run) for run in self.runs}, []
        for runs in _by_sides(self.runs):
            friends = facts.friends(runs[0])
            enemies = wording.listing([side for side in runs[0].sides if side not in friends])
            measure = f"VP lost by the {enemies}, less VP lost by the {wording.listing(friends)}"
            charts.append(
                spread_chart("VP margins", measure, runs, [values[r.label] for r in runs])
            )
        self.report.tables["margins"] = table = facts.spread_table(values)
        text = "Losses at their listed VP, whether or not the victory levels count them."
        shown = [sheets.sheet_of("margins", table)]
        self._add("VP margins", text, charts=self._charts("margins", charts), sheets=shown)

    def lengths(self) -> None:
        turns = {run.label: run.games["turns"].astype(float) for run in self.runs}
        charts = [
            spread_chart("Game length", "Turns", runs, [turns[run.label] for run in runs])
            for runs in _by_sides(self.runs)
        ]
        ends = {how: [run._ended(how) for run in self.runs] for how in ("stalled", "capped")}
        self.report.tables["length"] = table = facts.spread_table(turns).assign(**ends)
        shown = [sheets.sheet_of("length", table)]
        self._add("Game length", charts=self._charts("length", charts), sheets=shown)

    def losses_and_rules(self) -> None:
        self.report.tables["losses"] = facts.losses(self.runs)
        charts = [losses_chart(facts.losses(runs)) for runs in _by_sides(self.runs)]
        self._add("Losses by type", charts=self._charts("losses", charts))
        self.report.tables["special-rules"] = used = facts.rules_used(self.runs)
        self._add("Special rules", sheets=[sheets.rules_sheet(used)])

    def boards(self, games: int, trusted: Sequence[Path]) -> None:
        """These replay stored games. Where that cannot be done, the page says why."""
        found, faults = {}, []
        total = sum(min(games, len(run.games)) for run in self.runs)
        with (
            compile_notice(self.progress),
            progress_bar("Mapping", total, self.progress) as advance,
        ):
            for run in self.runs:
                try:
                    found[run.label] = survey(run, games, advance, trusted)
                except InputError as error:
                    faults.append(f"No map or replay of {error}")
        charts = self._charts("board", [heat_chart(own, label) for label, own in found.items()])
        self._add("On the board", " ".join(faults), charts=charts)
        self.report.notes += faults
        if found:
            tables = {label: traffic.table for label, traffic in found.items()}
            self.report.tables["board"] = pd.concat(tables, names=["case"])
            run = next(run for run in self.runs if run.label in found)
            game = replay(run, typical=True, progress=self.progress)
            text = f"{run.label}. Game {game.game:,} is {game.picked}. {game.result}"
            self._add("A typical game", text, frame=game.to_html())
