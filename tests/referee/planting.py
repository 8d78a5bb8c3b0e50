"""Ways to tamper with a game.

A fault names the events that it fits, so it can be planted in any game that has one.
"""

import copy
from collections.abc import Callable
from typing import NamedTuple


class Spot:
    """A place in a game's log."""

    def __init__(self, scene, log, outcome, index):
        self.scene, self.log, self.outcome = scene, log, outcome
        self.index, self.event = index, log[index]

    def __getitem__(self, key):
        return self.event[key]

    def near(self, offset):
        index = self.index + offset
        return self.log[index]["event"] if 0 <= index < len(self.log) else None

    def kind(self, name):
        return self.scene["units"][name]["kind"]

    def terms(self, name):
        """Of the detachment that a unit is in."""
        unit = self.scene["units"][name]
        return self.scene["sides"][unit["side"]]["detachments"][unit["detachment"]]

    def weapons(self):
        return [shot["weapon"] for shot in self["shots"]]

    def change(self, **values):
        self.event.update(values)

    def claim(self, **values):
        """Change what the engine says of the game."""
        self.outcome = self.outcome._replace(**values)

    def add_one(self, key):
        self.event[key] += 1

    def insert(self, offset, **values):
        """Add a changed copy of the event."""
        self.log.insert(self.index + offset, self.event | values)

    def repeat(self):
        self.insert(1)

    def remove(self):
        del self.log[self.index]


class Fault(NamedTuple):
    case: str
    event: str | None  # any, if None
    plant: Callable[[Spot], None]
    rule: str
    fits: Callable[[Spot], bool] = lambda spot: True
    player: str = "random"

    def find(self, scene, log, outcome):
        """The first spot that fits, in a copy of the game; or None."""
        for index, event in enumerate(log):
            if self.event in (None, event["event"]) and self.fits(Spot(scene, log, outcome, index)):
                return Spot(*copy.deepcopy((scene, log, outcome)), index)
        return None


def setting(**values):
    return lambda spot: spot.change(**values)


def one_more(key):
    return lambda spot: spot.add_one(key)


def after(event):
    return lambda spot: spot.near(-1) == event
