"""Players and results survive `pickle`, and play the same games in another process."""

import copy
import multiprocessing
import pickle
import threading
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

import experiments as ex
import policies
from policies.bundled import describe
from policies.catalog import UntrustedError, find_player
from policies.custom import pickling
from simcore.jit.user_code.errors import CodeError, SourceLine
from simcore.scenario.schema import BOARD_GAME

OWN = """
import helpers
from policies import INHERIT, Category, enemies, odds, order_attack, player
def fire(setup, game, mind, first=2):
    for target in enemies(mind):
        is_vehicle = game.units[target].category == Category.VEHICLE
        if is_vehicle and odds(mind, target) >= 1 and helpers.is_time(game, first):
            return order_attack(mind, target)
    return False
mine = player("cautious", fire=fire)
"""


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {
        "mine.py": OWN,
        "helpers.py": "def is_time(game, first):\n    return game.turn >= first",
        "bold.toml": "[weights]\ncaution = 0.1",
    }.items():
        Path(name).write_text(text, encoding="utf-8")


def pickled(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("ruleset", [BOARD_GAME, "dirtside"])
def test_bundled_and_reweighed_players_come_back_equal(ruleset):
    for name in [*describe(ruleset), "tactical,caution=0.5", "bold.toml"]:
        player = find_player(name, ruleset)
        assert pickled(player) == copy.deepcopy(player) == player


def holding_fire_until(turn):
    def fire(setup, game, mind):
        return policies.INHERIT if game.turn >= turn else False

    return fire


@pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_players_play_the_same_games_in_a_pool(method, monkeypatch):
    monkeypatch.setattr("policies.bundled.DEFAULT", "learner")  # as it is in a new process
    if method not in multiprocessing.get_all_start_methods():
        pytest.skip(f"this system has no {method}")
    matches = [
        ("skirmish", "east", policies.player(weights={"caution": 0.1})),
        ("skirmish", "east", find_player("mine.py:mine,first=3")),  # it holds addresses
        ("skirmish", "east", policies.player(fire=holding_fire_until(4), python=True)),
        ("dirtside-assault", "defender", find_player("cautious,close=3", "dirtside")),
    ]
    options = {"games": 4, "threads": 1, "practice": 0, "progress": False}
    here = [ex.run(case, policy={side: player}, **options) for case, side, player in matches]
    Path("helpers.py").unlink()
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        for run, (case, side, player) in zip(here, matches, strict=True):
            there = pool.submit(ex.run, case, policy={side: player}, **options).result()
            assert there.games.equals(run.games)
            assert there.record.policies == run.record.policies
    assert len({run.games.to_csv() for run in here}) == len(here)


def test_a_tuning_keeps_its_player():
    own = policies.player(fire=holding_fire_until(2), python=True)
    options = {"games": 500, "confirm_games": 4, "only": ["caution"], "save": False}
    small = {"rules.turn_limit": 3}
    tuning = ex.tune("skirmish", side="east", policy={"east": own}, set=small, **options)
    back = pickled(tuning)
    assert str(back) == str(tuning)
    runs = [ex.run("skirmish", games=4, policy={"east": t.player}) for t in (tuning, back)]
    assert runs[0].games.equals(runs[1].games)


def test_a_function_may_name_the_player_that_holds_it():
    def fire(setup, game, mind):
        return policies.INHERIT if own.weights else False

    own = policies.player(fire=fire, python=True)
    back = pickled(own)
    assert back.functions["fire"].__closure__[0].cell_contents is back


def test_what_cannot_be_pickled_is_named():
    lock = threading.Lock()
    with pytest.raises(TypeError, match=r"_thread\.lock"):
        pickle.dumps(policies.player(fire=lambda setup, game, mind: lock.locked(), python=True))


def test_functions_from_another_version_of_python_are_refused(monkeypatch):
    data = pickle.dumps(policies.player("mine.py:mine"))
    monkeypatch.setattr(pickling.importlib.util, "MAGIC_NUMBER", b"\0\0\r\n")
    with pytest.raises(ex.InputError, match="another version of Python"):
        pickle.loads(data)


@pytest.mark.parametrize(
    "error",
    [
        CodeError(SourceLine("mine.py", 3, "x = y"), "wrong"),
        UntrustedError(Path("mine.py"), "fire"),
    ],
)
def test_a_players_errors_come_back_from_a_pool(error):
    back = pickled(error)
    assert (type(back), str(back), vars(back)) == (type(error), str(error), vars(error))
