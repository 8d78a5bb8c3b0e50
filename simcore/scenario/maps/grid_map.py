"""Maps: a typed grid of terrain, with roads, rails, streams and ridges listed by hex."""

import functools
import itertools
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Any, Generic, Literal, TypeVar, cast

from pydantic import Field

from simcore.constants.limits import MAX_HEXES, MAX_SPAN
from simcore.messages.errors import InputError, under_key
from simcore.scenario.files.names import Line
from simcore.scenario.files.reading import FORMAT, Format, Table
from simcore.scenario.maps.hexes import Cell, HexGrid
from simcore.scenario.maps.terrain import TerrainFile, terrain_chart

NO_HEX = "-"
LINES = ("roads", "rails", "streams", "ridges", "ramps")  # the keys that list hexes
_KEPT_MAPS = 12
_LONGEST_NAME = 2000  # that of joined boards lists them all

Hexside = frozenset[int]
T = TypeVar("T")


class MapFile(Table):
    format: Format = FORMAT
    name: Annotated[Line, Field(min_length=1, max_length=_LONGEST_NAME)]
    description: str = ""
    stand_in: bool = False
    lower_columns: Literal["even", "odd"]
    grid: str
    contours: str = ""
    roads: list[str] = []
    rails: list[str] = []
    streams: list[str] = []
    ridges: list[str] = []
    ramps: list[str] = []


@dataclass(frozen=True)
class Map:
    """A map that has been read and checked. Hexes go by their numbers in its grid."""

    file: MapFile
    chart: TerrainFile
    grid: HexGrid
    terrain: tuple[str, ...]
    contours: tuple[int, ...]  # in steps of 20 metres
    roads: frozenset[Hexside]
    rails: frozenset[Hexside]
    streams: frozenset[Hexside]
    ridges: frozenset[Hexside]
    ramps: frozenset[Hexside]
    road_ends: frozenset[int]  # edge hexes where a road runs off the map
    rail_ends: frozenset[int]

    @functools.cached_property
    def linked(self) -> frozenset[int]:
        """The hexes with a road or a railway."""
        return frozenset[int]().union(*self.roads, *self.rails)

    def is_water(self, at: int) -> bool:
        return self.chart.terrain[self.terrain[at]].water

    @functools.cached_property
    def _kept(self) -> dict[str, Any]:
        return {}

    def cached(self, name: str, work: Callable[[], T]) -> T:
        """The result of some work on the map alone, which is done only once.

        A search sets up hundreds of cases on one map.
        """
        if name not in self._kept:
            self._kept[name] = work()
        return cast(T, self._kept[name])

    def _off_road(self, mode: str) -> frozenset[int]:
        chart = self.chart.terrain
        hexes = (at for at, name in enumerate(self.terrain) if mode in chart[name].cost)
        return self.cached(f"off road for {mode}", lambda: frozenset(hexes))

    def open_to(self, mode: str) -> frozenset[int]:
        """Where a movement mode can stand."""
        on_roads = self.chart.modes[mode].uses_roads
        return self.linked | self._off_road(mode) if on_roads else self._off_road(mode)

    def enterable_by(self, mode: str) -> frozenset[int]:
        """Where a movement mode can come on from off the map."""
        ends = (self.road_ends | self.rail_ends) & self.open_to(mode)
        return self.grid.edges["any"] & (ends | self._off_road(mode))

    def elevation(self, at: int) -> int:
        """A hex's height in steps: its contour, and what its terrain adds."""
        return self.contours[at] + self.chart.terrain[self.terrain[at]].elevation

    def mix(self) -> dict[str, float]:
        """The share of each terrain, the commonest first."""
        return {name: n / len(self.terrain) for name, n in Counter(self.terrain).most_common()}

    def text(self) -> str:
        """The grid as one would type it."""
        return grid_text(dict(zip(self.grid.cells, self.terrain, strict=True)), self.chart)


def grid_text(cells: dict[Cell, str], chart: TerrainFile) -> str:
    """A grid as one would type it, with column and row numbers."""
    columns = range(1, max(column for column, _ in cells) + 1)
    lines = ["#  " + " ".join(f"{column:02}"[digit] for column in columns) for digit in (0, 1)]
    for row in range(1, max(row for _, row in cells) + 1):
        names = [cells.get((column, row)) for column in columns]
        symbols = [NO_HEX if name is None else chart.terrain[name].symbol for name in names]
        lines.append(f"{row:02} " + " ".join(symbols))
    return "\n".join(lines)


def _grid_rows(text: str) -> list[str]:
    rows: list[str] = []
    for line in text.splitlines():
        symbols = "".join(line.partition("#")[0].split())
        number = re.match(r"[0-9]{0,3}", symbols)
        if number and number[0] and int(number[0]) != len(rows) + 1:
            raise InputError(f"row {len(rows) + 1:02} is numbered {number[0]}", "grid")
        if symbols:
            rows.append(symbols[number.end() if number else 0 :])
    for count, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            cause = f"row {count:02} has {len(row)} hexes but row 01 has {len(rows[0])}"
            raise InputError(f"{cause}; write {NO_HEX} where there is no hex", "grid")
    if rows and max(len(rows), len(rows[0])) > MAX_SPAN:
        raise InputError(f"a map has at most {MAX_SPAN} columns and {MAX_SPAN} rows", "grid")
    return rows


