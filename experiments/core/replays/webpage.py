"""Writes a replay as one HTML page that needs no other file."""

import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from experiments.core.charts.colors import SIDE_COLORS
from experiments.core.disk import pages
from experiments.core.replays.key import key_of
from experiments.core.replays.timeline import timeline
from simcore.core.journal import LogEvent
from simcore.core.log.narration import PART_WORDS, heading_of

if TYPE_CHECKING:
    from experiments.core.replays.replay import Replay

_SCRIPTS = ("drawing", "board", "counters", "marks", "panels", "camera")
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
    }
    return pages.render(
        "core.replays",
        "replay",
        replay=replay,
        colors=colors,
        steps=[(heading, side, list(lines)) for (heading, side), lines in steps],
        key=key_of(scene),
        legend=replay.case.rule_set.legend,
        data=data,
        scripts=[*_SCRIPTS, scene["ruleset"], "controls"],
    )
