"""Writes a map as a file to edit: typed, or for Tiled."""

import json
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree as xml

from matplotlib.figure import Figure
from matplotlib.patches import Polygon

from experiments.core.disk import exports
from simcore.scenario.files.reading import FORMAT
from simcore.scenario.files.toml_text import Grid, Paragraphs, file_text
from simcore.scenario.maps.grid_map import LINES, Map, contour_text
from simcore.scenario.maps.hexes import Cell, cell_of
from simcore.scenario.maps.tiled.tracing import ACROSS, CONTOURS, DOWN, Lattice

_WIDTH, _HEIGHT, _SIDE = 64, 56, 32  # a tile, in pixels
_HEIGHTS = 10
_LINE_COLORS = dict(
    zip(LINES, ("#7a5c3a", "#222222", "#2f7fc1", "#3d3027", "#c44e00"), strict=True)
)


def as_toml(board: Map) -> str:
    """A map file, with its grids laid out as one would type them."""
    file = board.file
    head = file.model_dump(include={"name", "description", "stand_in", "lower_columns"})
    contours = contour_text(dict(zip(board.grid.cells, board.contours, strict=True)))
    body: dict[str, Grid | Paragraphs] = {"grid": Grid(board.text()), "contours": Grid(contours)}
    body |= {key: Paragraphs(getattr(file, key)) for key in LINES}
    return file_text(
        ("", {"format": FORMAT} | {key: value for key, value in head.items() if value}),
        *(("", {key: value}) for key, value in body.items() if value),
    )


def tileset_image(board: Map) -> bytes:
    """A PNG with a hex of each terrain and then the ten heights. A scan shows through it."""
    kinds = list(board.chart.terrain.values())
    count = len(kinds) + _HEIGHTS
    image = Figure(figsize=(count * _WIDTH / _HEIGHT, 1), dpi=_HEIGHT)
    axes = image.add_axes((0, 0, 1, 1), xlim=(0, count), ylim=(0, 1))
    axes.set_axis_off()
    for k, kind in enumerate(kinds):
        corners = [(0, 0.5), (0.25, 0), (0.75, 0), (1, 0.5), (0.75, 1), (0.25, 1)]
        axes.add_patch(Polygon([(k + x, y) for x, y in corners], fc=kind.color, alpha=0.8, lw=0))
    marks = [kind.symbol for kind in kinds] + list(map(str, range(_HEIGHTS)))
    for k, mark in enumerate(marks):
        place = 0.5 if k < len(kinds) else 0.2
        axes.text(k + 0.5, place, mark, ha="center", va="center", size=18, parse_math=False)
    return exports.signed(image, Path("tiles.png"), "map", transparent=True)


def _add(parent: xml.Element, tag: str, **attributes: object) -> xml.Element:
    return xml.SubElement(parent, tag, {k.rstrip("_"): str(v) for k, v in attributes.items()})


def _lines(board: Map, key: str) -> Iterator[list[complex]]:
    """The polylines of one kind of feature, such as roads.

    Routes and ramps join the centres of hexes. Streams and ridges join corners, and hexsides that
    meet make one line.
    """
    lattice = Lattice(board.grid.lower_parity)
    texts = getattr(board.file, key)
    if key not in ("streams", "ridges"):
        for text in " ".join(texts).split() if key == "ramps" else texts:
            yield [lattice.center(cell_of(label)) for label in text.replace("-", " ").split()]
        return
    sides = (map(cell_of, word.split("-")) for word in " ".join(texts).split())
    ends = [sorted({*lattice.corners(a)} & {*lattice.corners(b)}, key=sorted) for a, b in sides]
    while ends:
        line = ends.pop(0)
        for _ in range(2):
            while met := next((pair for pair in ends if line[-1] in pair), None):
                ends = [pair for pair in ends if pair != met]
                line.append(met[1] if met[0] == line[-1] else met[0])
            line.reverse()
        yield list(map(lattice.spot, line))


def _pixels(point: complex) -> str:
    x = (point.real / ACROSS - 1) * (_WIDTH + _SIDE) / 2 + _WIDTH / 2
    return f"{round(x)},{round((point.imag / DOWN - 0.5) * _HEIGHT)}"


def _add_tiles(root: xml.Element, name: str, tiles: dict[Cell, int]) -> None:
    width = int(root.attrib["width"])
    height = int(root.attrib["height"])
    layer = _add(root, "layer", id=len(root), name=name, width=width, height=height)
    rows = (
        ",".join(str(tiles.get((column + 1, row + 1), 0)) for column in range(width))
        for row in range(height)
    )
    _add(layer, "data", encoding="csv").text = "\n" + ",\n".join(rows) + "\n"


def _add_tileset(root: xml.Element, names: list[str], image: str) -> None:
    size = {"tilewidth": _WIDTH, "tileheight": _HEIGHT}
    count = {"tilecount": len(names), "columns": len(names)}
    tileset = _add(root, "tileset", firstgid=1, name="ogresim", **size, **count)
    _add(tileset, "image", source=image, width=_WIDTH * len(names), height=_HEIGHT)
    for number, name in enumerate(names):
        _add(tileset, "tile", id=number, type=name)


def as_tmx(board: Map, image: str) -> bytes:
    """The map as a file for Tiled. `image` names the file that holds its `tileset_image`."""
    width, height = (max(axis) for axis in zip(*board.grid.cells, strict=True))
    layout = {"version": "1.8", "orientation": "hexagonal", "renderorder": "right-down"}
    layout |= {"staggeraxis": "x", "staggerindex": "even" if board.grid.lower_parity else "odd"}
    sizes = {"width": width, "height": height, "tilewidth": _WIDTH, "tileheight": _HEIGHT}
    root = _add(xml.Element(""), "map", **layout, **sizes, hexsidelength=_SIDE, infinite=0)
    properties = _add(root, "properties")
    _add(properties, "property", name="name", value=board.file.name)
    _add(
        properties, "property", name="stand_in", type="bool", value=json.dumps(board.file.stand_in)
    )
    names = [*board.chart.terrain, *map(str, range(_HEIGHTS))]
    _add_tileset(root, names, image)
    for name, marks in (("terrain", board.terrain), (CONTOURS, board.contours)):
        pairs = zip(board.grid.cells, marks, strict=True)
        _add_tiles(root, name, {cell: names.index(str(mark)) + 1 for cell, mark in pairs if mark})
    drawn = 0
    for key in LINES:
        layer = _add(root, "objectgroup", id=len(root), name=key, color=_LINE_COLORS[key])
        for line in _lines(board, key):
            drawn += 1
            shape = _add(layer, "object", id=drawn, x=0, y=0)
            _add(shape, "polyline", points=" ".join(map(_pixels, line)))
    root.attrib |= {"nextlayerid": str(len(root)), "nextobjectid": str(drawn + 1)}
    xml.indent(root, " ")
    return bytes(xml.tostring(root, encoding="UTF-8", xml_declaration=True))
