"""Writes a replay as one HTML page, with a timeline of what changes at each event."""

import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from experiments.core.charts.colors import SIDE_COLORS
from experiments.core.disk import pages
from experiments.core.replays.key import key_of, units_used
from experiments.core.replays.moments import notable_events, turning_points
from experiments.core.replays.terms import meanings_of
from experiments.core.results import wording
from simcore.core.journal import LogEvent
from simcore.core.log.narration import PART_WORDS, heading_of
from simcore.core.log.position import Position, UnitState

Frame = dict[str, Any]
Units = dict[str, UnitState]

_RESULTS = {"no effect": "miss", "D": "D", "X": "X"}
# These events are tagged with their own names.
_OWN_TAGS = (
    *("destroyed", "disabled", "captured", "immobilized", "jammed", "flushed", "negated"),
    *("overrun", "ram", "blast", "mine", "smoke"),
    *("identified", "towed", "rearmed", "built", "razed", "removed"),
)
_TAGS = {name: name for name in _OWN_TAGS} | {
    "part_lost": "weapon lost",
    "mine_planted": "mine",
    "critical_hit": "critical",
    "obstacle_found": "obstacle",
    "route_chosen": "way in",
    "landed": "lands",
    "touched_down": "lands",
    "forced_down": "forced down",
    "climbed_out": "leaves",
    "smoke_round": "smoke",
    "suppression": "suppress",
    "founded": "factory",
    "dug_in": "digs in",
    "entry_closed": "closed",
    "entry_opened": "open",
    "turned_back": "no strike",
}


def _arrow(kind: str, *path: str | None) -> list[dict[str, Any]]:
    return [{"kind": kind, "path": list(path)}]


def _arrows(event: LogEvent, units: Units) -> list[dict[str, Any]]:
    """The arrows that show an event. None in a path is off the map."""
    match event["event"]:
        case "moved" if event["leaves"]:
            return _arrow("move", event["start"], *event["path"], None)
        case "moved" | "landed":
            return _arrow("move", event["start"], *event["path"])
        case "flew":
            return _arrow("move air", event["start"], *event["path"]) if event["path"] else []
        case "directed":
            return _arrow("sight", units[event["unit"]].hex, event["hex"])
        case "called":
            start = event["from"]
            return _arrow("sight", start, event["hex"]) if start != event["hex"] else []
        case "missile":
            start = event["shots"][0]["hex"]
            return _arrow("flight", start, event["hex"]) if start != event["hex"] else []
        case "launched" | "bombardment" | "tube_fired":
            return _arrow("flight", event.get("hex"), *event["path"])
    sources = [shot["hex"] for shot in event.get("shots", [])]
    if event["event"] in ("interception", "zad"):
        sources.append(units[event["unit"]].hex)
    aim = _hex_of(event, units)
    return [{"kind": "fire", "path": [at, aim]} for at in dict.fromkeys(sources) if at != aim]


def _hex_of(event: LogEvent, units: Units) -> str | None:
    """The hex in which an event happens, or in which its move ends."""
    if event["event"] in ("moved", "landed", "bombardment", "flew"):
        return str((event["path"] or [event["start"]])[-1])
    subject = units.get(event.get("target") or event.get("unit") or "")
    named: list[str | None] = [event.get("hex"), *event.get("hexes", [])]
    return next(filter(None, named), subject.hex if subject else None)


def _tag(event: LogEvent) -> str | None:
    """A word or two to put by an event's hex."""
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
    return _TAGS.get(name)


def _blasts(event: LogEvent, at: str | None) -> list[tuple[str, int]]:
    """The centre of each circle that an event draws, and its radius in hexes."""
    if event["event"] == "blast" and at:
        return [(at, 2)]
    return [(centre, radius) for radius in event.get("radii", []) for centre in event["real"]]


def _marks(event: LogEvent, units: Units, scene: dict[str, Any]) -> Frame:
    """What the map shows of an event. `units` are as they stood before it."""
    actors = [*event.get("units", []), *(shot["unit"] for shot in event.get("shots", []))]
    actors += [event[key] for key in ("unit", "target", "marker", "craft") if event.get(key)]
    at = _hex_of(event, units)
    marks: Frame = {
        "arrows": _arrows(event, units),
        "hex": at,
        "tag": _tag(event),
        "actors": list(dict.fromkeys(actors)),
    }
    doers = [shot["unit"] for shot in event.get("shots", [])] or actors
    if doers:
        marks["actor"] = doers[0]
    if blasts := _blasts(event, at):
        marks["blasts"] = blasts
    if event["event"] == "route_chosen":
        route = scene["sides"][event["owner"]]["routes"][event["choice"]]
        marks["exit"] = {"side": event["owner"], "hexes": route["exit"]}
    if event["event"] == "flew":  # Aircraft move in every side's turn.
        marks["mover"] = scene["units"][event["unit"]]["side"]
    return marks


