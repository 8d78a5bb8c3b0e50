"""No player peeks: change only what it cannot know, and its orders stay the same until it does."""

import ctypes
import dataclasses

import numpy as np
import pytest

from policies.baselines.chance import RANDOM
from policies.catalog import find_player
from policies.lookahead.player import LOOKAHEAD
from policies.shared.hexes import random_start
from policies.weighting import reweigh
from simcore.addons.mines import change_mines
from simcore.compiled import array, kernel, raw
from simcore.compiled.addresses import at_address
from simcore.rules.decisions import COUNSEL, PROTOTYPES, call_choice, call_orders
from simcore.state.codes import Category, Status, Step, Verb
from simcore.state.events import Event
from simcore.state.frame import Frame, Mind
from simcore.state.game import Game
from simcore.state.limits import NOBODY
from simcore.state.setup import Setup
from tests.table import SCRIPTED, Table

# With so little doubt, any change in its rollouts would show in its orders.
EAGER = {"plans": 6, "rollouts": 12, "set_ups": 3, "set_up_rollouts": 6, "doubt": 0, "material": 1}
PLAYERS = {name: find_player(name) for name in ("tactical", "rush", "random")}
PLAYERS["lookahead"] = reweigh(LOOKAHEAD, {"lookahead": EAGER}, "lookahead")

# Blue keeps still, so that nothing that it does gives its secrets away.
LURKER = dataclasses.replace(SCRIPTED, decisions=SCRIPTED.decisions | {"deploy": random_start})
RED, BLUE, SEEDS = 0, 1, range(4)
RAIDERS = {"heavy-tank": 2, "gev": 1, "infantry": 3, "engineers": 1}
GARRISON = {"howitzer": 1, "light-tank": 1, "infantry": 2, "dummy": 3, "mine": 8}
SIDES = {
    "red": {"enter": ["0101 0102", "0105 0106"], "goals": [{"destroy": "post"}], "force": RAIDERS},
    "blue": {
        "setup": "columns 9-13",
        "goals": [{"guard": "post"}],
        "camouflage": True,
        "force": GARRISON,
    },
}
VICTORY = [
    {"name": "red", "winner": "red", "when": "destroyed(post) and lost_vp(red) < 6"},
    {"name": "blue", "winner": "blue"},
]


def own_units(table, side):
    return range(table.setup.sides[side].first_unit, table.setup.sides[side].end_unit)


def move_mines(table):
    mines, zone = table.frame.secrets.mines[BLUE], table.setup.regions[table.setup.sides[BLUE].zone]
    hexes = array(zone.hexes)[: zone.count]
    laid = np.repeat(hexes, array(mines.off_road)[hexes])
    for old, new in zip(laid, np.random.default_rng(0).choice(hexes, len(laid)), strict=True):
        change_mines(table.frame, BLUE, old, False, -1)
        change_mines(table.frame, BLUE, new, False, 1)


def swap_counters(table):
    """What was under each marker is now under the next."""
    units = table.game.units
    markers = [k for k in own_units(table, BLUE) if units[k].category == Category.MARKER]
    markers = [k for k in markers if units[k].status == Status.ON_MAP]
    following = dict(zip(markers, np.roll(markers, -1), strict=True))
    for knower in (table.frame.secrets, table.frame.minds[BLUE]):
        array(knower.covered)[markers] = np.roll(array(knower.covered)[markers], 1)
        for index in own_units(table, BLUE):
            knower.cover[index] = following.get(knower.cover[index], NOBODY)


def change_dice(table):
    table.frame.dice.stream.key ^= 12345


def change_mind(table):
    mind = table.frame.minds[BLUE]
    array(mind.weights)[:], array(mind.intent)[:] = 7.0, 1.0
    mind.stream.key ^= 12345


def events(table, *kinds):
    return sum(table.events(kind, side) for kind in kinds for side in table.sides)


# Each change, and a count that rises when play brings it to light.
SECRETS = {
    "mines": (move_mines, lambda table: events(table, Event.MINES_FOUND, Event.MINES_FIRED)),
    "counters": (swap_counters, lambda table: events(table, Event.REVEALS, Event.DUMMIES_EXPOSED)),
    "dice": (change_dice, lambda table: table.frame.dice.stream.counter),
    "mind": (change_mind, lambda table: 0),
}


def said(order):
    lists = order.units[: order.count], order.weapons[: order.count], order.path[: order.steps]
    return order.verb, order.target, order.part, order.leaves, lists


