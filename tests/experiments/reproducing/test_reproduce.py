"""A result folder has all that it takes to report on its games, and to play them again."""

import dataclasses
import json
import shlex
import shutil
import sys
import tomllib
from pathlib import Path

import mslex
import pytest

import experiments as ex
import policies
from experiments.core.arguments.vary import Family
from experiments.core.results import engine_version
from policies import bundled
from policies.custom import builder
from simcore.scenario.files import reading
from tests.experiments.saves import QUIET, RUSH, batch, plant, run, snapshot

pytestmark = pytest.mark.usefixtures("desk")

SAME = "Every game came out as it was saved."
HOUSE = {
    "work/house.toml": (
        Path(__file__)
        .parents[2]
        .joinpath("data", "draft.toml")
        .read_bytes()
        .replace(b'map = "valley.toml"', b'map = "maps/valley.toml"\nunit_table = "units.csv"')
        + b"\n[variants.quick]\nunits.gev.move = 5"
    ),
    "work/units.csv": b"unit,attack\ngev,4",
    "work/bold.toml": b'policy = "../base.toml"\nweights.haste = 3',
    "base.toml": b"weights.caution = 0.5",
    "work/grid.toml": b'cases = ["house.toml", "../draft.toml"]\npolicies.red = "bold.toml"',
}
CODE = {
    "code/mine.py": b"import late\ndef fire(setup, game, mind, gap=2): return late.due(game)",
    "code/late.py": b"from policies import INHERIT\ndef due(g): return g.turn > 3 and INHERIT",
}


def split(line):
    return (mslex if sys.platform == "win32" else shlex).split(line)[1:]


def alone(monkeypatch):
    """Move the result away, delete all else, and go into it."""
    for path in Path().iterdir():
        if path.name != "a":
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    monkeypatch.chdir(Path("a").rename("sent by mail"))
    monkeypatch.setattr(builder, "READY_PLAYERS", {})
    return split(json.loads(Path("manifest.json").read_bytes())["reproduce"])


@pytest.fixture
def house(desk):
    plant(".", HOUSE | CODE | {"work/maps/valley.toml": Path("valley.toml").read_bytes()})


def other_engine(monkeypatch):
    monkeypatch.setattr("experiments.core.results.manifest.engine_version", lambda: "rules 99")
    monkeypatch.setattr("experiments.reproducing.command.engine_version", lambda: "rules 99")


CASE, OWN = "work/house.toml:quick", {"games": 3, "out": "a"} | QUIET
WEAKER = ex.Case("draft.toml", set={"sides.blue.force.infantry": 1}, label="weaker")
RESULTS = {
    "files that name files": lambda: ex.run(CASE, policy={"red": "work/bold.toml"}, **OWN),
    "full paths": lambda: ex.run(Path("draft.toml").absolute(), set={"map": "valley"}, **OWN),
    "objects": lambda: ex.compare(
        [CASE, WEAKER], policy={"red": policies.player(weights={"haste": 2})}, **OWN
    ),
    "code": lambda: ex.run("draft.toml", policy={"red": "code/mine.py:fire,python"}, **OWN),
    "varied maps": lambda: ex.sweep("draft.toml", vary="map=valley.toml,s1", policy=RUSH, **OWN),
    "a batch": lambda: ex.batch("work/grid.toml", **OWN),
    "a rescored batch": lambda: ex.rescore(batch("b"), levels="work/house.toml", out="a"),
    "rescored twice": lambda: ex.rescore(
        ex.rescore(run(None), set={"victory.red.when": "turns > 3"}), unset="victory.red", out="a"
    ),
}


@pytest.mark.usefixtures("house")
@pytest.mark.parametrize("kind", RESULTS)
def test_its_command_gives_the_same_games_from_the_folder_alone(kind, monkeypatch, ogresim):
    result = RESULTS[kind]()
    games = result.games
    assert split(result.reproduce)[:2] == ["reproduce", str(Path("a").absolute())]
    words = alone(monkeypatch)
    code, out, err = ogresim(*words, *["--out", "again"] * ("--out" not in words), "--json")
    assert (code, json.loads(out)["notes"]) == (0, [*result.notes, SAME]), err
    assert ex.load("again").games.equals(games)
    assert ex.load("again").manifest.steps == result.manifest.steps


def test_an_edit_to_a_bundled_scenario_or_to_ones_own_maps_changes_nothing(monkeypatch):
    Path("maps").mkdir()
    Path("maps/s1.toml").write_text(Path("valley.toml").read_text().replace("Valley", "Mine"))
    with monkeypatch.context() as patch:
        patch.setenv("OGRESIM_MAPS", "maps")
        own = run(set={"map": "s1"})
    ex.run("skirmish", games=2, out="b", **QUIET)
    shutil.rmtree("maps")
    read = reading._from_disk
    monkeypatch.setattr(
        reading, "_from_disk", lambda p, n: read(p, n) * (p.parent.name != "scenarios")
    )
    assert ex.reproduce("a", **QUIET).notes == [*own.notes, SAME]
    assert ex.reproduce("b", **QUIET).notes[-1] == SAME


def test_an_edit_during_play_changes_nothing(monkeypatch):
    at = Family.at
    monkeypatch.setattr(Family, "at", lambda *a: (at(*a), Path("valley.toml").write_text(""))[0])
    result = ex.sweep("draft.toml", vary="units.gev.move=2,3", policy=RUSH, **OWN)
    assert result.cases[0].record.map == result.cases[1].record.map


