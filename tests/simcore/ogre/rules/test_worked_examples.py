"""Situations whose results were worked out on paper from the rules.

Those about Ogres and ramming are in test_worked_ogre_examples.py.
"""

from fractions import Fraction as F

import pytest

from simcore.ogre.state.codes import Step, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from tests.table import PASS, SCRIPTED, Table


def position(red, blue, grid=".....", **keys):
    return Table(red, blue, grid=grid, players=SCRIPTED, **keys)


def fire(table, shooters, watched, outcome=None):
    """The chances of one attack on the unit `t`."""
    table.begin(Step.FIRE)
    return table.chances(
        lambda: table.attack(shooters, "t"), outcome or (lambda: table.state(watched))
    )


@pytest.mark.parametrize(
    ("lower", "here", "there", "hexes"),
    [
        ("even", "0304", "0403", 1),
        ("odd", "0304", "0403", 2),
        ("even", "0413", "2304", 19),
        ("even", "0101", "2323", 33),
    ],
)
def test_examples_1_and_2_a_gun_reaches_exactly_its_range(lower, here, there, hexes):
    table = Table(
        f"long:long@{here} short:short@{here}",
        f"t:LGEV@{there}",
        grid=("." * 23 + "\n") * 23,
        board={"lower_columns": lower},
        units={
            "long": {"based_on": "howitzer", "range": hexes},
            "short": {"based_on": "howitzer", "range": hexes - 1},
        },
        players=SCRIPTED,
    )
    table.begin(Step.FIRE)
    with table.refuses(Fault.OUT_OF_RANGE):
        table.attack("short", "t")
    table.attack("long", "t")
    assert table.state("t") == "destroyed"


@pytest.mark.parametrize(
    ("shooter", "target", "ground", "expected"),
    [
        ("HVY", "MSL", ".", {"destroyed": F(1, 2), "disabled": F(1, 3), "ok": F(1, 6)}),
        ("MSL", "SHVY", ".", {"destroyed": F(1, 6), "disabled": F(1, 6), "ok": F(2, 3)}),
        ("GEV", "SHVY", ".", {"ok": 1}),
        ("HWZ", "LGEV", ".", {"destroyed": 1}),
        ("HWZ", "LGEV", "T", {"destroyed": F(2, 3), "disabled": F(1, 3)}),
        ("INF", "TK", ".", {"destroyed": 1}),
        ("INF", "TK", "T", {"destroyed": F(1, 3), "disabled": F(1, 3), "ok": F(1, 3)}),
    ],
)
def test_examples_3_4_5_and_34_one_unit_fires_at_another(shooter, target, ground, expected):
    assert fire(position(f"s:{shooter}@1", f"t:{target}@2", f".{ground}"), "s", "t") == expected


def test_example_6_two_tanks_pool_on_three_squads_in_town():
    table = position("hvy:HVY@1 msl:MSL@1", "t+u+v:INF@2", ".T")
    left = fire(table, "hvy msl", "t", lambda: table.left("t u v"))
    assert left == {0: F(1, 6), 2: F(1, 6), 3: F(2, 3)}


def test_example_7_two_gevs_do_better_in_turn_than_pooled():
    table = position("a:GEV@1 b:GEV@1", "t:LT@2")
    assert fire(table, "a b", "t") == {"destroyed": F(1, 2), "disabled": F(1, 3), "ok": F(1, 6)}

    def in_turn():
        table.attack("a", "t")
        if table.left("t"):
            table.attack("b", "t")

    chances = table.chances(in_turn, lambda: table.state("t"))
    assert chances == {"destroyed": F(2, 3), "disabled": F(2, 9), "ok": F(1, 9)}


@pytest.mark.parametrize(
    ("watched", "expected"),
    [
        ("t", {"destroyed": F(1, 2), "disabled": F(1, 3), "ok": F(1, 6)}),
        ("gev", {"disabled": F(1, 3), "ok": F(2, 3)}),
        ("squad", {"destroyed": F(2, 3), "ok": F(1, 3)}),
    ],
)
def test_example_16_an_ogre_missile_on_a_stack(watched, expected):
    table = position("o:MK-III@1", "t:HVY@3 gev:GEV@3 squad:INF@3")
    assert fire(table, "o.external", watched) == expected


def test_example_17_spillover_keeps_its_fraction():
    table = position("msl:MSL@1", "t:LT@3 hvy:HVY@3 big:SHVY@3")
    assert fire(table, "msl", "hvy") == {"disabled": F(1, 6), "ok": F(5, 6)}
    assert fire(table, "msl", "big") == {"ok": 1}


@pytest.mark.parametrize("hit_again", [False, True])
def test_example_18_a_tank_disabled_in_player_turn_five(hit_again):
    table = position("gev:GEV@1", "t:LT@2")
    while table.game.player_turn < 5:
        table.play_to(Step.FIRE)
    table.dice(3)
    table.attack("gev", "t")
    table.play_to(Step.MOVEMENT)
    assert table.game.player_turn == 6
    with table.refuses(Fault.CANNOT_MOVE):
        table.move("t", 3)
    table.play_to(Step.FIRE, "red")
    if hit_again:
        table.dice(3)
        table.attack("gev", "t")
        assert table.state("t") == "destroyed"
    else:
        assert (table.game.player_turn, table.state("t")) == (7, "disabled")
        table.play_to(Step.MOVEMENT)
        assert (table.game.player_turn, table.state("t")) == (8, "ok")


