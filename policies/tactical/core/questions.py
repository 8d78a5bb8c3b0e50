"""The points at which a player that is built on `tactical` may overrule it."""

from enum import auto

from simcore.jit import Code, kernel
from simcore.ogre.rules.decisions import call_overrule
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState


class Question(Code):
    """A choice that `tactical` has just made. Its *subject* is a unit, unless stated."""

    # These are answered with yes or no, and are asked only when either is legal.
    WITHDRAW = 0  # the whole side gives up its goal, and leaves the map
    STAY = auto()  # the whole side stays on the map, though its goal is met
    KEEP_WAITING = auto()  # the whole side stays patient, in a lull or as time runs out
    EXIT = auto()
    WAIT_OFF_MAP = auto()
    MOUNT = auto()
    DISMOUNT = auto()
    RELOAD = auto()
    PICK_UP = auto()
    DROP = auto()
    OVERRUN_AGAIN = auto()
    RAM = auto()  # at the end of a round of an overrun
    LAUNCH = auto()  # a cruise missile; NOBODY is the subject of one from off the map
    SELF_DESTRUCT = auto()
    PLANT_MINE = auto()

    # These are answered with a number, and their subject is how many there are to choose from.
    ENTRY = auto()
    OPTION = auto()
    ROUTE = auto()

    # These are answered with a hex.
    SITE = auto()  # to set up in, among the scored samples
    RALLY = auto()  # to enter by; the subject is the zone
    MOVE = auto()  # among the scored hexes in reach

    GOAL = auto()  # the answer is a goal's place in the side's list; the subject is its `Posture`
    TARGET = auto()  # the answer is a foe of the open volley, whose `Attack` is then made
    DOCTRINE = auto()  # yes or no; the subject is the `Doctrine`
    BUILD = auto()  # the answer is a kind; the subject is the factory's area
    PLAN = auto()  # no answer: a movement step begins or resumes; the subject is 1 for a new turn


@kernel
def final_answer(
    setup: Setup, game: Game, mind: AgentState, question: int, subject: int, suggestion: int
) -> int:
    """`tactical`'s own suggestion, unless the player overrules it."""
    if mind.overrule == 0:
        return suggestion
    return call_overrule(mind.overrule, setup, game, mind, question, subject, suggestion)


@kernel
def agrees_to(
    setup: Setup, game: Game, mind: AgentState, question: int, subject: int, suggestion: bool
) -> bool:
    """The `final_answer` to a question of yes or no."""
    return final_answer(setup, game, mind, question, subject, suggestion) != 0
