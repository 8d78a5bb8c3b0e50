"""Plays Dirtside's games of practice."""

from policies.dirtside.learner.workspace import Decision
from policies.learner.gradient import (
    Lesson,
    end_as_predicted,
    is_decided,
    learn_from_game,
    may_stop_early,
)
from simcore.dirtside.rules.ending import judge
from simcore.dirtside.rules.turn import call_advance, new_game
from simcore.dirtside.state.codes import Step
from simcore.dirtside.state.setup import SIDES, Setup
from simcore.dirtside.state.sim_state import SimState
from simcore.jit import kernel
from simcore.jit.addresses import copy

DECAY = 0.9  # for each turn
# The reward that a nat of divergence from the prior costs.
_PENALTY = 1.5e-3
_SIDE_PENALTY = 5e-3  # for a style or a plan
PENALTIES = tuple(
    _SIDE_PENALTY if head in (Decision.STYLE, Decision.PLAN) else _PENALTY
    for head in sorted(Decision)
)
LEAST_BARRIERS = (0.0,) * len(Decision)

# In `work`. They make a unit of it take about as long as in the board game.
_GAME_COST = 3000
_GO_COST = 1  # for each unit in the game
_DECISION_COST = 1.0  # the factor on a seat's own count


@kernel
def _play_game(setup: Setup, frame: SimState, lesson: Lesson) -> None:
    """Play a game and fill `ends`. Most that are decided stop early, with the critic's result."""
    game = frame.game
    judged_turn = 1
    while game.step != Step.OVER:
        mover = game.side
        turn = game.turn
        call_advance(frame.advance, setup, frame)
        lesson.work += _GO_COST * setup.unit_count // 4
        # The side that has the first go of a turn has just looked the position over.
        if turn > judged_turn and game.step != Step.OVER and may_stop_early(lesson):
            judged_turn = turn
            if is_decided(frame.minds[mover], lesson):
                for side in range(SIDES):
                    end_as_predicted(lesson, side, side != mover)
                return
    level = judge(setup, frame)
    for side in range(SIDES):
        copy(lesson.results[side][level], lesson.ends[side])


@kernel
def practise_games(
    setup: Setup, frame: SimState, lesson: Lesson, seed: int, games: int, work: int
) -> None:
    """Play until the lesson's games or its work reach these totals.

    Each game adds a gradient for every side that keeps a trace.
    """
    while lesson.games < games and lesson.work < work:
        new_game(setup, frame, seed, lesson.games)
        _play_game(setup, frame, lesson)
        lesson.games += 1
        lesson.work += _GAME_COST
        for side in range(SIDES):
            learn_from_game(frame.minds[side], lesson, _DECISION_COST)
