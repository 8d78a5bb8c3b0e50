"""Unit types: the bundled ones, and a scenario's changes and additions."""

import functools
from collections.abc import Mapping
from typing import Protocol

from simcore.messages.errors import InputError, unknown
from simcore.ogre.state.limits import WHOLE_HEX
from simcore.scenario.cards import Pool, standard_order
from simcore.scenario.reading import DATA, Format, Table, read_toml, validate
from simcore.scenario.switches import RuleSwitches
from simcore.scenario.unit_checks import check_figures, check_successors
from simcore.scenario.unit_types import KEYS, NEEDED, PART_NAMES, Part, PartName, UnitType

DUMMY, TRENCH = "dummy", "entrenchment"
_DEEP_TRENCH_VP = 2
_REARMED_SQUAD_VP = 6
_GEV_PC_VP = {"old": 3, "article": 4}
_ALWAYS = {"code", "category", "mode", "attack", "range", "defense", "move", "size", "vp"}


class HasUnits(Protocol):
    @property
    def units(self) -> dict[str, UnitType]: ...
    @property
    def rules(self) -> RuleSwitches: ...


class UnitFile(Table):
    format: Format
    parts: dict[PartName, Part]
    units: dict[str, UnitType]


@functools.cache
def _unit_file() -> UnitFile:
    return validate(UnitFile, read_toml(DATA / "units.toml"), "units.toml")


def bundled_units() -> dict[str, UnitType]:
    return _unit_file().units


def part_of(unit: UnitType, name: PartName) -> Part:
    return unit.parts.get(name) or _unit_file().parts[name]


def parts_of(unit: UnitType) -> dict[PartName, Part]:
    """The figures of each type of part that a unit has."""
    return {name: part_of(unit, name) for name in PART_NAMES if getattr(unit, name)}


def firepower_of(unit: UnitType, lost: Mapping[str, int] | None = None) -> int:
    """The attack strength that a unit can use in its first turn, without any parts `lost`.

    A squad's missile and a vehicle's antipersonnel guns do not count.
    """
    parts = parts_of(unit)
    counts = {name: getattr(unit, name) - (lost or {}).get(name, 0) for name in PART_NAMES}
    counts["racks"] = min(counts["racks"], unit.rack_missiles)
    counts["antipersonnel"] *= unit.category == "ogre"
    return unit.attack + sum(counts[name] * part.attack for name, part in parts.items())


def reach_of(unit: UnitType) -> int:
    """The range of its longest weapon, a squad's missile aside."""
    return max([unit.range, *(part.range for part in parts_of(unit).values())])


def damage_vp(unit: UnitType, lost: Mapping[str, int]) -> int:
    """What an Ogre's lost parts and treads score, as in `rules/ogres.py`."""
    if not lost:
        return 0
    parts = sum(lost.get(name, 0) * part.vp for name, part in parts_of(unit).items())
    return min(parts + lost.get("treads", 0), int(unit.vp))


def _start_from(name: str, changes: dict[str, UnitType], chain: tuple[str, ...]) -> UnitType:
    change, known = changes[name], bundled_units()
    base, key = change.based_on, f"units.{name}"
    if base is not None and base not in known | changes:
        raise InputError(unknown("unit", base, known | changes), f"{key}.based_on")
    if base is not None and base in chain:
        raise InputError(f"units are based on each other: {' > '.join(chain)}", f"{key}.based_on")
    if base == DUMMY:
        raise InputError("all face-down counters are alike: change units.dummy", f"{key}.based_on")
    if base is not None:
        return _resolve(base, changes, chain).model_copy(update={"code": name.upper()[:8]})
    if name in known:
        return known[name]
    if "category" not in change.model_fields_set:
        cause = f"{unknown('unit', name, known)} A new unit needs `based_on` or `category`."
        raise InputError(cause, key)
    if change.category not in NEEDED:
        raise InputError("all face-down counters are alike: change units.dummy", f"{key}.category")
    for field in NEEDED[change.category]:
        if field not in change.model_fields_set:
            raise InputError(f"a new {change.category} needs this key", f"{key}.{field}")
    pool: Pool = "armor" if change.category in ("vehicle", "ogre") else "infantry"
    mode = "ogre" if change.category == "ogre" else "infantry"
    return UnitType(code=name.upper()[:8], category=change.category, pool=pool, mode=mode)


def _resolve(name: str, changes: dict[str, UnitType], chain: tuple[str, ...] = ()) -> UnitType:
    if name not in changes:
        return bundled_units()[name]
    change = changes[name]
    start = _start_from(name, changes, (*chain, name))
    parts = {
        part: part_of(start, part).model_copy(update=figures.model_dump(exclude_unset=True))
        for part, figures in change.parts.items()
    }
    update = change.model_dump(exclude_unset=True) | {"parts": start.parts | parts}
    unit = start.model_copy(update=update)
    check_figures(name, start, change, unit, parts_of(unit))
    return unit


def resolve_units(changes: dict[str, UnitType]) -> dict[str, UnitType]:
    """Every unit that a scenario can name, with its changes applied."""
    units = {name: _resolve(name, changes) for name in bundled_units() | changes}
    for name, unit in units.items():
        check_successors(name, unit, units)
    return standard_order(units, bundled_units())


def _with_deep_trenches(changes: dict[str, UnitType]) -> dict[str, UnitType]:
    """Under that switch an entrenchment shelters its whole hex, and has a price."""
    given = changes.get(TRENCH, UnitType()).model_dump(exclude_unset=True)
    if "holds" in given:
        cause = "under `rules.deep_trenches` it holds every squad in its hex"
        raise InputError(cause, f"units.{TRENCH}.holds")
    deep = UnitType.model_validate({"vp": _DEEP_TRENCH_VP, "holds": WHOLE_HEX} | given)
    return changes | {TRENCH: deep}


def _priced(changes: dict[str, UnitType], name: str, vp: float) -> dict[str, UnitType]:
    """Unless the scenario sets a price of its own."""
    given = changes.get(name, UnitType()).model_dump(exclude_unset=True)
    return changes | {name: UnitType.model_validate({"vp": vp} | given)}


def known_units(scenario: HasUnits) -> dict[str, UnitType]:
    """The same, under a scenario's rules."""
    changes, rules = scenario.units, scenario.rules
    if rules.deep_trenches:
        changes = _with_deep_trenches(changes)
    if rules.rearming:
        changes = _priced(changes, "heavy-weapon-infantry", _REARMED_SQUAD_VP)
    if rules.gev_pc_price in _GEV_PC_VP:
        if "vp" in changes.get("gev-pc", UnitType()).model_fields_set:
            raise InputError("`rules.gev_pc_price` sets it too; give only one", "units.gev-pc.vp")
        changes = _priced(changes, "gev-pc", _GEV_PC_VP[rules.gev_pc_price])
    return resolve_units(changes)


def successor_of(unit: UnitType, rules: RuleSwitches) -> str | None:
    """What it turns into by firing its heavy weapon or by digging in, if the rules let it."""
    if unit.category == "infantry":
        return None if rules.rearming else unit.after_missile
    return unit.digs_in_as if rules.dig_in else None


def figures(unit: UnitType) -> dict[str, object]:
    """The keys that mean something for a unit, with their values. Unused traits are left out."""
    keys = KEYS[unit.category] - {"based_on", "parts"}
    return unit.model_dump(
        include=keys & _ALWAYS | keys & unit.model_dump(exclude_defaults=True).keys()
    )
