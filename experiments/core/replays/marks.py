"""What the map shows of one event: arrows, the hex where it happens, and the result."""

from typing import Any

from experiments.core.replays.forces.roster import UnitState
from simcore.core.journal import LogEvent

_RESULTS = {"no effect": "miss", "D": "D", "X": "X"}
_TAGS = {
    "part_lost": "weapon lost",
    "mine_planted": "mine",
    "critical_hit": "critical",
    "obstacle_found": "obstacle",
    "identified": "identified",
    "route_chosen": "way in",
    "landed": "lands",
    "touched_down": "lands",
    "forced_down": "forced down",
    "climbed_out": "leaves",
    "smoke_round": "smoke",
    "suppression": "suppress",
    "founded": "factory",
    "dug_in": "digs in",
    "immobilized": "immobilized",
    "jammed": "jammed",
    "flushed": "flushed",
    "negated": "negated",
    "turned_back": "no strike",
}


def _arrows(event: LogEvent, units: dict[str, UnitState]) -> list[dict[str, Any]]:
    """None in a path is off the map."""
    name = event["event"]
    if name == "moved":
        path = [event["start"], *event["path"], *[None] * event["leaves"]]
        return [{"kind": "move", "path": path}]
    if name == "landed":
        return [{"kind": "move", "path": [event["start"], *event["path"]]}]
    if name == "flew":
        return [{"kind": "move air", "path": [event["start"], *event["path"]]}] * bool(
            event["path"]
        )
    if name == "directed":
        return [{"kind": "sight", "path": [units[event["unit"]].hex, event["hex"]]}]
    if name == "called":
        return [{"kind": "sight", "path": [event["from"], event["hex"]]}] * (
            event["from"] != event["hex"]
        )
    if name == "missile":
        start = event["shots"][0]["hex"]
        return [{"kind": "flight", "path": [start, event["hex"]]}] * (start != event["hex"])
    if name in ("launched", "bombardment", "tube_fired"):
        return [{"kind": "flight", "path": [event.get("hex"), *event["path"]]}]
    sources = [shot["hex"] for shot in event.get("shots", [])]
    sources += [units[event["unit"]].hex] if name in ("interception", "zad") else []
    aim = _place(event, units)
    return [{"kind": "fire", "path": [at, aim]} for at in dict.fromkeys(sources) if at != aim]


def _place(event: LogEvent, units: dict[str, UnitState]) -> str | None:
    if event["event"] in ("moved", "landed", "bombardment", "flew"):
        return str((event["path"] or [event["start"]])[-1])
    subject = units.get(event.get("target") or event.get("unit") or "")
    named: list[str | None] = [event.get("hex"), *event.get("hexes", [])]
    return next(filter(None, named), subject.hex if subject else None)


def _tag(event: LogEvent) -> str | None:
    """A word or two to put by the hex."""
    name = event["event"]
    if name == "damage":
        return f"-{event['points']} SP"
    if name == "treads_lost":
        return f"-{event['lost']} treads" if event["lost"] > 1 else "-1 tread"
    if name in ("interception", "zad"):
        return "hit" if event["hit"] else "miss"
    if "result" in event:
        if event.get("needs") and event["result"] == "X":
            return "hit"
        harmless = event.get("part") and event.get("target") and event["result"] == "D"
        return "miss" if harmless else _RESULTS[event["result"]]
    if event.get("fate") == "stuck" or event.get("stuck"):
        return "stuck"
    if name == "breakdown":
        return f"cannot {event['cannot']}"
    if name == "overhauled":
        return "repaired" if event["repaired"] else "rearmed"
    plain: tuple[str, ...] = (
        "destroyed",
        "disabled",
        "captured",
        "overrun",
        "ram",
        "blast",
        "mine",
        "smoke",
    )
    plain += ("towed", "rearmed", "built", "razed")
    return name if name in plain else _TAGS.get(name)


def _blasts(event: LogEvent, at: str | None) -> list[tuple[str, int]]:
    """Each circle's middle, and its radius in hexes."""
    if event["event"] == "blast" and at:
        return [(at, 2)]
    return [(middle, radius) for radius in event.get("radii", []) for middle in event["real"]]


def marks_of(event: LogEvent, units: dict[str, UnitState]) -> dict[str, Any]:
    """`units` are as they stood before the event."""
    actors = [*event.get("units", []), *(shot["unit"] for shot in event.get("shots", []))]
    actors += [event[key] for key in ("unit", "target", "marker", "craft") if event.get(key)]
    return {
        "arrows": _arrows(event, units),
        "hex": _place(event, units),
        "tag": _tag(event),
        "actors": list(dict.fromkeys(actors)),
    } | ({"blasts": blasts} if (blasts := _blasts(event, _place(event, units))) else {})
