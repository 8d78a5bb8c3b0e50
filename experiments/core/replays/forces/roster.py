"""Each unit as it stands, at some point of a log."""

import dataclasses
import itertools
from dataclasses import dataclass
from typing import Any

from simcore.core.journal import LogEvent
from simcore.ogre.state.codes import Folded


@dataclass(frozen=True)
class UnitState:
    kind: str
    status: str  # unbuilt, absent, waiting, on_map, aboard, escaped, destroyed, captured, used_up
    hex: str | None
    group: int  # shared by the squads of one group
    stock: int  # a building's SP, a pack's reloads, or an Ogre's treads
    parts: dict[str, int]  # left, by name
    magazine: int  # the missiles for its racks
    loaded: bool  # a squad has its missile
    disabled: bool = False
    stuck: bool = False
    cannot: tuple[str, ...] = ()  # move or fire, for an Ogre that has broken down
    has_mine: bool = False
    folded: int = int(Folded.READY)
    carrier: str | None = None
    cover: str | None = None  # the face-down marker that it is under
    altitude: str = "ground"  # or roof, nap or low
    smoke: int = 0  # rounds
    disguised: bool = False  # the enemy cannot yet tell which of its detachment it is
    dug_in: bool = False


def _at_start(unit: dict[str, Any], kind: dict[str, Any], group: int) -> UnitState:
    placed = unit["hex"] is not None and kind["category"] != "works"
    stock, lost = unit.get("sp") or kind.get("reloads") or kind.get("treads", 0), unit["lost"]
    return UnitState(
        kind=unit["kind"],
        status="on_map" if placed else "unbuilt" if unit.get("built") else "waiting",
        hex=unit["hex"] if placed else None,
        group=group,
        stock=stock - lost.get("treads", 0),
        parts={name: part["count"] - lost.get(name, 0) for name, part in kind["parts"].items()},
        magazine=kind.get("rack_missiles", 0),
        loaded=bool(kind.get("missile_attack")),
    )


class Roster:
    """`units` is each unit now, and `changed` gathers those that events touch.

    Field works are left out: once built they are part of the ground.
    """

    def __init__(self, scene: dict[str, Any]) -> None:
        self._kinds, self._groups = scene["kinds"], itertools.count()
        self._sides = {name: unit["side"] for name, unit in scene["units"].items()}
        self._terms = {
            name: scene["sides"][unit["side"]]["detachments"][unit["detachment"]]
            for name, unit in scene["units"].items()
        }
        self.units = {
            name: _at_start(unit, self._kinds[unit["kind"]], next(self._groups))
            for name, unit in scene["units"].items()
            if self._kinds[unit["kind"]]["category"] != "works"
        }
        self.changed: dict[str, UnitState] = {}

    def apply(self, event: LogEvent) -> None:
        """A subclass follows an event NAME with a method `_on_NAME`."""
        for shot in event.get("shots", []):
            self._expend(shot["unit"], shot["weapon"])
        if handler := getattr(self, f"_on_{event['event']}", None):
            handler(event)

    def category(self, name: str) -> str:
        return str(self._kinds[self.units[name].kind]["category"])

    def _set(self, name: str, **changes: Any) -> None:
        self.units[name] = self.changed[name] = dataclasses.replace(self.units[name], **changes)

    def _remove(self, name: str, status: str) -> None:
        self._set(name, status=status, hex=None, group=next(self._groups))
        self._set(name, carrier=None, cover=None, disguised=False)

    def _break_down(self, name: str, action: str) -> None:
        self._set(name, cannot=tuple(sorted({*self.units[name].cannot, action})))

    def _restore(self, name: str, action: str) -> None:
        self._set(name, cannot=tuple({*self.units[name].cannot} - {action}))

    def _expend(self, name: str, weapon: str) -> None:
        unit = self.units[name]
        if weapon == "missile":
            self._set(name, loaded=False)
        elif weapon == "missiles":
            self._set(name, parts=unit.parts | {weapon: unit.parts[weapon] - 1})
        elif weapon == "racks":
            self._set(name, magazine=unit.magazine - 1)