def tap(table, before, after):
    """Call `before(game)` whenever red is asked anything, and `after(answer)` as it answers."""
    mind = table.frame.minds[RED]

    def tapped(address, prototype):
        count = 6 if prototype is call_choice else 5  # with a kernel's result and its exception
        shape = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_int64] * count)

        def ask(result, *args):
            before(Game.from_address(args[2]))
            status = shape(address)(result, *args)
            if prototype is call_orders:
                after(ctypes.c_bool.from_address(result).value and said(mind.order))
            elif prototype is call_choice:
                after(ctypes.c_int64.from_address(result).value)
            return status

        table.taps.append(shape(ask))
        return ctypes.cast(table.taps[-1], ctypes.c_void_p).value

    table.taps = []
    for slots, prototypes in [(mind.decisions, PROTOTYPES), *((c, COUNSEL) for c in mind.counsel)]:
        for name, prototype in prototypes.items():
            if getattr(slots, name):
                setattr(slots, name, tapped(getattr(slots, name), prototype))


def raid(player, seed):
    table = Table(
        "",
        "post:CP@1403",
        grid=("." * 14 + "\n") * 6,
        sides=SIDES,
        victory=VICTORY,
        end="full_turns >= 8",
        players=[player, LURKER],
        seed=seed,
        set_up=False,
    )
    table.frame.minds[RED].memory[0] = ctypes.addressof(table.frame)  # only for `_cheat`
    return table


def answers(player, secret, seed, changed):
    """Red's answers until the secret shows. It changes before the first, once blue has set up."""
    table, (change, shown) = raid(player, seed), SECRETS[secret]
    given, at_first = [], []

    def before(_):
        if not at_first:
            at_first.append(shown(table))
            if changed:
                change(table)

    tap(table, before, lambda answer: shown(table) == at_first[0] and given.append(answer))
    table.play()
    while table.game.step != Step.OVER and shown(table) == at_first[0]:
        table.play()
    return given


def peeks(player, secret):
    moves = 0
    for seed in SEEDS:
        one, other = (answers(player, secret, seed, changed) for changed in (False, True))
        both = list(zip(one, other, strict=False))
        if any(first != second for first, second in both):
            return True
        moves += sum(isinstance(given, tuple) and given[0] == Verb.MOVE for given, _ in both)
    assert moves >= 16, "too few orders were compared"
    return False


@pytest.mark.parametrize("secret", SECRETS)
@pytest.mark.parametrize("name", PLAYERS)
def test_no_player_peeks(name, secret):
    assert not peeks(PLAYERS[name], secret)


def test_lookahead_does_search_in_these_games():
    tactical, lookahead = (
        [answers(PLAYERS[name], "counters", seed, False) for seed in SEEDS]
        for name in ("tactical", "lookahead")
    )
    assert tactical != lookahead


_frame_at, _random_plan = at_address(Frame), RANDOM.decisions["plan"]


@kernel
def _cheat(setup: Setup, game: Game, mind: Mind) -> None:
    """Lets the one secret that its weight names sway its choices."""
    frame, seen = _frame_at(int(mind.memory[0])), 0
    for at in range(setup.board.hexes * (mind.weights[0] == 0)):
        seen += at * frame.secrets.mines[BLUE].off_road[at]
    for index in range(setup.unit_count * (mind.weights[0] == 1)):
        seen += index * frame.secrets.covered[index]
    mind.stream.key += np.uint64(seen)
    if mind.weights[0] >= 2:
        stream = frame.dice.stream if mind.weights[0] == 2 else frame.minds[BLUE].stream
        mind.stream.key += stream.key
    _random_plan(setup, game, mind)


@pytest.mark.parametrize("secret", SECRETS)
def test_a_player_that_peeks_is_caught_at_just_that(secret):
    weights = {"secret": list(SECRETS).index(secret)}
    cheat = dataclasses.replace(
        RANDOM, decisions=RANDOM.decisions | {"plan": _cheat}, weights=weights
    )
    assert [other for other in SECRETS if peeks(cheat, other)] == [secret]


def attacked(name, changed):
    """What red is shown, and answers, as blue shells one group and overruns another."""
    table = Table(
        "a+b+c:INF@0101 d+e+f:INF@0303",
        "tank:HVY@0403 gun:MSL@0401",
        sides={"blue": {"setup": "columns 8-9", "camouflage": True, "force": GARRISON}},
        players=[PLAYERS[name], LURKER],
    )
    if changed:
        swap_counters(table)
    table.begin(Step.RECOVERY, "blue")
    table.play_to(Step.MOVEMENT)
    heard = []
    tap(table, lambda game: heard.append(raw(game).tobytes()), heard.append)
    table.dice(*[1] * 3, *[6] * 6)
    table.move("tank", "0303")
    overrun = len(heard)
    table.begin(Step.FIRE)
    table.dice(3)
    table.attack("gun", "a")
    assert 0 < overrun < len(heard)
    return heard, table.where("HWZ1")


@pytest.mark.parametrize("name", PLAYERS)
def test_face_down_counters_stay_hidden_from_a_side_asked_in_their_owners_turn(name):
    (one, here), (other, there) = attacked(name, False), attacked(name, True)
    assert here != there  # blue itself sees them
    assert one == other
