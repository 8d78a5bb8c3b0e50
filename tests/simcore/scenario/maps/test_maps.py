from collections import Counter

import pytest

from simcore import InputError
from simcore.loading.map_loader import load_map
from simcore.scenario.files.reading import DATA, bundled
from simcore.scenario.maps.grid_map import MapFile, build_map
from simcore.scenario.maps.terrain import terrain_chart
from tests.cases import FOLDER

BOARDS = {name: load_map(DATA / "maps" / f"{name}.toml") for name in bundled("maps")}
GREEN = ["g1", "g2", "g3", "s1", "s3"]
SKIRMISH = ["skirmish", "skirmish-open", "skirmish-close"]


def spread(start, step):
    found, edge = {start}, [start]
    while edge:
        edge = [at for here in edge for at in step(here) if at not in found]
        found.update(edge)
    return found


def area(board, label, keep):
    def step(here):
        return [at for at in board.grid.neighbours(here) if at is not None and keep(here, at)]

    return frozenset(spread(board.grid.find(label), step))


def by_road(board, label):
    return area(board, label, lambda here, at: frozenset((here, at)) in board.roads)


@pytest.mark.parametrize("name", GREEN)
def test_a_green_board_is_a_stand_in_of_the_printed_size(name):
    board = BOARDS[name]
    assert (len(board.terrain), board.file.lower_columns) == (518, "even")
    assert board.file.stand_in
    ends = {"0104", "2304", "0115", "2315", "0401", "1801", "0422", "1822"}
    assert set(map(board.grid.label, board.road_ends)) == ends


@pytest.mark.parametrize(
    ("name", "terrain", "hexes"),
    [
        ("g1", "water", "2013 2314 2309 2310"),
        ("g1", "town", "2315 0304 0403 0404 1408 1409 1508"),
        ("g1", "swamp", "2306"),
        ("g1", "clear", "1807"),
        ("g1", "forest", "1808"),
        ("g2", "water", "1605 1609"),
        ("g2", "forest", "1508"),
        ("s1", "town", "2005 1816"),
        ("s1", "water", "0109 0110 0209"),
        ("s1", "clear", "0811 0401 0402"),
        ("icepick", "town", "0304 0403 0404 1408 1409 1508"),
        ("icepick", "water", "2013 2114 2308 2309 2310 2315"),
        ("icepick", "swamp", "2306 0409"),
        ("icepick", "clear", "1616 1913 0708"),
    ],
)
def test_known_terrain(name, terrain, hexes):
    board = BOARDS[name]
    assert {board.terrain[board.grid.find(label)] for label in hexes.split()} == {terrain}


@pytest.mark.parametrize(
    ("name", "route"),
    [
        ("g1", "0104 0204 0304"),
        ("g1", "1913 2013 2114"),
        ("g1", "1607 1707"),
        ("icepick", "0104 0204 0304"),
        ("icepick", "1607 1707"),
        ("icepick", "1913 2013"),
        ("icepick", "0408 0409 0410"),
        ("g2", "1604 1605 1606 1607 1608 1609 1610"),
    ],
)
def test_known_stretches_of_road(name, route):
    hexes = list(map(BOARDS[name].grid.find, route.split()))
    assert {frozenset(hexes[k : k + 2]) for k in range(len(hexes) - 1)} <= BOARDS[name].roads


@pytest.mark.parametrize(
    ("name", "hexes"),
    [
        ("g1", "0104 2304 2315 1718 0418 1712"),
        ("s1", "0115 1822 2005 1816 0711 0911"),
        ("icepick", "0104 2304 2013 0409"),
        ("g3", "0401 0422"),
        ("s3", "0104 2304"),
    ],
)
def test_known_hexes_are_joined_by_road(name, hexes):
    board = BOARDS[name]
    assert set(map(board.grid.find, hexes.split())) <= by_road(board, hexes[:4])


@pytest.mark.parametrize(("name", "count"), [("g1", 8), ("s1", 5)])
def test_known_numbers_of_towns(name, count):
    board = BOARDS[name]
    towns = [board.grid.label(at) for at, kind in enumerate(board.terrain) if kind == "town"]
    assert len({area(board, t, lambda _, at: board.terrain[at] == "town") for t in towns}) == count


@pytest.mark.parametrize(
    ("name", "corner"), [("g1", "2323"), ("g2", "2301"), ("g3", "0101"), ("s3", "0123")]
)
def test_water_or_a_stream_cuts_off_a_corner(name, corner):
    board = BOARDS[name]

    def dry(here, at):
        wet = board.is_water(at) if name == "g1" else frozenset((here, at)) in board.streams
        return not wet

    assert 15 < len(area(board, corner, dry)) < 100


def test_icepick_has_the_shape_of_g1_with_one_ocean_a_pier_and_a_point():
    board = BOARDS["icepick"]
    grid = board.grid
    assert (grid, board.file.stand_in) == (BOARDS["g1"].grid, True)
    ocean = area(board, "2323", lambda _, at: board.is_water(at))
    assert ocean == {at for at in range(len(grid.cells)) if board.is_water(at)}
    assert {at for at, (c, r) in enumerate(grid.cells) if r > 18 or (c == 23 and r > 6)} <= ocean
    assert [side for side in board.roads if side & ocean] == [{*map(grid.find, ("1913", "2013"))}]
    assert len(ocean.intersection(grid.neighbours(grid.find("1616")))) == 5


def test_the_ogre_board_has_the_printed_size_and_stagger():
    board = BOARDS["ogre"]
    grid = board.grid
    assert not board.file.stand_in
    assert (len(grid.cells), board.file.lower_columns) == (322, "odd")
    assert set(grid.cells) == {(c, r) for c in range(1, 16) for r in range(1, 23 - c % 2)}
    for here, there in (("0215", "0314"), ("1117", "1218")):
        assert grid.find(there) in grid.neighbours(grid.find(here))


