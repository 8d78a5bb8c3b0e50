"""The referee passes the engine's games, and catches faults planted in them."""

import ast
import functools
from pathlib import Path

import pytest

from simcore.log.notes import FIELDS
from simcore.log.scene import describe_scene
from tests.cases import (
    ALLIES,
    ARSENALS,
    BUNDLED,
    CLASH,
    COMBINED,
    MELEE,
    SCALE,
    engine,
    players_for,
    shortened,
)
from tests.referee.advanced_faults import ADVANCED_FAULTS
from tests.referee.faults import FAULTS
from tests.referee.review import ACTIONS, SEQUELS, review
from tests.referee.scenario_faults import SCENARIO_FAULTS

SEED = 1
ALL_FAULTS = FAULTS | SCENARIO_FAULTS | ADVANCED_FAULTS
GAMES_TO_SEARCH = 100
# Games differ tenfold in length, so each case is played until its logs hold so many events.
MAIN = [name for name in BUNDLED if ":" not in name] + ["forlorn-hope:advanced"]
EVENTS = dict.fromkeys([*BUNDLED, *COMBINED, CLASH], 2000)
EVENTS |= dict.fromkeys([*MAIN, MELEE, *ARSENALS, *ALLIES], 10_000)


@functools.cache
def seated(name, player):
    playing = engine(name, player)
    return playing, describe_scene(playing.case)


@pytest.mark.parametrize(
    ("name", "player"),
    [(name, player) for name in EVENTS for player in players_for(name, "rush")],
    ids=lambda name: Path(name).name,
)
def test_the_engine_keeps_the_rules(name, player, record_property):
    playing = engine(name, player, settings=shortened(name))
    scene, events, games = describe_scene(playing.case), 0, 0
    while events < EVENTS[name] * SCALE:
        log = playing.narrate(SEED, games).log
        findings = review(scene, log)
        assert not findings, f"seed {SEED}, game {games}, {findings[0]}"
        events, games = events + len(log), games + 1
    record_property("games", games)


def spot_for(fault):
    """In the first game that has one. It must draw no finding as it stands."""
    playing, scene = seated(fault.case, fault.player)
    for index in range(GAMES_TO_SEARCH):
        log = playing.narrate(SEED, index).log
        if spot := fault.find(scene, log):
            assert not review(scene, log)
            return spot
    return pytest.fail("no game has a place for this fault")


@pytest.mark.parametrize("name", ALL_FAULTS)
def test_a_planted_fault_is_found(name):
    fault = ALL_FAULTS[name]
    spot = spot_for(fault)
    fault.plant(spot)
    findings = review(spot.scene, spot.log)
    turns = {finding.turn for finding in findings if fault.rule in finding.rule}
    assert turns & {spot["turn"], spot["turn"] + 1}, findings[:5]


def test_a_finding_names_the_turn_the_event_and_the_rule():
    spot = spot_for(FAULTS["a wrong strength"])
    strength = spot["strength"]
    spot.change(strength=99)
    assert list(map(str, review(spot.scene, spot.log))) == [
        f"turn {spot['turn']}, attack (entry {spot.index}): wrong strength: 99, not {strength:g}"
    ]


def test_the_referee_knows_every_event():
    assert {*ACTIONS, *SEQUELS} == set(FIELDS)


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module


def test_the_referee_shares_no_code_with_the_engine():
    here = Path(__file__)
    names = {name for path in here.parent.glob("*.py") if path != here for name in imports_of(path)}
    outside = {name.partition(".")[0] for name in names if not name.startswith("tests.referee")}
    assert outside.isdisjoint({"simcore", "policies", "experiments", "tests"})
