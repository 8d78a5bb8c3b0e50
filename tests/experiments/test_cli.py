import inspect
import json
import os
import signal
import subprocess
import sys
import typing

import pytest

from experiments.cli import build_app
from tests.cases import CLASH

OGRESIM = [sys.executable, "-m", "experiments"]


def test_list(ogresim):
    listing = json.loads(ogresim("list", "--json")[1])
    (scenario,) = (s for s in listing["scenarios"] if s["name"] == "forlorn-hope")
    assert scenario["variants"] == [
        "reload-packs",
        "rifles-only",
        "advanced",
        "ogre",
        "ogre-mines",
        "ogre-criticals",
        "assorted",
        "g1",
        "g2",
        "g3",
        "s3",
    ]
    assert scenario["sides"] == ["attacker", "defender"]
    assert {"g1", "g2", "g3", "s1", "s3"} <= set(listing["maps"])
    assert {"tactical", "aggressive", "cautious", "rush", "random"} <= set(listing["policies"])
    assert all(unit in ogresim("list")[1] for unit in listing["units"])


def test_check_shows_the_forces_the_rulings_and_the_map(ogresim, tmp_path):
    code, out, _ = ogresim(
        "check", "forlorn-hope:assorted+g1", "--set", "units.gev.vp=7", "--out", tmp_path
    )
    assert code == 0
    for words in (
        "12 x heavy-weapons",
        "3 VP",
        "rules.building_cover",
        "strongpoint in 1408",
        "~ ~",
    ):
        assert words in out
    assert (tmp_path / "map.png").exists()
    checked = json.loads(ogresim("check", "forlorn-hope:assorted", "--json")[1])
    assert checked["sides"]["defender"]["force"]["gev"] == pytest.approx(10 / 3)


def test_run_prints_the_fixed_json(ogresim):
    options = "--games", 30, "--seed", 9, "--policy", "defender=rush", "--json"
    result = json.loads(ogresim("run", "forlorn-hope", *options)[1])
    assert list(result) == [
        *("scenario", "games", "seed", "policies", "levels", "score"),
        *("turns", "capped", "stalled", "events", "verdict", "notes", "cpu_seconds"),
    ]
    assert (result["games"], result["seed"]) == (30, 9)
    assert result["policies"] == {"attacker": "tactical", "defender": "rush"}
    assert list(result["levels"][2]) == ["name", "winner", "count", "share", "low", "high"]
    assert result["levels"][2]["winner"] is None
    assert list(result["score"]["attacker"]) == ["value", "low", "high", "dice_low", "dice_high"]
    assert {"missiles_fired", "reloads", "overruns", "unit_moves"} <= result["events"].keys()
    assert result["cpu_seconds"] > 0


def test_compare_prints_levels_differences_and_a_verdict(ogresim):
    cases = "forlorn-hope", "forlorn-hope:rifles-only"
    out = ogresim("compare", *cases, "--games", 30)[1]
    for words in ("decisive attacker", "95% interval", "stalled", "missiles_fired", "Verdict"):
        assert words in out
    result = json.loads(ogresim("compare", *cases, "--games", 30, "--json")[1])
    assert [case["scenario"] for case in result["cases"]] == list(cases)
    assert {"case", "side", "value", "low", "high", "levels"} <= result["differences"][0].keys()


def test_replay(ogresim):
    out = ogresim("replay", "forlorn-hope", "--seed", 1, "--game", 7)[1]
    assert "Turn 1, attacker: movement" in out
    assert out.splitlines()[-1].startswith("Result: ")


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ("run forlorn-hope --policy atacker=rush", "did you mean 'attacker'"),
        ("run forlorn-hope --policy attacker=rsh", "did you mean 'rush'"),
        ("run forlorn-hope --policy rush", "SIDE=NAME"),
        ("run forlorn-hope --policy attacker=rush --policy attacker=random", "already has"),
        ("run forlorn-hope --games 0", "--games: should be from 1"),
        ("run forlorn-hope --games many", "--games"),
        ("run forlorn-hope --games 1.000", "1.000 could mean 1000 or about 1"),
        ("run forlorn-hope --games 1,00", "'--games': should be a whole number"),
        ("run forlorn-hope --games 0,100", "'--games': should be a whole number"),
        ("run forlorn-hope --games 1,000.000", "'--games': should be a whole number"),
        ("run forlorn-hope --games 10,20", "'--games': should be a whole number"),
        ("run forlorn-hope --seed -1", "--seed"),
        ("run forlorn-hope --threads 0", "--threads"),
        ("run forlorn-hope --gmes 5", "--games"),
        ("run forlorn-hope --overwrite", "needs --out"),
        ("run forlorn-hope --out {clash}", "cannot write there"),
        ("run forlorn-hope --out=", "needs a folder"),
        ("run forlorn-hope --set units.gev.vp=3 --set units.gev.vp=4", "set twice"),
        ("run forlorn-hope --policy attacker=mine.py:play", "mine.py: cannot be read"),
        ("check forlorn-hope:g1:reload-packs", "join variants with +"),
        ("check .", "no such file"),
        ("run missing.toml", "no such file"),
        ("check forlorn-hope --set rules.stakcing=3", "forlorn-hope.toml (--set rules.stakcing)"),
        ("compare forlorn-hope", "at least two"),
        ("compare forlorn-hope {clash}", "its sides are not"),
    ],
)
def test_bad_input_exits_2_with_a_message(ogresim, args, words):
    code, out, err = ogresim(*(word.format(clash=CLASH) for word in args.split()))
    assert (code, out) == (2, "")
    assert words in err


