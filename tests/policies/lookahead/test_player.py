"""`lookahead`: its search, its guesses, and what it must leave alone."""

import dataclasses
import gc

import numpy as np
import pytest

import experiments as ex
from policies.baselines.random_player import RANDOM
from policies.lookahead.determinize import determinize
from policies.lookahead.rollouts import level_value, position_value
from policies.lookahead.search import LOOKAHEAD
from policies.lookahead.state import rollout_state_of, search_weights
from policies.shared.weight_files import reweigh
from policies.tactical.player import TACTICAL
from simcore.constants.codes import Ending, Status
from simcore.constants.limits import NOBODY
from simcore.core.dice import Stream
from simcore.core.engine import ResultBuffer
from simcore.jit import allocate, array, raw
from simcore.jit.addresses import copy
from simcore.messages.errors import IllegalOrderError
from simcore.ogre.addons.terrain_damage import set_hexside
from simcore.ogre.engine import OgreEngine
from simcore.ogre.rules.new_game import new_game
from simcore.ogre.rules.turn import advance, play_games
from simcore.ogre.state.codes import Category, Crossing, Step
from simcore.ogre.state.sim_state import RolloutState
from tests.cases import ARSENAL, ARSENALS, MELEE, case
from tests.data.wild_learner import WILD
from tests.table import SCRIPTED, Table


def lookahead(base=LOOKAHEAD, **weights):
    brief = {"plans": 3, "rollouts": 3, "set_ups": 2, "set_up_rollouts": 2, "glance": 1}
    return reweigh(base, {"lookahead": brief | {"doubt": 0, "horizon": 4} | weights}, "lookahead")


def seated(name, *players):
    loaded = case(name=name)
    return OgreEngine(loaded, [players[k % len(players)] for k in range(len(loaded.sides))])


def spoil(frame, sides):
    """Fill all that a game may find left over with junk."""
    noise, minds = np.random.default_rng(0), list(frame.minds)[:sides]
    records = [
        frame.game,
        frame.observation,
        frame.dice,
        frame.secrets,
        frame.pace,
        frame.attack_roll,
    ]
    records += [part for mind in minds for part in (mind.order, mind.mines, mind.stream)]
    rows = [
        getattr(mind, row)
        for mind in minds
        for row in ("scratch", "intent", "marker_over", "counter_under")
    ]
    for memory in [*map(raw, records), *(np.frombuffer(row, np.uint8) for row in rows)]:
        memory[:] = noise.integers(0, 256, len(memory))
    for spare in (RolloutState.from_address(mind.rollout) for mind in minds if mind.rollout):
        array(spare.scratch)[:] = noise.integers(-(2**62), 2**62, len(spare.scratch))
        spoil(spare.sim, sides)


# The search around `random`, whose plans differ only by their streams.
SEARCHING_AT_RANDOM = dataclasses.replace(
    RANDOM,
    decisions=RANDOM.decisions | {name: LOOKAHEAD.decisions[name] for name in ("muster", "plan")},
    weights=LOOKAHEAD.weights,
    model=RANDOM,
)


def wins(player, red, spot):
    """Of 100 games of one turn, which red wins by ending it in a region."""
    won = {"name": "won", "winner": "red", "when": "inside(red, spot) > 0"}
    table = Table(
        blue="u:HWZ@0930",
        grid=".........\n" * 30,
        sides={"red": red},
        regions={"spot": spot},
        end="full_turns >= 1",
        victory=[won, {"name": "lost", "winner": "blue"}],
        players=[player, RANDOM],
    )
    return (table.engine.play(0, 0, 100)[:, -1] == 0).sum()


@pytest.mark.parametrize(
    ("red", "spot", "weights"),
    [
        ({"setup": "rows 1-4", "force": {"howitzer": 1}}, "rows 1-1", "set_ups"),
        ({"enter": ["0101", "0110", "0120"], "force": {"infantry": 1}}, "rows 1-4", "set_ups"),
        ({"place": {"t": {"unit": "heavy-tank", "hex": "0505"}}}, "rows 1-4", "plans"),
    ],
)
def test_it_finds_the_set_up_entry_or_move_that_wins(red, spot, weights):
    searching = lookahead(SEARCHING_AT_RANDOM, set_up_rollouts=60, glance=5, **{weights: 32})
    assert wins(RANDOM, red, spot) < 55
    assert wins(searching, red, spot) > 85


