"""Maps traced in Tiled. `tests/data/tiled` holds one as Tiled 1.8 saves it, in both formats."""

import base64
import gzip
import json
import shutil
import struct
import zlib
from pathlib import Path

import pytest

import experiments as ex
from simcore import InputError
from tests.cases import FOLDER

TYPED = """
name = "Ford"
lower_columns = "even"
grid = '''
. f f ~ . .
. . . ~ T .
s . b ~ . O
s - . - . -
'''
contours = "1 . . . . 1 2\\n2 . . . . . 1\\n3 . . . . . .\\n4 . - . - . -"
roads = ["0102 0202 0302 0402 0502 0602"]
rails = ["0301 0302 0303 0304"]
streams = ["0104-0203 0103-0203 0103-0202"]
ridges = ["0501-0601"]
ramps = ["0401-0501"]
"""


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    shutil.copytree(FOLDER / "tiled", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    Path("typed.toml").write_text(TYPED)


def changed(change):
    board = json.loads(Path("ford.tmj").read_text())
    change(board)
    Path("mine.tmj").write_text(json.dumps(board))
    return ex.map("mine.tmj").to_dict()


def line(name, *points):
    """A change that adds a layer with one line."""
    shape = {"id": 77, "polyline": [{"x": x, "y": y} for x, y in points]}
    layer = {"type": "objectgroup", "name": name, "objects": [shape]}
    return lambda board: board["layers"].append(layer)


def ground(board):
    return next(layer for layer in board["layers"] if layer["name"] == "Ground")


@pytest.mark.parametrize("file", ["ford.tmx", "ford.tmj"])
def test_a_traced_map_is_the_typed_one(file):
    assert ex.map(file).to_dict() == ex.map("typed.toml").to_dict()


def test_a_scenario_plays_on_it():
    settings = {"sides.blue.setup": "columns 5-6"}
    runs = [
        ex.run(FOLDER / "draft.toml", games=20, set=settings | {"map": name})
        for name in ("ford.tmx", "typed")
    ]
    assert runs[0].games.equals(runs[1].games)


@pytest.mark.parametrize(
    ("name", "pack"), [("", bytes), ("zlib", zlib.compress), ("gzip", gzip.compress)]
)
def test_tiles_may_be_packed(name, pack):
    def change(board):
        data = struct.pack("<24I", *ground(board)["data"])
        ground(board).update(data=base64.b64encode(pack(data)).decode(), compression=name)

    assert changed(change) == ex.map("typed.toml").to_dict()


def test_a_long_stroke_takes_in_every_hex_or_hexside_on_its_way():
    before = ex.map("ford.tmj").to_dict()
    road = changed(line("Roads", (32, 28), (224, 140)))["roads"]
    assert {*road} - {*before["roads"]} == {"0101-0201", "0201-0302", "0402-0503"}
    ridge = changed(line("ridge", (112, 56), (208, 112)))["ridges"]
    assert {*ridge} - {*before["ridges"]} == {"0301-0302", "0302-0401", "0401-0402", "0402-0502"}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda b: b.update(staggeraxis="y"), "set Orientation to Hexagonal"),
        (lambda b: b.update(staggerindex="Even"), "staggerindex: unknown value 'Even'"),
        (lambda b: ground(b).update(type="tiles"), "type: unknown value 'tiles'"),
        (lambda b: b.update(infinite=True), "turn Infinite off"),
        (lambda b: b.update(width=10**6), "at most 99 columns"),
        (lambda b: b.update(width=7), "layer Ground: it does not hold the map's 28 tiles"),
        (lambda b: b.update(tilesets=[]), "layer Ground, hex 0101: its tile has no class"),
        (lambda b: b["tilesets"][0].update(source="gone.tsx"), "gone.tsx: cannot be read"),
        (lambda b: ground(b).update(data="AAAA", compression="zstd"), "Tile Layer Format to CSV"),
        (lambda b: ground(b).update(data="!?A"), "its tiles are damaged"),
        (
            line("Rods", (32, 28), (32, 84)),
            "object 77: unknown class or layer 'rods'; did you mean",
        ),
        (line("roads", (32, 28), (34, 30)), "object 77: it is too short"),
        (line("roads", (32, 84), (128, 84)), "from 0102 it could go either way; add a point"),
        (line("streams", (32, 28), (32, 84)), "a point in the middle of 0101"),
        (line("roads", *[(0, 0), (10**6, 10**6)] * 9), "over 100,000 hexsides long"),
    ],
)
def test_what_cannot_be_read_is_explained(change, words):
    with pytest.raises(InputError) as raised:
        changed(change)
    assert words in str(raised.value)


def test_a_small_file_cannot_swell():
    bomb = base64.b64encode(zlib.compress(bytes(10**8), 1)).decode()
    with pytest.raises(InputError, match="does not hold the map's 24 tiles"):
        changed(lambda board: ground(board).update(data=bomb, compression="zlib"))
    Path("mine.tmx").write_text('<!DOCTYPE map [<!ENTITY a "aaaa">]><map name="&a;"/>')
    with pytest.raises(InputError, match="DOCTYPE"):
        ex.map("mine.tmx")
