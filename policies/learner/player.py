"""`LEARNER`: `tactical`, with a network that has the last word on each of its choices."""

import dataclasses

from policies.learner.building import choose_build
from policies.learner.choosing import FORCED, choose, clear_features, find_chances, record_choice
from policies.learner.firing import choose_target
from policies.learner.goals import choose_goal
from policies.learner.gradient import SelfPlay
from policies.learner.moving import choose_move
from policies.learner.network import Head
from policies.learner.observation import look_over
from policies.learner.placing import choose_number, choose_rally, choose_site
from policies.learner.planning import choose_doctrine, choose_plan
from policies.learner.self_play import DECAY, LEAST_BARRIERS, PENALTIES, practise_games
from policies.learner.starting_network import starting_network
from policies.learner.subject import observe_subject
from policies.learner.workspace import Workspace, memory_of, workspace_of
from policies.tactical.core.questions import Question
from policies.tactical.player import TACTICAL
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
def overrule(
    setup: Setup, game: Game, mind: AgentState, question: int, subject: int, suggestion: int
) -> int:
    """The learner's answer to a `Question`."""
    if question == Question.GOAL:
        return choose_goal(setup, game, mind, subject, suggestion)
    if question == Question.DOCTRINE:
        return choose_doctrine(setup, game, mind, subject)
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
    if question == Question.BUILD:
        return choose_build(setup, game, mind, subject)
    if question == Question.RALLY:
        return choose_rally(setup, game, mind, subject, suggestion)
    if question == Question.PLAN:
        choose_plan(setup, game, mind)
        return suggestion
    if question >= Question.ENTRY:
        return choose_number(setup, game, mind, question, subject, suggestion)
    return _choose_yes_or_no(setup, game, mind, question, subject, suggestion)


_LEARNING = SelfPlay(
    overrule, Workspace, practise_games, DECAY, PENALTIES, LEAST_BARRIERS, starting_network
)
LEARNER = dataclasses.replace(TACTICAL, name="learner", learning=_LEARNING)
