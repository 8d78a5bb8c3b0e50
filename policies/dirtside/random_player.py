"""`random` under Dirtside: it makes orders up, and gives those that the rules allow."""

from policies.dirtside.tactical.deployment import random_set_up_hex
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.core.board import DIRECTIONS
from simcore.core.dice import below
from simcore.dirtside.rules.attacks import is_ready, may_pass, unfired
from simcore.dirtside.rules.decisions import PASS
from simcore.dirtside.rules.fire import may_react, shot_fault
from simcore.dirtside.rules.markers import call_fault, launch_fault
from simcore.dirtside.rules.movement import move_fault
from simcore.dirtside.state.codes import GUNS, PARTS, Category, Fault, Part, Sheaf, Verb
from simcore.dirtside.state.setup import MAX_MOVE, Setup, land_of
from simcore.dirtside.state.sim_state import MARKERS, AgentState, Game, Unit
from simcore.jit import kernel

_TRIES = 8


@kernel
def _any_unit(setup: Setup, mind: AgentState, side: int) -> int:
    own = setup.sides[side]
    return own.first_unit + below(mind.stream, own.end_unit - own.first_unit)


@kernel
def _any_part(mind: AgentState, unit: Unit) -> int:
    part = below(mind.stream, PARTS)
    return part if unit.category == Category.OGRE else Part.GUN


@kernel
def _random_neighbour(setup: Setup, mind: AgentState, at: int) -> int:
    there = land_of(setup).board.neighbour[at][below(mind.stream, DIRECTIONS)]
    return at if there == NOWHERE else there


@kernel
def _order_random_move(setup: Setup, game: Game, mind: AgentState, unit: Unit) -> bool:
    order, at = mind.order, unit.hex
    order.verb = Verb.MOVE
    order.count = 0
    for _ in range(min(MAX_MOVE, _TRIES)):
        order.path[order.count] = _random_neighbour(setup, mind, at)
        order.count += 1
        if move_fault(setup, game, unit, order) == Fault.NONE:
            at = order.path[order.count - 1]
        else:
            order.count -= 1
    return order.count > 0


@kernel
def _order_random_fire(setup: Setup, game: Game, mind: AgentState, index: int, mover: int) -> bool:
    order, unit = mind.order, game.units[index]
    order.verb = Verb.FIRE
    order.unit = index
    order.count = 0
    for weapon in range(GUNS):
        for _ in range(unfired(unit, weapon)):
            shot = order.shots[order.count]
            shot.target = _any_unit(setup, mind, 1 - mind.side) if mover == NOBODY else mover
            shot.weapon = weapon
            shot.part = _any_part(mind, game.units[shot.target])
            if shot_fault(setup, game, unit, shot, mover) == Fault.NONE:
                order.count += 1
    return order.count > 0


@kernel
def _order_random_strike(setup: Setup, game: Game, mind: AgentState, unit: Unit) -> bool:
    order, is_ogre = mind.order, unit.category == Category.OGRE
    index = _any_unit(setup, mind, 1 - mind.side)
    target = game.units[index]
    order.verb = Verb.LAUNCH if is_ogre else Verb.CALL
    order.weapon = Part.MISSILES + below(mind.stream, 2)
    order.sheaf = below(mind.stream, Sheaf.FUSION + 1) if is_ogre else Sheaf.CLOSED
    order.counter_battery = is_ogre and below(mind.stream, 2) == 0
    order.target = index if target.category >= Category.OGRE else NOBODY
    order.part = _any_part(mind, target)
    order.observer = _any_unit(setup, mind, mind.side)
    order.count = MARKERS if is_ogre and order.sheaf != Sheaf.FUSION else 1
    if target.hex == NOWHERE:
        order.count = 0
    order.real = 0b10101 if order.sheaf == Sheaf.OPEN else 1  # a bit for each marker
    order.markers[0] = target.hex
    for k in range(1, order.count):
        order.markers[k] = _random_neighbour(setup, mind, order.markers[k - 1])
    if is_ogre:
        return launch_fault(setup, game, unit, order) == Fault.NONE
    return call_fault(setup, game, unit, order) == Fault.NONE


@kernel
def plan(setup: Setup, game: Game, mind: AgentState, subject: int) -> int:
    """Do nothing, since this player keeps nothing between decisions."""
    return NOBODY


@kernel
def deploy(setup: Setup, game: Game, mind: AgentState, subject: int) -> int:
    """Any legal hex for a unit."""
    return random_set_up_hex(setup, game, mind, game.units[subject])


@kernel
def choose(setup: Setup, game: Game, mind: AgentState, subject: int) -> int:
    """Any unit that may act; or PASS, if that is allowed and the first one picked may not."""
    can_pass = may_pass(game, mind.side)
    while True:
        index = _any_unit(setup, mind, mind.side)
        unit = game.units[index]
        if is_ready(unit) or (can_pass and unit.alive and unit.category == Category.OGRE):
            return index
        if can_pass:
            return PASS


@kernel
def act(setup: Setup, game: Game, mind: AgentState, subject: int) -> int:
    """Make up a few orders for the active unit, and return 1 at the first that is legal."""
    unit, may_fire = game.units[subject], game.activation.may_fire
    for _ in range(_TRIES):
        verb = below(mind.stream, Verb.LAUNCH + 1)
        if verb == Verb.MOVE:
            has_order = unit.hex != NOWHERE and _order_random_move(setup, game, mind, unit)
        elif verb == Verb.FIRE:
            has_order = may_fire and _order_random_fire(setup, game, mind, subject, NOBODY)
        else:
            has_order = may_fire and _order_random_strike(setup, game, mind, unit)
        if has_order:
            return 1
    return 0


@kernel
def react(setup: Setup, game: Game, mind: AgentState, subject: int) -> int:
    """Try opportunity fire with one unit, picked by chance."""
    index = _any_unit(setup, mind, mind.side)
    is_able = may_react(game, game.units[index])
    return is_able and _order_random_fire(setup, game, mind, index, subject)
