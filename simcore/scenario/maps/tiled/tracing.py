"""Turns a map drawn in Tiled into hexes, by snapping its lines to hexes and hexsides.

Points are complex numbers, on a plane where every hex is regular and has sides of 1.
"""

import cmath
import functools
import itertools
import math
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import TypeVar

from simcore.constants.limits import MAX_SPAN
from simcore.messages.errors import InputError, unknown
from simcore.scenario.files.names import folded, matched
from simcore.scenario.files.normalize import Normalizer
from simcore.scenario.files.reading import validate
from simcore.scenario.maps.grid_map import LINES, MapFile, contour_text, grid_text
from simcore.scenario.maps.hexes import Cell, cells_around, label_of
from simcore.scenario.maps.terrain import TerrainFile
from simcore.scenario.maps.tiled.document import (
    PlacedLayer,
    Shape,
    Tile,
    TiledMap,
    flattened,
    read_document,
    read_template,
)

Corner = frozenset[Cell]  # the three hexes that meet there
Node = TypeVar("Node", Cell, Corner)

ACROSS = 1.5  # from one column to the next
DOWN = math.sqrt(3)  # from one row to the next
_MIDDLE = 0.45  # a point this near a hex's centre is on none of its sides
_TIE = 0.04


def _gap(point: complex, start: complex, end: complex) -> float:
    """The distance from a point to the straight line through two others."""
    return abs(((point - start) / (end - start)).imag) * abs(end - start)


def _without_spurs(nodes: Iterable[Node]) -> list[Node]:
    """A way without the places where it strays to the next node and comes straight back."""
    way: list[Node] = []
    for node in nodes:
        if way[-2:-1] == [node]:
            way.pop()
        elif way[-1:] != [node]:
            way.append(node)
    return way


@dataclass(frozen=True)
class Lattice:
    """The plane of regular hexes that drawn lines are snapped to."""

    lower_parity: int

    def center(self, cell: Cell) -> complex:
        column, row = cell
        return complex(ACROSS * column, DOWN * (row + (column % 2 == self.lower_parity) / 2))

    def around(self, cell: Cell) -> list[Cell]:
        return cells_around(cell, self.lower_parity)

    def cell_at(self, point: complex) -> Cell:
        near = round(point.real / ACROSS), round(point.imag / DOWN)
        return min([near, *self.around(near)], key=lambda cell: abs(self.center(cell) - point))

    def corners(self, cell: Cell) -> list[Corner]:
        ring = self.around(cell)
        return [Corner({cell, *pair}) for pair in itertools.pairwise([*ring, ring[0]])]

    def spot(self, corner: Corner) -> complex:
        """The point at a corner."""
        return sum(map(self.center, corner)) / 3

    def _next_corners(self, corner: Corner) -> list[Corner]:
        others = {other for cell in corner for other in self.corners(cell)}
        return sorted((other for other in others if len(other & corner) == 2), key=sorted)

    def _corner_at(self, point: complex) -> Corner:
        cell = self.cell_at(point)
        if abs(self.center(cell) - point) < _MIDDLE:
            raise InputError(
                f"it has a point in the middle of {label_of(cell)}; follow the hexsides"
            )
        return min(self.corners(cell), key=lambda corner: abs(self.spot(corner) - point))

    def _walk(
        self,
        points: Sequence[complex],
        snap: Callable[[complex], Node],
        steps: Callable[[Node], list[Node]],
        place: Callable[[Node], complex],
    ) -> list[Node]:
        """The nodes that a drawn line follows.

        Between two points, each step nears the second and keeps closest to the line.
        """
        way = [snap(points[0])]
        for start, end in itertools.pairwise(points):
            goal = snap(end)
            while (here := way[-1]) != goal:
                left = abs(place(here) - place(goal)) - _TIE
                ahead = [goal] if goal in steps(here) else steps(here)
                nearer = (node for node in ahead if abs(place(node) - place(goal)) < left)
                gaps = sorted(
                    (_gap(place(node), start, end), k, node) for k, node in enumerate(nearer)
                )
                if gaps[1:] and gaps[1][0] - gaps[0][0] < _TIE:
                    near = label_of(self.cell_at(place(here)))
                    raise InputError(f"from {near} it could go either way; add a point there")
                way.append(gaps[0][2])
        return _without_spurs(way)

    def route(self, points: Sequence[complex]) -> list[Cell]:
        """The hexes that a drawn line crosses."""
        return self._walk(points, self.cell_at, self.around, self.center)

    def hexsides(self, points: Sequence[complex]) -> list[list[Cell]]:
        """The hexsides that a drawn line follows, each as the two hexes that it parts."""
        way = self._walk(points, self._corner_at, self._next_corners, self.spot)
        return [sorted(here & there) for here, there in itertools.pairwise(way)]


