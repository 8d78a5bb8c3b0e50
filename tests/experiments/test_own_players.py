"""The manual's own player; and telling players apart in runs, manifests and replays."""

import linecache
import re
import shlex
import shutil
from pathlib import Path

import pytest

import experiments as ex
import policies
from policies.custom import builder
from simcore.jit import cache
from tests.test_docs import ROOT, blocks

PAGE = ROOT / "docs/how-to/own-player.md"
FIRES = """from policies import INHERIT
FIRST = {}
def is_time(game):
    return game.turn >= FIRST
def fire(setup, game, mind):
    return INHERIT if is_time(game) else False
"""


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(policy, **options):
    return ex.run("forlorn-hope", policy={"defender": policy}, games=4, threads=1, **options)


def write(path, text):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(text, encoding="utf-8")


def cell(text, space):
    """Run code as a notebook does."""
    name = f"<cell {hash(text)}>"
    linecache.cache[name] = len(text), None, text.splitlines(True), name
    exec(compile(text, name, "exec"), space)


def test_the_manuals_commands(ogresim):
    write("mine.py", blocks("python", PAGE)[0])
    commands = "".join(blocks("console", PAGE)).splitlines()
    told = []
    for words in map(shlex.split, commands):
        code, out, _ = ogresim(*words[1:], *["--games", "3", "--json"] * (words[1] == "run"))
        assert code == 0
        told.append(re.search(r'(?s)"events".*"notes"|$', out)[0])
    assert told[0] == told[-1] != told[2]


def test_the_manuals_mistake(ogresim):
    write("mine.py", blocks("python", PAGE)[0].replace("unit.hex) >", "unit.hxe) >"))
    code, out, err = ogresim("run", "forlorn-hope", "--policy", "defender=mine.py:move", "--out=a")
    assert (code, out, Path("a").exists()) == (2, "", False)
    assert err.endswith(blocks("text", PAGE)[0])


def test_the_manual_names_all_that_is_public():
    text = PAGE.read_text(encoding="utf-8")
    for name in set(policies.__all__) - {"DEFAULT", "describe"}:
        assert getattr(policies, name) is not None
        assert f"`{name}" in text


def test_two_files_of_one_name_stay_two_and_are_never_cached():
    for folder, turn in (("a", 0), ("b", 99)):
        write(f"{folder}/parts.py", FIRES.format(turn))
        write(f"{folder}/mine.py", "import parts\nfire = parts.fire")
    assert run("a/mine.py:fire").games.equals(run("tactical").games)
    assert not run("b/mine.py:fire").games.equals(run("tactical").games)
    homes = {path.name.partition(".")[0] for path in cache.home().glob("*/*.o")}
    assert not [home for home in homes if home == "parts" or home.startswith("policy_")]


def test_an_edited_cell_is_another_player():
    space = {"__name__": "__main__"}
    cell(FIRES.format(0), space)
    mine = policies.player(fire=space["fire"])
    first = run(mine)
    assert ex.replay(first, game=2).policies["defender"] == "tactical+fire"
    cell("def is_time(game):\n    return False\n", space)
    second = run(mine)
    assert not second.games.equals(first.games)
    assert run(space["fire"]).games.equals(second.games)
    with pytest.raises(ex.InputError, match="has changed"):
        ex.replay(first)
    builder.READY_PLAYERS.clear()
    with pytest.raises(ex.InputError, match="given as an object"):
        ex.replay(second)


def test_a_saved_run_follows_its_policy_file():
    write("old/mine.py", FIRES.format(3))
    spec = "old/mine.py:fire,python,haste=2"
    turns = run(spec, out="out").games["turns"][1]
    write("old/mine.py", "# A remark changes nothing.\n" + FIRES.format("3  # nor this"))
    assert ex.replay("out", game=1).turns == turns
    write("old/mine.py", FIRES.format(4))
    with pytest.raises(ex.InputError, match="holds other results"):
        run(spec, out="out")
    with pytest.raises(ex.InputError, match=r"the code of the player .* has changed"):
        ex.replay("out")
    shutil.rmtree("old")
    with pytest.raises(ex.InputError, match=r"mine\.py, is gone"):
        ex.replay("out")
    write("mine.py", FIRES.format(3))
    assert ex.replay("out", game=1, trust="mine.py").policies["defender"] == spec


@pytest.mark.parametrize(
    "policy",
    ["cautious", "tactical,haste=3", "w.toml", policies.player(weights={"haste": 3}, name="quick")],
    ids=lambda policy: getattr(policy, "name", policy),
)
def test_a_run_with_other_weights_replays_without_their_file(policy):
    write("w.toml", 'policy = "aggressive"\nweights.huddle = 3')
    result = run(policy)
    Path("w.toml").unlink()
    replay = ex.replay(result, game=3)
    assert (replay.turns, replay.policies) == (result.games["turns"][3], result.policies)


def test_what_is_no_player_is_refused():
    with pytest.raises(ex.InputError, match="the policy for defender: should be a player"):
        run(3)
