"""The keys of a unit type. docs/reference/keys.md describes each."""

from collections.abc import Collection
from typing import Annotated, Literal, get_args

from pydantic import Field

from simcore.ogre.state.limits import GROUP, MAX_MOVE, WHOLE_HEX
from simcore.scenario.cards import UnitCard
from simcore.scenario.names import Ref, UnitRef
from simcore.scenario.reading import Table

PartName = Literal[
    "main", "secondary", "antipersonnel", "missiles", "racks", "arms", "cruise_missiles"
]
WorksName = Literal[
    "entrenchment",
    "revetment",
    "mine",
    "road-mine",
    "anti-ogre-mine",
    "obstacle",
    "smoke-round",
    "spare-missile",
    "spare-mine",
]
Target = Literal["infantry", "vehicle", "ogre", "building"]
Targets = Annotated[list[Target], Field(min_length=1)]
Figure = Annotated[int, Field(ge=0, le=99)]
Move = Annotated[int, Field(ge=0, le=MAX_MOVE)]
StructurePoints = Annotated[int, Field(ge=1, le=9999)]

PART_NAMES: tuple[PartName, ...] = get_args(PartName)

_COMMON = {"based_on", "code", "category", "pool", "vp", "provisional", "note", "by_request"}
_GUN = {"attack", "range"}
_MOVING = {"move", "mode", "size", "smoke_rounds", "build_turns", "founds"}
_HEAVY = {"antipersonnel", "parts", "ram_dice", "ram_building_dice"}
_VEHICLE = {"second_move", "guns", "overrun_attack", "hits_submerged", "carry", "truck", "post"}
_VEHICLE |= {"drone", "after_launch", "ram_treads", "rams_vehicles", "ram_toll", "defense"}
_VEHICLE |= {"main", "secondary", "missiles", "racks", "rack_missiles", "targets", "ignores_d"}
_VEHICLE |= {"ferries", "anti_air", "towed", "tows", "light", "supplies", "directs", "spots"}
_VEHICLE |= {"fly_nap", "fly_low", "fly_least", "seats", "freight", "lobs_smoke", "digs_in_as"}
_OGRE = {*PART_NAMES, "rack_missiles", "treads", "stealth", "engineers", "senses_mines"}
_OGRE |= {"core_defense", "provisional_core"}
KEYS = {
    "infantry": _COMMON
    | _GUN
    | _MOVING
    | {"defense", "missile_attack", "missile_range", "engineers", "after_missile"},
    "vehicle": _COMMON | _GUN | _MOVING | _HEAVY | _VEHICLE,
    "ogre": _COMMON | _MOVING | _HEAVY | _OGRE,
    "building": _COMMON - {"pool"}
    | _GUN
    | {"sp", "laser", "silent_at", "overrun_attack", "guns", "supplies", "height"},
    "pack": _COMMON | {"defense", "reloads"},
    "works": _COMMON | {"works", "holds"},
    "marker": _COMMON | _GUN | {"defense", "move"},
}
NEEDED = {
    "infantry": ["defense"],
    "vehicle": ["mode", "defense"],
    "ogre": ["treads", "move", "size"],
    "building": ["sp"],
    "pack": ["defense", "reloads"],
    "works": ["works"],
}

# By size: the dice of treads that a ram takes off an Ogre, and of SP off a building.
_RAM_DICE = {5: (1, 2), 6: (1, 2), 7: (2, 3), 8: (4, 5), 9: (6, 7)}
_SENSING_SIZE = 8
_SMOKE_ROOM = {"infantry": 1, "vehicle": 2, "ogre": 5}
DRONE_BULK = 2  # the room of two squads, which is all of a truck


class Part(Table):
    attack: Figure = 0
    range: Figure = 0
    defense: Figure = 0
    vp: Figure = 0
    targets: Targets | None = None
    at_range_only: bool = False


