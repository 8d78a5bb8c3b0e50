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
from policies.orders.placing import order_at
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
from simcore.ogre.state.board import UNSEEN
from simcore.ogre.state.codes import WEAPONS, Category, Column, Step, Verb, Weapon
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState, Order

_BEST_ODDS = 5.0
_EVERY_WEAPON = 1 << 30  # more strength than any side has


@kernel
def _is_own_counter(game: Game, mind: AgentState, index: int) -> bool:
    return game.units[index].side == mind.side and is_counter(game, index)


@kernel
def _try_move(
    setup: Setup, game: Game, mind: AgentState, order: Order, counter: int, to: int
) -> bool:
    """Write the move, or the ram, to another hex in reach, and say whether it is legal."""
    state = tool_state_of(mind)
    victim = game.first_here[to] if setup.rules.ramming else NOBODY
    while victim != NOBODY:
        orders.order_ram(order, state.reach, counter, victim, to)
        if ram_fault(setup, game, order, state.pace) == Fault.NONE:
            return True
        victim = game.units[victim].next_here
    orders.order_move(order, state.reach, counter, to, False)
    return move_fault(setup, game, order, state.pace) == Fault.NONE


@kernel
def _find_reach_of(setup: Setup, game: Game, mind: AgentState, counter: int) -> None:
    state = tool_state_of(mind)
    reset_reach(setup, mind, state.reach)
    find_reach(setup, game, counter, state.reach)


@kernel
def _prepend_hex(mind: AgentState, at: int) -> None:
    state = tool_state_of(mind)
    state.next_hex[at] = state.first_hex
    state.first_hex = at


@kernel
def _list_set_up_hexes(setup: Setup, game: Game, mind: AgentState, counter: int) -> None:
    zone = detachment_of(setup, counter).zone
    if zone == NOWHERE:
        return
    for k in range(setup.regions[zone].count - 1, -1, -1):
        if deploy_fault(setup, game, counter, setup.regions[zone].hexes[k]) == Fault.NONE:
            _prepend_hex(mind, setup.regions[zone].hexes[k])


@kernel
def _list_moves(setup: Setup, game: Game, mind: AgentState, counter: int) -> None:
    state, here = tool_state_of(mind), game.units[counter].hex
    is_moving = game.side == mind.side and game.step != Step.FIRE and game.fight.hex == NOWHERE
    has_moved = state.moved_by[counter] == Mover.USER
    if is_moving and _is_own_counter(game, mind, counter) and not has_moved:
        _find_reach_of(setup, game, mind, counter)
        for k in range(state.reach.count - 1, -1, -1):
            to = state.reach.hexes[k]
            if to != here and _try_move(setup, game, mind, state.trial_order, counter, to):
                _prepend_hex(mind, to)
    if here != NOWHERE:
        _prepend_hex(mind, here)


@kernel
def _list_hexes(setup: Setup, game: Game, mind: AgentState, counter: int) -> None:
    """List where a counter may set up or end its move, in place of the last counter's list."""
    state = tool_state_of(mind)
    state.listed_counter = counter
    state.first_hex = END
    if game.step == Step.SET_UP:
        _list_set_up_hexes(setup, game, mind, counter)
    else:
        _list_moves(setup, game, mind, counter)


@series
def reachable(after: int, mind: AgentState, counter: int) -> int:
    """Each hex where a counter may end its move, its own first, to loop over.

    Enemy hexes and hazards are among them. In `deploy`, it gives each hex where it may set up.

    Args:
        mind: The `mind` that your function was given.
        counter: One of the side's own counters.
    """
    setup, game, state = setup_of(mind), game_of(mind), tool_state_of(mind)
    check_unit(setup, counter)
    if game.units[counter].side != mind.side:
        raise ValueError("`reachable` is for the side's own counters")
    if state.listed_counter != counter:
        _list_hexes(setup, game, mind, counter)
    return state.first_hex if after == END else state.next_hex[after]


