"""Why a replay says that its game ended as it did, and the moments that it picks out."""

import json

import pandas as pd
import pytest

import experiments as ex
from experiments.core.replays.moments import notable_events, turning_points
from experiments.core.replays.terms import FACTS, meanings_of, terms_of
from simcore.loading.cases import load_case
from tests.cases import ALARM, BRAWL, BREAKOUT, RIDGE


def test_the_levels_down_to_the_games_own_have_their_final_values():
    run = ex.run("forlorn-hope", games=4)
    for game, level in enumerate(run.games["level"]):
        replay = ex.replay(run, game=game)
        tests = json.loads(json.dumps(replay.to_dict()))["outcome"]["levels"]
        names = list(run.levels.index)
        assert [test["level"] for test in tests] == names[: names.index(level) + 1]
        assert [test["holds"] for test in tests] == [False] * (len(tests) - 1) + [True]
        depot = replay.units.loc["depot"]
        terms = {term: value for test in tests for term, value in test["terms"].items()}
        assert terms["destroyed(depot)"] is (depot["status"] == "destroyed")
        if "damage(depot)" in terms:
            assert f"damage(depot) was {60 - depot['stock']}." in str(replay)


@pytest.mark.parametrize(
    ("case", "settings", "words"),
    [
        (RIDGE, {}, "ends when full_turns >= 12: full_turns was 12."),
        (f"{RIDGE}:open-ended", {}, "only the strong had fighting units"),
        (f"{RIDGE}:fixed", {}, "nothing that was left could move"),
        (f"{BREAKOUT}:at-goal", {}, "the runner had destroyed depot"),
        ("forlorn-hope", {"rules.turn_limit": 2}, "`turn_limit` at 2"),
        (ALARM, {"end": "alarm >= 0"}, "alarm was 0"),
    ],
)
def test_it_says_why_play_stopped(case, settings, words):
    assert words in ex.replay(case, set=settings).outcome.stopped


def test_a_rescored_game_is_explained_by_its_new_levels():
    levels = [{"name": "many", "when": "units(left) > limit"}, {"name": "few"}]
    rescored = ex.rescore(ex.run(BRAWL, games=1), levels=levels, set={"values.limit": 900})
    replay = ex.replay(rescored)
    assert [test.level for test in replay.outcome.levels] == ["many", "few"]
    assert replay.outcome.levels[0].terms["limit"] == 900


def test_text_and_json_learn_no_chances(monkeypatch):
    monkeypatch.setattr("experiments.core.chances.learning.learn_chances", None)
    replay = ex.replay(BRAWL)
    assert replay.outcome.stopped == replay.to_dict()["outcome"]["stopped"]
    assert "Play stopped because" in str(replay)


def test_terms_are_found_through_names_hyphens_and_brackets():
    values = {"red-lead": "vp(red)-vp(blue) + bonus", "bonus": 2, "idle": "turns"}
    text = "not (max(red-lead, lost(red, heavy-tank)) > turns-alarm)"
    own = ["red-lead", "lost(red, heavy-tank)", "turns", "alarm"]
    assert terms_of(text, values, ["alarm"]) == [*own, "vp(red)", "vp(blue)", "bonus"]
    assert meanings_of(own[:2]) == {own[1]: "the number of heavy-tank units that the red lost"}


@pytest.mark.parametrize("case", [ALARM, "dirtside-assault"])
def test_every_fact_has_a_meaning(case):
    assert load_case(case).vocabulary.functions().keys() <= FACTS.keys()


def test_turning_points_are_the_large_swings_in_order():
    red = [0.5, 0.7, 0.68, 0.2, 0.25]
    chances = pd.DataFrame({"red": red, "blue": [1 - each for each in red]}, [1, 2, 4, 6, 7])
    log = [{"turn": turn, "side": "red", "step": "fire"} for turn in range(1, 8)]
    assert turning_points(chances, log) == [
        (2, "Turn 2, red: fire (red from 50% to 70%)"),
        (6, "Turn 6, red: fire (blue from 32% to 80%)"),
    ]


def test_notable_events_name_each_trigger_and_first_loss_once():
    replay = ex.replay(ALARM)
    moments = notable_events(replay.scene, replay.log)
    events = {text.split(": ")[1]: replay.log[at - 1] for at, text in moments}
    assert sum("Trigger waves" in text for _, text in moments) == 1
    assert events["Trigger waves"]["turn"] == 1
    assert replay.scene["units"][events["First loss of the garrison"]["unit"]]["side"] == "garrison"
