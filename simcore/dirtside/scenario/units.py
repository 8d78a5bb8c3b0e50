"""Dirtside's units and terrain: the bundled ones, and a scenario's changes and additions."""

import functools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from simcore.dirtside.scenario.schema import (
    DICE_KEYS,
    KEYS,
    DirtsideUnit,
    Going,
    Ground,
    Mode,
    PartName,
    System,
)
from simcore.dirtside.state.setup import MAX_TREADS
from simcore.messages.errors import InputError
from simcore.scenario.files.reading import Format, Table, read_toml, validate
from simcore.scenario.maps.grid_map import Map
from simcore.scenario.maps.regions import Hexes
from simcore.scenario.maps.terrain import terrain_chart
from simcore.scenario.units.cards import apply_changes, new_code, standard_order

DATA = Path(__file__).parent.parent / "data"

_NEEDED = {
    "infantry": ["move"],
    "vehicle": ["mode", "move", "size", "armor"],
    "ogre": ["move", "track"],
    "building": ["size", "armor"],
    "artillery": ["power", "impact"],
    "aircraft": ["power", "impact"],
}
_AS_TARGET = {"armor", "size"}
_SYSTEM_KEYS = {
    "racks": _AS_TARGET,
    "treads": _AS_TARGET,
    "missiles": _AS_TARGET | DICE_KEYS | {"range"},
}
# Rules 5, 8 and 10.
_EVERY_OGRE = dict.fromkeys(("fire_control", "ecm", "pds"), "superior") | {"zad": 60, "size": 5}


class _UnitFile(Table):
    format: Format
    parts: dict[PartName, System] = {}
    units: dict[str, DirtsideUnit]


@functools.cache
def _file(name: str) -> _UnitFile:
    return validate(_UnitFile, read_toml(DATA / name), name)


def _blank(name: str, change: DirtsideUnit) -> DirtsideUnit:
    """What a unit that is based on no other starts from."""
    category = change.category
    key = f"units.{name}"
    for field in _NEEDED[category]:
        if field not in change.model_fields_set:
            raise InputError(f"a new {category} needs this key", f"{key}.{field}")
    pool = {"infantry": "infantry", "building": None}.get(category, "armor")
    start: dict[str, Any] = {"code": new_code(name), "category": category, "pool": pool}
    if category == "ogre":
        start |= _EVERY_OGRE | {"mode": "ogre", "parts": _file("ogres.toml").parts}
    return DirtsideUnit(**start)


def _faults(unit: DirtsideUnit, change: DirtsideUnit) -> Iterator[tuple[str, str]]:
    """Each key that the unit's other keys make wrong, with the cause."""
    for field in sorted(change.model_fields_set - KEYS[unit.category]):
        yield field, f"does not apply to a unit of category {unit.category!r}"
    for part, given in change.parts.items():
        for field in sorted(
            given.model_fields_set - _SYSTEM_KEYS.get(part, given.model_fields_set)
        ):
            yield f"parts.{part}.{field}", f"does not apply to {part}"
        if not getattr(unit, part) and not (part == "missiles" and unit.racks):
            yield f"parts.{part}", "the unit has no such part"
    if unit.category in ("infantry", "vehicle"):
        weapon = {"power": unit.power, "impact": unit.impact, "range": unit.range}
        given_keys = change.model_fields_set & {"fire_control", "guided", "support"}
        for field in (f for f, value in weapon.items() if not value):
            if any(weapon.values()) or given_keys:
                yield field, "a weapon needs `power`, `impact` and `range`"
    if bool(unit.racks) != bool(unit.rack_missiles):
        yield "racks", "`racks` and `rack_missiles` go together"
    speeds = [unit.move, *(speed for _, speed in unit.track)]
    if unit.category == "ogre":
        if speeds != sorted(speeds, reverse=True) or speeds[-1] or not speeds[0]:
            yield "track", f"its speeds must fall from the `move`, {unit.move}, to 0"
        if not all(treads for treads, _ in unit.track) or unit.treads > MAX_TREADS:
            yield "track", f"each row needs treads, and an Ogre has at most {MAX_TREADS}"


def _changed(name: str, start: DirtsideUnit, change: DirtsideUnit) -> DirtsideUnit:
    parts = {
        part: start.parts.get(part, System()).model_copy(update=own.model_dump(exclude_unset=True))
        for part, own in change.parts.items()
    }
    update = change.model_dump(exclude_unset=True) | {"parts": start.parts | parts}
    unit = start.model_copy(update=update)
    if unit.category != start.category:
        raise InputError(f"a {start.category} cannot change its category", f"units.{name}.category")
    for field, cause in _faults(unit, change):
        raise InputError(cause, f"units.{name}.{field}")
    return unit


@functools.cache
def bundled_units() -> dict[str, DirtsideUnit]:
    sheets, others = (
        {name: _changed(name, _blank(name, unit), unit) for name, unit in _file(file).units.items()}
        for file in ("ogres.toml", "units.toml")
    )
    return {n: unit.model_copy(update={"provisional": True}) for n, unit in others.items()} | sheets


def resolve_units(changes: Mapping[str, DirtsideUnit]) -> dict[str, DirtsideUnit]:
    """Every unit that a scenario can name, with its changes applied."""
    units = apply_changes(bundled_units(), changes, _blank, _changed)
    return standard_order(units, bundled_units())


def figures(unit: DirtsideUnit) -> dict[str, object]:
    """The keys that mean something for a unit, with their values."""
    return unit.model_dump(include=KEYS[unit.category] - {"based_on"}, exclude_none=True)


# Of a move, for one hex of 2 inches.
INCHES_FOR: dict[Going, int] = {"easy": 1, "normal": 2, "poor": 4, "difficult": 6, "impassable": 0}


class _TerrainFile(Table):
    format: Format
    roads: dict[Mode, Going]
    terrain: dict[str, Ground]


@functools.cache
def _terrain_file() -> _TerrainFile:
    return validate(_TerrainFile, read_toml(DATA / "terrain.toml"), "terrain.toml")


def _with(known: dict[str, Ground], changes: Mapping[str, Ground]) -> dict[str, Ground]:
    for name, change in changes.items():
        start = known[change.based_on or name]
        update = change.model_dump(exclude_unset=True) | {"going": start.going | change.going}
        known[name] = start.model_copy(update=update)
    return known


def grounds_with(changes: Mapping[str, Ground]) -> dict[str, Ground]:
    """The ground of each terrain. Each change may be based on those before it."""
    return _with(
        _with(dict.fromkeys(terrain_chart().terrain, Ground()), _terrain_file().terrain), changes
    )


@dataclass(frozen=True)
class TerrainMap:
    """A map, with the ground in each hex."""

    board: Map
    grounds: tuple[Ground, ...]

    @classmethod
    def of(cls, board: Map, changes: Mapping[str, Ground]) -> "TerrainMap":
        """A map under a scenario's changes to the terrain."""
        return cls(board, tuple(map(grounds_with(changes).__getitem__, board.terrain)))

    def inches(self, mode: Mode, at: int) -> int:
        """The inches that a mode pays to enter a hex off the road, or 0 if it cannot."""
        return INCHES_FOR[self.grounds[at].going.get(mode, "normal")]

    @staticmethod
    def road_inches(mode: Mode) -> int:
        """The inches that a mode pays for a hex of road."""
        return INCHES_FOR[_terrain_file().roads[mode]]

    def open_to(self, mode: Mode) -> Hexes:
        """The hexes in which a mode can stand."""
        off_road = (at for at in range(len(self.grounds)) if self.inches(mode, at))
        return Hexes(off_road).union(*self.board.roads)