CONTOURS = "contours"
NOTES = "notes"

_WORDS = {word: key for key in LINES for word in (key, key.removesuffix("s"))}
_WORDS |= {"railway": "rails", "railways": "rails"}
_LONGEST = 100_000  # all the lines together, in hexsides
_MOST_LAYERS = 64
_TERRAIN = "terrain"
_OFF_CENTER = 0.75  # in hexsides: a tile further from a hex's centre is on the border of two
_KEEPS_ODD_WIDTHS = (1, 10, 1)  # Tiled before this release rounded a tile's width down to even


def _check_layout(board: TiledMap) -> None:
    if board.orientation != "hexagonal" or board.staggeraxis != "x":
        cure = "set Orientation to Hexagonal (Staggered), and Stagger Axis to X"
        raise InputError(f"the hexes must be flat-topped; in Map Properties, {cure}")
    if board.infinite:
        raise InputError("the map has no edges; in Map Properties, turn Infinite off")
    if not 1 <= min(board.width, board.height) <= max(board.width, board.height) <= MAX_SPAN:
        raise InputError(f"a map has at most {MAX_SPAN} columns and {MAX_SPAN} rows")


def _hex_size(board: TiledMap) -> tuple[int, int, int]:
    """A hex's width and height, and the step between columns, in pixels as Tiled draws them."""
    width = board.tilewidth
    side = board.hexsidelength
    if board.release and board.release < _KEEPS_ODD_WIDTHS:
        width -= width % 2
    slope = math.trunc((width - side) / 2)  # the width of a slanting side
    return side + 2 * slope, board.tileheight - board.tileheight % 2, side + slope


def _role(placed: PlacedLayer, roles: Collection[str]) -> str | None:
    """The first of a layer's labels that is one of these."""
    return next((label for label in placed.labels if label in roles), None)


def _holds_heights(placed: PlacedLayer) -> bool:
    return _role(placed, (CONTOURS, _TERRAIN)) == CONTOURS


