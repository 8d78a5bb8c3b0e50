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
def _begin_decision(setup: Setup, game: Game, mind: AgentState, allowed: int) -> None:
    state = tool_state_of(mind)
    state.setup = address_of(setup)
    state.game = address_of(game)
    state.allowed = allowed
    state.response = Response.NOTHING
    state.listed_counter = NOBODY


@kernel
def _ask_own(setup: Setup, game: Game, mind: AgentState, own: int, allowed: int) -> int:
    """The answer of a user's function, checked against what it has ordered."""
    _begin_decision(setup, game, mind, allowed)
    answer = _call_own(own, setup, game, mind)
    has_ordered = tool_state_of(mind).response != Response.NOTHING
    if answer != 1 and has_ordered:
        raise IllegalOrderError("it wrote an order and did not return it: `return order_...(...)`")
    if answer != 0 and answer != INHERIT and not has_ordered:
        raise IllegalOrderError("it gave no order, so it should return False or INHERIT")
    return answer


@kernel
def _hide_users_moves(setup: Setup, game: Game, mind: AgentState, is_hidden: bool) -> None:
    """Make what the user has moved look stopped while the base thinks; or undo that."""
    state, side = tool_state_of(mind), setup.sides[mind.side]
    for index in range(side.first_unit, side.end_unit):
        pace = game.units[index].pace
        if state.moved_by[index] != Mover.USER:
            continue
        if is_hidden:
            state.was_stopped[index] = pace.stopped
            pace.stopped = True
        else:
            pace.stopped = state.was_stopped[index]


@kernel
def _refresh_base_plan(setup: Setup, game: Game, mind: AgentState, plan: int, replan: int) -> None:
    state = tool_state_of(mind)
    if state.base_plan_is_stale:
        call_plan(replan if state.base_has_planned else plan, setup, game, mind)
        state.base_plan_is_stale = False
        state.base_has_planned = True


@kernel
def _ask_base(
    setup: Setup, game: Game, mind: AgentState, base: int, plan: int, replan: int
) -> bool:
    state, order = tool_state_of(mind), mind.order
    _hide_users_moves(setup, game, mind, True)
    _refresh_base_plan(setup, game, mind, plan, replan)
    has_order = call_orders(base, setup, game, mind)
    _hide_users_moves(setup, game, mind, False)
    if has_order and order.verb == Verb.MOVE:
        for k in range(order.count):
            state.moved_by[order.units[k]] = Mover.BASE
    return has_order


@kernel
def dispatch_plan(
    setup: Setup, game: Game, mind: AgentState, own: int, plan: int, moves: int, fires: int
) -> None:
    """Open a step. Where the user `moves` or `fires`, the base plans only once it is needed."""
    state, side = tool_state_of(mind), setup.sides[mind.side]
    state.base_plan_is_stale = True
    state.base_has_planned = False
    for index in range(side.first_unit, side.end_unit):
        # A movement step is opened again if a unit can still enter.
        has_moved = game.step != Step.FIRE and game.units[index].pace.started
        state.moved_by[index] = Mover.USER if has_moved else Mover.NO_ONE
    if own != 0:
        _ask_own(setup, game, mind, own, OrderKind.NO_ORDERS)
    if not (fires if game.step == Step.FIRE else moves):
        call_plan(plan, setup, game, mind)


@kernel
def dispatch_step_order(
    setup: Setup, game: Game, mind: AgentState, own: int, base: int, plan: int, replan: int
) -> bool:
    """Answer `move` or `fire`. A counter that stays is done for the step, so the loop ends."""
    state = tool_state_of(mind)
    allowed = OrderKind.ATTACKS if game.step == Step.FIRE else OrderKind.MOVES
    while True:
        answer = _ask_own(setup, game, mind, own, allowed)
        if answer == 1:
            state.base_plan_is_stale = True
        if state.response != Response.STAY:
            break
    if answer == INHERIT:
        return _ask_base(setup, game, mind, base, plan, replan)
    if answer == 0 and setup.rules.add_ons != 0:
        # The base's hooks for the add-ons come next, and read its plan.
        _refresh_base_plan(setup, game, mind, plan, replan)
    return answer == 1


@kernel
def dispatch_order(
    setup: Setup, game: Game, mind: AgentState, own: int, base: int, allowed: int
) -> bool:
    """Answer `muster` or `overrun_fire`, which follow no plan."""
    answer = _ask_own(setup, game, mind, own, allowed)
    return call_orders(base, setup, game, mind) if answer == INHERIT else answer == 1


@kernel
def dispatch_choice(
    setup: Setup, game: Game, mind: AgentState, subject: int, own: int, base: int
) -> int:
    """Answer a decision that picks a number."""
    _begin_decision(setup, game, mind, OrderKind.NO_ORDERS)
    answer = call_choice(own, setup, game, mind, subject)
    return call_choice(base, setup, game, mind, subject) if answer == INHERIT else answer


@kernel
def dispatch_deploy(
    setup: Setup, game: Game, mind: AgentState, counter: int, own: int, base: int
) -> int:
    """Answer `deploy`. Field works go to the base, which sites them here if it has no hook."""
    if game.units[counter].category == Category.WORKS:
        return call_choice(base, setup, game, mind, counter)
    return dispatch_choice(setup, game, mind, counter, own, base)
