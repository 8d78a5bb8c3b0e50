"""What set-up, movement, fire and riding do to the units."""

from experiments.core.replays.forces.roster import Roster
from simcore.core.journal import LogEvent
from simcore.ogre.state.codes import Folded


class CoreEvents(Roster):
    def _on_set_up(self, event: LogEvent) -> None:
        for name in event["units"]:
            disguised = self._terms[name]["disguise"] is not None
            self._set(name, status="on_map", hex=event["hex"], disguised=disguised)
            self._set(name, dug_in=event.get("dug_in", False))

    def _on_left_out(self, event: LogEvent) -> None:
        for name in self.units.keys() & event["units"]:
            self._remove(name, "absent")

    def _on_pushed_out(self, event: LogEvent) -> None:
        for name in event["units"]:
            self._set(name, hex=event["hex"])

    def _on_moved(self, event: LogEvent) -> None:
        for name in event["units"]:
            if event["leaves"]:
                self._remove(name, "escaped")
            else:
                self._set(name, status="on_map", hex=event["path"][-1], altitude="ground")
                self._set(name, dug_in=False)

    def _on_regrouped(self, event: LogEvent) -> None:
        group = next(self._groups)
        for name in event["units"]:
            if self.category(name) == "infantry":
                self._set(name, group=group)

    def _on_hazard(self, event: LogEvent) -> None:
        if event["fate"] == "stuck":
            self._set(event["unit"], stuck=True)

    def _on_recovery(self, event: LogEvent) -> None:
        self._set(event["unit"], disabled=not event["recovered"])

    def _on_disabled(self, event: LogEvent) -> None:
        self._set(event["unit"], disabled=True)

    def _on_destroyed(self, event: LogEvent) -> None:
        self._remove(event["unit"], "destroyed")

    def _on_captured(self, event: LogEvent) -> None:
        self._remove(event["unit"], "captured")

    def _on_damage(self, event: LogEvent) -> None:
        self._set(event["target"], stock=event["left"])

    def _on_treads_lost(self, event: LogEvent) -> None:
        self._set(event["unit"], stock=event["left"])

    def _on_part_lost(self, event: LogEvent) -> None:
        parts = self.units[event["unit"]].parts | {event["part"]: event["left"]}
        self._set(event["unit"], parts=parts, magazine=event["rack_missiles"])

    def _on_mounted(self, event: LogEvent) -> None:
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

    def _on_dismounted(self, event: LogEvent) -> None:
        name = event["unit"]
        self._set(name, carrier=None, folded=min(self.units[name].folded, int(Folded.UNLOADED)))
