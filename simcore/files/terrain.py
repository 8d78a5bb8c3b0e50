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


class TerrainFile(Table):
    format: Format
    modes: dict[str, MovementMode]
    terrain: dict[str, TerrainType]


@functools.cache
def terrain_chart() -> TerrainFile:
    return validate(TerrainFile, read_toml(DATA / "terrain.toml"), "terrain.toml")
