"""Puts Dirtside's units and a game's log into words that can be followed on a real table."""

from typing import Any

from simcore.core.journal import LogEvent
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


_LINES = {
    "first_move": "The die shows {die}: the first go is the {first}'s",
    "left_out": "{owner} draws its force by lot, without {names}",
    "set_up": "{names} sets up in {hex}{dug}",
    "activated": "Activates {names}",
    "passed": "Passes",
    "held_fire": "{unit} fires what it has held",
    "moved": "{names}: {route}",
    "hazard": "{unit} rolls {die} for the bog in {hex}: {fate}",
    "freeing": "{unit} rolls {die} and {gets_free}",
    "flushed": "  {unit} gets out of the way, and is no longer dug in",
    "attack fire": '{firer} at {aim}, {inches}": {rolls}',
    "attack opportunity": 'Opportunity fire: {firer} at {aim}, {inches}": {rolls}',
    "attack anti air": "Anti-air fire: {firer} at {aim}: {rolls}",
    "attack area": "  on {aim}: {rolls}",
    "attack ram": "{unit} rams {aim}: {rolls}",
    "wasted": "{firer} was aimed at {aim}, which is already gone",
    "destroyed": "  {unit} is destroyed",
    "treads_lost": '  {unit} loses {treads}, {left} left; speed {speed}"',
    "part_lost": "  {unit} loses one {system}, {left} left",
    "disabled": "  {unit} is disabled until the end of the next turn",
    "recovery": "{unit} is no longer disabled",
    "immobilized": "  {unit} is immobilized",
    "jammed": "  {firer} jams until the end of the next turn",
    "unjammed": "{firer} is no longer jammed",
    "missile": "{firer} launches {warhead}{markers}",
    "called": "{observer} calls on {unit}{against}: marker in {hex}; missions left: {left}",
    "strike": "{unit}'s {load} lands{place}",
    "negated": "{unit}'s strike is negated: {observer} has come under fire",
    "zad": "{unit}'s ZAD at {target}: {rolls}",
    "turned_back": "{unit}'s strike on {hex} is lost: {why}",
}
_WARHEADS = {"open": "an open sheaf", "closed": "a closed sheaf", "fusion": "a fusion warhead"}
_OUTCOMES = {
    "miss": "miss",
    "no effect": "no effect",
    "damage": "damage",
    "tie": "a tie, and {tie}",
}


def _rolls(event: LogEvent) -> str:
    """As in "d10=7 to d8=3, hit; d12=9 d10=2 to d10=6, damage"."""
    shown = {role: f"d{die['sides']}={die['face']}" for role, die in event["dice"].items()}

    def contest(ours: tuple[str, ...], theirs: tuple[str, ...]) -> str:
        return " to ".join(" ".join(shown[r] for r in own if r in shown) for own in (ours, theirs))

    stages = []
    if "control" in shown:
        has_hit = event.get("hit", "power" in shown)
        aim = contest(("control",), ("signature", "cover", "pds"))
        stages.append(f"{aim}, {'hit' if has_hit else 'miss'}")
    if "power" in shown:
        outcome = _OUTCOMES[event["outcome"]].format(tie=shown.get("tie"))
        stages.append(f"{contest(('power', 'impact'), ('armor',))}, {outcome}")
    return "; ".join(stages)


def _of_a_strike(event: LogEvent, aim: str) -> dict[str, str]:
    real, dummies = " ".join(event["real"]), " ".join(event["dummies"])
    against = f" at {aim}" * bool(aim)
    warhead = "a counter-battery missile" if event.get("counter_battery") else None
    return {
        "against": against,
        "warhead": f"{warhead or _WARHEADS[event['sheaf']]}{against}",
        "markers": f": real {real}" * bool(real) + f", dummies {dummies}" * bool(dummies),
        "load": "fusion warhead" if event["sheaf"] == "fusion" else f"{event['sheaf']} sheaf",
        "place": f" on {real}" if real else " off the table",
        "why": "it turns back" if event.get("survives") else "it has been shot down",
    }


def describe_event(event: LogEvent) -> str:
    weapon = event["shots"][0]["weapon"] if event.get("shots") else event.get("weapon", "gun")
    system = PART_WORDS[event["part"]][0] if event.get("part") else ""
    aim = " ".join(filter(None, (event.get("target"), system)))
    phrases = {
        "names": ", ".join(event.get("units", [])),
        "dug": ", dug in" * event.get("dug_in", False),
        "route": " > ".join([event.get("start", ""), *event.get("path", [])]),
        "gets_free": "gets free" if event.get("freed") else "stays stuck",
        "firer": f"{event.get('unit')}{f' {PART_WORDS[weapon][0]}' * (weapon != 'gun')}",
        "aim": aim,
        "system": system,
        "treads": f"{event.get('lost')} tread{'s' * (event.get('lost') != 1)}",
        "rolls": _rolls(event) if "dice" in event else "",
    }
    phrases |= _of_a_strike(event, aim) if "sheaf" in event else {}
    line = " ".join(filter(None, (event["event"], event.get("manner"))))
    return _LINES[line].format_map(event | phrases)
