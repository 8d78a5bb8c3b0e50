"""No player peeks: change only what it cannot know, and its orders stay the same until it does."""

import ctypes
import dataclasses

import numpy as np
import pytest

from policies.baselines.random_player import RANDOM
from policies.catalog import find_player
from policies.lookahead.search import LOOKAHEAD
from policies.shared.weight_files import reweigh
from simcore.constants.limits import NOBODY
from simcore.jit import kernel, raw
from simcore.jit.addresses import at_address
from simcore.ogre.rules.decisions import ORDER_HOOKS, PROTOTYPES, call_choice, call_orders
from simcore.ogre.state.codes import Step, Verb
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState, SimState
from tests.data.wild_learner import WILD
from tests.policies.secret_games import BLUE, GARRISON, LURKER, RED, SECRETS, swap_counters
from tests.table import Table

# With so little doubt, any change in its rollouts would show in its orders.
EAGER = {"plans": 6, "rollouts": 12, "set_ups": 3, "set_up_rollouts": 6, "doubt": 0, "material": 1}
PLAYERS = {name: find_player(name) for name in ("tactical", "rush", "random")}
PLAYERS["lookahead"] = reweigh(LOOKAHEAD, {"lookahead": EAGER}, "lookahead")
PLAYERS["learner"] = WILD
PLAYERS["practised lookahead"] = dataclasses.replace(
    reweigh(PLAYERS["lookahead"], {"lookahead.decided": 0}, "lookahead"), learned=WILD.learned
)

SEEDS = range(4)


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
    for slots, prototypes in [
        (mind.decisions, PROTOTYPES),
        *((c, ORDER_HOOKS) for c in mind.order_hooks),
    ]:
        for name, prototype in prototypes.items():
            if getattr(slots, name):
                setattr(slots, name, tapped(getattr(slots, name), prototype))


def answers(player, secret, seed, changed):
    """Red's answers until the secret shows. It changes before the first, once blue has set up."""
    scene, change, shown = SECRETS[secret]
    table, given, at_first = scene(player, seed), [], []
    table.frame.minds[RED].memory[0] = ctypes.addressof(table.frame)  # only for `_cheat`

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


_frame_at, _random_plan = at_address(SimState), RANDOM.decisions["plan"]


@kernel
def _cheat(setup: Setup, game: Game, mind: AgentState) -> None:
    """Lets the one secret that its weight names sway its choices."""
    frame, secret = _frame_at(int(mind.memory[0])), mind.weights[0]
    seen = frame.secrets.routes[BLUE] * (secret == 5)
    for at in range(setup.board.hexes * (secret == 0)):
        seen += at * frame.secrets.mines[BLUE].off_road[at]
    for index in range(setup.unit_count):
        seen += index * frame.secrets.counter_under[index] * (secret == 1)
        seen += index * frame.secrets.mine_carriers[index] * (secret == 4)
        seen += index * frame.secrets.sites[index] * (secret == 6)
        seen += index * frame.secrets.identity[index] * (secret == 7)
    mind.stream.key += np.uint64(seen)
    if secret == 2 or secret == 3:
        stream = frame.dice.stream if secret == 2 else frame.minds[BLUE].stream
        mind.stream.key += stream.key
    _random_plan(setup, game, mind)


@pytest.mark.parametrize("secret", SECRETS)
def test_a_player_that_peeks_is_caught_at_just_that(secret):
    weights = {"secret": list(SECRETS).index(secret)}
    cheat = dataclasses.replace(
        RANDOM, decisions=RANDOM.decisions | {"plan": _cheat}, weights=weights
    )
    alike = [other for other, (scene, *_) in SECRETS.items() if scene is SECRETS[secret][0]]
    assert [other for other in alike if peeks(cheat, other)] == [secret]


def attacked(name, changed):
    """What red is shown, and answers, as blue shells one group and overruns another."""
    table = Table(
        "a+b+c:INF@0101 d+e+f:INF@0303",
        "tank:HVY@0403 gun:MSL@0401",
        sides={"blue": {"setup": "columns 8-9", "camouflage": True, "force": GARRISON}},
        players=[PLAYERS[name], LURKER],
        rules={"casualties": "owner"},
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


def brought(name, moment, changed):
    """What red is shown, and answers, as a trigger brings it units in blue's turn."""
    relief = {"setup": "columns 1-2", "force": {"heavy-tank": 1, "infantry": 2}}
    blue = {"setup": "columns 8-9", "camouflage": True, "force": GARRISON}
    table = Table(
        "a:INF@0101",
        sides={"red": {"detachments": {"relief": relief}}, "blue": blue},
        players=[PLAYERS[name], LURKER],
        triggers=[{"name": "call", "side": "blue", "at": moment, "do": [{"bring": "relief"}]}],
    )
    if changed:
        swap_counters(table)
    table.begin(Step.RECOVERY, "blue")
    heard = []
    tap(table, lambda game: heard.append(raw(game).tobytes()), heard.append)
    table.play_to(Step.SECOND_MOVE)
    assert table.where("HVY1") != "off the map"
    return heard, table.where("HWZ1")


@pytest.mark.parametrize("moment", ["start", "before fire"])
@pytest.mark.parametrize("name", PLAYERS)
def test_face_down_counters_stay_hidden_from_a_side_brought_in_their_owners_turn(name, moment):
    (one, here), (other, there) = brought(name, moment, False), brought(name, moment, True)
    assert here != there
    assert one == other


def test_a_route_stays_hidden_from_a_side_brought_in_its_owners_turn():
    relief = {"setup": "columns 1-2", "force": {"heavy-tank": 1}}
    blue = {"enter": "east edge", "route": "road", "may_wait": True, "force": {"truck": 1}}
    table = Table(
        "a:INF@0101",
        sides={"red": {"detachments": {"relief": relief}}, "blue": blue},
        board={"roads": ["0905 0805 0705 0605 0505 0405 0305 0205 0105"]},
        players=[PLAYERS["random"], LURKER],
        triggers=[{"name": "call", "side": "blue", "do": [{"bring": "relief"}]}],
    )
    table.begin(Step.RECOVERY, "blue")
    shown = set()
    tap(table, lambda game: shown.add(game.sides[BLUE].route), lambda _: None)
    table.play()
    assert shown == {NOBODY} != {table.game.sides[BLUE].route}
