"""The groups in which the bundled cases are practised and measured, from bundled_cases.toml."""

import math
from collections.abc import Sequence
from pathlib import Path

import experiments
from experiments.core.arguments.cases import open_case
from experiments.core.arguments.vary import evenly
from simcore.core.case import Case
from simcore.scenario.files.reading import Format, Table, read_toml, validate

_VALUES = 5  # across a lever's range


class Lever(Table):
    """A key that tips a case's balance, and its range in multiples of the bundled value."""

    key: str
    times: list[float]
    practised: list[int] | None = None  # its values in practice; by default, some across the range

    def stated(self, case: str) -> float:
        """The key's value in the case as it is bundled."""
        value = open_case(case, (), ()).scenario.model_dump()
        for part in self.key.split("."):
            value = value[part]
        assert isinstance(value, int | float)
        return value

    def span(self, case: str) -> tuple[int, int]:
        """The ends of the range in one case."""
        stated, (low, high) = self.stated(case), self.times
        return math.floor(stated * low), math.ceil(stated * high)

    def values(self, case: str) -> Sequence[float]:
        """The values at which a case is practised, besides its own."""
        if self.practised is not None:
            return self.practised
        return evenly(*self.span(case), _VALUES, whole=True)


class Group(Table):
    """Some cases that share their players."""

    cases: list[str]
    length: float = 1  # of its practice, in usual practices
    lever: Lever | None = None

    def practised(self) -> list[Case]:
        """Each case as it is bundled, and at the values of the lever."""
        cases = [open_case(name, (), ()) for name in self.cases]
        if lever := self.lever:
            for name in self.cases:
                cases += [open_case(name, {lever.key: value}, ()) for value in lever.values(name)]
        return cases


class Plan(Table):
    """The contents of bundled_cases.toml."""

    format: Format
    events: list[str]
    near_even: list[str]
    groups: dict[str, Group]

    def group_of(self, case: str) -> str:
        """The name of the group that a bundled case is in."""
        return next(name for name, group in self.groups.items() if case in group.cases)


def load_plan() -> Plan:
    return validate(Plan, read_toml(Path(__file__).with_suffix(".toml")))


def bundled_cases() -> dict[str, list[str]]:
    """The cases of each scenario: itself, and each variant alone."""
    scenarios = experiments.list().scenarios["variants"]
    return {
        str(name): [str(name), *(f"{name}:{v}" for v in own)] for name, own in scenarios.items()
    }
