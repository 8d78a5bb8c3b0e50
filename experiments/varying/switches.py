"""The other readings of a case's rule switches."""

import typing
from collections.abc import Iterator
from typing import Any

from simcore.messages.errors import InputError
from simcore.scenario.case import Case, resolve
from simcore.scenario.maps import Map, build_map
from simcore.scenario.patches import typed
from simcore.scenario.reading import Table, validate
from simcore.scenario.schema import Scenario
from simcore.scenario.switches import OPTIONAL_RULES, READINGS


def _other_values(rules: Table, name: str) -> list[Any]:
    """A ruling that is a number of turns is doubled."""
    value = getattr(rules, name)
    if isinstance(value, bool):
        return [not value]
    if choices := typing.get_args(type(rules).model_fields[name].annotation):
        return [choice for choice in choices if choice != value]
    return [] if name in OPTIONAL_RULES else [2 * value]


def _board_under(scenario: Scenario, board: Map) -> Map:
    """One switch changes the terrain chart."""
    chart = scenario.chart()
    return board if chart == board.chart else build_map(board.file, chart)


def flipped(case: Case) -> Iterator[tuple[str, str, Case | InputError]]:
    """Each switch's name, a label for another value of it, and the case with that or its fault.

    A reading is tried only under its rule, and goes when its rule does. A switch that has
    nothing to act on is not tried.
    """
    rules = case.scenario.rules.model_dump()
    idle = case.rule_set.idle_switches(case, list(case.units.values()))
    for name in rules:
        if name in idle or (name in READINGS and not rules[READINGS[name]]):
            continue
        kept = {key: own for key, own in rules.items() if READINGS.get(key) != name}
        for other in _other_values(case.scenario.rules, name):
            label = f"{name}={other if isinstance(other, str) else typed(other)}"
            try:
                update = {"rules": validate(type(case.scenario.rules), kept | {name: other})}
                scenario = case.scenario.model_copy(update=update)
                yield name, label, resolve(label, scenario, _board_under(scenario, case.board))
            except InputError as error:
                yield name, label, error