class _Tracer:
    def __init__(self, path: Path, chart: TerrainFile) -> None:
        board, self.tiles = read_document(path)
        _check_layout(board)
        self.board = board
        self.chart = chart
        self.origin = 0j  # the offset of the layer whose tiles number the hexes
        self._template = functools.cache(lambda name: read_template(path.parent / name))
        # Tiled counts columns from 0, so its odd ones are even here.
        self.lattice = Lattice(lower_parity=int(board.staggerindex == "even"))
        self.cells = dict[Cell, str]()
        self.steps = dict[Cell, int]()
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

    def _scaled(self, pixels: complex) -> complex:
        """A distance in pixels, as one on the lattice."""
        _, height, step = _hex_size(self.board)
        return complex(ACROSS * pixels.real / step, DOWN * pixels.imag / height)

    def _shown_at(self, cell: Cell, offset: complex) -> Cell:
        """The hex over which Tiled shows a tile of a layer with this offset."""
        if offset == self.origin:
            return cell
        point = self.lattice.center(cell) + self._scaled(offset - self.origin)
        column, row = shown = self.lattice.cell_at(point)
        cure = "give it the Offset of the lowest layer of terrain"
        if abs(self.lattice.center(shown) - point) > _OFF_CENTER:
            raise InputError(f"the layer's offset puts this tile between hexes; {cure}")
        if not (1 <= column <= self.board.width and 1 <= row <= self.board.height):
            raise InputError(f"the layer's offset puts this tile off the map; {cure}")
        return shown

    def paint(self, placed: PlacedLayer) -> None:
        """Read a layer of tiles, which cover those below. Terrain must come before heights."""
        columns = range(1, self.board.width + 1)
        rows = range(1, self.board.height + 1)
        numbers = placed.layer.tiles(len(columns) * len(rows))
        holds_heights = _holds_heights(placed)
        if not self.cells:
            self.origin = placed.offset
        for (row, column), number in zip(itertools.product(rows, columns), numbers, strict=True):
            if not number:
                continue
            try:
                cell = self._shown_at((column, row), placed.offset)
                if holds_heights:
                    self.steps[cell] = self._height(number)
                else:
                    self.cells[cell] = self._terrain(number)
            except InputError as error:
                where = f"layer {placed.layer.name}, hex {label_of((column, row))}"
                raise InputError(error.cause, where) from None

    def _points(self, offset: complex, shape: Shape) -> list[complex]:
        given = shape.polyline or [*(shape.polygon or []), *(shape.polygon or [])[:1]]
        if len(given) < 2:
            raise InputError("it is not a line; draw it with Insert Polygon")
        turn = cmath.rect(1, math.radians(shape.rotation))
        start = offset - self.origin + complex(shape.x, shape.y) - _hex_size(self.board)[0] / 2
        top = complex(ACROSS, DOWN / 2)  # on the lattice, the top of the map above hex 0101
        points = [top + self._scaled(start + turn * complex(at.x, at.y)) for at in given]
        self._length += sum(abs(b - a) + 1 for a, b in itertools.pairwise(points))
        if self._length > _LONGEST:
            raise InputError(f"the lines are over {_LONGEST:,} hexsides long in all")
        return points

    def _traced(self, key: str, points: list[complex]) -> list[str]:
        """A drawn line as a map file would list it, without what lies off the map."""
        if key in ("streams", "ridges"):
            pairs = self.lattice.hexsides(points)
        elif key == "ramps":
            pairs = list(map(list, itertools.pairwise(self.lattice.route(points))))
        else:
            runs = itertools.groupby(self.lattice.route(points), self.cells.__contains__)
            routes = [list(run) for is_on_map, run in runs if is_on_map]
            return [" ".join(map(label_of, route)) for route in routes if route[1:]]
        sides = ["-".join(map(label_of, pair)) for pair in pairs if self.cells.keys() >= {*pair}]
        return [" ".join(sides)] if sides else []

    def _draw_shape(self, placed: PlacedLayer, shape: Shape) -> None:
        if shape.template:
            shape = shape.based_on(self._template(shape.template))
        layer = placed.layer
        word = folded(shape.kind) or _role(placed, _WORDS) or folded(layer.kind or layer.name)
        if shape.text is not None or word == NOTES:
            return
        if word not in _WORDS:
            raise InputError(unknown("class or layer", word, [*LINES, NOTES]))
        if not (lines := self._traced(_WORDS[word], self._points(placed.offset, shape))):
            raise InputError("it is too short, off the map, or closed back on itself")
        self.lines[_WORDS[word]] += lines

    def draw(self, placed: PlacedLayer) -> None:
        """Read the lines of a layer of objects."""
        if _role(placed, (*_WORDS, NOTES)) == NOTES:
            return
        for shape in placed.layer.objects:
            try:
                self._draw_shape(placed, shape)
            except InputError as error:
                cause = f"its template {error}" if error.source else error.cause
                raise InputError(cause, f"layer {placed.layer.name}, object {shape.id}") from None


def read_tiled(path: Path, chart: TerrainFile) -> MapFile:
    """The map file that a Tiled file stands for."""
    tracer = _Tracer(path, chart)
    board = tracer.board
    layers = list(flattened(board.layers))
    if len(layers) > _MOST_LAYERS:
        raise InputError(f"a map has at most {_MOST_LAYERS} layers")
    for placed in sorted(layers, key=_holds_heights):
        if placed.layer.type == "tilelayer":
            tracer.paint(placed)
    if not tracer.cells:
        raise InputError("no hex has a tile of terrain")
    for placed in layers:
        tracer.draw(placed)
    tables = {
        "name": str(board.get("name") or path.stem),
        "description": str(board.get("description") or ""),
        "stand_in": str(board.get("stand_in")).lower() in ("true", "yes", "1"),
        "lower_columns": "odd" if tracer.lattice.lower_parity else "even",
        "grid": grid_text(tracer.cells, chart),
        "contours": contour_text({cell: tracer.steps.get(cell, 0) for cell in tracer.cells}),
    }
    return validate(MapFile, Normalizer(MapFile).tables(tables | tracer.lines))
