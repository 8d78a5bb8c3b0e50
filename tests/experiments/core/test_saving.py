"""Saving touches only what ogresim wrote, and loses no result."""

import codecs
import errno
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import mslex
import pandas as pd
import pytest

import experiments as ex
from experiments.batches import playing
from experiments.core.disk import files
from experiments.core.play import session
from simcore.messages import shell
from tests.experiments.saves import QUIET, RUSH, batch, plant, report, run, snapshot

pytestmark = pytest.mark.usefixtures("desk")

SWEEP = {"vary": {"sides.blue.force.infantry": [2, 3]}, "games": 2, "policy": RUSH}
BUDGET = {"sides.red.budget.armor": 3, "sides.red.fill.gev": 1}
COMMANDS = {
    "run": run,
    "batch": batch,
    "compare": lambda **own: ex.compare("draft.toml", "draft.toml", **own),
    "sweep": lambda **own: ex.sweep("draft.toml", **SWEEP, **own),
    "balance": lambda **own: ex.balance("draft.toml", vary="units.gev.move=2..4", **own),
    "price": lambda **own: ex.price("draft.toml", set=BUDGET, unit="heavy-tank", **own),
    "search": lambda **own: ex.search("draft.toml", set=BUDGET, **own),
    "tournament": lambda **own: ex.tournament("draft.toml", **own),
    "tune": lambda **own: ex.tune("draft.toml", side="red", **own),
    "audit": lambda **own: ex.audit("draft.toml", **own),
}


def during_play(monkeypatch, action):
    """Do something when a command is about to play its first game."""
    usual, pending = session.Session.open_executor, [action]

    def open_executor(self):
        while pending:
            pending.pop()()
        return usual(self)

    monkeypatch.setattr(session.Session, "open_executor", open_executor)


def no_play(monkeypatch):
    during_play(monkeypatch, lambda: pytest.fail("it began to play"))


def interrupt(*_):
    raise KeyboardInterrupt


def hold_open(monkeypatch, name):
    """As Windows does for a file that Excel has open."""
    held, replace = Path(name).absolute(), os.replace

    def refusing(source, target):
        if held in (Path(source).absolute(), Path(target).absolute()):
            raise PermissionError(errno.EACCES, "The process cannot access the file")
        replace(source, target)

    monkeypatch.setattr(os, "replace", refusing)
    monkeypatch.setattr(files, "_RENAME_WAITS", (0,))


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_holds_its_folder_from_before_it_plays(command, monkeypatch):
    def intrude():
        for other in (run, batch):
            with pytest.raises(ex.InputError, match="another command is writing there"):
                other(overwrite=True)
        raise KeyboardInterrupt

    during_play(monkeypatch, intrude)
    with pytest.raises(KeyboardInterrupt):
        COMMANDS[command](out="a", progress=False)
    assert not Path("a").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has locks of another kind")
@pytest.mark.parametrize("code", [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP])
def test_a_drive_with_no_locks_takes_one_batch_at_a_time(code, monkeypatch):
    def flock(*_):
        raise OSError(code, os.strerror(code))

    def intrude():
        with pytest.raises(ex.InputError, match="another command is writing there"):
            run(overwrite=True)

    monkeypatch.setattr("fcntl.flock", flock)
    Path("a").mkdir()
    killed = (
        f"import fcntl, os, pathlib\ndef flock(*_): raise OSError({code}, '')\n"
        "fcntl.flock = flock\n"
        "from experiments.core.disk.claims import claimed\n"
        "with claimed(pathlib.Path('a')): os._exit(0)"
    )
    subprocess.run([sys.executable, "-W", "ignore", "-c", killed], check=True)
    assert list(Path("a").glob(".*lock*"))
    during_play(monkeypatch, intrude)
    assert batch().finished
    assert not list(Path("a").glob(".*"))


@pytest.mark.parametrize("command", [run, batch])
@pytest.mark.parametrize(
    "name",
    ["manifest.json", "games.parquet", "levels.png chart.png", "inputs/draft.toml", "inputs"],
)
def test_a_users_file_with_a_needed_name_stops_it_before_play(command, name, monkeypatch):
    mine = plant("a", dict.fromkeys(name.split(), b'{"format": 1, "name": "my web app"}'))
    no_play(monkeypatch)
    with pytest.raises(ex.InputError, match="was not written by ogresim"):
        command(overwrite=True)
    assert snapshot() == mine


