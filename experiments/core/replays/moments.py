"""The moments of a game that a reader may want to jump to: turning points and notable events."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from simcore.core.journal import LogEvent
from simcore.core.log.narration import heading_of

MOST_TURNING_POINTS = 5
LEAST_SWING = 0.1  # in a team's chance of winning

_ALWAYS = {
    "blast": "Blast",
    "self_destruct": "Self-destruction",
    "bridge_down": "Bridge down",
    "razed": "Factory lost",
    "resigned": "Resignation",
}
_FIRST_ONLY = {
    "overrun": "First overrun",
    "ram": "First ram",
    "critical_hit": "First critical hit",
    "founded": "First factory",
    "strike": "First strike",
}


class Moment(NamedTuple):
    """A frame of the page, and a line that says what happened there."""

    at: int
    text: str


def turning_points(chances: pd.DataFrame, log: list[LogEvent]) -> list[Moment]:
    """The ends of the steps that most changed a team's chance of winning, in order of play."""
    values = chances.to_numpy(float)
    gains = np.diff(values, axis=0)
    swings = np.abs(gains).max(axis=1)
    largest = np.argsort(-swings, kind="stable")[:MOST_TURNING_POINTS]
    points = []
    for step in sorted(largest[swings[largest] >= LEAST_SWING]):
        team, at = int(gains[step].argmax()), int(chances.index[step + 1])
        before, after = values[step : step + 2, team]
        change = f"{chances.columns[team]} from {before:.0%} to {after:.0%}"
        points.append(Moment(at, f"{heading_of(log[at - 1])} ({change})"))
    return points


def _title_of_loss(name: str, scene: dict[str, Any]) -> str | None:
    unit = scene["units"][name]
    kind = scene["kinds"][unit["kind"]]
    is_named = not name.startswith(kind["code"])
    if kind["category"] == "marker":
        return None
    if is_named or kind["category"] in ("ogre", "building"):
        return f"Loss of {name}"
    return f"First loss of the {unit['side']}"


def _title(event: LogEvent, scene: dict[str, Any]) -> str | None:
    """A heading for an event that is notable, if it is the first with that heading."""
    match event["event"]:
        case "destroyed" | "captured":
            return _title_of_loss(event["unit"], scene)
        case "damage":
            return f"First damage to {event['target']}"
        case "part_lost" if event["part"] == "main" and not event["left"]:
            return f"{event['unit']} has no main battery"
        case "treads_lost" if not event["left"]:
            return f"{event['unit']} has no treads"
        case "moved" if event["leaves"]:
            return f"First escape of the {event['side']}"
        case "arrival" if event["arrives"]:
            return f"Arrival for the {event['owner']} ({event['detachment'] or 'main force'})"
        case "brought":
            return f"New units for the {event['owner']} ({event['detachment']})"
        case "trigger":
            return f"Trigger {event['trigger']}"
    return "First shot" if event.get("shots") else _FIRST_ONLY.get(event["event"])


def notable_events(scene: dict[str, Any], log: list[LogEvent]) -> list[Moment]:
    """The first shot, the first losses, the fate of named units and the like, once play begins."""
    moments, seen = [], set()
    for at, event in enumerate(log, 1):
        title = _ALWAYS.get(event["event"]) or _title(event, scene)
        if title and event["turn"] and (title not in seen or event["event"] in _ALWAYS):
            seen.add(title)
            moments.append(Moment(at, f"Turn {event['turn']}: {title}"))
    return moments
