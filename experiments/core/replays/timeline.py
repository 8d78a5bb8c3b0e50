"""A game as the page plays it: the opening position, then what each event changes."""

import itertools
from collections.abc import Iterator
from typing import Any

from experiments.core.replays.forces import Forces
from experiments.core.replays.ground import Ground
from experiments.core.replays.marks import marks_of
from simcore.core.journal import LogEvent
from simcore.core.log.narration import heading_of


def final_position(scene: dict[str, Any], log: list[LogEvent]) -> tuple[Forces, Ground]:
    forces, ground = Forces(scene), Ground(scene["map"])
    for event in log:
        forces.apply(event)
        ground.apply(event)
    return forces, ground


def _plain(states: dict[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    return [(name, vars(state)) for name, state in states.items()]


def _frames(scene: dict[str, Any], log: list[LogEvent]) -> Iterator[dict[str, Any]]:
    forces, ground = Forces(scene), Ground(scene["map"])
    yield {"turn": 0, "step": -1, "units": _plain(forces.units), "arrows": [], "actors": []}
    for step, (_, events) in enumerate(itertools.groupby(log, heading_of)):
        arrows: list[dict[str, Any]] = []
        for event in events:
            marks = marks_of(event, forces.units)
            if event["text"].startswith(" ") and not marks["arrows"]:  # it follows from the last
                marks["arrows"] = [arrow for arrow in arrows if arrow["kind"] == "fire"]
            arrows, forces.changed, ground.changed = marks["arrows"], {}, {}
            forces.apply(event)
            ground.apply(event)
            changes = {"units": _plain(forces.changed), "ground": _plain(ground.changed)}
            if event["event"] == "route_chosen":
                route = scene["sides"][event["owner"]]["routes"][event["choice"]]
                marks["exit"] = {"side": event["owner"], "hexes": route["exit"]}
            if event["event"] == "flew":  # aircraft move in every side's turn
                marks["mover"] = scene["units"][event["unit"]]["side"]
            when = {"turn": event["turn"], "step": step, "side": event["side"]}
            yield when | marks | {key: value for key, value in changes.items() if value}


def timeline(scene: dict[str, Any], log: list[LogEvent]) -> list[dict[str, Any]]:
    """Frame 0 is the table before set-up, and frame N follows the Nth event."""
    return list(_frames(scene, log))
