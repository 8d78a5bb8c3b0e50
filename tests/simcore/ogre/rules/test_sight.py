"""A laser's ordinary attack, and its line of fire."""

import functools
import itertools
import random
from fractions import Fraction as F

import pytest

from simcore.messages.errors import IllegalOrderError
from simcore.ogre.rules.sight import GROUND, is_line_clear
from simcore.ogre.state.codes import Step
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from tests.table import SCRIPTED, Table

SPAN = 8
LABELS = [f"{column:02}{row:02}" for column in range(1, SPAN + 1) for row in range(1, SPAN + 1)]
# Stretching the plane keeps lines straight, and puts every corner of a hex on whole numbers.
CORNERS = [(2, 0), (1, 1), (-1, 1), (-2, 0), (-1, -1), (1, -1)]


def position(red, blue, grid=".....", **keys):
    table = Table(red, blue, grid=grid, players=SCRIPTED, **keys)
    table.begin(Step.FIRE)
    return table


def can_hit(table, laser="u", target="t"):
    try:
        table.attack(laser, target)
    except IllegalOrderError:
        assert table.frame.fault == Fault.NO_SIGHT
        return False
    return True


@pytest.mark.parametrize("code", ["LTUR", "LTWR"])
def test_a_laser_attacks_once_hits_riders_and_causes_no_spillover(code):
    table = position(f"u:{code}@1", "t:LT@5 a:INF@5 b:INF@5")
    table.load("a", "t")
    table.dice(2)
    table.attack("u", "t")
    assert table.told == [
        "u (0101) at t in 0501: 2:2 is 1-1, rolls 2, no effect",
        "the same die on a in 0501: 2:1 is 2-1, rolls 2, D",
        "a is destroyed",
    ]
    assert (table.events(Event.LASER_ATTACKS), table.events(Event.SPILLOVER_ATTACKS)) == (1, 0)
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("u", "b")


def test_only_the_other_guns_spill_when_a_laser_pools():
    table = position("u:LTUR@1 v:HVY@3", "t:HVY@5 b:LT@5")
    table.dice(1, 1)
    table.attack("u v", "t")
    assert table.told[-1] == "spillover on b in 0501: 2:2 is 1-1, rolls 1, no effect"


@pytest.mark.parametrize(("code", "hexes"), [("LTUR", 30), ("LTWR", 60)])
def test_a_lasers_range(code, hexes):
    table = position(f"u:{code}@1", f"t:LT@{hexes + 1} far:LT@{hexes + 2}", "." * (hexes + 2))
    with table.refuses(Fault.OUT_OF_RANGE):
        table.attack("u", "far")
    table.attack("u", "t")


def test_a_laser_is_silent_at_ten_structure_points():
    table = position("u:LTUR@1", "t:LT@5")
    table.unit("u").stock = 10
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("u", "t")
    table.unit("u").stock = 11
    table.attack("u", "t")


def test_a_laser_that_fired_in_the_enemys_turn_misses_one_attack():
    table = position("u:LTUR@1 guard:INF@5", "a:INF@2 t:LT@3")
    table.play_to(Step.MOVEMENT, "blue")
    table.dice(6)
    table.move("a", 1)
    table.play_to(Step.FIRE, "red")
    with table.refuses(Fault.CANNOT_FIRE):
        table.attack("u", "t")
    table.play_to(Step.FIRE, "red")
    table.attack("u", "t")


@pytest.mark.parametrize("ground", ".b~TfsrDdO")
def test_terrain_on_the_way_blocks_a_turret_but_not_a_tower(ground):
    table = position("u:LTUR@1 v:LTWR@1", "t:SP@5", f"..{ground}..")
    assert (can_hit(table), can_hit(table, "v")) == (ground in ".b~", True)


@pytest.mark.parametrize("ground", ".TfsrDd")
def test_terrain_round_the_target_defeats_a_tower_but_not_a_turret(ground):
    table = position("u:LTUR@1 v:LTWR@1", "t:SP@5", f"{ground}...{ground}")
    assert (can_hit(table), can_hit(table, "v")) == (True, ground == ".")


