"""A position as plain values, and the position at any point of a log that carries its changes."""

import dataclasses
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from simcore.core.journal import LogEvent


@dataclass(frozen=True)
class UnitState:
    """One unit as it truly stands, whatever the enemy can see of it."""

    kind: str
    status: str  # unbuilt, absent, waiting, on_map, aboard, escaped, destroyed, captured, used_up
    hex: str | None
    group: str  # the first squad of its group, or else the unit itself
    stock: int  # a building's SP, a pack's reloads, an Ogre's treads or a battery's missions
    parts: dict[str, int]  # left, by name
    magazine: int  # the missiles for its racks
    loaded: bool = False  # a squad has its missile
    disabled: bool = False
    stuck: bool = False
    cannot: list[str] = field(default_factory=list)  # fire or move, after a breakdown or a jam
    has_mine: bool = False
    folded: int = 0  # the turns by which a drone is short of being ready to fire
    carrier: str | None = None
    cover: str | None = None  # the face-down marker that it is under
    altitude: str = "ground"  # or roof, nap or low
    smoke: int = 0  # rounds
    disguised: bool = False  # the enemy cannot yet tell which of its detachment it is
    dug_in: bool = False


@dataclass(frozen=True)
class HexState:
    """One hex, with all that play has done to it. The defaults are those of the printed map."""

    terrain: str
    cut: bool = False  # its road or railway
    # These three list the neighbours across a hexside that is no longer as printed.
    broken: list[str] = field(default_factory=list)  # the road or railway is gone
    levelled: list[str] = field(default_factory=list)  # the ridge is gone
    bridged: list[str] = field(default_factory=list)  # engineers have bridged the stream
    trench: int = 0
    revetment: int = 0
    smoke: bool = False
    obstacle: str | None = None  # the side whose obstacle is hidden here
    factory: str | None = None  # its owner
    project: str | None = None  # what the factory is building, and for which turn
    mines: list[list[Any]] = field(default_factory=list)  # each one's side, and if it is on a road
    found: list[str] = field(default_factory=list)  # the sides whose mines here are known
    markers: list[list[Any]] = field(default_factory=list)  # each one's side, and if it is real


class Position:
    """The `units` by name and the `hexes` by label, from a scene's opening through some events.

    Field works are not among the units, since once built they are part of a hex.
    """

    def __init__(self, scene: dict[str, Any], log: Iterable[LogEvent] = ()) -> None:
        self.units = {name: UnitState(**state) for name, state in scene["opening"].items()}
        self.hexes = {at: HexState(terrain) for at, terrain in scene["map"]["terrain"].items()}
        for event in log:
            self.apply(event)

    def apply(self, event: LogEvent) -> None:
        """Make the changes that an event carries."""
        for name, changed in event.get("unit_changes", {}).items():
            self.units[name] = dataclasses.replace(self.units[name], **changed)
        for at, changed in event.get("hex_changes", {}).items():
            self.hexes[at] = dataclasses.replace(self.hexes[at], **changed)
