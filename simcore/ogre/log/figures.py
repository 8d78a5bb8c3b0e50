"""The figures of the board game's units, in words."""

from typing import Any

from simcore.constants.limits import WHOLE_HEX
from simcore.core.log.narration import PART_WORDS
from simcore.ogre.scenario.unit_types import KEYS, PART_NAMES, UnitType, parts_of

LEGEND = (
    "Figures are attack/range, D defence and M movement. A hex is its column, then its row. "
    "An attack reads strength:defence, odds, die and result: X destroys; D disables a vehicle "
    "or takes a squad, and in an overrun destroys either. Only an X harms an Ogre's weapon."
)

_UNUSED = {"based_on", "pool", "provisional", "provisional_core", "note", "parts", "by_request"}


def describe_kind(unit: UnitType) -> dict[str, Any]:
    """An Ogre's or a superheavy's `parts` have the count and the figures of each type."""
    parts = {n: {"count": getattr(unit, n)} | p.model_dump() for n, p in parts_of(unit).items()}
    return unit.model_dump(include=KEYS[unit.category] - _UNUSED - {*PART_NAMES}) | {"parts": parts}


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
    if kind.get("works") in ("smoke-round", "spare-missile", "spare-mine"):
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
