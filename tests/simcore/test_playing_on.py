"""Where the engine stops before a scenario's own end, playing on gives the same victory level."""

from collections import Counter

import pytest

from simcore.constants.codes import Ending
from simcore.ogre.rules.facts import is_met
from simcore.ogre.rules.new_game import new_game
from simcore.ogre.rules.turn import _end_player_turn, advance, judge
from simcore.ogre.state.codes import Step
from tests.cases import SCALE
from tests.generated import timed_or_race

SCENARIOS, GAMES = round(240 * SCALE), 6
LONGEST = 90  # turns, which is later than any that these scenarios name


def resume(setup, frame, step):
    """Take play up again after the step in which it was stopped."""
    game = frame.game
    game.ending = Ending.PLAYING
    if game.full_turns == game.turn:
        game.turn, game.player_turn = game.turn + 1, game.player_turn + 1
        game.side, game.step = game.first_side, Step.RECOVERY
    elif step == Step.SECOND_MOVE:
        game.step = step
        _end_player_turn(setup, frame)
    else:
        game.step = step + 1


def play_regardless(engine, frame, index):
    """The level and the turn when play first stopped, and at `end` or after the longest game."""
    setup, game, stops, step = engine.setup, frame.game, [], Step.SET_UP
    new_game(setup, frame, 0, index)
    while True:
        has_ended = setup.end.length and game.turn and is_met(setup, frame, setup.end)
        if game.step == Step.OVER or has_ended:
            if has_ended or game.turn >= LONGEST or not stops:
                stops.append((judge(setup, frame), game.turn))
            if has_ended or game.turn >= LONGEST:
                return stops[0], stops[-1]
            resume(setup, frame, step)
        else:
            step = game.step
            advance(setup, frame)


@pytest.mark.parametrize("player", ["tactical", "rush"])
def test_stopping_early_changes_no_level(player, record_property):
    tally, changed = Counter(), []
    for seed in range(SCENARIOS):
        engine = timed_or_race(seed).engine(player)
        frame = engine.new_frame()
        for index in range(GAMES):
            (level, turn), (last_level, last_turn) = play_regardless(engine, frame, index)
            tally.update({"stopped early": turn < last_turn, f"level {level}": 1})
            changed += [(seed, index)] * (level != last_level)
    record_property("tally", dict(tally))
    assert changed == []
    assert min(tally.values()) > SCENARIOS * GAMES / 8, tally
