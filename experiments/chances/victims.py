"""What one die does to each sort of target. A victim's state is a number: the harm done so far."""

from dataclasses import dataclass
from typing import ClassVar

from experiments.chances import table
from experiments.chances.situation import Situation
from experiments.chances.volleys import Volley
from simcore.log.entries import ODDS
from simcore.rules.odds import HALVES
from simcore.state.codes import Result, Weapon


@dataclass(frozen=True)
class Victim:
    situation: Situation
    limit: int  # the harm at which nothing is left
    full_defense: int = 0
    start: int = 0

    counted: ClassVar[str | None] = None  # what the harm counts, if a mean makes sense

    def defense(self, harm: int) -> int | None:
        """A defence of 0 counts as 1 against spillover."""
        return max(self.full_defense, int(self.situation.spillover))

    def odds(self, harm: int, volley: Volley) -> str:
        return ODDS[table.column(volley.halves, self.defense(harm) or 0)]

    def strength(self, volley: Volley) -> float | None:
        return volley.halves / HALVES

    def result(self, harm: int, volley: Volley, die: int) -> int:
        """As it applies: spillover is softened, and in an overrun a D destroys."""
        result = table.result_of(table.column(volley.halves, self.defense(harm) or 0), die)
        if self.situation.overrun and result == Result.DISABLED:
            return Result.DESTROYED
        return max(Result.NO_EFFECT, result - self.situation.spillover)

    def after(self, harm: int, volley: Volley, die: int) -> int:
        result = self.result(harm, volley, die)
        return self.limit if result == Result.DESTROYED else min(self.limit, harm + result)

    def label(self, harm: int) -> str:
        return "destroyed" if harm == self.limit else "unhurt"

    def facing(self, harm: int) -> str:
        """What tells this state from others, where the odds differ."""
        return ""


class Vehicle(Victim):
    """A second D destroys it."""

    def label(self, harm: int) -> str:
        return ("unhurt", "still disabled" if self.start else "disabled", "destroyed")[harm]


class Hardened(Vehicle):
    """It ignores a D, even in an overrun."""

    def result(self, harm: int, volley: Volley, die: int) -> int:
        result = table.result_of(table.column(volley.halves, self.defense(harm) or 0), die)
        is_hit = result == Result.DESTROYED and not self.situation.spillover
        return Result.DESTROYED if is_hit else Result.NO_EFFECT


@dataclass(frozen=True)
class Flier(Victim):
    """A D brings it down, and so ends the fire at it. Low altitude adds 1 to the die."""

    ignores_d: bool = False

    def result(self, harm: int, volley: Volley, die: int) -> int:
        result = super().result(harm, volley, die + (self.situation.altitude == "low"))
        return Result.NO_EFFECT if self.ignores_d and result == Result.DISABLED else result

    def after(self, harm: int, volley: Volley, die: int) -> int:
        return harm or super().after(harm, volley, die)

    def label(self, harm: int) -> str:
        return ("unhurt", "forced down", "destroyed")[harm]


class Pack(Victim):
    """A D does nothing to it."""

    def result(self, harm: int, volley: Volley, die: int) -> int:
        result = super().result(harm, volley, die)
        return result if result == Result.DESTROYED else Result.NO_EFFECT


@dataclass(frozen=True)
class Group(Victim):
    """A D takes the last squad. `full_defense` is what a revetment adds."""

    squads: tuple[int, ...] = ()  # the defence of each
    noun: str = "squad"

    counted = "squads lost"

    def defense(self, harm: int) -> int:
        total = self.full_defense + sum(self.squads[: self.limit - harm])
        return max(total, int(self.situation.spillover))

    def _squads(self, count: int) -> str:
        return f"{count} {self.noun}{'s' * (count > 1)}"

    def label(self, harm: int) -> str:
        return f"{self._squads(harm)} lost" if harm else f"no {self.noun} lost"

    def facing(self, harm: int) -> str:
        return self._squads(self.limit - harm)


@dataclass(frozen=True)
class Parts(Victim):
    """Weapons of one type on an Ogre. When one is lost, the fire shifts to the next."""

    part: Weapon = Weapon.MAIN

    counted = "weapons lost"

    def result(self, harm: int, volley: Volley, die: int) -> int:
        die = table.shifted(die, volley.stealth)
        result = table.ogre_result(self.part, volley.halves, self.full_defense, die)
        return result if result == Result.DESTROYED else Result.NO_EFFECT

    def after(self, harm: int, volley: Volley, die: int) -> int:
        return harm + (self.result(harm, volley, die) == Result.DESTROYED)

    def label(self, harm: int) -> str:
        return super().label(harm) if self.limit == 1 else f"{harm} destroyed"


class Core(Parts):
    """It stops at the first X. What a critical hit then does is another roll."""

    def label(self, harm: int) -> str:
        return "critical hit" if harm else "no critical hit"


class Treads(Parts):
    """`full_defense` is the roll that hits."""

    counted = "treads lost"

    def defense(self, harm: int) -> None:
        return None

    def odds(self, harm: int, volley: Volley) -> str:
        return f"needs {self.full_defense + volley.stealth}"

    def after(self, harm: int, volley: Volley, die: int) -> int:
        hit = self.result(harm, volley, die) == Result.DESTROYED
        return min(self.limit, harm + hit * (volley.halves // HALVES))

    def label(self, harm: int) -> str:
        return f"{harm} tread{'s' * (harm > 1)} lost" if harm else "no tread lost"


class Building(Victim):
    """It is hit without a roll."""

    counted = "SP lost"

    def defense(self, harm: int) -> None:
        return None

    def strength(self, volley: Volley) -> None:
        return None

    def odds(self, harm: int, volley: Volley) -> str:
        return f"no roll, {volley.halves} SP"

    def result(self, harm: int, volley: Volley, die: int) -> int:
        return Result.NO_EFFECT

    def after(self, harm: int, volley: Volley, die: int) -> int:
        return min(self.limit, harm + volley.halves)

    def label(self, harm: int) -> str:
        return "destroyed" if harm == self.limit else f"{harm} SP lost, {self.limit - harm} left"
