"""The seam between a game's rules and all that they share.

Boards, dice, scenario files, buying, victory levels, the runner, the statistics, replays and
reports reach a game only through its `RuleSet`.
"""

import abc
import importlib
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from simcore.messages.errors import InputError, unknown
from simcore.scenario.cards import UnitCard
from simcore.scenario.maps import Map
from simcore.scenario.names import Names
from simcore.scenario.schema import BOARD_GAME, Scenario

if TYPE_CHECKING:
    from simcore.core.engine import Engine, Player
    from simcore.scenario.case import Case

S = TypeVar("S", bound=Scenario)
C = TypeVar("C", bound="Case")
U = TypeVar("U", bound=UnitCard)

# Each is imported when a scenario first names it.
HOMES = {BOARD_GAME: "simcore.ogre.rule_set", "dirtside": "simcore.dirtside.rule_set"}


class Purpose(NamedTuple):
    """What shows that a unit's price bought something."""

    events: Sequence[str]  # any of them will do
    words: str


class RuleSet(abc.ABC, Generic[S, C, U]):
    title: str
    scenario: type[Scenario]
    unit: type[UnitCard]
    events: Sequence[str]  # all that it counts
    legend: str  # how to read its logs

    @abc.abstractmethod
    def bundled_units(self) -> Mapping[str, UnitCard]: ...

    @abc.abstractmethod
    def known_units(self, scenario: S) -> Mapping[str, UnitCard]:
        """Every unit that a scenario can name, with its changes applied."""

    @abc.abstractmethod
    def resolve(self, label: str, scenario: S, board: Map) -> "Case":
        """Check a scenario against its map and its units."""

    @abc.abstractmethod
    def engine(self, case: C, players: "Sequence[Player]") -> "Engine": ...

    @abc.abstractmethod
    def figures(self, unit: U) -> dict[str, object]:
        """The keys that mean something for a unit, with their values."""

    @abc.abstractmethod
    def describe_kind(self, unit: U) -> dict[str, Any]:
        """A unit as a replay's scene holds it."""

    @abc.abstractmethod
    def kind_words(self, kind: dict[str, Any], sp: int | None = None) -> str:
        """The same, as a player would read it out."""

    @abc.abstractmethod
    def describe_event(self, event: dict[str, Any]) -> str:
        """One line of a log. A consequence of the line before starts with two spaces."""

    @abc.abstractmethod
    def terms(self, case: C) -> str:
        """The switches that a reader of a log must know."""

    @abc.abstractmethod
    def notes(self, case: C, units: Mapping[str, U]) -> list[str]:
        """What its results rest on, with these units in play."""

    @abc.abstractmethod
    def idle_switches(self, case: C, units: Sequence[U]) -> set[str]:
        """The switches that have nothing to act on, whatever their values."""

    @abc.abstractmethod
    def purpose(self, unit: U, builds: bool) -> Purpose | None:
        """None for a unit that earns its price by fighting. `builds` is true of its side."""

    def names(self, scenario: S | None = None) -> Names:
        """For reading a unit's name or code as a user typed it."""
        names = Names({name: unit.code for name, unit in self.bundled_units().items()})
        for name, unit in scenario.units.items() if scenario else ():
            names.add(name, unit.code)
        return names

    def unit_words(self, unit: U, sp: int | None = None) -> str:
        return self.kind_words(self.describe_kind(unit), sp)


def rule_set(name: object) -> RuleSet[Any, Any, Any]:
    if not isinstance(name, str) or name not in HOMES:
        raise InputError(unknown("rule set", str(name), HOMES), "ruleset")
    found: RuleSet[Any, Any, Any] = importlib.import_module(HOMES[name]).RULE_SET
    return found
