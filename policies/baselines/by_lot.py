"""Makes any player of the board game draw its options, entries and routes by lot."""

import dataclasses

from simcore.core.dice import below
from simcore.core.engine import Player
from simcore.jit import kernel
from simcore.ogre.state.game import Game
from simcore.ogre.state.hooks import AddOn
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState


@kernel
def any_entry(setup: Setup, game: Game, mind: AgentState, choices: int) -> int:
    """Any of the entry zones."""
    return below(mind.stream, choices)


def choosing_by_lot(player: Player) -> Player:
    """The player, but for those choices. The engine draws any that a player has no hook for."""
    hooks = {
        add_on: {name: hook for name, hook in own.items() if name != "choose"}
        if add_on in (AddOn.OPTIONS, AddOn.ROUTES)
        else own
        for add_on, own in player.hooks.items()
    }
    decisions = {**player.decisions, "choose_entry": any_entry}
    return dataclasses.replace(player, decisions=decisions, hooks=hooks)
