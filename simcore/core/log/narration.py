"""TODO."""

import itertools
from collections.abc import Callable, Iterable, Iterator

from simcore.core.journal import LogEvent

OFF_MAP = "off the map"
_UNSPOKEN = ("round", "overrun_over")  # the indent and the shots tell these


# One of each, and several.
PART_WORDS = {
    "gun": ("gun", "guns"),
    "missile": ("missile", "missiles"),
    "main": ("main battery", "main batteries"),
    "secondary": ("secondary", "secondaries"),
    "antipersonnel": ("AP gun", "AP guns"),
    "missiles": ("missile", "missiles"),
    "racks": ("rack", "racks"),
    "arms": ("arm", "arms"),
    "cruise_missiles": ("cruise missile", "cruise missiles"),
    "treads": ("treads", "treads"),
    "core": ("core", "cores"),
}


def heading_of(event: LogEvent) -> str:
    return "Turn {turn}, {side}: {step}".format_map(event) if event["side"] else "Set-up"


def narrate(log: Iterable[LogEvent], describe: Callable[[LogEvent], str]) -> Iterator[str]:
    """Each step in which something happened, under a heading."""
    for heading, events in itertools.groupby(log, heading_of):
        yield heading
        depth = 1
        for event in events:
            if event["event"] not in _UNSPOKEN:
                yield "  " * depth + describe(event)
            depth += (event["event"] == "overrun") - (event["event"] == "overrun_over")
