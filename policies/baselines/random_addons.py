"""What `random` does with the add-ons: it makes up orders, and gives those that are legal."""

from collections.abc import Callable
from typing import Any

from policies.orders.placing import order_at, order_founding, order_landing, random_site
from simcore.constants.codes import Status
from simcore.constants.limits import MAX_MOVE, NOBODY, NOWHERE
from simcore.core.board import DIRECTIONS
from simcore.core.dice import below
from simcore.jit import kernel, overlay
from simcore.ogre.addons.aircraft import can_fly, flight_fault
from simcore.ogre.addons.airlift import disembark_fault, embark_fault
from simcore.ogre.addons.anti_ogre_mines import can_take_mine, hand_over_fault
from simcore.ogre.addons.cruise_missiles import can_detonate, has_missile, launch_fault, tube_fault
from simcore.ogre.addons.destruction import demolition_fault
from simcore.ogre.addons.digging_in import dig_in_fault
from simcore.ogre.addons.engineering import work_fault
from simcore.ogre.addons.factories import may_order
from simcore.ogre.addons.heavy_weapons import rearm_fault
from simcore.ogre.addons.line_of_sight import climb_fault
from simcore.ogre.addons.smoke import round_fault, smoke_fault
from simcore.ogre.addons.suppression import suppression_fault
from simcore.ogre.addons.towing import tow_fault
from simcore.ogre.rules.detachments import entry_of
from simcore.ogre.rules.groups import is_fighter
from simcore.ogre.rules.orders import add_shot, begin_order, order_task
from simcore.ogre.state.codes import WEAPONS, Altitude, Category, Demolition, Step, Task, Verb
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Pace
from simcore.ogre.state.hooks import AddOn
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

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
    begin_order(order, Verb.BOMBARD, NOBODY)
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
            begin_order(order, Verb.DEMOLISH, NOBODY)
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
    while not can_take_mine(setup, game, mind.mine_carriers, mind.side, squad):
        squad = side.first_unit + below(mind.stream, side.end_unit - side.first_unit)
    return squad


@kernel
def pass_mine(setup: Setup, game: Game, mind: AgentState) -> bool:
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        at = game.units[index].hex
        if mind.mine_carriers[index] and at != NOWHERE and one_in(mind, _PASS):
            order_task(mind.order, Verb.HAND_OVER, index, game.first_here[at])
            if hand_over_fault(setup, game, mind.mine_carriers, mind.order) == Fault.NONE:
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


# One chance in so many, each time that a unit is considered.
_OFTEN, _SOMETIMES, _SELDOM, _RARELY = 2, 4, 12, 60
_MOVE_TRIES = 6
_RESIGN = 400
_pace_of = overlay(Pace)  # the scratch is free before and after the orders of a step


@kernel
def _anyone_in(game: Game, mind: AgentState, at: int) -> int:
    other = game.first_here[at]
    while other != NOBODY and game.units[other].next_here != NOBODY and one_in(mind, _OFTEN):
        other = game.units[other].next_here
    return other


@kernel
def _order_near(setup: Setup, mind: AgentState, verb: int, index: int, at: int, hexes: int) -> int:
    """An order for a hex up to so many from another. Returns the hex."""
    order = mind.order
    order.steps = 0
    stroll(setup, mind, at, below(mind.stream, hexes + 1))
    at = order.path[order.steps - 1] if order.steps > 0 else at
    order_at(order, verb, index, at)
    return at


@kernel
def _next_up(game: Game, mind: AgentState, after: int, chances: int) -> int:
    """The next of the side's units on the map that chance picks, or NOBODY."""
    for index in range(
        max(after + 1, game.sides[mind.side].first_unit), game.sides[mind.side].end_unit
    ):
        if game.units[index].hex != NOWHERE and one_in(mind, chances):
            is_able = (
                is_fighter(game.units[index]) or game.units[index].category == Category.AIRCRAFT
            )
            if is_able:
                return index
    return NOBODY


@kernel
def draw_missile(setup: Setup, game: Game, mind: AgentState) -> bool:
    index = _next_up(game, mind, NOBODY, 1)
    while index != NOBODY:
        source = _anyone_in(game, mind, game.units[index].hex)
        if rearm_fault(setup, game, index, source) == Fault.NONE:
            return order_task(mind.order, Verb.REARM, index, source)
        index = _next_up(game, mind, index, 1)
    return False


@kernel
def haul(setup: Setup, game: Game, mind: AgentState) -> bool:
    index, order = _next_up(game, mind, NOBODY, 1), mind.order
    while index != NOBODY:
        unit = game.units[index]
        for _ in range(_MOVE_TRIES * setup.kinds[unit.kind].tows):
            order_task(order, Verb.TOW, index, _anyone_in(game, mind, unit.hex))
            stroll(setup, mind, unit.hex, below(mind.stream, _SOMETIMES))
            order.leaves = one_in(mind, _SOMETIMES)
            if tow_fault(setup, game, order, _pace_of(mind.scratch)) == Fault.NONE:
                return True
        index = _next_up(game, mind, index, 1)
    return False


@kernel
def clamber(setup: Setup, game: Game, mind: AgentState) -> bool:
    index = _next_up(game, mind, NOBODY, _OFTEN)
    while index != NOBODY and climb_fault(setup, game, index, _pace_of(mind.scratch)) != Fault.NONE:
        index = _next_up(game, mind, index, _OFTEN)
    return index != NOBODY and order_task(mind.order, Verb.CLIMB, index, NOBODY)


