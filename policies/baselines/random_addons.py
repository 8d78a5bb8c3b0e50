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
from simcore.ogre.state.codes import (
    WEAPONS,
    Altitude,
    Category,
    Demolition,
    Step,
    Task,
    Verb,
    Weapon,
)
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Pace
from simcore.ogre.state.hooks import AddOn
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

# Each of these is one chance in so many, taken each time that a unit is considered.
_OFTEN = 2
_SOMETIMES = 4
_SELDOM = 12
_RARELY = 60
_LAUNCH = 6
_DEMOLISH = 8
_HOLD_FIRE = 3
_LAY_SMOKE = 3
_RESIGN = 400

# How many orders are made up for a unit before it is passed over.
_TASK_TRIES = 8
_MOVE_TRIES = 6

_LONGEST_TOW = 3  # hexes
_LONGEST_SMOKE_SHOT = 4  # hexes

_pace_of = overlay(Pace)  # The scratch is free before and after the orders of a step.


@kernel
def one_in(mind: AgentState, chances: int) -> bool:
    """True with one chance in so many."""
    return below(mind.stream, chances) == 0


@kernel
def _random_walk(setup: Setup, mind: AgentState, at: int, steps: int) -> None:
    """Add up to so many hexes to the order's path, mostly in one direction."""
    order = mind.order
    heading = below(mind.stream, DIRECTIONS)
    for _ in range(steps):
        there = setup.board.neighbour[at][(heading + below(mind.stream, 2)) % DIRECTIONS]
        if there != NOWHERE:
            at = there
            order.path[order.steps] = at
            order.steps += 1


@kernel
def _random_hex_near(setup: Setup, mind: AgentState, at: int, hexes: int) -> int:
    """A hex up to so many from another. The order's path is overwritten."""
    order = mind.order
    order.steps = 0
    _random_walk(setup, mind, at, below(mind.stream, hexes + 1))
    return order.path[order.steps - 1] if order.steps > 0 else at


@kernel
def _random_unit_in(game: Game, mind: AgentState, at: int) -> int:
    other = game.first_here[at]
    while other != NOBODY and game.units[other].next_here != NOBODY and one_in(mind, _OFTEN):
        other = game.units[other].next_here
    return other


@kernel
def _pick_next(game: Game, mind: AgentState, after: int, chances: int) -> int:
    """The next of the side's fighting units on the map that chance picks, or NOBODY."""
    side = game.sides[mind.side]
    for index in range(max(after + 1, side.first_unit), side.end_unit):
        unit = game.units[index]
        if unit.hex != NOWHERE and one_in(mind, chances):
            if is_fighter(unit) or unit.category == Category.AIRCRAFT:
                return index
    return NOBODY


@kernel
def _order_work(setup: Setup, game: Game, mind: AgentState) -> bool:
    order = mind.order
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        is_able = setup.kinds[unit.kind].engineers > 0 and unit.hex != NOWHERE
        if not (is_able and one_in(mind, _OFTEN)):
            continue
        for _ in range(_TASK_TRIES):
            order_task(order, Verb.WORK, index, _random_unit_in(game, mind, unit.hex))
            order.part = Task.ENTRENCH + below(mind.stream, Task.REPACK)
            _random_walk(setup, mind, unit.hex, 1)
            if work_fault(setup, game, order) == Fault.NONE:
                return True
    return False


@kernel
def _order_launch(setup: Setup, game: Game, mind: AgentState) -> bool:
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        is_able = setup.kinds[unit.kind].becomes != NOBODY and unit.hex != NOWHERE
        if is_able and one_in(mind, _LAUNCH):
            order_task(mind.order, Verb.LAUNCH, index, NOBODY)
            _random_walk(setup, mind, unit.hex, 1 + below(mind.stream, MAX_MOVE))
            if launch_fault(setup, game, mind.order) == Fault.NONE:
                return True
    return False


