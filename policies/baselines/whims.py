"""What `random` does with the add-ons: it makes up orders, and gives those that are legal."""

from collections.abc import Callable
from typing import Any

from policies.shared.landing import order_landing
from policies.shared.sites import random_site
from simcore.jit import kernel
from simcore.ogre.addons.anti_ogre_mines import can_take_mine, hand_over_fault
from simcore.ogre.addons.bombardment import has_missile
from simcore.ogre.addons.cruise import launch_fault
from simcore.ogre.addons.destruction import demolition_fault
from simcore.ogre.addons.engineer_tasks import work_fault
from simcore.ogre.addons.smoke import smoke_fault
from simcore.ogre.rules.dice import below
from simcore.ogre.rules.groups import is_fighter
from simcore.ogre.rules.orders import add_shot, begin, order_task
from simcore.ogre.state.board import DIRECTIONS
from simcore.ogre.state.codes import WEAPONS, Category, Demolition, Step, Task, Verb
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.frame import AgentState
from simcore.ogre.state.game import Game
from simcore.ogre.state.joins import AddOn
from simcore.ogre.state.limits import MAX_MOVE, NOBODY, NOWHERE
from simcore.ogre.state.setup import Setup

# One chance in so many, each time that a unit is considered.
_WORK, _LAUNCH, _DEMOLISH, _SELF_DESTRUCT, _HOLD_FIRE = 2, 6, 8, 60, 3
_PASS, _SMOKE = 4, 3
_TRIES = 8


@kernel
def one_in(mind: AgentState, chances: int) -> bool:
    return below(mind.stream, chances) == 0


@kernel
def stroll(setup: Setup, mind: AgentState, at: int, steps: int) -> None:
    """Add up to so many hexes to the order's path, mostly in one direction."""
    order, heading = mind.order, below(mind.stream, DIRECTIONS)
    for _ in range(steps):
        there = setup.board.neighbour[at][(heading + below(mind.stream, 2)) % DIRECTIONS]
        if there != NOWHERE:
            order.path[order.steps] = at = there
            order.steps += 1


@kernel
def work(setup: Setup, game: Game, mind: AgentState) -> bool:
    order = mind.order
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        able = setup.kinds[unit.kind].engineers > 0 and unit.hex != NOWHERE
        for _ in range(_TRIES if able and one_in(mind, _WORK) else 0):
            order_task(order, Verb.WORK, index, game.first_here[unit.hex])
            while game.units[order.target].next_here != NOBODY and one_in(mind, 2):
                order.target = game.units[order.target].next_here
            order.part = Task.ENTRENCH + below(mind.stream, Task.REPACK)
            stroll(setup, mind, unit.hex, 1)
            if work_fault(setup, game, order) == Fault.NONE:
                return True
    return False


@kernel
def launch(setup: Setup, game: Game, mind: AgentState) -> bool:
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        if (
            setup.kinds[unit.kind].becomes != NOBODY
            and unit.hex != NOWHERE
            and one_in(mind, _LAUNCH)
        ):
            order_task(mind.order, Verb.LAUNCH, index, NOBODY)
            stroll(setup, mind, unit.hex, 1 + below(mind.stream, MAX_MOVE))
            if launch_fault(setup, game, mind.order) == Fault.NONE:
                return True
    return False


@kernel
def bombard(setup: Setup, game: Game, mind: AgentState) -> bool:
    if not has_missile(setup, game) or not one_in(mind, _LAUNCH):
        return False
    order, edge = mind.order, setup.regions[setup.sides[mind.side].missile_entry]
    begin(order, Verb.BOMBARD, NOBODY)
    order.steps, order.path[0] = 1, edge.hexes[below(mind.stream, edge.count)]
    stroll(setup, mind, order.path[0], below(mind.stream, MAX_MOVE))
    return True


@kernel
def demolish(setup: Setup, game: Game, mind: AgentState) -> bool:
    order = mind.order
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        able = unit.hex != NOWHERE and (is_fighter(unit) or unit.category == Category.BUILDING)
        for _ in range(_TRIES if able and one_in(mind, _DEMOLISH) else 0):
            begin(order, Verb.DEMOLISH, NOBODY)
            add_shot(
                order, index, below(mind.stream, WEAPONS if unit.category == Category.OGRE else 2)
            )
            stroll(setup, mind, unit.hex, below(mind.stream, 3))
            order.path[0] = order.path[order.steps - 1] if order.steps > 0 else unit.hex
            order.part, order.steps = below(mind.stream, Demolition.STREAM_BRIDGE + 1), 1
            stroll(setup, mind, order.path[0], order.part == Demolition.STREAM_BRIDGE)
            if demolition_fault(setup, game, order) == Fault.NONE:
                return True
    return False


@kernel
def blow_up(setup: Setup, game: Game, mind: AgentState) -> bool:
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        able = game.step == Step.FIRE and unit.category == Category.OGRE and unit.hex != NOWHERE
        if able and one_in(mind, _SELF_DESTRUCT):
            return order_task(mind.order, Verb.SELF_DESTRUCT, index, NOBODY)
    return False


@kernel
def shoot_at_missile(setup: Setup, game: Game, mind: AgentState, shooter: int) -> int:
    return not one_in(mind, _HOLD_FIRE)


@kernel
def handle_mine(setup: Setup, game: Game, mind: AgentState, subject: int) -> int:
    side, squad = setup.sides[mind.side], NOBODY
    if game.step != Step.SET_UP:
        return not one_in(mind, _HOLD_FIRE)
    while not can_take_mine(setup, game, mind.bearers, mind.side, squad):
        squad = side.first_unit + below(mind.stream, side.end_unit - side.first_unit)
    return squad


@kernel
def pass_mine(setup: Setup, game: Game, mind: AgentState) -> bool:
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        at = game.units[index].hex
        if mind.bearers[index] and at != NOWHERE and one_in(mind, _PASS):
            order_task(mind.order, Verb.HAND_OVER, index, game.first_here[at])
            if hand_over_fault(setup, game, mind.bearers, mind.order) == Fault.NONE:
                return True
    return False


@kernel
def puff(setup: Setup, game: Game, mind: AgentState) -> bool:
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        if smoke_fault(setup, game, game.units[index]) == Fault.NONE and one_in(mind, _SMOKE):
            return order_task(mind.order, Verb.LAY_SMOKE, index, NOBODY)
    return False


WHIMS: dict[AddOn, dict[str, Callable[..., Any]]] = {
    AddOn.FIELD_WORKS: {"choose": random_site},
    AddOn.ENGINEERING: {"first": work},
    AddOn.LASERS: {"choose": shoot_at_missile},
    AddOn.CRUISE_MISSILES: {"first": launch, "choose": shoot_at_missile},
    AddOn.DESTRUCTION: {"first": demolish},
    AddOn.SELF_DESTRUCT: {"last": blow_up},
    AddOn.ANTI_OGRE_MINES: {"first": pass_mine, "choose": handle_mine},
    AddOn.SMOKE: {"first": puff},
    AddOn.BOMBARDMENT: {"first": bombard},
    AddOn.LANDINGS: {"first": order_landing},
}
