"""Each aircraft's flight in an air phase."""

from policies.features.hexes import nearest_hex_of, search_order
from policies.features.objective import is_leaving
from policies.orders.placing import order_at
from policies.tactical.addons.common import destination, nearest_ground_foe
from policies.tactical.addons.sorties import BEFORE_OWN_TURN, plan_sortie, sortie_of
from policies.tactical.core.blackboard import WORST, blackboard_of, objective_of
from policies.tactical.core.modifiers import attitude_of, find_patience
from policies.tactical.core.targets import appraise_and_list_foes
from policies.tactical.core.weights import weights_of
from simcore.constants.limits import NOBODY, NOWHERE
from simcore.core.board import DIRECTIONS
from simcore.jit import kernel
from simcore.ogre.addons.aircraft import (
    SHOT_DOWN_CLIMBING,
    air_points,
    can_fly,
    flies,
    flight_fault,
    nap_rule,
)
from simcore.ogre.rules.detachments import entry_of, may_escape
from simcore.ogre.rules.goals import FAR
from simcore.ogre.rules.hooks import uses
from simcore.ogre.rules.odds import HALVES, cover
from simcore.ogre.rules.orders import order_task
from simcore.ogre.rules.reach import nth_direction, nth_on_board
from simcore.ogre.state.codes import Altitude, Category, Verb
from simcore.ogre.state.faults import Fault
from simcore.ogre.state.game import Game, Unit
from simcore.ogre.state.hooks import AddOn
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_LOW_EXPOSURE = 1.5  # what a point more on the die is worth, as a multiple of the attack
_SHARED = 2.0  # An enemy has other targets too.
_LEAST_CARE = 0.1  # the caution that is left when all patience is gone
_EFFORT = 0.001  # Of two equal flights, an aircraft takes the shorter and keeps its altitude.


@kernel
def _danger(
    setup: Setup, game: Game, mind: AgentState, unit: Unit, at: int, altitude: int
) -> float:
    """The worth that an aircraft expects to lose by ending its flight in a hex."""
    distance = setup.board.distance[at]
    halves = 0.0
    sortie = sortie_of(mind)
    for k in range(sortie.flak_count):
        flak = sortie.flak[k]
        if altitude == Altitude.GROUND:
            if distance[flak.hex] <= flak.ground_radius:
                halves += flak.ground_halves
        elif distance[flak.hex] <= flak.air_radius:
            halves += flak.air_halves
    defense = HALVES * max(1, setup.kinds[unit.kind].defense)
    is_low = altitude == Altitude.LOW
    halves *= _LOW_EXPOSURE if is_low else 1 / cover(setup, game, Category.VEHICLE, at)
    caution = weights_of(mind.weights).air.caution * attitude_of(mind).patience
    return caution * sortie.worth * halves / (halves + _SHARED * defense)


@kernel
def _is_drop_zone(setup: Setup, game: Game, mind: AgentState, unit: Unit, at: int) -> bool:
    """Whether a hex is near enough to the goal to land in, or as near as the enemy allows."""
    clearance = weights_of(mind.weights).air.clearance
    nearest = nearest_ground_foe(setup, game, mind, at)
    sortie = sortie_of(mind)
    is_there = (
        sortie.goal != NOWHERE and setup.board.distance[at][sortie.goal] <= sortie.near_enough
    )
    return nearest >= clearance and (
        is_there or (unit.seats_taken > 0 and nearest <= clearance + 1)
    )


@kernel
def _flight_score(
    setup: Setup, game: Game, mind: AgentState, unit: Unit, at: int, altitude: int
) -> float:
    distance = setup.board.distance[at]
    score = -_EFFORT * (distance[unit.hex] + (altitude != unit.altitude))
    gain = 0.0
    sortie = sortie_of(mind)
    if sortie.goal != NOWHERE:
        score -= sortie.pull * max(0, distance[sortie.goal] - sortie.near_enough)
    sees_all = altitude == Altitude.LOW or not uses(setup, AddOn.SIGHT)
    if sees_all:
        for k in range(sortie.shot_count):
            shot = sortie.shots[k]
            if distance[shot.hex] <= shot.range:
                gain = max(gain, shot.gun)
    if altitude == Altitude.GROUND and sortie.goal != NOWHERE:
        is_due = sortie.lands and sortie.escapes == BEFORE_OWN_TURN
        is_due = is_due and _is_drop_zone(setup, game, mind, unit, at)
        is_holding = sortie.holds and setup.regions[objective_of(mind).region].holds[at]
        if is_due:
            score += sortie.worth
        else:
            score += sortie.pull if is_holding else -sortie.pull
    if score + gain <= sortie.score:
        return score + gain
    return score + gain - _danger(setup, game, mind, unit, at, altitude)