def _read_grid(text: str, chart: TerrainFile) -> dict[Cell, str]:
    names = {kind.symbol: name for name, kind in chart.terrain.items()}
    cells = {}
    for row, symbols in enumerate(_grid_rows(text), 1):
        for column, symbol in enumerate(symbols, 1):
            if symbol in names:
                cells[column, row] = names[symbol]
            elif symbol != NO_HEX:
                legend = ", ".join(f"{mark} {name}" for mark, name in names.items())
                cause = f"hex {column:02}{row:02}: unknown terrain {symbol!r}; use {legend}"
                raise InputError(cause, "grid")
    if not 1 <= len(cells) <= MAX_HEXES:
        raise InputError(f"a map has 1 to {MAX_HEXES:,} hexes, not {len(cells):,}", "grid")
    return dict(sorted(cells.items()))


def _read_contours(text: str, cells: dict[Cell, str]) -> tuple[int, ...]:
    """The height of each hex. A row has its number, then a digit for each; a dot is 0."""
    rows = [line.partition("#")[0].split() for line in text.splitlines()]
    steps = {}
    for row, (number, *marks) in enumerate(filter(None, rows), 1):
        if number.lstrip("0") != str(row):
            raise InputError(f"row {row:02} must begin with its number, not {number!r}", "contours")
        for column, mark in enumerate("".join(marks), 1):
            if mark not in f".0123456789{NO_HEX}":
                cause = f"hex {column:02}{row:02}: {mark!r} is not a height; use . or a digit"
                raise InputError(cause, "contours")
            if mark != NO_HEX:
                steps[column, row] = int(mark.replace(".", "0"))
    if steps and (odd := steps.keys() ^ cells.keys()):
        cause = "hex {:02}{:02} is in only one of this and the `grid`".format(*min(odd))
        raise InputError(cause, "contours")
    return tuple(steps.get(cell, 0) for cell in cells)


def contour_text(steps: dict[Cell, int]) -> str:
    """The contours as one would type them, or nothing for a flat map."""
    columns, rows = (range(1, max(axis) + 1) for axis in zip(*steps, strict=True))
    lines = [
        f"{row:02} " + " ".join(str(steps.get((column, row), NO_HEX) or ".") for column in columns)
        for row in rows
    ]
    return "\n".join(lines) if any(steps.values()) else ""


def _chain(grid: HexGrid, labels: list[str], key: str) -> list[int]:
    with under_key(key):
        hexes = [grid.find(label) for label in labels]
    if len(hexes) < 2:
        raise InputError(f"{' '.join(labels)!r} needs at least two hexes", key)
    for here, there in itertools.pairwise(hexes):
        if there not in grid.neighbours(here):
            around = ", ".join(grid.label(at) for at in grid.neighbours(here) if at is not None)
            cause = f"{grid.label(here)} does not touch {grid.label(there)}; it touches {around}"
            raise InputError(cause, key)
    return hexes


def _routes(grid: HexGrid, lines: list[str], key: str) -> tuple[frozenset[Hexside], frozenset[int]]:
    """The links of roads or rails, and the edge hexes where they run off the map."""
    routes = [_chain(grid, line.replace("-", " ").split(), key) for line in lines]
    links = frozenset(frozenset(pair) for route in routes for pair in itertools.pairwise(route))
    return links, grid.edges["any"] & {route[end] for route in routes for end in (0, -1)}


def _hexsides(grid: HexGrid, lines: list[str], key: str) -> frozenset[Hexside]:
    pairs = [word.split("-") for line in lines for word in line.split()]
    for pair in pairs:
        if len(pair) != 2:
            raise InputError(f"{'-'.join(pair)!r} is not a hexside, such as '0102-0203'", key)
    return frozenset(frozenset(_chain(grid, pair, key)) for pair in pairs)


def _check_features(board: Map) -> None:
    for key, links in (("roads", board.roads), ("rails", board.rails)):
        for at in sorted(at for link in links for at in link):
            if not board.chart.terrain[board.terrain[at]].cost:
                raise InputError(f"hex {board.grid.label(at)} is a {board.terrain[at]}", key)
    for ramp in board.ramps:
        if sum(map(board.is_water, ramp)) != 1:
            name = "-".join(board.grid.label(at) for at in sorted(ramp))
            raise InputError(f"{name} does not join land to water", "ramps")


@dataclass(frozen=True)
class CacheKey(Generic[T]):
    """A value that cannot be hashed, as a cache's key. Keys with one text are equal."""

    text: str
    value: T = field(compare=False)


def build_map(file: MapFile, chart: TerrainFile | None = None) -> Map:
    """The checked map of a file.

    Cases that have the same file share one map, and with it the tables that are worked out from it.
    """
    chart = chart or terrain_chart()
    return _built(CacheKey(file.model_dump_json() + chart.model_dump_json(), (file, chart)))


@functools.lru_cache(_KEPT_MAPS)
def _built(source: CacheKey[tuple[MapFile, TerrainFile]]) -> Map:
    file, chart = source.value
    cells = _read_grid(file.grid, chart)
    grid = HexGrid(tuple(cells), lower_parity=int(file.lower_columns == "odd"))
    roads, road_ends = _routes(grid, file.roads, "roads")
    rails, rail_ends = _routes(grid, file.rails, "rails")
    board = Map(
        file=file,
        chart=chart,
        grid=grid,
        terrain=tuple(cells.values()),
        contours=_read_contours(file.contours, cells),
        roads=roads,
        rails=rails,
        streams=_hexsides(grid, file.streams, "streams"),
        ridges=_hexsides(grid, file.ridges, "ridges"),
        ramps=_hexsides(grid, file.ramps, "ramps"),
        road_ends=road_ends,
        rail_ends=rail_ends,
    )
    _check_features(board)
    return board
