"""The figures of Dirtside's units, for a replay's scene and in words."""

from typing import Any

from simcore.core.log.narration import PART_WORDS
from simcore.dirtside.encode.scenario import TROOP_DICE
from simcore.dirtside.scenario.schema import KEYS, PART_NAMES, DirtsideUnit

LEGEND = (
    'Figures are power/impact dice and range, A the armor die and M movement. A hex is 2", and is '
    "its column, then its row. An attack reads fire control to signature, cover and PDS, then "
    "power and impact to armor. Either die must beat the armor, and both for an Ogre's system; "
    "treads go by the higher one's margin. You see which markers are real, and the enemy does not."
)
_UNUSED = {"based_on", "pool", "provisional", "note", "by_request", *PART_NAMES}
_TRAITS = {
    "guided": "guided",
    "support": "support weapon",
    "designates": "designates",
    "dug_in": "digs in at set-up",
    "hardened": "hardened",
    "chemical": "chemical",
    "rack_missiles": "{rack_missiles} missiles for racks",
    "treads": "{treads} treads",
    "stealth": "attack dice shift down {stealth}",
}


def describe_kind(unit: DirtsideUnit) -> dict[str, Any]:
    """A rack has the dice and the range of the missiles that it fires."""
    kind: dict[str, Any] = unit.model_dump(include=KEYS[unit.category] - _UNUSED) | {"parts": {}}
    if unit.category == "infantry":
        kind["armor"] = f"d{TROOP_DICE[unit.troops]}"
    if unit.category == "ogre":
        parts = {name: part.model_dump() for name, part in unit.parts.items()}
        parts["racks"] = parts["missiles"] | {key: parts["racks"][key] for key in ("armor", "size")}
        counts = {name: getattr(unit, name) for name in PART_NAMES[:-1]}
        kind["parts"] = {name: parts[name] | {"count": n} for name, n in counts.items() if n}
        kind |= {"treads": unit.treads, "armor": parts["treads"]["armor"]}
    return kind


def _weapon(figures: dict[str, Any]) -> list[str]:
    reach = [f'{figures["range"]}"'] if figures.get("range") else []
    return [f"{figures['power']}/{figures['impact']}", *reach] if figures.get("power") else []


def figures_of(kind: dict[str, Any], sp: int | None = None) -> str:
    is_ogre = kind["category"] == "ogre"
    main = _weapon(kind) + [f"A {kind['armor']}"] * (not is_ogre)
    main += [f'M{kind.get("move")}"'] * ("move" in kind)
    words = [" ".join(main), *[f"size {kind.get('size')}"] * ("size" in kind and not is_ogre)]
    for name, part in kind["parts"].items():
        noun = PART_WORDS[name][part["count"] > 1]
        words.append(" ".join([str(part["count"]), noun, *_weapon(part), f"A {part['armor']}"]))
    if kind.get("range"):
        words.append(f"{kind['fire_control']} fire control")
    words += [f"{kind[k]} {k.upper()}" for k in ("ecm", "pds") if kind.get(k, "none") != "none"]
    if "missions" in kind:
        words.append("off the table, {missions} missions of {attacks} attacks".format_map(kind))
    return ", ".join(words + [text.format_map(kind) for k, text in _TRAITS.items() if kind.get(k)])
