"""The toolkit's moves and attacks. An order is checked at once, to blame the line that gave it."""

import math

from policies.custom.state import (
    Mover,
    OrderKind,
    Response,
    check_hex,
    check_unit,
    game_of,
    setup_of,
    tool_state_of,
)
from policies.features.hexes import reset_reach
from policies.orders.attacks import add_weapon, add_weapons, begin_attack, has_part, may_attack
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.jit.user_code.tools import END, series, tool
from simcore.messages.errors import IllegalOrderError
from simcore.ogre.rules import orders
from simcore.ogre.rules.deployment import deploy_fault
from simcore.ogre.rules.detachments import detachment_of
from simcore.ogre.rules.groups import is_counter
from simcore.ogre.rules.odds import HALVES, odds_column, target_defense
from simcore.ogre.rules.paths import move_fault, read_pace
from simcore.ogre.rules.ramming import ram_fault
from simcore.ogre.rules.reach import find_reach, points_left_at
from simcore.ogre.rules.stacks import enemy_holds
from simcore.ogre.state.codes import WEAPONS, Category, Column, Step, Verb, Weapon
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game
from simcore.ogre.state.reach import UNSEEN
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState, Order


@kernel
def _is_own_counter(game: Game, mind: AgentState, index: int) -> bool:
    return game.units[index].side == mind.side and is_counter(game, index)


@kernel
def _try_move(
    setup: Setup, game: Game, mind: AgentState, order: Order, counter: int, to: int
) -> bool:
    """Write the move, or the ram, to another hex in reach, and say whether it is legal."""
    desk, victim = tool_state_of(mind), game.first_here[to] if setup.rules.ramming else NOBODY
    while victim != NOBODY:
        orders.order_ram(order, desk.reach, counter, victim, to)
        if ram_fault(setup, game, order, desk.pace) == Fault.NONE:
            return True
        victim = game.units[victim].next_here
    orders.order_move(order, desk.reach, counter, to, False)
    return move_fault(setup, game, order, desk.pace) == Fault.NONE


@kernel
def _flood(setup: Setup, game: Game, mind: AgentState, counter: int) -> None:
    desk = tool_state_of(mind)
    reset_reach(setup, mind, desk.reach)
    find_reach(setup, game, counter, desk.reach)


@kernel
def _list(mind: AgentState, at: int) -> None:
    desk = tool_state_of(mind)
    desk.next_hex[at], desk.first_hex = desk.first_hex, at


@kernel
def _list_starts(setup: Setup, game: Game, mind: AgentState, counter: int) -> None:
    zone = detachment_of(setup, counter).zone
    for k in range(setup.regions[zone].count - 1 if zone != NOWHERE else -1, -1, -1):
        if deploy_fault(setup, game, counter, setup.regions[zone].hexes[k]) == Fault.NONE:
            _list(mind, setup.regions[zone].hexes[k])


@kernel
def _list_moves(setup: Setup, game: Game, mind: AgentState, counter: int) -> None:
    desk, here = tool_state_of(mind), game.units[counter].hex
    is_moving = game.side == mind.side and game.step != Step.FIRE and game.fight.hex == NOWHERE
    if is_moving and _is_own_counter(game, mind, counter) and desk.claims[counter] != Mover.USER:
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
    setup, game, desk = setup_of(mind), game_of(mind), tool_state_of(mind)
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
    desk = tool_state_of(mind)
    desk.listed, desk.first_hex = counter, END
    _list_moves(setup, game, mind, counter)
    return desk.first_hex != END


@series
def movers(after: int, mind: AgentState) -> int:
    """The counters that can still be moved in this step, with those that can enter the map."""
    setup, game, desk = setup_of(mind), game_of(mind), tool_state_of(mind)
    if desk.asked != OrderKind.MOVES:
        raise ValueError("`movers` is for `move`; elsewhere, loop over `counters`")
    side = setup.sides[mind.side]
    for index in range(max(after + 1, side.first_unit), side.end_unit):
        if is_counter(game, index) and desk.claims[index] == Mover.NO_ONE:
            read_pace(game, index, desk.pace)
            if desk.pace.points > 0 and not desk.pace.stopped:
                if game.units[index].hex != NOWHERE or _can_enter(setup, game, mind, index):
                    return index
    return END


@kernel
def _claim(game: Game, mind: AgentState, squad: int) -> None:
    while squad != NOBODY:
        tool_state_of(mind).claims[squad] = Mover.USER
        squad = game.units[squad].next_squad


@kernel
def _check_mover(setup: Setup, game: Game, mind: AgentState, counter: int) -> None:
    desk = tool_state_of(mind)
    if desk.asked != OrderKind.MOVES:
        raise IllegalOrderError("only `move` can order a move")
    if desk.given != Response.NOTHING:
        raise IllegalOrderError("it has given an order already: return each one")
    if not _is_own_counter(game, mind, counter):
        raise IllegalOrderError("that is not one of the side's counters")
    if desk.claims[counter] == Mover.USER:
        raise IllegalOrderError("that counter has had its move; loop over `movers`")