@pytest.mark.parametrize("weights", [{"plans": 0}, {"doubt": 1000}])
def test_rollouts_leave_no_trace_and_with_no_better_plan_it_is_tactical(weights):
    story = seated(ARSENALS[1], lookahead(set_ups=1, **weights)).narrate(1, 0)
    assert story == seated(ARSENALS[1], TACTICAL).narrate(1, 0)


@pytest.mark.parametrize("name", [*ARSENALS, MELEE, "skirmish", "mark-iii-attack"])
def test_it_plays_every_rule_from_any_seat(name):
    for players in [(lookahead(), RANDOM), (RANDOM, lookahead()), (lookahead(),)]:
        assert (seated(name, *players).play(2, 0, 3)[:, 2] != Ending.PLAYING).all()


def test_it_plays_four_sides_that_all_have_secrets():
    force = {"heavy-tank": 1, "engineers": 2, "dummy": 1, "mine": 2}
    zones = {"red": "rows 1-2", "blue": "rows 3-4", "green": "rows 6-7", "grey": "rows 8-9"}
    sides = {name: {"setup": at, "camouflage": True, "force": force} for name, at in zones.items()}
    table = Table(sides=sides, first="die roll", players=lookahead())
    assert (table.engine.play(0, 0, 10)[:, 2] != Ending.PLAYING).all()


@pytest.mark.parametrize("name", [ARSENALS[1], MELEE])
def test_a_game_is_the_same_whatever_its_frames_held_before(name):
    played, sheet = seated(name, lookahead()), allocate(ResultBuffer)
    rows, frame = played.play(5, 0, 4), played.new_frame()
    gc.collect()  # the spare frames must live on
    spoil(frame, len(played.players))
    for index in (3, 3, 1):
        play_games(played.setup, frame, sheet, 5, index, 1)
        assert (array(sheet.cells)[: played.width] == rows[index]).all()


def test_play_resumes_from_any_step_on_another_frame():
    played = seated(ARSENAL, lookahead())
    frame, other = played.new_frame(), played.new_frame()
    new_game(played.setup, frame, 3, 0)
    while frame.game.step != Step.OVER and frame.game.turn < 4:
        spoil(other, 2)
        other.seed, other.index = frame.seed, frame.index
        for name in ("game", "secrets", "dice"):
            copy(getattr(frame, name), getattr(other, name))
        for name in ("stream", "mines", "marker_over", "counter_under", "intent", "memory"):
            for side in range(2):
                copy(getattr(frame.minds[side], name), getattr(other.minds[side], name))
        advance(played.setup, frame)
        advance(played.setup, other)
        assert (raw(frame.game) == raw(other.game)).all()


def test_two_futures_of_a_map_are_told_apart():
    """Routes are kept from rollout to rollout under `changes`."""
    marks = set()
    for at in ("0303", "0505"):
        table = Table("t:HVY@1", "u:HVY@9", players=SCRIPTED)
        set_hexside(table.setup, table.game, table.hex(at), 0, Crossing.RIDGE)
        marks.add(table.game.ground.changes)
    assert len(marks) == 2
    assert min(marks) > 0


def test_a_guess_fits_what_is_known_and_varies_in_the_rest():
    played = seated(ARSENAL, lookahead(), TACTICAL)
    frame, chance, guesses = played.new_frame(), allocate(Stream), set()
    new_game(played.setup, frame, 0, 0)
    advance(played.setup, frame)
    found = int(np.flatnonzero(array(frame.secrets.mines[1].off_road))[0])
    frame.game.mined[found] = 1 << 1
    spare, units = rollout_state_of(frame.minds[0]), frame.game.units[: played.setup.unit_count]
    hidden = [k for k, unit in enumerate(units) if unit.status == Status.HIDDEN]
    for _ in range(20):
        copy(frame.game, spare.game)
        determinize(played.setup, frame.minds[0], spare, chance)
        mines, cover = spare.secrets.mines[1], array(spare.secrets.marker_over)[hidden]
        assert mines.off_road[found] > 0
        assert 5 <= sum(mines.off_road) + sum(mines.on_road) <= 7
        assert {(units[k].category, units[k].status) for k in cover} == {
            (Category.MARKER, Status.ON_MAP)
        }
        assert len(set(cover)) == len(set(array(frame.secrets.marker_over)[hidden]))
        assert NOBODY not in array(spare.secrets.counter_under)[cover]
        guesses |= {bytes(mines.off_road), cover.tobytes()}
    assert len(guesses) > 30


