"""The record of what was played: enough to read the games without the scenario's files."""

from importlib import metadata
from typing import Any, Literal

import pydantic

from simcore.engine import Player
from simcore.files.case import Case
from simcore.files.units import figures
from simcore.rules import RULES_VERSION

FORMAT = 1


class Seat(pydantic.BaseModel):
    name: str
    weights: dict[str, float]


class Level(pydantic.BaseModel):
    name: str
    winner: str | None


class CaseRecord(pydantic.BaseModel):
    label: str
    levels: list[Level]
    policies: dict[str, Seat]
    forces: dict[str, dict[str, int]]
    columns: list[str]
    scenario: dict[str, Any]  # after its variants and settings
    units: dict[str, dict[str, Any]]
    map: dict[str, Any]
    notes: list[str] = []
    cpu_seconds: float = 0.0


class Manifest(pydantic.BaseModel):
    format: int = FORMAT
    command: Literal["run", "compare"]
    version: str
    rules_version: int = RULES_VERSION
    seed: int
    games: int
    cases: list[CaseRecord]

    def inputs(self) -> dict[str, Any]:
        """All that decides the games."""
        return self.model_dump(exclude={"cases": {"__all__": {"notes", "cpu_seconds"}}})


def product_version() -> str:
    try:
        return metadata.version("ogresim")
    except metadata.PackageNotFoundError:
        return "not installed"


def describe_case(case: Case, players: list[Player]) -> CaseRecord:
    scenario = case.scenario
    tables = scenario.model_dump(exclude_none=True, exclude={"variants", "units"})
    changes = {name: unit.model_dump(exclude_unset=True) for name, unit in scenario.units.items()}
    return CaseRecord(
        label=case.label,
        levels=[Level(name=level.name, winner=level.winner) for level in scenario.victory],
        policies={
            side.name: Seat(name=player.name, weights=dict(player.weights))
            for side, player in zip(case.sides, players, strict=True)
        },
        forces={side.name: side.purchase.counts for side in case.sides},
        columns=["game", "level", *case.columns],
        scenario=tables | {"first": case.first, "units": changes},
        units={name: figures(unit) for name, unit in case.units.items()},
        map=case.board.file.model_dump(),
    )
