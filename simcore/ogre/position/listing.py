"""Reads a position's rows, and makes them the force of any side that lists none."""

from collections import Counter
from collections.abc import Callable

from simcore.messages.errors import InputError, unknown
from simcore.ogre.scenario.position import ListedRow, blaming_row
from simcore.ogre.scenario.position_rows import read_row
from simcore.ogre.scenario.position_tables import PositionTable
from simcore.ogre.scenario.schema import OgreScenario
from simcore.scenario.files.names import slug
from simcore.scenario.maps.grid_map import Map
from simcore.scenario.schema import Placement, SideTable

_NAMES = ("name", "rides", "joins", "rammed", "detachment", "exit", "harmed_by")


def listed_rows(table: PositionTable, unit_name: Callable[[str], str]) -> list[ListedRow]:
    """Every row, with its names in their clean spelling."""
    rows = []
    for side, texts in table.units.items():
        for number, text in enumerate(texts, 1):
            key = f"position.units.{side}.{number}"
            with blaming_row(key, text):
                values = read_row(text)
            names = {name: slug(typed) for name in _NAMES if (typed := getattr(values, name))}
            names |= {k: unit_name(typed) for k in ("unit", "was") if (typed := getattr(values, k))}
            rows.append(ListedRow(side, key, text, values.model_copy(update=names)))
    return rows


def _lists_units(side: SideTable) -> bool:
    return bool(
        side.force or side.shares or side.free or any(not p.hex for p in side.place.values())
    )


def with_listed_forces(
    scenario: OgreScenario, board: Map, units: list[str], unit_name: Callable[[str], str]
) -> tuple[OgreScenario, set[str]]:
    """The scenario with a force for each side that has it only from rows; and those sides.

    A row's `name` becomes a name under `place`, so that goals and conditions can use it.
    """
    assert scenario.position is not None
    sides, changed = dict(scenario.sides), set()
    for name, side in scenario.sides.items():
        rows = [row for row in listed_rows(scenario.position, unit_name) if row.side == name]
        rows = [r for r in rows if r.values.name not in side.place and not r.values.detachment]
        if _lists_units(side) or side.detachments or not rows:
            continue
        force, place, hexes = Counter[str](), dict(side.place), []
        for row in rows:
            kind = row.values.was or row.values.unit
            with row.blamed():
                if kind not in units:
                    raise InputError(unknown("unit", kind, units))
                if row.values.hex:
                    hexes.append(board.grid.label(board.grid.find(row.values.hex)))
            if row.values.name and row.values.count == 1:
                place[row.values.name] = Placement.model_validate({"unit": kind})
            else:
                force[kind] += row.values.count
        zone = (
            {}
            if side.enter or side.setup
            else {"setup": " ".join(dict.fromkeys(hexes)) or "anywhere"}
        )
        sides[name] = side.model_copy(update={"force": dict(force), "place": place} | zone)
        changed.add(name)
    return scenario.model_copy(update={"sides": sides}), changed