def test_the_ogre_board_has_only_craters_and_ridges():
    board = BOARDS["ogre"]
    assert Counter(board.terrain) == {"clear": 305, "crater": 17}
    craters = [board.grid.label(at) for at, kind in enumerate(board.terrain) if kind == "crater"]
    assert " ".join(craters) == (
        "0107 0209 0303 0312 0505 0608 0611 0711 0907 0913 1004 1303 1309 1403 1406 1413 1507"
    )
    assert not board.roads | board.rails | board.streams | board.ramps


def test_the_ogre_ridges_form_29_barriers():
    board = BOARDS["ogre"]

    def meeting(ridge):
        """Two hexsides share a corner when all their hexes touch one another."""
        distance = board.grid.distance
        return [r for r in board.ridges if all(distance[a, b] <= 1 for a in ridge for b in r)]

    assert len(board.ridges) == 60
    assert len({frozenset(spread(ridge, meeting)) for ridge in board.ridges}) == 29


@pytest.mark.parametrize(("name", "clear"), list(zip(SKIRMISH, (0.72, 0.9, 0.53), strict=True)))
def test_a_skirmish_board_has_its_size_and_share_of_clear_ground(name, clear):
    board = BOARDS[name]
    assert (board.file.stand_in, board.file.lower_columns) == (False, "even")
    assert set(board.grid.cells) == {(c, r) for c in range(1, 22) for r in range(1, 15 + c % 2)}
    assert round(board.mix()["clear"], 2) == clear
    assert set(map(board.grid.label, board.road_ends)) == {"0108", "2108", "1101", "1115"}


@pytest.mark.parametrize(
    "name", [*SKIRMISH, "skirmish-arctic", "skirmish-desert", "skirmish-hills"]
)
def test_a_skirmish_board_is_the_same_after_a_half_turn(name):
    board = BOARDS[name]
    grid = board.grid
    turn = [grid.index[22 - column, 15 + column % 2 - row] for column, row in grid.cells]
    assert [grid.label(at) for at, to in enumerate(turn) if at == to] == ["1108"]
    assert (grid.distance[turn][:, turn] == grid.distance).all()
    assert tuple(board.terrain[at] for at in turn) == board.terrain
    assert tuple(board.contours[at] for at in turn) == board.contours
    for sides in (board.roads, board.rails, board.streams, board.ridges, board.ramps):
        assert {frozenset(turn[at] for at in side) for side in sides} == sides
    for ends in (board.road_ends, board.rail_ends):
        assert {turn[at] for at in ends} == ends


@pytest.mark.parametrize("name", SKIRMISH)
@pytest.mark.parametrize("columns", [range(1, 5), range(18, 22)], ids=["west", "east"])
@pytest.mark.parametrize(
    ("mode", "room"), [("heavy-tracked", 35), ("light-tracked", 35), ("hover", 35), ("wheeled", 25)]
)
def test_a_set_up_area_has_room_and_a_safe_way_to_the_middle(name, columns, mode, room):
    board, chart = BOARDS[name], terrain_chart()

    def safe(here, at):
        side, kind = frozenset((here, at)), chart.terrain[board.terrain[at]]
        if side in board.roads:
            return True
        if side in board.streams and chart.modes[mode].stream == "no":
            return False
        barred = side in board.ridges or kind.water or mode not in kind.cost
        return not barred and mode not in (*kind.disables, *kind.sticks)

    home = {at for at in board.open_to(mode) if board.grid.cells[at][0] in columns}
    assert len(home) >= room
    assert {at for at in home if board.terrain[at] == "clear"} <= area(board, "1108", safe)


def test_a_map_prints_as_it_is_typed():
    board = load_map(FOLDER / "valley.toml")
    assert board.text() == board.file.grid.strip()


def test_the_stagger_decides_which_hexes_touch():
    def touching(lower):
        grid = build_map(MapFile(name="x", lower_columns=lower, grid="...\n...\n...")).grid
        return [grid.label(at) for at in grid.neighbours(grid.find("0202"))]

    assert touching("even") == ["0201", "0302", "0303", "0203", "0103", "0102"]
    assert touching("odd") == ["0201", "0301", "0302", "0203", "0102", "0101"]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (
            "02 . T T",
            "02 . t T",
            "grid: hex 0202: unknown terrain 't'; use . clear, b beach, T town",
        ),
        ("02 . T T", "02 . T", "grid: row 02 has 11 hexes"),
        ("03 . . .", "04 . . .", "grid: row 03 is numbered 04"),
        ("0204 0304", "0304", "roads: 0104 does not touch 0304; it touches 0103, 0204"),
        ("1104 1204", "1104 1304", "roads: hex 1304 is off the map"),
        ("1004 1104", "1004 1103", "roads: hex 1103 is a crater"),
        ("0303-0404", "0303", "streams: '0303' is not a hexside"),
        ("0907-0807", "0907-0908", "ramps: 0907-0908 does not join land to water"),
        ("ridges", "rigdes", "rigdes: unknown key 'rigdes'; did you mean 'ridges'"),
        ('"odd"', '"od"', "did you mean 'odd'"),
    ],
)
def test_a_wrong_map_is_explained(tmp_path, old, new, words):
    path, text = tmp_path / "mine.toml", (FOLDER / "valley.toml").read_text()
    assert old in text
    path.write_text(text.replace(old, new))
    with pytest.raises(InputError) as raised:
        load_map(path)
    assert str(raised.value).startswith(f"{path}, line ")
    assert words in str(raised.value)
