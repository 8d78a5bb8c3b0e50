"""A user's functions over a base player, and the toolkit."""

import dataclasses

import pytest

from policies import (
    INHERIT,
    NOBODY,
    NOWHERE,
    Step,
    Weapon,
    chance,
    counters,
    distance,
    enemies,
    enemy_distance,
    goal_distance,
    hex_at,
    movers,
    odds,
    order_attack,
    order_move,
    player,
    reachable,
)
from policies.baselines.rush import RUSH
from policies.baselines.rush import plan as rush_plan
from policies.catalog import find_player
from policies.custom.state import BASE_WORDS, ToolState
from policies.tactical.core.blackboard import Blackboard
from simcore.jit import array, kernel, size_of
from simcore.ogre.rules.decisions import PROTOTYPES
from simcore.ogre.rules.new_game import new_game
from simcore.ogre.rules.turn import advance
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState
from tests.cases import ARSENALS, MELEE, engine


def any_hex(mind, counter):
    pick = NOWHERE
    for seen, at in enumerate(reachable(mind, counter)):
        if chance(mind) * (seen + 1) < 1:
            pick = at
    return pick


def wander(setup, game, mind, *, share=0.3):
    for counter in movers(mind):
        at = any_hex(mind, counter) if chance(mind) < share else NOWHERE
        if at in reachable(mind, counter):
            return order_move(mind, counter, at)
        break
    return INHERIT


def snipe(setup, game, mind, share=0.3):
    for target in enemies(mind):
        part = Weapon.MAIN + int(7 * chance(mind)) if chance(mind) < 0.5 else Weapon.TREADS
        if chance(mind) < share and odds(mind, target, part) > 0:
            return order_attack(mind, target, part, up_to=0.5 + 4 * chance(mind))
    return INHERIT


def scatter(setup, game, mind, counter):
    return any_hex(mind, counter) if chance(mind) < 0.5 else INHERIT


def meddler(base, **options):
    return player(base, move=wander, fire=snipe, overrun_fire=snipe, deploy=scatter, **options)


def watch(name, decision, look, base="rush", side=0):
    """Play a game in which one side's decision first shows `look` the position."""

    def ask(setup, game, mind):
        return look(setup, game, mind) or INHERIT

    players = ["rush", "rush"]
    players[side] = player(base, python=True, **{decision: ask})
    return engine(name, *players).narrate(0, 0).log


@pytest.mark.parametrize("base", ["tactical", "random"])
def test_a_player_that_always_inherits_plays_its_bases_games(base):
    functions = {name: lambda setup, game, mind: INHERIT for name in PROTOTYPES}
    functions |= dict.fromkeys(["deploy", "choose_entry", "casualty"], lambda s, g, m, _: INHERIT)
    heir = player(base, python=True, **functions | {"plan": lambda setup, game, mind: None})
    for name in ("forlorn-hope", ARSENALS[0]):
        assert (engine(name, heir).play(1, 0, 2) == engine(name, base).play(1, 0, 2)).all()


@pytest.mark.parametrize("name", ["forlorn-hope:reload-packs", "mark-iii-attack", MELEE, *ARSENALS])
@pytest.mark.parametrize("base", ["tactical", "rush"])
def test_the_base_copes_with_any_orders_between_its_own(name, base):
    assert (engine(name, meddler(base)).play(0, 0, 8) != engine(name, base).play(0, 0, 8)).any()


@pytest.mark.parametrize("name", ["forlorn-hope", "mark-iii-attack"])
def test_plain_python_plays_the_same_games(name):
    compiled, plain = (engine(name, meddler("rush", python=p)) for p in (False, True))
    assert compiled.narrate(3, 1) == plain.narrate(3, 1)


def test_junk_in_the_scratch_changes_no_game():
    table = engine("forlorn-hope", meddler("rush"))
    clean, dirty = table.new_frame(), table.new_frame()
    for frame in (clean, dirty):
        new_game(table.setup, frame, 0, 0)
        while frame.game.step != Step.OVER:
            for side in range(2 * (frame is dirty)):
                array(frame.minds[side].scratch)[:] = 0x0101010101010101
            advance(table.setup, frame)
    assert bytes(clean.game) == bytes(dirty.game)


def test_the_tools_state_lies_clear_of_tacticals_scratch():
    assert size_of(Blackboard) <= 8 * BASE_WORDS, (
        f"the last {size_of(ToolState)} bytes are a user's"
    )


