"""Other ways to play a whole game than `tactical`'s own, which a player built on it may choose."""

from enum import auto

from policies.tactical.core.questions import Question, agrees_to
from simcore.jit import Code, kernel
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState


class Doctrine(Code):
    """A standing order for the whole side. One counter alone would gain nothing by following it."""

    MOUNTED_LAUNCHERS = 0  # Squads with missiles have the first claim on transports.
    NO_FORMATION = auto()  # No counter waits for the others, or keeps near them.
    SLOW_UNITS_FIRST = auto()  # Faster units wait off the map, so that all arrive together.
    GUNS_FIRST = auto()  # Counters make for the enemy's long-range guns, before its other units.
    ESCORTED_FLEET = auto()  # Faster units set out with the landing craft.
    DISPERSED_FLEET = auto()  # Landing craft sail apart, even where stacks could share smoke.


@kernel
def follows(setup: Setup, game: Game, mind: AgentState, doctrine: int) -> bool:
    """Whether the side follows a `Doctrine` in this game. Ask only where it would change play."""
    return agrees_to(setup, game, mind, Question.DOCTRINE, doctrine, False)
