"""What each terrain of the shared maps does under Dirtside."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass

from simcore.dirtside.scenario.schema import Going, Ground, Mode
from simcore.dirtside.scenario.units import DATA
from simcore.scenario.files.reading import Format, Table, read_toml, validate
from simcore.scenario.maps.grid_map import Map
from simcore.scenario.maps.regions import Hexes
from simcore.scenario.maps.terrain import terrain_chart

# Of a move, for one hex of 2 inches.
INCHES_FOR: dict[Going, int] = {"easy": 1, "normal": 2, "poor": 4, "difficult": 6, "impassable": 0}


class _TerrainFile(Table):
    format: Format
    roads: dict[Mode, Going]
    terrain: dict[str, Ground]


@functools.cache
def _file() -> _TerrainFile:
    return validate(_TerrainFile, read_toml(DATA / "terrain.toml"), "terrain.toml")


def _with(known: dict[str, Ground], changes: Mapping[str, Ground]) -> dict[str, Ground]:
    for name, change in changes.items():
        start = known[change.based_on or name]
        update = change.model_dump(exclude_unset=True) | {"going": start.going | change.going}
        known[name] = start.model_copy(update=update)
    return known


def grounds_with(changes: Mapping[str, Ground]) -> dict[str, Ground]:
    """The ground of each terrain. Each change may be based on those before it."""
    return _with(_with(dict.fromkeys(terrain_chart().terrain, Ground()), _file().terrain), changes)


@dataclass(frozen=True)
class TerrainMap:
    """A map, with the ground in each hex."""

    board: Map
    grounds: tuple[Ground, ...]

    @classmethod
    def of(cls, board: Map, changes: Mapping[str, Ground]) -> "TerrainMap":
        """A map under a scenario's changes to the terrain."""
        return cls(board, tuple(map(grounds_with(changes).__getitem__, board.terrain)))

    def inches(self, mode: Mode, at: int) -> int:
        """The inches that a mode pays to enter a hex off the road, or 0 if it cannot."""
        return INCHES_FOR[self.grounds[at].going.get(mode, "normal")]

    @staticmethod
    def road_inches(mode: Mode) -> int:
        """The inches that a mode pays for a hex of road."""
        return INCHES_FOR[_file().roads[mode]]

    def open_to(self, mode: Mode) -> Hexes:
        """The hexes in which a mode can stand."""
        off_road = (at for at in range(len(self.grounds)) if self.inches(mode, at))
        return Hexes(off_road).union(*self.board.roads)
