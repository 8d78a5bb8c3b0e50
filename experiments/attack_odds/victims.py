"""Reads the harm done to each sort of target off the position, as a number, and names it."""

from dataclasses import dataclass
from typing import ClassVar

from experiments.attack_odds.position import FIRING_SIDE, Position
from simcore.constants.codes import Status
from simcore.ogre.rules.odds import spillover_defense, target_defense
from simcore.ogre.rules.shots import part_fault
from simcore.ogre.state.codes import Disabled
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault


@dataclass(frozen=True)
class Victim:
    """A target that is either unhurt or destroyed, such as a pack."""

    position: Position
    units: tuple[int, ...]
    limit: int  # the harm at which nothing is left
    part: int = 0

    counted: ClassVar[str | None] = None  # what the harm counts, if a mean makes sense

    def survivors(self) -> list[int]:
        """Its units that are on the map. The first leads the counter."""
        units = self.position.game.units
        return [index for index in self.units if units[index].status == Status.ON_MAP]

    def defense(self) -> int:
        """As the engine would count it now. For treads, the roll that hits."""
        setup, game, counter = self.position.setup, self.position.game, self.survivors()[0]
        if self.position.setting.spillover:
            return spillover_defense(setup, game, counter)
        return target_defense(setup, game, counter, self.part)

    def harm(self) -> int:
        return len(self.units) - len(self.survivors())

    def is_under_fire(self) -> bool:
        """Whether the next attack of a series is made on it."""
        return self.harm() < self.limit

    def label(self, harm: int) -> str:
        return "destroyed" if harm == self.limit else "unhurt"

    def facing(self, harm: int) -> str:
        """What tells this state from others, where the odds differ."""
        return ""


class Vehicle(Victim):
    """Unhurt, disabled or destroyed."""

    def harm(self) -> int:
        if not self.survivors():
            return self.limit
        return int(self.position.game.units[self.units[0]].disabled != Disabled.NO)

    def label(self, harm: int) -> str:
        disabled = "still disabled" if self.position.setting.disabled else "disabled"
        return ("unhurt", disabled, "destroyed")[harm]


class Flier(Vehicle):
    """An aircraft in flight, which is followed only until it is forced down."""

    def is_under_fire(self) -> bool:
        return self.harm() == 0

    def label(self, harm: int) -> str:
        return ("unhurt", "forced down", "destroyed")[harm]


class Group(Victim):
    """Squads on foot."""

    counted = "squads lost"
    noun: ClassVar[str] = "squad"

    def _squads(self, count: int) -> str:
        return f"{count} {self.noun}{'s' * (count > 1)}"

    def label(self, harm: int) -> str:
        return f"{self._squads(harm)} lost" if harm else f"no {self.noun} lost"

    def facing(self, harm: int) -> str:
        return self._squads(self.limit - harm)


class Riders(Group):
    """Squads aboard the target."""

    noun = "rider"


class Parts(Victim):
    """Weapons of one type on an Ogre. When one is lost, the fire shifts to the next."""

    counted = "weapons lost"

    def harm(self) -> int:
        return self.limit - self.position.game.units[self.units[0]].armament.parts[self.part]

    def is_under_fire(self) -> bool:
        ogre = self.position.game.units[self.units[0]]
        return part_fault(self.position.setup, ogre, self.part) == Fault.NONE

    def label(self, harm: int) -> str:
        return super().label(harm) if self.limit == 1 else f"{harm} destroyed"


class Core(Victim):
    """An Ogre's core, until the first critical hit. What that then does is another roll."""

    def harm(self) -> int:
        return self.position.game.sides[FIRING_SIDE].events[Event.CRITICAL_HITS]

    def label(self, harm: int) -> str:
        return "critical hit" if harm else "no critical hit"


class Treads(Victim):
    """An Ogre's treads."""

    counted = "treads lost"

    def harm(self) -> int:
        return self.limit - self.position.game.units[self.units[0]].stock

    def label(self, harm: int) -> str:
        return f"{harm} tread{'s' * (harm > 1)} lost" if harm else "no tread lost"


class Building(Victim):
    """A building's SP."""

    counted = "SP lost"

    def harm(self) -> int:
        return self.limit - self.position.game.units[self.units[0]].stock

    def label(self, harm: int) -> str:
        return "destroyed" if harm == self.limit else f"{harm} SP lost, {self.limit - harm} left"
