"""A batch gives the games of `run`, however it is stopped, and mixes in no others."""

import errno
import json
import os
import random
import shutil
import signal
import time
from pathlib import Path

import pandas as pd
import pytest

import experiments as ex
from experiments.batches import playing
from experiments.batches.grid import Grid, bundled_studies, find_study
from experiments.core.storage.parts import Parts
from simcore.scenario.files.patches import Changes
from tests.cases import FOLDER
from tests.experiments.processes import batch_process, parts, until

STUDY = """
name = "Skirmishes"
games = 40
seed = 3
cases = ["draft.toml", { case = "draft.toml", label = "tanks", set.sides.red.force.HVY = 1 }]
[set]
rules.turn_limit = 12
[vary]
sides.blue.force.infantry = "3..4"
[policies]
red = ["tactical", "bold.toml"]
"""
ONE_CELL = 'cases = ["draft.toml"]\ngames = 30\n'


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path)
    for name in ("draft.toml", "valley.toml"):
        shutil.copy(FOLDER / name, "work")
    Path("work/bold.toml").write_text("weights.haste = 3")
    Path("work/study.toml").write_text(STUDY)
    Path("work/one.toml").write_text(ONE_CELL)


@pytest.fixture
def no_charts(monkeypatch):
    """Drawing takes most of a small batch's time."""
    from matplotlib.figure import Figure

    monkeypatch.setattr(ex.Batch, "plot", lambda _: Figure(figsize=(0.1, 0.1)))


def batch(study="one", out="a", **options):
    return ex.batch(f"work/{study}.toml", out=out, progress=False, **options)


def rows(folder):
    return pd.read_parquet(Path(folder, "games.parquet"))


def snapshot(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("[!.]*") if path.is_file()}


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


def test_each_cell_has_the_games_and_the_figures_of_its_run():
    result = batch("study")
    assert result.score.index.names == ["case", "sides.blue.force.infantry", "policy.red"]
    assert len(result.cases) == 8
    settings = {"rules.turn_limit": 12, "sides.red.force.heavy-tank": 1}
    alone = ex.run(
        "work/draft.toml",
        games=40,
        seed=3,
        set=settings | {"sides.blue.force.infantry": 4},
        policy={"red": "work/bold.toml"},
    )
    label = result.cells.loc[("tanks", 4, "bold.toml"), "label"]
    for held in (result, ex.load("a")):
        (run,) = (run for run in held.cases if run.label == label)
        assert run.games.equals(alone.games)
        assert (run.score.equals(alone.score), run.events.equals(alone.events)) == (True, True)
        assert held.score.iloc[-1]["value"] == alone.score["value"]["red"]
    assert (ex.load("a").to_dict(), str(ex.load("a"))) == (result.to_dict(), str(result))
    stored = rows("a").set_index("case")
    assert stored.loc[label, "turns"].tolist() == alone.games["turns"].tolist()
    assert stored["red.lost.heavy-tank"].isna().sum() == len(stored) / 2 == 160
    assert len(pd.read_csv("a/tables/score.csv")) == 8
    assert len(result.compare(result.cases[0].label, label).differences) == 2


def test_a_batch_that_is_killed_again_and_again_gives_the_rows_of_one_thread():
    chance, words = random.Random(9), ["work/study.toml", "--games", 1500, "--out", "a"]
    kept = []
    for stop in (signal.SIGKILL, signal.SIGINT, signal.SIGKILL, signal.SIGKILL):
        with batch_process(*words, "--threads", chance.choice([2, 3])) as process:
            until(lambda: len(parts("a")) > max(kept, default=0), process)
            with pytest.raises(ex.InputError, match="another command is writing there"):
                ex.run("forlorn-hope", out="a", overwrite=True)
            time.sleep(chance.uniform(0, 0.15))
            process.send_signal(stop)
            said = process.stderr.read()
        assert ("the same command resumes" in said, "Traceback" in said) == (stop == 2, False)
        kept.append(len(parts("a")))
        partial = ex.load("a")
        assert not partial.finished
        assert f"it holds {len(rows('a')):,} of 12,000 games" in partial.notes[0]
    before = snapshot("a/games.parquet")
    resumed, calm = batch("study", games=1500), batch("study", "b", games=1500, threads=1)
    assert before.items() <= snapshot("a/games.parquet").items()
    assert rows("a").equals(rows("b"))
    assert (resumed.finished, str(resumed)) == (True, str(calm))
    assert sorted(os.listdir("a")) == sorted(os.listdir("b"))
    assert not list(Path("a").rglob(".*"))


