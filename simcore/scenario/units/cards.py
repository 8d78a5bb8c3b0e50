"""What a unit has under any rule set: a name on its counter, a category and a price."""

from collections.abc import Collection, Iterable, Mapping
from typing import Annotated, Literal, TypeVar

from pydantic import Field

from simcore.scenario.files.names import Line, UnitRef
from simcore.scenario.files.reading import Table

Pool = Literal["armor", "infantry"]
PartName = Literal[
    "main", "secondary", "antipersonnel", "missiles", "racks", "arms", "cruise_missiles"
]
Figure = Annotated[int, Field(ge=0, le=99)]
StructurePoints = Annotated[int, Field(ge=1, le=9999)]


class UnitCard(Table):
    """A `[units.NAME]` table. Only the keys that it gives change the unit that it starts from."""

    based_on: UnitRef | None = None
    code: Annotated[Line, Field(min_length=1, max_length=8)] = ""
    category: str = "vehicle"
    pool: Pool | None = None
    vp: Annotated[float, Field(ge=0, le=10_000)] = 0
    provisional: bool = False
    by_request: bool = False
    note: Annotated[Line, Field(max_length=200)] = ""  # repeated with every result that uses it

    @classmethod
    def keys_of(cls, category: str) -> Collection[str]:
        """The keys that mean something for a category of unit."""
        return cls.model_fields

    @classmethod
    def check_filter(cls, text: str, units: Iterable[str], key: str) -> None:
        """Refuse a filter of `only` that cannot be read. A rule set may have no filters."""

    def passes(self, text: str, name: str) -> bool:
        """Whether this unit, under that name, passes a filter of `only`."""
        return True

    @property
    def fights(self) -> bool:
        return self.category in ("infantry", "vehicle", "ogre")

    @property
    def is_counted(self) -> bool:
        """Works and markers have no fate to record, and score nothing."""
        return self.category not in ("works", "marker")


Card = TypeVar("Card", bound=UnitCard)


def standard_order(units: Mapping[str, Card], bundled: Collection[str]) -> dict[str, Card]:
    """The units in an order that no scenario file decides.

    Bundled ones keep the order of their table. Each is followed by those based on it, by name, and
    then come wholly new ones. Those that set up first have the pick of the hexes, so squads are put
    last and in reverse, which leaves the plainest to the end.
    """
    places = {name: place for place, name in enumerate(bundled)}

    def rank(name: str) -> tuple[bool, int, bool, str]:
        root = name
        while root not in places and (base := units[root].based_on):
            root = base
        is_squad, place = units[name].category == "infantry", places.get(root, len(places))
        return is_squad, -place if is_squad else place, root != name, name

    return {name: units[name] for name in sorted(units, key=rank)}
