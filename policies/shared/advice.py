"""Calls a player's own code for the add-ons in play, which is linked only where they are."""

from simcore.jit import kernel
from simcore.ogre.rules.decisions import call_advice
from simcore.ogre.state.frame import AgentState
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup


@kernel
def consult(setup: Setup, game: Game, mind: AgentState, advice: int, subject: int) -> None:
    junction = mind.advice[advice]
    for k in range(junction.count):
        call_advice(junction.addresses[k], setup, game, mind, subject)
