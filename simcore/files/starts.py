"""Checks that every unit of a scenario can set up or enter."""

import itertools
import math
from collections import Counter

from simcore.errors import InputError
from simcore.files.regions import Hexes
from simcore.files.schema import DIE_ROLL
from simcore.files.sides import Side, SideReader, sites_for, stack_load
from simcore.files.unit_types import DRONE_BULK, UnitType
from simcore.files.units import firepower_of
from simcore.state.limits import GROUP


def _unplaced(side: Side) -> Counter[str]:
    return Counter(piece.kind for piece in side.pieces if piece.hex is None and not piece.spare)


def _slots(side: Side, units: dict[str, UnitType]) -> Counter[str]:
    """The stacking points that a side needs to set up, by movement mode."""
    thirds: Counter[str] = Counter()
    for kind, count in _unplaced(side).items():
        thirds[units[kind].mode] += count * stack_load(units[kind])
    return Counter({mode: math.ceil(load / GROUP) for mode, load in thirds.items()})


def _free_zone(side: Side, units: dict[str, UnitType]) -> Hexes:
    """The hexes of its zone that no limit on strength can close to it."""
    total = sum(firepower_of(units[piece.kind]) for piece in side.pieces)
    return (side.zone or Hexes()).difference(
        *(hexes for hexes, most in side.limits if most < total)
    )


def _check_works(side: Side, sides: list[Side], reader: SideReader) -> None:
    """A revetment needs a hex with no other works, wherever any side puts those."""
    units = reader.units
    works = [units[piece.kind].works for other in sides for piece in other.pieces]
    crowd = works.count("revetment") + works.count("entrenchment") if "revetment" in works else 1
    for kind in _unplaced(side):
        sites = sites_for(units[kind], reader.places.board) & (side.zone or Hexes())
        needed = crowd if units[kind].works in ("revetment", "entrenchment") else 1
        if units[kind].works and not units[kind].is_carried_mine and len(sites) < needed:
            cause = f"the zone has {len(sites)} hexes fit for its {kind}, and needs {needed}"
            cause += ": one for each trench and revetment in the scenario" * (needed > 1)
            raise InputError(cause, f"sides.{side.name}.setup")


def _check_zone(side: Side, sides: list[Side], reader: SideReader) -> None:
    units, board, zone = reader.units, reader.places.board, _free_zone(side, reader.units)
    free = dict.fromkeys(zone, reader.scenario.rules.stacking * GROUP)
    for piece in reader.named:
        if piece.hex in free:
            free[piece.hex] -= stack_load(units[piece.kind]) if piece.side == side.name else 99
    needs = _slots(side, units)
    groups = (itertools.combinations(needs, size + 1) for size in range(len(needs)))
    for modes in itertools.chain(*groups):
        usable = zone & Hexes().union(*map(board.open_to, modes))
        # At worst, each unit of a side that sets up earlier takes a whole hex.
        earlier = sides[: sides.index(side)]
        if reader.scenario.first == DIE_ROLL:
            earlier = [other for other in sides if other is not side]
        taken = sum(min(len(s.pieces), len(usable & (s.zone or Hexes()))) for s in earlier)
        room = sorted(max(0, free[at]) // GROUP for at in usable)[: max(0, len(usable) - taken)]
        needed = sum(needs[mode] for mode in modes)
        if sum(room) < max(1, needed):
            kinds = ", ".join(kind for kind in _unplaced(side) if units[kind].mode in modes)
            cause = f"the zone is too small: the stacking points of its {kinds} come to {needed}, "
            cause += f"and it is sure of room for {sum(room)}"
            cause += " outside its `setup_limits`" * (zone != side.zone)
            raise InputError(cause, f"sides.{side.name}.setup")


def _check_loads(side: Side, units: list[UnitType]) -> None:
    """Drones enter on trucks, and packs on transports or with three squads each."""
    key, drones = f"sides.{side.name}.force", sum(unit.drone for unit in units)
    trucks = sum(unit.truck and unit.carry >= DRONE_BULK for unit in units)
    if drones > trucks:
        raise InputError(f"each drone needs a truck to carry it on, and the side has {trucks}", key)
    totals = Counter(unit.category for unit in units)
    room = sum(unit.carry for unit in units if unit.is_transport)
    packs = totals["pack"] - max(0, room - DRONE_BULK * drones)
    if packs * GROUP > totals["infantry"]:
        cause = f"{packs} packs need {packs * GROUP} squads to carry them on"
        raise InputError(f"{cause}, and the side has {totals['infantry']}", key)


def _check_entry(side: Side, reader: SideReader) -> None:
    units, key = reader.units, f"sides.{side.name}.enter"
    for kind in _unplaced(side):
        unit = units[kind]
        if unit.category == "pack" or unit.drone or unit.is_carried_mine:
            continue
        if unit.move == 0:
            raise InputError(f"a {kind} cannot move, so it cannot enter the map", key)
        ways_in = reader.places.board.enterable_by(unit.mode)
        if not all(entry & ways_in for entry in side.entries):
            raise InputError(f"a {kind} cannot enter any hex there", key)
    _check_loads(side, [units[kind] for kind in _unplaced(side).elements()])


def _check_bearers(side: Side, units: list[UnitType]) -> None:
    mines = sum(unit.is_carried_mine for unit in units)
    squads = sum(unit.category == "infantry" for unit in units)
    if mines > squads:
        cause = f"{mines} anti-Ogre mines need a squad each, and the side has {squads}"
        raise InputError(cause, f"sides.{side.name}.force")


def check_starts(sides: list[Side], reader: SideReader) -> None:
    for side in sides:
        _check_bearers(side, [reader.units[piece.kind] for piece in side.pieces])
        if side.zone:
            _check_zone(side, sides, reader)
            _check_works(side, sides, reader)
        if side.entries:
            _check_entry(side, reader)
