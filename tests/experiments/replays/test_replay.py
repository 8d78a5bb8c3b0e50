"""Picking a game, replaying a saved run, and what is printed and written."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest

import experiments as ex
from experiments.core.replays.choosing import Choice, pick
from simcore.ogre.state.log import FIELDS
from tests.cases import ARSENAL, FOLDER

CASE = "forlorn-hope"
OWN = {"seed": 3, "set": {"units.missile-tank.move": 3}, "policy": {"defender": "rush"}}


@pytest.fixture(scope="module")
def run():
    return ex.run(CASE, games=60, seed=1)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    ex.run(CASE, games=12, out=folder, **OWN)
    return folder


def test_the_longest_game_and_the_first_with_a_level(run):
    games, options = run.games, {"seed": 1, "games": 60}
    longest = ex.replay(CASE, longest=True, **options)
    assert (longest.game, longest.turns) == (games["turns"].idxmax(), games["turns"].max())
    level = games["level"].iloc[-1]
    first = ex.replay(CASE, level=level.replace(" ", "-"), **options)
    assert (first.game, first.level) == (list(games["level"]).index(level), level)
    assert f"Game {first.game} is the first" in str(first)
    assert first.log == ex.replay(CASE, seed=1, game=first.game).log


def test_the_typical_game_is_a_middling_one_of_the_commonest_level(run):
    games = pd.DataFrame(
        {
            "game": range(6),
            "level": pd.Categorical(["a", "b", "b", "b", "b", "b"]),
            "turns": [6, 2, 6, 6, 6, 30],
            "red.lost.gev": [4, 4, 9, 4, 4, 1],
        }
    )
    assert pick(Choice(typical=True), games, ["red", "blue"])[0] == 3
    typical = ex.replay(CASE, seed=1, games=60, typical=True)
    assert typical.level == run.levels["count"].idxmax()
    assert ex.replay(run, typical=True).game == typical.game
    assert ex.replay(CASE, games=1, typical=True).game == 0


def test_the_text_starts_with_the_players_and_a_key():
    head = str(ex.replay(CASE, policy={"defender": "rush"})).split("\nSet-up\n")[0]
    assert head.startswith("forlorn-hope: game 0 of seed 0\n")
    assert "defender, played by rush" in head
    assert "stand-in" in head
    assert re.search(r"MSL1 to MSL6 +missile-tank +3/4 D2 M2", head)
    assert re.search(r"depot +strongpoint +60 SP; starts in 0811", head)


def test_the_json_document(ogresim):
    document = json.loads(ogresim("replay", ARSENAL, "--game", 2, "--json")[1])
    assert (document["format"], document["seed"], document["game"]) == (1, 0, 2)
    assert {"scenario", "policies", "level", "ending", "turns", "map", "units"} <= document.keys()
    told = {line.strip() for line in document["lines"]}
    silent = ("round", "overrun_over")
    assert all(e["text"].strip() in told for e in document["log"] if e["event"] not in silent)


def test_the_manual_has_every_event_and_key():
    manual = (Path(__file__).parents[3] / "docs/reference/log.md").read_text(encoding="utf-8")
    rows = {}
    for line in manual.splitlines():
        if line.startswith("| `"):
            rows |= dict.fromkeys(re.findall(r"`(\w+)`", line.split("|")[1]), line)
    for note, keys in FIELDS.items():
        assert all(f"`{key}`" in rows[note] for key in keys), note


def test_tables_and_a_chart():
    replay = ex.replay(CASE)
    lost = replay.units.index[replay.units["status"] == "destroyed"]
    assert set(lost) == set(replay.events.query("event == 'destroyed'")["unit"])
    assert replay.plot().axes


def test_a_saved_run_brings_its_seed_settings_and_players(saved):
    replay = ex.replay(saved, game=7)
    assert replay.to_dict() == ex.replay(CASE, game=7, **OWN).to_dict()
    assert ex.replay(saved, longest=True).turns == ex.load(saved).games["turns"].max()


def test_a_saved_run_needs_none_of_its_files(tmp_path):
    for name in ("arsenal.toml", "valley.toml"):
        shutil.copy(FOLDER / name, tmp_path)
    cases = [f"{tmp_path / 'arsenal.toml'}{variant}" for variant in ("", ":ram")]
    ex.compare(*cases, games=3, out=tmp_path / "out")
    expected = ex.replay(cases[1], game=2).log
    for path in tmp_path.glob("*.toml"):
        path.unlink()
    assert ex.replay(tmp_path / "out", label=cases[1], game=2).log == expected
    with pytest.raises(ex.InputError, match="pick one with --label"):
        ex.replay(tmp_path / "out")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (
            lambda case: case["scenario"]["units"]["missile-tank"].update(attack=9),
            "no longer comes out",
        ),
        (lambda case: case["scenario"].pop("sides"), "cannot be set up again"),
    ],
)
def test_a_saved_game_that_has_changed_is_refused(saved, tmp_path, change, words):
    folder = shutil.copytree(saved, tmp_path / "copy")
    manifest = json.loads((folder / "manifest.json").read_text())
    change(manifest["cases"][0])
    (folder / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(ex.InputError, match=words):
        ex.replay(folder)


def test_out_takes_a_file_or_a_folder_and_replaces_only_a_replay(ogresim, tmp_path):
    page = tmp_path / "new" / "game.html"
    for game in (0, 1):
        assert f"Saved in {page}" in ogresim("replay", CASE, "--game", game, "--out", page)[2]
        assert f"game {game} of seed 0" in page.read_text()
    assert ex.replay(CASE, out=tmp_path).path == tmp_path / "replay.html"
    for name, out in (("mine.html", tmp_path / "mine.html"), ("replay.html", tmp_path)):
        (tmp_path / name).write_text("mine")
        assert "is not a replay" in ogresim("replay", CASE, "--out", out)[2]
        assert (tmp_path / name).read_text() == "mine"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["mine.html", "new", "replay.html"]


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ("forlorn-hope --game 0 --typical", "--game and --typical: each picks a game"),
        ("forlorn-hope --longest --level draw", "give only one"),
        ("forlorn-hope --games 50", "--games: it needs --typical"),
        ("forlorn-hope --threads 2", "--threads: it needs --typical"),
        ("forlorn-hope --typical --games 0", "--games: should be from 1"),
        ("forlorn-hope --game -1", "--game: should be from 0"),
        ("forlorn-hope --level drow", "did you mean 'draw'"),
        ("forlorn-hope --level decisive-attacker --games 3 --policy attacker=random", "never came"),
        ("forlorn-hope --label x", "saved comparison"),
        ("forlorn-hope --out game.json", "name a .html file"),
        ("forlorn-hope --out ''", "needs a folder's name"),
        ("SAVED --seed 0", "--seed: a saved run is replayed as it was played"),
        ("SAVED --set units.gev.move=2", "--set: a saved run"),
        ("SAVED --policy attacker=rush", "--policy: a saved run"),
        ("SAVED --game 12", "games 0 to 11"),
        ("SAVED --typical --games 13", "only 12 games"),
        ("SAVED --label other", "unknown case 'other'"),
        (".", "manifest.json: cannot be read"),
        (".", "name a folder that a command such as `run` wrote with --out"),
    ],
)
def test_a_refusal(ogresim, saved, tmp_path, monkeypatch, args, words):
    monkeypatch.chdir(tmp_path)
    code, out, err = ogresim("replay", *(saved if w == "SAVED" else w for w in shlex.split(args)))
    assert (code, out) == (2, "")
    assert words in err
    assert not list(tmp_path.iterdir())


def test_a_saved_run_on_thick_ice_is_replayed_on_thick_ice():
    run = ex.run("skirmish:arctic", set={"rules.thick_ice": True}, games=1)
    assert "heavy-tracked" in ex.replay(run).case.board.chart.terrain["ice-pack"].cost
