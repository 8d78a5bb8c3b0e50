"""The toolkit's moves. An order is checked at once, to blame the line that gave it."""

from policies.custom.state import (
    Asked,
    Claim,
    Given,
    check_hex,
    check_unit,
    desk_of,
    game_of,
    setup_of,
)
from policies.shared.hexes import open_reach
from simcore.jit import kernel
from simcore.jit.user_code.tools import END, series, tool
from simcore.messages.errors import IllegalOrderError
from simcore.ogre.rules import orders
from simcore.ogre.rules.charges import charge_fault
from simcore.ogre.rules.detachments import detachment_of
from simcore.ogre.rules.groups import is_counter
from simcore.ogre.rules.paths import move_fault, read_pace
from simcore.ogre.rules.reach import flood, left_at
from simcore.ogre.rules.setting_up import deploy_fault
from simcore.ogre.rules.stacks import enemy_holds
from simcore.ogre.state.codes import Step, Verb
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import AgentState, Order
from simcore.ogre.state.game import Game
from simcore.ogre.state.limits import NOBODY, NOWHERE
from simcore.ogre.state.reach import UNSEEN
from simcore.ogre.state.setup import Setup


@kernel
def _is_own_counter(game: Game, mind: AgentState, index: int) -> bool:
    return game.units[index].side == mind.side and is_counter(game, index)


@kernel
def _try_move(
    setup: Setup, game: Game, mind: AgentState, order: Order, counter: int, to: int
) -> bool:
    """Write the move, or the ram, to another hex in reach, and say whether it is legal."""
    desk, victim = desk_of(mind), game.first_here[to] if setup.rules.ramming else NOBODY
    while victim != NOBODY:
        orders.order_ram(order, desk.reach, counter, victim, to)
        if charge_fault(setup, game, order, desk.pace) == Fault.NONE:
            return True
        victim = game.units[victim].next_here
    orders.order_move(order, desk.reach, counter, to, False)
    return move_fault(setup, game, order, desk.pace) == Fault.NONE


@kernel
def _flood(setup: Setup, game: Game, mind: AgentState, counter: int) -> None:
    desk = desk_of(mind)
    open_reach(setup, mind, desk.reach)
    flood(setup, game, counter, desk.reach)


@kernel
def _list(mind: AgentState, at: int) -> None:
    desk = desk_of(mind)
    desk.next_hex[at], desk.first_hex = desk.first_hex, at


@kernel
def _list_starts(setup: Setup, game: Game, mind: AgentState, counter: int) -> None:
    zone = detachment_of(setup, counter).zone
    for k in range(setup.regions[zone].count - 1 if zone != NOWHERE else -1, -1, -1):
        if deploy_fault(setup, game, counter, setup.regions[zone].hexes[k]) == Fault.NONE:
            _list(mind, setup.regions[zone].hexes[k])


@kernel
def _list_moves(setup: Setup, game: Game, mind: AgentState, counter: int) -> None:
    desk, here = desk_of(mind), game.units[counter].hex
    is_moving = game.side == mind.side and game.step != Step.FIRE and game.fight.hex == NOWHERE
    if is_moving and _is_own_counter(game, mind, counter) and desk.claims[counter] != Claim.USER:
        _flood(setup, game, mind, counter)
        for k in range(desk.reach.count - 1, -1, -1):
            to = desk.reach.hexes[k]
            if to != here and _try_move(setup, game, mind, desk.trial, counter, to):
                _list(mind, to)
    if here != NOWHERE:
        _list(mind, here)


@series
def reachable(after: int, mind: AgentState, counter: int) -> int:
    """Each hex where one of the side's counters may end its move, its own first; or set up."""
    setup, game, desk = setup_of(mind), game_of(mind), desk_of(mind)
    check_unit(setup, counter)
    if game.units[counter].side != mind.side:
        raise ValueError("`reachable` is for the side's own counters")
    if desk.listed != counter:
        desk.listed, desk.first_hex = counter, END
        if game.step == Step.SET_UP:
            _list_starts(setup, game, mind, counter)
        else:
            _list_moves(setup, game, mind, counter)
    return desk.first_hex if after == END else desk.next_hex[after]


@kernel
def _can_enter(setup: Setup, game: Game, mind: AgentState, counter: int) -> bool:
    desk = desk_of(mind)
    desk.listed, desk.first_hex = counter, END
    _list_moves(setup, game, mind, counter)
    return desk.first_hex != END


@series
def movers(after: int, mind: AgentState) -> int:
    """The counters that can still be moved in this step, with those that can enter the map."""
    setup, game, desk = setup_of(mind), game_of(mind), desk_of(mind)
    if desk.asked != Asked.MOVES:
        raise ValueError("`movers` is for `move`; elsewhere, loop over `counters`")
    side = setup.sides[mind.side]
    for index in range(max(after + 1, side.first_unit), side.end_unit):
        if is_counter(game, index) and desk.claims[index] == Claim.NO_ONE:
            read_pace(game, index, desk.pace)
            if desk.pace.points > 0 and not desk.pace.stopped:
                if game.units[index].hex != NOWHERE or _can_enter(setup, game, mind, index):
                    return index
    return END


@kernel
def _claim(game: Game, mind: AgentState, squad: int) -> None:
    while squad != NOBODY:
        desk_of(mind).claims[squad] = Claim.USER
        squad = game.units[squad].next_squad


@kernel
def _check_mover(setup: Setup, game: Game, mind: AgentState, counter: int) -> None:
    desk = desk_of(mind)
    if desk.asked != Asked.MOVES:
        raise IllegalOrderError("only `move` can order a move")
    if desk.given != Given.NOTHING:
        raise IllegalOrderError("it has given an order already: return each one")
    if not _is_own_counter(game, mind, counter):
        raise IllegalOrderError("that is not one of the side's counters")
    if desk.claims[counter] == Claim.USER:
        raise IllegalOrderError("that counter has had its move; loop over `movers`")


@tool
def order_move(mind: AgentState, counter: int, to: int) -> bool:
    """Send a counter to a `reachable` hex, or keep it in its own. That ends its move.

    In an enemy's hex it overruns or rams, and may then move on.
    """
    setup, game, desk, order = setup_of(mind), game_of(mind), desk_of(mind), mind.order
    check_unit(setup, counter)
    check_hex(setup, to)
    orders.order_task(order, Verb.MOVE, counter, NOBODY)
    order.steps, order.path[0] = 1, to  # for the message, if it is refused
    _check_mover(setup, game, mind, counter)
    stays = to == game.units[counter].hex
    if not stays:
        if desk.listed != counter:
            _flood(setup, game, mind, counter)
        if left_at(desk.reach, to) == UNSEEN or not _try_move(
            setup, game, mind, order, counter, to
        ):
            raise IllegalOrderError("that hex is not `reachable`: too far, barred or full")
    if stays or not enemy_holds(setup, game, mind.side, to):
        _claim(game, mind, counter)
    desk.given, desk.listed = Given.STAY if stays else Given.ORDER, NOBODY
    return True
