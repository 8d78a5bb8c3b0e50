"""The key to a log: each side's units, with their codes and figures."""

import re
from collections import defaultdict
from typing import Any, NamedTuple

from simcore.core.log.narration import PART_WORDS
from simcore.loading.rule_sets import rule_set


class KeyRow(NamedTuple):
    names: str
    kind: str
    figures: str


def damage_words(lost: dict[str, int]) -> str:
    """What an Ogre starts without, to follow its figures."""
    parts = [f"{count} {PART_WORDS[part][count > 1]}" for part, count in lost.items()]
    return f"; starts without {', '.join(parts)}" * bool(lost)


def _span(names: list[str]) -> str:
    """Sides that build draw their numbers from one series, so a side's may have gaps."""
    if len(names) == 1:
        return names[0]
    first, last = (int(re.split(r"\D", name)[-1] or 0) for name in (names[0], names[-1]))
    return f"{len(names)} of " * (last - first >= len(names)) + f"{names[0]} to {names[-1]}"


def key_of(scene: dict[str, Any]) -> dict[str, list[KeyRow]]:
    """By side. A detachment's units of one type share a row, and each named unit has its own."""
    rows: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for name, unit in scene["units"].items():
        kind = scene["kinds"][unit["kind"]]
        bought = name.startswith(kind["code"]) and name[-1].isdigit() and not unit["hex"]
        rows[unit["side"], unit["kind"], unit["detachment"], "" if bought else name].append(name)
    key: dict[str, list[KeyRow]] = {side: [] for side in scene["sides"]}
    for (side, kind, detachment, _), names in rows.items():
        unit = scene["units"][names[0]]
        figures = rule_set(scene["ruleset"]).kind_words(scene["kinds"][kind], unit.get("sp"))
        figures += f"; starts in {unit['hex']}" * bool(unit["hex"]) + damage_words(unit["lost"])
        figures += f"; detachment {detachment}" * bool(detachment)
        key[side].append(KeyRow(_span(names), kind, figures))
    return key
