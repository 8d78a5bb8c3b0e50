"""Follows a log's changes to the units."""

import dataclasses
import itertools
from dataclasses import dataclass
from typing import Any

from simcore.log.entries import Happening
from simcore.state.codes import Folded

_IN_PLAY = ("waiting", "on_map", "aboard")


@dataclass(frozen=True)
class UnitState:
    kind: str
    status: str  # unbuilt, waiting, on_map, aboard, escaped, destroyed, captured or used_up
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


class Forces:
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

    def apply(self, event: Happening) -> None:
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

    def _expend(self, name: str, weapon: str) -> None:
        unit = self.units[name]
        if weapon == "missile":
            self._set(name, loaded=False)
        elif weapon == "missiles":
            self._set(name, parts=unit.parts | {weapon: unit.parts[weapon] - 1})
        elif weapon == "racks":
            self._set(name, magazine=unit.magazine - 1)

    def _on_set_up(self, event: Happening) -> None:
        for name in event["units"]:
            disguised = self._terms[name]["disguise"] is not None
            self._set(name, status="on_map", hex=event["hex"], disguised=disguised)
            self._set(name, dug_in=event.get("dug_in", False))

    def _on_identified(self, event: Happening) -> None:
        self._set(event["unit"], disguised=False)

    def _on_option_chosen(self, event: Happening) -> None:
        for name, unit in self.units.items():
            is_left_out = self._terms[name]["option"] not in (None, event["option"])
            if is_left_out and self._sides[name] == event["owner"] and unit.status == "waiting":
                self._remove(name, "used_up")

    def _on_landed(self, event: Happening) -> None:
        for name in event["units"]:
            self._set(name, hex=event["path"][-1])
            if self.units[name].carrier == event["craft"]:
                self._set(name, carrier=None)

    def _on_craft_left(self, event: Happening) -> None:
        self._remove(event["unit"], "used_up")

    def _on_fall(self, event: Happening) -> None:
        if event["stuck"]:
            self._set(event["unit"], stuck=True)

    def _on_moved(self, event: Happening) -> None:
        for name in event["units"]:
            if event["leaves"]:
                self._remove(name, "escaped")
            else:
                self._set(name, status="on_map", hex=event["path"][-1], altitude="ground")
                self._set(name, dug_in=False)

    def _on_regrouped(self, event: Happening) -> None:
        group = next(self._groups)
        for name in event["units"]:
            if self.category(name) == "infantry":
                self._set(name, group=group)

    def _on_hazard(self, event: Happening) -> None:
        if event["fate"] == "stuck":
            self._set(event["unit"], stuck=True)

    def _on_recovery(self, event: Happening) -> None:
        self._set(event["unit"], disabled=not event["recovered"])

    def _on_disabled(self, event: Happening) -> None:
        self._set(event["unit"], disabled=True)

    def _on_destroyed(self, event: Happening) -> None:
        self._remove(event["unit"], "destroyed")

    def _on_captured(self, event: Happening) -> None:
        self._remove(event["unit"], "captured")

    def _on_damage(self, event: Happening) -> None:
        self._set(event["target"], stock=event["left"])

    def _on_treads_lost(self, event: Happening) -> None:
        self._set(event["unit"], stock=event["left"])

    def _on_part_lost(self, event: Happening) -> None:
        parts = self.units[event["unit"]].parts | {event["part"]: event["left"]}
        self._set(event["unit"], parts=parts, magazine=event["rack_missiles"])

    def _on_picked_up(self, event: Happening) -> None:
        self._set(event["pack"], carrier=event["unit"])

    def _on_dropped(self, event: Happening) -> None:
        self._set(event["pack"], carrier=None)

    def _on_reloaded(self, event: Happening) -> None:
        self._set(event["unit"], loaded=True)
        self._set(event["pack"], stock=event["left"])
        if event["left"] == 0:
            self._remove(event["pack"], "used_up")

    def _on_mounted(self, event: Happening) -> None:
        """Squads aboard one vehicle are one group."""
        name, carrier = event["unit"], event["carrier"]
        if self.category(name) == "infantry":
            riders = (
                unit.group
                for other, unit in self.units.items()
                if unit.carrier == carrier and self.category(other) == "infantry"
            )
            self._set(name, group=next(riders, next(self._groups)))
        elif self._kinds[self.units[name].kind].get("drone"):
            self._set(name, folded=int(Folded.PACKED))
        self._set(name, carrier=carrier, altitude="ground")

    def _on_dismounted(self, event: Happening) -> None:
        name = event["unit"]
        self._set(name, carrier=None, folded=min(self.units[name].folded, int(Folded.UNLOADED)))

    def _on_unfolding(self, event: Happening) -> None:
        self._set(event["unit"], folded=self.units[event["unit"]].folded - 1)

    def _on_work(self, event: Happening) -> None:
        if event["task"] == "repack" and event["done"]:
            self._set(event["target"], folded=int(Folded.PACKED))

    def _on_launched(self, event: Happening) -> None:
        self._set(event["unit"], kind=event["becomes"])

    _on_replaced = _on_dug_in = _on_launched

    def _on_interception(self, event: Happening) -> None:
        if self.category(event["unit"]) == "ogre":
            self._expend(event["unit"], event["weapon"])

    def _on_mine_carried(self, event: Happening) -> None:
        self._set(event["unit"], has_mine=True)
        if event["giver"]:
            self._set(event["giver"], has_mine=False)

    def _on_mine_planted(self, event: Happening) -> None:
        self._set(event["unit"], has_mine=False)

    def _on_breakdown(self, event: Happening) -> None:
        name = event["unit"]
        self._set(name, cannot=tuple(sorted({*self.units[name].cannot, event["cannot"]})))

    def _on_restored(self, event: Happening) -> None:
        name = event["unit"]
        self._set(name, cannot=tuple({*self.units[name].cannot} - {event["can"]}))

    def _on_face_down(self, event: Happening) -> None:
        self._set(event["marker"], status="on_map", hex=event["hex"])
        for name in event["units"]:
            self._set(name, cover=event["marker"])

    def _on_revealed(self, event: Happening) -> None:
        self._remove(event["marker"], "used_up")
        for name, unit in self.units.items():
            if unit.cover == event["marker"]:
                self._set(name, cover=None)

    def _on_rearmed(self, event: Happening) -> None:
        is_squad = self.category(event["unit"]) == "infantry"
        self._set(event["unit"], loaded=is_squad, magazine=0 if is_squad else event["missiles"])

    def _on_towed(self, event: Happening) -> None:
        if event["hex"]:
            self._set(event["unit"], hex=event["hex"])
        else:
            self._remove(event["unit"], "escaped")

    def _on_climbed(self, event: Happening) -> None:
        for name in event["units"]:
            if self.category(name) == "infantry":
                self._set(name, altitude="roof" if event["up"] else "ground")

    def _on_terrain(self, event: Happening) -> None:
        for name, unit in self.units.items():
            if unit.altitude == "roof" and unit.hex == event["hex"] and not event["town"]:
                self._set(name, altitude="ground")

    def _on_smoke_issued(self, event: Happening) -> None:
        self._set(event["unit"], smoke=event["rounds"])

    def _on_smoke_round(self, event: Happening) -> None:
        self._set(event["unit"], smoke=event["left"])

    def _on_flew(self, event: Happening) -> None:
        end = (event["path"] or [event["start"]])[-1]
        self._set(event["unit"], status="on_map", hex=end, altitude=event["altitude"])

    def _on_touched_down(self, event: Happening) -> None:
        if event.get("survives", True):
            self._set(event["unit"], altitude="ground")

    _on_forced_down = _on_touched_down

    def _on_climbed_out(self, event: Happening) -> None:
        for name in (event["unit"], *event["passengers"]) if event["survives"] else ():
            self._remove(name, "escaped")

    def _on_embarked(self, event: Happening) -> None:
        for name in event["units"]:
            self._set(name, status="aboard", hex=None, carrier=event["aircraft"], altitude="ground")

    def _on_disembarked(self, event: Happening) -> None:
        for name in event["units"]:
            self._set(name, status="on_map", hex=event["hex"], carrier=None)

    def _on_tube_fired(self, event: Happening) -> None:
        parts = self.units[event["unit"]].parts | {"cruise_missiles": event["left"]}
        self._set(event["unit"], parts=parts)

    def _on_built(self, event: Happening) -> None:
        for name in event["units"]:
            self._set(name, status="on_map", hex=event["hex"])
        self._on_regrouped(event)

    def _on_overhauled(self, event: Happening) -> None:
        name, repaired = event["unit"], event["repaired"]
        kind = self._kinds[self.units[name].kind]
        restored = {
            part: figures["count"]
            for part, figures in kind["parts"].items()
            if part.endswith("missiles") != repaired
        }
        self._set(name, parts=self.units[name].parts | restored)
        if repaired:
            self._set(name, stock=kind["treads"], cannot=())
        else:
            self._set(name, magazine=kind["rack_missiles"])

    def _on_resigned(self, event: Happening) -> None:
        for name, unit in self.units.items():
            if self._sides[name] == event["owner"] and unit.status in _IN_PLAY:
                self._remove(name, "used_up")

    def _on_immobilized(self, event: Happening) -> None:
        self._on_breakdown(event | {"cannot": "move"})

    def _on_freeing(self, event: Happening) -> None:
        self._set(event["unit"], stuck=not event["freed"])

    def _on_flushed(self, event: Happening) -> None:
        self._set(event["unit"], dug_in=False)

    def _on_jammed(self, event: Happening) -> None:
        if event["weapon"] == "gun":
            self._on_breakdown(event | {"cannot": "fire"})

    def _on_unjammed(self, event: Happening) -> None:
        self._on_restored(event | {"can": "fire"})
