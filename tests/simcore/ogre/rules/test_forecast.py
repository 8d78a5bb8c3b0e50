"""Play goes on while its result can change: for a side left alone, and past the safety nets."""

import pytest

from simcore.constants.codes import Ending
from simcore.ogre.rules.turn import judge
from simcore.ogre.state.codes import Step
from simcore.ogre.state.events import Event
from tests.table import SCRIPTED, Table

HOLDS = {"goals": [{"hold": "hill"}]}
LEAVES = {"escape": "0101"}
ALONE, OPPOSED = "hut:ADM@30", "foe:INF@30"


def game(when, blue, red=HOLDS, unit="HVY@3", players=SCRIPTED, sides=None, **keys):
    """Red stands on the hill, and wins if `when` holds."""
    victory = [{"name": "red", "winner": "red", "when": when}, {"name": "blue", "winner": "blue"}]
    keys |= {"grid": "." * 30, "regions": {"hill": "0301"}, "victory": victory}
    return Table(f"u:{unit}", blue, sides={"red": red} | (sides or {}), players=players, **keys)


def outcome(table):
    table.play_to(Step.OVER)
    winner = table.case.scenario.victory[judge(table.setup, table.frame)].name
    return winner, Ending(table.game.ending), table.game.full_turns


CLOCKS = [
    "events(red, turns_held) >= 14",
    "full_turns >= 15 and inside(red, hill) > 0",
    "turns > 14",
]


@pytest.mark.parametrize("when", CLOCKS)
@pytest.mark.parametrize("blue", [ALONE, OPPOSED])
@pytest.mark.parametrize("last", [15, 80])
def test_a_game_with_a_last_turn_is_played_to_it(when, blue, last):
    table = game(when, blue, end=f"full_turns >= {last}")
    assert outcome(table) == ("red", Ending.FINISHED, last)


@pytest.mark.parametrize("when", CLOCKS)
@pytest.mark.parametrize(("blue", "ending"), [(ALONE, Ending.FINISHED), (OPPOSED, Ending.STALLED)])
@pytest.mark.parametrize("rules", [{}, {"stall_turns": 2, "turn_limit": 5}])
def test_with_no_last_turn_play_waits_for_the_clock_to_change_the_level(when, blue, ending, rules):
    winner, ended, turns = outcome(game(when, blue, rules=rules))
    assert (winner, ended) == ("red", ending)
    assert 14 <= turns <= 15


@pytest.mark.parametrize("end", ["turns == 41", "events(red, turns_held) >= 40"])
def test_a_last_turn_need_not_be_a_plain_limit(end):
    assert outcome(game("turns > 0", OPPOSED, end=end))[1:] == (Ending.FINISHED, 40)


@pytest.mark.parametrize("end", ["turns > 5000", "turns > 3 and units(blue) == 0"])
def test_an_end_that_the_clock_does_not_bring_leaves_the_safety_nets(end):
    assert outcome(game("turns > 0", OPPOSED, end=end))[1:] == (Ending.STALLED, 10)


def test_a_side_left_alone_stops_at_once_if_nothing_that_counts_can_change():
    table = game("units(blue) == 0", ALONE, end="full_turns >= 15")
    assert outcome(table) == ("red", Ending.FINISHED, 0)


def test_a_late_arrival_does_not_keep_a_side_left_alone_playing():
    late = {"enter": "0101", "arrives": 2, "force": {"infantry": 1}}
    red = HOLDS | {"detachments": {"late": late}}
    table = game("lost_vp(red) == 0", "foe:INF@4", red, end="full_turns >= 15")
    table.begin(Step.FIRE)
    table.dice(6)
    table.attack("u", "foe")
    assert outcome(table) == ("red", Ending.FINISHED, 0)


def test_with_no_last_turn_a_quick_win_stands():
    assert outcome(game("turns <= 3", ALONE)) == ("red", Ending.FINISHED, 0)


def test_a_side_left_alone_stops_rather_than_lose_a_level_to_the_clock():
    victory = [
        {"name": "razed", "winner": "red", "when": "destroyed(hut)"},
        {"name": "quick", "winner": "red", "when": "turns <= 3"},
        {"name": "slow", "winner": "blue"},
    ]
    table = Table("u:HVY@1", ALONE, grid="." * 30, players=SCRIPTED, victory=victory)
    assert (outcome(table)[0], table.game.turn) == ("quick", 3)


