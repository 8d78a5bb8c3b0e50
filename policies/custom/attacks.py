"""The toolkit's attacks. An order is checked at once, to blame the line that gave it."""

import math

from policies.custom.state import Asked, Given, check_unit, desk_of, game_of, setup_of
from policies.shared.shots import aim, has_part, may_attack, offer, offer_battery
from simcore.jit import kernel
from simcore.jit.user_code.tools import tool
from simcore.messages.errors import IllegalOrderError
from simcore.ogre.rules.defense import target_defense
from simcore.ogre.rules.odds import HALVES, column
from simcore.ogre.state.codes import WEAPONS, Category, Column, Weapon
from simcore.ogre.state.frame import AgentState, Order
from simcore.ogre.state.game import Game
from simcore.ogre.state.limits import NOBODY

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
            added = offer(setup, game, order, index, Weapon.MISSILE) if missiles else 0
            wanted = enough - halves
            halves += added or offer_battery(setup, game, order, index, Weapon.EXTERNAL, wanted)
    for index in range(side.first_unit, side.end_unit if missiles else 0):
        has_battery = setup.kinds[game.units[index].kind].has_battery
        if halves < enough and has_battery and _may_join(game, index, shooter):
            halves += offer_battery(setup, game, order, index, WEAPONS, enough - halves)
    return halves


@kernel
def _aim(mind: AgentState, order: Order, target: int, part: int, shooter: int) -> bool:
    """Begin an attack, if the side may make it. TREADS also means the whole of any other unit."""
    setup, game = setup_of(mind), game_of(mind)
    check_unit(setup, target)
    if shooter != NOBODY:
        check_unit(setup, shooter)
    unit = game.units[target]
    aim(order, target, 0 if part == Weapon.TREADS and unit.category != Category.OGRE else part)
    return may_attack(setup, game, mind.side, target) and has_part(setup, unit, order.part)


@kernel
def _pool(mind: AgentState, order: Order, shooter: int, missiles: bool, up_to: float) -> float:
    """Fill an attack, and return its column of the table as a ratio."""
    if order.part == Weapon.TREADS:
        return 1.0 if _gather(mind, order, shooter, missiles, _ALL) >= HALVES else 0.0
    defense = target_defense(setup_of(mind), game_of(mind), order.target, order.part)
    enough = max(1, math.ceil(min(up_to, _BEST_ODDS) * HALVES * defense))
    reached = column(_gather(mind, order, shooter, missiles, enough), defense)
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
    order = desk_of(mind).trial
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
    desk, order = desk_of(mind), mind.order
    is_open = _aim(mind, order, target, part, shooter)
    if desk.asked != Asked.ATTACKS:
        raise IllegalOrderError("only `fire` and `overrun_fire` can order an attack")
    if desk.given != Given.NOTHING:
        raise IllegalOrderError("it has given an order already: return each one")
    if not is_open:
        raise IllegalOrderError("that is not one of the `enemies`, or it has no such part")
    if not up_to >= 0.5:
        raise ValueError("`up_to` should be at least 0.5, for odds of 1-2")
    if _pool(mind, order, shooter, missiles, up_to) == 0:
        raise IllegalOrderError("no attack on it has a chance; ask for its `odds` first")
    desk.given = Given.ORDER
    return True
