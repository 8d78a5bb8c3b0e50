"""What a unit has under any rule set: a name on its counter, a category and a price."""

from typing import Annotated, Literal

from pydantic import Field

from simcore.files.names import Line, UnitRef
from simcore.files.reading import Table

Pool = Literal["armor", "infantry"]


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

    @property
    def fights(self) -> bool:
        return self.category in ("infantry", "vehicle", "ogre")

    @property
    def is_counted(self) -> bool:
        """Works and markers have no fate to record, and score nothing."""
        return self.category not in ("works", "marker")
