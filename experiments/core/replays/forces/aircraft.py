"""What flights and airlifts do to the units."""

from experiments.core.replays.forces.roster import Roster
from simcore.core.journal import LogEvent


class AircraftEvents(Roster):
    def _on_flew(self, event: LogEvent) -> None:
        end = (event["path"] or [event["start"]])[-1]
        self._set(event["unit"], status="on_map", hex=end, altitude=event["altitude"])

    def _on_touched_down(self, event: LogEvent) -> None:
        if event.get("survives", True):
            self._set(event["unit"], altitude="ground")

    _on_forced_down = _on_touched_down

    def _on_climbed_out(self, event: LogEvent) -> None:
        for name in (event["unit"], *event["passengers"]) if event["survives"] else ():
            self._remove(name, "escaped")

    def _on_embarked(self, event: LogEvent) -> None:
        for name in event["units"]:
            self._set(name, status="aboard", hex=None, carrier=event["aircraft"], altitude="ground")

    def _on_disembarked(self, event: LogEvent) -> None:
        for name in event["units"]:
            self._set(name, status="on_map", hex=event["hex"], carrier=None)
