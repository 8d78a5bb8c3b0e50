"""Plays the board game's games of practice."""

from policies.learner.gradient import (
    Lesson,
    end_as_predicted,
    is_decided,
    learn_from_game,
    may_stop_early,
)
from policies.learner.network import Head
from simcore.jit import kernel
from simcore.jit.addresses import copy
from simcore.jit.lanes import bit_count
from simcore.ogre.rules.hooks import uses
from simcore.ogre.rules.new_game import new_game
from simcore.ogre.rules.stacks import is_enemy
from simcore.ogre.rules.turn import call_advance, judge
from simcore.ogre.state.codes import Step
from simcore.ogre.state.hooks import AddOn
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import SimState

DECAY = 0.95  # Less would trust the critic too far, and more would add noise.
# The reward that a nat of divergence from the prior costs. Without it, a side settles on one line
# of play, which a fresh opponent then beats.
_PENALTY = 1.5e-3
_SIDE_PENALTY = 1e-2  # for a decision that is made once for the whole side
PENALTIES = tuple(
    _SIDE_PENALTY if head in (Head.NUMBER, Head.RALLY, Head.PLAN) else _PENALTY for head in Head
)
# An option, a zone or a route that is dropped early is never learned well.
LEAST_BARRIERS = tuple(0.2 if head == Head.NUMBER else 0.0 for head in Head)

_GAME_COST = 3000  # in `work`, for each game
_ADD_ON_COST = 0.06  # the share that each optional rule in play adds to the cost of a decision
_DISGUISE_COST = 0.3  # and what is added where each decision needs a disguised copy of the position


@kernel
def _play_game(setup: Setup, sim: SimState, lesson: Lesson) -> None:
    """Play a game and fill `ends`. Most that are decided stop early, with the critic's result."""
    game = sim.game
    may_stop = setup.team_count == 2 and may_stop_early(lesson)
    while game.step != Step.OVER:
        call_advance(sim.advance, setup, sim)
        if may_stop and game.step == Step.FIRE and is_decided(sim.minds[game.side], lesson):
            for side in range(setup.side_count):
                end_as_predicted(lesson, side, is_enemy(setup, game.side, side))
            return
    level = judge(setup, sim)
    for side in range(setup.side_count):
        copy(lesson.results[side][level], lesson.ends[side])


@kernel
def practise_games(
    setup: Setup, sim: SimState, lesson: Lesson, seed: int, games: int, work: int
) -> None:
    """Play until the lesson's games or its work reach these totals.

    Each game adds a gradient for every side that keeps a trace.
    """
    cost = 1 + _ADD_ON_COST * bit_count(setup.rules.add_ons)
    cost += _DISGUISE_COST * uses(setup, AddOn.DISGUISE)
    while lesson.games < games and lesson.work < work:
        new_game(setup, sim, seed, lesson.games)
        _play_game(setup, sim, lesson)
        lesson.games += 1
        lesson.work += _GAME_COST
        for side in range(setup.side_count):
            learn_from_game(sim.minds[side], lesson, cost)
