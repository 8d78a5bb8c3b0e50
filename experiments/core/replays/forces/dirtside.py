"""What Dirtside's own events do to the units."""

from experiments.core.replays.forces.roster import Roster
from simcore.core.journal import LogEvent


class DirtsideEvents(Roster):
    def _on_immobilized(self, event: LogEvent) -> None:
        self._break_down(event["unit"], "move")

    def _on_freeing(self, event: LogEvent) -> None:
        self._set(event["unit"], stuck=not event["freed"])

    def _on_flushed(self, event: LogEvent) -> None:
        self._set(event["unit"], dug_in=False)

    def _on_jammed(self, event: LogEvent) -> None:
        if event["weapon"] == "gun":
            self._break_down(event["unit"], "fire")

    def _on_unjammed(self, event: LogEvent) -> None:
        self._restore(event["unit"], "fire")