def test_a_terminal_gets_a_progress_bar_and_ctrl_c_stops_the_run():
    pty = pytest.importorskip("pty")
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "experiments", "run", "forlorn-hope", "--games", "500000"]
    command += ["--practice", "0"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        shown = b""
        while shown.count(b"/500000") < 3:
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        assert (process.wait(timeout=60), process.stdout.read()) == (130, b"")
    os.close(screen)


def test_a_name_beyond_the_terminals_encoding_is_escaped():
    command = [sys.executable, "-m", "experiments", "check", "skirmish", "--set", "name=Noël"]
    plain = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert b"No\\xebl" in subprocess.run(command, env=plain, capture_output=True, check=True).stdout


@pytest.mark.parametrize(
    "text",
    ["1234567", "1,234,567", "1.234.567", "1'234'567", "1_234_567", "1 234 567", "1\xa0234\xa0567"],
)
def test_a_whole_number_may_be_in_groups_of_three(ogresim, text):
    out = ogresim("run", "skirmish", "--games", 1, "--seed", text, "--json")[1]
    assert json.loads(out)["seed"] == 1234567


def test_every_whole_number_option_takes_a_comma(ogresim, monkeypatch):
    def show_arguments(*_, **given):
        print(json.dumps(given))
        sys.exit(0)

    tried = set()
    for command in build_app().registered_commands:
        hints = typing.get_type_hints(command.callback)
        whole = [name for name, hint in hints.items() if hint in (int, int | None)]
        _, *options = inspect.signature(command.callback).parameters.values()
        words = [f"--{option.name}=x" for option in options if option.default is option.empty]
        words += [f"--{name.replace('_', '-')}=1,000" for name in whole]
        if whole:
            monkeypatch.setattr(f"experiments.{command.name}", show_arguments)
            given = json.loads(ogresim(command.name, "case", *words)[1])
            assert [given[name] for name in whole] == [1000] * len(whole)
            tried.update(whole)
    assert {"games", "seed", "threads", "top", "inches", "tune_games"} <= tried


def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    return open(writing, "wb")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="this system has no /dev/full")
@pytest.mark.parametrize("words", ["--help", "schema", "new {folder}/mine.toml"])
def test_a_full_standard_output_is_reported_in_one_line(words, tmp_path):
    words = [word.format(folder=tmp_path) for word in words.split()]
    with open("/dev/full", "wb") as full:
        done = subprocess.run([*OGRESIM, *words], stdout=full, stderr=subprocess.PIPE, check=False)
    said = b"ogresim: cannot write to standard output: No space left on device"
    assert (done.returncode, done.stderr.splitlines()) == (1, [said])


def test_a_closed_pipe_is_quiet():
    with closed_pipe() as pipe:
        done = subprocess.run(
            [*OGRESIM, "--help"], stdout=pipe, stderr=subprocess.PIPE, check=False
        )
    assert (done.returncode, done.stderr) == (1, b"")


def test_a_closed_standard_error_changes_no_exit_status():
    with closed_pipe() as pipe:
        assert subprocess.call([*OGRESIM, "schema", "nonsense"], stderr=pipe) == 2


# It presses Ctrl-C as a module starts to load.
INTERRUPTED = """
import signal, sys, time, weakref
signal.signal(signal.SIGINT, signal.default_int_handler)
def press():
    signal.raise_signal(signal.SIGINT)
def press_in_an_extension():
    try:
        press()
    except KeyboardInterrupt:
        sys.excepthook(*sys.exc_info())
        raise ImportError("it failed to import") from None
def press_in_a_finalizer():
    weakref.finalize(set(), press)
    for _ in range(2000):
        time.sleep(0.01)
sys.addaudithook(lambda event, args: event == "import" and args[0] == {module!r} and {how}())
from experiments.cli import main
main()
"""


@pytest.mark.parametrize(
    ("module", "how"),
    [
        ("typer", "press"),
        ("numpy", "press"),
        ("numpy", "press_in_an_extension"),
        ("numpy", "press_in_a_finalizer"),
    ],
)
def test_ctrl_c_during_an_import_is_quiet(module, how):
    command = [sys.executable, "-c", INTERRUPTED.format(module=module, how=how), "list"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout, done.stderr.strip()) == (130, "", "")
