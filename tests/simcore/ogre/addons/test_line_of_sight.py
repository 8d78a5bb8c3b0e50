"""Line of sight, observation posts, heights, rooftops and smoke rounds."""

import itertools

import pytest

from simcore.core.log.scene import describe_scene, describe_scoring
from simcore.messages.errors import IllegalOrderError, InputError
from simcore.ogre.rules.new_game import new_game
from simcore.ogre.state.codes import Step, Verb, View
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from tests.cases import ADVANCED, engine
from tests.referee import views
from tests.referee.position import Position
from tests.simcore.ogre.addons.positions import firing

SIGHT = {"line_of_sight": True}
HEIGHTS = SIGHT | {"elevation": True}


def may_attack(table, shots, target):
    table.dice(1, 1, 1)
    try:
        table.attack(shots, target)
    except IllegalOrderError:
        return False
    return True


def on_hills(red, blue, grid, steps):
    """A corridor that runs north to south, so that a line passes through the middle of each hex."""
    contours = "\n".join(f"{row:02} {step}" for row, step in enumerate(steps, 1))
    return firing(red, blue, "\n".join(grid), board={"contours": contours}, rules=HEIGHTS)


def smoky(red, blue, rounds=1, **keys):
    sides = {"red": {"setup": "0101", "force": {"smoke-round": rounds}}}
    return firing(red, blue, sides=sides, rules=SIGHT, **keys)


@pytest.mark.parametrize("ground", "fTs^.m*iIS~r")
def test_forest_swamp_town_and_drifting_sand_block_sight(ground):
    table = firing("u:MSL@0101", "t:HVY@0103", f".\n{ground}\n.", rules=SIGHT)
    assert may_attack(table, "u", "t") == (ground not in "fTs^")


def test_the_two_end_hexes_hide_nothing_and_without_the_switch_nothing_does():
    assert may_attack(firing("u:MSL@0101", "t:HVY@0104", "f\n.\n.\nT", rules=SIGHT), "u", "t")
    assert may_attack(firing("u:MSL@0101", "t:HVY@0104", ".\nf\nf\n."), "u", "t")


@pytest.mark.parametrize(
    ("north", "south", "seen"), [("f", ".", True), (".", "f", True), ("f", "f", False)]
)
def test_along_a_hexside_both_flanks_must_block(north, south, seen):
    table = firing("u:MSL@0102", "t:HVY@0302", f".{north}.\n.{south}.", rules=SIGHT)
    assert may_attack(table, "u", "t") == seen


WALL = ".\n.\nf\n.\n.\n.\n.\n.\n.\n.\n.\n.\n.\n.\n."


def test_one_firer_that_sees_will_do_for_all():
    table = firing("gun:HWZ@0101 eye:LT@0106", "t:SHVY@0104", WALL, rules=SIGHT)
    with table.refuses(Fault.UNSEEN):
        table.attack("gun", "t")
    assert may_attack(table, "gun eye", "t")
    assert (table.events(Event.SPOTTED_ATTACKS), table.events(Event.DIRECTED_ATTACKS)) == (1, 0)


@pytest.mark.parametrize(
    ("red", "shots"),
    [("gun:HWZ@0101 o:MK-III@0106", "gun o.main"), ("o:MK-III@0101 eye:LT@0106", "o.main eye")],
)
def test_ogres_and_other_units_do_not_spot_for_each_other(red, shots):
    assert not may_attack(firing(red, "t:SHVY@0104", WALL, rules=SIGHT), shots, "t")


@pytest.mark.parametrize(
    ("code", "attacks", "hexes"), [("OPA", 4, 8), ("OPB", 3, 6), ("OPG", 2, 4)]
)
def test_a_post_directs_so_many_attacks_within_its_sighting_range(code, attacks, hexes):
    guns = " ".join(f"{name}:MSL@0101" for name in "abcde")
    near = firing(f"{guns} post:{code}@01{4 + hexes:02}", "t:SHVY@0104", WALL, rules=SIGHT)
    assert sum(may_attack(near, name, "t") for name in "abcde") == attacks
    assert near.events(Event.DIRECTED_ATTACKS) == attacks
    far = firing(f"{guns} post:{code}@01{5 + hexes:02}", "t:SHVY@0104", WALL, rules=SIGHT)
    assert not may_attack(far, "a", "t")


def test_a_post_must_see_and_be_in_good_order():
    table = firing("gun:HWZ@0101 blind:OPA@0102 post:OPB@0106", "t:SHVY@0104", WALL, rules=SIGHT)
    table.disable("post")
    assert not may_attack(table, "gun", "t")


@pytest.mark.parametrize(
    ("grid", "steps", "seen"),
    [
        (".....", "11111", True),
        (".....", "10101", True),  # both are as high as what is between
        (".....", "00100", False),
        (".....", "20100", True),  # the line just touches it
        (".....", "20010", False),
        ("..f..", "10000", True),  # half a step of trees, half way down from one step
        ("...f.", "10000", False),
        ("..f..", "10001", True),
    ],
)
def test_a_line_is_drawn_between_the_two_heights(grid, steps, seen):
    assert may_attack(on_hills("u:MSL@0101", "t:HVY@0105", grid, steps), "u", "t") == seen


