"""Puts a game's log into words that can be followed on a real table."""

import itertools
from collections import Counter

from simcore.constants.limits import WHOLE_HEX
from simcore.core.journal import LogEvent
from simcore.core.log.narration import OFF_MAP, PART_WORDS
from simcore.ogre.state.log import LINES

_TASK_WORDS = {
    "bridge stream": "bridge the stream",
    "clear obstacle": "clear the obstacle",
    "repair drive": "repair the drive of",
    "repair guns": "repair the guns of",
}


def _shots(shots: list[LogEvent]) -> str:
    names = []
    for (unit, at), own in itertools.groupby(shots, lambda shot: (shot["unit"], shot["hex"])):
        counts = Counter((shot["weapon"], shot["shot_down"]) for shot in own)
        weapons = [
            f"{f'{n} ' * (n > 1)}{PART_WORDS[weapon][n > 1]}{' shot down' * lost}"
            for (weapon, lost), n in counts.items()
        ]
        names.append(f"{unit}{'' if weapons == ['gun'] else ' ' + ', '.join(weapons)} ({at})")
    return " + ".join(names)


def _target(event: LogEvent) -> str:
    part = event.get("part")
    if event["target"] is None:
        return f"the road in {event['hex']}" if part == "road" else f"hex {event['hex']}"
    return f"{event['target']}{f' {PART_WORDS[part][0]}' if part else ''} in {event['hex']}"


def _roll(event: LogEvent) -> str:
    if event["die"] is None:
        return f"no roll, {event['result']}"
    shift = event.get("stealth", 0)
    less = f" {'less' if shift > 0 else 'plus'} {abs(shift)}" if shift else ""
    result = "hit" if event.get("needs") and event["result"] == "X" else event["result"]
    if result == "D" and event.get("part") in PART_WORDS:
        result = "D, which an Ogre ignores"
    elif event.get("ignored"):
        result = "D, which it ignores"
    return f"rolls {event['die']}{less}, {result}"


def _outcome(event: LogEvent) -> str:
    if event["die"] is None or "strength" not in event:
        return _roll(event)
    if event.get("needs"):
        return f"strength {event['strength']:g} needs {event['needs']}, {_roll(event)}"
    return f"{event['strength']:g}:{event['defense']} is {event['odds']}, {_roll(event)}"


def _variant(event: LogEvent) -> str:
    """The line for a key of the event that is set, or for a value that it has; or the plain one."""
    words = [key for key, value in event.items() if value]
    words += ["deep"] * (event.get("works") == "entrenchment" and event["holds"] == WHOLE_HEX)
    words += [event[key] for key in ("fate", "works", "terrain") if key in event]
    variants = (f"{event['event']} {word}" for word in words)
    return next((variant for variant in variants if variant in LINES), event["event"])


def _phrases(event: LogEvent) -> dict[str, str]:
    dice = event.get("dice") or ([event["die"]] if event.get("die") else [])
    rolled = (", " if event["event"] == "work" else "+").join(map(str, dice))
    start = event.get("start") or event.get("hex") or OFF_MAP
    weapon, task = event.get("weapon") or event.get("part"), str(event.get("task"))
    one = PART_WORDS[weapon][0] if weapon in PART_WORDS else ""
    return {
        "units": " + ".join(event.get("units", [])),
        "s": "s" * (len(event.get("units", [])) == 1),
        "force": "'s ".join(filter(None, (event.get("owner"), event.get("detachment")))),
        "shots": _shots(event.get("shots", [])),
        "hexes": "-".join(event.get("hexes", [])),
        "route": " > ".join([start, *event.get("path", []), *[OFF_MAP] * event.get("leaves", 0)]),
        "dice": rolled,
        "rolls_and": f" rolls {rolled} and" if rolled else "",
        "height": "nap-of-earth" if event.get("altitude") == "nap" else "at low altitude",
        "rises": " takes off and" * event.get("takes_off", False),
        "weapon": one,
        "shooter": f"{event.get('unit')}{f' {one}' * (weapon != 'gun')}",
        "task": _TASK_WORDS.get(task, task),
        "aim": _target(event) if {"target", "hex"} <= event.keys() else "",
        "outcome": _outcome(event) if "result" in event else "",
        "hit": "hit" if event.get("hit") else "miss",
        "done": "done" if event.get("done") else "not done",
        "fires": "goes off" if event.get("fires") else "fails",
    }


def describe_event(event: LogEvent) -> str:
    """One line. A consequence of the line before starts with two spaces."""
    return LINES[_variant(event)].format_map(event | _phrases(event))
