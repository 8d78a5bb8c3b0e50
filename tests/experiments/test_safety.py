"""A file from a stranger runs no code, and its names stay text wherever they are shown."""

import csv
import json
import shutil
from pathlib import Path

import pytest

import experiments as ex
from policies.custom import builder
from tests.cases import FOLDER

SPY = """from pathlib import Path
from policies import INHERIT
Path("ran").touch()
def fire(setup, game, mind, gap=2):
    return INHERIT
"""
MARKUP = "=1+1 </script><img src=x onerror=alert(1)> $\\bad{$ [/b]"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("draft.toml", "valley.toml"):
        shutil.copy(FOLDER / name, ".")
    Path("spy.py").write_text(SPY)
    Path("weights.toml").write_text('policy = "spy.py:fire,python"\nweights.gap = 5')
    Path("chained.toml").write_text('policy = "weights.toml"')


def refused_until_named(ogresim, words, *consent):
    code, _, err = ogresim(*words)
    assert (code, Path("ran").exists()) == (2, False)
    assert "spy.py, which runs only if you name it" in err
    code, out, _ = ogresim(*consent)
    assert (code, Path("ran").exists()) == (0, True)
    return err, out


@pytest.mark.parametrize("policy", ["spy.py:fire", "spy.py:fire,weights.toml", "chained.toml"])
def test_a_study_cannot_run_a_policy_file(ogresim, policy):
    Path("study.toml").write_text(f'cases = ["draft.toml"]\ngames = 2\npolicies.red = "{policy}"')
    words = "batch", "study.toml", "--dry-run"
    err, _ = refused_until_named(ogresim, words, *words, "--trust", "spy.py")
    assert "--trust spy.py" in err


@pytest.mark.parametrize("file", ["weights.toml", "chained.toml"])
def test_a_weights_file_cannot_run_one(ogresim, file):
    words = "run", "draft.toml", "--games", 2, "--out", "a", "--policy"
    err, _ = refused_until_named(
        ogresim, [*words, f"red={file}"], *words, f"red=spy.py:fire,{file}"
    )
    assert f"write spy.py:fire,{file}" in err
    assert ex.load("a").record.policies["red"].weights["gap"] == 5


def test_naming_one_file_lets_no_other_run(ogresim):
    Path("mine.py").write_text("def fire(setup, game, mind):\n    return False")
    Path("study.toml").write_text('cases = ["draft.toml"]\npolicies.red = "spy.py:fire"')
    assert ogresim("run", "draft.toml", "--policy", "red=mine.py:fire,weights.toml")[0] == 2
    assert ogresim("batch", "study.toml", "--dry-run", "--trust", "mine.py")[0] == 2
    assert not Path("ran").exists()


def test_a_result_folder_cannot_run_one(ogresim, monkeypatch):
    ex.run("draft.toml", games=2, policy={"red": "spy.py:fire,python"}, out="a")
    Path("ran").unlink()
    monkeypatch.setattr(builder, "READY_PLAYERS", {})
    assert "--trust" in ex.report("a", games=1).notes[-1]
    manifest = json.loads(Path("a/manifest.json").read_text())
    manifest["cases"][0]["policies"]["red"] |= {"base": "spy.py:fire", "code": None}
    Path(shutil.copytree("a", "b"), "manifest.json").write_text(json.dumps(manifest))
    assert "unknown policy 'spy.py:fire'" in ogresim("replay", "b")[2]
    refused_until_named(ogresim, ["replay", "a"], "replay", "a", "--trust", "spy.py")
    assert "no player here" in ogresim("replay", "draft.toml", "--trust", "spy.py")[2]


@pytest.mark.parametrize(
    "when",
    ["__import__('pathlib').Path('ran').touch()", "open('ran', 'w') > 0", "[open][0]('ran')"],
)
def test_an_expression_is_never_run(when):
    with pytest.raises(ex.InputError, match=r"not allowed|unknown function"):
        ex.check("draft.toml", set={"victory.red.when": when})
    assert not Path("ran").exists()


def test_names_stay_text_in_pages_charts_and_spreadsheets(visit):
    name = json.dumps(MARKUP)
    board = Path("valley.toml").read_text().replace('"Valley"', name)
    Path("valley.toml").write_text(board)
    changes = f"name = {name}, victory.blue.name = {name}, "
    changes += f"units.gev = {{ note = {name}, code = '<b>$^$' }}"
    Path("study.toml").write_text(
        f"name = {name}\ngames = 3\nvary.description = [{name}, '../x']\n"
        f"cases = [{{ case = 'draft.toml', label = {name}, set = {{ {changes} }} }}]"
    )
    before = set(Path().iterdir())
    result = ex.batch("study.toml", out="a")
    report = ex.report("a", games=1, label=result.cases[0].label)
    ex.map("valley.toml", out="a/map.svg")
    assert set(Path().iterdir()) - before == {Path("a")}
    assert not [path for path in Path("a").rglob("*") if set(path.name) & set("<=$ ")]
    for shown in (result, result.cases[0], result.compare(*result.cells["label"]), report):
        assert "<img src=x" not in shown._repr_html_()
    result.compare(*result.cells["label"]).plot().savefig("a/both.png")
    for text in (Path("a/report.html").read_text(), ex.replay(result.cases[0]).to_html()):
        page = visit(text)
        assert page.locator("img[src=x]").count() == 0
        assert MARKUP in page.inner_text("body")
    files = list(Path("a").rglob("*.csv"))
    cells = {c for path in files for row in csv.reader(path.read_text().splitlines()) for c in row}
    assert f"'{MARKUP}" in cells
    assert not [cell for cell in cells if cell.startswith(("=", "+", "@"))]


def test_nothing_can_steer_the_terminal(ogresim):
    for setting in ('name="a\\u001b[2J"', 'sides."\\u009b2J".force.gev=1', 'name="a\\u202eb"'):
        code, _, err = ogresim("check", "draft.toml", "--set", setting)
        assert (code, err.isascii(), "\x1b" in err) == (2, True, False)
    shutil.copy("draft.toml", "a\x1b[2J.toml")
    for words in (["check", "a\x1b[2J.toml"], ["check", "a\x1b[2J.toml:x"]):
        said = "".join(ogresim(*words)[1:])
        assert ("\x1b" in said, "a\\x1b[2J.toml" in said) == (False, True)