@pytest.mark.parametrize(("hexes", "metres"), [(3, 10), (4, 30), (10, 30), (11, 50)])
def test_villages_towns_and_cities_stand_10_30_and_50_metres(hexes, metres):
    table = on_hills("u:MSL@0101", "t:HVY@0102", ".." + "T" * hexes, "0" * (2 + hexes))
    assert table.setup.board.terrain_height[table.hex("0103")] == metres


@pytest.mark.parametrize(
    ("code", "steps"), [("ADM", 1), ("RX", 2), ("LTUR", 2), ("SP", 3), ("LTWR", 4)]
)
def test_a_building_blocks_up_to_its_own_height(code, steps):
    for height, seen in ((steps - 1, False), (steps, True)):
        table = on_hills(f"u:MSL@0101 b:{code}@0102", "t:HVY@0103", "...", f"{height}0{height}")
        assert may_attack(table, "u", "t") == seen


def test_an_ogre_looks_from_its_mast_and_shows_its_body_before_its_treads():
    assert may_attack(on_hills("o:MK-III@0101", "t:HVY@0104", ".f..", "0000"), "o.main", "t")
    table = on_hills("u:MSL@0101 v:MSL@0101", "o:MK-III@0105", "...f.", "00000")
    assert not may_attack(table, "u", "o.treads")
    assert may_attack(table, "v", "o.secondary")


@pytest.mark.parametrize(("steps", "reaches"), [(2, False), (3, True)])
def test_three_steps_of_height_add_a_hex_of_range(steps, reaches):
    table = on_hills("u:HVY@0101", "t:HVY@0104", "....", f"{steps}000")
    assert may_attack(table, "u", "t") == reaches
    assert table.events(Event.HIGH_GROUND_ATTACKS) == reaches


def test_infantry_pays_a_point_each_way_for_a_roof_and_has_double_defence_there():
    table = on_hills("a:HWT@0104", "t:MSL@0108", "TTTTf....", "000000000")
    assert not may_attack(table, "a!", "t")
    table.begin(Step.MOVEMENT)
    table.do(Verb.CLIMB, "a")
    assert (table.events(Event.ROOF_CLIMBS), table.can_move("a", "0105")) == (1, False)
    table.begin(Step.FIRE)
    assert may_attack(table, "a!", "t")
    table.play_to(Step.FIRE, "blue")
    assert may_attack(table, "t", "a")
    assert "3:2 is 1-1" in table.told[0]
    table.play_to(Step.MOVEMENT, "red")
    assert table.can_move("a", "0105")
    assert not table.can_move("a", "0105", "0106")


def test_there_is_no_roof_outside_a_town():
    table = on_hills("a:INF@0101", "t:MSL@0103", "f..", "000")
    table.begin(Step.MOVEMENT)
    with table.refuses(Fault.NO_ROOF):
        table.do(Verb.CLIMB, "a")


def test_the_engine_and_the_referee_trace_every_line_alike():
    playing = engine(ADVANCED[0], "random")
    scene, frame = describe_scene(playing.case), playing.new_frame()
    position = Position(scene | describe_scoring(playing.case), [])
    label = playing.case.board.grid.label
    new_game(playing.setup, frame, 0, 0)
    watcher, target = position.units["HVY1"], position.units["LT1"]
    position.put(position.units["fort"], None)
    for start, end in itertools.permutations(range(0, len(playing.case.board.terrain), 2), 2):
        watcher.hex, target.hex = label(start), label(end)
        is_seen = playing.setup.board.views[start][end] & View.FROM_GROUND
        assert bool(is_seen) == views.sees(position, watcher, target, None), (start, end)


def test_a_vehicle_lays_smoke_beside_its_attack_and_it_hides_for_two_enemy_turns():
    table = smoky("u:MSL@1", "t:MSL@4")
    assert may_attack(table, "u", "t")
    table.do(Verb.FIRE_SMOKE, "u", path=[1])
    with table.refuses(Fault.NO_SMOKE):
        table.do(Verb.FIRE_SMOKE, "u", path=[1])
    for is_seen in (False, False, True):
        table.play_to(Step.FIRE, "blue")
        assert may_attack(table, "t", "u") == is_seen
    assert table.events(Event.SMOKE_ROUNDS) == 1


def test_only_a_howitzer_fires_smoke_and_that_is_its_attack():
    table = smoky("gun:HWZ@1 u:MSL@1", "t:MSL@4", rounds=3)
    for name, at, fault in (("u", 2, Fault.NO_SMOKE), ("gun", 10, Fault.OUT_OF_RANGE)):
        with table.refuses(fault):
            table.do(Verb.FIRE_SMOKE, name, path=[at])
    table.do(Verb.FIRE_SMOKE, "gun", path=[9])
    assert table.game.ground.smoke[table.hex(9)]
    assert not may_attack(table, "gun", "t")


@pytest.mark.parametrize(
    ("code", "most"),
    [("INF", 1), ("MAR", 1), ("LT", 2), ("SHVY", 3), ("MK-V", 5), ("HWZ", 10), ("LHWZ", 10)],
)
def test_the_smoke_rounds_that_each_unit_can_carry(code, most):
    assert smoky(f"u:{code}@1", "t:MSL@9", most).unit("u").smoke == most
    with pytest.raises(InputError, match=f"its units can carry {most}"):
        smoky(f"u:{code}@1", "t:MSL@9", most + 1)