@pytest.mark.parametrize("goals", [[], [{"exit": "0101"}]])
def test_a_side_left_alone_leaves_if_that_counts_however_long_the_walk(goals):
    table = game("escaped(red) > 0", ALONE, LEAVES | {"goals": goals}, "MHWZ@20", "tactical")
    assert outcome(table) == ("red", Ending.FINISHED, 19)


def test_slow_units_that_follow_a_fast_one_out_are_not_stalling():
    red = LEAVES | {"goals": [{"exit": "0101"}]}
    table = game("escaped(red) == 2", OPPOSED, red, "GEV@2 v:MHWZ@20", ["tactical", SCRIPTED])
    assert outcome(table)[:2] == ("red", Ending.FINISHED)


def test_a_side_that_wins_by_staying_does_not_leave_when_its_target_falls():
    red = LEAVES | {"goals": [{"destroy": "hut"}]}
    when = "destroyed(hut) and on_map(red) > 0"
    table = game(when, "hut:ADM@5", red, players="tactical", end="full_turns >= 8")
    assert outcome(table)[0] == "red"


@pytest.mark.parametrize("timing", [{"arrives": 25}, {"when": "turns >= 25"}])
@pytest.mark.parametrize("blue", [ALONE, OPPOSED])
def test_play_waits_for_a_later_arrival(timing, blue):
    late = {"setup": "0401", "force": {"gev": 1}} | timing
    table = game("on_map(red) == 2", blue, {"detachments": {"late": late}}, players=SCRIPTED)
    table.answer("red", table.hex(4))
    assert outcome(table)[0] == "red"


def test_a_detachment_that_comes_after_the_turn_limit_has_time_to_act():
    late = {"setup": "0401", "force": {"gev": 1}, "when": "turns >= 9"}
    rules = {"turn_limit": 5, "stall_turns": 20}
    table = game("destroyed(foe)", OPPOSED, {"detachments": {"late": late}}, rules=rules)
    table.answer("red", table.hex(4))
    assert outcome(table) == ("blue", Ending.CAPPED, 14)


@pytest.mark.parametrize(
    ("when", "winner", "turns"),
    [("escaped(red) > 0 and turns <= 8", "red", 0), ("turns <= 8", "blue", 8)],
)
def test_a_side_left_alone_cannot_wait_out_what_its_enemy_did_in_time(when, winner, turns):
    table = game(when, OPPOSED, LEAVES, unit="HVY@1")
    table.move("u", leaves=True)
    assert outcome(table) == (winner, Ending.FINISHED, turns)


def test_a_laser_fights_on_when_its_side_has_nothing_else():
    table = game("units(red) > 0", "gun:LTWR@30", players=[SCRIPTED, "tactical"])
    assert (outcome(table)[0], table.state("u")) == ("blue", "destroyed")


def test_a_side_with_no_units_calls_no_missile():
    blue = {"blue": {"cruise_missiles": {"enter": "3001"}}}
    keys = {"sides": blue, "players": [SCRIPTED, "tactical"], "end": "full_turns >= 3"}
    calls = []
    for force in (ALONE, OPPOSED):
        table = game("turns > 0", force, **keys)
        outcome(table)
        calls.append(table.events(Event.CRUISE_MISSILES, "blue") > 0)
    assert calls == [False, True]


@pytest.mark.parametrize("end", ["turns > 2", "events(red, turns_held) >= 2"])
def test_no_order_is_given_once_the_end_holds(end):
    table = game("turns > 0", OPPOSED, end=end)
    for _ in range(2):
        table.play_to(Step.RECOVERY, "red")
    if table.game.step != Step.OVER:
        table.play()
    assert (table.game.step, table.game.turn) == (Step.OVER, 3)


def test_a_face_down_garrison_counts_as_inside_and_holds_its_ground():
    red = HOLDS | {"setup": "0301", "camouflage": True, "force": {"infantry": 1}}
    keys = {"end": "inside(red, hill) == 0", "players": ["tactical", SCRIPTED]}
    table = game("events(red, turns_held) >= 14", OPPOSED, red, "CP@1", **keys)
    assert outcome(table)[0] == "red"
