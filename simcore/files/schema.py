"""The shape of a scenario file. docs/scenarios.md describes each key."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from simcore.files.reading import FORMAT, Format, Table
from simcore.files.unit_types import Pool, StructurePoints, UnitType
from simcore.state import limits


def _name(name: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*", name) or len(name) > 40:
        raise ValueError(f"{name!r} should be up to 40 lower-case letters, digits and hyphens")
    return name


DIE_ROLL = "die roll"  # as `first`; no side can have this name

Name = Annotated[str, AfterValidator(_name)]
Text = Annotated[str, Field(min_length=1, max_length=4000)]
Amount = Annotated[float, Field(ge=0, le=1_000_000)]
# A hex, or a region of one hex, may be written as a number.
Place = Annotated[Text, BeforeValidator(lambda at: f"{at:04}" if type(at) is int else at)]
Choices = Annotated[
    list[Place],
    Field(min_length=1, max_length=limits.MAX_ENTRIES),
    BeforeValidator(lambda zones: zones if isinstance(zones, list) else [zones]),
]


class RuleSwitches(Table):
    close_combat: Literal["overrun", "ram"] = "overrun"
    stacking: Annotated[int, Field(ge=1, le=limits.MAX_STACKING)] = 5
    turn_limit: Annotated[int, Field(ge=1, le=1000)] = 60
    stall_turns: Annotated[int, Field(ge=1, le=1000)] = 10
    casualties: Literal["owner", "random"] = "owner"
    building_cover: bool = True
    infantry_overrun_damage: Literal[4, 8] = 4
    early_escapes_count: bool = True
    end_at_goal: bool = False
    destructible: bool = False
    self_destruct: bool = False
    capture_stuck: bool = False
    critical_hits: bool = False
    critical_xx: Literal["never", "1-1", "2-1", "3-1", "4-1"] = "never"
    smoke: bool = False
    deep_trenches: bool = False

    @model_validator(mode="after")
    def _xx_needs_critical_hits(self) -> "RuleSwitches":
        if self.critical_xx != "never" and not self.critical_hits:
            raise ValueError("`critical_xx` needs `critical_hits = true`")
        return self


# Switches that pick a scenario's game. The others settle points that the rules leave open.
OPTIONAL_RULES = (
    *("close_combat", "stacking", "destructible", "self_destruct", "capture_stuck"),
    *("critical_hits", "smoke", "deep_trenches"),
)


class GoalTable(Table):
    destroy: str | None = None
    guard: str | None = None
    kill: str | None = None
    hold: Place | None = None
    exit: Place | None = None

    @model_validator(mode="after")
    def _one_aim(self) -> "GoalTable":
        if len(self.model_dump(exclude_none=True)) != 1:
            raise ValueError("a goal has exactly one key, as in { destroy = 'depot' }")
        return self

    @property
    def item(self) -> tuple[str, str]:
        """The aim, and what it is aimed at."""
        return next(iter(self.model_dump(exclude_none=True).items()))


class Placement(Table):
    unit: str
    hex: Place | None = None
    sp: StructurePoints | None = None


class SetupLimit(Table):
    region: Place
    attack: Annotated[int, Field(ge=0, le=1_000_000)]


class SideTable(Table):
    enter: Choices | None = None
    setup: Place | None = None
    setup_limits: Annotated[list[SetupLimit], Field(max_length=limits.MAX_LIMITS)] = []
    camouflage: bool = False
    escape: Place | None = None
    goals: Annotated[list[GoalTable], Field(max_length=limits.MAX_GOALS)] = []
    budget: dict[Pool, Amount] = {}
    may_buy: list[str] | None = None
    force: dict[str, Annotated[int, Field(ge=0)]] = {}
    fill: dict[str, Amount] = {}
    place: dict[Name, Placement] = {}


class Level(Table):
    name: Annotated[str, Field(min_length=1, max_length=60)]
    winner: str | None = None
    when: Text | None = None


class Scenario(Table):
    format: Format = FORMAT
    name: Annotated[str, Field(min_length=1, max_length=100)]
    description: str = ""
    map: Text
    first: str | None = None
    end: Text | None = None
    rules: RuleSwitches = RuleSwitches()
    units: Annotated[dict[Name, UnitType], Field(max_length=256)] = {}
    regions: Annotated[dict[Name, Place], Field(max_length=limits.MAX_NAMED_REGIONS)] = {}
    sides: Annotated[dict[Name, SideTable], Field(min_length=2, max_length=limits.MAX_SIDES)]
    victory: Annotated[list[Level], Field(min_length=1, max_length=limits.MAX_LEVELS)]
    variants: dict[Name, dict[str, Any]] = {}
