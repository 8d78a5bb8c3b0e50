"""Boards that a scenario makes from maps, and the regions on them."""

import pytest

from simcore.loading.boards import build_board
from simcore.loading.cases import resolve
from simcore.ogre.features import OgreScenario
from simcore.scenario.files.reading import DATA, validate
from tests.simcore.scenario.drafts import draft, games, labels, refusal


def terrain(loaded, hexes):
    return " ".join(loaded.board.terrain[loaded.board.grid.find(at)] for at in hexes.split())


def lines(loaded, key):
    return {labels(loaded, side).replace(" ", "-") for side in getattr(loaded.board, key)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("edge from 0107 to 0308", "0107 0108 0208 0308"),
        ("edge from 0201 to 0102", "0101 0102 0201"),
        ("road from 0304 to 0504", "0304 0404 0504"),
        ("north of road from 0104 to 1204 in column 1", "0101 0102 0103"),
        ("south of row 7 in columns 1-2", "0108 0208"),
        ("east of column 11 in rows 1-2", "1201 1202"),
        ("rail in water", "0601"),
        ("rail + road in town", "0904"),
        ("land at 1201 in row 8", "0808 0908 1008 1108 1208"),
        ("column 6 except land", "0601 0602 0603"),
    ],
)
def test_regions_that_follow_the_map(text, expected):
    loaded = draft(f"regions.spot = '{text}'")
    assert labels(loaded, loaded.regions["spot"]) == expected


def test_a_crop_keeps_the_hex_numbers_and_makes_new_edges():
    loaded = draft("board.crop = 'rows 3-5 in columns 2-12'")
    assert labels(loaded, loaded.sides[0].entries[0]) == "0203 0204 0205"
    assert labels(loaded, loaded.board.road_ends) == "0204 1204"
    assert not loaded.board.rails


def test_paint_keeps_the_roads_unless_it_is_water_or_a_crater():
    loaded = draft("board.paint = { town = '0204', water = '0404', crater = '1004' }")
    assert terrain(loaded, "0204 0404 1004") == "town water crater"
    gone = lines(draft(), "roads") - lines(loaded, "roads")
    assert gone == {"0304-0404", "0404-0504", "0904-1004", "1004-1104"}


def test_a_ramp_goes_with_the_water_that_it_ran_into():
    assert not draft("board.paint.clear = 'water'").board.ramps


def test_lines_are_added_after_others_are_erased():
    loaded = draft("board = { erase.ridges = 'anywhere', ridges = ['0101-0102'] }")
    assert lines(loaded, "ridges") == {"0101-0102"}


def test_a_damaged_hex_loses_its_road_and_its_bridge():
    loaded = draft("board.damaged = '0904 0301 0704 0705'")
    assert terrain(loaded, "0904 0301 0704 0705") == "damaged-town damaged-forest swamp water"
    assert not loaded.board.linked & set(map(loaded.board.grid.find, ["0904", "0301", "0704"]))


def test_an_edit_can_name_a_placed_unit():
    loaded = draft("""sides.blue.place.post = { unit = "command-post", hex = "1107" }
                      board.paint.forest = 'within 1 of post except post'""")
    assert terrain(loaded, "1107 1108") == "clear forest"


@pytest.mark.parametrize(
    ("region", "paint"), [("within 1 of town", "town"), ("forest", "clear"), ("water", "swamp")]
)
def test_a_region_keeps_its_hexes_through_the_edit_that_uses_it(region, paint):
    named = f"regions.spot = '{region}'\n"
    before, after = draft(named), draft(f"{named}board.paint.{paint} = 'spot'")
    assert after.regions == before.regions
    stored = validate(OgreScenario, after.scenario.model_dump(exclude_unset=True))
    assert resolve("again", stored, after.board).regions == before.regions


def test_a_region_may_be_cropped_away():
    loaded = draft("regions.far = 'rows 6-8'\nboard.crop = 'anywhere except far'")
    assert (len(loaded.board.terrain), loaded.regions) == (60, {})


def joined(maps):
    return build_board(draft().scenario.model_copy(update={"map": maps}), [DATA])[1]


@pytest.mark.parametrize(
    ("maps", "hexes", "last", "road"),
    [
        ([["s3", "g1"]], 1013, "4523", "2304 2404"),
        ([["g1"], ["s1"]], 1024, "2345", "0422 0423"),
        ([["g1", "s1"], ["s3", "g3"]], 2003, "4545", "2622 2623"),
    ],
)
def test_joined_boards_share_their_part_hexes_and_their_roads(maps, hexes, last, road):
    board = joined(maps)
    assert (len(board.terrain), board.grid.label(hexes - 1)) == (hexes, last)
    assert frozenset(map(board.grid.find, road.split())) in board.roads
    assert board.file.stand_in