@kernel
def _can_enter(setup: Setup, game: Game, mind: AgentState, counter: int) -> bool:
    _list_hexes(setup, game, mind, counter)
    return tool_state_of(mind).first_hex != END


@series
def movers(after: int, mind: AgentState) -> int:
    """The counters that can still be moved in this step, to loop over in `move`.

    Those that can enter the map are among them, and their hex is `NOWHERE`.

    Args:
        mind: The `mind` that your function was given.
    """
    setup, game, state = setup_of(mind), game_of(mind), tool_state_of(mind)
    if state.allowed != OrderKind.MOVES:
        raise ValueError("`movers` is for `move`; elsewhere, loop over `counters`")
    side = setup.sides[mind.side]
    for index in range(max(after + 1, side.first_unit), side.end_unit):
        if is_counter(game, index) and state.moved_by[index] == Mover.NO_ONE:
            read_pace(game, index, state.pace)
            if state.pace.points > 0 and not state.pace.stopped:
                if game.units[index].hex != NOWHERE or _can_enter(setup, game, mind, index):
                    return index
    return END


@kernel
def _mark_moved(game: Game, mind: AgentState, squad: int) -> None:
    while squad != NOBODY:
        tool_state_of(mind).moved_by[squad] = Mover.USER
        squad = game.units[squad].next_squad


@kernel
def _check_mover(setup: Setup, game: Game, mind: AgentState, counter: int) -> None:
    state = tool_state_of(mind)
    if state.allowed != OrderKind.MOVES:
        raise IllegalOrderError("only `move` can order a move")
    if state.response != Response.NOTHING:
        raise IllegalOrderError("it has given an order already: return each one")
    if not _is_own_counter(game, mind, counter):
        raise IllegalOrderError("that is not one of the side's counters")
    if state.moved_by[counter] == Mover.USER:
        raise IllegalOrderError("that counter has had its move; loop over `movers`")


@tool
def order_move(mind: AgentState, counter: int, to: int) -> bool:
    """Order a counter's move. Return the result from your `move` function.

    That ends the counter's move, unless it overruns or rams an enemy and can then move on.

    Args:
        mind: The `mind` that your function was given.
        counter: One of the `movers`.
        to: A `reachable` hex. The counter's own hex keeps it there.
    """
    setup, game = setup_of(mind), game_of(mind)
    state, order = tool_state_of(mind), mind.order
    check_unit(setup, counter)
    check_hex(setup, to)
    order_at(order, Verb.MOVE, counter, to)  # A refusal's message describes this order.
    _check_mover(setup, game, mind, counter)
    stays = to == game.units[counter].hex
    if not stays:
        if state.listed_counter != counter:
            _find_reach_of(setup, game, mind, counter)
        is_in_reach = points_left_at(state.reach, to) != UNSEEN
        if not (is_in_reach and _try_move(setup, game, mind, order, counter, to)):
            raise IllegalOrderError("that hex is not `reachable`: too far, barred or full")
    if stays or not enemy_holds(setup, game, mind.side, to):
        _mark_moved(game, mind, counter)
    state.response = Response.STAY if stays else Response.ORDER
    state.listed_counter = NOBODY
    return True


@kernel
def _may_join(game: Game, index: int, shooter: int) -> bool:
    return shooter == NOBODY or index == shooter or game.units[index].leader == shooter


@kernel
def _add_shooters(mind: AgentState, order: Order, shooter: int, missiles: bool, enough: int) -> int:
    """Add weapons until they bring `enough` halves. An Ogre's missiles come last."""
    setup, game = setup_of(mind), game_of(mind)
    side = setup.sides[mind.side]
    halves = 0
    for index in range(side.first_unit, side.end_unit):
        if halves < enough and _may_join(game, index, shooter):
            added = add_weapon(setup, game, order, index, Weapon.MISSILE) if missiles else 0
            wanted = enough - halves
            halves += added or add_weapons(setup, game, order, index, Weapon.EXTERNAL, wanted)
    if not missiles:
        return halves
    for index in range(side.first_unit, side.end_unit):
        is_multi_weapon = setup.kinds[game.units[index].kind].is_multi_weapon
        if halves < enough and is_multi_weapon and _may_join(game, index, shooter):
            halves += add_weapons(setup, game, order, index, WEAPONS, enough - halves)
    return halves


