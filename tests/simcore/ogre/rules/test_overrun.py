"""Overruns of units and of buildings."""

import pytest

from simcore.ogre.state.codes import Step, Verb
from simcore.ogre.state.events import Event
from simcore.ogre.state.faults import Fault
from tests.table import PASS, SCRIPTED, Table


def position(red, blue, grid=".........", **keys):
    return Table(red, blue, grid=grid, players=SCRIPTED, **keys)


def odds(table):
    """The strengths of each attack in the log."""
    return [line.split(": ")[1].split()[0] for line in table.log if ", rolls " in line]


def test_the_defender_fires_first_and_a_d_destroys():
    table = position("u:LT@1", "t:LT@2")
    table.dice(1, 3)
    table.move("u", 2)
    assert table.log[1:] == [
        "u: 0101 > 0201",
        "overrun in 0201",
        "t (0201) at u in 0201: 2:2 is 1-1, rolls 1, no effect",
        "u (0201) at t in 0201: 2:2 is 1-1, rolls 3, D",
        "t is destroyed",
    ]
    assert [table.events(Event.OVERRUNS, side) for side in ("red", "blue")] == [1, 0]


def test_squads_double_on_both_sides_fall_singly_and_only_defenders_have_cover():
    table = position("a+b+c:INF@1", "x+y:INF@2", ".T")
    table.dice(6, 6, 6, 6)
    table.move("a", 2)
    assert odds(table) == ["4:1", "4:3", "2:1", "2:3"]
    assert (table.left("a b c"), table.left("x y")) == (1, 0)


def test_units_that_enter_together_fight_together_with_no_spillover():
    table = position("u:HVY@1 v:HVY@1 outside:HWZ@1", "t:INF@2 w:INF@2")
    table.dice(1, 1, 1, 1)
    table.move("u v", 2)
    assert odds(table) == ["4:3", "8:1", "2:3", "8:1"]
    assert table.events(Event.SPILLOVER_ATTACKS) == 0


def test_a_round_may_be_split_among_targets():
    table = position("u:HVY@1 v:HVY@1", "t:INF@2 w:INF@2")
    table.script("red", table.order(Verb.ATTACK, "u", "t"), table.order(Verb.ATTACK, "v", "w"))
    table.dice(1)
    table.move("u v", 2)
    assert odds(table) == ["4:3", "4:1", "4:1"]


def test_a_missile_is_not_doubled():
    table = position("u:HVY@1", "t:HWT@2")
    table.script("blue", table.order(Verb.ATTACK, "t!", "u"))
    table.dice(1)
    table.move("u", 2)
    assert (odds(table)[0], table.events(Event.MISSILES_FIRED, "blue")) == ("3:3", 1)


def test_a_disabled_unit_fires_at_half_strength_with_the_fraction_kept():
    table = position("u:HVY@1", "t:MSL@2")
    table.disable("t")
    table.move("u", 2)
    assert odds(table)[0] == "1.5:3"


@pytest.mark.parametrize(("code", "strength"), [("LT", "1:2"), ("HVY", "4:2")])
def test_an_attacker_rolls_for_the_terrain_before_the_fight_and_only_then(code, strength):
    table = position(f"u:{code}@1", "t:LT@2", ".s")
    table.dice(1, 1, 6)
    table.move("u", 2)
    table.play()
    assert (odds(table)[1], table.events(Event.HAZARD_ROLLS)) == (strength, 1)


def test_swimmers_cannot_fight_back():
    table = position("u:GEV@1", "t:INF@2", ".~")
    table.dice(6)
    table.move("u", 2)
    assert odds(table) == ["2:1"]


def test_the_winner_may_move_on_overrun_again_and_then_fire():
    table = position("u:HVY@1", "a:INF@2 b:INF@4 c:INF@6")
    table.dice(1, 6, 1, 6, 6)
    table.move("u", 2)
    table.move("u", 3, 4)
    assert not table.can_move("u", 5)
    table.play_to(Step.FIRE)
    table.attack("u", "c")
    assert table.left("a b c") == 0


def test_a_gev_that_has_fired_may_overrun_in_its_second_move():
    table = position("u:GEV@1", "t:LT@2")
    table.play_to(Step.FIRE)
    table.dice(1, 1, 6)
    table.attack("u", "t")
    table.play_to(Step.SECOND_MOVE)
    table.move("u", 2)
    assert table.state("t") == "destroyed"


def test_units_that_cannot_harm_each_other_share_the_hex():
    table = position("u:LGEV@1", "t:LGEV@2", units={"light-gev": {"defense": 3}})
    table.move("u", 2)
    assert (table.where("u"), table.where("t")) == ("0201", "0201")
    assert table.can_move("u", 3)


def test_a_side_that_can_do_harm_must_fire():
    table = position("u:LT@1", "t:LT@2")
    table.script("blue", PASS)
    with table.refuses(Fault.MUST_FIRE):
        table.move("u", 2)


