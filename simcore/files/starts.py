"""Checks that every unit of a scenario can set up or enter."""

import itertools
import math
from collections import Counter

from simcore.errors import InputError
from simcore.files.regions import Hexes
from simcore.files.sides import Side, SideReader, stack_load
from simcore.files.units import UnitType
from simcore.state.limits import GROUP


def _slots(side: Side, units: dict[str, UnitType]) -> Counter[str]:
    """The stacking points that a side's bought units need, by movement mode."""
    thirds: Counter[str] = Counter()
    for kind, count in side.purchase.counts.items():
        thirds[units[kind].mode] += count * stack_load(units[kind])
    return Counter({mode: math.ceil(load / GROUP) for mode, load in thirds.items()})


def _check_zone(side: Side, sides: list[Side], reader: SideReader) -> None:
    units, board, zone = reader.units, reader.places.board, side.zone or Hexes()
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
        taken = sum(min(len(s.pieces), len(usable & (s.zone or Hexes()))) for s in earlier)
        room = sorted(max(0, free[at]) // GROUP for at in usable)[: max(0, len(usable) - taken)]
        needed = sum(needs[mode] for mode in modes)
        if sum(room) < max(1, needed):
            cause = f"the zone is too small: its {' and '.join(modes)} units need {needed} "
            cause += f"stacking points, and it is sure of room for {sum(room)}"
            raise InputError(cause, f"sides.{side.name}.setup")


def _check_entry(side: Side, reader: SideReader) -> None:
    units, key = reader.units, f"sides.{side.name}.enter"
    totals: Counter[str] = Counter()
    for kind, count in side.purchase.counts.items():
        unit = units[kind]
        totals[unit.category] += count
        if unit.fights and unit.move == 0:
            raise InputError(f"a {kind} cannot move, so it cannot enter the map", key)
        ways_in = reader.places.board.enterable_by(unit.mode)
        if not all(entry & ways_in for entry in side.entries):
            raise InputError(f"a {kind} cannot enter any hex there", key)
    if totals["pack"] * GROUP > totals["infantry"]:
        cause = f"{totals['pack']} packs need {totals['pack'] * GROUP} squads to carry them on, "
        raise InputError(
            f"{cause}and the side has {totals['infantry']}", f"sides.{side.name}.force"
        )


def check_starts(sides: list[Side], reader: SideReader) -> None:
    for side in sides:
        if side.zone:
            _check_zone(side, sides, reader)
        if side.entries:
            _check_entry(side, reader)