@kernel
def _try_to_aim(mind: AgentState, order: Order, target: int, part: int, shooter: int) -> bool:
    """Begin an attack, if the side may make it. TREADS also means the whole of any other unit."""
    setup, game = setup_of(mind), game_of(mind)
    check_unit(setup, target)
    if shooter != NOBODY:
        check_unit(setup, shooter)
    unit = game.units[target]
    is_whole = part == Weapon.TREADS and unit.category != Category.OGRE
    begin_attack(order, target, 0 if is_whole else part)
    return may_attack(setup, game, mind.side, target) and has_part(setup, unit, order.part)


@kernel
def _fill_attack(
    mind: AgentState, order: Order, shooter: int, missiles: bool, up_to: float
) -> float:
    """Fill an attack, and return its column of the table as a ratio."""
    if order.part == Weapon.TREADS:
        return (
            1.0 if _add_shooters(mind, order, shooter, missiles, _EVERY_WEAPON) >= HALVES else 0.0
        )
    defense = target_defense(setup_of(mind), game_of(mind), order.target, order.part)
    enough = max(1, math.ceil(min(up_to, _BEST_ODDS) * HALVES * defense))
    reached = odds_column(_add_shooters(mind, order, shooter, missiles, enough), defense)
    return 0.5 * reached if reached <= Column.ONE_TO_TWO else float(reached - Column.ONE_TO_TWO)


@tool
def odds(
    mind: AgentState,
    target: int,
    part: int = Weapon.TREADS,
    shooter: int = NOBODY,
    missiles: bool = True,
) -> float:
    """The best odds that the side can now get on a target: 0, 0.5, or 1 to 5.

    Any shot at treads is 1, and any at a building is 5.

    Args:
        mind: The `mind` that your function was given.
        target: One of the `enemies`.
        part: The `Weapon` to aim at, if the target is an Ogre. The default is its treads.
        shooter: One counter to fire alone. By default, all that can fire do.
        missiles: False to keep the one-shot missiles of squads and Ogres.
    """
    order = tool_state_of(mind).trial_order
    if not _try_to_aim(mind, order, target, part, shooter):
        return 0.0
    return _fill_attack(mind, order, shooter, missiles, _BEST_ODDS)


@tool
def order_attack(
    mind: AgentState,
    target: int,
    part: int = Weapon.TREADS,
    shooter: int = NOBODY,
    missiles: bool = True,
    up_to: float = 3.0,
) -> bool:
    """Order an attack. Return the result from your `fire` or `overrun_fire` function.

    Args:
        mind: The `mind` that your function was given.
        target: One of the `enemies`.
        part: The `Weapon` to aim at, if the target is an Ogre. The default is its treads.
        shooter: One counter to fire alone. By default, all that can fire do.
        missiles: False to keep the one-shot missiles of squads and Ogres.
        up_to: Weapons are added, in the order of your units, until the odds are this to 1.
    """
    state, order = tool_state_of(mind), mind.order
    is_target = _try_to_aim(mind, order, target, part, shooter)
    if state.allowed != OrderKind.ATTACKS:
        raise IllegalOrderError("only `fire` and `overrun_fire` can order an attack")
    if state.response != Response.NOTHING:
        raise IllegalOrderError("it has given an order already: return each one")
    if not is_target:
        raise IllegalOrderError("that is not one of the `enemies`, or it has no such part")
    if not up_to >= 0.5:
        raise ValueError("`up_to` should be at least 0.5, for odds of 1-2")
    if _fill_attack(mind, order, shooter, missiles, up_to) == 0:
        raise IllegalOrderError("no attack on it has a chance; ask for its `odds` first")
    state.response = Response.ORDER
    return True