def test_it_knows_its_own_secrets():
    played = seated(ARSENAL, TACTICAL, lookahead())
    frame = played.new_frame()
    new_game(played.setup, frame, 0, 0)
    advance(played.setup, frame)
    spare = rollout_state_of(frame.minds[1])
    copy(frame.game, spare.game)
    determinize(played.setup, frame.minds[1], spare, allocate(Stream))
    assert (raw(spare.secrets) == raw(frame.secrets)).all()


def test_outcomes_follow_the_victory_levels_and_the_damage():
    played = seated("forlorn-hope", lookahead())
    frame = played.new_frame()
    new_game(played.setup, frame, 0, 0)
    weights, depot = search_weights(frame.minds[0]), played.setup.sides[0].goals[0].subject
    for side, sign in enumerate((-1, 1)):
        grades = [level_value(played.setup, level, side, weights) for level in range(5)]
        assert (sign * np.diff(grades) > 0).all()
    frame.game.units[depot].stock -= 10
    assert position_value(played.setup, frame.game, 0, weights) > 0
    assert position_value(played.setup, frame.game, 1, weights) < 0


@pytest.mark.parametrize("value", [0, 1000])
def test_any_weight_is_safe_at_either_end_of_its_range(value):
    for name in LOOKAHEAD.weights.keys() - TACTICAL.weights.keys():
        player = reweigh(lookahead(), {name: value}, "extreme")
        sides = {"red": {"setup": "rows 1-3", "force": {"gev": 2}}}
        table = Table(blue="u:HVY@0509", sides=sides, players=[player, TACTICAL])
        table.play_to(Step.OVER)


def test_only_a_player_that_searches_has_a_spare_frame():
    frame = seated("skirmish", TACTICAL, lookahead()).new_frame()
    assert [bool(mind.rollout) for mind in frame.minds] == [False, True, False, False]
    with pytest.raises(ValueError, match="needs a `model`"):
        seated("skirmish", dataclasses.replace(LOOKAHEAD, model=None)).play(0, 0, 1)


def test_an_illegal_order_in_a_rollout_names_the_model():
    # It answers with hex 0, which is outside the east's zone.
    model = dataclasses.replace(TACTICAL, name="lost", decisions=dict(TACTICAL.decisions))
    model.decisions["deploy"] = SCRIPTED.decisions["deploy"]
    with pytest.raises(IllegalOrderError, match=r"'lookahead'.*game 0 of seed 4.*rollout.*'lost'"):
        seated("skirmish", dataclasses.replace(lookahead(), model=model)).play(4, 0, 1)


def practised(player):
    return dataclasses.replace(player, learned=WILD.learned)


@pytest.mark.parametrize("name", [*ARSENALS, MELEE, "mark-iii-attack"])
def test_over_a_learner_a_game_is_the_same_on_any_frame(name):
    played, sheet = seated(name, practised(lookahead(decided=0))), allocate(ResultBuffer)
    rows, frame = played.play(5, 0, 3), played.new_frame()
    gc.collect()
    spoil(frame, len(played.players))
    for index in (2, 2, 1):
        play_games(played.setup, frame, sheet, 5, index, 1)
        assert (array(sheet.cells)[: played.width] == rows[index]).all()


def test_with_no_better_plan_a_practised_search_is_the_learner():
    searching = practised(lookahead(set_ups=1, doubt=1000, decided=0))
    story = seated("skirmish", searching).narrate(1, 0)
    assert story == seated("skirmish", WILD).narrate(1, 0)


def test_it_practises_and_then_beats_the_learner():
    case = "mark-iii-attack"
    learner = ex.run(case, policy={"attacker": "learner", "defender": "learner"}, games=2000)
    searching = ex.run(case, policy={"attacker": "learner", "defender": "lookahead"}, games=200)
    assert searching.record.policies["defender"].learned is not None
    assert searching.score.loc["defender", "value"] > learner.score.loc["defender", "value"] + 0.05
