"""What the other optional rules do to the units."""

from experiments.core.replays.forces.core import CoreEvents
from simcore.core.journal import LogEvent
from simcore.ogre.state.codes import Folded

_IN_PLAY = ("waiting", "on_map", "aboard")


class AddOnEvents(CoreEvents):
    def _on_identified(self, event: LogEvent) -> None:
        self._set(event["unit"], disguised=False)

    def _on_option_chosen(self, event: LogEvent) -> None:
        for name, unit in self.units.items():
            is_left_out = self._terms[name]["option"] not in (None, event["option"])
            if is_left_out and self._sides[name] == event["owner"] and unit.status == "waiting":
                self._remove(name, "absent")

    def _on_landed(self, event: LogEvent) -> None:
        for name in event["units"]:
            self._set(name, hex=event["path"][-1])
            if self.units[name].carrier == event["craft"]:
                self._set(name, carrier=None)

    def _on_craft_left(self, event: LogEvent) -> None:
        self._remove(event["unit"], "used_up")

    def _on_fall(self, event: LogEvent) -> None:
        if event["stuck"]:
            self._set(event["unit"], stuck=True)

    def _on_picked_up(self, event: LogEvent) -> None:
        self._set(event["pack"], carrier=event["unit"])

    def _on_dropped(self, event: LogEvent) -> None:
        self._set(event["pack"], carrier=None)

    def _on_reloaded(self, event: LogEvent) -> None:
        self._set(event["unit"], loaded=True)
        self._set(event["pack"], stock=event["left"])
        if event["left"] == 0:
            self._remove(event["pack"], "used_up")

    def _on_unfolding(self, event: LogEvent) -> None:
        self._set(event["unit"], folded=self.units[event["unit"]].folded - 1)

    def _on_work(self, event: LogEvent) -> None:
        if event["task"] == "repack" and event["done"]:
            self._set(event["target"], folded=int(Folded.PACKED))

    def _on_launched(self, event: LogEvent) -> None:
        self._set(event["unit"], kind=event["becomes"])

    _on_replaced = _on_dug_in = _on_launched

    def _on_interception(self, event: LogEvent) -> None:
        if self.category(event["unit"]) == "ogre":
            self._expend(event["unit"], event["weapon"])

    def _on_mine_carried(self, event: LogEvent) -> None:
        self._set(event["unit"], has_mine=True)
        if event["giver"]:
            self._set(event["giver"], has_mine=False)

    def _on_mine_planted(self, event: LogEvent) -> None:
        self._set(event["unit"], has_mine=False)

    def _on_breakdown(self, event: LogEvent) -> None:
        self._break_down(event["unit"], event["cannot"])

    def _on_restored(self, event: LogEvent) -> None:
        self._restore(event["unit"], event["can"])

    def _on_face_down(self, event: LogEvent) -> None:
        self._set(event["marker"], status="on_map", hex=event["hex"])
        for name in event["units"]:
            self._set(name, cover=event["marker"])

    def _on_revealed(self, event: LogEvent) -> None:
        self._remove(event["marker"], "used_up")
        for name, unit in self.units.items():
            if unit.cover == event["marker"]:
                self._set(name, cover=None)

    def _on_rearmed(self, event: LogEvent) -> None:
        is_squad = self.category(event["unit"]) == "infantry"
        self._set(event["unit"], loaded=is_squad, magazine=0 if is_squad else event["missiles"])

    def _on_towed(self, event: LogEvent) -> None:
        if event["hex"]:
            self._set(event["unit"], hex=event["hex"])
        else:
            self._remove(event["unit"], "escaped")

    def _on_climbed(self, event: LogEvent) -> None:
        for name in event["units"]:
            if self.category(name) == "infantry":
                self._set(name, altitude="roof" if event["up"] else "ground")

    def _on_terrain(self, event: LogEvent) -> None:
        for name, unit in self.units.items():
            if unit.altitude == "roof" and unit.hex == event["hex"] and not event["town"]:
                self._set(name, altitude="ground")

    def _on_smoke_issued(self, event: LogEvent) -> None:
        self._set(event["unit"], smoke=event["rounds"])

    def _on_smoke_round(self, event: LogEvent) -> None:
        self._set(event["unit"], smoke=event["left"])

    def _on_tube_fired(self, event: LogEvent) -> None:
        parts = self.units[event["unit"]].parts | {"cruise_missiles": event["left"]}
        self._set(event["unit"], parts=parts)

    def _on_built(self, event: LogEvent) -> None:
        for name in event["units"]:
            self._set(name, status="on_map", hex=event["hex"])
        self._on_regrouped(event)

    def _on_overhauled(self, event: LogEvent) -> None:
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

    def _on_resigned(self, event: LogEvent) -> None:
        for name, unit in self.units.items():
            if self._sides[name] == event["owner"] and unit.status in _IN_PLAY:
                self._remove(name, "used_up")
