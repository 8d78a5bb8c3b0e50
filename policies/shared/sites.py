"""Legal hexes for the mines and field works that a side starts with."""

from simcore.addons.works import site_fault
from simcore.compiled import kernel
from simcore.rules.detachments import zone_of
from simcore.rules.dice import below
from simcore.state.faults import Fault
from simcore.state.frame import Mind
from simcore.state.game import Game
from simcore.state.limits import NOWHERE
from simcore.state.setup import Setup


@kernel
def random_site(setup: Setup, game: Game, mind: Mind, piece: int) -> int:
    """The first legal hex on from one picked at random."""
    zone = zone_of(setup, piece)
    start = below(mind.stream, zone.count)
    for k in range(zone.count):
        at = zone.hexes[(start + k) % zone.count]
        if site_fault(setup, game, piece, at) == Fault.NONE:
            return at
    return NOWHERE