@pytest.mark.parametrize(
    ("orders", "fault"),
    [
        ([(Verb.ATTACK, "outside", "u")], Fault.CANNOT_FIRE),
        ([(Verb.ATTACK, "t", "u")] * 2, Fault.CANNOT_FIRE),
        ([(Verb.ATTACK, "t", "far")], Fault.BAD_TARGET),
        ([(Verb.ATTACK, "t", "t")], Fault.BAD_TARGET),
        ([(Verb.ATTACK, "u", "t")], Fault.NOT_OWN_UNIT),
        ([(Verb.MOVE, "t", None, [3])], Fault.WRONG_STEP),
    ],
)
def test_nobody_fires_twice_fires_in_or_out_or_withdraws(orders, fault):
    table = position("u:LT@1 far:LT@1", "t:LT@2 outside:HWZ@3")
    table.script("blue", *(table.order(*order) for order in orders))
    table.dice(1)
    with table.refuses(fault):
        table.move("u", 2)


@pytest.mark.parametrize(
    ("code", "ground", "rules", "shot"),
    [
        ("HVY", ".", {}, 16),
        ("HVY", "T", {}, 16),
        ("INF", ".", {}, 4),
        ("INF", ".", {"infantry_overrun_damage": 8}, 8),
        ("HVY", ".", {"infantry_overrun_damage": 8}, 16),
    ],
)
def test_an_undefended_building_takes_two_rounds(code, ground, rules, shot):
    table = position(f"u:{code}@1", "depot:SP@2", f".{ground}", rules=rules)
    table.move("u", 2)
    assert (table.unit("depot").stock, table.events(Event.BUILDING_ATTACKS)) == (60 - 2 * shot, 2)


def test_a_missile_does_a_building_six_in_an_overrun_too():
    table = position("u:HWT@1", "depot:SP@2")
    table.script("red", table.order(Verb.ATTACK, "u!", "depot"))
    table.move("u", 2)
    assert table.unit("depot").stock == 60 - 6 - 4


@pytest.mark.parametrize(("die", "left"), [(1, 28), (6, 60)])
def test_the_guards_are_fought_before_the_building(die, left):
    table = position("u:HVY@1", "depot:SP@2 guard:INF@2")
    table.dice(die)
    table.move("u", 2)
    assert table.unit("depot").stock == left


def test_a_guarded_building_is_no_target_yet():
    table = position("u:HVY@1", "depot:SP@2 guard:INF@2")
    table.script("red", table.order(Verb.ATTACK, "u", "depot"))
    table.dice(1)
    with table.refuses(Fault.BAD_TARGET):
        table.move("u", 2)


def test_each_further_point_buys_two_more_rounds():
    table = position("a+b+c:INF@1", "depot:SP@2")
    with table.refuses(Fault.NOTHING_TO_OVERRUN):
        table.do(Verb.OVERRUN_AGAIN, "a")
    table.move("a", 2)
    with table.refuses(Fault.NOT_A_COUNTER):
        table.do(Verb.OVERRUN_AGAIN, "b")
    table.do(Verb.OVERRUN_AGAIN, "a")
    assert (table.unit("depot").stock, table.events(Event.OVERRUNS)) == (12, 2)
    with table.refuses(Fault.TOO_FAR):
        table.do(Verb.OVERRUN_AGAIN, "a")
    table.play_to(Step.MOVEMENT, "red")
    table.do(Verb.OVERRUN_AGAIN, "a")
    assert table.log[-2:] == [
        "a (0201) + b (0201) + c (0201) at depot: 12 SP, 0 left",
        "depot is destroyed",
    ]


def test_a_gev_that_a_town_has_stopped_cannot_overrun_again():
    table = position("u:GEV@1", "depot:SP@2", ".T")
    table.move("u", 2)
    with table.refuses(Fault.TOO_FAR):
        table.do(Verb.OVERRUN_AGAIN, "u")


def test_a_disabled_attacker_does_a_building_half_damage():
    table = position("u:LT@1", "depot:SP@2", ".s")
    table.dice(1)
    table.move("u", 2)
    assert (table.state("u"), table.unit("depot").stock) == ("disabled", 60 - 4 - 4)


def test_the_defenders_of_two_sides_both_fire_before_the_attacker():
    green = {"green": {"place": {"g": {"unit": "light-gev", "hex": "0301"}}}}
    table = position("u:LT@1", "b:LGEV@2", sides=green, units={"light-gev": {"defense": 3}})
    table.begin(Step.MOVEMENT, "green")
    table.move("g", 2)  # neither can harm the other
    table.begin(Step.MOVEMENT, "red")
    table.log.clear()
    table.dice(1, 6)
    table.move("u", 2)
    assert [line[:13] for line in table.log[3:5]] == ["b (0201) at u", "g (0201) at u"]
    assert (table.state("u"), table.left("b g")) == ("destroyed", 2)


def test_a_defending_side_that_is_beaten_has_no_more_rounds():
    green = {"place": {"g": {"unit": "truck", "hex": "0301"}}}
    table = Table("u:HVY@1", "b:TK@2", grid="....", sides={"green": green}, players=SCRIPTED)
    table.begin(Step.MOVEMENT, "green")
    table.move("g", 2)
    table.begin(Step.MOVEMENT, "red")
    table.happened.clear()
    table.move("u", 2)
    rounds = [event["firing"] for event in table.happened if event["event"] == "round"]
    assert table.left("b g") == 0
    assert rounds[:3] == ["blue", "green", "red"]
    assert len(rounds) == 5
