"""A random player that overfills a hex whenever it may, which the bundled players seldom do."""

import dataclasses

from policies.baselines.random_player import RANDOM, scratch_of
from policies.baselines.random_player import move as move_at_random
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.core.board import DIRECTIONS
from simcore.jit import kernel
from simcore.ogre.rules.groups import is_counter, is_fighter
from simcore.ogre.rules.orders import order_task
from simcore.ogre.rules.paths import move_fault
from simcore.ogre.rules.stacks import has_room, load_of
from simcore.ogre.state.codes import Verb
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState


@kernel
def _crowd_in(setup: Setup, game: Game, mind: AgentState, counter: int) -> bool:
    """Order a step into a neighbouring hex that has no room, if there is a legal one."""
    order, pace = mind.order, scratch_of(mind.scratch).reach.pace
    for direction in range(DIRECTIONS):
        there = setup.board.neighbour[game.units[counter].hex][direction]
        if there == NOWHERE:
            continue
        order_task(order, Verb.MOVE, counter, NOBODY)
        order.steps = 1
        order.path[0] = there
        is_full = not has_room(setup, game, mind.side, there, load_of(setup, game, counter))
        if is_full and move_fault(setup, game, order, pace) == Fault.NONE:
            return True
    return False


@kernel
def move(setup: Setup, game: Game, mind: AgentState) -> bool:
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        is_able = unit.hex != NOWHERE and is_fighter(unit) and is_counter(game, index)
        if is_able and _crowd_in(setup, game, mind, index):
            return True
    return move_at_random(setup, game, mind)


CROWDING = dataclasses.replace(
    RANDOM, name="crowding", decisions={**RANDOM.decisions, "move": move}
)
