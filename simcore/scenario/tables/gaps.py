"""Decides what a dash means for a unit: a figure of 0, or a key that its kind does not have."""

import typing
from collections.abc import Mapping
from typing import Any

from simcore.messages.errors import InputError, quoted
from simcore.scenario.cards import UnitCard
from simcore.scenario.patches import nested
from simcore.scenario.reading import problems
from simcore.scenario.tables.notation import Gap, Key


def _none_of(path: str, model: type[UnitCard]) -> Any:
    """The value that gives a unit none of something. None if the key takes no such value."""
    field = model.model_fields.get(path)
    is_free_text = field and str in Key(path, field.annotation).types
    nones = () if is_free_text else (0, False, "none")
    return next((none for none in nones if not problems(model, nested(path, none))), None)


def fill_gap(gap: Gap, path: str, unit: Mapping[str, Any], model: type[UnitCard]) -> Any:
    """The value to set, or None to change nothing. `unit` has the unit's keys so far."""
    key, *inner = path.split(".")
    if gap is Gap.NO_SECOND_MOVE:
        if second := unit.get(key):
            cure = f"write {unit['move']}-{second} to keep it, or {unit['move']}-0 for none"
            raise InputError(f"one move is given, and the unit has a second; {cure}", "move")
        return None
    if category := unit.get("category"):  # it has none yet if a later patch defines its base
        lacks_part = inner and not unit.get(inner[0])
        if key not in model.keys_of(str(category)) or lacks_part:
            return None
    if (none := _none_of(path, model)) is not None:
        return none
    is_optional = type(None) in typing.get_args(model.model_fields[key].annotation)
    if is_optional and unit.get(key) and key not in UnitCard.model_fields:
        cure = "leave the cell empty to keep it, or start from a unit that has none"
        raise InputError(f"a dash cannot take away its {quoted(unit[key])}; {cure}", path)
    return None