@pytest.mark.parametrize("command", [run, batch])
def test_a_table_that_the_user_has_worked_on_is_kept(command, monkeypatch):
    command()
    plant("a", {"tables/score.csv": b"my formulas"})
    held = snapshot()
    no_play(monkeypatch)
    for options in ({}, {"seed": 1, "overwrite": True}):
        with pytest.raises(
            ex.InputError, match=r"tables/score\.csv was not written by ogresim, or"
        ):
            command(**options)
    assert snapshot() == held


def test_a_file_that_appears_during_play_is_kept_and_so_is_the_result(monkeypatch):
    during_play(monkeypatch, lambda: plant("a", {"levels.png": b"mine"}))
    with pytest.warns(ex.NotSavedWarning, match=r"levels\.png was not written.*a-2 instead"):
        result = run()
    assert snapshot() == {"levels.png": b"mine"}
    assert ex.load("a-2").games.equals(result.games)


def test_a_manifest_cannot_claim_files_outside_its_folder():
    run()
    mine = plant(".", {"mine.txt": b"mine", "elsewhere/mine.txt": b"mine"})
    names = ["../mine.txt", str(Path("mine.txt").absolute()), "..\\mine.txt"]
    if sys.platform != "win32":
        Path("a/link").symlink_to("../elsewhere")
        names.append("link/mine.txt")
    manifest = json.loads(Path("a/manifest.json").read_bytes())
    manifest["files"] |= dict.fromkeys(names)
    Path("a/manifest.json").write_text(json.dumps(manifest))
    assert run(seed=1, overwrite=True).save_error is None
    for name in names:
        journal = json.dumps({"old": [name], "new": {"x": ""}}).encode()
        plant("a/.ogresim-draft", {"journal": journal, "old-0": b"planted", "new-0": b""})
        with pytest.raises(ex.InputError, match="it is damaged"):
            ex.load("a")
    assert mine.items() <= snapshot(".").items()


def test_with_a_table_open_elsewhere_both_results_are_whole(ogresim, monkeypatch):
    run()
    report().save("a")
    held = snapshot()
    hold_open(monkeypatch, "a/tables/score.csv")
    words = "run", "draft.toml", "--games", 5, "--out", "a", "--overwrite", "--json"
    code, out, err = ogresim(*words)
    assert (code, json.loads(out)["games"], snapshot() == held) == (2, 5, True)
    assert "tables/score.csv is open in another program" in err
    assert ("Saved in" in err, "Warning" in err, ex.load("a-2").count) == (False, False, 5)