class UnitType(UnitCard):
    """A unit of the board game."""

    category: Literal["infantry", "vehicle", "ogre", "building", "pack", "works", "marker"] = (
        "vehicle"
    )
    mode: Ref = "infantry"
    attack: Figure = 0
    range: Figure = 0
    defense: Figure = 0
    move: Move = 0
    second_move: Move = 0
    size: Annotated[int, Field(ge=1, le=9)] = 1
    missile_attack: Figure = 0
    missile_range: Figure = 0
    guns: Annotated[int, Field(ge=1, le=9)] = 1
    overrun_attack: Figure = 0
    targets: Targets | None = None
    ignores_d: bool = False
    hits_submerged: bool = False
    carry: Annotated[int, Field(ge=0, le=GROUP)] = 0
    ferries: Annotated[int, Field(ge=0, le=9)] = 0
    truck: bool = False
    post: bool = False
    drone: bool = False
    after_launch: UnitRef | None = None
    after_missile: UnitRef | None = None
    digs_in_as: UnitRef | None = None
    anti_air: Literal["none", "howitzer", "missile", "fighter", "dedicated"] = "none"
    towed: bool = False
    tows: bool = False
    light: bool = False
    supplies: bool = False
    founds: bool = False
    directs: Figure = 0
    spots: Figure = 0
    fly_nap: Move = 0
    fly_low: Move = 0
    fly_least: Move = 0
    seats: Figure = 0
    freight: Literal["none", "light", "armor"] = "none"
    smoke_rounds: Figure | None = None
    lobs_smoke: bool = False
    height: Annotated[int, Field(ge=0, le=999)] = 0
    build_turns: Annotated[int, Field(ge=1, le=1000)] | None = None
    ram_treads: Figure = 0
    ram_dice: Annotated[int, Field(ge=1, le=99)] | None = None
    ram_building_dice: Figure | None = None
    rams_vehicles: bool = False
    ram_toll: Figure = 1
    main: Figure = 0
    secondary: Figure = 0
    antipersonnel: Figure = 0
    missiles: Figure = 0
    racks: Figure = 0
    rack_missiles: Figure = 0
    arms: Figure = 0
    cruise_missiles: Figure = 0
    treads: Annotated[int, Field(ge=1, le=999)] = 1
    parts: dict[PartName, Part] = {}
    core_defense: Figure = 0
    provisional_core: bool = False
    stealth: Annotated[int, Field(ge=0, le=5)] = 0
    senses_mines: bool = False
    engineers: Annotated[int, Field(ge=0, le=9)] = 0
    laser: Literal["turret", "tower", "pulse"] | None = None
    silent_at: Annotated[int, Field(ge=0, le=9999)] = 0
    works: WorksName | None = None
    holds: Annotated[int, Field(ge=1, le=WHOLE_HEX)] = 1
    reloads: Annotated[int, Field(ge=1, le=99)] = 1
    sp: StructurePoints = 1

    @classmethod
    def keys_of(cls, category: str) -> Collection[str]:
        return KEYS.get(category, ())

    @property
    def can_be_rearmed(self) -> bool:
        return bool(self.after_missile or (self.category == "vehicle" and self.racks))

    @property
    def is_carried_mine(self) -> bool:
        return self.works == "anti-ogre-mine"

    @property
    def is_store(self) -> bool:
        """Equipment that is handed out, and has no hex."""
        return self.works in ("anti-ogre-mine", "smoke-round", "spare-missile", "spare-mine")

    @property
    def flies(self) -> bool:
        return self.fly_low > 0

    @property
    def smoke_room(self) -> int:
        """The smoke rounds that it can carry."""
        if self.smoke_rounds is not None:
            return self.smoke_rounds
        return 0 if self.flies else _SMOKE_ROOM.get(self.category, 0)

    @property
    def is_transport(self) -> bool:
        """It carries more than it fights."""
        return self.carry > max(1, self.attack)

    @property
    def dice_on_ogre(self) -> int:
        """0 for a unit too light to ram as an Ogre does."""
        heavy = self.category == "ogre" or (self.category == "vehicle" and self.size in _RAM_DICE)
        return self.ram_dice or _RAM_DICE[max(self.size, min(_RAM_DICE))][0] * heavy

    @property
    def dice_on_building(self) -> int:
        if self.ram_building_dice is not None:
            return self.ram_building_dice
        return _RAM_DICE[max(self.size, min(_RAM_DICE))][1] if self.dice_on_ogre else 0

    @property
    def is_warned_of_mines(self) -> bool:
        return self.senses_mines or (self.category == "ogre" and self.size >= _SENSING_SIZE)
