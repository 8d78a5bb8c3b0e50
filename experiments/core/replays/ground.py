"""Follows a log's changes to the map: terrain, roads, ridges, field works and mines."""

import dataclasses
from dataclasses import dataclass
from typing import Any, NamedTuple

from simcore.core.journal import LogEvent
from simcore.scenario.maps.terrain import terrain_chart


class Mine(NamedTuple):
    owner: str
    on_road: bool


@dataclass(frozen=True)
class HexState:
    terrain: str
    cut: bool = False  # its road or railway
    broken: tuple[str, ...] = ()  # the neighbours that a printed road or railway no longer reaches
    levelled: tuple[str, ...] = ()  # the neighbours that a printed ridge no longer bars
    bridged: tuple[str, ...] = ()  # the neighbours to which engineers have bridged a stream
    trench: int = 0
    revetment: int = 0
    smoke: bool = False
    obstacle: str | None = None  # the side whose obstacle is hidden here
    factory: str | None = None  # its owner
    project: str | None = None  # what that is building, and for which turn
    mines: tuple[Mine, ...] = ()
    found: tuple[str, ...] = ()  # the sides whose mines here are known
    markers: tuple[tuple[str, bool], ...] = ()  # of area fire: whose, and whether it is real


def _markers_of(event: LogEvent) -> list[tuple[str, tuple[str, bool]]]:
    return [
        (at, (event["owner"], key == "real")) for key in ("real", "dummies") for at in event[key]
    ]


class Ground:
    """`hexes` is the map now, and `changed` gathers the hexes that events touch."""

    def __init__(self, board: dict[str, Any]) -> None:
        self.hexes = {at: HexState(terrain) for at, terrain in board["terrain"].items()}
        self.changed: dict[str, HexState] = {}
        self._links = {frozenset(pair) for pair in board["roads"] + board["rails"]}
        self._streams = {frozenset(pair) for pair in board["streams"]}

    def apply(self, event: LogEvent) -> None:
        if handler := getattr(self, f"_on_{event['event']}", None):
            handler(event)

    def _set(self, at: str, **changes: Any) -> None:
        self.hexes[at] = self.changed[at] = dataclasses.replace(self.hexes[at], **changes)

    def _mark_side(self, key: str, one: str, other: str, marked: bool = True) -> None:
        for here, there in ((one, other), (other, one)):
            rest = [at for at in getattr(self.hexes[here], key) if at != there]
            self._set(here, **{key: tuple(rest + [there] * marked)})

    def _linked_to(self, at: str) -> list[str]:
        return sorted(other for link in self._links if at in link for other in link - {at})

    def _take_mine(self, at: str, mine: Mine) -> None:
        mines = list(self.hexes[at].mines)
        mines.remove(mine)
        owners = {left.owner for left in mines}
        found = tuple(side for side in self.hexes[at].found if side in owners)
        self._set(at, mines=tuple(mines), found=found)

    def _on_terrain(self, event: LogEvent) -> None:
        self._set(event["hex"], terrain=event["terrain"], obstacle=None)
        if event["terrain"] == terrain_chart().after_blast:
            self._set(event["hex"], trench=0, revetment=0)

    def _on_road_cut(self, event: LogEvent) -> None:
        self._set(event["hex"], cut=True)
        for other in self._linked_to(event["hex"]):
            self._mark_side("broken", event["hex"], other)

    def _on_road_mended(self, event: LogEvent) -> None:
        """Bridges stay down, and so do links into hexes that are still cut."""
        at = event["hex"]
        self._set(at, cut=False)
        for other in self._linked_to(at):
            if not self.hexes[other].cut and frozenset((at, other)) not in self._streams:
                self._mark_side("broken", at, other, marked=False)

    def _on_bridge_down(self, event: LogEvent) -> None:
        self._mark_side("broken", event["hex"], event["across"])

    def _on_ridge_levelled(self, event: LogEvent) -> None:
        self._mark_side("levelled", event["hex"], event["across"])

    def _on_stream_bridged(self, event: LogEvent) -> None:
        if event["carries_road"]:
            self._mark_side("broken", event["hex"], event["across"], marked=False)
        else:
            self._mark_side("bridged", event["hex"], event["across"])

    def _on_works(self, event: LogEvent) -> None:
        at, works = event["hex"], event["works"]
        if works in ("mine", "road mine"):
            self._set(at, mines=(*self.hexes[at].mines, Mine(event["owner"], works != "mine")))
        elif works == "obstacle":
            self._set(at, obstacle=event["owner"])
        else:
            self._set(at, **{"trench" if works == "entrenchment" else works: event["holds"]})

    def _on_smoke(self, event: LogEvent) -> None:
        self._set(event["hex"], smoke=True)

    _on_smoke_round = _on_smoke

    def _on_founded(self, event: LogEvent) -> None:
        self._set(event["hex"], factory=event["owner"])

    def _on_ordered(self, event: LogEvent) -> None:
        self._set(event["hex"], project=f"{event['kind']} for turn {event['due']}")

    def _on_built(self, event: LogEvent) -> None:
        self._set(event["hex"], project=None)

    def _on_razed(self, event: LogEvent) -> None:
        self._set(event["hex"], factory=None, project=None)

    def _on_resigned(self, event: LogEvent) -> None:
        for at in [at for at, state in self.hexes.items() if state.factory == event["owner"]]:
            self._set(at, factory=None, project=None)

    def _on_smoke_cleared(self, event: LogEvent) -> None:
        self._set(event["hex"], smoke=False)

    def _on_mine(self, event: LogEvent) -> None:
        if event["fires"]:
            self._take_mine(event["hex"], Mine(event["owner"], event["needs"] is None))

    def _on_mine_found(self, event: LogEvent) -> None:
        self._set(event["hex"], found=(*self.hexes[event["hex"]].found, event["owner"]))

    def _on_mine_disarmed(self, event: LogEvent) -> None:
        self._take_mine(event["hex"], Mine(event["owner"], event["on_road"]))

    def _on_missile(self, event: LogEvent) -> None:
        for at, marker in _markers_of(event):
            self._set(at, markers=(*self.hexes[at].markers, marker))

    _on_called = _on_missile

    def _on_strike(self, event: LogEvent) -> None:
        for at, marker in _markers_of(event):
            markers = list(self.hexes[at].markers)
            markers.remove(marker)
            self._set(at, markers=tuple(markers))

    _on_negated = _on_turned_back = _on_strike
