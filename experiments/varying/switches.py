"""The other readings of a case's rule switches."""

import typing
from collections.abc import Iterator
from typing import Any

from simcore.errors import InputError
from simcore.files.case import Case, resolve
from simcore.files.features import idle_switches
from simcore.files.maps import Map, build_map
from simcore.files.patches import typed
from simcore.files.reading import validate
from simcore.files.schema import OPTIONAL_RULES, READINGS, RuleSwitches, Scenario
from simcore.files.terrain import chart_with


def _other_values(name: str, value: Any) -> list[Any]:
    """A ruling that is a number of turns is doubled."""
    if isinstance(value, bool):
        return [not value]
    if choices := typing.get_args(RuleSwitches.model_fields[name].annotation):
        return [choice for choice in choices if choice != value]
    return [] if name in OPTIONAL_RULES else [2 * value]


def _board_under(scenario: Scenario, board: Map) -> Map:
    """One switch changes the terrain chart."""
    chart = chart_with(scenario.terrain, scenario.rules.thick_ice)
    return board if chart == board.chart else build_map(board.file, chart)


def flipped(case: Case) -> Iterator[tuple[str, str, Case | InputError]]:
    """Each switch's name, a label for another value of it, and the case with that or its fault.

    A reading is tried only under its rule, and goes when its rule does. A switch that has
    nothing to act on is not tried.
    """
    rules = case.scenario.rules.model_dump()
    idle = idle_switches(case.scenario, list(case.units.values()), case.board)
    for name, value in rules.items():
        if name in idle or (name in READINGS and not rules[READINGS[name]]):
            continue
        kept = {key: own for key, own in rules.items() if READINGS.get(key) != name}
        for other in _other_values(name, value):
            label = f"{name}={other if isinstance(other, str) else typed(other)}"
            try:
                update = {"rules": validate(RuleSwitches, kept | {name: other})}
                scenario = case.scenario.model_copy(update=update)
                yield name, label, resolve(label, scenario, _board_under(scenario, case.board))
            except InputError as error:
                yield name, label, error