@pytest.mark.parametrize("ridge", ["0101-0102", "0102-0103", "0103-0104"])
def test_a_ridge_blocks_a_turret_even_at_either_end(ridge):
    table = position("u:LTUR@0101 v:LTWR@0101", "t:SP@0104", "..\n" * 4, board={"ridges": [ridge]})
    assert (can_hit(table), can_hit(table, "v")) == (False, True)


@pytest.mark.parametrize("flanks", ["f.", ".f", "ff"])
def test_a_line_along_a_hexside_is_blocked_only_by_both_flanks(flanks):
    table = position("u:LTUR@0102", "t:SP@0302", ".{}.\n.{}.".format(*flanks))
    assert can_hit(table) == (flanks != "ff")


def centre(label, lower):
    column, row = divmod(int(label), 100)
    return 3 * column, 2 * row + (column % 2 == (lower == "odd"))


def corners(label, lower):
    x, y = centre(label, lower)
    return [(x + dx, y + dy) for dx, dy in CORNERS]


def turn(a, b, point):
    """Positive on one side of the line from a to b, negative on the other, and 0 on it."""
    return (b[0] - a[0]) * (point[1] - a[1]) - (b[1] - a[1]) * (point[0] - a[0])


@functools.cache
def stretch_in(label, start, end, lower):
    """The part of a line that lies in a hex, and whether it runs along a side; or None."""
    ring, enters, leaves, skirts = corners(label, lower), F(0), F(1), False
    for a, b in itertools.pairwise([*ring, ring[0]]):
        first, last = turn(a, b, centre(start, lower)), turn(a, b, centre(end, lower))
        skirts |= first == last == 0
        if first < 0 and last < 0:
            return None
        if first < 0:
            enters = max(enters, F(first, first - last))
        elif last < 0:
            leaves = min(leaves, F(first, first - last))
    return (enters, leaves, skirts) if enters < leaves else None


def is_blocked(start, end, woods, lower):
    met = [stretch_in(label, start, end, lower) for label in woods - {start, end}]
    return any(not stretch[2] or met.count(stretch) == 2 for stretch in met if stretch)


def wrong_lines(lower, woods, ridges, expected):
    rows = [LABELS[row::SPAN] for row in range(SPAN)]
    grid = "\n".join("".join(".f"[label in woods] for label in row) for row in rows)
    table = position("u:INF@1", "t:INF@2", grid, board={"lower_columns": lower, "ridges": ridges})
    return [
        (a, b)
        for start, end in itertools.combinations(LABELS, 2)
        for a, b in [(start, end), (end, start)]
        if is_line_clear(table.setup, table.game, table.hex(a), table.hex(b), GROUND)
        == expected(start, end)
    ]


@pytest.mark.parametrize("lower", ["even", "odd"])
@pytest.mark.parametrize("count", [4, 10, 20])
def test_a_line_is_blocked_by_every_hex_that_a_ruler_would_cross(lower, count):
    woods = set(random.Random(count).sample(LABELS, count))
    assert wrong_lines(lower, woods, [], lambda a, b: is_blocked(a, b, woods, lower)) == []


@pytest.mark.parametrize("lower", ["even", "odd"])
@pytest.mark.parametrize("ridge", ["0404-0405", "0404-0504", "0404-0304"])
def test_a_line_is_blocked_by_every_ridge_that_a_ruler_would_cross(lower, ridge):
    here, there = (set(corners(label, lower)) for label in ridge.split("-"))
    p, q = here & there

    def crosses(start, end):
        a, b = centre(start, lower), centre(end, lower)
        return turn(a, b, p) * turn(a, b, q) < 0 and turn(p, q, a) * turn(p, q, b) < 0

    assert wrong_lines(lower, set(), [ridge], crosses) == []


def test_a_silenced_laser_no_longer_blocks_the_way():
    table = Table("u:HVY@1 v:HWZ@1", "laser:LTUR@2", grid="....", players=SCRIPTED)
    assert not table.can_move("u", 2, 3)
    table.begin(Step.FIRE)
    table.attack("v", "laser")
    table.begin(Step.MOVEMENT)
    assert table.can_move("u", 2, 3)
