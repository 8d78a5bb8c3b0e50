"""Each aircraft's flight in an air phase, and its passengers in the movement step."""

from policies.features.hexes import nearest_of, search_order
from policies.features.objective import is_leaving
from policies.orders.placing import order_at
from policies.tactical.addons.errands import destination, nearest_foe
from policies.tactical.addons.sorties import BEFORE_OWN_TURN, brief
from policies.tactical.core.blackboard import WORST, notes_of
from policies.tactical.core.outlook import find_patience
from policies.tactical.core.survey import survey_all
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
_SHARED = 2.0  # an enemy has other targets too
_LEAST_CARE = 0.1  # the caution that is left when all patience is gone
_EFFORT = 0.001  # of two equal flights it takes the shorter, and keeps its altitude


@kernel
def _danger(
    setup: Setup, game: Game, mind: AgentState, unit: Unit, at: int, altitude: int
) -> float:
    sortie, distance, halves = notes_of(mind).sortie, setup.board.distance[at], 0.0
    for k in range(sortie.flak_count):
        flak = sortie.flak[k]
        if altitude == Altitude.GROUND:
            halves += flak.ground_halves * (distance[flak.hex] <= flak.ground_radius)
        else:
            halves += flak.air_halves * (distance[flak.hex] <= flak.air_radius)
    defense = HALVES * max(1, setup.kinds[unit.kind].defense)
    is_low = altitude == Altitude.LOW
    halves *= _LOW_EXPOSURE if is_low else 1 / cover(setup, game, Category.VEHICLE, at)
    caution = weights_of(mind.weights).air.caution * notes_of(mind).outlook.patience
    return caution * sortie.worth * halves / (halves + _SHARED * defense)


@kernel
def _is_drop_zone(setup: Setup, game: Game, mind: AgentState, unit: Unit, at: int) -> bool:
    """Near enough, or as near as the enemy allows."""
    sortie, clearance = notes_of(mind).sortie, weights_of(mind.weights).air.clearance
    nearest = nearest_foe(setup, game, mind, at)
    is_there = (
        sortie.goal != NOWHERE and setup.board.distance[at][sortie.goal] <= sortie.near_enough
    )
    return nearest >= clearance and (
        is_there or (unit.seats_taken > 0 and nearest <= clearance + 1)
    )


@kernel
def _score(setup: Setup, game: Game, mind: AgentState, unit: Unit, at: int, altitude: int) -> float:
    notes, sortie, distance = notes_of(mind), notes_of(mind).sortie, setup.board.distance[at]
    score, gain = -_EFFORT * (distance[unit.hex] + (altitude != unit.altitude)), 0.0
    if sortie.goal != NOWHERE:
        score -= sortie.pull * max(0, distance[sortie.goal] - sortie.near_enough)
    sees_all = altitude == Altitude.LOW or not uses(setup, AddOn.SIGHT)
    for k in range(notes.prospect_count if sees_all else 0):
        prospect = notes.prospects[k]
        gain = max(gain, prospect.gun * (distance[prospect.hex] <= prospect.range))
    if altitude == Altitude.GROUND and sortie.goal != NOWHERE:
        is_due = sortie.lands and sortie.escapes == BEFORE_OWN_TURN
        is_due = is_due and _is_drop_zone(setup, game, mind, unit, at)
        is_holding = sortie.holds and setup.regions[notes.objective.region].holds[at]
        score += sortie.worth if is_due else sortie.pull if is_holding else -sortie.pull
    if score + gain <= sortie.score:
        return score + gain
    return score + gain - _danger(setup, game, mind, unit, at, altitude)


@kernel
def _order_flight(
    setup: Setup, game: Game, mind: AgentState, index: int, verb: int, altitude: int, to: int
) -> bool:
    """Write a straight flight over the easiest ground, and say whether it is legal and safe."""
    order, at, distance = mind.order, game.units[index].hex, setup.board.distance[to]
    order_task(order, verb, index, NOBODY)
    order.part = altitude
    while at != to:
        best, least = NOWHERE, FAR
        for k in range(DIRECTIONS):
            direction = nth_direction(search_order(mind), k)
            there = setup.board.neighbour[at][direction]
            rule = nap_rule(setup, game.ground.crossing[at][direction]) or FAR - 1
            if there != NOWHERE and distance[there] < distance[at] and rule < least:
                best, least = there, rule
        if best == NOWHERE:
            return False
        order.path[order.steps] = at = best
        order.steps += 1
    pace = notes_of(mind).pace
    return flight_fault(setup, game, order, pace) == Fault.NONE and pace.hazard == 0


