"""The referee passes the engine's games, and catches faults planted in them."""

import ast
import functools
from pathlib import Path

import pytest

from simcore.log.fields import FIELDS
from simcore.log.scene import describe_scene
from tests.cases import ARSENALS, BUNDLED, CLASH, MELEE, engine
from tests.referee.faults import FAULTS
from tests.referee.review import ACTIONS, SEQUELS, review

SEED = 1
PLAYERS = ["tactical", "rush", "random"]
MAIN = [
    "forlorn-hope",
    "forlorn-hope:advanced",
    "forlorn-hope:ogre",
    "mark-iii-attack",
    "mark-v-attack",
    "skirmish",
]
GAMES = dict.fromkeys([*BUNDLED, MELEE, CLASH, *ARSENALS], 10) | dict.fromkeys(MAIN, 200)
GAMES_TO_SEARCH = 100


@functools.cache
def seated(name, player):
    playing = engine(name, player)
    return playing, describe_scene(playing.case)


@pytest.mark.parametrize("player", PLAYERS)
@pytest.mark.parametrize("name", GAMES, ids=lambda name: Path(name).name)
def test_the_engine_keeps_the_rules(name, player):
    playing, scene = seated(name, player)
    first_findings = [
        f"seed {SEED}, game {index}, {finding}"
        for index in range(GAMES[name])
        for finding in review(scene, playing.narrate(SEED, index).log)[:1]
    ]
    assert not first_findings, "\n".join(first_findings)


def spot_for(fault):
    """In the first game that has one, and that draws no finding as it stands."""
    playing, scene = seated(fault.case, fault.player)
    for index in range(GAMES_TO_SEARCH):
        log = playing.narrate(SEED, index).log
        spot = fault.find(scene, log)
        if spot and not review(scene, log):
            return spot
    return pytest.fail("no game has a place for this fault")


@pytest.mark.parametrize("name", FAULTS)
def test_a_planted_fault_is_found(name):
    fault = FAULTS[name]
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
    assert {*ACTIONS, *SEQUELS} == {note.name.lower() for note in FIELDS}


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
