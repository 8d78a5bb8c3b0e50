"""Reads a Tiled file, as XML or JSON, into one shape.

The libraries for this unpack a layer whatever its size, and a map may come from a stranger.
"""

import base64
import binascii
import json
import re
import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal
from xml.etree import ElementTree

import pydantic

from simcore.messages.errors import InputError
from simcore.scenario.files.names import folded
from simcore.scenario.files.reading import read_bytes, read_text, validate

_PARTS = {"layer": "tilelayer", "objectgroup": "objectgroup", "group": "group"}
_XML = (".tmx", ".tsx", ".tx", ".xml")
_DEEPEST = 16  # groups within groups
_MOST_TILESETS = 64
_OUTLINES = {"polyline", "polygon", "text"}

Pixels = Annotated[float, pydantic.Field(ge=-1e6, le=1e6)]


class Property(pydantic.BaseModel):
    """A custom property in Tiled."""

    name: str
    value: Any = None


class Thing(pydantic.BaseModel):
    """Anything in Tiled with properties. Its `kind` has been called both "type" and "class"."""

    name: str = ""
    kind: str = pydantic.Field(default="", validation_alias=pydantic.AliasChoices("class", "type"))
    properties: list[Property] = []

    def get(self, name: str) -> Any:
        """The value of a property, or None."""
        return next((p.value for p in self.properties if folded(p.name) == folded(name)), None)


class Point(pydantic.BaseModel):
    x: Pixels = 0
    y: Pixels = 0


class Shape(Thing, Point):
    """An object on an object layer."""

    id: int = 0
    rotation: Pixels = 0
    polyline: list[Point] | None = None
    polygon: list[Point] | None = None
    text: Any = None
    template: str = ""

    def based_on(self, template: "Shape") -> "Shape":
        """This object, with the template's class, rotation and outline where it has none."""
        taken: dict[str, Any] = {"kind": self.kind or template.kind}
        if "rotation" not in self.model_fields_set:
            taken["rotation"] = template.rotation
        if not self.model_fields_set & _OUTLINES:
            taken |= {key: getattr(template, key) for key in _OUTLINES}
        return self.model_copy(update=taken)


class _Template(pydantic.BaseModel):
    objects: Annotated[list[Shape], pydantic.Field(min_length=1)]

    @pydantic.model_validator(mode="before")
    @classmethod
    def _as_list(cls, data: Any) -> Any:
        """Wrap JSON's one `object` in a list, which is how XML is read."""
        has_one = isinstance(data, dict) and "object" in data
        return {"objects": [data["object"]]} if has_one else data


class Layer(pydantic.BaseModel):
    """A layer of tiles, of objects or of a picture, or a group of layers."""

    name: str = ""
    type: Literal["tilelayer", "objectgroup", "imagelayer", "group"]
    kind: str = pydantic.Field(default="", validation_alias="class")
    offsetx: Pixels = 0
    offsety: Pixels = 0
    data: list[int] | str = []
    compression: str = ""
    objects: list[Shape] = []
    layers: list["Layer"] = []

    def tiles(self, count: int) -> list[int]:
        """The number of each tile, row by row, with 0 for none."""
        tiles = self._unpacked(self.data, count) if isinstance(self.data, str) else self.data
        if len(tiles) != count:
            raise InputError(f"it does not hold the map's {count:,} tiles", f"layer {self.name}")
        return [tile & 0x0FFFFFFF for tile in tiles]  # the top bits turn its picture

    def _unpacked(self, text: str, count: int) -> list[int]:
        if self.compression not in ("", "zlib", "gzip"):
            cause = "in Map Properties, set the Tile Layer Format to CSV"
            raise InputError(f"{self.compression} is not read; {cause}", f"layer {self.name}")
        try:
            data = base64.b64decode(text)
            if self.compression:
                data = zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(data, 4 * count + 4)
            return [tile for (tile,) in struct.iter_unpack("<I", data)]
        except (binascii.Error, ValueError, zlib.error, struct.error) as error:
            raise InputError(f"its tiles are damaged: {error}", f"layer {self.name}") from None


class Tile(Thing):
    id: int
    image: str = ""


class Tileset(pydantic.BaseModel):
    firstgid: int = 1
    source: str = ""
    tiles: list[Tile] = []


