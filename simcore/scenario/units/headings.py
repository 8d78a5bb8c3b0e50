"""Reads the headings of a table of units: which keys each column sets."""

import contextlib
import typing
from dataclasses import dataclass
from typing import Any

from simcore.messages.errors import InputError, unknown
from simcore.scenario.files.names import folded, matched
from simcore.scenario.units.cards import UnitCard
from simcore.scenario.units.cells import COUNTER, Key

_NAME_HEADINGS = ("unit", "name", "unit-name")
_SHORT_FORMS = {
    "attack": ("a", "att", "atk"),
    "range": ("r", "rng"),
    "defense": ("d", "def"),
    "move": ("m", "mp", "movement"),
    "second_move": ("2nd-move",),
    "carry": ("carries",),
    "vp": ("vps", "victory-points"),
}
_LONG_FORMS = {short: key for key, forms in _SHORT_FORMS.items() for short in forms}
_REMARKS = ("remark", "remarks", "comment", "comments")  # for people, and so skipped
_PRICES = ("cost", "price", "points")


@dataclass(frozen=True)
class Column:
    """One column of a table, and the keys that it sets."""

    heading: str
    keys: list[Key]  # none for the units' names, and for a column that is skipped

    @property
    def is_name(self) -> bool:
        return folded(self.heading) in _NAME_HEADINGS


def _key(heading: str, model: Any) -> Key:
    """The key under a heading such as `Attack` or `parts.main.attack`."""
    path = []
    for word in heading.removesuffix(".").split("."):
        if typing.get_origin(model) is dict:
            path.append(folded(word).replace("-", "_"))
            model = typing.get_args(model)[1]
            continue
        fields = getattr(model, "model_fields", {})
        if (name := matched(_LONG_FORMS.get(folded(word), word), fields)) not in fields:
            if folded(word) in _PRICES:
                raise InputError(f"unknown column {word!r}; a unit's price is its `vp`, in VP")
            cure = "A column whose heading starts with # is skipped."
            raise InputError(f"{unknown('column', word, fields)} {cure}")
        path.append(name)
        model = fields[name].annotation
    return Key(".".join(path), model)


def _keys(heading: str, model: type[UnitCard]) -> list[Key]:
    if not heading or heading.startswith("#") or folded(heading) in (*_NAME_HEADINGS, *_REMARKS):
        return []
    if folded(heading) in (COUNTER, "stats") and "defense" in model.model_fields:
        return [Key(COUNTER, str)]
    keys = [_key(part.strip(), model) for part in heading.split("/")]
    if keys[1:] and not all(key.is_number for key in keys):
        raise InputError("only figures can share a column; give each key its own", heading)
    return keys


def count_keys(texts: list[str], model: type[UnitCard]) -> int | None:
    """How many cells of a row are keys. None unless it has `unit` and something beside it."""
    if sum(map(bool, texts)) < 2 or not any(folded(text) in _NAME_HEADINGS for text in texts):
        return None
    count = 0
    for text in texts:
        with contextlib.suppress(InputError):
            count += bool(_keys(text, model))
    return count


def read_headings(texts: list[str], model: type[UnitCard]) -> list[Column]:
    """The columns under a row of headings. No two may set one key."""
    columns = [Column(text, _keys(text, model)) for text in texts]
    taken: dict[str, str] = {}
    for column in columns:
        for path in ["unit"] if column.is_name else [key.path for key in column.keys]:
            if path in taken:
                raise InputError("two columns mean this; keep one", taken[path])
            taken[path] = column.heading
    return columns
