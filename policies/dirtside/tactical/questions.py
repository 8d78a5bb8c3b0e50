"""The points at which a player that is built on Dirtside's `tactical` may overrule it."""

from enum import auto

from simcore.dirtside.rules.decisions import call_overrule
from simcore.dirtside.state.setup import Setup
from simcore.dirtside.state.sim_state import AgentState, Game
from simcore.jit import Code, kernel


class Question(Code):
    """A choice that `tactical` has just made. Its *subject* is the unit that acts, if any."""

    # These two have no answer, but may change the weights in the scratch.
    STYLE = 0  # a game begins
    PLAN = auto()  # a go begins

    SITE = auto()  # the answer is a hex to set up in
    ACTIVATION = auto()  # a ready unit, by the scratch's `urgency`, or PASS
    MOVE = auto()  # a place in the scratch's `moves`
    TARGET = auto()  # for one gun, a place in the scratch's `targets`; or NOBODY, to hold its fire
    WARHEAD = auto()  # a `Sheaf`, COUNTER_BATTERY or KEEP


@kernel
def final_answer(
    setup: Setup, game: Game, mind: AgentState, question: int, subject: int, suggestion: int
) -> int:
    """`tactical`'s own suggestion, unless the player overrules it."""
    if mind.overrule == 0:
        return suggestion
    return call_overrule(mind.overrule, setup, game, mind, question, subject, suggestion)