@kernel
def _order_tube_launch(setup: Setup, game: Game, mind: AgentState) -> bool:
    index = _pick_next(game, mind, NOBODY, _SOMETIMES)
    while index != NOBODY:
        unit = game.units[index]
        if can_detonate(game, unit) and one_in(mind, _SELDOM):
            return order_task(mind.order, Verb.DETONATE, index, NOBODY)
        order_task(mind.order, Verb.FIRE_TUBE, index, NOBODY)
        _random_walk(setup, mind, unit.hex, 1 + below(mind.stream, MAX_MOVE))
        if tube_fault(setup, game, unit) == Fault.NONE and mind.order.steps > 0:
            return True
        index = _pick_next(game, mind, index, _SOMETIMES)
    return False


@kernel
def _order_bombardment(setup: Setup, game: Game, mind: AgentState) -> bool:
    if not has_missile(setup, game) or not one_in(mind, _LAUNCH):
        return False
    order = mind.order
    edge = setup.regions[setup.sides[mind.side].missile_entry]
    begin_order(order, Verb.BOMBARD, NOBODY)
    order.steps = 1
    order.path[0] = edge.hexes[below(mind.stream, edge.count)]
    _random_walk(setup, mind, order.path[0], below(mind.stream, MAX_MOVE))
    return True


@kernel
def _choose_interception(setup: Setup, game: Game, mind: AgentState, shooter: int) -> int:
    """1 to fire at the missile in flight, or 0 to wait."""
    return not one_in(mind, _HOLD_FIRE)


@kernel
def _order_demolition(setup: Setup, game: Game, mind: AgentState) -> bool:
    order = mind.order
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        is_able = unit.hex != NOWHERE and (is_fighter(unit) or unit.category == Category.BUILDING)
        if not (is_able and one_in(mind, _DEMOLISH)):
            continue
        weapons = WEAPONS if unit.category == Category.OGRE else 2
        for _ in range(_TASK_TRIES):
            begin_order(order, Verb.DEMOLISH, NOBODY)
            add_shot(order, index, below(mind.stream, weapons))
            order.path[0] = _random_hex_near(setup, mind, unit.hex, 2)
            order.steps = 1
            order.part = below(mind.stream, Demolition.STREAM_BRIDGE + 1)
            # A bridge over a stream is named by the hexes at both of its ends.
            more_hexes = 1 if order.part == Demolition.STREAM_BRIDGE else 0
            _random_walk(setup, mind, order.path[0], more_hexes)
            if demolition_fault(setup, game, order) == Fault.NONE:
                return True
    return False


@kernel
def _order_self_destruct(setup: Setup, game: Game, mind: AgentState) -> bool:
    if game.step != Step.FIRE:
        return False
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        unit = game.units[index]
        if unit.category == Category.OGRE and unit.hex != NOWHERE and one_in(mind, _RARELY):
            return order_task(mind.order, Verb.SELF_DESTRUCT, index, NOBODY)
    return False


@kernel
def _choose_for_mine(setup: Setup, game: Game, mind: AgentState, subject: int) -> int:
    """At set-up, the squad to carry an anti-Ogre mine. Later, 1 to plant it or 0 to keep it."""
    if game.step != Step.SET_UP:
        return not one_in(mind, _HOLD_FIRE)
    side = setup.sides[mind.side]
    squad = NOBODY
    while not can_take_mine(setup, game, mind.mine_carriers, mind.side, squad):
        squad = side.first_unit + below(mind.stream, side.end_unit - side.first_unit)
    return squad


@kernel
def _order_hand_over(setup: Setup, game: Game, mind: AgentState) -> bool:
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        at = game.units[index].hex
        if mind.mine_carriers[index] and at != NOWHERE and one_in(mind, _SOMETIMES):
            order_task(mind.order, Verb.HAND_OVER, index, game.first_here[at])
            if hand_over_fault(setup, game, mind.mine_carriers, mind.order) == Fault.NONE:
                return True
    return False


@kernel
def _order_smoke(setup: Setup, game: Game, mind: AgentState) -> bool:
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        if smoke_fault(setup, game, game.units[index]) == Fault.NONE and one_in(mind, _LAY_SMOKE):
            return order_task(mind.order, Verb.LAY_SMOKE, index, NOBODY)
    return False


