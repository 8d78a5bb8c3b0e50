"""Legal hexes for the mines and field works that a side starts with."""

from simcore.jit import kernel
from simcore.ogre.addons.works import site_fault
from simcore.ogre.rules.detachments import zone_of
from simcore.ogre.rules.dice import below
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import AgentState
from simcore.ogre.state.game import Game
from simcore.ogre.state.limits import NOWHERE
from simcore.ogre.state.setup import Setup


@kernel
def random_site(setup: Setup, game: Game, mind: AgentState, piece: int) -> int:
    """The first legal hex on from one picked at random."""
    zone = zone_of(setup, piece)
    start = below(mind.stream, zone.count)
    for k in range(zone.count):
        at = zone.hexes[(start + k) % zone.count]
        if site_fault(setup, game, piece, at) == Fault.NONE:
            return at
    return NOWHERE
