"""The kernel by which Dirtside's `learner` has the last word on each of `tactical`'s choices."""

from policies.dirtside.learner.activation import choose_activation
from policies.dirtside.learner.firing import choose_target, choose_warhead
from policies.dirtside.learner.moving import choose_move
from policies.dirtside.learner.placing import choose_site
from policies.dirtside.learner.planning import choose_plan, choose_style
from policies.dirtside.learner.self_play import DECAY, LEAST_BARRIERS, PENALTIES, practise_games
from policies.dirtside.learner.workspace import Workspace
from policies.dirtside.tactical.questions import Question
from policies.learner.gradient import SelfPlay
from simcore.dirtside.state.setup import Setup
from simcore.dirtside.state.sim_state import AgentState, Game
from simcore.jit import kernel


@kernel
def overrule(
    setup: Setup, game: Game, mind: AgentState, question: int, subject: int, suggestion: int
) -> int:
    """The learner's answer to a `Question`."""
    if question == Question.ACTIVATION:
        return choose_activation(setup, game, mind, suggestion)
    if question == Question.MOVE:
        return choose_move(setup, game, mind, subject, suggestion)
    if question == Question.TARGET:
        return choose_target(setup, game, mind, subject, suggestion)
    if question == Question.WARHEAD:
        return choose_warhead(setup, game, mind, subject, suggestion)
    if question == Question.SITE:
        return choose_site(setup, game, mind, subject, suggestion)
    if question == Question.STYLE:
        choose_style(setup, game, mind)
    else:
        choose_plan(setup, game, mind)
    return suggestion


LEARNING = SelfPlay(overrule, Workspace, practise_games, DECAY, PENALTIES, LEAST_BARRIERS)
