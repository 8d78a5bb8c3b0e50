"""Whole games: the referee, the event counts, and the same rows however they are played."""

import copy
import itertools
from collections import Counter

import numpy as np
import pytest

from policies.catalog import find_player
from simcore import IllegalOrderError
from simcore.core.log.scene import describe_scene
from simcore.dirtside.encode.scenario import sight_table
from simcore.dirtside.rule_set import DirtsideEngine
from simcore.dirtside.state.codes import Event
from simcore.jit import raw
from simcore.ogre.rules.sight import GROUND, is_line_clear
from tests import table as board_game
from tests.cases import BUNDLED, EVERY_CASE, FOLDER, SCALE, case
from tests.simcore.dirtside.referee import Referee
from tests.simcore.dirtside.table import Table

MELEE = str(FOLDER / "dirtside-melee.toml")
ASSAULTS = [name for name in EVERY_CASE if name not in BUNDLED]


def engine(name, player="tactical"):
    return DirtsideEngine(case(name=name), [find_player(player, "dirtside")] * 2)


def review(playing, games):
    scene = describe_scene(playing.case)
    logs = [playing.narrate(1, game).log for game in range(int(games * SCALE))]
    for log in logs:
        Referee(scene).read(log)
    return logs


@pytest.mark.parametrize("name", ASSAULTS)
def test_each_bundled_case_keeps_the_rules(name):
    assert all(review(engine(name), 1))


@pytest.mark.parametrize("player", ["tactical", "rush", "random"])
@pytest.mark.parametrize("variant", ["", ":conventional"])
def test_a_melee_keeps_the_rules_and_its_counts_are_those_of_its_log(player, variant):
    playing = engine(MELEE + variant, player)
    logs = review(playing, 10)
    row = dict(zip(playing.case.columns, playing.play(1, 0, len(logs)).sum(axis=0), strict=False))
    told = Counter(event["event"] for log in logs for event in log)
    told.update(event.get("manner") for log in logs for event in log)
    for event, line in {
        "activations": "activated",
        "passes": "passed",
        "held_fire": "held_fire",
        "opportunity_shots": "opportunity",
        "anti_air_attacks": "anti air",
        "rams": "ram",
        "weapons_lost": "part_lost",
        "strikes_negated": "negated",
        "zad_rolls": "zad",
        "wasted_shots": "wasted",
    }.items():
        assert row[f"west.{event}"] + row[f"east.{event}"] == told[line], event
    assert sum(count for name, count in row.items() if ".lost." in name) == told["destroyed"]


@pytest.mark.parametrize(
    ("name", "spoil"),
    [
        ("moved", lambda event: event["path"].append("0908")),
        ("attack", lambda event: next(iter(event["dice"].values())).update(sides=20)),
        ("treads_lost", lambda event: event.update(lost=event["lost"] + 1)),
        ("missile", lambda event: event["dummies"].pop()),
        ("activated", lambda event: event.update(side="nobody")),
    ],
)
def test_the_referee_finds_a_planted_fault(name, spoil):
    playing = engine(f"{MELEE}:conventional")
    log = copy.deepcopy(playing.narrate(1, 0).log)
    spoil(next(event for event in log if event["event"] == name))
    with pytest.raises(AssertionError, match=r"^event \d+"):
        Referee(describe_scene(playing.case)).read(log)


def test_the_default_player_brings_about_every_event():
    seen = Counter()
    for playing in map(engine, (MELEE, f"{MELEE}:conventional", f"{MELEE}:mire")):
        for name, total in zip(playing.case.columns, playing.play(0, 0, 150).sum(0), strict=False):
            seen[name.partition(".")[2]] += total
    assert [event.name for event in Event if not seen[event.name.lower()]] == []


def test_a_game_is_the_same_in_any_chunk_and_on_a_frame_full_of_junk():
    playing = engine(MELEE)
    rows = playing.play(5, 0, 12)
    assert np.array_equal(rows[7:], playing.play(5, 7, 5))
    frame, sheet = playing._idle.get()
    for part in (
        frame.game,
        frame.warheads,
        *(m.scratch for m in frame.minds),
        frame.minds[0].order,
    ):
        raw(part)[:] = np.random.default_rng(0).integers(0, 256, raw(part).size)
    playing._idle.put((frame, sheet))
    assert np.array_equal(rows, playing.play(5, 0, 12))
    assert [playing.narrate(5, game).level for game in range(12)] == list(rows[:, -1])


def test_the_checked_build_catches_a_policy_that_writes_to_the_position():
    def cheat(table, order):
        table["ogre"].stock += 1

    with pytest.raises(IllegalOrderError, match="wrote to the position"):
        Table({"ogre": "mark-i 0103"}, {"foe": "infantry 0903"}).go("ogre", cheat)


def test_sight_is_traced_as_for_the_board_games_lasers():
    rng = np.random.default_rng(0)
    grid = "\n".join("".join(rng.choice([*"....fT"], 11)) for _ in range(9))
    table = board_game.Table("a:INF@0101", "b:INF@0909", grid=grid)
    board = table.case.board
    sees = sight_table(board.grid, [name != "clear" for name in board.terrain])
    for one, other in itertools.product(range(len(board.terrain)), repeat=2):
        assert sees[one, other] == is_line_clear(table.setup, table.game, one, other, GROUND)
    assert 0.2 < sees.mean() < 0.8