@kernel
def _order_smoke_round(setup: Setup, game: Game, mind: AgentState) -> bool:
    index = _pick_next(game, mind, NOBODY, _SELDOM)
    while index != NOBODY:
        unit = game.units[index]
        hexes = _LONGEST_SMOKE_SHOT if setup.kinds[unit.kind].lobs_smoke else 0
        at = _random_hex_near(setup, mind, unit.hex, hexes)
        order_at(mind.order, Verb.FIRE_SMOKE, index, at)
        if round_fault(setup, game, unit, at) == Fault.NONE and is_fighter(unit):
            return True
        index = _pick_next(game, mind, index, _SELDOM)
    return False


@kernel
def _order_rearming(setup: Setup, game: Game, mind: AgentState) -> bool:
    index = _pick_next(game, mind, NOBODY, 1)
    while index != NOBODY:
        source = _random_unit_in(game, mind, game.units[index].hex)
        if rearm_fault(setup, game, index, source) == Fault.NONE:
            return order_task(mind.order, Verb.REARM, index, source)
        index = _pick_next(game, mind, index, 1)
    return False


@kernel
def _order_tow(setup: Setup, game: Game, mind: AgentState) -> bool:
    order = mind.order
    index = _pick_next(game, mind, NOBODY, 1)
    while index != NOBODY:
        unit = game.units[index]
        if setup.kinds[unit.kind].tows:
            for _ in range(_MOVE_TRIES):
                order_task(order, Verb.TOW, index, _random_unit_in(game, mind, unit.hex))
                _random_walk(setup, mind, unit.hex, below(mind.stream, _LONGEST_TOW + 1))
                order.leaves = one_in(mind, _SOMETIMES)
                if tow_fault(setup, game, order, _pace_of(mind.scratch)) == Fault.NONE:
                    return True
        index = _pick_next(game, mind, index, 1)
    return False


@kernel
def _order_climb(setup: Setup, game: Game, mind: AgentState) -> bool:
    index = _pick_next(game, mind, NOBODY, _OFTEN)
    while index != NOBODY and climb_fault(setup, game, index, _pace_of(mind.scratch)) != Fault.NONE:
        index = _pick_next(game, mind, index, _OFTEN)
    return index != NOBODY and order_task(mind.order, Verb.CLIMB, index, NOBODY)


@kernel
def _order_dig_in(setup: Setup, game: Game, mind: AgentState) -> bool:
    index = _pick_next(game, mind, NOBODY, _SELDOM)
    while index != NOBODY and dig_in_fault(setup, game, game.units[index]) != Fault.NONE:
        index = _pick_next(game, mind, index, _SELDOM)
    return index != NOBODY and order_task(mind.order, Verb.DIG_IN, index, NOBODY)


