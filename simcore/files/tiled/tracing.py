"""Turns a Tiled map into a map file: tiles are terrain, and drawn lines are roads and streams."""

import cmath
import itertools
import math
from pathlib import Path, PurePosixPath

from simcore.errors import InputError, unknown
from simcore.files.hexes import Cell, label_of
from simcore.files.maps import MapFile, contour_text, grid_text
from simcore.files.names import folded, matched
from simcore.files.reading import validate
from simcore.files.spelling import Speller
from simcore.files.terrain import TerrainFile
from simcore.files.tiled.document import Layer, Shape, Tile, TiledMap, flattened, read_document
from simcore.files.tiled.lattice import ACROSS, DOWN, Lattice
from simcore.state.limits import MAX_SPAN

CONTOURS, NOTES = "contours", "notes"
LINES = ("roads", "rails", "streams", "ridges", "ramps")

_WORDS = {word: key for key in LINES for word in (key, key.removesuffix("s"))}
_WORDS |= {"railway": "rails", "railways": "rails"}
_LONGEST = 100_000  # all the lines together, in hexsides
_MOST_LAYERS = 64


def _check_layout(board: TiledMap) -> None:
    if board.orientation != "hexagonal" or board.staggeraxis != "x":
        cure = "set Orientation to Hexagonal (Staggered), and Stagger Axis to X"
        raise InputError(f"the hexes must be flat-topped; in Map Properties, {cure}")
    if board.infinite:
        raise InputError("the map has no edges; in Map Properties, turn Infinite off")
    if not 1 <= min(board.width, board.height) <= max(board.width, board.height) <= MAX_SPAN:
        raise InputError(f"a map has at most {MAX_SPAN} columns and {MAX_SPAN} rows")


class _Tracer:
    def __init__(self, board: TiledMap, tiles: dict[int, Tile], chart: TerrainFile) -> None:
        self.board, self.tiles, self.chart = board, tiles, chart
        # Tiled counts columns from 0, so its odd ones are even here.
        self.lattice = Lattice(lower_parity=int(board.staggerindex == "even"))
        self.cells, self.steps = dict[Cell, str](), dict[Cell, int]()
        self.lines: dict[str, list[str]] = {key: [] for key in LINES}
        self._length = 0.0

    def _meaning(self, number: int, key: str) -> str:
        """A tile's property of that name, or else its class, or else the name of its picture."""
        tile = self.tiles.get(number, Tile(id=0))
        given = tile.get(key)
        return str(tile.kind or PurePosixPath(tile.image).stem if given is None else given)

    def _terrain(self, number: int) -> str:
        if not (meaning := self._meaning(number, "terrain")):
            raise InputError("its tile has no class; give it a terrain's name, such as forest")
        if (name := matched(meaning, self.chart.terrain)) not in self.chart.terrain:
            raise InputError(unknown("terrain", meaning, self.chart.terrain))
        return name

    def _height(self, number: int) -> int:
        if (meaning := self._meaning(number, "height")) not in list("0123456789"):
            raise InputError("its tile needs a height from 0 to 9 as its class")
        return int(meaning)

    def paint(self, layer: Layer) -> None:
        """A tile covers those of the layers below it."""
        columns, rows = range(1, self.board.width + 1), range(1, self.board.height + 1)
        numbers = layer.tiles(len(columns) * len(rows))
        for (row, column), number in zip(itertools.product(rows, columns), numbers, strict=True):
            try:
                if number and folded(layer.name) == CONTOURS:
                    self.steps[column, row] = self._height(number)
                elif number:
                    self.cells[column, row] = self._terrain(number)
            except InputError as error:
                where = f"layer {layer.name}, hex {label_of((column, row))}"
                raise InputError(error.cause, where) from None

    def _points(self, layer: Layer, shape: Shape) -> list[complex]:
        given = shape.polyline or [*(shape.polygon or []), *(shape.polygon or [])[:1]]
        if len(given) < 2:
            raise InputError("it is not a line; draw it with Insert Polygon")
        turn, board = cmath.rect(1, math.radians(shape.rotation)), self.board
        origin = complex(layer.offsetx + shape.x, layer.offsety + shape.y)
        width, height = board.tilewidth & ~1, board.tileheight & ~1  # as Tiled rounds them
        pitch = (width - board.hexsidelength) // 2 + board.hexsidelength
        points = [
            complex(ACROSS * ((at.real - width / 2) / pitch + 1), DOWN * (at.imag / height + 0.5))
            for at in (origin + turn * complex(point.x, point.y) for point in given)
        ]
        self._length += sum(abs(b - a) + 1 for a, b in itertools.pairwise(points))
        if self._length > _LONGEST:
            raise InputError(f"the lines are over {_LONGEST:,} hexsides long in all")
        return points

    def _traced(self, key: str, points: list[complex]) -> list[str]:
        """What lies off the map is dropped."""
        if key in ("streams", "ridges"):
            pairs = self.lattice.hexsides(points)
        elif key == "ramps":
            pairs = list(map(list, itertools.pairwise(self.lattice.route(points))))
        else:
            runs = itertools.groupby(self.lattice.route(points), self.cells.__contains__)
            routes = [list(run) for is_on_map, run in runs if is_on_map]
            return [" ".join(map(label_of, route)) for route in routes if route[1:]]
        sides = ["-".join(map(label_of, pair)) for pair in pairs if self.cells.keys() >= {*pair}]
        return [" ".join(sides)] * bool(sides)

    def draw(self, layer: Layer) -> None:
        for shape in layer.objects if folded(layer.name) != NOTES else ():
            try:
                if shape.text is not None:
                    continue
                if (word := folded(shape.kind or layer.name)) not in _WORDS:
                    raise InputError(unknown("class or layer", word, [*LINES, NOTES]))
                if not (lines := self._traced(_WORDS[word], self._points(layer, shape))):
                    raise InputError("it is too short, off the map, or closed back on itself")
            except InputError as error:
                raise InputError(error.cause, f"layer {layer.name}, object {shape.id}") from None
            self.lines[_WORDS[word]] += lines


def read_tiled(path: Path, chart: TerrainFile) -> MapFile:
    board, tiles = read_document(path)
    _check_layout(board)
    tracer, layers = _Tracer(board, tiles, chart), list(flattened(board.layers))
    if len(layers) > _MOST_LAYERS:
        raise InputError(f"a map has at most {_MOST_LAYERS} layers")
    for layer in (layer for layer in layers if layer.type == "tilelayer"):
        tracer.paint(layer)
    if not tracer.cells:
        raise InputError("no hex has a tile of terrain")
    for layer in layers:
        tracer.draw(layer)
    tables = {
        "name": str(board.get("name") or path.stem),
        "description": str(board.get("description") or ""),
        "stand_in": str(board.get("stand_in")).lower() in ("true", "yes", "1"),
        "lower_columns": "odd" if tracer.lattice.lower_parity else "even",
        "grid": grid_text(tracer.cells, chart),
        "contours": contour_text({cell: tracer.steps.get(cell, 0) for cell in tracer.cells}),
    }
    return validate(MapFile, Speller(MapFile).tables(tables | tracer.lines))
