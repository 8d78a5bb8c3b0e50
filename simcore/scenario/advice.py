"""Better cures than the nearest spelling: for a key in the wrong table, or a guessed one."""

import re
from collections.abc import Iterator
from typing import Any, get_args

from simcore.messages.errors import InputError
from simcore.scenario.cards import Pool
from simcore.scenario.names import matched
from simcore.scenario.patches import Patched
from simcore.scenario.reading import UNKNOWN_KEY
from simcore.scenario.schema import SideTable

# TOML puts a key in the table above it, so these stray when they are added to a file later.
_TOP_KEYS = ("map", "first", "end", "finish_turn", "unit_table", "ruleset")
_TABLES_OF_NAMES = ("regions", "values", "units")
_GUESSES = {
    r"units\.[^.]+\.(cost|price|points)": "a unit's price is its `vp`",
    r"(rules\.)?(max_)?turns": 'for a last turn, write end = "full_turns >= 12" at the top level',
}
_GOALS = r"sides\.[^.]+\.goals(\.[0-9]+)?"


def _table(holder: Any, key: str) -> dict[str, Any]:
    """Empty if the file has something else there."""
    table = holder.get(key) if isinstance(holder, dict) else None
    return table if isinstance(table, dict) else {}


def _homes(patched: Patched) -> Iterator[tuple[str, list[str]]]:
    """Tables whose names people leave out of a path, each with its keys."""
    tables, speller = patched.tables, patched.speller
    sides = _table(tables, "sides")
    yield "sides", list(sides)
    for side in sides:
        yield f"sides.{side}.place", list(_table(sides[side], "place"))
    yield from ((name, list(_table(tables, name))) for name in ("regions", "values"))
    yield "units", list(speller.names.codes)
    yield "rules", list(type(speller.model.model_fields["rules"].default).model_fields)
    yield "sides.SIDE", list(SideTable.model_fields)
    yield "sides.SIDE.budget", list(get_args(Pool))


def _cure(key: str, patched: Patched) -> str | None:
    for pattern, cure in _GUESSES.items():
        if re.fullmatch(pattern, key):
            return cure
    for home, keys in _homes(patched):
        if (found := matched(key, keys)) in keys:
            return f"did you mean '{home}.{found}'?"
    return None


def advised(error: InputError, patched: Patched) -> InputError:
    """The same error, with a better cure if there is one."""
    table, _, last = error.key.rpartition(".")
    is_unknown, cause = error.cause.startswith(UNKNOWN_KEY), error.cause
    if table and last in _TOP_KEYS:
        stray = f"`{last}` is a top-level key, which in a file goes above the first [table]"
        if is_unknown:
            cause = f"{UNKNOWN_KEY} {last!r}; {stray}"
        elif table in _TABLES_OF_NAMES:
            cause += f" ({stray})"
    elif is_unknown and (cure := _cure(error.key, patched)):
        cause = f"{UNKNOWN_KEY} {last!r}; {cure}"
    elif re.fullmatch(_GOALS, error.key) and cause.startswith("should be"):
        cause += '; write goals = [{ destroy = "depot" }]'
    return InputError(cause, error.key)
