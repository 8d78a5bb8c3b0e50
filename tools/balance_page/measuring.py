"""Plays each bundled case, and looks for the change that evens a lopsided one."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import experiments
from experiments.balancing.result import Balance
from experiments.core.results.run import Run
from simcore.scenario.files.reading import Format, Table, read_toml, validate

LOPSIDED = 0.1  # how far from even a score is when the page says so


class Plan(Table):
    format: Format
    events: list[str]
    levers: dict[str, list[str]]

    def ranges(self, case: str) -> list[str]:
        return next((keys for start, keys in self.levers.items() if case.startswith(start)), [])


@dataclass(frozen=True)
class Entry:
    run: Run
    cure: Balance | None  # of a lopsided case: the first range with a crossing, or else the last

    @property
    def score(self) -> float:
        """The first side's."""
        return float(self.run.score["value"].iloc[0])

    @property
    def is_lopsided(self) -> bool:
        return abs(self.score - self.run.even) > LOPSIDED

    @property
    def is_cured(self) -> bool:
        """By a clear crossing. A stretch where every game is drawn is none."""
        return self.cure is not None and bool(self.cure.crossings["way"].any())

    def stated(self, path: str) -> Any:
        """A key's value in the case as it is bundled."""
        value: Any = self.run.record.scenario
        for key in path.split("."):
            value = value.get(key, 0)
        return value


def load_plan() -> Plan:
    return validate(Plan, read_toml(Path(__file__).with_name("plan.toml")))


def bundled_cases() -> dict[str, list[str]]:
    """For each scenario: itself, and each variant alone."""
    scenarios = experiments.list().scenarios["variants"]
    return {
        str(name): [str(name), *(f"{name}:{v}" for v in own)] for name, own in scenarios.items()
    }


def measure(case: str, plan: Plan, games: int, balance_games: int) -> Entry:
    entry = Entry(experiments.run(case, games=games, progress=False), None)
    for span in plan.ranges(case) if entry.is_lopsided else []:
        cure = experiments.balance(case, vary=span, games=balance_games, progress=False)
        entry = Entry(entry.run, cure)
        if entry.is_cured:
            break
    return entry
