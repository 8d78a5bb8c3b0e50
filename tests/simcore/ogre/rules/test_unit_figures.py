"""The bundled units, against figures typed afresh from the unit tables."""

import pytest

from simcore.ogre.scenario.unit_types import bundled_units, part_of
from tests.table import SCRIPTED, Table

BY_CODE = {unit.code: unit for unit in bundled_units().values()}

# Attack, range, defence, the two moves, mode, size, VP and squads carried.
CONVENTIONAL = """
INF     1 1 1 2 0 infantry      1  2 0
MAR     1 1 1 2 0 marine        1  4 0
HWT     1 1 1 2 0 infantry      1  4 0
HWTM    1 1 1 2 0 marine        1  6 0
CE      1 1 1 2 0 infantry      1  4 0
ME      1 1 1 2 0 marine        1  6 0
HVY     4 2 3 3 0 heavy-tracked 3  6 1
MSL     3 4 2 2 0 light-tracked 2  6 0
LT      2 2 2 3 0 light-tracked 1  3 1
SHVY    6 3 5 3 0 ogre          5 12 2
GEV     2 2 2 4 3 hover         2  6 0
LGEV    1 2 1 4 3 hover         1  3 0
GEV-PC  1 2 2 3 2 hover         3  6 3
HWZ     6 8 1 0 0 light-tracked 4 12 0
MHWZ    6 6 2 1 0 heavy-tracked 4 12 0
LAD     2 8 1 0 0 light-tracked 1  6 0
LHWZ    4 6 1 0 0 light-tracked 2  6 0
TK      0 0 0 4 0 wheeled       1  1 2
HT      0 0 0 3 2 hover         1  2 2
LC      0 0 1 1 0 boat          4  0 3
LCA     0 0 2 2 0 boat          4  0 3
MCRL    0 0 2 1 0 heavy-tracked 4 18 0
CRL     0 0 2 1 0 heavy-tracked 4  6 0
CP      0 0 0 0 0 light-tracked 1  0 0
MCP     0 0 0 1 0 light-tracked 4  0 0
CPA     0 0 3 0 0 light-tracked 1  0 0
CPB     0 0 2 1 0 light-tracked 4  0 0
CPG     0 0 1 2 0 light-tracked 4  0 0
HWI     1 1 1 2 0 infantry      1  4 0
HMT     0 0 2 2 0 light-tracked 2  6 0
HMTG    1 2 2 2 0 light-tracked 2  9 0
MGEV    3 4 2 3 2 hover         3  9 0
OPA     0 0 3 0 0 light-tracked 1  6 0
OPB     0 0 2 1 0 light-tracked 4  5 0
OPG     0 0 1 2 0 light-tracked 4  4 0
AA      3 8 1 0 0 light-tracked 4 12 0
MAA     3 6 2 1 0 heavy-tracked 4 12 0
LAA     2 6 1 0 0 light-tracked 2  6 0
""".strip().splitlines()

# Attack, range, defence, MP at nap-of-earth and at low altitude, the least flight, seats and VP.
AIRCRAFT = """
LIFT    0 0 1 2 3 0  6  6
ASLT    1 1 2 2 3 0  3  6
GSHIP   3 3 2 2 3 0  0 12
GSHIPT  3 2 2 2 3 0  3 12
VTOL    3 4 2 3 4 0  0 15
SCOUT   0 0 1 2 3 0  0  6
JET     6 2 3 0 6 3  0 18
CARGO   0 0 1 0 5 3 12  9
HCARGO  0 0 1 0 5 3 24 15
""".strip().splitlines()