def test_a_hex_of_the_second_board_is_22_columns_on():
    board = joined([["s3", "g1"]])
    assert board.terrain[board.grid.find("3608")] == "town"
    assert board.grid.find("2304") not in board.road_ends


def test_a_terrain_of_ones_own_changes_only_what_it_gives():
    loaded = draft("""terrain.wall = { based_on = "forest", cost.hover = 0, cover = 3 }
                      terrain.forest.infantry_cover = 4
                      board.paint.wall = "column 3"
                      board.erase = { roads = "column 3", rails = "column 3" }
                      regions.past = 'columns 3-8'""")
    wall = loaded.board.chart.terrain["wall"]
    assert (wall.symbol, wall.cover, wall.infantry_cover, wall.cost["ogre"]) == ("w", 3, 2, 1)
    assert loaded.board.chart.terrain["forest"].infantry_cover == 4
    assert not games(loaded)["red.inside.past"].any()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("map = []", "map: should be a map, or rows"),
        ("map = [['g1', 1]]", "map: should be a map, or rows"),
        ("map = ['g1', 'g9']", "map: no such file"),
        ("map = ['g1', 'ogre']", "map: Ogre has not the shape of G1"),
        ("map = [['g1', 's1'], ['g2']]", "map: each row of boards must be as long"),
        ("map = ['g1', 'g1', 'g1', 'g1', 'g1']", "map: a map has at most 99 columns"),
        ("map = [['g1', 'g1', 'g1'], ['s1', 's1', 's1']]", "map: a map has 1 to 2,304 hexes"),
        ("board.paint.twon = '0101'", "board.paint.twon: unknown terrain 'twon'; did you mean"),
        ("board.paint.town = '1301'", "board.paint.town: hex 1301 is off the map"),
        ("board.erase.road = '0104'", "board.erase.road: unknown value 'road'; did you mean"),
        ("board.erase.roads = '0108'", "board.erase.roads: the map has no roads there"),
        ("board.damaged = '0108'", "board.damaged: it holds no town, forest, road or railway"),
        ("board.roads = ['0101 0103']", "board.roads: 0101 does not touch 0103"),
        ("board.roads = ['0304 0305']", "board.roads: hex 0305 is a crater"),
        ("board.crop = 'columns 1-5'", "sides.blue.setup: 'columns 9-12': the map has columns 1-5"),
        ("board.crop = 'a'\nregions = { a = 'b', b = 'a' }", "board.crop: unknown region 'a'"),
        ("terrain.bog.cover = 2", "A new terrain needs `based_on`"),
        ("terrain.road.based_on = 'clear'", "terrain.road: the name 'road' is already taken"),
        ("terrain.town.symbol = 'f'", "terrain.town.symbol: 'f' already stands for forest"),
        ("terrain.town.symbol = '7'", "terrain.town.symbol: should be one character"),
        ("terrain.town.color = 'red'", "terrain.town.color: should be a color such as"),
        ("terrain.town.cost.hovver = 1", "terrain.town.cost: unknown mode 'hovver'"),
        ("terrain.forest.stops = ['wheeled']", "terrain.forest.stops: wheeled has no `cost`"),
        ("terrain.town.sticks = ['infantry']", "terrain.town.sticks: squads make no hazard roll"),
        ("terrain.clear.damaged = 'rubble'", "terrain.clear: give both `damaged` and `ruined`"),
        ("terrain.town.ruined = 'rubbel'", "terrain.town.ruined: unknown terrain 'rubbel'"),
        ("regions.x = 'north of 0505'", "regions.x: 'north of' needs a line of hexes"),
        ("regions.x = 'road from 0104 to 0101'", "regions.x: no road joins 0104 to 0101"),
        ("regions.x = 'edge from 0104 to 0505'", "regions.x: hex 0505 is not on an edge"),
        ("regions.x = 'land except (town + forest)'", "regions.x: a region has no brackets"),
        ("regions.town = '0101'", "regions.town: the name 'town' is already taken"),
        (f"regions.x = '{'north of within 1 of ' * 400}row 4'", "regions.x: a term is nested"),
    ],
    ids=lambda text: text[:40],
)
def test_a_wrong_board_is_explained(text, message):
    assert message in refusal(text)
