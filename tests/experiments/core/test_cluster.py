"""Dask workers, as real processes on loopback, play the very games of local threads."""

import contextlib
import json
import pickle
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

import distributed
import pandas as pd
import pytest

import experiments as ex
import policies
from experiments.core.play import cluster, serialize, worker_tasks
from simcore.jit import raw
from simcore.ogre.encode.scenario import encode
from tests.cases import FOLDER, case
from tests.experiments import processes
from tests.experiments.processes import batch_process, parts, until

ROOT = Path(__file__).parents[3]
OWN = """
import json, pathlib
import helpers
from policies import INHERIT, enemies, odds, order_attack
LEAST = json.loads(pathlib.Path(__file__).with_name("least.json").read_text())
def fire(setup, game, mind, first=2):
    for target in enemies(mind):
        if odds(mind, target) >= LEAST and helpers.is_time(game, first):
            return order_attack(mind, target)
    return False
"""


@pytest.fixture(scope="module")
def far_away(tmp_path_factory):
    """A worker's folder. It has files of its own under the product's names."""
    folder = tmp_path_factory.mktemp("worker")
    (folder / "experiments").mkdir()
    for name in ("policies.py", "experiments/__init__.py", "helpers.py"):
        (folder / name).write_text("raise SystemExit('the wrong module')")
    return folder


@pytest.fixture(scope="module")
def client(far_away):
    with (
        processes.scheduler(far_away) as (address, _),
        processes.worker(address, far_away),
        distributed.Client(address, set_as_default=False) as connected,
    ):
        connected.wait_for_workers(1, timeout=60)
        yield connected


@contextlib.contextmanager
def second_worker(client, folder, **settings):
    with processes.worker(client.scheduler.address, folder, **settings) as process:
        until(lambda: len(client.nthreads()) == 2, process)
        yield process
    while len(client.nthreads()) > 1:
        pass


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("draft.toml", "valley.toml"):
        shutil.copy(FOLDER / name, ".")


def without_times(figures):
    text = json.dumps(figures.to_dict(), indent=0)
    return [line for line in text.splitlines() if "cpu_seconds" not in line]


BUDGET = {"sides.red.budget.armor": 3, "sides.red.force.gev": 0, "sides.red.fill.gev": 1}
BUDGET |= {"sides.red.may_buy": ["gev", "light-tank"]}
COMMANDS = {
    "run": {"games": 300},
    "compare": {"games": 50},
    "sweep": {"games": 20, "vary": "units.gev.attack=1,2"},
    "balance": {"games": 200, "vary": "sides.blue.force.infantry=2..6"},
    "price": {"games": 200, "unit": "LT"},
    "search": {"games": 500, "top": 1},
    "tournament": {"games": 10, "policy": {"red": ["cautious", "rush"], "blue": ["random"]}},
    "tune": {"games": 500, "confirm_games": 10, "side": "red", "only": ["haste"], "save": False},
    "audit": {"games": 10, "tune_games": 0, "switches": False},
    "replay": {"games": 50, "longest": True},
}


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_gives_the_same_result_on_a_cluster(command, client, monkeypatch):
    def play(**crew):
        cases = ["draft.toml", "draft.toml"][: 1 + (command == "compare")]
        return getattr(ex, command)(*cases, set=BUDGET, **COMMANDS[command], **crew)

    local = play(threads=1)
    monkeypatch.delattr("experiments.core.play.executors.Threads.seat")
    assert without_times(play(scheduler=client)) == without_times(local)


def test_the_other_rule_set_plays_there_too(client):
    played = [ex.run("dirtside-assault", games=5, scheduler=crew) for crew in (None, client)]
    assert played[0].games.equals(played[1].games)


@pytest.mark.parametrize("options", ["", ",first=3,python"])
def test_a_policy_file_travels_with_all_that_it_uses(options, client, ogresim):
    Path("policies.py").write_text(OWN)
    Path("least.json").write_text("1.0")
    Path("helpers.py").write_text("def is_time(game, first):\n    return game.turn >= first")
    words = "run", "draft.toml", "--games", 40, "--policy", f"blue=policies.py:fire{options}"
    there, here = ogresim(*words, "--scheduler", client.scheduler.address), ogresim(*words)
    assert there[:2] == here[:2]
    assert here[1].partition("\n")[2] != ogresim(*words[:4])[1].partition("\n")[2]


def test_a_function_given_in_python_travels_and_its_illegal_order_comes_back(client):
    def deploy(setup, game, mind, counter):
        return policies.hex_at(mind, 1, 1)

    errors = []
    for crew in ({"threads": 1}, {"scheduler": client}):
        with pytest.raises(ex.IllegalOrderError) as raised:
            ex.run("draft.toml", games=1, policy={"blue": deploy}, **crew)
        errors.append(str(raised.value).splitlines()[0].replace(f"{ROOT}/", ""))
    assert errors[0] == errors[1]


@pytest.mark.parametrize("name", ["convoy:ogre", "beachhead", "icepick", "rts", "skirmish:sight"])
def test_a_case_is_the_same_after_its_journey(name):
    sent = case(name=name)
    arrived, _ = pickle.loads(zlib.decompress(serialize.pack(sent, [])))
    assert (raw(encode(arrived)) == raw(encode(sent))).all()


