"""Calls a player's own code for the add-ons in play, which is linked only where they are."""

from simcore.compiled import kernel
from simcore.rules.decisions import call_advice
from simcore.state.frame import Mind
from simcore.state.game import Game
from simcore.state.setup import Setup


@kernel
def consult(setup: Setup, game: Game, mind: Mind, advice: int, subject: int) -> None:
    junction = mind.advice[advice]
    for k in range(junction.count):
        call_advice(junction.addresses[k], setup, game, mind, subject)
