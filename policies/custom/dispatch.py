"""Asks a user's function first, and the base player when that answers INHERIT.

`own`, `base`, `plan` and `replan` are addresses, so these kernels serve every user's player.
"""

from policies.custom.state import Mover, OrderKind, Response, tool_state_of
from simcore.constants.limits import NOBODY
from simcore.jit import address_of, kernel, pointer
from simcore.messages.errors import IllegalOrderError
from simcore.ogre.rules.decisions import call_choice, call_orders, call_plan
from simcore.ogre.state.codes import Category, Step, Verb
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

INHERIT = -(2**31)


@pointer
def _call_own(address: int, setup: Setup, game: Game, mind: AgentState) -> int:
    raise NotImplementedError


@kernel
def _open_desk(setup: Setup, game: Game, mind: AgentState, asked: int) -> None:
    desk = tool_state_of(mind)
    desk.setup, desk.game = address_of(setup), address_of(game)
    desk.asked, desk.given, desk.listed = asked, Response.NOTHING, NOBODY


@kernel
def _ask_own(setup: Setup, game: Game, mind: AgentState, own: int, asked: int) -> int:
    _open_desk(setup, game, mind, asked)
    answer, has_ordered = (
        _call_own(own, setup, game, mind),
        tool_state_of(mind).given != Response.NOTHING,
    )
    if answer != 1 and has_ordered:
        raise IllegalOrderError("it wrote an order and did not return it: `return order_...(...)`")
    if answer != 0 and answer != INHERIT and not has_ordered:
        raise IllegalOrderError("it gave no order, so it should return False or INHERIT")
    return answer


@kernel
def _pin(setup: Setup, game: Game, mind: AgentState, pinned: bool) -> None:
    """While the base thinks, what the user has moved looks stopped. Unpinning undoes it all."""
    desk, side = tool_state_of(mind), setup.sides[mind.side]
    for index in range(side.first_unit, side.end_unit):
        pace = game.units[index].pace
        if desk.claims[index] == Mover.USER and pinned:
            desk.was_stopped[index], pace.stopped = pace.stopped, True
        elif desk.claims[index] == Mover.USER:
            pace.stopped = desk.was_stopped[index]


@kernel
def _catch_up(setup: Setup, game: Game, mind: AgentState, plan: int, replan: int) -> None:
    desk = tool_state_of(mind)
    if desk.is_stale:
        call_plan(replan if desk.has_planned else plan, setup, game, mind)
        desk.is_stale, desk.has_planned = False, True


@kernel
def _ask_base(
    setup: Setup, game: Game, mind: AgentState, base: int, plan: int, replan: int
) -> bool:
    desk, order = tool_state_of(mind), mind.order
    _pin(setup, game, mind, True)
    _catch_up(setup, game, mind, plan, replan)
    has_order = call_orders(base, setup, game, mind)
    _pin(setup, game, mind, False)
    for k in range(order.count if has_order and order.verb == Verb.MOVE else 0):
        desk.claims[order.units[k]] = Mover.BASE
    return has_order


@kernel
def open_step(
    setup: Setup, game: Game, mind: AgentState, own: int, plan: int, moves: int, fires: int
) -> None:
    """Where the user `moves` or `fires`, the base plans only once it is needed."""
    desk, side = tool_state_of(mind), setup.sides[mind.side]
    desk.is_stale, desk.has_planned = True, False
    for index in range(side.first_unit, side.end_unit):
        # A movement step is opened again if a unit can still enter.
        has_moved = game.step != Step.FIRE and game.units[index].pace.started
        desk.claims[index] = Mover.USER if has_moved else Mover.NO_ONE
    if own != 0:
        _ask_own(setup, game, mind, own, OrderKind.NO_ORDERS)
    if not (fires if game.step == Step.FIRE else moves):
        call_plan(plan, setup, game, mind)


@kernel
def step_order(
    setup: Setup, game: Game, mind: AgentState, own: int, base: int, plan: int, replan: int
) -> bool:
    """`move` and `fire`. Each stay claims a counter, so the loop ends."""
    desk, asked = (
        tool_state_of(mind),
        OrderKind.ATTACKS if game.step == Step.FIRE else OrderKind.MOVES,
    )
    while True:
        answer = _ask_own(setup, game, mind, own, asked)
        desk.is_stale |= answer == 1
        if desk.given != Response.STAY:
            break
    if answer == INHERIT:
        return _ask_base(setup, game, mind, base, plan, replan)
    if answer == 0 and setup.rules.add_ons != 0:  # its counsel comes next, and reads its plan
        _catch_up(setup, game, mind, plan, replan)
    return answer == 1


@kernel
def other_order(
    setup: Setup, game: Game, mind: AgentState, own: int, base: int, asked: int
) -> bool:
    """`muster` and `overrun_fire`, which follow no plan."""
    answer = _ask_own(setup, game, mind, own, asked)
    return call_orders(base, setup, game, mind) if answer == INHERIT else answer == 1


@kernel
def choice(setup: Setup, game: Game, mind: AgentState, subject: int, own: int, base: int) -> int:
    _open_desk(setup, game, mind, OrderKind.NO_ORDERS)
    answer = call_choice(own, setup, game, mind, subject)
    return call_choice(base, setup, game, mind, subject) if answer == INHERIT else answer


@kernel
def start_hex(setup: Setup, game: Game, mind: AgentState, counter: int, own: int, base: int) -> int:
    """A base with no counsel for field works sites them through `deploy`."""
    if game.units[counter].category == Category.WORKS:
        return call_choice(base, setup, game, mind, counter)
    return choice(setup, game, mind, counter, own, base)
