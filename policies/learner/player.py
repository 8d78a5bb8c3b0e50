"""`LEARNER`: `tactical`, with a network that has the last word on each of its choices."""

import dataclasses

from policies.learner.choosing import FORCED, choose, clear_features, find_chances, record_choice
from policies.learner.firing import choose_target
from policies.learner.goals import choose_goal
from policies.learner.moving import choose_move
from policies.learner.network import Head
from policies.learner.observation import look_over
from policies.learner.placing import choose_number, choose_rally, choose_site
from policies.learner.subject import observe_subject
from policies.learner.workspace import memory_of, workspace_of
from policies.tactical.core.questions import Question
from policies.tactical.core.stance import intent_of
from policies.tactical.player import TACTICAL
from simcore.constants.limits import NOBODY
from simcore.core.dice import below
from simcore.jit import kernel
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

# The logits of overruling `tactical` on a question of yes or no, and of doing so twice running.
_OVERRULE = -5.0
_OVERRULE_AGAIN = 0.0
_EXPLORING_ODDS = 25  # against starting at the first question; they lengthen with each
_MOST_TURNS_EXPLORED = 6
_OTHER_PLAN = -2.5  # the logit of holding back or going in
_SAME_PLAN = 2.5  # what is added if that was the last turn's plan
_PLAN_DOUBLINGS = 1.5  # how far such a plan turns the dials of haste and caution


@kernel
def _explores(game: Game, mind: AgentState, matter: int) -> bool:
    """Whether to overrule whatever the network says, as a few games of practice do for a while.

    Chance alone would seldom find what takes several turns to pay, such as keeping a missile.
    """
    memory = memory_of(mind)
    memory.asked += 1
    if memory.explores_until == 0 and below(mind.stream, _EXPLORING_ODDS * memory.asked) == 0:
        memory.explored = matter
        memory.explores_until = game.turn + below(mind.stream, _MOST_TURNS_EXPLORED)
    return matter == memory.explored and game.turn <= memory.explores_until


@kernel
def _choose_yes_or_no(
    setup: Setup, game: Game, mind: AgentState, question: int, subject: int, suggestion: int
) -> int:
    workspace = workspace_of(mind)
    candidates = workspace.candidates
    memory = memory_of(mind)
    matter = 2 * question + suggestion
    did_overrule = memory.overruled >> matter & 1
    candidates.count = 2
    clear_features(candidates)
    candidates.prior[0] = 0.0
    candidates.prior[1] = _OVERRULE_AGAIN if did_overrule else _OVERRULE
    candidates.features[matter][1] = 2.0
    observe_subject(setup, game, mind, subject)
    if workspace.trace.is_kept and _explores(game, mind, matter):
        overrules = 1
        record_choice(mind, Head.YES_OR_NO, overrules, find_chances(mind, Head.YES_OR_NO), FORCED)
    else:
        overrules = choose(mind, Head.YES_OR_NO)
    memory.overruled ^= (overrules ^ did_overrule) << matter
    return suggestion ^ overrules


@kernel
def _choose_plan(setup: Setup, game: Game, mind: AgentState) -> None:
    """Choose for the whole side, for a turn: to hold back (-1), play as usual (0) or go in (1)."""
    candidates = workspace_of(mind).candidates
    memory = memory_of(mind)
    candidates.count = 3
    clear_features(candidates)
    for k in range(3):
        is_same = k - 1 == memory.plan
        candidates.prior[k] = 0.0 if k == 1 else _OTHER_PLAN + _SAME_PLAN * is_same
        candidates.features[k][k] = 1.0
        candidates.features[3][k] = is_same
    observe_subject(setup, game, mind, NOBODY)
    memory.plan = choose(mind, Head.PLAN) - 1
    intent_of(mind).haste = _PLAN_DOUBLINGS * memory.plan
    intent_of(mind).caution = -_PLAN_DOUBLINGS * memory.plan


@kernel
def overrule(
    setup: Setup, game: Game, mind: AgentState, question: int, subject: int, suggestion: int
) -> int:
    """The learner's answer to a `Question`."""
    if question == Question.GOAL:
        return choose_goal(setup, game, mind, subject, suggestion)
    if question == Question.PLAN:
        memory_of(mind).is_stale = True
        if subject == 0:
            return suggestion
    look_over(setup, game, mind)
    if question == Question.MOVE:
        return choose_move(setup, game, mind, suggestion)
    if question == Question.TARGET:
        return choose_target(setup, game, mind)
    if question == Question.SITE:
        return choose_site(setup, game, mind, subject, suggestion)
    if question == Question.RALLY:
        return choose_rally(setup, game, mind, subject, suggestion)
    if question == Question.PLAN:
        _choose_plan(setup, game, mind)
        return suggestion
    if question >= Question.ENTRY:
        return choose_number(setup, game, mind, question, subject, suggestion)
    return _choose_yes_or_no(setup, game, mind, question, subject, suggestion)


LEARNER = dataclasses.replace(TACTICAL, name="learner", learns=True)
