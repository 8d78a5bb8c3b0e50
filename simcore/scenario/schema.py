"""The shape of a scenario file. docs/reference/keys.md describes each key."""

import operator
import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PrivateAttr,
    TypeAdapter,
    WithJsonSchema,
    WrapValidator,
    model_validator,
)

from simcore.constants import limits
from simcore.messages.errors import quoted
from simcore.scenario.files import names
from simcore.scenario.files.names import Line, Normalization, Ref, UnitRef, matched, slug
from simcore.scenario.files.normalize import Patch
from simcore.scenario.files.reading import FORMAT, Format, Table
from simcore.scenario.maps.terrain import TerrainFile
from simcore.scenario.units.cards import (
    Figure,
    PartName,
    Pool,
    StandardPool,
    StructurePoints,
    UnitCard,
)


def _name(name: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*", name) or len(name) > 40:
        raise ValueError(
            f"{quoted(name)} should be a letter, then up to 39 of a-z, digits and hyphens"
        )
    return name


def _number_or_text(value: Any) -> Any:
    is_number = type(value) in (int, float) and abs(value) <= MAX_NUMBER
    if isinstance(value, str) and len(value) > _MOST_LETTERS:
        raise ValueError(f"should have at most {_MOST_LETTERS:,} characters")
    if not is_number and not (isinstance(value, str) and value):
        raise ValueError(f"should be a number or an expression, not {quoted(value)}")
    return value


def _fraction(rate: Any) -> Any:
    """A rate that may be written as a fraction, since no decimal is exactly a third."""
    match = isinstance(rate, str) and re.fullmatch(r"([0-9]{1,4}) ?/ ?([1-9][0-9]{0,3})", rate)
    return int(match[1]) / int(match[2]) if match else rate


_MOST_BOARDS = 16
_MOST_LETTERS = 4000
_MOST_POOLS = 16
_MOST_MIXED = 16
MAX_NAMED = 256  # units, values or variants
MAX_NUMBER = 1e9
BOARD_GAME = "ogre"  # as `ruleset`
DIE_ROLL = "die roll"  # as `first`; no side can have this name


def _either(*types: str) -> WithJsonSchema:
    return WithJsonSchema({"type": list(types)})


Name = Annotated[str, AfterValidator(_name), names.AS_NAME]
PlacedName = Annotated[Name, names.AS_PLACED]
UnitName = Annotated[str, AfterValidator(_name), names.AS_UNIT]
Text = Annotated[str, Field(min_length=1, max_length=_MOST_LETTERS)]
Condition = Annotated[Text, names.AS_EXPRESSION]
First = Annotated[str, Normalization(lambda _, text: matched(slug(text), [DIE_ROLL]))]
Turn = Annotated[int, Field(ge=1, le=limits.MAX_TURNS)]
Count = Annotated[int, Field(ge=0)]
Amount = Annotated[float, Field(ge=0, le=1_000_000)]
# A hex, or a region of one hex, may be written as a number.
Place = Annotated[
    str,
    Field(min_length=1, max_length=len("0101, ") * limits.MAX_HEXES),
    BeforeValidator(lambda at: f"{at:04}" if type(at) is int else at),
    names.AS_REGION,
    _either("string", "integer"),
]
Rate = Annotated[
    float, Field(ge=0.001, le=1000), BeforeValidator(_fraction), _either("number", "string")
]
PoolName = Annotated[
    str,
    AfterValidator(_name),
    Normalization(lambda _, text: matched(slug(text), get_args(StandardPool))),
]
Points = Annotated[
    float, Field(gt=0, le=1_000_000), BeforeValidator(_fraction), _either("number", "string")
]
Value = Annotated[int | float | str, BeforeValidator(_number_or_text), names.AS_EXPRESSION]
Variant = Annotated[dict[str, Any], Patch()]
Choices = Annotated[
    list[Place],
    Field(min_length=1, max_length=limits.MAX_ENTRIES),
    BeforeValidator(lambda zones: zones if isinstance(zones, list) else [zones]),
    _either("string", "integer", "array"),
]


BanName = Literal["ram", "overrun", "second-move"]
Bans = Annotated[
    list[BanName],
    BeforeValidator(lambda bans: [bans] if isinstance(bans, str) else bans),
    AfterValidator(lambda bans: [ban for ban in get_args(BanName) if ban in bans]),
    _either("string", "array"),
]


class GoalTable(Table):
    destroy: Ref | None = None
    guard: Ref | None = None
    escort: Annotated[str, names.AS_MOVER] | None = None
    kill: Ref | None = None
    expand: Place | None = None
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
    unit: UnitRef
    hex: Place | None = None
    across: Place | None = Field(None, exclude_if=operator.not_)  # as `Buyer.pools` is
    sp: StructurePoints | None = None
    lost: dict[PartName | Literal["treads"], Annotated[int, Field(ge=0, le=999)]] = {}
    detachment: Ref | None = None


class SetupLimit(Table):
    region: Place
    attack: Annotated[int, Field(ge=0, le=1_000_000)]


class Disguise(Table):
    within: Figure = 0
    ashore: bool = False


class PoolTable(Table):
    """A pool of a buyer's own."""

    buys: list[UnitRef] = []
    prices: dict[UnitRef, Points] = {}
    vp: Annotated[float, Field(ge=0.001, le=10_000)] = 6

    @property
    def members(self) -> list[str]:
        """Every unit that the pool pays for."""
        return list(dict.fromkeys([*self.buys, *self.prices]))


_RATE: TypeAdapter[float] = TypeAdapter(Rate)
_RATES: TypeAdapter[dict[Pool, float]] = TypeAdapter(
    Annotated[dict[PoolName, Rate], Field(min_length=1)]
)


def _rate_or_rates(value: Any, _: object) -> float | dict[Pool, float]:
    """Check a value as the one of the two that it looks like, so that it gets one error."""
    return (_RATES if isinstance(value, dict) else _RATE).validate_python(value, strict=True)


Exchange = Annotated[
    Rate | dict[PoolName, Rate],
    WrapValidator(_rate_or_rates),
    _either("number", "string", "object"),
]


class MixTable(Table):
    """One way of spending a budget, and how often it is taken."""

    chance: Annotated[float, Field(gt=0, le=1_000_000)] = 1
    fill: dict[UnitRef, Amount]


class Buyer(Table):
    budget: dict[PoolName, Amount] = {}
    # It is not stored when empty, so that a case without it keeps its hash, and so its practice.
    pools: dict[PoolName, PoolTable] = Field({}, max_length=_MOST_POOLS, exclude_if=operator.not_)
    exchange: dict[PoolName, Exchange] = {}
    may_buy: list[UnitRef] | None = None
    only: dict[PoolName, Annotated[Text, names.AS_FILTER]] = {}
    caps: dict[UnitRef, Count] = {}
    force: dict[UnitRef, Count] = {}
    fill: dict[UnitRef, Amount] = {}
    mix: list[MixTable] = Field([], max_length=_MOST_MIXED, exclude_if=operator.not_)  # as `pools`
    free: dict[UnitRef, Count] = {}
    # No file sets this. A study does, so that a part of a unit's price counts for something.
    _rounded: frozenset[Pool] = PrivateAttr(frozenset())

    @property
    def shares(self) -> dict[str, float]:
        """The `fill`, or the mean of those in the `mix`."""
        shares = dict(self.fill)
        for entry in self.mix:
            for name, share in entry.fill.items():
                part = share and entry.chance * share / sum(entry.fill.values())
                shares[name] = shares.get(name, 0) + part
        return shares

    @property
    def is_open(self) -> bool:
        """Whether it has a budget, and leaves what that buys to the player."""
        return bool(self.budget) and not (self.force or self.fill or self.mix)

    def rounding(self, pool: Pool) -> Self:
        """A copy in which what `fill` leaves of a budget buys a chance of one more unit."""
        copy = self.model_copy()
        copy._rounded = self._rounded | {pool}
        return copy

    def rounds(self, pool: Pool) -> bool:
        """Whether `rounding` has been applied to this pool."""
        return pool in self._rounded


class DetachmentTable(Buyer):
    """A force, and how it takes the field."""

    enter: Choices | None = None
    setup: Place | None = None
    stage: Figure = 0
    option: Name | None = None
    arrives: Turn | None = None
    roll: Annotated[int, Field(ge=2, le=6)] | None = None
    when: Condition | None = None
    enter_chosen_by: First | None = None
    closes_entry: Turn | None = None
    column: bool = False
    may_wait: bool = False
    mounted: bool = False
    craft: UnitRef | None = None
    keep_off: Figure = 0
    stacks: Annotated[int, Field(ge=1, le=limits.MAX_STACKING)] | None = None
    stack_with: Annotated[list[Ref], Field(max_length=limits.MAX_HOSTS)] = []
    secret: bool = False
    disguise: Disguise | None = None

    @property
    def is_late(self) -> bool:
        """Whether the force arrives after the game has begun."""
        return bool(self.arrives or self.roll or self.when)


class Turns(Table):
    first: Turn = 1
    last: Turn = 1000

    @model_validator(mode="after")
    def _in_order(self) -> "Turns":
        if self.last < self.first:
            raise ValueError("`last` comes before `first`")
        return self

    @property
    def span(self) -> range:
        return range(self.first, self.last + 1)


class ExitTable(Turns):
    by: Place


class Bombardment(Table):
    enter: Place
    per_turn: Annotated[int, Field(ge=1, le=9)] = 1
    stock: Annotated[int, Field(ge=1, le=9999)] = 9999


class SideTable(DetachmentTable):
    """Its own keys give its first detachment."""

    ally: Ref | None = None
    setup_limits: Annotated[list[SetupLimit], Field(max_length=limits.MAX_LIMITS)] = []
    camouflage: bool = False
    may_not: Bans = Field([], exclude_if=operator.not_)  # as `Buyer.pools` is
    escape: Place | None = None
    escape_turns: Turns = Turns()
    exits: Annotated[dict[Name, ExitTable], Field(max_length=limits.MAX_NAMED_EXITS)] = {}
    route: Literal["road", "edge"] | None = None
    cruise_missiles: Bombardment | None = None
    may_build: Annotated[list[UnitRef], Field(max_length=limits.MAX_KINDS)] = []
    most_built: Annotated[int, Field(ge=limits.GROUP, le=limits.MAX_UNITS)] | None = None
    goals: Annotated[list[GoalTable], Field(max_length=limits.MAX_GOALS)] = []
    place: Annotated[dict[PlacedName, Placement], Field(max_length=limits.MAX_UNITS)] = {}
    roll_for_option: bool = False
    detachments: Annotated[
        dict[Name, DetachmentTable], Field(max_length=limits.MAX_NAMED_DETACHMENTS)
    ] = {}


class BoardEdits(Table):
    paint: dict[Ref, Place] = {}
    erase: dict[Literal["roads", "rails", "streams", "ridges", "ramps", "bridges"], Place] = {}
    damaged: Place | None = None
    crop: Place | None = None
    rails_as_roads: bool = False
    roads: list[str] = []
    rails: list[str] = []
    streams: list[str] = []
    ridges: list[str] = []
    ramps: list[str] = []


def _as_rows(maps: Any) -> Any:
    """The `map` key, checked. A plain list is one row."""
    if isinstance(maps, list) and all(isinstance(name, str) for name in maps):
        maps = [maps]
    is_rows = isinstance(maps, list) and all(isinstance(row, list) and row for row in maps)
    names = [name for row in maps for name in row] if is_rows else [maps]
    if len(names) <= _MOST_BOARDS and all(isinstance(name, str) and name for name in names):
        return maps
    raise ValueError(f"should be a map, or rows of up to {_MOST_BOARDS} as in [['s1', 'g1']]")


class Level(Table):
    name: Annotated[Line, Field(min_length=1, max_length=60)]
    winner: Ref | None = None
    when: Condition | None = None


class Scenario(Table):
    """The keys that every rule set shares. Each shapes its own terrain, rules and units."""

    format: Format = FORMAT
    ruleset: Ref = BOARD_GAME
    name: Annotated[Line, Field(min_length=1, max_length=100)]
    description: str = ""
    map: Annotated[str | list[list[str]], BeforeValidator(_as_rows), _either("string", "array")]
    replace_maps: Annotated[dict[Ref, Text], Field(max_length=_MOST_BOARDS)] | None = None
    board: BoardEdits = BoardEdits()
    terrain: Mapping[Name, Table] = {}
    first: First | None = None
    end: Condition | None = None
    rules: Table = Table()
    unit_table: Text | None = None  # its rows join `units` as the file is read
    units: Mapping[UnitName, UnitCard] = {}
    regions: Annotated[dict[Name, Place], Field(max_length=limits.MAX_NAMED_REGIONS)] = {}
    values: Annotated[dict[Name, Value], Field(max_length=MAX_NAMED)] = {}
    sides: Annotated[dict[Name, SideTable], Field(min_length=2, max_length=limits.MAX_SIDES)]
    victory: Annotated[list[Level], Field(min_length=1, max_length=limits.MAX_LEVELS)]
    variants: Annotated[dict[Name, Variant], Field(max_length=MAX_NAMED)] = {}

    @property
    def expressions(self) -> list[str]:
        """The text of every condition and named value."""
        parts = [
            part for side in self.sides.values() for part in (side, *side.detachments.values())
        ]
        texts = [self.end, *(table.when for table in self.victory), *self.values.values()]
        texts += [part.when for part in parts]
        return [text for text in texts if isinstance(text, str)]

    @property
    def teams(self) -> dict[str, str]:
        """For each side, the one that it wins with: its ally, or itself."""
        return {name: side.ally or name for name, side in self.sides.items()}

    def chart(self) -> TerrainFile:
        """The terrain chart that the scenario's map is typed in."""
        raise NotImplementedError
