"""Trenches and revetments, and how a side sets up its works."""

import pytest

from simcore.messages.errors import IllegalOrderError
from simcore.ogre.state.codes import Step, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import REASONS, Fault
from tests.simcore.ogre.addons.positions import deployed, firing, happenings, lines, moving


def defence(table, shooter, target):
    table.dice(*[1] * 8)
    table.attack(shooter, target)
    return happenings(table, "attack")[-1]["defense"]


@pytest.mark.parametrize(("ground", "squads"), [(".", 4), ("b", 4), ("f", 6), ("r", 6)])
def test_a_trench_replaces_the_cover_of_squads_but_not_of_vehicles(ground, squads):
    table = firing("u:LGEV@1 v:LGEV@1", "a+b:INF@2 t:LT@2 w:TRENCH@2", f".{ground}")
    assert (defence(table, "u", "a"), defence(table, "v", "t")) == (squads, 2)
    assert table.events(Event.ATTACKS_ON_WORKS) == 2


def test_a_trench_shelters_only_its_number_of_squads():
    table = firing("u:LGEV@1 v:LGEV@1", "a+b:INF@2 c+d:INF@2 w:TRENCH@2")
    assert (defence(table, "u", "a"), defence(table, "v", "c")) == (4, 3)


def test_a_rider_is_not_in_the_trench_and_takes_no_place_in_it():
    table = moving("rider:INF@2 t:HVY@2 a+b+c:INF@2 w:TRENCH@2", "u:LGEV@1 v:LGEV@1")
    table.do(Verb.MOUNT, "rider", "t")
    table.begin(Step.FIRE, "blue")
    defence(table, "u", "t")
    assert happenings(table, "cargo")[0]["defense"] == 1
    assert defence(table, "v", "a") == 6


def test_in_an_overrun_works_help_only_the_defender():
    table = moving("u:LT@1", "a:INF@2 w:TRENCH@2")
    table.dice(1, 6)
    table.move("u", 2)
    assert [attack["defense"] for attack in happenings(table, "attack")] == [2, 2]


def test_works_serve_whoever_holds_the_hex():
    table = moving("a:INF@1", "u:LGEV@3 w:TRENCH@2")
    table.move("a", 2)
    table.begin(Step.FIRE, "blue")
    assert defence(table, "u", "a") == 2


def test_example_43_a_heavy_tank_in_a_town_revetment():
    table = firing("u:HWZ@1", "t:HVY@2 w:REV3@2", ".T")
    table.dice(4)
    table.attack("u", "t")
    assert lines(table) == ["u (0101) at t in 0201: 6:7 is 1-2, rolls 4, no effect"]
    assert table.events(Event.ATTACKS_ON_WORKS) == 1


@pytest.mark.parametrize(
    ("works", "codes", "defences"),
    [
        ("REV3", ["HWZ"], [1]),
        ("REV5", ["HWZ"], [2]),
        ("REV5", ["SHVY"], [6]),
        ("REV3", ["MSL", "LT", "LT"], [3, 3, 2]),
        ("REV5", ["HVY", "MSL", "LT"], [4, 3, 2]),
        ("REV3", ["SHVY", "HVY"], [5, 4]),
        ("REV3", ["MSL", "GEV", "LT"], [3, 2, 3]),
    ],
)
def test_a_revetment_shelters_what_fits_in_it(works, codes, defences):
    blue = " ".join(f"t{k}:{code}@2" for k, code in enumerate(codes))
    table = firing("u0:INF@1 u1:INF@1 u2:INF@1", f"{blue} w:{works}@2")
    assert [defence(table, f"u{k}", f"t{k}") for k in range(len(codes))] == defences


def test_a_revetment_adds_one_to_a_whole_group():
    table = firing("u:LGEV@1", "a+b+c:INF@2 w:REV3@2", ".f")
    assert defence(table, "u", "a") == 7


@pytest.mark.parametrize(("code", "main"), [("MK-I", 5), ("MK-II", 4)])
def test_a_large_revetment_holds_the_smallest_ogre(code, main):
    table = firing("u:HVY@1", f"t:{code}@2 w:REV5@2")
    assert defence(table, "u", "t.main") == main


def test_a_side_sets_up_the_works_that_it_bought():
    force = {"entrenchment": 1, "large-revetment": 1, "mine": 1}
    table = deployed("u:HVY@1", "far:INF@30", force, {"TRENCH1": 5, "REV5-1": 6, "MINE1": 7})
    assert sorted(lines(table)) == [
        "0501 has a trench for 3",
        "0601 has a revetment for size 5",
        "blue hides a mine in 0701",
    ]


@pytest.mark.parametrize(
    ("force", "hexes", "fault"),
    [
        ({"mine": 1}, {"MINE1": 1}, Fault.NOT_IN_ZONE),
        ({"mine": 1}, {"MINE1": 3}, Fault.FORBIDDEN_TERRAIN),
        ({"road-mine": 1}, {"RMINE1": 5}, Fault.FORBIDDEN_TERRAIN),
        ({"entrenchment": 1}, {"TRENCH1": 2}, Fault.FORBIDDEN_TERRAIN),
        ({"small-revetment": 2}, {"REV3-1": 5, "REV3-2": 5}, Fault.FORBIDDEN_TERRAIN),
        (
            {"small-revetment": 1, "entrenchment": 1},
            {"REV3-1": 5, "TRENCH1": 5},
            Fault.FORBIDDEN_TERRAIN,
        ),
    ],
)
def test_works_need_a_fit_hex_of_the_zone(force, hexes, fault):
    grid, board = ".T~".ljust(30, "."), {"roads": ["0801 0901"]}
    with pytest.raises(IllegalOrderError, match=REASONS[fault]):
        deployed("u:HVY@1", "far:INF@30", force, hexes, grid=grid, board=board)


def test_a_revetment_does_nothing_for_a_pack():
    table = moving("u:HVY@1", "p:PACK@2 works:REV3@2 far:INF@9")
    table.begin(Step.FIRE)
    table.dice(1)
    table.attack("u", "p")
    assert table.happened[-1]["defense"] == 2
