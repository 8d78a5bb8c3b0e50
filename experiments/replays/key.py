"""The key to a log: each side's units, with their codes and figures."""

import re
from collections import defaultdict
from typing import Any, NamedTuple

from simcore.log.narration import PART_WORDS
from simcore.state.limits import WHOLE_HEX

LEGEND = (
    "Figures are attack/range, D defence and M movement. A hex is its column, then its row. "
    "An attack reads strength:defence, odds, die and result: X destroys; D disables a vehicle "
    "or takes a squad, and in an overrun destroys either. Only an X harms an Ogre's weapon."
)


class KeyRow(NamedTuple):
    names: str
    kind: str
    figures: str


def _gun(figures: dict[str, Any]) -> list[str]:
    if not figures.get("attack"):
        return []
    only = f" (on {' or '.join(figures['targets'])} only)" if figures.get("targets") else ""
    return [f"{figures['attack']}/{figures['range']}{only}"]


def _parts(kind: dict[str, Any]) -> list[str]:
    words = []
    for name, part in kind["parts"].items():
        defense = [f"D{part['defense']}"] * (kind["category"] == "ogre")
        noun = PART_WORDS[name][part["count"] > 1]
        words.append(" ".join([str(part["count"]), noun, *_gun(part), *defense]))
    return words


def _flight(kind: dict[str, Any]) -> str:
    if kind["fly_nap"]:
        return f"flies {kind['fly_nap']} nap-of-earth or {kind['fly_low']} low"
    return f"flies {kind['fly_least']} to {kind['fly_low']}"


def figures_of(kind: dict[str, Any], sp: int | None = None) -> str:
    """A unit's figures as a player would read them out."""
    if kind.get("works") in ("smoke-round", "spare-missile"):
        return "stores"
    if kind["category"] == "works":
        holds = "every squad in its hex" if kind["holds"] == WHOLE_HEX else kind["holds"]
        return f"holds {holds}" if kind["works"] in ("entrenchment", "revetment") else "hidden"
    if kind["category"] == "marker":
        return "face down: each is a dummy, or hides a counter"
    main = _gun(kind) + [f"D{kind.get('defense')}"] * ("defense" in kind)
    if kind.get("fly_low"):
        main.append(_flight(kind))
    elif "move" in kind:
        second = kind.get("second_move")
        main.append(f"M{kind['move']}" + f"+{second}" * bool(second))
    if kind["category"] == "building":
        main.append(f"{sp or kind['sp']} SP")
    extras = {
        "missile_attack": "one missile of {missile_attack}/{missile_range}",
        "treads": "{treads} treads",
        "rack_missiles": "{rack_missiles} missiles for racks",
        "stealth": "stealth {stealth}",
        "reloads": "{reloads} reloads",
        "carry": "carries {carry}",
        "ferries": "or one vehicle of up to size {ferries}",
        "after_launch": "one cruise missile",
        "ignores_d": "ignores a D",
        "seats": "flies {seats} squads",
        "directs": "directs {directs} attacks within {spots}",
        "towed": "towed",
    }
    if kind.get("anti_air") == "dedicated":
        extras["anti_air"] = "double at aircraft"
    if kind.get("laser") == "pulse":
        extras["guns"] = "in {guns} pulses"
    more = [text.format_map(kind) for key, text in extras.items() if kind.get(key)]
    return ", ".join([" ".join(main), *_parts(kind), *more])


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
        figures = figures_of(scene["kinds"][kind], unit.get("sp"))
        figures += f"; starts in {unit['hex']}" * bool(unit["hex"]) + damage_words(unit["lost"])
        figures += f"; detachment {detachment}" * bool(detachment)
        key[side].append(KeyRow(_span(names), kind, figures))
    return key
