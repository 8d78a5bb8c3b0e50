"""Scenarios that are scored by the clock, as a designer meets them."""

import pytest

import experiments as ex
from simcore import InputError
from tests.cases import FOLDER

WATCH = FOLDER / "watch.toml"
SIT_TIGHT = {
    "sides.raider.setup": "ridge",
    "sides.warden.force": {"heavy-tank": 0, "howitzer": 1},
    "sides.warden.setup": "2001",
    "end": "full_turns >= 25",
    "victory.raider.when": "full_turns >= 25 and inside(raider, ridge) > 0",
}


def score(settings, **options):
    run = ex.run(WATCH, set=settings, games=200, **options)
    return run.score.loc["raider", "value"]


def test_more_tanks_hold_the_ground_more_often():
    scores = [score({"sides.raider.force.heavy-tank": count}) for count in (2, 4, 8, 18)]
    assert scores == sorted(scores)
    assert scores[0] < 0.5 < 0.9 < scores[-1]


def test_the_safety_nets_do_not_steer_a_side_that_wins_by_waiting():
    nets = [{}, {"rules.stall_turns": 4}, {"rules.stall_turns": 40}, {"rules.turn_limit": 8}]
    runs = [ex.run(WATCH, set=SIT_TIGHT | keys, games=50) for keys in nets]
    assert all(run.games.equals(runs[0].games) for run in runs)
    assert set(runs[0].games["level"]) == {"raider"}


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"rules.turn_limit": 5}, "no game stalls or is capped before the last turn, 14"),
        ({"end": "turns > 2000"}, "`end` cannot hold by turn 1,000"),
        ({"victory.raider.when": "units(warden) == 0 and turns <= 6"}, "asks for an early turn"),
        ({"victory.raider.when": "full_turns < 14"}, "asks for an early turn"),
    ],
)
def test_check_notes_what_a_last_turn_overrules(settings, words):
    _change, note = ex.check(WATCH, set=settings).notes
    assert words in note


@pytest.mark.parametrize("when", ["turns > 6", "full_turns <= 14", "turns >= 3"])
def test_a_level_that_the_last_turn_can_meet_gets_no_note(when):
    (note,) = ex.check(WATCH, set={"victory.raider.when": when}).notes
    assert note.startswith("Changed by")


def test_rescore_reads_the_clock_only_in_games_that_were_played_out():
    strong = {"sides.raider.force.heavy-tank": 18}
    held = {"victory.raider.when": "events(raider, turns_held) >= 5"}
    played_out = ex.run(WATCH, set=strong, games=20)
    assert set(ex.rescore(played_out, set=held).games["level"]) == {"raider"}
    stopped = ex.run(WATCH, set=strong | {"victory.raider.when": "units(warden) == 0"}, games=20)
    with pytest.raises(InputError, match="games stopped before `end` held"):
        ex.rescore(stopped, set=held)
