"""The key to a log: each side's units, with their codes and figures."""

import re
from collections import defaultdict
from typing import Any, NamedTuple

from simcore.core.journal import LogEvent
from simcore.core.log.narration import PART_WORDS
from simcore.core.log.position import Position
from simcore.loading.cases import rule_set


class KeyRow(NamedTuple):
    """Some units of one type, with its figures."""

    names: str
    kind: str
    figures: str


def damage_words(lost: dict[str, int]) -> str:
    """What an Ogre starts without, to follow its figures."""
    parts = [f"{count} {PART_WORDS[part][count > 1]}" for part, count in lost.items()]
    return f"; starts without {', '.join(parts)}" if lost else ""


def _span(names: list[str]) -> str:
    """A series of names in brief. Sides that build share one series, so a side's may have gaps."""
    if len(names) == 1:
        return names[0]
    first, last = (int(re.split(r"\D", name)[-1] or 0) for name in (names[0], names[-1]))
    span = f"{names[0]} to {names[-1]}"
    return f"{len(names)} of {span}" if last - first >= len(names) else span


def units_used(scene: dict[str, Any], log: list[LogEvent]) -> dict[str, Any]:
    """The scene's units that came onto the map in a game, or were still waiting to at its end."""
    states = [*scene["opening"].items()]
    states += [pair for event in log for pair in event.get("unit_changes", {}).items()]
    used = {name for name, state in states if state.get("hex") or state.get("status") == "aboard"}
    used |= {name for name, unit in Position(scene, log).units.items() if unit.status == "waiting"}
    return {name: unit for name, unit in scene["units"].items() if name in used}


def key_of(scene: dict[str, Any]) -> dict[str, list[KeyRow]]:
    """Each side's rows: one for a detachment's units of a type, and one for each named unit."""
    rows: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for name, unit in scene["units"].items():
        kind = scene["kinds"][unit["kind"]]
        bought = name.startswith(kind["code"]) and name[-1].isdigit() and not unit["hex"]
        rows[unit["side"], unit["kind"], unit["detachment"], "" if bought else name].append(name)
    key: dict[str, list[KeyRow]] = {side: [] for side in scene["sides"]}
    for (side, kind, detachment, _), names in rows.items():
        unit = scene["units"][names[0]]
        figures = rule_set(scene["ruleset"]).kind_words(scene["kinds"][kind], unit.get("sp"))
        if unit["hex"]:
            is_brought = scene["sides"][side]["detachments"][detachment]["is_brought"]
            figures += f"; {'appears' if is_brought else 'starts'} in {unit['hex']}"
        figures += damage_words(unit["lost"])
        if detachment:
            figures += f"; detachment {detachment}"
        key[side].append(KeyRow(_span(names), kind, figures))
    return key
