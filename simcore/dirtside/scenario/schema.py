"""The keys that a Dirtside scenario has of its own. docs/reference/keys.md describes each."""

from collections.abc import Collection
from typing import Annotated, Any, Literal, get_args

from pydantic import BeforeValidator, Field, field_validator

from simcore.dirtside.state.setup import MAX_GUNS, MAX_MOVE, SIDES
from simcore.messages.errors import InputError
from simcore.scenario.files.names import Ref
from simcore.scenario.files.reading import Table, refuse_unknown
from simcore.scenario.maps.terrain import Color, Symbol, TerrainFile, TerrainType, chart_with
from simcore.scenario.schema import Buyer, GoalTable, Name, Scenario, SideTable, Turn, UnitName
from simcore.scenario.units.cards import CARD_KEYS, UnitCard

DieName = Literal["d4", "d6", "d8", "d10", "d12"]
DICE: tuple[DieName, ...] = get_args(DieName)


def _by_class(die: Any) -> Any:
    """The die that a weapon's size or an armor rating, from 1 to 5, stands for."""
    if type(die) is int and not 1 <= die <= len(DICE):
        raise ValueError(f"should be a die such as 'd8', or a class from 1 to 5, not {die}")
    return DICE[die - 1] if type(die) is int else die


Die = Annotated[DieName, BeforeValidator(_by_class)]
Size = Annotated[int, Field(ge=1, le=5)]
Inches = Annotated[int, Field(ge=0, le=250)]
Speed = Annotated[int, Field(ge=0, le=MAX_MOVE)]
Guns = Annotated[int, Field(ge=0, le=MAX_GUNS)]
Quality = Literal["basic", "enhanced", "superior"]
Mode = Literal["ogre", "tracked", "hover", "foot"]
Going = Literal["easy", "normal", "poor", "difficult", "impassable"]
PartName = Literal["main", "secondary", "antipersonnel", "missiles", "racks", "treads"]
TrackRow = Annotated[list[Annotated[int, Field(ge=0, le=99)]], Field(min_length=2, max_length=2)]

MODE_NAMES: tuple[Mode, ...] = get_args(Mode)
PART_NAMES: tuple[PartName, ...] = get_args(PartName)
# Of the tables that are shared with the board game, the keys that mean anything here.
SIDE_KEYS = (*(k for k in Buyer.model_fields if k != "only"), "enter", "setup", "goals", "place")
AIMS = ("destroy", "guard", "kill")

DICE_KEYS = {"power", "impact"}
_FIGHTER = DICE_KEYS | {"move", "range", "fire_control", "guided", "support"}
_FIGHTER |= {"designates", "dug_in", "platoon"}
_STRIKER = DICE_KEYS | {"armor", "attacks", "missions", "chemical"}
_SHEET = {*PART_NAMES[:-1], "rack_missiles", "track", "parts", "stealth", "zad"}
KEYS = {
    "infantry": CARD_KEYS | _FIGHTER | {"troops"},
    "vehicle": CARD_KEYS | _FIGHTER | {"mode", "size", "armor", "ecm", "pds"},
    "ogre": CARD_KEYS | _SHEET | {"move", "size", "fire_control", "ecm", "pds"},
    "building": CARD_KEYS - {"pool"} | {"size", "armor", "hardened"},
    "artillery": CARD_KEYS | _STRIKER,
    "aircraft": CARD_KEYS | _STRIKER | {"ecm"},
}


class System(Table):
    range: Inches = 0
    power: Die | None = None
    impact: Die | None = None
    armor: Die = "d4"
    size: Size = 3
    support: bool = False


class DirtsideUnit(UnitCard):
    category: Literal["infantry", "vehicle", "ogre", "building", "artillery", "aircraft"] = (
        "vehicle"
    )
    mode: Mode = "foot"
    move: Speed = 0
    size: Size = 1
    armor: Die = "d4"
    troops: Literal["militia", "line", "powered"] = "line"
    power: Die | None = None
    impact: Die | None = None
    range: Inches = 0
    fire_control: Quality = "enhanced"
    guided: bool = False
    support: bool = False
    ecm: Quality | Literal["none"] = "none"
    pds: Quality | Literal["none"] = "none"
    designates: bool = False
    dug_in: bool = False
    platoon: Annotated[int, Field(ge=1, le=12)] = 1
    hardened: bool = False
    attacks: Annotated[int, Field(ge=1, le=12)] = 1
    missions: Annotated[int, Field(ge=1, le=99)] = 1
    chemical: bool = False
    main: Guns = 0
    secondary: Guns = 0
    antipersonnel: Guns = 0
    missiles: Guns = 0
    racks: Guns = 0
    rack_missiles: Annotated[int, Field(ge=0, le=99)] = 0
    track: Annotated[list[TrackRow], Field(max_length=20)] = []
    parts: dict[PartName, System] = {}
    zad: Inches = 0
    stealth: Annotated[int, Field(ge=0, le=4)] = 0

    @classmethod
    def keys_of(cls, category: str) -> Collection[str]:
        return KEYS.get(category, ())

    @property
    def treads(self) -> int:
        return sum(treads for treads, _ in self.track)

    @property
    def is_off_table(self) -> bool:
        return self.category in ("artillery", "aircraft")

    def speed_with(self, treads: int) -> int:
        """An Ogre's speed with so many treads. It drops only when a whole row is gone."""
        speed = self.move
        left = self.treads
        for boxes, after in self.track:
            if treads <= (left := left - boxes):
                speed = after
        return speed


class Ground(Table):
    """A `[terrain.NAME]` table."""

    based_on: Ref | None = None
    symbol: Symbol | None = None
    color: Color | None = None
    going: dict[Mode, Going] = {}
    bogs: list[Mode] = []
    cover: Literal["open", "soft", "hard"] = "open"
    screens: bool = False


class DirtsideRules(Table):
    fusion: bool = False
    strikes_land: Literal["next go", "next activation"] = "next go"
    stacking: Annotated[int, Field(ge=1, le=10)] = 3
    turn_limit: Turn = 60
    stall_turns: Turn = 10


class DirtsideScenario(Scenario):
    terrain: dict[Name, Ground] = {}
    rules: DirtsideRules = DirtsideRules()
    units: Annotated[dict[UnitName, DirtsideUnit], Field(max_length=256)] = {}
    sides: Annotated[dict[Name, SideTable], Field(min_length=SIDES, max_length=SIDES)]

    @field_validator("sides", mode="before")
    @classmethod
    def _offer_own_keys(cls, sides: Any) -> Any:
        """Refuse unknown keys here, or the board game's would be suggested."""
        if not isinstance(sides, dict):
            return sides
        for name, side in sides.items():
            refuse_unknown(side, SideTable, SIDE_KEYS, f"{name}.")
            goals = side.get("goals") if isinstance(side, dict) else None
            if not isinstance(goals, list):
                continue
            for number, goal in enumerate(goals, 1):
                refuse_unknown(goal, GoalTable, AIMS, f"{name}.goals.{number}.")
        return sides

    def chart(self) -> TerrainFile:
        """The shared terrain chart, of which only the symbols and colors are used."""
        looks = {"based_on", "symbol", "color"}
        return chart_with(
            {
                name: TerrainType(**ground.model_dump(include=looks, exclude_none=True))
                for name, ground in self.terrain.items()
            }
        )


def refuse_others(table: Table, keys: set[str], key: str) -> None:
    """Refuse any key but these in a table that is shared with the board game."""
    if others := list(table.model_dump(exclude_defaults=True, exclude=keys)):
        raise InputError("does not apply under the Dirtside rules", f"{key}.{others[0]}")
