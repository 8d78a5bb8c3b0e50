"""A case: a scenario with its variants and settings applied, checked and ready to encode."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from simcore.core.rule_sets import RuleSet, rule_set
from simcore.scenario.cards import UnitCard
from simcore.scenario.columns import Column
from simcore.scenario.detachments import Detachment
from simcore.scenario.expressions import Code
from simcore.scenario.maps import Map
from simcore.scenario.names import Names
from simcore.scenario.patches import split_path
from simcore.scenario.pieces import Piece
from simcore.scenario.reading import validate
from simcore.scenario.regions import Hexes
from simcore.scenario.schema import BOARD_GAME, Scenario
from simcore.scenario.sides import Side
from simcore.scenario.spelling import Speller


@dataclass(frozen=True, kw_only=True)
class Case:
    """Each rule set has a subclass."""

    label: str
    scenario: Scenario
    board: Map
    units: Mapping[str, UnitCard]  # only those in play
    sides: list[Side]
    first: str  # a side, or DIE_ROLL
    regions: dict[str, Hexes]
    columns: dict[str, Column]
    levels: list[Code]  # the last level has no condition
    end: Code
    triggers: dict[str, Code]  # by the key of the detachment that waits for each
    changes: tuple[str, ...] = ()  # the options that changed the file

    @property
    def rule_set(self) -> "RuleSet[Any, Any, Any]":
        return rule_set(self.scenario.ruleset)

    @property
    def known_units(self) -> Mapping[str, UnitCard]:
        """Every unit that it could field."""
        return self.rule_set.known_units(self.scenario)

    @property
    def names(self) -> Names:
        return self.rule_set.names(self.scenario)

    def clean_path(self, path: str) -> list[str]:
        """The keys of a `--set` path, in their clean spelling."""
        return Speller(type(self.scenario), self.names).path(split_path(path))

    @property
    def pieces(self) -> list[Piece]:
        return [piece for side in self.sides for piece in side.pieces]

    @property
    def detachments(self) -> list[Detachment]:
        return [part for side in self.sides for part in side.detachments]

    @property
    def even(self) -> float:
        """The score that a draw gives."""
        return 1 / len(set(self.scenario.teams.values()))


def read_scenario(tables: Mapping[str, Any]) -> Scenario:
    """In the shape that its `ruleset` gives it."""
    return validate(rule_set(tables.get("ruleset", BOARD_GAME)).scenario, tables)


def resolve(label: str, scenario: Scenario, board: Map) -> Case:
    """Check a scenario against its map and its units."""
    return rule_set(scenario.ruleset).resolve(label, scenario, board)
