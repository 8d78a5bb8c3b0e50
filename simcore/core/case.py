"""A case, which is a scenario that is ready to play, and the interface of its rule set.

The runner, the statistics, replays and reports reach a game only through its `RuleSet`.
"""

import abc
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from simcore.scenario.expressions.columns import Column, Vocabulary
from simcore.scenario.expressions.compiler import Code, Compiler, compiler_for
from simcore.scenario.files.names import Names
from simcore.scenario.files.normalize import Normalizer
from simcore.scenario.files.patches import split_path
from simcore.scenario.maps.grid_map import Map
from simcore.scenario.maps.regions import Hexes
from simcore.scenario.schema import Scenario
from simcore.scenario.sides import Detachment, Piece, Side
from simcore.scenario.units.cards import UnitCard

if TYPE_CHECKING:
    from simcore.core.engine import Engine, Player


@dataclass(frozen=True, kw_only=True)
class Case:
    """A scenario with its variants and settings applied, checked and ready to encode.

    Each rule set has a subclass.
    """

    rule_set: "RuleSet[Any, Any, Any]" = field(compare=False, repr=False)
    label: str
    scenario: Scenario
    board: Map
    units: Mapping[str, UnitCard]  # only those in play
    sides: list[Side]
    first: str  # a side, or DIE_ROLL
    regions: dict[str, Hexes]
    columns: dict[str, Column]
    levels: list[Code]  # the last level has no condition
    end: Code
    conditions: dict[str, Code]  # each `when`, by the key of its detachment or trigger
    vocabulary: Vocabulary = field(compare=False, repr=False)
    changes: tuple[str, ...] = ()  # the options that changed the file

    @property
    def known_units(self) -> Mapping[str, UnitCard]:
        """Every unit that the case could field."""
        return self.rule_set.known_units(self.scenario)

    @property
    def names(self) -> Names:
        """The reader of units' names and codes for this case."""
        return self.rule_set.names(self.scenario)

    def language(self) -> Compiler:
        """A new compiler of expressions over the case's facts, counters and named values."""
        counters = {name: f"counters.{name}" for name in getattr(self.scenario, "counters", ())}
        return compiler_for(self.scenario, self.vocabulary.functions(), self.names, counters)

    def clean_path(self, path: str) -> list[str]:
        """The keys of a `--set` path, in their clean spelling."""
        return Normalizer(type(self.scenario), self.names).path(split_path(path))

    @property
    def pieces(self) -> list[Piece]:
        return [piece for side in self.sides for piece in side.pieces]

    @property
    def detachments(self) -> list[Detachment]:
        return [part for side in self.sides for part in side.detachments]

    @property
    def even(self) -> float:
        """The score that a draw gives."""
        return 1 / len(set(self.scenario.teams.values()))


S = TypeVar("S", bound=Scenario)
C = TypeVar("C", bound="Case")
U = TypeVar("U", bound=UnitCard)


class Purpose(NamedTuple):
    """The events that show that a unit's price bought something."""

    events: Sequence[str]  # any of them will do
    words: str


class Missiles(NamedTuple):
    """The missiles that a unit starts with, and its side's events that each use one up."""

    number: int
    events: Sequence[str]


class RuleSet(abc.ABC, Generic[S, C, U]):
    """All that the rest of the program needs of one game's rules."""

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
    def engine(self, case: C, players: "Sequence[Player]") -> "Engine":
        """An engine that plays the case with these players, one for each side."""

    @abc.abstractmethod
    def figures(self, unit: U) -> dict[str, object]:
        """The keys that mean something for a unit, with their values."""

    @abc.abstractmethod
    def describe_kind(self, unit: U) -> dict[str, Any]:
        """A unit as a replay's scene holds it."""

    @abc.abstractmethod
    def kind_words(self, kind: dict[str, Any], sp: int | None = None) -> str:
        """A unit from `describe_kind`, as a player would read it out."""

    @abc.abstractmethod
    def describe_event(self, event: dict[str, Any]) -> str:
        """One line of a log. A consequence of the line before starts with two spaces."""

    @abc.abstractmethod
    def terms(self, case: C) -> str:
        """The switches that a reader of a log must know."""

    @abc.abstractmethod
    def notes(self, case: C, units: Mapping[str, U]) -> list[str]:
        """The caveats that a case's results rest on, with these units in play."""

    @abc.abstractmethod
    def idle_switches(self, case: C, units: Sequence[U]) -> set[str]:
        """The switches that have nothing to act on, whatever their values."""

    @abc.abstractmethod
    def purpose(self, unit: U, builds: bool) -> Purpose | None:
        """A unit's use, or None if it earns its price by fighting.

        `builds` says whether its side has factories.
        """

    @abc.abstractmethod
    def is_armed(self, unit: U) -> bool:
        """Whether a unit can make an attack."""

    @abc.abstractmethod
    def missiles(self, unit: U) -> Missiles:
        """A unit's missiles, which may be none."""

    @abc.abstractmethod
    def part_vp(self, unit: U, part: str) -> float:
        """The VP of one of an Ogre's parts or treads, by the name that a log gives it."""

    def names(self, scenario: S | None = None) -> Names:
        """A reader of a unit's name or code as a user typed it."""
        names = Names({name: unit.code for name, unit in self.bundled_units().items()})
        if scenario is not None:
            for name, unit in scenario.units.items():
                names.add(name, unit.code)
        return names

    def unit_words(self, unit: U, sp: int | None = None) -> str:
        """A unit's figures, as a player would read them out."""
        return self.kind_words(self.describe_kind(unit), sp)
