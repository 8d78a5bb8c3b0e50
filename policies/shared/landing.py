"""Going ashore by the first legal way."""

from policies.shared.aiming import order_at
from simcore.jit import kernel
from simcore.ogre.addons.landings import landing_fault
from simcore.ogre.rules.dice import below
from simcore.ogre.rules.groups import is_fighter
from simcore.ogre.state.board import DIRECTIONS
from simcore.ogre.state.codes import Step, Verb
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import AgentState, Order
from simcore.ogre.state.game import Game
from simcore.ogre.state.limits import NOBODY, NOWHERE
from simcore.ogre.state.setup import Setup


@kernel
def order_ashore(order: Order, counter: int, at: int) -> bool:
    """Returns True."""
    return order_at(order, Verb.LAND, counter, at)


@kernel
def is_by_land(setup: Setup, game: Game, index: int) -> bool:
    """A counter that is carried, in a hex from which it might land in this step."""
    unit = game.units[index]
    is_aboard = unit.carrier != NOBODY and unit.leader == index and unit.hex != NOWHERE
    return is_aboard and game.step == Step.MOVEMENT and is_fighter(unit)


@kernel
def order_landing(setup: Setup, game: Game, mind: AgentState) -> bool:
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        first = below(mind.stream, DIRECTIONS) if is_by_land(setup, game, index) else NOWHERE
        for k in range(0 if first == NOWHERE else DIRECTIONS):
            at = setup.board.neighbour[game.units[index].hex][(first + k) % DIRECTIONS]
            if landing_fault(setup, game, index, at) == Fault.NONE:
                return order_ashore(mind.order, index, at)
    return False