@pytest.mark.usefixtures("no_charts")
class TestResuming:
    @pytest.mark.parametrize("room", [0, 1])
    def test_a_full_disk_costs_only_the_games_in_hand(self, room, monkeypatch):
        def fsync(_):
            if len(parts("a")) >= room:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        with monkeypatch.context() as full, pytest.raises(ex.InputError, match="No space left"):
            full.setattr(os, "fsync", fsync) or batch(games=1100)
        assert len(parts("a")) == room
        assert not list(Path("a").rglob(".*"))
        assert batch(games=1100).cases[0].games.equals(ex.run("work/draft.toml", games=1100).games)

    def test_more_games_extend_it_and_fewer_are_refused(self):
        batch()
        first = snapshot("a/games.parquet")
        assert batch(games=70).cases[0].games.equals(ex.run("work/draft.toml", games=70).games)
        assert first.items() < snapshot("a/games.parquet").items()
        held = snapshot("a")
        with pytest.raises(ex.InputError, match="up to 70 games a cell"):
            batch(overwrite=True)
        assert snapshot("a") == held

    def test_the_summary_reads_each_part_once(self, monkeypatch):
        monkeypatch.setattr("experiments.core.storage.saving.keep_details", lambda _: {})
        opened, open_part = [], Parts._opened
        monkeypatch.setattr(Parts, "_opened", lambda *both: opened.append(1) or open_part(*both))
        assert batch().cases[0].record.cpu_seconds > 0
        assert len(opened) == len(parts("a")) + 1  # The notes on play look at the first games.

    def test_more_games_remove_its_report_and_no_other_page(self):
        batch()
        ex.Report("Old", [], "", [], "", tables={"score": pd.DataFrame({"value": [1]})}).save("a")
        batch()
        assert len(list(Path("a").glob("report*"))) == 2
        batch(games=40)
        assert not list(Path("a").glob("report*"))
        Path("a/report.html").write_text("mine")
        batch(games=50)
        assert Path("a/report.html").read_text() == "mine"

    def test_a_finished_batch_plays_nothing_again(self, monkeypatch):
        first = batch()
        monkeypatch.setattr(playing.PartBuffer, "take", None)
        edit("work/one.toml", "games", 'name = "Renamed"\n# a comment\ngames')
        again = batch(overwrite=True)
        assert (again.label, again.score.equals(first.score)) == ("Renamed", True)

    @pytest.mark.parametrize("harm", ["delete", "cut short", "change a byte"])
    def test_a_lost_or_damaged_part_is_played_again(self, harm):
        batch(games=1100)
        whole, path = rows("a"), parts("a")[0]
        data = bytearray(path.read_bytes())
        data[len(data) // 40] ^= 0xFF
        path.write_bytes(data if harm == "change a byte" else data[:100])
        if harm == "delete":
            path.unlink()
        with pytest.raises(ex.InputError, match=r"is damaged|has no games yet"):
            ex.load("a").to_dict()
        batch(games=1100)
        assert rows("a").equals(whole)

    @pytest.mark.parametrize(
        ("file", "old", "new", "words"),
        [
            ("study", "seed = 3", "seed = 4", "the seed was 3, and is now 4"),
            ("study", "limit = 12", "limit = 11", "rules.turn_limit was 12, and is now 11"),
            ("study", "3..4", "3..5", "the number of cells was 8, and is now 12"),
            ("draft", "gev = 2", "gev = 3", "forces.red.gev was 2"),
            ("valley", "01 .", "01 f", "map.grid has changed"),
            ("bold", "3", "2", "weights.haste was 3.0, and is now 2.0"),
        ],
    )
    def test_changed_inputs_are_refused(self, file, old, new, words):
        batch("study", games=2)
        held = snapshot("a")
        edit(f"work/{file}.toml", old, new)
        for options in ({}, {"dry_run": True}):
            with pytest.raises(ex.InputError, match=words):
                batch("study", games=2, **options)
        assert snapshot("a") == held

    @pytest.mark.parametrize(
        ("helper", "words"),
        [
            ("@functools.cache\ndef first():\n    return FIRST", "code.source has changed"),
            (
                "RULES = types.SimpleNamespace(first=FIRST)\nfirst = lambda: RULES.first",
                "has changed",
            ),
            ("first = type('Hidden', (), {'get': staticmethod(lambda: FIRST)})", "no longer play"),
        ],
    )
    def test_a_change_deep_in_a_policy_is_refused(self, helper, words):
        call = "first.get()" if "Hidden" in helper else "first()"
        fire = f"def fire(setup, game, mind):\n    return game.turn >= {call} and policies.INHERIT"
        Path("mine.py").write_text(
            f"import functools, types, policies\nFIRST = 1\n{helper}\n{fire}"
        )
        batch(games=6, policy={"red": "mine.py:fire,python"})
        batch(games=8, policy={"red": "./mine.py:fire,python"})
        edit("mine.py", "FIRST = 1", "FIRST = 99")
        with pytest.raises(ex.InputError, match=words):
            batch(games=9, policy={"red": "mine.py:fire,python"})
        again = batch(games=9, policy={"red": "mine.py:fire,python"}, overwrite=True)
        assert (len(again.games), again.games["red.attacks"].sum()) == (9, 0)

    def test_its_games_outlive_its_manifest(self, monkeypatch):
        first = batch()
        Path("a/manifest.json").write_text("{")
        with pytest.raises(ex.InputError, match="it holds other results"):
            batch(seed=1)
        monkeypatch.setattr(playing.PartBuffer, "take", None)
        assert str(batch()) == str(ex.load("a")) == str(first)

    def test_nothing_is_deleted_for_a_batch_that_cannot_be_written(self, monkeypatch):
        batch()
        held = snapshot("a")
        monkeypatch.setattr(os, "fsync", lambda _: Path("no/room").touch())
        with pytest.raises(ex.InputError, match="cannot write there"):
            batch(seed=1, overwrite=True)
        assert snapshot("a") == held

    def test_a_setting_applies_over_the_studys_and_a_cases_own(self):
        result = batch("study", games=1, set={"sides.red.force.heavy-tank": 2})
        assert {run.record.forces["red"]["heavy-tank"] for run in result.cases} == {2}

    def test_another_engine_is_refused(self, monkeypatch):
        batch()
        monkeypatch.setattr("experiments.core.results.manifest.engine_version", lambda: "rules 99")
        with pytest.raises(ex.InputError, match=r"the engine was 'rules .*is now 'rules 99'"):
            batch(games=50)
        assert ex.load("a").finished

    def test_files_from_elsewhere_are_not_mixed_in(self):
        batch(), batch(out="b", seed=1)
        shutil.copy(parts("b")[0], "a/games.parquet/copy.parquet")
        for overwrite in (False, True):
            with pytest.raises(ex.InputError, match=r"copy\.parquet: it is not a part"):
                batch(overwrite=overwrite)
        os.replace("a/games.parquet/copy.parquet", parts("a")[0])
        with pytest.raises(ex.InputError, match="belongs to another batch"):
            batch()

    def test_other_results_are_replaced_only_when_asked(self):
        ex.run("work/draft.toml", games=5, out="a")
        Path("a/notes.txt").write_text("mine")
        with pytest.raises(ex.InputError, match="it holds other results"):
            batch()
        batch(overwrite=True)
        assert (len(rows("a")), Path("a/levels.png").exists()) == (30, False)
        with pytest.raises(ex.InputError, match="it holds other results"):
            ex.run("work/draft.toml", games=5, out="a")
        assert len(batch(seed=1, games=7, overwrite=True).games) == len(rows("a")) == 7
        ex.run("work/draft.toml", games=5, out="a", overwrite=True)
        assert (len(ex.load("a").games), Path("a/notes.txt").read_text()) == (5, "mine")

    def test_a_second_batch_keeps_out_of_the_folder(self, monkeypatch):
        def intrude(*_):
            batch(overwrite=True)

        monkeypatch.setattr(playing, "play", intrude)
        with pytest.raises(ex.InputError, match="another command is writing there"):
            batch()

    def test_its_figures_never_need_all_the_rows(self, monkeypatch):
        monkeypatch.setattr(playing, "_MOST_FACTS", 1)
        result = batch(games=200, set={"first": "die roll"})
        (run,), alone = (
            result.cases,
            ex.run("work/draft.toml", games=200, set={"first": "die roll"}),
        )
        assert len(parts("a")) > 2
        assert str(run) == str(alone).replace("work/", "")
        assert run.turn_order.equals(alone.turn_order)
        assert result.to_dict()["cells"][0]["run"]["turns"] == alone.games["turns"].mean()
        assert ex.replay("a", game=150).turns == alone.games["turns"][150]
        assert "frame" not in vars(run._rows)


def test_a_large_grid_is_stored_briefly_and_drawn_as_a_heat_map():
    Path("work/one.toml").write_text(
        ONE_CELL + 'vary = { "units.gev.move" = "2..5", sides.blue.force.infantry = "1..6" }'
    )
    result = batch(games=4)
    assert Path("a/manifest.json").read_text().count('"grid"') == 1
    assert [r.record for r in ex.load("a").cases] == [r.record for r in result.cases]
    drawn = result.plot().axes[0].images[0].get_array()
    assert drawn.tolist() == result.score["value"].unstack().to_numpy().tolist()


def test_a_batch_can_be_reported_and_rescored():
    result = batch("study", games=6)
    report = ex.report("a", games=1, label=result.cases[5].label)
    assert "A typical game" in [section.title for section in report.sections]
    rescored = ex.rescore("a", set={"victory.red.when": "turns > 0"}, out="b")
    assert (rescored.score["value"] == 1).all()
    assert ex.load("b").games["turns"].equals(result.games["turns"])
    with pytest.raises(ex.InputError, match="other results"):
        batch("study", "b", games=6)


def test_a_dry_run_writes_nothing_and_counts_what_is_left(ogresim):
    code, out, _ = ogresim("batch", "work/one.toml", "--dry-run", "--out", "a", "--json")
    found = json.loads(out)
    assert (code, found["left"], Path("a").exists()) == (0, 30, False)
    assert found["seconds"] == found["cpu_seconds"] / found["threads"] > 0
    assert ogresim("batch", "work/one.toml", "--out", "a")[0] == 0
    assert "The folder holds 30 of them" in str(batch(dry_run=True, games=50))
    assert "Nothing is left" in str(batch(dry_run=True))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "cases: this key is required"),
        ('cases = ["drat.toml"]', "no such file"),
        ('cases = ["draft.toml", "draft.toml"]', "line 1: cases.2: draft.toml is listed twice"),
        (ONE_CELL + "gams = 3", "line 3: gams: unknown key 'gams'; did you mean 'games'"),
        (ONE_CELL + 'side = "green"', "line 3: side: in draft.toml: unknown side 'green'"),
        (ONE_CELL + 'policies.rde = "rush"', "line 3: policies.rde: unknown side 'rde'"),
        (ONE_CELL + 'policies.red = "rsh"', "did you mean 'rush'"),
        (ONE_CELL + 'policies.red = ["rush", "Rush"]', "two of its players have one name"),
        (ONE_CELL + "vary.units.gev.move = [3, 99]", "(at units.gev.move=99)"),
        (ONE_CELL + "vary.units.gev.move = 3", "should be a list of values"),
        (ONE_CELL + "set.units.GEV.vp = 1\nvary.units.gev.vp = [2]", "would have no effect"),
        (ONE_CELL + 'vary.units.gev = { vp = "1..99:0.1", move = "1..9" }', "holds 2,000"),
        ('name = "x"\n[sides.red]', "this is a scenario"),
    ],
)
def test_a_wrong_study_is_explained_before_any_play(ogresim, text, words):
    Path("work/bad.toml").write_text(text)
    code, out, err = ogresim("batch", "work/bad.toml", "--out", "a")
    assert (code, out, Path("a").exists()) == (2, "", False)
    assert words in err


@pytest.mark.parametrize("name", bundled_studies())
def test_a_bundled_study_is_valid(name):
    assert len(Grid(find_study(name), Changes(), (), ()).cells()) >= 10