@kernel
def lob_smoke(setup: Setup, game: Game, mind: AgentState) -> bool:
    index = _next_up(game, mind, NOBODY, _SELDOM)
    while index != NOBODY:
        unit = game.units[index]
        at = _order_near(
            setup,
            mind,
            Verb.FIRE_SMOKE,
            index,
            unit.hex,
            _SOMETIMES * setup.kinds[unit.kind].lobs_smoke,
        )
        if round_fault(setup, game, unit, at) == Fault.NONE and is_fighter(unit):
            return True
        index = _next_up(game, mind, index, _SELDOM)
    return False


@kernel
def spray(setup: Setup, game: Game, mind: AgentState) -> bool:
    """At the hex of any unit at all, with any one weapon of each of some units."""
    order, at = mind.order, game.units[below(mind.stream, setup.unit_count)].hex
    begin_order(order, Verb.SUPPRESS, NOBODY)
    order.steps, order.path[0] = 1, at
    index = _next_up(game, mind, NOBODY, _SOMETIMES)
    while index != NOBODY:
        add_shot(order, index, below(mind.stream, WEAPONS) * one_in(mind, _OFTEN))
        order.count -= suppression_fault(setup, game, order) != Fault.NONE
        index = _next_up(game, mind, index, _SOMETIMES)
    return order.count > 0


@kernel
def fire_tube(setup: Setup, game: Game, mind: AgentState) -> bool:
    index = _next_up(game, mind, NOBODY, _SOMETIMES)
    while index != NOBODY:
        unit = game.units[index]
        if can_detonate(game, unit) and one_in(mind, _SELDOM):
            return order_task(mind.order, Verb.DETONATE, index, NOBODY)
        order_task(mind.order, Verb.FIRE_TUBE, index, NOBODY)
        stroll(setup, mind, unit.hex, 1 + below(mind.stream, MAX_MOVE))
        if tube_fault(setup, game, unit) == Fault.NONE and mind.order.steps > 0:
            return True
        index = _next_up(game, mind, index, _SOMETIMES)
    return False


@kernel
def joyride(setup: Setup, game: Game, mind: AgentState) -> bool:
    order = mind.order
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        is_keen = unit.altitude != Altitude.GROUND or one_in(mind, _SOMETIMES)
        for _ in range(_MOVE_TRIES if is_keen and can_fly(setup, game, index) else 0):
            order_task(
                order, Verb.TOUCH_DOWN if one_in(mind, _SOMETIMES) else Verb.FLY, index, NOBODY
            )
            order.part, order.leaves = Altitude.NAP + below(mind.stream, 2), one_in(mind, _RARELY)
            at = unit.hex
            if at == NOWHERE:
                zone = setup.regions[entry_of(setup, game, index)]
                at = order.path[0] = zone.hexes[below(mind.stream, zone.count)]
                order.steps = 1
            stroll(setup, mind, at, below(mind.stream, setup.kinds[unit.kind].air.low + 1))
            if flight_fault(setup, game, order, _pace_of(mind.scratch)) == Fault.NONE:
                return True
    return False


@kernel
def board(setup: Setup, game: Game, mind: AgentState) -> bool:
    side = game.sides[mind.side]
    for index in range(side.first_unit, side.end_unit if game.step == Step.MOVEMENT else 0):
        unit = game.units[index]
        if unit.status == Status.ABOARD and game.units[unit.carrier].hex != NOWHERE:
            at = _order_near(setup, mind, Verb.DISEMBARK, index, game.units[unit.carrier].hex, 1)
            if disembark_fault(setup, game, index, at) == Fault.NONE:
                return True
        for target in range(side.first_unit, side.end_unit if unit.hex != NOWHERE else 0):
            if setup.kinds[game.units[target].kind].air.seats > 0 and one_in(mind, _OFTEN):
                if embark_fault(setup, game, index, target, _pace_of(mind.scratch)) == Fault.NONE:
                    return order_task(mind.order, Verb.EMBARK, index, target)
    return False


@kernel
def settle(setup: Setup, game: Game, mind: AgentState) -> bool:
    if order_founding(setup, game, mind, NOWHERE):
        return True
    begin_order(mind.order, Verb.RESIGN, NOBODY)
    return game.sides[mind.side].strength > 0 and one_in(mind, _RESIGN)


@kernel
def any_project(setup: Setup, game: Game, mind: AgentState, area: int) -> int:
    """Of two picks the quicker, or a game would see little but the building of Ogres."""
    own = setup.sides[mind.side]
    one, other = (
        own.builds[below(mind.stream, own.build_count)],
        own.builds[below(mind.stream, own.build_count)],
    )
    kind = one if setup.kinds[one].build.turns <= setup.kinds[other].build.turns else other
    return kind if may_order(setup, game, mind.side, kind) else NOBODY


@kernel
def entrench(setup: Setup, game: Game, mind: AgentState) -> bool:
    index = _next_up(game, mind, NOBODY, _SELDOM)
    while index != NOBODY and dig_in_fault(setup, game, game.units[index]) != Fault.NONE:
        index = _next_up(game, mind, index, _SELDOM)
    return index != NOBODY and order_task(mind.order, Verb.DIG_IN, index, NOBODY)


_INDUSTRY: dict[str, Callable[..., Any]] = {"last": settle, "choose": any_project}
FANCIES: dict[AddOn, dict[str, Callable[..., Any]]] = {
    AddOn.REARMING: {"first": draw_missile},
    AddOn.AIRCRAFT: {"first": board, "fly": joyride},
    AddOn.TOWING: {"first": haul},
    AddOn.ROOFTOPS: {"last": clamber},
    AddOn.LAUNCH_TUBES: {"first": fire_tube},
    AddOn.SMOKE_ROUNDS: {"first": lob_smoke},
    AddOn.SUPPRESSION: {"first": spray},
    AddOn.FACTORIES: _INDUSTRY,
    AddOn.DIG_IN: {"last": entrench},
}
