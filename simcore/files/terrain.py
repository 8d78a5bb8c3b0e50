"""The bundled terrain types and movement modes."""

import functools
from typing import Literal

from simcore.files.reading import DATA, Format, Table, read_toml, validate

Passage = Literal["free", "first", "no"]


class MovementMode(Table):
    stream: Passage
    ridge: Passage
    shore: Passage
    bonus: list[Literal["road", "rail", "water"]]
    water: Literal["floats", "swims", "wades", "sinks"] = "floats"


class TerrainType(Table):
    symbol: str
    cost: dict[str, int]
    stops: list[str] = []
    disables: list[str] = []
    sticks: list[str] = []
    infantry_cover: int = 1
    cover: int = 1
    shelters_buildings: bool = False
    water: bool = False
    landing: bool = False
    screens: bool = False
    shelters_treads: bool = False
    trench_cover: int = 0
    blast_cover: int = 0
    infantry_blast_cover: int = 0
    damaged: str | None = None
    ruined: str | None = None


class TerrainFile(Table):
    format: Format
    after_blast: str
    after_bridge: str
    modes: dict[str, MovementMode]
    terrain: dict[str, TerrainType]


@functools.cache
def terrain_chart() -> TerrainFile:
    return validate(TerrainFile, read_toml(DATA / "terrain.toml"), "terrain.toml")
