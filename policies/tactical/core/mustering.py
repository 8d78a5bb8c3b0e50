"""Who starts the game in a transport."""

from policies.orders.mustering import muster, order_freight, order_loading
from policies.tactical.core.doctrines import Doctrine, follows
from simcore.constants.limits import GROUP
from simcore.jit import kernel
from simcore.ogre.state.codes import Aim, Category
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState


@kernel
def _starts_riding(setup: Setup, side: int) -> bool:
    """Whether a side fills its transports: it is going somewhere, and riders can get off."""
    for k in range(setup.sides[side].goal_count):
        if setup.sides[side].goals[k].aim == Aim.GUARD:
            return False
    return setup.rules.stack_load > GROUP


@kernel
def _has_compulsory_riders(setup: Setup, side: int) -> bool:
    found = False
    for index in range(setup.sides[side].first_unit, setup.sides[side].end_unit):
        found |= setup.pieces[index].rides
    return found


@kernel
def muster_mounted(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Muster the side. Riders cannot fire a missile, so as a rule the seats go to rifle squads."""
    rides = _starts_riding(setup, mind.side)
    has_free_seats = rides and not _has_compulsory_riders(setup, mind.side)
    if has_free_seats and order_loading(setup, game, mind, Category.INFANTRY, True):
        if follows(setup, game, mind, Doctrine.MOUNTED_LAUNCHERS):
            return True
    if order_freight(setup, game, mind):
        return True
    if rides and order_loading(setup, game, mind, Category.INFANTRY, False):
        return True
    return muster(setup, game, mind)
