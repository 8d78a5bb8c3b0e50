"""Finds a rule set by its name, and reads and resolves a scenario under it."""

import importlib
from collections.abc import Mapping
from typing import Any

from simcore.core.case import Case, RuleSet
from simcore.messages.errors import InputError, unknown
from simcore.scenario.files.reading import validate
from simcore.scenario.maps.grid_map import Map
from simcore.scenario.schema import BOARD_GAME, Scenario

# Each is imported when a scenario first names it.
RULE_SET_MODULES = {BOARD_GAME: "simcore.ogre.rule_set", "dirtside": "simcore.dirtside.rule_set"}


def rule_set(name: object) -> RuleSet[Any, Any, Any]:
    """The rule set that a scenario's `ruleset` names."""
    if not isinstance(name, str) or name not in RULE_SET_MODULES:
        raise InputError(unknown("rule set", str(name), RULE_SET_MODULES), "ruleset")
    found: RuleSet[Any, Any, Any] = importlib.import_module(RULE_SET_MODULES[name]).RULE_SET
    return found


def read_scenario(tables: Mapping[str, Any]) -> Scenario:
    """A file's tables, validated against the schema of their `ruleset`."""
    return validate(rule_set(tables.get("ruleset", BOARD_GAME)).scenario, tables)


def resolve(label: str, scenario: Scenario, board: Map) -> Case:
    """Check a scenario against its map and its units."""
    return rule_set(scenario.ruleset).resolve(label, scenario, board)