def test_a_batch_that_loses_a_worker_gives_the_rows_of_one_thread(client, far_away):
    Path("study.toml").write_text(
        'cases = ["draft.toml"]\nvary.units.gev.move = [3, 4]\ngames = 2500'
    )
    before, words = set(client.nthreads()), ["study.toml", "--out", "a"]
    with (
        second_worker(client, far_away) as doomed,
        batch_process(*words, "--scheduler", client.scheduler.address) as process,
    ):
        (address,) = client.nthreads().keys() - before
        until(lambda: parts("a") and client.processing()[address], process)
        doomed.kill()
        assert process.wait() == 0, process.stderr.read()
    ex.batch("study.toml", out="b", threads=1)
    assert pd.read_parquet("a/games.parquet").equals(pd.read_parquet("b/games.parquet"))


def test_a_worker_with_another_engine_is_refused_whenever_it_joins(client, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "simcore", tmp_path / "other/simcore")
    with (tmp_path / "other/simcore/ogre/rules/odds.py").open("a") as file:
        file.write("HOUSE_RULE = 1\n")
    with second_worker(client, tmp_path, PYTHONPATH=str(tmp_path / "other")):
        with pytest.raises(ex.InputError, match=r"the worker tcp://127.* has another engine"):
            ex.batch("every-scenario", out="a", scheduler=client)
        assert not Path("a/manifest.json").exists()
        monkeypatch.setattr(cluster.Workers, "check_workers", cluster.Workers._count_workers)
        with pytest.raises(ex.InputError, match="has another engine"):
            ex.run("draft.toml", games=100_000, scheduler=client)


def test_a_batch_outlives_its_scheduler(tmp_path):
    Path("study.toml").write_text('cases = ["draft.toml"]\ngames = 1_000_000')
    with (
        processes.scheduler(tmp_path) as (address, doomed),
        processes.worker(address, tmp_path),
        batch_process("study.toml", "--out", "a", "--scheduler", address) as process,
    ):
        until(lambda: parts("a"), process)
        doomed.kill()
        said = process.stderr.read()
        assert (process.wait(), "Traceback" in said) == (2, False)
    assert "the scheduler has gone. The games so far are saved" in said
    assert not ex.load("a").finished


def test_a_scheduler_with_no_workers_and_then_none_at_all(tmp_path, monkeypatch, ogresim):
    monkeypatch.setattr(cluster, "TIMEOUT", 1)
    with processes.scheduler(tmp_path) as (address, _):
        code, _, err = ogresim("run", "draft.toml", "--scheduler", address)
        assert (code, f"dask worker {address}" in err) == (2, True)
    code, _, err = ogresim("run", "draft.toml", "--scheduler", address)
    assert (code, "no scheduler answers" in err) == (2, True)
    code, _, err = ogresim("run", "draft.toml", "--scheduler", address, "--threads", 2)
    assert (code, "--threads and --scheduler" in err) == (2, True)


@pytest.mark.parametrize(
    ("function", "args"), [("own_version", ()), ("play", ("another engine", b"", 0, ()))]
)
def test_a_task_holds_no_bytecode_and_needs_no_ogresim(function, args):
    """A worker or a scheduler on another version of Python would misread bytecode."""
    task = distributed.protocol.pickle.dumps(cluster._task(getattr(worker_tasks, function), *args))
    bare_worker = """
import pickle, sys, types
worker = types.SimpleNamespace(address="there")
sys.modules["distributed"] = types.SimpleNamespace(get_worker=lambda: worker)
print(pickle.loads(sys.stdin.buffer.read())())
"""
    # With no site packages it has no cloudpickle, which is what rebuilds a function's bytecode.
    said = subprocess.check_output([sys.executable, "-I", "-S", "-c", bare_worker], input=task)
    assert b"no ogresim" in said


def test_a_restart_during_play_is_reported(tmp_path, monkeypatch):
    def restart_and_wait(crew, running, wait=cluster.Workers.wait):
        monkeypatch.setattr(cluster.Workers, "wait", wait)
        client.restart(wait_for_workers=False)
        return wait(crew, running)

    # With no worker, every chunk is still waiting when the restart comes.
    monkeypatch.setattr(cluster.Workers, "check_workers", cluster.Workers._count_workers)
    monkeypatch.setattr(cluster.Workers, "wait", restart_and_wait)
    with (
        processes.scheduler(tmp_path) as (address, _),
        distributed.Client(address, set_as_default=False) as client,
        pytest.raises(ex.InputError, match="--scheduler: the cluster was restarted during play"),
    ):
        ex.run("draft.toml", games=100, scheduler=address, progress=False)


def test_workers_practise_to_the_same_players_as_threads(client, monkeypatch):
    monkeypatch.setattr("experiments.core.play.practising.Task.result", lambda _: None)
    policy = dict.fromkeys(case(name="draft.toml").scenario.sides, "learner")
    here, there = (
        ex.run("draft.toml", policy=policy, practice=2400, games=100, **where)
        for where in ({"threads": 2}, {"scheduler": client})
    )
    assert here.record.learned == there.record.learned
    assert here.games.equals(there.games)


def test_workers_train_a_reply_against_a_users_player(client, monkeypatch):
    monkeypatch.setattr("experiments.core.play.practising.Task.result", lambda _: None)

    def fire(setup, game, mind):
        return game.turn > 2 and policies.INHERIT

    first, second = case(name="draft.toml").scenario.sides
    policy = {first: "learner", second: policies.player(fire=fire, python=True)}
    small = {"practice": 8, "games": 10, "tune_games": 500, "switches": False, "boards": 0}
    here, there = (
        ex.audit("draft.toml", policy=policy, **small, **where)
        for where in ({"threads": 2}, {"scheduler": client})
    )
    assert f"{first} reply" in here.doubts.index
    assert here.games.equals(there.games)
