"""The tests that `only` puts a unit to, such as "hover or move >= 3 and not superheavy"."""

import operator
import re
from collections.abc import Iterable

from simcore.messages.errors import InputError, unknown
from simcore.scenario.terrain import terrain_chart
from simcore.scenario.unit_types import UnitType
from simcore.scenario.units import firepower_of, reach_of

_FIGURES = ("attack", "range", "defense", "move", "second_move", "size", "vp")
_COMPARISONS = {
    ">=": operator.ge,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">": operator.gt,
    "<": operator.lt,
}
_COMPARED = re.compile(rf"({'|'.join(_FIGURES)}) ?({'|'.join(_COMPARISONS)}) ?([0-9]+\.?[0-9]*)")


def _clauses(text: str) -> list[list[str]]:
    """`and` binds more tightly than `or`."""
    return [clause.split(" and ") for clause in " ".join(text.split()).split(" or ")]


def _passes_test(test: str, name: str, unit: UnitType) -> bool:
    """A word is a mode, or else a type, which takes in the types that are based on it."""
    if test.startswith("not "):
        return not _passes_test(test.removeprefix("not "), name, unit)
    if match := _COMPARED.fullmatch(test):
        figures = dict(unit) | {"attack": firepower_of(unit), "range": reach_of(unit)}
        return bool(_COMPARISONS[match[2]](figures[match[1]], float(match[3])))
    if test == "ogre":  # as a mode it would take in the superheavy
        return unit.category == "ogre"
    return test == unit.mode if test in terrain_chart().modes else test in (name, unit.based_on)


def passes(text: str, name: str, unit: UnitType) -> bool:
    return any(all(_passes_test(test, name, unit) for test in tests) for tests in _clauses(text))


def check_filter(text: str, units: Iterable[str], key: str) -> None:
    words = [*terrain_chart().modes, *units]
    for test in (test.removeprefix("not ") for tests in _clauses(text) for test in tests):
        if test not in words and not _COMPARED.fullmatch(test):
            options = [*words, *(f"{figure} >= N" for figure in _FIGURES)]
            raise InputError(unknown("test", test, options), key)
