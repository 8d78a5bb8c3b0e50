"""`rescore`."""

import json
import shlex
from pathlib import Path

import pytest

import experiments as ex
from experiments.core.play.session import Session
from tests.cases import BRAWL, BUNDLED, MELEE

LEVELS = """format = 1
[[victory]]
name = "rout"
winner = "left"
when = "lost_vp(right) >= lost_vp(left) + 12"
[[victory]]
name = "held"
winner = "right"
"""


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("levels.toml").write_text(LEVELS)


@pytest.mark.parametrize("name", [MELEE, *BUNDLED])
def test_its_own_levels_judge_each_game_as_the_engine_did(name):
    run = ex.run(name, games=8 if name.startswith("rts") else 30)  # a war takes far longer
    assert ex.rescore(run, levels=name).games.equals(run.games)


def test_new_levels_need_no_play_and_come_with_a_warning(ogresim, monkeypatch):
    games = ex.run(BRAWL, games=400, out="played").games
    monkeypatch.delattr(Session, "open_executor")
    result = json.loads(ogresim("rescore", "played", "--levels", "levels.toml", "--json")[1])
    routs = (games["right.lost.heavy-tank"] >= games["left.lost.heavy-tank"] + 2).sum()
    assert [(own["name"], own["count"]) for own in result["levels"]] == [
        ("rout", routs),
        ("held", 400 - routs),
    ]
    assert 0 < routs < (games["level"] == "left").sum()
    assert "aimed at the old victory levels" in result["notes"][0]
    assert ex.load("played").games.equals(games)


def test_a_result_that_was_rescored_twice_says_how_to_make_it_again(ogresim):
    result = ex.run("forlorn-hope", games=40)
    for damage in (10, 50):
        result = ex.rescore(result, set={"victory.draw.when": f"damage(depot) >= {damage}"})
    for line in f"{result.reproduce} --out again".splitlines():
        assert ogresim(*shlex.split(line)[1:])[0] == 0
    assert ex.load("again").games.equals(result.games)
    assert "Rescored with no new play" in ex.report(result, games=1).facts[-1]


def test_a_rescored_game_replays_as_it_was_played():
    played = ex.run("forlorn-hope:assorted", games=20, out="played")
    easy = {"victory.draw.when": "turns >= 0", "victory.decisive attacker.when": "turns < 0"}
    ex.rescore("played", set=easy, out="once")
    twice = ex.rescore("once", unset=["victory.marginal defender"], out="twice")
    assert set(ex.load("twice").games["level"]) == {"marginal attacker", "draw"}
    assert len(twice.levels) == 4
    game = int((played.games["level"] == "decisive defender").idxmax())
    before, after = ex.replay("played", game=game), ex.replay("twice", game=game)
    assert (before.level, after.level) == ("decisive defender", "draw")
    assert before.log[:-1] == after.log[:-1]


def test_a_comparison_and_a_sweep_stay_what_they_were():
    armor = "sides.right.budget.armor"
    sweep = ex.sweep(BRAWL, vary={armor: [3, 4]}, games=200)
    pair = ex.compare(ex.Case(BRAWL, set={armor: 3}), BRAWL, games=200)
    ex.rescore(sweep, levels="levels.toml", out="sweep")
    ex.rescore(pair, levels="levels.toml", out="pair")
    fewer, more = ex.load("sweep").score["value"]
    assert more < sweep.score["value"][4]
    assert ex.load("pair").differences["value"].iloc[0] == pytest.approx(more - fewer)


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ("played", "--levels or --set"),
        ("played --set map=g1", "only the keys under `victory`"),
        ("played --set victory.left.when=lost_vp(lefft)>1", "did you mean 'left'"),
        ("played --set victory.left.winner=nobody", "nobody"),
        ("played --levels absent.toml", "absent.toml"),
        ("played --levels levels.toml --out played", "--overwrite"),
        ("absent --levels levels.toml", "manifest.json"),
        ("even --levels levels.toml", "balance steered by the old levels"),
    ],
)
def test_bad_input(ogresim, args, words):
    ex.run(BRAWL, games=5, out="played")
    if "even" in args:
        ex.balance(BRAWL, vary=["sides.left.budget.armor=1..8"], games=100, out="even")
    code, out, err = ogresim("rescore", *args.split())
    assert (code, out) == (2, "")
    assert words in err
