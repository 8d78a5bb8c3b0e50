"""Puts a game's log into words that can be followed on a real table."""

from simcore.core.journal import LogEvent
from simcore.core.log.narration import PART_WORDS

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