def test_with_a_full_disk_the_figures_are_still_returned(monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    during_play(monkeypatch, lambda: monkeypatch.setattr(os, "fsync", full))
    with pytest.warns(ex.NotSavedWarning, match="No space left.*The result is not saved"):
        result = ex.sweep("draft.toml", out="a", **SWEEP, **QUIET)
    assert (len(result.games), "No space left" in result.save_error) == (4, True)
    assert result.reproduce.startswith("ogresim sweep draft.toml")
    assert not list(Path().glob("a*"))


def test_a_batch_whose_tables_cannot_be_written_gives_its_figures(monkeypatch):
    batch()
    with monkeypatch.context() as patch, pytest.warns(ex.NotSavedWarning, match=r"score\.csv is"):
        hold_open(patch, "a/tables/score.csv") or (result := batch(games=6))
    assert (len(result.games), len(ex.load("a").games)) == (12, 12)
    batch(games=6)
    assert pd.read_csv("a/tables/score.csv")["games"].tolist() == [6, 6]


def test_nothing_saves_through_tempfile(monkeypatch):
    """On Windows it tries an unwritable folder two billion times."""
    monkeypatch.setattr(tempfile, "_get_candidate_names", lambda: pytest.fail("it used tempfile"))
    ex.report(run(), out="a", progress=False), batch("b"), ex.replay("a", out="c")
    options = {"games": 500, "confirm_games": 1, "only": "haste", "policy": {"blue": "rush"}}
    assert Path(ex.tune("draft.toml", side="red", **options, **QUIET).path).is_file()


def test_games_that_are_not_the_manifests_are_refused():
    run(), run("b", seed=1)
    whole, chance = snapshot()["games.parquet"], random.Random(20)
    harmed = [snapshot("b")["games.parquet"]]
    for place in chance.sample(range(len(whole)), 10):
        harmed.append(data := bytearray(whole))
        data[place] ^= 1 << chance.randrange(8)
    for data in harmed:
        plant("a", {"games.parquet": data})
        with pytest.raises(ex.InputError, match=r"games\.parquet: it is damaged"):
            ex.report("a")
    plant("a", {"games.parquet": harmed[0]})
    assert run().games.equals(ex.load("a").games)


def test_a_batchs_parts_cannot_change_places():
    games = batch().games
    first, second = sorted(Path("a/games.parquet").iterdir())
    shutil.copy(second, first)
    with pytest.raises(ex.InputError, match="it is damaged"):
        ex.load("a").to_dict()
    assert batch().games.equals(games)


class TestBatches:
    def test_one_that_is_stopped_before_it_has_games_leaves_the_old_result(
        self, monkeypatch, capsys
    ):
        batch()
        report().save("a")
        held = snapshot()
        monkeypatch.setattr("experiments.core.play.executors.engine_for", interrupt)
        with pytest.raises(KeyboardInterrupt):
            batch(policy={"red": "random"}, overwrite=True, progress=True)
        assert snapshot() == held
        assert "No game was saved, and the folder is as it was" in capsys.readouterr().err

    def test_a_mistyped_extension_can_be_taken_back_and_its_games_are_kept(self, monkeypatch):
        first = batch()
        report().save("a")
        held, save, saves = snapshot(), playing.PartBuffer.save, iter([False, True, False])
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(
                playing.PartBuffer, "save", lambda self: interrupt() if next(saves) else save(self)
            ) or batch(games=4_000_000)
        assert not ex.load("a").finished
        assert {n for n, data in held.items() if snapshot()[n] != data} == {"manifest.json"}
        assert str(batch()) == str(ex.load("a")) == str(first)
        assert (len(pd.read_parquet("a/games.parquet")), Path("a/report.html").exists()) == (
            8,
            True,
        )
        monkeypatch.setattr(playing.PartBuffer, "take", None)
        longer = batch(games=300)
        assert longer.cases[1].games.equals(
            run(None, games=300, set={"sides.blue.force.infantry": 4}).games
        )
        assert len(pd.read_parquet("a/games.parquet")) == 600

    def test_no_draft_can_be_taken_for_games(self, monkeypatch):
        written, write_new = [], files.write_new
        monkeypatch.setattr(files, "write_new", lambda p, c: written.append(p) or write_new(p, c))
        batch()
        assert len(written) > 5
        assert not [path for path in written if ".parquet" in str(path)]


class TestPages:
    def test_a_users_list_of_files_is_not_a_reports(self):
        run()
        mine = plant("post-files", {"contents.txt": b"length.csv losses.csv", "length.csv": b"1"})
        with pytest.raises(ex.InputError, match="was not written by ogresim"):
            ex.report("a", out="post.html")
        assert (snapshot("post-files"), Path("post.html").exists()) == (mine, False)

    def test_a_report_replaces_only_its_own_files(self):
        report(tables=["a", "b", "c"]).save("post.html")
        mine = plant("post-files", {"mine.csv": b"1", "b.csv": b"edited"})
        report(tables=["c"]).save("post.html")
        assert snapshot("post-files").keys() == {*mine, "c.csv", "contents.json"}
        with pytest.raises(ex.InputError, match=r"post-files/b\.csv was not written"):
            report(tables=["b"]).save("post.html")
        assert mine.items() <= snapshot("post-files").items()

    def test_an_edited_page_is_kept(self):
        run()
        page = report().save("a")
        page.write_bytes(edited := page.read_bytes().replace(b"Verdict", b"My verdict"))
        with pytest.raises(ex.InputError, match="has been edited"):
            report().save("a")
        run(seed=1, overwrite=True)
        assert page.read_bytes() == edited

    def test_a_map_for_tiled_keeps_a_users_picture_of_its_name(self):
        ex.map("valley.toml", out="v.tmx")
        ex.map("valley.toml", out="v.tmx", overwrite=True)
        plant(".", {"v-tiles.png": b"mine"})
        with pytest.raises(ex.InputError, match=r"v-tiles\.png was not written"):
            ex.map("valley.toml", out="v.tmx", overwrite=True)


def test_every_csv_file_opens_in_excel_with_its_accents():
    result = run(set={"victory.red.name": "Débâcle"})
    page = ex.report(result, out="a", progress=False).to_html()
    tables = [data for name, data in snapshot().items() if name.endswith(".csv")]
    assert len(tables) > 8
    assert all(data.startswith(codecs.BOM_UTF8) for data in tables)
    assert page.count("text/csv;base64,77u/") == page.count("text/csv") > 0
    assert pd.read_csv("a/tables/levels.csv")["level"][0] == "Débâcle"


@pytest.mark.parametrize("word", ["my file.toml", "when=units(blue) >= 1", 'a "b" & c', "%PATH%"])
def test_commands_are_quoted_for_cmd_on_windows(word, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    line = shell.join(["ogresim", word, r"C:\maps\a.toml"])
    assert (mslex.split(line), "'" in line) == (["ogresim", word, r"C:\maps\a.toml"], False)