class TiledMap(Thing):
    """A whole Tiled map."""

    tiledversion: str = ""
    orientation: str
    staggeraxis: str = ""
    staggerindex: Literal["odd", "even"] = "odd"
    infinite: bool = False
    width: int
    height: int
    tilewidth: Annotated[int, pydantic.Field(ge=2, le=100_000)]
    tileheight: Annotated[int, pydantic.Field(ge=2, le=100_000)]
    hexsidelength: Annotated[int, pydantic.Field(ge=0, le=100_000)] = 0
    tilesets: Annotated[list[Tileset], pydantic.Field(max_length=_MOST_TILESETS)] = []
    layers: list[Layer] = []

    @property
    def release(self) -> tuple[int, ...]:
        """The numbers of the Tiled release that saved it. Empty if it does not say."""
        return tuple(map(int, re.findall(r"[0-9]{1,4}", self.tiledversion)))


@dataclass(frozen=True)
class PlacedLayer:
    """A layer, with what it takes from the groups that it is in."""

    layer: Layer
    offset: complex  # in pixels
    labels: tuple[str, ...]  # its class and its name, and then those of each group, outwards


def flattened(
    layers: list[Layer], offset: complex = 0, labels: tuple[str, ...] = ()
) -> Iterator[PlacedLayer]:
    """Every layer and group, from the bottom up."""
    for layer in layers:
        own = tuple(folded(label) for label in (layer.kind, layer.name) if label)
        placed = PlacedLayer(layer, offset + complex(layer.offsetx, layer.offsety), own + labels)
        yield placed
        yield from flattened(layer.layers, placed.offset, placed.labels)


def _data(element: ElementTree.Element) -> dict[str, Any]:
    text = element.text or ""
    encoding = element.get("encoding")
    if encoding == "base64":
        return {"data": text, "compression": element.get("compression", "")}
    plain = [tile.get("gid", "0") for tile in element.findall("tile")]
    return {"data": text.replace(",", " ").split() if encoding == "csv" else plain}


def _as_json(element: ElementTree.Element, depth: int = 0) -> dict[str, Any]:
    if depth > _DEEPEST:
        raise InputError(f"it is nested more than {_DEEPEST} deep")
    found: dict[str, Any] = dict(element.attrib)
    for child in element:
        if child.tag in _PARTS:
            layer = _as_json(child, depth + 1) | {"type": _PARTS[child.tag]}
            found.setdefault("layers", []).append(layer)
        elif child.tag in ("tileset", "tile", "object"):
            found.setdefault(f"{child.tag}s", []).append(_as_json(child, depth + 1))
        elif child.tag in ("polyline", "polygon"):
            pairs = (pair.split(",") for pair in child.get("points", "").split())
            found[child.tag] = [dict(zip("xy", pair, strict=False)) for pair in pairs]
        elif child.tag == "properties":
            found[child.tag] = [{"value": each.text} | each.attrib for each in child]
        elif child.tag == "data":
            found |= _data(child)
        elif child.tag in ("image", "text"):
            found[child.tag] = child.get("source", "")
    return found


def _read(path: Path) -> Any:
    try:
        if path.suffix.lower() not in _XML:
            return json.loads(read_text(path))
        data = read_bytes(path)  # XML states its own encoding
        return _as_json(ElementTree.fromstring(data, ElementTree.XMLParser(target=_NoDoctype())))
    except InputError:
        raise
    except (ValueError, LookupError, AttributeError, RecursionError, SyntaxError) as error:
        raise InputError(f"not a file that Tiled wrote: {error}", source=str(path)) from None


class _NoDoctype(ElementTree.TreeBuilder):
    """Refuses a document type, which could define entities that grow without bound."""

    def doctype(self, *_: object) -> None:
        raise InputError("it has a DOCTYPE; in Tiled's preferences, do not include a DTD")


def read_document(path: Path) -> tuple[TiledMap, dict[int, Tile]]:
    """The map, and its tiles by their numbers in it."""
    board = validate(TiledMap, _read(path))
    tiles = dict[int, Tile]()
    for tileset in board.tilesets:
        file = path.parent / tileset.source
        own = validate(Tileset, _read(file), str(file)) if tileset.source else tileset
        tiles |= {tileset.firstgid + tile.id: tile for tile in own.tiles}
    return board, tiles


def read_template(path: Path) -> Shape:
    """The object in a template's file."""
    return validate(_Template, _read(path), str(path)).objects[0]
