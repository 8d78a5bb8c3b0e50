"""The changes that the log carries add up to the engine's own position, after every go."""

import json
from collections import Counter

import pytest

from policies.catalog import find_player
from simcore.core.log.position import Position
from simcore.core.log.scene import describe_scene
from simcore.dirtside.log.reader import LogReader
from simcore.dirtside.rule_set import DirtsideEngine
from simcore.dirtside.rules.turn import advance, new_game
from simcore.dirtside.state.codes import Part, Step
from tests.cases import BUNDLED, EVERY_CASE, FOLDER, case
from tests.simcore.losses import check_causes

MELEE = str(FOLDER / "dirtside-melee.toml")


def check_position(position, frame, reader):
    game, label = frame.game, reader.case.board.grid.label
    for index, name in enumerate(reader.names):
        ours, unit = position.units[name], game.units[index]
        assert (ours.status in ("waiting", "on_map")) == unit.alive
        assert ours.hex == (label(unit.hex) if unit.hex >= 0 else None)
        assert (ours.stock, ours.magazine) == (unit.stock, unit.magazine)
        assert (ours.stuck, ours.dug_in) == (unit.stuck, unit.dug_in)
        assert ours.parts == {part: unit.left[Part[part.upper()]] for part in ours.parts}
        assert ("move" in ours.cannot) == unit.immobilized
        if unit.alive and game.step != Step.OVER:
            assert ours.disabled == (unit.disabled_until >= game.turn)


def check_events(scene, log):
    """What an event says has happened is in the position as soon as the event is."""
    position = Position(scene)
    for event in log:
        position.apply(event)
        unit = position.units.get(event.get("unit"))
        match event["event"]:
            case "moved":
                assert position.units[event["units"][0]].hex == event["path"][-1]
            case "destroyed":
                assert unit.status == "destroyed"
            case "disabled" | "recovery":
                assert unit.disabled == (event["event"] == "disabled")
            case "jammed" if event["weapon"] == "gun":
                assert "fire" in unit.cannot


def markers_in_flight(log):
    flying = Counter()
    for event in log:
        sign = 1 if event["event"] in ("missile", "called") else -1
        for key in ("real", "dummies"):
            for at in event.get(key, []):
                flying[at, event["owner"], key == "real"] += sign
    return +flying


def follow(name, player, index):
    playing = DirtsideEngine(case(name=name), [find_player(player, "dirtside")] * 2)
    frame, reader, log = playing.new_frame(), LogReader(playing.case), []
    new_game(playing.setup, frame, 0, index)
    frame.log.on = True
    reader.record_changes(frame)
    scene = describe_scene(playing.case) | {"opening": reader.opening}
    position = Position(scene)
    while frame.game.step != Step.OVER:
        frame.log.count = 0
        advance(playing.setup, frame)
        events = reader.go(frame)
        for event in events or log[-1:]:
            position.apply(event)
        log += events
        check_position(position, frame, reader)
        if any("real" in event for event in events):
            shown = ((at, *marker) for at, h in position.hexes.items() for marker in h.markers)
            assert Counter(shown) == markers_in_flight(log)
    assert log == playing.narrate(0, index, changes=True).log == json.loads(json.dumps(log))
    check_events(scene, log)
    check_causes(scene, log)
    return log


@pytest.mark.parametrize("name", [name for name in EVERY_CASE if name not in BUNDLED])
def test_a_bundled_case(name):
    follow(name, "tactical", 0)


def test_melees_with_every_cause_of_loss():
    logs = [
        follow(MELEE + variant, player, index)
        for variant in ("", ":conventional")
        for player in ("tactical", "random")
        for index in range(5)
    ]
    kinds = {event["cause"]["kind"] for log in logs for event in log if "cause" in event}
    assert kinds == {"attack", "ram", "strike"}