@kernel
def _weigh(setup: Setup, game: Game, mind: AgentState, index: int, at: int, ending: int) -> None:
    """Keep a flight that ends in a hex at an altitude, if it is the best so far."""
    sortie, unit = notes_of(mind).sortie, game.units[index]
    if at == unit.hex and ending == unit.altitude:  # that takes no order
        return
    score = _score(setup, game, mind, unit, at, ending)
    verb = Verb.TOUCH_DOWN if ending == Altitude.GROUND else Verb.FLY
    altitude = Altitude.NAP if ending == Altitude.NAP else Altitude.LOW
    if score > sortie.score and _order_flight(setup, game, mind, index, verb, altitude, at):
        sortie.score, sortie.verb, sortie.altitude, sortie.to = score, verb, altitude, at


@kernel
def _order_leaving(setup: Setup, game: Game, mind: AgentState, index: int) -> bool:
    """By the edge if that is its goal. By climbing, if every flight is worse than that risk."""
    notes, sortie, unit = notes_of(mind), notes_of(mind).sortie, game.units[index]
    to, is_near = unit.hex, False
    if is_leaving(setup, notes.objective, index):
        is_near = setup.board.distance[to][sortie.goal] < air_points(setup, unit, Altitude.LOW)
        is_near = is_near and may_escape(setup, game, mind.side, sortie.goal)
    risk = weights_of(mind.weights).air.caution * sortie.worth * SHOT_DOWN_CLIMBING / 3
    is_useless = sortie.goal == NOWHERE and sortie.score < -risk
    if not is_near and not (is_useless and sortie.escapes == 0):
        return False
    _order_flight(setup, game, mind, index, Verb.FLY, Altitude.LOW, sortie.goal if is_near else to)
    mind.order.leaves = True
    return flight_fault(setup, game, mind.order, notes.pace) == Fault.NONE


@kernel
def _order_sortie(setup: Setup, game: Game, mind: AgentState, index: int) -> bool:
    sortie, unit, board = notes_of(mind).sortie, game.units[index], setup.board
    air = setup.kinds[unit.kind].air
    brief(setup, game, mind, index)
    sortie.score, sortie.to = WORST, NOWHERE
    if unit.altitude == Altitude.GROUND or air.min_hexes == 0:
        sortie.score = _score(setup, game, mind, unit, unit.hex, unit.altitude)
    may_land = sortie.lands or sortie.holds or sortie.goal == NOWHERE
    for k in range(board.hexes):
        at = nth_on_board(search_order(mind), board, k)
        hexes = board.distance[unit.hex][at]
        if hexes > max(air.low, air.nap):
            continue
        if hexes <= air_points(setup, unit, Altitude.LOW):
            _weigh(setup, game, mind, index, at, Altitude.LOW)
        if hexes <= air_points(setup, unit, Altitude.NAP) and air.nap > 0:
            _weigh(setup, game, mind, index, at, Altitude.NAP)
        if hexes < air_points(setup, unit, Altitude.LOW) and may_land:
            _weigh(setup, game, mind, index, at, Altitude.GROUND)
    if _order_leaving(setup, game, mind, index):
        return True
    has_flight = sortie.to != NOWHERE
    return has_flight and _order_flight(
        setup, game, mind, index, sortie.verb, sortie.altitude, sortie.to
    )


@kernel
def _order_entry(setup: Setup, game: Game, mind: AgentState, index: int) -> bool:
    zone = setup.regions[entry_of(setup, game, index)]
    place = destination(setup, game, mind, zone.middle)
    order_at(
        mind.order,
        Verb.FLY,
        index,
        zone.middle if place == NOWHERE else nearest_of(setup, mind, zone, place),
    )
    mind.order.part = Altitude.LOW
    return True


@kernel
def order_flight(setup: Setup, game: Game, mind: AgentState) -> bool:
    """In the side's order of units, so each call goes on from the last that has flown."""
    side, notes, start = game.sides[mind.side], notes_of(mind), game.sides[mind.side].first_unit
    for index in range(side.first_unit, side.end_unit):
        start = (
            index + 1
            if flies(setup, game.units[index]) and game.units[index].pace.started
            else start
        )
    is_surveyed = False
    for index in range(start, side.end_unit):
        if not can_fly(setup, game, index):
            continue
        if not is_surveyed:
            survey_all(setup, game, mind)
            notes.outlook.patience, is_surveyed = (
                max(_LEAST_CARE, find_patience(setup, game, mind)),
                True,
            )
        if game.units[index].hex == NOWHERE:
            return _order_entry(setup, game, mind, index)
        if _order_sortie(setup, game, mind, index):
            return True
    return False