@pytest.mark.parametrize("base", ["tactical", "rush", "random"])
def test_the_base_leaves_alone_a_counter_that_stays(base):
    seen = {}

    def hold_the_first(setup, game, mind):
        for counter in counters(mind):
            seen.setdefault(counter, set()).add(game.units[counter].hex)
        first = next(iter(seen))
        return first in movers(mind) and order_move(mind, first, game.units[first].hex)

    watch("forlorn-hope", "move", hold_the_first, base, side=1)
    held, *others = seen.values()
    assert len(held) == 1 < max(map(len, others))


@kernel
def count_plans(setup: Setup, game: Game, mind: AgentState) -> None:
    mind.memory[0] += 1
    rush_plan(setup, game, mind)


@kernel
def give_no_order(setup: Setup, game: Game, mind: AgentState) -> bool:
    return False


def test_the_base_plans_once_for_a_run_of_the_users_orders():
    plans = []

    def stay(setup, game, mind):
        for counter in movers(mind):
            return order_move(mind, counter, game.units[counter].hex)
        plans.append(mind.memory[0])
        return INHERIT

    idle = {"plan": count_plans, "move": give_no_order, "fire": give_no_order}
    base = dataclasses.replace(RUSH, decisions=RUSH.decisions | idle)
    engine("forlorn-hope:assorted", "rush", player(base, move=stay, python=True)).play(0, 0, 1)
    assert plans[:3] == [0, 2, 3]  # before its movement, second move and next movement


@kernel
def count_replans(setup: Setup, game: Game, mind: AgentState) -> None:
    mind.memory[1] += 1


def test_a_base_with_a_replan_uses_it_in_the_middle_of_a_step():
    counts = []

    def interrupt(setup, game, mind):
        counts.append((mind.memory[0], mind.memory[1]))
        if len(counts) == 2:
            counter = max(movers(mind))
            return order_move(mind, counter, game.units[counter].hex)
        return INHERIT

    decisions = RUSH.decisions | {"plan": count_plans}
    base = dataclasses.replace(RUSH, decisions=decisions, replan=count_replans)
    engine("forlorn-hope", "rush", player(base, move=interrupt, python=True)).play(0, 0, 1)
    assert counts[:4] == [(0, 0), (1, 0), (1, 0), (1, 1)]


def test_memory_lasts_through_a_game_and_no_longer():
    counts = []

    def plan(setup, game, mind):
        counts.append(mind.memory[5])
        mind.memory[5] += 1

    engine("forlorn-hope", player("rush", plan=plan, python=True), "rush").play(0, 0, 2)
    assert (counts[:3], counts.count(0)) == ([0, 1, 2], 2)


def test_own_weights_follow_the_bases_and_steer_compiled_code():
    mine = player(move=wander, weights={"caution": 2})
    assert list(mine.weights) == [*find_player("tactical").weights, "share"]
    table = engine("forlorn-hope", meddler("rush"), "rush")
    other = engine("forlorn-hope", player(meddler("rush"), weights={"share": 0.9}), "rush")
    assert (table.play(0, 0, 3, other.weights) == other.play(0, 0, 3)).all()
    assert (table.play(0, 0, 3) != other.play(0, 0, 3)).any()


def test_distances_and_labels():
    found = []

    def look(setup, game, mind):
        depot, corner = hex_at(mind, 8, 11), hex_at(mind, 1, 1)
        found.append([goal_distance(mind, depot), distance(mind, corner, hex_at(mind, 1, 5))])
        ranges = [distance(mind, corner, game.units[c].hex) for c in counters(mind)]
        foes = [e for e in enemies(mind) if game.units[e].hex != depot]
        nearest = min((distance(mind, corner, game.units[e].hex) for e in foes), default=999)
        found[-1] += [enemy_distance(mind, corner) - nearest, len(ranges) > 0]

    watch("forlorn-hope", "fire", look)
    assert found[0] == [0, 4, 0, True]


def test_an_attack_is_made_at_the_odds_that_were_quoted():
    quoted = []

    def shoot(setup, game, mind):
        for shooter in counters(mind) if game.turn % 2 else [NOBODY]:
            for target in enemies(mind):
                if 0 < (ratio := odds(mind, target, shooter=shooter)) < 5:
                    quoted.append("1-2" if ratio < 1 else f"{ratio:.0f}-1")
                    return order_attack(mind, target, shooter=shooter, up_to=5)
        return False

    log = engine("skirmish", player("rush", fire=shoot, python=True)).narrate(0, 0).log
    made = [event["odds"] for event in log if (event["event"], event["step"]) == ("attack", "fire")]
    assert len(set(quoted)) > 1
    assert made == quoted