@tool
def order_move(mind: AgentState, counter: int, to: int) -> bool:
    """Send a counter to a `reachable` hex, or keep it in its own. That ends its move.

    In an enemy's hex it overruns or rams, and may then move on.
    """
    setup, game, desk, order = setup_of(mind), game_of(mind), tool_state_of(mind), mind.order
    check_unit(setup, counter)
    check_hex(setup, to)
    orders.order_task(order, Verb.MOVE, counter, NOBODY)
    order.steps, order.path[0] = 1, to  # for the message, if it is refused
    _check_mover(setup, game, mind, counter)
    stays = to == game.units[counter].hex
    if not stays:
        if desk.listed != counter:
            _flood(setup, game, mind, counter)
        if points_left_at(desk.reach, to) == UNSEEN or not _try_move(
            setup, game, mind, order, counter, to
        ):
            raise IllegalOrderError("that hex is not `reachable`: too far, barred or full")
    if stays or not enemy_holds(setup, game, mind.side, to):
        _claim(game, mind, counter)
    desk.given, desk.listed = Response.STAY if stays else Response.ORDER, NOBODY
    return True


_BEST_ODDS = 5.0
_ALL = 1 << 30


@kernel
def _may_join(game: Game, index: int, shooter: int) -> bool:
    return shooter == NOBODY or index == shooter or game.units[index].leader == shooter


@kernel
def _gather(mind: AgentState, order: Order, shooter: int, missiles: bool, enough: int) -> int:
    """Add weapons until they bring `enough` halves. An Ogre's missiles come last."""
    setup, game, halves = setup_of(mind), game_of(mind), 0
    side = setup.sides[mind.side]
    for index in range(side.first_unit, side.end_unit):
        if halves < enough and _may_join(game, index, shooter):
            added = add_weapon(setup, game, order, index, Weapon.MISSILE) if missiles else 0
            wanted = enough - halves
            halves += added or add_weapons(setup, game, order, index, Weapon.EXTERNAL, wanted)
    for index in range(side.first_unit, side.end_unit if missiles else 0):
        has_battery = setup.kinds[game.units[index].kind].is_multi_weapon
        if halves < enough and has_battery and _may_join(game, index, shooter):
            halves += add_weapons(setup, game, order, index, WEAPONS, enough - halves)
    return halves


@kernel
def _aim(mind: AgentState, order: Order, target: int, part: int, shooter: int) -> bool:
    """Begin an attack, if the side may make it. TREADS also means the whole of any other unit."""
    setup, game = setup_of(mind), game_of(mind)
    check_unit(setup, target)
    if shooter != NOBODY:
        check_unit(setup, shooter)
    unit = game.units[target]
    begin_attack(
        order, target, 0 if part == Weapon.TREADS and unit.category != Category.OGRE else part
    )
    return may_attack(setup, game, mind.side, target) and has_part(setup, unit, order.part)


@kernel
def _pool(mind: AgentState, order: Order, shooter: int, missiles: bool, up_to: float) -> float:
    """Fill an attack, and return its column of the table as a ratio."""
    if order.part == Weapon.TREADS:
        return 1.0 if _gather(mind, order, shooter, missiles, _ALL) >= HALVES else 0.0
    defense = target_defense(setup_of(mind), game_of(mind), order.target, order.part)
    enough = max(1, math.ceil(min(up_to, _BEST_ODDS) * HALVES * defense))
    reached = odds_column(_gather(mind, order, shooter, missiles, enough), defense)
    return 0.5 * reached if reached <= Column.ONE_TO_TWO else float(reached - Column.ONE_TO_TWO)


@tool
def odds(
    mind: AgentState,
    target: int,
    part: int = Weapon.TREADS,
    shooter: int = NOBODY,
    missiles: bool = True,
) -> float:
    """The best odds that the side, or one `shooter`, can now get: 0, 0.5, or 1 to 5."""
    order = tool_state_of(mind).trial
    if not _aim(mind, order, target, part, shooter):
        return 0.0
    return _pool(mind, order, shooter, missiles, _BEST_ODDS)


@tool
def order_attack(
    mind: AgentState,
    target: int,
    part: int = Weapon.TREADS,
    shooter: int = NOBODY,
    missiles: bool = True,
    up_to: float = 3.0,
) -> bool:
    """Attack with all that can, or with one `shooter`, until the odds reach `up_to` to 1."""
    desk, order = tool_state_of(mind), mind.order
    is_open = _aim(mind, order, target, part, shooter)
    if desk.asked != OrderKind.ATTACKS:
        raise IllegalOrderError("only `fire` and `overrun_fire` can order an attack")
    if desk.given != Response.NOTHING:
        raise IllegalOrderError("it has given an order already: return each one")
    if not is_open:
        raise IllegalOrderError("that is not one of the `enemies`, or it has no such part")
    if not up_to >= 0.5:
        raise ValueError("`up_to` should be at least 0.5, for odds of 1-2")
    if _pool(mind, order, shooter, missiles, up_to) == 0:
        raise IllegalOrderError("no attack on it has a chance; ask for its `odds` first")
    desk.given = Response.ORDER
    return True
