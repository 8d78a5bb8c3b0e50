"""Riding: who gets on, and where riders, packs and drones get off."""

from policies.features.hexes import nearest_hex_of
from policies.features.objective import Posture
from policies.features.survey import list_foes, nearest_foe
from policies.tactical.core.blackboard import objective_of, survey_of, threats_of
from policies.tactical.core.move_order import queue_of
from policies.tactical.core.questions import Question, agrees_to
from policies.tactical.core.stance import stance_weights, strategy_of
from policies.tactical.core.supply import carrying_gain, objective_in_range
from policies.tactical.core.weights import Stance
from simcore.constants.limits import GROUP, NOBODY, NOWHERE
from simcore.jit import kernel
from simcore.ogre.rules.groups import is_counter
from simcore.ogre.rules.orders import order_squads, order_task
from simcore.ogre.rules.paths import is_mobile
from simcore.ogre.rules.riding import dismount_fault, mount_fault, riders_of
from simcore.ogre.rules.water import is_open_water
from simcore.ogre.rules.weapons import full_second_speed
from simcore.ogre.state.codes import Category, Disabled, Step, Verb
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_SWIM = 3  # Squads swim from a disabled craft that is this near to land.
_DRONE_MARGIN = 1  # A drone is unloaded with its target so many hexes inside its range.


@kernel
def _hexes_to_go(setup: Setup, mind: AgentState, at: int) -> float:
    """The hexes to the objective or to the nearest enemy. A guard has nowhere to go."""
    nearest = nearest_foe(setup, survey_of(mind), at)
    objective = objective_of(mind)
    if objective.region != NOWHERE:
        there = nearest_hex_of(setup, mind, setup.regions[objective.region], at)
        return min(nearest, setup.board.distance[at][there])
    if objective.posture == Posture.ASSAULT:
        return min(nearest, setup.board.distance[objective.hex][at])
    return 0 if objective.posture == Posture.GUARD else nearest


@kernel
def _has_arrived(setup: Setup, mind: AgentState, load: Unit) -> bool:
    """Whether a drone has a target in range, or a pack has the objective in range."""
    kind = setup.kinds[load.kind]
    if load.category == Category.PACK:
        return objective_in_range(setup, mind, load.hex)
    leaving = objective_of(mind).posture == Posture.LEAVE
    return not leaving and _hexes_to_go(setup, mind, load.hex) <= kind.range - _DRONE_MARGIN


@kernel
def _order_freight_move(setup: Setup, game: Game, mind: AgentState, vehicle: int) -> bool:
    """Unload what has arrived, and load what is wanted farther on."""
    order = mind.order
    other = game.first_here[game.units[vehicle].hex]
    while other != NOBODY:
        load = game.units[other]
        is_freight = setup.kinds[load.kind].bulk > 0 and load.category != Category.INFANTRY
        if is_freight and load.carrier == vehicle and _has_arrived(setup, mind, load):
            order_task(order, Verb.DISMOUNT, other, NOBODY)
            if dismount_fault(setup, game, order) == Fault.NONE:
                return True
        elif is_freight and load.carrier == NOBODY and not _has_arrived(setup, mind, load):
            order_task(order, Verb.MOUNT, other, vehicle)
            wanted = load.category != Category.PACK or carrying_gain(setup, game, mind, other) > 0
            if wanted and mount_fault(setup, game, order) == Fault.NONE:
                return True
        other = load.next_here
    return False


@kernel
def _is_exposed_truck(setup: Setup, mind: AgentState, vehicle: Unit) -> bool:
    """Whether a vehicle is a truck of a convoy's side that the enemy can reach."""
    is_mapped = strategy_of(mind).stance == Stance.CONVOY and queue_of(mind).length > 0
    is_truck = setup.kinds[vehicle.kind].is_truck
    return is_mapped and is_truck and threats_of(mind).on_armor[vehicle.hex] > 0


