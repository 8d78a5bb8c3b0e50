"""What the author of a player is told when it is wrong."""

import re
import textwrap
from pathlib import Path

import pytest

from simcore.messages.errors import IllegalOrderError, InputError
from tests.cases import engine

HEAD = "from policies import *\n"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def complaint(text, name="move", kind=InputError):
    Path("mine.py").write_text(HEAD + text)
    with pytest.raises(kind) as caught:
        engine("forlorn-hope", "rush", f"mine.py:{name}").play(7, 2, 1)
    assert "numba" not in str(caught.value)
    return str(caught.value)


def move(body):
    """Its body starts on line 3."""
    return f"def move(setup, game, mind):\n{textwrap.indent(body, '    ')}\n    return INHERIT\n"


@pytest.mark.parametrize("mode", ["", ",python"])
@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("x = game.units[0].hxe", "Unit has no field 'hxe'; did you mean 'hex'"),
        ("x = game.units[-1].hex", "IndexError: an index should be from 0 to 1023"),
        ("mind.memory[63 + game.turn] = 1", "IndexError: an index should be from 0 to 63"),
        ("x = 1 // (game.turn - 1)", "ZeroDivisionError"),
        ("raise ValueError('no')", "ValueError: no"),
        ("game.units[0].hex = 3", "may write only to mind.memory"),
        ("mind.weights[0] = 3", "may write only to mind.memory"),
        ("distance(mind, 1.5, 2)", "`here` should be a whole number"),
        ("distance(1, 2)", "missing a required argument"),
        ("distance(mind, NOWHERE, 2)", "no hex of the map"),
        ("odds(mind, 900)", "not the number of a unit"),
        ("distanse(mind, 1, 2)", "did you mean 'distance'"),
        ("x = Category.INFANTY", "did you mean 'INFANTRY'"),
    ],
)
def test_a_mistake_in_either_mode(body, words, mode):
    pattern = f"mine.py, line 3: .*{re.escape(words)}.*\n    {re.escape(body)}$"
    assert re.search(pattern, complaint(move(body), "move" + mode))


@pytest.mark.parametrize(
    ("body", "line", "words"),
    [
        ("x = game.turn + 'a'", 3, "cannot be applied to int and str"),
        ("x = game.units[0.5]", 3, "cannot be indexed by float"),
        ("x = game.units[0].kind == 'gev'", 3, "never equals text"),
        ("x = [game.turn]", 3, "cannot make a list"),
        ("print(game.turn)", 3, "`,python`"),
        ("import math", 3, "import at the top"),
        ("move(setup, game, mind)", 3, "calls itself"),
        ("for unit in counters(mind):\n    x = unit.hex", 4, "write game.units[unit].hex"),
        ("if game.turn > 1:\n    x = 1\ny = x", 5, "`x` may have no value"),
        ("if game.turn > 99:\n    return", 4, "can end with no answer"),
    ],
)
def test_what_cannot_be_compiled(body, line, words):
    assert re.match(f"mine.py, line {line}: .*{re.escape(words)}", complaint(move(body)))


@pytest.mark.parametrize("mode", ["", ",python"])
def test_a_helpers_line_is_named_with_the_game(mode):
    helper = "def peek(game):\n    return game.units[-game.turn].hex\n"
    message = complaint(helper + move("peek(game)"), "move" + mode)
    assert "playing defender in game 2 of seed 7, turn 1: mine.py, line 3: IndexError" in message
    assert ("line 5, in move" in message) == bool(mode)
    assert "simcore" not in message


@pytest.mark.parametrize(
    ("body", "line", "words"),
    [
        ("for c in movers(mind):\n    return order_move(mind, c, 0)", 4, "> 0101: that hex is not"),
        ("return order_move(mind, 0, 0)", 3, "not one of the side's counters"),
        ("return order_attack(mind, 0)", 3, "only `fire`"),
        ("for c in counters(mind):\n    return order_move(mind, c, game.units[c].hex)", 4, "had"),
        ("c = min(movers(mind))\norder_move(mind, c, game.units[c].hex)", 2, "did not return it"),
        ("return True", 2, "gave no order"),
    ],
)
def test_an_illegal_order(body, line, words):
    message = complaint(move(body), kind=IllegalOrderError)
    assert re.search(f"defender in game 2 .*mine.py, line {line}: .*{re.escape(words)}", message)


def test_an_answer_that_the_engine_refuses():
    message = complaint("def deploy(s, g, m, c):\n    return -5\n", "deploy", IllegalOrderError)
    assert "mine.py, line 2: `deploy` answered" in message


@pytest.mark.parametrize(
    ("text", "name", "words"),
    [
        ("def move(:", "move", "line 2: not valid Python"),
        ("x = 1 / 0", "move", "line 2: ZeroDivisionError"),
        (move("pass"), "mvoe", "did you mean 'move'"),
        (move("pass"), "", "its names are: move"),
        (move("pass"), "move,pyhton", "write WEIGHT=VALUE, WEIGHTS.toml or python"),
        ("x = 3", "x", "should be a player or a function"),
        ("def go(s, g, m): pass", "go", "line 2: name it for its decision"),
        ("def move(game): pass", "move", "line 2: `move` takes (setup, game, mind)"),
        ("def deploy(s, g, m): pass", "deploy", "takes (setup, game, mind, counter)"),
        ("def deploy(s, g, m, c): return True", "deploy", "should return a hex"),
        ("def move(s, g, m): pass", "move,python", "line 2: `move` can end with no answer"),
        ("def move(s, g, m, gap=-1): pass", "move", "line 2: the weight 'gap' should be"),
        ("def move(s, g, m, haste=1): pass", "move", "has a weight 'haste' already"),
        ("p = player(mvoe=lambda s, g, m: False)", "p", "line 2: unknown decision 'mvoe'"),
        ("p = player('tactcal')", "p", "line 2: unknown policy 'tactcal'"),
        ("p = player('mine.py:p')", "p", "it loads itself"),
        ("import random\n" + move("random.random()"), "move,python", "line 4: use `chance"),
    ],
)
def test_a_bad_file(text, name, words):
    assert words in complaint(text, name)