def _frames(scene: dict[str, Any], log: list[LogEvent]) -> Iterator[Frame]:
    position = Position(scene)
    opening = list(scene["opening"].items())
    yield {"turn": 0, "step": -1, "units": opening, "arrows": [], "actors": []}
    for step, (_, events) in enumerate(itertools.groupby(log, heading_of)):
        arrows: list[dict[str, Any]] = []
        for event in events:
            frame = {"turn": event["turn"], "step": step, "side": event["side"]}
            frame |= _marks(event, position.units, scene)
            is_consequence = event["text"].startswith(" ")
            if is_consequence and not frame["arrows"]:
                frame["arrows"] = [arrow for arrow in arrows if arrow["kind"] == "fire"]
            arrows = frame["arrows"]
            position.apply(event)
            if names := event.get("unit_changes"):
                frame["units"] = [(name, vars(position.units[name])) for name in names]
            if hexes := event.get("hex_changes"):
                frame["ground"] = [(at, vars(position.hexes[at])) for at in hexes]
            yield frame


def timeline(scene: dict[str, Any], log: list[LogEvent]) -> list[Frame]:
    """The page's frames. Frame 0 is the table before set-up, and frame N follows the Nth event."""
    return list(_frames(scene, log))


if TYPE_CHECKING:
    from experiments.core.replays.replay import Replay

_SCRIPTS = ("drawing", "board", "counters", "marks", "panels", "camera")
_LATER_SCRIPTS = ("symbols", "chances", "search", "address", "controls")
_LOSSES = (
    "destroyed",
    "captured",
    "part_lost",
    "treads_lost",
    "disabled",
    "blast",
    "breakdown",
    "razed",
    "immobilized",
)


def _lines(log: list[LogEvent]) -> Iterator[dict[str, Any]]:
    depth = 0
    for number, event in enumerate(log, 1):
        name, text = event["event"], event["text"]
        depth -= name == "overrun_over"
        tone = "loss" if name in _LOSSES else "aside" if name in ("round", "overrun_over") else ""
        shown = {"text": text.strip(), "depth": depth + text.startswith(" "), "tone": tone}
        yield shown | {"number": number, "heading": heading_of(event), "side": event["side"]}
        depth += name == "overrun"


def _chances(replay: "Replay") -> dict[str, Any] | None:
    """The chances of winning as the page's script reads them, or None if there are none."""
    source, table = replay.chance_source, replay.chances
    if table.empty or not replay.log or source is None or source.model is None:
        return None
    teams = replay.case.scenario.teams
    return {
        "games": source.model.games,
        "teams": list(table.columns),
        "names": [wording.listing([s for s in teams if teams[s] == team]) for team in table],
        "rows": [[int(at), *row] for at, *row in table.round(3).itertuples()],
    }


def render(replay: "Replay") -> str:
    """The replay's page."""
    scene = replay.scene
    colors = dict(zip(scene["sides"], SIDE_COLORS, strict=False))
    steps = itertools.groupby(_lines(replay.log), lambda line: (line["heading"], line["side"]))
    data = {
        "scene": scene,
        "frames": timeline(scene, replay.log),
        "colors": {"sides": colors, "terrain": scene["map"]["colors"]},
        "partWords": PART_WORDS,
        "result": replay.result,
        "chances": _chances(replay),
        "hasSetUp": not any(event.get("at_turn") for event in replay.log),  # a position has none
    }
    return pages.render(
        "core.replays",
        "replay",
        replay=replay,
        colors=colors,
        steps=[(heading, side, list(lines)) for (heading, side), lines in steps],
        key=key_of(scene | {"units": units_used(scene, replay.log)}),
        turning_points=turning_points(replay.chances, replay.log),
        notable_events=notable_events(scene, replay.log),
        meanings=meanings_of(term for test in replay.outcome.levels for term in test.terms),
        legend=replay.case.rule_set.legend,
        data=data,
        scripts=[*_SCRIPTS, scene["ruleset"], *_LATER_SCRIPTS],
    )
