"""Offsets, odd tile sizes, templates and classes, in both of Tiled's formats."""

import json
from pathlib import Path
from xml.etree import ElementTree as xml

import pytest

from simcore import InputError
from simcore.loading.map_loader import load_map

COLUMNS, ROWS = 40, 3
TILES = [{"id": 0, "type": "clear"}, {"id": 1, "type": "forest"}, {"id": 2, "type": "2"}]
TAGS = {"tilelayer": "layer", "objectgroup": "objectgroup", "group": "group"}
DOWN_0101 = [{"x": 32, "y": 28}, {"x": 32, "y": 84}]  # from the centre of 0101 to that of 0102


def element(tag, table):
    """The XML that Tiled writes for a table of its JSON."""
    plain = {key: str(value) for key, value in table.items() if not isinstance(value, list | dict)}
    if tag in TAGS.values():
        del plain["type"]
    made = xml.Element(tag, plain)
    made.extend(element(TAGS[layer["type"]], layer) for layer in table.get("layers", []))
    for child in ("tileset", "tile", "object"):
        made.extend(element(child, each) for each in table.get(f"{child}s", []))
    if "object" in table:
        made.append(element("object", table["object"]))
    if "data" in table:
        xml.SubElement(made, "data", encoding="csv").text = ",".join(map(str, table["data"]))
    if "polyline" in table:
        points = " ".join(f"{point['x']},{point['y']}" for point in table["polyline"])
        xml.SubElement(made, "polyline", points=points)
    return made


def write(name, tag, table):
    is_xml = name.endswith("x")
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(
        xml.tostring(element(tag, table), "unicode") if is_xml else json.dumps(table)
    )


@pytest.fixture(params=["mine.tmx", "mine.tmj"])
def traced(request, tmp_path, monkeypatch):
    """Saves a map with these layers, and reads it."""
    monkeypatch.chdir(tmp_path)

    def read(*layers, **keys):
        board = {"orientation": "hexagonal", "staggeraxis": "x", "staggerindex": "odd"}
        board |= {"width": COLUMNS, "height": ROWS, "tilesets": [{"firstgid": 1, "tiles": TILES}]}
        board |= {"tilewidth": 64, "tileheight": 56, "hexsidelength": 32, "layers": list(layers)}
        write(request.param, "map", board | keys)
        return load_map(Path(request.param))

    return read


def ground(**keys):
    return {"type": "tilelayer", "name": "Ground", "data": [1] * COLUMNS * ROWS} | keys


def one_tile(number, **keys):
    """A layer with a tile in 0101 alone."""
    return ground(data=[number] + [0] * (COLUMNS * ROWS - 1)) | keys


def lines(name, shape=None, **keys):
    shape = {"id": 7} | (shape or {"polyline": DOWN_0101})
    return {"type": "objectgroup", "name": name, "objects": [shape]} | keys


def group(*layers, **keys):
    return {"type": "group", "name": "Group", "layers": list(layers)} | keys


def where(board, marks, mark):
    return [board.grid.label(at) for at, each in enumerate(marks) if each == mark]


def test_a_map_whose_layers_have_all_moved_alike_is_the_same_map(traced):
    layers = ground(), one_tile(2), lines("roads")
    moved = traced(group(group(*layers, offsetx=60), offsetx=41, offsety=70))
    assert moved.file == traced(*layers).file
    assert moved.file.roads == ["0101 0102"]


def test_lines_lie_on_the_terrain_where_it_is_shown(traced):
    assert traced(ground(offsety=-56), lines("roads")).file.roads == ["0102 0103"]
    assert traced(ground(), lines("roads", offsetx=96)).file.roads == ["0301 0302"]


@pytest.mark.parametrize(("x", "y", "label"), [(0, -8, "0101"), (48, 28, "0201"), (96, 56, "0302")])
def test_a_moved_tile_is_in_the_hex_that_it_covers(traced, x, y, label):
    heights = one_tile(3, name="contours", offsetx=x, offsety=y)
    board = traced(heights, ground(), one_tile(2, offsetx=x, offsety=y))
    assert where(board, board.terrain, "forest") == where(board, board.contours, 2) == [label]


@pytest.mark.parametrize(("y", "words"), [(28, "between hexes"), (-56, "off the map")])
def test_a_tile_that_covers_no_one_hex_is_refused(traced, y, words):
    with pytest.raises(InputError, match=f"layer Woods, hex 0101: .* puts this tile {words}"):
        traced(ground(), one_tile(2, name="Woods", offsety=y))


@pytest.mark.parametrize(
    ("width", "side", "saved_by", "step"),
    [
        (65, 33, {}, 49),
        (65, 33, {"tiledversion": "1.10.1"}, 49),
        (65, 33, {"tiledversion": "1.10.0"}, 48),
        (65, 33, {"tiledversion": "1.9.2"}, 48),
        (65, 32, {"tiledversion": "1.11.2"}, 48),
        (64, 33, {"tiledversion": "1.11.2"}, 48),
    ],
)
def test_odd_sizes_are_spaced_as_by_the_tiled_that_saved_them(traced, width, side, saved_by, step):
    road = {"x": 38 * step, "polyline": DOWN_0101}
    sizes = {"tilewidth": width, "tileheight": 57, "hexsidelength": side}
    assert traced(ground(), lines("roads", road), **sizes, **saved_by).file.roads == ["3901 3902"]


@pytest.mark.parametrize("template", ["parts/track.tx", "parts/track.tj"])
@pytest.mark.parametrize(
    ("own", "roads", "rails"),
    [
        ({}, [], ["0302 0301"]),
        ({"type": ""}, [], ["0302 0301"]),
        ({"type": "road"}, ["0302 0301"], []),
        ({"rotation": 0}, [], ["0302 0303"]),
        ({"polyline": [{"x": 0, "y": 0}, {"x": 48, "y": 28}]}, [], ["0302 0201"]),
    ],
)
def test_an_object_takes_from_its_template_what_it_lacks(traced, template, own, roads, rails):
    line = [{"x": 0, "y": 0}, {"x": 0, "y": 56}]
    write(template, "template", {"object": {"class": "rail", "rotation": 180, "polyline": line}})
    board = traced(ground(), lines("roads", {"template": template, "x": 128, "y": 84} | own))
    assert (board.file.roads, board.file.rails) == (roads, rails)


def test_a_missing_template_is_named_unless_it_is_a_note(traced):
    shape = {"template": "gone.tx", "polyline": DOWN_0101}
    with pytest.raises(InputError, match=r"object 7: its template gone\.tx: cannot be read"):
        traced(ground(), lines("roads", shape))
    assert not traced(ground(), lines("notes", shape)).file.roads


@pytest.mark.parametrize(
    ("layer", "key"),
    [
        (lines("Object Layer 1", **{"class": "Rails"}), "rails"),
        (lines("roads", **{"class": "rails"}), "rails"),
        (lines("roads", **{"class": "Ink"}), "roads"),
        (group(lines("North"), name="Railways"), "rails"),
        (group(lines("roads"), **{"class": "rails"}), "roads"),
        (group(lines("To do"), **{"class": "notes"}), None),
    ],
)
def test_a_layer_is_known_by_its_class_then_its_name_then_its_group(traced, layer, key):
    file = traced(ground(), layer).file
    assert [each for each in ("roads", "rails") if getattr(file, each)] == [key] * bool(key)


def test_a_tile_layers_class_can_make_it_the_contours(traced):
    board = traced(ground(), one_tile(3, name="Hills", **{"class": "contours"}))
    assert where(board, board.contours, 2) == ["0101"]