def test_example_19_a_gev_enters_forest():
    table = position("gev:GEV@1", "foe:INF@5", ".f...")
    table.move("gev", 2)
    assert table.chances(table.play, lambda: table.state("gev"))["disabled"] == F(1, 3)

    def two_recoveries():
        table.play_to(Step.MOVEMENT, "red")
        table.play_to(Step.MOVEMENT, "red")

    assert table.chances(two_recoveries, lambda: table.state("gev"))["disabled"] == F(1, 27)
    table.dice(6)
    table.play_to(Step.SECOND_MOVE)
    with table.refuses(Fault.CANNOT_MOVE):
        table.move("gev", 3)


def march(table):
    """How many hexes east the unit `u` gets in a whole turn."""
    column = 1
    for step in (Step.MOVEMENT, Step.SECOND_MOVE):
        table.begin(step)
        while table.can_move("u", column + 1):
            column += 1
            table.move("u", column)
    return column - 1


@pytest.mark.parametrize(("code", "hexes"), [("GEV", 9), ("GEV-PC", 7), ("HVY", 4), ("INF", 3)])
def test_example_20_a_whole_turn_on_a_road(code, hexes):
    road = " ".join(f"{column:02}01" for column in range(1, 13))
    assert march(position(f"u:{code}@1", "foe:INF@13", "." * 13, board={"roads": [road]})) == hexes


@pytest.mark.parametrize(("code", "hexes"), [("HVY", 3), ("LT", 1)])
def test_example_21_a_whole_turn_in_forest(code, hexes):
    assert march(position(f"u:{code}@1", "foe:INF@7", "f" * 7)) == hexes


def test_example_22_a_mobile_howitzer_can_enter_a_town_that_costs_more_than_it_has():
    assert march(position("u:MHWZ@1", "foe:INF@5", ".T...")) == 1


def test_example_23_three_tanks_and_six_squads_fill_a_hex():
    table = position("x:HVY@2 y:HVY@2 z:HVY@2 a+b+c:INF@2 d+e+f:INF@1 g:INF@1", "foe:INF@5")
    table.move("d", 2)
    with table.refuses(Fault.OVERSTACKED):
        table.move("g", 2)


@pytest.mark.parametrize(
    ("attacker", "defender", "ground", "disabled", "wins"),
    [
        ("HVY", "INF", ".", False, F(2, 3)),
        ("HVY", "INF", "T", False, F(4, 7)),
        ("GEV", "GEV", ".", False, F(1, 4)),
        ("LT", "HVY", ".", True, F(1, 7)),
    ],
)
def test_examples_27_28_29_and_30_an_overrun(attacker, defender, ground, disabled, wins):
    table = position(f"u:{attacker}@1", f"t:{defender}@2", f".{ground}")
    if disabled:
        table.disable("t")
    chances = table.chances(lambda: table.move("u", 2), lambda: table.state("t"), depth=2)
    # After a miss on each side, the fight starts afresh.
    assert chances["destroyed"] / (1 - chances.get(..., 0)) == wins


@pytest.mark.parametrize(("ground", "shots"), [(".", 8), ("T", 15)])
def test_example_35_a_heavy_tank_shells_a_strongpoint(ground, shots):
    table = position("hvy:HVY@1", "t:SP@2 foe:INF@5", f".{ground}...", rules={"stall_turns": 1})
    while table.left("t"):
        table.play_to(Step.FIRE, "red")
        table.attack("hvy", "t")
    assert table.game.turn == shots


def test_example_36_a_mark_ii_overruns_a_building_for_forty_a_round():
    table = position(
        "o:MK-II@1", "t:fort@2", units={"fort": {"based_on": "strongpoint", "sp": 100}}
    )
    volley = table.order(Verb.ATTACK, "o.main o.secondary*2", "t")
    table.script("red", volley, PASS, volley, PASS)
    table.move("o", 2)
    assert table.told[-2:] == [
        "o main battery, 2 secondaries (0201) at t: 40 SP, 60 left",
        "o main battery, 2 secondaries (0201) at t: 40 SP, 20 left",
    ]
    assert table.events(Event.BUILDING_ATTACKS) == 2


def test_example_32_one_die_for_a_carrier_and_its_riders():
    for die, (state, squads) in enumerate(
        [("ok", 3), ("disabled", 3), ("disabled", 2), ("destroyed", 2), *[("destroyed", 0)] * 2], 1
    ):
        table = position("hvy:HVY@1", "t:GEV-PC@2 a+b+c:INF@2")
        table.load("a b c", "t")
        table.begin(Step.FIRE)
        table.dice(die)
        table.attack("hvy", "t")
        assert (table.state("t"), table.left("a b c")) == (state, squads)


def test_example_33_two_marine_squads_in_water():
    table = position("hvy:HVY@1", "t+u:MAR@2", ".~")
    left = fire(table, "hvy", "t", lambda: table.left("t u"))
    assert left == {0: F(1, 3), 1: F(1, 3), 2: F(1, 3)}