# Main, secondary, AP, missiles, racks, their stock, treads, move, size, VP: the treads it slows at.
OGRES = """
MK-I    1 0  4 0 0  0 18 3 5  25: 12 6 0
MK-II   1 2  6 0 0  0 30 3 6  50: 20 10 0
MK-III  1 4  8 2 0  0 45 3 7 100: 30 15 0
MK-IIIB 2 4  8 4 0  0 48 3 7 120: 32 16 0
MK-IV   1 2  8 0 3 15 56 4 8 150: 42 28 14 0
MK-V    2 6 12 6 0  0 60 3 8 150: 40 20 0
MK-VI   3 6 16 6 3 12 72 3 9 240: 48 24 0
FENCER  0 2  8 0 4 20 48 3 8 130: 32 16 0
FENCERB 2 0  8 0 4 20 48 3 8 140: 32 16 0
DOPPEL  2 8 12 0 6 20 60 3 9 240: 40 20 0
NINJA   1 2  8 2 1  4 40 4 7 150: 30 20 10 0
VULCAN  0 2  6 0 0  0 48 4 7 150: 36 24 12 0
MK-VII  4 6 12 0 4 24 75 3 9 270: 50 25 0
TITAN   4 4 12 4 4 24 75 3 9 264: 50 25 0
FATMAN  4 6 12 0 0  0 75 3 9 414: 50 25 0
LILBOY  2 4  8 0 0  0 60 3 8 240: 40 20 0
""".strip().splitlines()


def code_of(row):
    return row.split()[0]


def figures(code, keys):
    values = [getattr(BY_CODE[code], key) for key in keys.split()]
    return [value if isinstance(value, str) else f"{value:g}" for value in values]


@pytest.mark.parametrize("row", CONVENTIONAL, ids=code_of)
def test_a_conventional_unit(row):
    code, *expected = row.split()
    assert figures(code, "attack range defense move second_move mode size vp carry") == expected


@pytest.mark.parametrize("row", AIRCRAFT, ids=code_of)
def test_an_aircraft(row):
    code, *expected = row.split()
    assert figures(code, "attack range defense fly_nap fly_low fly_least seats vp") == expected


@pytest.mark.parametrize("row", OGRES, ids=code_of)
def test_an_ogres_record_sheet(row):
    code, *expected = row.split(":")[0].split()
    keys = "main secondary antipersonnel missiles racks rack_missiles treads move size vp"
    assert figures(code, keys) == expected


@pytest.mark.parametrize("row", OGRES, ids=code_of)
def test_an_ogre_slows_at_the_marks_on_its_tread_track(row):
    code, marks = code_of(row), [int(mark) for mark in row.split(":")[1].split()]
    table = Table(f"o:{code}@1", "foe:INF@7", grid=".......", players=SCRIPTED)
    for treads in range(BY_CODE[code].treads + 1):
        table.leave("o", treads=treads)
        assert table.unit("o").pace.points == sum(treads > mark for mark in marks)


def test_no_fighting_unit_is_left_out_of_these_tables():
    fighters = {code for code, unit in BY_CODE.items() if unit.fights}
    assert fighters == set(map(code_of, CONVENTIONAL + AIRCRAFT + OGRES))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("main", (4, 3, 4, 8)),
        ("secondary", (3, 2, 3, 4)),
        ("antipersonnel", (1, 1, 1, 1)),
        ("missiles", (6, 5, 3, 1)),
        ("racks", (6, 5, 4, 4)),
        ("arms", (0, 0, 2, 4)),
    ],
)
def test_an_ogres_part(name, expected):
    for code in map(code_of, OGRES):
        part = part_of(BY_CODE[code], name)
        assert (part.attack, part.range, part.defense, part.vp) == expected


@pytest.mark.parametrize(
    ("code", "keys", "expected"),
    [
        ("HWT", "missile_attack missile_range", "3 4"),
        ("HWTM", "missile_attack missile_range", "3 4"),
        ("HWI", "missile_attack missile_range", "3 4"),
        ("FATMAN", "cruise_missiles", "5"),
        ("LILBOY", "cruise_missiles", "3"),
        ("OPA", "directs spots", "4 8"),
        ("OPB", "directs spots", "3 6"),
        ("OPG", "directs spots", "2 4"),
        ("SHVY", "guns antipersonnel", "2 2"),
        ("VULCAN", "arms", "2"),
        ("SP", "sp", "60"),
        ("ADM", "sp", "20"),
        ("RX", "sp", "60"),
        ("LTUR", "attack range sp silent_at", "2 30 20 10"),
        ("LTWR", "attack range sp silent_at", "2 60 20 10"),
    ],
)
def test_other_figures(code, keys, expected):
    assert figures(code, keys) == expected.split()
