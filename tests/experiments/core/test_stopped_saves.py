"""However a save is stopped, the folder has the whole old result or the whole new one."""

import contextlib
import errno
import itertools
import json
import random
import shutil
import warnings
from pathlib import Path

import numpy as np
import pytest

import experiments as ex
from experiments.core.disk import claims
from experiments.core.storage import saving as storage
from experiments.tuning.search import SearchOutcome
from tests.experiments.saves import QUIET, RUSH, batch, plant, report, run, snapshot, watch

pytestmark = pytest.mark.usefixtures("desk")

MINE = {
    "notes.txt": b"mine",
    "tables/mine.csv": b"a,b",
    "inputs/mine.toml": b"x = 1",
    ".draft-one/chapter.txt": b"mine",
    ".lock": b"mine",
}


def reported_run():
    run()
    report().save("a")


def sweep():
    vary = {"sides.blue.force.infantry": [2, 3]}
    return ex.sweep("draft.toml", vary=vary, games=2, policy=RUSH, out="a", overwrite=True, **QUIET)


def rescore():
    return ex.rescore("a", set={"victory.red.when": "turns > 1"}, out="a", overwrite=True)


def tune(seed):
    """Its search is left out: it takes time, and touches no file."""
    found = SearchOutcome(np.array([seed / 10]), np.array([True]), [(500, 0.5)], 500)
    options = {"games": 500, "confirm_games": 2, "only": "haste", "overwrite": True}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("experiments.tuning.search.search", lambda *_: found)
        return ex.tune("draft.toml", side="red", out="a", **options, **QUIET)


def stopped_extension():
    """A finished batch, and the first games of a longer one."""
    batch()
    with pytest.MonkeyPatch.context() as patch, contextlib.suppress(KeyboardInterrupt):
        patch.setattr("experiments.batches.command._sum_up", stop)
        batch(games=9)


def stop(*_):
    raise KeyboardInterrupt


# What the folder holds, the save to be stopped, and the page whose claim mends the folder.
SAVES = {
    "a first run": (lambda: None, run, ""),
    "a run over a run": (reported_run, lambda: run(seed=1, overwrite=True), ""),
    "a study over a run": (reported_run, sweep, ""),
    "a run over a batch": (batch, lambda: run(overwrite=True), ""),
    "a rescoring in place": (run, rescore, ""),
    "a tuning over a tuning": (lambda: tune(1), lambda: tune(2), ""),
    "a batch over a run": (reported_run, lambda: batch(overwrite=True), ""),
    "a batch over a batch": (batch, lambda: batch(seed=1, overwrite=True), ""),
    "a longer batch": (batch, lambda: batch(games=6), ""),
    "a shorter batch": (stopped_extension, lambda: batch(games=6), ""),
    "a report": (reported_run, lambda: report("New", ["a", "b"]).save("a"), "report.html"),
    "a replay": (
        lambda: ex.replay("draft.toml", policy=RUSH, out="a"),
        lambda: ex.replay("draft.toml", policy=RUSH, game=1, out="a"),
        "",
    ),
    "a map": (
        lambda: ex.map("valley.toml", out="a/map.toml"),
        lambda: ex.map("s1", out="a/map.toml", overwrite=True),
        "map.toml",
    ),
}


def shown(folder):
    """The files that a user sees, once the next command has opened the folder."""
    files = snapshot(folder)
    assert MINE.items() <= files.items()
    return {name: data for name, data in files.items() if name[0] != "." and name not in MINE}


def essence(files):
    """All of them but for the time that play took."""
    if "manifest.json" not in files:
        return files
    manifest = json.loads(files["manifest.json"])
    cases = [case | {"cpu_seconds": 0} for case in manifest["cases"]]
    parts = {name: b"" for name in files if "/0" in name}
    return files | parts | {"manifest.json": manifest | {"cases": cases, "files": None}}


def check(folder, page, old, new):
    """Say which result the folder has. An unfinished batch must have only games of the new one."""
    result = None
    if page:
        with claims.claimed(Path(folder), page):
            pass
    else:
        with contextlib.suppress(ex.InputError):
            result = ex.load(folder)
    now = shown(folder)
    if now == old or essence(now) == essence(new.files):
        assert result is not None or page or "manifest.json" not in now
        return "old" if now == old else "new"
    assert isinstance(result, ex.Batch)
    assert result.manifest.files.keys() <= now.keys()
    for cell in result.cases:
        assert cell.games.equals(new.games[cell.label].head(cell.count))
    return "begun"


class Outcome:
    def __init__(self, result):
        self.files = shown("a")
        self.games = {cell.label: cell.games for cell in getattr(result, "cases", ())}


@pytest.fixture(params=SAVES)
def saving(request):
    prepare, save, page = SAVES[request.param]
    plant("a", MINE)
    prepare()
    shutil.copytree("a", "before")
    return save, page, shown("a")


def copies_along(monkeypatch, folder, action):
    """What the action returns, and copies of the folder as a kill at each point would leave it."""
    copies = []

    def copy():
        state = snapshot(folder)
        if not copies or state != copies[-1]:
            copies.append(state)

    with monkeypatch.context() as patch:
        watch(patch, folder, copy)
        return action(), [*copies, snapshot(folder)]


def restore(files):
    shutil.rmtree("killed", ignore_errors=True)
    plant("killed", files)


def test_a_kill_at_any_point_leaves_one_whole_result(saving, monkeypatch):
    save, page, old = saving
    result, states = copies_along(monkeypatch, "a", save)
    new, found = Outcome(result), []
    for state in states:
        restore(state)
        found.append(check("killed", page, old, new))
    assert [kind for kind, _ in itertools.groupby(found)] in (
        ["old", "new"],
        ["old", "begun", "new"],
    )
    # The mending itself may be killed.
    torn = [state for state in states if any(name.endswith("/journal") for name in state)]
    for state in random.Random(20).sample(torn, min(2, len(torn))):
        restore(state)
        kind, mending = copies_along(monkeypatch, "killed", lambda: check("killed", page, old, new))
        for half_mended in mending:
            restore(half_mended)
            assert check("killed", page, old, new) == kind


def test_an_error_or_ctrl_c_leaves_one_whole_result(saving, monkeypatch):
    save, page, old = saving
    # These play games again, and touch no file.
    monkeypatch.setattr(storage, "keep_details", lambda _: {})
    monkeypatch.setattr(storage, "_saved_beside", lambda *_: "")
    operations, chance = [], random.Random(20)
    with monkeypatch.context() as patch:
        watch(patch, "a", lambda: operations.append(1))
        new = Outcome(save())
    assert len(operations) >= 4
    for number in chance.sample(range(len(operations)), min(len(operations), 16)):
        shutil.rmtree("a")
        shutil.copytree("before", "a")
        error = chance.choice([OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
        count, is_lasting = itertools.count(), chance.random() < 0.3

        def fail(number=number, count=count, error=error, is_lasting=is_lasting):
            if (at := next(count)) == number or (at > number and is_lasting and error.args):
                raise error

        with monkeypatch.context() as patch, warnings.catch_warnings():
            warnings.simplefilter("ignore", ex.NotSavedWarning)
            watch(patch, "a", fail)
            try:
                is_saved = getattr(save(), "save_error", None) is None
            except (ex.InputError, KeyboardInterrupt):
                is_saved = False
        assert check("a", page, old, new) == "new" or not is_saved
