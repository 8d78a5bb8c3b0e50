"""Reads who moves first and who wins, alike under every rule set."""

from simcore.messages.errors import InputError, unknown
from simcore.scenario.expressions.columns import Function
from simcore.scenario.expressions.compiler import Code, Compiler
from simcore.scenario.files.names import Names
from simcore.scenario.schema import DIE_ROLL, Scenario


def first_side(scenario: Scenario) -> str:
    """The side that moves first: the one that enters, unless the scenario says otherwise."""
    if scenario.first is None:
        entering = [name for name, side in scenario.sides.items() if side.enter]
        return (entering or list(scenario.sides))[0]
    if scenario.first not in (*scenario.sides, DIE_ROLL):
        raise InputError(unknown("side", scenario.first, [*scenario.sides, DIE_ROLL]), "first")
    return scenario.first


def level_programs(scenario: Scenario, language: Compiler) -> list[Code]:
    """The compiled condition of each victory level but the last, which has none."""
    programs = []
    names = [level.name for level in scenario.victory]
    for level in scenario.victory:
        key = f"victory.{level.name}"
        is_last = level is scenario.victory[-1]
        if names.count(level.name) > 1:
            raise InputError("two levels have this name", key)
        if level.winner is not None and level.winner not in scenario.sides:
            cause = f"{unknown('side', level.winner, scenario.sides)} A draw has no `winner`."
            raise InputError(cause, f"{key}.winner")
        if level.winner is not None and (ally := scenario.sides[level.winner].ally):
            raise InputError(f"allies win together: write {ally!r}", f"{key}.winner")
        if (level.when is None) != is_last:
            cause = "the last level takes all other games, so it has no `when`"
            raise InputError(cause if is_last else "only the last level has no `when`", key)
        if level.when is not None:
            programs.append(language.condition(level.when, f"{key}.when"))
    return programs


def compiler_for(scenario: Scenario, functions: dict[str, Function], names: Names) -> Compiler:
    """A compiler that knows these functions, and the scenario's named values."""
    language = Compiler(functions, names=names)
    for name, value in scenario.values.items():
        language.define(name, value)
    return language
