"""Terrain types and movement modes: the bundled ones, and a scenario's changes and additions."""

import functools
import re
import string
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from simcore.constants.limits import MAX_TERRAINS
from simcore.messages.errors import InputError, unknown
from simcore.scenario.files.names import Ref
from simcore.scenario.files.reading import DATA, Format, Table, read_toml, validate

Passage = Literal["free", "first", "no"]
Small = Annotated[int, Field(ge=0, le=9)]
Cover = Annotated[int, Field(ge=1, le=9)]

SUCCESSORS = ("damaged", "ruined", "after_bridge", "cleared")  # keys that name another terrain
_REGION_WORDS = ("anywhere", "land", "road", "rail")


def _like(pattern: str, wanted: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"should be {wanted}, not {text!r}")
        return text

    return AfterValidator(check)


Symbol = Annotated[str, _like(r"[^-#\s0-9]", "one character, and not a digit, - or #")]
Color = Annotated[str, _like("#[0-9a-fA-F]{6}", "a color such as '#7fb07a'")]


class MovementMode(Table):
    """How one way of moving treats hexsides, roads and water."""

    stream: Passage
    ridge: Passage
    shore: Passage
    bonus: list[Literal["road", "rail", "water"]]
    water: Literal["floats", "swims", "wades", "sinks"] = "floats"
    uses_roads: bool = True


class TerrainType(Table):
    """A `[terrain.NAME]` table. Only the keys that it gives change the one that it starts from."""

    based_on: Ref | None = None
    symbol: Symbol = "?"
    color: Color = "#cccccc"
    cost: dict[Ref, Small] = {}
    stops: list[Ref] = []
    disables: list[Ref] = []
    sticks: list[Ref] = []
    infantry_cover: Cover = 1
    cover: Cover = 1
    shelters_buildings: bool = False
    water: bool = False
    footing: bool = False
    landing: bool = False
    screens: bool = False
    height: Annotated[int, Field(ge=0, le=999)] = 0
    elevation: Small = 0
    town: bool = False
    frozen: bool = False
    thick_cost: dict[Ref, Small] = {}
    shelters_treads: bool = False
    traps: bool = False
    trench_cover: Small = 0
    blast_cover: Small = 0
    infantry_blast_cover: Small = 0
    damaged: Ref | None = None
    ruined: Ref | None = None
    after_bridge: Ref | None = None
    cleared: Ref | None = None


class TerrainFile(Table):
    """A terrain chart: every movement mode and terrain type."""

    format: Format
    after_blast: str
    obstacle: str
    modes: dict[str, MovementMode]
    terrain: dict[str, TerrainType]


@functools.cache
def terrain_chart() -> TerrainFile:
    """The bundled terrain chart."""
    return validate(TerrainFile, read_toml(DATA / "terrain.toml"), "terrain.toml")


def _changed(name: str, change: TerrainType, known: dict[str, TerrainType]) -> TerrainType:
    base = change.based_on or name
    given = change.model_dump(exclude_unset=True)
    if name in _REGION_WORDS:
        raise InputError(f"the name {name!r} is already taken by a region", f"terrain.{name}")
    if base not in known:
        advice = "" if change.based_on else " A new terrain needs `based_on`."
        raise InputError(unknown("terrain", base, known) + advice, f"terrain.{name}")
    taken = {kind.symbol: other for other, kind in known.items() if other != name}
    spare = next(letter for letter in name[0] + string.ascii_letters if letter not in taken)
    symbol = given.get("symbol", known[name].symbol if name in known else spare)
    if symbol in taken:
        raise InputError(f"{symbol!r} already stands for {taken[symbol]}", f"terrain.{name}.symbol")
    cost = {mode: points for mode, points in (known[base].cost | change.cost).items() if points}
    return known[base].model_copy(update=given | {"symbol": symbol, "cost": cost})


def _check(name: str, change: TerrainType, known: dict[str, TerrainType]) -> None:
    modes = terrain_chart().modes
    kind = known[name]
    for key in ("cost", "thick_cost", "stops", "disables", "sticks"):
        for mode in getattr(change, key):
            if mode not in modes:
                raise InputError(unknown("mode", mode, modes), f"terrain.{name}.{key}")
            if not key.endswith("cost") and mode not in kind.cost:
                raise InputError(f"{mode} has no `cost` to enter it", f"terrain.{name}.{key}")
            if key in ("disables", "sticks") and modes[mode].water in ("swims", "wades"):
                raise InputError("squads make no hazard roll", f"terrain.{name}.{key}")
    for key in SUCCESSORS:
        if (other := getattr(kind, key)) is not None and other not in known:
            raise InputError(unknown("terrain", other, known), f"terrain.{name}.{key}")
    if (kind.damaged is None) != (kind.ruined is None):
        raise InputError("give both `damaged` and `ruined`, or neither", f"terrain.{name}")
    if kind.frozen and not (kind.water and kind.footing):
        raise InputError("needs `water` and `footing` as well", f"terrain.{name}.frozen")
    if kind.traps and not kind.after_bridge:
        raise InputError("needs `after_bridge` as well", f"terrain.{name}.traps")


def chart_with(changes: dict[str, TerrainType], thick_ice: bool = False) -> TerrainFile:
    """The terrain chart with a scenario's changes. Each may be based on those before it."""
    known = dict(terrain_chart().terrain)
    for name, change in changes.items():
        known[name] = _changed(name, change, known)
        if len(known) > MAX_TERRAINS:
            raise InputError(f"with the bundled types, it holds {MAX_TERRAINS}", "terrain")
    for name, change in changes.items():
        _check(name, change, known)
    for name, kind in known.items():
        if thick_ice and kind.thick_cost:
            known[name] = kind.model_copy(update={"cost": kind.cost | kind.thick_cost})
    return terrain_chart().model_copy(update={"terrain": known})