@kernel
def _order_mount(setup: Setup, game: Game, mind: AgentState, counter: int) -> bool:
    """Mount a group that is far from the fighting on a faster vehicle with room for it all.

    Freight has the first claim on the room.
    """
    unit = game.units[counter]
    order = mind.order
    vehicle = game.first_here[unit.hex]
    while vehicle != NOBODY:
        kind = setup.kinds[game.units[vehicle].kind]
        speed = kind.move + full_second_speed(setup, game.units[vehicle])
        faster = speed > setup.kinds[unit.kind].move
        if kind.carry >= unit.squads and faster and is_mobile(setup, game.units[vehicle]):
            if kind.is_transport and _order_freight_move(setup, game, mind, vehicle):
                return True
            order_squads(game, order, Verb.MOUNT, counter, vehicle)
            far = _hexes_to_go(setup, mind, unit.hex) > stance_weights(mind).long_ride
            far = far and not _is_exposed_truck(setup, mind, game.units[vehicle])
            is_legal = mount_fault(setup, game, order) == Fault.NONE
            if is_legal and agrees_to(setup, game, mind, Question.MOUNT, counter, far):
                return True
        vehicle = game.units[vehicle].next_here
    return False


@kernel
def _may_mount(game: Game, unit: Unit) -> bool:
    is_stacked = game.sides[unit.side].load[unit.hex] >= unit.squads + GROUP
    return unit.category == Category.INFANTRY and is_stacked and unit.pack == NOBODY


@kernel
def _order_boarding(setup: Setup, game: Game, mind: AgentState, vehicle: int) -> bool:
    """Mount a group in a transport's hex, before the transport drives off."""
    other = game.first_here[game.units[vehicle].hex]
    while other != NOBODY:
        unit = game.units[other]
        is_free = is_counter(game, other) and not unit.moved and not queue_of(mind).done[other]
        if unit.side == mind.side and is_free and _may_mount(game, unit):
            if _order_mount(setup, game, mind, other):
                return True
        other = unit.next_here
    return False


@kernel
def order_transport(setup: Setup, game: Game, mind: AgentState, counter: int) -> bool:
    """Write any order to load, unload or mount that should come before a counter moves."""
    unit = game.units[counter]
    if setup.sides[mind.side].most_carried == 0:
        return False
    if game.step != Step.MOVEMENT or unit.hex == NOWHERE or unit.moved:
        return False
    if unit.category == Category.INFANTRY:
        return _may_mount(game, unit) and _order_mount(setup, game, mind, counter)
    if not setup.kinds[unit.kind].is_transport:
        return False
    if _order_freight_move(setup, game, mind, counter):
        return True
    return _order_boarding(setup, game, mind, counter)


@kernel
def _should_get_off(setup: Setup, game: Game, mind: AgentState, vehicle: Unit) -> bool:
    if not is_mobile(setup, vehicle) or vehicle.disabled != Disabled.NO:
        return setup.kinds[vehicle.kind].ferries == 0 or setup.board.offshore[vehicle.hex] <= _SWIM
    if strategy_of(mind).stance == Stance.LEAVE or is_open_water(setup, game, vehicle.hex):
        return False
    if _is_exposed_truck(setup, mind, vehicle):
        return True
    if queue_of(mind).length == 0:
        list_foes(setup, game, mind.side, survey_of(mind))
    return _hexes_to_go(setup, mind, vehicle.hex) <= stance_weights(mind).long_ride / 2


@kernel
def order_dismount(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Dismount riders near the fighting, once all have moved, to fire and to take cover."""
    side = game.sides[mind.side]
    if setup.sides[mind.side].most_carried == 0:
        return False
    for index in range(side.first_unit, side.end_unit):
        vehicle = game.units[index]
        if vehicle.cargo == NOBODY or vehicle.hex == NOWHERE:
            continue
        riders = riders_of(game, vehicle)
        if riders == NOBODY:
            continue
        order_squads(game, mind.order, Verb.DISMOUNT, riders, NOBODY)
        if dismount_fault(setup, game, mind.order) == Fault.NONE:
            gets_off = _should_get_off(setup, game, mind, vehicle)
            if agrees_to(setup, game, mind, Question.DISMOUNT, index, gets_off):
                return True
    return False
