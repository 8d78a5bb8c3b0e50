"""Unit types: the bundled ones, and a scenario's changes and additions."""

import functools
from typing import Annotated, Literal

from pydantic import Field

from simcore.errors import InputError, unknown
from simcore.files.reading import DATA, Format, Table, read_toml, validate
from simcore.files.terrain import terrain_chart
from simcore.state.limits import MAX_MOVE

Pool = Literal["armor", "infantry"]
Figure = Annotated[int, Field(ge=0, le=99)]
Move = Annotated[int, Field(ge=0, le=MAX_MOVE)]
StructurePoints = Annotated[int, Field(ge=1, le=9999)]

_COMMON = {"based_on", "code", "category", "pool", "vp", "provisional", "note"}
_FIGHTING = {"attack", "range", "defense", "move", "mode"}
_KEYS = {
    "infantry": _COMMON | _FIGHTING | {"missile_attack", "missile_range"},
    "vehicle": _COMMON | _FIGHTING | {"second_move"},
    "building": _COMMON - {"pool"} | {"sp"},
    "pack": _COMMON | {"defense", "reloads"},
}


class UnitType(Table):
    """A `[units.NAME]` table. Only the keys that it gives change the unit that it starts from."""

    based_on: str | None = None
    code: Annotated[str, Field(min_length=1, max_length=8)] = ""
    category: Literal["infantry", "vehicle", "building", "pack"] = "vehicle"
    pool: Pool | None = None
    mode: str = "infantry"
    attack: Figure = 0
    range: Figure = 0
    defense: Figure = 0
    move: Move = 0
    second_move: Move = 0
    missile_attack: Figure = 0
    missile_range: Figure = 0
    reloads: Annotated[int, Field(ge=1, le=99)] = 1
    sp: StructurePoints = 1
    vp: Annotated[float, Field(ge=0, le=10_000)] = 0
    provisional: bool = False
    note: Annotated[str, Field(max_length=200)] = ""  # repeated with every result that uses it

    @property
    def fights(self) -> bool:
        return self.category in ("infantry", "vehicle")


class UnitFile(Table):
    format: Format
    units: dict[str, UnitType]


@functools.cache
def bundled_units() -> dict[str, UnitType]:
    return validate(UnitFile, read_toml(DATA / "units.toml"), "units.toml").units


def _start_from(name: str, changes: dict[str, UnitType], chain: tuple[str, ...]) -> UnitType:
    change, known = changes[name], bundled_units()
    base, key = change.based_on, f"units.{name}"
    if base is not None and base not in known | changes:
        raise InputError(unknown("unit", base, known | changes), f"{key}.based_on")
    if base is not None and base in chain:
        raise InputError(f"units are based on each other: {' > '.join(chain)}", f"{key}.based_on")
    if base is not None:
        return _resolve(base, changes, chain).model_copy(update={"code": name.upper()[:8]})
    if name in known:
        return known[name]
    if "category" not in change.model_fields_set:
        cause = f"{unknown('unit', name, known)} A new unit needs `based_on` or `category`."
        raise InputError(cause, key)
    needed = {"vehicle": ["mode", "defense"], "infantry": ["defense"], "building": ["sp"]}
    for field in needed.get(change.category, ["defense", "reloads"]):
        if field not in change.model_fields_set:
            raise InputError(f"a new {change.category} needs this key", f"{key}.{field}")
    pool: Pool = "armor" if change.category == "vehicle" else "infantry"
    return UnitType(code=name.upper()[:8], category=change.category, pool=pool)


def _check(name: str, start: UnitType, change: UnitType, unit: UnitType) -> None:
    key, modes = f"units.{name}", terrain_chart().modes
    if unit.category != start.category:
        raise InputError(f"a {start.category} cannot change its category", f"{key}.category")
    for field in sorted(change.model_fields_set - _KEYS[unit.category]):
        raise InputError(
            f"does not apply to a unit of category {unit.category!r}", f"{key}.{field}"
        )
    if unit.mode not in modes:
        raise InputError(unknown("mode", unit.mode, modes), f"{key}.mode")
    if unit.category == "infantry" and unit.mode != "infantry":
        raise InputError("squads share groups, so all have the mode 'infantry'", f"{key}.mode")
    if unit.second_move and not unit.move:
        raise InputError("a unit with a second move needs a first", f"{key}.move")
    if unit.missile_attack and not unit.attack:
        raise InputError("a squad with a missile needs an attack of its own", f"{key}.attack")
    if unit.missile_attack and not unit.missile_range:
        raise InputError("a missile needs a range", f"{key}.missile_range")
    if "missile_range" in change.model_fields_set and not unit.missile_attack:
        raise InputError("needs a `missile_attack` as well", f"{key}.missile_range")


def _resolve(name: str, changes: dict[str, UnitType], chain: tuple[str, ...] = ()) -> UnitType:
    if name not in changes:
        return bundled_units()[name]
    change = changes[name]
    start = _start_from(name, changes, (*chain, name))
    unit = start.model_copy(update=change.model_dump(exclude_unset=True))
    _check(name, start, change, unit)
    return unit


def resolve_units(changes: dict[str, UnitType]) -> dict[str, UnitType]:
    """Every unit that a scenario can name, with its changes applied."""
    return {name: _resolve(name, changes) for name in bundled_units() | changes}


def figures(unit: UnitType) -> dict[str, object]:
    """The keys that mean something for a unit, with their values."""
    return unit.model_dump(include=_KEYS[unit.category] - {"based_on"})