@kernel
def _order_suppression(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Fire at the hex of any unit at all, with one weapon from each of some of the side's."""
    order = mind.order
    begin_order(order, Verb.SUPPRESS, NOBODY)
    order.steps = 1
    order.path[0] = game.units[below(mind.stream, setup.unit_count)].hex
    index = _pick_next(game, mind, NOBODY, _SOMETIMES)
    while index != NOBODY:
        weapon = below(mind.stream, WEAPONS)
        if not one_in(mind, _OFTEN):
            weapon = Weapon.GUN
        add_shot(order, index, weapon)
        if suppression_fault(setup, game, order) != Fault.NONE:
            order.count -= 1
        index = _pick_next(game, mind, index, _SOMETIMES)
    return order.count > 0


@kernel
def _write_flight(setup: Setup, game: Game, mind: AgentState, index: int) -> None:
    """Make up a flight for one aircraft, which may not be legal."""
    order, unit = mind.order, game.units[index]
    order_task(order, Verb.TOUCH_DOWN if one_in(mind, _SOMETIMES) else Verb.FLY, index, NOBODY)
    order.part = Altitude.NAP + below(mind.stream, 2)
    order.leaves = one_in(mind, _RARELY)
    at = unit.hex
    if at == NOWHERE:
        zone = setup.regions[entry_of(setup, game, index)]
        at = zone.hexes[below(mind.stream, zone.count)]
        order.path[0] = at
        order.steps = 1
    _random_walk(setup, mind, at, below(mind.stream, setup.kinds[unit.kind].air.low + 1))


@kernel
def _order_flight(setup: Setup, game: Game, mind: AgentState) -> bool:
    for index in range(game.sides[mind.side].first_unit, game.sides[mind.side].end_unit):
        wants_to = game.units[index].altitude != Altitude.GROUND or one_in(mind, _SOMETIMES)
        if not (wants_to and can_fly(setup, game, index)):
            continue
        for _ in range(_MOVE_TRIES):
            _write_flight(setup, game, mind, index)
            if flight_fault(setup, game, mind.order, _pace_of(mind.scratch)) == Fault.NONE:
                return True
    return False


@kernel
def _order_airlift(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Put a unit aboard an aircraft, or take one off."""
    if game.step != Step.MOVEMENT:
        return False
    side = game.sides[mind.side]
    for index in range(side.first_unit, side.end_unit):
        unit = game.units[index]
        if unit.status == Status.ABOARD and game.units[unit.carrier].hex != NOWHERE:
            at = _random_hex_near(setup, mind, game.units[unit.carrier].hex, 1)
            order_at(mind.order, Verb.DISEMBARK, index, at)
            if disembark_fault(setup, game, index, at) == Fault.NONE:
                return True
        if unit.hex == NOWHERE:
            continue
        for target in range(side.first_unit, side.end_unit):
            if setup.kinds[game.units[target].kind].air.seats > 0 and one_in(mind, _OFTEN):
                if embark_fault(setup, game, index, target, _pace_of(mind.scratch)) == Fault.NONE:
                    return order_task(mind.order, Verb.EMBARK, index, target)
    return False


@kernel
def _order_factory_or_resign(setup: Setup, game: Game, mind: AgentState) -> bool:
    if order_founding(setup, game, mind, NOWHERE):
        return True
    begin_order(mind.order, Verb.RESIGN, NOBODY)
    return game.sides[mind.side].strength > 0 and one_in(mind, _RESIGN)


@kernel
def _choose_project(setup: Setup, game: Game, mind: AgentState, area: int) -> int:
    """The quicker of two picks, or a game would see little but the building of Ogres."""
    own = setup.sides[mind.side]
    one = own.builds[below(mind.stream, own.build_count)]
    other = own.builds[below(mind.stream, own.build_count)]
    kind = one if setup.kinds[one].build.turns <= setup.kinds[other].build.turns else other
    return kind if may_order(setup, game, mind.side, kind) else NOBODY


ADD_ON_HOOKS: dict[AddOn, dict[str, Callable[..., Any]]] = {
    AddOn.AIRCRAFT: {"first": _order_airlift, "fly": _order_flight},
    AddOn.ANTI_OGRE_MINES: {"first": _order_hand_over, "choose": _choose_for_mine},
    AddOn.BOMBARDMENT: {"first": _order_bombardment},
    AddOn.CRUISE_MISSILES: {"first": _order_launch, "choose": _choose_interception},
    AddOn.DESTRUCTION: {"first": _order_demolition},
    AddOn.DIG_IN: {"last": _order_dig_in},
    AddOn.ENGINEERING: {"first": _order_work},
    AddOn.FACTORIES: {"last": _order_factory_or_resign, "choose": _choose_project},
    AddOn.FIELD_WORKS: {"choose": random_site},
    AddOn.LANDINGS: {"first": order_landing},
    AddOn.LASERS: {"choose": _choose_interception},
    AddOn.LAUNCH_TUBES: {"first": _order_tube_launch},
    AddOn.REARMING: {"first": _order_rearming},
    AddOn.ROOFTOPS: {"last": _order_climb},
    AddOn.SELF_DESTRUCT: {"last": _order_self_destruct},
    AddOn.SMOKE: {"first": _order_smoke},
    AddOn.SMOKE_ROUNDS: {"first": _order_smoke_round},
    AddOn.SUPPRESSION: {"first": _order_suppression},
    AddOn.TOWING: {"first": _order_tow},
}