@pytest.mark.usefixtures("house")
def test_the_folder_has_the_scenario_the_map_and_every_weight_as_files(monkeypatch):
    result = run(policy={"red": "work/bold.toml", "blue": "rush"})
    weights = tomllib.loads(Path("a/inputs/weights-red.toml").read_text())["weights"]
    assert (
        dict(policies.shared.weight_files.flatten(weights)) == result.record.policies["red"].weights
    )
    alone(monkeypatch)
    policy = {"red": "inputs/weights-red.toml", "blue": "rush"}
    assert ex.run("inputs/draft.toml", games=4, policy=policy).games.equals(result.games)


@pytest.mark.usefixtures("house")
class TestFromAStranger:
    def test_its_code_runs_only_if_it_is_named(self, monkeypatch):
        plant(".", {"code/mine.py": CODE["code/mine.py"] + b"\nopen('ran', 'w').close()"})
        RESULTS["code"]()
        alone(monkeypatch)
        with pytest.raises(ex.InputError, match=r"mine\.py: it runs only if you name it"):
            ex.reproduce(".")
        assert not Path("ran").exists()

    @pytest.mark.parametrize(
        ("change", "words"),
        [
            ({"command": "new"}, "'new' cannot be step 1"),
            ({"options": {"out": "elsewhere"}}, "has no option 'out'"),
            ({"options": {"scheduler": "x"}}, "has no option 'scheduler'"),
            ({"options": {"policy": ["red=code/mine.py:fire"]}}, "no copy of it"),
            ({"options": {"policy": ["red=base.toml"]}}, "no copy of it"),
            ({"files": {"draft.toml": "../draft.toml"}}, "is missing, or has changed"),
            ({"cases": [{"$case": {"x": 1}}]}, "not a result's manifest"),
            ({"cases": []}, "not a result's manifest"),
        ],
    )
    def test_its_steps_can_only_play_its_own_files(self, change, words):
        run()
        manifest = json.loads(Path("a/manifest.json").read_bytes())
        manifest["steps"][0] |= change
        Path("a/manifest.json").write_text(json.dumps(manifest))
        with pytest.raises(ex.InputError, match=words):
            ex.reproduce("a")


class TestInALaterRelease:
    def test_the_same_command_does_not_replace_another_engines_games(self, monkeypatch):
        run()
        held, engine = snapshot(), engine_version.engine_version()
        assert json.loads(held["manifest.json"])["engine"] == engine
        other_engine(monkeypatch)
        with pytest.raises(ex.InputError, match=f"from another engine \\({engine}\\)"):
            run()
        with pytest.raises(ex.InputError, match="two engines played"):
            ex.Comparison([ex.load("a"), run(None)])
        assert snapshot() == held

    def test_games_that_come_out_otherwise_are_said_to(self, monkeypatch):
        run()
        other_engine(monkeypatch)
        monkeypatch.setitem(bundled._PLAYERS, "rush", bundled._PLAYERS["random"])
        note = ex.reproduce("a", **QUIET).notes[-1]
        assert ("did not come out as" in note, "and these by rules 99" in note) == (True, True)

    def test_its_report_has_its_maps_and_replay_with_no_engine(self, monkeypatch):
        played = ex.report(run(None, games=30), games=20, progress=False)
        run(games=30)
        monkeypatch.setattr("experiments.reports.sections.engine_version", lambda: "rules 99")
        monkeypatch.setattr("experiments.core.replays.details.engine_for", None)
        saved = ex.report(ex.load("a"), progress=False)
        assert saved.tables["board"].equals(played.tables["board"])
        assert saved.tables["board"]["entered"].sum() > 0
        assert saved.sections[-1] == played.sections[-1]
        assert saved.sections[-1].replays[0].page.encode() == snapshot()["replays/1-typical.html"]
        assert (saved.reproduce, str(Path.cwd()) in saved.to_html()) == (
            "ogresim reproduce .",
            False,
        )

    def test_it_is_played_again_with_the_weights_that_it_had(self, monkeypatch):
        run(policy={"blue": "cautious"})
        tactical, words = bundled._PLAYERS["tactical"]
        refitted = dataclasses.replace(tactical, weights=dict.fromkeys(tactical.weights, 0.1))
        monkeypatch.setitem(bundled._PLAYERS, "tactical", (refitted, words))
        assert not run(None, policy={"blue": "cautious"}).games.equals(ex.load("a").games)
        assert ex.reproduce("a", **QUIET).notes[-1] == SAME

    def test_a_weight_that_was_added_since_refuses_nothing(self, monkeypatch):
        options = {"games": 500, "confirm_games": 2, "only": "haste", "policy": {"blue": "rush"}}
        tuned = ex.tune("draft.toml", side="red", out="a", **options, **QUIET)
        tactical, words = bundled._PLAYERS["tactical"]
        later = dataclasses.replace(tactical, weights={**tactical.weights, "caution": 7, "new": 1})
        monkeypatch.setitem(bundled._PLAYERS, "tactical", (later, words))
        assert policies.player(tuned.path).weights == {**tuned.player.weights, "new": 1}
        assert ex.replay("a", label="after").turns == tuned.cases[1].games["turns"][0]
