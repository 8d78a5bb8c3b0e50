"""Styles, inline weights and weights files."""

import re
import tomllib
from pathlib import Path

import pytest

import policies
from policies.bundled import STYLES
from policies.catalog import find_player
from policies.shared.weight_files import weights_text
from policies.tactical.player import TACTICAL
from simcore.messages.errors import InputError
from tests.cases import FOLDER, engine


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def changed(player):
    assert list(player.weights)[: len(TACTICAL.weights)] == list(TACTICAL.weights)
    return {k: value for k, value in player.weights.items() if value != TACTICAL.weights.get(k)}


def test_each_style_is_listed_and_is_tactical_with_other_dials():
    assert set(STYLES) <= policies.describe().keys()
    bold, careful = find_player("aggressive"), find_player("cautious")
    assert bold.decisions == careful.decisions == TACTICAL.decisions
    assert changed(bold)["caution"] < 1 < changed(careful)["caution"]


def test_inline_weights_follow_a_name():
    player = find_player("tactical, caution = 2,haste=1e-1")
    assert changed(player) == {"caution": 2, "haste": 0.1}
    assert TACTICAL.weights["caution"] == 1


def test_weights_reach_the_games():
    rows = [engine("forlorn-hope", p).play(0, 0, 5) for p in ("tactical", "tactical,haste=0.1")]
    assert (rows[0] != rows[1]).any()


def test_format_1_still_loads():
    player = find_player(f"{FOLDER / 'weights-format-1.toml'},thrift=3")
    own = {"haste": 1.25, "disarming": 0.5, "huddle": 2, "thrift": 3}
    assert changed(player) == changed(find_player("cautious")) | own


def test_a_written_file_reads_back_exactly():
    weights = {name: (k + 1) / 7 for k, name in enumerate(TACTICAL.weights)}
    Path("w.toml").write_text(weights_text("tactical", weights, 'a "b" \\ é\n'), encoding="utf-8")
    assert find_player(Path("w.toml")).weights == weights
    assert tomllib.loads(weights_text("a.py:b", {"größe": 1}, ""))["weights"] == {"größe": 1}


def test_a_file_finds_its_policy_beside_it():
    Path("sub").mkdir()
    Path("sub/mine.py").write_text("def fire(setup, game, mind, gap=3):\n    return False\n")
    Path("sub/a.toml").write_text('policy = "mine.py:fire,python"\nweights.gap = 4')
    Path("sub/b.toml").write_text('policy = "a.toml,haste=2"')
    assert changed(find_player("sub/mine.py:fire,sub/b.toml")) == {"gap": 4, "haste": 2}


def test_python_gives_a_bundled_player_other_weights():
    player = policies.player("tactical,haste=2", weights={"caution": 3})
    assert player.name == "tactical,haste=2,caution=3"
    assert changed(player) == changed(find_player(player.name)) == {"haste": 2, "caution": 3}


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ("tactical,cuation=2", "did you mean 'caution'"),
        ("tactical,caution=-1", "caution: should be a number from 0 to 1,000"),
        ("tactical,caution=nan", "not nan"),
        ("tactical,caution=", "not ''"),
        ("tactical,caution=1,5", "not '1,5'"),
        ("tactical,caution", "write WEIGHT=VALUE"),
        ("tactical,haste=1,haste=2", "given twice"),
        ("tactical,python", "tactical has none"),
        ("rush,caution=2", "rush has no weights"),
        ("cautios", "did you mean 'cautious'"),
        ("none.toml", "none.toml: cannot be read"),
    ],
)
def test_a_bad_policy_text(spec, words):
    with pytest.raises(InputError, match=re.escape(words)):
        find_player(spec)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "is empty"),
        ("format = 2", "reads format 1, not 2"),
        ("caution = 2", "unknown key 'caution'"),
        ("weights.caution = true", "not True"),
        ('weights.caution = "2"', "not '2'"),
        (f"weights.caution = {10**400}", "too large"),
        ("weights.caution = {}", "not {}"),
        ("weights.hast = 2", "did you mean 'haste'"),
        ('policy = "w.toml"', "starts from itself"),
        ('policy = "tactcal"', "did you mean 'tactical'"),
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_file(text, words):
    Path("w.toml").write_text(text)
    with pytest.raises(InputError, match=f"^w.toml.*{re.escape(words)}"):
        find_player("w.toml")