@kernel
def _write_flight(
    setup: Setup, game: Game, mind: AgentState, index: int, verb: int, altitude: int, to: int
) -> bool:
    """Write a straight flight over the easiest ground, and say whether it is legal and safe."""
    order = mind.order
    at = game.units[index].hex
    distance = setup.board.distance[to]
    order_task(order, verb, index, NOBODY)
    order.part = altitude
    while at != to:
        best = NOWHERE
        least = FAR
        for k in range(DIRECTIONS):
            direction = nth_direction(search_order(mind), k)
            there = setup.board.neighbour[at][direction]
            rule = nap_rule(setup, game.ground.crossing[at][direction]) or FAR - 1
            if there != NOWHERE and distance[there] < distance[at] and rule < least:
                best = there
                least = rule
        if best == NOWHERE:
            return False
        at = best
        order.path[order.steps] = at
        order.steps += 1
    pace = blackboard_of(mind).pace
    return flight_fault(setup, game, order, pace) == Fault.NONE and pace.hazard == 0


@kernel
def _weigh_flight(
    setup: Setup, game: Game, mind: AgentState, index: int, at: int, ending: int
) -> None:
    """Keep a flight that ends in a hex at an altitude, if it is the best so far."""
    unit = game.units[index]
    if at == unit.hex and ending == unit.altitude:  # That takes no order.
        return
    score = _flight_score(setup, game, mind, unit, at, ending)
    verb = Verb.TOUCH_DOWN if ending == Altitude.GROUND else Verb.FLY
    altitude = Altitude.NAP if ending == Altitude.NAP else Altitude.LOW
    sortie = sortie_of(mind)
    if score > sortie.score and _write_flight(setup, game, mind, index, verb, altitude, at):
        sortie.score = score
        sortie.verb = verb
        sortie.altitude = altitude
        sortie.to = at


@kernel
def _order_leaving(setup: Setup, game: Game, mind: AgentState, index: int) -> bool:
    """Leave by the edge if that is the goal, or by climbing if every flight is worse than that."""
    unit = game.units[index]
    to = unit.hex
    is_near = False
    sortie = sortie_of(mind)
    if is_leaving(setup, objective_of(mind), index):
        is_near = setup.board.distance[to][sortie.goal] < air_points(setup, unit, Altitude.LOW)
        is_near = is_near and may_escape(setup, game, mind.side, sortie.goal)
    risk = weights_of(mind.weights).air.caution * sortie.worth * SHOT_DOWN_CLIMBING / 3
    is_useless = sortie.goal == NOWHERE and sortie.score < -risk
    if not is_near and not (is_useless and sortie.escapes == 0):
        return False
    _write_flight(setup, game, mind, index, Verb.FLY, Altitude.LOW, sortie.goal if is_near else to)
    mind.order.leaves = True
    return flight_fault(setup, game, mind.order, blackboard_of(mind).pace) == Fault.NONE


@kernel
def _order_sortie(setup: Setup, game: Game, mind: AgentState, index: int) -> bool:
    unit = game.units[index]
    board = setup.board
    air = setup.kinds[unit.kind].air
    plan_sortie(setup, game, mind, index)
    sortie = sortie_of(mind)
    sortie.score = WORST
    sortie.to = NOWHERE
    if unit.altitude == Altitude.GROUND or air.min_hexes == 0:
        sortie.score = _flight_score(setup, game, mind, unit, unit.hex, unit.altitude)
    may_land = sortie.lands or sortie.holds or sortie.goal == NOWHERE
    for k in range(board.hexes):
        at = nth_on_board(search_order(mind), board, k)
        hexes = board.distance[unit.hex][at]
        if hexes > max(air.low, air.nap):
            continue
        if hexes <= air_points(setup, unit, Altitude.LOW):
            _weigh_flight(setup, game, mind, index, at, Altitude.LOW)
        if hexes <= air_points(setup, unit, Altitude.NAP) and air.nap > 0:
            _weigh_flight(setup, game, mind, index, at, Altitude.NAP)
        if hexes < air_points(setup, unit, Altitude.LOW) and may_land:
            _weigh_flight(setup, game, mind, index, at, Altitude.GROUND)
    if _order_leaving(setup, game, mind, index):
        return True
    if sortie.to == NOWHERE:
        return False
    return _write_flight(setup, game, mind, index, sortie.verb, sortie.altitude, sortie.to)


@kernel
def _order_entry(setup: Setup, game: Game, mind: AgentState, index: int) -> bool:
    zone = setup.regions[entry_of(setup, game, index)]
    place = destination(setup, game, mind, zone.middle)
    at = zone.middle if place == NOWHERE else nearest_hex_of(setup, mind, zone, place)
    order_at(mind.order, Verb.FLY, index, at)
    mind.order.part = Altitude.LOW
    return True


@kernel
def order_flight(setup: Setup, game: Game, mind: AgentState) -> bool:
    """Write the next flight. They go in the side's order of units, on from the last that flew."""
    side = game.sides[mind.side]
    start = side.first_unit
    for index in range(side.first_unit, side.end_unit):
        if flies(setup, game.units[index]) and game.units[index].pace.started:
            start = index + 1
    is_surveyed = False
    for index in range(start, side.end_unit):
        if not can_fly(setup, game, index):
            continue
        if not is_surveyed:
            appraise_and_list_foes(setup, game, mind)
            attitude_of(mind).patience = max(_LEAST_CARE, find_patience(setup, game, mind))
            is_surveyed = True
        if game.units[index].hex == NOWHERE:
            return _order_entry(setup, game, mind, index)
        if _order_sortie(setup, game, mind, index):
            return True
    return False
